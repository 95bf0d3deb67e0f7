"""A bowl's contours as exact ellipses, which a grid could not follow while they are needle thin."""

import math
from collections.abc import Iterator

import numpy as np

from gd_core.facts.scaling import Bowl
from gd_core.frames.ground import shade
from gd_core.frames.shapes import Area, Line, Shape, ramp
from gd_core.geometry.lines import joined
from gd_core.geometry.window import Viewport

# Each ring is this many times the last, so that rings fill the plot however steep the bowl is.
_RATIO = 1.5
_THINNEST = 1.5
_EVEN = np.linspace(0, 2 * np.pi, 181)
# Corners crowd at a ring's waist, which is all that the plot shows of a long one.
_TURN = _EVEN + 0.47 * np.sin(2 * _EVEN)
_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])


def rings(bowl: Bowl, view: Viewport) -> Iterator[Shape]:
    """The levels are fixed, so each ring keeps its loss while the bowl changes shape."""
    curvatures, axes = np.linalg.eigh(bowl.hessian() / 2)
    unit = (_CIRCLE / np.sqrt(curvatures)) @ axes.T
    pixels = view.scale[1] / math.sqrt(curvatures[1])
    widest = math.hypot(view.box.width, view.box.height)
    low, high = (math.ceil(math.log(width / pixels, _RATIO)) for width in (_THINNEST, widest))
    yield Area("band", view.window.outline(), colour="curve", tint=shade(0))
    solid = []
    for power in range(high, low - 1, -1):
        radius = _RATIO**power
        # Rings round the very bottom would only blot it.
        if radius < 0.5:
            break
        ring, half_width = bowl.centre + radius * unit, radius * pixels
        depth = 1 - ramp(math.sqrt(half_width), 0, math.sqrt(1.1 * view.box.height))
        yield Area("band", ring, colour="curve", tint=shade(depth))
        if (shown := ramp(half_width, _THINNEST, 4 * _THINNEST)) == 1:
            solid.append(ring)
        else:
            yield Line("contour", ring, 2.5, faint=True, colour="curve", opacity=0.7 * shown)
    yield Line("contour", joined(solid), 2.5, faint=True, colour="curve", opacity=0.7)
