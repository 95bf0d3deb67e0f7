"""The claims about the best step, and about how roughly Adagrad imitates it."""

import numpy as np
import pytest
from displayed_maths import false_statements
from pytest import approx

from gd_core import descend
from gd_scenes.pictures.best_step import ratio_along
from gd_video.scene import storyboard

CURVATURES = np.array([0.5, 8])


def ratio(distances=(4, 1), lr=0.5, steps=12):
    offsets, s = np.array(distances, float), 0
    for _ in range(steps):
        g = CURVATURES * offsets
        s = s + g**2
        offsets -= lr * g / np.sqrt(s)
    return np.sqrt(s[1] / s[0])


def test_the_numbers_that_are_said_and_drawn(lesson):
    scene = storyboard(lesson("best_step"))
    said = {beat.key.removeprefix("best_step."): beat.values for beat in scene.beats}
    assert said["question"] == {"gentle": 2, "steep": 8}
    assert said["nearer"] == {"gentle": 5 - 1, "steep": 2 - 1}
    assert said["curvatures"] == {"gentle": 0.5, "steep": 8}
    assert said["ratio"] == said["starts"] == {"ratio": 16}
    assert said["path"] == approx({"ratio": ratio(), "steps": 12})
    assert scene.boards[-1].sampled_roots(4) == approx(CURVATURES * np.linalg.norm([1, 0.75, 0.5, 0.25]))


@pytest.mark.parametrize("lr", [0.1, 0.5, 1])
@pytest.mark.parametrize("steps", [3, 12, 100])
def test_the_ratio_is_that_of_the_curvatures_only_from_equal_distances(lr, steps):
    runs = (descend("0.25x^2 + 4y^2", (x, 1), lr, steps, optimizer="adagrad") for x in (1, 2, 4))
    equal, further, furthest = map(ratio_along, runs)
    assert equal == approx(16)
    assert furthest == approx(ratio(lr=lr, steps=steps))
    assert furthest < 4 and furthest < further < 8


@pytest.mark.parametrize("edit", [("(1, 1)", "(4.5, 1)"), ("(y - 2)^2", "(y - 2)^4"), ("lr=0.5", "lr=6")])
def test_changed_numbers_give_no_false_claim(lesson, edit):
    assert not any(beat.key.startswith("best_step.") for beat in storyboard(lesson("best_step", edit)).beats)


def meanings(board, layer, text, t):
    return ({"f'": -8, "f''": 8, "d": 1} if layer.endswith("1") else {"f'": -2, "f''": 0.5, "d": 4}), {}


def test_every_equation_is_true(lesson):
    assert false_statements(lesson("best_step"), meanings) == []


def test_a_wrong_formula_is_caught(lesson):
    upside_down = "slope(abs(f')) / rim(f'')", "rim(f'') / slope(abs(f'))"
    assert false_statements(lesson("best_step", upside_down), meanings)
