"""A page of two plots side by side, with one line of formulas and live numbers under them."""

from gd_core.frames.shapes import FORMULA
from gd_core.frames.text import Content
from gd_core.geometry import Box
from gd_video.picture import layout
from gd_video.picture.layers import Layers
from gd_video.picture.moves import Move
from gd_video.picture.panel import Gauge, Panel
from gd_video.picture.text_row import side_by_side

LEFT_PLOT = Box(186, 182, 900, 770)
RIGHT_PLOT = Box(1076, 182, 1790, 770)
WIDE_PLOT = LEFT_PLOT._replace(right=RIGHT_PLOT.right)
_ROW = 11.6


def write_below(board: Layers, name: str, formula: Content | str, left: float = LEFT_PLOT.left) -> Move:
    """Write a formula under the plots. It grows out of the last one of that name."""
    return Panel(board, left=left).write(name, formula, _ROW)


def gauge_below(board: Layers, name: str, gauge: Gauge, left: float) -> Move:
    """Show a label and its live number under the plots, as the layer panel.NAME."""
    label, value, colour = gauge
    at = left, layout.row(_ROW)
    return board.reveal(
        f"panel.{name}", lambda d: side_by_side((label, value(d)), at, colour=colour, size=FORMULA)
    )
