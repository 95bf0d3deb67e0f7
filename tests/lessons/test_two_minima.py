"""What the lesson on two minima claims, held to the roots of its polynomials and to a descent of its own."""

import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story
from numpy.polynomial import Polynomial
from pytest import approx

LEVEL = Polynomial([16, 0, -5, 0, 1])
TILTED = LEVEL + Polynomial([0, 1.5])
BOWL = Polynomial([7, 1.3, 1.2, 0, 0.1])
LEFT, HILL, RIGHT = np.sort(TILTED.deriv().roots())
STARTS = np.linspace(-2.6, 2.6, 2000)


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
    assert [value("stuck", f"plot.losses/loss{side}") for side in (0, 1)] == approx(TILTED([LEFT, RIGHT]))
    assert beat_ends("two_minima")["stuck"].values == approx({"low": TILTED(LEFT), "high": TILTED(RIGHT)})
    assert shown("sides", "plot.basins/upright").points[0][0] == approx(HILL, abs=1e-6)


def test_the_long_steps_swap_the_valleys_and_do_so_at_nearby_rates():
    lr = beat_ends("two_minima")["leap"].values["lr"]
    starts = np.linspace(-2.6, 2.6, 15)
    for rate in lr * np.array([0.93, 1, 1.1]):
        crossed = (end_of(TILTED, starts, rate, 2000) < HILL) != (starts < HILL)
        assert np.flatnonzero(crossed).tolist() == [0, 14]
    for side, start in enumerate((-2.6, 2.6)):
        assert shown("leap", f"plot.jumps/first{side}").end[0] == approx(end_of(TILTED, start, lr, 1))
    assert [shown("leap", f"plot.jumps/ball{side}").at[0] for side in (0, 1)] == approx([RIGHT, LEFT])


def test_half_of_the_row_ends_in_the_worse_valley():
    ends = end_of(TILTED, np.linspace(-2.3, 2.3, 10), 0.01, 2000)
    counts = [value("row", f"tally/count{side}") for side in (0, 1)]
    assert counts == [np.isclose(ends, LEFT).sum(), np.isclose(ends, RIGHT).sum()] == [5, 5]


def test_the_balls_end_on_the_minima():
    xs, ys = np.array([shown("row", f"plot.row/ball{index}").at for index in range(10)]).T
    assert xs == approx(np.repeat([LEFT, RIGHT], 5), abs=0.01)
    assert ys[[0, 5]] == approx(TILTED([LEFT, RIGHT]), abs=0.01)


def test_the_nudged_balls_are_higher_and_are_sent_back():
    for side in (-1, 1):
        arrow = shown("local", f"plot.nudge{side}/back")
        x, height = shown("local", f"plot.nudge{side}/start").at
        assert height == approx(TILTED(x))
        assert height > TILTED(RIGHT)
        assert np.sign(arrow.end[0] - x) == -np.sign(TILTED.deriv()(x)) == -side


def test_the_slope_falls_only_on_the_curve_with_two_valleys():
    for beat, f in (("falls", TILTED), ("convex", BOWL)):
        xs, slopes = shown(beat, "slopes.line/slope").points.T
        assert slopes == approx(f.deriv()(xs), abs=1e-5)
    for plot in ("plot", "slopes"):
        xs = shown("falls", f"{plot}.fall/band").points[:, 0]
        assert [xs.min(), xs.max()] == approx(np.sort(TILTED.deriv(2).roots()), abs=0.02)
        assert f"{plot}.fall/band" not in beat_ends("two_minima")["convex"].shapes
    assert BOWL.deriv(2)(STARTS).min() > 0


def test_one_valley_is_not_enough_to_be_convex():
    _, slopes = shown("one_valley", "slopes.line/slope").points.T
    assert np.count_nonzero(np.diff(np.sign(slopes))) == 1
    assert np.diff(slopes).min() < 0


def test_the_best_result_is_ringed():
    assert shown("best", "plot.best/ring").at == approx((LEFT, TILTED(LEFT)))


def test_the_marked_minima_are_where_the_slope_is_zero():
    assert shown("slopes", "plot.minima/minimum").at == approx((RIGHT, TILTED(RIGHT)), abs=0.005)
    assert shown("slopes", "slopes.minima/minimum").at == approx((RIGHT, 0), abs=0.06)
    assert BOWL.deriv()(shown("guarantee", "plot.row/ball0").at[0]) == approx(0, abs=0.01)
    assert shown("answer", "other.ends/local").at == approx((RIGHT, TILTED(RIGHT)))


@pytest.mark.parametrize("lr", [0.003, 0.01, 0.03])
def test_at_small_rates_the_start_matters_only_on_the_curve_that_is_not_convex(lr):
    assert end_of(TILTED, STARTS, lr, 3000) == approx(np.where(STARTS < HILL, LEFT, RIGHT))
    assert np.ptp(end_of(BOWL, STARTS, lr, 3000)) < 1e-4


@pytest.mark.parametrize("edit", [("0.07", "0.06"), ("+ 1.5x + 16", "- 1.5x + 16"), ("+ 1.2x^2", "- 1.2x^2")])
def test_numbers_that_do_not_fit_the_story_get_none_of_its_claims(lesson, edit):
    assert not tells_its_story(lesson("two_minima", edit), "two_minima")
