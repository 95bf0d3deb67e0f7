"""A line over its squared errors, beside its loss as a map, as a bowl and as two slices."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from gd_core import Trace
from gd_core.data import Dataset, Fit
from gd_core.frames import (
    EvenContours,
    RaisedBowl,
    Slice,
    data_window,
    head_to_tail,
    line_across,
    round_contour,
    rows_of,
    sticks,
)
from gd_core.frames.shapes import Area, Arrow, Axes, Ball, Dot, Line, Shape, Tangent, Text, between, ramp
from gd_core.frames.text import Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Point, Viewport, Window, joined, point, window_on
from gd_video import FitBoard
from gd_video.picture import (
    BACK,
    BALL,
    LEFT_PLOT,
    NOTES,
    RIGHT_PLOT,
    TRAIL,
    WIDE_PLOT,
    Gauge,
    Move,
    Places,
    Reading,
    box_result,
    gauge_below,
    grow,
    layout,
    reframe,
    side_by_side,
)

# The shares of a lap round the contour at which a line is left behind.
_ALIKE = 0.25, 0.5, 0.75
_MOVES = "by_b", "by_w"
_OVER_TABLE = Box(330, 182, 1220, 640)
_SQUARE = Box(1310, 215, 1670, 575)
_NUDGE = 0.3
_TABLE_ROWS = 752, 820, 888
# The gradient is drawn this many times as long as the step.
_LONGER = 1.4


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
        best, loss = dataset.least_squares, float(run.losses[0])
        self.start, self.landing = point(run.points[0]), point(run.points[1])
        self.first_errors = self.start[0] + self.start[1] * dataset.x - dataset.y
        self._round = partial(round_contour, best.hessian(), best.centre)
        self._ring = self._round(self.start, np.linspace(0, 1, 97))
        self._contours = EvenContours(best, 0, loss / 3, 12)
        self._slices = [Slice(run.objective, self.start, axis) for axis in range(2)]
        self._rim = self._contours.levels[4]
        #: How far inwards the lowest contour lies.
        self.inner = 1 - float(np.sqrt(max(loss / 3 - best.loss, 0) / (loss - best.loss)))
        super().__init__(run, Fit(dataset), places=Places(WIDE_PLOT, RIGHT_PLOT))
        self.panel.headers.clear()
        self._on_rows = self._data_window([self.start])
        self.turn(data=self._data_window([(0, self.start[1] + 1.5)]), by_b=-self.start[0], errors=1.0)
        self.hide("plot", "plot.ground", "plot.levels", "plot.minimum", "plot.trail0", "x_name", "bowl")

    def compose(self) -> None:
        self.add_dials(squares=0.0, by_b=0.0, by_w=0.0, lap=0.0, inwards=0.0, raised=0.0, azimuth=0.35)
        self.add_dials(nudged=0.0)
        self.put_data()
        self.put(
            "data.axes", Axes("axes", Phrase("regression.x"), Phrase("regression.y"), grid=False), depth=BACK
        )
        self.put("data.squares", self._squares, depth=TRAIL - 2)
        self.put("data.areas", self._areas, depth=NOTES, hidden=True)
        self.put("data.error", self._error_name, depth=NOTES, hidden=True)
        self.put("data.alike", self._alike_lines)
        self.put("plot.ground", lambda d: self._contours.shapes(d.plot), depth=BACK)
        self._label_levels(self.best.centre, (-9, 0))
        self.put_axes()
        self.put("plot.minimum", self.minimum_marks())
        self.put_run("plot", 0, ball=lambda d: [Ball("ball", d.line0, colour="ball")])
        self.put("plot.guides", _guides)
        self.put("plot.ring", self._traced_ring, depth=1)
        self.put("plot.alike", self._alike_dots, depth=TRAIL)
        self.put("key", _key, hidden=True)
        self.derive("relief", self._bowl)
        self.put("bowl.frame", lambda d: d.relief.frame(Phrase("regression.loss")), depth=BACK)
        self.put("bowl.sheet", lambda d: d.relief.sheet())
        self.put("bowl.ring", self._raised_ring, depth=1)
        self.put("bowl.ball", _raised_ball, depth=BALL)

    def line_at(self, index: int, d: Reading) -> Point:
        line = point(np.add(super().line_at(index, d), (d.by_b, d.by_w)))
        if d.lap % 1:
            line = point(self._round(line, np.array([d.lap]))[0])
        return between(line, self.best.centre, d.inwards)

    def frame_runs(self, runs: Sequence[Trace]) -> Window:
        return window_on(self._ring, 1.16, self.box)

    def show_gauge(self, symbol: str) -> Move:
        """The line's b, w or L, wherever it has been moved."""
        index = "bwL".index(symbol)

        def value(d: Reading) -> Numeral:
            line = self.runner().place(d.reached) if d.step else d.line0
            return Numeral((*line, self.objective.value(*line))[index], decimals=2)

        gauge = Gauge(Maths(f"{symbol} ="), value, "curve" if symbol == "L" else "ball")
        return gauge_below(self, symbol, gauge, RIGHT_PLOT.left + 260 * index)

    def name_weight(self) -> Move:
        """The origin, the line's name, and its rise over one unit of x."""

        def shapes(d: Reading) -> Iterator[Shape]:
            b, w = d.line0
            yield Dot("origin", (0, 0), 24, "plus")
            yield Line("run", ((0, b), (1, b)), 3, dashed=True, colour="ball")
            yield Arrow("rise", (1, b), (1, b + w), 5, colour="ball")
            yield Text("name", Term("regression.weight"), (1, b), offset=(0, 44), align=0.5, colour="ball")
            name, x = Maths("{name} space hat(y)", name=Phrase("regression.prediction")), d.data.right - 0.9
            yield Text("line", name, (x, b + w * x), align=0.5, offset=(20, 84), colour="ball")

        return self.reveal("data.weight", shapes, depth=NOTES)

    def name_bias(self) -> Move:
        def shapes(d: Reading) -> Iterator[Shape]:
            yield Arrow("lift", (0, 0), (0, d.line0[0]), 5, colour="ball")
            yield Text("name", Term("regression.bias_name"), (0, 0), offset=(40, 50), align=1, colour="ball")

        return self.reveal("data.bias", shapes, depth=NOTES)

    def close_in_on_rows(self) -> Move:
        return self.to(1.0, data=self._on_rows)

    def mean_area(self) -> Maths:
        areas = {f"area{index}": error**2 for index, error in enumerate(self.first_errors)}
        total = " + ".join(f"{{{name}:3}}" for name in areas)
        return Maths(
            f"curve(L) = ({total}) slash {len(areas)} = {{loss:3}}", loss=self.run.losses[0], **areas
        )

    def make_way(self) -> Move:
        """Narrow the data, to give the map its place."""
        return self.to(1.0, data_box=LEFT_PLOT, data=self._data_window(list(map(point, self._ring)), 0.14))

    def name_contour(self) -> Move:
        top = point(self._ring[self._ring.sum(axis=1).argmax()])
        return self.note("contour", Term("regression.contour_name"), top, colour="curve", nudge=(-20, -70))

    def face_weight(self) -> Move:
        return self.to(1.2, azimuth=1.05)

    def open_slice(self, axis: int) -> list[Move]:
        """Cut the bowl, show an empty plot for the slice, and take the ball to its first end."""
        cut, name, (first, last) = self._slices[axis], f"slice{axis}", self._ends(axis)
        width = 1.1 * max(np.ptp(self._ends(each)) for each in range(2))
        window = Window.centred((cut.at((first + last) / 2)[0], 0.55 * self._rim), width, 1.1 * self._rim)
        title = Phrase(f"regression.held_{'wb'[axis]}", value=self.start[1 - axis])
        self.add_plot(name, LEFT_PLOT, window, Axes("axes", Maths("bw"[axis]), title), hidden=True)
        self.add_dials(**{f"traced{axis}": first})

        def curve(d: Reading) -> Iterator[Shape]:
            yield Line("curve", cut.points(first, d[f"traced{axis}"]), colour="curve")

        def on_bowl(d: Reading) -> Iterator[Shape]:
            places = np.linspace(cut.place(first), cut.place(d[f"traced{axis}"]), 61)
            yield Line("curve", d.relief.at(places), 7, colour="curve")

        self.put(f"{name}.curve", curve)
        self.put(f"bowl.curve{axis}", on_bowl, depth=2)
        self.put(f"{name}.ball", lambda d: [Ball("ball", cut.at(d[_MOVES[axis]]), colour="ball")], depth=BALL)
        plane = self.reveal(f"bowl.cut{axis}", lambda d: d.relief.cut(cut), depth=1)
        return [self.fade_in(name), plane, self.to(0.6, **{_MOVES[axis]: first})]

    def trace_slice(self, axis: int) -> Move:
        return self.to(2.2, **dict.fromkeys((_MOVES[axis], f"traced{axis}"), self._ends(axis)[1]))

    def slide_tangent(self, axis: int) -> Move:
        """Bring the ball back along its slice, with its tangent."""
        cut, dial = self._slices[axis], _MOVES[axis]
        self.put(f"slice{axis}.tangent", lambda d: [Tangent("tangent", cut.at(d[dial]), cut.slope(d[dial]))])
        return self.to(2.0, **{dial: 0.0})

    def measure_slope(self, axis: int) -> Move:
        """The tangent's slope and, the first time, its name."""
        label = partial(Text, at=self._slices[axis].at(0), colour="slope", halo=True)
        name = label("name", Term("regression.partial_name"), offset=(20, -170))
        value = label("value", self._slope(axis), offset=(6, -170) if axis else (20, -116))
        return self.reveal(f"slice{axis}.measure", [name, value][axis:])

    def stand_over_table(self) -> list[Move]:
        """The errors as arrows from each point to the line, with the last square picked out."""
        self.turn(data_box=_OVER_TABLE, data=self._on_rows)
        rows = rows_of(self.dataset)
        ends = sticks(rows, self.start).reshape(-1, 3, 2)
        arrows = (Arrow("error", point(row), point(tip), 5, colour="curve") for row, tip, _ in ends)
        last = Area(
            "last", squares(rows, self.start, self.read("data").view)[-1], colour="curve", opacity=0.16
        )
        self.put("data.signed", (last, *arrows), depth=TRAIL)
        self.hide("data.errors")
        return [self.fade_in("data"), self.fade_in("data.squares", opacity=0.3)]

    def enlarge_square(self) -> Move:
        """The last square, with its point at the top right corner."""
        left, top, right, bottom = _SQUARE
        error = Maths("{error}", error=self.first_errors[-1])
        shapes = (
            Area("square", _SQUARE.outline(), colour="curve", opacity=0.16),
            Line("edge", _SQUARE.outline(), 2, faint=True, colour="curve"),
            Arrow("error", (right, top), (right, bottom), 6, colour="curve"),
            Dot("row", (right, top), 24, colour="muted"),
            Text("title", Phrase("regression.enlarged"), (left, top - 30), 36),
            Text("name", Phrase("regression.error"), (right + 24, top + 130), colour="curve"),
            Text("value", error, (right + 24, top + 184), 44, colour="curve"),
        )
        return self.reveal("square.whole", shapes, depth=1, seconds=0.8)

    def fill_row(self, row: int) -> Move:
        """A number under each point: its error, twice that, or twice that times its x."""
        xs, y = self.dataset.x, _TABLE_ROWS[row]
        numbers, colour = self.first_errors * (1, 2, 2 * xs)[row], "slope" if row else "curve"
        columns = self.read("data").view.to_page(rows_of(self.dataset))[:, 0].tolist()

        def cells(_: Reading, share: float) -> Iterator[Shape]:
            yield Text("name", Phrase(f"regression.row{row}"), (layout.LEFT, y), colour=colour)
            for index, (x, number) in enumerate(zip(columns, numbers, strict=True)):
                shown, cell = ramp(share * len(xs), index, index + 1), Maths("{n:+3}", n=number)
                yield Text(f"cell{index}", cell, (x, y), align=0.5, colour=colour, opacity=shown)

        return grow(self, f"table.row{row}", cells, 2.6 if row else 1.6)

    def nudge(self, axis: int) -> Move:
        """Add h to b or to w: the line moves at each point, and the enlarged square loses two strips."""
        xs, (left, top, right, bottom) = self.dataset.x.tolist(), _SQUARE
        rises = [Maths({1: "h", -1: "-h"}.get(x**axis, "- " * (x < 0) + "{x} h"), x=abs(x)) for x in xs]

        def line(d: Reading) -> Iterator[Shape]:
            b, w = moved = self._slices[axis].place(_NUDGE * d.nudged)
            yield Line("moved", line_across(moved, d.data), 3, dashed=True, colour="ball", opacity=d.nudged)
            for index, x in enumerate(xs):
                low = x, min(b + w * x, self.start[0] + self.start[1] * x)
                yield Text(
                    f"rise{index}", rises[index], low, 38, offset=(20, 38), colour="ball", opacity=d.nudged
                )
            name, corner = Phrase(f"regression.nudge_{'bw'[axis]}"), (d.data.left, d.data.top)
            yield Text("name", name, corner, offset=(24, 50), colour="ball", opacity=d.nudged)

        def strips(d: Reading) -> Iterator[Shape]:
            width = _SQUARE.width * d.nudged * _NUDGE * xs[-1] ** axis / -self.first_errors[-1]
            for strip in (Box(left, top, left + width, bottom), Box(left, bottom - width, right, bottom)):
                yield Area("strip", strip.outline(), colour="ball", opacity=0.45)
            size = partial(Text, content=rises[-1], size=44, middle=True, colour="ball", opacity=d.nudged)
            yield size("high", at=(right + 24, bottom - width / 2))
            yield size("wide", at=(left + width / 2, bottom + 32), align=0.5)

        self.put("data.nudge", line, depth=TRAIL + 0.5)
        self.put("square.strips", strips)
        return self.to(2.8, nudged=1.0)

    def state_change(self, axis: int) -> Move:
        at = _SQUARE.left - 30, _SQUARE.bottom + 140
        words = Text("change", Phrase(f"regression.change_{'bw'[axis]}"), at, 46, fit=layout.RIGHT - at[0])
        return self.reveal("square.change", words, seconds=0.6)

    def average(self, axis: int) -> Move:
        parts = Phrase("regression.average"), self._slope(axis)
        mean = side_by_side(parts, (_SQUARE.left - 30, _TABLE_ROWS[axis + 1]), colour="slope", size=46)
        return self.reveal(f"table.mean{axis}", mean, seconds=0.6)

    def pair_slices(self) -> list[Move]:
        """Both slices, closing in on the ball at one scale."""
        reach = abs(self.landing[1] - self.start[1])
        self.turn(slice1_box=RIGHT_PLOT)
        windows = {
            f"slice{axis}": replace(self.dials[f"slice{axis}"], left=at - 0.8 * reach, right=at + 2.6 * reach)
            for axis, at in enumerate(self.start)
        }
        return [self.fade_in(*windows), self.to(1.4, **windows)]

    def stride(self, axis: int) -> Move:
        here, move = self._slices[axis].at(0), self.landing[axis] - self.start[axis]

        def shapes(_: Reading, share: float) -> Iterator[Shape]:
            tip, size = (here[0] + share * move, here[1]), Maths("{move:+3}", move=move)
            yield Arrow("stride", here, tip, 7, colour="ball")
            yield Text("size", size, tip, middle=True, offset=(14, 0), colour="ball", opacity=share)

        return grow(self, f"slice{axis}.stride", shapes, 1.2)

    def enlarge_map(self) -> Move:
        marks = np.array([between(self.start, self.landing, -_LONGER), self.landing, self.best.centre])
        self.turn(plot_box=layout.PLOT, plot=window_on(marks, 1.16, layout.PLOT))
        self.hide("plot.ring")
        name = Text("name", Phrase("regression.best"), self.best.centre, 36, 0.5, offset=(0, 62))
        self.put("plot.best", name, depth=NOTES)
        self._label_levels(point(np.add(self.start, (0.2, 1.2))), (-1.75, -1.4))
        return self.fade_in("plot", "key")

    def draw_step(self) -> Move:
        sizes = [Maths("{move:+3}", move=move) for move in np.subtract(self.landing, self.start)]
        return self._join("step", self.landing, sizes, "ball", [Phrase("regression.step")])

    def draw_gradient(self) -> Move:
        tip, sizes = between(self.start, self.landing, -_LONGER), map(Numeral, self.run.gradients[0].tolist())
        names = (
            Term("regression.gradient_name"),
            Phrase("regression.uphill"),
            Phrase("regression.not_to_scale"),
        )
        return self._join("gradient", tip, list(sizes), "slope", names)

    def state_rule(self, rule: str) -> Move:
        return box_result(self, "rule", Maths(rule), Box(layout.PANEL.left - 10, 480, layout.RIGHT, 620))

    def restate_rule(self, rule: str) -> Move:
        return box_result(self, "rule", Maths(rule), Box(LEFT_PLOT.left, 842, LEFT_PLOT.right, 942))

    def shrink_map(self) -> Move:
        beyond = between(self.start, self.best.centre, 1.4)
        window = window_on(np.vstack([self.run.points, beyond]), 1.3, self.box)
        self.keep_window(window)
        return reframe(self, self.box, window)

    def bring_back_rows(self) -> Move:
        self.turn(data_box=LEFT_PLOT)
        self.hide("data.signed", "data.nudge")
        self._label_levels(self.best.centre, (-0.5, -3))
        return self.fade_in("data", "data.errors", "plot.trail0", "panel.b", "panel.w", "panel.L")

    def _join(
        self, layer: str, tip: Point, sizes: Sequence[Maths | Numeral], colour: str, names: Sequence[Phrase]
    ) -> Move:
        """A part along each axis, and then the one arrow that they make, named on its open side."""
        rises = tip[1] > self.start[1]

        def shapes(_: Reading, share: float) -> Iterator[Shape]:
            yield from head_to_tail(self.start, tip, sizes, colour, ramp(share, 0, 0.65))
            whole, at = ramp(share, 0.65, 1), between(self.start, tip, 0.65 if rises else 0.55)
            yield Arrow("whole", self.start, between(self.start, tip, whole), 9, colour=colour)
            for line, name in enumerate(names):
                text = Text(f"name{line}", name, at, 36 if line else 40, rises, halo=True, colour=colour)
                yield replace(text, offset=(-34 if rises else 40, 10 + 54 * line), opacity=whole)

        return grow(self, f"plot.{layer}", shapes, 2.4)

    def _data_window(self, lines: Sequence[Point], room: float = 0.02) -> Window:
        """With room on the left for the first square."""
        window = data_window(self.dataset, lines)
        return replace(window, left=window.left - room * window.width, bottom=window.bottom - 1.6)

    def _ends(self, axis: int) -> Point:
        """The two moves along a slice that reach the bowl's rim."""
        terms = (
            self.best.hessian()[axis, axis] / 2,
            self._slices[axis].slope(),
            self.run.losses[0] - self._rim,
        )
        return point(np.sort(np.roots(terms)))

    def _slope(self, axis: int) -> Maths:
        return Maths(f"partial L slash partial {'bw'[axis]} = {{slope:3}}", slope=self._slices[axis].slope())

    def _bowl(self, d: Reading) -> RaisedBowl:
        view = Viewport(d.plot_box, d.plot)
        return RaisedBowl(self._contours, self.best.centre, self._rim, view, d.raised, d.azimuth)

    def _label_levels(self, start: Point, way: Point) -> None:
        """Label the contours along a line that runs uphill. The first says what the numbers are."""

        def labels(d: Reading) -> Iterator[Shape]:
            for index, label in enumerate(self._contours.labels(d.view, start, point(np.add(start, way)))):
                if isinstance(label, Text) and isinstance(label.content, Numeral) and way[1] and not index:
                    label = replace(label, content=Phrase("regression.level", loss=label.content.value))
                yield label

        self.put("plot.levels", labels, depth=3)

    def _raised_ring(self, d: Reading) -> Iterator[Shape]:
        yield Line("ring", d.relief.at(self._round(d.line0, np.linspace(0, 1, 97))), colour="curve")

    def _squares(self, d: Reading) -> Iterator[Shape]:
        if d.squares:
            outlines = squares(rows_of(self.dataset), d.line0, d.view, d.squares)
            yield from (Area("square", outline, colour="curve", opacity=0.16) for outline in outlines)
            yield Line("edges", joined(outlines), 2, faint=True, colour="curve", opacity=0.7)

    def _areas(self, d: Reading) -> Iterator[Shape]:
        for index, outline in enumerate(squares(rows_of(self.dataset), self.start, d.view)):
            area, box = Numeral(float(self.first_errors[index] ** 2), 3), Box.around(outline)
            is_small = box.height * d.view.scale[1] < 60
            offset = 0, -48 * is_small
            yield Text(f"area{index}", area, box.centre, 36, 0.5, True, offset, colour="level")

    def _error_name(self, d: Reading) -> Iterator[Shape]:
        at = point(sticks(rows_of(self.dataset)[-1:], d.line0)[:2].mean(axis=0))
        yield Text("name", Phrase("regression.error"), at, 38, offset=(14, 0), colour="curve")

    def _traced_ring(self, d: Reading) -> Iterator[Shape]:
        if d.lap:
            through = between(self.start, self.best.centre, d.inwards)
            yield Line("ring", self._round(through, np.linspace(0, d.lap, 97)), colour="curve")

    def _alike(self, d: Reading) -> Array:
        return self._round(self.start, np.array([lap for lap in (0, *_ALIKE) if lap < d.lap]))

    def _alike_lines(self, d: Reading) -> Iterator[Shape]:
        for line in self._alike(d):
            yield Line("line", line_across(point(line), d.data), 3.5, colour="ball", opacity=0.45)

    def _alike_dots(self, d: Reading) -> Iterator[Shape]:
        return (Dot("line", point(line), 24, hollow=True, colour="ball") for line in self._alike(d))


def _key(d: Reading) -> Iterator[Shape]:
    yield Text(
        "key", Phrase("regression.key"), (d.plot_box.right, d.plot_box.top - 20), 36, 1, colour="level"
    )


def _raised_ball(d: Reading) -> Iterator[Shape]:
    """The ball on the bowl, over its place on the floor."""
    at, foot = point(d.relief.at(d.line0)), point(d.relief.at(d.line0, 0))
    yield Line("post", (foot, at), 3, dashed=True, colour="ball")
    yield Dot("foot", foot, 16, colour="ball")
    yield Ball("ball", at, colour="ball")


def _guides(d: Reading) -> Iterator[Shape]:
    """From the ball to each axis."""
    b, w = d.line0
    yield Line("guides", ((d.plot.left, w), (b, w), (b, d.plot.bottom)), 3, dashed=True, colour="ball")
    yield Text("name", Maths("(b, w)"), (b, w), offset=(30, -20), colour="ball")
