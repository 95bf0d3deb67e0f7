"""The claims about RMSProp and Adam, against closed forms and a few lines of NumPy."""

import numpy as np
import pytest
from beat_ends import tells_its_story
from displayed_maths import false_statements
from pytest import approx

from gd_video.scene import storyboard


def run(first, second, *, corrected=False, lr=1, start=1.5):
    """Places on 10y² − x, and each step's √s. With a `first` of 0 it is RMSProp."""
    places, roots, m, s = [np.array([0, start])], [], 0, 0
    for t in range(1, 101):
        g = np.array([-1, 20 * places[-1][1]])
        m, s = first * m + (1 - first) * g, second * s + (1 - second) * g**2
        roots.append(np.sqrt(s / (1 - corrected * second**t)))
        places.append(places[-1] - lr * m / (1 - corrected * first**t) / roots[-1])
    return np.array(places), np.array(roots)


def test_the_numbers_that_are_said_and_drawn(lesson):
    scene, t = storyboard(lesson("adam")), np.arange(1, 101)
    said, repairs = {b.key.removeprefix("adam."): b.values for b in scene.beats}, scene.boards[-1].repairs
    assert repairs.lengths("adagrad")[:, 0] == approx(t**-0.5)
    assert repairs.lengths("rmsprop")[:, 0] == approx((1 - said["fade"]["beta"] ** t) ** -0.5)
    assert repairs.lengths("adam")[:, 0] == approx(1)
    assert repairs.runs["rmsprop"].points == approx(run(0, 0.9)[0], abs=1e-4)
    assert repairs.roots == approx(run(0, 0.9)[1], abs=1e-4)
    assert repairs.runs["adam"].points == approx(run(0.9, 0.999, corrected=True)[0], abs=1e-4)
    assert repairs.means[:, 0] == approx(0.9**t - 1)
    assert said["dies"] == {"last": 100, "length": 0.1}
    assert said["ratio"]["short"] == approx((1 - 0.9) / (1 + 0.9), abs=0.002)
    assert said["zero"] == approx({"beta": 0.999, "m": 0.1, "s": 0.001, "length": 10**0.5})
    assert repairs.uncorrected(4) == approx(np.diff(run(0.9, 0.999)[0][:, 0])[3])


def test_the_zigzag_begins_once_the_fading_root_has_raised_the_rate_past_the_stability_limit():
    places, roots = run(0, 0.9)
    calmest = np.abs(np.diff(places[:, 1])).argmin()
    assert (np.diff(roots[calmest - 2 : calmest + 8, 1]) < 0).all()
    assert 1 / roots[calmest - 3, 1] < 2 / 20 < 1 / roots[calmest + 3, 1]


@pytest.mark.parametrize(("lr", "start"), [(1, 1.5), (1, 0.6), (1, 2.2), (0.5, 1.5), (2, 1.5)])
def test_it_is_the_average_of_g_that_calms_the_zigzag_at_other_rates_starts_and_memories(lr, start):
    def longest_late_step(*betas, **options):
        return np.abs(np.diff(run(*betas, lr=lr, start=start, **options)[0][50:, 1])).max() / lr

    for second in (0.9, 0.999):
        assert longest_late_step(0.9, second, corrected=True) < 0.2
    assert longest_late_step(0, 0.9) > 0.9


@pytest.mark.parametrize("second", [0.99, 0.999])
def test_in_the_run_that_is_shown_a_longer_memory_alone_would_not_calm_it(second):
    assert np.abs(np.diff(run(0, second, corrected=True)[0][50:, 1])).max() > 0.9


@pytest.mark.parametrize(
    "edit", [("fading=0.9", "fading=0.99"), ("first=0.9", "first=0.2"), ("=0.999", "=0.9")]
)
def test_changed_numbers_give_no_false_claim(lesson, edit):
    assert not tells_its_story(lesson("adam", edit), "adam")


def meanings(board, layer, text, t):
    """The third step on a steady slope, where g and η are 1, and x is 5."""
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
