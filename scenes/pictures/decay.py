"""SGD's cloud of noise under fixed and shrinking rates, and the same schedule where there is no noise."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from gd_core import Trace, descend
from gd_core.data import Batches, Dataset, example_gradients
from gd_core.frames import STYLES, Runner, Style, cloud, graph, landed
from gd_core.frames.shapes import (
    Area,
    Arrow,
    Axes,
    Ball,
    Circle,
    Dots,
    Line,
    Shape,
    Text,
    between,
    ease,
    ramp,
)
from gd_core.frames.text import Content, Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Point, Viewport, Window, joined, point, window_on
from gd_core.schedules import INVERSE_SQRT, Schedule
from gd_video import Board
from gd_video.picture import (
    BALL,
    NOTES,
    TRAIL,
    Move,
    NoisyMaps,
    Reading,
    gauge,
    grow,
    layout,
    reframe,
    steadily,
)

#: The start of a run is this many steps, and so is its end.
EARLY, LATE = 40, 40
ROOT = Maths("eta_t = eta slash sqrt(t + 1)")

_MAP, _CHART = Box(150, 240, 960, 860), Box(1160, 240, 1820, 820)
_WIDE = _MAP._replace(left=400, right=1520)
_STRIP, _RATES = _MAP._replace(bottom=650), _CHART._replace(right=1790, bottom=650)
# The rates laid end to end, and the readouts' baseline.
_STACK, _READOUT = Box(150, 775, 1790, 835), 190
_STYLES = {
    "large": STYLES["sgd"],
    "small": Style("ink", "square"),
    "hasty": Style("run9", "triangle"),
    "decaying": Style("run3", "diamond"),
}
_CHARTED = "large", "small", "decaying"
# A close-up shows this many of the latest steps.
_RECENT = 20
# A run on the parabola has arrived once it is this near the minimum.
_NEAR = 0.01


@dataclass(frozen=True)
class Study:
    """SGD on one shuffle of the examples, at two fixed rates and on two schedules."""

    data: Dataset
    start: Point
    large_rate: float
    small_rate: float
    epochs: int
    seed: int

    @property
    def rows(self) -> int:
        return len(self.data)

    @property
    def steps(self) -> int:
        return self.epochs * self.rows

    @property
    def best(self) -> Point:
        return self.data.least_squares.centre

    @cached_property
    def batches(self) -> Batches:
        return Batches(self.data, 1, self.seed)

    @cached_property
    def runs(self) -> dict[str, Trace]:
        run = partial(descend, self.data.least_squares, self.start, steps=self.steps, batches=self.batches)
        return {
            "large": run(self.large_rate),
            "small": run(self.small_rate),
            "hasty": run(self.large_rate, decay=Schedule("η 0.5^t")),
            "decaying": run(self.large_rate, decay=INVERSE_SQRT),
        }

    @property
    def trip(self) -> float:
        return math.dist(self.start, self.best)

    @property
    def slope(self) -> float:
        """The full gradient's length at the start."""
        return float(np.hypot(*example_gradients(self.data, self.start).mean(axis=0)))

    @property
    def needed(self) -> float:
        """The total of rates that the trip would take if the slope never eased."""
        return self.trip / self.slope

    def distances(self, name: str) -> Array:
        """From the minimum: at the start, and then the mean over each epoch."""
        away = np.hypot(*(self.runs[name].points - self.best).T)
        return np.append(away[0], away[1:].reshape(-1, self.rows).mean(axis=1))

    @property
    def bears_out_the_story(self) -> bool:
        """The schedule starts like the large rate and ends below the small one. Halving stalls."""
        if any(run.stopped_early for run in self.runs.values()):
            return False
        large, small, hasty, decaying = map(self.distances, self.runs)
        return bool(
            decaying[1] < 1.5 * large[1] < small[1]
            and decaying[-3:].mean() < small[-3:].mean() < large[-3:].mean() / 4
            and small[EARLY // self.rows] > self.trip / 3
            and hasty[-1] > self.trip / 4
            and 2 * self.large_rate < self.needed < 0.6
        )


class NoiseBoard(NoisyMaps, Board):
    """The run `name` is on the map. Each run's name is the dial of its step."""

    def __init__(self, study: Study) -> None:
        super().__init__(study.data)
        self.study, self.runs = study, tuple(study.runs.values())
        self.add_dials(name="large", rate=study.large_rate, **dict.fromkeys(study.runs, 0.0))
        reach = study.start - study.large_rate * example_gradients(study.data, study.start)
        self._trip = np.vstack([study.runs["large"].points, study.runs["decaying"].points])
        side = 2.75 * np.abs(study.runs["decaying"].points[EARLY - _RECENT + 1 :] - study.best).max()
        self._frames = {
            "trip": (_MAP, window_on(self._trip, 1.15, _MAP)),
            "wide": (_WIDE, window_on(np.vstack([self._trip, reach]), 1.45, _WIDE)),
            "fan": (_MAP, window_on(np.vstack([self._trip, reach]), 1.45, _MAP)),
            "strip": (_STRIP, window_on(study.runs["decaying"].points, 1.3, _STRIP)),
            "cloud": (_MAP, Window.centred(study.best, side, side)),
        }
        self.put_map("plot", *self._frames["trip"])
        self.put("plot.run", self._path, depth=TRAIL)
        self.put("readout.rate", self._rate)
        count = Phrase("decay.count")
        self.put("readout.step", lambda d: gauge("t", count, Numeral(int(d[d.name])), (720, _READOUT)))

        lengths = np.hypot(*np.diff(study.runs["large"].points, axis=0).T)
        axes = Axes("axes", Maths("t"), Phrase("decay.length"), grid=False, counts=True)
        window = Window(-8, study.steps + 8, 0, 1.1 * lengths.max())
        self.add_plot("lengths", _CHART._replace(right=_RATES.right, bottom=_MAP.bottom), window, axes)
        sticks = [np.array([(t, 0), (t, length)]) for t, length in enumerate(lengths)]
        own = _STYLES["large"].colour
        self.put("lengths.bars", lambda d: [Line("bars", joined(sticks[: int(d.large) + 1]), 2, colour=own)])

        self._heights = {name: np.log10(study.distances(name)) for name in _CHARTED}
        heights = np.array(list(self._heights.values()))
        window = Window(-0.5, study.epochs + 0.5, min(heights.min() - 0.4, -2.05), heights.max() + 0.15)
        axes = Axes("axes", Phrase("decay.epoch_axis"), Phrase("decay.distance"), False, True, counts=True)
        self.add_plot("chart", _CHART._replace(bottom=_MAP.bottom), window, axes)
        for name in _CHARTED:
            self.put(f"chart.{name}", partial(self._curve, name))
        self.settle([self.name_curve()])
        self.hide("plot", "readout", "chart", "lengths")

    def glide_to(self, name: str) -> Move:
        return reframe(self, *self._frames[name])

    def start_again(self, name: str) -> Move:
        self.turn(name=name, rate=self.study.runs[name].lr)
        return self.fade_in("plot.run", "readout", "readout.step", "readout.rate")

    def run_to(self, last: int, seconds: float) -> Move:
        name = self.dials["name"]
        return self.to(seconds, **{name: partial(_speeding_up, self.dials[name], last)})

    def name_curve(self) -> Move:
        """Label the end of the run's curve: the schedule's from below, and the others from above."""
        name, lr = self.dials["name"], self.dials["rate"]
        late = self._heights[name][-self.study.epochs // 3 :]
        words = Phrase("decay.on_schedule") if name == "decaying" else Phrase("decay.fixed", lr=lr)
        height, offset = (late.max(), 70) if name == "decaying" else (late.max(), -24)
        at = self.study.epochs * (0.45 if name == "decaying" else 1), float(height)
        label = Text("name", words, at, 38, 1, offset=(0, offset), colour=_STYLES[name].colour)
        return self.reveal(f"chart.name_{name}", label)

    def magnify(self) -> Move:
        """Put a close-up of the minimum in the chart's place."""
        kicks = self.study.large_rate * example_gradients(self.study.data, self.study.best)
        side, box = 2.8 * np.abs(kicks).max(), _MAP._replace(left=_CHART.left, right=_CHART.right - 30)
        window = Window.centred(self.study.best, side, side).with_equal_scales(box)
        self.put_map("close", box, window, axes=False)
        (left, top), (right, bottom) = self.view.to_page(
            np.array([(window.left, window.top), (window.right, window.bottom)])
        )
        leaders = [
            np.array([(right, y), (box.left, edge)]) for y, edge in ((top, box.top), (bottom, box.bottom))
        ]
        outlines = joined([Box(left, top, right, bottom).outline(), box.outline(), *leaders])
        self.put("lens", Line("lens", outlines, 2.5, faint=True, colour="muted"))
        self.hide("close", "lens")
        return self.fade_in("close", "lens")

    def spread_steps(self, plot: str, foot: Point, words: Phrase) -> Move:
        """From one place, the step that each example would give at the dial `rate`, and their mean."""
        gradients = example_gradients(self.study.data, foot)
        mean, colour = gradients.mean(axis=0), _STYLES["large"].colour

        def fan(d: Reading, share: float) -> Iterator[Shape]:
            for gradient in gradients[: math.ceil(1.3 * share * len(gradients))]:
                # The first rate's steps stay faintly, for comparison.
                for rate, opacity in (self.study.large_rate, 0.15), (d.rate, 0.75):
                    yield Arrow(
                        "step", foot, point(foot - rate * gradient), 5, colour=colour, opacity=opacity
                    )
            shown, at = ramp(share, 0.8, 1), (d[plot].centre[0], d[plot].top)
            yield Arrow("mean", foot, point(foot - d.rate * mean), 12, opacity=shown)
            yield Text("name", words, at, 42, 0.5, offset=(0, 58), fit=590, halo=True, opacity=shown)

        return grow(self, f"{plot}.fan", fan, 3)

    def sweep_rate(self, last: float, seconds: float) -> Move:
        rate = steadily(self.dials["rate"], last)
        return self.to(seconds, rate=lambda progress: round(rate(progress), 3))

    def show_rates(self) -> Move:
        """A chart of the first epoch's rates."""
        window = Window(-1, self.study.rows, 0, 1.1 * self.study.large_rate)
        axes = Axes("axes", Maths("t"), Phrase("decay.rate_axis"), grid=False, counts=True)
        self.add_plot("rates", _RATES, window, axes, hidden=True)
        return self.fade_in("rates")

    def name_schedule(self) -> Move:
        term = Text("term", Term("decay.term"), (960, 830), 54, 0.5, fit=1600)
        return self.reveal("term", term)

    def write_schedule(self, rule: Content) -> Move:
        at = 0.2 * self.study.rows, 0.8 * self.study.large_rate
        return self.reveal("rates.rule", Text("words", rule, at, 52, fit=480, colour=self._colour))

    def draw_schedule(self, seconds: float) -> Move:
        bars, colour = self._bars(), self._colour

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            so_far = bars[: math.ceil(share * len(bars))]
            yield Area("bars", joined([bar.outline() for bar in so_far]), colour=colour)

        return grow(self, "rates.bars", draw, seconds)

    def mark_stall(self) -> Move:
        at = point(self.study.runs["hasty"].points[self.study.rows])
        return self.note("stall", Phrase("decay.stalls"), at, colour=self._colour, size=44, nudge=(0, -70))

    def measure_trip(self, seconds: float) -> Move:
        start, best = self.study.start, self.study.best
        at, words = between(start, best, 0.75), Phrase("decay.trip", trip=self.study.trip)

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            yield Line("trip", (start, between(start, best, share)), 4, dashed=True)
            yield Text("name", words, at, 42, 0.5, offset=(0, 76), halo=True, opacity=share)

        return grow(self, "plot.note_trip", draw, seconds, TRAIL - 1)

    def mark_needed(self) -> Move:
        study, x = self.study, _STACK.left + self._stack_scale * self.study.needed
        words = Phrase("decay.needed", trip=study.trip, slope=study.slope, needed=study.needed)
        marks = (
            Line("track", _STACK._replace(right=x).outline(), 3),
            Line("mark", ((x, _STACK.top - 16), (x, _STACK.bottom + 70)), 6),
            Text("words", words, (x + 20, _STACK.bottom + 56), 42, fit=_STACK.right - x),
        )
        return self.reveal("needed", marks, depth=NOTES)

    def stack_rates(self, seconds: float) -> Move:
        """A copy of each bar in turn lies down at the end of a row."""
        bars, colour, view = self._bars(), self._colour, self.read("rates").view
        edges = _STACK.left + self._stack_scale * np.cumsum([0, *(bar.top for bar in bars)])

        def row(_: Reading, share: float) -> Iterator[Shape]:
            for t, bar in enumerate(bars):
                if moved := ease(share, 0.7 * (t / len(bars)) ** 0.6, 0.7 * (t / len(bars)) ** 0.6 + 0.3):
                    upright = Box.around(view.to_page(bar.outline())).outline()
                    lying = _STACK._replace(left=edges[t], right=edges[t + 1]).outline()
                    outline = upright + moved * (lying - upright)
                    yield Area(f"rate{t}", outline, colour=colour, tint=0.55 if t % 2 else 1)
            if edges[-1] > _STACK.centre[0]:
                ends = ((x, _STACK.centre[1]) for x in (edges[-1] + 12, layout.RIGHT))
                yield Arrow("on", next(ends), next(ends), 12, colour=colour, opacity=ramp(share, 0.9, 1))

        return grow(self, f"stack.{self.dials['name']}", row, seconds)

    def name_total(self, words: Phrase) -> Move:
        label = Text("total", words, (_STACK.left, _STACK.bottom + 56), 42, fit=570, colour=self._colour)
        return self.reveal(f"stack.total_{self.dials['name']}", label)

    def ring_the_cloud(self) -> Move:
        """A ring round the latest steps, and a dashed one where it began."""
        best, colour = self.study.best, self._colour
        away = np.hypot(*(self.study.runs["decaying"].points - best).T)
        turn = np.linspace(0, 2 * np.pi, 91)
        first = best + away[EARLY - _RECENT + 1 : EARLY + 1].max() * np.column_stack(
            [np.cos(turn), np.sin(turn)]
        )

        def rings(d: Reading) -> Iterator[Shape]:
            last, at = int(d.decaying), (d.plot.centre[0], d.plot.top)
            yield Line("first", first, 4, dashed=True, faint=True, colour=colour)
            earlier, shown = Phrase("decay.earlier", step=EARLY), ramp(last, EARLY, 2 * EARLY)
            yield Text(
                "then", earlier, point(first[68]), 38, 0.5, True, halo=True, colour=colour, opacity=shown
            )
            yield Circle("ring", best, float(away[last - _RECENT + 1 : last + 1].max()), 5, colour=colour)
            words = Phrase("decay.latest", steps=_RECENT)
            yield Text("name", words, at, 38, 0.5, offset=(0, 48), halo=True, colour=colour)

        return self.reveal("plot.rings", rings, depth=TRAIL)

    def line_up(self) -> Move:
        """A column of two maps for each run: how it starts, and how it ends."""
        labels: list[Shape] = []
        side = 2.3 * np.abs(self.study.runs["large"].points[-LATE:] - self.study.best).max()
        for stage, top, steps in ("early", 215, EARLY), ("late", 530, LATE):
            words = Phrase(f"decay.{stage}_steps", steps=steps)
            labels.append(Text(stage, words, (layout.LEFT, top + 160), 40, fit=250))
            for index, name in enumerate(_CHARTED):
                box = Box(345 + 506 * index, top, 831 + 506 * index, top + 295)
                close = Window.centred(self.study.best, side, side).with_equal_scales(box)
                window = window_on(self._trip, 1.1, box) if stage == "early" else close
                self.put_map(f"{stage}_{name}", box, window, axes=False)
        labels.append(Text("close", Phrase("decay.magnified"), (layout.LEFT, 740), 36, colour="muted"))
        for name in _CHARTED:
            run, at = self.study.runs[name], (self.dials[f"early_{name}_box"].centre[0], 190)
            words = Phrase("decay.root_name" if run.decay else "decay.fixed", lr=run.lr)
            labels.append(Text(name, words, at, 44, 0.5, fit=486, colour=_STYLES[name].colour))
        maps = [f"{stage}_{name}" for stage in ("early", "late") for name in _CHARTED]
        self.put("columns", labels)
        self.hide("columns", *maps)
        return self.fade_in("columns", *maps)

    def replay(self, stage: str, seconds: float) -> Move:
        def draw(name: str, d: Reading) -> Iterator[Shape]:
            points = self.study.runs[name].points
            places = points[: EARLY + 1] if stage == "early" else points[-LATE:]
            if d[stage]:
                yield from _walk(places[: math.ceil(d[stage] * len(places))], _STYLES[name], 20)

        self.add_dials(**{stage: 0.0})
        for name in _CHARTED:
            self.put(f"{stage}_{name}.run", partial(draw, name), depth=BALL)
        return self.to(seconds, **{stage: steadily(0, 1)})

    def describe_runs(self) -> Move:
        labels = []
        for name in _CHARTED:
            words, at = Phrase(f"decay.{name}_verdict"), (self.dials[f"late_{name}_box"].centre[0], 890)
            bold, colour = name == "decaying", _STYLES[name].colour
            labels.append(Text(name, words, at, 50, 0.5, bold=bold, colour=colour))
        return self.reveal("verdicts", labels)

    @property
    def _colour(self) -> str:
        return _STYLES[self.dials["name"]].colour

    @property
    def _stack_scale(self) -> float:
        """Pixels to a unit of rate, so that the first epoch of the slow schedule nearly fills the row."""
        return (_STACK.width - 60) / sum(map(self.study.runs["decaying"].rate, range(self.study.rows)))

    def _bars(self) -> list[Window]:
        run = self.study.runs[self.dials["name"]]
        return [Window(t - 0.4, t + 0.4, 0, run.rate(t)) for t in range(self.study.rows)]

    def _path(self, d: Reading) -> Iterator[Shape]:
        run, step, style = self.study.runs[d.name], d[d.name], _STYLES[d.name]
        last = int(step)
        here, there = (point(run.points[min(t, run.steps)]) for t in (last, last + 1))
        places = np.vstack([run.points[: last + 1], between(here, there, ease(step % 1, 0.3))])
        if d.plot.width < self.study.trip:
            return _walk(places[-_RECENT:], style, 14)
        return _walk(places, style) if last <= EARLY else cloud(places, style, self.study.rows)

    def _curve(self, name: str, d: Reading) -> Iterator[Shape]:
        points = np.array(list(enumerate(self._heights[name])))[: int(d[name]) // self.study.rows + 1]
        colour, marker = _STYLES[name]
        if d[name]:
            yield Line("curve", points, 6, colour=colour)
            yield Dots("epochs", points, 16, marker, colour=colour)

    def _rate(self, d: Reading) -> Iterator[Shape]:
        run = self.study.runs[d.name]
        label = Phrase("decay.scheduled_rate" if run.decay else "decay.fixed_rate")
        rate = float(f"{run.rate(int(d[d.name])):.2g}") if run.decay else d.rate
        return gauge("rate", label, Numeral(rate), (d.plot_box.left + 20, _READOUT), _STYLES[d.name].colour)


def _walk(places: Array, style: Style, size: float = 28) -> Iterator[Shape]:
    yield Line("path", places, 3.5, colour=style.colour, opacity=0.7)
    yield Dots("visited", places, 11, colour=style.colour)
    yield Ball("ball", point(places[-1]), size, style.marker, colour=style.colour)


def _speeding_up(first: float, last: float, progress: float) -> float:
    """Steps that speed up by a steady factor, since the first ones go furthest."""
    return round(math.pow(first + 5, 1 - progress) * math.pow(last + 5, progress) - 5, 6)


class ExactBoard(Board):
    """A run that diverges and the same on the schedule. A good fixed rate takes the first one's place."""

    def __init__(self, runaway: Trace, good_rate: float) -> None:
        super().__init__()
        again = partial(descend, runaway.objective, runaway.points[0], steps=12)
        self.runs = runaway, _until_near(again(runaway.lr, decay=True)), _until_near(again(good_rate))
        reach, top = 1.15 * np.abs(runaway.points).max(), 1.25 * runaway.losses.max()
        window = Window(-reach, reach, -0.08 * top, top)
        for index, run in enumerate(self.runs):
            lane, box = f"lane{index}", _lane(index)
            self.add_dials(**{f"step{index}": 0.0})
            self.add_plot(lane, box, window, Axes("axes", Maths("x"), Maths("f"), grid=False))
            self.put(f"{lane}.ground", graph(run.objective, window))
            self.put(f"{lane}.run", partial(_hops, Runner(run), f"step{index}"), depth=BALL)
            words = Phrase("decay.scheduled" if run.decay else "decay.fixed", lr=run.lr)
            self.put(f"name{index}.rate", Text("name", words, (box.centre[0], 200), 48, 0.5, fit=620))
        self.put("lane2.lengths", self._lengths)
        self.hide("lane2", "name2")

    @property
    def view(self) -> Viewport:
        return self.read("lane0").view

    @property
    def bears_out_the_story(self) -> bool:
        runaway, rescued, good = self.runs
        arrives = abs(rescued.points[-1, 0]) <= _NEAR and good.steps < rescued.steps
        return bool(arrives and runaway.losses[-1] > runaway.losses[0])

    def run(self, index: int, seconds: float) -> Move:
        return self.to(seconds, **{f"step{index}": steadily(0, self.runs[index].steps)})

    def give_result(self, index: int) -> Move:
        steps, at = self.runs[index].steps, (_lane(index).centre[0], 895)
        words = Phrase("decay.arrives", near=_NEAR, steps=steps) if index else Phrase("decay.diverges")
        return self.reveal(f"name{index}.result", Text("result", words, at, 50, 0.5, fit=720, colour="ball"))

    def _lengths(self, d: Reading) -> Iterator[Shape]:
        """The good rate's first steps as bars, on the plot's own scale."""
        top, lengths = d.lane2.top, np.abs(np.diff(self.runs[2].points[:, 0])).tolist()
        yield Text("name", Phrase("decay.length"), (0, 0.92 * top), 40, 0.5, colour="ball")
        for t, length in enumerate(lengths[: min(landed(d.step2), 4)]):
            y = (0.81 - 0.1 * t) * top
            bar = Window(-6, length - 6, y - 0.03 * top, y + 0.03 * top)
            yield Area("bar", bar.outline(), colour="ball")
            number = Numeral(float(f"{length:.2g}"))
            yield Text(f"length{t}", number, (length - 5.4, y), 36, middle=True, colour="ball")


def _until_near(run: Trace) -> Trace:
    near = np.flatnonzero(np.abs(run.points[:, 0]) <= _NEAR)
    return run.continued(int(near[0])) if len(near) else run


def _lane(index: int) -> Box:
    return Box(170 + 900 * (index % 2), 250, 890 + 900 * (index % 2), 780)


def _hops(runner: Runner, dial: str, d: Reading) -> Iterator[Shape]:
    yield from runner.slope(d[dial], d.view)
    yield from runner.trail(landed(d[dial]), d.view)
    yield from runner.stride(d[dial])
    yield from runner.ball(d[dial], d.view)
