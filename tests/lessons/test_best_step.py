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
    # The hidden parabola is 2.5(w − 31)² + 18, and the ball starts at 34.
    assert said["measure"] == {"slope": 5 * (34 - 31), "lower": 5 * (33 - 31), "bend": 5}
    assert said["jump"] == {"slope": 15, "bend": 5, "distance": 34 - 31}
    assert [HIDDEN.at(w)[1] for w in (29, 31, 34)] == [28, 18, 40.5]
    contrast = scene.boards[-1].contrast
    for lr in (3.5, 1):
        assert contrast.rates(lr) == approx(run(lr)[1])
        assert contrast.adagrad(lr).points[-1] == approx(run(lr)[0], abs=1e-6)


def run(lr, steps=4):
    place, s, rates = np.array([6.0, 2.0]), 0, []
    for _ in range(steps):
        s += (CURVATURES * place) ** 2
        rates.append(lr / s**0.5)
        place -= rates[-1] * CURVATURES * place
    return place, np.array(rates)


@pytest.mark.parametrize("lr", [3, 3.5, 4, 5, 6, 8])
def test_an_overshoot_settles_though_ys_rate_never_falls_to_the_best(lr):
    (x, y), rates = run(lr)
    assert abs(x) < 0.6
    assert 0.25 < rates[-1, 1] < 0.36 < rates[0, 1]
    assert abs(y) < 0.2
    assert run(lr, 200)[1][-1, 1] > 0.25


@pytest.mark.parametrize("lr", [0.5, 1, 1.5])
def test_too_short_a_guess_leaves_xs_rate_low_for_good(lr):
    (x, _), rates = run(lr, 10)
    assert (np.diff(rates, axis=0) <= 0).all()
    assert rates[0, 0] <= 2 / 4
    assert x > 0.5  # not yet within the ring of the Adagrad lesson


@pytest.mark.parametrize("lr", [0.5, 2, 3, 6])
@pytest.mark.parametrize("distances", [(6, 2), (6, 6), (1, 5)])
def test_adagrads_first_step_is_eta_along_each_axis_whatever_the_distances(distances, lr):
    assert first_step(distances, lr) == approx([lr, lr])


@pytest.mark.parametrize(
    "edit", [("(6, 2)", "(1.5, 2)"), ("(6, 2)", "(20, 2)"), ("long_lr=3.5", "long_lr=1.5")]
)
def test_changed_numbers_give_no_false_claim(lesson, edit):
    assert not tells_its_story(lesson("best_step", edit), "best_step")


def meanings(board, layer, text, t):
    """Along y, but for the hidden parabola."""
    known = {"g": 15, "f''": 5, "d": 3} if text.startswith("d =") else {"g": 8, "f''": 4, "d": 2}
    return known | {"eta": 0.25, "times": 1}, {}


def test_every_equation_is_true(lesson):
    assert false_statements(lesson("best_step"), meanings) == []


def test_a_wrong_formula_is_caught(lesson):
    assert false_statements(
        lesson("best_step", ("rim(f'') dot d", "rim(f'') slash d")), meanings, first_only=True
    )
