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
    assert said["stops"] == {"step": np.argmax(abs(slope(slow)) < 0.02)} == {"step": 1399}
    assert said["stationary"] == {"minimum": 6}
    assert said["moral"] == approx({"steps": 10_000, "x": slow[-1]})
    assert said["nearer"] == {"start": -2}


def test_the_other_loss_mirrors_the_left_side_and_gives_the_same_run():
    xs, heights = beat_ends("plateau")["twin"].shapes["plot.note_twin/twin"].points.T
    assert heights == approx(xs**4 + 8 * xs**3)
    assert path(0.001, 2000, slope=lambda x: 4 * x**3 + 24 * x * abs(x)) == approx(path(0.001, 2000))


def test_the_chart_of_lengths_and_the_starts_that_jump():
    shapes = beat_ends("plateau")["nearer"].shapes
    xs, lengths = shapes["lengths.lines/steps"].points.T
    assert lengths == approx(-0.01 * slope(xs))
    # 0.01 (4x² − 24x) = 1 where a step is exactly as long as the distance.
    assert shapes["lengths.jumps/band"].points[:, 0].max() == approx(3 - 34**0.5, abs=0.011)


def test_half_the_distance_leaves_about_a_quarter_of_the_slope():
    shapes = beat_ends("plateau")["fades"].shapes
    slopes = np.array([shapes[f"slopes.note_reading{row}/value"].content.value for row in range(3)])
    assert slopes == approx(slope(np.array((-1, -0.5, -0.25))))
    assert slopes[1:] / slopes[:-1] == approx(0.25, abs=0.02)


def test_each_step_covers_a_smaller_share():
    shares = 1 - (xs := path(0.001, 10_001))[1:] / xs[:-1]
    assert (np.diff(shares) < 0).all()
    for key, step in (("shares", 10), ("moral", 10_000)):
        shown = beat_ends("plateau")[key].shapes["lengths.share/share"].content
        assert dict(shown.values)["share"] == approx(100 * shares[step], rel=0.02)


def test_where_the_nudged_balls_end():
    ends = beat_ends("plateau")
    assert -0.03 < ends["nudged"].shapes["plot.ball2/ball"].at[0] < 0
    assert ends["onwards"].shapes["plot.ball3/ball"].at[0] == approx(6, abs=0.001)


def test_a_tiny_nudge_still_passes_the_rule():
    stop = path(0.001, 1399)[-1]
    assert abs(slope(stop + np.array((0.01, 0.03, 0.05)))).max() < 0.02


@pytest.mark.parametrize("tilt", [0.01, 1])
def test_a_plateau_that_slopes_all_the_way_only_delays(tilt):
    assert path(0.001, 10_000, slope=lambda x: slope(x) - tilt)[-1] == approx(6, abs=0.01)


@pytest.mark.parametrize(("lr", "start"), [(0.0005, -3), (0.005, -3), (0.009, -3), (0.01, -2.8), (0.01, -1)])
def test_a_first_step_that_falls_short_never_crosses_until_it_is_nudged(lr, start):
    xs = path(lr, 20_000, start)
    assert xs.max() < 0
    assert [path(lr, 3000, xs[-1] + nudge)[-1] for nudge in (0.1, 0.8, 2)] == approx([6] * 3)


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
