from functools import cache

import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story
from displayed_maths import false_statements

from gd_core.data import Batches, noisy_line

DATA = noisy_line(20, b=3, w=1.5, noise=0.6, span=(-1.8, 2.2), seed=1)
BEST = np.polyfit(DATA.x, DATA.y, 1)[::-1]
ORDERS = np.array([[b.rows(t)[0] for t in range(400)] for b in (Batches(DATA, 1, s) for s in range(100))])


SCHEDULES = {
    "fixed": np.ones(400),
    "halved": 0.5 ** np.arange(400),
    "root": np.arange(1, 401) ** -0.5,
}


@cache
def each_distance(lr, schedule="fixed", start=(0, 1)):
    """The distance from the minimum, by step and shuffle."""
    path = [np.tile(start, (len(ORDERS), 1))]
    for rate, x, y in zip(lr * SCHEDULES[schedule], DATA.x[ORDERS.T], DATA.y[ORDERS.T], strict=True):
        move = rate * 2 * (path[-1][:, 0] + path[-1][:, 1] * x - y)
        path.append(path[-1] - np.column_stack([move, move * x]))
    return np.linalg.norm(np.array(path[1:]) - BEST, axis=2)


def distances(*run):
    """Its mean, by epoch and shuffle."""
    return each_distance(*run).reshape(20, 20, -1).mean(axis=1)


@pytest.mark.parametrize(("name", "lr"), [("large", 0.15), ("small", 0.01)])
def test_each_curve_is_that_of_a_typical_shuffle(name, lr):
    away = beat_ends("decay")["small"].shapes[f"chart.{name}/curve"].points[1:, 1]
    drawn = away.reshape(20, 20).mean(axis=1)
    assert drawn == pytest.approx(distances(lr)[:, 15])
    for epochs in slice(1), slice(10, None):
        assert drawn[epochs].mean() == pytest.approx(distances(lr)[epochs].mean(), rel=0.2)


def test_the_schedule_nears_the_minimum_within_an_epoch():
    away = np.linalg.norm(beat_ends("decay")["root"].shapes["plot.run/visited"].points[1:21] - BEST, axis=1)
    assert away.mean() == pytest.approx(distances(0.15, "root")[0, 15])
    assert away.mean() == pytest.approx(distances(0.15, "root")[0].mean(), rel=0.2)
    assert away[-1] < 0.4


@pytest.mark.parametrize("lr", [0.02, 0.05, 0.15])
def test_a_fixed_rate_stops_getting_closer(lr):
    assert distances(lr)[15:].mean() == pytest.approx(distances(lr)[8:13].mean(), rel=0.05)


def test_on_the_schedule_the_cloud_keeps_shrinking():
    stages = distances(0.15, "root").reshape(5, -1).mean(axis=1)
    assert (stages[1:] < 0.93 * stages[:-1]).all()


@pytest.mark.parametrize("start", [(0, 1), (5, 3), (3, -1)])
@pytest.mark.parametrize("first_rate", [0.15, 0.2])
def test_no_fixed_rate_is_both_as_fast_and_as_calm_as_the_schedule(start, first_rate):
    scheduled = distances(first_rate, "root", start).mean(axis=1)
    for lr in (0.005, 0.01, 0.015, 0.02, 0.03, 0.05, 0.1):
        fixed = distances(lr, "fixed", start).mean(axis=1)
        assert fixed[0] > 2 * scheduled[0] or fixed[-1] > 2 * scheduled[-1]


@pytest.mark.parametrize("lr", [0.0075, 0.01, 0.012])
def test_a_tiny_fixed_rate_ends_about_as_calm_as_the_schedule_but_starts_slowly(lr):
    scheduled, fixed = distances(0.15, "root"), distances(lr)
    assert scheduled[-1].mean() < fixed[-1].mean() < 1.6 * scheduled[-1].mean()
    assert fixed[2].mean() > 8 * scheduled[2].mean()


def test_the_steps_at_a_fixed_rate_do_not_die_away():
    bars = beat_ends("decay")["large"].shapes["lengths.bars/bars"].points
    lengths = bars[bars[:, 1] > 0, 1]
    assert lengths[60:].mean() == pytest.approx(lengths[20:60].mean(), rel=0.2)


def test_the_early_cloud_is_typical_and_the_late_one_is_far_smaller():
    shapes = beat_ends("decay")["calm"].shapes
    clouds = np.array([shapes[name].points for name in ("plot.note_cloud/earlier", "plot.run/latest")])
    early, late = np.linalg.norm(clouds - BEST, axis=2).mean(axis=1)
    assert early == pytest.approx(distances(0.15, "root")[5:8, 15].mean())
    assert early == pytest.approx(distances(0.15, "root")[5:8].mean(), rel=0.2)
    assert late < early / 2.5


@pytest.mark.parametrize(("beat", "least", "most"), [("jitter", 0.5, 5), ("calm", 0, 0.1)])
def test_the_line_jitters_at_a_fixed_rate_and_settles_on_the_schedule(beat, least, most):
    ends = beat_ends("decay")[beat].shapes["fit.lines/earlier"].points
    slopes = np.diff(ends[~np.isnan(ends[:, 0])].reshape(20, 2, 2), axis=1)[:, 0]
    assert least < np.ptp(slopes[:, 1] / slopes[:, 0]) < most


@pytest.mark.parametrize(
    ("name", "lr", "schedule"),
    [
        ("large", 0.15, "fixed"),
        ("middle", 0.04, "fixed"),
        ("small", 0.01, "fixed"),
        ("decaying", 0.15, "root"),
    ],
)
def test_the_long_chart_is_the_mean_distance_at_each_step(name, lr, schedule):
    steps, away = 10 ** beat_ends("decay")["closing"].shapes[f"long.{name}/curve"].points.T
    early = steps < 400
    expected = each_distance(lr, schedule).mean(axis=1)[steps[early].round().astype(int) - 1]
    assert steps[0] == 1
    assert away[early] == pytest.approx(expected, rel=0.25)
    levels_off = away[-3:].mean() > 0.9 * away[~early][:3].mean()
    assert levels_off == (schedule == "fixed")


def test_the_schedule_trails_the_large_rate_at_first_and_ends_below_every_fixed_rate():
    shapes = beat_ends("decay")["closing"].shapes
    large, small, decaying = (
        10 ** shapes[f"long.{n}/curve"].points[:, 1] for n in ("large", "small", "decaying")
    )
    assert (decaying[1:6] > large[1:6]).all()
    assert decaying[-1] < small[-1] / 3


def test_halving_stalls_in_every_shuffle():
    assert distances(0.15, "halved").min() > 0.7
    ball = beat_ends("decay")["schedule"].shapes["plot.run/ball"].at
    assert np.linalg.norm(ball - BEST) == pytest.approx(distances(0.15, "halved")[-1, 15], abs=1e-4)


def test_the_fans_are_the_examples_steps_at_half_the_rate():
    shapes = beat_ends("decay")["scales"].shapes
    errors = DATA.x - DATA.y
    step = -0.075 * 2 * np.array([errors.mean(), (errors * DATA.x).mean()])
    assert shapes["plot.fan/mean"].end == pytest.approx(np.add((0, 1), step))
    assert shapes["close.fan/mean"].end == pytest.approx(BEST)


def test_without_noise_the_schedule_rescues_a_run_but_a_good_fixed_rate_arrives_sooner():
    ends = beat_ends("decay")
    assert ends["rescue"].shapes["lane0.run/ball"].at[0] == pytest.approx(-10 * 1.3**2)
    for lane, rates, steps in (1, 1.15 * SCHEDULES["root"], 6), (2, 0.4 * SCHEDULES["fixed"], 5):
        away = 10 * np.abs(np.cumprod(1 - 2 * rates))
        said = dict(ends["needless"].shapes[f"name{lane}.result/result"].content.values)
        assert said["steps"] == steps == 1 + (away <= said["near"]).argmax()
    lengths = [ends["needless"].shapes[f"lane2.lengths/length{t}"].content.value for t in range(4)]
    assert lengths == pytest.approx(8 * 0.2 ** np.arange(4))


@pytest.mark.parametrize(("beat", "schedule"), [("total", "halved"), ("root", "root")])
def test_the_bars_stand_as_high_as_the_rates_added_up(beat, schedule):
    xs, ys = beat_ends("decay")[beat].shapes["rates.bars/bars"].points.T
    tops = [ys[np.abs(xs - t) < 0.5].max() for t in range(20)]
    assert tops == pytest.approx(0.15 * np.cumsum(SCHEDULES[schedule][:20]))
    assert beat_ends("decay")["total"].values["total"] == pytest.approx(0.15 * SCHEDULES["halved"].sum())


@pytest.mark.parametrize("count", [4, 16, 64])
def test_each_rectangle_is_a_lower_bound_that_grows_as_a_square_root(count):
    shapes = beat_ends("decay")["endless"].shapes
    area = np.ptp(shapes[f"rates.rectangle/edge{count}"].points, axis=0).prod()
    assert area == pytest.approx(dict(shapes[f"rates.rectangle/area{count}"].content.values)["fuel"])
    assert area == pytest.approx(0.15 * count**0.5)
    assert area < 0.15 * SCHEDULES["root"][:count].sum()


@pytest.mark.parametrize("edit", [("small_rate=0.01", "small_rate=0.1"), ("good_rate=0.4", "good_rate=1.1")])
def test_numbers_that_spoil_the_story_get_the_generated_clip(lesson, edit):
    assert not tells_its_story(lesson("decay", edit), "decay")


def meanings(board, layer, text, t):
    if not hasattr(board, "study"):
        return {}, {}
    run = board.study.runs["decaying"]
    (used, _) = (run.points[t] - run.points[t + 1]) / run.gradients[t]
    return {"eta_t": used, "t": t}, {}


def test_the_schedules_formula_is_the_one_that_the_run_uses(lesson):
    assert false_statements(lesson("decay"), meanings) == []
    assert false_statements(
        lesson("decay", ("slash sqrt(t + 1)", "slash sqrt(t)")), meanings, first_only=True
    )


def test_on_large_data_the_fixed_rates_level_off_closer_together():
    def spread(rows):
        data = noisy_line(rows, b=3, w=1.5, noise=0.6, span=(-1.8, 2.2), seed=1)
        best, rng = np.polyfit(data.x, data.y, 1)[::-1], np.random.default_rng(0)
        places, rates, gaps = np.array([best, best]), np.array([0.15, 0.01]), []
        for row in np.concatenate([rng.permutation(rows) for _ in range(4000 // rows)]):
            inputs = np.array([1, data.x[row]])
            places = places - 2 * np.outer(rates * (places @ inputs - data.y[row]), inputs)
            gaps.append(np.linalg.norm(places - best, axis=1))
        large, small = np.mean(gaps[200:], axis=0)
        return large / small

    assert 3 < spread(1000) < 0.7 * spread(20)
