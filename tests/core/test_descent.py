"""descend and Trace, against published tables and closed forms."""

import copy
import csv
import json
import math
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from gd_core import InputError, descend, objective


def test_every_row_of_the_course_tables():
    """The tables were printed by R, to seven digits or more."""
    with Path(__file__).with_name("course_tables.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 107
    for row in rows:
        run = descend(row["formula"], float(row["start"]), float(row["lr"]), int(row["step"]))
        assert_allclose(run.points[-1, 0], float(row["x"]), rtol=1e-6, atol=1e-7)
        if row["loss"]:
            assert_allclose(run.losses[-1], float(row["loss"]), rtol=1e-6, atol=1e-7)


def test_descent_on_a_parabola_is_geometric():
    run = descend("x^2", start=-10, lr=1.15, steps=10)
    expected = -10 * (1 - 2 * 1.15) ** np.arange(11)
    assert_allclose(
        np.column_stack([run.points, run.losses, run.gradients]).T, [expected, expected**2, 2 * expected]
    )


def test_decay():
    run = descend("x^2", -10, 1.15, 4, decay=True)
    assert_allclose(run.points[:, 0], [-10, 13, -8.1425, 2.67, -0.4005], atol=1e-4)
    assert run.rate(3) == 1.15 / 2


def test_a_run_stops_at_its_last_defined_point():
    run = descend("x ln(x)", 2, 2, 10)
    assert (run.steps, run.requested_steps) == (0, 10)
    assert_allclose(run.rejected_point, [-2 * math.log(2)])


def test_a_run_stops_before_overflow():
    run = descend("x^2", -10, 1.15, 3000)
    assert run.steps == math.floor(math.log(sys.float_info.max / 100, 1.69))
    assert np.isfinite(run.losses).all()
    assert_allclose(run.rejected_point, -1.3 * run.points[-1])


def test_json_is_strict_even_with_an_infinite_rejected_point():
    run = descend("1e300x", 0, 1e300, 3)
    assert run.rejected_point == (-math.inf,)
    data = json.loads(json.dumps(run.to_dict(), allow_nan=False))
    assert (data["verdict"], data["points"], data["rejected_point"]) == ("diverging", [[0]], [None])


def test_json_has_the_documented_keys():
    expected = {"optimizer": "gd", "lr": 1.15, "verdict": "diverging", "points": [[-10], [13]]}
    expected |= {"losses": [100, 169], "gradients": [[-20], [26]]}
    assert descend("x^2", -10, 1.15, 1).to_dict().items() >= expected.items()


@pytest.mark.parametrize("optimizer", ["gd", "momentum", "adam", "newton"])
@pytest.mark.parametrize("first", [0, 127, 128, 300, 900])
def test_a_continued_run_is_the_run_made_in_one_go(optimizer, first):
    def run(steps):
        return descend("x^4 + y^2 + xy", (1, 2), 0.01, steps, optimizer=optimizer, decay=True)

    assert_array_equal(run(first).continued(400).points, run(400).points)
    assert run(first).continued(200).continued(400).state(333) == run(333).state(333)


def test_cutting_a_stopped_run_short_forgets_the_stop():
    run = descend("sqrt(x)", 4, 1, 30)
    assert run.continued(3).rejected_point is None
    assert run.continued(3).continued(50).rejected_point == run.rejected_point


def test_a_trace_cannot_be_changed():
    run = descend("x^2", 1, 0.1, 3)
    for array in (run.points, run.losses, run.gradients):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0
    with pytest.raises(AttributeError):
        run.lr = 1
    assert copy.deepcopy(run) is run


def test_a_trace_can_go_to_another_process():
    run = descend("L(θ) = θ₁² + 4θ₂²", (-2, 1), 0.1, 3, optimizer="adam")
    copied = pickle.loads(pickle.dumps(run))
    assert copied.continued(9).to_dict() == run.continued(9).to_dict()


def test_batches_supply_the_gradients_but_not_the_losses():
    run = descend("x^2", 4, 0.5, 3, batches=lambda t, x: (t + 1,))
    assert run.points[:, 0].tolist() == [4, 3.5, 2.5, 1]
    assert run.gradients[:, 0].tolist() == [1, 2, 3, 4]
    assert run.losses.tolist() == [16, 12.25, 6.25, 1]


def test_tables():
    assert str(descend("x^2", -10, 1.15, 1)).splitlines() == [
        "x^2, gd, η = 1.15: diverging",
        "step    x  loss  slope",
        "   0  -10   100    -20",
        "   1   13   169     26",
    ]
    html = descend(objective(math.sin, math.cos, ["<b>"]), 1, 0.1, 5000)._repr_html_()
    assert html.count("<tr>") == 42
    assert "<td>5000</td>" in html
    assert "<b>" not in html


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"lr": -0.1}, "learning rate"),
        ({"lr": math.nan}, "learning rate"),
        ({"lr": math.inf}, "learning rate"),
        ({"lr": "fast"}, "learning rate"),
        ({"steps": 1_000_001}, "limit is 1,000,000"),
        ({"steps": -1}, "whole number"),
        ({"steps": 2.5}, "whole number"),
        ({"start": (1, 2)}, "needs one number"),
        ({"f": "x + y"}, "needs two numbers, for x and y"),
        ({"start": math.nan}, "finite"),
        ({"start": "left"}, "a number for each variable"),
        ({"f": "ln x", "start": -1}, "outside the domain"),
        ({"f": "sqrt x", "start": 0}, "slope of sqrt"),
        ({"f": "exp x", "start": 1000}, "overflows"),
        ({"optimizer": "adamm"}, "Did you mean adam"),
        ({"beta": 0.5}, "gd has no beta"),
        ({"optimizer": "momentum", "beta": 1}, "below 1"),
        ({"f": 3}, "must be a formula"),
        ({"f": math.sin}, "needs its gradient"),
        ({"gradient": math.cos}, "Only a Python function"),
        ({"f": lambda *xs: xs[0], "gradient": abs}, "no named argument"),
        ({"f": "x + y + z"}, "needs 3 numbers, for x, y and z"),
        ({"f": lambda x, y: x * y, "gradient": lambda x, y: y}, "must return 2"),
        ({"f": lambda v: v[0] ** 2, "gradient": lambda v: 2 * v}, "must each take"),
    ],
)
def test_bad_input_names_its_cause(changes, cause):
    with pytest.raises(InputError, match=cause):
        descend(**{"f": "x^2", "start": 1, "lr": 0.1, "steps": 5} | changes)


def test_a_python_function_runs_as_its_formula_does():
    def run(f, **more):
        return descend(f, (-2, 1), 0.5, 8, optimizer="newton", **more)

    ours = run(
        lambda a, b: a**4 + np.exp(a * b),
        gradient=lambda a, b: np.exp(a * b) * np.array([b, a]) + [4 * a**3, 0],
    )
    assert ours.objective.variables == ("a", "b")
    assert_allclose(ours.points, run("a^4 + exp(ab)").points, rtol=1e-6)


def test_a_python_function_is_undefined_where_it_raises_or_is_complex():
    assert_array_equal(objective(math.log, lambda x: 1 / x).values([-1, 1]), [np.nan, 0])
    assert descend(lambda x: x**0.5, 4, 1, 30, gradient=lambda x: 0.5 * x**-0.5).verdict == "left_domain"


@pytest.mark.parametrize(
    ("f", "gradient", "start"),
    [
        (lambda x: x**2, lambda x: x, 1),
        (lambda x: x**2, lambda x: -2 * x, 0),
        (lambda x: 1e-9 * x**2, lambda x: 2.01e-9 * x, 5),
        (lambda x: math.sqrt(x - 100), lambda x: 1 / math.sqrt(x - 100), 200),
        (lambda x, y: x**2 + 4 * y**2, lambda x, y: (8 * y, 2 * x), (2, 0.5)),
        (lambda x: abs(x - 10), lambda x: -1.0, 9),
    ],
)
def test_a_wrong_gradient_is_refused(f, gradient, start):
    with pytest.raises(InputError, match="gradient disagrees"):
        descend(f, start, 0.3, 10, gradient=gradient)


@pytest.mark.parametrize(
    "formula",
    [
        *(
            "|x|",
            "x^2 + 1e12",
            "sin(1e6x)",
            "1e-9x^2",
            "(x - 1e6)^2",
            "x^3",
            "exp(x^2)",
            "1/x",
            "sqrt(1 + x^2) - x",
        ),
        *(
            "x^4 - 4x^3 + 6x^2 - 4x + 1",
            "log(1 + x^2)",
            "1 - cos(x)",
            "x^2 + x/1e9",
            "max(0, 1 - x)",
            "tanh(x)",
        ),
    ],
)
def test_a_right_gradient_is_never_refused(formula):
    f = objective(formula)
    for start, lr, steps in [(1.3, 0.25, 4), (1, 0.1, 60), (-4, 0.3, 200), (1e-7, 1e-3, 5), (20, 1.1, 100)]:
        by_hand = descend(lambda x: f.value(x), start, lr, steps, gradient=f.gradient)
        assert_array_equal(by_hand.points, descend(f, start, lr, steps).points)


def test_a_trace_imports_nothing_heavy():
    code = "import sys, gd_core; gd_core.descend('x^2', 1, 0.1, 5).to_dict(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"manim", "scipy", "sympy"} & set(loaded.split())


@pytest.mark.parametrize(
    ("keyword", "value"), [("decay", lambda t: 1), ("decay", 0.99), ("decay", "no"), ("batches", 4)]
)
def test_a_setting_of_the_wrong_kind_is_not_taken_as_true(keyword, value):
    with pytest.raises(InputError, match=keyword):
        descend("x^2", 1, 0.1, 5, **{keyword: value})


@pytest.mark.parametrize(
    ("f", "start", "lr", "optimizer"),
    [("sqrt(1 + x^2)", -1, 1, "newton"), ("x^4", 0.1, 50, "gd"), ("x^4 + y^4", (0.1, -0.1), 50, "gd")],
)
def test_rounding_does_not_break_an_exact_cycle(f, start, lr, optimizer):
    """Each step takes the point to its negative, though the least error would grow at every step."""
    run = descend(f, start, lr, 1, optimizer=optimizer).continued(500)
    assert_allclose(run.points, np.outer((-1) ** np.arange(501), start), rtol=1e-14)
    assert (run.verdict, run.outcome.period) == ("oscillating", 2)


def test_a_start_just_inside_an_unstable_cycle_still_converges():
    assert descend("sqrt(1 + x^2)", -1 + 1e-12, 1, 60, optimizer="newton").verdict == "converged"
