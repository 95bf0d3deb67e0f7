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


def share_shown(beat, ruler):
    step, distance = (np.ptp(shown(beat, f"plot.{ruler}/{bar}").points[:, 0]) for bar in ("step", "distance"))
    assert shown(beat, f"plot.{ruler}/part1").content.value == approx(100 * step / distance)
    return step / distance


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


def test_half_the_distance_gives_less_than_a_quarter_of_the_step():
    for row, x in enumerate((-3, -1.5, -0.75)):
        assert shown("quarter", f"plot.ruler{row}/farpart1").content.value == -x
        assert shown("quarter", f"plot.ruler{row}/part1").content.value == approx(-0.001 * slope(x))
    xs = -np.geomspace(1e-6, 3, 100)
    assert (slope(xs / 2) / slope(xs) < 1 / 4).all()


def test_each_place_is_labelled_with_its_slope():
    for layer, x in (("rule", -3), ("ruler1", -1.5), ("ruler2", -0.75)):
        assert dict(shown("quarter", f"plot.{layer}/slope").content.values) == approx({"slope": slope(x)})


@pytest.mark.parametrize("tilt", [0.05, 1, 10])
def test_a_plateau_that_keeps_some_slope_only_delays_the_ball(tilt):
    x = -3.0
    for _ in range(10_000):
        x -= 0.001 * (slope(x) - tilt)
    assert x == approx(6, abs=0.1)


def test_the_magnified_view_keeps_the_gap_and_scales_both_axes_alike():
    xs = path(0.001, 10_000)
    assert share_shown("shares", "live") == approx(1 - xs[21] / xs[20])
    assert shown("shares", "plot.live/ball").at[0] == approx(xs[20])
    assert shown("never", "plot.live/ball").at[0] == approx(-3)
    across, up = shown("never", "plot.curve/curve").points.T * xs[-1] / -3
    assert up == approx(across**4 - 8 * across**3)


@pytest.mark.parametrize("tilt", [0.1, 1])
def test_a_slight_downhill_tilt_only_delays_the_ball(tilt):
    xs = path(0.001, 10_000, slope=lambda x: slope(x) - tilt)
    assert xs[200] < 0
    assert xs[-1] == approx(6, abs=0.01)


def test_the_larger_first_step_is_longer_than_the_distance():
    assert shown("tenfold", "plot.ruler0/step").points[:, 0].max() == approx(path(0.01, 1)[1])
    assert shown("tenfold", "plot.run/ball").at[0] > 0


def test_each_step_covers_a_smaller_share():
    shares = 1 - (xs := path(0.001, 10_001))[1:] / xs[:-1]
    assert shares.max() < 1
    assert (np.diff(shares) < 0).all()
    assert share_shown("never", "live") == approx(shares[beat_ends("plateau")["never"].values["steps"]])


def test_the_larger_rate_arrives_from_one_start_and_stalls_from_the_other():
    assert beat_ends("plateau")["tenfold"].values == approx({"times": 10})
    assert shown("jump", "plot.run/ball").at[0] == approx(6, abs=0.001)
    xs = path(0.01, 5000, start=-1.5)
    assert shown("nearer", "plot.run/ball").at[0] == approx(xs[stop(xs)])
    assert shown("nearer", "plot.ruler0/step").points[:, 0].max() == approx(xs[1])
    assert xs.max() < 0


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
