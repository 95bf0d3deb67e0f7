"""The fading averages of steady and of flipping gradients, and Adam's run down a noisy valley."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import accumulate

import numpy as np

from gd_core import Trace, descend
from gd_core.frames import STYLES, EvenContours, Runner, graph, landed
from gd_core.frames.shapes import FORMULA, Area, Axes, Dot, Line, Shape, Text, ease
from gd_core.frames.text import Content, Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Point, Window, point
from gd_core.optimizers import Adam
from gd_core.valleys import Valley
from gd_video import Board
from gd_video.picture import (
    BACK,
    BALL,
    NOTES,
    Move,
    Reading,
    box_result,
    grow,
    layout,
    side_by_side,
    steadily,
    take_steps,
    tiled_square,
    upright,
)

#: Counts of steps: taken one by one, before bias correction, charted as the recent past, and flipping.
SLOW, EARLY, RECENT, FLIPS = 9, 10, 20, 40
OWN = STYLES["adam"].colour
_LEFT, _SQUARE, _MAP = Box(186, 182, 960, 862), Box(1190, 290, 1710, 810), Box(186, 182, 1790, 480)
_STRIPS = Box(186, 620, 900, 800), Box(1076, 620, 1790, 800)
# The first of three bars, beside the charts and on a page of their own.
_NARROW, _WIDE, _PITCH = Box(1290, 350, 1820, 410), Box(186, 335, 1790, 415), 215
_ROWS = ("adam.mean", "ink"), ("adam.typical", "slope")


def averages(values: Array, beta: float) -> Array:
    """The fading average after each value, starting from 0."""
    return np.array([*accumulate(values.tolist(), lambda a, new: beta * a + (1 - beta) * new, initial=0.0)])


@dataclass(frozen=True)
class Averages:
    """Gradients of 1 up to step `last`, which then flip. RMSProp's β₂ is `fading`, and Adam's `second`."""

    last: int
    fading: float
    first: float
    second: float

    @property
    def adam(self) -> Adam:
        return Adam(beta=self.first, beta2=self.second)

    @cached_property
    def gradients(self) -> Array:
        return np.append(np.ones(self.last), -((-1.0) ** np.arange(FLIPS)))

    @cached_property
    def means(self) -> Array:
        return averages(self.gradients, self.first)[1:]

    @cached_property
    def roots(self) -> Array:
        return np.sqrt(averages(self.gradients**2, self.fading)[1:])

    def steps(self, name: str) -> Array:
        """Each step in units of η, and Adam's without its correction."""
        roots = np.sqrt(np.cumsum(self.gradients**2)) if name == "adagrad" else self.roots
        steps: Array = (self.means if name == "adam" else self.gradients) / roots
        return steps

    def filled(self, count: float) -> Point:
        """Adam's m and √s after so many gradients of 1."""
        return 1 - self.first**count, math.sqrt(1 - self.second**count)

    def uncorrected(self, count: float) -> float:
        m, root = self.filled(count)
        return m / root

    @property
    def goes_as_told(self) -> bool:
        """Whether both averages fill, flips cancel in m, and a slow s makes the early steps too long."""
        return bool(
            self.last > 2 * RECENT
            and min(self.means[self.last - RECENT], self.roots[self.last - RECENT]) > 0.995
            and abs(self.means[-1]) < 0.2
            and self.second > self.fading > 0.5
            and 1 < self.uncorrected(1) < self.uncorrected(EARLY) < 7
        )


@dataclass(frozen=True)
class NoisyValley:
    """Each step sees the valley shifted at random by about 1, as a mini-batch shifts a model's loss."""

    valley: Valley
    adam: Adam
    start: Point
    lr: float
    seed: int

    @cached_property
    def shifts(self) -> Array:
        return np.random.default_rng(self.seed).standard_normal((5 * RECENT, 2))

    def gradient(self, step: int, *at: float) -> list[float]:
        return list(self.valley.loss.gradient(*(at + self.shifts[step % len(self.shifts)])))

    @cached_property
    def run(self) -> Trace:
        steps = len(self.shifts)
        return descend(
            self.valley.loss, self.start, self.lr, steps, optimizer=self.adam, batches=self.gradient
        )

    @cached_property
    def gradients(self) -> Array:
        return np.array([self.gradient(step, *at) for step, at in enumerate(self.run.points[:-1].tolist())])

    @cached_property
    def lengths(self) -> Array:
        """Each step's length along x and along y, in units of η."""
        lengths: Array = np.abs(np.diff(self.run.points, axis=0)) / self.lr
        return lengths

    @property
    def goes_as_told(self) -> bool:
        """Whether only x takes nearly full steps at first, and both take short ones at the minimum."""
        (x, y), (early_x, early_y) = self.lengths[RECENT - 1], np.abs(self.gradients[:RECENT]).mean(axis=0)
        arrived = math.hypot(*self.run.points[-1]) < 1 and self.lengths[-1].max() < 0.4
        return bool(x > 0.8 and y < 0.4 and early_x < early_y and arrived and self.start[0] < 0)


class MemoryBoard(Board):
    """The dial `count` follows the steady slope, `now` the flipping gradients, and `step` the valley."""

    def __init__(self, slope: Averages, valley: NoisyValley) -> None:
        super().__init__()
        self.slope, self.valley, self.runs = slope, valley, (valley.run,)
        self.add_dials(count=1.0, tile=_SQUARE.width / SLOW**0.5, size=1.0, corrected=0.0, step=0.0)
        self.add_dials(**dict.fromkeys(("now", "drawn", "averaged", "stepped"), float(slope.last)))
        run = descend("x", 6, 1, SLOW, optimizer="adagrad")
        runner, window = Runner(run, style=STYLES["adagrad"]), Window(0.5, 6.5, 0.5, 6.5)
        self.add_plot("slope", _LEFT, window, Axes("axes", Maths("x"), Phrase("adam.slope"), grid=False))
        self.put("slope.curve", graph(run.objective, window))

        def walk(d: Reading) -> Iterator[Shape]:
            yield from (*runner.trail(landed(d.count), d.view), *runner.stride(d.count))
            yield from runner.ball(d.count, d.view)
            yield Text("name", Phrase("adam.walker", lr=run.lr), (1, 5.5), 44, colour=runner.colour)

        def total(d: Reading) -> Iterator[Shape]:
            count, corner = math.floor(d.count), (_SQUARE.left, _SQUARE.bottom)
            yield from tiled_square(corner, d.tile, count + ease(d.count % 1, 0, 0.4))
            yield Text("each", Phrase("adam.tiles"), (_SQUARE.left, 268), 36, colour="slope")
            yield from _multiple("sqrt(s)", landed(d.count) ** 0.5, "abs(g)")

        self.put("slope.walk", walk, depth=BALL)
        self.put("memory.held", total)
        axes = Axes("axes", Phrase("readout.step"), Phrase("adam.lengths"), grid=False, counts=True)
        self.add_plot("lengths", _LEFT, self._window("adagrad"), axes, hidden=True)
        self.put("lengths.eta", Line("eta", ((0, 1), (2 * slope.last, 1)), 3, dashed=True, colour="muted"))

    def count_to(self, last: int, seconds: float) -> Move:
        return take_steps(self, last, seconds, "count", box=_LEFT)

    def step_to(self, last: int, seconds: float, speeding: float = 1) -> Move:
        return take_steps(self, last, seconds, speeding=speeding, box=_MAP)

    def sweep(self, dial: str, first: int, last: int, seconds: float) -> Move:
        """Draw something over these steps, and read the averages as it goes."""
        return self.to(seconds, **dict.fromkeys((dial, "now"), steadily(first, last)))

    def state(self, rule: str, *, narrow: bool = False) -> Move:
        x, width = (_NARROW.centre[0], _NARROW.width) if narrow else (1455, 770)
        return self.reveal("rule", Text("rule", Maths(rule), (x, 200), 52, 0.5, fit=width))

    def make_room(self) -> Move:
        """Shrink the tiles until a total of all the steps' squares will fit."""
        return self.to(1.0, tile=_SQUARE.width / self.slope.last**0.5)

    def show_lengths(self, name: str) -> list[Move]:
        return [self.reveal(f"lengths.{name}", partial(self._series, name, None)), self.fade_in("lengths")]

    def start_again(self) -> list[Move]:
        """RMSProp from its first step. Adagrad's curve stays on the chart."""

        def average(d: Reading) -> Iterator[Shape]:
            yield from _tank(self.slope.fading, d.count)
            yield Text("full", Phrase("adam.full"), (_SQUARE.left, 268), 36, colour="slope")
            yield from _multiple("s", 1 - self.slope.fading ** landed(d.count), "g^2")

        self.put("lengths.adagrad", partial(self._series, "adagrad", self.slope.last))
        self.turn(count=0.0)
        self.put("memory.held", average)
        window = self._window("rmsprop")
        return [*self.show_lengths("rmsprop"), self.fade_in("memory"), self.to(1.0, lengths=window)]

    def show_gradients(self) -> list[Move]:
        """The gradients with their √s, over RMSProp's steps."""
        slope = self.slope

        def gradients(d: Reading) -> Iterator[Shape]:
            yield from _bars(d.size * slope.gradients[: int(d.drawn)], d.view.window, "slope", 0.35)
            yield from _trace("sqrt(s)", d.size * slope.roots[: int(d.drawn)], 10, "slope")

        def root(d: Reading) -> Iterator[Shape]:
            yield from _meter(_NARROW, 1, "sqrt(s)", d.size * slope.roots[int(d.now) - 1])

        window = Window(slope.last - RECENT + 0.5, slope.last + FLIPS + 5, -1.3, 1.5)
        for name, top, bottom in (("gradients", 182, 510), ("steps", 640, 862)):
            axes = Axes("axes", None, Phrase(f"adam.{name}"), grid=False, counts=True)
            self.add_plot(name, Box(186, top, 1190, bottom), window, axes, hidden=True)
        self.put("gradients.bars", gradients)
        self.put("meter.root", root)
        self._put_steps("rmsprop", "drawn")
        self.hide("meter")
        return [self.fade_in("gradients", "steps", "meter")]

    def show_average(self) -> list[Move]:
        def average(d: Reading) -> Iterator[Shape]:
            yield upright(d.view.window, int(d.now))
            yield from _trace("m", d.size * self.slope.means[: int(d.averaged)], 5, "ink")

        def meter(d: Reading) -> Iterator[Shape]:
            yield from _meter(_NARROW, 0, "m", d.size * self.slope.means[int(d.now) - 1])

        self.turn(**dict.fromkeys(("averaged", "now"), float(self.slope.last - RECENT)))
        return [self.reveal("gradients.average", average, depth=BALL), self.reveal("meter.mean", meter)]

    def show_adam(self) -> list[Move]:
        self.turn(**dict.fromkeys(("stepped", "now"), float(self.slope.last - RECENT)))
        self._put_steps("adam", "stepped")
        return [self.fade_in("steps", "meter")]

    def show_filling(self) -> Move:
        """Adam's m and √s from their start at 0, on the steady slope."""

        def bars(d: Reading) -> Iterator[Shape]:
            parts = Phrase("adam.after"), Maths("t ="), Numeral(round(d.count))
            yield from side_by_side(parts, (_WIDE.left, 200))
            symbols = ("hat(m)", "sqrt(hat(s))") if d.corrected else ("m", "sqrt(s)")
            filled = np.array([self.slope.filled(count) for count in (d.count, round(d.count))])
            for row, (length, value) in enumerate((filled + d.corrected * (1 - filled)).T.tolist()):
                yield from _meter(_WIDE, row, symbols[row], value, length)
                yield Area("uncorrected", _bar(_WIDE, row, filled[0, row]), colour=_ROWS[row][1], opacity=0.4)

        self.turn(count=0.0)
        self.put("filling.bars", bars)
        betas = Phrase("adam.first", beta=self.slope.first), Phrase("adam.second", beta=self.slope.second)
        self.put("filling.betas", _beside_bars(betas))
        self.hide("filling")
        return self.fade_in("filling")

    def measure_step(self, before: str, after: str) -> Move:
        def step(d: Reading, share: float) -> Iterator[Shape]:
            raw = np.array([self.slope.uncorrected(count) for count in (d.count, round(d.count))])
            length, value = (raw + d.corrected * (1 - raw)).tolist()
            one = _WIDE._replace(right=_WIDE.left + _WIDE.width / 7)
            yield from _step_meter(one, value, OWN, share * length)
            rule = Maths(after if d.corrected else before)
            yield Text("rule", rule, (_WIDE.right, one.top + 2 * _PITCH - 28), 46, 1)
            yield Text("one", Maths("eta"), (one.right, one.bottom + 2 * _PITCH + 44), 44, 0.5)

        return grow(self, "filling.step", step, 1.8)

    def name_shares(self) -> Move:
        """The two parts of m: what the gradients have filled, and what is still 0. The √s bar is a root."""
        edge, y = _WIDE.left + _WIDE.width * self.slope.filled(EARLY)[0], _WIDE.centre[1]
        parts = ("filled", "1 - beta_1^t", _WIDE.left, "paper"), ("empty", "beta_1^t", _WIDE.right, "ink")
        shapes = []
        for key, share, end, colour in parts:
            words = Maths(f"{{name}} quad {share}", name=Phrase(f"adam.{key}"))
            shapes.append(Text(key, words, ((edge + end) / 2, y), 46, 0.5, middle=True, colour=colour))
        root = Maths("{name} thick 1 - beta_2^t", name=Phrase("adam.root_of"))
        shapes.append(Text("root", root, (_WIDE.centre[0], y + _PITCH), 42, 0.5, middle=True, colour="slope"))
        return self.reveal("filling.shares", shapes, depth=BALL, seconds=0.8)

    def name_correction(self, term: Term, rules: Sequence[str]) -> Move:
        name = Text("term", term, (_WIDE.right, 200), 52, 1)
        return self.reveal("filling.term", (name, *_beside_bars([Maths(rule) for rule in rules])))

    def show_valley(self) -> Move:
        """The run on a map, over each parameter's latest gradients and step."""
        valley, (far, _) = self.valley, self.valley.start
        f, runner = valley.valley.loss, Runner(valley.run, scale=0.8, style=STYLES["adam"])
        window = Window(1.1 * far, -0.2 * far, -1, 1).with_equal_scales(_MAP)
        self.add_plot("plot", _MAP, window, hidden=True)
        contours = EvenContours(f, 0, f.value(far, 0) / 5, 8)
        levels = contours.labels(self.read("plot").view, (0, -0.85), (window.left, -0.85))
        self.put("plot.ground", (*contours.shapes(window), *levels), depth=BACK)
        self.put("plot.axes", Axes("axes", Maths("x"), Maths("y"), grid=False), depth=BACK)
        self.put("plot.minimum", Dot("minimum", (0, 0), 28, "plus"), depth=NOTES)
        a, b = valley.valley.along / 2, valley.valley.across / 2
        loss = Maths("f(x, y) = {a} x^2 + {b} y^2", a=a, b=b)
        corner = layout.RIGHT, layout.TITLE_BASELINE
        self.put("definition", Text("f", loss, corner, FORMULA, 1, colour="muted"), hidden=True)

        def run(d: Reading) -> Iterator[Shape]:
            yield from (*runner.trail(landed(d.step), d.view), *runner.ball(d.step, d.view))
            name, at = Phrase("adam.runner", lr=valley.lr, ratio=b / a), (window.left, window.top)
            yield Text("name", name, at, 36, offset=(0, -20), colour=OWN)

        def readings(d: Reading) -> Iterator[Shape]:
            for i, box in enumerate(_STRIPS if (step := landed(d.step)) else ()):
                label, length = Phrase("adam.step_along", variable="xy"[i]), valley.lengths[step - 1, i]
                yield from _line(f"step{i}", label, length, "eta", (box.left, 920), OWN, 56)

        self.put("plot.run", run, depth=BALL)
        self.put("readings", readings)
        for i in (0, 1):
            self._put_strip(i)
        return self.fade_in("plot", "definition", "along0", "along1")

    def sum_up(self, rule: Maths) -> list[Move]:
        lines: list[list[Content]] = [
            [Maths("hat(m) :"), Phrase("adam.part_average")],
            [Maths("slope(hat(s)) :"), Phrase("adam.part_size")],
            [Phrase("adam.part_each")],
        ]
        texts = [
            replace(text, name=f"{row} {text.name}")
            for row, line in enumerate(lines)
            for text in side_by_side(line, (900, 660 + 80 * row), size=44)
        ]
        return [box_result(self, "result", rule, Box(186, 620, 820, 830), OWN), self.reveal("parts", texts)]

    def name_stretches(self) -> Move:
        places = ("agreeing", 0.75 * self.valley.start[0]), ("disagreeing", 0.05 * self.valley.start[0])
        texts = [Text(k, Phrase(f"adam.{k}"), (x, 0.86), 42, 0.5, halo=True, colour=OWN) for k, x in places]
        return self.reveal("plot.stretches", texts, depth=NOTES, seconds=0.8)

    def _put_strip(self, i: int) -> None:
        gradients = self.valley.gradients[:, i]
        top = 1.06 * float(np.abs(self.valley.gradients[:RECENT]).max())

        def window(d: Reading) -> Window:
            last = max(landed(d.step), RECENT)
            return Window(last - RECENT + 0.5, last + 0.5, -top, top)

        axes = Axes("axes", None, Phrase("adam.latest", variable="xy"[i]), grid=False, counts=True)
        self.add_plot(f"along{i}", _STRIPS[i], window, axes, hidden=True)
        self.put(f"along{i}.bars", lambda d: _bars(gradients[: landed(d.step)], d.view.window, "slope", 0.7))

    def _put_steps(self, name: str, dial: str) -> None:
        steps, colour = self.slope.steps(name), STYLES[name].colour

        def bars(d: Reading) -> Iterator[Shape]:
            yield from _bars(steps[: int(d[dial])], d.view.window, colour, 0.85)
            at = d.view.window.left, -1
            yield Text("name", Phrase(f"optimizer.{name}"), at, 44, offset=(24, 0), colour=colour)

        self.put("steps.bars", bars)
        self.put("meter.step", lambda d: _step_meter(_NARROW, abs(steps[int(d.now) - 1]), colour))

    def _window(self, name: str) -> Window:
        top = float(self.slope.steps(name)[0])
        return Window(0, 1.25 * self.slope.last, -0.12 * top, 1.12 * top)

    def _series(self, name: str, steps: int | None, d: Reading) -> Iterator[Shape]:
        """A run's step lengths so far, with its name."""
        (colour, marker), lengths = STYLES[name], self.slope.steps(name)
        label = (
            Term("adam.rmsprop", beta=self.slope.fading) if name == "rmsprop" else Phrase("optimizer.adagrad")
        )
        at = 0.5 * self.slope.last, float(lengths[self.slope.last // 4])
        yield Text(name, label, at, offset=(0, -72), colour=colour)
        if len(points := _by_step(lengths[: steps or landed(d.count)])):
            yield Line("series", points, 5, colour=colour)
            yield Dot("latest", point(points[-1]), 22, marker, colour=colour)
        if len(points) > 1:
            latest = Numeral(float(points[-1, 1]), decimals=2)
            yield Text(f"{name} latest", latest, point(points[-1]), 52, offset=(16, -16), colour=colour)


def _by_step(values: Array) -> Array:
    return np.column_stack([1 + np.arange(len(values)), values])


def _bars(values: Array, window: Window, colour: str, opacity: float) -> Iterator[Shape]:
    """A bar for each step in the window."""
    yield Line("zero", ((window.left, 0), (window.right, 0)), 2, faint=True, colour="muted")
    for step, value in _by_step(values)[int(window.left) :].tolist():
        yield Area(
            "bar", Window(step - 0.35, step + 0.35, 0, value).outline(), colour=colour, opacity=opacity
        )


def _trace(symbol: str, values: Array, width: float, colour: str) -> Iterator[Shape]:
    points = _by_step(values)
    yield Line(symbol, points, width, colour=colour)
    yield Text(symbol, Maths(symbol), point(points[-1]), 44, offset=(16, -16), colour=colour)


def _bar(first: Box, row: int, length: float) -> Array:
    down = _PITCH * row
    return Box(first.left, first.top + down, first.left + length * first.width, first.bottom + down).outline()


def _filled(first: Box, row: int, length: float, colour: str) -> Iterator[Shape]:
    """A bar in an outline of length 1."""
    yield Area("bar", _bar(first, row, abs(length)), colour=colour, opacity=0.5)
    yield Line("whole", _bar(first, row, 1), 3, dashed=True, colour=colour)


def _meter(first: Box, row: int, symbol: str, value: float, length: float | None = None) -> Iterator[Shape]:
    (key, colour), at = _ROWS[row], (first.left, first.top + _PITCH * row - 24)
    yield from _filled(first, row, value if length is None else length, colour)
    number = Numeral(value, decimals=3 if first == _WIDE else 2)
    for text in side_by_side((Phrase(key), Maths(f"{symbol} ="), number), at, colour=colour, size=42):
        yield replace(text, name=f"{key} {text.name}")


def _step_meter(first: Box, value: float, colour: str, length: float | None = None) -> Iterator[Shape]:
    yield from _filled(first, 2, value if length is None else length, colour)
    at = first.left, first.top + 2 * _PITCH - 28
    yield from _line("step", Phrase("adam.length"), value, "eta", at, colour, 60)


def _beside_bars(lines: Sequence[Content]) -> Iterator[Shape]:
    for row, line in enumerate(lines):
        yield Text(f"beside{row}", line, (_WIDE.right, _WIDE.top + _PITCH * row - 28), 46, 1)


def _line(
    name: str, label: Content, times: float, unit: str, at: Point, colour: str, size: float
) -> Iterator[Shape]:
    """A label, and a multiple of some unit."""
    *others, last = side_by_side(
        (label, Numeral(times, decimals=2), Maths(unit)), at, colour=colour, size=size
    )
    for text in (*others, replace(last, offset=(last.offset[0] - 0.2 * size, 0))):
        yield replace(text, name=f"{name} {text.name}")


def _multiple(symbol: str, times: float, unit: str) -> Iterator[Shape]:
    return _line(symbol, Maths(f"{symbol} ="), times, unit, (_SQUARE.left, 876), "slope", 48)


def _tank(beta: float, count: float) -> Iterator[Shape]:
    """An average of equal values as layers of their shares, the newest on top, in an outline of the whole.

    At each count the old layers shrink by β, and then a new one arrives.
    """
    box, whole, part = _SQUARE, int(count), count % 1
    old = (1 - beta) * beta ** np.arange(whole - 1.0, -1, -1) * beta ** ease(part, 0, 0.4)
    shares = np.append(old, (1 - beta) * ease(part, 0.4, 0.75))
    tops = box.bottom - box.height * shares.cumsum()
    yield Area("filled", box._replace(top=float(tops[-1])).outline(), colour="slope", opacity=0.4)
    for index, (share, top) in enumerate(zip(shares.tolist(), tops.tolist(), strict=True)):
        height = share * box.height
        if height > 0.5:
            yield Line("layer", ((box.left, top), (box.right, top)), min(height / 5, 2), colour="slope")
        age = landed(count) - 1 - index
        if age >= 0 and (rested := (1 - beta) * beta**age) * box.height > 40:
            label = Phrase("adam.share" if age else "adam.newest", share=rested)
            yield Text(f"share {index}", label, (box.centre[0], top + height / 2), 34, 0.5, middle=True)
    yield Line("whole", box.outline(), 3, dashed=True, colour="slope")
