"""Parts for pictures of a quadratic bowl whose shape, or whose descent, is swept."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from gd_core.data import LeastSquares
from gd_core.frames import Style, shade
from gd_core.frames.shapes import Area, Axes, Dot, Line, Shape, ease, ramp
from gd_core.geometry import Array, Box, Point, Viewport, Window
from gd_video.picture.dials import Reading
from gd_video.picture.layers import Layers
from gd_video.picture.moves import Move

_MOST_RINGS = 48
_EVEN = np.linspace(0, 2 * np.pi, 181)
# Corners crowd at a ring's waist, which is all that the plot shows of a long one.
_TURN = _EVEN + 0.47 * np.sin(2 * _EVEN)
_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])


def rings(bowl: LeastSquares, view: Viewport, rise: float) -> Iterator[Shape]:
    """A bowl's contours as exact, evenly spaced ellipses. The first is `rise` above the minimum."""
    curvatures, axes = np.linalg.eigh(bowl.hessian())
    radii = np.sqrt(2 * rise / curvatures)
    first = (_CIRCLE * radii) @ axes.T
    highest = float(bowl.values(*view.window.outline().T).max()) - bowl.loss
    # Lines that are only a few pixels apart would blot the plot.
    distinct = ramp(radii[1] * view.scale[1], 3, 12)
    for count in range(min(math.ceil(math.sqrt(highest / rise)), _MOST_RINGS), 0, -1):
        ring, shown = bowl.centre + count * first, 1 - ramp(count, 0.7 * _MOST_RINGS, _MOST_RINGS)
        yield Area("band", ring, colour="curve", tint=shown * shade(0.85**count))
        yield Line("contour", ring, 2.5, faint=True, colour="curve", opacity=0.6 * distinct * shown)


def reframe(board: Layers, box: Box, window: Window, seconds: float = 1.2) -> Move:
    """Glide the main plot to another box and window. Its scales stay equal all the way."""
    old_box, old, new = board.dials["plot_box"], board.dials["plot"], window.with_equal_scales(box)

    def on_the_way(progress: float) -> Window:
        now: Window = old.towards(new, ease(progress))
        equal = now.with_equal_scales(old_box.towards(box, ease(progress)))
        return replace(equal, glide=now.glide) if now.glide else now

    return board.to(seconds, plot_box=box, plot=on_the_way)


def put_tally(
    board: Layers,
    name: str,
    box: Box,
    axes: Axes,
    counts: Array,
    now: Callable[[Reading], Point],
    style: Style,
) -> None:
    """Add a hidden plot of the steps needed against a setting, with a dot at the present one.

    `counts` has a row (setting, steps) for each trial. The dial NAME_traced is the share that is drawn.
    """
    top, right = 1.12 * float(counts[:, 1].max()), 1.1 * float(counts[:, 0].max())
    board.add_plot(name, box, Window(-0.03 * right, right, -0.03 * top, top), axes, hidden=True)
    board.add_dials(**{f"{name}_traced": 0.0})

    def traced(d: Reading) -> Iterator[Shape]:
        yield Line(
            "counts", counts[: 1 + round(d[f"{name}_traced"] * (len(counts) - 1))], colour=style.colour
        )

    board.put(f"{name}.counts", traced)
    board.put(f"{name}.now", lambda d: [Dot("now", now(d), 28, style.marker, colour=style.colour)], depth=1)
