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


def test_a_step_to_the_left_predicts_a_rise():
    said = beat_ends("tangent")["delta"].values
    assert (said["back"], said["risen"]) == approx((-1, 120))


def test_each_whole_strip_is_half_of_the_predicted_fall():
    square = beat_ends("tangent")["square"]
    assert square.values["strip"] == square.shapes["square.cut/strip0"].content.value == 10 * 4


@pytest.mark.parametrize(("key", "lower", "higher", "risen"), [("other", 4, 8, 132), ("depends", 1, 4, 116)])
def test_a_narrower_valley_has_the_same_tangent_and_needs_a_shorter_step(key, lower, higher, risen):
    shapes = beat_ends("tangent")[key].shapes
    valley = np.polynomial.Polynomial.fit(*shapes["plot.narrower/valley"].points.T, 2)
    assert (valley(-10), valley.deriv()(-10)) == approx((100, -20))
    assert shapes["plot.landings/inkpart1"].content.value == approx(valley(higher - 10)) == risen
    assert valley(lower - 10) < 100


def readings(key):
    shapes = beat_ends("tangent")[key].shapes
    return [shapes[f"readings/{name}"].content.value for name in ("slope_word", "length", "change")]


def test_from_the_other_side_the_step_turns_round_and_the_predicted_fall_is_the_same():
    assert readings("sides") == approx([20, -4, -80])
    assert beat_ends("tangent")["sides"].shapes["plot.roaming/end"].at == approx((6, 20))


def test_the_run_stops_at_the_first_slope_below_the_tolerance():
    stop = math.ceil(math.log(0.02 / 20, 0.6))
    assert beat_ends("tangent")["near"].values["step"] == stop
    assert readings("near") == approx([-20 * 0.6**stop, 4 * 0.6**stop, -80 * 0.36**stop])


def test_other_numbers_give_other_claims(lesson):
    scene = storyboard(lesson("tangent", ("start=-10, lr=0.2", "start=-20, lr=0.15")))
    said = {beat.key: beat.values for beat in scene.beats}
    assert said["tangent.near"]["step"] == math.ceil(math.log(0.02 / 40, 0.7))
    assert said["tangent.long"]["gap"] == 16**2


@pytest.mark.parametrize("edit", [("lr=0.2,", "lr=0.4,"), ("start=-10", "start=10"), ('"x^2"', '"2x^2"')])
def test_numbers_that_spoil_the_story_are_not_told_it(lesson, edit):
    assert not tells_its_story(lesson("tangent", edit, ("steps=200", "steps=20")), "tangent")


def meanings(board, layer, text, t):
    """At the first step, from −10 to −6. The reader multiplies neighbours, so a times sign counts as 1."""
    line = {"x": -6, "y": 20, "a": -20, "b": -100, "f(x)": 36, "Delta x": 4, "eta": 0.2, "times": 1}
    return line | {"{s}": -20, "{now}": 100, "{change}": -80, "{gap}": 16}, {}


def test_the_formulas_are_true(lesson):
    assert false_statements(lesson("tangent"), meanings) == []


def test_a_lost_minus_sign_is_caught(lesson):
    assert false_statements(lesson("tangent", ('"" = -eta times', '"" = eta times')), meanings)
