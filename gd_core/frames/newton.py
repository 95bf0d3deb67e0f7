"""The second-order Taylor expansion of a curve at one iterate."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gd_core.frames.shapes import Dot, Line, Shape
from gd_core.geometry.window import Array, Point, Window
from gd_core.trace import Trace


@dataclass(frozen=True)
class Quadratic:
    x: float
    height: float
    slope: float
    curvature: float

    @classmethod
    def at(cls, run: Trace, step: int) -> "Quadratic":
        x = float(run.points[step, 0])
        curvature = float(run.objective.hessian(x)[0, 0])
        return cls(x, float(run.losses[step]), float(run.gradients[step, 0]), curvature)

    @property
    def vertex(self) -> Point:
        offset = -self.slope / self.curvature
        return self.x + offset, self.height + self.slope * offset / 2

    def heights(self, xs: Array, bend: float = 1.0) -> Array:
        """With `bend` at 0 it is the tangent."""
        offsets = xs - self.x
        return self.height + offsets * (self.slope + bend * self.curvature * offsets / 2)

    def parabola(self, window: Window, bend: float = 1.0, opacity: float = 1.0) -> Line:
        xs = np.linspace(window.left, window.right, 121)
        return Line(
            "parabola", np.column_stack([xs, self.heights(xs, bend)]), 5, colour="rim", opacity=opacity
        )

    def vertex_marks(self, window: Window, opacity: float = 1.0) -> Iterator[Shape]:
        if self.curvature:
            ends = tuple((self.vertex[0], y) for y in (window.bottom, window.top))
            yield Line("axis", ends, 2, colour="rim", opacity=0.5 * opacity)
            yield Dot("vertex", self.vertex, 22, colour="rim", opacity=opacity)


def jumps_to_vertices(run: Trace) -> bool:
    """Whether the run is Newton's method with whole steps, and took at least one."""
    return run.optimizer.name == "newton" and run.lr == 1 and run.steps > 0 and bool(run.gradients[0].any())
