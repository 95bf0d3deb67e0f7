"""A curve with a stationary inflection point at 0, beside charts of its slope and of its steps' lengths."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self

import numpy as np

from gd_core import Trace, descend
from gd_core.facts import features
from gd_core.frames import Chart, Runner, styles_of
from gd_core.frames.shapes import Area, Arrow, Axes, Dot, Line, Shape, Tangent, Text, between, ease, ramp
from gd_core.frames.text import Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Point, Window
from gd_video import CurveBoard
from gd_video.picture import (
    BACK,
    NOTES,
    STEP,
    TRAIL,
    Move,
    Reading,
    band,
    box_result,
    gauge,
    grow,
    take_steps,
    upright,
)

SLOW, FAST, BACKWARDS, ONWARDS = range(4)
TOLERANCE = 0.02
_LONG_WAIT = 10_000
NUDGE = 0.8
# Later steps are too short for their dots to be told apart.
_DOTTED = 12
_CURVE, _SIDE = Box(186, 200, 1000, 850), Box(1160, 200, 1790, 850)
_label = partial(Text, size=38, align=0.5, middle=True, halo=True)


def _stopped(run: Trace) -> Trace:
    """The run up to its first slope within the tolerance. It has no steps if there is none."""
    return run.continued(int(np.argmax(np.abs(run.gradients) < TOLERANCE)))


@dataclass(frozen=True)
class Crossing:
    """A run that stalls before the inflection point, and one whose first step jumps it."""

    slow: Trace
    fast: Trace
    minimum: float

    @classmethod
    def of(cls, slow: Trace, fast: Trace) -> Self | None:
        f, (start, end) = fast.objective, fast.points[[0, -1], 0].tolist()
        alike = slow.objective.text == f.text and start == slow.points[0, 0]
        jumps = alike and start < 0 < fast.points[1, 0] and abs(fast.gradients[-1, 0]) < TOLERANCE
        places = features(f, 2 * start, 2 * end) if jumps and end > 0 else []
        if [place.kind for place in places] != ["saddle", "minimum"] or places[0].x or f.value(0):
            return None
        found = cls(slow.continued(_LONG_WAIT), _stopped(fast), round(places[1].x, 6))
        stall = max(found.slow.points.max(), found.near.points.max()) < 0
        if not (stall and found.stop > 100):
            return None
        ends = [run.points[-1, 0] for run in found.nudged]
        return found if np.allclose(ends, (0, found.minimum), atol=0.1) else None

    @cached_property
    def stop(self) -> int:
        """The step at which the rule stops the slow run."""
        return _stopped(self.slow).steps

    @cached_property
    def near(self) -> Trace:
        """The larger rate, from a start that is nearer to the plateau."""
        return descend(self.fast.objective, 2 * self.fast.points[0, 0] / 3, self.fast.lr, 150)

    @cached_property
    def nudged(self) -> list[Trace]:
        """The smaller rate, from each side of where the rule stopped it, until the rule stops it again."""
        slow, x = self.slow, self.slow.points[self.stop, 0]
        return [_stopped(descend(slow.objective, x + way, slow.lr, self.stop)) for way in (-NUDGE, NUDGE)]


class PlateauBoard(CurveBoard):
    """The curve, and beside it one of the plots "sizes", "slopes" and "lengths".

    The dial `shown` picks the run that is read out, and `probe` slides a tangent along the curve.
    """

    def __init__(self, crossing: Crossing) -> None:
        self.crossing = crossing
        self.start, top = crossing.fast.points[0, 0].item(), crossing.fast.losses[0].item()
        self.low = x, y = crossing.minimum, crossing.fast.objective.value(crossing.minimum)
        self.whole = Window(1.25 * self.start, 1.42 * x, 1.3 * y, 1.3 * top)
        self.approach = Window(1.12 * self.start, -0.25 * self.start, -0.2 * top, 1.42 * top)
        self.about_zero = Window(0.8 * self.start, -0.8 * self.start, -0.3 * top, 0.4 * top)
        runs = crossing.slow, crossing.fast, *crossing.nudged
        first = 1.1 * self.start, -0.1 * self.start, -0.12 * top, 1.15 * top
        orange, purple = styles_of(runs[:2])
        styles = orange, purple, orange, orange
        super().__init__(runs, window=first, box=_CURVE, readouts=False, styles=styles)

    def compose(self) -> None:
        self.add_dials(shown=SLOW, probe=self.start, traced=self.start, slope=1.0)
        self.put("plot.axes", Axes("axes", Maths("x"), Phrase("plateau.loss_axis"), grid=False), depth=BACK)
        self.put_ground("plot")
        self.put("plot.zero", lambda d: [upright(d.plot, 0)], depth=BACK + 2, hidden=True)
        for index in (ONWARDS, BACKWARDS, FAST, SLOW):
            self.put_run("plot", index, ball=partial(self._ball, index))
            if index != FAST:
                self.put(f"plot.trail{index}", partial(self._trail, index), depth=TRAIL)
        self.hide(*(name for index in (FAST, BACKWARDS, ONWARDS) for name in self.layers_of(index)))
        self.put("count", self._count)
        self._add_sizes()
        self._add_slopes()
        self._add_lengths()

    def _slope(self, x: float) -> float:
        return self.objective.gradient(x)[0]

    def _trail(self, index: int, d: Reading) -> Iterator[Shape]:
        run, dotted = d.runs[index], _DOTTED if index == SLOW else 0
        yield from Runner(run).trail(min(d.reached, dotted), d.view)
        if d.reached > dotted:
            xs = np.linspace(run.points[dotted, 0], Runner(run).place(d.reached)[0], 80)
            yield Line("path", self._graph(xs), 16, colour="ball", opacity=0.3)

    def _ball(self, index: int, d: Reading) -> Iterator[Shape]:
        return Runner(d.runs[index], style=self.styles[index]).ball(d.step, d.view)

    def _count(self, d: Reading) -> Iterator[Shape]:
        run, colour = d.runs[d.shown], self.styles[d.shown].colour
        yield from gauge("rate", Maths("eta ="), Numeral(run.lr, 2), (480, 176), colour)
        counted = Phrase("readout.step" if d.shown in (SLOW, FAST) else "plateau.since")
        yield from gauge("step", counted, Numeral(min(d.reached, run.steps)), (760, 176))

    def restart(self, index: int, step: int = 0) -> list[Move]:
        self.turn(step=float(step), runs=self.runs, shown=index)
        return [self.fade_in(*self.layers_of(index), "count")]

    def spread(self, window: Window) -> Move:
        """Give the curve the whole page."""
        return self.to(1.2, plot=window, plot_box=_CURVE._replace(right=_SIDE.right))

    def return_to_approach(self) -> Move:
        return self.to(1.2, plot=self.approach, plot_box=_CURVE)

    def run_to(self, step: int, seconds: float, speeding: float = 1) -> Move:
        return take_steps(self, step, seconds, speeding=speeding, box=_SIDE)

    def name_minimum(self) -> Move:
        words = _label("name", Phrase("plateau.minimum", at=self.low), self.low, offset=(0, 58))
        return self.reveal("plot.note_minimum", words, depth=NOTES)

    def name_plateau(self) -> Move:
        """Shade the stretch that has less than a tenth of the first slope."""
        xs = np.linspace(self.start, self.low[0] / 2, 400).tolist()
        flat = [x for x in xs if abs(self._slope(x)) < abs(self._slope(self.start)) / 10]
        y = -self.whole.height / 16
        brace = Line("brace", ((flat[0], 0.7 * y), (flat[0], y), (flat[-1], y), (flat[-1], 0.7 * y)), 4)
        words = _label("name", Term("plateau.flat"), (0, y), offset=(0, 36))
        return self.reveal("plot.note_flat", [brace, words], depth=BACK + 1)

    def excuse_negative(self) -> Move:
        words, at = Phrase("plateau.negative"), (0, 0.8 * self.low[1])
        note = _label("name", words, at, fit=400, wrap=True, halo=False)
        return self.reveal("plot.note_negative", note)

    def trace_felt(self) -> Move:
        def felt(_: Reading, share: float) -> Iterator[Shape]:
            xs = np.linspace(self.start, self.start * (1 - share), 60)
            yield Line("felt", self._graph(xs), 34, colour="ball", opacity=0.25)

        return grow(self, "plot.note_felt", felt, 1.6, depth=-1)

    def raise_twin(self) -> Move:
        """Lift a copy of the right side, until it is the mirror image of the left."""
        xs = np.linspace(0, -1.05 * self.start, 60)

        def twin(_: Reading, share: float) -> Iterator[Shape]:
            heights = (1 - share) * self.objective.values(xs) + share * self.objective.values(-xs)
            yield Line("twin", np.column_stack([xs, heights]), dashed=True, colour="level")
            at, words, shown = (xs[-8], heights[-8]), Phrase("plateau.other"), ramp(share, 0.8, 1)
            yield _label("name", words, at, align=0, offset=(34, 0), colour="level", opacity=shown)

        return grow(self, "plot.note_twin", twin, 2.2, depth=1)

    def _graph(self, xs: Array) -> Array:
        return np.column_stack([xs, self.objective.values(xs)])

    def _add_sizes(self) -> None:
        chart = Chart((np.abs(self.run.gradients[:, 0]),), log=True)
        window = Window(-0.5, 13, math.log10(TOLERANCE) - 1, math.log10(chart.series[SLOW][0]) + 0.3)
        axes = Axes("axes", Phrase("readout.step"), Phrase("plateau.size_axis"), log=True, counts=True)
        self.add_plot("sizes", _SIDE, window, axes)
        green = self.styles[SLOW]._replace(colour="slope")
        self.put("sizes.series", lambda d: chart.shapes(SLOW, d.reached, d.sizes, green))

    def draw_tolerance(self) -> Move:
        y, words = math.log10(TOLERANCE), Phrase("plateau.tolerance", tolerance=TOLERANCE)

        def zone(d: Reading, share: float) -> Iterator[Shape]:
            left, right = d.sizes.left, d.sizes.left + share * d.sizes.width
            yield Area("zone", Window(left, right, d.sizes.bottom, y).outline(), colour="slope", opacity=0.14)
            yield Line("edge", ((left, y), (right, y)), 3, dashed=True, colour="slope")
            yield Text("name", words, (left, y), 38, offset=(30, 56), colour="slope", opacity=share)

        return grow(self, "sizes.tolerance", zone, 1.2, depth=-1)

    def chart_to(self, step: int) -> Move:
        return self.to(1.8, sizes=replace(self.dials["sizes"], left=-0.04 * step, right=1.1 * step))

    def _add_slopes(self) -> None:
        steepest = abs(self._slope(self.start))
        window = replace(self.whole, bottom=-1.1 * steepest, top=0.8 * steepest)
        axes = Axes("axes", Maths("x"), Phrase("plateau.slope_axis"), grid=False)
        self.add_plot("slopes", _SIDE, window, axes, hidden=True)

        def graph(d: Reading) -> Iterator[Shape]:
            xs = np.linspace(max(d.slopes.left, self.start), min(d.slopes.right, d.traced), 150).tolist()
            yield Line("zero", ((d.slopes.left, 0), (d.slopes.right, 0)), 2.5, colour="muted")
            yield Line("slope", np.array([(x, self._slope(x)) for x in xs]), colour="slope")

        def tangent(d: Reading) -> Iterator[Shape]:
            place = self.on_plot([d.probe])
            yield from (Tangent("tangent", place, self._slope(d.probe), 260), Dot("probe", place, 22))

        self.put("slopes.graph", graph)
        self.put("slopes.probe", lambda d: [Dot("probe", (d.probe, self._slope(d.probe)), 22)])
        self.put("plot.probe", tangent, depth=STEP, hidden=True)

    def trace_slope(self, seconds: float) -> Move:
        return self.to(seconds, probe=1.17 * self.low[0], traced=1.17 * self.low[0])

    def name_stationary_points(self) -> Iterator[Move]:
        yield self.fade_out("plot.probe", "slopes.probe")
        for index, (at, shift) in enumerate((((0, 0), (70, -48)), (self.low, (-10, 52)))):
            name = _label("name", Term("plateau.stationary_point"), at, offset=shift)
            marks = Tangent("level", at, 0, 200), Dot("point", at, 22), name
            yield self.reveal(f"plot.note_point{index}", marks, depth=STEP)
            yield self.reveal(f"slopes.note_point{index}", Dot("point", (at[0], 0), 22))

    def name_zeros(self) -> Move:
        touches = _label("touches", Phrase("plateau.touches"), (0, 0), offset=(0, -44))
        crosses = _label("crosses", Phrase("plateau.crosses"), (self.low[0], 0), align=1, offset=(-14, -44))
        return self.reveal("slopes.note_zeros", (touches, crosses))

    def close_in(self, reach: float) -> Move:
        """Show the curve and its slope this far to each side of 0."""
        height, steepest = self.objective.value(-reach), -self._slope(-reach)
        curve = Window(-reach, reach, -1.3 * height, 1.3 * height)
        return self.to(1.2, plot=curve, slopes=Window(-reach, reach, -steepest, 0.3 * steepest))

    def name_curvature(self, side: int) -> Move:
        window, when = self.dials["slopes"], "before" if side < 0 else "after"
        at = 0.5 * side * window.right, 0.55 * window.top
        lines = [
            _label(name, Phrase(f"plateau.{name}_{when}"), at, offset=(0, shift), colour=colour)
            for name, shift, colour in (("change", -24, "slope"), ("curvature", 24, "rim"))
        ]
        return self.reveal(f"slopes.note_bend{side + 1}", lines)

    def name_inflection(self) -> Iterator[Move]:
        words = _label("name", Term("plateau.inflection_point"), (0, 0), offset=(110, -56))
        yield self.fade_out("plot.probe", "slopes.probe")
        yield self.reveal("plot.note_inflection", [Dot("point", (0, 0), 22), words], depth=NOTES)
        yield self.reveal("slopes.note_inflection", Dot("point", (0, 0), 22))

    def read_slope(self, row: int) -> Iterator[Move]:
        """Write down the slope at the probe, and mark its size on the graph of the slope."""
        x, window = self.dials["probe"], self.view.window
        at, words = (x, self._slope(x)), Phrase("plateau.reading", distance=-x, slope=self._slope(x))
        line = Text("row", words, (0.25 * window.left, window.top), 44, offset=(0, 70 + 66 * row))
        value = _label("value", Numeral(at[1], 2), at, align=0, offset=(8, 42), colour="slope")
        yield self.reveal(f"plot.note_reading{row}", line)
        yield self.reveal(f"slopes.note_reading{row}", (Line("size", ((x, 0), at), 8, colour="slope"), value))

    def _add_lengths(self) -> None:
        """At each place before 0: the distance to 0, and the length of a step from there."""
        self.add_dials(distance=0.0, length=0.0)
        window = Window(*(-self.start * np.array((-1.08, 0.05, -0.06, 1.35))).tolist())
        axes = Axes("axes", Maths("x"), Phrase("plateau.length_axis"), grid=False)
        self.add_plot("lengths", _SIDE, window, axes, hidden=True)
        distance, length = Phrase("plateau.distance"), Phrase("plateau.length")

        def now(d: Reading) -> tuple[Runner, float, float]:
            runner = Runner(d.runs[d.shown], style=self.styles[d.shown])
            x = runner.place(d.reached)[0]
            return runner, x, -runner.run.lr * self._slope(x)

        def lines(d: Reading) -> Iterator[Shape]:
            (runner, x, step), left = now(d), d.lengths.left
            colour, middle = runner.colour, 0.5 * left
            end = left * (1 - d.distance)
            yield Line("distance", ((left, -left), (end, -end)), 5)
            shown = ramp(d.distance, 0.5, 1)
            yield _label("far", distance, (middle, -middle), align=0, offset=(30, -24), opacity=shown)
            yield Dot("here", (x, -x), 22, opacity=shown)
            xs = np.linspace(left, left * (1 - d.length), 60).tolist()
            steps = np.array([(x, -runner.run.lr * self._slope(x)) for x in xs])
            yield Line("steps", steps, colour=colour, opacity=ramp(d.length, 0, 0.1))
            if d.length == 1:
                yield Dot("step", (x, step), 22, runner.marker, colour=colour)
                yield _label("long", length, (0.68 * left, 0), offset=(0, -84), colour=colour)

        def gap(d: Reading) -> Iterator[Shape]:
            runner, x, step = now(d)
            y, lift = self.objective.value(x), d.plot.height / 12
            shown = ramp(-x / d.plot.width, 0.2, 0.35) * ramp(d.distance, 0.5, 1)
            yield Arrow("distance", (x, y + lift), (x * (1 - d.distance), y + lift), 5)
            yield _label("far", distance, (x / 2, y + lift), offset=(0, -36), opacity=shown)
            yield Arrow("step", (x, y), (x + d.length * step, y), 7, colour=runner.colour)

        self.put("lengths.lines", lines)
        self.put("plot.gap", gap, depth=STEP)

    def name_share(self) -> Move:
        x, window = self.run.points[self.step, 0], self.dials["lengths"]
        share = Phrase("plateau.percent", share=float(f"{100 * self.run.lr * self._slope(x) / x:.2g}"))
        at = 0.36 * window.left, window.top
        lines = (
            _label("name", Phrase("plateau.ratio"), at, offset=(0, 40)),
            _label("share", share, at, size=76, offset=(0, 116), colour="ball"),
        )
        return self.reveal("lengths.share", lines)

    def name_place(self) -> Move:
        at = self.runner().place(self.step)
        words = _label("name", Phrase("plateau.still", x=at[0]), at, size=44, align=1, offset=(-24, -150))
        return self.reveal("plot.note_place", words)

    def draw_distance(self) -> Move:
        return self.to(1.8, distance=1.0)

    def draw_step_length(self) -> Move:
        return self.to(1.8, length=1.0)

    def _vary(self, index: int, was: Point, to: Trace, seconds: float) -> Move:
        """Change a run smoothly from the start and rate that it `was` at, while its ball is at the start."""

        def runs(progress: float) -> tuple[Trace, ...]:
            start, lr = between(was, (to.points[0, 0], to.lr), ease(progress))
            varied = to if progress == 1 else descend(self.objective, start, lr, 1)
            return *self.runs[:index], varied, *self.runs[index + 1 :]

        return self.to(seconds, runs=runs)

    def _swap(self, old: int, new: int) -> None:
        self.hide(*self.layers_of(old))
        self.settle(self.restart(new))

    def raise_rate(self) -> Move:
        self._swap(SLOW, FAST)
        return self._vary(FAST, (self.start, self.run.lr), self.runs[FAST], 2.2)

    def move_start(self, to: Trace) -> Move:
        return self._vary(FAST, (self.start, to.lr), to, 2)

    def nudge(self, index: int, old: int) -> list[Move]:
        """Push the ball from where the rule stopped it to the start of this run, under an arrow."""
        stop, end = self.run.points[self.crossing.stop, 0], self.runs[index].points[0, 0]

        def arrow(d: Reading, share: float) -> Iterator[Shape]:
            y = d.plot.height / 11
            yield Arrow("nudge", (stop, y), (stop + share * (end - stop), y), 6)
            at, words = ((stop + end) / 2, y), Phrase("plateau.nudge", size=NUDGE)
            yield _label("name", words, at, size=42, offset=(0, -44), opacity=share)

        self._swap(old, index)
        return [
            self._vary(index, (stop, self.run.lr), self.runs[index], 1.2),
            grow(self, "plot.push", arrow, 1.2),
        ]

    def shade_jumps(self) -> Move:
        """The places from which a step at the larger rate is longer than the distance to 0."""
        window, colour = self.dials["lengths"], self.styles[FAST].colour
        edge = max(x for x in np.linspace(self.start, 0, 300)[:-1] if x > self.runs[FAST].lr * self._slope(x))
        words = _label("name", Phrase("plateau.jumps"), (edge, 0.93 * window.top), align=0, offset=(20, 0))
        return self.reveal("lengths.jumps", (band(window, window.left, edge, colour, 0.16), words), depth=-1)

    def state(self, result: Phrase) -> Move:
        return box_result(self, "result", result, Box(230, 660, 1010, 810))
