"""Twin contours beside one set of examples, to compare how many of them a step reads."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import astuple

import numpy as np

from gd_core.data.batches import Batches
from gd_core.frames.scatter import rows_of
from gd_core.frames.shapes import Ball, Circle, Dots, Line, Shape, Text
from gd_core.frames.step import Runner, landed
from gd_core.frames.text import Numeral, Phrase
from gd_core.geometry.framing import contour_window
from gd_core.geometry.window import Array, Box, Window, point
from gd_core.problem import Fit
from gd_core.trace import Trace
from gd_video.picture.board import TRAIL
from gd_video.picture.dials import Reading
from gd_video.picture.fit import FitBoard, Places
from gd_video.picture.layout import LINE
from gd_video.picture.moves import Move

_DATA = Box(150, 240, 570, 830)
SIDES = Box(720, 240, 1200, 690), Box(1320, 240, 1800, 690)
_DATA_PARTS = ("data.axes", "data.rows", "x_name")
_RUN_PARTS = ("data.line0", "data.lit", "owner")
# Batch descent is the purple diamond of plain descent in other lessons. Style 2 is too like the ring's ink.
_STYLES = {"stochastic": 0, "batch": 1, "mini": 3}


class Lane(FitBoard):
    """One run with its counts. The dial `seen` is how many examples it has read, and lights the latest."""

    def __init__(self, run: Trace, side: int, *, among: Sequence[Trace], draws_data: bool = False) -> None:
        assert isinstance(run.batches, Batches)
        self.dealer, box = run.batches, SIDES[side]
        window = astuple(contour_window(among, box))[:4]
        fit = Fit(run.batches.dataset, run.batches)
        size = self.dealer.size
        self.kind = "batch" if size == len(fit.dataset) else "stochastic" if size == 1 else "mini"
        super().__init__(run, fit, window=window, places=Places(_DATA, box))
        words, at = Phrase(f"sgd.{self.kind}_line"), (_DATA.centre[0] + 20, _DATA.top - 52)
        self.put("owner", Text("owner", words, at, align=0.5, fit=_DATA.width, colour=self.runner().colour))
        hidden = ("plot.levels", *_RUN_PARTS, *(() if draws_data else _DATA_PARTS))
        self.turn(seen=0, **{f"fade:{name}": 0.0 for name in hidden})
        self.put("readouts.labels", self._labels())
        self.put("readouts.values", self._counts)

    def runner(self, index: int = 0) -> Runner:
        return Runner(self.run, skipped=_STYLES[self.kind])

    def lit_rows(self, d: Reading) -> Array:
        if not d.seen:
            return np.zeros((0, 2))
        step = self._steps_begun(d.seen) - 1
        return rows_of(self.dataset)[self.dealer.rows(step)[: d.seen - self.dealer.examples_seen(step)]]

    def take_data(self) -> Move:
        """Show this run's line and examples."""
        return self.fade_in(*_RUN_PARTS)

    def leave_data(self) -> Move:
        return self.fade_out(*_RUN_PARTS)

    def appear(self, opacity: float = 1.0) -> Move:
        return self.fade_in("plot", "readouts", opacity=opacity)

    def read_batch(self, seconds: float) -> Move:
        """Light the next step's examples one by one."""
        first, last = (self.dealer.examples_seen(self.step + ahead) for ahead in (0, 1))
        return self.to(seconds, seen=lambda t: first + math.ceil(t * (last - first)))

    def steps_to(self, last: int, seconds: float) -> Move:
        """Evenly, so that lanes that move together read examples at the same pace."""
        first = self.step
        last = max(min(last, self.last), first)
        hops = seconds > 0.18 * (last - first)

        def step(progress: float) -> float:
            exact = first + (last - first) * progress
            return exact if hops else float(math.floor(exact))

        read = self.dials["seen"]
        return self.to(
            seconds, step=step, seen=lambda t: max(read, self.dealer.examples_seen(math.ceil(step(t))))
        )

    def magnify(self, reach: float) -> Move:
        """Close in on the minimum."""
        window = Window.centred((self.best.b, self.best.w), 2 * reach, 2 * reach).with_equal_scales(self.box)
        return self.to(1.6, plot=window)

    def keep_latest_pass(self) -> list[Move]:
        """Trade the whole trail for one pass's, which is all that a close view has room for."""
        first, colour, marker = self.step, self.runner().colour, self.runner().marker

        def recent(d: Reading) -> Iterator[Shape]:
            places = self.run.points[first : min(d.reached, self.last) + 1]
            yield Dots("visited", places, 9, marker, colour=colour, opacity=0.45)
            yield Line("path", places[-self.dealer.steps_per_epoch - 1 :], 3, colour=colour, opacity=0.8)
            yield Ball("ball", point(places[-1]), 18, marker, colour=colour)

        return [self.fade_out("plot.trail0", "plot.ball0"), self.reveal("plot.recent", recent, depth=TRAIL)]

    def ring(self, radius: float) -> Move:
        """A circle round the minimum, with its radius."""
        centre = self.best.b, self.best.w
        label = Text(
            "radius",
            Numeral(radius, 2),
            (centre[0], centre[1] + radius),
            align=0.5,
            offset=(0, -22),
            halo=True,
        )
        return self.reveal("plot.ring", (Circle("ring", centre, radius, 4), label), depth=TRAIL + 1)

    def _steps_begun(self, seen: int) -> int:
        epochs, rest = divmod(seen, len(self.dataset))
        return epochs * self.dealer.steps_per_epoch + math.ceil(rest / self.dealer.size)

    def _row(self, index: int) -> float:
        return self.box.bottom + 108 + 0.9 * LINE * index

    def _labels(self) -> Iterator[Shape]:
        at = self.box.centre[0], self.box.top - 52
        yield Text(
            "name",
            Phrase(f"sgd.{self.kind}_name", size=self.dealer.size),
            at,
            align=0.5,
            fit=self.box.width + 60,
            bold=True,
            colour=self.runner().colour,
        )
        for index, name in enumerate(("sgd.seen", "sgd.steps", "readout.loss")):
            yield Text(name, Phrase(name), (self.box.left, self._row(index)), colour="muted")

    def _counts(self, d: Reading) -> Iterator[Shape]:
        steps = min(landed(d.step), self.last)
        counts = (d.seen, "slope"), (steps, self.runner().colour), (float(self.run.losses[steps]), "curve")
        for index, (count, colour) in enumerate(counts):
            at = self.box.right, self._row(index)
            yield Text(f"count{index}", Numeral(count, 3), at, align=1, colour=colour)
