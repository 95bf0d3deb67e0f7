"""Verdicts of runs whose fate is known in closed form."""

import math
import re

import pytest
from numpy.testing import assert_allclose

from gd_core import descend

HUMP = "0.1x^2 + sqrt(1 + x^2)"
WELLS = "(x+2)(x+1)(x-1)(x-2)"
ROSENBROCK = "(1-x)^2 + 100(y-x^2)^2"

# formula, start, rate, steps, verdict
PLAIN = [
    ("x ln(x)", 2, 2, 10, "left_domain"),
    ("sqrt(x)", 4, 1, 30, "left_domain"),
    ("ln(x) + y^2", (1, 1), 0.2, 20, "left_domain"),
    ("x^2", -10, 1.15, 10, "diverging"),
    ("x^2", -10, 1.15, 3000, "diverging"),
    ("x^2", -10, 1.000001, 10, "diverging"),
    ("x", 0, 0.1, 20, "diverging"),
    ("x^3", -1, 0.01, 5, "diverging"),
    ("exp(x)", 0, 0.1, 20, "diverging"),
    ("exp(-x^2)", 1, 0.1, 20, "diverging"),
    ("log(1 + exp(x))", 1, 0.5, 20, "diverging"),
    ("1/x", 1, 0.1, 20, "diverging"),
    ("-ln(x)", 1, 0.1, 20, "diverging"),
    ("(sigmoid(x) - 1)^2", 0, 1, 100, "diverging"),
    ("tanh(x)", 1, 0.1, 20, "diverging"),
    ("x + sin(x)/2", 0, 0.1, 20, "diverging"),
    ("exp(x^2)", 2, 0.1, 10, "diverging"),
    ("x^4 - 8x^3", -3, 0.1, 35, "diverging"),
    ("x^2 + abs(x)", 1, 1, 10, "diverging"),
    ("x^2 + y^2", (1, 1), 1.2, 30, "diverging"),
    ("x^2 - y^2", (-2, 0.001), 0.1, 20, "diverging"),
    ("x^2 + y", (1, 1), 0.1, 20, "diverging"),
    ("(x + 2y)^2 + x", (1, 1), 0.01, 20, "diverging"),
    ("abs(x) + y", (1, 1), 0.3, 20, "diverging"),
    ("exp(x) + y^2", (1, 1), 0.1, 20, "diverging"),
    ("exp(x + y) + (x - y)^2", (1, 0), 0.1, 20, "diverging"),
    (HUMP, -5, 10.5, 30, "diverging"),
    ("x^2", -3, 1, 10, "oscillating"),
    ("abs(x)", 1, 0.3, 20, "oscillating"),
    ("abs(x) + abs(y)", (1, 2), 0.3, 20, "oscillating"),
    ("x^2 + 0.00001y^2", (1, 1), 1, 20, "oscillating"),
    ("x^4/4 - x^2/2", 0.5, 1.6, 50, "oscillating"),
    (HUMP, -5, 4, 30, "oscillating"),
    ("x^2 - y^2", (-2, 0), 0.1, 20, "saddle"),
    ("x^2 - y^2", (-2, 0), 0.000001, 20, "saddle"),
    ("x y", (1, 1), 0.1, 20, "saddle"),
    ("x^2 - y^4", (1, 0), 0.1, 20, "saddle"),
    ("x^3 - 3x y^2", (0, 0), 0.1, 5, "saddle"),
    ("-x^2", 0, 0.1, 10, "saddle"),
    ("-x^4", 0, 0.1, 10, "saddle"),
    ("-abs(x)", 0, 0.1, 10, "saddle"),
    ("x^4 - 8x^3", -3, 0.001, 35, "plateau"),
    ("x^4 - 8x^3", -3, 0.001, 1000, "plateau"),
    ("x^4 - 8x^3", -3, 0.009, 10000, "plateau"),
    ("x^4 - 8x^3", -3, 0.01, 10, "plateau"),
    ("x^4 - 8x^3", 0, 0.01, 10, "plateau"),
    ("x^4 - 60x^3 - x + 1", -20, 0.0001, 1000, "plateau"),
    ("x^3", 1, 0.05, 50, "plateau"),
    ("x^3 - 3x^2 + 3x", 2, 0.05, 50, "plateau"),
    ("x^3 + y^2", (1, 1), 0.05, 50, "plateau"),
    ("-exp(-x^2)", 3, 0.1, 50, "plateau"),
    ("-exp(-x^2)", 6, 0.1, 50, "plateau"),
    ("-exp(-x^2)", 40, 0.1, 50, "plateau"),
    ("min(x^2, 1)", 3, 0.1, 10, "plateau"),
    ("x^4 - 8x^3", -3, 0.01, 35, "converged"),
    ("x^4 - 60x^3 - x + 1", -20, 0.0001, 3000, "converged"),
    ("1/x + x", 3, 0.5, 20, "converged"),
    ("x^2", 0, 0.1, 10, "converged"),
    ("x^2", 0, 5, 10, "converged"),
    ("x^4", 0, 0.1, 10, "converged"),
    ("max(0, 1 - x)", -1, 0.3, 20, "converged"),
    ("x^2", -3, 0.5, 1, "converged"),
    ("x^2", -10, 0.2, 200, "converged"),
    ("x^2", -10, 0.95, 200, "converged"),
    ("(x + y)^2", (1, 2), 0.1, 50, "converged"),
    ("(x^2 + y^2 - 1)^2", (1, 0.5), 0.05, 50, "converged"),
    ("(x y - 1)^2", (2, 1), 0.05, 80, "converged"),
    ("sin(7x) + 0.1x^2", 8, 0.01, 50, "converged"),
    (HUMP, -5, 0.8, 30, "converged"),
    (WELLS, -3, 0.001, 1000, "converged"),
    (WELLS, 3, 0.001, 1000, "converged"),
    (WELLS, -3, 0.075, 20, "converged"),
    ("x^2", -10, 0.1, 10, "converging"),
    ("x^2", -10, 0.95, 10, "converging"),
    ("x^2", -10, 0.999999, 10, "converging"),
    ("x^2", -10, 0.1, 0, "converging"),
    ("x^2", -3, 0.00001, 100000, "converging"),
    ("x^2", -3, 1e-9, 10, "converging"),
    ("x^4", 1, 0.1, 50, "converging"),
    ("x^10", 1, 0.01, 50, "converging"),
    ("x^4 - 4x^3 + 6x^2 - 4x", 2, 0.1, 50, "converging"),
    ("x^4 + y^4", (1, 2), 0.01, 50, "converging"),
    ("(x + y)^4 + (x - y)^2", (1, 0.5), 0.01, 50, "converging"),
    ("sqrt(1 + x^2)", 3, 2, 10, "converging"),
    ("abs(x)", 10, 0.00001, 10, "converging"),
    ("exp(-x) + 1e-30x^2", 0, 0.1, 10, "converging"),
    ("(x - 1000000)^2", 999997, 0.1, 20, "converging"),
    ("1e-9 x^2", 5, 1e8, 20, "converging"),
    (HUMP, -5, 0.05, 30, "converging"),
    (ROSENBROCK, (-1.2, 1), 0.001, 5000, "converging"),
    (ROSENBROCK, (-1.2, 1), 0.000001, 50, "converging"),
    ("x^2 + 10000y^2", (1, 1), 0.00009, 200, "converging"),
    ("tan(x)", 0, 0.1, 20, "undecided"),
    ("sin(x)", 1, 10, 20, "undecided"),  # a random walk, which is not bounded
    ("x^2", 3, 0, 10, "undecided"),
    ("sqrt(x)", 4, 0.1, 5, "undecided"),
    ("ln(abs(x))", 4, 0.00001, 5, "undecided"),
]


@pytest.mark.parametrize(("formula", "start", "lr", "steps", "verdict"), PLAIN)
def test_plain_descent(formula, start, lr, steps, verdict):
    assert descend(formula, start, lr, steps).verdict == verdict


@pytest.mark.parametrize(("factor", "constant", "shift"), [(1e-6, 1000, 0.3), (3e5, -7e8, -1000)])
@pytest.mark.parametrize(("formula", "start", "lr", "steps", "verdict"), PLAIN)
def test_scaling_and_shifting_change_nothing(formula, start, lr, steps, verdict, factor, constant, shift):
    moved = re.sub(r"(?<![a-z])x(?![a-z])", f"(x - {shift})", formula)
    start = (start[0] + shift, start[1]) if isinstance(start, tuple) else start + shift
    assert descend(f"{factor}*({moved}) + {constant}", start, lr / factor, steps).verdict == verdict


@pytest.mark.parametrize(
    ("optimizer", "formula", "start", "lr", "steps", "verdict"),
    [
        ("gd", "abs(x)", 1, 0.25, 10, "converged"),
        ("newton", "x", 0, 1, 5, "left_domain"),
        ("newton", "(x + y)^2", (1, 2), 1, 5, "left_domain"),
        ("newton", "x^2 + 4y^2", (-2, 1), 1, 1, "converged"),
        ("newton", "x^4", 1, 1, 5, "converging"),
        ("newton", "x^4", 1, 1, 2000, "converged"),
        ("newton", "x^2", 1, 2, 5, "oscillating"),
        ("newton", "x^2", 1, 0.00001, 5, "converging"),
        ("newton", "cos(x)", 0.5, 1, 5, "saddle"),
        ("newton", "x^2 - y^2", (1, 1), 1, 5, "saddle"),
        ("newton", "x^4 - 8x^3", -3, 1, 10, "plateau"),
        ("newton", "x^4/4 - x^2 + 2x", 0, 1, 10, "oscillating"),
        ("newton", "sqrt(1 + x^2)", 2, 1, 3, "diverging"),
        ("newton", "sqrt(1 + x^2)", 2, 1, 30, "diverging"),
        ("newton", "exp(x)", 0, 1, 10, "diverging"),
        ("newton", "-ln(x)", 1, 1, 10, "diverging"),
        ("momentum", "x^2", 1, 1.89, 10, "converging"),
        ("momentum", "x^2", 1, 1.91, 10, "diverging"),
        ("momentum", "x^2", 1, 0.1, 300, "converged"),
        ("nesterov", "-x - 1.5sin(x)", 0, 0.1, 5, "undecided"),  # it coasts over every dip
        ("gd", "x + 1.01sin(x)", 0.5, 3, 5, "converging"),  # it leaps over one, and is caught by the next
        ("newton", "x^3", -1, 0.01, 5, "plateau"),
        ("adam", "-exp(x)", 0, 0.5, 5, "diverging"),
        ("momentum", "x", 1, 0.1, 10, "diverging"),
        ("momentum", "x^4 - 8x^3", -3, 0.001, 500, "converged"),
        ("nesterov", "x^2", 1, 0.67, 10, "converging"),
        ("nesterov", "x^2", 1, 0.69, 10, "diverging"),
        ("adagrad", "x^2", 10, 0.01, 10, "converging"),
        ("adagrad", "x^2", 10, 1000, 1, "converging"),
        ("adagrad", "abs(x)", 1, 0.3, 10, "converging"),
        ("adagrad", "x", 10, 0.1, 10, "diverging"),
        ("adagrad", ROSENBROCK, (-1.2, 1), 0.1, 100, "converging"),
        ("rmsprop", "x^2", 3, 0.01, 10, "converging"),
        ("rmsprop", "x^2", 3, 0.1, 100, "converged"),
        ("rmsprop", "x^2", 3, 0.1, 5000, "oscillating"),
        ("rmsprop", "x^2 + y", (1, 1), 0.01, 10, "diverging"),
        ("adam", "x^2", 3, 0.1, 10, "converging"),
        ("adam", "x^2", 3, 0.00001, 10, "converging"),
        ("adam", "x^2", 3, 0.1, 400, "converged"),
        ("adam", "exp(x)", 3, 0.1, 10, "diverging"),
        ("adam", ROSENBROCK, (-1.2, 1), 0.01, 100, "converging"),
    ],
)
def test_other_optimisers(optimizer, formula, start, lr, steps, verdict):
    assert descend(formula, start, lr, steps, optimizer=optimizer).verdict == verdict


@pytest.mark.parametrize(
    ("formula", "start", "lr", "steps", "verdict"),
    [
        ("x^2", -10, 1.15, 4, "converging"),
        ("x^2", -10, 1.15, 20, "converged"),
        ("x^2", -10, 8, 5, "converging"),
        ("abs(x)", 1, 0.3, 20, "converging"),
        ("abs(x - 1) + abs(x + 2y)", (2, 1), 0.3, 20, "converging"),
        ("x", 0, 0.1, 10, "diverging"),
    ],
)
def test_with_decay(formula, start, lr, steps, verdict):
    assert descend(formula, start, lr, steps, decay=True).verdict == verdict


def test_a_plateau_knows_its_inflection_and_the_minimum_beyond():
    outcome = descend("x^4 - 8x^3", -3, 0.001, 35).outcome
    assert (outcome.limit, outcome.lower_ground, outcome.foreseen) == ((0,), (6,), False)


def test_a_plateau_with_no_stationary_point_has_no_limit():
    outcome = descend("x^4 - 60x^3 - x + 1", -20, 0.0001, 1000).outcome
    assert outcome.limit is None
    assert_allclose(outcome.lower_ground, [45 + 1 / 8100], rtol=1e-9)


def test_lower_ground_with_no_minimum_is_a_nearby_lower_point():
    (x,) = descend("x^3", 1, 0.05, 50).outcome.lower_ground
    assert -2 < x < -0.5


def test_limits():
    assert_allclose(descend(WELLS, -3, 0.001, 10).outcome.limit, [-math.sqrt(2.5)], rtol=1e-12)
    assert descend("x^4", 1, 0.1, 50).outcome.limit == (0,)
    assert descend(ROSENBROCK, (-1.2, 1), 0.001, 5000).outcome.limit == (1, 1)


def test_a_maximum_is_told_from_a_saddle():
    assert descend("-x^2", 0, 0.1, 10).outcome.is_maximum
    assert descend("-x^4 - y^4", (0, 0), 0.1, 10).outcome.is_maximum
    assert not descend("x^2 - y^2", (-2, 0), 0.1, 10).outcome.is_maximum


@pytest.mark.parametrize(
    ("formula", "start", "lr", "steps", "facts"),
    [
        ("x", 0, 0.1, 20, (True, False, False)),
        ("-x^2", 1, 1, 3000, (True, True, False)),
        ("x^2", -10, 1.15, 10, (False, False, False)),
        ("x^2", -10, 1.15, 3000, (False, True, False)),
        ("x^2 + 10y^2", (5, 1e-6), 0.11, 10, (False, False, True)),
    ],
)
def test_kinds_of_divergence(formula, start, lr, steps, facts):
    outcome = descend(formula, start, lr, steps).outcome
    assert (outcome.loss_falls, outcome.overflowed, outcome.foreseen) == facts


def test_periods():
    assert descend("x^2", -3, 1, 10).outcome.period == 2
    assert descend("abs(x)", 1, 0.3, 20).outcome.period == 2
    assert descend(HUMP, -5, 4, 30).outcome.period == 2
    # The logistic map x ← 3.5x(1 − x), whose cycle has four points, and at 3.9 is chaotic.
    assert descend("3.5x^3/3 - 1.25x^2", 0.3, 1, 200).outcome.period == 4
    chaos = descend("1.3x^3 - 1.45x^2", 0.3, 1, 200).outcome
    assert (chaos.verdict, chaos.period) == ("oscillating", None)


def test_a_cycle_not_yet_reached_is_foreseen():
    outcome = descend("abs(x)", 1, 0.3, 1).outcome
    assert (outcome.verdict, outcome.period, outcome.foreseen) == ("oscillating", None, True)


def test_why_a_run_left_the_domain():
    assert descend("x ln(x)", 2, 2, 10).outcome.undefined == "value"
    assert descend("sqrt(x)", 1, 2, 10).outcome.undefined == "slope"
    assert descend("x", 1, 1, 10, optimizer="newton").outcome.undefined == "hessian"


def test_overflow_in_a_python_function_is_not_a_hole_in_its_domain():
    run = descend(
        lambda x: x * x * x * x - 8 * x * x * x, -3, 0.1, 50, gradient=lambda x: 4 * x * x * (x - 6)
    )
    assert run.verdict == "diverging"


@pytest.mark.parametrize(
    ("lr", "steps", "decay", "verdict"),
    [
        (0.05, 3, False, "converging"),
        (0.00001, 100, False, "converging"),
        (0.05, 500, False, "oscillating"),
        (0.05, 500, True, "converging"),
        (1.2, 20, False, "diverging"),
    ],
)
def test_stochastic_descent(lr, steps, decay, verdict):
    def one_example(t, x):
        return (2 * (x - (-1, 2, 0, -2, 1)[t % 5]),)

    assert descend("x^2", 10, lr, steps, decay=decay, batches=one_example).verdict == verdict
