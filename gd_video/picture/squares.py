"""A parameter's gradients as squares, and their total as one square whose side divides the rate."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from gd_core.frames.shapes import SMALL, Area, Line, Shape, Text, between, ease
from gd_core.frames.text import Maths, Numeral, Phrase
from gd_core.geometry import Array, Box, Point
from gd_core.stored_squares import root_of_squares, weights_of
from gd_video.picture import layout

#: The shares of a count by which a new square has its base, and its full height.
BASED, RAISED = 0.3, 0.55
_GAP, _NARROWEST, _TINT = 12, 62, 0.4


def piled(count: float) -> int:
    """How many squares the total holds. Numbers change as a square arrives, and show no value between."""
    return math.floor(count + 0.1)


def square(
    corner: Point, side: float, strength: float = 1, opacity: float = 1, raised: float = 1
) -> Iterator[Shape]:
    """A square that stands on its bottom left corner, on the page."""
    left, bottom = corner
    outline = Box(left, bottom - side * raised, left + side, bottom).outline()
    yield Area("square", outline, colour="slope", opacity=_TINT * strength * opacity)
    yield Line("edge", outline, 2.5, faint=True, colour="slope", opacity=strength * opacity)


def total_square(corner: Point, side: float) -> Iterator[Shape]:
    """A square with its base picked out, since that is the root."""
    yield from square(corner, side)
    yield Line("side", (corner, (corner[0] + side, corner[1])), 9, colour="slope")


@dataclass(frozen=True, eq=False)
class Pile:
    """A row of squares that starts at `corner`, and their total at `total_left`.

    A fractional count is a square on its way: it rises from its base, and then a copy joins the total.
    """

    gradients: Array
    corner: Point
    total_left: float
    #: Pixels to a unit of gradient.
    scale: float
    beta: float | None = None
    #: How many of the latest squares the row has room for.
    room: int = 8

    def root(self, count: int) -> float:
        return float(root_of_squares(self.gradients[:count], self.beta))

    def levelled(self, count: int, share: float) -> "Pile":
        """This share of the way to equal squares, with the same total area throughout."""
        areas = np.square(self.gradients[:count])
        return replace(self, gradients=np.sqrt(areas + share * (areas.mean() - areas)))

    def base(self, index: int, first: int = 0) -> tuple[Point, Point]:
        """The ends of a square's base, in a row that starts with square `first`."""
        sides = self.scale * np.abs(self.gradients[first : index + 1])
        slots, (left, y) = sides.clip(min=_NARROWEST), self.corner
        middle = left + float((slots[:-1] + _GAP).sum() + slots[-1] / 2)
        return (middle - sides[-1] / 2, y), (middle + sides[-1] / 2, y)

    def row(self, count: float, *, weighted: bool = False) -> Iterator[Shape]:
        """Under each square is its side or, if `weighted`, how much it counts in the total."""
        begun, first = math.ceil(count), max(math.ceil(count) - self.room, 0)
        weights = weights_of(piled(count), self.beta)
        for index in range(first, begun):
            start, end = self.base(index, first)
            strength = (self.beta or 1) ** max(count - 1 - index, 0)
            if raised := ease(count - index, BASED, RAISED):
                yield from square(start, end[0] - start[0], strength, raised=raised)
            if (index < len(weights)) if weighted else (count - index >= BASED - 1e-9):
                size = abs(float(self.gradients[index]))
                label = Numeral(float(weights[index]) if weighted else size, 2)
                under = between(start, end, 0.5)
                yield Text(f"under{index}", label, under, SMALL, 0.5, offset=(0, 42), colour="slope")
        if first:
            yield Text("earlier", Maths("dots.c"), self.corner, align=1, offset=(-14, -8), colour="slope")

    def total(self, count: float) -> Iterator[Shape]:
        whole, share = int(count), count % 1
        corner, root = (self.total_left, self.corner[1]), self.root(whole)
        if share > RAISED:
            start, end = self.base(whole, max(whole + 1 - self.room, 0))
            at, left = between(start, corner, ease(share, RAISED, 0.9)), 1 - ease(share, 0.85, 1)
            yield from square(at, end[0] - start[0], opacity=left)
            root += (self.root(whole + 1) - root) * ease(share, 0.8, 1)
        if root:
            yield from total_square(corner, self.scale * root)


def compare_totals(
    roots: Array, scale: float, left: float, heading: Phrase, total: str = "s"
) -> Iterator[Shape]:
    """The totals of x and y at one scale, one above the other, each with its side's length."""
    yield Text("heading", heading, (left, 200), 36, fit=layout.RIGHT - left, colour="slope")
    for symbol, root, baseline in zip("xy", roots.tolist(), (500, 850), strict=True):
        corner = left + 60, baseline
        yield Text(symbol, Maths(symbol), (left, baseline), 46)
        yield from total_square(corner, scale * root)
        at = corner[0] + scale * root + 24, baseline
        yield Text(f"root {symbol}", Maths(f"sqrt({total}) thin approx"), at, colour="slope")
        yield Text(f"side {symbol}", Numeral(round(root)), at, offset=(112, 0), colour="slope")
