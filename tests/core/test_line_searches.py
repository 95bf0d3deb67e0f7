"""Line searches, BFGS and conjugate gradients, against closed forms and SciPy."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize

from gd_core import InputError, Objective, Optimizer, descend, objective

pytestmark = pytest.mark.filterwarnings("error")

ROSENBROCK = "(1 - x)^2 + 100(y - x^2)^2"
LEARNING = [{"optimizer": "bfgs"}, {"optimizer": "cg"}]
SEARCHES = [*LEARNING, {"line_search": "exact"}, {"line_search": "backtracking"}]
WITH_STATE = [
    {"optimizer": "momentum", "line_search": "backtracking"},
    {"optimizer": "adam", "line_search": "exact"},
]


def quadratic(size, seed=0):
    """½(x − c)ᵀA(x − c) + 3, with curvatures from 1 to 100, and then A and c."""
    rng = np.random.default_rng(seed)
    axes, centre = np.linalg.qr(rng.normal(size=(size, size)))[0], rng.normal(size=size)
    matrix = axes * np.geomspace(1, 100, size) @ axes.T
    names = [f"x{i}" for i in range(size)]
    f = objective(
        lambda *x: (x - centre) @ matrix @ (x - centre) / 2 + 3, lambda *x: matrix @ (x - centre), names
    )
    return f, matrix, centre


def counted(formula):
    f, calls = objective(formula), []
    return objective(lambda *x: calls.append(x) or f.value(*x), f.gradient, f.variables), calls


def test_exact_steps_zigzag_as_in_the_textbook():
    # Boyd and Vandenberghe's example: from (γ, 1), each step multiplies by ±(γ − 1)/(γ + 1).
    run, t = descend("(x^2 + 10y^2)/2", (10, 1), 1, 60, line_search="exact"), np.arange(61)
    assert_allclose(run.points, np.column_stack([10 * (9 / 11) ** t, (-9 / 11) ** t]), rtol=1e-9)
    assert_allclose(run.rates, 2 / 11, rtol=1e-9)


def test_backtracking_takes_the_first_halving_that_meets_armijos_condition():
    run = descend(ROSENBROCK, (-1.2, 1), 1, 50, line_search="backtracking")
    for point, loss, g, rate in zip(run.points, run.losses, run.gradients, run.rates, strict=False):
        halved = (0.5**k for k in range(60))
        assert rate == next(
            r for r in halved if run.objective.value(*point - r * g) <= loss - 1e-4 * r * g @ g
        )


@pytest.mark.parametrize("seed", range(10))
def test_conjugate_gradients_end_a_quadratic_of_two_variables_in_two_steps(seed):
    f, _, centre = quadratic(2, seed)
    assert_allclose(descend(f, (3, -4), 1, 2, optimizer="cg").points[2], centre, atol=1e-11)


@pytest.mark.parametrize("method", [{"optimizer": "cg"}, {"optimizer": "bfgs", "line_search": "exact"}])
def test_on_a_quadratic_each_step_is_the_best_in_the_krylov_space(method):
    f, matrix, centre = quadratic(6)
    run, spanning = descend(f, np.zeros(6), 1, 5, **method), [matrix @ centre]
    for point in run.points[1:]:
        basis = np.linalg.qr(np.column_stack(spanning))[0]
        assert_allclose(point, basis @ np.linalg.solve(basis.T @ matrix @ basis, basis.T @ spanning[0]), 1e-9)
        spanning.append(matrix @ basis[:, -1])


def test_bfgs_updates_its_matrix_by_the_textbooks_formula():
    run, inverse = descend(ROSENBROCK, (-1.2, 1), 1, 15, optimizer="bfgs"), np.eye(2)
    moves, changes = np.diff(run.points, axis=0), np.diff(run.gradients, axis=0)
    for s, y, g, rate in zip(moves, changes, run.gradients, run.rates, strict=False):
        assert_allclose(s, -rate * inverse @ g, rtol=1e-9)
        left = np.eye(2) - np.outer(s, y) / (s @ y)
        inverse = left @ inverse @ left.T + np.outer(s, s) / (s @ y)


@pytest.mark.parametrize("method", LEARNING)
@pytest.mark.parametrize("size", [3, 10, 50])
def test_larger_quadratics(method, size):
    f, _, centre = quadratic(size)
    assert_allclose(descend(f, np.zeros(size), 1, 120, **method).points[-1], centre, atol=1e-6)


@pytest.mark.parametrize("method", LEARNING)
@pytest.mark.parametrize(
    ("formula", "start"),
    [
        *((ROSENBROCK, start) for start in [(-1.2, 1), (-3, -4), (2, 9), (0, 0)]),
        ("(1.5 - x + xy)^2 + (2.25 - x + xy^2)^2 + (2.625 - x + xy^3)^2", (1, 1)),
        ("exp(x + 3y - 0.1) + exp(x - 3y - 0.1) + exp(-x - 0.1)", (-1, 1)),
        ("-exp(-x^2 - 2y^2)", (2, 1)),
        (f"{ROSENBROCK} + (1 - y)^2 + 100(z - y^2)^2", (-1.2, 1, 0)),
    ],
)
def test_the_optimum_is_scipys(method, formula, start):
    f = objective(formula)
    best = minimize(lambda x: f.value(*x), start, jac=lambda x: np.array(f.gradient(*x)), tol=1e-12).x
    run = descend(f, start, 1, 500, **method)
    assert_allclose(run.points[-1], best, atol=1e-6)
    assert run.verdict == "converged"


@pytest.mark.parametrize("method", SEARCHES + WITH_STATE)
@pytest.mark.parametrize(
    ("formula", "start", "minimum"),
    [
        ("x ln x", 3, [1 / math.e]),
        ("x - ln x + y^2", (9, 1), [1, 0]),
        ("abs(x - 0.3)", 2, [0.3]),
        ("max(x, -3x)", -1.7, [0]),
        ("x^2 + 1e9", 1.3, [0]),
        ("x^2 - 2x + 1", -4.1, [1]),
        ("(x - 1)^2 + y^2", (1, 0), [1, 0]),
    ],
)
def test_long_after_arriving_it_rests_at_the_minimum(method, formula, start, minimum):
    run = descend(formula, start, 1, 600, **method)
    assert (run.steps, run.verdict) == (600, "converged")
    assert_allclose([run.points[-1], run.outcome.limit], [minimum] * 2, atol=1e-6)
    assert (np.diff(run.losses) <= 0).all()


@pytest.mark.parametrize("method", SEARCHES + WITH_STATE)
@pytest.mark.parametrize(("formula", "start"), [("x ln x", 3), ("abs(x - 0.3)", 2), ("x^2 - 2x + 1", -4.1)])
def test_a_run_at_rest_searches_no_more(method, formula, start):
    f, calls = counted(formula)
    run = descend(f, start, 1, 400, **method)
    calls.clear()
    run.continued(600)
    assert len(calls) <= 2 * 200


@pytest.mark.parametrize("method", SEARCHES)
def test_a_python_function_is_judged_in_few_calls(method):
    f, calls = counted(ROSENBROCK)
    assert descend(f, (-1.2, 1), 1, 10, **method).verdict == "converging"
    assert len(calls) < 6000


@pytest.mark.parametrize("method", SEARCHES)
@pytest.mark.parametrize(
    ("formula", "start"),
    [("x", 0), ("x + 0y", (1, 1)), ("x^2 - y^2", (2, 0.1)), ("exp(x)", 1), ("-ln x", 1), ("1/x", 1)],
)
def test_with_no_minimum_the_loss_falls_for_ever(method, formula, start):
    outcome = descend(formula, start, 1, 20, **method).outcome
    assert (outcome.verdict, outcome.loss_falls) == ("diverging", True)


@pytest.mark.parametrize("method", SEARCHES)
def test_a_search_never_leaves_the_domain(method):
    run = descend("sqrt(x)", 1, 1, 100, **method)
    assert run.steps == 100
    assert 0 <= run.points[-1, 0] < 1e-9


def test_a_search_that_jams_on_a_crease_has_not_converged():
    run = descend("abs(x) + 10abs(x - y)", (3, 2), 1, 50, line_search="exact")
    assert (run.losses[-1] > 1, run.verdict) == (True, "undecided")


def test_an_exact_search_does_not_land_beyond_a_hill_on_higher_ground():
    run = descend("sin(x) + (x - 100000)/2", 100_000, 1, 5, line_search="exact")
    assert run.losses[1] < run.losses[0]
    assert run.gradients[1, 0] == pytest.approx(0, abs=1e-9)


def test_the_rate_past_the_last_step_is_the_searchs():
    assert descend("3x^2", 1, 1, 0, line_search="exact").rate(0) == pytest.approx(1 / 6)


class Level(Objective):
    def value(self, *coords):
        return 0.0

    def gradient(self, *coords):
        return (0.0,) * len(coords)


def test_bfgs_refuses_more_parameters_than_its_matrix_can_hold():
    f = Level(variables=tuple(f"x{i}" for i in range(2001)), text="level")
    with pytest.raises(InputError, match="limit is 2,000 parameters, not 2,001"):
        descend(f, np.zeros(2001), 1, 1, optimizer="bfgs")


class Heavy(Optimizer):
    def step(self, slope, velocity, lr):
        return (velocity := 0.9 * velocity - lr * slope), velocity


@pytest.mark.parametrize(
    ("method", "cause"),
    [
        ({"line_search": "wolfe"}, "Choose from none, exact, backtracking"),
        ({"line_search": "exact", "schedule": "cosine"}, "a schedule has no effect"),
        ({"optimizer": "cg", "warmup": 5}, "search of cg .* a warm-up has no effect"),
        ({"optimizer": Heavy(), "line_search": "exact"}, "moves even at a rate of 0"),
    ],
)
def test_what_has_no_meaning_is_refused(method, cause):
    with pytest.raises(InputError, match=cause):
        descend("x^2", 1, 1, 5, **method)
