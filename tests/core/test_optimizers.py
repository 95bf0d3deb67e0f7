"""The update rules, and the arithmetic that they show."""

import csv
import math
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
import typst
from numpy.testing import assert_allclose

from gd_core import Optimizer, descend, objective
from gd_core.optimizers import OPTIMIZERS, make_optimizer


class Sign(Optimizer):
    def step(self, slope, state, lr):
        return -math.copysign(lr, slope), state


def test_every_row_of_torch_optim():
    """The rows are torch.optim 2.13's, in float64, with its defaults and momentum 0.9."""
    with Path(__file__).with_name("torch_optimizers.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert {row["optimizer"] for row in rows} == set(OPTIMIZERS) - {"newton"}
    for row in rows:
        run = descend(row["formula"], (-2, 1), float(row["lr"]), int(row["step"]), optimizer=row["optimizer"])
        assert_allclose(run.points[-1], [float(row["x"]), float(row["y"])], rtol=1e-9)


def test_newton_has_its_closed_forms():
    assert_allclose(descend("x^4", 3, 1, 6, optimizer="newton").points[:, 0], 3 * (2 / 3) ** np.arange(7))
    heron = descend("x^3/3 - 2x", 1, 1, 3, optimizer="newton")
    assert_allclose(heron.points[:, 0], [1, 3 / 2, 17 / 12, 577 / 408])
    bowl = descend("1e200((x-1)^2 + 4y^2 + (x-1)y)", (-3, 2), 0.5, 2, optimizer="newton")
    assert_allclose(bowl.points, [[-3, 2], [-1, 1], [0, 0.5]], atol=1e-14)


def test_beta():
    assert descend("x", 0, 1, 3, optimizer="momentum", beta=0.5).points[:, 0].tolist() == [0, -1, -2.5, -4.25]
    assert_allclose(descend("x", 0, 1, 1, optimizer="RMSProp", beta=0.75).points[1], [-2])


def test_state_at_any_step():
    run = descend("3x + y", (0, 0), 1e-3, 1000, optimizer="adagrad")
    assert [run.state(t) for t in (0, 1, 128, 777)] == [(9 * t, t) for t in (0, 1, 128, 777)]
    assert_allclose(descend("x", 0, 1, 10, optimizer="momentum").state(4), [(1 - 0.9**4) / 0.1])


@pytest.mark.parametrize("name", ["gd", "momentum", "nesterov", "newton"])
def test_the_rate_limit_divides_settling_from_diverging(name):
    limit = make_optimizer(name).rate_limit(curvature=6)
    below, above = (descend("3x^2", 1, limit * k, 1000, optimizer=name).losses[-1] for k in (0.99, 1.01))
    assert below < 1e-3 < 1e3 < above


def evaluate(working, axis):
    """The right side of a line's numbers, read as a formula."""
    values = {name: v[axis] if isinstance(v, tuple) else v for name, v in working.values.items()}
    line = working.numbers.format(**{name: f"({v!r})" for name, v in values.items()}).split("=")[-1]
    line = re.sub(r"ball|slope", "", line).replace("dot", "*").replace(r"\/", "/")
    line = re.sub(r"frac\((.*), (.*)\)$", r"((\1)/(\2))", line)
    return objective(f"{line} + 0q").value(0), values[working.result]


@pytest.mark.parametrize("optimizer", [*OPTIMIZERS, Sign()])
@pytest.mark.parametrize(("formula", "start"), [("x^4 + x", 1), ("1e-9x^2", 5), ("x^2 + 4y^2 + xy", (-2, 1))])
def test_workings_come_to_the_next_point(optimizer, formula, start):
    run = descend(formula, start, 0.02, 200, optimizer=optimizer, decay=True)
    for t in (0, 1, 150):
        lines = run.workings(t)
        assert 1 <= len(lines) <= 4
        for axis in range(run.objective.dimension):
            for line in lines:
                computed, shown = evaluate(line, axis)
                assert computed == pytest.approx(shown, rel=1e-6, abs=0)
            assert evaluate(lines[-1], axis)[1] == run.points[t + 1, axis]


def test_workings_are_typst():
    source = "#let ball(x) = x\n#let slope(x) = x\n"
    for optimizer in [*OPTIMIZERS, Sign()]:
        for formula, start in [("x^2", 1), ("1e-9x^2", 1), ("x^2 + y^2", (1, 1))]:
            for line in descend(formula, start, 0.1, 2, optimizer=optimizer).workings(1):
                numbers = line.numbers.format(**dict.fromkeys(line.values, "1.5"))
                source += f"$ {line.rule.format(x='theta', g='nabla f')} quad {numbers} $\n"
    assert typst.compile(source.encode()).startswith(b"%PDF")


def test_a_users_optimiser():
    run = descend("x^2", 1, 0.3, 6, optimizer=Sign())
    assert_allclose(run.points[:, 0], [1, 0.7, 0.4, 0.1, -0.2, 0.1, -0.2])
    assert (run.optimizer.name, run.verdict) == ("sign", "oscillating")


def test_any_object_with_a_step_will_do():
    @dataclass(frozen=True)
    class Heavy:
        def step(self, slope, velocity, lr):
            velocity = 0.9 * velocity + slope
            return -lr * velocity, velocity

    ours, built_in = (descend("x^2", 1, 0.1, 20, optimizer=rule) for rule in (Heavy(), "momentum"))
    assert (ours.optimizer.name, ours.verdict) == ("heavy", "converging")
    assert_allclose(ours.points, built_in.points)


def test_a_users_rule_with_no_next_step_leaves_the_domain():
    class Normalised(Optimizer):
        def step(self, slope, state, lr):
            return -lr * slope / abs(slope), state

    run = descend("x^2", 1, 0.5, 10, optimizer=Normalised())
    assert (run.steps, run.verdict, run.outcome.undefined) == (2, "left_domain", "step")


def test_an_unknown_rule_is_not_assumed_to_arrive():
    class Tiring(Optimizer):
        def step(self, slope, t, lr):
            return -lr * slope / (t + 1) ** 2, t + 1

    assert descend("x^2", 1, 0.1, 10, optimizer=Tiring()).verdict == "undecided"


class Clipping:
    def step(self, slope, state, lr):
        return -lr * max(-1, min(slope, 1)), state


class Clipped(OPTIMIZERS["gd"]):
    step = Clipping.step


class MixedIn(Clipping, OPTIMIZERS["momentum"]):
    pass


@pytest.mark.parametrize("rule", [Clipped(), MixedIn()])
def test_a_subclass_that_changes_the_step_shows_arithmetic_that_adds_up(rule):
    (line,) = descend("x^2", -3, 0.1, 5, optimizer=rule).workings(0)
    assert evaluate(line, 0) == pytest.approx((-2.9, -2.9))
    # Its parent would diverge at this rate, but steps of at most 5 cannot.
    assert descend("x^2", -3, 5, 20, optimizer=rule).verdict == "oscillating"
