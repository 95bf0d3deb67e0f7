"""What `line_search` says and draws, against closed forms on its quadratic."""

import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story
from pytest import approx

from gd_core import descend

CURVATURES, START = np.array([1, 10]), np.array([10, 1])


def end(beat):
    return beat_ends("line_search")[beat]


def said(beat, name):
    return dict(end(beat).shapes[name].content.values)


def loss(at):
    return CURVATURES @ np.square(at) / 2


def along(rate, at=START):
    return loss(at - rate * CURVATURES * at)


def test_the_second_trial_barely_falls_and_is_rejected_only_by_armijos_line():
    assert end("bold").shapes["chart.trials/cross0"].at == approx((0.7, along(0.7)))
    assert end("halve").shapes["chart.trials/trial1"].at == approx((0.35, along(0.35)))
    assert end("armijo").shapes["chart.trials/cross1"].opacity == 1
    falls = [said("armijo", f"chart.{name}/name")["fall"] for name in ("actual", "demanded", "fall")]
    assert falls == approx([55 - along(0.35), 0.35 * 200 / 4, 0.35 * 200])
    assert 0 < falls[0] < falls[1]


def test_short_steps_pass():
    rates, losses = end("passes").shapes["chart.short/passing"].points.T
    assert (losses <= 55 - 50 * rates + 1e-6).all()
    assert losses[-1] == approx(55 - 50 * rates[-1])
    assert end("passes").shapes["chart.ball/ball"].at == approx((0.175, along(0.175)))


def searches(first, at=START):
    """Each of twelve steps' start, and how often its rate is halved."""
    for _ in range(12):
        halvings, g = 0, CURVATURES * at
        while along(rate := first / 2**halvings, at) > loss(at) - rate * g @ g / 4:
            halvings += 1
        yield at, halvings
        at = at - rate * g


def test_no_start_is_worse_for_exact_searches():
    def kept(at):
        g = CURVATURES * at
        return 1 - (g @ g) ** 2 / (g @ (CURVATURES * g)) / (g @ at)

    assert max(map(kept, np.random.default_rng(0).normal(size=(500, 2)))) <= kept(START)


def test_each_search_starts_afresh():
    shapes, steps = end("afresh").shapes, list(searches(0.7))
    assert shapes["armijo.run/visited"].points[:12] == approx(np.array([at for at, _ in steps]))
    assert shapes["headings.armijo/part1"].content.value == sum(1 + halvings for _, halvings in steps)
    for t, (_, halvings) in enumerate(steps):
        marks = [shapes[f"searches/trial{t}_{row}"].marker for row in range(halvings + 1)]
        assert marks == ["cross"] * halvings + ["circle"]


def test_exact_searches_do_no_better_than_backtracking_here():
    assert loss(end("afresh").shapes["armijo.run/ball"].at) < 55 * (9 / 11) ** 24


@pytest.mark.parametrize("first", [0.3, 0.5, 1, 10])
def test_backtracking_is_safe_from_any_bold_guess(first):
    assert (np.diff([loss(at) for at, _ in searches(first)]) < 0).all()


def test_no_start_leaves_more_of_the_loss():
    for angle in np.linspace(0, np.pi, 181):
        g = CURVATURES * (at := np.array([np.cos(angle), np.sin(angle)]))
        assert along(g @ g / (CURVATURES @ g**2), at) / loss(at) <= (9 / 11) ** 2 + 1e-12


def test_the_turn_is_a_right_angle_once_the_contours_are_circles():
    corner = end("round").shapes["conjugate.square/square"].points * np.sqrt(CURVATURES)
    a, b = np.diff(corner, axis=0)
    assert a @ b == approx(0, abs=1e-6)
    assert np.hypot(*a) == approx(np.hypot(*b))


def test_exact_searches_turn_right_angles_and_keep_a_fixed_share_of_the_loss():
    points = end("zigzag").shapes["exact.run/visited"].points
    steps = np.diff(points, axis=0)
    assert (steps[1:] * steps[:-1]).sum(axis=1) == approx(0, abs=1e-6)
    assert [loss(at) for at in points] == approx(55 * (9 / 11) ** (2 * np.arange(len(points))))
    assert said("zigzag", "below/words") == {"percent": 33}


def test_the_share_from_the_gradients_aims_at_the_minimum():
    turn = START - 2 / 11 * CURVATURES * START
    share = np.sum((CURVATURES * turn) ** 2) / np.sum((CURVATURES * START) ** 2)
    way = -CURVATURES * (turn + share * START)
    x, y = end("mix").shapes["conjugate.mix/sum"].end
    assert (x, y) == approx(turn + 2 / 11 * way)
    assert said("mix", "share/share") == said("mix", "conjugate.mix/share") == approx({"share": share})
    assert y / x == approx(turn[1] / turn[0])
    assert end("moral").shapes["conjugate.run/visited"].points == approx(
        np.array([START, turn, (0, 0)]), abs=1e-7
    )


@pytest.mark.parametrize("start", [(10, 2), (3, -1), (-7, 0.4)])
@pytest.mark.parametrize("f", ["(x^2 + 10y^2)/2", "x^2 + x*y + 20y^2"])
def test_the_moral_holds_from_other_starts_and_in_other_valleys(f, start):
    assert descend(f, start, 1, 2, optimizer="cg").points[-1] == approx((0, 0), abs=1e-9)
    assert np.hypot(*descend(f, start, 1, 2, line_search="exact").points[-1]) > 0.1


def test_three_parameters_take_three_searches():
    curvatures, at = np.array([1, 4, 10]), np.array([10.0, 2, 1])
    way = -(g := curvatures * at)
    for _ in range(3):
        assert np.linalg.norm(at) > 0.1
        at = at - (g @ way) / (curvatures @ way**2) * way
        last, g = g, curvatures * at
        way = g @ g / (last @ last) * way - g
    assert at == approx(0, abs=1e-9)


@pytest.mark.parametrize("edit", [("RATE = 0.7", "RATE = 0.8"), ("SHARE = 0.25", "SHARE = 0.0001")])
def test_numbers_that_spoil_the_story_are_not_told_it(lesson, edit):
    assert not tells_its_story(lesson("line_search", edit), "line_search")
