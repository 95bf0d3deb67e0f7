"""SGD's cloud of noise under fixed and shrinking rates, and the same schedule where there is no noise."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from gd_core import Trace, descend
from gd_core.data import Batches, Dataset, example_gradients
from gd_core.frames import (
    STYLES,
    Runner,
    Style,
    cloud,
    contours,
    data_window,
    graph,
    landed,
    line_across,
    row_dots,
)
from gd_core.frames.shapes import (
    Area,
    Arrow,
    Axes,
    Ball,
    Dot,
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
#: The close-up shows this many of the latest steps, up to the last of these.
CLOUD, STAGES = 60, (160, 1600)
#: How many step lengths are charted. The last chart averages so many runs, of so many steps.
MEASURED, SHUFFLES, LONG = 100, 300, 4000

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
        last = STAGES[-1]
        run = partial(descend, self.data.least_squares, self.start, steps=last, batches=self.batches)
        return {
            "large": run(self.large_rate),
            # Only its rate is used, in the averages.
            "middle": run(round(math.sqrt(self.large_rate * self.small_rate), 2), steps=1),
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

    @cached_property
    def averages(self) -> dict[str, Array]:
        """For each run that does not stall, its distance at every step, averaged over many shuffles."""
        names, epochs = [name for name in self.runs if name != "hasty"], LONG // self.rows + 1
        rates = np.array([[self.runs[name].rate(t) for name in names] for t in range(LONG)])
        rows = np.tile(np.arange(self.rows), (SHUFFLES, epochs, 1))
        orders = np.random.default_rng(self.seed).permuted(rows, axis=2).reshape(SHUFFLES, -1).T
        b, w = (np.full((len(names), SHUFFLES), float(value)) for value in self.start)
        means = []
        for rate, x, y in zip(rates, self.data.x[orders], self.data.y[orders], strict=False):
            means.append(np.hypot(b - self.best[0], w - self.best[1]).mean(axis=1))
            move = 2 * rate[:, None] * (b + w * x - y)
            b, w = b - move, w - move * x
        return dict(zip(names, np.transpose(means), strict=True))

    @property
    def bears_out_the_story(self) -> bool:
        """The schedule starts like the large rate and ends below the small one. Halving stalls."""
        if any(run.stopped_early for run in self.runs.values()):
            return False
        large, small, decaying = (self.averages[name] for name in _COMPARED)
        return bool(
            decaying[self.rows] < 1.5 * large[self.rows] < small[self.rows]
            and 2 * decaying[-1] < small[-1] < large[-1] / 4
            and self.away("small")[EARLY] > self.trip / 3
            and self.away("hasty")[-1] > self.trip / 4 > 2 * self.away("decaying")[self.rows]
            and self.steps >= MEASURED
        )


class NoiseBoard(NoisyMaps, Board):
    """The run `name` is on the map. Each run's name is the dial of its step."""

    def __init__(self, study: Study) -> None:
        super().__init__(study.data)
        self.study, self.runs = study, tuple(study.runs.values())
        root = Maths("eta_t = {lr} slash sqrt(t + 1)", lr=study.large_rate)
        self._rules: dict[str, Content] = {"hasty": Phrase("decay.halved"), "decaying": root}
        self.add_dials(name="large", rate=study.large_rate, **dict.fromkeys(study.runs, 0.0))
        self.add_dials(counted=0.0, lifted=0.0, fanned=1.0, trailing=False)
        self._trip = np.vstack([study.runs[name].points[: study.steps] for name in ("large", "decaying")])
        self.put_map("plot", _MAP, window_on(self._trip, 1.15, _MAP))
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

    def frame_start(self) -> Move:
        """A window on the steps that the examples would give at the start."""
        tips = self.study.start - self.study.large_rate * example_gradients(self.study.data, self.study.start)
        return reframe(self, _MAP, window_on(np.vstack([tips, self.study.start, (4.2, 1)]), 1.08, _MAP))

    def frame_progress(self) -> Move:
        places = np.add(self.study.start, [(-0.15, 0), (2.1, 0.4)])
        return reframe(self, _MAP, window_on(places, 1.05, _MAP))

    def frame_trip(self) -> Move:
        return reframe(self, _MAP, window_on(self._trip, 1.15, _MAP))

    def start_again(self, name: str) -> Move:
        self.turn(name=name, rate=self.study.runs[name].lr)
        return self.fade_in("plot.run", "readout", "readout.step", "readout.rate")

    def run_to(self, last: int, seconds: float) -> Move:
        name = self.dials["name"]
        return self.to(seconds, **{name: partial(_speeding_up, self.dials[name], last)})

    def show_long_chart(self) -> Move:
        """Both scales are logarithmic, so that a steady gain is a straight line and a stall is level."""
        first, last = self._long_curve("decaying")[[0, -1]].tolist()
        window = Window(first[0], last[0] + 0.05, last[1] - 0.3, 0.6)
        self.add_plot("long", _LONG, window, hidden=True)
        view = self.read("long").view
        corner = (_LONG.left, _LONG.top), (_LONG.left, _LONG.bottom), (_LONG.right, _LONG.bottom)
        words = partial(Text, size=36, colour="muted")
        marks: list[Shape] = [
            Line("axes", corner, 2, colour="muted"),
            words("up", Phrase("decay.long_distance", runs=SHUFFLES), (_LONG.left - 60, _LONG.top - 26)),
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

    def qualify_levels(self) -> Move:
        """A few examples' kicks cancel in each epoch, which flatters a small rate."""
        at = _LONG.right, _LONG.bottom - 90
        return self.reveal("aside", Text("few", Phrase("decay.few"), at, 44, 1))

    def run_on(self, seconds: float, *names: str) -> Iterator[Move]:
        def draw(name: str, _: Reading, share: float) -> Iterator[Shape]:
            points = self._long_curve(name)
            passed = points[: 1 + math.ceil(share * len(points))]
            yield Line("curve", passed, 9 if name == "decaying" else 6, colour=_STYLES[name].colour)

        return (grow(self, f"long.{name}", partial(draw, name), seconds) for name in names)

    def name_ends(self, *names: str) -> Move:
        """Name these curves in the long chart's margin."""
        labels, view = [], self.read("long").view
        for name in names:
            at, colour = point(view.to_page(self._long_curve(name)[-1])), _STYLES[name].colour
            words = _run_name(name, self.study.runs[name].lr)
            labels.append(Text(name, words, at, 44, 0, True, (24, 0), 340, colour=colour))
        return self.reveal(f"ends.{names[0]}", labels)

    def magnify(self) -> Move:
        """Put a close-up of the minimum in the chart's place."""
        kicks = self.study.large_rate * example_gradients(self.study.data, self.study.best)
        side = 2.5 * np.abs(kicks).max()
        window = Window.centred(self.study.best, side, side).with_equal_scales(_CHART)
        self.put_map("close", _CHART, window, axes=False)
        ground = contours(self.study.data.least_squares, window, levels_from=self.dials["plot"])
        self.put("close.ground", ground, depth=BACK)
        self.put("lens", Text("name", Phrase("decay.enlarged"), (_CHART.centre[0], _READOUT), 42, 0.5))
        self.hide("close", "lens")
        return self.fade_in("close", "lens")

    def spread_steps(self, plot: str, foot: Point, words: Phrase) -> Move:
        """From one place, the step that each example would give at the dial `rate`, and their mean."""
        gradients = example_gradients(self.study.data, foot)
        mean, colour, far = gradients.mean(axis=0), _STYLES["large"].colour, plot == "plot"

        def fan(d: Reading, share: float) -> Iterator[Shape]:
            shown, end = ramp(share, 0.8, 1), point(foot - d.rate * mean)
            for gradient in gradients[: math.ceil(1.3 * share * len(gradients))]:
                tip, opacity = (
                    point(foot - d.rate * gradient),
                    (0.8 - 0.35 * shown) * d.fanned if far else 0.8,
                )
                yield Arrow("step", foot, tip, 4, colour=colour, opacity=opacity)
                if not far:
                    # The first rate's kicks stay faintly, for comparison.
                    tip = point(foot - self.study.large_rate * gradient)
                    yield Arrow("first", foot, tip, 4, colour=colour, opacity=0.25)
            before = point(foot - self.study.large_rate * mean)
            yield Arrow("before", foot, before, 6, colour="ball", opacity=0.35 * shown)
            yield Arrow("mean", foot, end, 6, colour="ball", opacity=shown)
            if not far:
                yield Dot("zero", foot, 26, colour="ball", opacity=shown)
            at, room = ((18, 52), 370) if far else ((62, 24), 250)
            yield Text("name", words, before, 42, 0, True, at, room, halo=True, colour="ball", opacity=shown)

        return grow(self, f"{plot}.fan", fan, 3, BALL)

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
        """Its formula, and what the bars' area means."""
        x = _WIDE.left + 0.68 * _WIDE.width
        rule = Text("rule", self._rules["decaying"], (x, 290), 60, 0.5, colour=self._colour)
        return self.reveal("rule", (rule, Text("area", Phrase("decay.is_area"), (x, 375), 50, 0.5)))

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
                words = Phrase("decay.area", fuel=round(root * first, 3))
                align, rise = (1, -30) if done == COUNTS[-1] else (0, -18)
                at = d.rates.right if done == COUNTS[-1] else box.right, box.top
                yield Text(f"area{done}", words, at, 56, align, offset=(12 - 24 * align, rise))

        self.put("rates.rectangle", draw, depth=BALL)
        window = replace(self.dials["rates"], right=max(count + 9, self.study.rows))
        return self.to(1.8, counted=float(count), rates=window)

    def show_fit(self) -> Move:
        """Beside the map, the line at the ball, and faintly those of the latest steps."""
        data = self.study.data

        def lines(d: Reading) -> Iterator[Shape]:
            places, colour = self._latest(d), _STYLES[d.name].colour
            earlier = joined([np.array(line_across(point(place), d.fit)) for place in places[-20:]])
            yield Line("earlier", earlier, 3, colour=colour, opacity=0.3)
            yield Line("line", line_across(point(places[-1]), d.fit), 6, colour=colour)
            yield row_dots(data)
            yield Text("name", Phrase("decay.lines", count=20), (d.fit.left, d.fit.top), 38, offset=(24, 44))

        self.add_plot(
            "fit", _CHART, data_window(data, [self.study.best]), Axes("axes", Maths("x"), Maths("y"))
        )
        self.put("fit.lines", lines)
        self.hide("fit")
        return self.fade_in("fit")

    def close_in(self) -> Move:
        """Zoom in on the cloud that the run is about to make."""
        places = self.study.runs["decaying"].points[STAGES[0] - CLOUD : STAGES[0] + 1]
        side = 2.9 * np.abs(places - self.study.best).max()
        return reframe(self, _MAP, Window.centred(self.study.best, side, side), 2.2)

    def keep_cloud(self) -> Move:
        """Leave the latest steps in grey, so that later clouds can be held against them."""
        d = self.read()
        label, low = partial(Text, size=40, fit=380, halo=True), d.plot.bottom
        latest = label("pink", Phrase("decay.latest"), (d.plot.right, low), align=1, offset=(-24, -24))
        marks = (
            Dots("earlier", self._latest(d), 12, colour="muted", opacity=0.6),
            label("close", Phrase("decay.enlarged"), (d.plot.left, d.plot.top), offset=(24, 50), fit=600),
            label("grey", Phrase("decay.earlier"), (d.plot.left, low), offset=(24, -24)),
            replace(latest, colour=self._colour),
        )
        return self.reveal("plot.note_cloud", marks, depth=TRAIL - 1)

    def line_up(self) -> Move:
        """A column of two maps for each run: how it starts, and how it ends."""
        labels: list[Shape] = []
        widest = self.study.runs["large"].points[: self.study.steps + 1][-LATE:]
        side = 2.3 * np.abs(widest - self.study.best).max()
        for stage, top, steps, last in ("early", 215, EARLY, EARLY), ("late", 530, LATE, self.study.steps):
            words = Phrase("decay.stage", first=last - steps + 1, last=last)
            labels.append(Text(stage, words, (layout.LEFT, top + 160), 40, fit=250))
            for index, name in enumerate(_COMPARED):
                box = Box(345 + 506 * index, top, 831 + 506 * index, top + 295)
                close = Window.centred(self.study.best, side, side).with_equal_scales(box)
                window = window_on(self._trip, 1.1, box) if stage == "early" else close
                self.put_map(f"{stage}_{name}", box, window, axes=False)
                if stage == "late":
                    cross = Dot("minimum", self.study.best, 40, "plus")
                    self.put(f"late_{name}.minimum", cross, depth=TRAIL - 1)
        labels.append(Text("close", Phrase("decay.magnified"), (layout.LEFT, 740), 36, colour="muted"))
        for name in _COMPARED:
            run, at = self.study.runs[name], (self.dials[f"early_{name}_box"].centre[0], 190)
            words = _run_name(name, run.lr)
            labels.append(Text(name, words, at, 44, 0.5, fit=486, colour=_STYLES[name].colour))
        maps = [f"{stage}_{name}" for stage in ("early", "late") for name in _COMPARED]
        self.put("columns", labels)
        self.hide("columns", *maps)
        return self.fade_in("columns", *maps)

    def replay(self, stage: str, seconds: float) -> Move:
        def draw(name: str, d: Reading) -> Iterator[Shape]:
            points = self.study.runs[name].points[: self.study.steps + 1]
            places = points[: EARLY + 1] if stage == "early" else points[-LATE:]
            shown, style = places[: math.ceil(d[stage] * len(places))], _STYLES[name]
            if d[stage]:
                # A ball would hide a calm cloud.
                yield from (s for s in _walk(shown, style, 18) if stage == "early" or s.name != "ball")

        self.add_dials(**{stage: 0.0})
        for name in _COMPARED:
            self.put(f"{stage}_{name}.run", partial(draw, name), depth=TRAIL)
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
        """Steps that are evenly spread on a log scale."""
        steps = np.unique(np.geomspace(1, LONG - 1, 60).round()).astype(int)
        # Runs are closest as an epoch ends, so later marks keep to one place in the epoch.
        rows = self.study.rows
        steps = np.unique(np.where(steps > rows, steps // rows * rows + rows // 2, steps))
        curve: Array = np.log10(np.column_stack([steps, self.study.averages[name][steps]]))
        return curve

    def _latest(self, d: Reading) -> Array:
        places: Array = self.study.runs[d.name].points[: int(d[d.name]) + 1][-CLOUD:]
        return places

    def _path(self, d: Reading) -> Iterator[Shape]:
        if d.trailing:
            yield Dots("latest", self._latest(d), 12, colour=_STYLES[d.name].colour)
            return
        run, step, style = self.study.runs[d.name], d[d.name], _STYLES[d.name]._replace(marker="circle")
        last = int(step)
        here, there = (point(run.points[min(t, run.steps)]) for t in (last, last + 1))
        places = np.vstack([run.points[: last + 1], between(here, there, ease(step % 1, 0.3))])
        yield from _walk(places, style) if last <= EARLY else cloud(places, style, self.study.rows)

    def _curve(self, name: str, d: Reading) -> Iterator[Shape]:
        away, colour = self.study.away(name)[: int(d[name]) + 1], _STYLES[name].colour
        yield Line(
            "curve", np.column_stack([np.arange(len(away)), away]), 6 if name == "small" else 3, colour=colour
        )
        words, at = _run_name(name, self.study.runs[name].lr), (40, 2) if name == "small" else (190, 1.2)
        yield Text("name", words, at, 42, offset=(20, 0), colour=colour, opacity=ramp(d[name], 30, 40))

    def _rate(self, d: Reading) -> Iterator[Shape]:
        at, colour = (d.plot_box.left + 20, _READOUT), _STYLES[d.name].colour
        if rule := self._rules.get(d.name):
            yield Text("rule", rule, at, 46, fit=520, colour=colour)
        else:
            yield from gauge("rate", Phrase("decay.fixed_rate"), Numeral(d.rate), at, colour)


def _run_name(name: str, lr: float) -> Phrase:
    return Phrase("decay.root_name", lr=lr) if name == "decaying" else Phrase("decay.fixed", lr=lr)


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
    yield from runner.progress(d[dial], d.view)
