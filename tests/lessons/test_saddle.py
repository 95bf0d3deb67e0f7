"""What the lesson on saddle points claims, against the closed form (0.8ᵗ x, 1.2ᵗ y)."""

import math

import numpy as np
import pytest
from beat_ends import beat_ends
from displayed_maths import statements
from pytest import approx
from typst_reader import is_true

from gd_core import descend
from gd_scenes.pictures.saddle import Parting, SaddleBoard


def parting(f="x^2 - y^2", second=(-2, -0.001), lr=0.1, gentle="x^2 - 0.05y^2"):
    runs = (descend(f, start=start, lr=lr, steps=42) for start in ((-2, 0), second))
    return Parting.of(*runs, descend(gentle, start=(-2, 0), lr=lr, steps=600))


def test_the_numbers_that_are_said():
    said = {key: end.values for key, end in beat_ends("saddle").items()}
    nearest = min(range(43), key=lambda t: math.hypot(2 * 0.8**t, 0.001 * 1.2**t))
    assert said["along_y"] == {"gap": 0.001, "step": nearest}
    assert [said[key]["factor"] for key in ("inwards", "outwards", "gentle")] == [0.8, 1.2, 1.01]


@pytest.mark.parametrize(
    ("key", "hill", "steps"), [("crowd", 1, 42), ("stalls", 0.05, 42), ("closing", 0.05, 600)]
)
def test_the_crowd_follows_descent(key, hill, steps):
    shapes = beat_ends("saddle")[key].shapes
    run = descend(f"x^2 - {hill}y^2", start=shapes["map.crowd/start"].at, lr=0.1, steps=steps)
    assert shapes["losses.lines/series"].points[:, 1] == approx(run.losses)


def test_each_slice_is_seen_face_on():
    board = SaddleBoard(parting())
    board.hide("plot.frame")
    for axis, way in enumerate(np.eye(2)):
        board.settle([board.face(axis)])
        left, middle, right = (board.spot(tuple(side * way)) for side in (-1, 0, 1))
        assert left[0] < middle[0] < right[0]
        assert left[1] == approx(right[1], abs=1e-3)
        assert (middle[1] > left[1]) == bool(axis)


@pytest.mark.parametrize("lr", [0.03, 0.1, 0.4, 0.9])
def test_at_any_stable_rate_only_the_line_traps_and_the_gentle_hill_delays_far_longer(lr):
    assert descend("x^2 - y^2", start=(-2, 0), lr=lr, steps=200).points[-1] == approx((0, 0), abs=1e-4)
    gone = [
        np.argmax(descend(f, start=(-2, 0.3), lr=lr, steps=800).points[:, 1] > 2.4)
        for f in ("x^2 - y^2", "x^2 - 0.05y^2")
    ]
    assert gone[1] >= 8 * gone[0] > 0


@pytest.mark.parametrize(
    "change",
    [
        {"f": "x^2 + y^2"},
        {"f": "x^2 - y^2 + x y"},
        {"second": (-2.1, 0)},
        {"second": (-2, 0.5)},
        {"lr": 0.01},
        {"gentle": "x^2 - 0.5y^2"},
    ],
)
def test_numbers_that_tell_another_story_are_refused(change):
    assert parting(**change) is None


@pytest.mark.parametrize(("axis", "gentle", "after"), [(0, False, 0.8), (1, False, 1.2), (1, True, 1.01)])
def test_the_rules_are_true_and_a_wrong_sign_is_caught(axis, gentle, after):
    board, name = SaddleBoard(parting()), "xy"[axis]
    board.settle([board.write_factor(axis, gentle=gentle)])
    [(text, values)] = ((text, values) for layer, text, values in statements(board) if "factor" in layer)
    assert is_true(text, values, {name: 1.0}, {name: after})
    assert not is_true(text.replace("1 - ", "1 + "), values, {name: 1.0}, {name: after})
