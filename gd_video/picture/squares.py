"""A total s of squared gradients, as one square whose side is √s."""

import math
from collections.abc import Iterator

import numpy as np

from gd_core.frames.shapes import Area, Line, Shape
from gd_core.geometry import Box, Point


def tiled_square(corner: Point, tile: float, count: float) -> Iterator[Shape]:
    """The total of so many equal squares, ruled so that they can be counted."""
    (left, bottom), side = corner, tile * math.sqrt(count)
    outline = Box(left, bottom - side, left + side, bottom).outline()
    yield Area("square", outline, colour="slope", opacity=0.3)
    yield Line("edge", outline, 2.5, faint=True, colour="slope")
    # The base is picked out, since that is the root.
    yield Line("side", (corner, (left + side, bottom)), 9, colour="slope")
    for offset in np.arange(tile, side - 1, tile).tolist():
        yield Line("rule", ((left + offset, bottom), (left + offset, bottom - side)), 2, colour="slope")
        yield Line("rule", ((left, bottom - offset), (left + side, bottom - offset)), 2, colour="slope")
