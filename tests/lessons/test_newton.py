"""What the newton lesson shows and says. On x³ − 3x, Newton's step is x ← (x + 1/x)/2."""

import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story
from displayed_maths import false_statements
from pytest import approx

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
    assert end("jump").values == approx({"slope": 24, "curvature": 18, "next": 5 / 3})


def test_the_correct_digits_roughly_double():
    shown = np.array([end("again").shapes[f"panel.iterates/x{step}"].content.value for step in range(6)])
    assert shown[1:] == approx((shown[:-1] + 1 / shown[:-1]) / 2)
    assert [end("again").shapes[f"panel.iterates/count{step}"].content.value for step in (3, 4, 5)] == [
        3,
        5,
        10,
    ]


@pytest.mark.parametrize("x", [0.7, 1.5, 2.5, 4])
def test_from_other_starts_too_the_gap_is_about_squared(x):
    gaps = [abs((x := (x + 1 / x) / 2) - 1) for _ in range(4)]
    assert gaps[-1] == approx(gaps[-2] ** 2 / 2, rel=0.1)


def test_a_small_curvature_throws_the_ball_uphill_and_it_comes_back():
    assert end("flat").values == approx({"x": 0.2, "curvature": 1.2})
    assert end("flat").shapes["plot.again/ball"].at == approx((1, -2), abs=0.01)


def test_a_saddle_attracts_it():
    assert end("saddle").shapes["saddle.step/ball"].at == approx((0, 0))


def test_negative_curvature_leads_to_the_maximum():
    assert end("cap").values == {"x": -0.5, "curvature": -3}
    assert end("uphill").shapes["plot.again/ball"].at == approx((-1, 2), abs=1e-3)


def test_no_rate_does_better_in_the_valley():
    rates = np.linspace(0.01, 0.27, 131)
    assert end("valley").values["steps"] == min(map(steps_in_the_valley, rates))
    assert min(steps_in_the_valley(rate, np.array([3, 3])) for rate in rates[90:]) > 15


def test_each_curvature_alone_misses_because_of_the_mixed_derivative():
    alone = START - HESSIAN @ START / HESSIAN.diagonal()
    assert end("alone").shapes["plot.newton/ball"].at == approx(alone)
    assert end("mixed").shapes["slice.curve/tangent"].slope == approx(-3 * (alone - START)[1])
    assert end("mixed").values == {"mixed": -3}


def test_the_whole_hessian_finds_the_bottom():
    shapes = end("hessian").shapes
    assert [[shapes[f"table.cells/value{i}{j}"].content.value for j in "01"] for i in "01"] == approx(HESSIAN)
    for axis, row in enumerate(HESSIAN):
        ends = np.array(end("lines").shapes[f"plot.zeros{axis}/zeros"].points)
        assert ends @ row == approx((0, 0), abs=1e-9)
    assert end("cross").values == approx({"dx": 7, "dy": 2})
    assert end("cross").shapes["plot.newton/ball"].at == approx((0, 0), abs=1e-9)


def test_the_cost_is_the_square():
    assert end("cost").shapes["cost/curvatures_count"].content.value == end("cost").values["square"] == 10**12


@pytest.mark.parametrize(
    "edit",
    [
        ("start=3,", "start=-3,"),
        ("start=-0.5", "start=0.5"),
        ("start=0.2", "start=0.8"),
        ("x^2 - y^2", "x^2 + y^2"),
        ("- 3x y", "- 0.1x y"),
    ],
)
def test_other_numbers_get_no_false_story(lesson, edit):
    assert not tells_its_story(lesson("newton", edit), "newton")


def meanings(board, layer, text, t):
    if board.objective.dimension == 2:
        step = np.linalg.solve(HESSIAN, HESSIAN @ START)
        slopes = HESSIAN @ START
        if layer == "compared.one":
            return {"Delta x": 5 / 3 - 3, "g": 24, "f''": 18}, {}
        dx, dy = -slopes / HESSIAN.diagonal() if layer.startswith("move") else -step
        return {"Delta x": dx, "Delta y": dy, "g": slopes, "rim(H^(-1)) thin slope(g)": step}, {}
    x = board.run.points[t, 0]
    landing = x - 0.1 * (3 * x * x - 3) if "eta thin" in text else (x + 1 / x) / 2
    # In the series, the move is any small one.
    move = landing - x if layer != "line" else 0.01 if "f''" in text else 1e-4
    known = {
        "x": x,
        "Delta x": move,
        "eta": 0.1,
        "f(x)": x**3 - 3 * x,
        "g": 3 * x * x - 3,
        "f''": 6 * x,
    }
    return known | {"f(x + Delta x)": (x + move) ** 3 - 3 * (x + move)}, {"x": landing}


def test_every_formula_is_true(lesson):
    assert false_statements(lesson("newton"), meanings) == []


def test_a_rule_with_the_wrong_sign_is_caught(lesson):
    [(text, _)] = false_statements(lesson("newton", ("(x) - {RATIO}", "(x) + {RATIO}")), meanings)
    assert "<-" in text
