"""The mean squared error built up piece by piece, with a line that can be moved by hand."""

from collections.abc import Iterator, Sequence

import numpy as np

from gd_core import Trace
from gd_core.data import Dataset, Fit
from gd_core.frames import GRADIENT_LENGTH, rows_of, sticks
from gd_core.frames.shapes import FORMULA, Area, Ball, Line, Shape, Text
from gd_core.frames.text import Content, Maths, Numeral, Phrase
from gd_core.geometry import Array, Point, Viewport, Window, joined, point
from gd_video import FitBoard
from gd_video.picture import TRAIL, Move, Panel, Reading, layout

_MARGIN = 860
_SUMS_ROW = 8.2
# How far the ball sways across, and up and down, in pixels.
_SWAY = 130, 60


class RegressionBoard(FitBoard):
    """It starts with the data alone. The dials `by_b` and `by_w` move the line away from its run."""

    def __init__(self, run: Trace, dataset: Dataset) -> None:
        super().__init__(run, Fit(dataset))
        #: A second panel, under the contours.
        self.sums = Panel(self, _SUMS_ROW, _MARGIN)
        self.turn(data_box=layout.PLOT._replace(bottom=self.places.data.bottom))
        self.hide("plot", "readouts")

    def compose(self) -> None:
        self.add_dials(squares=0.0, by_b=0.0, by_w=0.0)
        self.put_data()
        self.put_ground("plot")
        self.put_axes()
        self.put("plot.minimum", self.minimum_marks())
        self.put_level_labels()
        self.put_run("plot", 0, ball=lambda d: [Ball("ball", d.line0, colour="ball")])
        self.put_readouts()
        rows = rows_of(self.dataset)
        self.put("data.squares", lambda d: squares(rows, d.line0, d.view, d.squares), depth=TRAIL - 1)

    def line_at(self, index: int, d: Reading) -> Point:
        b, w = super().line_at(index, d)
        return b + d.by_b, w + d.by_w

    def frame_runs(self, runs: Sequence[Trace]) -> Window:
        """The usual window, moved to hold the first gradient's arrow. One cut short would seem to grow."""
        window, (start, gradient) = super().frame_runs(runs), (runs[0].points[0], runs[0].gradients[0])
        reach = 1.1 * GRADIENT_LENGTH * window.height / self.box.height / (np.hypot(*gradient) or 1)
        tip = start + reach * gradient
        shift = tip - tip.clip((window.left, window.bottom), (window.right, window.top))
        return Window.centred(point(window.centre + shift), window.width, window.height)

    def make_way(self) -> Move:
        """Narrow the data, to give the contours their place."""
        return self.to(1.0, data_box=self.places.data)

    def kept_clear(self, view: Viewport) -> Array:
        """Keep labels off the cross on which the ball sways and the slopes are drawn."""
        along = np.linspace(-1, 1, 9)[:, None] * GRADIENT_LENGTH / view.scale[0]
        arms = [self.run.points[0] + along * axis for axis in np.eye(2)]
        return np.vstack([super().kept_clear(view), *arms])

    def show_live_loss(self) -> Move:
        """The line's loss, b and w as they are now, wherever it has been moved."""

        def shapes(d: Reading) -> Iterator[Shape]:
            lines: tuple[tuple[Content, float, str], ...] = (
                (Phrase("regression.mean_area"), self.objective.value(*d.line0), "curve"),
                *((Maths(symbol), value, "ball") for symbol, value in zip("bw", d.line0, strict=True)),
            )
            for index, (label, value, colour) in enumerate(lines):
                y = layout.row(_SUMS_ROW + 0.3 + index)
                yield Text(f"label{index}", label, (1640, y), align=1, colour="muted")
                yield Text(f"value{index}", Numeral(value, decimals=2), (1790, y), FORMULA, 1, colour=colour)

        return self.reveal("live", shapes)

    def sway(self, axis: int) -> Move:
        """Move b (0) or w (1) up, then down, and back."""
        reach = _SWAY[axis] / self.view.scale[axis]
        return self.to(3.2, **{("by_b", "by_w")[axis]: lambda t: reach * _there_and_back(t)})


def _there_and_back(progress: float) -> float:
    return round(float(np.sin(2 * np.pi * progress * progress * (3 - 2 * progress))), 12)


def squares(rows: Array, line: Point, view: Viewport, grown: float = 1.0) -> Iterator[Shape]:
    """Each error's square. It is square on the page, so that areas compare as the squared errors do."""
    if not grown:
        return
    across, up = view.scale
    outlines = []
    for (x, y), (_, tip), _ in sticks(rows, line).reshape(-1, 3, 2).tolist():
        # Towards the middle, where there is room.
        width = grown * abs(tip - y) * up / across * (1 if x < view.window.centre[0] else -1)
        outlines.append(Window(x, x + width, y, tip).outline())
        yield Area("square", outlines[-1], colour="curve", opacity=0.16)
    yield Line("edges", joined(outlines), 2, faint=True, colour="curve", opacity=0.7)
