"""A line over its squared errors, beside the map of its loss and the slices through that map."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from gd_core import Trace
from gd_core.data import Dataset, Fit
from gd_core.frames import Slice, data_window, line_across, right_angle, round_contour, rows_of, sticks
from gd_core.frames.shapes import Area, Arrow, Axes, Ball, Dot, Line, Shape, Tangent, Text, between, ramp
from gd_core.frames.text import Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Point, Viewport, Window, joined, point, window_on
from gd_video import FitBoard
from gd_video.picture import (
    BACK,
    BALL,
    LEFT_PLOT,
    NOTES,
    RIGHT_PLOT,
    STEP,
    TRAIL,
    WIDE_PLOT,
    Gauge,
    Move,
    Places,
    Reading,
    gauge_below,
)

# The shares of a lap round the contour at which a line is left behind.
_ALIKE = 0.2, 0.4, 0.6, 0.8
_MOVES = "by_b", "by_w"


def needs_bias(data: Dataset) -> bool:
    """Whether even the best line through the origin fits badly."""
    best = data.least_squares
    return best.value(0, float(data.x @ data.y / (data.x @ data.x))) > 4 * best.loss


def squares(rows: Array, line: Point, view: Viewport, grown: float = 1.0) -> list[Array]:
    """Each error's square. It is square on the page, so that areas compare as the squared errors do."""
    across, up = view.scale
    return [
        Window(x, x - grown * abs(tip - y) * up / across, y, tip).outline()
        for (x, y), (_, tip), _ in sticks(rows, line).reshape(-1, 3, 2).tolist()
    ]


class RegressionBoard(FitBoard):
    """It starts with the data alone, and a line through the origin.

    Dials move the line away from its run: `by_b` and `by_w` along an axis, `lap` round its contour, and
    `inwards` towards the best line.
    """

    def __init__(self, run: Trace, dataset: Dataset) -> None:
        self.start, self.gradient = point(run.points[0]), point(run.gradients[0])
        self.tip = point(run.points[0] + run.gradients[0])
        self._round = partial(round_contour, dataset.least_squares.hessian(), dataset.least_squares.centre)
        self.ring = self._round(self.start, np.linspace(0, 1, 97))
        self.slices = [Slice(run.objective, self.start, axis) for axis in range(2)]
        distance = float(np.hypot(*(run.points[0] - dataset.least_squares.centre)))
        self._ends = -0.5 * distance, 1.7 * distance
        super().__init__(run, Fit(dataset), places=Places(WIDE_PLOT, RIGHT_PLOT))
        self.close_window = data_window(dataset, [self.start])
        self.usual_window = data_window(dataset, [self.best.centre, (0, self.best.w + 0.5)])
        roomy = data_window(dataset, [point(line) for line in self.ring])
        self.roomy_window = replace(roomy, left=roomy.left - 0.12 * roomy.width)
        self.turn(data=self.usual_window, by_b=-self.start[0], errors=1.0)
        self.hide("plot", "plot.ground", "plot.levels", "plot.minimum", "plot.trail0", "x_name")

    def compose(self) -> None:
        self.add_dials(squares=0.0, by_b=0.0, by_w=0.0, lap=0.0, inwards=0.0, parts=0.0, arrow=0.0)
        self.put_data()
        self.put("data.axes", Axes("axes", Maths("x"), Maths("y")), depth=BACK)
        self.put("data.squares", self._squares, depth=TRAIL - 2)
        self.put("data.strips", self._strips, depth=TRAIL - 1, hidden=True)
        self.put("data.first", self._first_line, hidden=True)
        self.put("data.error", self._error_name, depth=NOTES, hidden=True)
        self.put("data.alike", self._alike_lines)
        self.put_ground("plot")
        self.put_axes()
        self.put("plot.minimum", self.minimum_marks())
        self.put_level_labels()
        self.put_run("plot", 0, ball=lambda d: [Ball("ball", d.line0, colour="ball")])
        self.put("plot.guides", _guides)
        self.put("plot.ring", self._ring, depth=1)
        self.put("plot.alike", self._alike_dots, depth=TRAIL)
        self.put("plot.parts", self._parts, depth=STEP)
        self.put("plot.gradient", self._gradient, depth=STEP)
        self.put("plot.angle", lambda d: right_angle(self.start, self.gradient, d.view), depth=2, hidden=True)

    def line_at(self, index: int, d: Reading) -> Point:
        line = point(np.add(super().line_at(index, d), (d.by_b, d.by_w)))
        if d.lap % 1:
            line = point(self._round(line, np.array([d.lap]))[0])
        return between(line, self.best.centre, d.inwards)

    def frame_runs(self, runs: Sequence[Trace]) -> Window:
        return window_on(self.ring, 1.3, self.box)

    def kept_clear(self, view: Viewport) -> Array:
        """Keep labels off the slices too."""
        cuts = [cut.place(move) for cut in self.slices for move in np.linspace(-2, 6, 50)]
        return np.vstack([super().kept_clear(view), cuts])

    def show_gauge(self, symbol: str) -> Move:
        """The line's b, w or L, wherever it has been moved."""
        index = "bwL".index(symbol)

        def value(d: Reading) -> Numeral:
            line = self.runner().place(d.reached) if d.step else d.line0
            return Numeral((*line, self.objective.value(*line))[index], decimals=2)

        gauge = Gauge(Maths(f"{symbol} ="), value, "curve" if symbol == "L" else "ball")
        return gauge_below(self, symbol, gauge, RIGHT_PLOT.left + 260 * index)

    def name_weight(self) -> Move:
        """The origin, and the line's rise over one unit of x."""

        def shapes(d: Reading) -> Iterator[Shape]:
            b, w = d.line0
            yield Dot("origin", (0, 0), 24, "plus")
            yield Line("run", ((0, b), (1, b)), 3, dashed=True, colour="ball")
            yield Arrow("rise", (1, b), (1, b + w), 5, colour="ball")
            yield Text("name", Term("regression.weight"), (1, b), offset=(0, 44), align=0.5, colour="ball")

        return self.reveal("data.weight", shapes, depth=NOTES)

    def name_bias(self) -> Move:
        def shapes(d: Reading) -> Iterator[Shape]:
            yield Arrow("lift", (0, 0), (0, d.line0[0]), 5, colour="ball")
            yield Text("name", Term("regression.bias_name"), (0, 0), offset=(0, 50), align=0.5, colour="ball")

        return self.reveal("data.bias", shapes, depth=NOTES)

    def make_way(self, window: Window) -> Move:
        """Narrow the data, to give the map its place."""
        return self.to(1.0, data_box=LEFT_PLOT, data=window)

    def name_contour(self) -> Move:
        top = point(self.ring[self.ring.sum(axis=1).argmax()])
        return self.note("contour", Term("regression.contour_name"), top, colour="curve", nudge=(60, -30))

    def open_slice(self, axis: int) -> list[Move]:
        """Cut the map, show an empty plot for the slice, and take the ball to its first end."""
        cut, name, (first, last) = self.slices[axis], f"slice{axis}", self._ends
        highest = max(each.points(first, last)[:, 1].max() for each in self.slices)
        window = Window(cut.at(first)[0] - 0.15, cut.at(last)[0] + 0.15, 0, 1.1 * highest)
        title = Phrase(f"regression.held_{'wb'[axis]}", value=self.start[1 - axis])
        self.add_plot(name, LEFT_PLOT, window, Axes("axes", Maths("bw"[axis]), title), hidden=True)
        self.add_dials(**{f"traced{axis}": first})

        def curve(d: Reading) -> Iterator[Shape]:
            yield Line("curve", cut.points(first, d[f"traced{axis}"]), colour="curve")

        self.put(f"{name}.curve", curve)
        self.put(f"{name}.ball", lambda d: [Ball("ball", cut.at(d[_MOVES[axis]]), colour="ball")], depth=BALL)
        line = self.reveal(f"plot.cut{axis}", lambda d: [cut.cut(d.plot)])
        return [self.fade_in(name), line, self.to(0.8, **{_MOVES[axis]: first})]

    def trace_slice(self, axis: int) -> Move:
        return self.to(2.4, **dict.fromkeys((_MOVES[axis], f"traced{axis}"), self._ends[1]))

    def slide_tangent(self, axis: int, seconds: float) -> Move:
        """Bring the ball back along its slice, with its tangent."""
        cut, dial = self.slices[axis], _MOVES[axis]

        def tangent(d: Reading) -> Iterator[Shape]:
            yield Tangent("tangent", cut.at(d[dial]), cut.slope(d[dial]), 330 + 0.42 * d.view.box.height)

        self.put(f"slice{axis}.tangent", tangent, depth=TRAIL)
        return self.to(seconds, **{dial: 0.0})

    def measure_slope(self, axis: int) -> Move:
        """The tangent's fall over one unit, with its value and, the first time, its name."""
        cut = self.slices[axis]
        here, there = cut.at(0), cut.on_tangent(1)
        corner = there[0], here[1]
        value = Maths(f"partial L slash partial {'bw'[axis]} = {{slope:3}}", slope=cut.slope())
        label = partial(Text, at=corner, colour="slope", halo=True)
        shapes = [
            Line("run", (here, corner), 3, dashed=True, colour="slope"),
            Arrow("fall", corner, there, 5, colour="slope"),
            Text("one", Numeral(1), between(here, corner, 0.5), 34, 0.5, offset=(0, -12), colour="slope"),
            label("value", value, offset=(-56, -38)),
        ]
        if axis == 0:
            shapes.append(label("name", Term("regression.partial_name"), offset=(-56, -92)))
        return self.reveal(f"slice{axis}.measure", shapes, depth=STEP, seconds=0.6)

    def stack_slices(self) -> list[Move]:
        """Make room for both slices, and on the map for the gradient at its true length."""
        self.turn(slice0_box=LEFT_PLOT._replace(bottom=LEFT_PLOT.top + 236))
        window = window_on(np.array([self.start, self.tip, self.best.centre]), 1.24, self.box)
        return [self.to(1.2, slice1_box=LEFT_PLOT._replace(top=LEFT_PLOT.bottom - 236)), self.widen(window)]

    def reverse_gradient(self) -> Move:
        """Multiply a copy of the gradient by −η."""

        def arrow(d: Reading) -> Iterator[Shape]:
            yield Arrow("step", self.start, between(self.start, self.tip, d.factor), 7, colour="ball")

        self.add_dials(factor=1.0)
        self.put("plot.reversed", arrow, depth=STEP + 1)
        return self.to(2.2, factor=-self.run.lr)

    def name_step(self) -> Move:
        at = between(self.start, self.tip, -self.run.lr)
        return self.note("step", Maths("-eta nabla L"), at, colour="ball", size=42, nudge=(-70, -10))

    def _squares(self, d: Reading) -> Iterator[Shape]:
        if d.squares:
            outlines = squares(rows_of(self.dataset), d.line0, d.view, d.squares)
            yield from (Area("square", outline, colour="curve", opacity=0.16) for outline in outlines)
            yield Line("edges", joined(outlines), 2, faint=True, colour="curve", opacity=0.7)

    def _strips(self, d: Reading) -> Iterator[Shape]:
        """What each square has lost or gained since the first line."""
        old, new = (squares(rows_of(self.dataset), line, d.view) for line in (self.start, d.line0))
        for before, after in zip(old, new, strict=True):
            yield Area("strips", joined([before, after[::-1]]), colour="slope", opacity=0.6)
        key = d.data.left, d.data.top
        yield Dot("key", point(d.view.to_data(d.view.to_page(key) + 50)), 28, "square", colour="slope")
        yield Text("name", Phrase("regression.change"), key, middle=True, offset=(80, 50), colour="slope")

    def _first_line(self, d: Reading) -> Iterator[Shape]:
        yield Line("first", line_across(self.start, d.data), 3, dashed=True, colour="ball")
        x = float(np.quantile(self.dataset.x, 0.85))
        at = x, self.start[0] + self.start[1] * x
        yield Text("name", Phrase("regression.first"), at, 36, 0.3, offset=(0, 56), colour="ball")

    def _error_name(self, d: Reading) -> Iterator[Shape]:
        at = point(sticks(rows_of(self.dataset)[-1:], d.line0)[:2].mean(axis=0))
        yield Text("name", Phrase("regression.error"), at, 38, offset=(14, 0), colour="curve")

    def _ring(self, d: Reading) -> Iterator[Shape]:
        through = between(self.start, self.best.centre, d.inwards)
        if d.inwards:
            yield Line("first", self.ring, 2.5, colour="curve")
        if d.lap:
            yield Line("ring", self._round(through, np.linspace(0, d.lap, 97)), colour="curve")

    def _alike(self, d: Reading) -> Array:
        return self._round(self.start, np.array([lap for lap in (0, *_ALIKE) if lap < d.lap]))

    def _alike_lines(self, d: Reading) -> Iterator[Shape]:
        for line in self._alike(d):
            yield Line("line", line_across(point(line), d.data), 3.5, colour="ball", opacity=0.45)

    def _alike_dots(self, d: Reading) -> Iterator[Shape]:
        return (Dot("line", point(line), 24, hollow=True, colour="ball") for line in self._alike(d))

    def _parts(self, d: Reading) -> Iterator[Shape]:
        """The two partial derivatives, head to tail."""
        corner = self.tip[0], self.start[1]
        legs = ((self.start, corner), (0, -24), 0.5), ((corner, self.tip), (16, -40), 0)
        for axis, (ends, offset, align) in enumerate(legs):
            if grown := ramp(2 * d.parts, axis, axis + 1):
                yield Arrow("part", ends[0], between(*ends, grown), 4.5, colour="slope")
                size = Text(f"size{axis}", Numeral(self.gradient[axis], 3), between(*ends, 0.5), align=align)
                yield replace(size, offset=offset, halo=True, colour="slope", opacity=grown)

    def _gradient(self, d: Reading) -> Iterator[Shape]:
        yield Arrow("gradient", self.start, between(self.start, self.tip, d.arrow), 9, colour="slope")
        name, at = Term("regression.gradient_name"), between(self.start, self.tip, 0.62)
        yield Text("name", name, at, offset=(36, 30), halo=True, colour="slope", opacity=d.arrow)


def _guides(d: Reading) -> Iterator[Shape]:
    """From the ball to each axis."""
    b, w = d.line0
    yield Line("guides", ((d.plot.left, w), (b, w), (b, d.plot.bottom)), 3, dashed=True, colour="ball")
    yield Text("name", Maths("(b, w)"), (b, w), offset=(30, -20), colour="ball")
