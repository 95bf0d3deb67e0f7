"""Logistic losses far out in their tails, and slopes where the arguments of max and min tie."""

from itertools import permutations

import numpy as np
import pytest
import sympy
from numpy.testing import assert_allclose

from gd_core import objective

x, y = sympy.symbols("x y", real=True)
TAILS = [
    *("-log(1-sigmoid(x))", "-log(sigmoid(x))", "-ln(-sigmoid(2*x)+1)", "-log(1-1/(1+exp(-x)))"),
    *("-log(exp(x)/(1+exp(x)))", "-log(1-exp(x)/(exp(x)+1))", "log(1+exp(x))", "log(1+exp(x))-x"),
    *("-x+log(exp(x)+1)", "log(2+3*exp(x))", "log(1+2^x)", "log(1+1/exp(x))", "(sigmoid(x)-1)^2"),
    *("log(exp(x)+exp(y))", "log(exp(x)+exp(y))-x", "-log(exp(x)/(exp(x)+exp(y)))"),
    *("-log(sigmoid(x)*(1-sigmoid(y)))", "log(1-tanh(x))", "log(1+tanh(x))", "log(cosh(x))"),
    "(-1+sigmoid(x))^2",
]


def ours_and_exact(typed, point):
    """The value, gradient and Hessian. SymPy's are of the formula as typed, to a thousand digits."""
    f = objective(typed, variables=["x", "y"])
    exact = sympy.sympify(typed, {"x": x, "y": y, "sigmoid": lambda u: 1 / (1 + sympy.exp(-u))})
    slopes = [exact.diff(x), exact.diff(y)]
    parts = [exact, *slopes, *(slope.diff(v) for slope in slopes for v in (x, y))]
    at = {x: sympy.Float(point[0], 1000), y: sympy.Float(point[1], 1000)}
    assert f.values(*point) == pytest.approx(f.value(*point), rel=1e-12, abs=0)
    ours = [f.value(*point), *f.gradient(*point), *f.hessian(*point).ravel()]
    return ours, [float(part.xreplace(at)) for part in parts]


@pytest.mark.parametrize("typed", TAILS)
def test_logistic_losses_keep_their_digits_in_the_tails(typed):
    for first in (-800, -46, -44, 0.3, 44, 46, 800):
        assert_allclose(*ours_and_exact(typed, (first, -2)), rtol=1e-11, atol=1e-300, err_msg=str(first))


@pytest.mark.parametrize("point", [(900, 901), (-900, 3), (0.2, -0.4)])
def test_log_sum_exp_of_three(point):
    assert_allclose(*ours_and_exact("log(exp(x) + exp(y) + exp(x - y))", point), rtol=1e-11, atol=1e-15)


def test_the_tails_reach_past_any_float_type():
    assert objective("-log(1-sigmoid(x))").evaluator()(1e6) == (1e6, 1)
    assert objective("log(e^x + e^-x)").evaluator()(-1e6) == (1e6, -1)
    assert objective("log(cosh(x))").values([1e6]) == pytest.approx(1e6 - np.log(2), rel=1e-15)


def test_a_stable_form_keeps_the_domain():
    for typed in ("log(exp(sqrt(x)))", "log(1 + exp(ln x)) - ln x", "log(sigmoid(x) - 1)", "log1p(x)"):
        assert np.isnan([objective(typed).value(-1), objective(typed).values(-1)]).all()


@pytest.mark.parametrize(
    ("name", "arguments", "slope"),
    [
        ("max", ("0", "x", "-x"), 0),
        ("min", ("0", "x", "-x"), 0),
        ("max", ("0", "x", "3x"), 1.5),
        ("max", ("x", "x", "0"), 0.5),
        ("min", ("0.1x", "0.2x", "-0.3x", "x + 1"), (0.2 - 0.3) / 2),
    ],
)
def test_the_slope_at_a_tie_is_the_mean_of_the_two_sides_in_any_order(name, arguments, slope):
    for first, *others in permutations(arguments):
        rest = ", ".join(others)
        for typed in (f"{name}({first}, {rest})", f"{name}({name}({rest}), {first})"):
            assert objective(typed).gradient(0) == (slope,), typed


def test_the_greatest_of_three_has_its_own_derivatives():
    f = objective("max(x^3 y, y^2, 1)")
    assert (f.gradient(2, 3), f.hessian(2, 3).tolist()) == ((36, 8), [[36, 12], [12, 0]])
    assert (f.gradient(0, 3), f.hessian(0, 3).tolist()) == ((0, 6), [[0, 0], [0, 2]])
    assert f.values([2, 0, 0], [3, 3, 0]).tolist() == [24, 9, 1]
    assert objective("max(x, 2x, -e^x)").gradient(800) == (2,)  # the loser overflows
