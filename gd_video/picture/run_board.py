"""What curves and contours share: runs that step, their readouts, their arithmetic and their chart."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from gd_core.errors import InputError
from gd_core.frames.chart import Chart, loss_chart
from gd_core.frames.shapes import Area, Axes, Line, Shape
from gd_core.frames.step import AIMED, STEP_DRAWN, Runner, landed
from gd_core.frames.text import Maths, Phrase
from gd_core.geometry.framing import Stage, plan_stages
from gd_core.geometry.window import Box, Point, Viewport, Window, point
from gd_core.trace import Trace
from gd_video.picture import layout
from gd_video.picture.arithmetic import Sum, stacked, sums, width_of
from gd_video.picture.board import BACK, BALL, STEP, TRAIL, Board
from gd_video.picture.dials import Reading
from gd_video.picture.guides import below_curve, name_place
from gd_video.picture.moves import Move, steadily
from gd_video.picture.notation import Notation
from gd_video.picture.readouts import Readouts

_LAST_ROW = 12.6
_LEAST_CHART_HEIGHT = 100


class RunBoard(Board):
    """Its dials are `step` (fractional), `slope` (how much of the tangent is drawn) and `plot` (the window).

    Run i has the layers plot.trail{i}, plot.slope{i}, plot.stride{i} and plot.ball{i}.
    """

    def __init__(
        self,
        runs: Trace | Sequence[Trace],
        *,
        window: Sequence[float] | None = None,
        box: Box = layout.PLOT,
        readouts: bool = True,
    ) -> None:
        super().__init__()
        self.runs = (runs,) if isinstance(runs, Trace) else tuple(runs)
        self.objective, self.box = self.runs[0].objective, box
        self.stages = [Stage(self.frame_given(*window), self.last)] if window else self.plan()
        self._keeps_window = bool(window)
        self.notation = Notation.of(self.runs, self.stages[0].window)
        self.dials |= {"runs": self.runs, "step": 0.0, "slope": 0.0, "fade:readouts": float(readouts)}
        self.derive("reached", lambda d: landed(d.step))
        self.add_plot("plot", box, self.stages[0].window)
        self.put_ground("plot")
        self.put_axes()
        for index in reversed(range(len(self.runs))):
            self.put_run("plot", index)
        self._put_readouts()
        self._has_readouts = readouts
        self._sums: list[Sum] = []
        self._rows: list[float] = []

    def plan(self) -> list[Stage]:
        return plan_stages(self.runs, self.frame_runs)

    def frame_runs(self, runs: Sequence[Trace]) -> Window:
        raise NotImplementedError

    def frame_given(self, left: float, right: float, *heights: float) -> Window:
        """The window that a user asked for, with its height chosen if it was left out."""
        raise NotImplementedError

    def put_ground(self, plot: str, levels_from: Window | None = None) -> None:
        """A window that never rests takes its contour levels from a fixed one."""
        raise NotImplementedError

    def put_axes(self) -> None:
        raise NotImplementedError

    def slope_note(self, index: int) -> tuple[Maths | Phrase, Point]:
        raise NotImplementedError

    @property
    def run(self) -> Trace:
        return self.runs[0]

    @property
    def last(self) -> int:
        return max(run.steps for run in self.runs)

    @property
    def step(self) -> int:
        """The step that the balls are at, or are leaving."""
        return int(self.dials["step"])

    @property
    def view(self) -> Viewport:
        return Viewport(self.dials["plot_box"], self.dials["plot"])

    def spot(self, at: Point, d: Reading | None = None) -> Point:
        """Where a ball's place is drawn in the plot."""
        return at

    def runner(self, index: int = 0) -> Runner:
        return Runner(self.runs[index], index)

    def put_run(self, plot: str, index: int, scale: float = 1.0) -> None:
        def runner(d: Reading) -> Runner:
            return replace(self.runner(index), run=d.runs[index], scale=scale, among=d.runs)

        def slope(d: Reading) -> Iterator[Shape]:
            return runner(d).slope(d.step, d.view, d.slope) if d.slope else iter(())

        self.put(f"{plot}.trail{index}", lambda d: runner(d).trail(d.reached, d.view), depth=TRAIL)
        self.put(f"{plot}.slope{index}", slope, depth=TRAIL - 1)
        self.put(f"{plot}.stride{index}", lambda d: runner(d).stride(d.step), depth=STEP)
        self.put(f"{plot}.ball{index}", lambda d: runner(d).ball(d.step, d.view), depth=BALL)

    def draw_tangent(self) -> Move:
        """On contours this draws the gradient."""
        return self.to(0.8, slope=1.0)

    def label_slope(self, index: int = 0) -> Move:
        content, at = self.slope_note(index)
        nudge = below_curve(self.runs[index].gradients[self.step, 0]) if self.runner().on_curve else (0, 0)
        return self.note(f"slope{index}", content, at, colour="slope", nudge=nudge, avoid=self.coming())

    def show_stride(self, seconds: float = 1.0) -> Move:
        return self.step_to(self.step + STEP_DRAWN, seconds)

    def aim(self, seconds: float = 0.6) -> Move:
        return self.step_to(self.step + AIMED, seconds)

    def hop(self, seconds: float = 1.6) -> Move:
        """Finish the step."""
        if self.step >= self.last:
            raise InputError(f"The ball has no step to take after step {self.last}. Give descend more steps.")
        return self.step_to(self.step + 1, seconds)

    def step_to(self, step: float, seconds: float) -> Move:
        return self.to(seconds, step=steadily(self.dials["step"], step))

    def coming(self) -> list[dict[str, Any]]:
        """Moments of the step to come, which a label must keep clear of."""
        return [{"step": self.step + share, "slope": 1.0} for share in (0, STEP_DRAWN, AIMED)]

    def clear_notes(self, *others: str) -> Move:
        return self.fade_out(*self.showing("plot.note_", *others))

    def widen(self, window: Window, seconds: float = 1.2) -> Move:
        return self.to(seconds, plot=window)

    def outline_first_window(self) -> Move:
        if not self.showing("plot.outline"):
            outline = self.stages[0].window.outline()
            shapes = (
                Area("first", outline, colour="muted", opacity=0.06),
                Line("outline", outline, 2, faint=True, colour="muted", opacity=0.6),
            )
            self.put("plot.outline", shapes, depth=BACK + 1, hidden=True)
        return self.fade_in("plot.outline")

    def continue_first(self, steps: int) -> None:
        """Let the first run go on alone, past the step at which it was to stop. Fade the others out first."""
        self.runs = (self.run.continued(steps),)
        self.stages = [Stage(self.dials["plot"], self.last)]
        self.turn(runs=self.runs + self.dials["runs"][1:])
        self._put_readouts()

    def layers_of(self, index: int) -> list[str]:
        parts = "plot.trail", "plot.slope", "plot.stride", "plot.ball", "chart.series"
        return [f"{part}{index}" for part in parts]

    def show_rule(self, index: int = 0) -> list[Move]:
        """A long rule takes the readouts' place."""
        self._lay_out(index)
        return [
            self.fade_in("readouts", opacity=float(self._below_readouts)),
            *(self.write(f"rule{i}", line.rule, self._rule_row(i)) for i, line in enumerate(self._sums)),
        ]

    def substitute(self, index: int = 0) -> Iterator[Move]:
        """Moves, to be played in turn, that put this step's numbers into the rule and work it out."""
        self._lay_out(index)
        alone = len(self._sums) == 1
        for i, line in enumerate(self._sums):
            row, result_row = self._rows[2 * i : 2 * i + 2]
            if alone:
                source = "rule0" if self.showing("panel.rule0") and not self.showing("panel.sum0") else None
                yield self.write("sum0", line.numbers, row, source=source)
            else:
                yield self.write(f"rule{i}", line.numbers, row, seconds=0.8)
            indent = width_of(line.numbers) if result_row == row else 52
            yield self.write(f"result{i}", line.result, result_row, indent=indent, seconds=0.4)

    def clear_arithmetic(self) -> Move:
        kept = len(self._sums) == 1 and self._rule_row(0) < 4.6 and len(self.runs) == 1
        return self.fade_out(*self.showing("panel.sum", "panel.result", *([] if kept else ["panel.rule"])))

    def show_chart(
        self, chart: Chart | None = None, title: Phrase | None = None, last: int | None = None
    ) -> Move:
        """The loss at each step, unless another chart is given. `last` ends its window early."""
        self.chart = chart = chart or loss_chart(self.runs)
        title = title or Phrase("chart.log_loss" if chart.log else "chart.loss")
        box = layout.CHART._replace(top=max(layout.CHART.top, layout.row(self.readouts.rows) + 40))
        self.add_plot("chart", box, chart.window(last), hidden=True)
        self.put("chart.axes", Axes("axes", up=title, log=chart.log, counts=True), depth=BACK)
        for index in reversed(range(len(chart.series))):
            self.put(f"chart.series{index}", partial(_series, chart, index))
        # Many runs with long names leave it no room, and their losses matter more.
        return self.fade_in("chart", opacity=float(box.height >= _LEAST_CHART_HEIGHT))

    def chart_until(self, last: int) -> list[Move]:
        """Stretch the chart's axis of steps to end here, if it does not already."""
        if not self.showing("chart"):
            return []
        window, whole = self.dials["chart"], self.chart.window(last)
        return (
            []
            if window.right == whole.right
            else [self.to(1.0, chart=replace(window, left=whole.left, right=whole.right))]
        )

    def point_out(self, place: Sequence[float], label: Phrase) -> Iterator[list[Move]]:
        """Groups of moves, to be played in turn, that bring a place into view and label it."""
        at = point(np.array([*place, self.objective.value(*place)])[:2])
        if not self._keeps_window and not self.view.window.holds(np.array(at)):
            yield [self.clear_notes(), self.widen(self.frame_with(at), 1.6)]
        if self.view.window.holds(np.array(at)):
            yield name_place(self, "pointed", label, self.spot(at))

    def frame_with(self, at: Point) -> Window:
        """The present window, grown to hold a point with room round it."""
        window = self.view.window
        corners = np.array([(window.left, window.bottom), (window.right, window.top), at])
        margin = 0.15 * np.ptp(corners, axis=0)
        left, bottom = np.minimum(corners[0], at - margin).tolist()
        right, top = np.maximum(corners[1], at + margin).tolist()
        return self.frame_given(left, right, bottom, top)

    def focus(self, index: int | None) -> list[Move]:
        """Dim every run but one, or with None bring them all back."""
        return [
            self.fade_in(*self.layers_of(i), opacity=1.0 if index in (None, i) else 0.2)
            for i in range(len(self.runs))
        ]

    def _put_readouts(self) -> None:
        self.readouts = readouts = Readouts(self.runs, self.notation)
        self.put("readouts.labels", readouts.labels())
        self.put("readouts.values", lambda d: readouts.values(d.reached))

    def _lay_out(self, index: int) -> None:
        """Sets two rows for each sum: one for its numbers, and one, perhaps the same, for its result."""
        run = self.runs[index]
        self._sums = sums(run, min(self.step, run.steps), self.notation)
        alone = len(self._sums) == 1
        lines, line_of = [self._sums[0].rule] * alone, []
        for line in self._sums:
            lines.append(line.numbers)
            line_of.append(len(lines) - 1)
            if alone or width_of(line.numbers) + width_of(line.result) > layout.PANEL.width:
                lines.append(line.result)
            line_of.append(len(lines) - 1)
        rows = stacked(lines, self.readouts.row_below)
        self._below_readouts = self._has_readouts and rows[-1] <= _LAST_ROW
        if not self._below_readouts:
            rows = stacked(lines, 0)
        self._first_row, self._rows = rows[0], [rows[i] + 0.2 * alone for i in line_of]

    def _rule_row(self, index: int) -> float:
        return self._first_row if len(self._sums) == 1 else self._rows[2 * index]


def _series(chart: Chart, index: int, d: Reading) -> Iterator[Shape]:
    return chart.shapes(index, d.reached, d.chart)
