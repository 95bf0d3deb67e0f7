"""What the lesson on reading the loss chart claims, held to closed forms and to a descent of its own."""

import math

import numpy as np
import pytest
from pytest import approx

from gd_video.scene import storyboard

RATES = np.array([0.03, 0.1, 0.3, 1, 3, 10])


def loss(x):
    return 0.1 * x**2 + np.sqrt(1 + x**2)


def path(lr, steps, start=-5.0):
    xs = [start + 0 * lr]
    for _ in range(steps):
        xs.append(xs[-1] - lr * (0.2 * xs[-1] + xs[-1] / np.sqrt(1 + xs[-1] ** 2)))
    return np.array(xs)


def test_each_number_that_is_said_or_drawn(lesson):
    scene = storyboard(lesson("learning_rates"))
    said = {beat.key.removeprefix("learning_rates."): beat.values for beat in scene.beats}
    assert said["small"]["end"] == approx(path(0.05, 30)[-1])
    assert said["right"]["near"] == np.argmax(np.abs(path(0.8, 30)) <= 0.01)
    assert said["law"] == approx({"lr": 0.8, "c": 1.2, "limit": 2 / 1.2})
    # A bounce from x to −x needs 4f′(x) = 2x, so √(1 + x²) = 10/3.
    bounce = math.sqrt(91) / 3
    assert said["large"] == approx({"lr": 4, "loss": loss(bounce), "other": bounce, "end": -bounce})
    assert said["huge"]["loss"] == approx(loss(path(10.5, 4)[-1]))
    assert said["pick"] == approx({"lr": 1, "limit": 2 / 1.2})

    board = scene.boards[-1]
    assert board.shapes_of("chart.cut2")[1].points[:, 1] == approx(loss(path(1, 12, -bounce)))
    assert board.shapes_of("chart.cut1")[1].points[:, 1] == approx(1)
    for x in (0, bounce, 30):
        board.turn(probe=x)
        curvature, limit = (
            board.shapes_of(f"plot.{name}")[1].content.value for name in ("curvature", "limit")
        )
        assert (curvature, limit) == approx((0.2 + (1 + x * x) ** -1.5, 2 / curvature))


@pytest.mark.parametrize("start", [-3.0, -5.0, 8.0])
@pytest.mark.parametrize("steps", [6, 8, 15])
@pytest.mark.parametrize("shift", [0.7, 1, 1.4])
def test_the_recipe_finds_a_safe_quick_rate_from_other_trials(start, steps, shift):
    losses = loss(path(shift * RATES, steps, start))
    steady = (np.diff(losses, axis=0) <= 1e-12).all(axis=0)
    best = (shift * RATES)[steady][losses[-1, steady].argmin()]
    assert 0.2 < best < 2 / 1.2


@pytest.mark.parametrize("lr", [2, 3, 4, 6, 8])
def test_a_cut_lowers_the_flat_loss_of_any_bouncing_run(lr):
    before = path(lr, 200)
    assert loss(before[-1]) == approx(loss(before[-2]))
    assert loss(path(lr / 4, 12, before[-1])[-1]) < 0.9 * loss(before[-1])


@pytest.mark.parametrize("edit", [("4, 10.5", "4, 1"), ("0.8, 4,", "0.8, 8,"), ("0.3, 1, 3", "0.3, 2, 3")])
def test_rates_that_do_not_fit_the_story_get_none_of_its_claims(lesson, edit):
    scene = storyboard(lesson("learning_rates", edit))
    assert not [beat for beat in scene.beats if beat.key.startswith("learning_rates")]
