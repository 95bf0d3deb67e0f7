"""What the lesson on saddle points claims, against the closed form (0.8ᵗ x, 1.2ᵗ y)."""

import math

import numpy as np
import pytest
from displayed_maths import false_statements
from pytest import approx

from gd_core import descend
from gd_scenes.pictures.saddle import Parting, SaddleBoard
from gd_video.scene import storyboard


def parting(f="x^2 - y^2", second=(-2, -0.001), lr=0.1):
    return Parting.of(*(descend(f, start=start, lr=lr, steps=40) for start in ((-2, 0), second)))


def test_the_numbers_that_are_said_and_the_last_picture(lesson):
    scene = storyboard(lesson("saddle"))
    said = {beat.key.removeprefix("saddle."): beat.values for beat in scene.beats}
    nearest = min(range(41), key=lambda t: math.hypot(2 * 0.8**t, 0.001 * 1.2**t))
    assert said["along_y"] == {"gap": 0.001, "step": nearest}
    assert (said["inwards"]["factor"], said["outwards"]["factor"]) == (0.8, 1.2)
    assert said["delay"] == {"more": 13}
    [board] = (board for board in scene.boards if isinstance(board, SaddleBoard))
    *strays, trapped = (shape.at for shape in board.shapes_of("plot.crowd") if shape.name == "ball")
    assert min(abs(y) for _, y in strays) > board.view.window.top
    assert trapped == approx((0, 0), abs=1e-3)


def test_x_runs_from_left_to_right_on_the_surface_as_on_the_map():
    board = SaddleBoard(parting())
    for dials in ({"swing": 0.0}, {"swing": 0.3}, {"flat": 0.5}, {"flat": 1.0}):
        left, right = (board.spot((x, 0), board.read(**dials)) for x in (-1, 1))
        assert left[0] < right[0]


@pytest.mark.parametrize("lr", [0.03, 0.1, 0.4, 0.9])
def test_at_any_stable_rate_only_an_offset_along_y_escapes(lr):
    along_x, along_y = (descend("x^2 - y^2", start=at, lr=lr, steps=200) for at in ((-2.4, 0), (-2, 1e-3)))
    assert along_x.points[-1] == approx((0, 0), abs=1e-4)
    assert along_y.points[-1, 1] > 10


def test_the_closed_form_is_descent_and_each_tenth_costs_about_13_steps():
    found, starts = parting(), [np.array((-2, -(10.0**-power))) for power in (2, 3, 4)]
    assert found.path_from(starts[0], 40) == approx(found.run_from(starts[0]).points)
    gone = [np.argmax(found.path_from(start, 70)[:, 1] < -1) for start in starts]
    assert np.diff(gone) == approx(found.delay, abs=1)


@pytest.mark.parametrize(
    "change",
    [
        {"f": "x^2 + y^2"},
        {"f": "x^2 - y^2 + x y"},
        {"second": (-2.1, 0)},
        {"second": (-2, 0.5)},
        {"lr": 0.01},
    ],
)
def test_numbers_that_tell_another_story_are_refused(change):
    assert parting(**change) is None


def anywhere(board, layer, text, t):
    x, y = 0.7, -0.3
    return {"x": x, "y": y, "nabla f": np.array((2 * x, -2 * y))}, {"x": 0.8 * x, "y": 1.2 * y}


def test_the_rules_are_true_and_a_wrong_sign_is_caught(lesson):
    assert false_statements(lesson("saddle"), anywhere) == []
    assert false_statements(lesson("saddle", ("{name} - {{lr}}", "{name} + {{lr}}")), anywhere)
