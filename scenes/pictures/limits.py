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
from gd_core.frames.shapes import Area, Arrow, Dot, Dots, Line, Shape, Tangent, Text, between, ramp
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
_CLOSE, _ABOVE = Box(1060, 260, 1820, 780), Box(330, 200, 1590, 540)
_BELOW, _CHART = Box(330, 660, 1590, 910), Box(1090, 210, 1800, 860)
_PAIR = Box(130, 260, 900, 770), Box(1020, 260, 1790, 770)
_TWINS, _WHOLE = (Box(110, 240, 770, 780), Box(1150, 240, 1810, 780)), Box(820, 380, 1100, 680)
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
        if not (crawls and capped and held and halved and found.strip_limit > RAISED):
            return None
        return found if found.changing.arrival < found.fixed.arrival / 4 else None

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
    def strip_limit(self) -> int:
        """The lowest stability limit in the strip, as a whole multiple of the first rate."""
        sharpest = max(float(self.run.objective.hessian(x)[0, 0]) for x in np.linspace(-STRIP, STRIP, 41))
        return math.floor(2 / sharpest / self.run.lr)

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
        self.add_plot("bars", _SIDE, Window(0.45, 3.6, 0, 1.27 * self.last), hidden=True)
        self.put("bars.axes", self._bar_axes, depth=BACK)
        self.put("bars.key", self._bar_key, hidden=True)
        self.add_plot("rates", _BELOW, replace(self.whole, bottom=0, top=1.1 * RAISED), hidden=True)
        self.put("rates.chosen", self._chosen)
        self.put("plot.needs", self._needs, depth=NOTES, hidden=True)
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
        yield Text("name", words, (STRIP, d.plot.top), 42, offset=(14, 48))

    def _count(self, d: Reading) -> Iterator[Shape]:
        rate = Phrase("limits.first", lr=self.run.lr)
        yield Text("rate", rate, (d.plot_box.left + 380, 192), colour="ball")
        yield from gauge("step", Phrase("readout.step"), Numeral(d.reached), (d.plot_box.left + 830, 192))

    def _trail(self, xs: Array) -> Shape:
        return Dots("visited", self._graph(np.unique(xs.round(1))), 16, colour="ball", opacity=0.75)

    def _ball(self, d: Reading) -> Iterator[Shape]:
        attempt = self.dilemma.attempts[d.shown]
        xs = attempt.xs[: d.reached + 1]
        yield self._trail(xs)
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

    def _slant(self, x: float) -> Phrase:
        return Phrase("limits.slant", slope=round(float(f"{self.objective.gradient(x)[0]:.2g}")))

    def _add_close_ups(self) -> None:
        """Steps of the first rate across the flattest spot."""
        slow, unit = self.dilemma.attempts[SLOW], -self.run.lr * self.objective.gradient(0.0)[0]
        top, bottom = self.objective.value(-4 * unit), self.objective.value(4 * unit)
        window = Window(-4 * unit, 4 * unit, 2 * bottom - top, 2 * top - bottom)
        self.add_plot("close", _CLOSE, window, hidden=True)
        self.put("close.ground", self._framed(window), depth=BACK)
        above, below = ((window.centre[0], y) for y in (window.top, window.bottom))
        names = (
            _label("name", Phrase("limits.spot"), above, size=46, offset=(0, -40)),
            _label("slope", self._slant(0), above, size=46, offset=(0, 110), colour="slope"),
            _label("dots", Phrase("limits.dots"), below, offset=(0, -70), colour="ball"),
            _label("note", Phrase("limits.magnified"), below, size=38, offset=(0, 44), colour="muted"),
        )
        self.put("close.names", names)

        def close(d: Reading) -> Iterator[Shape]:
            yield Dots("visited", self._graph(slow.xs[slow.flattest - 4 : d.reached + 1]), 20, colour="ball")
            yield from self._hop(slow, d)

        self.put("close.run", close)
        start, tail = point(self._graph(slow.xs[:1])[0]), (slow.xs[0] + 7, 0.23 * self.drop)
        steep = Phrase("limits.at_start", slope=-about(-float(self.run.gradients[0, 0])))
        marks = (
            Arrow("leader", tail, start, 4, 12, colour="slope"),
            _label("slope", steep, tail, align=0, offset=(12, -4), colour="slope"),
            _label("name", Phrase("limits.spot"), (0, 0), offset=(0, 60)),
        )
        self.put("plot.spot", marks, hidden=True)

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
        note = _label("note", Phrase("limits.alike"), (960, 900), size=38, colour="muted")
        self.put("leaders", (*leaders, note), hidden=True)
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
                Tangent("tangent", (x, y), slope, 220),
                Dot("start", (x, y), 30, hollow=True, colour="ball"),
                _label("slope", self._slant(x), (x, y), offset=(-40, 60), colour="slope"),
            )
            self.put(f"{name}.ground", marks, depth=BACK)

    def leap(self, twin: str) -> Move:
        """One step at the large rate, and the slope where it lands."""
        x = self.twins[twin]
        run = descend(self.objective, x, RAISED * self.run.lr, 1)
        runner, landing = Runner(run), float(run.points[1, 0])
        start, turn, end = runner.place(0), runner.stride_end(0), runner.place(1)
        stride = Phrase("limits.stride", times=RAISED)

        def step(d: Reading, share: float) -> Iterator[Shape]:
            window, named = d.view.window, ramp(share, 0.8, 1)
            yield Arrow("step", start, between(start, turn, ramp(share, 0.1, 0.5)), 8, colour="ball")
            yield Line("hop", (turn, end), 4, dashed=True, colour="ball", opacity=ramp(share, 0.5, 0.6))
            yield from runner.ball(share, d.view)
            below = window.centre[0], window.bottom
            yield _label("stride", stride, below, size=46, offset=(0, 50), colour="ball")
            offset = (0, 58) if twin == "flat" else (96, 62)
            yield _label("landed", self._slant(landing), end, offset=offset, colour="slope", opacity=named)

        return grow(self, f"{twin}.leap", step, 3, depth=BALL)

    def _bar_axes(self, d: Reading) -> Iterator[Shape]:
        yield from _axes(d.bars, Phrase("limits.steps_axis"))
        words = Phrase("limits.rate_axis")
        yield _label("across", words, (d.bars.centre[0], 0), size=38, offset=(0, 96), colour="muted")

    def _bar_key(self, d: Reading) -> Iterator[Shape]:
        for key, opacity, share in (("grey", 0.3, 0.06), ("dark", 1, 0.48)):
            at, words = (d.bars.left + share * d.bars.width, 0.96 * d.bars.top), Phrase(f"limits.{key}")
            yield Dot(key, at, 30, "square", colour="muted", opacity=opacity)
            yield _label(f"{key} name", words, at, size=38, align=0, offset=(28, 0), colour="muted")

    def _bar(self, attempt: Attempt, x: float, steps: int) -> Iterator[Shape]:
        half, top, never = 0.3, min(steps, 0.92 * self.last), steps > self.last - _WATCHED
        yield Area("bar", Window(x - half, x + half, 0, top).outline(), colour="muted")
        inside = Window(x - half, x + half, 0, attempt.crawling(steps))
        yield Area("strip", inside.outline(), colour="muted", tint=0.3)
        if never:
            tip = (x - 1.4 * half, top - 10), (x + 1.4 * half, top - 10), (x, self.last)
            top = self.last
            yield Area("endless", np.array([*tip, tip[0]]), colour="muted")
        count, bold = Phrase("limits.never") if never else Numeral(steps), bool(attempt.raised)
        label = partial(_label, colour="ball" if bold else "ink")
        yield label("count", count, (x, top), size=60 if bold else 44, offset=(0, -40))
        name = Phrase("limits.changing_name") if bold else Phrase("limits.times", times=attempt.times)
        yield label(f"rate {attempt.times}", name, (x, 0), size=38 if bold else 42, offset=(0, 44), bold=bold)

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
            name("rest", rest, (1, (inside + slow.arrival) / 2)),
        )
        return self.reveal("bars.crawl", names)

    def _add_valleys(self) -> None:
        x = self.dilemma.minimum
        rise = self.objective.value(0.945 * x) + self.drop
        self.valley = window = Window(0.935 * x, 1.065 * x, -self.drop - 0.06 * rise, -self.drop + rise)
        for index, box, key in zip((DOUBLE, TRIPLE), _PAIR, ("under", "over"), strict=True):
            name, times = f"valley{index}", self.dilemma.attempts[index].times
            self.add_plot(name, box, self.whole, hidden=True)
            words = Phrase(f"limits.{key}", times=times)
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
        law = Phrase("limits.law", times=self.dilemma.limit)
        return self.reveal("law", _label("law", law, (960, 880), size=48, colour="rim"))

    def stack(self) -> Move:
        """Bring in the curve with the rate plotted under it."""
        self.turn(plot_box=_ABOVE, plot=replace(self.whole, bottom=-1.12 * self.drop))
        name = _label("name", Phrase("limits.valley"), (self.dilemma.minimum, -self.drop), offset=(0, -64))
        self.put("plot.valley", name)
        return self.fade_in("plot", "plot.strip", "rates")

    def _chosen(self, d: Reading) -> Iterator[Shape]:
        window, low = d.rates, self.dilemma.changing.times
        yield from _axes(window, Phrase("limits.rate_axis"))
        xs = np.repeat([window.left, -STRIP, STRIP, window.right], 2)
        points = np.column_stack([xs, [0, low, low, d.raised, d.raised, low, low, 0]])
        yield Area("under", np.vstack([points, points[:1]]), colour="ball", opacity=0.25)
        yield Line("rate", points[1:-1], 7, colour="ball")
        name = partial(_label, size=46, colour="ball")
        small = Phrase("limits.capped", times=low)
        yield name("low", small, (window.right, low), align=1, offset=(0, -44))
        yield name("before", Phrase("limits.times", times=low), (window.left / 2, low), offset=(0, -44))
        words, shown = Phrase("limits.large", times=round(d.raised)), ramp(d.raised, 5 * low, 7 * low)
        yield name("high", words, (STRIP, d.raised), align=0, offset=(18, 44), opacity=shown)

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
        yield self._trail(self.dilemma.changing.xs[: d.reached + 1])
        for row, (name, attempt) in enumerate(self.racers.items()):
            style, x = _RACERS[name], float(attempt.xs[int(d.step)])
            runner = Runner(descend(self.objective, x, attempt.rate(x), 1), style=style)
            yield from runner.slope(d.step % 1, d.view, 0.4)
            at = runner.place(1) if d.step % 1 >= LANDED else runner.place(0)
            # The first is larger, so that it shows behind the second.
            yield Dot(name, at, 36 if row else 54, style.marker, colour=style.colour)
            words = Phrase(f"limits.{name}", times=round(attempt.rate(x) / self.run.lr, 1))
            at, offset = (14, d.plot.top), (50, 96 + 54 * row)
            yield _label(f"rate{row}", words, at, align=0, offset=offset, colour=style.colour, fit=320)

    def _progress(self, name: str, d: Reading) -> Iterator[Shape]:
        """A racer's loss at each step so far, and its count once it has settled."""
        attempt, (colour, marker) = self.racers[name], _RACERS[name]
        steps = min(d.reached, attempt.arrival)
        points = np.column_stack([np.arange(steps + 1), self.objective.values(attempt.xs[: steps + 1])])
        # The fixed rate's marks are wider, so that they show behind the other's.
        width, size = (13, 34) if name == "fixed" else (6, 24)
        if steps:
            yield Line("path", points, width, colour=colour)
        yield Dot("now", point(points[-1]), size, marker, colour=colour)
        if steps == attempt.arrival:
            beside = partial(_label, at=(steps, -self.drop), align=0, colour=colour, fit=190)
            yield beside("name", Phrase(f"limits.{name}_name"), offset=(36, -50))
            yield beside("count", Phrase("limits.settled", steps=steps), offset=(36, 0))
        if shown := (name == "fixed") * ramp(steps, 0.4 * attempt.leaves, 0.6 * attempt.leaves):
            at = 0.55 * attempt.leaves, 0
            yield _label("level", Phrase("limits.grey"), at, offset=(0, -48), opacity=shown)

    def _needs(self, _: Reading) -> Iterator[Shape]:
        need, low = partial(_label, size=44, colour="ball"), (self.dilemma.minimum, -self.drop)
        small = Phrase("limits.small", times=self.dilemma.changing.times)
        yield need("plateau", Phrase("limits.large", times=RAISED), (STRIP, 0), align=0, offset=(16, -44))
        yield need("valley", small, low, align=1, offset=(60, 54))
        yield Dot("bottom", low, 36, colour="ball")
