"""A ruler marked in multiples of the ball's offset from the minimum, on which a step reads its factor."""

from collections.abc import Iterator

import numpy as np

from gd_core.frames.shapes import Dot, Line, Shape, Text, ramp
from gd_core.frames.text import Maths
from gd_core.geometry import Point, Viewport

# Pixels: how far the ruler stands above its ball, and how far its marks reach to either side of it.
_LIFT, _MARK = 56, 14


def factor_ruler(
    view: Viewport,
    ball: Point,
    minimum: Point,
    end: float,
    share: float = 1,
    *,
    pointer: float = 1,
    colour: str = "ball",
) -> Iterator[Shape]:
    """Marks at × 1, × 0 and × (−1), of which `share` is drawn, and a pointer at the step's `end`.

    `pointer` is the pointer's opacity. The labels give way when the ball is too near the minimum for them.
    """
    if not share:
        return
    (x, loss), middle, pixel = ball, minimum[0], 1 / view.scale[1]
    y, span = loss + _LIFT * pixel, x - middle
    roomy, read = ramp(abs(span) * view.scale[0], 150, 190), pointer * ramp(share, 0.9, 1)
    yield Line("ruler", ((x, y), (x - 2 * span * share, y)), 5)
    yield Line("middle", (minimum, (middle, y)), 3, dashed=True, faint=True, colour="muted")
    for times in (1, 0, -1):
        shown, at = ramp(2.2 * share, 1 - times, 1.2 - times), middle + times * span
        yield Line(f"mark{times}", ((at, y - _MARK * pixel), (at, y + _MARK * pixel)), 5, opacity=shown)
        # The outer labels lean inwards, away from the walls.
        label, inwards = Maths("times {k:()}", k=times), 0.5 + 0.4 * float(np.sign(times * span))
        yield Text(f"times{times}", label, (at, y), 40, inwards, offset=(0, -30), opacity=shown * roomy)
    yield Line("beyond", ((middle, y), (end, y)), 3, opacity=read)
    yield Dot("reading", (end, y), 30, "wedge", colour=colour, opacity=read)
