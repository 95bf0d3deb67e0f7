"""A plateau before a sharply curved valley, beside the steps that each learning rate needs to settle."""

import math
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
    gauge,
    grow,
    take_steps,
)

SLOW, DOUBLE, TRIPLE = range(3)
#: How near the minimum a settled ball stays, and the multiple of the first rate that is used in the strip.
NEAR, RAISED = 0.1, 20.0
# How far the flattest strip reaches to each side of 0, and for how many steps a settled ball is watched.
_STRIP, _WATCHED = 2, 100
_MIDDLE, _LEFT, _SIDE = Box(400, 210, 1520, 880), Box(130, 210, 930, 880), Box(1060, 210, 1820, 810)
_CLOSE, _ABOVE = Box(1060, 260, 1820, 700), Box(330, 200, 1590, 580)
_BELOW = Box(330, 690, 1590, 900)
_PAIR = Box(130, 240, 900, 730), Box(1020, 240, 1790, 730)
_LANES = {"fixed": Box(130, 230, 720, 510), "changing": Box(130, 620, 720, 900)}
_CHART = Box(900, 230, 1800, 820)
_COLOURS = {"fixed": "ink", "changing": "ball"}
_label = partial(Text, size=42, align=0.5, middle=True)


@dataclass(frozen=True)
class Attempt:
    """Descent from the start of a run at `times` its rate, or `raised` times in the flattest strip."""

    run: Trace
    minimum: float
    times: float
    raised: float = 0

    def rate(self, x: float) -> float:
        return self.run.lr * (self.raised if self.raised and abs(x) < _STRIP else self.times)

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
        slow, double, triple = found.attempts
        crawls = slow.arrival < run.steps and slow.crawling(slow.arrival) > 0.9 * slow.arrival
        capped = double.times < found.limit < triple.times and triple.leaves < double.leaves
        held = triple.leaves > 0 and triple.xs[triple.leaves :].min() > _STRIP
        halved = abs(double.arrival / slow.arrival - 0.5) < 0.05
        if not (crawls and capped and held and halved):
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


class LimitsBoard(CurveBoard):
    """The dial `shown` picks the attempt under way, and `raised` is the rate drawn under the strip."""

    def __init__(self, dilemma: Dilemma) -> None:
        self.dilemma, x, f = dilemma, dilemma.minimum, dilemma.run.objective
        self.drop = drop = -f.value(x)
        window = 1.4 * dilemma.run.points[0, 0], 1.4 * x, -1.22 * drop, 0.36 * drop
        self.whole = Window(*window)
        self.racers = {"fixed": dilemma.fixed, "changing": dilemma.changing}
        super().__init__(dilemma.run, window=window, box=_MIDDLE, readouts=False)

    def compose(self) -> None:
        self.add_dials(shown=SLOW, raised=self.dilemma.changing.times)
        self.put("plot.axes", self._curve_axes, depth=BACK)
        self.put_ground("plot")
        self.put("plot.strip", self._strip, depth=BACK + 1, hidden=True)
        self.put("plot.run", lambda d: self._ball(self.dilemma.attempts[d.shown], d), depth=BALL)
        self.put("count", self._count, hidden=True)
        self._add_close_ups()
        self._add_valleys()
        self._add_twins()
        self.add_plot("bars", _SIDE, Window(0.45, 3.6, 0, 1.14 * self.last), hidden=True)
        self.put("bars.axes", self._bar_axes, depth=BACK)
        self.add_plot("rates", _BELOW, replace(self.whole, bottom=0, top=1.1 * RAISED), hidden=True)
        self.put("rates.chosen", self._chosen)
        self.put("plot.needs", self._needs, depth=NOTES, hidden=True)
        for name, attempt in self.racers.items():
            self.add_plot(name, _LANES[name], self.whole, hidden=True)
            strip = band(self.whole, -_STRIP, _STRIP, "muted", 0.3)
            self.put(f"{name}.ground", (strip, *graph(self.objective, self.whole)), depth=BACK)
            self.put(f"{name}.run", partial(self._ball, attempt), depth=BALL)
            self.put(f"{name}.names", partial(self._lane, name))
        window = Window(0, 1.08 * self.dilemma.fixed.arrival, self.whole.left, self.whole.right)
        self.add_plot("race", _CHART, window, hidden=True)
        self.put("race.axes", self._race_axes, depth=BACK)
        for name in self.racers:
            self.put(f"race.{name}", partial(self._progress, name))

    def _graph(self, xs: Array) -> Array:
        return np.column_stack([xs, self.objective.values(xs)])

    def _curve_axes(self, d: Reading) -> Iterator[Shape]:
        """Heights have no numbers: the losses run to millions, and only the shape matters."""
        yield from _axes(d.plot, Phrase("readout.loss"))
        yield Text("across", Maths("x"), (d.plot.right, d.plot.bottom), 40, offset=(14, 10), colour="muted")
        for x in (0, round(self.dilemma.minimum)):
            yield _label(f"tick{x}", Numeral(x), (x, d.plot.bottom), size=36, offset=(0, 30), colour="muted")

    def _strip(self, d: Reading) -> Iterator[Shape]:
        yield band(d.plot, -_STRIP, _STRIP, "muted", 0.3)
        words = Phrase("limits.strip")
        yield Text("name", words, (_STRIP, d.plot.top), 42, offset=(14, 34), opacity=1 - d["fade:plot.needs"])

    def _count(self, d: Reading) -> Iterator[Shape]:
        rate = Phrase("limits.first", lr=self.run.lr)
        yield Text("rate", rate, (d.plot_box.left + 90, 192), colour="ball")
        yield from gauge("step", Phrase("readout.step"), Numeral(d.reached), (d.plot_box.left + 540, 192))

    def _ball(self, attempt: Attempt, d: Reading) -> Iterator[Shape]:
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
        return self.to(1.2, plot_box=_LEFT)

    def _magnify(self, name: str, box: Box, left: float, right: float) -> Window:
        """Add a plot of the curve between two places very near 0."""
        top, bottom = self.objective.value(left), self.objective.value(right)
        window = Window(left, right, 2 * bottom - top, 2 * top - bottom)
        self.add_plot(name, box, window, hidden=True)
        border = Line("border", window.outline(), 3, colour="muted")
        self.put(f"{name}.ground", (border, *graph(self.objective, window)), depth=BACK)
        return window

    def _stride(self, x: float, times: float) -> tuple[Phrase, Phrase]:
        """The slope at x, and the length of the step from there."""
        slope = self.objective.gradient(x)[0]
        length = abs(times * self.run.lr * slope)
        return Phrase("limits.slant", slope=round(float(f"{slope:.2g}"))), Phrase(
            "limits.length", length=length
        )

    def _add_close_ups(self) -> None:
        """Steps of the first rate across the flattest spot."""
        slow, unit = self.dilemma.attempts[SLOW], -self.run.lr * self.objective.gradient(0.0)[0]
        window = self._magnify("close", _CLOSE, -4 * unit, 4 * unit)
        top, words = (window.centre[0], window.top), Phrase("limits.magnified")
        self.put("close.name", _label("name", words, top, size=40, offset=(0, -34), colour="muted"))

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
        for (name, x), lane in zip(self.twins.items(), _PAIR, strict=True):
            y = f.value(x)
            window = Window(x - 0.75 * stride, x + 1.7 * stride, y - 0.4 * rise, y + 1.15 * rise)
            self.add_plot(name, lane._replace(top=250, bottom=760), window, hidden=True)
            top = window.centre[0], window.top
            bend = Phrase("limits.bend", curvature=round(float(f"{f.hessian(x)[0, 0]:.2g}")))
            marks = (
                Line("border", window.outline(), 3, colour="muted"),
                *graph(f, window),
                _label("name", Phrase(f"limits.{name}"), top, size=46, offset=(0, -40)),
                _label("bend", bend, top, size=46, offset=(-70, 50), colour="rim"),
                Dot("start", (x, y), 30, hollow=True, colour="ball"),
                _label("slope", self._stride(x, RAISED)[0], (x, y), offset=(-40, 60), colour="slope"),
            )
            self.put(f"{name}.ground", marks, depth=BACK)
        note = _label("note", Phrase("limits.one_scale"), (960, 890), size=38, colour="muted")
        self.put("scale", note, hidden=True)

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
            words, offset = self._stride(landing, RAISED)[0], (0, 52) if twin == "flat" else (100, 52)
            yield _label("landed", words, end, offset=offset, colour="slope", opacity=named)

        return grow(self, f"{twin}.leap", step, 3, depth=BALL)

    def _bar_axes(self, d: Reading) -> Iterator[Shape]:
        yield from _axes(d.bars, Phrase("limits.steps_axis", near=NEAR))
        for times in (1, 2, 3):
            yield _label(f"tick{times}", Phrase("limits.times", times=times), (times, 0), offset=(0, 44))
        yield _label(
            "across",
            Phrase("limits.rate_axis", lr=self.run.lr),
            (2, 0),
            size=38,
            offset=(0, 96),
            colour="muted",
        )

    def add_bar(self, index: int) -> Move:
        attempt = self.dilemma.attempts[index]
        x = attempt.times

        def bar(d: Reading) -> Iterator[Shape]:
            steps, half = d.reached if d.shown == index else attempt.arrival, 56 / d.view.scale[0]
            top, never = min(steps, 0.92 * self.last), steps > self.last - _WATCHED
            yield Area("bar", Window(x - half, x + half, 0, top).outline(), colour="ball")
            inside = Window(x - half, x + half, 0, attempt.crawling(steps))
            yield Area("strip", inside.outline(), colour="muted", tint=0.3)
            if never:
                tip = (x - 1.4 * half, top - 10), (x + 1.4 * half, top - 10), (x, self.last)
                top = self.last
                yield Area("endless", np.array([*tip, tip[0]]), colour="ball")
            count = Phrase("limits.never") if never else Numeral(steps)
            yield _label("count", count, (x, top), size=46, offset=(0, -40))

        return self.reveal(f"bars.bar{index}", bar)

    def name_crawl(self) -> Move:
        slow = self.dilemma.attempts[SLOW]
        inside, name = slow.crawling(slow.arrival), partial(_label, align=0, offset=(76, 0), fit=540)
        rest = Phrase("limits.elsewhere", steps=slow.arrival - inside)
        names = (
            name("strip", Phrase("limits.in_strip", steps=inside), (1, inside / 2)),
            name("rest", rest, (1, (inside + slow.arrival) / 2), colour="ball"),
        )
        return self.reveal("bars.crawl", names)

    def _add_valleys(self) -> None:
        x = self.dilemma.minimum
        rise = self.objective.value(0.945 * x) + self.drop
        window = Window(0.935 * x, 1.065 * x, -self.drop - 0.06 * rise, -self.drop + rise)
        for index, box in zip((DOUBLE, TRIPLE), _PAIR, strict=True):
            self.add_plot(f"valley{index}", box, window, hidden=True)
            words = Phrase("limits.rate_is", times=self.dilemma.attempts[index].times)
            marks = [_label("rate", words, (x, window.top), size=50, offset=(0, -20), colour="ball")]
            for tick in range(round(x) - 2, round(x) + 3, 2):
                at = tick, window.bottom
                marks.append(
                    _label(f"tick{tick}", Numeral(tick), at, size=36, offset=(0, 30), colour="muted")
                )
            axes = _axes(window, Phrase("readout.loss"))
            self.put(f"valley{index}.ground", (*axes, *graph(self.objective, window), *marks), depth=BACK)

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

    def fit(self, index: int) -> Move:
        """Grow the parabola that fits the valley."""
        x, curvature = self.dilemma.minimum, self.dilemma.curvature

        def parabola(_: Reading, share: float) -> Iterator[Shape]:
            aside = share * np.linspace(-2.5, 2.5, 60)
            points = np.column_stack([x + aside, curvature / 2 * aside**2 - self.drop])
            yield Line("parabola", points, 8, dashed=True, colour="rim")

        return grow(self, f"valley{index}.fit", parabola, 2, depth=-1)

    def judge(self, index: int) -> Move:
        """Say on which side of the limit this attempt is."""
        key, colour = ("limits.under", "ink") if index == DOUBLE else ("limits.over", "rim")
        at = self.dilemma.minimum, self.dials[f"valley{index}"].top
        return self.reveal(
            f"valley{index}.side", [_label("name", Phrase(key), at, offset=(0, 44), colour=colour)]
        )

    def write_limit(self) -> Move:
        curvature, limit = about(self.dilemma.curvature), self.dilemma.limit
        lines = (
            Phrase("limits.curvature", curvature=curvature),
            Phrase("limits.law", curvature=curvature, lr=limit * self.run.lr, limit=limit),
        )
        write = partial(_label, size=46)
        return self.reveal(
            "law", [write(f"line{i}", words, (960, 835 + 64 * i)) for i, words in enumerate(lines)]
        )

    def stack(self) -> Move:
        """Bring in the curve with the rate plotted under it."""
        self.turn(plot_box=_ABOVE, plot=replace(self.whole, bottom=-1.12 * self.drop))
        return self.fade_in("plot", "plot.strip", "rates")

    def _chosen(self, d: Reading) -> Iterator[Shape]:
        window, low = d.rates, self.dilemma.changing.times
        yield from _axes(window, Phrase("limits.rate_axis", lr=self.run.lr))
        xs = np.repeat([window.left, -_STRIP, _STRIP, window.right], 2)
        points = np.column_stack([xs, [0, low, low, d.raised, d.raised, low, low, 0]])
        yield Area("under", np.vstack([points, points[:1]]), colour="ball", opacity=0.25)
        yield Line("rate", points[1:-1], 7, colour="ball")
        name = partial(_label, size=46, colour="ball")
        yield name("low", Phrase("limits.small", times=low), (self.dilemma.minimum, low), offset=(0, -40))
        words, shown = Phrase("limits.large", times=round(d.raised)), ramp(d.raised, 2 * low, 4 * low)
        yield name("high", words, (_STRIP, d.raised), align=0, offset=(18, 16), opacity=shown)

    def race_to(self, step: int, seconds: float) -> Move:
        return take_steps(self, step, seconds, box=_CHART)

    def _lane(self, name: str, d: Reading) -> Iterator[Shape]:
        attempt, window = self.racers[name], self.whole
        yield Text(
            "name",
            Phrase(f"limits.{name}"),
            (window.left, window.top),
            48,
            offset=(0, -24),
            bold=True,
            colour=_COLOURS[name],
        )
        times = attempt.rate(attempt.xs[d.reached]) / self.run.lr
        words = Phrase("limits.rate_is", times=round(times, 1))
        yield Text("rate", words, (24, 0.1 * self.drop), 50, colour=_COLOURS[name])

    def _race_axes(self, d: Reading) -> Iterator[Shape]:
        window, tick = d.race, partial(_label, size=36, colour="muted")
        yield from _axes(window, Phrase("limits.position"))
        strip = replace(window, bottom=-_STRIP, top=_STRIP)
        yield Area("strip", strip.outline(), colour="muted", opacity=0.3)
        yield _label("name", Phrase("limits.strip"), (window.centre[0], -_STRIP), offset=(0, 32))
        low = self.dilemma.minimum
        yield Line("bottom", ((0, low), (window.right, low)), 3, dashed=True, colour="muted")
        yield _label("valley", Phrase("limits.bent"), (window.centre[0], low), offset=(0, 34))
        for x in (0, round(low)):
            yield tick(f"x{x}", Numeral(x), (0, x), align=1, offset=(-16, 0))
        for step in range(0, int(window.right), 500):
            yield tick(f"step{step}", Numeral(step), (step, window.bottom), offset=(0, 30))
        yield tick("across", Phrase("readout.step"), (window.centre[0], window.bottom), offset=(0, 76))

    def _progress(self, name: str, d: Reading) -> Iterator[Shape]:
        """A racer's place at each step so far, and its count once it has settled."""
        attempt, colour = self.racers[name], _COLOURS[name]
        steps = min(d.reached, attempt.arrival)
        points = np.column_stack([np.arange(steps + 1), attempt.xs[: steps + 1]])
        if steps:
            yield Line("path", points, 7, colour=colour)
        yield Dot("now", point(points[-1]), 24, hollow=name == "fixed", colour=colour)
        if steps == attempt.arrival:
            words, at = Phrase("limits.settled", steps=steps), (steps, self.dilemma.minimum)
            yield _label("count", words, at, size=46, offset=(-40 * (name == "fixed"), -64), colour=colour)

    def _needs(self, _: Reading) -> Iterator[Shape]:
        need, low = partial(_label, size=46), (self.dilemma.minimum, -self.drop)
        yield need("plateau", Phrase("limits.needs0"), (_STRIP, 0), align=0, offset=(16, -44))
        yield need("valley", Phrase("limits.needs1"), low, offset=(-46, -200))
        yield Dot("bottom", low, 36, colour="ball")
