"""A parameter's newest gradient as a square, and the total s as one square whose side is √s."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gd_core.frames.shapes import Area, Line, Shape, ease
from gd_core.frames.text import Maths, Numeral
from gd_core.geometry import Array, Box, Point
from gd_video.picture.text_row import gauge

#: The share of a count by which a new square has its full height.
RAISED = 0.4


def piled(count: float) -> int:
    """How many squares the total holds. Numbers change as a square arrives, and show no value between."""
    return math.floor(count + 0.1)


def tiled_square(corner: Point, tile: float, count: float) -> Iterator[Shape]:
    """The total of so many equal squares, ruled so that they can be counted."""
    (left, bottom), side = corner, tile * math.sqrt(count)
    yield from _total_square(corner, side)
    for offset in np.arange(tile, side - 1, tile).tolist():
        yield Line("rule", ((left + offset, bottom), (left + offset, bottom - side)), 2, colour="slope")
        yield Line("rule", ((left, bottom - offset), (left + side, bottom - offset)), 2, colour="slope")


@dataclass(frozen=True, eq=False)
class Pile:
    """The total of a parameter's squared gradients, with the newest square in its `corner`.

    A fractional count is a square on its way: it rises from its base, and then the total swells by as much.
    """

    name: str
    gradients: Array
    corner: Point
    #: Pixels to a unit of gradient.
    scale: float

    def root(self, count: int) -> float:
        return float(np.linalg.norm(self.gradients[:count]))

    def newest(self, count: float) -> Iterator[Shape]:
        """The latest square, which takes the place of the one before, and the length of its side."""
        index = math.ceil(count) - 1
        if index < 0:
            return
        size, raised = abs(float(self.gradients[index])), ease(count - index, 0, RAISED)
        if index:
            yield from _square(self.corner, self.scale * abs(self.gradients[index - 1]), 1 - raised, fill=0.7)
        yield from _square(self.corner, self.scale * size, 1, raised, 0.7)
        label, at = Maths(f"abs(g_{self.name}) ="), (self.corner[0], self.corner[1] + 120)
        yield from gauge(f"{self.name} side", label, Numeral(size, 2), at, "slope")

    def total(self, count: float) -> Iterator[Shape]:
        whole, (left, y) = int(count), self.corner
        root = self.root(whole) + (self.root(whole + 1) - self.root(whole)) * ease(count % 1, RAISED, 0.9)
        if root:
            yield from _total_square(self.corner, self.scale * root)
        if shown := self.root(piled(count)):
            label = Maths(f"sqrt(s_{self.name}) =")
            yield from gauge(f"{self.name} root", label, Numeral(shown, 3), (left, y + 58), "slope")


def _square(
    corner: Point, side: float, opacity: float = 1, raised: float = 1, fill: float = 0.3
) -> Iterator[Shape]:
    left, bottom = corner
    outline = Box(left, bottom - side * raised, left + side, bottom).outline()
    yield Area("square", outline, colour="slope", opacity=fill * opacity)
    yield Line("edge", outline, 2.5, faint=True, colour="slope", opacity=opacity)


def _total_square(corner: Point, side: float) -> Iterator[Shape]:
    """Its base is picked out, since that is the root."""
    yield from _square(corner, side)
    yield Line("side", (corner, (corner[0] + side, corner[1])), 9, colour="slope")
