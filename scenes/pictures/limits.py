"""A plateau before a sharply curved valley, beside the steps that each learning rate needs to settle."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self

import numpy as np

from gd_core import Trace, descend
from gd_core.facts import features, first_step_staying
from gd_core.frames import Runner
from gd_core.frames.shapes import Area, Arrow, Axes, Dot, Dots, Line, Shape, Text, between, ramp
from gd_core.frames.text import Content, Maths, Numeral, Phrase
from gd_core.geometry import Array, Box, Window, point
from gd_video import CurveBoard
from gd_video.picture import (
    BACK,
    BALL,
    NOTES,
    TRAIL,
    Move,
    Reading,
    band,
    box_result,
    gauge,
    grow,
    side_by_side,
    take_steps,
    upright,
)

SLOW, DOUBLE, TRIPLE, SWITCHED = range(4)
#: How near the minimum a settled ball stays.
NEAR = 0.1
# How far the flattest strip reaches to each side of 0, and for how many steps a settled ball is watched.
_STRIP, _WATCHED = 2, 100
_CURVE, _SIDE = Box(186, 200, 1030, 850), Box(1220, 200, 1790, 850)
_OPENING, _CHART = Box(400, 200, 1520, 850), Box(1242, 650, 1790, 850)
_BARS, _ROW = Box(1242, 266, 1790, 316), 124
_label = partial(Text, size=42, align=0.5, middle=True, halo=True)


@dataclass(frozen=True)
class Attempt:
    """Descent from the start of a run, at the rate `large` in the flattest strip and `lr` elsewhere."""

    run: Trace
    minimum: float
    lr: float
    large: float

    def rate(self, x: float) -> float:
        return self.large if abs(x) < _STRIP else self.lr

    @cached_property
    def xs(self) -> Array:
        xs = [x := float(self.run.points[0, 0])]
        for _ in range(self.run.steps):
            xs.append(x := x - self.rate(x) * self.run.objective.gradient(x)[0])
        return np.array(xs)

    @cached_property
    def arrival(self) -> int:
        """The step from which it stays near the minimum, or the last if it never settles."""
        step = first_step_staying(np.abs(self.xs - self.minimum) < NEAR)
        return step if step and step < self.run.steps - _WATCHED else self.run.steps

    @property
    def leaves(self) -> int:
        """The first step beyond the strip."""
        return int(np.argmax(self.xs > _STRIP))

    def crawling(self, step: int) -> int:
        """How many of the steps so far began in the strip."""
        return int((np.abs(self.xs[:step]) < _STRIP).sum())


@dataclass(frozen=True)
class Dilemma:
    """A run over a plateau at 0 to a minimum, tried again at other rates."""

    run: Trace
    minimum: float

    @classmethod
    def of(cls, run: Trace) -> Self | None:
        start, end = run.points[[0, -1], 0].tolist()
        places = features(run.objective, start, 1.3 * end) if start < -_STRIP and end > _STRIP else []
        if [place.kind for place in places] != ["plateau", "minimum"] or places[0].x:
            return None
        found = cls(run, places[1].x)
        slow, double, triple, switched = found.attempts
        crawls = slow.arrival < run.steps and slow.crawling(slow.arrival) > 0.9 * slow.arrival
        capped = double.lr < found.limit < triple.lr and triple.leaves < double.leaves
        held = triple.leaves > 0 and triple.xs[triple.leaves :].min() > _STRIP
        halved = abs(double.arrival / slow.arrival - 0.5) < 0.05
        if not (crawls and capped and held and halved):
            return None
        return found if switched.arrival < found.best / 4 else None

    def _attempt(self, lr: float, boost: float = 1) -> Attempt:
        return Attempt(self.run, self.minimum, lr, boost * lr)

    @cached_property
    def attempts(self) -> list[Attempt]:
        fixed = [self._attempt(times * self.run.lr) for times in (1, 2, 3)]
        return [*fixed, self._attempt(2 * self.run.lr, 10)]

    @property
    def curvature(self) -> float:
        return float(f"{self.run.objective.hessian(self.minimum)[0, 0]:.4g}")

    @property
    def limit(self) -> float:
        return 2 / self.curvature

    @property
    def flattest(self) -> int:
        """The step at which the first run is nearest to 0."""
        return int(np.abs(self.run.points).argmin())

    @property
    def slope(self) -> float:
        return self.run.objective.gradient(0)[0]

    @cached_property
    def sweep(self) -> Array:
        """Rows of a fixed rate and the steps that it needs. They crowd towards the stability limit."""
        shares = np.append(
            np.linspace(0.9 * self.run.lr / self.limit, 0.9, 14), 1 - 0.08 * 0.6 ** np.arange(13)
        )
        return np.array([(lr, self._attempt(lr).arrival) for lr in (self.limit * shares).tolist()])

    @property
    def best(self) -> int:
        """About the fewest steps that a fixed rate needs."""
        return round(int(self.sweep[:, 1].min()), -2)


class LimitsBoard(CurveBoard):
    """The dial `shown` picks the attempt that is under way. Those before it keep their bars."""

    def __init__(self, dilemma: Dilemma) -> None:
        self.dilemma, x = dilemma, dilemma.minimum
        self.drop = -dilemma.run.objective.value(x)
        window = 1.3 * dilemma.run.points[0, 0], 1.4 * x, -1.36 * self.drop, 0.45 * self.drop
        super().__init__(dilemma.run, window=window, box=_OPENING, readouts=False)

    def compose(self) -> None:
        self.add_dials(shown=SLOW, swept=0.0, shaded=0.0)
        self.put("plot.axes", Axes("axes", Maths("x"), Phrase("limits.loss_axis"), grid=False), depth=BACK)
        self.put_ground("plot")
        self.put("plot.trail", self._trail, depth=TRAIL)
        self.put("plot.ball", self._ball, depth=BALL)
        self.put("gauges", self._gauges, hidden=True)
        head = Text("head", Phrase("limits.head", near=NEAR), (_BARS.right, 190), 38, 1, fit=720)
        self.put("bars.head", head, hidden=True)
        self._add_sweep()
        axes = Axes("axes", Phrase("readout.step"), Phrase("readout.loss"), grid=False, counts=True)
        window = Window(-0.04 * self.last, self.last, -1.7 * self.drop, 0.3 * self.drop)
        self.add_plot("losses", _CHART, window, axes, hidden=True)
        self.put("losses.series", self._losses)

    def _graph(self, xs: Array) -> Array:
        return np.column_stack([xs, self.objective.values(xs)])

    def _trail(self, d: Reading) -> Iterator[Shape]:
        xs = self.dilemma.attempts[d.shown].xs[: d.reached + 1]
        yield Dots("visited", self._graph(np.unique(xs.round(1))), 14, colour="ball", opacity=0.75)
        if d.shown == TRIPLE and xs[-9:].min() > self.dilemma.minimum / 2:
            start, end = self._graph(xs[-2:])
            yield Arrow("hop", point(start), point(end), 5, 24, colour="ball")

    def _ball(self, d: Reading) -> Iterator[Shape]:
        attempt = self.dilemma.attempts[d.shown]
        x = float(attempt.xs[int(d.step)])
        runner = Runner(descend(self.objective, x, attempt.rate(x), 1))
        yield from runner.slope(d.step % 1, d.view, 0.5)
        yield from runner.ball(d.step % 1, d.view)

    def _gauges(self, d: Reading) -> Iterator[Shape]:
        x = float(self.dilemma.attempts[SLOW].xs[d.reached])
        slope = self.objective.gradient(x)[0]
        length = Numeral(abs(self.run.lr * slope), 2)
        yield from gauge("x", Maths("x ="), Numeral(x, decimals=4), (_BARS.left, 400))
        yield from gauge("slope", Phrase("limits.slope_gauge"), Numeral(slope, 2), (_BARS.left, 464), "slope")
        yield from gauge("length", Phrase("limits.length"), length, (_BARS.left, 528), "ball")

    def _losses(self, d: Reading) -> Iterator[Shape]:
        for index, attempt in enumerate(self.dilemma.attempts[: d.shown + 1]):
            steps, opacity = (d.reached, 1) if index == d.shown else (attempt.arrival, 0.4)
            points = np.column_stack([np.arange(steps + 1), self.objective.values(attempt.xs[: steps + 1])])
            yield Line("series", points, 5, colour="ball", opacity=opacity)
            yield Dot("latest", point(points[-1]), 18, colour="ball", opacity=opacity)

    def run_to(self, step: int, seconds: float, speeding: float = 1) -> Move:
        return take_steps(self, step, seconds, speeding=speeding, box=_CURVE)

    def trace_route(self) -> Move:
        start = float(self.run.points[0, 0])

        def route(_: Reading, share: float) -> Iterator[Shape]:
            xs = np.linspace(start, start + share * (self.dilemma.minimum - start), 100)
            yield Line("route", self._graph(xs), 30, colour="ball", opacity=0.22)

        return grow(self, "plot.route", route, 3, depth=-1)

    def name_places(self) -> Move:
        low = self.dilemma.minimum, -self.drop
        plateau = _label("plateau", Phrase("limits.label_plateau"), (_STRIP, 0), align=0, offset=(34, -60))
        valley = _label("valley", Phrase("limits.valley"), low, offset=(-20, 54))
        return self.reveal("plot.names", (plateau, valley), depth=NOTES)

    def make_room(self) -> Move:
        return self.to(1, plot_box=_CURVE)

    def lift_ball(self) -> Move:
        return self.fade_out("plot.ball", "plot.trail")

    def begin(self, index: int) -> list[Move]:
        """Put the ball at the start, and give this attempt a bar."""
        self.turn(shown=index, step=0.0)
        bar = self.reveal(f"bars.bar{index}", partial(self._bar, index))
        return [self.fade_in("plot.ball", "plot.trail"), bar]

    def _bar(self, index: int, d: Reading) -> Iterator[Shape]:
        attempt, top = self.dilemma.attempts[index], _BARS.top + index * _ROW
        steps = d.reached if d.shown == index else attempt.arrival

        def stretch(first: int, last: int) -> Array:
            left, right = (_BARS.left + _BARS.width * step / self.last for step in (first, last))
            return Box(left, top, right, top + _BARS.height).outline()

        key = "limits.changing" if index == SWITCHED else "name.rate"
        yield Text("rate", Phrase(key, lr=attempt.lr), (_BARS.left, top - 18), 42, colour="ball")
        unit = Phrase("limits.so_far" if steps < attempt.arrival else "limits.steps")
        count: tuple[Content, ...] = Numeral(steps), unit
        if steps > self.last - _WATCHED:
            steps, count, end = self.last, (Phrase("limits.never"),), _BARS.right - 1
            tip = (end, top - 8), (end + 44, top + _BARS.height / 2), (end, top + _BARS.height + 8)
            yield Area("endless", np.array([*tip, tip[0]]), colour="ball")
        yield from side_by_side(count, (_BARS.right, top - 18), 1, size=42)
        yield Area("bar", stretch(0, steps), colour="ball")
        entry = int(np.argmax(attempt.xs > -_STRIP))
        inside = stretch(entry, entry + attempt.crawling(steps))
        yield Area("strip", inside, colour="muted", tint=0.3, opacity=d.shaded)
        if index == SLOW:
            words = Phrase("limits.in_strip", steps=attempt.crawling(attempt.arrival))
            yield _label("inside", words, Box.around(inside).centre, size=38, halo=False, opacity=d.shaded)

    def shade_strip(self) -> Iterator[Move]:
        yield self.to(1.2, shaded=1.0)
        strip = band(self.view.window, -_STRIP, _STRIP, "muted", 0.3)
        yield self.reveal("plot.strip", strip, depth=BACK + 1, seconds=1.2)

    def fit_parabola(self) -> Move:
        x, curvature = self.dilemma.minimum, self.dilemma.curvature
        words = Phrase("limits.curvature", curvature=curvature)

        def parabola(_: Reading, share: float) -> Iterator[Shape]:
            offsets = np.linspace(-1, 1, 41) * share * x / 4
            points = np.column_stack([x + offsets, curvature / 2 * offsets**2 - self.drop])
            yield Line("parabola", points, 7, dashed=True, colour="rim")
            at = 0.96 * x, -0.25 * self.drop
            yield _label("name", words, at, colour="rim", opacity=share)

        return grow(self, "plot.parabola", parabola, 2.4)

    def write_limit(self) -> Move:
        law = Maths("eta < 2 / rim({c}) approx {limit:3}", c=self.dilemma.curvature, limit=self.dilemma.limit)
        return self.reveal("law", Text("law", law, (_BARS.centre[0], 760), 68, 0.5), seconds=0.8)

    def _add_sweep(self) -> None:
        rates, steps = self.dilemma.sweep.T
        window = Window(0.6 * self.run.lr, 3.3 * self.run.lr, 0, 0.96 * self.last)
        axes = Axes("axes", Maths("eta"), Phrase("limits.steps_axis"), grid=False)
        self.add_plot("sweep", _SIDE, window, axes, hidden=True)
        tried = np.array([(attempt.lr, attempt.arrival) for attempt in self.dilemma.attempts[:TRIPLE]])

        def line(d: Reading) -> Iterator[Shape]:
            rows = np.linspace(0, d.swept * (len(rates) - 1), 100)
            points = np.column_stack(
                [np.interp(rows, np.arange(len(rates)), part) for part in (rates, steps)]
            )
            yield Line("steps", points, colour="ball")
            yield Dots("tried", tried, 22, colour="ball")

        self.put("sweep.line", line)

    def forbid(self) -> Move:
        window, limit = self.dials["sweep"], self.dilemma.limit
        at = (limit + window.right) / 2, 0.6 * window.top
        name = _label("name", Phrase("limits.never"), at, fit=150, wrap=True, halo=False, colour="rim")
        zone = band(window, limit, window.right, "rim"), upright(window, limit, "rim"), name
        return self.reveal("sweep.zone", zone, depth=-1)

    def mark_best(self) -> Move:
        window, best = self.dials["sweep"], point(min(self.dilemma.sweep, key=lambda row: row[1]))
        name = _label("name", Phrase("limits.best", steps=self.dilemma.best), (window.left, best[1]), align=0)

        def level(_: Reading, share: float) -> Iterator[Shape]:
            yield Dot("best", best, 22)
            yield Line("level", (best, (best[0] + share * (window.left - best[0]), best[1])), 3, dashed=True)
            yield replace(name, offset=(16, 44), opacity=share)

        return grow(self, "sweep.best", level, 2.6)

    def name_rates(self) -> Move:
        attempt, at = self.dilemma.attempts[SWITCHED], (_STRIP, 0.36 * self.drop)
        large, small = Phrase("limits.large", lr=attempt.large), Phrase("limits.small", lr=attempt.lr)
        names = (
            _label(f"rate{row}", words, at, align=0, offset=(18, 58 * row), fit=600, colour="ball")
            for row, words in enumerate((large, small))
        )
        return self.reveal("plot.rates", names, depth=NOTES)

    def lower_plot(self) -> Move:
        return self.to(1, plot_box=_CURVE._replace(top=350))

    def show_clue(self) -> Move:
        """The directions of successive steps, over the plateau and in the valley."""
        x, up = self.dilemma.minimum, self.drop
        ahead = [((left, -0.16 * up), (left + 6, -0.16 * up)) for left in (-11, -4, 3)]
        flips = [
            ((x - 5 * way, y * up), (x + 5 * way, y * up)) for way, y in ((1, -0.5), (-1, -0.62), (1, -0.74))
        ]
        names = (
            _label("agree", Phrase("limits.agree"), (-1, -0.34 * up), colour="ball"),
            _label("flip", Phrase("limits.flip"), (0.98 * x, -0.32 * up), colour="ball"),
        )

        def clue(_: Reading, share: float) -> Iterator[Shape]:
            for index, (start, end) in enumerate((*ahead, *flips)):
                if drawn := ramp(6 * share, index, index + 1):
                    yield Arrow(f"step{index}", start, between(start, end, drawn), colour="ball")
            for index, name in enumerate(names):
                yield replace(name, opacity=ramp(6 * share, 3 * index, 3 * index + 1))

        return grow(self, "plot.clue", clue, 3.4)

    def state(self, result: Phrase) -> Move:
        return box_result(self, "result", result, Box(100, 160, _CURVE.right, 275))
