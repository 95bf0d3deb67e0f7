"""A narrow valley that can be made steeper or turned, to test what an optimiser's advantage rests on."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from gd_core.descent import descend
from gd_core.facts.runs import first_step_staying
from gd_core.geometry import Array, Point
from gd_core.trace import Trace

#: A run has arrived once it stays this close to the minimum.
NEAR = 0.1
_PATIENCE = 700


@dataclass(frozen=True)
class Valley:
    """x² + steepness · y² and a start in it, both turned about the minimum by `angle` degrees."""

    steepness: float
    start: Point
    angle: float = 0

    @property
    def formula(self) -> str:
        if not self.angle:
            return f"x^2 + {self.steepness:.12g}y^2"
        axes = self.turned(np.eye(2))
        (xx, xy), (_, yy) = axes.T @ np.diag([1, self.steepness]) @ axes
        return f"{xx:.12f}x^2 {2 * xy:+.12f}x*y + {yy:.12f}y^2"

    @property
    def largest_rate(self) -> float:
        """Plain descent converges below 2 over the largest curvature."""
        return 1 / max(self.steepness, 1)

    def turned(self, points: ArrayLike) -> Array:
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        turned: Array = np.asarray(points, float) @ np.array([(cos, sin), (-sin, cos)])
        return turned

    def contour(self, loss: float) -> Array:
        round_it = np.linspace(0, 2 * np.pi, 361)
        circle = math.sqrt(loss) * np.column_stack([np.cos(round_it), np.sin(round_it)])
        return self.turned(circle / (1, math.sqrt(self.steepness)))


@dataclass(frozen=True)
class Method:
    """An optimiser with its settings."""

    optimizer: str
    lr: float
    beta: float | None = None


@lru_cache(maxsize=16)
def run_in(valley: Valley, method: Method) -> Trace:
    start = valley.turned(valley.start)
    return descend(valley.formula, start, method.lr, _PATIENCE, optimizer=method.optimizer, beta=method.beta)


@lru_cache(maxsize=1024)
def steps_to_arrive(valley: Valley, method: Method) -> float:
    """The step from which the run stays near the minimum, or infinity if there is none."""
    step = first_step_staying(np.hypot(*run_in(valley, method).points.T) <= NEAR)
    return math.inf if step is None else step


def fewest_steps(valley: Valley, optimizer: str, rates: Iterable[float]) -> float:
    return min(steps_to_arrive(valley, Method(optimizer, float(lr))) for lr in rates)
