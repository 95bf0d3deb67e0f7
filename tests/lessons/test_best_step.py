"""The claims about the best step, and about how roughly Adagrad imitates it."""

import numpy as np
import pytest
from beat_ends import tells_its_story
from displayed_maths import false_statements
from playing import told
from pytest import approx

from gd_core.valleys import Valley
from gd_scenes.pictures.best_step import HIDDEN, Contrast

CURVATURES = np.array([0.5, 4])


def adagrad(distances=(6, 2), lr=3):
    """Its last rates, and its steps to within 0.1."""
    offsets, s, steps = np.array(distances, float), 0, 0
    while np.linalg.norm(offsets) > 0.1:
        g = CURVATURES * offsets
        s, steps = s + g**2, steps + 1
        offsets -= lr * g / np.sqrt(s)
    return lr / np.sqrt(s), steps


def test_the_numbers_that_are_said_and_drawn(lesson):
    scene = told(lesson("best_step"))
    said = {beat.key.removeprefix("best_step."): beat.values for beat in scene.beats}
    assert said["question"] == {"gentle": 3, "steep": 8}
    assert said["nearer"] == {"gentle": 6, "steep": 2}
    assert said["curvatures"] == {"gentle": 0.5, "steep": 4}
    assert said["rate"] == {"x": 2, "y": 0.25}
    assert said["guess"] == {"steps": adagrad()[1]}
    # The hidden parabola is (x − 3)² + 9, and the ball starts at 8.
    assert said["measure"] == {"slope": 2 * (8 - 3), "lower": 2 * (7 - 3), "bend": 2}
    assert said["jump"] == {"slope": 10, "bend": 2, "distance": 8 - 3}
    assert [HIDDEN.at(x)[1] for x in (0, 3, 8)] == [18, 9, 34]
    board = scene.boards[-1]
    steps = board.contrast.first_steps
    assert [*steps["best"], *steps["plain"]] == approx([6, 2, 1.2, 3.2])
    for y in (1, 2, 6):
        assert board.read(start=y).moved.rates(100) == approx(adagrad((6, y))[0])


@pytest.mark.parametrize("lr", [0.5, 1, 1.5, 3, 5])
def test_only_equal_distances_give_the_ratio_of_the_curvatures_and_a_straight_path(lr):
    equal, unequal = (Contrast(Valley(0.5, 4), (6, y), 0.4, lr) for y in (6, 2))
    rates, steps = adagrad((6, 6), lr)
    assert rates[0] / rates[1] == approx(8)
    assert steps > 1 and (rates < 1 / CURVATURES).all()
    x, y = equal.adagrad.points.T
    assert y == approx(x, abs=1e-8)
    assert 1 < np.divide(*adagrad(lr=lr)[0]) < 6
    x, y = unequal.adagrad.points[1]
    assert y < x / 3 - 0.3


def test_the_length_is_right_if_eta_happens_to_be_the_distance():
    assert adagrad((6, 6), 6)[1] == 1


@pytest.mark.parametrize("edit", [("(6, 2)", "(1.5, 2)"), ("(6, 2)", "(20, 2)"), ("lr=3)", "lr=6)")])
def test_changed_numbers_give_no_false_claim(lesson, edit):
    assert not tells_its_story(lesson("best_step", edit), "best_step")


def meanings(board, layer, text, t):
    """Along y. The words on the left of the closing line stand for the best step."""
    if layer.endswith("stairs"):
        return {"{name}": 1, "thick": 1, "f''": CURVATURES[int(layer[6])]}, {}
    if layer.startswith("under") and "{name}" in text:
        return {"{name}": 1, "thick": 1}, {}
    known = {"g": 10, "f''": 2, "d": 5} if layer.startswith("unknown") else {"g": 8, "f''": 4, "d": 2}
    return known | {"{name}": 2, "{so}": 1, "eta": 0.25, "times": 1}, {}


def test_every_equation_is_true(lesson):
    assert false_statements(lesson("best_step"), meanings) == []


def test_a_wrong_formula_is_caught(lesson):
    assert false_statements(
        lesson("best_step", ("rim(f'') dot d", "rim(f'') slash d")), meanings, first_only=True
    )
