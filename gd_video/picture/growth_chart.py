"""A chart of a growing loss, whose axis can be turned smoothly into a log scale."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from gd_core.frames import Style
from gd_core.frames.shapes import SMALL, Dots, Line, Shape, Text, ramp
from gd_core.frames.text import Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Window, linear_ticks
from gd_video.picture.dials import Reading
from gd_video.picture.layers import BACK, Layers


class GrowthChart:
    """It is the board's plot "chart", whose heights run from 0 to 1 on either scale.

    The dial `log` turns its axis into a log scale, which reaches down to the loss `lowest`.
    """

    def __init__(self, board: Layers, losses: Array, box: Box, lowest: float) -> None:
        self._losses, self._box, last = losses, box, len(losses) - 1
        self._floor = lowest / 1.6
        board.add_dials(log=0.0)
        board.add_plot("chart", box, Window(-0.04 * last, 1.04 * last, 0, 1))
        board.put("chart.steps", self._step_axis, depth=BACK)
        board.put("chart.scale", self._loss_axis, depth=BACK)

    @property
    def _ceiling(self) -> float:
        """The top of the log scale, which holds one whole decade at least."""
        first, last = self._losses[[0, -1]].tolist()
        return 1.5 * max(last, 10.0 ** (math.ceil(math.log10(first)) + 1))

    def heights(self, d: Reading, losses: ArrayLike) -> Array:
        values = np.maximum(losses, 1e-300)
        linear = 0.04 + 0.9 * values / self._losses[-1]
        logged = np.log(values / self._floor) / math.log(self._ceiling / self._floor)
        heights: Array = linear + d.log * (logged - linear)
        return heights

    @property
    def decades(self) -> Array:
        return 10.0 ** np.arange(math.ceil(math.log10(self._floor)), math.log10(self._ceiling))

    def series(self, d: Reading, losses: Array, style: Style) -> Iterator[Shape]:
        points = np.column_stack([np.arange(len(losses)), self.heights(d, losses)])
        yield Line("series", points, colour=style.colour)
        yield Dots("values", points, 18, style.marker, colour=style.colour)

    def stair(self, d: Reading, losses: Array, step: int, drawn: float) -> Line:
        low, high = self.heights(d, losses[step : step + 2]).tolist()
        corner = step + ramp(drawn, 0, 0.5), low
        end = corner[0], low + ramp(drawn, 0.5, 1) * (high - low)
        return Line(f"stair{step}", ((step, low), corner, end), 4, opacity=float(drawn > 0))

    def _step_axis(self, d: Reading) -> Iterator[Shape]:
        left, right = d.chart.left, d.chart.right
        yield Line("border", ((left, 1), (left, 0), (right, 0)), 2, colour="muted")
        yield Text("name", Phrase("readout.step"), (right, 0), 34, offset=(10, 2))
        for step in range(0, len(self._losses), 2):
            yield Text(f"step{step}", Numeral(step), (step, 0), SMALL, 0.5, offset=(0, 42), colour="muted")

    def _loss_axis(self, d: Reading) -> Iterator[Shape]:
        """Evenly spaced lines give way to those of 1 to 9 times each power of ten, while all move."""
        left, right = d.chart.left, d.chart.right
        ordinary, logged = 1 - ramp(d.log, 0, 0.3), ramp(d.log, 0.3, 0.55)
        ticks = linear_ticks(0, 1.06 * self._losses[-1], self._box.height, upright=True).labels
        decades = self.decades
        for loss in np.outer([decades[0] / 10, *decades], np.arange(2, 10)).ravel().tolist():
            y = float(self.heights(d, loss))
            yield Line(f"minor {loss:g}", ((left, y), (right, y)), 2, colour="grid", opacity=1 - ordinary)
        for kind, losses, opacity in (("even", [v for v, _ in ticks], ordinary), ("ten", decades, logged)):
            for loss in losses:
                y, name = float(self.heights(d, loss or self._floor / 100)), f"{kind} {loss:g}"
                yield Line(f"line {name}", ((left, y), (right, y)), 2, colour="muted", opacity=opacity / 2)
                yield Text(
                    name, Numeral(loss), (left, y), SMALL, 1, True, (-14, 0), colour="muted", opacity=opacity
                )
        for title, opacity in ((Phrase("chart.loss"), ordinary), (Term("chart.log_loss"), logged)):
            yield Text(title.text, title, (left, 1), 36, offset=(0, -20), opacity=opacity)
