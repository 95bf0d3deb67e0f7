"""A parameter's gradients as squares, and their total s as one square whose side is √s."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gd_core.frames.shapes import SMALL, Area, Line, Shape, Text, between, ease
from gd_core.frames.text import Maths, Numeral
from gd_core.geometry import Array, Box, Point
from gd_video.picture.text_row import gauge

#: The share of a count by which a new square has its full height.
RAISED = 0.4
_GAP, _NARROWEST = 12, 62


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
    """A row of squares that starts at `corner`, and their total at `total_left`.

    A fractional count is a square on its way: it rises from its base, and then a copy joins the total.
    """

    name: str
    gradients: Array
    corner: Point
    total_left: float
    #: Pixels to a unit of gradient.
    scale: float

    def root(self, count: int) -> float:
        return float(np.linalg.norm(self.gradients[:count]))

    def row(self, count: float) -> Iterator[Shape]:
        """The parameter's name, and its squares with the length of each one's side."""
        yield Text(self.name, Maths(self.name), self.corner, 46, 1, offset=(-24, 0))
        for index in range(math.ceil(count)):
            (left, y), side = self._base(index)
            size, at = Numeral(abs(float(self.gradients[index])), 2), (left + side / 2, y + 42)
            yield from _square((left, y), side, raised=ease(count - index, 0, RAISED))
            yield Text(f"{self.name} side{index}", size, at, SMALL, 0.5, colour="slope")

    def total(self, count: float) -> Iterator[Shape]:
        whole, share = int(count), count % 1
        corner, root = (self.total_left, self.corner[1]), self.root(whole)
        if share > RAISED:
            start, side = self._base(whole)
            yield from _square(between(start, corner, ease(share, RAISED, 0.9)), side, 1 - ease(share, 0.85))
            root += (self.root(whole + 1) - root) * ease(share, 0.8)
        if root:
            yield from _total_square(corner, self.scale * root)
        if shown := self.root(piled(count)):
            above = corner[0], corner[1] - self.scale * root - 14
            yield from gauge(f"{self.name} area", Maths("s ="), Numeral(shown**2, 3), above, "slope")
            under = corner[0], corner[1] + 50
            yield from gauge(f"{self.name} root", Maths("sqrt(s) ="), Numeral(shown, 3), under, "slope")

    def _base(self, index: int) -> tuple[Point, float]:
        """A square's bottom left corner, and its side."""
        sides = self.scale * np.abs(self.gradients[: index + 1])
        slots, (left, y) = sides.clip(min=_NARROWEST), self.corner
        return (left + float((slots[:-1] + _GAP).sum() + (slots[-1] - sides[-1]) / 2), y), float(sides[-1])


def _square(corner: Point, side: float, opacity: float = 1, raised: float = 1) -> Iterator[Shape]:
    left, bottom = corner
    outline = Box(left, bottom - side * raised, left + side, bottom).outline()
    yield Area("square", outline, colour="slope", opacity=0.4 * opacity)
    yield Line("edge", outline, 2.5, faint=True, colour="slope", opacity=opacity)


def _total_square(corner: Point, side: float) -> Iterator[Shape]:
    """Its base is picked out, since that is the root."""
    yield from _square(corner, side)
    yield Line("side", (corner, (corner[0] + side, corner[1])), 9, colour="slope")
