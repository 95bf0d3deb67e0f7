"""A plateau before a sharply curved valley, beside the steps that each learning rate needs to settle."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import pairwise
from typing import Self

import numpy as np

from gd_core import Trace, descend
from gd_core.facts import features, first_step_staying
from gd_core.frames import Runner, graph
from gd_core.frames.shapes import Area, Arrow, Dot, Dots, Line, Shape, Text, between, ramp
from gd_core.frames.text import Maths, Numeral, Phrase
from gd_core.geometry import Array, Box, Window, point
from gd_video import CurveBoard
from gd_video.picture import (
    BACK,
    BALL,
    NOTES,
    Move,
    Reading,
    about,
    band,
    box_result,
    gauge,
    grow,
    side_by_side,
    take_steps,
    upright,
)

SLOW, DOUBLE, TRIPLE, SWITCHED = range(4)
#: How near the minimum a settled ball stays, and by how much the rate is raised in the strip.
NEAR, BOOST = 0.1, 10
# How far the flattest strip reaches to each side of 0, and for how many steps a settled ball is watched.
_STRIP, _WATCHED = 2, 100
_MIDDLE, _LEFT, _SIDE = Box(400, 210, 1520, 880), Box(130, 210, 930, 880), Box(1060, 210, 1820, 810)
_CLOSE, _UPPER, _LOWER = Box(1060, 260, 1820, 760), Box(130, 210, 1790, 590), Box(130, 670, 1790, 900)
_label = partial(Text, size=42, align=0.5, middle=True)


@dataclass(frozen=True)
class Attempt:
    """Descent from the start of a run at `times` its rate, and `boost` times that in the flattest strip."""

    run: Trace
    minimum: float
    times: float
    boost: float = 1

    def rate(self, x: float) -> float:
        return self.times * self.run.lr * (self.boost if abs(x) < _STRIP else 1)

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
    """A run over a plateau at 0 to a minimum, tried again at multiples of its rate."""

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
        capped = double.times < found.limit < triple.times and triple.leaves < double.leaves
        held = triple.leaves > 0 and triple.xs[triple.leaves :].min() > _STRIP
        halved = abs(double.arrival / slow.arrival - 0.5) < 0.05
        if not (crawls and capped and held and halved):
            return None
        return found if switched.arrival < found.best.arrival / 4 else None

    @cached_property
    def attempts(self) -> list[Attempt]:
        fixed = [Attempt(self.run, self.minimum, times) for times in (1, 2, 3)]
        return [*fixed, Attempt(self.run, self.minimum, 2, BOOST)]

    @property
    def limit(self) -> float:
        """The valley's stability limit, as a multiple of the first rate."""
        return float(2 / self.run.objective.hessian(self.minimum)[0, 0] / self.run.lr)

    @property
    def flattest(self) -> int:
        """The step at which the first run is nearest to 0."""
        return int(np.abs(self.run.points).argmin())

    @property
    def shrinkage(self) -> float:
        """How many times longer the first step is than that one."""
        return float(self.run.gradients[0, 0] / self.run.gradients[self.flattest, 0])

    @cached_property
    def sweep(self) -> list[Attempt]:
        """Fixed rates, which crowd towards the stability limit."""
        shares = np.append(np.linspace(1 / self.limit, 0.9, 14), 1 - 0.08 * 0.6 ** np.arange(13))
        return [Attempt(self.run, self.minimum, times) for times in (self.limit * shares).tolist()]

    @property
    def best(self) -> Attempt:
        return min(self.sweep, key=lambda attempt: attempt.arrival)


def _axes(window: Window, key: str) -> Iterator[Shape]:
    top, corner = (window.left, window.top), (window.left, window.bottom)
    yield Line("border", (top, corner, (window.right, window.bottom)), 2, colour="muted")
    yield Text("up", Phrase(key), top, 38, offset=(-30, -18), colour="muted")


class LimitsBoard(CurveBoard):
    """The dial `shown` picks the attempt under way, and `times` the rate of the hops in the valley."""

    def __init__(self, dilemma: Dilemma) -> None:
        self.dilemma, x, f = dilemma, dilemma.minimum, dilemma.run.objective
        self.drop = drop = -f.value(x)
        window = 1.4 * dilemma.run.points[0, 0], 1.4 * x, -1.22 * drop, 0.36 * drop
        self.whole = Window(*window)
        super().__init__(dilemma.run, window=window, box=_MIDDLE, readouts=False)

    def compose(self) -> None:
        self.add_dials(shown=SLOW, times=2.0, boost=1.0, spread=0.0)
        self.put("plot.axes", self._curve_axes, depth=BACK)
        self.put_ground("plot")
        self.put("plot.strip", band(self.whole, -_STRIP, _STRIP, "muted", 0.3), depth=BACK + 1, hidden=True)
        self.put("plot.run", self._ball, depth=BALL)
        self.put("count", self._count, hidden=True)
        self._add_close_up()
        self.add_plot("bars", _SIDE, Window(0.45, 3.6, 0, 1.14 * self.last), hidden=True)
        self.put("bars.axes", self._bar_axes, depth=BACK)
        self.put(
            "bars.pointer", lambda d: [Dot("rate", (d.times, 0), 34, "diamond")], depth=NOTES, hidden=True
        )
        self.add_plot("rates", _LOWER, replace(self.whole, bottom=0, top=2.2 * BOOST), hidden=True)
        self.put("rates.graph", self._rates)
        self.put("race", self._race, hidden=True)

    def bottom(self, share: float) -> Window:
        """The valley, as far to each side of the minimum as this share of its place."""
        x = self.dilemma.minimum
        rise = self.objective.value((1 - share) * x) + self.drop
        return Window(
            (1 - 1.15 * share) * x, (1 + 1.15 * share) * x, -self.drop - 0.1 * rise, -self.drop + rise
        )

    def _graph(self, xs: Array) -> Array:
        return np.column_stack([xs, self.objective.values(xs)])

    def _curve_axes(self, d: Reading) -> Iterator[Shape]:
        """Without numbers: the losses run to millions, and only the shape matters."""
        yield from _axes(d.plot, "readout.loss")
        yield Text("across", Maths("x"), (d.plot.right, d.plot.bottom), 40, offset=(14, 10), colour="muted")

    def _count(self, d: Reading) -> Iterator[Shape]:
        rate = Phrase("limits.first", lr=self.run.lr)
        yield Text("rate", rate, (d.plot_box.left + 90, 192), colour="ball")
        yield from gauge("step", Phrase("readout.step"), Numeral(d.reached), (d.plot_box.left + 540, 192))

    def _ball(self, d: Reading) -> Iterator[Shape]:
        attempt = self.dilemma.attempts[d.shown]
        xs, x = attempt.xs[: d.reached + 1], float(attempt.xs[int(d.step)])
        yield Dots("visited", self._graph(np.unique(xs.round(1))), 16, colour="ball", opacity=0.75)
        if d.shown == TRIPLE and xs[-9:].min() > self.dilemma.minimum / 2:
            for start, end in pairwise(self._graph(xs[-3:])):
                yield Arrow("hop", point(start), point(end), 6, 20, colour="ball")
        runner = Runner(descend(self.objective, x, attempt.rate(x), 1))
        yield from runner.slope(d.step % 1, d.view, 0.5)
        yield from runner.ball(d.step % 1, d.view)

    def run_to(self, step: int, seconds: float, speeding: float = 1) -> Move:
        return take_steps(self, step, seconds, speeding=speeding, box=self.dials["plot_box"])

    def begin(self, index: int) -> Move:
        self.turn(shown=index, step=0.0)
        return self.fade_in("plot.run")

    def trace_route(self) -> Move:
        start = float(self.run.points[0, 0])

        def route(_: Reading, share: float) -> Iterator[Shape]:
            xs = np.linspace(start, start + share * (self.dilemma.minimum - start), 100)
            yield Line("route", self._graph(xs), 30, colour="ball", opacity=0.3)

        return grow(self, "plot.route", route, 3, depth=-1)

    def name_places(self) -> Move:
        plateau = _label("plateau", Phrase("limits.label_plateau"), (0, 0), size=48, offset=(0, 62))
        low = self.dilemma.minimum, -self.drop
        valley = _label("valley", Phrase("limits.valley"), low, size=48, offset=(0, 52))
        return self.reveal("plot.names", (plateau, valley), depth=NOTES)

    def move_aside(self) -> Move:
        return self.to(1, plot_box=_LEFT)

    def _add_close_up(self) -> None:
        runner, middle = Runner(self.run), self.dilemma.flattest
        (left, top), (right, bottom) = runner.place(middle - 4), runner.place(middle + 4)
        window = Window(left, right, 2 * bottom - top, 2 * top - bottom)
        self.add_plot("close", _CLOSE, window, hidden=True)

        def close(d: Reading) -> Iterator[Shape]:
            yield Line("border", window.outline(), 3, colour="muted")
            yield from graph(self.objective, window)
            name = Phrase("limits.magnified")
            yield Text("name", name, (window.centre[0], window.top), 40, 0.5, offset=(0, -20), colour="muted")
            below = window.centre[0], window.bottom
            yield _label("dots", Phrase("limits.dots"), below, offset=(0, -56), colour="ball")
            shorter = Phrase("limits.shorter", times=about(self.dilemma.shrinkage))
            yield _label("shorter", shorter, below, offset=(0, 56), fit=_CLOSE.width)
            yield Dots(
                "visited", self._graph(self.run.points[middle - 3 : d.reached + 1, 0]), 20, colour="ball"
            )
            yield from runner.slope(d.step, d.view, 0.4)
            yield from runner.stride(d.step)
            yield from runner.ball(d.step, d.view)

        def leaders(_: Reading) -> Iterator[Shape]:
            x, y = point(self.view.to_page((0, 0)))
            yield Line("spot", Box(x - 32, y - 32, x + 32, y + 32).outline(), 3, colour="muted")
            yield Arrow("leader", (x + 32, y - 32), (_CLOSE.left, y - 32), 3, colour="muted")

        self.put("close.run", close)
        self.put("leaders", lambda d: leaders(d) if d.plot_box == _LEFT else (), hidden=True)

    def _bar_axes(self, d: Reading) -> Iterator[Shape]:
        yield from _axes(d.bars, "limits.steps_axis")
        for times in (1, 2, 3):
            yield _label(f"tick{times}", Phrase("limits.times", times=times), (times, 0), offset=(0, 44))
        yield _label("across", Phrase("limits.rate_axis"), (2, 0), size=38, offset=(0, 96), colour="muted")

    def add_bar(self, index: int) -> Move:
        attempt = self.dilemma.attempts[index]
        x, entry = attempt.times, int(np.argmax(attempt.xs > -_STRIP))

        def bar(d: Reading) -> Iterator[Shape]:
            steps, half = d.reached if d.shown == index else attempt.arrival, 56 / d.view.scale[0]
            top, never = min(steps, 0.92 * self.last), steps > self.last - _WATCHED
            # Once every rate is tried, a bar that ends gives way to a dot on their curve.
            dotted = 0 if never else d.spread
            yield Area(
                "bar",
                Window(x - half, x + half, 0, top).outline(),
                colour="ball",
                opacity=1 - ramp(dotted, 0, 0.3),
            )
            yield Dot("end", (x, top), 28, colour="ball", opacity=dotted)
            inside = Window(x - half, x + half, entry, entry + attempt.crawling(steps))
            yield Area("strip", inside.outline(), colour="muted", tint=0.3, opacity=1 - dotted)
            if never:
                tip = (x - 1.4 * half, top - 10), (x + 1.4 * half, top - 10), (x, self.last)
                top = self.last
                yield Area("endless", np.array([*tip, tip[0]]), colour="ball")
            count = Phrase("limits.never") if never else Numeral(steps)
            yield _label("count", count, (x, top), size=46, offset=(30 * dotted, -40 - 10 * dotted))

        return self.reveal(f"bars.bar{index}", bar)

    def name_crawl(self) -> Move:
        slow = self.dilemma.attempts[SLOW]
        words = Phrase("limits.in_strip", steps=slow.crawling(slow.arrival))
        return self.reveal(
            "bars.crawl", _label("name", words, (1, slow.arrival / 2), align=0, offset=(76, 0), fit=540)
        )

    def draw_hops(self) -> Move:
        """A few steps from beside the minimum, at the rate of the dial `times`."""
        x = self.dilemma.minimum

        def hops(d: Reading, share: float) -> Iterator[Shape]:
            places = self._graph(descend(self.objective, 0.955 * x, d.times * self.run.lr, 3).points[:, 0])
            yield Dot("first", point(places[0]), 30, hollow=True, colour="ball")
            yield _label(
                "start", Phrase("limits.start"), point(places[0]), size=38, offset=(-44, 52), colour="ball"
            )
            for index, (start, end) in enumerate(pairwise(map(point, places))):
                if drawn := ramp(3 * share, index, index + 1):
                    yield Arrow(f"hop{index}", start, between(start, end, drawn), 6, 10, colour="ball")
                    yield Dot(f"end{index}", end, 22, colour="ball", opacity=ramp(drawn, 0.8, 1))
            rate = Phrase("limits.rate"), Numeral(d.times, decimals=1), Maths("times")
            *words, sign = side_by_side(rate, (x, d.plot.top), 0.5, size=48, offset=(0, -18), colour="ball")
            yield from (*words, replace(sign, offset=(sign.offset[0] - 12, -18)))

        return grow(self, "plot.hops", hops, 3)

    def show_limit(self) -> Move:
        window, limit = self.dials["bars"], self.dilemma.limit
        words = Phrase("limits.limit", limit=limit)
        name = Text("name", words, (limit, window.top), 40, 0.3, offset=(0, -18), colour="rim")
        line = replace(upright(window, limit, "rim"), width=5)
        return self.reveal("bars.limit", (band(window, limit, window.right, "rim"), line, name), depth=-1)

    def spread_bars(self) -> Move:
        return self.to(1.2, bars_box=_SIDE._replace(left=260, right=1660), spread=1.0)

    def sweep(self) -> Move:
        points = np.array([(attempt.times, attempt.arrival) for attempt in self.dilemma.sweep])

        def line(_: Reading, share: float) -> Iterator[Shape]:
            rows = np.linspace(0, share * (len(points) - 1), 100)
            parts = [np.interp(rows, np.arange(len(points)), part) for part in points.T]
            yield Line("steps", np.column_stack(parts), 7, colour="ball")

        return grow(self, "bars.sweep", line, 3.6)

    def mark_best(self) -> Move:
        best = self.dilemma.best
        at, words = (best.times, best.arrival), Phrase("limits.best", steps=about(best.arrival))
        name = _label("name", words, at, size=46, align=1, offset=(10, 62))
        return self.reveal("bars.best", (Dot("best", at, 30), name), depth=NOTES)

    def stack_over_rates(self) -> None:
        self.hide("plot.hops")
        self.turn(plot=self.whole, plot_box=_UPPER)

    def _rates(self, d: Reading) -> Iterator[Shape]:
        """The rate at each place, under the curve. The limit is drawn only where it holds."""
        window, safe, x = d.rates, self.dilemma.attempts[SWITCHED].times, self.dilemma.minimum
        high, limit = safe * d.boost, self.dilemma.limit
        yield from _axes(window, "limits.rate_name")
        xs = window.left, -_STRIP, -_STRIP, _STRIP, _STRIP, window.right
        yield Line("rate", np.column_stack([xs, (safe, safe, high, high, safe, safe)]), 7, colour="ball")
        yield _label(
            "safe",
            Phrase("limits.safe", times=safe),
            (_STRIP, safe),
            align=0,
            offset=(20, -38),
            colour="ball",
        )
        large, shown = Phrase("limits.large", boost=BOOST), ramp(d.boost, 0.9 * BOOST, BOOST)
        yield _label("large", large, (_STRIP, high), align=0, offset=(20, 10), colour="ball", opacity=shown)
        zone = Window(0.72 * x, 1.28 * x, limit, window.top)
        yield Area("zone", zone.outline(), colour="rim", opacity=0.12)
        yield _label("cap", Phrase("limits.cap"), zone.centre, colour="rim", fit=310, wrap=True)

    def make_room_for_race(self) -> Move:
        return self.to(1, plot_box=_UPPER._replace(right=1180), rates_box=_LOWER._replace(right=1180))

    def _race(self, d: Reading) -> Iterator[Shape]:
        best, left, width = about(self.dilemma.best.arrival), 1300, 520
        for row, (key, steps) in enumerate((("limits.one_rate", best), ("limits.two_rates", d.reached))):
            top = 370 + 250 * row
            yield Text(f"name{row}", Phrase(key), (left, top - 22), 46)
            yield Area(
                f"bar{row}", Box(left, top, left + width * steps / best, top + 64).outline(), colour="ball"
            )
            count = (Phrase("limits.about"), Numeral(steps), Phrase("limits.steps"))[row:]
            yield from side_by_side(count, (left, top + 120), size=50, prefix=f"count{row}", colour="ball")

    def fill_page(self) -> Move:
        return self.to(1.2, plot_box=Box(300, 200, 1620, 780))

    def name_needs(self, index: int) -> Move:
        """What the plateau asks of the rate, or the valley."""
        at = (0.96 * self.dilemma.minimum, -0.12 * self.drop) if index else (1.6 * _STRIP, 0.3 * self.drop)
        place = _label(
            "place",
            Phrase("limits.valley" if index else "limits.label_plateau"),
            at,
            size=48,
            align=index / 2,
        )
        needs = Phrase(f"limits.needs{index}")
        names = (
            place,
            replace(place, name="needs", content=needs, offset=(0, 58), colour="rim" if index else "ball"),
        )
        return self.reveal(f"plot.needs{index}", names, depth=NOTES)

    def state(self, result: Phrase) -> Move:
        return box_result(self, "result", result, Box(310, 815, 1610, 925))
