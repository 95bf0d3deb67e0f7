"""Line searches, which choose each step's rate by looking at the loss along the step's direction."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from gd_core.objective import Array, Objective, Point
from gd_core.optimizers.base import States, StepFunction
from gd_core.schedules import Schedule, Update

# A rule's direction is read from a step at this rate, beside which the point's own rounding is lost.
_PROBING_RATE = 2.0**40
_MOST_HALVINGS = 200


@dataclass(frozen=True, eq=False)
class Ray:
    """The loss at start + rate × direction."""

    objective: Objective
    start: Array
    direction: Array

    @classmethod
    def of(cls, f: Objective, stepper: StepFunction, point: Point, slopes: Point, states: States) -> "Ray":
        """The line along which a rule moves, if its move is in proportion to the rate."""
        far, _ = stepper(point, slopes, states, _PROBING_RATE)
        return cls(f, np.array(point), np.subtract(far, point) / _PROBING_RATE)

    def at(self, rate: float) -> tuple[float, float]:
        """The loss, and its derivative with respect to the rate."""
        loss, *gradient = self.objective.evaluator()(*(self.start + rate * self.direction).tolist())
        return loss, float(self.direction @ gradient)

    @cached_property
    def at_start(self) -> tuple[float, float]:
        return self.at(0)


class LineSearch(ABC):
    name: ClassVar[str]
    #: Whether the rate that the run was given makes any difference.
    uses_rate: ClassVar[bool] = True

    @abstractmethod
    def rate(self, ray: Ray, first: float) -> float:
        """The rate to use on a ray that starts downhill. `first` is the one that the run was given."""

    def wrap(self, stepper: StepFunction, f: Objective, schedule: Schedule, lr: float) -> Update:
        """Where the direction does not lead downhill, as momentum's may not, the rate is 0."""

        def update(t: int, point: Point, slopes: Point, states: States) -> tuple[tuple[Point, States], float]:
            ray = Ray.of(f, stepper, point, slopes, states)
            rate = self.rate(ray, schedule.rate(lr, t)) if ray.at_start[1] < 0 else 0.0
            return stepper(point, slopes, states, rate), rate

        return update


@dataclass(frozen=True)
class Backtracking(LineSearch):
    """Halves the rate until Armijo's condition holds: the loss falls by `c` times what the slope predicts."""

    c: float = 1e-4
    name = "backtracking"

    def trials(self, ray: Ray, first: float) -> Iterator[tuple[float, float]]:
        """Each rate that is tried, with its loss. The last is accepted, and is 0 if none will do."""
        level, slope = ray.at_start
        for rate in (first / 2**halvings for halvings in range(_MOST_HALVINGS)):
            yield rate, (loss := ray.at(rate)[0])
            if loss <= level + self.c * rate * slope:
                return
        yield 0.0, level

    def rate(self, ray: Ray, first: float) -> float:
        *_, (accepted, _) = self.trials(ray, first)
        return accepted


@dataclass(frozen=True)
class Exact(LineSearch):
    """Goes to the first minimum along the ray, found by doubling a short step until it has passed."""

    name = "exact"
    uses_rate = False

    def rate(self, ray: Ray, first: float) -> float:
        from scipy.optimize import brentq

        low, level = 0.0, ray.at_start[0]
        high = 1e-3 * float((np.abs(ray.start).max() or 1e-3) / np.abs(ray.direction).max())
        beyond = math.inf
        while low < high < beyond:
            loss, slope = ray.at(high)
            if loss == -math.inf:
                return high
            if 0 <= slope < math.inf:
                return float(
                    brentq(lambda r: ray.at(r)[1], low, high, xtol=1e-15 * high, rtol=1e-15, disp=False)
                )
            # It may have left the domain, or jumped a hill. A rise that is only rounding is no hill.
            if slope < 0 and loss <= level + 1e-12 * abs(level):
                low, level = high, loss
            else:
                beyond = high
            high = min(2 * high, (low + beyond) / 2)
        return high if high == math.inf else low


LINE_SEARCHES: dict[str, LineSearch | None] = {"none": None, "exact": Exact(), "backtracking": Backtracking()}
