"""Where the parts of every lesson sit on the 1920 × 1080 page."""

from gd_core.geometry.window import Box

LEFT, RIGHT = 77, 1843
TITLE_BASELINE = 98
CAPTION_BASELINE = 1012

PLOT = Box(186, 182, 1180, 862)
PANEL = Box(1268, 165, RIGHT, 862)
CHART = Box(1378, 590, RIGHT - 12, 862)
LINE = 60


def row(index: float) -> float:
    """The baseline of a line of the panel, counted from 0."""
    return PANEL.top + 42 + index * LINE
