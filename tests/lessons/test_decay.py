from functools import cache

import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story
from displayed_maths import false_statements

from gd_core.data import Batches, noisy_line

DATA = noisy_line(20, b=3, w=1.5, noise=0.6, span=(-1.8, 2.2), seed=1)
BEST = np.polyfit(DATA.x, DATA.y, 1)[::-1]
ORDERS = np.array([[b.rows(t)[0] for t in range(400)] for b in (Batches(DATA, 1, s) for s in range(100))])


def rates(lr, power):
    return lr / np.arange(1, 401) ** power


@cache
def places(lr, power=0, start=(0, 1)):
    """SGD in each shuffle, with the rate divided by (t + 1) to this power: by step, shuffle and parameter."""
    path = [np.tile(start, (len(ORDERS), 1))]
    for rate, x, y in zip(rates(lr, power), DATA.x[ORDERS.T], DATA.y[ORDERS.T], strict=True):
        move = rate * 2 * (path[-1][:, 0] + path[-1][:, 1] * x - y)
        path.append(path[-1] - np.column_stack([move, move * x]))
    return np.array(path)


def away(*run):
    return np.linalg.norm(places(*run) - BEST, axis=2)


def arrivals(*run):
    return 401 - (away(*run)[::-1] > 0.2).argmax(axis=0)


def radii(*run):
    return np.sqrt(np.mean(away(*run)[-80:] ** 2, axis=0))


def test_the_rescue_takes_longer_than_a_good_fixed_rate():
    shrinking = 10 * np.abs(np.cumprod(1 - 2 * 1.15 / np.sqrt(np.arange(1, 11))))
    assert shrinking[5] < 0.01 < shrinking[4]
    shapes = beat_ends("decay")["good"].shapes
    for name, steps in ("shrinking", 6), ("good", 1):
        assert dict(shapes[f"results.{name}/result"].content.values) == {"steps": steps}


def test_the_counts_are_those_of_one_shuffle_and_are_typical():
    ends = beat_ends("decay")
    last = ends["moral"].shapes["lane2.run/ball"].at
    shuffle = np.linalg.norm(places(0.15, 0.5)[-1] - last, axis=1).argmin()
    for steps, run in (ends["small"].values["slow"], (0.02,)), (ends["fast"].values["steps"], (0.15, 0.5)):
        assert steps == arrivals(*run)[shuffle]
        assert steps == pytest.approx(np.median(arrivals(*run)), rel=0.15)


def test_a_large_rate_gets_near_quickly_but_never_stays():
    assert np.median((away(0.15) < 0.5).argmax(axis=0)) < 8
    assert arrivals(0.15).min() > 380


@pytest.mark.parametrize("start", [(0, 1), (5, 3), (3, -1)])
@pytest.mark.parametrize("first_rate", [0.15, 0.2])
def test_no_fixed_rate_arrives_as_soon_as_the_schedule_or_nearly_so_and_as_calm(start, first_rate):
    steps, radius = (np.median(measure(first_rate, 0.5, start)) for measure in (arrivals, radii))
    for lr in (0.005, 0.01, 0.015, 0.02, 0.023, 0.026, 0.03, 0.05):
        slower = np.median(arrivals(lr, 0, start)) / steps
        assert slower > 1.3
        assert slower > 3 or np.median(radii(lr, 0, start)) > radius


@pytest.mark.parametrize("run", [(0.01, 0), (0.02, 0), (0.1, 0.5), (0.15, 0.5)])
def test_runs_arrive_at_about_the_same_total_of_rates(run):
    total = rates(*run)[: int(np.median(arrivals(*run)))].sum()
    assert total == pytest.approx(beat_ends("decay")["total"].values["total"], rel=0.12)


def test_the_large_rates_row_gives_the_step_at_which_it_passes_the_total():
    ends = beat_ends("decay")
    step = dict(ends["both"].shapes["rows.verdict/words"].content.values)["step"]
    assert 0.15 * (step - 1) < ends["total"].values["total"] <= 0.15 * step


def test_dividing_by_the_square_levels_off_and_stalls_in_every_shuffle():
    limit = dict(beat_ends("decay")["hasty"].shapes["rows.verdict/words"].content.values)["total"]
    assert limit == pytest.approx(0.15 * np.pi**2 / 6, rel=0.01)
    assert away(0.15, 2).min() > 1


@pytest.mark.parametrize(("beat", "count"), [("least", 25), ("endless", 100)])
def test_the_block_lies_under_the_rates(beat, count):
    width, height = np.ptp(beat_ends("decay")[beat].shapes["rates.block/block"].points, axis=0)
    assert (width, height) == pytest.approx((count, rates(0.15, 0.5)[:count].min()))
    assert width * height == pytest.approx(0.15 * count**0.5)


def test_in_most_shuffles_only_the_schedule_stays_in_a_ring_half_as_wide():
    fixed, decaying = (np.mean(away(*run)[200:].max(axis=0) <= 0.1) for run in ((0.02,), (0.15, 0.5)))
    assert fixed < 0.1 < 0.8 < decaying


@pytest.mark.parametrize("edit", [("small_rate=0.02", "small_rate=0.1"), ("good_rate=0.5", "good_rate=0.1")])
def test_numbers_that_spoil_the_story_get_the_generated_clip(lesson, edit):
    assert not tells_its_story(lesson("decay", edit), "decay")


def meanings(board, layer, text, t):
    run = board.study.decaying
    (used, _) = (run.points[t] - run.points[t + 1]) / run.gradients[t]
    return {"eta_t": used, "eta": 0.15, "t": t}, {}


def test_the_schedules_formula_is_the_one_that_the_run_uses(lesson):
    assert false_statements(lesson("decay"), meanings) == []
    assert false_statements(lesson("decay", ("eta slash sqrt(t + 1)", "eta slash sqrt(t)")), meanings)
