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
    line_across,
    round_contour,
    rows_of,
    sticks,
)
from gd_core.frames.shapes import Area, Arrow, Axes, Ball, Dot, Line, Shape, Tangent, Text, between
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
)

# The share of a lap round the contour at which a line is left behind, and its colour.
_ALIKE, _OTHER = 0.5, "run1"
_MOVES = "by_b", "by_w"
#: The tiny move that measures a slope.
NUDGE = 0.01
_OVER_RULE = LEFT_PLOT._replace(bottom=690)
_green = partial(Text, colour="slope", halo=True)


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
        self._alike = point(self._round(self.start, np.array([_ALIKE]))[0])
        self._contours = EvenContours(best, 0, loss / 3, 12)
        # Only every other contour has room for its loss.
        self._every_other = EvenContours(best, -loss / 3, 2 * loss / 3, 12)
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
        self.put_data()
        self.put(
            "data.axes", Axes("axes", Phrase("regression.x"), Phrase("regression.y"), grid=False), depth=BACK
        )
        self.put("data.squares", self._squares, depth=TRAIL - 2)
        self.put("data.areas", self._areas, depth=NOTES, hidden=True)
        self.put("data.error", self._error_name, depth=NOTES, hidden=True)
        self.put("data.alike", self._alike_lines)
        self.put("plot.ground", lambda d: self._contours.shapes(d.plot), depth=BACK)
        self.put("plot.levels", self._levels, depth=3)
        self.put_axes()
        self.put("plot.minimum", self.minimum_marks(), depth=BALL + 1)
        self.put_run("plot", 0, ball=_ball)
        self.put("plot.guides", _guides)
        self.put("plot.ring", self._traced_ring, depth=1)
        self.put("plot.alike", self._alike_dots, depth=TRAIL)
        self.put("key", _key, hidden=True)
        self.put("plot.direct", Line("way", (self.start, self.best.centre), 4, dashed=True), hidden=True)
        self.derive("relief", self._bowl)
        self.put("bowl.frame", partial(_bowl_frame, numbers=False), depth=BACK)
        self.put("bowl.numbers", partial(_bowl_frame, numbers=True), depth=BACK)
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
            yield Dot("origin", (0, 0), 20, hollow=True)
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

    def mean_area(self, *, alike: bool = False) -> Maths:
        """The first line's loss worked out, or that of the line left behind on its contour."""
        b, w = self._alike if alike else self.start
        errors = b + w * self.dataset.x - self.dataset.y
        areas = {f"area{index}": round(error**2, 1) for index, error in enumerate(errors)}
        mean = "(" + " + ".join(f"{{{name}:3}}" for name in areas) + f") slash {len(areas)}"
        if alike:
            text = f"{_OTHER}({{which}} med {mean}) approx {{loss:3}}"
            return Maths(text, which=Phrase("regression.other_line"), loss=self.run.losses[0], **areas)
        return Maths(f"curve(L) = {mean} = {{loss:3}}", loss=self.run.losses[0], **areas)

    def make_way(self) -> Move:
        """Narrow the data, to give the map its place."""
        return self.to(1.0, data_box=LEFT_PLOT, data=self._data_window(list(map(point, self._ring)), 0.14))

    def name_contour(self) -> Move:
        top = point(self._ring[self._ring[:, 1].argmin()])
        return self.note("contour", Term("regression.contour_name"), top, colour="curve", nudge=(0, 56))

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
            # Finely, since it is later seen from very close.
            moves = np.linspace(first, d[f"traced{axis}"], 301).tolist()
            yield Line("curve", np.array([cut.at(move) for move in moves]), 7, colour="level")

        def on_bowl(d: Reading) -> Iterator[Shape]:
            places = np.linspace(cut.place(first), cut.place(d[f"traced{axis}"]), 61)
            yield Line("curve", d.relief.at(places), 10, colour="level")

        self.put(f"{name}.curve", curve)
        self.put(f"bowl.curve{axis}", on_bowl, depth=2)
        self.put(f"{name}.ball", lambda d: [Ball("ball", cut.at(d[_MOVES[axis]]), colour="ball")], depth=BALL)
        plane = self.reveal(f"bowl.cut{axis}", lambda d: d.relief.cut(cut), depth=1)
        return [self.fade_in(name), plane, self.to(0.6, **{_MOVES[axis]: first})]

    def trace_slice(self, axis: int) -> Move:
        return self.to(1.8, **dict.fromkeys((_MOVES[axis], f"traced{axis}"), self._ends(axis)[1]))

    def slide_tangent(self, axis: int) -> Move:
        """Bring the ball back along its slice, with its tangent."""
        cut, dial = self._slices[axis], _MOVES[axis]
        self.put(f"slice{axis}.tangent", lambda d: [Tangent("tangent", cut.at(d[dial]), cut.slope(d[dial]))])
        return self.to(1.6, **{dial: 0.0})

    def measure_slope(self, axis: int) -> Move:
        """From now on the tangent stays at the first line, wherever the ball goes."""
        cut, offset = self._slices[axis], (6, -170) if axis else (20, -116)
        self.put(f"slice{axis}.tangent", Tangent("tangent", cut.at(0), cut.slope()))
        self.put(f"slice{axis}.was", Dot("was", cut.at(0), 24, hollow=True, colour="ball"), depth=BALL - 1)
        slope = Maths(f"partial L slash partial {'bw'[axis]} = {{slope:3}}", slope=cut.slope())
        return self.reveal(f"slice{axis}.measure", _green("value", slope, cut.at(0), offset=offset))

    def name_partial(self) -> Move:
        name = _green("name", Term("regression.partial_name"), self._slices[0].at(0), offset=(20, -170))
        return self.reveal("slice0.term", name)

    def show_rows(self) -> Move:
        """The data again, with the first line and its squares left as dashed outlines."""
        self.turn(data=self._data_window([self.start], 0.06))

        def was(d: Reading) -> Iterator[Shape]:
            outlines = joined(squares(rows_of(self.dataset), self.start, d.view))
            yield Line("squares", outlines, 2.5, dashed=True, colour="muted")
            yield Line("line", line_across(self.start, d.data), 3, dashed=True, colour="ball")
            corner = d.data.left, d.data.top
            yield Text("name", Phrase("regression.was"), corner, 36, offset=(20, 40))

        self.put("data.was", was, depth=TRAIL - 3)
        return self.fade_in("data", "data.was")

    def pair_slices(self) -> Move:
        self.turn(slice0_box=LEFT_PLOT)
        return self.fade_in("slice0")

    def frame_slices(self, reach: float, *, close: bool = False) -> Move:
        """Both slices at one scale, with room for a move of this size."""
        loss, fall = float(self.run.losses[0]), -reach * self._slices[1].slope()
        heights = (loss - 1.5 * fall, loss + fall) if close else (0, 1.1 * self._rim)
        windows = {
            f"slice{axis}": Window(at - 0.8 * reach, at + 2.6 * reach, *heights)
            for axis, at in enumerate(self.start)
        }
        return self.to(1.6, **windows)

    def nudge(self, axis: int) -> Iterator[Move]:
        """A tiny move along a slice, and the division that gives the slope."""
        cut = self._slices[axis]
        here, there = cut.at(0), cut.at(NUDGE)
        corner, change = (there[0], here[1]), float(f"{there[1] - here[1]:.3g}")
        over = between(here, corner, 0.6)
        shapes = (
            Line("run", (here, corner), 6, colour="ball"),
            Line("fall", (corner, there), 6),
            Text("move", Maths("{n:+3}", n=NUDGE), over, 40, 0.5, offset=(0, -22), colour="ball"),
            Text("change", Numeral(change, 3), between(corner, there, 0.4), 40, middle=True, offset=(24, 0)),
        )
        quotient = "{change:3} med slash thin ball({n}) = slope({g:3})"
        division = Maths(quotient, change=change, n=NUDGE, g=change / NUDGE)
        yield self.to(1.4, **{_MOVES[axis]: NUDGE})
        yield self.reveal(f"slice{axis}.nudge", shapes, depth=TRAIL)
        at = (LEFT_PLOT, RIGHT_PLOT)[axis].centre[0], 900
        yield self.reveal(f"sums.sum{axis}", Text("sum", division, at, 48, 0.5))

    def stride(self, axis: int) -> Move:
        here, move = self._slices[axis].at(0), self.landing[axis] - self.start[axis]

        def shapes(_: Reading, share: float) -> Iterator[Shape]:
            tip = here[0] + share * move, here[1]
            size = Maths("-{lr} times ({g:3}) = {move:3}", lr=self.run.lr, g=-move / self.run.lr, move=move)
            yield Arrow("stride", here, tip, 7, colour="ball")
            yield Text("size", size, here, offset=(24, -32), colour="ball", opacity=share)

        return grow(self, f"slice{axis}.stride", shapes, 1.2)

    def enlarge_map(self) -> Move:
        """The map about the first step."""
        b, w = self.best.centre
        held = np.array([self._along_gradient(self.run.lr), self.landing, (b, w)])
        self.turn(plot_box=layout.PLOT, plot=window_on(held, 1.25, layout.PLOT))
        self.put(
            "plot.levels", lambda d: self._every_other.labels(d.view, (b, w), (b + 2.4, w - 12)), depth=3
        )
        name = Text("name", Phrase("regression.best"), (b, w), 36, 0.5, offset=(0, 66), halo=True)
        self.put("plot.best", name, depth=NOTES)
        return self.fade_in("plot", "key")

    def show_moves(self) -> Move:
        """The two moves, each along its slice's line."""
        moves, label = np.diag(np.subtract(self.landing, self.start)), partial(Text, halo=True, middle=True)

        def slices(d: Reading) -> Iterator[Shape]:
            (b, w), window = self.start, d.plot
            lines = ((window.left, w), (window.right, w)), ((b, window.top), (b, window.bottom))
            for axis, ends in enumerate(lines):
                yield Line("slice", ends, 4, colour="level")
                words, at = Phrase(f"regression.slice_{'bw'[axis]}"), between(*ends, 0.88)
                offset = (84, 0) if axis else (0, 0)
                yield label(f"name{axis}", words, at, 36, 0.5, offset=offset, colour="level")

        def shapes(_: Reading, share: float) -> Iterator[Shape]:
            for axis, move in enumerate(moves if share else ()):
                tip, size = point(self.start + share * move), Maths("{move:+3}", move=move[axis])
                yield Arrow(f"part{axis}", self.start, tip, 7, colour="ball")
                yield Line("side", (tip, point(tip + share * moves[1 - axis])), 3, dashed=True, colour="ball")
                offset = (-56, 50) if axis else (10, 46)
                yield label(f"size{axis}", size, tip, 40, 0.5, offset=offset, colour="ball", opacity=share)

        self.put("plot.slices", slices, depth=4)
        return grow(self, "plot.parts", shapes, 2.4)

    def join_moves(self) -> Move:
        """The one step that the two moves make."""

        def shapes(_: Reading, share: float) -> Iterator[Shape]:
            if share:
                yield Arrow("whole", self.start, between(self.start, self.landing, share), 9, colour="ball")
                at = between(self.start, self.landing, 0.6)
                name = Text("name", Phrase("regression.step"), at, 44, offset=(60, 0), halo=True)
                yield replace(name, colour="ball", opacity=share)

        return grow(self, "plot.step", shapes, 1.2)

    def work_out_step(self, step: Maths) -> Move:
        line = partial(Text, at=(layout.PANEL.left - 10, 480), fit=layout.PANEL.width + 10)
        words = line("words", Phrase("regression.changes"), size=52)
        return self.reveal("working", (words, line("step", step, size=46, offset=(0, 90))))

    def draw_gradient(self) -> Move:
        """The gradient times η, which is the step's opposite."""
        tip = self._along_gradient(self.run.lr)

        def shapes(_: Reading, share: float) -> Iterator[Shape]:
            if share:
                label = partial(_green, opacity=share)
                yield Arrow("whole", self.start, between(self.start, tip, share), 9, colour="slope")
                at = between(self.start, tip, 0.5)
                yield label("name", Maths("eta thin nabla L"), at, 44, 1, offset=(-36, 0))
                yield label("higher", Phrase("regression.higher"), tip, 40, offset=(50, 16))

        return grow(self, "plot.gradient", shapes, 2.0)

    def point_at_best(self) -> Move:
        name = Text("name", Phrase("regression.best"), self.best.centre, 36, 0.3, offset=(0, -42))
        return self.reveal("plot.best_aside", name, depth=NOTES)

    def state_rule(self, rule: str, *, under_rows: bool = False) -> Move:
        beside = Box(layout.PANEL.left - 10, 760, layout.RIGHT, 890)
        box = Box(LEFT_PLOT.left, 790, LEFT_PLOT.right, 910) if under_rows else beside
        return box_result(self, "rule", Maths(rule), box)

    def shrink_map(self) -> Move:
        beyond, uphill = between(self.start, self.best.centre, 1.3), self._along_gradient(self.run.lr)
        window = window_on(np.vstack([self.run.points, beyond, uphill]), 1.12, self.box)
        self.keep_window(window)
        return reframe(self, self.box, window)

    def bring_back_rows(self) -> Move:
        self.turn(data_box=_OVER_RULE, data=self._on_rows)
        return self.fade_in("data", "plot.trail0")

    def add_inner_contours(self) -> Move:
        """Finer contours where the run spends most of its steps, dashed since their interval differs."""
        fine, (b, w) = EvenContours(self.best, 0, self._contours.step / 3, 2), self.best.centre

        def shapes(d: Reading) -> Iterator[Shape]:
            yield from (replace(ring, dashed=True) for ring in fine.shapes(d.plot) if isinstance(ring, Line))
            yield from fine.labels(d.view, (b, w), (b, w - 2))

        return self.reveal("plot.inner", shapes, depth=2)

    def point_uphill(self) -> Move:
        """The gradient times η, at each of the first places that the ball reaches."""

        def shapes(d: Reading) -> Iterator[Shape]:
            for step, here in enumerate(self.run.points[: min(d.reached + 1, 3)]):
                tip = here + self.run.lr * self.run.gradients[step]
                yield Arrow("way", point(here), point(tip), 7, colour="slope")
            at = self._along_gradient(0.6 * self.run.lr)
            yield _green("name", Maths("eta thin nabla L"), at, 44, offset=(30, 16))

        return self.reveal("plot.uphill", shapes, depth=BALL - 1)

    def _along_gradient(self, times: float) -> Point:
        return point(self.start + times * self.run.gradients[0])

    def _levels(self, d: Reading) -> Iterator[Shape]:
        b, w = self.best.centre
        return self._every_other.labels(d.view, (b, w), (b + 9, w))

    def _data_window(self, lines: Sequence[Point], room: float = 0.02) -> Window:
        """With room on the left for the first square."""
        window = data_window(self.dataset, lines)
        return replace(window, left=window.left - room * window.width, bottom=window.bottom - 1.6)

    def _ends(self, axis: int) -> Point:
        """The two moves along a slice that reach the bowl's rim."""
        bend, slope = self.best.hessian()[axis, axis] / 2, self._slices[axis].slope()
        return point(np.sort(np.roots((bend, slope, self.run.losses[0] - self._rim))))

    def _bowl(self, d: Reading) -> RaisedBowl:
        view = Viewport(d.plot_box, d.plot)
        return RaisedBowl(self._contours, self.best.centre, self._rim, view, d.raised, d.azimuth)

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

    def _alike_lines(self, d: Reading) -> Iterator[Shape]:
        if d.lap > _ALIKE:
            yield Line("line", line_across(self._alike, d.data), 5, colour=_OTHER)
            for outline in squares(rows_of(self.dataset), self._alike, d.view):
                yield Area("square", outline, colour=_OTHER, opacity=0.16)
                yield Line("edge", outline, 2, faint=True, colour=_OTHER)

    def _alike_dots(self, d: Reading) -> Iterator[Shape]:
        if d.lap > _ALIKE:
            yield Dot("line", self._alike, 30, "diamond", colour=_OTHER)
            words = Phrase("regression.also", loss=self.run.losses[0])
            yield Text("name", words, self._alike, 40, 0.2, offset=(0, -40), colour=_OTHER)


def _key(d: Reading) -> Iterator[Shape]:
    at = d.plot_box.right, d.plot_box.top - 20
    yield Text("key", Phrase("regression.key"), at, 36, 1, colour="level")


def _bowl_frame(d: Reading, *, numbers: bool) -> Iterator[Shape]:
    """The bowl's axes, or else its contours' losses, which would be in the way of a slice."""
    shapes = d.relief.frame(Phrase("regression.loss"))
    return (shape for shape in shapes if shape.name.startswith("level") == numbers)


def _ball(d: Reading) -> Iterator[Shape]:
    yield Ball("ball", d.line0, colour="ball")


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
