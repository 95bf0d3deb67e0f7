"""The cloud that a noisy run leaves round a minimum."""

import math
from collections.abc import Iterator

import numpy as np

from gd_core.frames.shapes import Ball, Dots, Line, Shape
from gd_core.frames.styles import Style
from gd_core.geometry.window import Array, Point, point

_STEPS_JOINED = 8


def cloud(places: Array, style: Style, opening: int = 0) -> Iterator[Shape]:
    """A dot for each place, and a small ball on the last.

    A line through them all would be a scribble, so it joins only the latest steps and the `opening` ones.
    """
    colour, marker = style
    yield Line("opening", places[: opening + 1], 3, colour=colour, opacity=0.7)
    yield Dots("visited", places, 9, colour=colour, opacity=0.7)
    yield Line("path", places[-_STEPS_JOINED - 1 :], 3, colour=colour, opacity=0.7)
    yield Ball("ball", point(places[-1]), 22, marker, colour=colour)


def cloud_radius(places: Array, centre: Point) -> float:
    """The root mean square distance of some places from a centre."""
    return math.sqrt(float(np.square(places - centre).sum(axis=1).mean()))
