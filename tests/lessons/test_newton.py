"""What the newton lesson shows and says. On x³ − 3x, Newton's step is x ← (x + 1/x)/2."""

import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story
from displayed_maths import false_statements
from pytest import approx

HESSIAN, START = np.array([[2, -2], [-2, 6]]), np.array([-5, -1])


def end(beat):
    return beat_ends("newton")[beat]


def steps_in_the_valley(rate, hessian, start=START):
    curvatures, axes = np.linalg.eigh(hessian)
    gaps = (1 - rate * curvatures) ** np.arange(200)[:, None] * (start @ axes)
    return int((np.linalg.norm(gaps, axis=1) > 0.3).sum())


def test_the_parabola_and_its_jump():
    xs, heights = end("lowest").shapes["plot.parabola/parabola"].points.T
    assert heights == approx(18 + 24 * (xs - 3) + 9 * (xs - 3) ** 2)
    assert end("lowest").shapes["plot.vertex/vertex"].at == approx((5 / 3, 2))
    assert end("lowest").shapes["plot.tangent/tangent"].slope == 0
    assert end("jump").shapes["plot.ball0/ball"].at[0] == approx(5 / 3)


def test_the_slope_runs_out_after_slope_over_curvature():
    values, shapes, _ = end("lowest")
    assert values == {"slope": 24, "curvature": 18}
    assert dict(shapes["panel.zero/zero"].content.values) == {"g": 24, "h": 18}
    assert np.array(shapes["slopes.line/slope"].points) == approx(np.array([(3, 24), (3 - 24 / 18, 0)]))


def test_the_bracket_spans_the_distance_left():
    assert np.ptp(np.array(end("again").shapes["plot.distance/bracket"].points)[:, 0]) == approx(2 / 15, 1e-4)


def test_the_distance_shrinks_faster_and_faster():
    gaps = np.array([end("faster").shapes[f"panel.distances/gap{step}"].content.value for step in range(6)])
    assert gaps[1:] == approx(gaps[:-1] ** 2 / (2 + 2 * gaps[:-1]), rel=1e-4)
    zeros = [end("faster").shapes[f"panel.distances/zeros{step}"].content.value for step in (3, 4, 5)]
    assert (
        zeros == [len(digits := f"{gap:.15f}"[2:]) - len(digits.lstrip("0")) for gap in gaps[3:]] == [2, 4, 9]
    )
    assert np.log(gaps[3:]) / np.log(gaps[2:-1]) == approx(2, abs=0.45)
    assert (np.diff(gaps[1:] / gaps[:-1]) < 0).all()


@pytest.mark.parametrize("x", [0.7, 1.5, 2.5, 4])
def test_from_other_starts_too_the_gap_is_about_squared(x):
    gaps = [abs((x := (x + 1 / x) / 2) - 1) for _ in range(4)]
    assert gaps[-1] == approx(gaps[-2] ** 2 / 2, rel=0.1)


def test_small_curvature_throws_the_ball_higher():
    x = (0.2 + 1 / 0.2) / 2
    assert end("flung").shapes["plot.again/ball"].at == approx((x, x**3 - 3 * x))
    assert x**3 - 3 * x > 0.2**3 - 3 * 0.2


def test_negative_curvature_leads_to_the_maximum():
    assert end("cap").values == {"x": -0.5, "curvature": -3}
    assert end("uphill").shapes["panel.jumps/x1"].content.value == approx(-1.25)
    for name in ("plot.again/ball", "plot.top/level"):
        assert end("uphill").shapes[name].at == approx((-1, 2), abs=1e-3)


@pytest.mark.parametrize(("count", "times"), [("steps", 1), ("more", 5)])
def test_no_rate_does_better_in_either_valley(count, times):
    curvatures, axes = np.linalg.eigh(HESSIAN)
    hessian = axes * curvatures * (1, times) @ axes.T
    rates = np.linspace(0.01, 0.999, 500) * 2 / (times * curvatures[1])
    assert end("exact").values[count] == min(steps_in_the_valley(rate, hessian) for rate in rates)
    assert min(steps_in_the_valley(rate, hessian, np.array([3, 3])) for rate in rates) > 5 * times


def slopes(x, y):
    return np.array([2 * x - 2 * y, 6 * y - 2 * x])


def test_the_hessian_is_the_change_in_the_slopes():
    for row, column in np.ndindex(2, 2):
        entry = end("hessian").shapes[f"entries/value{row}{column}"].content
        change = slopes(*START + np.eye(2)[column]) - slopes(*START)
        assert float(entry.text[0] + "1") * dict(entry.values)["size"] == change[row]


def test_the_lines_of_zero_slope_cross_at_the_bottom():
    shapes = end("both").shapes
    for row in range(2):
        assert [slopes(*at)[row] for at in shapes[f"plot.level{row}/line"].points] == approx([0, 0], abs=1e-9)
        assert shapes[f"equations/slope{row}"].content.value == slopes(*START)[row]
    assert dict(sum((shapes[f"plot.deltas/{name}"].content.values for name in "xy"), ())) == approx(
        {"dx": 5, "dy": 1}
    )
    assert shapes["plot.probe/probe"].at == approx((0, 0), abs=1e-9)
    assert end("exact").shapes["plot.newton/ball"].at == approx((0, 0), abs=1e-9)


def test_both_gauges_read_zero_at_the_crossing():
    assert [end("lines").shapes[f"gauges/{name}part1"].content.value for name in "xy"] == [0, 0]


def test_the_cost_is_the_square():
    assert end("price").shapes["cost/curvaturespart0"].content.value == 10**12
    assert dict(end("price").shapes["cost/memory"].content.values) == {"size": np.dtype(float).itemsize}


@pytest.mark.parametrize(
    "edit",
    [
        ("start=3,", "start=-3,"),
        ("start=0.2", "start=0.8"),
        ("start=-0.5", "start=0.5"),
        ("- 2x y", "- 0.1x y"),
    ],
)
def test_other_numbers_get_no_false_story(lesson, edit):
    assert not tells_its_story(lesson("newton", edit), "newton")


def meanings(board, layer, text, t):
    if not hasattr(board, "objective"):
        dx, dy = -START
        return {"Delta x": dx, "Delta y": dy}, {}
    x = board.run.points[t, 0]
    landing = x - 0.1 * (3 * x * x - 3) if "eta thin" in text else (x + 1 / x) / 2
    return {"x": x, "Delta x": landing - x, "eta": 0.1, "g": 3 * x * x - 3, "f''": 6 * x}, {"x": landing}


def test_every_formula_is_true(lesson):
    assert false_statements(lesson("newton"), meanings) == []


def test_a_rule_with_the_wrong_sign_is_caught(lesson):
    [(text, _)] = false_statements(lesson("newton", ("(x) - {RATIO}", "(x) + {RATIO}")), meanings)
    assert "<-" in text
