"""What `tangent` says and draws, against the closed form x = −10 · 0.6ᵗ."""

import math

import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story
from displayed_maths import false_statements
from playing import storyboard
from pytest import approx


def test_the_line_passes_through_the_ball_and_predicts_the_fall():
    end = beat_ends("tangent")["predict"]
    assert [end.values[name] for name in ("size", "fall", "true", "gap")] == [20, 80, 100 - 6**2, 4**2]
    xs, ys = np.transpose(end.shapes["plot.tangent/line"].points)
    assert ys == approx(-20 * xs - 100)
    said = beat_ends("tangent")["equation"].values
    assert [said[name] for name in ("a", "b", "to", "height")] == approx([-20, -100, -6, 20])


@pytest.mark.parametrize(("layer", "length"), [("cut", 4), ("copy1", 2), ("copy2", 1)])
def test_the_squares_parts_have_the_areas_that_they_stand_for(layer, length):
    shapes = beat_ends("tangent")["halve"].shapes
    rest, strip, corner = (
        np.ptp(shapes[f"square.{layer}/{part}"].points, axis=0).prod() for part in ("rest", "strip", "corner")
    )
    assert (rest / corner, strip / corner) == approx(((10 - length) ** 2 / length**2, 10 / length))
    said = [
        shapes[f"square.{layer}/{name}"].content.value for name in ("lengthpart1", "fallpart1", "gappart1")
    ]
    assert said == approx([length, 20 * length, length**2])


def test_each_whole_strip_is_half_of_the_predicted_fall():
    strips = beat_ends("tangent")["strips"]
    long, wide = np.ptp(strips.shapes["square.cut/strip"].points, axis=0)
    assert (long / wide, strips.values["fall"] / 2) == approx((10 / 4, 10 * 4))


def test_the_stairs_add_up_to_the_predicted_fall():
    shapes = beat_ends("tangent")["predict"].shapes
    assert [shapes[f"plot.note_stairs/drop{stair}"].content.value for stair in range(4)] == [20] * 4
    assert shapes["plot.note_stairs/riser"].points[-1] == approx((-6, 20))


def narrow(x):
    return 7 * x**2 + 120 * x + 600


def bumpy(x):
    return narrow(x) + 6 * abs(x + 10) * np.sin(1.5 * (x + 10)) ** 2


@pytest.mark.parametrize(
    ("key", "curve", "length"),
    [
        ("hill", narrow, 4),
        ("shorten", narrow, 2),
        ("any", bumpy, 0.2),
        ("summary", bumpy, 0.5),
    ],
)
def test_the_other_curves_have_the_same_tangent_and_only_the_long_step_goes_up(key, curve, length):
    shapes = beat_ends("tangent")[key].shapes
    xs, ys = shapes["plot.ground/curve"].points.T
    assert ys == approx(curve(xs))
    assert (curve(-10), (curve(-10 + 1e-6) - curve(-10 - 1e-6)) / 2e-6) == approx((100, -20))
    assert shapes["plot.gap/landing"].at == approx((length - 10, curve(length - 10)))
    assert (curve(length - 10) > 100) == (key == "hill")


@pytest.mark.parametrize(("key", "curve", "length"), [("shorten", narrow, 2), ("any", bumpy, 0.2)])
def test_the_chart_shows_the_predicted_fall_and_the_gap(key, curve, length):
    shapes = beat_ends("tangent")[key].shapes
    (lengths, falls), (_, gaps) = (shapes[f"race.graphs/{name}"].points.T for name in ("fall", "gap"))
    assert falls == approx(20 * lengths)
    assert falls - gaps == approx(100 - curve(lengths - 10))
    assert np.ptp(shapes["race.between/now"].points, axis=0)[1] == approx(100 - curve(length - 10))
    assert shapes["rate/part1"].content.value == approx(length / 20)


@pytest.mark.parametrize("curve", [np.square, narrow, bumpy, np.sin, np.exp])
@pytest.mark.parametrize("x", [-10, -7, 1])
def test_on_any_smooth_slope_the_gap_shrinks_faster_than_the_fall(curve, x):
    slope = (curve(x + 1e-6) - curve(x - 1e-6)) / 2e-6
    lengths = np.array([0.01, 0.001, 0.0001])
    shares = abs(1 - (curve(x) - curve(x - np.sign(slope) * lengths)) / (abs(slope) * lengths))
    assert (shares[1:] < shares[:-1] / 5).all()
    assert shares[-1] < 0.01


def test_the_run_stops_at_the_first_slope_below_the_tolerance():
    stop = math.ceil(math.log(0.1 / 20, 0.6))
    assert beat_ends("tangent")["stop"].values == {"tolerance": 0.1}
    shapes = beat_ends("tangent")["stop"].shapes
    shown = [shapes[f"panel.slope/{name}part1"].content.value for name in ("count", "slope")]
    assert shown == approx([stop, 20 * 0.6**stop])


def test_the_shaded_steps_are_those_that_land_lower():
    shapes = beat_ends("tangent")["summary"].shapes
    end = np.max(shapes["plot.short/band"].points, axis=0)[0]
    assert (bumpy(np.linspace(-9.99, end, 50)) < 100).all()
    assert bumpy(end + 0.01) > 100
    assert (np.diff(bumpy(np.linspace(-10, shapes["plot.gap/landing"].at[0], 50))) < 0).all()
    assert np.max(shapes["race.short/band"].points, axis=0)[0] == approx(end + 10)


def test_other_numbers_give_other_claims(lesson):
    scene = storyboard(lesson("tangent", ("start=-10, lr=0.2", "start=-20, lr=0.15")))
    said = {beat.key: beat.values for beat in scene.beats}
    assert said["tangent.predict"]["fall"] == approx(40 * 6)
    assert said["tangent.gaps"]["gap"] == approx(6**2)


@pytest.mark.parametrize("edit", [("lr=0.2,", "lr=0.4,"), ("start=-10", "start=10"), ('"x^2"', '"2x^2"')])
def test_numbers_that_spoil_the_story_are_not_told_it(lesson, edit):
    assert not tells_its_story(lesson("tangent", edit, ("steps=200", "steps=20")), "tangent")


def meanings(board, layer, text, t):
    """At the first step, from −10 to −6. The reader multiplies neighbours, so a times sign counts as 1."""
    line = {"x": -6, "y": 20, "a": -20, "b": -100, "f(x)": 36, "eta": 0.2, "times": 1}
    return line | {
        "{step}": 4,
        "{predicted}": 80,
        "{gap_name}": 16,
        "{steepness}": 20,
        "{true_fall}": 64,
    }, {}


def test_the_formulas_are_true(lesson):
    assert false_statements(lesson("tangent"), meanings) == []


def test_a_lost_square_is_caught(lesson):
    assert false_statements(
        lesson("tangent", ("times ball({length}) = {gap}", "= {gap}")), meanings, first_only=True
    )
