"""A page-wide grid of trials: a row for each optimiser, a column for each learning rate."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from gd_core.facts.step_parts import gait
from gd_core.facts.tuning import Trials
from gd_core.frames.shapes import MARKERS, Area, Ball, Dot, Line, Shape, Text, ramp, run_colour
from gd_core.frames.text import Maths, Numeral, Phrase
from gd_core.geometry.window import Array, Box, point
from gd_video.picture import layout
from gd_video.picture.dials import Reading
from gd_video.picture.lessons.race import RaceBoard
from gd_video.picture.moves import Move, steadily

_CELLS = Box(420, 250, layout.RIGHT, 890)
_TRACK, _HOPS = (1390, layout.RIGHT - 26), 4


class TrialsGrid:
    """It is drawn in the board's group `grid`, beside the layer `rows`, which names the optimisers.

    The dial `tried` counts the columns that are filled in.
    """

    def __init__(self, board: RaceBoard, trials: Trials) -> None:
        self.board, self.trials = board, trials
        self.rows, self.columns = trials.scores.shape
        board.dials |= {"tried": 0.0, "fade:grid": 0.0}
        board.put("grid.labels", list(self._labels()))
        board.put("grid.cells", self._cells)
        places = ((row, (layout.LEFT, self._cell(row, 0).centre[1])) for row in board.order)
        board.put("rows", [shape for row, at in places for shape in board.badge(row, at)], hidden=True)

    def light(self, name: str, rows: Iterable[int]) -> list[Move]:
        """A band behind these rows, in place of any other."""
        cells = Box.around(np.vstack([self._cell(row, 0).outline() for row in rows]))
        band = Area(
            "band",
            cells._replace(left=layout.LEFT - 20, right=layout.RIGHT).outline(),
            colour="curve",
            tint=0.1,
        )
        earlier = self.board.showing("band.")
        return [self.board.fade_out(*earlier), self.board.reveal(f"band.{name}", band, depth=-1)]

    def describe(self, row: int, rule: Phrase) -> Move:
        """A line of words across the row, while the grid is not on show."""
        at = _CELLS.left, self._cell(row, 0).centre[1]
        return self.board.reveal(
            f"rule{row}", Text("rule", rule, at, middle=True, fit=_TRACK[0] - 40 - at[0])
        )

    def show_gait(self, row: int) -> Move:
        """Beside the words, a few hops on a steady slope. Each row spans the track, to show its rhythm."""
        xs = np.interp(gait(self.board.runs[row], _HOPS), (0, 1), _TRACK)
        y, colour, dial = self._cell(row, 0).centre[1] + 20, run_colour(row), f"hopped{row}"

        def flight(times: Array) -> Array:
            hops = np.minimum(times.astype(np.intp), _HOPS - 1)
            share, lengths = times - hops, np.diff(xs)[hops]
            return np.column_stack([xs[hops] + share * lengths, y - 21 * lengths**0.5 * share * (1 - share)])

        def hops(d: Reading) -> Iterator[Shape]:
            path = flight(np.append(np.arange(0, d[dial], 1 / 16), d[dial]))
            yield Line("ground", ((_TRACK[0], y), (_TRACK[1], y)), 2, colour="muted", opacity=0.4)
            yield Line("flight", path, 4, colour=colour)
            yield Ball("ball", point(path[-1]), 26, MARKERS[row], colour=colour)

        self.board.dials[dial] = 0.0
        self.board.put(f"rule_gait{row}", hops, hidden=True)
        appear = {f"fade:rule_gait{row}": lambda progress: ramp(progress, 0, 0.15)}
        return self.board.to(1.6, **appear, **{dial: steadily(0, _HOPS)})

    def name_gaits(self) -> Move:
        words, at = Phrase("optimizers.gait", count=_HOPS), (layout.RIGHT, _CELLS.top - 24)
        return self.board.reveal("rule_heading", Text("heading", words, at, 36, 1, colour="muted"))

    def fill(self) -> Move:
        return self.board.to(0.35 * self.columns, tried=steadily(0, self.columns))

    def mark_column(self, column: int) -> Move:
        """Outline one rate's column, and ring the optimiser that wins it."""
        row = int(self.trials.scores[:, column].argmin())
        whole = self._cell(0, column)._replace(top=_CELLS.top - 68, bottom=_CELLS.bottom).grown(4)
        shapes = Line("column", whole.outline(), 3, colour="muted"), self._ring(row, column)
        return self.board.reveal(f"grid.column{column}", shapes, depth=1)

    def mark_best(self) -> Move:
        columns = self.trials.scores.argmin(axis=1).tolist()
        shapes = [self._ring(row, column) for row, column in enumerate(columns)]
        return self.board.reveal("grid.best", shapes, depth=1)

    def _cell(self, row: int, column: int) -> Box:
        width, height = _CELLS.width / self.columns, _CELLS.height / self.rows
        centre = (
            _CELLS.left + (column + 0.5) * width,
            _CELLS.top + (self.board.order.index(row) + 0.5) * height,
        )
        return Box.centred(centre, width - 10, height - 10)

    def _labels(self) -> Iterator[Shape]:
        yield Text("eta", Maths("eta"), (_CELLS.left - 30, _CELLS.top - 24), align=1, colour="muted")
        for column, run in enumerate(self.trials.runs[0]):
            at = self._cell(0, column).centre[0], _CELLS.top - 24
            yield Text(f"rate{column}", Numeral(run.lr), at, align=0.5)

    def _cells(self, d: Reading) -> Iterator[Shape]:
        for (row, column), grade in np.ndenumerate(self.trials.grades):
            cell, shown = self._cell(row, column), ramp(d.tried, column, column + 1)
            if math.isnan(grade):
                yield Dot("failed", cell.centre, 40, "cross", colour="muted", opacity=shown)
            elif shown:
                yield Area(
                    "cell",
                    cell.outline(),
                    colour="curve",
                    tint=0.05 + 0.75 * round(grade**0.7, 2),
                    opacity=shown,
                )

    def _ring(self, row: int, column: int) -> Line:
        """It has no loss in it, which would give the race away."""
        return Line(f"ring{row}", self._cell(row, column).grown(-3).outline(), 7, colour=run_colour(row))
