"""BFGS and conjugate gradients, which learn a better direction from the gradients that they have seen."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gd_core.objective import Array, Objective, Point
from gd_core.optimizers.base import Optimizer, States, Step, StepFunction, Working


class Memory(NamedTuple):
    """What a step leaves for the next. `learnt` is BFGS's matrix, or the β of conjugate gradients."""

    point: Array
    gradient: Array
    direction: Array
    learnt: Array | float


class _AlongDirection(Optimizer, ABC):
    """x ← x + ηd, where a line search chooses η."""

    natural_rate = 1.0
    has_large_state = True

    @abstractmethod
    def direction(self, point: Array, gradient: Array, last: Memory | None) -> tuple[Array, Array | float]:
        """d, and what was learnt to find it. With no last step, d is −g."""

    @abstractmethod
    def direction_workings(self, step: Step, last: Memory | None, now: Memory) -> tuple[Working, ...]:
        """The lines that lead to d."""

    def stepper(self, f: Objective) -> StepFunction:
        def advance(point: Point, slopes: Point, states: States, lr: float) -> tuple[Point, States]:
            x, g, last = np.array(point), np.array(slopes), _memory(states)
            direction, learnt = self.direction(x, g, last)
            # It starts afresh when what it has learnt leads uphill, or led nowhere.
            if last and (not -math.inf < direction @ g < 0 or np.array_equal(x, last.point)):
                direction, learnt = self.direction(x, g, None)
            return tuple((x + lr * direction).tolist()), Memory(x, g, direction, learnt)

        return advance

    def workings(self, step: Step) -> tuple[Working, ...]:
        if (now := _memory(step.after)) is None:
            return super().workings(step)
        move = step.working(
            "ball({x}) <- ball({x}) + eta d", "ball({x}) + {lr} dot {d}", d=_point(now.direction)
        )
        return (*self.direction_workings(step, _memory(step.before), now), move)


@dataclass(frozen=True)
class BFGS(_AlongDirection):
    """d = −Bg, where B is an estimate of the Hessian's inverse that starts as the identity, as in SciPy."""

    line_search = "backtracking"
    most_parameters = 2000

    def direction(self, point: Array, gradient: Array, last: Memory | None) -> tuple[Array, Array | float]:
        if last is None:
            return -gradient, np.eye(len(point))
        # The update is the same at any scale, and at this one it does not underflow.
        size = np.abs(point - last.point).max()
        move, change = (point - last.point) / size, (gradient - last.gradient) / size
        if not move @ change > 1e-10 * np.linalg.norm(move) * np.linalg.norm(change):
            # Only a slope that rose keeps B positive definite, so Powell's damping mixes in the rise that B
            # expected. Steps then lengthen where f curves down, which backtracking alone cannot make them do.
            expected = -last.gradient / np.abs(last.direction).max()
            share = 0.8 * (move @ expected) / (move @ (expected - change))
            change = share * change + (1 - share) * expected
        scaled, image = move / (move @ change), np.asarray(last.learnt) @ change
        half = np.outer(scaled, (move + (change @ image) * scaled) / 2 - image)
        inverse = last.learnt + half + half.T
        return -(inverse @ gradient), inverse

    def direction_workings(self, step: Step, last: Memory | None, now: Memory) -> tuple[Working, ...]:
        """Each coordinate of d is a row of B times the gradient, written out for one or two variables."""
        rule, inverse = f"d <- -B slope(nabla {step.objective.name})", np.asarray(now.learnt)
        values: dict[str, float | Point]
        if len(inverse) == 1:
            rule, numbers = "d <- -B slope({g})", "-{b} dot slope({g})"
            values = {"b": _point(inverse[0])}
        elif len(inverse) == 2:
            numbers = "-{b} dot slope({across}) - {c} dot slope({up})"
            across, up = step.gradient
            values = {"b": _point(inverse[:, 0]), "c": _point(inverse[:, 1]), "across": across, "up": up}
        else:
            numbers, values = "-{product}", {"product": _point(inverse @ now.gradient)}
        return (step.working(rule, f"d = {numbers}", "new_d", new_d=_point(now.direction), **values),)


@dataclass(frozen=True)
class CG(_AlongDirection):
    """d ← βd − g, with the β of Polak and Ribière. As in SciPy, a negative β starts afresh from 0."""

    line_search = "exact"

    def direction(self, point: Array, gradient: Array, last: Memory | None) -> tuple[Array, Array | float]:
        if last is None:
            return -gradient, 0.0
        beta = max(float(np.divide(*_beta_parts(gradient, last))), 0.0)
        return beta * last.direction - gradient, beta

    def direction_workings(self, step: Step, last: Memory | None, now: Memory) -> tuple[Working, ...]:
        new, old = (f"slope(nabla {step.objective.name}_({t}))" for t in ("t", "t - 1"))
        rule, beta = f"frac({new} dot ({new} - {old}), norm({old})^2)", float(now.learnt)
        top, bottom = _beta_parts(now.gradient, last) if last else (0.0, 0.0)
        if beta:
            numbers = "beta = frac({top}, {bottom})"
        elif top < 0 < bottom:
            rule, numbers = f"max(0, {rule})", "beta = max(0, frac({top}, {bottom}))"
        else:
            numbers = "beta"  # at a fresh start there is nothing to work out
        before = _point(last.direction if last else np.zeros_like(now.direction))
        return (
            step.working(f"beta <- {rule}", numbers, "share", top=top, bottom=bottom, share=beta),
            step.working(
                "d <- beta d - slope({g})",
                "d = {share} dot {d} - slope({g})",
                "new_d",
                share=beta,
                d=before,
                new_d=_point(now.direction),
            ),
        )


def _beta_parts(gradient: Array, last: Memory) -> tuple[float, float]:
    return float(gradient @ (gradient - last.gradient)), float(last.gradient @ last.gradient)


def _memory(states: States) -> Memory | None:
    return states if isinstance(states, Memory) else None


def _point(vector: Array) -> Point:
    return tuple((vector + 0.0).tolist())
