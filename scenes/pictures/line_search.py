"""A valley with the line of one step, beside the loss along that line."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from gd_core import Backtracking, Ray, Trace
from gd_core.frames import STYLES, Runner, landed, right_angle, round_contour
from gd_core.frames.shapes import Area, Arrow, Axes, Ball, Dot, Dots, Line, Shape, Text, between, ease, ramp
from gd_core.frames.text import Content, Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Point, Window, point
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


class SearchBoard(Board):
    """The runs are backtracking, exact searches and conjugate gradients, from one start.

    The dial `search` is the step whose line is shown, `rate` a place on it, and `rejected` the trials that
    have failed. The ball is at `step` of the run `shown`, and that of conjugate gradients at `leap`.
    """

    def __init__(
        self, halved: Trace, exact: Trace, conjugate: Trace, valley: Valley, search: Backtracking
    ) -> None:
        super().__init__()
        self.runs, self.bowl, self.share = (halved, exact, conjugate), valley.loss, search.c
        self.definition = Notation(halved.objective).definition
        self.rays = [Ray(self.bowl, at, -g) for at, g in zip(halved.points, halved.gradients, strict=True)]
        self.trials = [list(search.trials(ray, halved.lr)) for ray in self.rays]
        self.beta = float(np.sum(exact.gradients[1] ** 2) / np.sum(exact.gradients[0] ** 2))
        self.far, self.reach = halved.points[0, 0], 1.08 * halved.lr
        self.add_dials(bowl=self.bowl, rise=exact.losses[1] / 4, bearing=0.0, shown=0, step=0.0, leap=1.0)
        self.add_dials(search=0, rate=0.0, traced=0.0, rejected=0.0, share=1.0, slid=0.0, kept=0.0)
        self._put_map()
        self._put_chart()
        self.put("rate", self._readout, hidden=True)
        self.put("taken", self._taken, hidden=True)
        self.put("progress", self._progress, hidden=True)

    def _put_map(self) -> None:
        lowest = self._place(0, self.reach)[1]
        self.whole = Window(-0.1 * self.far, 1.12 * self.far, lowest - 0.02 * self.far, 0.4 * self.far)
        put_level_bowl(self, WIDE, self.whole, Axes("axes", Maths("x"), Maths("y"), grid=False))
        self.hide("plot.levels")
        name = _label("name", Phrase("label.minimum"), (0, 0), (-10, 58), 0)
        self.put("plot.minimum", (Dot("minimum", (0, 0), 26, "plus"), name))
        self.put("plot.run", lambda d: _path(Runner(self.runs[d.shown]), d.step, d), depth=BALL)
        for layer, draw, depth in (
            ("line", self._line, TRAIL),
            ("contour", lambda d: [self._contour(self._place(0, d.rate))], TRAIL),
            ("probe", lambda d: [_probe(self._place(d.search, d.rate))], STEP + 1),
            ("turns", self._turns, STEP),
            ("losses", self._losses, NOTES),
            ("parallels", self._parallels, STEP),
            ("lowest", self._lowest, STEP + 1),
            ("mix", self._mix, STEP + 2),
            ("conjugate", self._conjugate, BALL + 1),
            ("plain", self._plain, NOTES),
        ):
            self.put(f"plot.{layer}", draw, depth=depth, hidden=True)
        self.put("plot.rejected", partial(self._rejected, on_map=True), depth=NOTES)

    def _put_chart(self) -> None:
        window = Window(-0.03 * self.reach, self.reach, 0, 1.12 * self.trials[0][0][1])
        axes = Axes("axes", Maths("eta"), Phrase("line_search.along"), grid=False)
        self.add_plot("chart", CHART, window, axes, hidden=True)
        self.put("chart.curve", lambda d: [Line("curve", self._graph(d.search, d.traced), colour="curve")])
        self.put("chart.level", lambda d: [self._sloping(d, 0, "muted", 3, dashed=True)], hidden=True)
        self.put("chart.demand", lambda d: [self._sloping(d, d.share, "ink", 5)], depth=2, hidden=True)
        self.put("chart.passing", self._passing, depth=BACK - 1, hidden=True)
        self.put("chart.probe", self._height, depth=STEP)
        self.put("chart.rejected", partial(self._rejected, on_map=False), depth=NOTES)
        self.put("chart.ball", self._ball_on_chart, depth=BALL)

    def point_downhill(self) -> Move:
        def draw(_: Reading, share: float) -> Iterator[Shape]:
            start, end = self._place(0, 0), self._place(0, 0.3 * share * self.reach)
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

    def mark_the_halving(self) -> Move:
        (first, _), (second, _), _ = self.trials[0]
        y = 0.12 * self.dials["chart"].top

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            yield Arrow("halving", (first, y), between((first, y), (second, y), share), 5)
            yield _label("half", Maths("div 2"), ((first + second) / 2, y), (0, 36), opacity=share)

        return grow(self, "chart.halving", draw, 1.0)

    def look_closer(self, search: int, seconds: float) -> Move:
        return self.to(seconds, chart=replace(self.dials["chart"], top=1.42 * self.runs[0].losses[search]))

    def draw_the_prediction(self) -> Move:
        """The tangent, and the fall that it predicts for a rate that grows."""
        level, slope = self.rays[0].at_start

        def fall(d: Reading) -> Iterator[Shape]:
            drawn = d["grown:chart.tangent"]
            rate = -0.72 * drawn * level / slope
            top, end = (rate, level), (rate, level + rate * slope)
            yield Arrow("fall", top, end, 5, colour="slope")
            yield Line("share", (top, between(top, end, d.share)), 11, opacity=ramp(1 - d.share, 0, 0.2))
            yield _label(
                "name", Phrase("line_search.predicted"), end, (24, -50), 0, "slope", ease(drawn, 0.7)
            )

        move = grow(self, "chart.tangent", lambda d, s: [self._sloping(d, 1, "slope", 6, drawn=s)], 2.4, 1)
        self.put("chart.fall", fall, depth=3)
        return move

    def name_the_demand(self) -> Move:
        level, slope = self.rays[0].at_start
        at = 0.7 * self.reach, level + 0.7 * self.reach * self.share * slope
        words = Phrase("line_search.demanded", percent=round(100 * self.share))
        return self.reveal("chart.demanded", _label("name", words, at, (10, -34), 0), depth=NOTES)

    def trace_the_short_steps(self) -> Move:
        """The stretch of rates that pass, which on a parabola ends at 2(1 − c) times the best."""
        last = 2 * (1 - self.share) * self.runs[1].rate(0)

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            yield Line("passing", self._graph(0, share * last), 14, colour="curve")
            words = Phrase("line_search.short")
            yield _label("name", words, point(self._graph(0, last)[44]), (20, 54), 0.5, "curve", share)

        return grow(self, "chart.short", draw, 2.8, 4)

    def start_again(self) -> None:
        """Go back to the first line, close up, for the exact searches."""
        self.hide("chart.tangent", "chart.demand", "chart.passing", "chart.level")
        self.turn(shown=1, step=0.0, search=0, rate=0.0, rejected=0.0)
        near = Window.centred((0.78 * self.far, 0), 0.62 * self.far, 0.1 * self.far)
        self.settle([reframe(self, MAP, near), self.look_closer(0, 1)])

    def turn_the_corner(self) -> Move:
        start, end = map(point, self.runs[1].points[1:3])

        def draw(d: Reading, share: float) -> Iterator[Shape]:
            yield Arrow("next", start, between(start, end, share), colour="slope")
            yield _label("name", Phrase("line_search.next"), end, (0, -36), 0.5, "slope", share)
            yield from self._corner(1, d) if share > 0.4 else ()

        return grow(self, "plot.corner", draw, 1.4)

    def widen(self, top: float = WIDE.top) -> Move:
        box = WIDE._replace(top=top, bottom=min(top + WIDE.height, 870))
        return reframe(self, box, Window(-0.12 * self.far, 1.12 * self.far, -1e-3, 1e-3))

    def descend(self, seconds: float) -> Move:
        return self.to(seconds, step=steadily(1, self.runs[1].steps))

    def name_the_mix(self) -> Move:
        parts = Term("line_search.conjugate"), Phrase("line_search.beta", beta=self.beta)
        return self.reveal("mix", list(side_by_side(parts, (960, BELOW), 0.5, size=42)), seconds=0.8)

    def state_the_moral(self) -> Move:
        return box_result(self, "moral", Phrase("line_search.result"), Box(150, 150, 1790, 256))

    def _place(self, search: int, rate: float) -> Point:
        return point(self.rays[search].start + rate * self.rays[search].direction)

    def _loss(self, search: int, rate: float) -> float:
        return self.bowl.value(*self._place(search, rate))

    def _graph(self, search: int, last: float) -> Array:
        return np.array([(rate, self._loss(search, rate)) for rate in np.linspace(0, last, 60).tolist()])

    def _contour(self, through: Point) -> Line:
        lap = round_contour(self.bowl.hessian(), (0, 0), through, np.linspace(0, 1, 241))
        return Line("contour", lap, 6, colour="curve")

    def _line(self, d: Reading) -> Iterator[Shape]:
        yield Line("line", (self._place(d.search, 0), self._place(d.search, self.reach)), 4, dashed=True)

    def _sloping(
        self, d: Reading, share: float, colour: str, width: float, *, dashed: bool = False, drawn: float = 1
    ) -> Line:
        """The line that falls by this share of what the tangent predicts."""
        level, slope = self.rays[d.search].at_start
        end = drawn * (min(self.reach, -level / (share * slope)) if share else self.reach)
        return Line("line", ((0, level), (end, level + share * end * slope)), width, dashed, colour=colour)

    def _passing(self, d: Reading) -> Iterator[Shape]:
        start, end = self._sloping(d, d.share, "ink", 0).points
        yield Area("passing", np.array([(0, 0), start, end, (end[0], 0), (0, 0)]), colour="muted", tint=0.12)

    def _height(self, d: Reading) -> Iterator[Shape]:
        at = d.rate, self._loss(d.search, d.rate)
        yield Line("height", ((d.rate, 0), at), 2.5, dashed=True, faint=True, colour="ball")
        yield _probe(at)

    def _ball_on_chart(self, d: Reading) -> Iterator[Shape]:
        run = self.runs[d.shown]
        rate, flown = run.rate(d.search), ease(d.step - d.search, 0.4, 0.8)
        start, end = (0, run.losses[d.search]), (rate, run.losses[d.search + 1])
        yield Ball("ball", between(start, end, flown), colour="ball")

    def _rejected(self, d: Reading, *, on_map: bool) -> Iterator[Shape]:
        """A trial that is too high for the chart waits under an arrow at its top."""
        for index, (rate, loss) in enumerate(self.trials[d.search]):
            shown = ramp(d.rejected - index, 0, 0.4)
            at = self._place(d.search, rate) if on_map else (rate, min(loss, 0.9 * d.chart.top))
            yield Dot(f"trial{index}", at, 44, "cross", opacity=shown)
            if not on_map and loss > at[1]:
                yield Arrow(
                    f"above{index}", (rate, 0.93 * d.chart.top), (rate, d.chart.top), 4, opacity=shown
                )
                yield _label(f"loss{index}", Numeral(loss, 3), at, (0, 48), opacity=shown)

    def _readout(self, d: Reading) -> Iterator[Shape]:
        rate = Maths("eta ="), Numeral(d.rate, decimals=3 if 0 < d.rate < 0.1 and d.search else 2)
        loss = Phrase("readout.loss"), Numeral(self._loss(d.search, d.rate), decimals=1)
        yield from gauge("rate", *rate, (1150, BELOW), "ball")
        yield from gauge("loss", *loss, (1480, BELOW), "curve")

    def _taken(self, d: Reading) -> Iterator[Shape]:
        yield Text("name", Phrase("line_search.taken"), (150, BELOW), 42, colour="ball")
        for t in range(landed(d.step)):
            yield Text(f"rate{t}", Numeral(self.runs[0].rate(t)), (390 + 130 * t, BELOW), 42, colour="ball")

    def _progress(self, d: Reading) -> Iterator[Shape]:
        t, losses = landed(d.step), self.runs[1].losses
        yield from gauge("step", Phrase("readout.step"), Numeral(t), (700, BELOW))
        yield from gauge("loss", Phrase("readout.loss"), Numeral(losses[t], 3), (1000, BELOW), "curve")

    def _corner(self, t: int, d: Reading) -> Iterator[Shape]:
        before, at, after = self.runs[1].points[t - 1 : t + 2]
        return right_angle(point(at), point((before if t % 2 else after) - at), d.view)

    def _turns(self, d: Reading) -> Iterator[Shape]:
        for t in range(1, min(landed(d.step), 7)):
            yield from self._corner(t, d)

    def _losses(self, d: Reading) -> Iterator[Shape]:
        run = self.runs[1]
        for t in range(min(landed(d.step) + 1, 5)):
            words = Phrase("line_search.loss", loss=run.losses[t])
            yield _label(f"loss{t}", words, point(run.points[t]), (0, 54 if t % 2 else -54), 0.5, "curve")

    def _parallels(self, d: Reading) -> Iterator[Shape]:
        """The first line, moved aside. On a quadratic its lowest point moves straight to the minimum."""
        stop, along = self.runs[1].points[1], self.runs[1].points[1] - self.runs[1].points[0]
        passed = [share for share in (0, 0.25, 0.5, 0.75) if share < d.slid]
        for share in (*passed, d.slid):
            ends = (1 - share) * stop + np.outer((-1, 1), along) * 0.55
            yield Line("line", ends, 4, dashed=True, opacity=1 if share == d.slid else 0.45)
            yield replace(self._contour(point((1 - share) * stop)), width=6 if share == d.slid else 4)
        yield Dots("lowest", np.outer(1 - np.array([*passed, d.slid]), stop), 24)

    def _lowest(self, _: Reading) -> Iterator[Shape]:
        stop = self.runs[1].points[1]
        yield Line("lowest", (point(stop), (0, 0)), 4, colour="muted")
        yield _label(
            "name", Phrase("line_search.lowest_points"), point(0.375 * stop), (-56, 58), 0.5, "muted"
        )

    def _mix(self, d: Reading) -> Iterator[Shape]:
        """The new downhill direction, with the share `kept` of the last one laid head to tail."""
        run = self.runs[1]
        scale, start = run.rate(0), point(run.points[1])
        turn = point(start - scale * run.gradients[1])
        end = point(turn - scale * d.kept * run.gradients[0])
        yield Arrow("downhill", start, turn, colour="slope")
        yield _label("new", Phrase("line_search.next"), turn, (-20, -40), 0, "slope")
        shown = ramp(d.kept, 0, 0.3 * self.beta)
        yield Arrow("kept", turn, end, colour="ball")
        yield _label(
            "last", Phrase("line_search.last"), between(turn, end, 0.5), (-34, -24), 1, "ball", shown
        )
        yield Arrow("sum", start, end, 8, colour=CONJUGATE.colour, opacity=shown)
        words = Phrase("line_search.sum")
        yield _label("name", words, between(start, end, 0.55), (0, 54), 0.5, CONJUGATE.colour, shown)

    def _conjugate(self, d: Reading) -> Iterator[Shape]:
        run = self.runs[2]
        yield from _path(Runner(run, style=CONJUGATE), d.leap, d)
        words = Phrase("line_search.in_two", steps=run.steps)
        yield _label(
            "name", words, point(0.6 * run.points[1]), (0, 100), 0.5, CONJUGATE.colour, ramp(d.leap, 1.7, 2)
        )

    def _plain(self, _: Reading) -> Iterator[Shape]:
        words = Phrase("line_search.plain", steps=self.runs[1].steps)
        yield _label("name", words, point(self.runs[1].points[4]), (0, -100), 0.5, "ball")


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
