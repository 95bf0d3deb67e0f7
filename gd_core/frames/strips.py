"""Two features' values as strips of dots on one scale. Places are on the page."""

from collections.abc import Iterator

import numpy as np

from gd_core.facts.scaling import Features
from gd_core.frames.shapes import SMALL, Area, Dots, Line, Shape, Text
from gd_core.frames.text import Numeral
from gd_core.geometry.ticks import linear_ticks
from gd_core.geometry.window import Box, Viewport, Window


def strip_scale(features: Features, box: Box, zoomed: float) -> Viewport:
    """It holds the raw values. As `zoomed` goes to 1 it closes in on the standardised ones."""
    wide, close = (1.06 * float(np.abs(each.x).max()) for each in (features, features.standardized()))
    reach = wide * (close / wide) ** zoomed
    return Viewport(box, Window(-reach, reach, 0, 1))


def strip_ticks(view: Viewport) -> Iterator[Shape]:
    """The numbers stand under the lower strip, for both."""
    box, window = view.box, view.window
    for value, label in linear_ticks(window.left, window.right, box.width, upright=False).labels:
        x = float(view.to_page((value, 0))[0])
        yield from (
            Line("tick", ((x, y - 10), (x, y + 10)), 2, colour="muted") for y in (box.top, box.bottom)
        )
        yield Text(f"tick {label}", Numeral(value), (x, box.bottom + 58), SMALL, 0.5, colour="muted")


def strips(now: Features, view: Viewport, spread: float) -> Iterator[Shape]:
    """They lie along the top and bottom of the view. `spread` grows a band of one deviation each way."""
    box = view.box
    for index, (column, y) in enumerate(zip(now.x.T, (box.top, box.bottom), strict=True)):
        mean, deviation = float(now.means[index]), float(now.deviations[index])
        values = np.append(column, (mean - spread * deviation, mean + spread * deviation))
        *across, left, right = view.to_page(np.column_stack([values, np.zeros_like(values)]))[:, 0]
        heights = y + 15 * np.sin(2.4 * np.arange(len(column)))
        yield Area("spread", Box(left, y - 26, right, y + 26).outline(), colour="curve", opacity=0.25)
        yield Line("axis", ((box.left, y), (box.right, y)), 2, colour="muted")
        yield Dots("values", np.column_stack([across, heights]), 9 + box.width / 200, opacity=0.75)
