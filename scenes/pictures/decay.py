"""SGD's cloud of noise under fixed and shrinking rates, and the same schedule where there is no noise."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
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
#: The step at which the cloud is first ringed, and the numbers of rates whose total is bounded from below.
RINGED, COUNTS = 60, (4, 16, 64)
ROOT = Maths("eta_t = eta_0 slash sqrt(t + 1)")

_MAP, _CHART = Box(150, 240, 960, 860), Box(1160, 240, 1820, 820)
_RATES, _WIDE_RATES = Box(1160, 240, 1790, 860), Box(190, 210, 1790, 590)
# Each schedule's rates laid end to end, and the readouts' baseline.
_STACKS = {"hasty": Box(190, 790, 1790, 850), "decaying": Box(190, 700, 1790, 760)}
_READOUT = 190
_STYLES = {
    "large": STYLES["sgd"],
    "small": Style("run4", "square"),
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

    def lengths(self, name: str) -> Array:
        lengths: Array = np.hypot(*np.diff(self.runs[name].points, axis=0).T)
        return lengths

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
            and self.lengths("hasty").sum() < 0.8 * self.trip
            and self.steps >= COUNTS[-1]
        )


class NoiseBoard(NoisyMaps, Board):
    """The run `name` is on the map. Each run's name is the dial of its step."""

    def __init__(self, study: Study) -> None:
        super().__init__(study.data)
        self.study, self.runs = study, tuple(study.runs.values())
        self.add_dials(
            name="large", rate=study.large_rate, counted=0.0, row=0.0, **dict.fromkeys(study.runs, 0.0)
        )
        reach = study.start - study.large_rate * example_gradients(study.data, study.start)
        self._trip = np.vstack([study.runs["large"].points, study.runs["decaying"].points])
        side = 2.5 * self._radius(RINGED)
        self._frames = {
            "trip": (_MAP, window_on(self._trip, 1.15, _MAP)),
            "fan": (_MAP, window_on(np.vstack([reach, study.start, (study.best[0] + 0.9, 1)]), 1.1, _MAP)),
            "cloud": (_MAP, Window.centred(study.best, side, side)),
        }
        self.put_map("plot", *self._frames["trip"])
        self.put("plot.run", self._path, depth=TRAIL)
        self.put("readout.rate", self._rate)
        count = Phrase("decay.count")
        self.put("readout.step", lambda d: gauge("t", count, Numeral(int(d[d.name])), (720, _READOUT)))

        lengths = study.lengths("large")
        axes = Axes("axes", Maths("t"), Phrase("decay.length"), grid=False, counts=True)
        window = Window(-8, study.steps + 8, 0, 1.1 * lengths.max())
        self.add_plot("lengths", _RATES, window, axes)
        sticks = [np.array([(t, 0), (t, length)]) for t, length in enumerate(lengths)]
        own = _STYLES["large"].colour
        self.put("lengths.bars", lambda d: [Line("bars", joined(sticks[: int(d.large) + 1]), 2, colour=own)])

        self._heights = {name: np.log10(study.distances(name)) for name in _CHARTED}
        heights = np.array(list(self._heights.values()))
        window = Window(-10, study.steps + 10, min(heights.min() - 0.4, -2.05), heights.max() + 0.15)
        axes = Axes("axes", Maths("t"), Phrase("decay.distance"), False, True, counts=True)
        self.add_plot("chart", _RATES, window, axes)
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
        at = self.study.steps * (0.45 if name == "decaying" else 1), float(height)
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
        words = Phrase("decay.enlarged", times=box.width / (right - left))
        name = Text("times", words, (box.centre[0], _READOUT), 40, 0.5, colour="muted")
        self.put("lens", (Line("lens", outlines, 2.5, faint=True, colour="muted"), name))
        self.hide("close", "lens")
        return self.fade_in("close", "lens")

    def spread_steps(self, plot: str, foot: Point, words: Phrase) -> Move:
        """From one place, the step that each example would give at the dial `rate`, and their mean."""
        gradients = example_gradients(self.study.data, foot)
        mean, colour = gradients.mean(axis=0), _STYLES["large"].colour

        def fan(d: Reading, share: float) -> Iterator[Shape]:
            for gradient in gradients[: math.ceil(1.3 * share * len(gradients))]:
                # The first rate's steps stay faintly, for comparison.
                for rate, opacity in (self.study.large_rate, 0.13), (d.rate, 0.7):
                    yield Arrow(
                        "step", foot, point(foot - rate * gradient), 4, colour=colour, opacity=opacity
                    )
            shown, tip = ramp(share, 0.8, 1), point(foot - self.study.large_rate * mean)
            yield Arrow("before", foot, tip, 8, opacity=0.3 * shown)
            yield Arrow("mean", foot, point(foot - d.rate * mean), 8, opacity=shown)
            across = 0.67 if plot == "plot" else 0.5
            at = d[plot].left + across * d[plot].width, d[plot].bottom + 0.07 * d[plot].height
            yield Text("name", words, at, 42, 0.5, True, fit=480, halo=True, opacity=shown)
            if plot == "plot":
                leader = (at[0] - 1.1, at[1] + 0.3), point(foot - d.rate * mean)
                yield Line("leader", leader, 2.5, dashed=True, opacity=shown)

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

    def widen_rates(self) -> Move:
        return self.to(1.2, rates_box=_WIDE_RATES)

    def name_schedule(self) -> Move:
        at = 0.56 * self.study.rows, 1.0 * self.study.large_rate
        return self.reveal("rates.term", Text("term", Term("decay.term"), at, 46, 0.5, fit=530))

    def write_schedule(self, rule: Content) -> Move:
        colour, size = self._colour, 56 if rule is ROOT else 44

        def draw(d: Reading) -> Iterator[Shape]:
            at = 0.14 * d.rates.right, 0.86 * self.study.large_rate
            yield Text("words", rule, at, size, fit=520, colour=colour)

        return self.reveal("rates.rule", draw)

    def draw_schedule(self, seconds: float) -> Move:
        bars, colour = self._bars(COUNTS[-1] + 10), self._colour

        def draw(d: Reading, share: float) -> Iterator[Shape]:
            so_far = bars[: math.ceil(share * d.rates.right)]
            tint = 1 - 0.55 * ramp(d.counted, 0, 2)
            yield Area("bars", joined([bar.outline() for bar in so_far]), colour=colour, tint=tint)

        return grow(self, "rates.bars", draw, seconds)

    def mark_stall(self) -> Move:
        at = point(self.study.runs["hasty"].points[self.study.rows])
        return self.note("stall", Phrase("decay.stalls"), at, colour=self._colour, size=44, nudge=(0, -70))

    def line_up_steps(self, seconds: float) -> Move:
        """Copies of the steps lie down end to end, on a ruler as long as the trip."""
        study, colour = self.study, self._colour
        points, (left, y) = study.runs["hasty"].points, np.subtract(study.start, (0, 0.62))
        edges = left + np.cumsum([0, *study.lengths("hasty")[: study.rows]])
        ruler = Window(left, left + study.trip, y - 0.06, y + 0.06)

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            yield Line("trip", ruler.outline(), 3)
            words, shown = Phrase("decay.all_steps"), ramp(share, 0.8, 1)
            yield Text("trip name", Phrase("decay.trip"), (ruler.right, y), 38, 1, offset=(0, 58), halo=True)
            yield Text("name", words, (left, y), 38, offset=(0, -32), halo=True, colour=colour, opacity=shown)
            for t in range(study.rows):
                moved = ease(share, 0.1 * min(t, 4), 0.1 * min(t, 4) + 0.4)
                ends = tuple(between(point(points[k]), (edges[k], y), moved) for k in (t, t + 1))
                yield Line(f"step{t}", ends, 4 + 10 * moved, colour=colour)
            yield Dots("joints", np.array([(x, y) for x in edges[1:4]]), 11, colour="paper", opacity=shown)

        return grow(self, "plot.note_steps", draw, seconds)

    def stack_rates(self, seconds: float) -> Move:
        """A copy of each bar in turn lies down at the end of a row."""
        bars, colour, view = self._bars(self.study.rows), self._colour, self.read("rates").view
        stack = _STACKS[self.dials["name"]]
        totals = np.cumsum([0, *(bar.top for bar in bars)])
        if not self.dials["row"]:
            self.turn(row=float(totals[-1]))

        def row(d: Reading, share: float) -> Iterator[Shape]:
            edges = stack.left + stack.width * totals / d.row
            for t, bar in enumerate(bars):
                if moved := ease(share, 0.7 * (t / len(bars)) ** 0.6, 0.7 * (t / len(bars)) ** 0.6 + 0.3):
                    upright = Box.around(view.to_page(bar.outline())).outline()
                    lying = stack._replace(left=edges[t], right=edges[t + 1])
                    outline = upright + moved * (lying.outline() - upright)
                    yield Area(f"rate{t}", outline, colour=colour, tint=0.45 if t % 2 else 1)
                    if moved == 1 and lying.width > 180:
                        ink = "ink" if t % 2 else "paper"
                        yield Text(f"size{t}", Numeral(bar.top), lying.centre, 40, 0.5, True, colour=ink)

        return grow(self, f"stack.{self.dials['name']}", row, seconds)

    def mark_limit(self) -> Move:
        total, stack = 2 * self.study.large_rate, _STACKS["hasty"]
        words, colour = Phrase("decay.bounded", total=total), self._colour

        def draw(d: Reading) -> Iterator[Shape]:
            x = stack.left + stack.width * total / d.row
            yield Line("wall", ((x, stack.top - 16), (x, stack.bottom + 12)), 6)
            yield Text("total", words, (stack.left, stack.bottom + 58), 44, colour=colour)

        return self.reveal("stack.limit", draw)

    def fit_row(self) -> Move:
        """The dial `row` is the total that spans the page. Make it that of this schedule's first epoch."""
        return self.to(1.4, row=sum(bar.top for bar in self._bars(self.study.rows)))

    def fit_rectangle(self, count: int) -> Move:
        """The first rates are each at least the last of them, so a rectangle fits under their bars."""
        colour, first = self._colour, self.study.large_rate

        def draw(d: Reading) -> Iterator[Shape]:
            if n := round(d.counted):
                outline = Window(-0.5, n - 0.5, 0, first / math.sqrt(n)).outline()
                yield from (Area("area", outline, colour=colour, opacity=0.5), Line("edge", outline, 5))
            for done in (each for each in COUNTS if each <= n):
                box = Window(-0.5, done - 0.5, 0, first / math.sqrt(done))
                yield Line(f"edge{done}", box.outline(), 4)
                area, at = Phrase("decay.area", area=done * box.top), (box.right, box.top)
                yield Text(f"area{done}", area, at, 44, float(done == COUNTS[-1]), offset=(8, -20))

        self.put("rates.rectangle", draw, depth=BALL)
        window = replace(self.dials["rates"], right=max(1.06 * count, self.study.rows))
        return self.to(1.6, counted=float(count), rates=window)

    def work_out_rectangle(self, count: int) -> Move:
        least, y = self.study.runs["decaying"].rate(count - 1), 730 + 76 * COUNTS.index(count)
        words = Phrase("decay.at_least", count=count, least=Numeral(least, 4), total=count * least)
        return self.reveal(f"sums.of{count}", Text("sum", words, (1640, y), 46, 1, fit=1500))

    def ring_the_cloud(self) -> Move:
        """A ring round the latest steps, and a dashed one round the first steps on show."""
        best, colour, turn = self.study.best, self._colour, np.linspace(0, 2 * np.pi, 91)
        first = best + self._radius(RINGED) * np.column_stack([np.cos(turn), np.sin(turn)])
        earlier = self.study.runs["decaying"].points[RINGED - _RECENT + 1 : RINGED + 1]

        def name(key: str, last: int, side: int, opacity: float) -> Text:
            words = Phrase("decay.span", first=last - _RECENT + 1, last=last)
            at, offset = (best[0], best[1] + side * self._radius(last)), (0, -34 * side)
            return Text(key, words, at, 38, 0.5, True, offset, halo=True, colour=colour, opacity=opacity)

        def rings(d: Reading) -> Iterator[Shape]:
            last = int(d.decaying)
            yield Line("first", first, 4, dashed=True, faint=True, colour=colour)
            yield Dots("earlier", earlier, 13, colour=colour, opacity=0.4)
            yield Circle("ring", best, self._radius(last), 5, colour=colour)
            yield name("then", RINGED, 1, 1)
            yield name("now", last, -1, float(last == self.study.steps))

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
                yield from _walk(
                    places[: math.ceil(d[stage] * len(places))], _STYLES[name], 20 if stage == "early" else 11
                )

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

    def _bars(self, count: int) -> list[Window]:
        run = self.study.runs[self.dials["name"]]
        return [Window(t - 0.4, t + 0.4, 0, run.rate(t)) for t in range(count)]

    def _radius(self, last: int) -> float:
        """Of the ring that holds the slow schedule's latest steps."""
        places = self.study.runs["decaying"].points[last - _RECENT + 1 : last + 1]
        return float(np.hypot(*(places - self.study.best).T).max())

    def _path(self, d: Reading) -> Iterator[Shape]:
        run, step, style = self.study.runs[d.name], d[d.name], _STYLES[d.name]._replace(marker="circle")
        last = int(step)
        here, there = (point(run.points[min(t, run.steps)]) for t in (last, last + 1))
        places = np.vstack([run.points[: last + 1], between(here, there, ease(step % 1, 0.3))])
        if d.plot.width < self.study.trip:
            return _walk(places[-_RECENT:], style, 14)
        return _walk(places, style) if last <= EARLY else cloud(places, style, self.study.rows)

    def _curve(self, name: str, d: Reading) -> Iterator[Shape]:
        points = np.array(
            [(epoch * self.study.rows, height) for epoch, height in enumerate(self._heights[name])]
        )
        points = points[points[:, 0] <= d[name]]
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
    yield Ball("ball", point(places[-1]), size, colour=style.colour)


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
            words = Phrase("decay.fixed", lr=run.lr)
            if run.decay:
                words = Phrase("decay.shrinking", first=run.rate(0), second=run.rate(1), third=run.rate(2))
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
