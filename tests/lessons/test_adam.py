"""The claims about RMSProp and Adam, against closed forms and a few lines of NumPy."""

import numpy as np
import pytest
from beat_ends import tells_its_story
from displayed_maths import false_statements
from playing import told
from pytest import approx

STEPS = np.arange(1, 101)


def run(name, lr=1, y=0.8, wall=10, second=0.9):
    """The run after each repair, and "uncorrected", which is Adam without bias correction."""
    places, gradients, m, s = [np.array([0, y])], [], 0, 0
    first = 0.9 if name in ("adam", "uncorrected") else 0
    for t in STEPS:
        gradients.append(g := np.array([-1, wall * places[-1][1]]))
        m = first * m + (1 - first) * g
        s = s + g**2 if name == "adagrad" else second * s + (1 - second) * g**2
        correction = (1 - second**t) ** 0.5 / (1 - first**t) if name in ("corrected", "adam") else 1
        places.append(places[-1] - lr * correction * m / (np.sqrt(s) + 1e-12))
    return np.array(places), np.array(gradients)


def lengths(name, lr=1, **options):
    return np.abs(np.diff(run(name, lr, **options)[0], axis=0)) / lr


def test_the_numbers_that_are_said_and_drawn(lesson):
    scene = told(lesson("adam"))
    said, case = {b.key.removeprefix("adam."): b.values for b in scene.beats}, scene.boards[-1].case
    for name, trace in case.runs.items():
        assert trace.points == approx((run("adagrad", 5) if name == "bold" else run(name))[0], abs=1e-3)
    assert said["piles"] == approx({"last": 100, "root": 10, "step": 0.1})
    assert said["fade"] == approx({"kept": 0.9, "rest": 0.1})
    assert said["spike"] == approx({"ratio": 10**0.5})
    ahead = np.cumsum((1 - 0.9**STEPS) ** -0.5) > np.cumsum(5 * STEPS**-0.5)
    assert said["overtakes"] == {"times": 5, "step": STEPS[ahead][0]}
    assert lengths("uncorrected", second=0.999)[0, 0] == approx(0.1 / 0.001**0.5)
    # An average of gradients that alternate keeps (1 − β)/(1 + β) of their size.
    mean, root = case.averages
    assert np.abs(mean[-1]) / root == approx([1, 0.1 / 1.9], abs=0.003)
    assert (mean[81:, 1] * mean[80:-1, 1] < 0).all()


def test_the_steps_on_a_steady_slope():
    assert lengths("adagrad")[:, 0] == approx(STEPS**-0.5)
    assert lengths("rmsprop")[:, 0] == approx((1 - 0.9**STEPS) ** -0.5)
    assert lengths("adam")[:, 0] == approx(1)
    assert lengths("corrected")[:, 0] == approx(1)


@pytest.mark.parametrize("times", [2, 5, 20])
def test_a_larger_eta_only_delays_adagrads_defeat(times):
    steps = np.arange(1, 4 * times**2 + 1)
    assert np.sum((1 - 0.9**steps) ** -0.5) > times * np.sum(steps**-0.5)


@pytest.mark.parametrize("lr", [0.7, 1, 1.3])
@pytest.mark.parametrize(("y", "wall"), [(0.8, 10), (0.4, 10), (1.5, 10), (2, 4), (-1.2, 30)])
def test_averaging_alone_calms_the_bouncing_at_nearby_settings(lr, y, wall):
    assert lengths("corrected", lr, y=y, wall=wall)[80:, 1].mean() > 0.8
    assert lengths("adam", lr, y=y, wall=wall)[80:, 1].mean() < 0.06


@pytest.mark.parametrize("edit", [("5y^2 - x", "5y^2 - 2x"), ("beta=0.9", "beta=0.5")])
def test_changed_numbers_give_no_false_claim(lesson, edit):
    assert not tells_its_story(lesson("adam", edit), "adam")


def meanings(board, layer, text, t):
    """A steady slope of 2, where η is 1 and x is 5: at the bar's own step, or else at the third."""
    if layer == "slopes":  # The tick at the start.
        return {"x": 0}, {}
    t = round(board.read().count) if layer == "stride" else 3
    second = 0.999 if "beta_2" in text else 0.9
    m, s = ([size * (1 - beta**n) for n in (t - 1, t)] for size, beta in ((2, 0.9), (4, second)))
    now = int("<-" not in text)
    known = {"m": m[now], "s": s[now], "hat(m)": 2, "hat(s)": 4, "g": 2, "x": 5, "eta": 1, "t": t}
    return known | {"beta_1": 0.9, "beta_2": 0.999, "epsilon": 0}, {"m": m[1], "s": s[1], "x": 4}


def test_every_equation_is_true(lesson):
    assert false_statements(lesson("adam"), meanings) == []


def test_a_wrong_formula_is_caught(lesson):
    edit = "s slash (1 - beta_2^t)", "s slash (1 - beta_2)"
    assert false_statements(lesson("adam", edit), meanings, first_only=True)
