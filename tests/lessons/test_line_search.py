"""What `line_search` says and draws, against closed forms on its quadratic."""

import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story
from pytest import approx

from gd_core import descend

CURVATURES, START = np.array([1, 10]), np.array([10, 1])
HOP = START * (1 - 0.195 * CURVATURES) ** 9


def end(beat):
    return beat_ends("line_search")[beat]


def said(beat, name):
    return dict(end(beat).shapes[name].content.values)


def counts(beat, lane):
    shapes = [shape for name, shape in end(beat).shapes.items() if name.startswith(f"headings.{lane}/")]
    return [shape.content.value for shape in shapes if hasattr(shape.content, "value")]


def loss(at):
    return CURVATURES @ np.square(at) / 2


def along(rate, at=START):
    return loss(at - rate * CURVATURES * at)


def backtrack(first, share):
    points = [START]
    while np.hypot(*(at := points[-1])) > 0.2:
        rate, g = first, CURVATURES * at
        while along(rate, at) >= loss(at) - share * rate * g @ g:
            rate /= 2
        points.append(at - rate * g)
    return np.array(points)


def test_the_first_search_halves_twice():
    assert end("bold").shapes["chart.trials/cross0"].at == approx((0.78, along(0.78)))
    assert end("halve").shapes["chart.trials/cross1"].at == approx((0.39, along(0.39)))
    assert end("halve").shapes["chart.ball/ball"].at == approx((0.195, along(0.195)))
    assert along(0.78) > along(0.39) > along(0) > along(0.195)


def test_a_run_that_accepts_any_fall_hops_between_the_walls():
    points = backtrack(0.78, 0)
    assert end("stall").shapes["lax.run/visited"].points == approx(points)
    assert points[:, 1] == approx((-0.95) ** np.arange(len(points)))
    assert [said("stall", f"search/rate{index}")["lr"] for index in range(3)] == approx([0.78, 0.39, 0.195])
    assert counts("stall", "lax") == [3 * (len(points) - 1), len(points) - 1]


def test_the_wasted_hop_fails_and_its_half_passes():
    predicted, actual = 0.195 * np.sum((CURVATURES * HOP) ** 2), loss(HOP) - along(0.195, HOP)
    assert said("armijo", "chart.fall/name")["fall"] == approx(predicted)
    assert said("armijo", "chart.actual/name")["fall"] == approx(actual)
    assert said("armijo", "chart.demanded/name")["fall"] == approx(predicted / 4)
    assert 0 < actual < predicted / 10
    rates, changes = end("passes").shapes["chart.short/passing"].points.T
    assert changes[-1] == approx(-predicted / 4 * rates[-1] / 0.195)
    assert end("passes").shapes["chart.ball/ball"].at == approx((0.0975, changes.min()), rel=0.01)


def test_armijos_condition_saves_steps():
    points = backtrack(0.78, 0.25)
    assert end("afresh").shapes["strict.run/visited"].points == approx(points)
    rates = 1 - points[1:, 0] / points[:-1, 0]
    assert counts("afresh", "strict") == approx([np.sum(1 + np.log2(0.78 / rates)), len(rates)])
    assert end("afresh").shapes["strict.marks/cross"].at == approx(backtrack(0.78, 0)[5])


@pytest.mark.parametrize("share", [0.1, 0.25, 0.4])
def test_it_guards_against_every_awkward_first_rate(share):
    firsts = np.linspace(0.405, 0.795, 40)
    assert max(len(backtrack(first, share)) for first in firsts) < 25
    assert max(len(backtrack(first, 0)) for first in firsts) > 100


def test_with_a_typical_first_rate_the_two_runs_are_much_alike():
    lax, strict = (
        np.median([len(backtrack(first, c)) for first in np.linspace(0.5, 1, 41)]) for c in (0, 0.25)
    )
    assert lax == approx(strict, rel=0.2)


def test_the_lowest_point_leaves_the_worse_next_line():
    def miss(lane):
        arrow = end("ahead").shapes[f"{lane}.picked/next"]
        way, downhill = np.subtract(arrow.end, arrow.start), -CURVATURES * arrow.start
        assert way / np.hypot(*way) == approx(downhill / np.hypot(*downhill))
        return np.degrees(np.arccos(-way @ arrow.start / np.hypot(*way) / np.hypot(*arrow.start)))

    assert miss("strict") < 5 < 35 < miss("exact")


def test_exact_searches_turn_right_angles_and_keep_a_fixed_share_of_the_loss():
    points = end("zigzag").shapes["exact.run/visited"].points
    steps = np.diff(points, axis=0)
    assert (steps[1:] * steps[:-1]).sum(axis=1) == approx(0, abs=1e-6)
    assert [loss(at) for at in points] == approx(55 * (9 / 11) ** (2 * np.arange(len(points))))
    assert np.hypot(*points[-1]) <= 0.2 < np.hypot(*points[-2])
    assert end("zigzag").values == {"steps": len(steps), "left": 67}


def test_the_share_from_the_gradients_aims_at_the_minimum():
    turn = START - 2 / 11 * CURVATURES * START
    share = np.sum((CURVATURES * turn) ** 2) / np.sum((CURVATURES * START) ** 2)
    assert said("mix", "conjugate.mix/last")["share"] == said("leap", "share/share")["share"] == approx(share)
    x, y = end("mix").shapes["conjugate.mix/sum"].end
    assert end("mix").shapes["conjugate.mix/probe"].at == approx((0, 0), abs=1e-6)
    assert y / x == approx(turn[1] / turn[0])
    assert end("moral").shapes["conjugate.run/visited"].points == approx(
        np.array([START, turn, (0, 0)]), abs=1e-7
    )


@pytest.mark.parametrize("start", [(10, 2), (3, -1), (-7, 0.4)])
@pytest.mark.parametrize("f", ["(x^2 + 10y^2)/2", "x^2 + x*y + 20y^2"])
def test_the_moral_holds_from_other_starts_and_in_other_valleys(f, start):
    assert descend(f, start, 1, 2, optimizer="cg").points[-1] == approx((0, 0), abs=1e-9)
    assert np.hypot(*descend(f, start, 1, 2, line_search="exact").points[-1]) > 0.1


@pytest.mark.parametrize("edit", [("RATE = 0.78", "RATE = 0.68"), ("SHARE = 0.25", "SHARE = 0.0001")])
def test_numbers_that_spoil_the_story_are_not_told_it(lesson, edit):
    assert not tells_its_story(lesson("line_search", edit), "line_search")
