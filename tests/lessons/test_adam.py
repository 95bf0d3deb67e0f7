"""The claims about RMSProp and Adam, against closed forms and a few lines of NumPy."""

import numpy as np
import pytest
from beat_ends import tells_its_story
from displayed_maths import false_statements
from playing import told
from pytest import approx

from gd_core import descend

STEPS = np.arange(1, 151)


def run(name, lr=1, start=(-24, 0.6), wall=10):
    places, m, s = [np.array(start)], 0, 0
    first = 0.9 if name == "adam" else 0
    for t in STEPS:
        x, y = places[-1]
        g = np.array([x / np.hypot(1, x), wall * y])
        m = first * m + (1 - first) * g
        s = s + g**2 if name == "adagrad" else 0.9 * s + 0.1 * g**2
        correction = 1 if name == "adagrad" else (1 - 0.9**t) ** 0.5 / (1 - first**t)
        places.append(places[-1] - lr * correction * m / (np.sqrt(s) + 1e-12))
    return np.array(places)


def test_the_numbers_that_are_said_and_drawn(lesson):
    scene = told(lesson("adam"))
    said, case = {b.key.removeprefix("adam."): b.values for b in scene.beats}, scene.boards[-1].case
    for name, lr in (("rmsprop", 1), ("adam", 1), ("adam", 3), ("adagrad", 1), ("adagrad", 3)):
        assert case.run(name, lr).points == approx(run(name, lr)[:61], abs=1e-3)
    assert said["piles"] == approx({"last": 100, "root": 10, "step": 0.1})
    assert said["fade"] == approx({"kept": 0.9, "rest": 0.1})
    assert said["empty"] == approx({"rest": 0.1, "ratio": 10**0.5})
    assert case.fading_steps() == approx((1 - 0.9 ** STEPS[:101]) ** -0.5)
    assert case.fading_steps(corrected=1) == approx(1)
    # An average of gradients that alternate keeps (1 − β)/(1 + β) of their size.
    assert case.averages(np.ones(24)) == approx(1)
    assert case.averages(np.resize([-1, 1], 24))[-1] == approx(0.1 / 1.9)


def test_the_uncorrected_first_step_at_the_usual_settings(lesson):
    said = told(lesson("adam")).beats[-1].values
    for g in (0.01, 1, -60):
        m, s = 0.1 * g, 0.001 * g**2
        assert said == approx({"leap": abs(m) / s**0.5})
    assert round(said["leap"], 2) == 3.16


@pytest.mark.parametrize("lr", [1, 3])
def test_adam_overshoots_and_wobbles_close_to_the_minimum(lr):
    xs = run("adam", lr)[:, 0]
    assert xs.max() > 2
    assert 0.1 < np.abs(xs[50:61]).max() < 1


@pytest.mark.parametrize("lr", [1, 5])
def test_the_steps_on_a_steady_slope(lr):
    for name, lengths in (("adagrad", STEPS**-0.5), ("rmsprop", (1 - 0.9**STEPS) ** -0.5), ("adam", 1)):
        places = descend(
            "-x", 0, lr, 150, optimizer=name, **({"beta": 0.9} if name == "rmsprop" else {})
        ).points
        assert np.diff(places[:, 0]) == approx(lr * lengths, rel=1e-4)


@pytest.mark.parametrize("lr", [0.8, 1, 1.3])
@pytest.mark.parametrize(("y", "wall"), [(0.6, 10), (0.4, 10), (1.5, 10), (2, 4), (-1.2, 30)])
def test_only_adam_calms_the_bounce_at_nearby_settings(lr, y, wall):
    restless, calm = (run(name, lr, (-24, y), wall) for name in ("rmsprop", "adam"))
    assert np.abs(np.diff(restless[-10:], axis=0)).mean() > 0.8 * lr
    assert np.diff(calm[:16, 0]) == approx(lr, rel=0.02)
    assert np.abs(np.diff(calm[12:25, 1])).mean() < 0.3 * lr
    assert np.abs(calm[-10:]).max() < 0.15 * lr
    assert abs(run("adagrad", lr, (-24, y), wall)[60, 1]) < 0.01


@pytest.mark.parametrize("x", [-20, -24, -30])
def test_adagrad_settles_first_at_a_large_eta_and_only_adam_arrives_at_a_small_one(x):
    def last_far(name, lr):
        return np.flatnonzero(np.abs(run(name, lr, (x, 0.6))[:, 0]) > 1).max()

    assert last_far("adagrad", 4) < min(last_far("adam", lr) for lr in (0.5, 1, 2, 3, 4, 6))
    assert max(last_far("adam", lr) for lr in (1, 3)) < 60 < last_far("adagrad", 1)


@pytest.mark.parametrize("edit", [("(-24, 0.6)", "(-10, 0.6)"), ("beta=0.9", "beta=0.5")])
def test_changed_numbers_give_no_false_claim(lesson, edit):
    assert not tells_its_story(lesson("adam", edit), "adam")


def meanings(board, layer, text, t):
    """The third step on a steady slope of 2, where η is 1 and x is 5. The card has the usual constants."""
    slow = 0.999 if layer == "recap" else 0.9
    m, s = ([size * (1 - beta**n) for n in (2, 3)] for size, beta in ((2, 0.9), (4, slow)))
    now = int("<-" not in text)
    known = {"m": m[now], "s": s[now], "hat(m)": 2, "hat(s)": 4, "g": 2, "x": 5, "eta": 1, "t": 3}
    return known | {"beta_1": 0.9, "beta_2": slow}, {"m": m[1], "s": s[1], "x": 4}


def test_every_equation_is_true(lesson):
    assert false_statements(lesson("adam"), meanings) == []


def test_a_wrong_formula_is_caught(lesson):
    assert false_statements(lesson("adam", ("thin slope(g^2)", "thin slope(g)")), meanings, first_only=True)
