"""A few hops, drawn boldly, for a picture in which the path itself is the point."""

import math
from collections.abc import Iterator
from itertools import pairwise

from gd_core.frames.shapes import Arrow, Dot, Shape
from gd_core.frames.step import Runner
from gd_core.geometry.window import Viewport

# Pixels. The arrow of a shorter hop would be all head.
_SHORTEST = 60


def bold_hops(runner: Runner, reached: int, view: Viewport) -> Iterator[Shape]:
    """Each place that the run has left, with an arrow to the next."""
    for start, end in pairwise(map(runner.place, range(min(reached, runner.run.steps) + 1))):
        yield Dot("visited", start, 18, runner.marker, colour=runner.colour)
        if math.dist(*view.to_page((start, end))) > _SHORTEST:
            yield Arrow("hop", start, end, 4, 14, colour=runner.colour, opacity=0.7)
