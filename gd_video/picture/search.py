"""A line search at work: a trial step on the plot, and in the panel the losses that it finds."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gd_core import Trace
from gd_core.frames import Chart
from gd_core.frames.shapes import BALL_SIZE, LABEL, Arrow, Axes, Dot, Line, Shape, Text
from gd_core.frames.text import Content, Maths, Numeral, Phrase
from gd_core.geometry import Box, Point, Window, point
from gd_core.line_search import Backtracking, Ray
from gd_video.picture import layout
from gd_video.picture.dials import Reading
from gd_video.picture.layers import STEP, TRAIL
from gd_video.picture.moves import Move
from gd_video.picture.run_board import RunBoard

_PROFILE = Box(layout.CHART.left, 440, layout.CHART.right - 20, layout.CHART.bottom)
_SAMPLES = 80
# The right edges of the table's rates and losses.
_RATES, _LOSSES = 1490, 1765
#: A table with more trials than this leaves out the middle ones.
MOST_TRIALS = 7


@dataclass(frozen=True, eq=False)
class FirstSearch:
    """The search of one run's first step. The dial `trial` is the rate that is being tried."""

    board: RunBoard
    index: int

    @property
    def run(self) -> Trace:
        return self.board.runs[self.index]

    @cached_property
    def ray(self) -> Ray:
        run, f = self.run, self.run.objective
        start, gradient = (tuple(rows[0].tolist()) for rows in (run.points, run.gradients))
        return Ray.of(f, run.optimizer.stepper(f), start, gradient, run.state(0))

    @cached_property
    def trials(self) -> list[tuple[float, float]]:
        """Each rate that backtracking tried, with its loss. Another search has none."""
        run, search = self.run, self.run.line_search
        if not isinstance(search, Backtracking):
            return []
        return list(search.trials(self.ray, run.schedule.rate(run.lr, 0)))

    def place(self, rate: float) -> Point:
        return self.board.on_plot((self.ray.start + rate * self.ray.direction).tolist())

    def show_trial(self, heading: Phrase) -> list[Move]:
        board = self.board
        board.add_dials(trial=0.0)
        name = Text(
            "name", heading, (layout.PANEL.left, layout.row(0)), fit=layout.PANEL.width, colour=self._colour
        )
        return [board.reveal("plot.note_trial", self._trial, depth=STEP), board.reveal("search.name", name)]

    def show_table(self) -> Move:
        """Head the table of trials, with the loss that they have to beat."""
        y = layout.row(1.2)
        heads = self._cells(Maths("eta"), Phrase("readout.loss"), y, "muted")
        rule = Line("rule", ((layout.PANEL.left, y + 20), (layout.RIGHT, y + 20)), 2, colour="muted")
        start = self._cells(Numeral(0), self._height(self.run.losses[0]), layout.row(2.4), "curve")
        return self.board.reveal("search.table", [*heads, rule, *start])

    def record(self, number: int, row: int) -> list[Move]:
        """Write a trial in the table, and cross it out there and on the plot unless it is the last."""
        board, (rate, loss), y = self.board, self.trials[number], layout.row(3.4 + row)
        is_accepted = number == len(self.trials) - 1
        colour, marker = board.styles[self.index] if is_accepted else ("ink", "cross")
        cells = self._cells(Numeral(rate), self._height(loss), y, colour)
        mark = Dot("mark", (layout.RIGHT - 20, y - 13), 32, marker, colour=colour)
        moves = [board.reveal(f"search.trial{number}", [*cells, mark])]
        if not is_accepted:
            at = self.place(rate)

            def cross(d: Reading) -> Iterator[Shape]:
                if d.plot.holds(np.array(at)):
                    yield Dot("rejected", board.spot(at, d), 36, "cross")

            moves.append(board.reveal(f"plot.note_rejected{number}", cross, depth=STEP + 1))
        return moves

    def skip(self, row: int) -> Move:
        dots = Text("skipped", Maths("dots.v"), (_RATES - 20, layout.row(3.4 + row)), align=1, colour="muted")
        return self.board.reveal("search.skipped", dots)

    def show_profile(self, furthest: float) -> list[Move]:
        """Chart the loss against the rate, as far as the dial `searched` says."""
        board, rates = self.board, np.union1d(np.linspace(0, furthest, _SAMPLES), self.run.rate(0))
        losses = np.array([self.ray.at(rate)[0] for rate in rates.tolist()])
        # A wall beyond the lowest point may not flatten the way down to it.
        start, low = float(self.run.losses[0]), float(self.run.losses[1])
        heights = Chart((losses[np.abs(losses - low) <= 1.5 * (start - low)],)).window()
        window = Window(-0.04 * furthest, 1.04 * furthest, heights.bottom, heights.top)
        board.add_dials(searched=0.0)
        board.add_plot(
            "profile", _PROFILE, window, Axes("axes", Maths("eta"), Phrase("chart.profile")), hidden=True
        )

        def curve(d: Reading) -> Iterator[Shape]:
            yield Line("loss", np.column_stack([rates, losses])[rates <= d.searched], colour="curve")

        def probe(d: Reading) -> Iterator[Shape]:
            yield self._probe((d.trial, self.ray.at(d.trial)[0]))

        def gauges(d: Reading) -> Iterator[Shape]:
            rows: tuple[tuple[Content, Numeral], ...] = (
                (Maths("eta"), Numeral(d.trial)),
                (Phrase("readout.loss"), self._height(self.ray.at(d.trial)[0])),
            )
            for line, (label, value) in enumerate(rows, 1):
                yield Text(f"label{line}", label, (layout.PANEL.left, layout.row(line)), colour="muted")
                colour = "curve" if line == 2 else self._colour
                yield Text(f"value{line}", value, (layout.RIGHT, layout.row(line)), align=1, colour=colour)

        board.put("profile.loss", curve)
        board.put("profile.probe", probe, depth=TRAIL)
        return [board.fade_in("profile"), board.reveal("search.gauges", gauges)]

    def clear(self) -> Move:
        return self.board.clear_notes("search", "profile")

    @property
    def _colour(self) -> str:
        return self.board.styles[self.index].colour

    def _height(self, loss: float) -> Numeral:
        return Numeral(float(loss), self.board.notation.loss_digits)

    def _probe(self, at: Point) -> Dot:
        return Dot(
            "trial", at, BALL_SIZE - 8, self.board.styles[self.index].marker, True, colour=self._colour
        )

    def _cells(self, rate: Content, loss: Content, y: float, colour: str) -> list[Shape]:
        return [
            Text(
                f"rate {y:.0f}",
                rate,
                (_RATES, y),
                LABEL,
                1,
                fit=_RATES - layout.PANEL.left + 20,
                colour=colour,
            ),
            Text(f"loss {y:.0f}", loss, (_LOSSES, y), LABEL, 1, fit=_LOSSES - _RATES - 20, colour=colour),
        ]

    def _trial(self, d: Reading) -> Iterator[Shape]:
        board, start, at = self.board, self.place(0), self.place(d.trial)
        on_curve = self.run.objective.dimension == 1
        end = point((at[0], start[1])) if on_curve else at
        gap = 0 if on_curve else BALL_SIZE / 2
        yield Arrow("step", board.spot(start, d), board.spot(end, d), 4.5, gap, colour=self._colour)
        if d.trial and math.isfinite(at[1]):
            if on_curve:
                yield Line("aim", (end, at), 3.5, dashed=True, colour=self._colour)
            yield self._probe(board.spot(at, d))
