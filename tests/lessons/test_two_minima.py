"""What the lesson on two minima claims, held to the roots of its polynomials and to a descent of its own."""

import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story
from numpy.polynomial import Polynomial
from pytest import approx

LEVEL = Polynomial([9, 0, -5, 0, 1])
TILTED = LEVEL + Polynomial([0, 1])
BOWL = Polynomial([2, 1, 1.2, 0, 0.1])
LEFT, HILL, RIGHT = np.sort(TILTED.deriv().roots())
STARTS = np.linspace(-2.4, 2.4, 2000)


def end_of(f, x, lr, steps):
    slope = f.deriv()
    for _ in range(steps):
        x = x - lr * slope(x)
    return x


def shown(beat, name):
    return beat_ends("two_minima")[beat].shapes[name]


def value(beat, name):
    return dict(shown(beat, name).content.values).popitem()[1]


def test_the_losses_and_the_hilltop():
    assert [value("question", f"plot.losses/loss{side}") for side in (0, 1)] == approx([2.75, 2.75])
    assert beat_ends("two_minima")["unequal"].values == approx({"low": TILTED(LEFT), "high": TILTED(RIGHT)})
    assert shown("basins", "plot.basins/upright").points[0][0] == approx(HILL, abs=1e-6)


def test_the_long_steps_swap_the_valleys_and_do_so_at_nearby_rates():
    lr = beat_ends("two_minima")["leap"].values["lr"]
    for side, (start, end) in enumerate(((-2.4, RIGHT), (2.4, LEFT))):
        assert shown("leap", f"plot.leap{side}/ball").at[0] == approx(end_of(TILTED, start, lr, 20))
        assert end_of(TILTED, start, lr * np.array([0.94, 1, 1.01]), 2000) == approx(end)


def test_the_arrows_end_on_the_chord_and_on_the_curve():
    x, y = shown("close", "plot.close_chord_falls/gap").end
    assert y == approx(np.interp(x, (LEFT, RIGHT), TILTED(np.array([LEFT, RIGHT]))), abs=1e-5)
    assert shown("close", "plot.close_curve_rises/gap").end == approx((x, TILTED(x)))
    assert y < TILTED(RIGHT) < TILTED(x)


def test_only_the_hill_has_negative_curvature():
    assert BOWL.deriv(2)(STARTS).min() > 0
    ends = shown("warning", "other.hill/stretch").points[[0, -1], 0]
    assert ends == approx(np.sort(TILTED.deriv(2).roots()), abs=0.02)


def test_the_bars_give_the_chance_that_every_start_misses():
    misses = np.mean(end_of(TILTED, STARTS, 0.01, 500) > HILL)
    bars = [value("restarts", f"risks/risk{index}") for index in range(5)]
    assert bars == approx(100 * misses ** np.arange(1, 6), rel=0.01)


def test_the_curve_rises_above_the_chord_only_while_it_has_a_worse_valley():
    for beat, f, verdict in (("forced", TILTED, "above"), ("convex", BOWL, "under")):
        (a, f_a), (b, f_b) = shown(beat, "plot.chord/chord").points
        assert (f_a, f_b) == approx((f(a), f(b)))
        assert (f((a + b) / 2) > (f_a + f_b) / 2) == (verdict == "above")
        assert shown(beat, "plot.chord/verdict").content.text == f"two_minima.{verdict}"
    assert BOWL.deriv()(shown("guarantee", "plot.row/ball").at[0]) == approx(0, abs=0.01)


@pytest.mark.parametrize("lr", [0.003, 0.01, 0.03])
def test_at_small_rates_the_start_matters_only_on_the_curve_that_is_not_convex(lr):
    assert end_of(TILTED, STARTS, lr, 3000) == approx(np.where(STARTS < HILL, LEFT, RIGHT))
    assert np.ptp(end_of(BOWL, STARTS, lr, 3000)) < 1e-4


@pytest.mark.parametrize("edit", [("0.09", "0.08"), ("+ x + 9", "- x + 9"), ("+ 1.2x^2", "- 1.2x^2")])
def test_numbers_that_do_not_fit_the_story_get_none_of_its_claims(lesson, edit):
    assert not tells_its_story(lesson("two_minima", edit), "two_minima")
