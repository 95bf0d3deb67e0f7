"""What the lesson on choosing a rate claims, held to closed forms and to a descent of its own."""

import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story
from pytest import approx

FOUR = 0.05, 0.3, 0.95, 1.02
TRIALS = np.array([0.3, 1, 3, 10, 30, 100])


def score(lr, steps=5, x=-(720**0.5)):
    """The last loss on x²/80."""
    for _ in range(steps):
        x = x - lr * x / 40
    return x**2 / 80


def shown(beat, name):
    return beat_ends("learning_rates")[beat].shapes[name]


def test_the_numbers_that_are_said():
    said = {key: end.values for key, end in beat_ends("learning_rates").items()}
    best = TRIALS[score(TRIALS).argmin()]
    assert said["worse"] == {"lr": 100, "best": best}
    assert said["uncovered"] == {"times": 80}
    rates = np.arange(0.1, 100, 0.01)
    good = rates[score(rates) <= 0.1 * score(0)]
    assert said["wide"] == approx({"times": round(good[-1] / good[0])})
    assert shown("wide", "scores.good/level").points[0][1] == approx(0.1 * score(0))


@pytest.mark.parametrize(("index", "beat"), [*enumerate(["creeps", "easy", "zigzags", "easy"])])
def test_each_of_the_four_has_its_ball_its_line_and_its_score(index, beat):
    xs = -3 * (1 - 2 * FOUR[index]) ** np.arange(6)
    assert shown(beat, f"plot.run{index}/ball").at == approx((xs[-1], xs[-1] ** 2))
    assert shown("quiz", f"chart.line{index}/line").points[:6, 1] == approx(xs**2)
    assert shown("score", f"known.score{index}/score").at == approx((FOUR[index], xs[-1] ** 2))


def test_two_lines_coincide():
    assert shown("quiz", "chart.line0/line").points == approx(shown("quiz", "chart.line2/line").points)


def test_each_u_is_the_last_loss_of_every_rate():
    rates, scores = shown("score", "known.curve/scores").points.T
    assert scores == approx(9 * (1 - 2 * rates) ** 10)
    logs, scores = shown("wide", "scores.curve/scores").points.T
    assert scores == approx(score(np.exp(logs)))


def test_the_scores_of_the_two_losses_have_one_shape():
    first, second = (shown("uncovered", f"scores.slid/{name}").points for name in ("first", "second"))
    assert second[:, 1] == approx(score(np.exp(second[:, 0])))
    assert second == approx(first + np.array([np.log(80), 0]))


def test_dividing_finds_the_same_rate():
    rates = np.array([beat_ends("learning_rates")["divide"].values["lr"], 100, 30, 10])
    assert np.sign(np.diff(score(rates))).tolist() == [-1, -1, 1]
    assert shown("divide", "scores.down/score2").at == approx((np.log(30), score(30)))


@pytest.mark.parametrize(("beat", "shift"), [("worse", 1), ("wide", 1.8), ("recipe", 1)])
def test_the_trials_scores(beat, shift):
    for index, lr in enumerate(shift * TRIALS[:-1], len(FOUR)):
        assert shown(beat, f"scores.score{index}/score").at == approx((np.log(lr), score(lr)))


@pytest.mark.parametrize(("start", "steps"), [(-27, 5), (-27, 3), (-27, 20), (4, 5), (200, 8)])
def test_the_search_finds_a_safe_good_rate_from_any_guess(start, steps):
    for guess in np.geomspace(0.001, 1000, 60):
        rates = guess * 3.0 ** np.arange(2)
        while (best := score(rates, steps, start).argmin()) in (0, len(rates) - 1):
            rates = np.append(rates, 3 * rates[-1]) if best else np.append(rates[0] / 3, rates)
        assert rates[best] < 80
        assert score(rates[best], steps, start) < 0.1 * score(0, steps, start)


@pytest.mark.parametrize(
    "edit",
    [("10, 30, 100", "10, 15, 100"), ("0.95, 1.02", "0.9, 1.02"), ("0.95, 1.02", "0.95, 1"), ("/ 80", "/ 8")],
)
def test_rates_that_do_not_fit_the_story_get_none_of_its_claims(lesson, edit):
    assert not tells_its_story(lesson("learning_rates", edit), "learning_rates")
