"""The claims about the best step, and about how roughly Adagrad imitates it."""

import numpy as np
import pytest
from beat_ends import tells_its_story
from displayed_maths import false_statements
from playing import told
from pytest import approx

from gd_core.valleys import Valley
from gd_scenes.pictures.best_step import Contrast

CURVATURES = np.array([0.5, 4])


def ratio(distances=(6, 2), lr=1.5, steps=30):
    offsets, s = np.array(distances, float), 0
    for _ in range(steps):
        g = CURVATURES * offsets
        s = s + g**2
        offsets -= lr * g / np.sqrt(s)
    return np.sqrt(s[1] / s[0])


def test_the_numbers_that_are_said_and_drawn(lesson):
    scene = told(lesson("best_step"))
    said = {beat.key.removeprefix("best_step."): beat.values for beat in scene.beats}
    assert said["question"] == {"gentle": 3, "steep": 8}
    assert said["nearer"] == {"gentle": 6, "steep": 2}
    assert said["curvatures"] == {"gentle": 0.5, "steep": 4}
    assert said["rate"] == {"x": 2, "y": 0.25}
    assert said["guess"] == said["equal"] == {"times": 8}
    board = scene.boards[-1]
    steps = board.contrast.first_steps
    assert [*steps["best"], *steps["plain"]] == approx([6, 2, 1.2, 3.2])
    for y in (1, 2, 6):
        small, large = board.read(start=y).moved.roots()
        assert large / small == approx(ratio((6, y)))


@pytest.mark.parametrize("lr", [0.5, 1, 1.5, 3, 5])
def test_only_equal_distances_give_the_ratio_of_the_curvatures_and_a_straight_path(lr):
    equal, unequal = (Contrast(Valley(0.5, 4), (6, y), 0.4, lr) for y in (6, 2))
    assert ratio((6, 6), lr) == approx(8)
    x, y = equal.adagrad.points.T
    assert y == approx(x, abs=1e-8)
    assert 1 < ratio(lr=lr) < 6
    x, y = unequal.adagrad.points[1]
    assert y < x / 3 - 0.3


@pytest.mark.parametrize("lr", [0.75, 1, 1.5])
@pytest.mark.parametrize("y", [0.6, 0.8, 1])
def test_from_near_ys_minimum_the_roots_rank_the_curvatures_wrongly(y, lr):
    assert ratio((6, y), lr) < 1


@pytest.mark.parametrize("edit", [("(6, 2)", "(1.5, 2)"), ("(6, 2)", "(20, 2)"), ("lr=1.5)", "lr=6)")])
def test_changed_numbers_give_no_false_claim(lesson, edit):
    assert not tells_its_story(lesson("best_step", edit), "best_step")


def meanings(board, layer, text, t):
    """Along y. The words on the left of the closing line stand for the best step."""
    if layer.endswith("stairs"):
        return {"{name}": 1, "thick": 1, "f''": CURVATURES[int(layer[6])]}, {}
    if layer.startswith("under") and "{name}" in text:
        return {"{name}": 1, "thick": 1}, {}
    known = {"g": 8, "f''": 4, "d": 2}
    return known | {"{name}": 0.25 if "= 1 slash" in text else 2, "times": 1}, {}


def test_every_equation_is_true(lesson):
    assert false_statements(lesson("best_step"), meanings) == []


def test_a_wrong_formula_is_caught(lesson):
    assert false_statements(
        lesson("best_step", ("rim(f'') dot d", "rim(f'') slash d")), meanings, first_only=True
    )
