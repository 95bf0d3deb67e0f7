"""A curve with two minima, rows of balls that show where each start leads, and a chord that tests it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import astuple, replace
from functools import partial

import numpy as np

from gd_core import Trace, descend
from gd_core.facts import Basins
from gd_core.frames import Runner, Style, bold_hops, graph, landed, path_of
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

#: The values of the dial `shape` at which the curve is each of the four functions.
LEVEL, TILTED, BOWL, PARABOLA = range(4)
_BALLS = 14
_WIDE = layout.PLOT._replace(right=1790)
_LEFT, _RIGHT = _WIDE._replace(right=920), _WIDE._replace(left=1056)
_RESULT = Box(300, 790, 1676, 910)
_RISKS = Box(1360, 290, layout.RIGHT, _WIDE.bottom)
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


def _top(name: str, label: Phrase | Maths, window: Window, row: int = 0, size: float = 42) -> Text:
    return Text(name, label, (window.centre[0], window.top), size, 0.5, offset=(0, 50 + 54 * row))


def _balls(
    runs: Sequence[Trace], steps: Sequence[float], styles: Sequence[Style], *, marked: bool = True
) -> list[Shape]:
    """Each run's ball, and under them each run's start, if that is `marked`."""
    starts, balls = [], []
    for run, step, (colour, marker) in zip(runs, steps, styles, strict=False):
        starts.append(Dot("start", Runner(run).place(0), 20, marker, colour=colour))
        balls.append(Ball("ball", Runner(run).place(landed(step)), 40, marker, colour=colour))
    return [*(starts if marked else ()), *balls]


class ValleyBoard(CurveBoard):
    """The dial `shape` bends the curve from equal valleys, through tilted ones, into two bowls."""

    def __init__(
        self, level: Sequence[Trace], tilted: Sequence[Trace], bowls: Sequence[Trace], valleys: Basins
    ) -> None:
        low, high = (float(run.points[0, 0]) for run in tilted)
        floor, top = valleys.left.height, 1.12 * max(float(run.losses[0]) for run in tilted)
        window = Window(1.1 * low, 1.1 * high, floor - 0.26 * (top - floor), top)
        super().__init__(level, window=astuple(window)[:4], box=_WIDE, readouts=False)
        self._pairs, self._curves, self._valleys = (level, tilted), (level[0], tilted[0], *bowls), valleys
        self._drop = valleys.right.height - valleys.left.height
        #: The chance that a random start between the pair's is on the wrong side of the hill.
        self.risk = (high - valleys.hill.x) / (high - low)
        self.rows = {
            shape: self._from(np.linspace(low, high, _BALLS), shape) for shape in (TILTED, BOWL, PARABOLA)
        }
        self._restarts = self._from(np.random.default_rng(66).uniform(low, high, 5), TILTED)
        self.add_dials(shape=float(LEVEL), restarted=0.0, traced=0.0)
        self.add_dials(chord_from=valleys.right.x, chord_to=valleys.right.x)
        self.put("plot.ground", self._curve)
        self.put("plot.pair", self._pair, depth=BALL)
        self.put("count", _count)
        self.put("key", _key(), hidden=True)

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
            yield Text("name", label, (hill.x, y), 38, 0.5, offset=(0, -16), opacity=shown)

        return grow(self, "plot.level", level, seconds, BACK + 1)

    def show_row(self, shape: int) -> Move:
        styles = [self.styles[0] if shape == BOWL else _GREY] * _BALLS
        return self.reveal(
            "plot.row", lambda d: _balls(self.rows[shape], [d.step] * _BALLS, styles), depth=BALL
        )

    def colour_row(self) -> Move:
        return self.reveal(
            "plot.coloured", self._coloured(self.rows[TILTED], [self.last] * _BALLS), depth=BALL
        )

    def spread_basins(self, seconds: float) -> Move:
        """Shade the starts of each valley, outwards from the hilltop."""
        hill = self._valleys.hill.x

        def basins(d: Reading, share: float) -> Iterator[Shape]:
            yield upright(d.plot, hill)
            for side, edge in enumerate((d.plot.left, d.plot.right)):
                colour, label = self.styles[side].colour, Phrase(f"two_minima.basin{side}")
                yield band(d.plot, hill, hill + share * (edge - hill), colour)
                name = Text(
                    f"name{side}", label, (hill, d.plot.top), 38, 1 - side, offset=(40 * side - 20, 56)
                )
                yield replace(name, colour=colour, opacity=share)

        return grow(self, "plot.basins", basins, seconds, BACK + 1)

    def add_leap(self, side: int, run: Trace) -> Move:
        """A ball at its start, for a run at a larger rate."""
        runner = Runner(run, style=self.styles[side])

        def ball(d: Reading) -> Iterator[Shape]:
            step = d[f"leapt{side}"]
            yield from runner.slope(step, d.view, 0.5 * min(run.steps - step, 1))
            yield from bold_hops(runner, min(landed(step), 1), d.view)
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

    def make_way_for_risks(self) -> Move:
        def balls(d: Reading) -> list[Shape]:
            steps = [
                self.last * ramp(d.restarted - index, 0.2, 1) ** 2 for index in range(math.ceil(d.restarted))
            ]
            return self._coloured(self._restarts, steps)

        self.put("plot.restarts", balls, depth=BALL)
        self.put("risks", self._risks, hidden=True)
        return self.to(1.0, plot_box=_WIDE._replace(right=1230))

    def restart_up_to(self, count: int, seconds: float) -> Move:
        return self.to(seconds, restarted=steadily(self.dials["restarted"], count))

    def take_the_page(self) -> Move:
        return self.to(1.0, plot_box=_WIDE)

    def name_worse(self) -> Move:
        at, (colour, marker) = self._valleys.right.at, self.styles[1]
        shapes = (
            Ball("ball", at, marker=marker, colour=colour),
            replace(_under("name", Phrase("two_minima.name_worse"), at, colour), align=0.25),
        )
        return self.reveal("plot.worse", shapes, depth=BALL)

    def draw_chord(self, seconds: float) -> Move:
        self.put("plot.chord", self._chord, depth=STEP)
        return self.to(seconds, chord_to=self._valleys.left.x)

    def close_in(self, seconds: float) -> Move:
        """Magnify the higher minimum, on the side that the chord leaves by."""
        (x, y), wide, high = self._valleys.right.at, self._valleys.width, self._drop
        return self.to(seconds, plot=Window(x - 0.18 * wide, x + 0.1 * wide, y - 0.3 * high, y + 0.5 * high))

    def mark_level(self) -> Move:
        window, (x, y) = self.view.window, self._valleys.right.at
        level = Line("level", ((window.left, y), (x, y)), 3, dashed=True, colour="muted")
        return self.reveal("plot.close_level", (level, _top("name", Phrase("two_minima.close_up"), window)))

    def compare_with_level(self, key: str, seconds: float) -> Move:
        """Slide an arrow away from the higher minimum, from its level to the chord or to the curve."""
        (start, level), on_curve = self._valleys.right.at, key == "curve_rises"
        colour, label = "curve" if on_curve else "ink", Phrase(f"two_minima.{key}")

        def arrow(_: Reading, share: float) -> Iterator[Shape]:
            x = start - 0.11 * share * self._valleys.width
            y = self._curves[TILTED].objective.value(x) if on_curve else level - 0.11 * share * self._drop
            yield Arrow("gap", (x, level), (x, y), colour=colour)
            name = Text("name", label, (x, (level + y) / 2), 46, 1, middle=True, offset=(-28, 0))
            yield replace(name, colour=colour, opacity=ease(share, 0.8, 1))

        return grow(self, f"plot.close_{key}", arrow, seconds)

    def name_convex(self) -> Move:
        term = Term("two_minima.term_convex")
        return self.reveal(
            "plot.convex", lambda d: [replace(_top("term", term, d.plot, size=50), colour="curve")]
        )

    def make_way_for_result(self) -> Move:
        window = self.view.window
        return self.to(1.0, plot_box=_WIDE._replace(bottom=700), plot=replace(window, top=1.2 * window.top))

    def make_way_for_other(self) -> Move:
        return self.to(1.0, plot_box=_LEFT)

    def state_result(self) -> Move:
        return box_result(self, "result", Phrase("two_minima.result"), _RESULT)

    def slide_tangent(self, seconds: float) -> Move:
        f, (first, last) = self._curves[BOWL].objective, (self.rows[BOWL][i].points[0, 0] for i in (1, -2))

        def tangents(d: Reading, share: float) -> Iterator[Shape]:
            """The tangent leaves copies where it has been, each with its slope."""
            for index, stop in enumerate(np.linspace(0, 1, 5).tolist()):
                if share > stop - 0.25:
                    x = float(first + min(share, stop) * (last - first))
                    at, slope = (x, f.value(x)), float(f.gradient(x)[0])
                    yield Tangent("tangent", at, slope, 220)
                    yield Dot("probe", at, 22, colour="slope")
                    value, shown = Numeral(slope, decimals=1), ease(share, stop - 0.12, stop - 0.05)
                    yield Text(
                        f"slope{index}", value, at, 44, 0.5, offset=(0, 90), colour="slope", opacity=shown
                    )
            yield replace(_top("name", Phrase("two_minima.slope"), d.plot, 2, 46), colour="slope")

        return grow(self, "plot.tangent", tangents, seconds)

    def name_parabola(self) -> Move:
        return self.reveal(
            "plot.example", _top("example", Phrase("two_minima.like_line"), self.view.window, 1)
        )

    def show_beside(self) -> Move:
        """Bring back the curve with two valleys, as the plot "other"."""
        window = self.view.window
        name = _top("name", Phrase("two_minima.not_convex"), window, size=50)
        self.add_plot("other", _RIGHT, window, _AXES, hidden=True)
        self.put("other.curve", graph(self._curves[TILTED].objective, window))
        self.put("other.name", replace(name, bold=True, colour="curve"))
        return self.fade_in("other")

    def mark_hill(self, seconds: float) -> Move:
        """Trace the stretch on which the curvature is negative."""
        xs = np.linspace(self._valleys.left.x, self._valleys.right.x, 200)
        heights, label = self._heights(TILTED, xs), Phrase("two_minima.negative")
        stretch = np.column_stack([xs, heights])[1:-1][np.diff(heights, 2) < 0]

        def hill(_: Reading, share: float) -> Iterator[Shape]:
            yield Line("stretch", stretch[: 2 + round(share * len(stretch))], 9, colour="rim")
            yield Text(
                "name", label, self._valleys.hill.at, 40, 0.5, offset=(0, -44), colour="rim", opacity=share
            )

        return grow(self, "other.hill", hill, seconds)

    def show_both_rows(self) -> list[Move]:
        def balls(shape: int, d: Reading) -> list[Shape]:
            row = self.rows[shape]
            sides = [self._valleys.side_of(run.points[0, 0]) if shape == TILTED else 0 for run in row]
            return _balls(row, [d.step] * _BALLS, [self.styles[side] for side in sides], marked=False)

        plots = ("plot", PARABOLA), ("other", TILTED)
        return [self.reveal(f"{plot}.row", partial(balls, shape), depth=BALL) for plot, shape in plots]

    def name_bottom(self, shape: int) -> Move:
        run = self.rows[shape][0]
        return self.reveal(
            "plot.end", _under("global", Phrase("two_minima.found"), Runner(run).place(run.steps))
        )

    def name_ends(self) -> Move:
        found, trapped = Phrase("two_minima.found"), Phrase("two_minima.trapped")
        left, right = self._valleys.minima
        return self.reveal(
            "other.ends", (_under("global", found, left.at), _under("local", trapped, right.at))
        )

    def _from(self, starts: Array, shape: int) -> list[Trace]:
        run = self._curves[shape]
        return [descend(run.objective, start, run.lr, run.steps) for start in starts.tolist()]

    def _coloured(self, runs: Sequence[Trace], steps: Sequence[float]) -> list[Shape]:
        """Each ball has the style of the valley on whose side it starts."""
        return _balls(runs, steps, [self.styles[self._valleys.side_of(run.points[0, 0])] for run in runs])

    def _heights(self, shape: float, xs: Array) -> Array:
        first = min(int(shape), BOWL)
        old, new = (run.objective.values(xs) for run in self._curves[first : first + 2])
        return old + (shape - first) * (new - old)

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

    def _risks(self, d: Reading) -> Iterator[Shape]:
        """A bar for each number of starts."""
        left, top, right, bottom = _RISKS
        colour, pitch = self.styles[1].colour, _RISKS.width / len(self._restarts)
        yield Text("title", Phrase("two_minima.risk"), (_RISKS.centre[0], 220), 42, 0.5, fit=_RISKS.width)
        yield Line("axis", ((left, bottom), (right, bottom)), 2, colour="muted")
        yield Text("across", Phrase("two_minima.starts"), (_RISKS.centre[0], bottom + 84), 36, 0.5)
        for index in range(math.ceil(d.restarted)):
            x, share = left + (index + 0.5) * pitch, ease(d.restarted - index)
            y = bottom - share * (bottom - top - 30) * self.risk**index
            label = Phrase("two_minima.per_cent", share=100 * self.risk ** (index + 1))
            yield Area("bar", Box(x - 32, y, x + 32, bottom).outline(), colour=colour, opacity=0.6)
            yield Text(f"risk{index}", label, (x, y - 16), 38, 0.5, colour=colour, opacity=share)
            yield Text(f"count{index}", Numeral(index + 1), (x, bottom + 42), 34, 0.5, colour="muted")

    def _chord(self, d: Reading) -> Iterator[Shape]:
        """From its first end, as far as the dial `traced`, the gap is shaded where the curve is higher."""
        xs = np.linspace(d.chord_from, d.chord_to, 121)
        heights = self._heights(d.shape, xs)
        chord = np.column_stack([xs, np.linspace(heights[0], heights[-1], len(xs))])
        above, last = np.column_stack([xs, np.maximum(heights, chord[:, 1])]), round(120 * d.traced)
        yield Area("gap", np.vstack([above[: last + 1], chord[last::-1]]), colour="muted", opacity=0.3)
        yield Line("chord", chord[[0, -1]], 6)
        yield from (Dot("end", point(end), 24) for end in chord[[0, -1]])
        cuts = bool((heights > chord[:, 1] + 1e-9).any())
        name = Text("name", Phrase("two_minima.name_chord"), point(chord[60]), 40, 0.5)
        shown = ease(min(abs(xs[-1] - xs[0]), d.plot.width / 2), 1, 2)
        yield replace(name, offset=(0, 50 if cuts else -26), opacity=shown)
        verdict = _top("verdict", Phrase("two_minima.above" if cuts else "two_minima.under"), d.plot, 2)
        yield replace(verdict, opacity=ease(d.traced, 0.3, 0.6))


def _key() -> Iterator[Shape]:
    x, y = _WIDE.left + 200, _WIDE.top - 20
    yield Dot("start", (x, y - 11), 20, colour="muted")
    yield Text("name", Phrase("two_minima.start"), (x + 24, y), 38)


def _count(d: Reading) -> Iterator[Shape]:
    return side_by_side((Phrase("readout.step"), Numeral(d.reached)), (900, _WIDE.top - 20), colour="muted")
