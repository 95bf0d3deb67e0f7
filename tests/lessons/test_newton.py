"""What the newton lesson shows and says. On x³ − 3x, Newton's step is x ← (x + 1/x)/2."""

import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story
from displayed_maths import false_statements
from pytest import approx
from typst_reader import value_of

HESSIAN, START = np.array([[2, -3], [-3, 6]]), np.array([-7, -2])


def end(beat):
    return beat_ends("newton")[beat]


def steps_in_the_valley(rate, start=START):
    gaps = [np.linalg.matrix_power(np.eye(2) - rate * HESSIAN, t) @ start for t in range(100)]
    return int((np.linalg.norm(gaps, axis=1) > 0.5).sum())


def test_the_parabola_and_its_jump():
    xs, heights = end("lowest").shapes["plot.parabola/parabola"].points.T
    assert heights == approx(18 + 24 * (xs - 3) + 9 * (xs - 3) ** 2)
    assert end("lowest").shapes["plot.vertex/vertex"].at == approx((5 / 3, 2))
    assert end("lowest").shapes["plot.tangent/tangent"].slope == 0
    assert end("jump").shapes["plot.ball0/ball"].at[0] == approx(5 / 3)


def test_one_unit_takes_the_curvature_off_the_slope():
    values, shapes, _ = end("falls")
    assert values == {"slope": 24, "after": 6}
    assert shapes["plot.tangent/tangent"].at == approx((2, 3))
    assert shapes["plot.tangent/tangent"].slope == approx(6)
    assert [shapes[f"panel.working/part{index}"].content.value for index in (1, 3)] == approx([-1, 6])


def test_the_distance_shrinks_faster_and_faster():
    gaps = np.array([end("faster").shapes[f"panel.distances/gap{step}"].content.value for step in range(6)])
    assert gaps[1:] == approx(gaps[:-1] ** 2 / (2 + 2 * gaps[:-1]), rel=1e-4)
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
    assert end("uphill").shapes["plot.again/ball"].at == approx((-1, 2), abs=1e-3)


def test_no_rate_does_better_in_the_valley():
    rates = np.linspace(0.01, 0.27, 131)
    assert end("valley").values["steps"] == min(map(steps_in_the_valley, rates))
    assert min(steps_in_the_valley(rate, np.array([3, 3])) for rate in rates[90:]) > 15


def test_the_hessian_is_the_change_in_the_slopes():
    shapes = end("hessian").shapes
    for row, column in np.ndindex(2, 2):
        x, y = START + np.eye(2)[column]
        assert shapes[f"table.slopes/after{row}{column}"].content.value == (2 * x - 3 * y, 6 * y - 3 * x)[row]
        assert shapes[f"table.changes/value{row}{column}"].content.value == HESSIAN[row, column]


def test_the_move_that_levels_both_slopes_finds_the_bottom():
    values, shapes, _ = end("both")
    assert values == approx({"dx": 7, "dy": 2})
    for name, row in zip("xy", HESSIAN, strict=True):
        formula = shapes[f"table.predictions/formula {name}"].content
        side = value_of(formula.text, dict(formula.values), {"Delta x": 1, "Delta y": 5})
        assert side == approx(row @ np.add(START, (1, 5)))
        assert shapes[f"table.predictions/slope {name}"].content.value == 0
    assert end("exact").shapes["plot.newton/ball"].at == approx((0, 0), abs=1e-9)


def test_the_cost_is_the_square():
    assert end("cost").shapes["cost/curvatures_count"].content.value == end("cost").values["square"] == 10**12


@pytest.mark.parametrize(
    "edit",
    [
        ("start=3,", "start=-3,"),
        ("start=0.2", "start=0.8"),
        ("start=-0.5", "start=0.5"),
        ("- 3x y", "- 0.1x y"),
    ],
)
def test_other_numbers_get_no_false_story(lesson, edit):
    assert not tells_its_story(lesson("newton", edit), "newton")


def meanings(board, layer, text, t):
    if board.objective.dimension == 2:
        product = {"rim(H) vec(Delta x, Delta y)": HESSIAN @ (7, 2)}
        return product | {"Delta x": 7, "Delta y": 2, "g": HESSIAN @ START}, {}
    x = board.run.points[t, 0]
    landing = x - 0.1 * (3 * x * x - 3) if "eta thin" in text else (x + 1 / x) / 2
    return {"x": x, "Delta x": landing - x, "eta": 0.1, "g": 3 * x * x - 3, "f''": 6 * x}, {"x": landing}


def test_every_formula_is_true(lesson):
    assert false_statements(lesson("newton"), meanings) == []


def test_a_rule_with_the_wrong_sign_is_caught(lesson):
    [(text, _)] = false_statements(lesson("newton", ("(x) - {RATIO}", "(x) + {RATIO}")), meanings)
    assert "<-" in text
