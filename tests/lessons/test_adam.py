"""The claims about RMSProp and Adam, against closed forms and a few lines of NumPy."""

import numpy as np
import pytest
from beat_ends import tells_its_story
from displayed_maths import false_statements
from pytest import approx

from gd_scenes.pictures.adam import averages
from gd_video.scene import storyboard


def noisy(seed, steps=60):
    return 1 + 2 * np.random.default_rng(seed).standard_normal(steps)


def faded(values, beta):
    return np.convolve(values, (1 - beta) * beta ** np.arange(len(values)))[: len(values)]


def steps_downhill(g):
    n = np.arange(1, len(g) + 1)
    return {
        "adagrad": g / np.sqrt(np.cumsum(g**2)),
        "rmsprop": g / np.sqrt(faded(g**2, 0.9)),
        "adam": faded(g, 0.9) / (1 - 0.9**n) / np.sqrt(faded(g**2, 0.999) / (1 - 0.999**n)),
    }


def test_the_numbers_that_are_said_and_charted(lesson):
    scene, n = storyboard(lesson("adam")), np.arange(1, 101)
    said, slope = {b.key.removeprefix("adam."): b.values for b in scene.beats}, scene.boards[-1].slope
    uncorrected = (1 - 0.9**n) / np.sqrt(1 - 0.999**n)
    assert slope.lengths("adagrad") == approx(n**-0.5)
    assert slope.lengths("rmsprop") == approx((1 - said["fade"]["beta"] ** n) ** -0.5)
    assert slope.lengths("uncorrected") == approx(uncorrected)
    assert slope.lengths("adam") == approx(1)
    assert said["dies"] == {"last": 100, "length": 0.1}
    assert said["zero"] == approx({"m": 0.1, "root": 0.001**0.5})
    assert said["first"]["length"] == approx(10**0.5)
    assert said["shares"] == approx({"steps": 10, "length": uncorrected[9]})
    g = noisy(slope.seed)
    assert (said["noise"]["wrong"], said["average"]["wrong"]) == (sum(g < 0), sum(faded(g, 0.9) < 0))
    for name, steps in steps_downhill(g).items():
        assert -np.diff(slope.noisy[name].points[:, 0]) == approx(steps, abs=1e-6)


def test_the_noise_that_is_shown_is_typical_and_the_morals_hold_for_other_draws():
    draws = [steps_downhill(noisy(seed)) for seed in range(200)]
    uphill = {name: np.array([sum(each[name] < 0) for each in draws]) for name in ("rmsprop", "adam")}
    for counts in uphill.values():
        assert abs(counts[11] - np.median(counts)) <= 1
    assert (uphill["adam"] < uphill["rmsprop"] / 2).mean() > 0.9
    late = {name: np.mean([each[name][30:].sum() for each in draws]) for name in draws[0]}
    assert late["adam"] == approx(late["rmsprop"], rel=0.1)
    assert late["adagrad"] < late["adam"] / 5


@pytest.mark.parametrize("seed", [0, 1, 11])
def test_a_long_memory_is_steadier_and_slower_to_start(seed):
    short, long = (np.sqrt(averages(noisy(seed, 4000) ** 2, beta)) for beta in (0.9, 0.999))
    assert long[3000:].std() < short[3000:].std() / 5
    assert long[1000] < 0.9 * 5**0.5


@pytest.mark.parametrize("edit", [("fading=0.9", "fading=0.99"), ("noise=2", "noise=0.1"), ("=11", "=7")])
def test_changed_numbers_give_no_false_claim(lesson, edit):
    assert not tells_its_story(lesson("adam", edit), "adam")


def meanings(board, layer, text, t):
    """The third step on the steady slope, where g and η are 1, and x is 5."""
    m, s = ([1 - beta**n for n in (2, 3)] for beta in (0.9, 0.999))
    if "beta" not in text and "m" not in text:
        s = [2, 3]
    step = 1 if "hat" in text else m[1] / s[1] ** 0.5 if "m" in text else 3**-0.5
    now = int("<-" not in text or text.startswith("x"))
    known = {"m": m[now], "s": s[now], "hat(m)": 1, "hat(s)": 1, "g": 1, "x": 5, "eta": 1, "n": 3}
    known |= {"beta_1": 0.9, "beta_2": 0.999, "v": -(1 + 0.9 + 0.81), "{name}": 1}
    return known, {"m": m[1], "s": s[1], "x": 5 - step}


def test_every_equation_is_true(lesson):
    assert false_statements(lesson("adam"), meanings) == []


def test_a_wrong_formula_is_caught(lesson):
    assert false_statements(lesson("adam", ("(1 - beta_2^n)", "(1 - beta_2)")), meanings)
