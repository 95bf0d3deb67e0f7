"""Ink is a path on the page with its style; a mark is the mobject that shows it."""

import copy
from functools import cache
from typing import Literal, NamedTuple

import numpy as np
from manim import CapStyleType, LineJointType, VMobject

from gd_core.geometry.window import Array
from gd_video.theme import Theme

Kind = Literal["solid", "faint", "text", "ball"]


class Ink(NamedTuple):
    """`path` is cubic Béziers, four points each. It is stroked if it has a `width`, and else filled."""

    name: str
    path: Array
    colour: str
    opacity: float = 1.0
    width: float = 0.0
    tint: float = 1.0
    halo: float = 0.0
    kind: Kind = "solid"
    font_size: float = 0.0


def straight(segments: Array) -> Array:
    """Segments as Béziers with their handles on their ends, which Cairo draws as plain lines."""
    return segments.repeat(2, axis=1).reshape(-1, 2)


class Placement(NamedTuple):
    """Where the page lies in the scene: its top left corner, and one pixel across and down."""

    origin: Array
    axes: Array
    pixel: float


class Mark(VMobject):
    """One slot of a board's pool."""

    ink: Ink | None = None
    layer = ""
    _shown_at = 1.0

    @staticmethod
    def blank() -> "Mark":
        # VMobject's constructor costs as much as a whole frame's drawing, for a pool of marks.
        mark = copy.copy(_prototype())
        mark.submobjects, mark.updaters = [], []
        mark.points = mark.points.copy()
        mark.fill_rgbas, mark.stroke_rgbas, mark.background_stroke_rgbas = np.zeros((3, 1, 4))
        return mark

    def take(self, layer: str, ink: Ink, fade: float, placement: Placement, theme: Theme) -> None:
        if ink is not self.ink:
            self.points = ink.path @ placement.axes + placement.origin
        elif fade == self._shown_at:
            return
        self.ink, self.layer, self._shown_at = ink, layer, fade
        colour, opacity = theme.rgb(ink.colour, ink.tint), ink.opacity * fade
        self.fill_rgbas, self.stroke_rgbas, self.background_stroke_rgbas = np.array(
            [
                [(*colour, 0 if ink.width else opacity)],
                [(*colour, opacity if ink.width else 0)],
                [(*theme.rgb("paper"), opacity if ink.halo else 0)],
            ]
        )
        # Manim measures strokes in hundredths of a scene unit.
        self.stroke_width = ink.width * placement.pixel * 100
        self.background_stroke_width = 2 * ink.halo * placement.pixel * 100

    def wipe(self) -> None:
        if self.ink is not None:
            self.ink, self.points = None, np.zeros((0, 3))


@cache
def _prototype() -> Mark:
    return Mark(stroke_width=0, joint_type=LineJointType.ROUND, cap_style=CapStyleType.ROUND)
