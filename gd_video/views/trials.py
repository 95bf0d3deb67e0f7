"""A page-wide grid of trials: a row for each optimiser, a column for each learning rate."""

import math
from collections.abc import Iterator

import numpy as np

from gd_core.frames.shapes import MARKERS, Area, Dot, Line, Shape, Text, ramp, run_colour
from gd_core.frames.text import Maths, Numeral
from gd_core.geometry.window import Box
from gd_core.tuning import Trials
from gd_video import layout
from gd_video.views.board import Board
from gd_video.views.dials import Reading
from gd_video.views.moves import Move, steadily
from gd_video.views.notation import optimizer_name

_CELLS = Box(420, 250, layout.RIGHT, 890)


class TrialsGrid:
    """It is drawn in the board's group `grid`. The dial `tried` counts the columns that are filled in."""

    def __init__(self, board: Board, trials: Trials) -> None:
        self.board, self.trials = board, trials
        self.rows, self.columns = trials.scores.shape
        board.dials |= {"tried": 0.0, "fade:grid": 0.0}
        board.put("grid.labels", list(self._labels()))
        board.put("grid.cells", self._cells)

    def fill(self) -> Move:
        return self.board.to(0.35 * self.columns, tried=steadily(0, self.columns))

    def mark_column(self, column: int) -> Move:
        """Outline one rate's column, and give the loss of the optimiser that wins it."""
        row = int(self.trials.scores[:, column].argmin())
        whole = self._cell(0, column)._replace(top=_CELLS.top - 68, bottom=_CELLS.bottom).grown(4)
        shapes = Line("column", whole.outline(), 3, colour="muted"), *self._winner(row, column)
        return self.board.reveal(f"grid.column{column}", shapes, depth=1)

    def mark_best(self) -> Move:
        columns = self.trials.scores.argmin(axis=1).tolist()
        shapes = [shape for row, column in enumerate(columns) for shape in self._winner(row, column)]
        return self.board.reveal("grid.best", shapes, depth=1)

    def _cell(self, row: int, column: int) -> Box:
        width, height = _CELLS.width / self.columns, _CELLS.height / self.rows
        centre = _CELLS.left + (column + 0.5) * width, _CELLS.top + (row + 0.5) * height
        return Box.centred(centre, width - 10, height - 10)

    def _labels(self) -> Iterator[Shape]:
        yield Text("eta", Maths("eta"), (_CELLS.left - 30, _CELLS.top - 24), align=1, colour="muted")
        for column, run in enumerate(self.trials.runs[0]):
            at = self._cell(0, column).centre[0], _CELLS.top - 24
            yield Text(f"rate{column}", Numeral(run.lr), at, align=0.5)
        for row, (run, *_) in enumerate(self.trials.runs):
            y, colour = self._cell(row, 0).centre[1], run_colour(row)
            yield Dot(f"key{row}", (layout.LEFT + 14, y), 24, MARKERS[row], colour=colour)
            yield Text(f"name{row}", optimizer_name(run), (layout.LEFT + 48, y), middle=True, colour=colour)

    def _cells(self, d: Reading) -> Iterator[Shape]:
        for (row, column), grade in np.ndenumerate(self.trials.grades):
            cell, shown = self._cell(row, column), ramp(d.tried, column, column + 1)
            if math.isnan(grade):
                yield Dot("failed", cell.centre, 40, "cross", colour="muted", opacity=shown)
            elif shown:
                yield Area(
                    "cell", cell.outline(), colour="curve", tint=0.07 + 0.5 * round(grade, 2), opacity=shown
                )

    def _winner(self, row: int, column: int) -> Iterator[Shape]:
        cell, loss = self._cell(row, column), Numeral(float(self.trials.scores[row, column]), 2)
        yield Line(f"ring{row}", cell.grown(-3).outline(), 7, colour=run_colour(row))
        yield Text(f"loss{row}", loss, cell.centre, align=0.5, middle=True, fit=cell.width - 16)
