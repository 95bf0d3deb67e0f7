"""Each example's gradient on the contours of the loss, and charts of runs that read one or all."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from gd_core import Trace, descend
from gd_core.data import Batches, Dataset, example_gradients
from gd_core.frames import (
    STYLES,
    Runner,
    cloud,
    cloud_radius,
    data_window,
    landed,
    line_across,
    row_dots,
    rows_of,
    sticks,
)
from gd_core.frames.shapes import Area, Arrow, Axes, Ball, Dot, Dots, Line, Shape, Text, between, ease, ramp
from gd_core.frames.text import Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Point, Window, point, window_on
from gd_video import Board
from gd_video.picture import (
    BALL,
    NOTES,
    STEP,
    TRAIL,
    Move,
    NoisyMaps,
    Panel,
    Reading,
    gauge,
    grow,
    layout,
    steadily,
)

_DATA, _MAP, _BAR = Box(150, 190, 760, 540), Box(920, 190, 1800, 870), Box(layout.LEFT, 650, 760, 670)
_WIDE, _FEW, _MANY = Box(150, 290, 1810, 820), Box(150, 290, 660, 820), Box(810, 290, 1810, 820)
_STYLES = {"full": STYLES["gd"], "single": STYLES["sgd"]}
_OWN, _MINI = STYLES["sgd"].colour, "ink"
# For each run on the charts: where its name begins, and its curve's width and depth.
_CURVES = {"single": (layout.LEFT, 4, TRAIL), "full": (520, 7, BALL)}
# Gradients are drawn this many times too short.
_SHRUNK = 5
#: The runs on the charts last this long.
RACE_EPOCHS = 4
#: A run is close once it has come this near the minimum.
CLOSE = 0.5


@dataclass(frozen=True)
class Study:
    """The runs that the lesson compares. `few` are its examples, and `many` stand for a large data set."""

    few: Dataset
    many: Dataset
    start: Point
    lr: float
    epochs: int
    mini_batch: int
    seed: int

    @property
    def rows(self) -> int:
        return len(self.few)

    def batches(self, size: int) -> Batches:
        return Batches(self.few, size, self.seed)

    def run(self, data: Dataset, size: int, epochs: int) -> Trace:
        batches = Batches(data, size, self.seed)
        return descend(data.least_squares, self.start, self.lr, epochs * len(data) // size, batches=batches)

    @cached_property
    def single(self) -> Trace:
        return self.run(self.few, 1, self.epochs)

    def plain(self, data: Dataset) -> Trace:
        """Plain descent at its best rate: 2 over the sum of the greatest and the least curvature."""
        lr = 2 / float(np.trace(data.least_squares.hessian()))
        return descend(data.least_squares, self.start, lr, RACE_EPOCHS)

    def distances(self, data: Dataset, name: str) -> Array:
        """How far the run "full" or "single" is from the minimum, after each example read."""
        size, run = (len(data), self.plain(data)) if name == "full" else (1, self.run(data, 1, RACE_EPOCHS))
        away: Array = np.hypot(*(run.points - data.least_squares.centre).T)
        return away.repeat(size)[: RACE_EPOCHS * len(data) + 1]

    def read_until_close(self, name: str) -> int:
        """How many of the many examples a run has read when it first comes close."""
        return int((self.distances(self.many, name) <= CLOSE).argmax())

    @property
    def bears_out_the_story(self) -> bool:
        """SGD is soon close but ends in a cloud. Plain descent is late, but ends closer."""
        best = self.few.least_squares.centre
        journey, radius = math.dist(self.start, best), cloud_radius(self.single.points[self.rows :], best)
        if self.single.stopped_early or not journey / 100 < radius < journey / 5:
            return False
        few, many = (self.distances(data, "single") for data in (self.few, self.many))
        plain = max(self.distances(data, "full")[-1] for data in (self.few, self.many))
        return bool(
            max(few[self.rows], many[self.rows]) < journey / 4
            and plain < min(few[-1], np.median(many))
            and 0 < 10 * self.read_until_close("single") < self.read_until_close("full")
        )


class SgdBoard(NoisyMaps, Board):
    """The dial `taken` is how far SGD has come, and `lit` holds the examples in use.

    An arrow from `foot` is an example's gradient times `scale`, so with a negative scale it is a step.
    """

    def __init__(self, study: Study) -> None:
        super().__init__(study.few)
        self.study, self.best = study, study.few.least_squares.centre
        self.runs = (study.single,)
        self.panel = Panel(self, first_row=9.6, left=layout.LEFT)
        self.add_dials(taken=0.0, read_so_far=0, lit=())
        self.add_dials(foot=study.start, scale=1 / _SHRUNK, drawn=0.0, averaged=(), merged=0.0)
        # The outermost two come first, since they disagree most.
        self._order = [study.rows - 1, *range(study.rows - 1)]

        self.add_plot(
            "data", _DATA, data_window(study.few, [study.start]), Axes("axes", Maths("x"), Maths("y"))
        )
        self.put("data.rows", lambda d: [row_dots(d.examples)], depth=TRAIL)
        self.put("data.lit", self._lit, depth=BALL)
        tips = study.start + self._vectors(self.read())
        # There is room on the left for the full gradient's name.
        self.put_map("plot", _MAP, window_on(np.vstack([tips, tips - (1.7, 0), self.best]), 1.2, _MAP))
        self.settle([self.note("minimum", Phrase("label.minimum"), self.best, nudge=(0, -50))])
        self.put("plot.arrows", self._arrows, depth=TRAIL)
        self.put("plot.mean", self._mean, depth=STEP)
        self.put("bar.count", lambda d: _bar(_BAR, d.read_so_far, len(d.examples)))
        self.put("plot.start", Ball("ball", study.start, colour="ball"), depth=BALL)
        self.put("data.line", self._line, depth=STEP)

    def read_all(self, seconds: float) -> Move:
        def count(progress: float) -> int:
            return math.ceil(progress * self.study.rows)

        return self.to(seconds, read_so_far=count, lit=lambda progress: tuple(range(count(progress))))

    def state_scale(self) -> Move:
        words = Phrase("sgd.scale", times=_SHRUNK)
        return self.reveal("scale", Text("scale", words, (_MAP.right, _MAP.top - 20), 34, 1, colour="slope"))

    def draw_arrows(self, count: int, seconds: float) -> Move:
        """Grow examples' arrows in turn, each with its example lit, until there are so many."""
        drawn = steadily(self.dials["drawn"], count)

        def begun(progress: float) -> int:
            return max(math.ceil(drawn(progress)), 1)

        def lit(progress: float) -> tuple[int, ...]:
            return (
                tuple(self._order)
                if drawn(progress) == len(self._order)
                else (self._order[begun(progress) - 1],)
            )

        return self.to(seconds, drawn=drawn, read_so_far=begun, lit=lit)

    def show_parts(self, seconds: float) -> Move:
        """The two partial derivatives that make up the first arrow."""
        start = self.study.start
        tip = point(start + self._vectors(self.read())[self._order[0]])
        corner = tip[0], start[1]

        def parts(_: Reading, share: float) -> Iterator[Shape]:
            for name, ends, offset in ("b", (start, corner), (0, -36)), ("w", (corner, tip), (-76, 0)):
                words, middle = Phrase("sgd.part", name=name), between(*ends, 0.5)
                yield Line(name, (ends[0], between(*ends, share)), 4, dashed=True, colour="slope")
                yield Text(
                    f"for {name}",
                    words,
                    middle,
                    40,
                    0.5,
                    True,
                    offset,
                    halo=True,
                    colour="slope",
                    opacity=share,
                )

        return grow(self, "plot.parts", parts, seconds)

    def write_part(self, name: str) -> Move:
        return self.write(name, Phrase(f"sgd.for_{name}"), colour="slope")

    def average(self, rows: Iterable[int], seconds: float) -> Move:
        """Swing copies of these examples' arrows into their mean."""
        chosen = tuple(rows)
        self.turn(averaged=chosen, lit=chosen, merged=0.0)
        return self.to(seconds, merged=partial(ease, start=0.15))

    def name_full_gradient(self) -> Move:
        x, y = point(self.study.start + self._vectors(self.read()).mean(axis=0))
        words = Text("name", Phrase("sgd.full_gradient"), (x, y), 36, 1, True, (-84, 0), 210, halo=True)
        return self.reveal(
            "plot.note_full", (Line("leader", ((x - 0.08, y), (x - 0.65, y)), 3), words), depth=NOTES
        )

    def pick_at_random(self, count: int, seconds: float) -> Move:
        batches = self.study.batches(1)
        self.turn(read_so_far=1)
        return self.to(
            seconds, lit=lambda progress: tuple(batches.rows(count - round(progress * (count - 1))))
        )

    def start_sgd(self) -> list[Move]:
        run, runner = self.study.single, Runner(self.study.single, style=STYLES["sgd"])

        def gradient(d: Reading) -> Iterator[Shape]:
            """The one behind the latest step."""
            if d.taken:
                at, slope = (rows[math.ceil(d.taken) - 1] for rows in (run.points, run.gradients))
                yield from _named(Arrow("g", point(at), point(at + slope / _SHRUNK), colour="slope"), "g_i")

        def path(d: Reading) -> Iterator[Shape]:
            yield from runner.trail(landed(d.taken), d.view)
            yield from runner.stride(d.taken)
            yield from runner.ball(d.taken, d.view)

        def count(d: Reading) -> Iterator[Shape]:
            yield Text("rate", Maths("eta = {lr}", lr=run.lr), (layout.LEFT, 866), colour=_OWN)
            yield from gauge("steps", Phrase("readout.step"), Numeral(landed(d.taken)), (330, 866), _OWN)

        self.turn(lit=(), read_so_far=0)
        self.put("plot.gradient", gradient, depth=STEP)
        return [self.reveal("plot.path", path, depth=BALL), self.reveal("count", count)]

    def frame_the_path(self) -> Move:
        return self.to(1.0, plot=window_on(self.study.single.points, 1.25, _MAP))

    def step_single(self, last: int, seconds: float) -> Move:
        """Step on, with the example behind each step lit."""
        step, batches = steadily(self.dials["taken"], last), self.study.batches(1)

        def read(progress: float) -> int:
            return max(math.ceil(step(progress)), 1)

        return self.to(seconds, taken=step, read_so_far=read, lit=lambda t: tuple(batches.rows(read(t) - 1)))

    def name_sgd(self) -> Move:
        at = _MAP.centre[0], _MAP.bottom - 50
        return self.reveal("term", Text("term", Term("sgd.term"), at, 44, 0.5, halo=True, colour=_OWN))

    def name_epoch(self) -> Move:
        y, (middle, _) = _BAR.bottom + 34, _BAR.centre

        def span(_: Reading, share: float) -> Iterator[Shape]:
            yield Text("term", Term("sgd.epoch"), (middle, y), 38, 0.5, middle=True, opacity=share)
            for side in (-1, 1):
                reach = steadily(180, _BAR.width / 2)(share)
                yield Arrow("span", (middle + side * 180, y), (middle + side * reach, y), 4)

        return grow(self, "bar.epoch", span, 1.0)

    def close_in(self) -> list[Move]:
        """Go close to the minimum, where dots take the place of the trail."""
        rows, points = self.study.rows, self.study.single.points

        def dots(d: Reading) -> Iterator[Shape]:
            return cloud(points[rows : int(d.taken) + 1], STYLES["sgd"])

        self.turn(lit=())
        return [
            self.to(
                1.4,
                plot=self._round_the_minimum(np.abs(points[rows:] - self.best).max()),
                data_box=_DATA._replace(bottom=650),
            ),
            self.fade_out("plot.path", "bar", "bar.epoch"),
            self.reveal("plot.cloud", dots, depth=TRAIL),
        ]

    def wander(self, seconds: float) -> Move:
        step = steadily(self.dials["taken"], self.study.single.steps)
        return self.to(seconds, taken=lambda progress: float(round(step(progress))))

    def name_cloud(self) -> Move:
        words = Phrase("sgd.cloud")
        return self.reveal("term", Text("cloud", words, (_MAP.right, _MAP.top - 20), align=1, colour=_OWN))

    def stand_at_the_minimum(self) -> Move:
        """Make the arrows steps from there, the longest first."""
        self.turn(foot=self.best, scale=-self.study.lr, drawn=0.0, averaged=())
        kicks = self._vectors(self.read())
        self._order = np.argsort(-np.hypot(*kicks.T)).tolist()
        shown = {f"fade:{layer}": 1.0 for layer in ("plot.arrows", "plot.mean", "data.line")}
        return self.to(1.0, plot=self._round_the_minimum(np.abs(kicks).max()), **shown)

    def name_mini_batch(self) -> Move:
        names = (Phrase("sgd.one"), _OWN), (Term("sgd.mini_batch", size=self.study.mini_batch), _MINI)
        key: list[Shape] = []
        for y, (words, colour) in zip((780, 850), names, strict=True):
            key.append(Arrow("key", (layout.LEFT, y), (layout.LEFT + 80, y), 6, colour=colour))
            key.append(Text(words.text, words, (layout.LEFT + 104, y), middle=True, fit=640, colour=colour))
        return self.reveal("term", key)

    def average_mini_batch(self, seconds: float) -> Move:
        """Of the mini-batches that kick harder than most, average the one whose parts show best."""
        means, kicks = np.hypot(*self._mini_kicks.T), np.hypot(*self._vectors(self.read()).T)
        batches = map(
            self.study.batches(self.study.mini_batch).rows, np.flatnonzero(means > np.median(means)).tolist()
        )
        return self.average(max(batches, key=lambda rows: kicks[rows].min()).tolist(), seconds)

    def scatter_mini_batches(self, seconds: float) -> Move:
        ends = self.best + self._mini_kicks
        self.turn(lit=())
        return grow(
            self,
            "plot.note_ends",
            lambda _, share: [Dots("ends", ends[: math.ceil(share * len(ends))], 10)],
            seconds,
        )

    def open_chart(self, chart: str) -> Move:
        """The chart of "few" or "many". Both begin with the same axes."""
        study, data = self.study, self._data(chart)
        window = Window(0, 1.04 * RACE_EPOCHS * study.rows, -0.1, 1.1 * math.dist(study.start, self.best))
        axes = Axes("axes", up=Phrase("sgd.distance"), grid=False, counts=True)
        self.add_plot(chart, _WIDE if chart == "few" else _MANY, window, axes, hidden=True)

        def names(d: Reading) -> Iterator[Shape]:
            box, title = d[f"{chart}_box"], Phrase("sgd.examples", rows=len(data))
            yield Text("title", title, (box.right - 20, box.top + 0.36 * box.height), 54, 1)
            yield Text(
                "across", Phrase("sgd.read"), (box.centre[0], box.bottom + 84), 36, 0.5, colour="muted"
            )

        self.put(f"names.{chart}", names, hidden=True)
        return self.fade_in(chart, f"names.{chart}")

    def trace(self, chart: str, name: str, last: int, seconds: float) -> Move:
        """Draw a run's distance from the minimum until it has read so many examples."""
        away, dial = self.study.distances(self._data(chart), name), f"{chart}_{name}"
        (colour, marker), (left, width, depth) = _STYLES[name], _CURVES[name]
        # Each distance holds until the next example has been read.
        stairs = np.column_stack([np.arange(len(away)).repeat(2)[1:], away.repeat(2)[:-1]])

        def curve(d: Reading) -> Iterator[Shape]:
            so_far = stairs[: 2 * round(d[dial]) + 1]
            yield Line("curve", so_far, width, colour=colour)
            yield Dot("now", point(so_far[-1]), 22, marker, colour=colour)

        self.add_dials(**{dial: 0.0})
        self.put(f"{chart}.{name}", curve, depth=depth)
        words = Phrase(f"sgd.{name}_key", lr=self.study.lr)
        self.put(f"key.{name}", Text("name", words, (left, 190), 42, fit=600, colour=colour))
        return self.to(seconds, **{dial: steadily(0, last)})

    def mark_overtaking(self, chart: str) -> Move:
        words, last = Phrase("sgd.overtakes"), RACE_EPOCHS * len(self._data(chart))
        return self.reveal(
            f"{chart}.note", Text("words", words, (last, 0), 44, 1, offset=(0, -118), colour="ball")
        )

    def make_room(self) -> Move:
        return self.to(1.0, few_box=_FEW)

    def widen(self, seconds: float) -> list[Move]:
        """Stretch the second chart's axis to whole epochs of its own, and let its runs read on."""
        last, window = RACE_EPOCHS * len(self.study.many), self.dials["many"]
        read, wide = (
            steadily(self.dials["many_full"], last),
            replace(window, left=-0.02 * last, right=1.04 * last),
        )
        return [
            self.to(seconds, many=lambda t: window.towards(wide, ease(t, 0, 0.3))),
            self.to(0.3 * seconds, many_box=_WIDE),
            self.to(seconds, **dict.fromkeys(("many_full", "many_single"), lambda t: read(ramp(t, 0.3, 1)))),
        ]

    def draw_threshold(self) -> Move:
        ends = (0, CLOSE), (self.dials["many"].right, CLOSE)
        return self.reveal("many.threshold", Line("near", ends, 3, dashed=True), depth=NOTES)

    def mark_close(self, name: str, seconds: float) -> Move:
        """Point at where a run first comes close, and say how much it had read."""
        read, colour = self.study.read_until_close(name), _STYLES[name].colour
        at = read + 0.035 * self.dials["many"].width, 1.3
        lines = Phrase("sgd.within", near=CLOSE), Phrase("sgd.after", count=read)

        def mark(_: Reading, share: float) -> Iterator[Shape]:
            yield Arrow("leader", at, between(at, (read, CLOSE), share), 4, 8)
            for index, words in enumerate(lines):
                offset = -30, -76 + 56 * index
                yield Text(
                    f"line{index}", words, at, 46, offset=offset, fit=320, colour=colour, opacity=share
                )

        return grow(self, f"many.close_{name}", mark, seconds, NOTES)

    def lift_chart(self) -> Move:
        return self.to(1.0, many_box=_WIDE._replace(bottom=680))

    @cached_property
    def _mini_kicks(self) -> Array:
        batches, kicks = self.study.batches(self.study.mini_batch), self._vectors(self.read())
        return np.array([kicks[batches.rows(step)].mean(axis=0) for step in range(60)])

    def _data(self, chart: str) -> Dataset:
        return self.study.few if chart == "few" else self.study.many

    def _place(self, d: Reading) -> Point:
        """The line on show: the minimum if the arrows are there, and otherwise the ball, even in a hop."""
        if d.scale < 0:
            return self.best
        return next(
            ball.at for ball in Runner(self.study.single).ball(d.taken, d.view) if isinstance(ball, Dot)
        )

    def _line(self, d: Reading) -> Iterator[Shape]:
        colour = "ball" if d["fade:plot.start"] else _OWN
        yield Line("line", line_across(self._place(d), d.data), colour=colour)

    def _round_the_minimum(self, reach: float) -> Window:
        return Window.centred(self.best, 2.3 * reach, 2.3 * reach).with_equal_scales(_MAP)

    def _lit(self, d: Reading) -> Iterator[Shape]:
        if d.lit:
            rows = rows_of(d.examples)[list(d.lit)]
            yield Line("errors", sticks(rows, self._place(d)), 4, colour="curve")
            yield Dots("lit", rows, 26 if len(rows) == 1 else 20, colour="slope")

    def _vectors(self, d: Reading) -> Array:
        vectors: Array = d.scale * example_gradients(self.study.few, d.foot)
        return vectors

    def _arrows(self, d: Reading) -> Iterator[Shape]:
        colour, name = ("slope", "g_i") if d.scale > 0 else (_OWN, "-eta g_i")
        vectors = self._vectors(d)
        for index, row in enumerate(self._order):
            tip, alone = point(d.foot + ramp(d.drawn, index, index + 1) * vectors[row]), d.lit == (row,)
            opacity = 1 if alone else 0.75 if row in d.lit or not d.averaged else 0.2
            width = 6 if alone or d.scale < 0 else 3.5
            arrow = Arrow(f"own{row}", d.foot, tip, width, colour=colour, opacity=opacity)
            # A label has room only while the others are few, or when they are faint and this one is steep.
            has_room = d.drawn <= 2 or (d.averaged and abs(vectors[row, 1]) > 1.2)
            yield from _named(arrow, name) if alone and has_room else [arrow]

    def _mean(self, d: Reading) -> Iterator[Shape]:
        if d.averaged and d.merged:
            vectors, colour = self._vectors(d)[list(d.averaged)], "slope" if d.scale > 0 else _MINI
            for tip in d.foot + vectors + d.merged * (vectors.mean(axis=0) - vectors):
                yield Arrow("mean", d.foot, point(tip), 3.5 + 6 * d.merged**4, colour=colour)


def _named(arrow: Arrow, name: str) -> Iterator[Shape]:
    """An arrow with a label beyond its tip, on the side that it leans to."""
    side = math.copysign(1, arrow.end[0] - arrow.start[0])
    yield arrow
    align, offset = (1 - side) / 2, (30 * side, 0)
    yield Text("name", Maths(name), arrow.end, 44, align, True, offset, halo=True, colour=arrow.colour)


def _bar(box: Box, count: int, total: int) -> Iterator[Shape]:
    yield Area("all", box.outline(), colour="grid")
    yield Area("read", box._replace(right=box.left + box.width * count / total).outline(), colour="slope")
    yield from gauge("count", Phrase("sgd.seen"), Numeral(count), (box.left, box.top - 18), "slope")
    yield Text("total", Phrase("sgd.total", total=total), (box.right, box.top - 18), align=1)
