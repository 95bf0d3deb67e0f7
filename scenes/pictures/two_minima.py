"""A curve with two minima, rows of balls that show where each start leads, and the graph of its slope."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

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
from gd_core.geometry import Array, Box, Point, Window, point, sample_graph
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
_BALLS = 14
_WIDE = layout.PLOT._replace(right=1790)
LEFT, RIGHT = _WIDE._replace(right=920), _WIDE._replace(left=1056)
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
        starts.append(Dot("start", Runner(run).place(0), 22, marker, hollow=True, colour=colour))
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
        self.add_dials(shape=float(LEVEL), probe=-reach, fallen=0.0, beside=0.0)
        self.put("plot.ground", self._curve)
        self.put("plot.pair", self._pair, depth=BALL)
        self.put("count", _count)
        self.put("key", _key(), hidden=True)

        steepest = 1.25 * float(bowl.objective.gradient(high)[0])
        axes = Axes("axes", Maths("x"), Maths("{slope} thick f'(x)", slope=Phrase("two_minima.slope")))
        self.add_plot("slopes", RIGHT, Window(-reach, reach, -steepest, steepest), axes, hidden=True)
        self.put("slopes.line", self._slope_line)
        self.put("slopes.signs", self._signs, hidden=True)
        for plot, heights, key in (("plot", self._heights, "negative"), ("slopes", self._slopes, "falling")):
            self.put(f"{plot}.fall", partial(self._fall, heights, key), depth=STEP)
            self.put(f"{plot}.minima", partial(self._minima, heights), depth=BALL, hidden=True)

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

        def probes(_: Reading, share: float) -> Iterator[Shape]:
            for side, begins in ((1, 0), (-1, 0.5)):
                if reach := 0.17 * self._valleys.width * ramp(share, begins, begins + 0.5):
                    x = valley.x + side * reach
                    at = x, f.value(x)
                    yield Arrow("back", at, (x - 0.7 * side * reach, at[1]), colour=colour)
                    yield Dot("probe", at, 28, marker, hollow=True, colour=colour)
            label = Phrase("two_minima.downhill")
            yield Text("name", label, valley.at, 38, 0.5, offset=(-20, -170), colour=colour, opacity=share)

        return grow(self, "plot.nudge", probes, seconds, BALL + 1)

    def name_minima(self) -> Move:
        term = Term("two_minima.term_local")
        return self.reveal("plot.terms", (_under(f"at {v.x}", term, v.at) for v in self._valleys.minima))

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
            yield Text("name", label, (hill.x, y), 38, 0.9, offset=(0, -16), opacity=shown)

        return grow(self, "plot.level", level, seconds, BACK + 1)

    def show_row(self, shape: int) -> Move:
        styles = [self.styles[0] if shape == BOWL else _GREY] * _BALLS
        return self.reveal("plot.row", lambda d: _balls(self.rows[shape], d.step, styles), depth=BALL)

    def colour_row(self) -> Move:
        return self.reveal("plot.coloured", self._coloured(self.last), depth=BALL)

    def spread_basins(self, seconds: float) -> Move:
        """Shade the starts of each valley, outwards from the hilltop."""
        hill = self._valleys.hill.x

        def basins(d: Reading, share: float) -> Iterator[Shape]:
            yield upright(replace(d.plot, bottom=self._valleys.hill.height), hill)
            for side, edge in enumerate((d.plot.left, d.plot.right)):
                colour = self.styles[side].colour
                yield band(d.plot, hill, hill + share * (edge - hill), colour)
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

    def show_fates(self) -> list[Move]:
        """Shade every start by the valley that it leads to, at the dial `rate`."""
        hill = self._valleys.hill

        def fates(d: Reading) -> Iterator[Shape]:
            xs = starts = np.linspace(d.plot.left, d.plot.right, 1201)
            for _ in range(8):
                xs = (xs - d.rate * self._slopes(TILTED, xs)).clip(-1e3, 1e3)
            sides = (xs > hill.x).astype(int)
            edges = [0, *np.flatnonzero(np.diff(sides)) + 1, len(xs) - 1]
            for first, last in pairwise(edges):
                yield band(d.plot, starts[first], starts[last], self.styles[sides[first]].colour, 0.14)
            yield upright(replace(d.plot, bottom=hill.height), hill.x)

        def rate(d: Reading) -> Iterator[Shape]:
            parts = Maths("eta ="), Numeral(d.rate, decimals=3)
            return side_by_side(parts, (620, _WIDE.top - 24), 0.5, size=50)

        self.add_dials(rate=self.run.lr)
        return [self.reveal("plot.fates", fates, depth=BACK + 1), self.reveal("rate", rate)]

    def add_leap(self, side: int, run: Trace) -> Move:
        """A ball at its start, in the style of its own side, so that its change of valley shows."""
        runner = Runner(run, style=self.styles[side])

        def ball(d: Reading) -> Iterator[Shape]:
            step = d[f"leapt{side}"]
            yield from runner.slope(step, d.view, 0.5 * min(run.steps - step, 1))
            if landed(step):
                turn, colour = runner.stride_end(0), runner.colour
                yield Arrow("first", runner.place(0), turn, 6, colour=colour)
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
        return self.reveal(f"plot.jump{side}", _under("fate", label, valley.at, self.styles[side].colour))

    def make_way(self) -> Move:
        return self.to(1.0, plot_box=LEFT)

    def trace_slope(self, seconds: float) -> Move:
        """Slide a tangent along the curve, and plot its slope."""
        self.put("plot.probe", self._probe, depth=STEP)
        return self.to(seconds, probe=steadily(self.dials["probe"], -self.dials["probe"]))

    def name_convex(self) -> Move:
        return self.reveal("plot.convex", _top("term", Term("two_minima.term_convex"), self.view.window))

    def name_crossing(self) -> Move:
        return self.reveal("slopes.once", _top("name", Phrase("two_minima.once"), self.dials["slopes"], 1))

    def state_result(self) -> Move:
        return self.reveal("plot.result", _top("result", Phrase("two_minima.result"), self.view.window, 1))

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

    def lower_plots(self) -> Move:
        return self.to(0.8, plot_box=LEFT._replace(top=310), other_box=RIGHT._replace(top=310))

    def state_moral(self) -> Move:
        return box_result(self, "moral", Phrase("two_minima.keep"), Box(186, 135, 1734, 235))

    def keep_lowest(self, seconds: float) -> Move:
        def ring(d: Reading, share: float) -> Iterator[Shape]:
            yield Dot("ring", self._valleys.left.at, 140 - 80 * share, hollow=True, opacity=share)

        return grow(self, "other.kept", ring, seconds, BACK + 1)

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

    def _probe(self, d: Reading) -> Iterator[Shape]:
        xs = np.array([d.probe])
        at, shown = (d.probe, float(self._heights(d.shape, xs)[0])), ease(d.plot.right - abs(d.probe), 0, 0.4)
        yield Tangent("tangent", at, float(self._slopes(d.shape, xs)[0]), 220, opacity=shown)
        yield Dot("probe", at, 24, colour="slope", opacity=shown)

    def _slope_line(self, d: Reading) -> Iterator[Shape]:
        xs = np.linspace(d.slopes.left, d.probe, 241)
        yield Line("zero", ((d.slopes.left, 0), (d.slopes.right, 0)), 3, colour="muted")
        yield Line("slope", np.column_stack([xs, self._slopes(d.shape, xs)]), colour="slope")

    def _signs(self, _: Reading) -> Iterator[Shape]:
        for side, valley in enumerate(self._valleys.minima):
            label = Phrase("two_minima.signs")
            yield Text(f"signs{side}", label, (valley.x, 0), 38, offset=(16, 58), colour="slope")

    def _minima(self, heights: Callable[[float, Array], Array], d: Reading) -> Iterator[Shape]:
        """On the graph of these heights, a ball wherever the slope rises through zero."""
        xs = np.linspace(d.plot.left, d.plot.right, 2001)
        xs = xs[1:][np.diff(np.sign(self._slopes(d.shape, xs))) > 0]
        for at, style in zip(np.column_stack([xs, heights(d.shape, xs)]), self.styles, strict=False):
            yield Ball("minimum", point(at), marker=style.marker, colour=style.colour)

    def _fall(self, heights: Callable[[float, Array], Array], key: str, d: Reading) -> Iterator[Shape]:
        """On the graph of these heights, the stretch where the slope falls, as far as the dial `fallen`."""
        if not d.fallen:
            return
        xs = np.linspace(d.plot.left, d.plot.right, 601)
        if len(xs := xs[1:][np.diff(self._slopes(d.shape, xs)) < 0]) > 1:
            stretch = np.column_stack([xs, heights(d.shape, xs)])
            yield Line("stretch", stretch[: 2 + round(d.fallen * len(xs))], 10, colour="rim")
            at, shown = (0, stretch[:, 1].max()), ease(d.fallen, 0.3, 0.7) * ease(xs[-1] - xs[0], 0, 1)
            label = Phrase(f"two_minima.{key}")
            yield Text("name", label, at, 42, 0.5, offset=(0, -34), colour="rim", opacity=shown)


def _key() -> Iterator[Shape]:
    x, y = _WIDE.left + 200, _WIDE.top - 20
    yield Dot("start", (x, y - 11), 22, hollow=True, colour="muted")
    yield Text("name", Phrase("two_minima.start"), (x + 24, y), 38)


def _count(d: Reading) -> Iterator[Shape]:
    return side_by_side((Phrase("readout.step"), Numeral(d.reached)), (900, _WIDE.top - 20), colour="muted")
