"""BFGS and conjugate gradients, which learn a better direction from the gradients that they have seen."""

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

    @abstractmethod
    def direction(self, point: Array, gradient: Array, last: Memory | None) -> tuple[Array, Array | float]:
        """d, and what was learnt to find it."""

    def stepper(self, f: Objective) -> StepFunction:
        def advance(point: Point, slopes: Point, states: States, lr: float) -> tuple[Point, States]:
            x, g = np.array(point), np.array(slopes)
            memory = Memory(x, g, *self.direction(x, g, states if isinstance(states, Memory) else None))
            return tuple((x + lr * memory.direction).tolist()), memory

        return advance

    def workings(self, step: Step) -> tuple[Working, ...]:
        assert isinstance(step.after, Memory)
        d = tuple(step.after.direction.tolist())
        return (step.working("ball({x}) <- ball({x}) + eta d", "ball({x}) + {lr} dot {d}", d=d),)


@dataclass(frozen=True)
class BFGS(_AlongDirection):
    """d = −Bg, where B is an estimate of the Hessian's inverse that starts as the identity, as in SciPy."""

    line_search = "backtracking"

    def direction(self, point: Array, gradient: Array, last: Memory | None) -> tuple[Array, Array | float]:
        inverse = np.eye(len(point)) if last is None else np.asarray(last.learnt)
        if last is not None:
            move, change = point - last.point, gradient - last.gradient
            # Only a slope that rose along the step keeps the estimate positive definite.
            if (curving := float(move @ change)) > 1e-10 * np.linalg.norm(move) * np.linalg.norm(change):
                scaled, image = move / curving, inverse @ change
                inverse = inverse + (curving + change @ image) * np.outer(scaled, scaled)
                inverse -= np.outer(image, scaled) + np.outer(scaled, image)
        return -inverse @ gradient, inverse


@dataclass(frozen=True)
class CG(_AlongDirection):
    """d ← βd − g, with the β of Polak and Ribière. As in SciPy, a negative β starts afresh from 0."""

    line_search = "exact"

    def direction(self, point: Array, gradient: Array, last: Memory | None) -> tuple[Array, Array | float]:
        if last is None or not (before := float(last.gradient @ last.gradient)):
            return -gradient, 0.0
        beta = max(float(gradient @ (gradient - last.gradient)) / before, 0.0)
        direction = beta * last.direction - gradient
        return (direction, beta) if direction @ gradient < 0 else (-gradient, 0.0)
