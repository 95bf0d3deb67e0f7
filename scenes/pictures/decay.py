"""SGD's cloud of noise under fixed and shrinking rates, and a shrinking rate on a parabola."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from gd_core import Trace, descend
from gd_core.data import Batches
from gd_core.frames import STYLES, Runner, Style, cloud, contours, graph, landed
from gd_core.frames.shapes import Axes, Dot, Dots, Line, Shape, Text, between, ease
from gd_core.frames.text import Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Point, Window, point, window_on
from gd_core.schedules import CONSTANT, INVERSE_SQRT, Schedule
from gd_video import Board
from gd_video.picture import BACK, BALL, NOTES, STEP, TRAIL, Move, Reading, steadily

_LEFT, _RIGHT = Box(170, 190, 900, 840), Box(1080, 190, 1830, 840)
# A close-up shows this many of the latest steps.
_RECENT = 100
_SCHEDULE = Maths("eta_t = eta slash sqrt(t + 1)")


def _first_within(run: Trace, goal: Array, near: float) -> int:
    """The first step that lands this close, or 0 if none does."""
    return int((np.linalg.norm(run.points - goal, axis=1) <= near).argmax())


@dataclass(frozen=True)
class Study:
    """SGD on one order of the examples, at two fixed rates and on two schedules."""

    batches: Batches
    start: Point
    large_rate: float
    small_rate: float
    steps: int
    near: float = 0.5

    @property
    def best(self) -> Point:
        return self.batches.dataset.least_squares.centre

    def run(self, lr: float, schedule: Schedule = CONSTANT) -> Trace:
        loss = self.batches.dataset.least_squares
        return descend(loss, self.start, lr, self.steps, decay=schedule, batches=self.batches)

    @cached_property
    def large(self) -> Trace:
        return self.run(self.large_rate)

    @cached_property
    def small(self) -> Trace:
        return self.run(self.small_rate)

    @cached_property
    def decaying(self) -> Trace:
        return self.run(self.large_rate, INVERSE_SQRT)

    @cached_property
    def hasty(self) -> Trace:
        return self.run(self.large_rate, Schedule("η/(t+1)^2"))

    def arrival(self, run: Trace) -> int:
        return _first_within(run, np.array(self.best), self.near)

    def radius(self, run: Trace) -> float:
        return float(self.distances(run)[-1])

    def distances(self, run: Trace) -> Array:
        """At each step, the root mean square distance from the minimum over the latest tenth of the steps."""
        sums = np.append(0, np.square(run.points - self.best).sum(axis=1).cumsum())
        steps = np.arange(run.steps + 1)
        firsts = steps - steps // 10
        typical: Array = np.sqrt((sums[steps + 1] - sums[firsts]) / (steps + 1 - firsts))
        return typical

    @property
    def bears_out_the_story(self) -> bool:
        """The schedule is much faster than the small rate and about as calm, and the hasty one stalls."""
        large, small, decaying = runs = self.large, self.small, self.decaying
        return (
            not any(run.stopped_early for run in runs)
            and all(0 < 4 * self.arrival(run) < self.arrival(small) for run in (large, decaying))
            and self.radius(decaying) < 2 * self.radius(small) < self.radius(large) / 3 < self.near
            and not self.arrival(self.hasty)
        )


class NoiseBoard(Board):
    """The dial `run` is on the map as far as `step`, with its latest `memory` steps."""

    def __init__(self, study: Study) -> None:
        super().__init__()
        self.study, self.runs = study, (study.large, study.small, study.decaying)
        self.add_dials(run=study.large, step=0.0, memory=float(study.steps), traced=0.0)
        self._put_map("plot", _LEFT)
        self.put("plot.axes", Axes("axes", Maths("b"), Maths("w"), grid=False), depth=BACK)
        self.put("plot.run", lambda d: self._path(d.run, d), depth=TRAIL)
        self.put("readout", self._readout)
        self._wide = self.dials["plot"]

        heights = np.log10([study.distances(run) for run in self.runs])
        window = Window(-0.03 * study.steps, 1.03 * study.steps, heights.min() - 0.45, heights.max() + 0.35)
        axes = Axes("axes", up=Phrase("decay.distance"), log=True, counts=True)
        self.add_plot("chart", _RIGHT, window, axes)
        self.put("chart.live", lambda d: self._curve(d.run, int(d.step)), depth=STEP)
        self.put("across", _step_name(_RIGHT))

    def run_to(self, last: int, seconds: float) -> Move:
        """Step on. The steps speed up by a steady factor, since the first ones go furthest."""
        first = self.dials["step"]
        return self.to(seconds, step=lambda t: (first + 5) ** (1 - t) * (last + 5) ** t - 5)

    def close_in(self, radii: float) -> Move:
        """Show a square round the minimum, so many times as wide as the large rate's cloud radius."""
        side = radii * self.study.radius(self.study.large)
        window = Window.centred(self.study.best, side, side).with_equal_scales(_LEFT)
        return self.to(1.4, plot=window, memory=float(_RECENT))

    def sweep_rate(self, last: float, seconds: float) -> Move:
        """Run again at each rate on the way to another."""
        rate = steadily(math.log(self.dials["run"].lr), math.log(last))
        return self.to(seconds, run=lambda t: self.study.run(float(f"{math.exp(rate(t)):.2g}")))

    def start_again(self, run: Trace) -> Move:
        self.turn(run=run, step=0.0, memory=float(run.steps))
        shown = {f"fade:{name}": 1.0 for name in ("plot", "readout", "chart.live")}
        return self.to(1.0, plot=self._wide, **shown)

    def keep_curve(self, name: str) -> Move:
        """Leave the run's curve on the chart, with its name."""
        run = self.dials["run"]
        self.put(f"chart.{name}", self._curve(run, run.steps), depth=TRAIL)
        share, lift = {"large": (0.7, -50), "small": (0.45, 0), "decaying": (0.2, 60), "hasty": (0.6, -40)}[
            name
        ]
        step = int(share * run.steps)
        at, words = (
            (step, math.log10(self.study.distances(run)[step])),
            Phrase(f"decay.{name}_name", lr=run.lr),
        )
        nudge = 0 if lift else 170, lift
        return self.note(name, words, at, colour=self._style(run).colour, size=36, plot="chart", nudge=nudge)

    def show_rates(self) -> Move:
        """Chart the schedule between the two fixed rates, as far as the dial `traced`."""
        study = self.study
        window = Window(
            -0.03 * study.steps, 1.03 * study.steps, -0.12 * study.large_rate, 1.15 * study.large_rate
        )
        self.add_plot(
            "rates", _LEFT, window, Axes("axes", up=Phrase("decay.rate_axis"), counts=True), hidden=True
        )
        for name, run, side in (("large", study.large, -18), ("small", study.small, 44)):
            ends, words = ((0, run.lr), (run.steps, run.lr)), Phrase(f"decay.{name}_name", lr=run.lr)
            label = Text("name", words, ends[1], 36, 1, offset=(0, side), colour="muted", halo=True)
            self.put(f"rates.{name}", (Line("level", ends, 4, dashed=True, colour="muted"), label))
        rates = np.array([(t, study.decaying.rate(t)) for t in range(study.steps + 1)])

        def schedule(d: Reading) -> Iterator[Shape]:
            # The rate falls fastest at first, so the pen starts slowly.
            drawn, (colour, marker) = rates[: int(d.traced**3 / study.steps**2) + 1], STYLES["sgd"]
            yield Line("schedule", drawn, colour=colour)
            yield Dot("latest", point(drawn[-1]), 24, marker, colour=colour)

        self.put("rates.schedule", schedule, depth=STEP)
        self.put("left_across", _step_name(_LEFT), hidden=True)
        return self.fade_in("rates", "left_across")

    def name_schedule(self) -> Move:
        return self.reveal("rates.term", self._beside_schedule(Term("decay.term"), 0.5))

    def write_schedule(self) -> Move:
        return self.reveal("rates.formula", self._beside_schedule(_SCHEDULE, 0.34))

    def line_up(self) -> Move:
        """A map for each of the three runs, all at one scale."""
        self.turn(step=0.0)
        for index, (name, run) in enumerate(zip(("large", "small", "decaying"), self.runs, strict=True)):
            box, lane = Box(77 + 602 * index, 215, 639 + 602 * index, 770), f"lane{index}"
            self._put_map(lane, box)
            self.put(f"{lane}.run", partial(self._path, run), depth=TRAIL)
            write = partial(Text, align=0.5, fit=box.width, colour=self._style(run).colour)
            x, words = box.centre[0], Phrase(f"decay.{name}_name", lr=run.lr)
            self.put(f"names.{name}", write("name", words, (x, box.top - 32), 44))
            arrival = Phrase("decay.arrival", near=self.study.near, steps=self.study.arrival(run))
            radius = Phrase("decay.radius", radius=self.study.radius(run))
            self.put(
                f"scores.{name}", [write("arrival", arrival, (x, 828)), write("radius", radius, (x, 886))]
            )
        groups = "lane0", "lane1", "lane2", "names"
        self.hide(*groups, "scores")
        return self.fade_in(*groups)

    def _beside_schedule(self, content: Maths | Term, height: float) -> Text:
        at = 0.13 * self.study.steps, height * self.study.large_rate
        return Text("words", content, at, 48, halo=True, colour=STYLES["sgd"].colour)

    def _put_map(self, plot: str, box: Box) -> None:
        run = self.study.large
        self.add_plot(plot, box, window_on(run.points, 1.15, box))
        self.put(f"{plot}.ground", lambda d: contours(run.objective, d[plot]), depth=BACK)
        self.put(f"{plot}.minimum", Dot("minimum", self.study.best, 28, "plus"), depth=STEP)

    def _style(self, run: Trace) -> Style:
        if run.schedule == INVERSE_SQRT:
            return STYLES["sgd"]
        return Style(
            "muted", "wedge" if run.decay else "square" if run.lr == self.study.large_rate else "diamond"
        )

    def _path(self, run: Trace, d: Reading) -> Iterator[Shape]:
        style, last = self._style(run), int(d.step)
        first = max(last - int(d.memory), 0)
        yield Line("opening", run.points[first : min(last, 12) + 1], 3, colour=style.colour, opacity=0.8)
        ball = between(
            point(run.points[last]), point(run.points[min(last + 1, run.steps)]), ease(d.step % 1, 0.3)
        )
        yield from cloud(np.vstack([run.points[first : last + 1], ball]), style)

    def _curve(self, run: Trace, last: int) -> Iterator[Shape]:
        colour, marker = self._style(run)
        points = np.column_stack([np.arange(last + 1), np.log10(self.study.distances(run)[: last + 1])])
        yield Line("curve", points, 4 if colour == "muted" else 6, colour=colour)
        yield Dot("latest", point(points[-1]), 22, marker, colour=colour)

    def _readout(self, d: Reading) -> Iterator[Shape]:
        step = int(d.step)
        return _readout(step, Maths("eta_t" if d.run.decay else "eta"), Numeral(d.run.rate(step), 2))


def _step_name(box: Box) -> Text:
    return Text(
        "across", Phrase("decay.step_axis"), (box.centre[0], box.bottom + 88), 34, 0.5, colour="muted"
    )


def _readout(step: int, label: Maths, value: Numeral) -> Iterator[Shape]:
    """The step, and one more number, above the left plot."""
    y = _LEFT.top - 20
    yield Text("step", Phrase("readout.step"), (390, y), align=1, colour="muted")
    yield Text("steps", Numeral(step), (410, y))
    yield Text("label", label, (650, y), align=1, colour="muted")
    yield Text("value", value, (670, y))


@dataclass(frozen=True)
class Rescue:
    """A run that diverges on a parabola, the same with the schedule, and one at a good fixed rate."""

    runaway: Trace
    good_rate: float
    near: float

    @cached_property
    def decaying(self) -> Trace:
        run = self.runaway
        return descend(run.objective, run.points[0], run.lr, run.steps, decay=True)

    @cached_property
    def good(self) -> Trace:
        run = self.runaway
        return descend(run.objective, run.points[0], self.good_rate, run.steps)

    @property
    def bound(self) -> float:
        return 2 / float(self.runaway.objective.hessian(0).item())

    def arrival(self, run: Trace) -> int:
        return _first_within(run, np.zeros(1), self.near)

    @property
    def bears_out_the_story(self) -> bool:
        """Only the schedule's first rate is over the limit, and the good fixed rate arrives before it."""
        over_at_first = self.decaying.rate(1) < self.bound < self.runaway.lr
        return over_at_first and 0 < self.arrival(self.good) < self.arrival(self.decaying)


class RescueBoard(Board):
    """Three runs in turn on the curve, beside their rates. Each run's name is the dial of its step."""

    def __init__(self, rescue: Rescue) -> None:
        super().__init__()
        self.rescue = rescue
        self._shown = {
            "runaway": Runner(rescue.runaway.continued(2), style=Style("muted", "square")),
            "decaying": Runner(rescue.decaying.continued(rescue.arrival(rescue.decaying))),
            "good": Runner(
                rescue.good.continued(rescue.arrival(rescue.good)), style=Style("muted", "diamond")
            ),
        }
        self.runs = tuple(runner.run for runner in self._shown.values())
        self.add_dials(**dict.fromkeys(self._shown, 0.0))
        reach, top = 1.2 * np.abs(self.runs[0].points).max(), 1.25 * self.runs[0].losses.max()
        window = Window(-reach, reach, -0.08 * top, top)
        self.add_plot("plot", _LEFT, window, Axes("axes", Maths("x"), Maths("f(x)")), hidden=True)
        self.put("plot.ground", graph(rescue.runaway.objective, window))

        window = Window(-0.3, self.runs[1].steps + 0.3, 0, 1.2 * rescue.runaway.lr)
        self.add_plot(
            "rates", _RIGHT, window, Axes("axes", up=Phrase("decay.rate_axis"), counts=True), hidden=True
        )
        ends = (window.left, rescue.bound), (window.right, rescue.bound)
        words = Text("name", Phrase("decay.limit"), ends[1], 36, 1, offset=(-8, 44), colour="rim", halo=True)
        self.put("rates.limit", (Line("limit", ends, 4, dashed=True, colour="rim"), words))
        self.put("across", _step_name(_RIGHT), hidden=True)

    def enter(self, name: str) -> Move:
        """Put this run on the curve in place of the last, and chart its rates as it takes its steps."""
        runner = self._shown[name]
        rates = np.array([(t, runner.run.rate(t)) for t in range(runner.run.steps + 1)])

        def step(d: Reading) -> Iterator[Shape]:
            yield from runner.slope(d[name], d.view)
            yield from runner.trail(landed(d[name]), d.view)
            yield from runner.stride(d[name])
            yield from runner.ball(d[name], d.view)

        def chart(d: Reading) -> Iterator[Shape]:
            so_far = rates[: landed(d[name]) + 1]
            yield Line("rates", so_far, 5, colour=runner.colour)
            yield Dots("steps", so_far, 20, runner.marker, colour=runner.colour)

        def readout(d: Reading) -> Iterator[Shape]:
            reached = landed(d[name])
            return _readout(reached, Maths("x"), Numeral(float(runner.run.points[reached, 0]), 3))

        self.put("plot.run", step, depth=BALL, hidden=True)
        self.put(f"rates.{name}", chart, depth=STEP, hidden=True)
        self.put("readout", readout, hidden=True)
        return self.fade_in("plot", "rates", "across", "readout", "plot.run", f"rates.{name}")

    def run_to(self, name: str, seconds: float, last: int | None = None) -> Move:
        return self.to(seconds, **{name: steadily(self.dials[name], last or self._shown[name].run.steps)})

    def sum_up(self, name: str) -> Move:
        runner = self._shown[name]
        run, (step, lift) = runner.run, {"runaway": (0, -32), "decaying": (2, -30), "good": (0, 60)}[name]
        words = Phrase(f"decay.{name}_result", lr=run.lr, steps=run.steps)
        text = Text(
            "result", words, (step, run.rate(step)), 38, offset=(0, lift), colour=runner.colour, halo=True
        )
        return self.reveal(f"rates.{name}_result", text, depth=NOTES)
