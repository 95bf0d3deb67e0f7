"""A fair race: the trials of each optimiser's rates as a grid, and then a lane for each optimiser."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from gd_core import Trace, descend, objective
from gd_core.frames import Runner
from gd_core.frames.shapes import MARKERS, Area, Ball, Dot, Line, Shape, Text, ramp, run_colour
from gd_core.frames.text import Maths, Numeral, Phrase
from gd_core.geometry import Array, Box, Point, Window, point, window_on
from gd_video import ContourBoard
from gd_video.picture import BALL, TRAIL, Move, Reading, layout, optimizer_name, rate_of, steadily


@dataclass(frozen=True)
class Trials:
    """Every optimiser at every rate: `runs` has a row for each optimiser, and a column for each rate."""

    runs: tuple[tuple[Trace, ...], ...]

    @classmethod
    def of(
        cls, f: str, start: ArrayLike, steps: int, *, optimizers: Sequence[str], rates: Sequence[float]
    ) -> Self:
        target = objective(f)
        rows = (
            tuple(descend(target, start, lr, steps, optimizer=name) for lr in rates) for name in optimizers
        )
        return cls(tuple(rows))

    @cached_property
    def scores(self) -> Array:
        """Each run's last loss, or infinity if it failed: it stopped early, or ended above its start."""
        return np.array([[_score(run) for run in row] for row in self.runs])

    @property
    def best(self) -> tuple[Trace, ...]:
        return tuple(row[column] for row, column in zip(self.runs, self.scores.argmin(axis=1), strict=True))

    @cached_property
    def grades(self) -> Array:
        """0 for the start's loss, 1 for the lowest of all, NaN if failed. By powers of ten if it can be."""
        scores, first = self.scores, float(self.runs[0][0].losses[0])
        heights = np.append(np.where(np.isfinite(scores), scores, np.nan), first)
        heights = np.log10(heights) if np.nanmin(heights) > 0 else heights
        drops = heights[-1] - heights[:-1]
        grades: Array = (drops / (np.nanmax(drops, initial=0) or 1)).reshape(scores.shape)
        return grades

    def upset(self) -> dict[int, Trace]:
        """The two best columns that different optimisers win, with their winners; empty if one wins all."""
        scores, first_wins = self.scores, dict[int, int]()
        for column in scores.min(axis=0).argsort(kind="stable").tolist():
            if np.isfinite(scores[:, column]).any():
                first_wins.setdefault(int(scores[:, column].argmin()), column)
        pairs = list(first_wins.items())[:2]
        return {column: self.runs[row][column] for row, column in pairs} if len(pairs) == 2 else {}


def leader(runs: Sequence[Trace]) -> int:
    """The index of the run that ends lowest."""
    return int(np.argmin([_score(run) for run in runs]))


def _score(run: Trace) -> float:
    return np.inf if run.stopped_early or run.losses[-1] > run.losses[0] else float(run.losses[-1])


def is_held_back_by_first_slopes(run: Trace) -> bool:
    """Whether this is Adagrad or RMSProp, and its first three slopes are most of its last sum of squares."""
    if run.optimizer.name not in ("adagrad", "rmsprop"):
        return False
    kept = getattr(run.optimizer, "beta", 1.0) ** np.arange(run.steps)[::-1]
    squares = kept * np.square(run.gradients[: run.steps]).sum(axis=1)
    return bool(squares[:3].sum() > squares[3:].sum())


def steady_slope_steps(run: Trace, steps: int) -> Array:
    """Where this run's optimiser gets to on a slope that never changes, as shares of the whole way."""
    places: Array = descend("-x", 0, run.lr, steps, optimizer=run.optimizer).points[:, 0]
    return places / float(places[-1])


_LANES = Box(layout.LEFT, 164, layout.RIGHT, 930)
_ACROSS = 3
# Beside each lane's contours stand its numbers, and above them its name.
_NUMBERS_WIDTH, _NAME_HEIGHT = 225, 80


class RaceBoard(ContourBoard):
    """A race. It opens on one plot beside the layer `entrants`, and run i races in the plot lane{i}."""

    def __init__(self, runs: Sequence[Trace]) -> None:
        super().__init__(runs, readouts=False)
        #: The runs as they are listed. Plain descent comes first, whichever colour it has.
        self.order = sorted(range(len(runs)), key=lambda index: not runs[index].optimizer.is_plain)
        start = self.runner().place(0)
        self.put("plot.start", Ball("start", start, 30), depth=BALL)
        self.settle([self.note("start", Phrase("optimizers.start"), start, nudge=(40, 0))])
        places = ((layout.PANEL.left + 26, layout.row(1.4 * line + 1)) for line in range(len(runs)))
        badges = (self.badge(index, at, 46) for index, at in zip(self.order, places, strict=True))
        self.put("entrants", [shape for badge in badges for shape in badge])

    def compose(self) -> None:
        self.put_ground("plot")
        self.put_axes()
        self.put("plot.minimum", self.minimum_marks())
        self.put_level_labels()

    def frame_runs(self, runs: Sequence[Trace]) -> Window:
        return self._window_for(self.box)

    def badge(self, index: int, at: Point, size: float = 42) -> Iterator[Shape]:
        """A run's marker and name, to the right of `at`."""
        (x, y), colour, name = at, run_colour(index), optimizer_name(self.runs[index])
        yield Dot(f"key{index}", (x + 16, y), 26, MARKERS[index], colour=colour)
        yield Text(f"name{index}", name, (x + 48, y), size, middle=True, colour=colour)

    def show_lanes(self) -> Move:
        width, height = _LANES.width / _ACROSS, _LANES.height / max(math.ceil(len(self.runs) / _ACROSS), 2)
        for place, index in enumerate(self.order):
            left, top = _LANES.left + place % _ACROSS * width, _LANES.top + place // _ACROSS * height
            self._put_lane(index, Box(left, top + _NAME_HEIGHT, left + width - _NUMBERS_WIDTH, top + height))

        def count(d: Reading) -> Iterator[Shape]:
            words = Phrase("optimizers.count", step=d.reached, total=self.last)
            yield Text("count", words, (layout.LEFT, _LANES.top - 8), 36, colour="muted")

        self.put("count", count, hidden=True)
        return self.fade_in("count", *(name for index in self.order for name in _groups(index)))

    def spotlight(self, indices: Collection[int]) -> list[Move]:
        """Dim every lane but these."""
        return [self.fade_in(*_groups(i), opacity=1.0 if i in indices else 0.3) for i in self.order]

    def mark_winner(self, index: int) -> Move:
        box = self.dials[f"lane{index}_box"]
        ring = box._replace(top=box.top - _NAME_HEIGHT + 32, right=box.right + _NUMBERS_WIDTH - 18).grown(12)
        return self.reveal(
            f"{_groups(index)[1]}.winner", Line("winner", ring.outline(), 4, colour=run_colour(index))
        )

    def _window_for(self, box: Box) -> Window:
        return window_on(np.vstack([run.points for run in self.runs]), 1.2, box)

    def _put_lane(self, index: int, box: Box) -> None:
        (lane, card), runner = _groups(index), Runner(self.runs[index], index, 0.75)
        self.add_plot(lane, box, self._window_for(box), hidden=True)
        self.put_ground(lane)
        self.put(f"{lane}.minimum", self.minimum_marks())
        self.put(f"{lane}.trail", lambda d: runner.trail(d.reached, d.view), depth=TRAIL)
        self.put(f"{lane}.ball", lambda d: runner.ball(d.step, d.view), depth=BALL)

        beside = partial(Text, fit=_NUMBERS_WIDTH - 42)
        x, y, beta = box.right + 16, box.centre[1], getattr(runner.run.optimizer, "beta", None)

        def loss(d: Reading) -> Iterator[Shape]:
            value = Numeral(float(runner.run.losses[min(d.reached, runner.run.steps)]), 2)
            yield beside("loss", value, (x, y + 100), 52, colour=runner.colour)

        self.put(f"{card}.loss", loss)
        labels = [
            *self.badge(index, (box.left, box.top - 30)),
            beside("rate", rate_of(runner.run), (x, y - 96)),
        ]
        if beta:
            labels.append(beside("beta", Maths("beta = {beta}", beta=beta), (x, y - 48), 36, colour="muted"))
        labels.append(beside("label", Phrase("readout.loss"), (x, y + 42), 36, colour="muted"))
        self.put(f"{card}.labels", labels)
        self.hide(card)


def _groups(index: int) -> tuple[str, str]:
    return f"lane{index}", f"card{index}"


_CELLS = Box(420, 250, layout.RIGHT, 890)
_TRACK, _HOPS = (1390, layout.RIGHT - 26), 4


class TrialsGrid:
    """The trials as a grid, in the board's group `grid`. The layer `rows` names the optimisers.

    The dial `tried` counts the columns that are filled in.
    """

    def __init__(self, board: RaceBoard, trials: Trials) -> None:
        self.board, self.trials = board, trials
        self.rows, self.columns = trials.scores.shape
        board.add_dials(tried=0.0)
        board.put("grid.labels", list(self._labels()))
        board.put("grid.cells", self._cells)
        board.hide("grid")
        places = ((row, (layout.LEFT, self._cell(row, 0).centre[1])) for row in board.order)
        board.put("rows", [shape for row, at in places for shape in board.badge(row, at)], hidden=True)

    def light(self, name: str, rows: Iterable[int]) -> list[Move]:
        """A band behind these rows, in place of any other."""
        cells = Box.around(np.vstack([self._cell(row, 0).outline() for row in rows]))
        across = cells._replace(left=layout.LEFT - 20, right=layout.RIGHT)
        band = Area("band", across.outline(), colour="curve", tint=0.1)
        earlier = self.board.showing("band.")
        return [self.board.fade_out(*earlier), self.board.reveal(f"band.{name}", band, depth=-1)]

    def describe(self, row: int, rule: Phrase) -> Move:
        """A line of words across the row, while the grid is not on show."""
        at = _CELLS.left, self._cell(row, 0).centre[1]
        return self.board.reveal(
            f"rule{row}", Text("rule", rule, at, middle=True, fit=_TRACK[0] - 40 - at[0])
        )

    def show_steady_steps(self, row: int) -> Move:
        """Beside the words, a few hops on a steady slope. Each row spans the track, to show its rhythm."""
        xs = np.interp(steady_slope_steps(self.board.runs[row], _HOPS), (0, 1), _TRACK)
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

        self.board.add_dials(**{dial: 0.0})
        self.board.put(f"rule_steps{row}", hops, hidden=True)
        appear = {f"fade:rule_steps{row}": lambda progress: ramp(progress, 0, 0.15)}
        return self.board.to(1.6, **appear, **{dial: steadily(0, _HOPS)})

    def name_steady_steps(self) -> Move:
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
        line = self.board.order.index(row)
        centre = _CELLS.left + (column + 0.5) * width, _CELLS.top + (line + 0.5) * height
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
                tint = 0.05 + 0.75 * round(grade**0.7, 2)
                yield Area("cell", cell.outline(), colour="curve", tint=tint, opacity=shown)

    def _ring(self, row: int, column: int) -> Line:
        """A ring round a cell. It has no loss in it, which would give the race away."""
        return Line(f"ring{row}", self._cell(row, column).grown(-3).outline(), 7, colour=run_colour(row))
