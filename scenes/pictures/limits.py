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
    side_by_side,
    take_steps,
)

SLOW, DOUBLE, TRIPLE = range(3)
#: How near the minimum a settled ball stays, and the multiple of the first rate that is used in the strip.
NEAR, RAISED = 0.1, 20.0
# How far the flattest strip reaches to each side of 0, and for how many steps a settled ball is watched.
_STRIP, _WATCHED = 2, 100
_MIDDLE, _LEFT, _SIDE = Box(400, 210, 1520, 880), Box(130, 210, 930, 880), Box(1060, 210, 1820, 810)
_CLOSE, _ABOVE = Box(1060, 260, 1820, 760), Box(330, 200, 1590, 720)
_LANES = {"fixed": Box(130, 240, 900, 740), "changing": Box(1020, 240, 1790, 740)}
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
        safe = found.limit_at(-_STRIP) > RAISED
        return found if safe and found.changing.arrival < found.fixed.arrival / 4 else None

    @cached_property
    def attempts(self) -> list[Attempt]:
        return [Attempt(self.run, self.minimum, times) for times in (1, 2, 3)]

    def curvature(self, x: float) -> float:
        return float(self.run.objective.hessian(x)[0, 0])

    def limit_at(self, x: float) -> float:
        """The stability limit of the parabola that fits at x, as a multiple of the first rate."""
        return 2 / self.curvature(x) / self.run.lr

    @property
    def limit(self) -> float:
        return self.limit_at(self.minimum)

    @property
    def flattest(self) -> int:
        """The step at which the first run is nearest to 0."""
        return int(np.abs(self.run.points).argmin())

    @property
    def shrinkage(self) -> float:
        """How many times longer the first step is than that one."""
        return float(self.run.gradients[0, 0] / self.run.gradients[self.flattest, 0])

    @cached_property
    def fixed(self) -> Attempt:
        """The largest rate under the limit that has one decimal."""
        return Attempt(self.run, self.minimum, math.floor(10 * self.limit) / 10)

    @cached_property
    def changing(self) -> Attempt:
        return replace(self.fixed, raised=RAISED)


def _axes(window: Window, name: Phrase) -> Iterator[Shape]:
    top, corner = (window.left, window.top), (window.left, window.bottom)
    yield Line("border", (top, corner, (window.right, window.bottom)), 2, colour="muted")
    yield Text("up", name, top, 38, offset=(-30, -18), colour="muted")


class LimitsBoard(CurveBoard):
    """The dial `shown` picks the attempt under way, and `times` the rate of the hops in the valley."""

    def __init__(self, dilemma: Dilemma) -> None:
        self.dilemma, x, f = dilemma, dilemma.minimum, dilemma.run.objective
        self.drop = drop = -f.value(x)
        window = 1.4 * dilemma.run.points[0, 0], 1.4 * x, -1.22 * drop, 0.36 * drop
        self.whole = Window(*window)
        # The strip is most curved at its left edge.
        self.places = {"plateau": -float(_STRIP), "valley": x}
        self.racers = {"fixed": dilemma.fixed, "changing": dilemma.changing}
        rise = f.value(0.955 * x) + drop
        self.bottom = Window(0.945 * x, 1.055 * x, -drop - 0.06 * rise, -drop + rise)
        super().__init__(dilemma.run, window=window, box=_MIDDLE, readouts=False)

    def compose(self) -> None:
        self.add_dials(shown=SLOW, times=2.0, raised=self.dilemma.fixed.times)
        self.put("plot.axes", self._curve_axes, depth=BACK)
        self.put_ground("plot")
        self.put("plot.strip", band(self.whole, -_STRIP, _STRIP, "muted", 0.3), depth=BACK + 1, hidden=True)
        self.put("plot.run", lambda d: self._ball(self.dilemma.attempts[d.shown], d), depth=BALL)
        self.put("count", self._count, hidden=True)
        self._add_close_up()
        self.add_plot("bars", _SIDE, Window(0.45, 3.6, 0, 1.14 * self.last), hidden=True)
        self.put("bars.axes", self._bar_axes, depth=BACK)
        self.add_plot("rates", _SIDE, Window(-0.5, 1.5, 0, 1.2 * self.dilemma.limit_at(-_STRIP)), hidden=True)
        self.put("rates.axes", self._rate_axes, depth=BACK)
        self.put("rates.chosen", self._chosen, depth=BALL, hidden=True)
        self.put("plot.needs", self._needs, depth=NOTES, hidden=True)
        for name, attempt in self.racers.items():
            self.add_plot(name, _LANES[name], self.whole, hidden=True)
            strip = band(self.whole, -_STRIP, _STRIP, "muted", 0.3)
            self.put(f"{name}.ground", (strip, *graph(self.objective, self.whole)), depth=BACK)
            self.put(f"{name}.run", partial(self._ball, attempt), depth=BALL)
            self.put(f"{name}.names", partial(self._lane, name))
        self.put("race", self._race, hidden=True)

    def _graph(self, xs: Array) -> Array:
        return np.column_stack([xs, self.objective.values(xs)])

    def _curve_axes(self, d: Reading) -> Iterator[Shape]:
        """Heights have no numbers: the losses run to millions, and only the shape matters."""
        yield from _axes(d.plot, Phrase("readout.loss"))
        yield Text("across", Maths("x"), (d.plot.right, d.plot.bottom), 40, offset=(14, 10), colour="muted")
        low, near = round(self.dilemma.minimum), 1 - ramp(d.plot.width / self.bottom.width, 1, 2)
        for x, shown in ((0, 1), (low, 1), (low - 2, near), (low + 2, near)):
            if d.plot.left < x < d.plot.right:
                at = x, d.plot.bottom
                yield _label(
                    f"tick{x}", Numeral(x), at, size=36, offset=(0, 30), colour="muted", opacity=shown
                )

    def _count(self, d: Reading) -> Iterator[Shape]:
        rate = Phrase("limits.first", lr=self.run.lr)
        yield Text("rate", rate, (d.plot_box.left + 90, 192), colour="ball")
        yield from gauge("step", Phrase("readout.step"), Numeral(d.reached), (d.plot_box.left + 540, 192))

    def _ball(self, attempt: Attempt, d: Reading) -> Iterator[Shape]:
        xs, x = attempt.xs[: d.reached + 1], float(attempt.xs[int(d.step)])
        yield Dots("visited", self._graph(np.unique(xs.round(1))), 16, colour="ball", opacity=0.75)
        if attempt.times > self.dilemma.limit and xs[-9:].min() > self.dilemma.minimum / 2:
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
        return self.to(1.2, plot_box=_LEFT, plot=self.whole)

    def enter_valley(self) -> Move:
        return self.to(1.8, plot_box=_MIDDLE, plot=self.bottom)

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
            for row, step in enumerate((middle, 0)):
                slope = float(f"{self.run.gradients[step, 0]:.2g}")
                words = Phrase(f"limits.stride{row}", slope=round(slope), length=-self.run.lr * slope)
                yield _label(
                    f"stride{row}", words, below, size=40, offset=(0, 50 + 58 * row), fit=_CLOSE.width
                )
            yield Dots(
                "visited", self._graph(self.run.points[middle - 3 : d.reached + 1, 0]), 20, colour="ball"
            )
            yield from runner.slope(d.step, d.view, 0.4)
            yield from runner.stride(d.step)
            yield from runner.ball(d.step, d.view)

        def leaders(_: Reading) -> Iterator[Shape]:
            x, y = point(self.view.to_page((0, 0)))
            yield Line("leader", ((x, y + 30), (x, y + 110)), 3, colour="muted")
            yield Text("name", Phrase("limits.spot"), (x, y + 150), 38, 0.5, colour="muted")

        self.put("close.run", close)
        self.put("leaders", lambda d: leaders(d) if d.plot_box == _LEFT else (), hidden=True)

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

    def draw_hops(self) -> Move:
        """A few steps from beside the minimum, at the rate of the dial `times`."""
        x = self.dilemma.minimum

        def hops(d: Reading, share: float) -> Iterator[Shape]:
            places = self._graph(descend(self.objective, 0.975 * x, d.times * self.run.lr, 3).points[:, 0])
            yield Dot("first", point(places[0]), 30, hollow=True, colour="ball")
            yield _label(
                "start", Phrase("limits.start"), point(places[0]), size=38, offset=(-72, 24), colour="ball"
            )
            for index, (start, end) in enumerate(pairwise(map(point, places))):
                if drawn := ramp(3 * share, index, index + 1):
                    yield Arrow(f"hop{index}", start, between(start, end, drawn), 6, 10, colour="ball")
                    yield Dot(f"end{index}", end, 22, colour="ball", opacity=ramp(drawn, 0.8, 1))
            rate = Phrase("limits.rate"), Numeral(d.times, decimals=1), Maths("times")
            *words, sign = side_by_side(rate, (x, d.plot.top), 0.5, size=48, offset=(0, -18), colour="ball")
            yield from (*words, replace(sign, offset=(sign.offset[0] - 12, -18)))

        return grow(self, "plot.hops", hops, 3)

    def fit(self, place: str) -> Move:
        """Grow the parabola that fits the curve on the plateau or in the valley."""
        x = self.places[place]
        at, (slope,), curvature = self.on_plot([x]), self.objective.gradient(x), self.dilemma.curvature(x)

        def parabola(_: Reading, share: float) -> Iterator[Shape]:
            aside = share * np.linspace(-11, 11, 60)
            heights = at[1] + slope * aside + curvature / 2 * aside**2
            yield Line("parabola", np.column_stack([x + aside, heights]), 8, colour="rim")
            yield Dot("point", at, 24, colour="rim")
            words = Phrase("limits.curvature", curvature=about(curvature))
            offset = (0, 50) if place == "valley" else (190, -50)
            yield _label("name", words, at, offset=offset, colour="rim", opacity=ramp(share, 0.7, 1))

        return grow(self, f"plot.{place}", parabola, 2, depth=BALL)

    def _rate_axes(self, d: Reading) -> Iterator[Shape]:
        yield from _axes(d.rates, Phrase("limits.rate_axis", lr=self.run.lr))
        for column, key in enumerate(("limits.in_grey", "limits.valley")):
            yield _label(f"place{column}", Phrase(key), (column, 0), offset=(0, 44))

    def draw_limit(self, place: str) -> Move:
        """Raise a ceiling over this place, from the valley's limit to its own."""
        column, x = list(self.places).index(place), self.places[place]

        def ceiling(d: Reading, share: float) -> Iterator[Shape]:
            own, curvature = self.dilemma.limit_at(x), self.dilemma.curvature(x)
            y = own + (1 - share) * (self.dilemma.limit - own)
            zone = Window(column - 0.45, column + 0.45, y, d.rates.top)
            yield Area("zone", zone.outline(), colour="rim", opacity=0.12 * share)
            yield Line(
                "limit", ((zone.left, y), (zone.right, y)), 6, colour="rim", opacity=ramp(share, 0, 0.2)
            )
            name = partial(_label, at=(column, y), colour="rim", opacity=ramp(share, 0.8, 1))
            yield name("name", Phrase("limits.limit", limit=own), offset=(0, -44), size=46)
            # The working gives way to the rates that are chosen under it.
            lines = (
                Phrase("limits.law"),
                Phrase("limits.sum", curvature=about(curvature)),
                Phrase("limits.value", lr=2 / curvature),
            )
            shown, chosen = ramp(share, 0.8, 1), d["fade:rates.chosen"]
            for row, line in enumerate(lines):
                at = column, 0.68 * d.rates.top
                yield name(
                    f"line{row}",
                    line,
                    at=at,
                    offset=(0, 58 * row),
                    opacity=shown * (1 - ramp(chosen, 0, 0.5)),
                )
            if column:
                yield name(
                    "unstable", Phrase("limits.unstable"), at=zone.centre, opacity=ramp(chosen, 0.5, 1)
                )

        return grow(self, f"rates.{place}", ceiling, 2)

    def _chosen(self, d: Reading) -> Iterator[Shape]:
        for column, times in enumerate((d.raised, self.dilemma.fixed.times)):
            yield Area(
                f"rate{column}", Window(column - 0.15, column + 0.15, 0, times).outline(), colour="ball"
            )
            words = Phrase("limits.times", times=round(times, 1))
            yield _label(
                f"times{column}",
                words,
                (column + 0.17, times),
                size=40,
                align=0,
                offset=(0, 24),
                colour="ball",
            )

    def show_room(self) -> Move:
        low, high = self.dilemma.fixed.times, self.dilemma.limit_at(-_STRIP)

        def room(_: Reading, share: float) -> Iterator[Shape]:
            middle, reach = (low + high) / 2, (high - low) * (0.15 + 0.33 * share)
            yield _label("name", Phrase("limits.room"), (0, middle), opacity=share)
            for side in (-1, 1):
                yield Arrow("reach", (0, middle + 2 * side), (0, middle + side * reach), 5, opacity=share)

        return grow(self, "rates.room", room, 1.6)

    def race_to(self, step: int, seconds: float) -> Move:
        return take_steps(self, step, seconds, speeding=2, box=_SIDE)

    def _lane(self, name: str, d: Reading) -> Iterator[Shape]:
        attempt, window = self.racers[name], self.whole
        yield Text(
            "name", Phrase(f"limits.{name}"), (window.left, window.top), 48, offset=(0, -24), bold=True
        )
        # The rate in use is bold.
        inside = bool(attempt.raised and abs(attempt.xs[d.reached]) < _STRIP)
        rates = (
            {"large": attempt.raised, "safe": attempt.times} if attempt.raised else {"same": attempt.times}
        )
        for row, (key, times) in enumerate(rates.items()):
            words, bold = Phrase(f"limits.{key}", times=times), inside == (key == "large")
            yield Text(key, words, (16, window.top), 42, offset=(0, 44 + 52 * row), colour="ball", bold=bold)

    def _race(self, d: Reading) -> Iterator[Shape]:
        """A bar of each run's steps so far, grey for those in the strip."""
        for y, (name, attempt) in zip((820, 895), self.racers.items(), strict=True):
            yield _label(name, Phrase(f"limits.{name}"), (410, y), align=1)
            steps, unit = min(d.reached, attempt.arrival), 620 / self.dilemma.fixed.arrival
            for part, count, style in (("all", steps, "ball"), ("strip", attempt.crawling(steps), "muted")):
                bar = Box(430, y - 26, 430 + unit * count, y + 26).outline()
                yield Area(f"{name} {part}", bar, colour=style, tint=0.3 if part == "strip" else 1)
            key = "limits.settled" if steps == attempt.arrival else "limits.so_far"
            words = Phrase(key, steps=steps, inside=attempt.crawling(steps))
            yield _label(f"{name} count", words, (450 + unit * steps, y), align=0)

    def sum_up(self) -> Move:
        self.hide("plot.valley", "plot.plateau")
        self.turn(plot_box=_ABOVE, plot=replace(self.whole, bottom=-1.33 * self.drop))
        return self.fade_in("plot")

    def _needs(self, _: Reading) -> Iterator[Shape]:
        need = partial(_label, size=46, colour="ball")
        yield need("plateau", Phrase("limits.needs0"), (_STRIP, 0), align=0, offset=(16, -44))
        low = self.dilemma.minimum, -self.drop
        yield need("valley", Phrase("limits.needs1"), low, offset=(0, 54))
        yield Dot("bottom", low, 36, colour="ball")
