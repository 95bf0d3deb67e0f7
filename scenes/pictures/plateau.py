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
from gd_core.frames.shapes import Area, Arrow, Axes, Dot, Line, Shape, Tangent, Text, ease, ramp
from gd_core.frames.text import Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Point, Window, point, sample_graph
from gd_video import CurveBoard
from gd_video.picture import (
    BACK,
    BALL,
    NOTES,
    STEP,
    Move,
    Notation,
    Reading,
    band,
    box_result,
    gauge,
    grow,
    take_steps,
    upright,
)

SLOW, FAST, TILTED = range(3)
TOLERANCE = 0.02
_LONG_WAIT = 10_000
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
        return found if stall and found.stop > 100 and found.tilted.points[-1, 0] > found.minimum else None

    @cached_property
    def stop(self) -> int:
        """The step at which the rule stops the slow run."""
        return _stopped(self.slow).steps

    @cached_property
    def near(self) -> Trace:
        """The larger rate, from a start that is nearer to the plateau."""
        return descend(self.fast.objective, 2 * self.fast.points[0, 0] / 3, self.fast.lr, 150)

    @cached_property
    def tilted(self) -> Trace:
        """The smaller rate on a curve with a slope of −1 added, until the rule stops it."""
        slow = self.slow
        return _stopped(descend(f"{slow.objective.text} - x", slow.points[0, 0], slow.lr, 2 * self.stop))

    def passes(self, x: float) -> int:
        """The step at which the run on the tilted curve passes x."""
        return int(np.argmax(self.tilted.points[:, 0] > x))


class PlateauBoard(CurveBoard):
    """The curve, and beside it one of the plots "sizes", "slopes" and "lengths".

    The dial `shown` picks the run that is read out, and `probe` slides a tangent along the curve.
    """

    def __init__(self, crossing: Crossing) -> None:
        self.crossing = crossing
        self.start, top = crossing.fast.points[0, 0].item(), crossing.fast.losses[0].item()
        self.low = x, y = crossing.minimum, crossing.fast.objective.value(crossing.minimum)
        self.whole = Window(1.25 * self.start, 1.42 * x, 1.3 * y, 1.3 * top)
        runs = crossing.slow, crossing.fast, crossing.tilted
        first = 1.1 * self.start, -0.1 * self.start, -0.12 * top, 1.15 * top
        orange, purple = styles_of(runs[:2])
        super().__init__(runs, window=first, box=_CURVE, readouts=False, styles=(orange, purple, orange))
        self.tilted_definition = Notation(crossing.tilted.objective).definition

    def compose(self) -> None:
        self.add_dials(shown=SLOW, tilt=0.0, probe=self.start, traced=self.start, slope=1.0)
        self.put("plot.axes", Axes("axes", Maths("x"), Phrase("plateau.loss_axis")), depth=BACK)
        self.put("plot.ground", self._curve)
        self.put("plot.zero", lambda d: [upright(d.plot, 0)], depth=BACK + 2, hidden=True)
        for index in (TILTED, FAST, SLOW):
            self.put_run("plot", index, ball=partial(self._ball, index))
        self.hide(*self.layers_of(FAST), *self.layers_of(TILTED))
        self.put("count", self._count)
        self._add_sizes()
        self._add_slopes()
        self._add_lengths()

    def _slope(self, x: float) -> float:
        return self.objective.gradient(x)[0]

    def _curve(self, d: Reading) -> Iterator[Shape]:
        points = sample_graph(lambda xs: self.objective.values(xs) - d.tilt * xs, d.plot)
        yield Line("curve", points, colour="curve")

    def _ball(self, index: int, d: Reading) -> Iterator[Shape]:
        return Runner(d.runs[index], style=self.styles[index]).ball(d.step, d.view)

    def _count(self, d: Reading) -> Iterator[Shape]:
        run, colour = d.runs[d.shown], self.styles[d.shown].colour
        yield from gauge("rate", Maths("eta ="), Numeral(run.lr, 2), (480, 176), colour)
        yield from gauge("step", Phrase("readout.step"), Numeral(min(d.reached, run.steps)), (760, 176))

    def restart(self, *shown: int, step: int = 0) -> list[Move]:
        self.turn(step=float(step), runs=self.runs, shown=shown[0])
        layers = [name for index in shown for name in self.layers_of(index)]
        return [self.fade_in(*layers), self.fade_in("count", opacity=float(len(shown) == 1))]

    def run_to(self, step: int, seconds: float, speeding: float = 1) -> Move:
        return take_steps(self, step, seconds, speeding=speeding, box=_SIDE)

    def name_minimum(self) -> Move:
        words = _label("name", Phrase("plateau.minimum", at=self.low), self.low, offset=(0, 58))
        return self.reveal("plot.note_minimum", words, depth=NOTES)

    def name_plateau(self) -> Move:
        """Shade the stretch that has less than a tenth of the first slope."""
        xs = np.linspace(self.start, self.low[0] / 2, 400).tolist()
        flat = [x for x in xs if abs(self._slope(x)) < abs(self._slope(self.start)) / 10]
        strip = Window(flat[0], flat[-1], -self.whole.height / 20, self.whole.height / 20)
        words = _label("name", Term("plateau.flat"), (0, 0), offset=(0, 72))
        shade = Area("shade", strip.outline(), colour="curve", opacity=0.18)
        return self.reveal("plot.note_flat", [shade, words], depth=BACK + 1)

    def excuse_negative(self) -> Move:
        words, at = Phrase("plateau.negative"), (0, 0.85 * self.low[1])
        note = _label("name", words, at, size=34, fit=300, wrap=True, halo=False, colour="muted")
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
        chart = Chart(tuple(np.abs(run.gradients[:, 0]) for run in self.runs), log=True)
        window = Window(-0.5, 13, math.log10(TOLERANCE) - 1, math.log10(chart.series[SLOW][0]) + 0.5)
        axes = Axes("axes", Phrase("readout.step"), Phrase("plateau.size_axis"), log=True, counts=True)
        self.add_plot("sizes", _SIDE, window, axes)
        self.put("sizes.series", lambda d: chart.shapes(d.shown, d.reached, d.sizes, self.styles[d.shown]))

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

    def chart_fast_run(self) -> list[Move]:
        self.settle([self.chart_to(self.crossing.fast.steps)])
        return [self.fade_in("sizes")]

    def _add_slopes(self) -> None:
        steepest = abs(self._slope(self.start))
        self._all_slopes = replace(self.whole, bottom=-1.1 * steepest, top=0.8 * steepest)
        axes = Axes("axes", Maths("x"), Phrase("plateau.slope_axis"))
        self.add_plot("slopes", _SIDE, self._all_slopes, axes, hidden=True)

        def at(x: float, d: Reading) -> Point:
            return x, self._slope(x) - d.tilt

        def graph(d: Reading) -> Iterator[Shape]:
            xs = np.linspace(max(d.slopes.left, self.start), min(d.slopes.right, d.traced), 150).tolist()
            yield Line("zero", ((d.slopes.left, 0), (d.slopes.right, 0)), 2.5, colour="muted")
            yield Line("slope", np.array([at(x, d) for x in xs]), colour="slope")

        def tangent(d: Reading) -> Iterator[Shape]:
            place = self.on_plot([d.probe])
            yield from (Tangent("tangent", place, self._slope(d.probe), 260), Dot("probe", place, 22))

        def ball(d: Reading) -> Iterator[Shape]:
            if d.shown == TILTED:
                yield Dot("ball", at(self.runner(TILTED).place(d.reached)[0], d), 26, colour="ball")

        self.put("slopes.graph", graph)
        self.put("slopes.probe", lambda d: [Dot("probe", at(d.probe, d), 22)])
        self.put("slopes.ball", ball, depth=BALL)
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
        crosses = _label("crosses", Phrase("plateau.crosses"), (self.low[0], 0), align=1, offset=(-4, -44))
        return self.reveal("slopes.note_zeros", (touches, crosses))

    def close_in(self, reach: float) -> Move:
        """Show the curve and its slope this far to each side of 0."""
        height, steepest = self.objective.value(-reach), -self._slope(-reach)
        curve = Window(-reach, reach, -1.3 * height, 1.3 * height)
        return self.to(1.2, plot=curve, slopes=Window(-reach, reach, -steepest, 0.3 * steepest))

    def widen_both(self) -> Move:
        return self.to(1.2, plot=self.whole, slopes=self._all_slopes)

    def name_bend(self, side: int) -> Iterator[Move]:
        for plot, name, share in (("plot", "curvature", 0.55 * side), ("slopes", "change", 0.85)):
            window, key = self.dials[plot], f"plateau.{name}_{'before' if side < 0 else 'after'}"
            at = (0.42 if plot == "plot" else 0.45) * side * window.right, share * window.bottom
            yield self.reveal(f"{plot}.note_bend{side + 1}", _label("name", Phrase(key), at, colour="rim"))

    def name_inflection(self) -> Iterator[Move]:
        words = _label("name", Term("plateau.inflection_point"), (0, 0), offset=(110, -56))
        yield self.fade_out("plot.probe", "slopes.probe")
        yield self.reveal("plot.note_inflection", [Dot("point", (0, 0), 22), words], depth=NOTES)
        yield self.reveal("slopes.note_inflection", Dot("point", (0, 0), 22))

    def name_least_slope(self) -> Move:
        words = _label("name", Phrase("plateau.never_zero"), (0, 0), offset=(0, -40), colour="slope")
        gap = Line("gap", ((0, 0), (0, self._slope(0) - 1)), 4)
        return self.reveal("slopes.note_least", (gap, words))

    def _add_lengths(self) -> None:
        """At each place before 0: the distance to 0, and the length of a step from there."""
        self.add_dials(distance=0.0, length=0.0)
        self.add_plot(
            "lengths", _SIDE, self.whole, Axes("axes", Maths("x"), Phrase("plateau.length_axis")), hidden=True
        )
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

    def magnify(self, power: float) -> Move:
        """Enlarge the way to 0 in both plots. Across and up grow alike, so that no slope is exaggerated."""
        edges = np.array((1.12 * self.start, -0.25 * self.start)) / power
        heights = np.array((-0.2, 1.42)) * self.objective.value(self.start) / power
        lengths = Window(*(-self.start * np.array((-1.08, 0.05, -0.06, 1.35)) / power).tolist())
        return self.to(1.2, plot=Window(*point(edges), *point(heights)), lengths=lengths)

    def name_share(self) -> Move:
        window, x = self.view.window, self.run.points[self.step, 0]
        power = Phrase("plateau.magnified", power=float(f"{self.start / x:.1g}"))
        share = Phrase("plateau.share_of", share=100 * self.run.lr * self._slope(x) / x)
        lines = (
            _label("power", power, (x / 2, 0.85 * window.top), colour="muted"),
            _label("share", share, (x / 2, 0.5 * window.top), size=42, fit=480, wrap=True, colour="ball"),
        )
        return self.reveal("plot.note_share", [replace(line, halo=False) for line in lines])

    def tag_close_up(self) -> Move:
        corner = self.view.window.right, self.view.window.top
        words = Text("note", Phrase("label.close_up"), corner, 34, 1, offset=(-10, 50), colour="muted")
        return self.reveal("plot.note_close_up", words)

    def draw_distance(self) -> Move:
        return self.to(1.8, distance=1.0)

    def draw_step_length(self) -> Move:
        return self.to(1.8, length=1.0)

    def _vary_fast_run(self, was: Trace, to: Trace, seconds: float) -> Move:
        """Change the second run's rate and start smoothly, while its ball is at that start."""

        def runs(progress: float) -> tuple[Trace, ...]:
            ends = np.array([(run.points[0, 0], run.lr) for run in (was, to)])
            start, lr = point(ends[0] + (ends[1] - ends[0]) * ease(progress))
            varied = to if progress == 1 else descend(self.objective, start, lr, 1)
            return self.runs[SLOW], varied, self.runs[TILTED]

        return self.to(seconds, runs=runs)

    def raise_rate(self) -> Move:
        self.hide(*self.layers_of(SLOW))
        self.settle(self.restart(FAST))
        return self._vary_fast_run(self.crossing.slow, self.crossing.fast, 2.2)

    def move_start(self, to: Trace) -> Move:
        return self._vary_fast_run(self.crossing.fast, to, 2)

    def shade_jumps(self) -> Move:
        """The places from which a step at the larger rate is longer than the distance to 0."""
        window, colour = self.dials["lengths"], self.styles[FAST].colour
        edge = max(x for x in np.linspace(self.start, 0, 300)[:-1] if x > self.runs[FAST].lr * self._slope(x))
        words = _label("name", Phrase("plateau.jumps"), (edge, 0.93 * window.top), align=0, offset=(20, 0))
        return self.reveal("lengths.jumps", (band(window, window.left, edge, colour, 0.16), words), depth=-1)

    def compare_ends(self) -> Move:
        """What the test for stopping, and the loss, say of each rate."""
        cells = []
        for index, step in ((SLOW, self.crossing.stop), (FAST, self.crossing.fast.steps)):
            run, (colour, marker), y = self.runs[index], self.styles[index], 270 + 190 * index
            rate = Phrase("plateau.ends", lr=run.lr, tolerance=TOLERANCE)
            loss = Phrase("label.loss", loss=round(run.losses[step]))
            cells += [
                Dot(f"key{index}", (1130, y - 12), 30, marker, colour=colour),
                Text(f"rate{index}", rate, (1170, y), 42, colour=colour),
                Text(f"loss{index}", loss, (1170, y + 64), 42, colour=colour, bold=True),
            ]
        return self.reveal("ends", cells)

    def state(self, result: Phrase) -> Move:
        return box_result(self, "result", result, Box(1090, 660, 1843, 850))
