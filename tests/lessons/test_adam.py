"""The claims about RMSProp and Adam, against closed forms and a few lines of NumPy."""

import numpy as np
import pytest
from beat_ends import tells_its_story
from displayed_maths import false_statements
from pytest import approx

from gd_core import descend
from gd_video.scene import storyboard


def in_the_valley(seeds, lr=0.25, start=(-10, 0), steps=100):
    """Adam's last places, and its steps' lengths in units of η, by step and then by seed."""
    shifts = np.stack([np.random.default_rng(seed).standard_normal((steps, 2)) for seed in seeds], axis=1)
    places, m, s, lengths = np.array(start, float), 0, 0, []
    for t, shift in enumerate(shifts, 1):
        g = (places + shift) * (0.2, 5)
        m, s = 0.9 * m + 0.1 * g, 0.999 * s + 0.001 * g**2
        step = m / (1 - 0.9**t) / np.sqrt(s / (1 - 0.999**t))
        places = places - lr * step
        lengths.append(abs(step))
    return places, np.array(lengths)


def test_the_numbers_that_are_said_and_charted(lesson):
    scene, t = storyboard(lesson("adam")), np.arange(1, 141)
    said, board = {b.key.removeprefix("adam."): b.values for b in scene.beats}, scene.boards[-1]
    slope, flips = board.slope, np.arange(1, 41)
    assert slope.steps("adagrad")[:100] == approx(t[:100] ** -0.5)
    assert abs(slope.steps("rmsprop")) == approx((1 - said["fade"]["beta"] ** t) ** -0.5)
    assert slope.steps("adam")[80:100] == approx(1, abs=1e-3)
    assert slope.steps("adam")[100:] == approx((18 * 0.9**flips + (-1.0) ** flips) / 19, abs=1e-3)
    assert said["dies"] == {"last": 100, "length": 0.1}
    assert said["zero"] == approx({"beta": 0.999, "length": 10**0.5})
    assert slope.uncorrected(10) == approx((1 - 0.9**10) / (1 - 0.999**10) ** 0.5)
    assert board.valley.lengths == approx(in_the_valley([2])[1][:, 0], abs=1e-6)
    # The whole of Adam takes the steps that are charted, whatever the gradients' scale.
    for size in (1, 0.5):
        gradients = size * slope.gradients
        run = descend("x", 0, 1, 140, optimizer=slope.adam, batches=lambda t, _, g=gradients: [g[t % 140]])
        steps = -np.diff(run.points[:, 0])
        assert steps[:100] == approx(1)
        assert steps[80:] == approx(slope.steps("adam")[80:], abs=1e-3)


def test_the_run_that_is_shown_is_typical():
    lengths = in_the_valley(range(100))[1][19]
    assert lengths[2] == approx(np.median(lengths, axis=0), abs=0.05)


def test_a_shrinking_gradient_shortens_the_steps_before_any_flip():
    run = descend("0.1*x^2", -10, 0.25, 50, optimizer="adam")
    assert (run.gradients < 0).all()
    assert np.diff(run.points[:, 0])[[0, -1]] / 0.25 == approx([1, 0.33], abs=0.01)


@pytest.mark.parametrize(("lr", "start"), [(0.25, (-10, 0)), (0.1, (-6, 0)), (0.4, (-16, 0.5))])
def test_only_agreeing_gradients_give_long_steps_for_other_draws_rates_and_starts(lr, start):
    places, lengths = in_the_valley(range(100), lr, start, steps=200)
    x, y = lengths[10:20].mean(axis=0).T
    assert x.min() > 0.8
    assert np.quantile(y, 0.9) < 0.45
    assert lengths[-20:].mean(axis=0).max() < 0.5
    assert np.hypot(*places.T).max() < 1.5


@pytest.mark.parametrize("edit", [("fading=0.9", "fading=0.99"), ("lr=0.25", "lr=2"), ("=0.999", "=0.9")])
def test_changed_numbers_give_no_false_claim(lesson, edit):
    assert not tells_its_story(lesson("adam", edit), "adam")


def meanings(board, layer, text, t):
    """The third step on the steady slope, where g and η are 1, and x is 5."""
    m, s = ([1 - beta**n for n in (2, 3)] for beta in (0.9, 0.999))
    if "beta" not in text and "m" not in text:
        s = [2, 3]
    step = 1 if "hat" in text else m[1] / s[1] ** 0.5 if "m" in text else 3**-0.5
    now = int("<-" not in text or text.startswith("x"))
    known = {"m": m[now], "s": s[now], "hat(m)": 1, "hat(s)": 1, "g": 1, "x": 5, "eta": 1, "t": 3}
    return known | {"beta_1": 0.9, "beta_2": 0.999}, {"m": m[1], "s": s[1], "x": 5 - step}


def test_every_equation_is_true(lesson):
    assert false_statements(lesson("adam"), meanings) == []


def test_a_wrong_formula_is_caught(lesson):
    assert false_statements(lesson("adam", ("(1 - beta_2^t)", "(1 - beta_2)")), meanings)
