"""What the optimizers lesson shows and says, against runs of `descend`."""

import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story
from pytest import approx

from gd_core import descend
from gd_core.optimizers import Adam, Momentum
from gd_core.race import CHOICES, NAMES, RATES, arrivals, sunflower, sweep, tuned
from gd_core.valleys import Valley

STRAIGHT = Valley(2, 50)
RACES = {
    "straight": (STRAIGHT, "x^2 + 25y^2", ["adagrad", "momentum", "adam", "gd"]),
    "upset": (Valley(2, 50, 45), "(x + y)^2/2 + 25(y - x)^2/2", ["momentum", "adam", "gd", "adagrad"]),
}


def end(beat):
    return beat_ends("optimizers")[beat]


def by_descend(formula, start, rule, lr, steps=200):
    return descend(formula, start, lr, steps, optimizer=rule)


def arrival(*runs):
    """The first step from which every run is inside the ring until step 200."""
    inside = np.max([np.hypot(*run.points.T) for run in runs], axis=0) <= 0.2
    return next((step for step in range(101) if inside[step:].all()), np.inf)


@pytest.mark.parametrize("beat", RACES)
def test_each_count_is_that_of_the_slowest_start(beat):
    valley, formula, order = RACES[beat]
    counts = {}
    for name in NAMES:
        entry = tuned(valley, name, 10)
        runs = [by_descend(formula, start, entry.rule, entry.lr) for start in entry.paths[0]]
        assert entry.paths[:15, 3] == approx(runs[3].points[:15], abs=1e-5)
        counts[name] = arrival(*runs)
        assert dict(end(beat).shapes[f"scores/{name}"].content.values)["steps"] == counts[name]
    assert sorted(counts, key=counts.get) == order
    winner = end("moral").shapes[f"table{list(RACES).index(beat)}/{order[0]} steps"]
    assert dict(winner.content.values) == {"steps": counts[order[0]]}


@pytest.mark.parametrize(
    ("lr", "step", "leader"),
    [
        (0.008, 4, "gd"),
        (0.008, 42, "momentum"),
        (0.005, 50, "momentum"),
        (0.5, 42, "adagrad"),
        (1, 30, "adagrad"),
    ],
)
def test_the_last_step_and_the_shared_rate_pick_the_leader(lr, step, leader):
    runs = {n: by_descend("x^2 + 25y^2", sunflower(1)[0], n, lr, step) for n in NAMES}
    assert min(runs, key=lambda name: runs[name].losses[-1]) == leader
    if lr == 0.008:
        assert 10 ** end("lead").shapes[f"losses.leader{step}/low"].at[1] == approx(runs[leader].losses[-1])


def test_momentum_passes_through_the_ring_before_it_stays():
    run = by_descend("x^2 + 25y^2", sunflower(1)[0], "momentum", 0.008)
    first, stays = (
        dict(end("goal").shapes[f"plot.note_{k}/name"].content.values)["step"] for k in ("passes", "stays")
    )
    assert first == (np.hypot(*run.points.T) <= 0.2).argmax() < arrival(run) == stays


def test_the_kept_rate_is_the_lowest_point():
    shapes = end("tune").shapes
    points = shapes["tuning.tried/steps"].points
    assert shapes["tuning.best/best"].at == approx(points[points[:, 1].argmin()])


@pytest.mark.parametrize("name", NAMES)
def test_the_rates_that_work_have_no_gap(name):
    assert (np.diff(np.flatnonzero(sweep(STRAIGHT, name, 10).min(axis=0) <= 100)) == 1).all()


def test_no_rate_suits_both_plain_descent_and_adagrad():
    plain, adagrad = (end("tune_all").shapes[f"ranges.{n}/works"].points[:, 0] for n in ("gd", "adagrad"))
    assert plain.max() < adagrad.min()
    # Plain descent diverges from 2/50 on, and Adagrad's step t is at most η/√t while its slopes shrink.
    assert 2 / 50 * np.sum(np.arange(1, 101) ** -0.5) < abs(sunflower(1)[0, 0]) - 0.2


@pytest.mark.parametrize(("beat", "along_x", "along_y"), [("suits", 1, 25), ("turn", 13, 13)])
def test_the_slices(beat, along_x, along_y):
    for name, factor in ("x", along_x), ("y", along_y):
        ts, losses = end(beat).shapes[f"slices.curves/{name}"].points.T
        assert losses == approx(factor * ts**2)


@pytest.mark.parametrize("name", ["gd", "momentum"])
def test_turning_the_valley_changes_nothing_for_one_shared_rate(name):
    before, after = (tuned(valley, name, 10) for valley, _, _ in RACES.values())
    assert before.steps == after.steps
    assert after.paths[:, 0] == approx(RACES["upset"][0].turned(before.paths[:, 0]), abs=1e-9)


@pytest.mark.parametrize("name", NAMES)
def test_mirroring_the_starts_changes_no_count(name):
    entry = tuned(STRAIGHT, name, 10)
    assert arrivals(STRAIGHT, entry.rule, sunflower(10), [entry.lr])[0] == entry.steps


def test_adam_still_circles_at_the_large_rate():
    x, y = by_descend("x^2 + 25y^2", sunflower(1)[0], "adam", 0.5, 42).points[-15:].T
    assert x.min() < -0.1 < 0.1 < x.max()
    assert y.min() < 0 < y.max()


def test_adam_leaves_the_ring_after_the_race():
    entry = tuned(STRAIGHT, "adam", 10)
    runs = (by_descend("x^2 + 25y^2", start, entry.rule, entry.lr, 600) for start in entry.paths[0])
    assert any(np.hypot(*run.points[201:].T).max() > 0.2 for run in runs)


def test_momentum_is_not_judged_in_a_dip():
    losses = by_descend("x^2 + 25y^2", sunflower(1)[0], "momentum", 0.008, 50).losses
    late = end("small").values["late"]
    assert losses[late] >= np.median(losses[late - 5 : late + 6])


@pytest.mark.parametrize("name", ["adagrad", "adam"])
def test_the_small_rate_bounds_each_move(name):
    moves = np.diff(by_descend("x^2 + 25y^2", sunflower(1)[0], name, 0.008, 42).points, axis=0)
    assert np.abs(moves).max(axis=0) == approx(0.008, rel=1e-3)


def test_both_turned_rates_end_below_plain_descents():
    rates = [end("same").shapes[f"bars/rates {name} is"].content.value for name in "xy"]
    assert (
        max(rates) < end("same").shapes["plain/rate"].content.value == tuned(RACES["upset"][0], "gd", 10).lr
    )


@pytest.mark.parametrize("name", NAMES)
def test_only_a_bar_with_an_arrowhead_goes_on_beyond_the_grid(name):
    below, above = np.min(
        [arrivals(STRAIGHT, r, sunflower(10), [0.00097, 11]) for r in CHOICES[name]], axis=0
    )
    assert below > 100
    assert (above <= 100) == (f"ranges.{name}/beyond" in end("tune_all").shapes)


@pytest.mark.parametrize(("beat", "race", "ratio"), [("own", "straight", 10), ("same", "upset", 1)])
def test_adagrads_two_rates(beat, race, ratio):
    valley, formula, _ = RACES[race]
    entry, last = tuned(valley, "adagrad", 10), int(tuned(valley, "adagrad", 10).steps)
    run = by_descend(formula, entry.paths[0, 0], "adagrad", entry.lr)
    rates = [end(beat).shapes[f"bars/rates {name} is"].content.value for name in "xy"]
    assert rates == approx((run.points[last - 1] - run.points[last]) / run.gradients[last - 1])
    assert rates[0] / rates[1] == approx(ratio, rel=0.05)


@pytest.mark.parametrize(("seed", "steepness", "angle"), [(0, 25, 45), (1, 40, 35)])
def test_the_winners_survive_other_starts_valleys_and_a_wider_search(seed, steepness, angle):
    starts = np.random.default_rng(seed).uniform(-1.6, 1.6, (8, 2))
    betas = 0.1, 0.45, 0.6, 0.8, 0.95
    choices = CHOICES | {
        "momentum": [Momentum(beta) for beta in betas],
        "adam": [Adam(beta, beta2) for beta in betas[:4] for beta2 in (0.3, 0.6, 0.99)],
    }

    def winner(valley):
        return min(NAMES, key=lambda n: min(arrivals(valley, r, starts, RATES).min() for r in choices[n]))

    assert [winner(Valley(2, 2 * steepness, turn)) for turn in (0, angle)] == ["adagrad", "momentum"]


@pytest.mark.parametrize(("angle", "name"), [(angle, name) for angle in (0, 45) for name in NAMES])
def test_rounding_does_not_change_the_tuning(angle, name):
    entry, nudged = (tuned(Valley(2, across, angle), name, 10) for across in (50, 50 + 1e-11))
    assert (nudged.rule, nudged.lr, nudged.steps) == (entry.rule, entry.lr, entry.steps)


@pytest.mark.parametrize("edit", [("= 25, 45", "= 25, 1"), ("(0.008, 0.5)", "(0.008, 0.009)")])
def test_numbers_that_spoil_the_story_get_the_generated_clip(lesson, edit):
    assert not tells_its_story(lesson("optimizers", edit), "optimizers")
