"""The claims about RMSProp and Adam, against closed forms and a few lines of NumPy."""

import numpy as np
import pytest
from displayed_maths import false_statements
from pytest import approx

from gd_core.turned_valley import Method, Valley
from gd_scenes.pictures.adam import averages, lengths, roots_in
from gd_video.scene import storyboard


def adam(gradient, x, lr, steps, first=0.9, second=0.999, *, corrected=True):
    """The places, and the last root. With `first` at 0 and no correction it is RMSProp."""
    places, m, s = [np.array(x, float)], 0, 0
    for n in range(1, steps + 1):
        g = gradient(places[-1])
        m, s = first * m + (1 - first) * g, second * s + (1 - second) * g**2
        mean, root = (m / (1 - first**n), np.sqrt(s / (1 - second**n))) if corrected else (m, np.sqrt(s))
        places.append(places[-1] - lr * mean / root)
    return np.array(places), root


def in_valley(angle, lr, steps):
    cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    turn = np.array([[cos, -sin], [sin, cos]])
    return adam(lambda x: turn @ np.diag([2, 200]) @ turn.T @ x, turn @ (-10, 3), lr, steps)


def arrival(angle, lr):
    return np.flatnonzero(np.linalg.norm(in_valley(angle, lr, 700)[0], axis=1) > 0.1)[-1] + 1


def test_the_numbers_that_are_said_and_charted(lesson):
    scene, n = storyboard(lesson("adam")), np.arange(1, 101)
    said = {beat.key.removeprefix("adam."): beat.values for beat in scene.beats}
    uncorrected = (1 - 0.9**n) / np.sqrt(1 - 0.999**n)
    charted = {name: lengths(run) for name, run in scene.boards[-1].steady.items()}
    assert charted["adagrad"] == approx(n**-0.5)
    assert charted["rmsprop"] == approx((1 - said["fade"]["beta"] ** n) ** -0.5)
    assert charted["uncorrected"] == approx(uncorrected)
    assert (charted["adam"], charted["rmsprop"][-1]) == (approx(1), approx(1, abs=1e-4))
    assert said["dies"] == said["compared"] == {"last": 100, "length": 0.1}
    assert said["zero"] == approx({"beta2": 0.999, "m": 0.1, "root": 0.001**0.5})
    assert said["first"]["length"] == approx(10**0.5)
    assert said["too_long"] == approx({"steps": 10, "length": uncorrected[9]})
    assert said["closing"] == {"aligned": arrival(0, 0.5), "turned": arrival(45, 0.5)}


def test_the_average_builds_on_a_steady_gradient_and_cancels_an_alternating_one():
    assert averages(np.ones(5), 0.9) == approx(1 - 0.9 ** np.arange(6))
    assert abs(averages((-1.0) ** np.arange(200), 0.9)[-1]) == approx(0.1 / 1.9)


@pytest.mark.parametrize("lr", [0.7, 1, 1.5])
@pytest.mark.parametrize("second", [0.9, 0.999])
def test_it_is_the_average_of_g_that_calms_the_bounce_whichever_beta_2_adam_has(lr, second):
    def slope(x):
        return (x - 10) / np.hypot(x - 10, 0.5)

    bouncing = adam(slope, 0, lr, 100, 0, 0.9, corrected=False)[0][-20:]
    assert abs(np.diff(bouncing)) == approx(lr, rel=0.05)
    assert abs(adam(slope, 0, lr, 100, second=second)[0][-20:] - 10).max() < abs(bouncing - 10).max() / 2


@pytest.mark.parametrize("lr", [0.3, 0.5, 1])
def test_turning_the_valley_makes_the_totals_alike_and_costs_steps(lr):
    aligned, turned = (roots_in(Valley(100, (-10, 3), angle), Method("adam", lr)) for angle in (0, 45))
    assert turned == approx(in_valley(45, lr, 30)[1])
    assert aligned[1] > 10 * aligned[0] and turned[1] == approx(turned[0], rel=0.1)
    assert arrival(45, lr) > arrival(0, lr)


@pytest.mark.parametrize("edit", [("100, 0.9", "100, 0.99"), ('"150 - x"', '"(x - 150)^2"')])
def test_changed_numbers_give_no_false_claim(lesson, edit):
    assert not any(beat.key.startswith("adam.") for beat in storyboard(lesson("adam", edit)).beats)


def meanings(board, layer, text, t):
    """The third step on the steady slope, where g is −1. Only RMSProp's formula is the line "squares"."""
    second = 0.9 if layer == "squares" else 0.999
    m, s = ([sign * (1 - beta**n) for n in (2, 3)] for sign, beta in ((-1, 0.9), (1, second)))
    if text == "slope(s) <- slope(s) + slope(g^2)":
        s = [2, 3]
    now = int("<-" not in text)
    known = {"m": m[now], "s": s[now], "hat(m)": -1, "hat(s)": 1, "g": -1, "x": 2, "eta": 1, "n": 3}
    return known | {"beta_1": 0.9, "beta_2": second, "Delta x": (1 - 0.9**3) / np.sqrt(1 - 0.999**3)}, {
        "m": m[1],
        "s": s[1],
        "x": 3,
    }


def test_every_equation_is_true(lesson):
    assert false_statements(lesson("adam"), meanings) == []


def test_a_wrong_formula_is_caught(lesson):
    assert false_statements(lesson("adam", ("(1 - beta_2^n)", "(1 - beta_2)")), meanings)
