"""The cloud that a noisy run leaves round a minimum."""

import math
from collections.abc import Iterator

import numpy as np

from gd_core.frames.shapes import Ball, Dots, Line, Shape
from gd_core.frames.styles import Style
from gd_core.geometry.window import Array, Point, point

_STEPS_JOINED = 8


def cloud(places: Array, style: Style) -> Iterator[Shape]:
    """A dot for each place, and a small ball on the last. A line through them all would be a scribble."""
    colour, marker = style
    yield Dots("visited", places, 11, marker, colour=colour, opacity=0.8)
    yield Line("path", places[-_STEPS_JOINED - 1 :], 3, colour=colour, opacity=0.8)
    yield Ball("ball", point(places[-1]), 26, marker, colour=colour)


def cloud_radius(places: Array, centre: Point) -> float:
    """The root mean square distance of some places from a centre."""
    return math.sqrt(float(np.square(places - centre).sum(axis=1).mean()))
