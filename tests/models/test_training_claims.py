"""Each claim of a model's clip, held to arithmetic that is done afresh here."""

import numpy as np
import pytest
from model_rows import classes, clip, numbers, trained

from gd_core import Trace
from gd_core.facts.training import accuracy, ending_of, overfits_from, unpenalised_losses
from gd_video.scene import storyboard

SEEDS = pytest.mark.parametrize("seed", range(3))


def told(*runs):
    return {beat.key: beat.values for beat in storyboard(clip(*runs)).beats}


def design(rows, degree=1):
    return np.column_stack([np.ones(len(rows)), *(rows.x ** (power + 1) for power in range(degree))])


def squared_errors(rows, points, degree=1):
    return ((points @ design(rows, degree).T - rows.y) ** 2).mean(axis=-1)


@SEEDS
def test_the_lowest_possible_loss_is_that_of_least_squares(seed):
    rows = numbers(3, seed=seed)
    least = np.linalg.lstsq(design(rows), rows.y)[1][0] / len(rows)
    early, late = trained(rows, steps=4), trained(rows, steps=200)
    said = told(early)
    assert said["trained.short"]["least"] == pytest.approx(least)
    assert said["first_step.down"]["after"].value == pytest.approx(squared_errors(rows, early.points[1]))
    assert said["model.linear"]["count"] == 4
    assert ending_of(late) == "best"
    assert squared_errors(rows, late.points[-1]) < 1.01 * least < squared_errors(rows, early.points[-1])


@SEEDS
def test_a_diverging_run_is_told_the_rate_that_it_needed(seed):
    rows = numbers(2, seed=seed)
    said = told(trained(rows, 2, steps=6))
    assert {"first_step.up", "trained.diverged"} <= said.keys()
    below, above = (trained(rows, k * said["stable.limit"]["bound"], 600).losses for k in (0.99, 1.02))
    assert below[-1] < below[0] < above[-1]


@SEEDS
def test_accuracy_is_counted_on_every_row_though_few_are_drawn(seed):
    run = trained(rows := classes(3, 2000, seed), steps=3)
    right = ((design(rows) @ run.points[-1] > 0) == rows.y).sum()
    said = told(run)
    assert (said["accuracy.share"]["right"], said["accuracy.share"]["rows"]) == (right, 2000)
    assert dict(said["task.classes"]["dots"].values) == {"rows": 2000, "drawn": 500}
    assert "separable.no_minimum" not in said


def test_one_mistake_is_never_rounded_to_100_percent():
    rows = classes(1, 10_000, apart=40)
    rows.y[1] = 0
    run = trained(rows, 0.5, 30, standardize=True)
    assert accuracy(run, 30, rows) == 99.9


@pytest.mark.parametrize(("l2", "has_minimum"), [(0, False), (0.1, True)])
def test_separable_classes_have_no_minimum_unless_there_is_a_penalty(l2, has_minimum):
    said = told(trained(classes(apart=12), l2=l2, standardize=True))
    assert ("separable.no_minimum" not in said) == ("scoring.penalty" in said) == has_minimum
    assert said["accuracy.all"]["rows"] == 40


@SEEDS
def test_overfitting_is_claimed_only_where_the_validation_loss_rose(seed):
    claims = []
    for rows, degree in (14, 9), (400, 3):
        run = trained(numbers(rows=rows, seed=seed), 1, 150, degree=degree, holdout=0.3, optimizer="bfgs")
        held = squared_errors(run.objective.validation, run.points, degree)
        claims.append(best := overfits_from(run))
        assert best == (held.argmin() if held[-1] > 1.1 * held.min() else None)
    assert claims[0] is not None
    assert claims[1] is None


@SEEDS
def test_runs_with_different_penalties_are_compared_without_them(seed):
    rows = numbers(2, seed=seed)
    runs = [trained(rows, l2=l2) for l2 in (2.0, 0.2)]
    errors = [squared_errors(rows, run.points) for run in runs]
    assert unpenalised_losses(runs[0]) == pytest.approx(errors[0])
    said = told(*runs)
    assert "scoring.penalty_apart" in said
    assert said["winner.lowest"]["value"] == pytest.approx(errors[1][-1])


def test_the_winner_is_judged_on_the_validation_rows():
    runs = [trained(numbers(rows=14), 1, 150, degree=d, holdout=0.3, optimizer="bfgs") for d in (9, 1)]
    said = told(*runs)
    assert runs[0].losses[-1] < runs[1].losses[-1]
    assert dict(said["winner.lowest"]["name"].values) == {"degree": 1}
    held = squared_errors(runs[1].objective.validation, runs[1].points[-1])
    assert said["winner.lowest"]["value"] == pytest.approx(held)
    assert said["trained.named.1"]["verdict"].text == "validation.risen"


STEP = np.arange(201)
WOBBLE = np.random.default_rng(0).uniform(0, 1, 201)


@pytest.mark.parametrize(
    ("losses", "ending"),
    [
        (1 / (1 + STEP), "falling"),
        (1 - STEP / 5000, "falling"),
        (1 - STEP / 300 + 0.02 * WOBBLE, "falling"),
        (0.3 + 0.5**STEP, "level"),
        (0.3 + 0.5**STEP + 0.01 * WOBBLE, "level"),
        (0.3 + 0.5**STEP + 0.2 * WOBBLE, "unsteady"),
        (1 - STEP / 1e6, "barely"),
        (2 - 0.5**STEP, "worse"),
        (1.1**STEP, "diverged"),
    ],
)
def test_a_networks_ending_follows_the_shape_of_its_loss(losses, ending):
    start = trained(numbers(), steps=0, hidden=[2])
    assert ending_of(Trace(start.objective, start.points.repeat(201, axis=0), losses)) == ending
