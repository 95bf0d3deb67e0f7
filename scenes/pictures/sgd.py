"""Twin contours beside one set of examples, to compare how many of them a step reads."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import astuple

import numpy as np

from gd_core import Trace
from gd_core.data import Batches, Fit, LeastSquares
from gd_core.frames import STYLES, Runner, rows_of
from gd_core.frames.shapes import Ball, Circle, Dots, Line, Shape, Text
from gd_core.frames.text import Numeral, Phrase
from gd_core.geometry import Array, Box, Window, contour_window, point
from gd_video import FitBoard
from gd_video.picture import TRAIL, Move, Places, Reading, layout

_DATA = Box(150, 240, 570, 830)
SIDES = Box(720, 240, 1200, 690), Box(1320, 240, 1800, 690)
_DATA_PARTS = ("data.axes", "data.rows", "x_name")
_RUN_PARTS = ("data.line0", "data.lit", "owner")
# Batch descent is the purple diamond of plain descent in other lessons. Style 2 is too like the ring's ink.
_STYLES = {"stochastic": "sgd", "batch": "gd", "mini": "sgd"}


class Lane(FitBoard):
    """One run with its counts. The dial `seen` is how many examples it has read, and lights the latest."""

    def __init__(self, run: Trace, side: int, *, among: Sequence[Trace], draws_data: bool = False) -> None:
        assert isinstance(run.batches, Batches)
        self.batching, box = run.batches, SIDES[side]
        window = astuple(contour_window(among, box))[:4]
        fit = Fit(run.batches.dataset, run.batches)
        size = self.batching.size
        self.kind = "batch" if size == len(fit.dataset) else "stochastic" if size == 1 else "mini"
        super().__init__(run, fit, window=window, places=Places(_DATA, box))
        self.hide(*_RUN_PARTS, *(() if draws_data else _DATA_PARTS))

    def compose(self) -> None:
        self.add_dials(seen=0)
        self.put_ground("plot")
        self.put_axes()
        self.put("plot.minimum", self.minimum_marks())
        self.put_runs()
        self.put("readouts.labels", self._labels())
        self.put("readouts.values", self._counts)
        self.put_data()
        words, at = Phrase(f"sgd.{self.kind}_line"), (_DATA.centre[0] + 20, _DATA.top - 52)
        self.put("owner", Text("owner", words, at, align=0.5, fit=_DATA.width, colour=self.runner().colour))

    def runner(self, index: int = 0) -> Runner:
        return Runner(self.run, style=STYLES[_STYLES[self.kind]])

    def lit_rows(self, d: Reading) -> Array:
        if not d.seen:
            return np.zeros((0, 2))
        step = self._steps_begun(d.seen) - 1
        return rows_of(self.dataset)[self.batching.rows(step)[: d.seen - self.batching.examples_seen(step)]]

    def take_data(self) -> Move:
        """Show this run's line and examples."""
        return self.fade_in(*_RUN_PARTS)

    def leave_data(self) -> Move:
        return self.fade_out(*_RUN_PARTS)

    def appear(self, opacity: float = 1.0) -> Move:
        return self.fade_in("plot", "readouts", opacity=opacity)

    def read_batch(self, seconds: float) -> Move:
        """Light the next step's examples one by one."""
        first, last = (self.batching.examples_seen(self.step + ahead) for ahead in (0, 1))
        return self.to(seconds, seen=lambda t: first + math.ceil(t * (last - first)))

    def steps_to(self, last: int, seconds: float) -> Move:
        """Step evenly, so that lanes that move together read examples at the same pace."""
        first = self.step
        last = max(min(last, self.last), first)
        hops = seconds > 0.18 * (last - first)

        def step(progress: float) -> float:
            exact = first + (last - first) * progress
            return exact if hops else float(math.floor(exact))

        read = self.dials["seen"]
        return self.to(
            seconds, step=step, seen=lambda t: max(read, self.batching.examples_seen(math.ceil(step(t))))
        )

    def magnify(self, reach: float) -> Move:
        """Close in on the minimum."""
        window = Window.centred((self.best.b, self.best.w), 2 * reach, 2 * reach).with_equal_scales(self.box)
        return self.to(1.6, plot=window)

    def keep_latest_epoch(self) -> list[Move]:
        """Trade the whole trail for one epoch's, which is all that a close view has room for."""
        first, colour, marker = self.step, self.runner().colour, self.runner().marker

        def recent(d: Reading) -> Iterator[Shape]:
            places = self.run.points[first : min(d.reached, self.last) + 1]
            yield Dots("visited", places, 9, marker, colour=colour, opacity=0.45)
            yield Line("path", places[-self.batching.steps_per_epoch - 1 :], 3, colour=colour, opacity=0.8)
            yield Ball("ball", point(places[-1]), 18, marker, colour=colour)

        return [self.fade_out("plot.trail0", "plot.ball0"), self.reveal("plot.recent", recent, depth=TRAIL)]

    def ring(self, radius: float) -> Move:
        """A circle round the minimum, with its radius."""
        centre = self.best.b, self.best.w
        top = centre[0], centre[1] + radius
        label = Text("radius", Numeral(radius, 2), top, align=0.5, offset=(0, -22), halo=True)
        return self.reveal("plot.ring", (Circle("ring", centre, radius, 4), label), depth=TRAIL + 1)

    def _steps_begun(self, seen: int) -> int:
        epochs, rest = divmod(seen, len(self.dataset))
        return epochs * self.batching.steps_per_epoch + math.ceil(rest / self.batching.size)

    def _row(self, index: int) -> float:
        return self.box.bottom + 108 + 0.9 * layout.LINE * index

    def _labels(self) -> Iterator[Shape]:
        at = self.box.centre[0], self.box.top - 52
        title, colour = Phrase(f"sgd.{self.kind}_name", size=self.batching.size), self.runner().colour
        yield Text("name", title, at, align=0.5, fit=self.box.width + 60, bold=True, colour=colour)
        for index, name in enumerate(("sgd.seen", "sgd.steps", "readout.loss")):
            yield Text(name, Phrase(name), (self.box.left, self._row(index)), colour="muted")

    def _counts(self, d: Reading) -> Iterator[Shape]:
        steps = min(d.reached, self.last)
        counts = (d.seen, "slope"), (steps, self.runner().colour), (float(self.run.losses[steps]), "curve")
        for index, (count, colour) in enumerate(counts):
            at = self.box.right, self._row(index)
            yield Text(f"count{index}", Numeral(count, 3), at, align=1, colour=colour)


def scatter_about(run: Trace, best: LeastSquares) -> float:
    """The root mean square distance from the best line's (b, w), over the second half of the run."""
    away = run.points[run.steps // 2 :] - (best.b, best.w)
    return math.sqrt(float((away**2).sum(axis=1).mean()))


def is_jittering(run: Trace, best: LeastSquares) -> bool:
    """Whether the run has come near the minimum, and in its second half often steps uphill."""
    near = scatter_about(run, best) < math.dist(run.points[0], (best.b, best.w)) / 5
    rises = np.diff(run.losses[run.steps // 2 :]) > 0
    return bool(near and rises.sum() > len(rises) / 4)
