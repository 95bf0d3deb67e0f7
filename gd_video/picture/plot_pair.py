"""A page of two plots side by side, with one line of formulas and live numbers under them."""

from collections.abc import Iterator

from gd_core.frames.shapes import FORMULA, Shape, Text
from gd_core.frames.text import Content
from gd_core.geometry import Box
from gd_video.picture import layout
from gd_video.picture.dials import Reading
from gd_video.picture.layers import Layers
from gd_video.picture.moves import Move
from gd_video.picture.paint_text import extent
from gd_video.picture.panel import Gauge, Panel

LEFT_PLOT = Box(186, 182, 900, 770)
RIGHT_PLOT = Box(1076, 182, 1790, 770)
WIDE_PLOT = LEFT_PLOT._replace(right=RIGHT_PLOT.right)
_ROW = 11.6


def write_below(board: Layers, name: str, formula: Content | str, left: float = LEFT_PLOT.left) -> Move:
    """Write a formula under the plots. It grows out of the last one of that name."""
    return Panel(board, left=left).write(name, formula, _ROW)


def gauge_below(board: Layers, name: str, gauge: Gauge, left: float) -> Move:
    """Show a label and its live number under the plots, as the layer panel.NAME."""
    label = Text("label", gauge.label, (left, layout.row(_ROW)), FORMULA, colour=gauge.colour)
    after = extent(label).right + 14, label.at[1]

    def draw(d: Reading) -> Iterator[Shape]:
        yield label
        yield Text("value", gauge.value(d), after, FORMULA, colour=gauge.colour)

    return board.reveal(f"panel.{name}", draw)
