"""What the lesson on choosing a rate claims, held to closed forms and to a descent of its own."""

import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story
from pytest import approx

TRIALS = np.array([0.3, 1, 3, 10, 30])


def loss(x):
    return np.exp(x / 4) - x / 2


def path(lr, steps=5, x=-22.0):
    xs = [x + 0 * lr]
    for _ in range(steps):
        xs.append(xs[-1] - lr * (np.exp(xs[-1] / 4) / 4 - 0.5))
    return np.array(xs)


def is_good(lr):
    losses = loss(path(lr))
    return losses[-1] < losses[0] / 2 and np.diff(losses).max() <= 0


def shown(beat, name):
    return beat_ends("learning_rates")[beat].shapes[name]


def test_the_numbers_that_are_said():
    said = {key: end.values for key, end in beat_ends("learning_rates").items()}
    best = TRIALS[loss(path(TRIALS)[-1]).argmin()]
    assert said["worse"] == {"lr": 30, "best": best}
    assert said["uncovered"] == {"lr": best}
    assert said["thrown"] == {"lr": 30, "steps": 2}
    assert said["limit"] == approx({"limit": 2 / (np.exp(np.log(2)) / 16), "best": 10, "lr": 30})


@pytest.mark.parametrize(
    ("beat", "layer", "lr"),
    [
        ("easy", "chart.right", 0.3),
        ("easy", "chart.huge", 1.02),
        ("twins", "a.small", 0.05),
        ("twins", "b.large", 0.95),
        ("faster", "a.tripled", 0.15),
        ("divide", "b.divided", 0.32),
    ],
)
def test_each_line_is_that_of_its_run_on_the_parabola(beat, layer, lr):
    assert shown(beat, f"{layer}/line").points[:6, 1] == approx(9 * (1 - 2 * lr) ** (2 * np.arange(6)))


@pytest.mark.parametrize(
    ("beat", "name", "lr"),
    [("easy", "right", 0.3), ("easy", "huge", 1.02), ("lifted", "small", 0.05), ("lifted", "large", 0.95)],
)
def test_each_of_the_four_rates_has_its_ball(beat, name, lr):
    x = -3 * (1 - 2 * lr) ** 5
    assert shown(beat, f"{'twin' if name == 'large' else 'plot'}.{name}/ball").at == approx((x, x**2))


@pytest.mark.parametrize("beat", ["twins", "faster", "divide"])
def test_the_puzzle_is_solved_from_the_charts_alone(beat):
    assert not any(name.startswith("plot.") for name in beat_ends("learning_rates")[beat].shapes)


def test_the_tripled_zigzag_leaves_the_chart():
    x = -3 * (1 - 2 * 2.85)
    step, height = shown("faster", "b.rash/line").end
    assert (height - 9) / step == approx(x**2 - 9)


def test_on_a_parabola_tripling_tells_a_slow_small_rate_from_a_slow_large_one():
    for size in np.linspace(0.6, 0.99, 20):
        small, large = (1 - size) / 2, (1 + size) / 2
        assert max(abs(1 - 6 * small), abs(1 - 2 * large / 3)) < size < 1 < abs(1 - 6 * large)


def test_the_best_rate_reaches_the_bottom_and_the_next_is_thrown_back():
    for beat, name, x in (("uncovered", "trial3", path(10)[5]), ("thrown", "trial4", path(30)[3])):
        assert shown(beat, f"found.{name}/ball").at == approx((x, loss(x)))
    bottom = 4 * np.log(2)
    assert loss(path(10)[-1]) - loss(bottom) < 0.02 * loss(-22)
    assert path(10, 50)[-1] == approx(bottom)
    assert (loss(path(30)) < loss(path(10)))[1:3].all()
    assert path(30)[2] > bottom
    assert loss(path(30)[3]) > 4 * loss(path(30)[2])


@pytest.mark.parametrize("beat", ["worse", "recipe"])
def test_the_trials_lines(beat):
    for index, lr in enumerate(TRIALS):
        assert shown(beat, f"chart.trial{index}/line").points[:6, 1] == approx(loss(path(lr)))


def test_the_band_holds_the_good_rates_and_a_stride_of_10_misses_it():
    good = [lr for lr in np.geomspace(0.1, 60, 1500) if is_good(lr)]
    said = dict(shown("stride", "score.good/name1").content.values)
    assert (said["least"], said["most"]) == approx((good[0], good[-1]), rel=0.02)
    assert 3 < good[0] < good[-1] / 3 < 10
    assert beat_ends("learning_rates")["band"].values == {"steps": 5, **said}
    assert good[-1] / good[0] < 3.5
    assert beat_ends("learning_rates")["stride"].values == {"times": 10}
    guesses = np.geomspace(0.03, 0.3, 100)
    hits = {
        k: np.mean([any(good[0] <= g * k**n <= good[-1] for n in range(8)) for g in guesses]) for k in (3, 10)
    }
    assert hits == {3: 1, 10: approx(0.5, abs=0.05)}


def test_the_graph_of_the_ends_stops_where_the_jumps_begin():
    logs, ends = shown("band", "score.ends/curve").points.T
    assert ends == approx(loss(path(10**logs)[-1]))
    assert np.diff(loss(path(10**logs)), axis=0).max() <= 0
    beyond = np.geomspace(1.02 * 10 ** logs[-1], 60, 300)
    assert (np.diff(loss(path(beyond)), axis=0).max(axis=0) > 0).all()


@pytest.mark.parametrize(("start", "steps"), [(-22, 5), (-22, 8), (-22, 20), (-18, 5), (-26, 5)])
def test_the_recipe_removes_much_of_the_loss_from_any_guess(start, steps):
    for guess in np.geomspace(1, 3, 30):
        losses = loss(path(guess * 3.0 ** np.arange(-4, 4), steps, start))
        steady = np.diff(losses, axis=0).max(axis=0) < 1e-9
        assert losses[-1, steady].min() < 0.55 * loss(start)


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
