"""The update rules, and the arithmetic that they show."""

import csv
import itertools
import math
import operator
import random
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pytest
import typst
from numpy.testing import assert_allclose

import gd_core
from gd_core import Optimizer, descend
from gd_core.optimizers import OPTIMIZERS, Adam, Momentum, Rule, make_optimizer


class Sign(Optimizer):
    def step(self, slope, state, lr):
        return -math.copysign(lr, slope), state


def torch_rows():
    """The rows are torch.optim 2.13's, in float64, with its defaults and momentum 0.9."""
    with Path(__file__).with_name("torch_optimizers.csv").open() as file:
        return list(csv.DictReader(file))


def test_every_row_of_torch_optim():
    assert {row["optimizer"] for row in torch_rows()} == set(OPTIMIZERS) - {"newton", "bfgs", "cg"}
    for row in torch_rows():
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


def read_typst(maths, values):
    """The value of Typst maths as a viewer reads it. It shares no code with the formula package."""
    code = (
        re.sub(r"\b(ball|slope)\(", "(", maths).replace("^", "**").replace("slash", "/").replace("dot", "*")
    )
    code = code.replace("lambda", "lambda_")
    code = re.sub(r"(?<=[\w)]) (?=[\w(])", " * ", code)
    return eval(code, {"sqrt": math.sqrt, "frac": operator.truediv, **values})


def evaluate(working, axis):
    """What the right side of a line's numbers comes to, and the result that is shown. A bare β is 0."""
    values = {name: v[axis] if isinstance(v, tuple) else v for name, v in working.values.items()}
    line = working.numbers.format(**{name: f"({v!r})" for name, v in values.items()})
    return read_typst(line.split("=")[-1].strip(), {"beta": 0}), values[working.result]


TORCH_DEFAULTS = {
    "gd": {},
    "momentum": {"beta": 0.9},
    "nesterov": {"beta": 0.9},
    "adagrad": {"epsilon": 1e-10},
    "rmsprop": {"beta": 0.99, "epsilon": 1e-8},
    "adam": {"beta_1": 0.9, "beta_2": 0.999, "epsilon": 1e-8},
    "adamw": {"beta_1": 0.9, "beta_2": 0.999, "epsilon": 1e-8, "lambda_": 0.01},
    "adadelta": {"beta": 0.9, "epsilon": 1e-6},
}


def follow_the_symbols(run, settings):
    """The last point of a student who works the displayed rule at every step, and reads nothing else."""
    coordinates = [{"x": x, "m": 0, "r": 0, "s": 0, "v": 0, "eta": run.lr, **settings} for x in run.points[0]]
    # ε is shown for a slope that is small enough for it to matter.
    lines = descend("1e-30x", 0, 1, 1, optimizer=run.optimizer).workings(0)
    for t in range(1, run.steps + 1):
        slopes = run.objective.gradient(*(names["x"] for names in coordinates))
        for (names, g), line in itertools.product(zip(coordinates, slopes, strict=True), lines):
            left, right = line.rule.format(x="x", g="g").split(" <- ")
            names[left.removeprefix("ball(").removesuffix(")")] = read_typst(right, {**names, "g": g, "t": t})
    return [names["x"] for names in coordinates]


def check_display_against_torch(name):
    rows = [row for row in torch_rows() if row["optimizer"] == name and row["step"] != "0"]
    assert rows
    for row in rows:
        run = descend(row["formula"], (-2, 1), float(row["lr"]), int(row["step"]), optimizer=name)
        expected = [float(row["x"]), float(row["y"])]
        assert_allclose(follow_the_symbols(run, TORCH_DEFAULTS[name]), expected, rtol=1e-9, err_msg="symbols")
        last_line = run.workings(run.steps - 1)[-1]
        assert_allclose(
            [evaluate(last_line, axis)[0] for axis in (0, 1)], expected, rtol=1e-5, err_msg="numbers"
        )


@pytest.mark.parametrize("name", TORCH_DEFAULTS)
def test_the_displayed_rule_gives_torchs_figures(name):
    check_display_against_torch(name)


@pytest.mark.parametrize("name", ["momentum", "adam"])
@pytest.mark.parametrize(("part", "fault"), [("rule", "symbols"), ("numbers", "numbers")])
def test_a_plus_in_the_displayed_rule_alone_is_caught(monkeypatch, name, part, fault):
    def with_a_plus(self, step):
        *others, last = Rule.workings(self, step)
        return (*others, replace(last, **{part: getattr(last, part).replace(" - ", " + ")}))

    monkeypatch.setattr(OPTIMIZERS[name], "workings", with_a_plus)
    with pytest.raises(AssertionError, match=fault):
        check_display_against_torch(name)


@pytest.mark.parametrize("name", ["momentum", "adam"])
def test_a_plus_in_the_equation_changes_the_run_and_the_screen_together(monkeypatch, name):
    *others, last = OPTIMIZERS[name].equations
    monkeypatch.setattr(OPTIMIZERS[name], "equations", (*others, last.replace("−", "+")))
    run = descend("x^2", 1, 0.1, 1, optimizer=name)
    line = run.workings(0)[-1]
    assert (run.points[1, 0] > 1, " + " in line.rule, " + " in line.numbers) == (True, True, True)
    with pytest.raises(AssertionError):
        check_display_against_torch(name)


def test_newtons_displayed_rule_is_herons_method_and_solves_a_bowl():
    (line,) = descend("x^3/3 - 2x", 1.5, 1, 1, optimizer="newton").workings(0)
    right = line.rule.format(x="x", g="g").split(" <- ")[1].replace("f''", "h")
    assert read_typst(right, {"x": 1.5, "eta": 1, "g": 0.25, "h": 3}) == pytest.approx(17 / 12)
    (line,) = descend("x^2 + 4y^2", (-2, 1), 1, 1, optimizer="newton").workings(0)
    right = line.rule.format(x="x", g="g").split(" <- ")[1]
    names = {"x": np.array([-2, 1]), "eta": 1, "g": np.array([-4, 8]), "H": np.array([2.0, 8.0])}
    assert read_typst(right, names).tolist() == [0, 0]


@pytest.mark.parametrize("optimizer", [*OPTIMIZERS, Sign()])
@pytest.mark.parametrize(
    ("formula", "start"),
    [("x^4 + x", 1), ("1e-9x^2", 5), ("x^2 + 4y^2 + xy", (-2, 1)), ("x^4 + y^2 + 2z^2 + yz", (1, 2, 3))],
)
def test_workings_come_to_the_next_point(optimizer, formula, start):
    run = descend(formula, start, 0.02, 200, optimizer=optimizer, decay=optimizer != "cg")
    for t in (0, 1, 2, 150):
        lines = run.workings(t)
        assert 1 <= len(lines) <= 4
        for axis in range(run.objective.dimension):
            for line in lines:
                computed, shown = evaluate(line, axis)
                assert computed == pytest.approx(shown, rel=1e-6, abs=0)
            assert evaluate(lines[-1], axis)[1] == run.points[t + 1, axis]


def test_the_workings_of_conjugate_gradients_and_bfgs_are_those_worked_by_hand():
    # On x² + 4y² + xy from (−2, 1), g is (−3, 6), and after an exact step of 1/6 it is (−3, −1.5).
    beta, direction, move = descend("x^2 + 4y^2 + xy", (-2, 1), 1, 2, optimizer="cg").workings(1)
    assert dict(beta.values) == pytest.approx({"top": 11.25, "bottom": 45, "share": 0.25})
    assert_allclose([direction.values["d"], direction.values["new_d"]], [(3, -6), (3.75, 0)], atol=1e-14)
    assert move.values["lr"] == pytest.approx(0.4)
    # In one variable, B is the move over the change in slope: from 1 to 0.5, the slope of x⁴/8 falls by 7/16.
    direction, _ = descend("x^4/8", 1, 1, 2, optimizer="bfgs").workings(1)
    assert direction.values["b"] == pytest.approx((8 / 7,))


def test_workings_are_typst():
    source = "#let ball(x) = x\n#let slope(x) = x\n"
    for optimizer in [*OPTIMIZERS, Sign()]:
        for formula, start in [("x^2", 1), ("1e-9x^2", 1), ("x^2 + y^2", (1, 1))]:
            run = descend(formula, start, 0.1, 2, optimizer=optimizer)
            for line in (*run.workings(0), *run.workings(1)):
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


class Noisy(Optimizer):
    """Descent on a slope with noise, which shows the slope that it used."""

    def __init__(self):
        self.generator, self.calls = random.Random(0), 0

    def step(self, slope, state, lr):
        self.calls += 1
        noisy = slope + self.generator.gauss(0, 1)
        return -lr * noisy, noisy

    def workings(self, step):
        return (step.working("ball({x}) <- ball({x}) - eta n", "ball({x}) - {lr} dot {n}", n=step.after),)


class NoisyMomentum(Momentum):
    generator = np.random.default_rng(0)

    def step(self, slope, state, lr):
        return super().step(slope + self.generator.normal(), state, lr)


@pytest.mark.parametrize("kind", [Noisy, NoisyMomentum])
def test_a_noisy_rule_shows_the_steps_that_it_took(kind):
    run = descend("x^2 + y^2", (3, 4), 0.1, 1200, optimizer=kind(), decay=True)
    for t, axis in itertools.product((0, 1, 511, 512, 513, 1199, 1200), (0, 1)):
        (line,) = run.workings(t)
        assert evaluate(line, axis) == pytest.approx((run.continued(1201).points[t + 1, axis],) * 2)


def test_showing_or_shortening_a_run_takes_no_step_again():
    rule = Noisy()
    run = descend("x^2", 3, 0.1, 700, optimizer=rule)
    for t in range(0, 700, 9):
        run.workings(t)
    assert run.continued(5).continued(700).points.tolist() == run.points.tolist()
    assert rule.calls == 700


def test_a_subclass_may_build_on_its_parents_step_or_stepper():
    class ByCoordinate(Adam):
        def step(self, slope, state, lr):
            return super().step(max(-1, min(slope, 1)), state, lr)

    class ByPoint(Adam):
        def stepper(self, f):
            adam = super().stepper(f)
            return lambda point, slopes, states, lr: adam(point, np.clip(slopes, -1, 1).tolist(), states, lr)

    # While the clipped slope stays at 1, each of Adam's steps is the rate.
    for rule in ByCoordinate(), ByPoint():
        run = descend("x^2 + y^2", (5, -7), 0.1, 10, optimizer=rule)
        assert_allclose(run.points[-1], (4, -6), rtol=1e-7)


def test_a_state_that_cannot_be_pickled_is_kept():
    class Counting(Optimizer):
        initial_state = staticmethod(lambda: 0)

        def step(self, slope, count, lr):
            return -lr * slope, lambda n=count() + 1: n  # noqa: B008

    assert descend("x^2", 1, 0.1, 1100, optimizer=Counting()).state(300)[0]() == 300


def test_a_new_optimiser_is_one_file(tmp_path):
    package = shutil.copytree(Path(gd_core.__file__).parent, tmp_path / "gd_core")
    (package / "optimizers" / "signum.py").write_text(
        "from gd_core.optimizers.equations import Rule\n"
        "class Signum(Rule):\n"
        "    rho = 0.5\n"
        "    equations = ('m ← ρm + g', 'x ← x − η sign(m)')\n",
        encoding="utf-8",
    )
    code = (
        "import gd_core; run = gd_core.descend('x^2', 1, 0.25, 2, optimizer='signum');"
        "print(run.points[2, 0], *(line.rule for line in run.workings(0)), sep='|')"
    )
    said = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert said.stdout.strip().split("|") == [
        "0.5",
        "m <- rho m + slope({g})",
        'ball({x}) <- ball({x}) - eta op("sign")(m)',
    ]
