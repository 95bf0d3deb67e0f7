"""The best step along one axis of a bowl: the slope over the curvature."""

from dataclasses import dataclass

import numpy as np

from gd_core.geometry.window import Array
from gd_core.trace import Trace


@dataclass(frozen=True)
class Section:
    """The parabola that a bowl makes along one axis, with a ball at `start`. Heights are above its vertex."""

    start: float
    slope: float
    curvature: float

    @property
    def best_step(self) -> float:
        return abs(self.slope) / self.curvature

    @property
    def vertex(self) -> float:
        return self.start - self.slope / self.curvature

    def height(self, offsets: Array | float) -> Array:
        return self.curvature / 2 * np.square(offsets)

    def slopes(self, offsets: Array) -> Array:
        return self.curvature * offsets


def sections_of(run: Trace) -> tuple[Section, Section] | None:
    """None unless the function is a quadratic bowl along its two axes, and slopes along both at the start."""
    f, start, slopes = run.objective, run.points[0].tolist(), run.gradients[0].tolist()
    bends, elsewhere = f.hessian(*start), f.hessian(*(0.37 * x + 1.3 for x in start))
    curvatures = np.diag(bends)
    steady = np.allclose(bends, np.diag(curvatures)) and np.allclose(bends, elsewhere)
    if not (f.dimension == 2 and steady and all(slopes) and (curvatures > 0).all()):
        return None
    one, other = map(Section, start, slopes, curvatures.tolist())
    return one, other
