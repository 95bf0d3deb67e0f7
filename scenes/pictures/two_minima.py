"""A curve with two minima, rows of balls that show where each start leads, and the graph of its slope."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from gd_core import Trace, descend
from gd_core.facts import Basins
from gd_core.frames import Runner, Style, graph, landed
from gd_core.frames.shapes import (
    Area,
    Arrow,
    Axes,
    Ball,
    Dot,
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
    grow,
    layout,
    side_by_side,
    steadily,
    upright,
)

#: The values of the dial `shape` at which the curve is each of the three functions.
LEVEL, TILTED, BOWL = range(3)
#: On the way to the bowl, the second valley has gone but the slope still falls.
ONE_VALLEY = 1.65
_BALLS = 10
_WIDE = layout.PLOT._replace(right=1790, bottom=815)
_UPPER, _LOWER = _WIDE._replace(bottom=500), _WIDE._replace(top=600, bottom=885)
_LEFT, RIGHT = Box(186, 182, 920, 815), Box(1056, 182, 1790, 815)
_AXES = Axes("axes", Maths("x"), Maths("{loss} thick f(x)", loss=Phrase("readout.loss")), grid=False)
_GREY = Style("muted", "circle")


def meets(row: Sequence[Trace]) -> bool:
    """Whether all the balls end in one place."""
    return bool(np.ptp([run.points[-1, 0] for run in row]) < 0.01)


def is_convex(run: Trace, window: Window) -> bool:
    xs = np.linspace(window.left - window.width, window.right + window.width, 301)
    return bool((np.diff(run.objective.values(xs), 2) > 0).all())


def _under(name: str, label: Phrase, at: Point, colour: str = "ink", row: int = 0) -> Text:
    return Text(name, label, at, 40, 0.5, offset=(0, 70 + 48 * row), fit=590, colour=colour)


def _top(name: str, label: Phrase, window: Window) -> Text:
    return Text(name, label, (window.centre[0], window.top), 50, 0.5, offset=(0, 56), bold=True)


def _balls(runs: Sequence[Trace], step: float, styles: Sequence[Style]) -> Iterator[Shape]:
    """Each run's start, and its ball."""
    for run, (colour, marker) in zip(runs, styles, strict=True):
        yield Dot("start", Runner(run).place(0), 20, marker, hollow=True, colour=colour)
    for index, (run, (colour, marker)) in enumerate(zip(runs, styles, strict=True)):
        yield Ball(f"ball{index}", Runner(run).place(landed(step)), marker=marker, colour=colour)


class ValleyBoard(CurveBoard):
    """The dial `shape` bends the curve from equal valleys, through tilted ones, into a bowl."""

    def __init__(self, level: Sequence[Trace], tilted: Sequence[Trace], bowl: Trace, valleys: Basins) -> None:
        low, high = (float(run.points[0, 0]) for run in tilted)
        floor, top = valleys.left.height, 1.1 * max(float(run.losses[0]) for run in tilted)
        reach = 1.2 * max(-low, high)
        window = -reach, reach, floor - 0.3 * (top - floor), top
        super().__init__(level, window=window, box=_WIDE, readouts=False)
        self._pairs, self._curves, self._valleys = (level, tilted), (level[0], tilted[0], bowl), valleys
        self._starts = np.linspace(low, high, _BALLS)
        self.rows = {shape: self._row_like(self._curves[shape]) for shape in (TILTED, BOWL)}
        self.add_dials(shape=float(LEVEL), probe=-reach, traced=-reach, fallen=0.0, covered=0.0)
        self.add_dials(beside=0.0, two_kinds=0.0, rate=self.run.lr, nudged=valleys.right.x)
        self.put("plot.ground", self._curve)
        self.put("plot.pair", self._pair, depth=BALL)
        self.put("plot.cover", self._cover, depth=BALL + 1)
        self.put("count", _count)
        self.put("key", _key, hidden=True)
        self.put("plot.stuck", self._stuck, depth=BALL, hidden=True)

        steepest = 1.2 * float(self._slopes(TILTED, np.linspace(valleys.left.x, valleys.hill.x)).max())
        axes = Axes(
            "axes", Maths("x"), Maths("{slope} thick f'(x)", slope=Phrase("two_minima.slope")), grid=False
        )
        self.add_plot("slopes", _LOWER, Window(-reach, reach, -0.95 * steepest, steepest), axes, hidden=True)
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

    def name_losses(self, valleys: Basins, *, swapped: bool = False) -> Move:
        styles = self.styles[::-1] if swapped else self.styles
        labels = (
            _under(f"loss{side}", Phrase("two_minima.loss", loss=valley.height), valley.at, style.colour)
            for side, (valley, style) in enumerate(zip(valleys.minima, styles, strict=True))
        )
        return self.reveal("plot.losses", labels)

    def make_room_above(self, runs: Sequence[Trace]) -> Move:
        return self.widen(replace(self.view.window, top=1.13 * max(float(run.losses[0]) for run in runs)))

    def nudge(self, side: int) -> list[Move]:
        """Push the stuck ball up one side, and let descent bring it back. These are played in turn."""
        f, valley, (colour, marker) = self._curves[TILTED].objective, self._valleys.right, self.styles[1]
        back = descend(f, valley.x + 0.14 * side * self._valleys.width, self.run.lr, 40)
        x, y = Runner(back).place(0)
        xs, above = (
            np.linspace(valley.x, x, 20),
            valley.height + 0.7 * (self._valleys.hill.height - valley.height),
        )
        marks = (
            Line("near", np.column_stack([xs, f.values(xs)]), 12, colour=colour),
            Arrow("back", (x + 0.2 * (valley.x - x), above), (x + 0.85 * (valley.x - x), above), 7),
            Dot("start", (x, y), 26, marker, hollow=True, colour=colour),
        )
        return [
            self.to(0.7, nudged=x),
            self.reveal(f"plot.nudge{side}", marks, depth=STEP, seconds=0.3),
            self.to(1.4, nudged=lambda progress: float(back.points[round(back.steps * progress**2), 0])),
        ]

    def name_way_back(self) -> Move:
        at = self._valleys.right.x, self._valleys.hill.height
        return self.reveal(
            "plot.nudge_name", Text("name", Phrase("two_minima.downhill"), at, 40, 0.5, offset=(0, 14))
        )

    def show_flat_tangent(self, side: int) -> Move:
        label, at = Phrase("label.slope", slope=0), self._valleys.minima[side].at

        def tangent(_: Reading, share: float) -> Iterator[Shape]:
            yield Tangent("tangent", at, 0, 190 * share)
            yield Text("name", label, at, 40, 0.5, offset=(0, -56), colour="slope", opacity=share)

        return grow(self, f"plot.flat{side}", tangent, 1.2)

    def name_minima(self) -> Move:
        term = Term("two_minima.term_local")
        names = (_under(f"at {valley.x}", term, valley.at) for valley in self._valleys.minima)
        return self.reveal("plot.terms", (replace(name, halo=True) for name in names), depth=STEP)

    def name_global(self) -> Move:
        label = _under("term", Term("two_minima.term_global"), self._valleys.left.at, row=1)
        return self.reveal("plot.term_global", label)

    def lower_level(self, seconds: float) -> Move:
        """Lower a line from one minimum to the other, with the part of the curve that is lower shaded."""
        left, right = self._valleys.minima

        def level(d: Reading, share: float) -> Iterator[Shape]:
            xs, y = np.linspace(d.plot.left, d.plot.right, 301), between(right.at, left.at, share)[1]
            lower = np.column_stack([xs, np.minimum(self._heights(TILTED, xs), y)])
            yield Area("lower", np.vstack([lower, lower[:1]]), colour="curve", opacity=0.2)
            yield Line("level", ((xs[0], y), (xs[-1], y)), 3, dashed=True, colour="muted")

        return grow(self, "plot.level", level, seconds, BACK + 1)

    def show_row(self, shape: int) -> Move:
        styles = [self.styles[0] if shape == BOWL else _GREY] * _BALLS
        return self.reveal("plot.row", lambda d: _balls(self.rows[shape], d.step, styles), depth=BALL)

    def tally(self, name: str, row: Sequence[Trace], plot: str) -> Move:
        """Count the balls that end together, in a row under the axis."""
        ends = np.array([Runner(run).place(run.steps) for run in row])
        sides = (ends[:, 0] > ends[0, 0] + 0.1).astype(int)

        def marks(d: Reading, share: float) -> Iterator[Shape]:
            places = Viewport(d[f"{plot}_box"], d[plot]).to_page(ends)
            for side in np.unique(sides).tolist():
                colour, marker = self.styles[side] if d.two_kinds > 0.5 or meets(row) else _GREY
                at, count = point(places[sides == side][0]), int((sides == side).sum())
                for index in range(count):
                    end = at[0] + 50 * (index - (count - 1) / 2), _WIDE.bottom + 90
                    yield Dot(f"ball{side} {index}", between(at, end, share), 30, marker, colour=colour)
                if plot == "plot" and not meets(row):
                    words, right = Phrase("two_minima.balls", count=count), (end[0] + 36, end[1])
                    yield Text(f"count{side}", words, right, 40, middle=True, opacity=ramp(share, 0.8, 1))

        return grow(self, name, marks, 1.2, BALL)

    def ring_the_best(self) -> Move:
        at = self._valleys.left.at
        name = Text("name", Phrase("two_minima.keep"), at, 44, 0.5, offset=(10, -110), bold=True)
        return self.reveal("plot.best", (Dot("ring", at, 62, hollow=True), name), depth=STEP)

    def colour_row(self, row: Sequence[Trace]) -> Move:
        return self.reveal("plot.coloured", lambda d: self._coloured(row, d.step), depth=BALL)

    def spread_basins(self, seconds: float) -> Move:
        """Shade the starts of each valley, outwards from the hilltop."""
        hill = self._valleys.hill.x

        def basins(d: Reading, share: float) -> Iterator[Shape]:
            yield upright(replace(d.plot, bottom=self._valleys.hill.height), hill)
            for side, edge in enumerate((d.plot.left, d.plot.right)):
                colour = self.styles[side].colour
                yield band(d.plot, hill, hill + share * (edge - hill), colour, 0.1)
            hilltop = _under("hill", Phrase("two_minima.hilltop"), self._valleys.hill.at)
            yield replace(hilltop, opacity=share)

        return grow(self, "plot.basins", basins, seconds, BACK + 1)

    def name_basins(self) -> Move:
        hill, top = self._valleys.hill.x, self.view.window.top
        shapes: list[Shape] = []
        for side, (colour, _) in enumerate(self.styles):
            start, end = ((hill + (2 * side - 1) * x, 0.88 * top) for x in (0.1, 1.1))
            label, offset = Phrase(f"two_minima.basin{side}"), (40 * side - 20, -30)
            shapes.append(Arrow(f"way{side}", start, end, colour=colour))
            shapes.append(
                Text(f"name{side}", label, (hill, end[1]), 40, 1 - side, offset=offset, colour=colour)
            )
        return self.reveal("plot.ways", shapes)

    def show_jumps(self, leaps: Sequence[Trace]) -> Move:
        """The first step of two balls at the dial `rate`, and then their runs."""

        def draw(d: Reading, share: float) -> Iterator[Shape]:
            for side, (run, (colour, marker)) in enumerate(zip(leaps, self.styles, strict=True)):
                start = Runner(run).place(0)
                x = start[0] - share * d.rate * run.gradients[0, 0]
                yield Arrow(f"first{side}", start, (x, start[1]), 7, colour=colour)
                drop = (x, start[1]), (x, run.objective.value(x))
                yield Line(f"drop{side}", drop, 3, dashed=True, colour=colour)
                for at in (drop[1], *map(Runner(run).place, range(1, d.reached + 1))):
                    yield Dot("visited", at, 20, marker, colour=colour)
                label = Phrase("two_minima.first_step", lr=round(d.rate, 2))
                offset = (-24, -34) if side else (16, -34)
                yield Text(f"name{side}", label, start, 40, side, offset=offset, colour=colour, opacity=share)
            yield from _balls(leaps, d.step, self.styles)

        return grow(self, "plot.jumps", draw, 1.8, BALL)

    def make_way(self) -> Move:
        """Make room under the curve for its slope, so that the two share their x."""
        return self.to(1.2, plot_box=_UPPER, plot=self._valley_window(0.35, 0.5))

    def trace_slope(self, seconds: float) -> Move:
        """Slide a tangent along the curve, and plot its slope."""
        across = steadily(self.view.window.left, self.view.window.right)
        return self.to(seconds, probe=across, traced=across)

    def slide_tangent(self, seconds: float) -> Move:
        return self.to(seconds, probe=steadily(self.view.window.left, self.view.window.right))

    def look_closer(self) -> Move:
        slopes = replace(self.dials["slopes"], bottom=-3.5, top=4.5)
        return self.to(1.4, slopes=slopes, plot=replace(self.view.window, bottom=5.5, top=15))

    def name_one_valley(self) -> Move:
        name = Text("name", Term("two_minima.only_one"), (-1.42, 13), 40, 0.5)
        return self.reveal("plot.one_valley", name)

    def name_convex(self) -> Iterator[Move]:
        term, words = Term("two_minima.term_convex"), Phrase("two_minima.never_falls")
        yield self.reveal("plot.convex", lambda d: [_top("term", term, d.plot)])
        yield self.reveal("slopes.never", Text("name", words, (0.4, 0), 42, offset=(0, 60), colour="slope"))

    def fill_the_page(self) -> Move:
        return self.to(1.2, plot_box=_WIDE, plot=self.stages[0].window)

    def make_room_for_both(self) -> Move:
        return self.to(1.2, plot_box=_LEFT)

    def name_bottom(self) -> Move:
        run, label = self.rows[BOWL][0], Phrase("two_minima.all", count=_BALLS)
        return self.reveal("plot.end", _under("global", label, Runner(run).place(run.steps)))

    def show_beside(self) -> Move:
        """Bring back the curve with two valleys, as the plot "other", with balls that follow `beside`."""
        window = self.view.window
        self.add_plot("other", RIGHT, window, _AXES, hidden=True)
        self.put("other.curve", graph(self._curves[TILTED].objective, window))
        self.put("other.name", _top("name", Phrase("two_minima.not_convex"), window))
        self.put("other.row", lambda d: self._coloured(self.rows[TILTED], d.beside), depth=BALL)
        return self.fade_in("other")

    def name_ends(self) -> Move:
        left, right = self._valleys.minima
        found = replace(_under("global", Phrase("two_minima.found"), left.at), offset=(10, 70))
        return self.reveal("other.ends", (found, _under("local", Phrase("two_minima.trapped"), right.at)))

    def _row_like(self, run: Trace) -> list[Trace]:
        """A run like this one from each start of the row."""
        return [descend(run.objective, start, run.lr, run.steps) for start in self._starts.tolist()]

    def _valley_window(self, below: float, above: float) -> Window:
        low, high = self._valleys.left.height, self._valleys.hill.height
        return replace(self.view.window, bottom=low - below * (high - low), top=high + above * (high - low))

    def _coloured(self, row: Sequence[Trace], step: float) -> Iterator[Shape]:
        """Each ball has the style of the valley on whose side it starts."""
        styles = [self.styles[self._valleys.side_of(run.points[0, 0])] for run in row]
        return _balls(row, step, styles)

    def _slit(self, d: Reading) -> Window:
        """The part of the plot that is not covered."""
        x = self._valleys.right.x
        left, right = between((d.plot.left, d.plot.right), (x - 0.32, x + 0.32), d.covered)
        return replace(d.view.window, left=left, right=right)

    def _cover(self, d: Reading) -> Iterator[Shape]:
        """Hide all but a slit around the stuck ball."""
        if not d.covered:
            return
        window, x, slit = d.plot, self._valleys.right.x, self._slit(d)
        for left, right in ((window.left, slit.left), (slit.right, window.right)):
            yield Area("cover", replace(window, left=left, right=right).outline(), colour="muted", tint=0.22)
        at = (window.left + x) / 2, window.centre[1]
        yield Text("unknown", Maths("?"), at, 150, 0.5, middle=True, opacity=ramp(d.covered, 0.8, 1))

    def _stuck(self, d: Reading) -> Iterator[Shape]:
        for x, (colour, marker) in zip((self._valleys.left.x, d.nudged), self.styles, strict=True):
            yield Ball("ball", (x, self._curves[TILTED].objective.value(x)), marker=marker, colour=colour)

    def _heights(self, shape: float, xs: Array) -> Array:
        first = min(int(shape), TILTED)
        old, new = (run.objective.values(xs) for run in self._curves[first : first + 2])
        return old + (shape - first) * (new - old)

    def _slopes(self, shape: float, xs: Array) -> Array:
        return (self._heights(shape, xs + 1e-5) - self._heights(shape, xs - 1e-5)) / 2e-5

    def _curve(self, d: Reading) -> Iterator[Shape]:
        yield Line(
            "curve", sample_graph(lambda xs: self._heights(d.shape, xs), self._slit(d)), colour="curve"
        )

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
            if heights == self._slopes:
                words, shown = Phrase("two_minima.rises"), 1 - ramp(d.shape, TILTED, TILTED + 0.1)
                align, offset = (0, (36, 60)) if at[0] > 0 else (1, (-36, -32))
                yield Text(
                    f"rises{align}", words, point(at), 40, align, offset=offset, colour="slope", opacity=shown
                )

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
            label, shown = (
                Phrase(f"two_minima.{key}"),
                ease(d.fallen, 0.6, 1) * ease(xs[-1] - xs[0], 0.8, 1.1),
            )
            if key == "negative":
                shown *= 1 - ramp(d.shape, TILTED, TILTED + 0.2)
            at, lift = ((0, window.top), 50) if key == "negative" else ((0, window.bottom), -18)
            yield Text("name", label, at, 40, 0.5, offset=(0, lift), colour="rim", opacity=shown)


def _key(d: Reading) -> Iterator[Shape]:
    x, y = _WIDE.left + 240, _WIDE.top - 20
    yield Dot("start", (x, y - 11), 18, hollow=True, colour="muted")
    yield Dot("other", (x - 30, y - 11), 18, "diamond", hollow=True, colour="muted", opacity=d.two_kinds)
    yield Text("name", Phrase("two_minima.start"), (x + 24, y), 38)


def _count(d: Reading) -> Iterator[Shape]:
    return side_by_side(
        (Phrase("readout.step"), Numeral(landed(d.step))), (720, _WIDE.top - 20), colour="muted"
    )
