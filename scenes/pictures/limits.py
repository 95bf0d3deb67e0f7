"""A plateau before a sharply curved valley, beside the steps that each learning rate needs to settle."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import pairwise
from typing import Self

import numpy as np

from gd_core import Trace, descend
from gd_core.facts import features, first_step_staying
from gd_core.frames import LANDED, Runner, Style, graph
from gd_core.frames.shapes import Area, Arrow, Dot, Dots, Line, Shape, Text, between, ramp
from gd_core.frames.text import Maths, Numeral, Phrase
from gd_core.geometry import Array, Box, Viewport, Window, point
from gd_video import CurveBoard
from gd_video.picture import (
    BACK,
    BALL,
    NOTES,
    Move,
    Reading,
    about,
    band,
    gauge,
    grow,
    take_steps,
)

SLOW, DOUBLE, TRIPLE = range(3)
#: How near the minimum a settled ball stays, and the multiple of the first rate that is used in the strip.
NEAR, RAISED = 0.1, 20.0
#: How far the shaded plateau reaches to each side of 0.
STRIP = 2
# For how many steps a settled ball is watched, and the unit of the loss axis.
_WATCHED, _MILLION = 100, 1e6
_MIDDLE, _LEFT, _SIDE = Box(400, 210, 1520, 860), Box(170, 210, 900, 860), Box(1040, 210, 1820, 810)
_CLOSE, _ABOVE = Box(1060, 260, 1820, 700), Box(330, 200, 1590, 500)
_BELOW, _CHART = Box(330, 620, 1590, 920), Box(1090, 210, 1800, 860)
_PAIR = Box(130, 260, 900, 770), Box(1020, 260, 1790, 770)
_TWINS, _WHOLE = (Box(110, 260, 770, 800), Box(1150, 260, 1810, 800)), Box(820, 380, 1100, 680)
_RACERS = {"fixed": Style("ink", "diamond"), "changing": Style("ball", "circle")}
_label = partial(Text, size=42, align=0.5, middle=True)


@dataclass(frozen=True)
class Attempt:
    """Descent from the start of a run at `times` its rate, or `raised` times in the flattest strip."""

    run: Trace
    minimum: float
    times: float
    raised: float = 0

    def rate(self, x: float) -> float:
        return self.run.lr * (self.raised if self.raised and abs(x) < STRIP else self.times)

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
    def flattest(self) -> int:
        """The step at which it is nearest to 0."""
        return int(np.abs(self.xs).argmin())

    @property
    def leaves(self) -> int:
        """The first step beyond the strip."""
        return int(np.argmax(self.xs > STRIP))

    def crawling(self, step: int) -> int:
        """How many of the steps so far began in the strip."""
        return int((np.abs(self.xs[:step]) < STRIP).sum())


@dataclass(frozen=True)
class Dilemma:
    """A run over a plateau at 0 to a minimum, tried again at multiples of its rate."""

    run: Trace
    minimum: float

    @classmethod
    def of(cls, run: Trace) -> Self | None:
        start, end = run.points[[0, -1], 0].tolist()
        places = features(run.objective, start, 1.3 * end) if start < -STRIP and end > STRIP else []
        if [place.kind for place in places] != ["plateau", "minimum"] or places[0].x:
            return None
        found = cls(run, places[1].x)
        slow, double, triple = found.attempts
        crawls = slow.arrival < run.steps and slow.crawling(slow.arrival) > 0.9 * slow.arrival
        capped = double.times < found.limit < triple.times and triple.leaves < double.leaves
        held = triple.leaves > 0 and triple.xs[triple.leaves :].min() > STRIP
        halved = abs(double.arrival / slow.arrival - 0.5) < 0.05
        if not (crawls and capped and held and halved):
            return None
        wins = found.changing.arrival < found.fixed.arrival / 4
        return found if wins and found.strip_limit > RAISED else None

    @cached_property
    def attempts(self) -> list[Attempt]:
        return [Attempt(self.run, self.minimum, times) for times in (1, 2, 3)]

    @property
    def curvature(self) -> float:
        return float(self.run.objective.hessian(self.minimum)[0, 0])

    @property
    def limit(self) -> float:
        """The valley's stability limit, as a multiple of the first rate."""
        return 2 / self.curvature / self.run.lr

    @property
    def strip_limit(self) -> float:
        """The same limit where the strip is most curved, which is at an edge."""
        return 2 / max(abs(float(self.run.objective.hessian(x)[0, 0])) for x in (-STRIP, STRIP)) / self.run.lr

    @property
    def shrinkage(self) -> float:
        """How many times steeper the start is than the flattest spot."""
        return float(self.run.gradients[0, 0] / self.run.objective.gradient(0.0)[0])

    @cached_property
    def fixed(self) -> Attempt:
        """The largest rate under the limit that has one decimal."""
        return Attempt(self.run, self.minimum, math.floor(10 * self.limit) / 10)

    @cached_property
    def changing(self) -> Attempt:
        return replace(self.attempts[DOUBLE], raised=RAISED)


def _axes(window: Window, name: Phrase) -> Iterator[Shape]:
    top, corner = (window.left, window.top), (window.left, window.bottom)
    yield Line("border", (top, corner, (window.right, window.bottom)), 2, colour="muted")
    yield Text("up", name, top, 38, offset=(-30, -18), colour="muted")


def _loss_axes(window: Window, across: Maths | Phrase, ticks: Iterable[int]) -> Iterator[Shape]:
    yield from _axes(window, Phrase("limits.millions"))
    tick = partial(_label, size=36, colour="muted")
    for y in (0, -0.5, -1):
        yield tick(f"loss{y}", Numeral(y), (window.left, y * _MILLION), align=1, offset=(-14, 0))
    for x in ticks:
        yield tick(f"tick{x}", Numeral(x), (x, window.bottom), offset=(0, 30))
    yield tick("across", across, (window.right, window.bottom), align=1, offset=(0, -28))


class LimitsBoard(CurveBoard):
    """The dial `shown` picks the attempt under way (−1 for none). `raised` is the rate in the strip."""

    def __init__(self, dilemma: Dilemma) -> None:
        self.dilemma, x, f = dilemma, dilemma.minimum, dilemma.run.objective
        self.drop = drop = -f.value(x)
        window = 1.4 * dilemma.run.points[0, 0], 1.4 * x, -1.22 * drop, 0.36 * drop
        self.whole = Window(*window)
        self.racers = {"fixed": dilemma.fixed, "changing": dilemma.changing}
        super().__init__(dilemma.run, window=window, box=_MIDDLE, readouts=False)

    def compose(self) -> None:
        self.add_dials(shown=SLOW, raised=self.dilemma.changing.times)
        ticks = 0, round(self.dilemma.minimum)
        self.put("plot.axes", lambda d: _loss_axes(d.plot, Maths("x"), ticks), depth=BACK)
        self.put_ground("plot")
        self.put("plot.strip", self._strip, depth=BACK + 1, hidden=True)
        self.put("plot.run", self._ball, depth=BALL)
        self.put("count", self._count, hidden=True)
        self._add_close_ups()
        self._add_valleys()
        self._add_twins()
        self.add_plot("bars", _SIDE, Window(0.45, 3.6, 0, 1.2 * self.last), hidden=True)
        self.put("bars.axes", self._bar_axes, depth=BACK)
        self.put("bars.key", self._bar_key, hidden=True)
        self.add_plot("rates", _BELOW, replace(self.whole, bottom=0, top=1.5 * RAISED), hidden=True)
        self.put("rates.chosen", self._chosen)
        self.put("plot.needs", self._needs, depth=NOTES, hidden=True)
        self.put("rates.limits", self._limits, hidden=True)
        self.put("plot.racers", self._racers, depth=BALL, hidden=True)
        self.add_plot("race", _CHART, self._chart_for("changing"), hidden=True)
        self.put("race.axes", self._race_axes, depth=BACK)
        for name in self.racers:
            self.put(f"race.{name}", partial(self._progress, name))

    def _graph(self, xs: Array) -> Array:
        return np.column_stack([xs, self.objective.values(xs)])

    def _strip(self, d: Reading) -> Iterator[Shape]:
        yield band(d.plot, -STRIP, STRIP, "muted", 0.3)
        words = Phrase("limits.label_plateau")
        yield Text("name", words, (STRIP, d.plot.top), 42, offset=(14, 34))

    def _count(self, d: Reading) -> Iterator[Shape]:
        rate = Phrase("limits.first", lr=self.run.lr)
        yield Text("rate", rate, (d.plot_box.left + 260, 192), colour="ball")
        yield from gauge("step", Phrase("readout.step"), Numeral(d.reached), (d.plot_box.left + 770, 192))

    def _ball(self, d: Reading) -> Iterator[Shape]:
        attempt = self.dilemma.attempts[d.shown]
        xs = attempt.xs[: d.reached + 1]
        yield Dots("visited", self._graph(np.unique(xs.round(1))), 16, colour="ball", opacity=0.75)
        if attempt.times > self.dilemma.limit and xs[-9:].min() > self.dilemma.minimum / 2:
            for start, end in pairwise(self._graph(xs[-3:])):
                yield Arrow("hop", point(start), point(end), 6, 20, colour="ball")
        yield from self._hop(attempt, d)

    def _hop(self, attempt: Attempt, d: Reading) -> Iterator[Shape]:
        x = float(attempt.xs[int(d.step)])
        runner = Runner(descend(self.objective, x, attempt.rate(x), 1))
        yield from runner.slope(d.step % 1, d.view, 0.5)
        yield from runner.ball(d.step % 1, d.view)

    def run_to(self, step: int, seconds: float, speeding: float = 1) -> Move:
        box = self.dials["plot_box"]
        return take_steps(self, step, seconds, speeding=speeding, box=box if box == _LEFT else _CHART)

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
        return self.to(1.2, plot_box=_LEFT)

    def _framed(self, window: Window) -> tuple[Shape, ...]:
        return Line("border", window.outline(), 3, colour="muted"), *graph(self.objective, window)

    def _stride(self, x: float, times: float) -> tuple[Phrase, Phrase]:
        """The slope at x, and the length of the step from there."""
        slope = self.objective.gradient(x)[0]
        slant = Phrase("limits.slant", slope=round(float(f"{slope:.2g}")))
        return slant, Phrase("limits.length", length=abs(times * self.run.lr * slope))

    def _add_close_ups(self) -> None:
        """Steps of the first rate across the flattest spot."""
        slow, unit = self.dilemma.attempts[SLOW], -self.run.lr * self.objective.gradient(0.0)[0]
        top, bottom = self.objective.value(-4 * unit), self.objective.value(4 * unit)
        window = Window(-4 * unit, 4 * unit, 2 * bottom - top, 2 * top - bottom)
        self.add_plot("close", _CLOSE, window, hidden=True)
        self.put("close.ground", self._framed(window), depth=BACK)
        above, words = (window.centre[0], window.top), Phrase("limits.magnified")
        self.put("close.name", _label("name", words, above, size=40, offset=(0, 44), colour="muted"))

        def close(d: Reading) -> Iterator[Shape]:
            below = d.close.centre[0], d.close.bottom
            yield _label("dots", Phrase("limits.dots"), below, offset=(0, -46), colour="ball")
            for side, key, x in ((-1, "at_start", slow.xs[0]), (1, "here", 0.0)):
                lines = Phrase(f"limits.{key}"), *self._stride(float(x), 1)
                for row, (words, colour) in enumerate(zip(lines, ("ink", "slope", "ball"), strict=True)):
                    offset = 200 * side, 52 + 60 * row
                    yield _label(f"{key}{row}", words, below, size=46, offset=offset, colour=colour)
            yield Dots("visited", self._graph(slow.xs[slow.flattest - 4 : d.reached + 1]), 20, colour="ball")
            yield from self._hop(slow, d)

        self.put("close.run", close)
        leader = Line("leader", ((0, -0.06 * self.drop), (0, -0.25 * self.drop)), 3, colour="muted")
        spot = _label("name", Phrase("limits.spot"), (0, -0.32 * self.drop), size=38, colour="muted")
        self.put("plot.spot", (leader, spot, Dot("spot", (0, 0), 22, colour="ball")), hidden=True)

    def _add_twins(self) -> None:
        """Close-ups at one scale of the flattest spot, and of the place in the valley with the same slope."""
        f, dilemma = self.objective, self.dilemma
        slope = float(f.gradient(0.0)[0])
        # The minimum is known only to a few digits, which show at this scale.
        aside = (slope - float(f.gradient(dilemma.minimum)[0])) / dilemma.curvature
        self.twins = {"flat": 0.0, "bent": dilemma.minimum + aside}
        stride = -RAISED * self.run.lr * slope
        rise = dilemma.curvature / 2 * stride**2
        self.add_plot("whole", _WHOLE, self.whole, hidden=True)
        spots = Dots("spots", self._graph(np.array([*self.twins.values()])), 24, colour="ball")
        self.put("whole.ground", (*graph(f, self.whole), spots))
        places = Viewport(_WHOLE, self.whole).to_page(spots.points)
        leaders = (
            Arrow("leader", point(at), (edge, at[1] + 60), 4, colour="muted")
            for at, edge in zip(places, (_TWINS[0].right, _TWINS[1].left), strict=True)
        )
        self.put("leaders", leaders, hidden=True)
        for (name, x), box in zip(self.twins.items(), _TWINS, strict=True):
            y = f.value(x)
            window = Window(x - 0.75 * stride, x + 1.9 * stride, y - 0.4 * rise, y + 1.15 * rise)
            self.add_plot(name, box, window, hidden=True)
            top = window.centre[0], window.top
            bend = Phrase("limits.bend", curvature=round(float(f"{f.hessian(x)[0, 0]:.2g}")))
            marks = (
                *self._framed(window),
                _label("name", Phrase(f"limits.{name}"), top, size=46, offset=(0, -40)),
                _label("bend", bend, top, size=46, offset=(-100, 50), colour="rim"),
                Dot("start", (x, y), 30, hollow=True, colour="ball"),
                _label("slope", self._stride(x, RAISED)[0], (x, y), offset=(-40, 60), colour="slope"),
            )
            self.put(f"{name}.ground", marks, depth=BACK)

    def leap(self, twin: str) -> Move:
        """One step at the large rate, and the slope where it lands."""
        x = self.twins[twin]
        run = descend(self.objective, x, RAISED * self.run.lr, 1)
        runner, landing = Runner(run), float(run.points[1, 0])
        stride = Phrase("limits.stride", times=RAISED, length=float(f"{landing - x:.2g}"))

        def step(d: Reading, share: float) -> Iterator[Shape]:
            window, named, end = d.view.window, ramp(share, 0.8, 1), runner.place(1)
            if share < 1:
                yield from runner.slope(share, d.view, 0.5)
            yield from runner.stride(share)
            yield from runner.ball(share, d.view)
            yield Arrow("hop", runner.place(0), end, 7, 22, colour="ball", opacity=named)
            below = window.centre[0], window.bottom
            yield _label("stride", stride, below, size=46, offset=(0, 50), colour="ball")
            words, offset = self._stride(landing, RAISED)[0], (0, 52) if twin == "flat" else (76, 62)
            yield _label("landed", words, end, offset=offset, colour="slope", opacity=named)

        return grow(self, f"{twin}.leap", step, 3, depth=BALL)

    def _bar_axes(self, d: Reading) -> Iterator[Shape]:
        yield from _axes(d.bars, Phrase("limits.steps_axis"))
        words = Phrase("limits.rate_axis", lr=self.run.lr)
        yield _label("across", words, (d.bars.centre[0], 0), size=38, offset=(0, 96), colour="muted")

    def _bar_key(self, d: Reading) -> Iterator[Shape]:
        at = d.bars.left + 0.06 * d.bars.width, 0.95 * d.bars.top
        yield Dot("grey", at, 30, "square", colour="muted", opacity=0.3)
        yield _label("name", Phrase("limits.grey"), at, size=38, align=0, offset=(28, 0), colour="muted")

    def _bar(self, attempt: Attempt, x: float, steps: int) -> Iterator[Shape]:
        half, top, never = 0.3, min(steps, 0.92 * self.last), steps > self.last - _WATCHED
        yield Area("bar", Window(x - half, x + half, 0, top).outline(), colour="ball")
        inside = Window(x - half, x + half, 0, attempt.crawling(steps))
        yield Area("strip", inside.outline(), colour="muted", tint=0.3)
        if never:
            tip = (x - 1.4 * half, top - 10), (x + 1.4 * half, top - 10), (x, self.last)
            top = self.last
            yield Area("endless", np.array([*tip, tip[0]]), colour="ball")
        count, bold = Phrase("limits.never") if never else Numeral(steps), bool(attempt.raised)
        yield _label("count", count, (x, top), size=60 if bold else 44, offset=(0, -40))
        name = Phrase("limits.both") if bold else Phrase("limits.times", times=attempt.times)
        yield _label(
            f"rate {attempt.times}", name, (x, 0), size=38 if bold else 42, offset=(0, 44), bold=bold
        )

    def add_bar(self, index: int) -> Move:
        """The bar of an attempt, which grows as it runs. A place is left for the best fixed rate."""
        attempt, x = self.dilemma.attempts[index], (1, 2, 4)[index]

        def bar(d: Reading) -> Iterator[Shape]:
            running = d.shown == index
            place = x - (index == TRIPLE) * running
            return self._bar(attempt, place, d.reached if running else attempt.arrival)

        return self.reveal(f"bars.bar{index}", bar)

    def add_racers(self) -> Move:
        def bars(_: Reading, share: float) -> Iterator[Shape]:
            for x, attempt in zip((3, 5.35), self.racers.values(), strict=True):
                yield from self._bar(attempt, x, round(share * attempt.arrival))

        return grow(self, "bars.racers", bars, 2.4)

    def name_crawl(self) -> Move:
        slow = self.dilemma.attempts[SLOW]
        inside, name = slow.crawling(slow.arrival), partial(_label, align=0, offset=(92, 0), fit=540)
        rest = Phrase("limits.elsewhere", steps=slow.arrival - inside)
        names = (
            name("strip", Phrase("limits.in_strip", steps=inside), (1, inside / 2)),
            name("rest", rest, (1, (inside + slow.arrival) / 2), colour="ball"),
        )
        return self.reveal("bars.crawl", names)

    def _add_valleys(self) -> None:
        x = self.dilemma.minimum
        rise = self.objective.value(0.945 * x) + self.drop
        self.valley = window = Window(0.935 * x, 1.065 * x, -self.drop - 0.06 * rise, -self.drop + rise)
        for index, box, key in zip((DOUBLE, TRIPLE), _PAIR, ("under", "over"), strict=True):
            name, times = f"valley{index}", self.dilemma.attempts[index].times
            self.add_plot(name, box, self.whole, hidden=True)
            words = Phrase(f"limits.{key}", times=times, lr=round(times * self.run.lr, 12))
            marks = [_label("rate", words, (x, window.top), size=46, offset=(0, -40), colour="ball")]
            for tick in range(round(x) - 2, round(x) + 3, 2):
                at = tick, window.bottom
                marks.append(_label(f"x{tick}", Numeral(tick), at, size=36, offset=(0, 30), colour="muted"))
            self.put(f"{name}.ground", lambda d: self._framed(d.view.window), depth=BACK)
            self.put(f"{name}.names", marks, hidden=True)

    def close_in(self) -> Move:
        return self.to(1.8, valley1=self.valley, valley2=self.valley)

    def draw_hops(self, index: int) -> Move:
        """A few steps from beside the minimum, at the rate of this attempt."""
        lr = self.dilemma.attempts[index].times * self.run.lr
        places = self._graph(descend(self.objective, 0.975 * self.dilemma.minimum, lr, 2).points[:, 0])

        def hops(_: Reading, share: float) -> Iterator[Shape]:
            first = point(places[0])
            yield Dot("first", first, 30, hollow=True, colour="ball")
            yield _label("start", Phrase("limits.start"), first, size=38, offset=(-72, 24), colour="ball")
            for hop, (start, end) in enumerate(pairwise(map(point, places))):
                if drawn := ramp(2 * share, hop, hop + 1):
                    yield Arrow(f"hop{hop}", start, between(start, end, drawn), 6, 10, colour="ball")
                    yield Dot(f"end{hop}", end, 22, colour="ball", opacity=ramp(drawn, 0.8, 1))

        return grow(self, f"valley{index}.hops", hops, 2.4)

    def write_limit(self) -> Move:
        curvature, limit = about(self.dilemma.curvature), self.dilemma.limit * self.run.lr
        law = Phrase("limits.law", curvature=curvature, lr=limit, times=self.dilemma.limit)
        return self.reveal("law", _label("law", law, (960, 880), size=48, colour="rim"))

    def stack(self) -> Move:
        """Bring in the curve with the rate plotted under it."""
        self.turn(plot_box=_ABOVE, plot=replace(self.whole, bottom=-1.12 * self.drop))
        return self.fade_in("plot", "plot.strip", "rates")

    def _chosen(self, d: Reading) -> Iterator[Shape]:
        window, low = d.rates, self.dilemma.changing.times
        yield from _axes(window, Phrase("limits.rate_axis", lr=self.run.lr))
        xs = np.repeat([window.left, -STRIP, STRIP, window.right], 2)
        points = np.column_stack([xs, [0, low, low, d.raised, d.raised, low, low, 0]])
        yield Area("under", np.vstack([points, points[:1]]), colour="ball", opacity=0.25)
        yield Line("rate", points[1:-1], 7, colour="ball")
        name = partial(_label, size=46, colour="ball")
        yield name("low", Phrase("limits.times", times=low), (window.left / 2, low), offset=(0, -40))
        words, shown = Phrase("limits.large", times=round(d.raised)), ramp(d.raised, 4 * low, 6 * low)
        yield name("high", words, (STRIP, d.raised), align=0, offset=(18, 44), opacity=shown)

    def _limits(self, _: Reading) -> Iterator[Shape]:
        """Two over the largest curvature, on the plateau and at the minimum."""
        dilemma = self.dilemma
        for x, limit, key in ((0, dilemma.strip_limit, "limit0"), (dilemma.minimum, dilemma.limit, "limit1")):
            yield Line(key, ((x - STRIP, limit), (x + STRIP, limit)), 9, colour="rim")
            words = Phrase(f"limits.{key}", curvature=round(2 / limit / self.run.lr), limit=limit)
            offset = (-300, -44) if x else (50, 0)
            yield _label(f"{key} name", words, (x, limit), align=0, offset=offset, colour="rim")

    def line_up(self) -> Move:
        self.turn(step=0.0, shown=-1, plot_box=_LEFT, plot=self.whole)
        self.turn(bars=replace(self.dials["bars"], right=6.0))
        return self.fade_in("plot", "plot.racers", "race")

    def _chart_for(self, name: str) -> Window:
        last = self.racers[name].arrival
        return replace(self.whole, left=-0.02 * last, right=1.45 * last)

    def _race_axes(self, d: Reading) -> Iterator[Shape]:
        right = int(d.race.right)
        return _loss_axes(d.race, Phrase("readout.step"), range(0, right, 100 if right < 600 else 500))

    def lengthen_chart(self) -> Move:
        return self.to(1.2, race=self._chart_for("fixed"))

    def race_to(self, step: int, seconds: float) -> Move:
        return take_steps(self, step, seconds, box=_CHART)

    def _racers(self, d: Reading) -> Iterator[Shape]:
        for row, (name, attempt) in enumerate(self.racers.items()):
            style, x = _RACERS[name], float(attempt.xs[int(d.step)])
            runner = Runner(descend(self.objective, x, attempt.rate(x), 1), style=style)
            yield from runner.slope(d.step % 1, d.view, 0.4)
            # The first is larger, so that it shows behind the second.
            at = runner.place(1) if d.step % 1 >= LANDED else runner.place(0)
            yield Dot(name, at, 36 if row else 48, style.marker, colour=style.colour)
            words = Phrase(f"limits.{name}", times=round(attempt.rate(x) / self.run.lr, 1))
            at, offset = (14, d.plot.top), (50, 96 + 54 * row)
            yield _label(f"rate{row}", words, at, align=0, offset=offset, colour=style.colour, fit=320)

    def _progress(self, name: str, d: Reading) -> Iterator[Shape]:
        """A racer's loss at each step so far, and its count once it has settled."""
        attempt, (colour, marker) = self.racers[name], _RACERS[name]
        steps = min(d.reached, attempt.arrival)
        points = np.column_stack([np.arange(steps + 1), self.objective.values(attempt.xs[: steps + 1])])
        if steps:
            yield Line("path", points, 7, colour=colour)
        yield Dot("now", point(points[-1]), 30, marker, colour=colour)
        if steps == attempt.arrival:
            words, at = Phrase("limits.settled", steps=steps), (steps, -self.drop)
            yield _label("count", words, at, align=0, offset=(24, 0), colour=colour, fit=190)

    def _needs(self, _: Reading) -> Iterator[Shape]:
        need, low = partial(_label, size=44, colour="ball"), (self.dilemma.minimum, -self.drop)
        small = Phrase("limits.small", times=self.dilemma.changing.times)
        yield need("plateau", Phrase("limits.large", times=RAISED), (STRIP, 0), align=0, offset=(16, -44))
        yield need("valley", small, low, align=1, offset=(20, 50))
        yield Dot("bottom", low, 36, colour="ball")
