"""A quadratic loss as a see-through bowl, which rises out of its own map of contours."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from gd_core.frames.even_contours import EvenContours
from gd_core.frames.shapes import SMALL, Area, Arrow, Line, Shape, Text, between, ease
from gd_core.frames.slices import Slice, round_contour
from gd_core.frames.text import Maths, Numeral, Phrase
from gd_core.geometry.relief import Camera
from gd_core.geometry.window import Array, Box, Point, Viewport, point

_ELEVATION = math.radians(17)
# Shares of the map's box: the bowl's width and height, and how far its floor lies below the middle.
_WIDTH, _HEIGHT, _DROP = 0.9, 0.72, 0.37
_LAP = np.linspace(0, 1, 73)
_BANDS = 80


@dataclass(frozen=True)
class RaisedBowl:
    """The bowl up to the loss `top`, on the page. With `raised` at 0 it lies on the map that `view` shows."""

    contours: EvenContours
    bottom: Point
    top: float
    view: Viewport
    raised: float
    azimuth: float

    def at(self, places: ArrayLike, losses: ArrayLike | None = None) -> Array:
        """Where places of the map are drawn: on the bowl, or else at these heights."""
        places = np.asarray(places, float)
        losses = self.contours.objective.values(*places.T) if losses is None else losses
        floor = self.view.to_page(places) - self.view.to_page(self.bottom)
        height = _HEIGHT * self.view.box.height / self.top / self._camera.scale
        return self._camera.to_page(floor, np.multiply(losses, height))

    def ring(self, loss: float) -> Array:
        f = self.contours.objective
        hessian = f.hessian(*self.bottom)
        reach = math.sqrt(2 * (loss - f.value(*self.bottom)) / hessian[0, 0])
        return round_contour(hessian, self.bottom, (self.bottom[0] + reach, self.bottom[1]), _LAP)

    def sheet(self) -> Iterator[Shape]:
        """Lower rings are painted over higher ones, as if the near wall were glass."""
        least = self.contours.objective.value(*self.bottom)
        for loss in (least + (self.top - least) * np.linspace(1, 0.03, _BANDS) ** 1.5).tolist():
            yield Area("band", self.at(self.ring(loss)), colour="curve", tint=self.contours.tint(loss))
        for level in self._levels:
            yield Line("contour", self.at(self.ring(level)), 2.5, faint=True, colour="curve", opacity=0.7)

    def frame(self, height_name: Phrase) -> Iterator[Shape]:
        """The floor, with the parameters along its near edges, an upright axis, and each contour's loss."""
        shown = ease(self.raised, 0.7, 1)
        left, near, right, far = self._floor
        yield Area("floor", self.at(self._floor.outline(), 0), colour="muted", opacity=0.09 * shown)
        corner, across, back = map(point, self.at([(left, near), (right, near), (right, far)], 0))
        head = point(self.at((left, near), 1.1 * self.top))
        edges = ((corner, across), (-14, 48)), ((across, back), (30, 34))
        for symbol, (ends, offset) in zip(self.contours.objective.symbols, edges, strict=True):
            yield Arrow(symbol, *ends, 3, colour="muted", opacity=shown)
            at = between(*ends, 0.5)
            yield Text(f"{symbol} name", Maths(symbol), at, align=0.5, offset=offset, opacity=shown)
        yield Arrow("height", corner, head, 3, colour="muted", opacity=shown)
        yield Text("height name", height_name, head, 36, 0.7, offset=(0, -16), opacity=shown)
        for level in self._levels:
            ring, loss = self.at(self.ring(level)), Numeral(level, 3)
            at = point(ring[ring[:, 0].argmax()])
            yield Text(f"level {loss}", loss, at, SMALL, 0, True, (16, 4), colour="level", opacity=shown)

    def cut(self, cut: Slice) -> Iterator[Shape]:
        """The upright plane of a slice."""
        moves = np.reshape(self._floor, (2, 2))[:, cut.axis] - cut.through[cut.axis]
        ends = [cut.place(moves[end]) for end in (0, 1, 1, 0, 0)]
        outline = self.at(ends, self.top * np.array((0, 0, 1, 1, 0)))
        yield Area("plane", outline, colour="muted", opacity=0.14)
        yield Line("edge", outline, 2.5, faint=True, colour="muted")

    @property
    def _levels(self) -> list[float]:
        least = self.contours.objective.value(*self.bottom)
        return [level for level in self.contours.levels if least < level <= self.top]

    @cached_property
    def _floor(self) -> Box:
        """The least and greatest of each parameter."""
        return Box.around(self.ring(self.top))

    @cached_property
    def _camera(self) -> Camera:
        box, share = self.view.box, self.raised
        scale = _WIDTH * box.width / (self._floor.width * self.view.scale[0])
        floor = box.centre[0], box.centre[1] + _DROP * box.height
        return Camera(
            share * self.azimuth,
            math.pi / 2 + share * (_ELEVATION - math.pi / 2),
            1 + share * (scale - 1),
            between(point(self.view.to_page(self.bottom)), floor, share),
            share / math.cos(_ELEVATION),
        )
