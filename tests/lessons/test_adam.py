"""The claims about RMSProp and Adam, against closed forms and a few lines of NumPy."""

import numpy as np
import pytest
from beat_ends import tells_its_story
from displayed_maths import false_statements
from playing import told
from pytest import approx

STEPS = np.arange(1, 101)


def run(name, lr=1, y=2, wall=10):
    """ "uncorrected" is Adam without bias correction, and "averaged" RMSProp with m for g."""
    places, gradients, m, s = [np.array([115.0, y])], [], 0, 0
    for t in STEPS:
        gradients.append(g := np.array([1, wall * places[-1][1]]))
        kept = {"adagrad": 1, "rmsprop": 0.9, "averaged": 0.9}.get(name, 0.999)
        m, s = 0.9 * m + 0.1 * g, kept * s + (1 - kept or 1) * g**2
        step = (g if name in ("adagrad", "rmsprop") else m) / (np.sqrt(s) + 1e-12)
        places.append(places[-1] - lr * step * ((1 - kept**t) ** 0.5 / (1 - 0.9**t) if name == "adam" else 1))
    return np.array(places), np.array(gradients)


def lengths(name, lr=1, **options):
    return np.abs(np.diff(run(name, lr, **options)[0], axis=0)) / lr


def test_the_numbers_that_are_said_and_drawn(lesson):
    scene = told(lesson("adam"))
    said, case = {b.key.removeprefix("adam."): b.values for b in scene.beats}, scene.boards[-1].case
    for name, trace in case.runs.items():
        assert trace.points == approx(run(name)[0], abs=1e-3)
    assert said["piles"] == approx({"last": 100, "root": 10, "step": 0.1})
    assert said["fade"] == approx({"kept": 0.9, "rest": 0.1})
    assert said["first"] == approx({"second": 0.999, "ratio": 10**0.5})
    assert case.uncorrected == approx(lengths("uncorrected")[:, 0])
    # An average of gradients that alternate keeps (1 − β)/(1 + β) of their size.
    mean, root = case.averages
    assert np.abs(mean[-1]) / root == approx([1, 0.1 / 1.9], abs=0.003)
    assert (mean[81:, 1] * mean[80:-1, 1] < 0).all()


def test_the_steps_on_a_steady_slope():
    assert lengths("adagrad")[:, 0] == approx(STEPS**-0.5)
    assert lengths("rmsprop")[:, 0] == approx((1 - 0.9**STEPS) ** -0.5)
    assert lengths("adam")[:, 0] == approx(1)
    assert lengths("uncorrected")[:, 0].min() > 3


@pytest.mark.parametrize("lr", [0.7, 1, 1.3])
@pytest.mark.parametrize(("y", "wall"), [(2, 10), (1.5, 10), (2.5, 4), (-2, 30)])
def test_rmsprop_goes_on_bouncing_and_adam_settles_at_nearby_settings(lr, y, wall):
    assert lengths("rmsprop", lr, y=y, wall=wall)[80:, 1].mean() > 0.8
    assert lengths("adam", lr, y=y, wall=wall)[80:, 1].max() < 0.05
    assert lengths("averaged", lr, y=y, wall=wall)[80:, 1].mean() < 0.06


@pytest.mark.parametrize("y", [1.5, 2, 2.5])
def test_rmsprops_rate_along_y_climbs_past_the_stability_limit_while_y_is_settled(y):
    places, gradients = run("rmsprop", y=y)
    rates = np.abs(np.diff(places[:, 1]) / gradients[:, 1])
    passed = 3 + np.argmax(rates[3:] > 2 / 10)
    assert rates[3] < 2 / 10 < rates[passed] < rates[passed + 1]
    assert abs(places[passed, 1]) < 0.2 < np.abs(places[passed:, 1]).max()


def test_rmsprops_lead_over_the_averaged_run_comes_from_the_first_steps():
    gains = lengths("rmsprop")[:, 0] - lengths("averaged")[:, 0]
    assert gains[:25].sum() > 0.9 * gains.sum()


@pytest.mark.parametrize("edit", [("x + 5y^2", "0.01x^2 + 5y^2"), ("beta2=Usual().beta2", "beta2=0.9")])
def test_changed_numbers_give_no_false_claim(lesson, edit):
    assert not tells_its_story(lesson("adam", edit), "adam")


def meanings(board, layer, text, t):
    """The third step on a steady slope of 2, where η is 1 and x is 5."""
    second = 0.999 if "beta_2" in text else 0.9
    m, s = ([size * (1 - beta**n) for n in (2, 3)] for size, beta in ((2, 0.9), (4, second)))
    step = 1 if "hat" in text else (m[1] if "(m)" in text else 2) / s[1] ** 0.5
    now = int("<-" not in text or text.startswith("x"))
    known = {"m": m[now], "s": s[now], "hat(m)": 2, "hat(s)": 4, "g": 2, "x": 5, "eta": 1, "t": 3}
    return known | {"beta_1": 0.9, "beta_2": 0.999}, {"m": m[1], "s": s[1], "x": 5 - step}


def test_every_equation_is_true(lesson):
    assert false_statements(lesson("adam"), meanings) == []


def test_a_wrong_formula_is_caught(lesson):
    edit = "s slash (1 - beta_2^t)", "s slash (1 - beta_2)"
    assert false_statements(lesson("adam", edit), meanings, first_only=True)
