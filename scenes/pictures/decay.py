"""SGD's cloud of noise under fixed and shrinking rates, and the same schedule where there is no noise."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import pairwise

import numpy as np

from gd_core import Trace, descend
from gd_core.data import Batches, Dataset, example_gradients
from gd_core.frames import STYLES, Runner, Style, cloud, contours, graph, landed
from gd_core.frames.shapes import (
    Area,
    Arrow,
    Axes,
    Ball,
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
    BACK,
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
#: The numbers of rates whose total is bounded from below.
COUNTS = 4, 16, 64
#: A cloud has this many steps, and one is shown after each of these.
CLOUD, CLOUDS = 100, (100, 400, 1600)
#: How many step lengths are charted, and how often the last comparison doubles the first epoch.
MEASURED, DOUBLINGS = 100, 9
ROOT = Maths("eta_t = eta_0 slash sqrt(t + 1)")

_MAP, _CHART = Box(150, 240, 960, 860), Box(1160, 240, 1790, 860)
_WIDE = Box(190, 220, 1790, 860)
_READOUT = 190
_LONG = Box(210, 220, 1480, 850)
_STYLES = {
    "large": STYLES["sgd"],
    "small": Style("run4", "square"),
    "middle": Style("muted", "triangle"),
    "hasty": Style("run5", "triangle"),
    "decaying": Style("run3", "diamond"),
}
_RULES: dict[str, Content] = {"hasty": Phrase("decay.halved"), "decaying": ROOT}
_COMPARED = "large", "small", "decaying"
# A run on the parabola has arrived once it is this near the minimum.
_NEAR = 0.01


@dataclass(frozen=True)
class Study:
    """SGD on one shuffle of the examples, at three fixed rates and on two schedules."""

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
        last = self.rows * 2**DOUBLINGS
        run = partial(descend, self.data.least_squares, self.start, steps=last, batches=self.batches)
        return {
            "large": run(self.large_rate),
            "middle": run(round(math.sqrt(self.large_rate * self.small_rate), 2)),
            "small": run(self.small_rate),
            "hasty": run(self.large_rate, steps=self.steps, decay=Schedule("η 0.5^t")),
            "decaying": run(self.large_rate, decay=INVERSE_SQRT),
        }

    @property
    def trip(self) -> float:
        return math.dist(self.start, self.best)

    def away(self, name: str) -> Array:
        distances: Array = np.hypot(*(self.runs[name].points - self.best).T)
        return distances

    def averaged(self, name: str) -> Array:
        """Rows of a step and the mean distance since the last row's. Each is twice as late as the last."""
        ends, away = [0, *(self.rows * 2**n for n in range(DOUBLINGS + 1))], self.away(name)
        return np.array([(end, away[last + 1 : end + 1].mean()) for last, end in pairwise(ends)])

    @property
    def bears_out_the_story(self) -> bool:
        """The schedule starts like the large rate and ends below the small one. Halving stalls."""
        if any(run.stopped_early for run in self.runs.values()):
            return False
        large, small, decaying = (self.averaged(name)[:, 1] for name in _COMPARED)
        return bool(
            decaying[0] < 1.5 * large[0] < small[0]
            and 2 * decaying[-1] < small[-1] < large[-1] / 4
            and self.away("small")[EARLY] > self.trip / 3
            and self.away("hasty")[-1] > self.trip / 4 > 2 * self.away("decaying")[self.rows]
            and len(self.away("decaying")) > CLOUDS[-1] + CLOUD
            and self.steps >= MEASURED
        )


class NoiseBoard(NoisyMaps, Board):
    """The run `name` is on the map. Each run's name is the dial of its step."""

    def __init__(self, study: Study) -> None:
        super().__init__(study.data)
        self.study, self.runs = study, tuple(study.runs.values())
        self.add_dials(
            name="large", rate=study.large_rate, counted=0.0, lifted=0.0, **dict.fromkeys(study.runs, 0.0)
        )
        reach = study.start - study.large_rate * example_gradients(study.data, study.start)
        self._trip = np.vstack([study.runs[name].points[: study.steps] for name in ("large", "decaying")])
        self._frames = {
            "trip": (_MAP, window_on(self._trip, 1.15, _MAP)),
            "fan": (_MAP, window_on(np.vstack([reach, study.start, (study.best[0] + 0.9, 1)]), 1.1, _MAP)),
        }
        self.put_map("plot", *self._frames["trip"])
        self.put("plot.run", self._path, depth=TRAIL)
        self.put("readout.rate", self._rate)
        count = Phrase("decay.count")
        self.put("readout.step", lambda d: gauge("t", count, Numeral(int(d[d.name])), (720, _READOUT)))

        lengths = np.hypot(*np.diff(study.runs["large"].points[: MEASURED + 1], axis=0).T)
        axes = Axes("axes", Maths("t"), Phrase("decay.length"), grid=False, counts=True)
        window = Window(-2, MEASURED + 2, 0, 1.1 * lengths.max())
        self.add_plot("lengths", _CHART, window, axes)
        sticks = [np.array([(t, 0), (t, length)]) for t, length in enumerate(lengths)]
        own = _STYLES["large"].colour
        self.put(
            "lengths.bars", lambda d: [Line("bars", joined(sticks[: int(d.large) + 1]), 3.5, colour=own)]
        )

        axes = Axes("axes", Maths("t"), Phrase("decay.distance"), grid=False, counts=True)
        self.add_plot("chart", _CHART, Window(-8, study.steps + 8, -0.05, 1.05 * study.trip), axes)
        for name in "large", "small":
            self.put(f"chart.{name}", partial(self._curve, name))
        self.hide("plot", "readout", "chart", "lengths")

    def glide_to(self, name: str) -> Move:
        return reframe(self, *self._frames[name])

    def start_again(self, name: str) -> Move:
        self.turn(name=name, rate=self.study.runs[name].lr)
        return self.fade_in("plot.run", "readout", "readout.step", "readout.rate")

    def run_to(self, last: int, seconds: float) -> Move:
        name = self.dials["name"]
        return self.to(seconds, **{name: partial(_speeding_up, self.dials[name], last)})

    def show_long_chart(self) -> Move:
        """Both scales are logarithmic, so that a steady gain is a straight line and a stall is level."""
        first, last = self._long_curve("decaying")[[0, -1]].tolist()
        window = Window(first[0] - 0.1, last[0] + 0.05, last[1] - 0.3, 0.6)
        self.add_plot("long", _LONG, window, hidden=True)
        view = self.read("long").view
        corner = (_LONG.left, _LONG.top), (_LONG.left, _LONG.bottom), (_LONG.right, _LONG.bottom)
        words = partial(Text, size=36, colour="muted")
        marks: list[Shape] = [
            Line("axes", corner, 2, colour="muted"),
            words("up", Phrase("decay.long_distance"), (_LONG.left - 60, _LONG.top - 26)),
            words("across", Phrase("decay.long_steps"), (_LONG.right + 70, _LONG.bottom + 48)),
        ]
        for power in range(math.ceil(window.left), math.floor(window.right) + 1):
            x, y = point(view.to_page((power, window.bottom)))
            marks.append(Line("tick", ((x, y), (x, y + 10)), 2, colour="muted"))
            marks.append(Text(f"t{power}", Numeral(10**power), (x, y + 48), 36, 0.5, colour="muted"))
        for power in range(math.ceil(window.bottom), math.floor(window.top) + 1):
            x, y = point(view.to_page((window.left, power)))
            marks.append(Line("tick", ((x, y), (x - 10, y)), 2, colour="muted"))
            marks.append(Text(f"d{power}", Numeral(10.0**power), (x - 18, y), 36, 1, True, colour="muted"))
        self.put("scales", marks, hidden=True)
        return self.fade_in("long", "scales")

    def run_on(self, seconds: float, *names: str) -> Iterator[Move]:
        def draw(name: str, _: Reading, share: float) -> Iterator[Shape]:
            points, (colour, marker) = self._long_curve(name), _STYLES[name]
            reach = np.interp(share, (0, 1), points[[0, -1], 0])
            passed = points[points[:, 0] <= reach]
            tip = reach, np.interp(reach, points[:, 0], points[:, 1])
            yield Line("curve", np.vstack([passed, tip]), 7, colour=colour)
            yield Dots("marks", passed, 20, marker, colour=colour)

        return (grow(self, f"long.{name}", partial(draw, name), seconds) for name in names)

    def name_ends(self, *names: str) -> Move:
        """Name these curves in the long chart's margin."""
        labels, view = [], self.read("long").view
        for name in names:
            at, colour = point(view.to_page(self._long_curve(name)[-1])), _STYLES[name].colour
            words = _run_name(name, self.study.runs[name].lr)
            labels.append(Text(name, words, at, 44, 0, True, (24, 0), 310, colour=colour))
        return self.reveal(f"ends.{names[0]}", labels)

    def magnify(self) -> Move:
        """Put a close-up of the minimum in the chart's place."""
        kicks = self.study.large_rate * example_gradients(self.study.data, self.study.best)
        side, box = 2.8 * np.abs(kicks).max(), _CHART
        window = Window.centred(self.study.best, side, side).with_equal_scales(box)
        self.put_map("close", box, window, axes=False)
        bowl, wide = self.study.data.least_squares, self.dials["plot"]
        self.put("close.ground", contours(bowl, window, levels_from=wide), depth=BACK)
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
                yield Arrow("step", foot, point(foot - d.rate * gradient), 4, colour=colour, opacity=0.7)
                if plot == "close":
                    # The first rate's kicks stay faintly, for comparison.
                    tip = point(foot - self.study.large_rate * gradient)
                    yield Arrow("first", foot, tip, 4, colour=colour, opacity=0.25)
            shown, tip = ramp(share, 0.8, 1), point(foot - self.study.large_rate * mean)
            end = point(foot - d.rate * mean)
            yield Arrow("before", foot, tip, 9, colour="ball", opacity=0.35 * shown)
            yield Arrow("mean", foot, end, 9, colour="ball", opacity=shown)
            label = Text(
                "name", words, (foot[0], d[plot].top), 42, 0.5, True, (0, 44), halo=True, colour="ball"
            )
            if plot == "plot":
                below = 1.25, 0.3
                yield Line("leader", (between(foot, end, 0.8), below), 2.5, colour="ball", opacity=shown)
                label = replace(label, at=below, align=0, offset=(6, 16))
            yield replace(label, opacity=shown)

        return grow(self, f"{plot}.fan", fan, 3)

    def sweep_rate(self, last: float, seconds: float) -> Move:
        rate = steadily(self.dials["rate"], last)
        return self.to(seconds, rate=lambda progress: round(rate(progress), 3))

    def show_rates(self) -> Move:
        """A chart of the first epoch's rates. The first `lifted` of them stand on the total so far."""
        window = Window(-1, self.study.rows, 0, 1.1 * self.study.large_rate)

        def axes(d: Reading) -> Iterator[Shape]:
            name = Phrase("decay.total_axis" if d.lifted else "decay.rate_axis")
            yield Axes("axes", Maths("t"), name, grid=False, counts=True)

        self.add_plot("rates", _CHART, window, hidden=True)
        self.put("rates.axes", axes, depth=BACK)
        return self.fade_in("rates")

    def name_schedule(self) -> Move:
        at = _CHART.centre[0] + 50, _CHART.centre[1] - 60
        return self.reveal("term", Text("term", Term("decay.term"), at, 46, 0.5, fit=540))

    def write_schedule(self) -> Move:
        """Its formula, and which bar is the first rate."""
        first = Text("first", Maths("eta_0"), (0.5, self.study.large_rate), 50, offset=(14, 14))

        def draw(d: Reading) -> Iterator[Shape]:
            at = 0.7 * d.rates.right, 0.87 * self.study.large_rate
            yield from (first, Text("rule", ROOT, at, 64, 0.5, colour=self._colour))

        return self.reveal("rates.rule", draw)

    def draw_schedule(self, seconds: float) -> Move:
        run, colour = self.study.runs[self.dials["name"]], self._colour
        rates = [run.rate(t) for t in range(COUNTS[-1] + 10)]
        totals = np.cumsum([0, *rates]).tolist()

        def draw(d: Reading, share: float) -> Iterator[Shape]:
            bars = []
            for t in range(math.ceil(share * d.rates.right)):
                foot = totals[t] * ease(d.lifted, t, t + 1)
                # The last rates of a halving are too small to see, so each keeps a hairline.
                height = max(rates[t], 0.004 * d.rates.top)
                bars.append(Window(t - 0.46, t + 0.46, foot + rates[t] - height, foot + rates[t]).outline())
            yield Area("bars", joined(bars), colour=colour, tint=1 - 0.55 * ramp(d.counted, 0, 2))

        return grow(self, "rates.bars", draw, seconds)

    def mark_stall(self) -> Move:
        at = point(self.study.runs["hasty"].points[self.study.rows])
        return self.note("stall", Phrase("decay.stalls"), at, colour=self._colour, size=44, nudge=(0, -90))

    def spend_rates(self, seconds: float) -> Move:
        """Take the first epoch's steps. Each rate is lifted on to those before, and the axis follows."""
        name: str = self.dials["name"]
        window: Window = self.dials["rates"]
        step = partial(_speeding_up, 0, self.study.rows)
        totals = np.cumsum([self.study.runs[name].rate(t) for t in range(self.study.rows + 1)])

        def holding(progress: float) -> Window:
            total = float(np.interp(step(progress), np.arange(len(totals)), totals))
            return replace(window, top=max(window.top, 1.12 * total))

        return self.to(seconds, lifted=step, rates=holding, **{name: step})

    def mark_limit(self) -> Move:
        total, colour, right = 2 * self.study.large_rate, self._colour, self.study.rows
        line = Line("limit", ((-1, total), (right, total)), 4, dashed=True, colour=colour)
        words = Phrase("decay.bounded", total=total)
        return self.reveal(
            "rates.limit",
            (line, Text("total", words, (right, total), 42, 1, offset=(0, -20), fit=480, colour=colour)),
        )

    def widen_rates(self) -> Move:
        """Put the rates back on the axis, across the page."""
        window = Window(-1, self.study.rows, 0, 1.1 * self.study.large_rate)
        return self.to(2, rates_box=_WIDE, rates=window, lifted=0.0)

    def fit_rectangle(self, count: int) -> Move:
        """The first rates are each at least the last of them, so a rectangle fits under their bars."""
        colour, first = self._colour, self.study.large_rate

        def draw(d: Reading) -> Iterator[Shape]:
            if n := round(d.counted):
                outline = Window(-0.5, n - 0.5, 0, first / math.sqrt(n)).outline()
                yield from (Area("area", outline, colour=colour, opacity=0.5), Line("edge", outline, 5))
            for done in (each for each in COUNTS if each <= n):
                box, root = Window(-0.5, done - 0.5, 0, first / math.sqrt(done)), math.isqrt(done)
                yield Line(f"edge{done}", box.outline(), 4, dashed=done < n)
                area = Phrase("decay.area", count=done, root=root)
                align, rise = (1, -52) if done == COUNTS[-1] else (0, -18)
                yield Text(f"area{done}", area, (box.right, box.top), 50, align, offset=(12, rise))

        self.put("rates.rectangle", draw, depth=BALL)
        window = replace(self.dials["rates"], right=max(count + 9, self.study.rows))
        return self.to(1.8, counted=float(count), rates=window)

    def frame_clouds(self) -> Move:
        """Close-ups of the minimum at one scale, for three stretches of the slow schedule's run."""
        run, labels = self.study.runs["decaying"], []
        side = 2.15 * np.abs(run.points[CLOUDS[0] + 1 :][:CLOUD] - self.study.best).max()
        for index, first in enumerate(CLOUDS):
            box = Box(170 + 585 * index, 270, 630 + 585 * index, 780)
            self.put_map(
                f"cloud{first}", box, Window.centred(self.study.best, side, side).with_equal_scales(box)
            )
            steps = Phrase("decay.stage", first=first + 1, last=first + CLOUD)
            rate = Phrase("decay.about", lr=float(f"{run.rate(first + CLOUD // 2):.2g}"))
            labels.append(Text(f"steps{first}", steps, (box.centre[0], 200), 44, 0.5, fit=480))
            labels.append(Text(f"rate{first}", rate, (box.centre[0], 895), 50, 0.5, colour=self._colour))
        layers = "stretches", *(f"cloud{first}" for first in CLOUDS)
        self.put("stretches", labels)
        self.hide(*layers)
        return self.fade_in(*layers)

    def draw_cloud(self, first: int, seconds: float) -> Move:
        places, colour = self.study.runs["decaying"].points[first + 1 :][:CLOUD], self._colour

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            yield Dots("visited", places[: math.ceil(share * CLOUD)], 12, colour=colour, opacity=0.8)

        return grow(self, f"cloud{first}.dots", draw, seconds, TRAIL)

    def line_up(self) -> Move:
        """A column of two maps for each run: how it starts, and how it ends."""
        labels: list[Shape] = []
        side = (
            2.3
            * np.abs(self.study.runs["large"].points[: self.study.steps + 1][-LATE:] - self.study.best).max()
        )
        for stage, top, steps, last in ("early", 215, EARLY, EARLY), ("late", 530, LATE, self.study.steps):
            words = Phrase("decay.stage", first=last - steps + 1, last=last)
            labels.append(Text(stage, words, (layout.LEFT, top + 160), 40, fit=250))
            for index, name in enumerate(_COMPARED):
                box = Box(345 + 506 * index, top, 831 + 506 * index, top + 295)
                close = Window.centred(self.study.best, side, side).with_equal_scales(box)
                window = window_on(self._trip, 1.1, box) if stage == "early" else close
                self.put_map(f"{stage}_{name}", box, window, axes=False)
        labels.append(Text("close", Phrase("decay.magnified"), (layout.LEFT, 740), 36, colour="muted"))
        for name in _COMPARED:
            run, at = self.study.runs[name], (self.dials[f"early_{name}_box"].centre[0], 190)
            words = Phrase("decay.root_name" if run.decay else "decay.fixed", lr=run.lr)
            labels.append(Text(name, words, at, 44, 0.5, fit=486, colour=_STYLES[name].colour))
        maps = [f"{stage}_{name}" for stage in ("early", "late") for name in _COMPARED]
        self.put("columns", labels)
        self.hide("columns", *maps)
        return self.fade_in("columns", *maps)

    def replay(self, stage: str, seconds: float) -> Move:
        def draw(name: str, d: Reading) -> Iterator[Shape]:
            points = self.study.runs[name].points[: self.study.steps + 1]
            places = points[: EARLY + 1] if stage == "early" else points[-LATE:]
            if d[stage]:
                yield from _walk(
                    places[: math.ceil(d[stage] * len(places))], _STYLES[name], 20 if stage == "early" else 11
                )

        self.add_dials(**{stage: 0.0})
        for name in _COMPARED:
            self.put(f"{stage}_{name}.run", partial(draw, name), depth=BALL)
        return self.to(seconds, **{stage: steadily(0, 1)})

    def describe_runs(self) -> Move:
        labels = []
        for name in _COMPARED:
            words, at = Phrase(f"decay.{name}_verdict"), (self.dials[f"late_{name}_box"].centre[0], 890)
            bold, colour = name == "decaying", _STYLES[name].colour
            labels.append(Text(name, words, at, 50, 0.5, bold=bold, colour=colour))
        return self.reveal("verdicts", labels)

    @property
    def _colour(self) -> str:
        return _STYLES[self.dials["name"]].colour

    def _long_curve(self, name: str) -> Array:
        curve: Array = np.log10(self.study.averaged(name))
        return curve

    def _path(self, d: Reading) -> Iterator[Shape]:
        run, step, style = self.study.runs[d.name], d[d.name], _STYLES[d.name]._replace(marker="circle")
        last = int(step)
        here, there = (point(run.points[min(t, run.steps)]) for t in (last, last + 1))
        places = np.vstack([run.points[: last + 1], between(here, there, ease(step % 1, 0.3))])
        return _walk(places, style) if last <= EARLY else cloud(places, style, self.study.rows)

    def _curve(self, name: str, d: Reading) -> Iterator[Shape]:
        away, colour = self.study.away(name)[: int(d[name]) + 1], _STYLES[name].colour
        yield Line(
            "curve", np.column_stack([np.arange(len(away)), away]), 6 if name == "small" else 3, colour=colour
        )
        words, at = _run_name(name, self.study.runs[name].lr), (40, 2) if name == "small" else (190, 1.2)
        yield Text("name", words, at, 42, offset=(20, 0), colour=colour, opacity=ramp(d[name], 30, 40))

    def _rate(self, d: Reading) -> Iterator[Shape]:
        at, colour = (d.plot_box.left + 20, _READOUT), _STYLES[d.name].colour
        if rule := _RULES.get(d.name):
            yield Text("rule", rule, at, 46, fit=520, colour=colour)
        else:
            yield from gauge("rate", Phrase("decay.fixed_rate"), Numeral(d.rate), at, colour)


def _run_name(name: str, lr: float) -> Phrase:
    return Phrase("decay.on_schedule") if name == "decaying" else Phrase("decay.fixed", lr=lr)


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
