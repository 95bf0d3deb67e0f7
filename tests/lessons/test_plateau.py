"""What the lesson on plateaus claims, against plain loops on f′(x) = 4x³ − 24x²."""

import numpy as np
import pytest
from beat_ends import beat_ends
from pytest import approx

from gd_core import descend
from gd_scenes.pictures.plateau import Crossing


def slope(x):
    return 4 * x**3 - 24 * x**2


def path(lr, steps, start=-3.0, slope=slope):
    xs = [start]
    for _ in range(steps):
        xs.append(xs[-1] - lr * slope(xs[-1]))
    return np.array(xs)


def stop(xs):
    return np.argmax(abs(slope(xs)) < 0.1)


def shown(beat, name):
    return beat_ends("plateau")[beat].shapes[name]


def test_the_rule_stops_the_ball_with_all_ahead_of_it_covered():
    xs = path(0.001, 1000)
    assert beat_ends("plateau")["stops"].values == {"tolerance": 0.1}
    assert shown("stops", "plot.run/ball").at[0] == approx(xs[stop(xs)])
    assert shown("stops", "plot.curve/curve").points[:, 0].max() == approx(xs[stop(xs)])


def test_the_slope_changes_sign_only_at_the_minimum():
    for index, signs in enumerate(([-1, -1], [-1, 1])):
        xs, slopes = shown("inflection", f"slopes.kind{index}/passing").points.T
        assert slopes == approx(slope(xs))
        assert xs.mean() == approx(6 * index)
        assert np.sign(slopes[[0, -1]]).tolist() == signs


@pytest.mark.parametrize(
    ("beat", "row", "x", "lr"),
    [
        ("quarter", 0, -3, 0.001),
        ("quarter", 1, -1.5, 0.001),
        ("quarter", 2, -0.75, 0.001),
        ("jump", 0, -3, 0.01),
        ("nearer", 0, -1.5, 0.01),
    ],
)
def test_each_ruler_lays_a_true_step_along_the_distance(beat, row, x, lr):
    step, distance = (
        np.ptp(shown(beat, f"plot.ruler{row}/{bar}").points[:, 0]) for bar in ("step", "distance")
    )
    assert (step, distance) == approx((-lr * slope(x), -x))
    said = dict(shown(beat, f"plot.ruler{row}/share").content.values)
    assert said == approx({"share": 100 * step / distance}, rel=0.02)


def test_each_place_is_labelled_with_its_slope():
    for row, x in enumerate((-3, -1.5, -0.75)):
        assert dict(shown("quarter", f"plot.ruler{row}/slope").content.values) == approx(
            {"slope": slope(x)}, abs=0.5
        )


def test_each_step_covers_a_smaller_share():
    shares = 1 - (xs := path(0.001, 10_001))[1:] / xs[:-1]
    assert shares.max() < 1
    assert (np.diff(shares) < 0).all()


def test_the_close_up_shows_the_ball_short_of_zero():
    xs = path(0.001, 4000)
    assert shown("never", "close.run/visited").points[:, 0] == approx(xs[::200])
    assert shown("never", "close.run/ball").at[0] == approx(xs[-1])


def test_the_chart_shows_the_true_losses_and_where_the_rule_stops():
    xs = path(0.001, 4000, slope=lambda x: slope(x) - 0.05)
    assert shown("tilted", "losses.lines/losses").points[:, 1] == approx(
        xs**4 - 8 * xs**3 - 0.05 * xs, abs=1e-6
    )
    assert shown("tilted", "losses.lines/stop").end[0] == np.argmax(abs(slope(xs) - 0.05) < 0.1) < 1000
    assert xs[2000] < 0.1
    assert xs[-1] == approx(6, abs=0.02)


def test_a_point_further_on_tells_the_twins_apart():
    assert shown("closing", "bowl.test/tested").at == approx((3, 3**4 + 8 * 3**3))
    assert shown("closing", "shelf.test/tested").at == approx((3, 3**4 - 8 * 3**3))


@pytest.mark.parametrize("tilt", [0.02, 0.1, 1])
def test_a_slight_downhill_tilt_lets_the_ball_through_slowly(tilt):
    xs = path(0.001, 10_000, slope=lambda x: slope(x) - tilt)
    assert xs[200] < 0
    assert xs[-1] == approx(6, abs=0.01)


def test_the_larger_rate_arrives_from_one_start_and_stalls_from_the_other():
    assert beat_ends("plateau")["jump"].values == approx({"times": 10, "flat": 0})
    assert shown("jump", "plot.run/ball").at[0] == approx(6, abs=0.001)
    xs = path(0.01, 5000, start=-1.5)
    assert shown("nearer", "plot.run/ball").at[0] == approx(xs[stop(xs)])
    assert shown("nearer", "plot.ruler0/step").points[:, 0].max() == approx(xs[1])
    assert xs.max() < 0
    assert stop(xs) < stop(path(0.001, 1000, start=-1.5))


def test_the_true_minimum_mirrors_the_left_side_and_gives_the_same_run():
    xs, heights = shown("closing", "bowl.curve/curve").points.T
    assert heights == approx(xs**4 + 8 * abs(xs) ** 3)
    run = path(0.001, 1000, slope=lambda x: 4 * x**3 + 24 * x * abs(x))
    assert run == approx(path(0.001, 1000))
    for plot in ("bowl", "shelf"):
        assert shown("closing", f"{plot}.run/ball").at[0] == approx(run[stop(run)])


@pytest.mark.parametrize(("lr", "start"), [(0.0005, -3), (0.005, -3), (0.009, -3), (0.01, -2.8), (0.01, -1)])
def test_a_first_step_that_falls_short_never_crosses(lr, start):
    assert path(lr, 20_000, start).max() < 0


@pytest.mark.parametrize(
    ("f", "small", "large"),
    [
        ("x^4 - 8x^3", 0.001, 0.009),
        ("x^4 - 8x^3", 0.001, 0.016),
        ("x^4 - 8x^3", 0.0095, 0.01),
        ("x^4 - 8x^3 - x", 0.001, 0.01),
        ("x^2", 0.001, 0.4),
    ],
)
def test_numbers_that_tell_another_story_are_refused(f, small, large):
    assert Crossing.of(*(descend(f, start=-3, lr=lr, steps=40) for lr in (small, large))) is None
