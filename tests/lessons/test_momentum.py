"""The lesson on momentum, held to the recurrence written out afresh."""

import numpy as np
import pytest
from beat_ends import beat_ends
from displayed_maths import false_statements
from playing import told

from gd_core import descend
from gd_scenes.pictures.momentum import Race


def path(lr, beta, start=(-10, 3), steps=400, across=40):
    """The points of a run. Arrays of rates or of β give a column for each."""
    lr, beta = np.broadcast_arrays(np.asarray(lr)[..., None], np.asarray(beta)[..., None])
    points, v = [start + 0 * lr], 0
    for _ in range(steps):
        v = beta * v - lr * (2, across) * points[-1]
        points.append(points[-1] + v)
    return np.array(points)


def steps_needed(*args, **options):
    far = np.linalg.norm(path(*args, **options), axis=-1) > 0.1
    return len(far) - far[::-1].argmax(axis=0)


def race(f="x^2 + 20y^2", lr=0.047, beta=0.5):
    return Race.of(descend(f, (-10, 3), lr, 50, optimizer="momentum", beta=beta))


def test_the_counts_are_the_recurrences():
    won, lost = (beat_ends("momentum")[key].values for key in ("race", "swings"))
    counts = won["plain"], won["steps"], lost["steps"]
    assert counts == tuple(steps_needed(0.047, [0, 0.5, 0.9])) == (47, 16, 83)


def test_no_rate_is_better_for_plain_descent_or_rescues_the_large_beta():
    assert steps_needed(np.linspace(0.01, 0.0499, 400), 0).min() == 47
    assert steps_needed(np.linspace(0.005, 0.094, 400), 0.9).min() > 47


@pytest.mark.parametrize("start", [(-10, 3), (-5, 8), (-10, 0.5), (7, -7)])
def test_momentum_wins_at_nearby_settings(start):
    """Neither method depends on the axes, so another start stands for a turned valley too."""
    tuned = steps_needed(np.linspace(0.03, 0.0499, 100), 0, start).min()
    assert steps_needed([[0.04], [0.047], [0.055]], [0.4, 0.5, 0.6], start).max() < 0.7 * tuned


def test_two_plain_steps_add_up_to_a_move_mostly_along_the_valley():
    first, second = np.diff(path(0.047, 0, steps=2), axis=0)
    along, across = first + second
    assert abs(across) < min(0.15 * abs(first[1]), 0.5 * along)


def test_the_arrows_are_the_kept_velocity_and_a_plain_step():
    (before, at, after), shapes = path(0.047, 0.5)[:3], beat_ends("momentum")["parts"].shapes
    carried, fresh = shapes["plot.note_carried/arrow"], shapes["plot.note_fresh/arrow"]
    assert carried.end == pytest.approx(at + 0.5 * (at - before))
    assert np.subtract(fresh.end, carried.end) == pytest.approx(-0.047 * at * (2, 40))
    assert shapes["plot.note_sum/arrow"].end == pytest.approx(after)


def test_the_sum_is_split_into_its_true_parts_at_one_scale():
    shapes, (last, new) = beat_ends("momentum")["sum"].shapes, np.diff(path(0.047, 0.5, steps=2), axis=0)
    for name, move in ("beta v", 0.5 * last), ("-eta g", new - 0.5 * last), ("v", new):
        parts = (shapes[f"panel.{key}/{name}"] for key in ("adds", "cancels"))
        assert sum(np.subtract(part.end, part.start) for part in parts) == pytest.approx(move * (108, -108))
    assert np.sign(last * (new - 0.5 * last)).tolist() == [1, -1]


def test_the_footprints_spread_as_the_velocity_builds():
    shapes = beat_ends("momentum")["steady"].shapes
    plain, heavy = (np.diff(shapes[f"slope/{name} feet"].points[:, 0]) for name in ("gd", "momentum"))
    assert heavy / plain == pytest.approx(np.cumsum(0.5 ** np.arange(5)))


def test_the_bars_are_the_sums_of_the_shares():
    shapes = beat_ends("momentum")["steady"].shapes
    ends = [shapes[f"bars.steps/row{t} added"].points[:, 0].max() for t in range(6)]
    assert ends == pytest.approx(np.cumsum(0.5 ** np.arange(6)))
    said = [dict(shapes[f"bars.steps/v{t}"].content.values)["v"] for t in range(6)]
    assert said == pytest.approx(ends, abs=0.0051)


@pytest.mark.parametrize("percent", [50, 90])
def test_at_top_speed_a_plain_step_refills_what_is_lost(percent):
    shapes, top = beat_ends("momentum")["levels_off"].shapes, sum((percent / 100) ** np.arange(400))
    for part in "lost", "added":
        xs = shapes[f"bars.balance{percent}/bar {part}"].points[:, 0]
        assert (xs.min(), xs.max()) == pytest.approx((top - 1, top))


def test_at_the_first_beta_the_velocity_settles_at_the_sum_of_its_shares():
    assert beat_ends("momentum")["levels_off"].values["limit"] == pytest.approx(sum(0.5 ** np.arange(60)))


def test_the_second_step_goes_less_across_and_more_along_than_a_plain_one():
    plain, heavy = np.abs(np.diff(path(0.047, [0, 0.5], steps=2), axis=0)[1])
    assert heavy[0] > plain[0]
    assert heavy[1] < plain[1]


def test_plain_descent_diverges_at_twice_its_rate():
    places = path(0.094, 0, steps=2)
    assert beat_ends("momentum")["doubled"].shapes["plot.plain/visited"].points == pytest.approx(places)
    assert (np.diff(np.abs(places[:, 1])) > 0).all()


def test_in_the_valley_momentum_strides_further_and_its_zigzag_dies_sooner():
    places = path(0.047, [0, 0.5], steps=6)
    plain, heavy = np.abs(np.diff(places, axis=0))[1:].transpose(1, 2, 0)
    assert (heavy[0] > plain[0]).all()
    assert (heavy[1] < plain[1]).all()


def test_in_the_narrowest_valley_the_large_beta_swings_for_longer_but_stays_in():
    plain, heavy = np.abs(path(0.047 / 25, [0, 0.9], across=1000)[..., 1]).T
    assert plain[20:40].max() < heavy[20:40].max() < heavy.max() == heavy[0]


def test_the_narrower_the_valley_the_larger_the_best_beta():
    betas = np.linspace(0.3, 0.96, 34)
    best = [betas[steps_needed(0.047 / n, betas, across=40 * n).argmin()] for n in (1, 3, 10, 40)]
    assert (np.diff(best) > 0).all()
    won = beat_ends("momentum")["wins"].values
    assert (won["plain"], won["steps"]) == tuple(steps_needed(0.047 / 25, [0, 0.9], across=1000, steps=1400))


@pytest.mark.parametrize(("beat", "sharper", "best"), [("more", 1, 5), ("narrower", 25, 9)])
def test_each_bar_is_the_steps_that_its_beta_needs(beat, sharper, best):
    betas, shapes = np.arange(10) / 10, beat_ends("momentum")[beat].shapes
    betas = np.append(betas, 0.98) if sharper > 1 else betas
    heights = [shapes[f"betas.counts/bar{beta}"].points[:, 1].max() for beta in betas]
    assert heights == pytest.approx(steps_needed(0.047 / sharper, betas, across=40 * sharper, steps=1400))
    assert np.argmin(heights) == best


def test_the_large_beta_carries_the_ball_far_past_the_minimum():
    tuned, eager = path(0.047, [0.5, 0.9])[..., 0].max(axis=0)
    assert beat_ends("momentum")["more"].shapes["plot.heavy/ball"].at[0] == pytest.approx(eager)
    assert tuned < 0.1 < 4 < eager


@pytest.mark.parametrize("change", [{"lr": 0.03}, {"lr": 0.06}, {"beta": 0.97}, {"f": "x^2 + 20y^2 + x y"}])
def test_the_story_is_refused_when_it_would_be_untrue(change):
    assert race(**change) is None


def test_a_rate_that_is_unfair_to_plain_descent_gets_the_generated_clip(lesson):
    beats = told(lesson("momentum", ("lr=0.047", "lr=0.01"))).beats
    assert not any(beat.key.startswith("momentum.") for beat in beats)


def meanings(board, layer, text, t):
    if layer == "names.function" or text.endswith("zws"):
        return dict.fromkeys(text.split(" = "), 0), {}
    if layer == "betas.counts":
        return {"beta": 0.98}, {}
    if layer == "limit":
        return {"{top}": 2, "{plain}": 1, "beta": 0.5}, {}
    before, at, after = path(0.047, 0.5, steps=3)[1:]
    v = after - at if layer == "move" else at - before
    known = {"(x, y)": at, "v": v, "g": at * (2, 40), "eta": 0.047, "beta": 0.5}
    return known, {"(x, y)": after, "v": after - at}


def test_the_rule_is_the_one_that_runs(lesson):
    assert false_statements(lesson("momentum"), meanings) == []
    assert false_statements(lesson("momentum", ('"" - eta', '"" + eta')), meanings, first_only=True)
