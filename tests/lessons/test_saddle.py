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


def parting(f="x^2 - y^2", second=(-2, -0.001), lr=0.1, gentle="x^2 - 0.1y^2", gentle_lr=0.1):
    runs = (descend(f, start=start, lr=lr, steps=42) for start in ((-2, 0), second))
    return Parting.of(*runs, descend(gentle, start=second, lr=gentle_lr, steps=400))


def test_the_numbers_that_are_said():
    said = {key: end.values for key, end in beat_ends("saddle").items()}
    nearest = min(range(43), key=lambda t: math.hypot(2 * 0.8**t, 0.001 * 1.2**t))
    assert said["along_y"] == {"gap": 0.001, "step": nearest}
    assert [said[key]["factor"] for key in ("inwards", "outwards", "gentler")] == [0.8, 1.2, 1.02]
    steps, slow = (math.ceil(math.log(2 / 0.001, factor)) for factor in (1.2, 1.02))
    assert said["race"] == {"steps": steps, "slow": slow, "edge": -2}


def test_the_crowd_follows_descent():
    shapes = beat_ends("saddle")["crowd"].shapes
    t = np.arange(shapes["count/step is"].content.value + 1)
    x, y = shapes["map.crowd/start"].at
    assert shapes["losses.crowd/series"].points[:, 1] == approx((x * 0.8**t) ** 2 - (y * 1.2**t) ** 2)


def test_the_surface_is_deeper_in_colour_where_it_is_lower():
    land = SaddleBoard(parting()).read().sight.land
    tints = land.tints(None, 1, False).ravel()[land.heights.argsort(axis=None)]
    assert (np.diff(tints) <= 0).all()
    assert tints[0] > tints[-1] + 0.5


@pytest.mark.parametrize("lr", [0.03, 0.1, 0.4, 0.9])
def test_at_any_stable_rate_only_the_line_traps_and_the_gentle_hill_delays_far_longer(lr):
    assert descend("x^2 - y^2", start=(-2, 0), lr=lr, steps=200).points[-1] == approx((0, 0), abs=1e-4)
    gone = [
        np.argmax(descend(f, start=(-2, 0.3), lr=lr, steps=4000).points[:, 1] > 2.4)
        for f in ("x^2 - y^2", "x^2 - 0.1y^2")
    ]
    assert gone[1] >= 4 * gone[0] > 0


@pytest.mark.parametrize(
    "change",
    [
        {"f": "x^2 + y^2"},
        {"f": "x^2 - y^2 + x y"},
        {"second": (-2.1, 0)},
        {"second": (-2, 0.5)},
        {"lr": 0.01},
        {"gentle_lr": 0.2},
        {"gentle": "x^2 + 0.1y^2"},
        {"gentle": "x^2 - 0.5y^2"},
    ],
)
def test_numbers_that_tell_another_story_are_refused(change):
    assert parting(**change) is None


@pytest.mark.parametrize(("part", "name", "after"), [(0, "x", 0.8), (1, "y", 1.2), (2, "y", 1.02)])
def test_the_rules_are_true_and_a_wrong_sign_is_caught(part, name, after):
    board = SaddleBoard(parting())
    board.settle([board.fade_in(f"part{part}"), board.write_factor(part)])
    [(text, values)] = ((text, values) for layer, text, values in statements(board) if "factor" in layer)
    text = text.replace("times", "dot")
    assert is_true(text, values, {name: 1.0}, {name: after})
    assert not is_true(text.replace("1 - ", "1 + "), values, {name: 1.0}, {name: after})
