"""What `tangent` says and draws, against the closed form x = −10 · 0.6ᵗ."""

import math

import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story
from displayed_maths import false_statements
from pytest import approx

from gd_video.scene import storyboard


@pytest.mark.parametrize(("key", "length"), [("gaps", 1), ("corner", 4), ("long", 8)])
def test_the_tangent_misses_by_the_square_of_the_step(key, length):
    said = beat_ends("tangent")[key].values
    wanted = {"length": length, "predicted": 100 - 20 * length, "true": (length - 10) ** 2, "gap": length**2}
    assert {name: said[name] for name in wanted} == approx(wanted)


@pytest.mark.parametrize(("key", "length"), [("corner", 4), ("shrink", 1)])
def test_the_squares_parts_have_the_areas_that_they_stand_for(key, length):
    shapes = beat_ends("tangent")[key].shapes
    rest, strip, corner = (
        np.ptp(shapes[f"square.cut/{part}"].points, axis=0).prod() for part in ("rest", "strip", "corner")
    )
    assert (rest / corner, strip / corner) == approx(((10 - length) ** 2 / length**2, 10 / length))


def test_the_narrower_valley_has_the_same_tangent_and_only_the_long_step_climbs_it():
    other = beat_ends("tangent")["other"]
    valley = np.polynomial.Polynomial.fit(*other.shapes["plot.narrower/valley"].points.T, 2)
    assert (valley(-10), valley.deriv()(-10)) == approx((100, -20))
    assert other.values["risen"] == approx(valley(-2))
    # 6 is the longest first step that the story accepts.
    assert max(valley(-10 + beat_ends("tangent")["follow"].values["length"]), valley(-4)) < 100 < valley(-2)


def test_the_run_stops_at_the_first_slope_below_the_tolerance():
    near, stop = beat_ends("tangent")["near"], math.ceil(math.log(0.02 / 20, 0.6))
    assert near.values["step"] == stop
    sizes = [near.shapes[f"slopes.rows/size{row}"].content.value for row in (4, 5)]
    assert sizes == approx([20 * 0.6 ** (stop - 1), 20 * 0.6**stop])


def test_the_other_loss_has_that_slope_far_above_its_lowest_point():
    shapes = beat_ends("tangent")["clue"].shapes
    loss = np.polynomial.Polynomial.fit(*shapes["shelf.curve/curve"].points.T, 4)
    assert loss.deriv()(0) == approx(-20 * 0.6**14) == shapes["shelf.curve/tangent"].slope
    assert 0 < loss(8) < loss(0) / 2


def test_other_numbers_give_other_claims(lesson):
    scene = storyboard(lesson("tangent", ("start=-10, lr=0.2", "start=-20, lr=0.15")))
    said = {beat.key: beat.values for beat in scene.beats}
    assert said["tangent.near"]["step"] == math.ceil(math.log(0.02 / 40, 0.7))
    assert said["tangent.long"]["gap"] == 16**2


@pytest.mark.parametrize("edit", [("lr=0.2,", "lr=0.4,"), ("start=-10", "start=10"), ('"x^2"', '"2x^2"')])
def test_numbers_that_spoil_the_story_are_not_told_it(lesson, edit):
    assert not tells_its_story(lesson("tangent", edit, ("steps=200", "steps=20")), "tangent")


def meanings(board, layer, text, t):
    """A line must give the tangent's height at any x, such as 3."""
    return {"x": 3, "Delta x": 13, "y": 100 - 20 * 13, "a": -20, "b": -100, "f(x)": 9}, {}


def test_the_formulas_are_true(lesson):
    assert false_statements(lesson("tangent"), meanings) == []


def test_a_wrong_intercept_is_caught(lesson):
    assert false_statements(lesson("tangent", ("x - {depth}", "x + {depth}")), meanings)
