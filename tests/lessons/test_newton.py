"""What the newton lesson shows and says. On x³ − 3x, Newton's step is x ← (x + 1/x)/2."""

import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story
from displayed_maths import false_statements
from pytest import approx

HESSIAN, START = np.array([[10, -9], [-9, 10]]), np.array([-3, -2])


def end(beat):
    return beat_ends("newton")[beat]


def steps_on_the_curve(rates, start=3.0, near=0.001):
    """Plain descent's steps to the minimum at each rate, or 100."""
    x, steps = np.full(len(rates), start), np.zeros(len(rates))
    for _ in range(100):
        steps += np.abs(x - 1) > near
        x = (x - rates * (3 * x * x - 3)).clip(-9, 9)
    return steps


def steps_in_the_valley(rate, start=START):
    gaps = [np.linalg.matrix_power(np.eye(2) - rate * HESSIAN, t) @ start for t in range(100)]
    return int((np.linalg.norm(gaps, axis=1) > 0.01 * np.hypot(*start)).sum())


def test_the_parabola_and_its_jump():
    xs, heights = end("lowest").shapes["plot.parabola/parabola"].points.T
    assert heights == approx(18 + 24 * (xs - 3) + 9 * (xs - 3) ** 2)
    assert end("lowest").shapes["plot.vertex/vertex"].at == approx((5 / 3, 2))
    assert end("lowest").shapes["plot.tangent/tangent"].slope == 0
    assert end("jump").values == approx({"slope": 24, "curvature": 18, "next": 5 / 3})


def test_the_correct_digits_roughly_double():
    shown = np.array([end("again").shapes[f"panel.iterates/x{step}"].content.value for step in range(5)])
    assert shown[1:] == approx((shown[:-1] + 1 / shown[:-1]) / 2)
    digits = -np.log10(shown[2:] - 1)
    assert digits[1:] / digits[:-1] == approx([2, 2], abs=0.5)


def test_plain_descent_races_at_the_best_of_every_hundredth():
    steps = steps_on_the_curve(np.arange(1, 40) / 100)
    assert end("race").values == {"quick": 4, "slow": steps.min(), "distance": 0.001}
    assert (steps[end("rival").values["count"] :] == 100).all()


@pytest.mark.parametrize("start", [2.5, 3.0, 3.5])
def test_only_a_rate_that_lands_on_the_minimum_by_luck_beats_newton(start):
    x, newton = start, 0
    while x - 1 > 0.001:
        x, newton = (x + 1 / x) / 2, newton + 1
    rates = np.arange(1, 4000) / 10_000
    winners = rates[steps_on_the_curve(rates, start) < newton]
    assert 0 < len(winners) < 20
    assert start - winners * (3 * start**2 - 3) == approx(1, abs=0.02)


def test_negative_curvature_leads_to_the_maximum():
    assert end("cap").values == {"x": -0.5, "curvature": -3}
    assert end("uphill").shapes["plot.ball0/ball"].at == approx((-1, 2), abs=1e-3)


def test_no_rate_does_much_better_in_the_valley():
    said = end("valley").values["steps"]
    assert said == steps_in_the_valley(0.1)
    assert min(steps_in_the_valley(rate) for rate in np.linspace(0.08, 0.105, 51)) >= said - 1
    assert min(steps_in_the_valley(rate, np.array([-3, 0])) for rate in np.linspace(0.08, 0.105, 26)) > 35


def test_only_the_whole_hessian_finds_the_bottom():
    assert end("diagonal").shapes["plot.bowl/bottom"].at == approx(START - HESSIAN @ START / 10)
    shapes = end("hessian").shapes
    assert [[shapes[f"matrix.cells/value{i}{j}"].content.value for j in "01"] for i in "01"] == approx(
        HESSIAN
    )
    x, y = shapes["plot.bowl/contour"].points.T
    assert 5 * x * x - 9 * x * y + 5 * y * y == approx(11)
    assert end("leap").shapes["plot.newton/ball"].at == approx((0, 0), abs=1e-9)


def test_the_cost_is_the_square():
    assert end("cost").shapes["cost/curvatures_count"].content.value == end("cost").values["square"] == 10**6


@pytest.mark.parametrize(
    "edit", [("start=3,", "start=-3,"), ("start=-0.5", "start=0.5"), ("- 9x y", "- 0.1x y")]
)
def test_other_numbers_get_no_false_story(lesson, edit):
    assert not tells_its_story(lesson("newton", edit), "newton")


def meanings(board, layer, text, t):
    if "H^" in text:
        step = np.linalg.solve(HESSIAN, HESSIAN @ START)
        return {"x": -3, "y": -2, "rim(H^(-1)) thin slope(nabla f)": step}, {"x": 0, "y": 0}
    x = board.run.points[t, 0]
    landing = x - 0.1 * (3 * x * x - 3) if "eta thin" in text else (x + 1 / x) / 2
    # In the series, the move is any small one.
    move = landing - x if layer != "line" else 0.01 if "f''" in text else 1e-4
    known = {
        "x": x,
        "Delta x": move,
        "eta": 0.1,
        "f(x)": x**3 - 3 * x,
        "f'(x)": 3 * x * x - 3,
        "f''(x)": 6 * x,
    }
    return known | {"f(x + Delta x)": (x + move) ** 3 - 3 * (x + move)}, {"x": landing}


def test_every_formula_is_true(lesson):
    assert false_statements(lesson("newton"), meanings) == []


def test_a_rule_with_the_wrong_sign_is_caught(lesson):
    [(text, _)] = false_statements(lesson("newton", ("(x) - {RATIO}", "(x) + {RATIO}")), meanings)
    assert "<-" in text
