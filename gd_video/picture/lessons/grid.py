"""Up to four runs on one curve, each in a plot of its own, beside one tall chart of their losses."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from gd_core.frames.shapes import MARKERS, Axes, Dot, Shape, Text, run_colour
from gd_core.frames.step import Runner
from gd_core.frames.text import Phrase
from gd_core.geometry.framing import Stage
from gd_core.geometry.window import Box, Window
from gd_core.trace import Trace
from gd_core.verdict import Verdict
from gd_video.picture.board import BACK, BALL
from gd_video.picture.chart_marks import mark_on_chart
from gd_video.picture.curve import CurveBoard
from gd_video.picture.dials import Reading
from gd_video.picture.layout import CHART, PLOT, row
from gd_video.picture.moves import Move
from gd_video.picture.paint_text import extent

MOST_CELLS = 4
_WIDTH, _HEIGHT = 420, 262
_SCALE = 0.9


class GridBoard(CurveBoard):
    """Run i is in the plot cell{i}. All have one scale, so that a diverging run is seen to leave."""

    def __init__(self, runs: Sequence[Trace]) -> None:
        super().__init__(runs, readouts=False)
        self.strays = [i for i, run in enumerate(self.runs) if run.verdict == Verdict.DIVERGING]
        framed = [run.continued(0) if i in self.strays else run for i, run in enumerate(self.runs)]
        window = self.frame_runs(framed)
        if 0 < window.bottom < window.height / 4:  # A small plot has few ticks, and 0 is worth one.
            window = replace(window, bottom=0)
        self.stages = [Stage(window, self.last)]
        self.turn(plot=window, **{"fade:plot": 0.0})
        for index, run in enumerate(self.runs):
            cell, box = f"cell{index}", _box(index)
            self.add_plot(cell, box, window)
            self.put(f"{cell}.axes", Axes("axes"), depth=BACK)
            self.put_ground(cell)
            self.put_run(cell, index, _SCALE)
            # Alone in its plot, a ball need not grow to show from under the others.
            self.put(f"{cell}.ball{index}", partial(_ball, Runner(run, index, _SCALE)), depth=BALL)
            colour, y = run_colour(index), box.top - 16
            name = Text("name", self.readouts.names[index], (box.centre[0] + 18, y), align=0.5, colour=colour)
            key = Dot("key", (extent(name).left - 24, y - 12), 22, MARKERS[index], colour=colour)
            self.put(f"name{index}.rate", (key, name))
        for index in self.strays:
            self.put(f"cell{index}.gone", partial(_gone, self.runner(index), window), depth=BALL)

    def layers_of(self, index: int) -> list[str]:
        return [f"cell{index}", f"name{index}", f"chart.series{index}", f"chart.exit{index}"]

    def follow_strays(self, step: int) -> Move:
        """Widen each diverging run's window to hold it as far as this step. At 0 it is like the others."""

        def window(run: Trace) -> Window:
            wide = self.frame_runs([run.continued(step)])
            # The verdict needs room above the highest hop.
            return replace(wide, top=wide.top + 0.35 * wide.height) if step else self.stages[0].window

        return self.to(1.0, **{f"cell{index}": window(self.runs[index]) for index in self.strays})

    def show_tall_chart(self) -> Move:
        move = self.show_chart()
        self.dials["fade:chart.level"] = 1.0
        # With a margin, a loss that shoots up from step 0 does not pass for the axis.
        self._tame_window = window = replace(self.dials["chart"], left=-0.14 * self.last)
        self.turn(chart_box=CHART._replace(top=row(2)), chart=window)
        if limits := [run.outcome.limit for run in self.runs if run.verdict == Verdict.CONVERGED]:
            least = min(self.objective.value(*limit) for limit in limits if limit)
            mark_on_chart(self, least, Phrase("learning_rates.least"))
            self._tame_window = self.dials["chart"]
        if self.strays and self.chart.framed:
            self.put(f"chart.exit{self.strays[0]}", partial(self._exit, self.strays[0]))
        return move

    def frame_chart(self, index: int | None) -> Move:
        """Make the chart hold all of a diverging run, or else go back to the others."""
        whole = replace(self.chart, framed=None).window()
        return self.to(
            1.6,
            chart=replace(whole, left=self._tame_window.left) if index in self.strays else self._tame_window,
            **{"fade:chart.level": float(index not in self.strays)},
        )

    def _exit(self, index: int, d: Reading) -> Iterator[Shape]:
        window: Window = d.chart
        *_, latest = self.chart.shapes(index, d.reached, window)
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
    left = PLOT.right - _WIDTH if index % 2 else PLOT.left
    bottom = PLOT.bottom + 10 if index > 1 else PLOT.top + 34 + _HEIGHT
    return Box(left, bottom - _HEIGHT, left + _WIDTH, bottom)


def _ball(runner: Runner, d: Reading) -> Iterator[Shape]:
    return runner.ball(d.step, d.view)
