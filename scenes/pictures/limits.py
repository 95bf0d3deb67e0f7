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
_CLOSE, _UPPER, _LOWER = Box(1060, 260, 1820, 760), Box(170, 190, 1790, 460), Box(170, 555, 1790, 925)
_LANES = {"fixed": Box(130, 290, 900, 740), "changing": Box(1020, 290, 1790, 740)}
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

    @cached_property
    def rival(self) -> Attempt:
        """The largest rate under the limit that has one decimal."""
        return Attempt(self.run, self.minimum, math.floor(10 * self.limit) / 10)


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
        rise = f.value(0.955 * x) + drop
        self.bottom = Window(0.945 * x, 1.055 * x, -drop - 0.06 * rise, -drop + rise)
        super().__init__(dilemma.run, window=window, box=_MIDDLE, readouts=False)

    def compose(self) -> None:
        self.add_dials(shown=SLOW, times=2.0, boost=1.0, spread=0.0, probe=self.dilemma.minimum)
        self.put("plot.axes", self._curve_axes, depth=BACK)
        self.put_ground("plot")
        self.put("plot.strip", band(self.whole, -_STRIP, _STRIP, "muted", 0.3), depth=BACK + 1, hidden=True)
        self.put("plot.run", lambda d: self._ball(self.dilemma.attempts[d.shown], d), depth=BALL)
        self.put("count", self._count, hidden=True)
        self._add_close_up()
        self.add_plot("bars", _SIDE, Window(0.45, 3.6, 0, 1.14 * self.last), hidden=True)
        self.put("bars.axes", self._bar_axes, depth=BACK)
        self.put(
            "bars.pointer", lambda d: [Dot("rate", (d.times, 0), 34, "diamond")], depth=NOTES, hidden=True
        )
        logs = replace(self.whole, bottom=math.log(1.3), top=math.log(4.5 * BOOST))
        self.add_plot("rates", _LOWER, logs, hidden=True)
        self.put("rates.ceiling", self._ceiling)
        self.put("rates.chosen", self._chosen, depth=BALL, hidden=True)
        self.put("plot.fits", self._fits, depth=BALL, hidden=True)
        self.put("plot.needs", self._needs, depth=NOTES, hidden=True)
        for name, attempt in zip(_LANES, (self.dilemma.rival, self.dilemma.attempts[SWITCHED]), strict=True):
            self.add_plot(name, _LANES[name], self.whole, hidden=True)
            strip = band(self.whole, -_STRIP, _STRIP, "muted", 0.3)
            self.put(f"{name}.ground", (strip, *graph(self.objective, self.whole)), depth=BACK)
            self.put(f"{name}.run", partial(self._ball, attempt), depth=BALL)
        self.put("race", self._race, hidden=True)

    def _curvature(self, x: float) -> float:
        return float(self.objective.hessian(x)[0, 0])

    def _graph(self, xs: Array) -> Array:
        return np.column_stack([xs, self.objective.values(xs)])

    def _curve_axes(self, d: Reading) -> Iterator[Shape]:
        """Heights have no numbers: the losses run to millions, and only the shape matters."""
        yield from _axes(d.plot, "readout.loss")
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
            for row, step in enumerate((0, middle)):
                slope = Phrase(f"limits.slope{row}", slope=round(float(f"{self.run.gradients[step, 0]:.2g}")))
                yield _label(f"slope{row}", slope, below, offset=(0, 50 + 58 * row), colour="slope")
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
        yield from _axes(d.bars, "limits.steps_axis")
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
            # Once every rate is tried, a bar that ends gives way to a dot on their curve.
            dotted = 0 if never else d.spread
            yield Area(
                "bar",
                Window(x - half, x + half, 0, top).outline(),
                colour="ball",
                opacity=1 - ramp(dotted, 0, 0.3),
            )
            yield Dot("end", (x, top), 28, colour="ball", opacity=dotted)
            inside = Window(x - half, x + half, 0, attempt.crawling(steps))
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
                "start", Phrase("limits.start"), point(places[0]), size=38, offset=(-62, 24), colour="ball"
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

    def work_out_limit(self) -> Move:
        curvature = self._curvature(self.dilemma.minimum)
        lines = (
            Phrase("limits.curvature", curvature=about(curvature)),
            Phrase("limits.sum", curvature=about(curvature), lr=2 / curvature),
        )
        at = (_LEFT.left + _LEFT.right) / 2, _LEFT.top + 36
        return self.reveal(
            "sum",
            [
                _label(f"line{row}", line, at, size=40, offset=(0, 52 * row), colour="rim")
                for row, line in enumerate(lines)
            ],
        )

    def spread_bars(self) -> Move:
        return self.to(1.2, bars_box=_SIDE._replace(left=260, right=1660), spread=1.0)

    def sweep(self) -> Move:
        tried = [attempt for attempt in self.dilemma.sweep if attempt.times <= self.dilemma.best.times]
        points = np.array([(attempt.times, attempt.arrival) for attempt in tried])

        def line(_: Reading, share: float) -> Iterator[Shape]:
            rows = np.linspace(0, share * (len(points) - 1), 100)
            parts = [np.interp(rows, np.arange(len(points)), part) for part in points.T]
            yield Line("steps", np.column_stack(parts), 7, colour="ball")

        return grow(self, "bars.sweep", line, 2.6)

    def mark_best(self) -> Move:
        best = self.dilemma.best
        at, words = (best.times, best.arrival), Phrase("limits.best", steps=about(best.arrival))
        name = _label("name", words, at, size=46, align=1, offset=(10, 62))
        beyond = _label("beyond", Phrase("limits.unsettled"), (3.04, best.arrival), size=46, colour="rim")
        return self.reveal("bars.best", (Dot("best", at, 42), name, beyond), depth=NOTES)

    def stack_over_rates(self) -> None:
        self.hide("plot.hops")
        self.turn(plot=self.whole, plot_box=_UPPER)

    def _fits(self, d: Reading) -> Iterator[Shape]:
        """The parabola that fits at the probe. One stays in the valley, and one on the plateau."""
        for name, x in (("valley", self.dilemma.minimum), ("plateau", max(d.probe, 0.0))):
            aside, (slope,) = np.linspace(-9, 9, 40), self.objective.gradient(x)
            heights = self.objective.value(x) + slope * aside + self._curvature(x) / 2 * aside**2
            yield Line(name, np.column_stack([x + aside, heights]), 9, colour="rim")
            yield Dot(f"{name} point", self.on_plot([x]), 22, colour="rim")
            words = Phrase("limits.curvature", curvature=about(self._curvature(x)) if x else 0)
            shown = 1 - d["fade:plot.needs"]
            if name == "valley":
                yield _label(
                    "sharp", words, self.on_plot([x]), offset=(-10, -100), colour="rim", opacity=shown
                )
            elif not x:
                yield _label(
                    "flat", words, (_STRIP, 0), align=0, offset=(16, -40), colour="rim", opacity=shown
                )

    def _ceiling(self, d: Reading) -> Iterator[Shape]:
        """2 / curvature where that is positive, on a log scale, as far as the probe has come."""
        window, x = d.rates, self.dilemma.minimum
        yield from _axes(window, "limits.rate_name")
        for times in (2, 5, BOOST, 2 * BOOST):
            at, words = (window.left, math.log(times)), Phrase("limits.times", times=times)
            yield _label(f"tick{times}", words, at, size=36, align=1, offset=(-12, 0), colour="muted")
        least = 2 / self.run.lr / math.exp(window.top)
        yield band(window, -_STRIP, _STRIP, "muted", 0.16)
        for name, ends in (("left", (window.left, 0)), ("right", (x / 2, window.right))):
            xs = np.linspace(*ends, 600)
            curvatures = np.array([self._curvature(place) for place in xs.tolist()])
            if (seen := (xs >= d.probe) & (curvatures > least)).sum() > 1:
                line = np.column_stack([xs[seen], np.log(2 / self.run.lr / curvatures[seen])])
                corners = (line[-1, 0], window.top), (line[0, 0], window.top), line[0]
                yield Area(f"{name} zone", np.vstack([line, *corners]), colour="rim", opacity=0.14)
                yield Line(name, line, 6, colour="rim")
        at, limit = (
            (x, math.log(self.dilemma.limit)),
            Phrase("limits.times", times=round(self.dilemma.limit, 1)),
        )
        yield Dot("cap", at, 18, colour="rim")
        yield _label("limit", limit, at, offset=(34, -36), colour="rim")
        law, shown = Phrase("limits.law"), 1 - ramp(d.probe, 0.6 * x, 0.7 * x)
        yield _label("law", law, (1.07 * x, window.top), offset=(0, 44), colour="rim", opacity=shown)
        none = 1 - ramp(d.probe, 0.2 * x, 0.4 * x)
        at = 0.38 * x, window.top
        yield _label(
            "none",
            Phrase("limits.none"),
            at,
            size=38,
            offset=(0, 44),
            colour="muted",
            opacity=none * (1 - d["fade:rates.chosen"]),
        )

    def _chosen(self, d: Reading) -> Iterator[Shape]:
        safe = self.dilemma.attempts[SWITCHED].times
        low, high = math.log(safe), math.log(safe * d.boost)
        xs = self.run.points[0, 0], -_STRIP, -_STRIP, _STRIP, _STRIP, self.dilemma.minimum
        yield Line("rate", np.column_stack([xs, (low, low, high, high, low, low)]), 7, colour="ball")
        words = Phrase("limits.safe", times=safe)
        yield _label("safe", words, (self.dilemma.minimum / 2, low), offset=(0, -34), colour="ball")
        large, shown = Phrase("limits.large", times=safe * BOOST), ramp(d.boost, 0.9 * BOOST, BOOST)
        yield _label("large", large, (_STRIP, high), align=0, offset=(20, 0), colour="ball", opacity=shown)

    def race_to(self, step: int, seconds: float) -> Move:
        return take_steps(self, step, seconds, speeding=2, box=_SIDE)

    def _race(self, d: Reading) -> Iterator[Shape]:
        """One counter for both runs, and a bar of each one's steps, grey for those in the strip."""
        yield from gauge("step", Phrase("readout.step"), Numeral(d.reached), (860, 180))
        rival = self.dilemma.rival
        for (name, box), attempt in zip(
            _LANES.items(), (rival, self.dilemma.attempts[SWITCHED]), strict=True
        ):
            yield Text(
                name,
                Phrase(f"limits.{name}", times=attempt.times),
                (box.left, box.top - 26),
                48,
                bold=True,
            )
            steps, unit = min(d.reached, attempt.arrival), box.width / rival.arrival
            for part, count, style in (("all", steps, "ball"), ("strip", attempt.crawling(steps), "muted")):
                bar = Box(box.left, 780, box.left + unit * count, 840).outline()
                yield Area(f"{name} {part}", bar, colour=style, tint=0.3 if part == "strip" else 1)
            if steps == attempt.arrival:
                words = Phrase("limits.settled", steps=steps, inside=attempt.crawling(steps))
                yield Text(f"{name} count", words, (box.left, 896), 42, fit=box.width)
            elif d.reached >= self.dilemma.attempts[SWITCHED].arrival and d.reached < attempt.leaves:
                yield Text("crawling", Phrase("limits.crawling"), (box.left, 896), 42)

    def make_room(self) -> None:
        self.turn(plot_box=_UPPER._replace(bottom=420), rates_box=_LOWER._replace(top=515, bottom=795))

    def _needs(self, _: Reading) -> Iterator[Shape]:
        yield _label(
            "plateau", Phrase("limits.needs0"), (_STRIP, 0), align=0, offset=(16, -44), colour="ball"
        )
        low = self.dilemma.minimum, -self.drop
        yield _label("valley", Phrase("limits.needs1"), low, offset=(-50, -116), colour="rim")

    def state(self, result: Phrase) -> Move:
        return box_result(self, "result", result, Box(310, 820, 1610, 925))
