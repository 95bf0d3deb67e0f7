"""A Python function is called sparingly, and must still look and end as its formula does."""

import numpy as np
import pytest
from random_problems import Problems

from gd_core import descend, objective
from gd_core.geometry.contours import ContourGrid, choose_levels
from gd_core.geometry.window import Window
from gd_video import animate

ROSENBROCK = "(1 - x)^2 + 100(y - x^2)^2"


def in_python(formula, calls):
    f = objective(formula)

    def loss(*point):
        calls.append(point)
        return f.value(*point)

    return objective(loss, f.gradient, f.variables)


@pytest.mark.parametrize(
    ("formula", "lr", "most"),
    [("x^2 + 4y^2", 0.1, 15_000), ("max(0, -x - y)^2", 0.1, 20_000), (ROSENBROCK, 0.001, 50_000)],
)
def test_a_still_of_ten_steps_takes_few_calls(tmp_path, formula, lr, most):
    calls = []
    f = in_python(formula, calls)
    animate(
        lambda x, y: f.value(x, y),
        gradient=f.gradient,
        start=(-1.2, 1),
        lr=lr,
        steps=10,
        output=tmp_path / "a.png",
    )
    assert 1000 < len(calls) < most


@pytest.mark.parametrize("formula", [ROSENBROCK, "abs(x) + 2abs(y)", "sin(3x)cos(2y)"])
def test_its_contours_lie_on_the_true_levels(formula):
    """Each corner of a line is within a 300th of the window, about three pixels, of ground at its level."""
    f, python, window = objective(formula), in_python(formula, []), Window(-2, 2.2, -1, 2.1)
    levels = choose_levels(python, window).values
    assert len(levels) > 5
    nudges = window.width / 300 * np.mgrid[-1:1:5j, -1:1:5j].reshape(2, 1, -1)
    for level, line in zip(levels, ContourGrid(python, window, fine=True).lines(levels), strict=True):
        around = f.values(*(line[np.isfinite(line[:, 0])].T[:, :, None] + nudges))
        assert ((around.min(axis=1) <= level) & (level <= around.max(axis=1))).all()


def test_the_shorter_look_ahead_gives_the_formulas_verdict_or_none():
    problems, undecided = Problems(seed=11, count=80), 0
    for index in range(problems.count):
        arguments = problems.arguments(index)
        typed = descend(**arguments)
        python = descend(**arguments | {"f": in_python(arguments["f"], [])})
        assert python.verdict in (typed.verdict, "undecided"), arguments
        undecided += python.verdict != typed.verdict
    assert undecided <= 2
