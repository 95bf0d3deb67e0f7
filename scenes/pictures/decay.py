"""A shrinking rate on a parabola, and then SGD's cloud of noise under fixed and shrinking rates."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self

import numpy as np

from gd_core import Trace, descend
from gd_core.data import Batches, Dataset, example_gradients
from gd_core.facts import first_step_staying
from gd_core.frames import STYLES, Runner, Style, cloud, cloud_radius, graph, landed
from gd_core.frames.shapes import SMALL, Area, Arrow, Axes, Circle, Line, Shape, Text, between, ease
from gd_core.frames.text import Content, Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Point, Viewport, Window, joined, point, window_on
from gd_core.schedules import CONSTANT, INVERSE_SQRT, Schedule
from gd_video import Board
from gd_video.picture import (
    BALL,
    NOTES,
    STEP,
    TRAIL,
    Move,
    NoisyMaps,
    Reading,
    gauge,
    grow,
    lane_box,
    layout,
    steadily,
)

_LEFT, _RIGHT, _WIDE = Box(150, 240, 880, 870), Box(1070, 240, 1800, 870), Box(170, 190, 1820, 830)
_READOUT, _OWN = 190, STYLES["sgd"].colour
_LARGE, _SMALL = Style("ink", "square"), Style("ink", "diamond")
_STYLES = {"large": _LARGE, "small": _SMALL, "decaying": STYLES["sgd"], "hasty": Style("ink", "wedge")}
# Rates are laid end to end between these edges, each run's with its top at this height.
_ROWS_LEFT, _ROWS_RIGHT = 1000, 1770
_ROWS = {"small": 290, "decaying": 455, "large": 620, "hasty": 620}
# A close-up shows this many of the latest steps, and the chart of the schedule this many of the first.
_RECENT, _CHARTED = 80, 100
LINED_UP = Phrase("decay.lined_up", steps=_RECENT)


@dataclass(frozen=True)
class Study:
    """SGD on one shuffle of the examples, at two fixed rates and on two schedules."""

    data: Dataset
    start: Point
    large_rate: float
    small_rate: float
    steps: int
    near: float
    seed: int = 0

    def typical(self, shuffles: int) -> Self:
        """The shuffle nearest to the median, in its first step's length and in the steps that it needs."""
        studies = [replace(self, seed=seed) for seed in range(shuffles)]
        facts = np.log1p(
            [(math.dist(*s.decaying.points[:2]), s.arrival(s.small), s.arrival(s.decaying)) for s in studies]
        )
        return studies[int(np.abs(facts - np.median(facts, axis=0)).sum(axis=1).argmin())]

    @property
    def best(self) -> Point:
        return self.data.least_squares.centre

    @cached_property
    def batches(self) -> Batches:
        return Batches(self.data, 1, self.seed)

    def run(self, lr: float, schedule: Schedule = CONSTANT) -> Trace:
        return descend(
            self.data.least_squares, self.start, lr, self.steps, decay=schedule, batches=self.batches
        )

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
        """The step from which it stays near, or 0 if it does not stay for at least half of the run."""
        step = first_step_staying(np.hypot(*(run.points - self.best).T) <= self.near) or 0
        return step if 2 * step <= self.steps else 0

    @property
    def tighter(self) -> Self:
        return replace(self, near=self.near / 2)

    @property
    def hasty_total(self) -> float:
        return float(_totals(self.hasty)[-1])

    @property
    def total_needed(self) -> float:
        return float(np.mean([_totals(run)[self.arrival(run)] for run in (self.small, self.decaying)]))

    @property
    def large_passes(self) -> int:
        """The step at which the large rate's total passes that."""
        return math.ceil(self.total_needed / self.large_rate)

    @property
    def bears_out_the_story(self) -> bool:
        """The schedule is faster and calmer than the small rate, on a like total. The others never arrive."""
        if self.large.stopped_early or not 0 < 1.5 * self.arrival(self.decaying) < self.arrival(self.small):
            return False
        calm, calmer = (cloud_radius(run.points[-_RECENT:], self.best) for run in (self.small, self.decaying))
        return (
            calmer < calm
            and math.isclose(_totals(self.small)[self.arrival(self.small)], self.total_needed, rel_tol=0.1)
            and self.tighter.arrival(self.small) == 0 < self.tighter.arrival(self.decaying)
            and not (self.arrival(self.large) or self.arrival(self.hasty))
        )


def _totals(run: Trace) -> Array:
    """For each iterate, the sum of the rates that led to it."""
    return np.cumsum([0, *map(run.rate, range(run.steps))])


class NoiseBoard(NoisyMaps, Board):
    """The dial `run` is on a map of the whole trip and on a close-up, as far as `step`."""

    def __init__(self, study: Study) -> None:
        super().__init__(study.data)
        self.study, self.runs = study, (study.large, study.small, study.decaying, study.hasty)
        self._named = dict(zip(_STYLES, self.runs, strict=True))
        self.add_dials(run=study.large, step=0.0, rate=study.large_rate, total=0.0)
        self.add_dials(near=study.near, counted=0.0)
        reach = study.start - study.large_rate * example_gradients(study.data, study.start)
        self._put_ringed_map("plot", _LEFT, window_on(np.vstack([study.large.points, reach]), 1.2, _LEFT))
        # The close-up keeps one scale, so that the clouds can be compared.
        width, height = self.dials["plot"].width / 3, self.dials["plot"].height / 3
        self._put_ringed_map("close", _RIGHT, Window.centred(study.best, width, height))
        self.put("plot.frame", lambda d: [Line("frame", d.close.outline(), 2.5, faint=True, colour="muted")])
        self.put("plot.run", lambda d: self._path(d.run, d.step), depth=TRAIL)
        self.put("close.run", lambda d: self._path(d.run, d.step, _RECENT), depth=TRAIL)
        self.put("close.ring_name", self._ring_name, depth=NOTES, hidden=True)
        self.put("readout.rate", self._rate)
        self.put(
            "readout.step",
            lambda d: gauge("step", Phrase("readout.step"), Numeral(int(d.step)), (700, _READOUT)),
        )
        self.put("readout.close", _close_up_title)
        self.hide("plot", "close", "readout")

    def run_to(self, last: int, seconds: float) -> Move:
        """Step on. The steps speed up by a steady factor, since the first ones go furthest."""
        first = self.dials["step"]
        return self.to(seconds, step=lambda t: round((first + 5) ** (1 - t) * (last + 5) ** t - 5, 6))

    def give_result(self) -> Move:
        run = self.dials["run"]
        return self.reveal("result", _on_top(_result(self.study, run), _LEFT, self._style(run).colour))

    def spread_steps(self, plot: str, foot: Point, words: Phrase) -> Move:
        """From one place, the step that each example would give at the dial `rate`, and their mean."""
        gradients = example_gradients(self.study.data, foot)

        def fan(d: Reading, share: float) -> Iterator[Shape]:
            for gradient in gradients[: math.ceil(share * len(gradients))]:
                # The first rate's steps stay faintly, for comparison.
                for rate, opacity in (self.study.large_rate, 0.15), (d.rate, 0.65):
                    yield Arrow(
                        "step", foot, point(foot - rate * gradient), 4, colour="muted", opacity=opacity
                    )
            yield Arrow("mean", foot, point(foot - d.rate * gradients.mean(axis=0)), 9, opacity=share**8)

        self.put(f"fans.{plot}", _on_top(words, self.dials[f"{plot}_box"], "ink"), hidden=True)
        drawn = grow(self, f"{plot}.fan", fan, 2.6)
        return self.to(drawn.run_time, **drawn.targets, **{f"fade:fans.{plot}": partial(ease, start=0.7)})

    def sweep_rate(self, last: float, seconds: float) -> Move:
        rate = steadily(self.dials["rate"], last)
        return self.to(seconds, rate=lambda progress: round(rate(progress), 3))

    def start_again(self, run: Trace) -> Move:
        self.turn(run=run, step=0.0, rate=run.lr)
        shown = (
            "plot",
            "close",
            "readout",
            "plot.run",
            "close.run",
            "readout.step",
            "close.ring",
            "close.ring_name",
        )
        return self.fade_in(*shown, seconds=1.0)

    def show_fixed_rates(self) -> Move:
        window = Window(-1, _CHARTED, 0, 1.15 * self.study.large_rate)
        self.add_plot(
            "rates", _WIDE, window, Axes("axes", up=Phrase("decay.rate_axis"), counts=True), hidden=True
        )
        for name in ("large", "small"):
            lr, colour = self._named[name].lr, _STYLES[name].colour
            ends, words = ((-1, lr), (_CHARTED, lr)), Phrase(f"decay.{name}_level", lr=lr)
            label = Text("name", words, ends[1], align=1, offset=(0, -22), colour=colour, halo=True)
            self.put(
                f"rates.{name}", (Line("level", ends, 4, dashed=True, colour=colour), label), depth=NOTES
            )
        across = Text("t", Phrase("decay.step_axis"), (_WIDE.centre[0], _WIDE.bottom + 88), 36, 0.5)
        self.put("across", across, hidden=True)
        return self.fade_in("rates", "across")

    def draw_schedule(self, seconds: float) -> Move:
        def draw(_: Reading, share: float) -> Iterator[Shape]:
            yield Area("bars", self._bars(math.ceil(share * _CHARTED)), colour=_OWN)

        return grow(self, "rates.schedule", draw, seconds)

    def name_schedule(self) -> Move:
        return self.reveal("rates.term", self._beside_schedule(Term("decay.term"), 0.72))

    def write_schedule(self) -> Move:
        return self.reveal(
            "rates.formula", self._beside_schedule(Maths("eta_t = eta slash sqrt(t + 1)"), 0.5)
        )

    def open_rows(self) -> Move:
        """The two runs that arrive, each as far as its rates add up to the dial `total`."""
        for name in ("small", "decaying"):
            totals = _totals(self._named[name])[: self.study.arrival(self._named[name]) + 1]
            self._put_row(name, partial(_step_at, totals))
        axis: list[Shape] = [Line("axis", ((_ROWS_LEFT, 800), (layout.RIGHT, 800)), 2, colour="muted")]
        for total in np.arange(0, 1.3 * self.study.total_needed, 0.5).tolist():
            axis.append(
                Text(f"tick{total}", Numeral(total), (self._x(total), 842), SMALL, 0.5, colour="muted")
            )
        self.put("rows.axis", [*axis, Text("name", Phrase("decay.total_axis"), (1420, 896), 38, 0.5)])
        self.hide("rows")
        return self.fade_in("rows", "plot.small", "plot.decaying")

    def lay_rates(self, share: float, seconds: float) -> Move:
        """Go on to this share of the total that is needed. Each run stops when it has arrived."""
        return self.to(seconds, total=steadily(self.dials["total"], share * self.study.total_needed))

    def mark_enough(self) -> Move:
        x, words = self._x(self.study.total_needed), Phrase("decay.enough", total=self.study.total_needed)
        line = Line("enough", ((x, 215), (x, 800)), 4, dashed=True)
        return self.reveal("rows.enough", (line, Text("name", words, (x, _READOUT), align=0.5, fit=420)))

    def open_last_row(self, name: str) -> Move:
        self.turn(step=0.0)
        self._put_row(name, lambda d: d.step)
        self.hide(f"rows.{name}")
        return self.fade_in(f"rows.{name}", f"plot.{name}")

    def mark_last_row(self, words: Phrase) -> Move:
        return self.reveal("rows.verdict", Text("words", words, (_ROWS_LEFT, _ROWS["hasty"] + 112), fit=590))

    def return_to_schedule(self) -> Move:
        """The chart of the rates, on which the first `counted` are cut down to the height of the last."""

        def block(d: Reading) -> Iterator[Shape]:
            if count := round(d.counted):
                least = self.study.decaying.rate(count - 1)
                yield Area("bars", self._bars(count, least), colour=_OWN)
                yield Line("block", Window(-0.5, count - 0.5, 0, least).outline(), 4)

        self.hide("rates.large", "rates.small", "rates.term", "rates.formula")
        self.settle([self.fade_in("rates.schedule", opacity=0.3)])
        self.put("rates.block", block, depth=BALL)
        return self.fade_in("rates", "across")

    def count_rates(self, last: int, seconds: float) -> Move:
        return self.to(seconds, counted=steadily(self.dials["counted"], last))

    def state_bound(self, line: int, words: Phrase) -> Move:
        at = 16, (1 - 0.19 * line) * self.study.large_rate
        return self.reveal(f"rates.bound{line}", Text("words", words, at, 56, halo=True))

    def read_bound(self) -> Move:
        def numbers(d: Reading) -> Iterator[Shape]:
            count, lr = round(d.counted), self.study.large_rate
            write = partial(Text, at=(16, 0.58 * lr), size=64, colour=_OWN)
            yield write("t", Maths("t ="))
            yield write("t is", Numeral(count), offset=(104, 0))
            yield write("total", Phrase("decay.at_least"), align=1, offset=(570, 0))
            yield write("total is", Numeral(lr * math.sqrt(count), decimals=2), offset=(592, 0))

        return self.reveal("rates.numbers", numbers)

    def line_up(self) -> Move:
        """A close-up for each of the three main runs, all at one scale."""
        self.turn(step=0.0)
        for index, (name, run) in enumerate(list(self._named.items())[:3]):
            box, lane, side = lane_box(index, 690), f"lane{index}", 3.4 * self.study.near
            window = Window.centred(self.study.best, side, side).with_equal_scales(box)
            self._put_ringed_map(lane, box, window, axes=False)
            self.put(f"{lane}.run", partial(self._latest, run), depth=TRAIL)
            self.put(f"names.{name}", _in_lane(index, self._name(name), box.top - 28))
        self.hide(*(groups := ("lane0", "lane1", "lane2", "names")))
        return self.fade_in(*groups)

    def score(self, study: Study) -> Move:
        """Under each close-up, when its run arrives in this study's ring."""
        results = [_in_lane(index, _result(study, run), 748) for index, run in enumerate(self.runs[:3])]
        return self.reveal("scores", results)

    def _bars(self, count: int, cap: float = math.inf) -> Array:
        rate = self.study.decaying.rate
        return joined([Window(t - 0.4, t + 0.4, 0, min(rate(t), cap)).outline() for t in range(count)])

    def _put_ringed_map(self, plot: str, box: Box, window: Window, *, axes: bool = True) -> None:
        self.put_map(plot, box, window, axes=axes)
        self.put(f"{plot}.ring", lambda d: [Circle("ring", self.study.best, d.near, 4)], depth=STEP)

    def _put_row(self, name: str, step_of: Callable[[Reading], float]) -> None:
        """A run on the map, and a brick for each of its rates."""
        run, top, colour = self._named[name], _ROWS[name], _STYLES[name].colour
        edges = [min(self._x(total), _ROWS_RIGHT) for total in _totals(run)]

        # The large rate's count stops at the line, where those of the runs that arrive stop too.
        last = self.study.large_passes if name == "large" else run.steps

        def row(d: Reading) -> Iterator[Shape]:
            reached = int(step_of(d))
            joints = [np.array([(x, top), (x, top + 60)]) for x in edges[1:reached]]
            yield Text("name", self._name(name), (_ROWS_LEFT, top - 22), fit=410, colour=colour)
            yield Area("rates", Box(edges[0], top, edges[reached], top + 60).outline(), colour=colour)
            if edges[reached] == _ROWS_RIGHT:
                yield Arrow("more", (_ROWS_RIGHT + 10, top + 30), (layout.RIGHT, top + 30), 8, colour=colour)
            # Joints that crowd together would wipe the bricks out.
            if wide := [joint for joint, width in zip(joints, np.diff(edges), strict=False) if width > 6]:
                yield Line("joints", joined(wide), 2, colour="paper")
            yield from gauge(
                "steps", Phrase("readout.step"), Numeral(min(reached, last)), (1440, top - 22), colour
            )

        self.put(f"rows.{name}", row)
        self.put(f"plot.{name}", lambda d: self._path(run, step_of(d)), depth=TRAIL, hidden=True)

    def _x(self, total: float) -> float:
        return _ROWS_LEFT + 620 * total / self.study.total_needed

    def _beside_schedule(self, content: Content, height: float) -> Text:
        return Text("words", content, (10, height * self.study.large_rate), 68, halo=True, colour=_OWN)

    def _name(self, name: str) -> Phrase:
        run = self._named[name]
        return Phrase(f"decay.{name}_name" if run.decay else "decay.fixed", lr=run.lr)

    def _style(self, run: Trace) -> Style:
        return list(_STYLES.values())[self.runs.index(run)]

    def _latest(self, run: Trace, d: Reading) -> Iterator[Shape]:
        return self._path(run, d.step, _RECENT)

    def _path(self, run: Trace, step: float, recent: int | None = None) -> Iterator[Shape]:
        last = int(step)
        first = max(last - recent + 1, 0) if recent else 0
        ball = between(
            point(run.points[last]), point(run.points[min(last + 1, run.steps)]), ease(step % 1, 0.3)
        )
        return cloud(np.vstack([run.points[first : last + 1], ball]), self._style(run), 0 if recent else 30)

    def _ring_name(self, d: Reading) -> Iterator[Shape]:
        (b, w), near = self.study.best, self.study.near
        at = b, d.close.bottom + 0.07 * d.close.height
        yield Line("leader", ((b, w - near), at), 2.5)
        yield Text("name", Phrase("decay.ring", near=near), at, 36, 0.5, True, fit=680, halo=True)

    def _rate(self, d: Reading) -> Iterator[Shape]:
        label = Phrase("decay.scheduled_rate" if d.run.decay else "decay.fixed_rate")
        rate = float(f"{d.run.rate(int(d.step)):.2g}") if d.run.decay else d.rate
        return gauge("rate", label, Numeral(rate), (_LEFT.left, _READOUT), self._style(d.run).colour)


def _close_up_title(d: Reading) -> Iterator[Shape]:
    key = "decay.latest" if d["fade:close.run"] else "decay.close_up"
    words = Phrase(key, times=round(d.plot.width / d.close.width), steps=_RECENT)
    yield Text("title", words, (_RIGHT.left, _READOUT), fit=_RIGHT.width)


def _result(study: Study, run: Trace) -> Phrase:
    steps = study.arrival(run)
    return Phrase("decay.arrives", steps=steps) if steps else Phrase("decay.never")


def _in_lane(index: int, words: Phrase, y: float) -> Text:
    box, colour = lane_box(index, y), list(_STYLES.values())[index].colour
    return Text(f"lane{index}", words, (box.centre[0], y), 44, 0.5, fit=box.width, colour=colour)


def _step_at(totals: Array, d: Reading) -> float:
    return float(np.interp(d.total, totals, np.arange(len(totals))))


def _on_top(words: Phrase, box: Box, colour: str) -> Text:
    return Text(
        "words", words, (box.right - 30, box.top + 60), 42, 1, fit=box.width - 60, halo=True, colour=colour
    )


@dataclass(frozen=True)
class Rescue:
    """A run that diverges on a parabola, the same with a shrinking rate, and one at a good fixed rate."""

    runaway: Trace
    good_rate: float
    near: float

    @cached_property
    def runs(self) -> dict[str, Trace]:
        run = partial(descend, self.runaway.objective, self.runaway.points[0], steps=self.runaway.steps)
        return {
            "runaway": self.runaway,
            "shrinking": run(self.runaway.lr, decay=True),
            "good": run(self.good_rate),
        }

    @property
    def bound(self) -> float:
        return 2 / float(self.runaway.objective.hessian(0).item())

    def arrival(self, name: str) -> int:
        return first_step_staying(np.abs(self.runs[name].points[:, 0]) <= self.near) or 0

    @property
    def bears_out_the_story(self) -> bool:
        return self.bound < self.runaway.lr and 0 < self.arrival("good") < self.arrival("shrinking")


class RescueBoard(Board):
    """Three runs in turn on the curve, beside a list of how they end. Each name is the dial of a step."""

    def __init__(self, rescue: Rescue) -> None:
        super().__init__()
        self.rescue, styles = rescue, (STYLES["gd"], Style(_OWN, "circle"), STYLES["gd"])
        self.runs = tuple(run.continued(rescue.arrival(name) or 3) for name, run in rescue.runs.items())
        self._runners = {
            name: Runner(run, index, style=styles[index])
            for index, (name, run) in enumerate(zip(rescue.runs, self.runs, strict=True))
        }
        self.add_dials(**dict.fromkeys(rescue.runs, 0.0))
        reach, top = 1.2 * np.abs(self.runs[0].points).max(), 1.25 * self.runs[0].losses.max()
        window = Window(-reach, reach, -0.08 * top, top)
        self.add_plot(
            "plot", _LEFT._replace(right=1120), window, Axes("axes", Maths("x"), Phrase("decay.loss_axis"))
        )
        self.put("plot.ground", graph(rescue.runaway.objective, window))
        limit = Text(
            "limit",
            Phrase("decay.limit", bound=rescue.bound),
            (0, 0.9 * top),
            36,
            0.5,
            halo=True,
            colour="rim",
        )
        self.put("plot.limit", limit)
        self.put(
            "results.ring", Text("ring", Phrase("decay.ring", near=rescue.near), (1270, 220), 36, fit=570)
        )
        self.settle([self.enter("runaway")])

    @property
    def view(self) -> Viewport:
        return self.read("plot").view

    def enter(self, name: str) -> Move:
        """Put this run on the curve in place of the last."""
        runner = self._runners[name]

        def step(d: Reading) -> Iterator[Shape]:
            yield from runner.slope(d[name], d.view)
            yield from runner.trail(landed(d[name]), d.view)
            yield from runner.stride(d[name])
            yield from runner.ball(d[name], d.view)

        def rate(d: Reading) -> Iterator[Shape]:
            label = Phrase("decay.shrinking_rate" if runner.run.decay else "decay.fixed_rate")
            return gauge(
                "rate", label, Numeral(round(runner.run.rate(int(d[name])), 2)), (500, 220), runner.colour
            )

        self.put("plot.run", step, depth=BALL, hidden=True)
        self.put("readout", rate, hidden=True)
        return self.fade_in("readout", "plot.run")

    def run_to_end(self, name: str, seconds: float) -> Move:
        return self.to(seconds, **{name: steadily(0, self._runners[name].run.steps)})

    def sum_up(self, name: str) -> Move:
        """Add a run to the list."""
        run, colour = self._runners[name].run, self._runners[name].colour
        title = Phrase("decay.shrinking" if run.decay else "decay.fixed", lr=run.lr)
        ending = "diverges" if not self.rescue.arrival(name) else "arrives" if run.steps > 1 else "one_step"
        write = partial(Text, at=(1270, 320 + 205 * self._runners[name].index), fit=570, colour=colour)
        result = Phrase(f"decay.{ending}", steps=run.steps)
        lines = write("name", title, size=46), write("result", result, size=58, offset=(0, 70))
        return self.reveal(f"results.{name}", lines)
