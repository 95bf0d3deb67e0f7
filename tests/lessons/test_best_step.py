"""The claims about the best step, and about Adagrad's guess at it."""

import numpy as np
import pytest
from beat_ends import tells_its_story
from displayed_maths import false_statements
from playing import told
from pytest import approx

from gd_core import descend
from gd_scenes.pictures.best_step import HIDDEN

CURVATURES = np.array([0.5, 4])


def first_step(distances, lr):
    """How far Adagrad moves x and y."""
    return distances - descend("0.25x^2 + 2y^2", distances, lr, 1, optimizer="adagrad").points[1]


def test_the_numbers_that_are_said_and_drawn(lesson):
    scene = told(lesson("best_step"))
    said = {beat.key.removeprefix("best_step."): beat.values for beat in scene.beats}
    assert said["question"] == {"gentle": 3, "steep": 8}
    assert said["nearer"] == {"gentle": 6, "steep": 2}
    assert said["curvatures"] == {"gentle": 0.5, "steep": 4}
    assert said["rate"] == {"x": 2, "y": 0.25}
    assert said["equal"] == {"far": 6}
    # The hidden parabola is (x − 15)² + 18, and the ball starts at 20.
    assert said["measure"] == {"slope": 2 * (20 - 15), "lower": 2 * (19 - 15), "bend": 2}
    assert said["jump"] == {"slope": 10, "bend": 2, "distance": 20 - 15}
    assert [HIDDEN.at(x)[1] for x in (12, 15, 20)] == [27, 18, 43]
    board = scene.boards[-1]
    steps = board.contrast.first_steps
    assert [*steps["best"], *steps["plain"]] == approx([6, 2, 1.2, 3.2])
    for y, lr in ((2, 3), (6, 6), (2, 6), (2, 2)):
        assert board._lengths("own", board.read(start=y, guess=lr)) == approx(first_step((6, y), lr))


@pytest.mark.parametrize("lr", [0.5, 2, 3, 6])
@pytest.mark.parametrize("distances", [(6, 2), (6, 6), (1, 5)])
def test_adagrads_first_step_is_eta_along_each_axis_whatever_the_distances(distances, lr):
    assert first_step(distances, lr) == approx([lr, lr])


@pytest.mark.parametrize("edit", [("(6, 2)", "(1.5, 2)"), ("(6, 2)", "(20, 2)"), ("lr=3)", "lr=6)")])
def test_changed_numbers_give_no_false_claim(lesson, edit):
    assert not tells_its_story(lesson("best_step", edit), "best_step")


def meanings(board, layer, text, t):
    """Along y. The words on the left of the closing line stand for the best step."""
    if layer.endswith("stairs"):
        return {"{name}": 1, "thick": 1, "f''": CURVATURES[int(layer[6])]}, {}
    if layer.startswith("under"):
        return {"{name}": 1, "thick": 1, "times": 1}, {}
    known = {"g": 10, "f''": 2, "d": 5} if layer.startswith("strip") else {"g": 8, "f''": 4, "d": 2}
    return known | {"{name}": 2, "eta": 0.25, "times": 1}, {}


def test_every_equation_is_true(lesson):
    assert false_statements(lesson("best_step"), meanings) == []


def test_a_wrong_formula_is_caught(lesson):
    assert false_statements(
        lesson("best_step", ("rim(f'') dot d", "rim(f'') slash d")), meanings, first_only=True
    )
