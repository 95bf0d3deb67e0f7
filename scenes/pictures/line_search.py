"""A valley with the line of one step, beside the loss along that line."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from gd_core import Ray, Trace
from gd_core.frames import STYLES, Runner, landed, right_angle, round_contour
from gd_core.frames.shapes import Area, Arrow, Axes, Ball, Dot, Dots, Line, Shape, Text, between, ease, ramp
from gd_core.frames.text import Content, Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Point, Viewport, Window, point
from gd_core.valleys import Valley
from gd_video import Board
from gd_video.picture import (
    BACK,
    BALL,
    NOTES,
    STEP,
    TRAIL,
    Move,
    Notation,
    Reading,
    box_result,
    gauge,
    grow,
    put_level_bowl,
    reframe,
    side_by_side,
    steadily,
)

MAP, CHART, WIDE = Box(150, 170, 900, 810), Box(1060, 182, 1790, 810), Box(150, 170, 1790, 810)
#: The baseline of the numbers under the plots.
BELOW = 918
CONJUGATE = STYLES["cg"]


class Runs(NamedTuple):
    """`stalled` accepts any fall, and `freed` is one step on from its end, under Armijo's condition."""

    stalled: Trace
    freed: Trace
    halved: Trace
    exact: Trace
    conjugate: Trace


class SearchBoard(Board):
    """The ball is at `step` of the run `shown`, and that of conjugate gradients at `leap`.

    The dial `rate` is a place on the first line of that run, and `rejected` counts the trials that failed.
    """

    runs: Runs

    def __init__(self, runs: Runs, valley: Valley, share: float) -> None:
        super().__init__()
        self.runs = runs
        self.bowl, self.share, self.definition = valley.loss, share, Notation(runs.exact.objective).definition
        self.rays = [Ray(self.bowl, run.points[0], -run.gradients[0]) for run in runs]
        (self.far, wall), self.first = point(runs.stalled.points[0]), runs.stalled.lr
        self.reach, self.hop, self.floor = 1.08 * self.first, runs.stalled.rate(0), self.bowl.value(0, wall)
        level, slope = self.rays[1].at_start
        #: For one more hop of the stalled run: the fall that the tangent predicts, and the actual one.
        self.falls = -self.hop * slope, level - self.loss(self.hop, 1)
        self.add_dials(bowl=self.bowl, rise=runs.exact.losses[1] / 4, bearing=0.0, shown=0, step=0.0)
        self.add_dials(rate=0.0, traced=0.0, rejected=0.0, share=1.0, kept=0.0, leap=1.0)
        self._put_map()
        self._put_chart()
        self._put_falls()
        self._put_rows()

    def _put_map(self) -> None:
        lowest = self._place(self.reach)[1]
        self.whole = Window(-0.1 * self.far, 1.12 * self.far, lowest - 0.02 * self.far, 0.4 * self.far)
        self.valley = Window(-0.12 * self.far, 1.12 * self.far, -1e-3, 1e-3)
        self.unsqueezed = self.valley.with_equal_scales(WIDE)
        put_level_bowl(self, WIDE, self.whole, Axes("axes", Maths("x"), Maths("y"), grid=False))
        self.hide("plot.levels")
        name = _label("name", Phrase("label.minimum"), (0, 0), (0, 58))
        self.put("plot.minimum", (Dot("minimum", (0, 0), 26, "plus"), name))
        self.put("plot.run", lambda d: _path(Runner(self.runs[d.shown]), d.step, d), depth=BALL)
        for layer, draw, depth in (
            ("line", self._line, TRAIL),
            ("contour", lambda d: [self._contour(self._place(d.rate))], TRAIL),
            ("probe", lambda d: [_probe(self._place(d.rate, d.shown))], STEP + 1),
            ("losses", self._losses, NOTES),
            ("turns", self._turns, STEP),
            ("mix", self._mix, STEP + 2),
            ("conjugate", self._conjugate, BALL + 1),
            ("plain", self._plain, NOTES),
        ):
            self.put(f"plot.{layer}", draw, depth=depth, hidden=True)

    def _put_chart(self) -> None:
        window = Window(-0.03 * self.reach, self.reach, 0, 1.12 * self.loss(self.first))
        axes = Axes("axes", Maths("eta"), Phrase("line_search.along"), grid=False)
        self.add_plot("chart", CHART, window, axes, hidden=True)
        self.put("chart.curve", lambda d: [Line("curve", self._graph(d.traced, d.shown), colour="curve")])
        self.put("chart.level", lambda d: [self._sloping(d, 0, "muted", 3, dashed=True)], hidden=True)
        self.put("chart.demand", lambda d: [self._sloping(d, d.share, "ink", 5)], depth=2, hidden=True)
        self.put("chart.passing", self._passing, depth=BACK - 1, hidden=True)
        self.put("chart.probe", lambda d: [_probe((d.rate, self.loss(d.rate, d.shown)))], depth=STEP)
        self.put("chart.rejected", partial(self._rejected, on_map=False), depth=NOTES)
        self.put("plot.rejected", partial(self._rejected, on_map=True), depth=NOTES)
        self.put("chart.ball", self._ball_on_chart, depth=BALL)

    def _put_falls(self) -> None:
        level, (predicted, actual) = self.rays[1].at_start[0], self.falls
        top, end = (self.hop, level), (self.hop, level - self.share * predicted)
        words = Phrase("line_search.actual", fall=actual)
        self.put("chart.actual", _label("name", words, top, (84, -34), 0, "curve"), depth=NOTES, hidden=True)
        words = Phrase("line_search.demanded", fall=self.share * predicted)
        demanded = Line("bar", (top, end), 13), _label("name", words, between(top, end, 0.5), (34, 0), 0)
        self.put("chart.demanded", demanded, depth=4, hidden=True)

    def _put_rows(self) -> None:
        """The lines of numbers and words under the plots."""
        halved = self.runs.halved
        rates = [halved.rate(t) for t in range(halved.steps)]
        trials = [1 + round(np.log2(self.first / rate)) for rate in rates]
        self.put("rate", self._readout)
        self.put("rates", lambda d: _row("line_search.taken", rates[: landed(d.step)], "ball", BELOW - 64))
        self.put("trials", _row("line_search.trials", trials, "ink", BELOW))
        rule = Phrase("line_search.rule", percent=round(100 * self.share))
        for name, parts in (
            ("condition", (Term("line_search.condition"), rule)),
            ("mix", (Term("line_search.conjugate"),)),
        ):
            self.put(name, list(side_by_side(parts, (960, BELOW), 0.5, size=44)))
        self.hide("rate", "rates", "trials", "condition", "mix")

    @property
    def view(self) -> Viewport:
        return self.read("plot").view

    def loss(self, rate: float, shown: int = 0) -> float:
        return self.bowl.value(*self._place(rate, shown))

    def point_downhill(self) -> Move:
        def draw(_: Reading, share: float) -> Iterator[Shape]:
            start, end = self._place(0), self._place(0.3 * share * self.reach)
            yield Arrow("downhill", start, end, 7, colour="slope")
            yield _label("name", Phrase("line_search.downhill"), end, (70, 0), 0, "slope", ease(share, 0.6))

        return grow(self, "plot.downhill", draw, 1.6)

    def make_room_for_the_chart(self) -> Move:
        return reframe(self, MAP, self.whole)

    def define(self, key: str, shares: Point) -> Move:
        """Put a term in the chart, at these shares of its width and height."""

        def draw(d: Reading) -> Iterator[Shape]:
            at = shares[0] * self.reach, shares[1] * d.chart.top
            yield Text("term", Term(f"line_search.{key}"), at, 44, 0.5, fit=0.53 * d.chart_box.width)

        return self.reveal(f"chart.{key}", draw, depth=NOTES)

    def mark_the_halving(self, done: int) -> Move:
        rate, y = self.first / 2**done, 0.04 * self.dials["chart"].top

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            yield Arrow("halving", (0.98 * rate, y), (rate * (0.98 - 0.48 * share), y), 5)
            yield _label("half", Maths("div 2"), (0.78 * rate, y), (0, -32), opacity=share)

        return grow(self, f"chart.halving{done}", draw, 1.4)

    def draw_the_floor(self) -> Move:
        """The contour that the stalled run never lands inside."""
        top = 0, float(self.runs.stalled.points[0, 1])

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            yield self._contour(top, share)
            words = Phrase("line_search.loss", loss=self.floor)
            yield _label("name", words, top, (-30, -40), 0.5, "curve", share)

        return grow(self, "plot.floor", draw, 1.8, TRAIL)

    def start_again(self, run: Trace) -> None:
        """Clear and hide both plots, and put the ball at the start of this run."""
        kept = "plot.ground", "plot.axes", "plot.minimum", "plot.run"
        self.settle([self.fade_in("plot", "chart")])
        self.hide("plot", "chart", *(name for name in self.showing("plot.", "chart.") if name not in kept))
        shown = next(index for index, other in enumerate(self.runs) if other is run)
        self.turn(shown=shown, step=0.0, rate=0.0, rejected=0.0)
        self.settle([reframe(self, WIDE._replace(bottom=740), self.valley)])

    def look_at_the_stall(self) -> None:
        self.start_again(self.runs.freed)
        level = self.rays[1].at_start[0]
        chart = Window(-0.05 * self.hop, 1.85 * self.hop, level - 1.1 * self.falls[0], 1.9 * level)
        self._open_the_chart(MAP._replace(right=600), Window(-0.9, 1.7, -1.5, 1.5), chart, 760)
        self.turn(rejected=2.0)
        self.settle([self.fade_in("chart.level", "chart.rejected", "plot.rejected")])

    def look_at_the_first_line(self) -> None:
        self.start_again(self.runs.exact)
        near = Window.centred((0.78 * self.far, 0), 0.62 * self.far, 0.1 * self.far)
        self._open_the_chart(MAP, near, Window(-0.03 * self.reach, self.reach, 0, 1.42 * self.loss(0)))

    def _open_the_chart(self, box: Box, near: Window, chart: Window, left: float = CHART.left) -> None:
        self.turn(chart=chart, chart_box=CHART._replace(left=left))
        layers = "plot.line", "plot.probe", "chart.axes", "chart.curve", "chart.probe", "chart.ball"
        self.settle([reframe(self, box, near), self.fade_in(*layers)])

    def draw_the_prediction(self) -> Move:
        """The tangent, and the fall that it predicts at the trial."""
        level, predicted = self.rays[1].at_start[0], self.falls[0]
        start, top, end = (0, level), (self.hop, level), (self.hop, level - predicted)

        def tangent(_: Reading, share: float) -> Iterator[Shape]:
            yield Line("line", (start, between(start, end, ease(share, 0, 0.55))), colour="slope")
            at, shown = between(start, end, 0.6), ramp(share, 0.3, 0.5)
            yield _label("name", Phrase("line_search.tangent"), at, (-30, 26), 1, "slope", shown)

        def fall(d: Reading) -> Iterator[Shape]:
            drawn, words = (
                ease(d["grown:chart.tangent"], 0.55),
                Phrase("line_search.predicted", fall=predicted),
            )
            yield Arrow("fall", top, between(top, end, drawn), 5, colour="slope")
            yield _label("name", words, between(top, end, 0.7), (34, 0), 0, "slope", drawn)

        move = grow(self, "chart.tangent", tangent, 2.8, 1)
        self.put("chart.fall", fall, depth=3)
        return move

    def trace_the_short_steps(self) -> Move:
        """The stretch of rates that pass, which on a parabola ends at 2(1 − c) times the best."""
        (predicted, actual), words = self.falls, Phrase("line_search.short")
        last = (1 - self.share) * self.hop * predicted / (predicted - actual)

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            yield Line("passing", self._graph(share * last, 1), 14, colour="curve")
            yield _label("name", words, point(self._graph(last, 1)[88]), (50, 58), 0.5, "curve", share)

        return grow(self, "chart.short", draw, 2.4, 4)

    def own_up_to_the_luck(self) -> Move:
        note = _label("name", Phrase("line_search.lucky"), (0.24 * self.far, 0), (0, -60))
        return self.reveal("plot.lucky", note, depth=NOTES)

    def turn_the_corner(self) -> Move:
        start, end = map(point, self.runs.exact.points[1:3])

        def draw(d: Reading, share: float) -> Iterator[Shape]:
            yield Arrow("next", start, between(start, end, share), colour="slope")
            yield _label("name", Phrase("line_search.next"), end, (0, -36), 0.5, "slope", share)
            yield from self._corner(1, d) if share > 0.4 else ()

        return grow(self, "plot.corner", draw, 1.4)

    def widen(self, top: float = WIDE.top) -> Move:
        return reframe(self, WIDE._replace(top=top, bottom=min(top + WIDE.height, 870)), self.valley)

    def descend(self, seconds: float, first: int = 0) -> Move:
        return self.to(seconds, step=steadily(first, self.runs[self.dials["shown"]].steps))

    def squeeze(self, seconds: float) -> Move:
        """Change the scales until the contours are circles."""
        gentle, sharp = np.diag(self.bowl.hessian())
        height = float(np.sqrt(9.2 * self.runs.exact.losses[1] / sharp))
        width = height * WIDE.width / WIDE.height * float(np.sqrt(sharp / gentle))
        return self.to(seconds, plot=Window.centred((0, 0), width, height))

    def draw_the_radius(self) -> Move:
        start, stop = map(point, self.runs.exact.points[:2])

        def square(d: Reading) -> Iterator[Shape]:
            """The scales differ, so each side is measured on the page."""
            ways = np.subtract((start, (0, 0)), stop)
            back, inward = 40 * ways / np.hypot(*(ways * d.view.scale).T)[:, None]
            corners = stop + np.array([back, back + inward, inward])
            yield Line("square", corners, 4, opacity=ramp(d["grown:plot.radius"], 0.2, 0.5))

        def radius(_: Reading, share: float) -> Iterator[Shape]:
            yield Line("radius", (stop, between(stop, (0, 0), share)), 5, colour=CONJUGATE.colour)

        move = grow(self, "plot.radius", radius, 1.4)
        self.put("plot.square", square, depth=STEP)
        return move

    def state_the_moral(self) -> Move:
        return box_result(self, "moral", Phrase("line_search.result"), Box(150, 150, 1790, 256))

    def _place(self, rate: float, shown: int = 0) -> Point:
        return point(self.rays[shown].start + rate * self.rays[shown].direction)

    def _graph(self, last: float, shown: int) -> Array:
        return np.array([(rate, self.loss(rate, shown)) for rate in np.linspace(0, last, 120).tolist()])

    def _contour(self, through: Point, share: float = 1) -> Line:
        lap = round_contour(self.bowl.hessian(), (0, 0), through, np.linspace(0, share, 241))
        return Line("contour", lap, 6, colour="curve")

    def _line(self, d: Reading) -> Iterator[Shape]:
        yield Line("line", (self._place(0, d.shown), self._place(self.reach, d.shown)), 4, dashed=True)

    def _sloping(self, d: Reading, share: float, colour: str, width: float, *, dashed: bool = False) -> Line:
        """The line that falls by this share of what the tangent predicts."""
        (level, slope), end = self.rays[d.shown].at_start, d.chart.right
        return Line("line", ((0, level), (end, level + share * end * slope)), width, dashed, colour=colour)

    def _passing(self, d: Reading) -> Iterator[Shape]:
        (start, end), low = self._sloping(d, d.share, "ink", 0).points, d.chart.bottom
        corners = np.array([(0, low), start, end, (end[0], low), (0, low)])
        yield Area("passing", corners, colour="muted", tint=0.12)

    def _ball_on_chart(self, d: Reading) -> Iterator[Shape]:
        run = self.runs[d.shown]
        start, end = (0, run.losses[0]), (run.rate(0), run.losses[1])
        yield Ball("ball", between(start, end, ease(d.step, 0.4, 0.8)), colour="ball")

    def _rejected(self, d: Reading, *, on_map: bool) -> Iterator[Shape]:
        for index in range(3):
            rate = self.first / 2**index
            at = self._place(rate, d.shown) if on_map else (rate, self.loss(rate, d.shown))
            if rate < d.chart.right:
                yield Dot(f"trial{index}", at, 44, "cross", opacity=ramp(d.rejected - index, 0, 0.4))

    def _readout(self, d: Reading) -> Iterator[Shape]:
        loss = Phrase("readout.loss"), Numeral(self.loss(d.rate), decimals=1)
        yield from gauge("rate", Maths("eta ="), Numeral(d.rate, decimals=2), (1150, BELOW), "ball")
        yield from gauge("loss", *loss, (1480, BELOW), "curve")

    def _losses(self, d: Reading) -> Iterator[Shape]:
        run = self.runs.stalled
        for t in range(landed(d.step) + 1):
            words = Numeral(run.losses[t], 3) if t else Phrase("line_search.loss", loss=run.losses[0])
            if t != run.steps - 2:  # it would crowd the last
                yield _label(f"loss{t}", words, point(run.points[t]), (0, 50 if t % 2 else -54), 0.5, "curve")

    def _corner(self, t: int, d: Reading) -> Iterator[Shape]:
        before, at, after = self.runs.exact.points[t - 1 : t + 2]
        return right_angle(point(at), point((before if t % 2 else after) - at), d.view)

    def _turns(self, d: Reading) -> Iterator[Shape]:
        for t in range(1, landed(d.step)):
            yield from self._corner(t, d)

    def _mix(self, d: Reading) -> Iterator[Shape]:
        """The zigzag's second step, with a share of its first laid head to tail."""
        run = self.runs.exact
        (old, new), (start, turn) = run.gradients[:2], map(point, run.points[1:3])
        end, shown = (
            point(turn - run.rate(1) * d.kept * (new @ new) / (old @ old) * old),
            ramp(d.kept, 0, 0.3),
        )
        yield Arrow("downhill", start, turn, colour="ball")
        yield _label("new", Phrase("line_search.next"), turn, (-20, -40), 0, "ball")
        yield Arrow("kept", turn, end)
        yield _label("last", Phrase("line_search.last"), between(turn, end, 0.5), (-34, -24), 1, "ink", shown)
        yield Arrow("sum", start, end, 9, colour=CONJUGATE.colour, opacity=shown)
        words = Phrase("line_search.sum")
        yield _label("name", words, between(start, end, 0.55), (0, 54), 0.5, CONJUGATE.colour, shown)

    def _conjugate(self, d: Reading) -> Iterator[Shape]:
        run = self.runs.conjugate
        yield from _path(Runner(run, style=CONJUGATE), d.leap, d)
        words, shown = Phrase("line_search.in_two", steps=run.steps), ramp(d.leap, 1.7, 2)
        yield _label("name", words, point(0.6 * run.points[1]), (0, 100), 0.5, CONJUGATE.colour, shown)

    def _plain(self, _: Reading) -> Iterator[Shape]:
        words = Phrase("line_search.plain", steps=self.runs.exact.steps)
        yield _label("name", words, point(self.runs.exact.points[4]), (0, -100), 0.5, "ball")


def _row(key: str, numbers: Sequence[float], colour: str, y: float) -> Iterator[Shape]:
    yield Text("name", Phrase(key), (700, y), 42, 1, colour=colour)
    for t, number in enumerate(numbers):
        yield Text(f"at{t}", Numeral(number), (780 + 130 * t, y), 42, 0.5, colour=colour)


def _path(runner: Runner, step: float, d: Reading) -> Iterator[Shape]:
    places = runner.run.points[: landed(step) + 1]
    yield Line("path", places, 6, colour=runner.colour)
    yield Dots("visited", places, 15, runner.marker, colour=runner.colour)
    yield from runner.stride(step)
    yield from runner.ball(step, d.view)


def _probe(at: Point) -> Dot:
    return Dot("probe", at, 30, hollow=True, colour="ball")


def _label(
    name: str,
    words: Content,
    at: Point,
    offset: Point,
    align: float = 0.5,
    colour: str = "ink",
    opacity: float = 1,
) -> Text:
    return Text(name, words, at, 38, align, True, offset, halo=True, colour=colour, opacity=opacity)
