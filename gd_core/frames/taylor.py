"""The first-order Taylor expansion about a point, and the pictures that derive gradient descent from it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gd_core.frames.shapes import Area, Arrow, Circle, Dot, Line, Shape
from gd_core.geometry.ticks import round_step
from gd_core.geometry.window import Array, Point, Viewport, point
from gd_core.trace import Trace

_RING = np.column_stack([wave(np.linspace(0, 2 * np.pi, 73)) for wave in (np.cos, np.sin)])


@dataclass(frozen=True)
class Expansion:
    """L ≈ s + u(θ₁ − a) + v(θ₂ − b) about (a, b), which is where a run is at `step`."""

    run: Trace
    step: int = 0

    @property
    def centre(self) -> Point:
        return point(self.run.points[self.step])

    @property
    def loss(self) -> float:
        return float(self.run.losses[self.step])

    @property
    def gradient(self) -> Point:
        return point(self.run.gradients[self.step])

    @property
    def steepness(self) -> float:
        return math.hypot(*self.gradient)

    def radius(self, lr: float) -> float:
        return lr * self.steepness

    def on_rim(self, lr: float, turn: float) -> Point:
        """The point of the circle that is `turn` turns from the gradient's direction."""
        angle = math.atan2(self.gradient[1], self.gradient[0]) + 2 * math.pi * turn
        return point(self.centre + self.radius(lr) * np.array((math.cos(angle), math.sin(angle))))

    def predicted(self, at: Point) -> float:
        return self.loss + float(np.dot(self.gradient, np.subtract(at, self.centre)))

    def landing(self, lr: float) -> Point:
        return point(self.centre - lr * np.array(self.gradient))

    def promised_loss(self, lr: float) -> float:
        return self.predicted(self.landing(lr))

    def true_losses(self, rates: Array) -> Array:
        return self.run.objective.values(*(self.centre - rates[:, None] * self.gradient).T)

    def true_loss(self, lr: float) -> float:
        return self.run.objective.value(*self.landing(lr))

    @cached_property
    def break_even(self) -> float | None:
        """The smallest rate at which the step no longer lowers the loss."""
        rates = self.run.lr * np.geomspace(1e-4, 1e4, 200)
        for _ in range(4):
            worse = np.flatnonzero(self.true_losses(rates) >= self.loss)
            if not len(worse) or not worse[0]:
                return None
            rates = np.linspace(rates[worse[0] - 1], rates[worse[0]], 200)
        return float(rates[-1])

    @cached_property
    def best_rate(self) -> float | None:
        if self.break_even is None:
            return None
        rates = np.linspace(0, self.break_even, 4001)
        return float(rates[np.nanargmin(self.true_losses(rates))])

    @property
    def tiny_rate(self) -> float:
        """A rate so small that the contours inside its circle look straight."""
        return round_step((self.best_rate or self.run.lr) / 20)

    def circle(self, lr: float, lit: float = 1.0) -> Iterator[Shape]:
        """A circle that is no longer `lit` stays as a faint ring."""
        if lit:
            disc = self.centre + self.radius(lr) * _RING
            yield Area("disc", disc, colour="paper", opacity=0.3 * lit)
        yield Circle(
            "circle", self.centre, self.radius(lr), 3 + 3 * lit, colour="rim", opacity=0.4 + 0.6 * lit
        )

    def probe(self, lr: float, turn: float) -> Iterator[Shape]:
        at = self.on_rim(lr, turn)
        yield Arrow("reach", self.centre, at, gap=13, colour="ball")
        yield Dot("probe", at, 28, hollow=True, colour="ball")

    def right_angle(self, lr: float, view: Viewport) -> Iterator[Shape]:
        """The contour's tangent across the circle, and the square between it and the step."""
        yield Line("contour", (self.on_rim(lr, 0.25), self.on_rim(lr, 0.75)), 5, colour="curve")
        side = 52 / view.scale[0] / self.steepness
        along, down = self.on_rim(side, 0.75), self.on_rim(side, 0.5)
        yield Line("square", (along, point(np.add(along, down) - self.centre), down), 3.5)
