"""The mean squared error built up piece by piece, with a line that can be moved by hand."""

from collections.abc import Iterator, Sequence

import numpy as np

from gd_core.data.dataset import Dataset
from gd_core.frames.scatter import rows_of, squares
from gd_core.frames.shapes import FORMULA, Ball, Shape, Text
from gd_core.frames.step import GRADIENT_LENGTH
from gd_core.frames.text import Content, Maths, Numeral, Phrase
from gd_core.geometry.window import Array, Viewport, Window, point
from gd_core.problem import Fit
from gd_core.trace import Trace
from gd_video.picture import layout
from gd_video.picture.board import BALL, TRAIL
from gd_video.picture.dials import Reading
from gd_video.picture.fit import FitBoard
from gd_video.picture.moves import Move

_MARGIN = 860
# Rows below the contours, each with room for a sum.
_ROWS = 8.5, 10.7
# How far the ball sways across, and up and down, in pixels.
_SWAY = 130, 60


class RegressionBoard(FitBoard):
    """It starts with the data alone."""

    def __init__(self, run: Trace, dataset: Dataset) -> None:
        super().__init__(run, Fit(dataset))
        self.turn(
            squares=0.0,
            data_box=layout.PLOT._replace(bottom=self.places.data.bottom),
            **{"fade:plot": 0.0, "fade:readouts": 0.0},
        )
        rows = rows_of(dataset)
        self.put(
            "data.squares",
            lambda d: squares(rows, d.line0, d.view, d.squares) if d.squares else (),
            depth=TRAIL - 1,
        )
        self.put("plot.ball0", lambda d: [Ball("ball", d.line0, colour="ball")], depth=BALL)

    def frame_runs(self, runs: Sequence[Trace]) -> Window:
        """Moved to hold the first gradient's whole arrow, since one cut short would seem to grow."""
        window, (start, gradient) = super().frame_runs(runs), (runs[0].points[0], runs[0].gradients[0])
        reach = 1.1 * GRADIENT_LENGTH * window.height / self.box.height / (np.hypot(*gradient) or 1)
        tip = start + reach * gradient
        shift = tip - tip.clip((window.left, window.bottom), (window.right, window.top))
        return Window.centred(point(window.centre + shift), window.width, window.height)

    def state(self, name: str, formula: Maths | str, row: int, *, source: str | None = None) -> Move:
        """Write a formula below the contours."""
        return self.write(name, formula, _ROWS[row], source=source, indent=_MARGIN - layout.PANEL.left)

    def make_way(self) -> Move:
        """Narrow the data, to give the contours their place."""
        return self.to(1.0, data_box=self.places.data)

    def kept_clear(self, view: Viewport) -> Array:
        """Also the cross on which the ball sways and the slopes are drawn."""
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
                y = layout.row(_ROWS[0] + index)
                yield Text(f"label{index}", label, (1640, y), align=1, colour="muted")
                yield Text(f"value{index}", Numeral(value, decimals=2), (1790, y), FORMULA, 1, colour=colour)

        return self.reveal("live", shapes)

    def sway(self, axis: int) -> Move:
        """Move b (0) or w (1) up, then down, and back."""
        reach = _SWAY[axis] / self.view.scale[axis]
        return self.to(3.2, **{("by_b", "by_w")[axis]: lambda t: reach * _there_and_back(t)})


def _there_and_back(progress: float) -> float:
    return round(float(np.sin(2 * np.pi * progress * progress * (3 - 2 * progress))), 12)
