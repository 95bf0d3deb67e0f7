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


def path(lr, steps, start=-5.0):
    xs = [start + 0 * lr]
    for _ in range(steps):
        xs.append(xs[-1] - lr * slope(xs[-1]))
    return np.array(xs)


def shown(beat, name):
    return beat_ends("learning_rates")[beat].shapes[name]


def test_the_numbers_that_are_said():
    said = {key: end.values for key, end in beat_ends("learning_rates").items()}
    assert said["small"] == approx({"lr": 0.1, "steps": 8, "end": path(0.1, 8)[-1]})
    assert said["huge"]["loss"] == approx(loss(path(10, 3)[-1]))
    assert said["sweep"] == approx({"limit": LIMIT})
    scores = loss(path(TRIALS, 8)[-1])
    assert said["edge"]["lr"] == TRIALS[scores[:3].argmin()] == TRIALS[2]
    assert said["both_sides"]["lr"] == TRIALS[scores.argmin()] < LIMIT


@pytest.mark.parametrize(("beat", "lr"), [("small", 0.1), ("settles", 1), ("oscillates", 3)])
def test_the_last_slopes(beat, lr):
    assert dict(shown(beat, "title/slope").content.values) == approx(
        {"slope": slope(path(lr, 8)[-1])}, abs=0.005
    )


def test_the_flat_chart_that_stays_high_is_an_oscillation():
    # A hop from −x to x needs 3f′(x) = 2x, so √(1 + x²) = 2.4.
    assert shown("oscillates", "plot.run5/ball").at[0] == approx(-math.sqrt(2.4**2 - 1), abs=1e-3)


def test_the_u_is_the_last_loss_of_each_rate():
    logs, scores = shown("sweep", "scores.curve/scores").points.T
    assert scores == approx(loss(path(np.exp(logs), 8)[-1]), rel=1e-4)


def test_no_rate_does_noticeably_better_than_the_winner():
    assert shown("recipe", "scores.best/ring").at == approx((0, loss(0)))


@pytest.mark.parametrize(("start", "steps"), [(-5, 3), (-5, 4), (-8, 4), (-20, 8)])
def test_short_trials_can_pick_a_rate_past_the_limit_and_a_longer_run_shows_it(start, steps):
    rates = np.geomspace(0.55, 1.85, 200)[:, None] * TRIALS
    winners = rates[range(200), loss(path(rates, steps, start)[-1]).argmin(axis=1)]
    assert (winners > 1.05 * LIMIT).any()
    before, last = path(winners, 200, start)[-2:]
    assert (before * last)[winners > 1.05 * LIMIT].max() < -0.1
    assert abs(last)[winners < 0.95 * LIMIT].max() < 1e-3


@pytest.mark.parametrize("start", [-1, -3, -5, 8])
@pytest.mark.parametrize("guess", [0.001, 0.01, 0.07, 2, 20])
def test_widening_until_both_ends_are_worse_finds_a_good_rate_from_any_guess(start, guess):
    rates = guess * 3.0 ** np.arange(3)
    while (best := loss(path(rates, 12, start)[-1]).argmin()) in (0, len(rates) - 1):
        rates = np.append(rates, 3 * rates[-1]) if best else np.append(rates[0] / 3, rates)
    assert rates[best] < LIMIT
    assert loss(path(rates[best], 12, start)[-1]) < 1.05


@pytest.mark.parametrize(("start", "steps"), [(-5, 12), (-5, 20), (-1, 10), (-3, 10), (8, 20), (-20, 20)])
def test_the_recipe_finds_a_safe_good_rate_wherever_its_trials_fall(start, steps):
    rates = np.geomspace(0.55, 1.85, 200)[:, None] * TRIALS
    ends = loss(path(rates, steps, start)[-1])
    assert (rates[range(200), ends.argmin(axis=1)] < LIMIT).all()
    assert ends.min(axis=1).max() < 1.02


def test_only_the_rates_under_the_limit_can_settle():
    rates = np.array([0.03, 0.1, 1.5, 1.7, 2, 3, 6])
    assert ((loss(path(rates, 2000)[-1]) < 1.001) == (rates < LIMIT)).all()


@pytest.mark.parametrize(
    "edit",
    [("1, 3, 10", "1, 1.5, 10"), ("0.1, 0.3, 1, 3", "0.1, 1, 3"), ("= 8, 3", "= 3, 3")],
)
def test_rates_that_do_not_fit_the_story_get_none_of_its_claims(lesson, edit):
    assert not tells_its_story(lesson("learning_rates", edit), "learning_rates")
