"""A valley with the line of one step beside the loss along it, and whole runs in lanes."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from gd_core import Ray, Trace
from gd_core.facts import first_step_staying
from gd_core.frames import STYLES, landed, right_angle, round_contour, shade
from gd_core.frames.shapes import (
    Area,
    Arrow,
    Axes,
    Ball,
    Circle,
    Dot,
    Dots,
    Line,
    Shape,
    Text,
    between,
    ease,
    ramp,
)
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
    reframe,
    side_by_side,
)

NEAR = 0.2
_MAP, _CHART, _WIDE = Box(150, 180, 880, 830), Box(1040, 190, 1790, 830), Box(150, 180, 1790, 830)
# The baseline of the numbers under the plots.
_BELOW = 928


def until_near(run: Trace) -> Trace:
    return run.continued(first_step_staying(np.hypot(*run.points.T) <= NEAR) or run.steps)


class Runs(NamedTuple):
    """`lax` accepts any fall and `strict` keeps Armijo's condition. `retried` redoes a hop of lax."""

    lax: Trace
    retried: Trace
    strict: Trace
    exact: Trace
    conjugate: Trace

    @property
    def share(self) -> float:
        """How much of the first direction conjugate gradients add to the second."""
        old, new = self.exact.gradients[:2]
        return float(new @ new / (old @ old))

    @property
    def drop(self) -> int:
        """The first step at which Armijo's condition turns down a hop that lowers the loss."""
        return next(t for t in range(self.strict.steps) if self.strict.rate(t) < self.lax.lr / 4)

    def bear_out_the_story(self) -> bool:
        first = self.lax.lr
        return (
            min(self.lax.points[0]) > 0
            and all(self.lax.rate(t) == first / 4 for t in range(self.lax.steps))
            and self.retried.rate(0) == first / 8
            and first in map(self.strict.rate, range(self.strict.steps))
            and min(map(self.strict.rate, range(self.strict.steps))) < first / 4
            and self.strict.steps < self.exact.steps < self.lax.steps
        )


class SearchBoard(Board):
    """On the main plot the ball is at `step` of the run `shown`. Each lane's run has a dial for its step.

    The dial `rate` is a place on the first line of the run shown, and `tried` counts its trials.
    """

    runs: Runs

    def __init__(self, runs: Runs, valley: Valley, share: float) -> None:
        super().__init__()
        self.runs, self.bowl, self.share = runs, valley.loss, share
        self.definition = Notation(runs.exact.objective).definition
        self.rays = {n: Ray(self.bowl, run.points[0], -run.gradients[0]) for n, run in runs._asdict().items()}
        self.far, self.first = float(runs.lax.points[0, 0]), runs.lax.lr
        self.add_dials(shown="lax", step=0.0, rate=0.0, traced=0.0, tried=0.0, share=1.0, mixed=0.0, base=0.0)
        self.add_dials(**{f"step_{name}": 0.0 for name in Runs._fields})
        lowest = self._place(1.1 * self.first)[1]
        self.whole = Window(-0.15 * self.far, 1.12 * self.far, lowest, 0.3 * self.far)
        axes = Axes("axes", Maths("x"), Maths("y"), grid=False)
        self.add_plot("plot", _WIDE, self.whole.with_equal_scales(_WIDE), axes)
        self.put("plot.ground", self._ground(), depth=BACK - 1)
        name = _label("name", Phrase("label.minimum"), (0, 0), (0, 58))
        self.put("plot.minimum", (Dot("minimum", (0, 0), 26, "plus"), name))
        self.put("plot.run", lambda d: self._path(d.shown, d.step), depth=BALL)
        self.put("plot.line", self._line, depth=TRAIL, hidden=True)
        self.put("plot.contour", self._contour, depth=TRAIL, hidden=True)
        self.put("plot.probe", lambda d: [_probe(self._place(d.rate, d.shown))], depth=STEP, hidden=True)
        self.put("plot.trials", partial(self._trials, on_map=True), depth=NOTES)
        self.put("rate", self._readout, hidden=True)
        self._put_chart()

    def _put_chart(self) -> None:
        window = Window(-0.04 * self.first, 1.12 * self.first, 0, 1.2 * self._loss(self.first, "lax"))
        self.add_plot("chart", _CHART, window, _chart_axes("along"), hidden=True)
        self.put("chart.curve", lambda d: [self._graph("curve", d.traced * 1.05 * self.first, d)])
        self.put("chart.level", self._level, hidden=True)
        self.put("chart.probe", lambda d: [_probe(self._on_chart(d.rate, d))], depth=STEP)
        self.put("chart.trials", partial(self._trials, on_map=False), depth=NOTES)
        self.put("chart.ball", self._ball_on_chart, depth=BALL)

    @property
    def view(self) -> Viewport:
        return self.read("plot").view

    def point_downhill(self) -> Move:
        def draw(_: Reading, share: float) -> Iterator[Shape]:
            end = self._place(0.35 * share * self.first)
            yield Arrow("downhill", self._place(0), end, 8, colour="ball")
            yield _label("name", Phrase("line_search.downhill"), end, (70, 0), 0, "ball", ease(share, 0.6))

        return grow(self, "plot.downhill", draw, 1.6)

    def make_room(self) -> Move:
        return reframe(self, _MAP, self.whole)

    def define(self, key: str) -> Move:
        """Put a term in the upper left of the chart."""

        def draw(d: Reading) -> Iterator[Shape]:
            at = 0.42 * d.chart.right, 0.9 * d.chart.top
            yield Text("term", Term(f"line_search.{key}"), at, 46, 0.5, fit=0.62 * d.chart_box.width)

        return self.reveal(f"chart.{key}", draw, depth=NOTES)

    def try_rate(self, count: int) -> Move:
        return self.to(1.4, tried=float(count))

    def close_in(self) -> list[Move]:
        """Leave the first trial behind, so that the others can be told apart."""
        chart = Window(-0.025 * self.first, 0.62 * self.first, 0, 1.6 * self._loss(0, "lax"))
        near = Window(0.45 * self.far, 1.1 * self.far, self._place(0.6 * self.first)[1], 0.17 * self.far)
        return [self.to(1.2, chart=chart), reframe(self, _MAP, near), self.fade_out("plot.minimum")]

    def open_lane(self, name: str, top: float, bottom: float, first: int = 0, *, marked: bool = True) -> Move:
        """A whole run on a map of its own, under its name and its counts."""
        dial, box, run = f"step_{name}", Box(110, top, 1810, bottom), getattr(self.runs, name)
        window = Window(*self.far * np.array((-0.1, 1.08, -0.115, 0.115))).with_equal_scales(box)
        if self.has(name):
            self.turn(**{name: window, f"{name}_box": box})
        else:
            self.add_plot(name, box, window, hidden=True)

        def heading(d: Reading) -> Iterator[Shape]:
            steps, colour = landed(d[dial]), _style(name)[0]
            yield Text("name", Phrase(f"line_search.lane_{name}"), (box.left, top - 18), 46, colour=colour)
            counts: list[Content] = [Phrase("line_search.steps"), Numeral(steps)]
            if marked and name in ("lax", "strict"):
                trials = sum(1 + round(np.log2(self.first / run.rate(t))) for t in range(steps))
                counts = [Phrase("line_search.trials"), Numeral(trials), Maths("quad"), *counts]
            yield from side_by_side(counts, (box.right, top - 18), 1, size=46, colour=colour)

        def marks(d: Reading) -> Iterator[Shape]:
            for t in range(1, min(landed(d[dial]), 6)) if name == "exact" else ():
                yield from self._corner(t, d)
            if name == "strict":
                yield from self._first_rejection(d[dial])

        goal: list[Shape] = [Circle("ring", (0, 0), NEAR, 4)]
        if box.height > 400:
            offset = 10, -130 if name == "lax" else -70
            goal.append(_label("name", Phrase("line_search.ring", near=NEAR), (0, 0), offset))
        self.turn(**{dial: float(first)})
        self.put(f"{name}.ground", self._ground(), depth=BACK)
        self.put(f"{name}.goal", goal, depth=NOTES)
        self.put(f"{name}.marks", lambda d: marks(d) if marked else (), depth=STEP)
        self.put(f"{name}.run", lambda d: self._path(name, d[dial]), depth=BALL)
        self.put(f"headings.{name}", heading, hidden=True)
        self.hide(*filter(self.has, (f"{name}.picked", f"{name}.mix")))
        return self.fade_in(name, f"headings.{name}")

    def list_the_trials(self) -> Move:
        """The search before each of the next two hops. Later ones are the same, and too quick to follow."""

        def search(d: Reading) -> Iterator[Shape]:
            yield Text("name", Phrase("line_search.restart"), (110, 872), 42, middle=True, fit=560)
            age = d.step_lax % 1 if d.step_lax < 3 else 1
            for index in range(3):
                x, shown = 760 + 380 * index, ramp(age, 0.08 * index, 0.08 * index + 0.04)
                marker, colour = ("cross", "ink") if index < 2 else ("circle", "ball")
                yield Dot(f"mark{index}", (x, 872), 34, marker, colour=colour, opacity=shown)
                rate = Maths("eta = {lr}", lr=self.first / 2**index)
                yield Text(f"rate{index}", rate, (x + 36, 872), 44, middle=True, colour="ball", opacity=shown)

        return self.reveal("search", search)

    def _first_rejection(self, step: float) -> Iterator[Shape]:
        """The first hop that Armijo's condition turns down, and the long step that follows."""
        run, t = self.runs.strict, self.runs.drop
        start, end, after = map(point, run.points[t : t + 3])
        refused, shown = between(start, end, 2), ramp(step, t, t + 0.3)
        yield Line("refused", (start, refused), 3, dashed=True, opacity=shown)
        yield Dot("cross", refused, 36, "cross", opacity=shown)
        yield _label("short", Phrase("line_search.refused"), refused, (-34, -6), 1, "ink", shown)
        words, shown = Phrase("line_search.stride", lr=run.rate(t + 1)), ramp(step, t + 1.4, t + 1.8)
        yield _label("long", words, between(end, after, 0.5), (0, -56), 0.5, "ball", shown)

    def look_ahead(self, name: str) -> Move:
        """The line that a run is left with, at the step at which the rough search reaches the floor."""
        run, t = getattr(self.runs, name), self.runs.drop + 1
        start, way = point(run.points[t]), -run.gradients[t] / np.linalg.norm(run.gradients[t])

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            yield Arrow("next", start, point(start + 0.19 * self.far * share * way), 11)
            yield Dot("here", start, 30)
            at = start[0], -0.087 * self.far
            yield _label("name", Phrase(f"line_search.next_{name}"), at, (70, 0), 1, opacity=share)

        return grow(self, f"{name}.picked", draw, 1.8, NOTES)

    def close_lanes(self, *names: str) -> list[Move]:
        return [self.fade_out(name, f"headings.{name}") for name in names]

    def descend(self, name: str, seconds: float) -> Move:
        """The steps speed up."""
        first, last = self.dials[f"step_{name}"] + 6, getattr(self.runs, name).steps + 6
        return self.to(seconds, **{f"step_{name}": lambda t: round(first * (last / first) ** t - 6, 6)})

    def pick_out(self, step: int) -> Move:
        start, end = map(point, self.runs.lax.points[step : step + 2])
        return grow(
            self, "lax.picked", lambda _, s: [Arrow("hop", start, between(start, end, s), 12)], 1.0, NOTES
        )

    def look_at_the_hop(self) -> Move:
        (level, slope), hop = self.rays["retried"].at_start, self.first / 4
        predicted, end = -slope * hop, 1.85 * hop
        chart = Window(-0.05 * hop, end, -1.1 * predicted, 0.2 * predicted)
        near = Window.centred((float(self.runs.retried.points[0, 0]) - 0.1, 0), 0.5, 1.9)
        self.put("chart.axes", _chart_axes("change"), depth=BACK)
        fall = level - self._loss(hop, "retried")
        edge = 1.14 * hop
        actual = (
            Line("bracket", ((1.1 * hop, 0), (edge, 0), (edge, -fall), (hop, -fall)), 5, colour="curve"),
            _label("name", Phrase("line_search.actual", fall=fall), (edge, -fall), (18, 0), 0, "curve"),
        )
        low = hop, -self.share * predicted
        words = Phrase("line_search.demanded", fall=-low[1])
        leader = Line("leader", (low, (1.24 * hop, low[1])), 3, dashed=True)
        demanded = Dot("least", low, 22), leader, _label("name", words, low, (150, -4), 0)
        corners = np.array(
            [(0, 0), (end, self.share * slope * end), (end, chart.bottom), (0, chart.bottom), (0, 0)]
        )
        at = 1.45 * hop, -0.62 * predicted
        terms = (
            _label("term", Term("line_search.condition"), at, (0, 0)),
            _label("rule", Phrase("line_search.accept"), at, (0, 54)),
        )
        self.put("chart.actual", actual, depth=NOTES)
        self.put("chart.demanded", demanded, depth=4)
        self.put("chart.demand", lambda d: [Line("line", ((0, 0), (end, d.share * slope * end)), 6)], depth=2)
        passing = Area("passing", corners, colour="slope", tint=0.13)
        self.put("chart.passing", (passing, *terms), depth=BACK - 1)
        trials = "chart.level", "chart.trials", "plot.trials"
        self._start_again("retried", _MAP._replace(right=560), near, *trials)
        self.turn(chart=chart, chart_box=_CHART._replace(left=720), base=level, tried=2.0)
        return self.fade_in("plot", "chart")

    def look_at_the_first_line(self) -> Move:
        self.put("chart.axes", _chart_axes("along"), depth=BACK)
        self._start_again(
            "exact", _MAP, Window.centred((0.79 * self.far, 0), 0.54 * self.far, 0.1 * self.far)
        )
        chart = Window(-0.025 * self.first, 0.56 * self.first, 0, 1.4 * self._loss(0, "exact"))
        self.turn(chart=chart, chart_box=_CHART, base=0.0)
        self.put("plot.ground", self._ground(0.15), depth=BACK - 1)
        return self.fade_in("plot", "chart", "rate")

    def _start_again(self, shown: str, box: Box, window: Window, *more: str) -> None:
        """Clear both hidden plots, and put the ball at the start of this run."""
        kept = "plot.ground", "plot.axes", "plot.run", "plot.line", "plot.probe", *more
        kept += "chart.axes", "chart.curve", "chart.probe", "chart.ball"
        self.settle([self.fade_in("plot", "chart")])
        self.hide("plot", "chart", *self.showing("plot.", "chart."))
        self.turn(shown=shown, step=0.0, rate=0.0, tried=0.0)
        self.settle([reframe(self, box, window), self.fade_in(*kept)])

    def draw_the_prediction(self) -> Move:
        """The tangent, and the fall that it predicts at the trial."""
        hop = self.first / 4
        predicted = -hop * self.rays["retried"].at_start[1]
        top, end = (hop, 0), (hop, -predicted)

        def tangent(_: Reading, share: float) -> Iterator[Shape]:
            yield Line("line", ((0, 0), between((0, 0), end, ease(share, 0, 0.55))), colour="slope")
            at, shown = between((0, 0), end, 0.6), ramp(share, 0.3, 0.5)
            yield _label("name", Phrase("line_search.tangent"), at, (-30, 26), 1, "slope", shown)

        def fall(d: Reading) -> Iterator[Shape]:
            drawn = ease(d["grown:chart.tangent"], 0.55)
            words = Phrase("line_search.predicted", fall=predicted)
            yield Arrow("fall", top, between(top, end, drawn), 5, colour="slope")
            yield _label("name", words, between(top, end, 0.96), (34, 0), 0, "slope", drawn)

        move = grow(self, "chart.tangent", tangent, 2.8, 1)
        self.put("chart.fall", fall, depth=3)
        return move

    def trace_the_short_steps(self) -> Move:
        """The stretch of rates that pass, which on a parabola ends at 2(1 − c) times the best."""
        way = self.rays["retried"].direction
        last = 2 * (1 - self.share) * float(way @ way / (way @ self.bowl.hessian() @ way))
        return grow(self, "chart.short", lambda d, s: [self._graph("passing", s * last, d, 15)], 2.2, 4)

    def turn_the_corner(self) -> Move:
        start, end = map(point, self.runs.exact.points[1:3])

        def draw(d: Reading, share: float) -> Iterator[Shape]:
            yield Arrow("next", start, between(start, end, share), 8, colour="ball")
            yield _label("name", Phrase("line_search.next_line"), end, (-24, 44), 1, "ball", share)
            yield from self._corner(1, d) if share > 0.4 else ()

        return grow(self, "plot.corner", draw, 1.4)

    def show_the_mix(self) -> Move:
        """The second line, with the dial `mixed` times the first direction added, and its lowest point."""
        run, colour = self.runs.exact, STYLES["cg"].colour
        (old, new), start = run.rate(0) * run.gradients[:2], point(run.points[1])

        def mix(d: Reading) -> Iterator[Shape]:
            way, turn = -new - d.mixed * old, point(start - new)
            end, shown = point(start + way), ramp(d.mixed, 0, 0.05)
            lowest = (run.gradients[1] @ -way) / (way @ self.bowl.hessian() @ way)
            yield Line("line", (start, point(start + 5 * way)), 4, dashed=True)
            yield Arrow("sum", start, end, 10, colour=colour, opacity=shown)
            yield Arrow("downhill", between(start, turn, 0.08), turn, 8, colour="ball")
            yield Arrow("kept", turn, end, 8, opacity=shown)
            yield _probe(point(start + lowest * way))
            yield _label("new", Phrase("line_search.next"), turn, (0, -50), 0.4, "ball")
            words = Phrase("line_search.last", share=d.mixed)
            yield _label("last", words, turn, (-100, 44), 1, opacity=shown)
            yield _label("old", Phrase("line_search.old"), start, (130, -70), 0)
            yield _label("name", Phrase("line_search.sum"), start, (-150, 50), 1, colour, shown)

        return self.reveal("conjugate.mix", mix, depth=STEP)

    def state_the_share(self) -> Move:
        old, new = np.linalg.norm(self.runs.exact.gradients[:2], axis=1).tolist()
        words = Phrase("line_search.share", old=old, new=new, share=self.runs.share)
        term = Text("term", Term("line_search.conjugate"), (110, 880), 44, fit=600)
        return self.reveal("share", (term, Text("share", words, (1810, 880), 42, 1, fit=1060)))

    def state_the_moral(self) -> Move:
        return box_result(self, "moral", Phrase("line_search.result"), Box(110, 822, 1810, 922))

    def _place(self, rate: float, shown: str = "lax") -> Point:
        return point(self.rays[shown].start + rate * self.rays[shown].direction)

    def _loss(self, rate: float, shown: str) -> float:
        return self.bowl.value(*self._place(rate, shown))

    def _on_chart(self, rate: float, d: Reading) -> Point:
        return rate, self._loss(rate, d.shown) - d.base

    def _graph(self, name: str, last: float, d: Reading, width: float = 6) -> Line:
        points = np.array([self._on_chart(rate, d) for rate in np.linspace(0, last, 200).tolist()])
        return Line(name, points, width, colour="curve")

    def _ring(self, through: Point) -> Array:
        return round_contour(self.bowl.hessian(), (0, 0), through, np.linspace(0, 1, 241))

    def _ground(self, strength: float = 0.5) -> Iterator[Shape]:
        """Contours at even distances, which stay apart on the walls and reach the minimum too."""
        for count in range(26, 0, -1):
            ring = self._ring((0.15 * self.far * (count - 0.4), 0))
            yield Area("band", ring, colour="curve", tint=shade(0.75 * (1 - count / 26) ** 2.5))
            yield Line("contour", ring, 2.5, faint=True, colour="curve", opacity=strength)

    def _contour(self, d: Reading) -> Iterator[Shape]:
        yield Line("contour", self._ring(self._place(d.rate)), 6, colour="curve")

    def _line(self, d: Reading) -> Iterator[Shape]:
        yield Line("line", (self._place(0, d.shown), self._place(1.08 * self.first, d.shown)), 4, dashed=True)

    def _level(self, d: Reading) -> Iterator[Shape]:
        start = self._on_chart(0, d)
        end = d.chart.right, start[1]
        yield Line("line", (start, end), 3, dashed=True, colour="muted")
        if not d.base:
            at = between(start, end, 0.24)
            yield _label("name", Phrase("line_search.level"), at, (0, -30), colour="muted")

    def _path(self, name: str, step: float) -> Iterator[Shape]:
        (colour, marker), points, t = _style(name), getattr(self.runs, name).points, int(step)
        at = between(point(points[t]), point(points[min(t + 1, len(points) - 1)]), ease(step - t, 0.2, 0.78))
        crowded = name == "lax" and t > 12
        yield Line("path", np.vstack([points[: t + 1], at]), 3.5 if crowded else 5, colour=colour)
        yield Dots("visited", points[: t + 1], 9 if crowded else 14, marker, colour=colour)
        yield Ball("ball", at, 36, marker, colour=colour)

    def _ball_on_chart(self, d: Reading) -> Iterator[Shape]:
        end = self._on_chart(getattr(self.runs, d.shown).rate(0), d)
        yield Ball("ball", between(self._on_chart(0, d), end, ease(d.step, 0.2, 0.78)), colour="ball")

    def _trials(self, d: Reading, *, on_map: bool) -> Iterator[Shape]:
        """Each appears on its own, and is then crossed out unless it is the one accepted."""
        for index in range(int(np.ceil(d.tried))):
            rate, age = self.first / 2**index, d.tried - index
            at = self._place(rate, d.shown) if on_map else self._on_chart(rate, d)
            if rate > d.chart.right:
                continue
            crossed = ramp(age, 0.6, 0.8) * (rate != getattr(self.runs, d.shown).rate(0))
            shown = ramp(age, 0, 0.25)
            untested = shown * (1 - crossed) * (d.step < 0.7)
            yield Dot(f"trial{index}", at, 30, hollow=True, colour="ball", opacity=untested)
            yield Dot(f"cross{index}", at, 44, "cross", opacity=crossed)
            if not (on_map or d.base):
                foot = 0.1 * d.chart.top
                yield Line("drop", ((rate, foot), at), 3, dashed=True, colour="ball", opacity=shown)
                if index:
                    tip = rate * (1.97 - 0.94 * ramp(age, 0, 0.4))
                    yield Arrow("halving", (1.97 * rate, 1.3 * foot), (tip, 1.3 * foot), 5, opacity=shown)
                    middle = (rate + min(2 * rate, d.chart.right)) / 2, 1.3 * foot
                    yield _label(f"half{index}", Maths("div 2"), middle, (0, -32), opacity=shown)
                words = Maths("eta = {lr}", lr=rate)
                yield _label(f"rate{index}", words, (rate, 0), (0, -34), 0.5, "ball", shown)

    def _readout(self, d: Reading) -> Iterator[Shape]:
        loss = Phrase("readout.loss"), Numeral(self._loss(d.rate, d.shown), decimals=1)
        yield from gauge("rate", Maths("eta ="), Numeral(d.rate, decimals=2), (1150, _BELOW), "ball")
        yield from gauge("loss", *loss, (1480, _BELOW), "curve")

    def _corner(self, t: int, d: Reading) -> Iterator[Shape]:
        before, at, after = self.runs.exact.points[t - 1 : t + 2]
        return right_angle(point(at), point((before if t % 2 else after) - at), d.view)


def _style(run: str) -> tuple[str, str]:
    return STYLES["cg" if run == "conjugate" else "gd"]


def _chart_axes(key: str) -> Axes:
    return Axes("axes", Maths("eta"), Phrase(f"line_search.{key}"), grid=False)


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
