"""What `backprop` says and draws, against finite differences."""

import math
from pathlib import Path

import numpy as np
import pytest
from beat_ends import tells_its_story
from displayed_maths import false_statements
from pytest import approx

import gd_scenes
from gd_video.look import Look, using
from gd_video.render.api import step_through
from gd_video.scene import storyboard
from gd_video.sources.scene_file import load_scene

START = 0.5, -1


def loss(w1, w2):
    return (w2 * math.tanh(2 * w1) - 1) ** 2


def slope(f, at):
    return (f(at + 1e-6) - f(at - 1e-6)) / 2e-6


def gradient(w1, w2):
    return np.array([slope(lambda w: loss(w, w2), w1), slope(lambda w: loss(w1, w), w2)])


def stepped(start=START, lr=0.1):
    return start - lr * gradient(*start)


def number(shape):
    return dict(shape.content.values)["n"]


@pytest.fixture(scope="module")
def ends():
    """What each beat was told, and the shapes that it left on show."""
    scene, found = load_scene(Path(gd_scenes.__file__).with_name("backprop.py")), {}

    def visit(moment):
        layers = (layer for board in moment.scene.boards if board.runs for layer in board.frame.items())
        shapes = {f"{name}/{shape.name}": shape for name, (_, drawn) in layers for shape in drawn}
        beat = moment.scene.beats[-1]
        found[beat.key.partition(".")[2]] = beat.values, shapes

    with using(Look()):
        step_through(scene, visit, at=[beat.end - 0.1 for beat in storyboard(scene).beats])
    return found


def test_the_numbers_that_are_said(ends):
    assert ends["forward"][0] == approx({"loss": loss(*START)})
    assert ends["nudge"][0] == {"slope": 2}
    change = 1000 * (loss(0.501, -1) - loss(*START))
    assert ends["handed"][0] == approx({"slope": slope(math.tanh, 1), "change": change})
    assert f"{change:.2f}" == f"{ends['back'][0]['first']:.2f}" == f"{gradient(*START)[0]:.2f}"
    assert ends["step"][0] == approx({"lr": 0.1, "after": loss(*stepped())})
    assert loss(*stepped()) < loss(*START)


@pytest.mark.parametrize(("key", "weight", "links"), [("handed", 0, (0, 1, 2, 3)), ("second", 1, (2, 3))])
def test_each_nudge_is_drawn_as_long_as_the_change_before_it(ends, key, weight, links):
    arrows = [[ends[key][1][f"nudges/{way}{link}"] for link in links] for way in ("in", "out")]
    across = [arrow.end[0] - arrow.start[0] for arrow in arrows[0]]
    up = [arrow.start[1] - arrow.end[1] for arrow in arrows[1]]
    assert across[1:] == approx(up[:-1])
    assert up[-1] / across[0] == approx(gradient(*START)[weight], rel=2e-3)


@pytest.mark.parametrize(("weight", "factors"), [(0, (1, 3, 5, 7)), (1, (1, 3))])
def test_the_products_are_the_derivatives(ends, weight, factors):
    *slopes, total = (
        number(ends["second"][1][f"product{weight}/part{n}"]) for n in (*factors, factors[-1] + 1)
    )
    assert math.prod(slopes) == approx(total) == gradient(*START)[weight]


@pytest.mark.parametrize(("key", "weights"), [("back", START), ("moral", stepped())])
def test_each_running_product_is_the_derivative_by_its_node(ends, key, weights):
    w1, w2 = weights
    h = math.tanh(2 * w1)
    expected = dict(zip(("w_1", "w_2"), gradient(w1, w2), strict=True)) | {
        "z": slope(lambda z: (w2 * math.tanh(z) - 1) ** 2, 2 * w1),
        "h": slope(lambda h: (w2 * h - 1) ** 2, h),
        "hat(y)": slope(lambda guess: (guess - 1) ** 2, w2 * h),
    }
    assert {name: number(ends[key][1][f"back/by {name} is"]) for name in expected} == approx(expected)


def test_the_counts_are_those_of_the_tiles(ends):
    for key in ("trips", "saving"):
        values, shapes = ends[key]
        assert sum(name.startswith(("long.tiles/s_", "long.tiles/u_")) for name in shapes) == values["count"]
    said = ends["saving"][0]
    assert said["slow"] == sum(1 + links for links in range(1, said["many"] + 1))
    assert said["quick"] == 2 * said["many"]


def test_other_numbers_give_other_claims(lesson):
    edited = lesson("backprop", ("(0.5, -1), lr=0.1", "(0.6, -0.9), lr=0.05"))
    said = {beat.key.partition(".")[2]: beat.values for beat in storyboard(edited).beats}
    assert said["back"]["first"] == approx(gradient(0.6, -0.9)[0])
    assert said["step"]["after"] == approx(loss(*stepped((0.6, -0.9), 0.05)))


@pytest.mark.parametrize("edit", [("(0.5, -1)", "(0.5, 1)"), ("lr=0.1", "lr=2")])
def test_numbers_that_spoil_the_story_are_not_told_it(lesson, edit):
    assert not tells_its_story(lesson("backprop", edit), "backprop")


def meanings(board, layer, text, _):
    w1, w2 = stepped() if board.dials["t"] else START
    h = math.tanh(2 * w1)
    now = {"w_1": w1, "w_2": w2, "x": 2, "y": 1, "z": 2 * w1, "h": h, "hat(y)": w2 * h, "L": loss(w1, w2)}
    others = {"tanh(z)": h, "tanh(w_1 x)": h, "times": 1}
    return now | others, dict(zip(("w_1", "w_2"), stepped(), strict=True))


def test_the_formulas_are_true(lesson):
    assert false_statements(lesson("backprop"), meanings) == []


def test_a_wrong_slope_is_caught(lesson):
    assert false_statements(lesson("backprop", ('"1 - h^2"', '"1 - h"')), meanings)
