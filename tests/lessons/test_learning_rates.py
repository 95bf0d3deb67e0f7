"""What the lesson on choosing a rate claims, held to closed forms and to a descent of its own."""

import math

import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story
from pytest import approx

TRIALS = np.array([0.01, 0.03, 0.1, 0.3, 1, 3, 10])
LIMIT = 2 / (1 / 4 + 1)


def loss(x):
    return x**2 / 8 + np.sqrt(1 + x**2)


def slope(x):
    return x / 4 + x / np.sqrt(1 + x**2)


def path(lr, steps, start=-5.0, narrowing=1):
    """Descent on the curve loss(narrowing · x), with its places given on the first curve."""
    xs = [start / narrowing + 0 * lr]
    for _ in range(steps):
        xs.append(xs[-1] - lr * narrowing * slope(narrowing * xs[-1]))
    return narrowing * np.array(xs)


def shown(beat, name):
    return beat_ends("learning_rates")[beat].shapes[name]


def test_the_numbers_that_are_said():
    said = {key: end.values for key, end in beat_ends("learning_rates").items()}
    assert said["small"] == approx({"lr": 0.1, "steps": 10, "end": path(0.1, 10)[-1]})
    assert said["huge"]["loss"] == approx(loss(path(10, 3)[-1]))
    assert said["sweep"] == approx({"limit": LIMIT})
    assert said["recipe"]["lr"] == TRIALS[loss(path(TRIALS, 10)[-1]).argmin()] < LIMIT
    assert said["hasty"]["lr"] == TRIALS[loss(path(TRIALS, 1)[-1]).argmin()] > LIMIT


def test_the_slopes_tell_the_flat_charts_apart():
    for index, lr in ((1, 1), (2, 3)):
        assert shown("flat", f"slopes.line{index}/values").points[:, 1] == approx(slope(path(lr, 10)))
    # A hop from −x to x needs 3f′(x) = 2x, so √(1 + x²) = 2.4.
    assert shown("peek", "plot.run2/ball").at[0] == approx(-math.sqrt(2.4**2 - 1), abs=1e-3)


@pytest.mark.parametrize(
    ("beat", "steps", "squeeze"), [("band", 10, 1), ("patience", 60, 1), ("slide", 10, 20)]
)
def test_the_u_is_the_last_loss_of_each_rate(beat, steps, squeeze):
    logs, scores = shown(beat, "scores.curve/scores").points.T
    low = scores < 12
    assert scores[low] == approx(loss(path(np.exp(logs[low]), steps, narrowing=squeeze**0.5)[-1]))


def test_the_band_is_as_wide_as_is_said_and_slides_with_the_curvature():
    rates = np.geomspace(0.1, 2, 3000)
    good = rates[loss(path(rates, 10)[-1]) <= 1.02]
    for beat, squeeze in (("band", 1), ("slide", 20)):
        edges = np.exp(np.unique(shown(beat, "scores.band/band").points[:, 0]))
        assert squeeze * edges == approx(good[[0, -1]], rel=0.025)
    assert beat_ends("learning_rates")["band"].values["span"] == math.floor(good[-1] / good[0])


@pytest.mark.parametrize(("start", "steps"), [(-5, 10), (-5, 20), (-1, 10), (-3, 10), (8, 20), (-20, 20)])
def test_the_recipe_finds_a_safe_good_rate_wherever_its_trials_fall(start, steps):
    rates = np.geomspace(0.55, 1.85, 200)[:, None] * TRIALS
    ends = loss(path(rates, steps, start)[-1])
    assert (rates[range(200), ends.argmin(axis=1)] < LIMIT).all()
    assert ends.min(axis=1).max() < 1.02


def test_more_steps_rescue_only_the_rates_under_the_limit():
    rates = np.array([0.03, 0.1, 1.5, 1.7, 2, 3, 6])
    assert ((loss(path(rates, 2000)[-1]) < 1.001) == (rates < LIMIT)).all()


@pytest.mark.parametrize("edit", [("(0.1, 1, 3, 10)", "(0.1, 1, 1.5, 10)"), ("0.1, 0.3, 1, 3", "0.1, 1, 3")])
def test_rates_that_do_not_fit_the_story_get_none_of_its_claims(lesson, edit):
    assert not tells_its_story(lesson("learning_rates", edit), "learning_rates")
