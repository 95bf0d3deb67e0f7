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


def test_the_numbers_that_are_said():
    said, slow = {key: end.values for key, end in beat_ends("plateau").items()}, path(0.001, 10_000)
    assert said["ground"] == {"flat": 0, "minimum": 6, "step": np.argmax(abs(slope(slow)) < 0.02)}
    assert said["moral"] == approx({"steps": 10_000, "x": slow[-1]})


def test_the_true_minimum_mirrors_the_left_side_and_gives_the_same_run():
    xs, heights = beat_ends("plateau")["twin"].shapes["case2.curve/curve"].points.T
    assert heights == approx(xs**4 + 8 * abs(xs) ** 3)
    assert path(0.001, 2000, slope=lambda x: 4 * x**3 + 24 * x * abs(x)) == approx(path(0.001, 2000))


@pytest.mark.parametrize(("case", "tilt"), [(0, 0), (1, 0.01), (2, 0)])
def test_the_rule_stops_each_ball_short_of_0(case, tilt):
    xs = path(0.001, 2000, slope=lambda x: slope(x) - tilt)
    stop = xs[np.argmax(abs(slope(xs) - tilt) < 0.02)]
    assert beat_ends("plateau")["closing"].shapes[f"case{case}.ball/ball"].at[0] == approx(stop)
    assert stop < 0


def test_without_the_rule_only_the_tilted_ball_crosses():
    shapes = beat_ends("plateau")["delayed"].shapes
    assert shapes["case0.ball/ball"].at[0] < 0 < shapes["case1.ball/ball"].at[0]


def test_each_step_covers_a_smaller_share():
    shares = 1 - (xs := path(0.001, 10_001))[1:] / xs[:-1]
    assert shares.max() < 1
    assert (np.diff(shares) < 0).all()
    for beat, step in (("flattens", 0), ("shares", 10), ("moral", 10_000)):
        shown = beat_ends("plateau")[beat].shapes["lengths.share/part0"].content
        assert shown.value == approx(100 * shares[step])


def test_at_the_larger_rate_the_step_beats_the_distance_only_far_out():
    ends = beat_ends("plateau")
    xs, lengths = ends["jump"].shapes["lengths.step/step"].points.T
    assert lengths == approx(-0.01 * slope(xs))
    assert ends["jump"].shapes["lengths.share/part0"].content.value == approx(108)
    nearer = path(0.01, 5000, ends["nearer"].values["start"])
    assert ends["nearer"].shapes["plot.ball2/ball"].at[0] == approx(
        nearer[np.argmax(abs(slope(nearer)) < 0.02)]
    )
    assert nearer.max() < 0


@pytest.mark.parametrize("tilt", [0.01, 1])
def test_a_plateau_that_slopes_all_the_way_only_delays(tilt):
    assert path(0.001, 10_000, slope=lambda x: slope(x) - tilt)[-1] == approx(6, abs=0.01)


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
