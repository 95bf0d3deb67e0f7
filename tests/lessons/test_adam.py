"""The claims about RMSProp and Adam, against closed forms and a few lines of NumPy."""

import numpy as np
import pytest
from beat_ends import tells_its_story
from displayed_maths import false_statements
from playing import told
from pytest import approx

from gd_core import descend

STEPS = np.arange(1, 151)


def run(name, lr=1, start=(-60, 1.2), wall=10, slow=0.999):
    places, m, s = [np.array(start)], 0, 0
    first, second = (0.9, slow) if name == "adam" else (0, 0.9)
    for t in STEPS:
        x, y = places[-1]
        g = np.array([x / np.hypot(1, x), wall * y])
        m = first * m + (1 - first) * g
        s = s + g**2 if name == "adagrad" else second * s + (1 - second) * g**2
        correction = (1 - second**t) ** 0.5 / (1 - first**t) if name == "adam" else 1
        places.append(places[-1] - lr * correction * m / (np.sqrt(s) + 1e-12))
    return np.array(places)


def test_the_numbers_that_are_said_and_drawn(lesson):
    scene = told(lesson("adam"))
    said, case = {b.key.removeprefix("adam."): b.values for b in scene.beats}, scene.boards[-1].case
    for name, trace in case.runs.items():
        assert trace.points == approx(run(name), abs=1e-3)
    assert said["piles"] == approx({"last": 100, "root": 10, "step": 0.1})
    assert said["fade"] == approx({"kept": 0.9, "rest": 0.1})
    assert said["empty"] == approx({"slow": 0.999, "ratio": 10**0.5})
    assert case.uncorrected(2) == approx(0.19 / 0.001999**0.5)
    # An average of gradients that alternate keeps (1 − β)/(1 + β) of their size.
    assert np.abs(case.means[:, -1]) == approx([1, 0.1 / 1.9], abs=0.003)
    assert 1 + case.means[0, :5] == approx(0.9 ** np.arange(5))


@pytest.mark.parametrize("lr", [1, 5])
def test_the_steps_on_a_steady_slope(lr):
    for name, lengths in (("adagrad", STEPS**-0.5), ("rmsprop", (1 - 0.9**STEPS) ** -0.5), ("adam", 1)):
        places = descend(
            "-x", 0, lr, 150, optimizer=name, **({"beta": 0.9} if name == "rmsprop" else {})
        ).points
        assert np.diff(places[:, 0]) == approx(lr * lengths, rel=1e-4)


@pytest.mark.parametrize("lr", [0.8, 1, 1.3])
@pytest.mark.parametrize(("y", "wall"), [(1.2, 10), (0.4, 10), (1.5, 10), (2, 4), (-1.2, 30)])
def test_only_adam_both_arrives_and_calms_down_at_nearby_settings(lr, y, wall):
    slow, restless = (run(name, lr, (-60, y), wall) for name in ("adagrad", "rmsprop"))
    assert slow[-1, 0] < -25
    assert np.abs(np.diff(restless[-10:], axis=0)).mean() > 0.8 * lr
    # The average of the gradients calms it, whichever memory s has.
    for memory in (0.9, 0.999):
        calm = run("adam", lr, (-60, y), wall, memory)
        assert calm[:, 0].max() > 1
        assert np.abs(calm[-10:]).max() < 0.25


@pytest.mark.parametrize("edit", [("(-60, 1.2)", "(-10, 1.2)"), ("beta=0.9", "beta=0.5")])
def test_changed_numbers_give_no_false_claim(lesson, edit):
    assert not tells_its_story(lesson("adam", edit), "adam")


def meanings(board, layer, text, t):
    """A steady slope of 2, where η is 1 and x is 5: at the bars' own step, or else at the third."""
    if layer == "steps":
        return {"g": 1, "s": 1, "eta": 1}, {}
    t = max(round(board.read().count), 1) if layer == "averages" else 3
    second = 0.999 if "slow" in text or layer == "averages" else 0.9
    m, s = ([size * (1 - beta**n) for n in (t - 1, t)] for size, beta in ((2, 0.9), (4, second)))
    now = int("<-" not in text or text.startswith("x"))
    known = {"m": m[now], "s": s[now], "hat(m)": 2, "hat(s)": 4, "g": 2, "x": 5, "eta": 1, "t": t}
    step = 1 if "hat" in text else (2 if "slope(g)" in text or " g " in text else m[1]) / s[1] ** 0.5
    return known, {"m": m[1], "s": s[1], "x": 5 - step}


def test_every_equation_is_true(lesson):
    assert false_statements(lesson("adam"), meanings) == []


def test_a_wrong_formula_is_caught(lesson):
    assert false_statements(lesson("adam", ("thin slope(g^2)", "thin slope(g)")), meanings, first_only=True)
