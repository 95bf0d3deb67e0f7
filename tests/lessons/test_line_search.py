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


def searches(first, share, at=START):
    """Each of twelve steps' start, and how often its rate is halved."""
    for _ in range(12):
        halvings, g = 0, CURVATURES * at
        while along(rate := first / 2**halvings, at) > loss(at) - share * rate * g @ g:
            halvings += 1
        yield at, halvings
        at = at - rate * g


LATE = START * (1 - 0.195 * CURVATURES) ** 10
STEEPNESS = np.sum((CURVATURES * LATE) ** 2)


def test_the_first_search_halves_until_the_loss_falls():
    shapes = end("halve").shapes
    for index, rate in enumerate((0.78, 0.39)):
        assert shapes[f"chart.trials/cross{index}"].at == approx((rate, along(rate)))
        assert along(rate) > 55
    assert shapes["chart.ball/ball"].at == approx((0.195, along(0.195)))


def test_a_bounce_barely_falls_and_is_rejected_only_by_armijos_line():
    falls = [said("predict", f"chart.{name}/name")["fall"] for name in ("actual", "fall")]
    assert falls == approx([loss(LATE) - along(0.195, LATE), 0.195 * STEEPNESS])
    assert 0 < falls[0] < falls[1] / 4
    cross = end("armijo").shapes["chart.trials/cross2"]
    assert (*cross.at, cross.opacity) == approx((0.195, along(0.195, LATE), 1))


def test_short_steps_pass():
    rates, losses = end("passes").shapes["chart.short/passing"].points.T
    demanded = loss(LATE) - STEEPNESS * rates / 4
    assert (losses <= demanded + 1e-6).all()
    assert losses[-1] == approx(demanded[-1])
    assert end("passes").shapes["chart.ball/ball"].at == approx((0.0975, along(0.0975, LATE)))


@pytest.mark.parametrize(("beat", "run", "share"), [("bounces", "lax", 0), ("afresh", "armijo", 0.25)])
def test_each_search_starts_afresh(beat, run, share):
    shapes, steps = end(beat).shapes, list(searches(0.78, share))
    assert shapes[f"{run}.run/visited"].points[:12] == approx(np.array([at for at, _ in steps]))
    for t, (_, halvings) in enumerate(steps):
        assert shapes[f"ladder/taken{t}"].at[1] == shapes[f"ladder/rate{halvings}"].at[1]


@pytest.mark.parametrize("first", [0.76, 0.77, 0.78, 0.79, 0.8, 1.56])
def test_at_nearby_guesses_too_only_armijos_condition_stops_the_bounce(first):
    lax, strict = (list(searches(first, share))[-1][0] for share in (0, 0.25))
    assert abs(lax[1]) > 0.3
    assert loss(strict) < loss(lax) / 3


@pytest.mark.parametrize("first", [0.3, 0.5, 1, 10])
def test_backtracking_is_safe_from_any_bold_guess(first):
    assert (np.diff([loss(at) for at, _ in searches(first, 0.25)]) < 0).all()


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
    assert said("zigzag", "compared/removes") == {"percent": 33}
    assert said("zigzag", "compared/rival")["loss"] < loss(points[-1])


def test_the_share_from_the_gradients_aims_at_the_minimum():
    turn = START - 2 / 11 * CURVATURES * START
    share = np.sum((CURVATURES * turn) ** 2) / np.sum((CURVATURES * START) ** 2)
    way = -CURVATURES * (turn + share * START)
    x, y = end("mix").shapes["conjugate.mix/sum"].end
    assert (x, y) == approx(turn + 2 / 11 * way)
    assert y / x == approx(turn[1] / turn[0])
    assert end("moral").shapes["conjugate.run/visited"].points == approx(
        np.array([START, turn, (0, 0)]), abs=1e-7
    )


@pytest.mark.parametrize("start", [(10, 2), (3, -1), (-7, 0.4)])
@pytest.mark.parametrize("f", ["(x^2 + 10y^2)/2", "x^2 + x*y + 20y^2"])
def test_the_moral_holds_from_other_starts_and_in_other_valleys(f, start):
    assert descend(f, start, 1, 2, optimizer="cg").points[-1] == approx((0, 0), abs=1e-9)
    assert np.hypot(*descend(f, start, 1, 2, line_search="exact").points[-1]) > 0.1


@pytest.mark.parametrize("edit", [("RATE = 0.78", "RATE = 0.6"), ("SHARE = 0.25", "SHARE = 0.0001")])
def test_numbers_that_spoil_the_story_are_not_told_it(lesson, edit):
    assert not tells_its_story(lesson("line_search", edit), "line_search")
