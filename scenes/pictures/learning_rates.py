"""Up to four runs on one curve, each in a plot of its own, beside one tall chart of their losses."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from gd_core import Trace, Verdict
from gd_core.facts import first_step_within, trend
from gd_core.frames import Runner
from gd_core.frames.shapes import MARKERS, Axes, Dot, Shape, Text, run_colour
from gd_core.frames.text import Phrase
from gd_core.geometry import Box, Window
from gd_video import CurveBoard
from gd_video.picture import BALL, Move, Reading, extent, layout

MOST_CELLS = 4
NEAR = 0.01
_WIDTH, _HEIGHT = 420, 262
_SCALE = 0.9


class GridBoard(CurveBoard):
    """A plot cell{i} for each run. All have one scale, so that a diverging run is seen to leave."""

    def __init__(self, runs: Sequence[Trace]) -> None:
        super().__init__(runs, readouts=False)

    def compose(self) -> None:
        self.strays = [i for i, run in enumerate(self.runs) if run.verdict == Verdict.DIVERGING]
        framed = [run.continued(0) if i in self.strays else run for i, run in enumerate(self.runs)]
        window = self.frame_runs(framed)
        if 0 < window.bottom < window.height / 4:  # A small plot has few ticks, and 0 is worth one.
            window = replace(window, bottom=0)
        self.settle([self.look_at(window)])
        self.hide("plot")
        for index, run in enumerate(self.runs):
            cell, box = f"cell{index}", _box(index)
            self.add_plot(cell, box, window, Axes("axes"))
            self.put_ground(cell)
            # Alone in its plot, a ball need not grow to show from under the others.
            self.put_run(
                cell, index, _SCALE, ball=partial(_ball, Runner(run, index, _SCALE, style=self.styles[index]))
            )
            colour, y = run_colour(index), box.top - 16
            name = Text("name", self.readouts.names[index], (box.centre[0] + 18, y), align=0.5, colour=colour)
            key = Dot("key", (extent(name).left - 24, y - 12), 22, MARKERS[index], colour=colour)
            self.put(f"name{index}.rate", (key, name))
        for index in self.strays:
            self.put(f"cell{index}.gone", partial(_gone, self.runner(index), window), depth=BALL)

    def layers_of(self, index: int) -> list[str]:
        return list(
            filter(self.has, (f"{part}{index}" for part in ("cell", "name", "chart.series", "chart.exit")))
        )

    def follow_strays(self, step: int) -> Move:
        """Widen each diverging run's window to hold it as far as this step. At 0 it is like the others."""

        def window(run: Trace) -> Window:
            wide = self.frame_runs([run.continued(step)])
            # The verdict needs room above the highest hop.
            return replace(wide, top=wide.top + 0.35 * wide.height) if step else self.stages[0].window

        return self.to(1.0, **{f"cell{index}": window(self.runs[index]) for index in self.strays})

    def show_tall_chart(self) -> Move:
        move = self.show_chart(box=layout.CHART._replace(top=layout.row(2)))
        # With a margin, a loss that shoots up from step 0 does not pass for the axis.
        self._tame_window = window = replace(self.dials["chart"], left=-0.14 * self.last)
        self.turn(chart=window)
        if limits := [run.outcome.limit for run in self.runs if run.verdict == Verdict.CONVERGED]:
            least = min(self.objective.value(*limit) for limit in limits if limit)
            self.chart.mark_level(least, Phrase("learning_rates.least"))
            self._tame_window = self.dials["chart"]
        if self.strays and self.chart.data.framed:
            self.put(f"chart.exit{self.strays[0]}", partial(self._exit, self.strays[0]))
        return move

    def frame_chart(self, index: int | None) -> Move:
        """Make the chart hold all of a diverging run, or else go back to the others."""
        whole = replace(self.chart.data, framed=None).window()
        return self.to(
            1.6,
            chart=replace(whole, left=self._tame_window.left) if index in self.strays else self._tame_window,
            **{"fade:chart.level": float(index not in self.strays)} if self.has("chart.level") else {},
        )

    def _exit(self, index: int, d: Reading) -> Iterator[Shape]:
        window: Window = d.chart
        *_, latest = self.chart.data.shapes(index, d.reached, window, self.styles[index])
        if isinstance(latest, Dot) and latest.at[1] > window.top and window == self._tame_window:
            words, at = Phrase("learning_rates.off_chart"), (0, window.top)
            yield Text("exit", words, at, 34, offset=(24, 40), halo=True, colour=run_colour(index))

    def judge(self, index: int, words: Phrase) -> Move:
        return self.reveal(f"name{index}.verdict", replace(_label(index, words, 0), bold=True))

    def advise(self, index: int, words: Phrase) -> Move:
        return self.reveal(f"name{index}.advice", replace(_label(index, words, 1), colour="ink"))


def _label(index: int, words: Phrase, line: float) -> Text:
    at = _box(index).centre[0], _box(index).top + 36 + 46 * line
    return Text("label", words, at, 38, 0.5, halo=True, colour=run_colour(index))


def _gone(runner: Runner, window: Window, d: Reading) -> Iterator[Shape]:
    if d.view.window == window and not window.holds(np.array(runner.place(d.reached))):
        at = window.centre[0], window.bottom + 0.4 * window.height
        yield Text("gone", Phrase("learning_rates.gone"), at, 34, 0.5, halo=True, colour=runner.colour)


def _box(index: int) -> Box:
    left = layout.PLOT.right - _WIDTH if index % 2 else layout.PLOT.left
    bottom = layout.PLOT.bottom + 10 if index > 1 else layout.PLOT.top + 34 + _HEIGHT
    return Box(left, bottom - _HEIGHT, left + _WIDTH, bottom)


def _ball(runner: Runner, d: Reading) -> Iterator[Shape]:
    return runner.ball(d.step, d.view)


def rate_case(board: GridBoard, run: Trace) -> str | None:
    """Whether the run's rate is plainly "small", "right", "large" or "huge"."""
    quickest = min(first_step_within(other, NEAR) or board.last for other in board.runs)
    if run.steps < 2:
        return None
    if near := first_step_within(run, NEAR):
        return "right" if near <= 2 * quickest else None
    if run.verdict == Verdict.CONVERGING and trend(run.points[:, 0]) and trend(run.losses) == "down":
        return "small"
    if run.outcome.period == 2:
        return "large"
    return "huge" if run.verdict == Verdict.DIVERGING and run.losses[-1] > run.losses[0] else None
