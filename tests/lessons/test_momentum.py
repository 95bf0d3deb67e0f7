"""The lesson on momentum, held to the recurrence written out afresh."""

import numpy as np
import pytest
from displayed_maths import false_statements

from gd_core import descend
from gd_scenes.pictures.momentum import Pushes, Race, step_past
from gd_video.scene import storyboard


def path(lr, beta, start=(-10, 3), across=40, steps=400):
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


def test_the_counts_are_the_recurrences(lesson):
    said = {beat.key: beat.values for beat in storyboard(lesson("momentum")).beats}
    counts = (
        said["momentum.race"]["plain"],
        said["momentum.race"]["steps"],
        said["momentum.too_much"]["steps"],
    )
    assert counts == tuple(steps_needed(0.047, [0, 0.5, 0.9])) == (47, 16, 83)


def test_no_rate_is_better_for_plain_descent_or_rescues_the_large_beta():
    assert steps_needed(np.linspace(0.01, 0.0499, 400), 0).min() == 47
    assert steps_needed(np.linspace(0.005, 0.094, 400), 0.9).min() > 47


@pytest.mark.parametrize("start", [(-10, 3), (-5, 8), (-10, 0.5), (7, -7)])
def test_momentum_wins_at_nearby_settings(start):
    """Neither method depends on the axes, so another start stands for a turned valley too."""
    tuned = steps_needed(np.linspace(0.03, 0.0499, 100), 0, start).min()
    assert steps_needed([[0.04], [0.047], [0.055]], [0.4, 0.5, 0.6], start).max() < 0.7 * tuned


def test_a_narrower_valley_wants_a_higher_beta():
    betas = np.linspace(0, 0.95, 20)
    best = [betas[steps_needed(1.88 / across, betas, across=across).argmin()] for across in (10, 40, 400)]
    assert best[0] < best[1] < best[2] > 0.75


@pytest.mark.parametrize(("name", "beta", "step"), [("heavy", 0.5, 1), ("heavy", 0.5, 3), ("eager", 0.9, 7)])
def test_the_arrows_are_the_kept_velocity_and_a_plain_step(name, beta, step):
    points, (carried, fresh) = path(0.047, beta), Pushes.at(getattr(race(), name), step)
    assert carried == pytest.approx(beta * (points[step] - points[step - 1]))
    assert fresh == pytest.approx(-0.047 * points[step] * (2, 40))


def test_the_large_beta_is_shown_past_the_minimum_and_still_leaving():
    step, along = step_past(race().eager), path(0.047, 0.9)[:, 0]
    assert 0 < along[step] < along[step + 1]


@pytest.mark.parametrize("change", [{"lr": 0.03}, {"lr": 0.06}, {"beta": 0.97}, {"f": "x^2 + 20y^2 + x y"}])
def test_the_story_is_refused_when_it_would_be_untrue(change):
    assert race(**change) is None


def test_a_rate_that_is_unfair_to_plain_descent_gets_the_generated_clip(lesson):
    beats = storyboard(lesson("momentum", ("lr=0.047", "lr=0.01"))).beats
    assert not any(beat.key.startswith("momentum.") for beat in beats)


def meanings(board, layer, text, t):
    before, at, after = path(0.047, 0.5, steps=3)[1:]
    v = after - at if layer == "move" else at - before
    known = {"(x, y)": at, "v": v, "g": at * (2, 40), "eta": 0.047, "beta": 0.5}
    return known, {"(x, y)": after, "v": after - at}


def test_the_rule_is_the_one_that_runs(lesson):
    assert false_statements(lesson("momentum"), meanings) == []
    assert false_statements(lesson("momentum", ('"" - eta', '"" + eta')), meanings)
