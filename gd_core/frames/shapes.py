"""The shapes that frames are made of. Places are in data coordinates; sizes are in page pixels.

A colour is a meaning, not a hue: `curve` (the function), `slope`, `ball` (and its step), `rim` (the
Taylor circle), `ink`, `muted`, `grid`, `paper`, and `run1` to `run11` for compared runs.
"""

from dataclasses import KW_ONLY, dataclass

from gd_core.frames.text import Content, Maths, Phrase
from gd_core.geometry.window import Array, Point

TITLE, CAPTION, FORMULA, LABEL, SMALL = 62, 46, 42, 40, 32
BALL_SIZE = 38
MARKERS = ("circle", "diamond", "triangle", "square", "wedge", "pentagon", "star", "hexagon")


def run_colour(index: int) -> str:
    return f"run{index}" if index else "ball"


@dataclass(frozen=True, eq=False)
class Shape:
    name: str
    _: KW_ONLY
    colour: str = "ink"
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Dot(Shape):
    """`marker` is one of MARKERS, "plus", "cross" or "play"."""

    at: Point
    size: float = 16
    marker: str = "circle"
    hollow: bool = False


@dataclass(frozen=True, eq=False)
class Ball(Dot):
    """A dot that no text may cover."""

    size: float = BALL_SIZE


@dataclass(frozen=True, eq=False)
class Dots(Shape):
    points: Array
    size: float = 16
    marker: str = "circle"


@dataclass(frozen=True, eq=False)
class Line(Shape):
    """A polyline, broken at rows of NaN. Labels may lie across a `faint` one."""

    points: Array | tuple[Point, ...]
    width: float = 6
    dashed: bool = False
    faint: bool = False


@dataclass(frozen=True, eq=False)
class Arrow(Shape):
    """`gap` stops the tip short, so that it meets the edge of a dot and not its centre."""

    start: Point
    end: Point
    width: float = 6
    gap: float = 0


@dataclass(frozen=True, eq=False)
class Tangent(Shape):
    """A line of this slope in data coordinates, with the same length on the page at any scale."""

    at: Point
    slope: float
    length: float = 380
    width: float = 7
    _: KW_ONLY
    colour: str = "slope"


@dataclass(frozen=True, eq=False)
class Circle(Shape):
    centre: Point
    radius: float
    width: float = 6


@dataclass(frozen=True, eq=False)
class Area(Shape):
    """Closed rings, broken at rows of NaN. `tint` mixes the colour with the paper's and stays opaque."""

    points: Array
    tint: float = 1.0


@dataclass(frozen=True, eq=False)
class Text(Shape):
    """`at` is on the baseline, or with `middle` half-way up. `align` is 0 for left and 1 for right.

    Text wider than `fit` shrinks. With `was`, the text is `progress` of the way from another, whose
    shared glyphs slide into place.
    """

    content: Content
    at: Point
    size: float = LABEL
    align: float = 0
    middle: bool = False
    offset: Point = (0, 0)
    fit: float | None = None
    wrap: bool = False
    bold: bool = False
    halo: bool = False
    was: "Text | None" = None
    progress: float = 1.0


@dataclass(frozen=True, eq=False)
class Axes(Shape):
    """Ticks on the plot's border. On a `log` axis the data is log₁₀ of the quantity."""

    across: Maths | Phrase | None = None
    up: Maths | Phrase | None = None
    grid: bool = True
    log: bool = False
    counts: bool = False
    degrees: bool = False


def ramp(value: float, start: float, end: float) -> float:
    """0 before `start`, 1 after `end`, and straight between."""
    return min(max((value - start) / (end - start), 0.0), 1.0)


def ease(value: float, start: float = 0, end: float = 1) -> float:
    share = ramp(value, start, end)
    return share * share * (3 - 2 * share)


def between(start: Point, end: Point, progress: float) -> Point:
    return start[0] * (1 - progress) + end[0] * progress, start[1] * (1 - progress) + end[1] * progress
