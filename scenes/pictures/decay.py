"""SGD's cloud of noise under fixed and shrinking rates, and the same schedule where there is no noise."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from gd_core import Trace, descend
from gd_core.data import Batches, Dataset, example_gradients
from gd_core.frames import STYLES, Runner, Style, cloud, contours, graph, landed
from gd_core.frames.shapes import Area, Arrow, Axes, Dots, Line, Shape, Text, between, ease
from gd_core.frames.text import Content, Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Point, Viewport, Window, joined, point, window_on
from gd_core.schedules import INVERSE_SQRT, Schedule
from gd_video import Board
from gd_video.picture import BACK, BALL, NOTES, TRAIL, Move, NoisyMaps, Reading, gauge, grow, steadily

_MAP, _CHART, _WIDE = Box(150, 230, 930, 860), Box(1130, 230, 1830, 820), Box(190, 200, 1330, 680)
_RATES = _CHART._replace(bottom=520)
# The top of each schedule's row of rates, laid end to end.
_STACKS = {"hasty": 715, "decaying": 830}
_READOUT, _OWN = 190, STYLES["sgd"].colour
_COLOURS = {"large": "muted", "small": "ink", "hasty": _OWN, "decaying": _OWN}
_CHARTED = "large", "small", "decaying"
# A close-up shows this many of the latest steps.
_RECENT = 60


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

    @cached_property
    def plain(self) -> Array:
        """Plain descent's distance from the minimum at the large rate. It takes one step an epoch."""
        run = descend(self.data.least_squares, self.start, self.large_rate, self.epochs)
        away: Array = np.hypot(*(run.points - self.best).T)
        return away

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
            and decaying[-3:].mean() < small[-3:].mean() < large[-3:].mean() / 2
            and small[self.epochs // 2 :].max() < 3 * small[-3:].mean()
            and self.plain[-1] < large[-3:].mean() / 10
            and hasty[-1] > hasty[0] / 4
        )


class NoiseBoard(NoisyMaps, Board):
    """The run `name` is on the map. Each run's name is the dial of its step."""

    def __init__(self, study: Study) -> None:
        super().__init__(study.data)
        self.study, self.runs = study, tuple(study.runs.values())
        self.add_dials(name="large", rate=study.large_rate, **dict.fromkeys(study.runs, 0.0))
        reach = study.start - study.large_rate * example_gradients(study.data, study.start)
        self._whole = window_on(np.vstack([study.runs["large"].points, reach]), 1.2, _MAP)
        self.put_map("plot", _MAP, self._whole)
        self.put("plot.ground", self._ground("plot"), depth=BACK)
        self.put("plot.run", self._path, depth=TRAIL)
        self.put("readout.rate", self._rate)
        self.put(
            "readout.step",
            lambda d: gauge("t", Phrase("decay.count"), Numeral(int(d[d.name])), (690, _READOUT)),
        )

        self._heights = {name: np.log10(study.distances(name)) for name in _CHARTED}
        heights = np.array(list(self._heights.values()))
        window = Window(-0.5, study.epochs + 0.5, min(heights.min() - 0.5, -2.05), heights.max() + 0.15)
        axes = Axes("axes", up=Phrase("decay.distance"), grid=False, log=True, counts=True)
        self.add_plot("chart", _CHART, window, axes)
        self.put("across.chart", partial(_across, "chart", Phrase("decay.epoch_axis")))
        for name in _CHARTED:
            self.put(f"chart.{name}", partial(self._curve, name))
        self.hide("plot", "readout", "chart", "across.chart")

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
        height, offset = (late.min(), 48) if name == "decaying" else (late.max(), -18)
        at = self.study.epochs, float(height)
        label = Text("name", words, at, 38, 1, offset=(0, offset), colour=_COLOURS[name])
        return self.reveal(f"chart.name_{name}", label)

    def trace_plain_descent(self, seconds: float) -> Move:
        points, (colour, marker) = np.array(list(enumerate(np.log10(self.study.plain)))), STYLES["gd"]
        words, at = Phrase("decay.plain", lr=self.study.large_rate), (0.5, self.dials["chart"].bottom)

        def curve(_: Reading, share: float) -> Iterator[Shape]:
            so_far = points[: math.ceil(share * len(points))]
            yield Line("curve", so_far, 5, colour=colour)
            yield Dots("epochs", so_far, 14, marker, colour=colour)
            yield Text("name", words, at, 38, offset=(0, -40), fit=420, colour=colour, opacity=share)

        return grow(self, "chart.plain", curve, seconds)

    def recall(self, name: str) -> Move:
        """An earlier run's cloud, faintly, for comparison."""
        points, window = self.study.runs[name].points, self.dials["plot"]
        places = points[-_RECENT:] if window != self._whole else points[self.study.rows :]
        lowest = point(places[places[:, 1].argmin()])
        at = window.centre[0], window.bottom + 0.12 * window.height
        words = Phrase("decay.earlier", lr=self.study.runs[name].lr)
        shapes = (
            Dots("cloud", places, 12, colour="paper"),
            Arrow("leader", at, lowest, 3, 10),
            Text("name", words, at, 38, 0.5, offset=(0, 44), fit=700, halo=True),
        )
        return self.reveal("plot.earlier", shapes, depth=TRAIL - 1)

    def magnify(self) -> Move:
        """Put a close-up of the minimum in the chart's place."""
        kicks = self.study.large_rate * example_gradients(self.study.data, self.study.best)
        side, box = 2.8 * np.abs(kicks).max(), _MAP._replace(left=_CHART.left, right=_CHART.right - 30)
        window = Window.centred(self.study.best, side, side).with_equal_scales(box)
        self.put_map("close", box, window, axes=False)
        self.put("close.ground", self._ground("close"), depth=BACK)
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
        gradients, window = example_gradients(self.study.data, foot), self.dials[plot]
        at = window.right, window.top

        def fan(d: Reading, share: float) -> Iterator[Shape]:
            for gradient in gradients[: math.ceil(share * len(gradients))]:
                # The first rate's steps stay faintly, for comparison.
                for rate, opacity in (self.study.large_rate, 0.15), (d.rate, 0.65):
                    tip = point(foot - rate * gradient)
                    yield Arrow("step", foot, tip, 4, colour="muted", opacity=opacity)
            yield Arrow("mean", foot, point(foot - d.rate * gradients.mean(axis=0)), 9, opacity=share**8)
            yield Text("name", words, at, 42, 1, offset=(-30, 58), halo=True, opacity=share**8)

        return grow(self, f"{plot}.fan", fan, 2.4)

    def sweep_rate(self, last: float, seconds: float) -> Move:
        rate = steadily(self.dials["rate"], last)
        return self.to(seconds, rate=lambda progress: round(rate(progress), 3))

    def close_in(self) -> Move:
        """Frame the small rate's cloud."""
        side = 3 * np.abs(self.study.runs["small"].points[-_RECENT:] - self.study.best).max()
        window = Window.centred(self.study.best, side, side).with_equal_scales(_MAP)
        words = Phrase("decay.latest", times=round(self._whole.width / window.width), steps=_RECENT)
        at = (_MAP.centre[0], _MAP.top + 56)
        self.put("readout.close", Text("words", words, at, 38, 0.5, fit=720), hidden=True)
        return self.to(1.2, plot=window, **{"fade:readout.close": partial(ease, start=0.6)})

    def show_rates(self) -> Move:
        """A chart of the first epoch's rates."""
        window = Window(-1, self.study.rows, 0, 1.1 * self.study.large_rate)
        axes = Axes("axes", up=Phrase("decay.rate_axis"), grid=False, counts=True)
        self.add_plot("rates", _CHART, window, axes, hidden=True)
        self.put("across.rates", partial(_across, "rates", Phrase("decay.step_axis")), hidden=True)
        return self.fade_in("rates", "across.rates")

    def draw_schedule(self, seconds: float) -> Move:
        name = self.dials["name"]

        def bars(_: Reading, share: float) -> Iterator[Shape]:
            so_far = self._bars(name)[: math.ceil(share * self.study.rows)]
            yield Area("bars", joined([bar.outline() for bar in so_far]), colour=_OWN)

        return grow(self, "rates.bars", bars, seconds)

    def make_room(self) -> Move:
        return self.to(0.8, rates_box=_RATES)

    def stack_rates(self, seconds: float) -> Move:
        """A copy of each bar in turn lies down at the end of a row. Both rows have one scale."""
        name, view = self.dials["name"], self.read("rates").view
        bars, top = self._bars(name), _STACKS[name]
        scale = (_CHART.width - 30) / sum(bar.top for bar in self._bars("decaying"))
        edges = _CHART.left + scale * np.cumsum([0, *(bar.top for bar in bars)])

        def row(_: Reading, share: float) -> Iterator[Shape]:
            for t, bar in enumerate(bars):
                if moved := ease(share, 0.7 * (t / len(bars)) ** 0.6, 0.7 * (t / len(bars)) ** 0.6 + 0.3):
                    upright = Box.around(view.to_page(bar.outline())).outline()
                    lying = Box(edges[t], top, edges[t + 1], top + 44).outline()
                    outline = upright + moved * (lying - upright)
                    yield Area(f"rate{t}", outline, colour=_OWN, tint=0.55 if t % 2 else 1)

        return grow(self, f"stack.{name}", row, seconds)

    def name_total(self, words: Phrase) -> Move:
        name = self.dials["name"]
        label = Text("total", words, (_CHART.left, _STACKS[name] - 16), 38, fit=_CHART.width)
        return self.reveal(f"stack.total_{name}", label)

    def name_schedule(self) -> Move:
        return self.reveal("rates.term", self._beside_bars(Term("decay.term"), 0.95))

    def write_schedule(self, rule: Content) -> Move:
        return self.reveal("rates.rule", self._beside_bars(rule, 0.66))

    def mark_stall(self) -> Move:
        at = point(self.study.runs["hasty"].points[self.study.rows])
        return self.note("stall", Phrase("decay.stalls"), at, colour=_OWN, size=44, nudge=(0, -130))

    def sum_up(self) -> Move:
        self.hide(*(f"chart.name_{name}" for name in _CHARTED))
        self.turn(chart_box=_WIDE, **dict.fromkeys(_CHARTED, 0.0))
        return self.fade_in("chart", "across.chart")

    def retrace(self, seconds: float) -> Move:
        return self.to(seconds, **dict.fromkeys(_CHARTED, steadily(0, self.study.steps)))

    def describe_curves(self) -> Move:
        view, labels = self.read("chart").view, list[Shape]()
        for name, heights in self._heights.items():
            words = Phrase(f"decay.{name}_name", lr=self.study.runs[name].lr)
            at = _WIDE.right, float(view.to_page((0, heights[-1]))[1])
            labels.append(Text(name, words, at, 42, middle=True, fit=510, colour=_COLOURS[name]))
        return self.reveal("descriptions", labels)

    def _bars(self, name: str) -> list[Window]:
        return [Window(t - 0.4, t + 0.4, 0, self.study.runs[name].rate(t)) for t in range(self.study.rows)]

    def _ground(self, plot: str) -> Callable[[Reading], Iterator[Shape]]:
        """A close-up keeps the contours of the whole map, so that it cannot be taken for it."""
        loss = self.study.data.least_squares
        return lambda d: contours(loss, replace(d[plot], glide=None), levels_from=self._whole)

    def _beside_bars(self, content: Content, height: float) -> Text:
        at = 0.2 * self.study.rows, height * self.study.large_rate
        return Text("words", content, at, 52, fit=530, colour=_OWN)

    def _path(self, d: Reading) -> Iterator[Shape]:
        run, step, close = self.study.runs[d.name], d[d.name], d.plot.width < self._whole.width / 2
        last = int(step)
        first = max(last - _RECENT + 1, 0) if close else 0
        ball = between(
            point(run.points[last]), point(run.points[min(last + 1, run.steps)]), ease(step % 1, 0.3)
        )
        places = np.vstack([run.points[first : last + 1], ball])
        return cloud(places, Style(_COLOURS[d.name], STYLES["sgd"].marker), 0 if close else self.study.rows)

    def _curve(self, name: str, d: Reading) -> Iterator[Shape]:
        points = np.array(list(enumerate(self._heights[name])))[: int(d[name]) // self.study.rows + 1]
        if d[name]:
            yield Line("curve", points, 5, dashed=name == "large", colour=_COLOURS[name])
            yield Dots("epochs", points, 14, colour=_COLOURS[name])

    def _rate(self, d: Reading) -> Iterator[Shape]:
        run = self.study.runs[d.name]
        label = Phrase("decay.scheduled_rate" if run.decay else "decay.fixed_rate")
        rate = float(f"{run.rate(int(d[d.name])):.2g}") if run.decay else d.rate
        return gauge("rate", label, Numeral(rate), (_MAP.left + 20, _READOUT), _COLOURS[d.name])


def _speeding_up(first: float, last: float, progress: float) -> float:
    """Steps that speed up by a steady factor, since the first ones go furthest."""
    return round(math.pow(first + 5, 1 - progress) * math.pow(last + 5, progress) - 5, 6)


def _across(chart: str, words: Phrase, d: Reading) -> Iterator[Shape]:
    box = d[f"{chart}_box"]
    yield Text("across", words, (box.centre[0], box.bottom + 84), 36, 0.5, colour="muted")


class ExactBoard(Board):
    """Three parabolas: a run that diverges, the same on the schedule, and one at a good fixed rate."""

    def __init__(self, runaway: Trace, good_rate: float) -> None:
        super().__init__()
        again = partial(descend, runaway.objective, runaway.points[0], steps=2 * runaway.steps)
        self.runs = runaway, again(runaway.lr, decay=True), again(good_rate)
        self.groups = "lane0", "lane1", "lane2", "names"
        reach, top = 1.2 * np.abs(runaway.points).max(), 1.25 * runaway.losses.max()
        window = Window(-reach, reach, -0.08 * top, top)
        for index, run in enumerate(self.runs):
            lane, box = f"lane{index}", _lane(index)
            self.add_dials(**{f"step{index}": 0.0})
            self.add_plot(lane, box, window, Axes("axes", Maths("x"), Maths("f"), grid=False))
            self.put(f"{lane}.ground", graph(run.objective, window))
            self.put(f"{lane}.run", partial(_hops, Runner(run), f"step{index}"), depth=BALL)
            words = Phrase("decay.scheduled" if run.decay else "decay.fixed", lr=run.lr)
            self.put(f"names.{lane}", Text("name", words, (box.centre[0], 200), 46, 0.5, fit=480))

    @property
    def view(self) -> Viewport:
        return self.read("lane0").view

    @property
    def bears_out_the_story(self) -> bool:
        runaway, rescued, good = (run.losses[-1] for run in self.runs)
        return bool(100 * max(good, rescued) < self.runs[0].losses[0] < runaway)

    def run(self, index: int, seconds: float) -> Move:
        return self.to(seconds, **{f"step{index}": steadily(0, self.runs[index].steps)})

    def give_result(self, index: int) -> Move:
        words = Phrase(f"decay.{('diverges', 'rescued', 'converges')[index]}")
        at = _lane(index).centre[0], 885
        return self.reveal(
            f"names.result{index}", Text("result", words, at, 54, 0.5, colour="ball"), depth=NOTES
        )


def _lane(index: int) -> Box:
    return Box(160 + 600 * index, 270, 610 + 600 * index, 760)


def _hops(runner: Runner, dial: str, d: Reading) -> Iterator[Shape]:
    yield from runner.slope(d[dial], d.view)
    yield from runner.trail(landed(d[dial]), d.view)
    yield from runner.stride(d[dial])
    yield from runner.ball(d[dial], d.view)
