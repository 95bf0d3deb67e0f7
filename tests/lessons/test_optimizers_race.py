"""What the optimizers lesson shows and says, against runs of `descend`."""

from itertools import product

import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story
from pytest import approx

from gd_core import descend
from gd_core.frames.text import Numeral
from gd_core.optimizers.adaptive import Adam
from gd_core.race import CHOICES, NAMES, Problem, Study, sunflower, tuned

TURNED = "(x + y)^2/2 + 25(y - x)^2/2"
RACES = {
    "straight": (Problem(25), "x^2 + 25y^2", "adagrad"),
    "upset": (Problem(25, 45), TURNED, "momentum"),
    "squared": (Problem(25, 45, 2), f"({TURNED})^2", "adam"),
}


def end(beat):
    return beat_ends("optimizers")[beat]


def by_descend(formula, start, name, lr, beta, beta2, steps=230):
    if name == "adam":
        return descend(formula, start, lr, steps, optimizer=Adam(beta, beta2))
    return descend(formula, start, lr, steps, optimizer=name, beta=beta or None)


def arrival(*runs):
    """The first step from which every run is inside the ring for 30 more."""
    inside = np.max([np.hypot(*run.points.T) for run in runs], axis=0) <= 0.2
    return next((step for step in range(201) if inside[step : step + 31].all()), np.inf)


@pytest.mark.parametrize("beat", RACES)
def test_each_count_is_that_of_the_slowest_start(beat):
    problem, formula, winner = RACES[beat]
    counts = {}
    for name, entry in tuned(problem, 10).items():
        runs = [by_descend(formula, start, name, *entry.settings) for start in entry.paths[0]]
        assert entry.paths[:15, 3] == approx(runs[3].points[:15], abs=1e-5)
        counts[name] = arrival(*runs)
        shown = end(beat).shapes[f"scores/{name}"].content
        assert dict(shown.values)["steps"] == min(counts[name], 200)
        assert (shown.text == "optimizers.over") == (counts[name] > 200)
    assert min(counts, key=counts.get) == winner
    assert f"table{list(RACES).index(beat)}/frame" in end("moral").shapes


@pytest.mark.parametrize(
    ("lr", "step", "leader"),
    [
        (0.008, 4, "gd"),
        (0.008, 40, "momentum"),
        (0.005, 50, "momentum"),
        (0.5, 40, "adagrad"),
        (1, 30, "adagrad"),
    ],
)
def test_the_last_step_and_the_shared_rate_pick_the_leader(lr, step, leader):
    runs = {n: by_descend("x^2 + 25y^2", sunflower(1)[0], n, lr, *CHOICES[n][-1], step) for n in NAMES}
    assert min(runs, key=lambda name: runs[name].losses[-1]) == leader
    if lr == 0.008:
        assert 10 ** end("lead").shapes[f"losses.leader{step}/low"].at[1] == approx(runs[leader].losses[-1])


def test_momentum_passes_through_the_ring_before_it_stays():
    run = by_descend("x^2 + 25y^2", sunflower(1)[0], "momentum", 0.008, 0.9, 0)
    first, stays = (
        dict(end("goal").shapes[f"plot.note_{k}/name"].content.values)["step"] for k in ("passes", "stays")
    )
    assert first == (np.hypot(*run.points.T) <= 0.2).argmax() < arrival(run) == stays


@pytest.mark.parametrize("name", NAMES)
def test_the_kept_rate_is_the_lowest_dot(name):
    shapes = end("tune_all").shapes
    dots = shapes[f"tuning.tried_{name}/steps"].points
    assert shapes[f"tuning.best_{name}/best"].at == approx(dots[dots[:, 1].argmin()])


@pytest.mark.parametrize(
    ("beat", "along_x", "along_y", "power"), [("suits", 1, 25, 1), ("turn", 13, 13, 1), ("square", 13, 13, 2)]
)
def test_the_slices(beat, along_x, along_y, power):
    for name, factor in ("x", along_x), ("y", along_y):
        ts, losses = end(beat).shapes[f"slices.curves/{name}"].points.T
        assert losses == approx((factor * ts**2) ** power)


@pytest.mark.parametrize("name", ["gd", "momentum"])
def test_turning_the_valley_changes_nothing_for_one_shared_rate(name):
    counts = dict(end("upset").shapes[f"scores/{name}"].content.values)
    assert counts["was"] == counts["steps"]


def test_mirroring_the_starts_changes_no_count():
    for name, entry in tuned(Problem(25), 10).items():
        assert Problem(25).arrivals(name, sunflower(10), np.array([entry.settings]))[0] == entry.steps


def test_a_start_is_home_only_once_it_stays():
    entry = tuned(Problem(25), 10)["momentum"]
    assert entry.home(int(entry.steps)).all()
    assert not entry.home(int(entry.steps) - 1).all()


@pytest.mark.parametrize("name", ["adagrad", "adam"])
def test_only_adams_divisor_shrinks(name):
    problem, formula, _ = RACES["squared"]
    entry, shapes = tuned(problem, 10)[name], end("forgets").shapes
    roots, strides = (10 ** shapes[f"{plot}.{name}/curve"].points[:, 1] for plot in ("divisors", "strides"))
    run = by_descend(formula, entry.paths[0, 0], name, *entry.settings)
    slopes = run.gradients[: len(roots), 0]
    assert strides == approx(np.hypot(*np.diff(run.points[: len(roots) + 1], axis=0).T), rel=1e-3)
    if name == "adagrad":
        assert roots == approx(np.sqrt(np.cumsum(slopes**2)), rel=1e-3)
    else:
        assert roots[-1] ** 2 == approx(
            np.average(slopes**2, weights=0.5 ** -np.arange(len(slopes))), rel=1e-3
        )
        assert roots[-1] < roots[0] / 100
        assert (strides > 10 ** shapes["strides.adagrad/curve"].points[:, 1]).all()


@pytest.mark.parametrize(("index", "beat"), list(enumerate(RACES)))
def test_adam_is_much_slower_with_its_usual_betas(index, beat):
    problem, formula, _ = RACES[beat]
    usual, best = Study([problem], 10, (0, 0), 0, 0).usual_adam[0], tuned(problem, 10)["adam"]
    runs = [by_descend(formula, start, "adam", usual.settings[0], 0.9, 0.999) for start in best.paths[0]]
    assert end("moral").shapes[f"table{index}/usual steps"].content == Numeral(usual.steps)
    assert arrival(*runs) == usual.steps > 2 * best.steps


def test_adam_wins_on_the_squared_loss_by_forgetting():
    problem = RACES["squared"][0]
    starts = tuned(problem, 10)["adam"].paths[0]

    def best(beta2):
        return problem.arrivals(
            "adam", starts, np.array([(lr, 0.5, beta2) for lr in np.logspace(-2, 1, 30)])
        ).min()

    assert best(0.5) < best(0.9) < best(0.99) <= best(0.99999) == np.inf


@pytest.mark.parametrize(("seed", "steepness", "angle"), [(0, 25, 45), (1, 40, 35)])
def test_the_winners_survive_other_starts_valleys_and_a_wider_search(seed, steepness, angle):
    starts = np.random.default_rng(seed).uniform(-1.6, 1.6, (8, 2))
    betas = 0.1, 0.45, 0.6, 0.8, 0.95
    choices = CHOICES | {
        "momentum": [(b, 0) for b in betas],
        "adam": list(product(betas[:4], (0.3, 0.6, 0.99))),
    }

    def winner(problem):
        def best(name):
            settings = [(lr, *each) for each in choices[name] for lr in np.logspace(-5, 0.6, 90)]
            return problem.arrivals(name, starts, np.array(settings)).min()

        return min(NAMES, key=best)

    problems = Problem(steepness), Problem(steepness, angle), Problem(steepness, angle, 2)
    assert list(map(winner, problems)) == ["adagrad", "momentum", "adam"]


@pytest.mark.parametrize("beat", RACES)
def test_rounding_does_not_change_the_tuning(beat):
    problem = RACES[beat][0]
    nudged = tuned(problem._replace(steepness=25 + 1e-11), 10)
    for name, entry in tuned(problem, 10).items():
        assert (nudged[name].settings, nudged[name].steps) == (entry.settings, entry.steps)


@pytest.mark.parametrize("edit", [("= 25, 45", "= 25, 1"), ("(0.008, 0.5)", "(0.008, 0.009)")])
def test_numbers_that_spoil_the_story_get_the_generated_clip(lesson, edit):
    assert not tells_its_story(lesson("optimizers", edit), "optimizers")
