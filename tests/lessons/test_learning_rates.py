"""What the lesson on choosing a rate claims, held to closed forms and to a descent of its own."""

import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story
from pytest import approx

FOUR = 0.05, 0.3, 0.95, 1.02
TRIALS = np.array([0.3, 1, 3, 10, 30])


def loss(x):
    return np.exp(x / 4) - x / 2


def path(lr, steps=5, x=-22.0):
    xs = [x + 0 * lr]
    for _ in range(steps):
        xs.append(xs[-1] - lr * (np.exp(xs[-1] / 4) / 4 - 0.5))
    return np.array(xs)


def score(lr, steps=5, x=-22.0):
    return loss(path(lr, steps, x)[-1])


def shown(beat, name):
    return beat_ends("learning_rates")[beat].shapes[name]


def test_the_numbers_that_are_said():
    said = {key: end.values for key, end in beat_ends("learning_rates").items()}
    best = TRIALS[score(TRIALS).argmin()]
    assert said["worse"] == {"lr": 30, "best": best}
    assert said["uncovered"] == {"lr": best}
    assert said["thrown"] == {"lr": 30}


@pytest.mark.parametrize(("index", "beat"), [*enumerate(["creeps", "easy", "zigzags", "easy"])])
def test_each_of_the_four_has_its_ball_its_line_and_its_score(index, beat):
    xs = -3 * (1 - 2 * FOUR[index]) ** np.arange(6)
    assert shown(beat, f"plot.run{index}/ball").at == approx((xs[-1], xs[-1] ** 2))
    assert shown("quiz", f"chart.line{index}/line").points[:6, 1] == approx(xs**2)
    assert shown("score", f"known.score{index}/score").at == approx((FOUR[index], xs[-1] ** 2))


def test_two_lines_coincide():
    assert shown("quiz", "chart.line0/line").points == approx(shown("quiz", "chart.line2/line").points)


def test_the_u_is_the_last_loss_of_every_rate():
    rates, scores = shown("score", "known.curve/scores").points.T
    assert scores == approx(9 * (1 - 2 * rates) ** 10)
    good = rates[scores < 0.9]
    assert good[-1] > 3 * good[0]


def test_the_best_rate_reaches_the_bottom_and_the_next_is_thrown_back():
    for beat, lr in (("uncovered", 10), ("thrown", 30)):
        assert shown(beat, "found.run/ball").at == approx((path(lr)[-1], score(lr)))
    bottom = 4 * np.log(2)
    assert score(10) - loss(bottom) < 0.02 * loss(-22)
    assert path(10, 50)[-1] == approx(bottom)
    assert (loss(path(30)) < loss(path(10)))[1:3].all()
    assert path(30)[2] > bottom
    assert loss(path(30)[3]) > 4 * loss(path(30)[2])


def test_dividing_finds_the_same_rate():
    rates = np.array([beat_ends("learning_rates")["divide"].values["lr"], 30, 10, 3])
    assert np.sign(np.diff(score(rates))).tolist() == [-1, -1, 1]
    assert shown("divide", "scores.down/score2").at == approx((np.log(10), score(10)))


@pytest.mark.parametrize("beat", ["worse", "recipe"])
def test_the_trials_scores(beat):
    for index, lr in enumerate(TRIALS, len(FOUR)):
        assert shown(beat, f"scores.score{index}/score").at == approx((np.log(lr), score(lr)))


@pytest.mark.parametrize(("start", "steps"), [(-22, 5), (-22, 8), (-22, 20), (-18, 5), (-26, 5)])
def test_the_search_removes_most_of_the_loss_from_any_guess(start, steps):
    for guess in np.geomspace(0.001, 100, 60):
        rates = guess * 3.0 ** np.arange(2)
        while (best := score(rates, steps, start).argmin()) in (0, len(rates) - 1):
            rates = np.append(rates, 3 * rates[-1]) if best else np.append(rates[0] / 3, rates)
        assert score(rates[best], steps, start) < 0.5 * loss(start)


@pytest.mark.parametrize(
    "edit",
    [
        ("3, 10, 30", "3, 10, 15"),
        ("0.95, 1.02", "0.9, 1.02"),
        ("0.95, 1.02", "0.95, 1"),
        ("exp(0.25x) - 0.5x", "x^2 / 40"),
    ],
)
def test_rates_that_do_not_fit_the_story_get_none_of_its_claims(lesson, edit):
    assert not tells_its_story(lesson("learning_rates", edit), "learning_rates")
