"""What passes through one point of a contour map: its slices, its contour, and marks for its gradient."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gd_core.frames.shapes import Line, Shape
from gd_core.geometry.window import Array, Point, Viewport, Window, point
from gd_core.objective import Objective

_SQUARE = 40


@dataclass(frozen=True)
class Slice:
    """The loss as one parameter moves from a point, while the other is held still."""

    objective: Objective
    through: Point
    axis: int

    def place(self, move: float) -> Point:
        """Where a move leads on the map."""
        return point(self.through + move * np.eye(2)[self.axis])

    def at(self, move: float) -> Point:
        """Where a move leads on the slice's own curve."""
        return self.through[self.axis] + move, self.objective.value(*self.place(move))

    def slope(self, move: float = 0) -> float:
        return self.objective.gradient(*self.place(move))[self.axis]

    def points(self, first: float, last: float) -> Array:
        """The curve between two moves."""
        return np.array([self.at(move) for move in np.linspace(first, last, 61).tolist()])

    def cut(self, window: Window) -> Line:
        """The slice as the map shows it."""
        reach = window.width + window.height
        return Line("cut", (self.place(-reach), self.place(reach)), 4, dashed=True)


def round_contour(hessian: Array, bottom: Point, start: Point, laps: Array) -> Array:
    """The points of a quadratic bowl that are as high as `start`, at these shares of a lap from it."""
    stretch = np.linalg.cholesky(hessian).T
    turned = complex(*stretch @ np.subtract(start, bottom)) * np.exp(2j * np.pi * laps)
    points: Array = np.linalg.solve(stretch, [turned.real, turned.imag]).T + bottom
    return points


def right_angle(at: Point, direction: Point, view: Viewport) -> Iterator[Shape]:
    """The square between a direction and the one a quarter of a turn on. The scales must be equal."""
    x, y = np.multiply(direction, _SQUARE / view.scale[0] / np.hypot(*direction))
    yield Line("square", at + np.array([(x, y), (x - y, y + x), (-y, x)]), 4)
