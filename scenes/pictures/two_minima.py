"""A curve with two minima, rows of balls that show where each start leads, and the graph of its slope."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from gd_core import Trace, descend
from gd_core.facts import Basins
from gd_core.frames import Runner, Style, graph, landed, path_of
from gd_core.frames.shapes import (
    Area,
    Arrow,
    Axes,
    Ball,
    Dot,
    Dots,
    Line,
    Shape,
    Tangent,
    Text,
    between,
    ease,
    ramp,
)
from gd_core.frames.text import Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Point, Viewport, Window, point, sample_graph
from gd_video import CurveBoard
from gd_video.picture import (
    BACK,
    BALL,
    STEP,
    Move,
    Notation,
    Reading,
    band,
    box_result,
    grow,
    layout,
    side_by_side,
    steadily,
    take_steps,
    upright,
)

#: The values of the dial `shape` at which the curve is each of the three functions.
LEVEL, TILTED, BOWL = range(3)
_BALLS = 15
_WIDE = layout.PLOT._replace(right=1790)
_UPPER, _LOWER = _WIDE._replace(bottom=500), _WIDE._replace(top=610, bottom=890)
_LEFT, RIGHT = Box(186, 182, 920, 720), Box(1056, 182, 1790, 720)
_AXES = Axes("axes", Maths("x"), Maths("{loss} thick f(x)", loss=Phrase("readout.loss")))
_GREY = Style("muted", "circle")


def meets(row: Sequence[Trace]) -> bool:
    """Whether all the balls end in one place."""
    return bool(np.ptp([run.points[-1, 0] for run in row]) < 0.01)


def is_convex(run: Trace, window: Window) -> bool:
    xs = np.linspace(window.left - window.width, window.right + window.width, 301)
    return bool((np.diff(run.objective.values(xs), 2) > 0).all())


def _under(name: str, label: Phrase, at: Point, colour: str = "ink", row: int = 0) -> Text:
    return Text(name, label, at, 40, 0.5, offset=(0, 70 + 48 * row), fit=590, colour=colour)


def _top(name: str, label: Phrase, window: Window, row: int = 0) -> Text:
    at = window.centre[0], window.top
    return Text(name, label, at, 42 if row else 50, 0.5, offset=(0, 56 + 62 * row), fit=560)


def _balls(runs: Sequence[Trace], step: float, styles: Sequence[Style]) -> list[Shape]:
    """Each run's ball, and under them each run's start."""
    starts, balls = [], []
    for run, (colour, marker) in zip(runs, styles, strict=True):
        starts.append(Dot("start", Runner(run).place(0), 26, marker, hollow=True, colour=colour))
        balls.append(Ball("ball", Runner(run).place(landed(step)), 40, marker, colour=colour))
    return [*starts, *balls]


class ValleyBoard(CurveBoard):
    """The dial `shape` bends the curve from equal valleys, through tilted ones, into a bowl."""

    def __init__(self, level: Sequence[Trace], tilted: Sequence[Trace], bowl: Trace, valleys: Basins) -> None:
        low, high = (float(run.points[0, 0]) for run in tilted)
        floor, top = valleys.left.height, 1.05 * max(float(run.losses[0]) for run in tilted)
        reach = 1.06 * max(-low, high)
        window = -reach, reach, floor - 0.285 * (top - floor), top
        super().__init__(level, window=window, box=_WIDE, readouts=False)
        self._pairs, self._curves, self._valleys = (level, tilted), (level[0], tilted[0], bowl), valleys
        self.rows = {shape: self._from(np.linspace(low, high, _BALLS), shape) for shape in (TILTED, BOWL)}
        self.add_dials(shape=float(LEVEL), probe=-reach, traced=-reach, fallen=0.0, beside=0.0)
        self.put("plot.ground", self._curve)
        self.put("plot.pair", self._pair, depth=BALL)
        self.put("count", _count)
        self.put("key", _key(), hidden=True)

        steepest = 1.5 * float(self._slopes(TILTED, np.linspace(valleys.left.x, valleys.hill.x)).max())
        axes = Axes("axes", Maths("x"), Maths("{slope} thick f'(x)", slope=Phrase("two_minima.slope")))
        self.add_plot("slopes", _LOWER, Window(-reach, reach, -steepest, steepest), axes, hidden=True)
        self.put("slopes.line", self._slope_line)
        self.put("links", self._links, hidden=True)
        for plot, heights, key in (("plot", self._heights, "negative"), ("slopes", self._slopes, "falling")):
            self.put(f"{plot}.fall", partial(self._fall, key), depth=BACK + 1)
            self.put(f"{plot}.minima", partial(self._minima, heights), depth=BALL, hidden=True)
            self.put(f"{plot}.probe", partial(self._probe, plot, heights), depth=STEP)

    def compose(self) -> None:
        self.put("plot.axes", _AXES, depth=BACK)

    def definition(self, shape: int) -> Maths | Phrase:
        return Notation.of([self._curves[shape]], self.view.window).definition

    def name_losses(self, valleys: Basins) -> Move:
        labels = (
            _under(f"loss{side}", Phrase("two_minima.loss", loss=valley.height), valley.at, style.colour)
            for side, (valley, style) in enumerate(zip(valleys.minima, self.styles, strict=True))
        )
        return self.reveal("plot.losses", labels)

    def nudge(self, seconds: float) -> Move:
        """Slide a hollow ball up each side of the higher valley, with the way that descent would send it."""
        f, valley, (colour, marker) = self._curves[TILTED].objective, self._valleys.right, self.styles[1]

        def probes(d: Reading, share: float) -> Iterator[Shape]:
            for side, begins in ((1, 0), (-1, 0.5)):
                if reach := 0.18 * self._valleys.width * ramp(share, begins, begins + 0.5):
                    x = valley.x + side * reach
                    at = x, f.value(x)
                    near = Window(*sorted((valley.x, x)), valley.height - 0.5, 0.72 * d.plot.top)
                    yield Area(f"near{side}", near.outline(), colour=colour, opacity=0.12)
                    yield Arrow(f"back{side}", at, (x - 0.75 * side * reach, at[1]), 7, colour=colour)
                    yield Dot(f"probe{side}", at, 32, marker, hollow=True, colour=colour)
            label, at = Phrase("two_minima.nearby"), (valley.x, 0.72 * d.plot.top)
            yield Text(
                "name", label, at, 40, 0.7, offset=(0, -18), colour=colour, opacity=ramp(share, 0.8, 1)
            )

        return grow(self, "plot.nudge", probes, seconds, BALL - 1)

    def show_flat_tangents(self, seconds: float) -> Move:
        def tangents(_: Reading, share: float) -> Iterator[Shape]:
            for side, valley in enumerate(self._valleys.minima):
                yield Tangent(f"tangent{side}", valley.at, 0, 300 * share)
                label, at = Phrase("label.slope", slope=0), valley.at
                yield Text(f"name{side}", label, at, 40, 0.5, offset=(0, -64), colour="slope", opacity=share)

        return grow(self, "plot.flat", tangents, seconds)

    def name_minima(self) -> Move:
        term = Term("two_minima.term_local")
        names = (_under(f"at {valley.x}", term, valley.at) for valley in self._valleys.minima)
        return self.reveal("plot.terms", (replace(name, halo=True) for name in names), depth=STEP)

    def name_global(self) -> Move:
        label = _under("term", Term("two_minima.term_global"), self._valleys.left.at, row=1)
        return self.reveal("plot.term_global", label)

    def lower_level(self, seconds: float) -> Move:
        """Lower a line from one minimum to the other, with the part of the curve that is lower shaded."""
        left, hill, right = self._valleys.left, self._valleys.hill, self._valleys.right

        def level(d: Reading, share: float) -> Iterator[Shape]:
            xs, y = np.linspace(d.plot.left, d.plot.right, 301), between(right.at, left.at, share)[1]
            lower = np.column_stack([xs, np.minimum(self._heights(TILTED, xs), y)])
            yield Area("lower", np.vstack([lower, lower[:1]]), colour="curve", opacity=0.2)
            yield Line("level", ((xs[0], y), (xs[-1], y)), 3, dashed=True, colour="muted")
            label, shown = Phrase("two_minima.nothing_lower"), ease(share, 0.9, 1)
            yield Text("name", label, (hill.x, y), 40, 0.8, offset=(0, -16), opacity=shown)

        return grow(self, "plot.level", level, seconds, BACK + 1)

    def show_row(self, shape: int) -> Move:
        styles = [self.styles[0] if shape == BOWL else _GREY] * _BALLS
        return self.reveal("plot.row", lambda d: _balls(self.rows[shape], d.step, styles), depth=BALL)

    def count_balls(self) -> Move:
        ends = [self._valleys.reached_by(run) for run in self.rows[TILTED]]
        labels = (
            _under(f"count{side}", Phrase("two_minima.balls", count=ends.count(side)), valley.at)
            for side, valley in enumerate(self._valleys.minima)
        )
        return self.reveal("plot.counts", labels)

    def colour_row(self) -> Move:
        return self.reveal("plot.coloured", self._coloured(self.last), depth=BALL)

    def spread_basins(self, seconds: float) -> Move:
        """Shade the starts of each valley, outwards from the hilltop."""
        hill = self._valleys.hill.x

        def basins(d: Reading, share: float) -> Iterator[Shape]:
            yield upright(replace(d.plot, bottom=self._valleys.hill.height), hill)
            for side, edge in enumerate((d.plot.left, d.plot.right)):
                colour = self.styles[side].colour
                yield band(d.plot, hill, hill + share * (edge - hill), colour, 0.16)
                start, end = ((hill + (2 * side - 1) * x, 0.72 * d.plot.top) for x in (0.1, 0.1 + share))
                yield Arrow("downhill", start, end, colour=colour, opacity=share)
            yield from (replace(name, opacity=share) for name in self._basin_names((hill, d.plot.top)))
            hilltop = _under("hill", Phrase("two_minima.hilltop"), self._valleys.hill.at)
            yield replace(hilltop, opacity=share)

        return grow(self, "plot.basins", basins, seconds, BACK + 1)

    def _basin_names(self, at: Point) -> Iterator[Text]:
        for side, (colour, _) in enumerate(self.styles):
            label = Phrase(f"two_minima.basin{side}")
            yield Text(f"name{side}", label, at, 38, 1 - side, offset=(40 * side - 20, 56), colour=colour)

    def add_leap(self, side: int, run: Trace) -> Move:
        """A grey ball, since the colours stand for the valleys, and this one changes valley."""
        runner = Runner(run, style=_GREY)

        def ball(d: Reading) -> Iterator[Shape]:
            step = d[f"leapt{side}"]
            yield from runner.slope(step, d.view, 0.5 * min(run.steps - step, 1))
            if landed(step):
                turn, colour = runner.stride_end(0), runner.colour
                yield Dot("start", runner.place(0), 30, colour=colour)
                yield Arrow("first", runner.place(0), turn, 7, colour=colour)
                label, at = Phrase("two_minima.first_step", lr=run.lr), between(runner.place(0), turn, 0.5)
                yield Text("name", label, at, 42, 0.5, offset=(0, 54))
                yield Line("drop", (turn, runner.place(1)), 3, dashed=True, colour=colour)
            yield Dots(
                "visited", path_of(run, np.arange(landed(step) + 1)), 16, runner.marker, colour=runner.colour
            )
            yield from runner.stride(step)
            yield from runner.ball(step, d.view)

        self.add_dials(**{f"leapt{side}": 0.0})
        return self.reveal(f"plot.leap{side}", ball, depth=BALL)

    def leap(self, side: int, run: Trace) -> Move:
        return take_steps(self, run.steps, 3.2, f"leapt{side}", speeding=3)

    def name_jump(self, side: int) -> Move:
        label, valley = Phrase(f"two_minima.jump{side}"), self._valleys.minima[1 - side]
        return self.reveal(f"plot.jump{side}", _under("fate", label, valley.at, self.styles[1 - side].colour))

    def make_way(self) -> Move:
        """Make room under the curve for its slope, so that the two share their x."""
        low, high = self._valleys.left.height, self._valleys.hill.height
        window = replace(self.view.window, bottom=low - 0.35 * (high - low), top=high + 0.7 * (high - low))
        return self.to(1.2, plot_box=_UPPER, plot=window)

    def trace_slope(self, seconds: float) -> Move:
        """Slide a tangent along the curve, and plot its slope."""
        across = steadily(self.view.window.left, self.view.window.right)
        return self.to(seconds, probe=across, traced=across)

    def slide_tangent(self, seconds: float) -> list[Move]:
        """It leaves short copies behind, so that its turning can be seen whole."""
        left, right = self.view.window.left, self.view.window.right
        xs = np.linspace(0.75 * left, 0.75 * right, 6)
        copies = list(zip(xs, self._heights(BOWL, xs), self._slopes(BOWL, xs), strict=True))

        def draw(d: Reading) -> Iterator[Shape]:
            for index, (x, y, slope) in enumerate(copies):
                if x < d.probe:
                    yield Tangent(f"tangent{index}", (x, y), slope, 150, 9)
                    label = Phrase("two_minima.slope_is", slope=round(slope, 1) + 0)
                    side = 0.5 + 0.3 * x / xs[-1]
                    yield Text(f"slope{index}", label, (x, y), 38, side, offset=(0, -46), colour="slope")

        self.turn(probe=left)
        return [self.reveal("plot.turned", draw, depth=STEP), self.to(seconds, probe=steadily(left, right))]

    def name_convex(self) -> Move:
        term = Term("two_minima.term_convex")
        return self.reveal("plot.convex", lambda d: [_top("term", term, d.plot)])

    def name_crossing(self) -> Move:
        label, at = Phrase("two_minima.crossing"), (float(self.rows[BOWL][0].points[-1, 0]), 0)
        return self.reveal("slopes.once", Text("name", label, at, 42, offset=(24, 62), colour="slope"))

    def fill_the_page(self) -> Move:
        return self.to(1.2, plot_box=_WIDE, plot=self.stages[0].window)

    def make_room_for_both(self) -> Move:
        return self.to(1.2, plot_box=_LEFT)

    def name_bottom(self) -> Move:
        run = self.rows[BOWL][0]
        return self.reveal(
            "plot.end", _under("global", Phrase("two_minima.found"), Runner(run).place(run.steps))
        )

    def show_beside(self) -> Move:
        """Bring back the curve with two valleys, as the plot "other", with balls that follow `beside`."""
        window = self.view.window
        self.add_plot("other", RIGHT, window, _AXES, hidden=True)
        self.put("other.curve", graph(self._curves[TILTED].objective, window))
        self.put("other.name", replace(_top("name", Phrase("two_minima.not_convex"), window), bold=True))
        self.put("other.row", lambda d: self._coloured(d.beside), depth=BALL)
        return self.fade_in("other")

    def name_ends(self) -> Move:
        found, trapped = Phrase("two_minima.found"), Phrase("two_minima.trapped")
        left, right = self._valleys.minima
        return self.reveal(
            "other.ends", (_under("global", found, left.at), _under("local", trapped, right.at))
        )

    def state_moral(self) -> Move:
        return box_result(self, "moral", Phrase("two_minima.result"), Box(186, 805, 1790, 920))

    def _from(self, starts: Array, shape: int) -> list[Trace]:
        run = self._curves[shape]
        return [descend(run.objective, start, run.lr, run.steps) for start in starts.tolist()]

    def _coloured(self, step: float) -> list[Shape]:
        """The row on the tilted curve. Each ball has the style of the valley on whose side it starts."""
        row = self.rows[TILTED]
        return _balls(row, step, [self.styles[self._valleys.side_of(run.points[0, 0])] for run in row])

    def _heights(self, shape: float, xs: Array) -> Array:
        first = min(int(shape), TILTED)
        old, new = (run.objective.values(xs) for run in self._curves[first : first + 2])
        return old + (shape - first) * (new - old)

    def _slopes(self, shape: float, xs: Array) -> Array:
        return (self._heights(shape, xs + 1e-5) - self._heights(shape, xs - 1e-5)) / 2e-5

    def _curve(self, d: Reading) -> Iterator[Shape]:
        yield Line("curve", sample_graph(lambda xs: self._heights(d.shape, xs), d.plot), colour="curve")

    def _pair(self, d: Reading) -> Iterator[Shape]:
        """The two balls. While the curve tilts, they ride on it at their starts."""
        for before, after, style in zip(*self._pairs, self.styles, strict=True):
            runner = Runner(after if d.shape else before, style=style)
            if LEVEL < d.shape < TILTED:
                at = between(Runner(before).place(0), runner.place(0), d.shape)
                slope = np.interp(d.shape, (LEVEL, TILTED), (before.gradients[0, 0], after.gradients[0, 0]))
                yield Tangent("tangent", at, float(slope), 266)
                yield Ball("ball", at, marker=style.marker, colour=style.colour)
            else:
                yield from runner.slope(d.step, d.view, 0.7 * d.slope) if d.slope else ()
                yield from runner.trail(d.reached, d.view)
                yield from runner.ball(d.step, d.view)

    def _probe(self, plot: str, heights: Callable[[float, Array], Array], d: Reading) -> Iterator[Shape]:
        xs = np.array([d.probe])
        at, shown = (d.probe, float(heights(d.shape, xs)[0])), ease(d.plot.right - abs(d.probe), 0, 0.4)
        if plot == "plot":
            yield Tangent("tangent", at, float(self._slopes(d.shape, xs)[0]), 320, opacity=shown)
        yield Dot("probe", at, 28, colour="slope", opacity=shown)

    def _slope_line(self, d: Reading) -> Iterator[Shape]:
        xs = np.linspace(d.slopes.left, d.traced, 241)
        yield Line("zero", ((d.slopes.left, 0), (d.slopes.right, 0)), 3, colour="muted")
        yield Line("slope", np.column_stack([xs, self._slopes(d.shape, xs)]), 7, colour="slope")

    def _rising_zeros(self, d: Reading) -> Array:
        xs = np.linspace(d.plot.left, d.plot.right, 2001)
        zeros: Array = xs[1:][np.diff(np.sign(self._slopes(d.shape, xs))) > 0]
        return zeros

    def _minima(self, heights: Callable[[float, Array], Array], d: Reading) -> Iterator[Shape]:
        """On the graph of these heights, a ball wherever the slope rises through zero."""
        xs = self._rising_zeros(d)
        for at, style in zip(np.column_stack([xs, heights(d.shape, xs)]), self.styles, strict=False):
            yield Ball("minimum", point(at), marker=style.marker, colour=style.colour)

    def _links(self, d: Reading) -> Iterator[Shape]:
        """From each minimum down to its zero of the slope."""
        upper, lower, xs = Viewport(d.plot_box, d.plot), Viewport(_LOWER, d.slopes), self._rising_zeros(d)
        for x, y, style in zip(xs, self._heights(d.shape, xs), self.styles, strict=False):
            ends = np.array([upper.to_page((x, y)), lower.to_page((x, 0))])
            yield Line("link", ends, 3, dashed=True, faint=True, colour=style.colour)

    def _fall(self, key: str, d: Reading) -> Iterator[Shape]:
        """The stretch where the slope decreases, as far as the dial `fallen`."""
        if not d.fallen:
            return
        window = d.view.window
        xs = np.linspace(window.left, window.right, 601)
        if len(xs := xs[1:][np.diff(self._slopes(d.shape, xs)) < 0]) > 1:
            yield band(window, xs[0], xs[0] + d.fallen * (xs[-1] - xs[0]), "rim", 0.14)
            label, shown = Phrase(f"two_minima.{key}"), ease(d.fallen, 0.6, 1) * ease(xs[-1] - xs[0], 1, 1.5)
            at, lift = ((0, window.top), 50) if key == "negative" else ((0, window.bottom), -18)
            yield Text("name", label, at, 42, 0.5, offset=(0, lift), colour="rim", opacity=shown)


def _key() -> Iterator[Shape]:
    x, y = _WIDE.left + 200, _WIDE.top - 20
    yield Dot("start", (x, y - 11), 26, hollow=True, colour="muted")
    yield Text("name", Phrase("two_minima.start"), (x + 24, y), 38)


def _count(d: Reading) -> Iterator[Shape]:
    return side_by_side((Phrase("readout.step"), Numeral(d.reached)), (720, _WIDE.top - 20), colour="muted")
