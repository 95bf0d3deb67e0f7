"""Adaptive optimisers on a steady slope, with and without noise, beside what each remembers."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import accumulate

import numpy as np

from gd_core import Trace, descend
from gd_core.facts import step_lengths
from gd_core.frames import STYLES, Runner, Style, graph, landed
from gd_core.frames.shapes import Area, Axes, Dot, Dots, Line, Shape, Text, ease
from gd_core.frames.text import Content, Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Window, point
from gd_core.optimizers import Adagrad, Adam, RMSProp
from gd_video import Board
from gd_video.picture import (
    BALL,
    Move,
    Reading,
    box_result,
    gauge,
    grow,
    side_by_side,
    take_steps,
    tiled_square,
)

#: How many steps are taken one by one on the slope, before bias correction, and with noise.
SLOW, EARLY, NOISY = 9, 10, 60
_LONG = 4000
_LEFT, _WIDE, _SQUARE = Box(186, 182, 960, 862), Box(186, 182, 1790, 862), Box(1190, 290, 1710, 810)
_TANKS = Box(1090, 350, 1410, 790), Box(1500, 350, 1820, 790)
_STYLES = STYLES | {"uncorrected": Style("muted", "diamond")}


@dataclass(frozen=True)
class Uncorrected(Adam):
    """Adam without its bias correction."""

    equations = (*Adam.equations[:3], "u ← m/(√(s) + ε)", Adam.equations[4])


def averages(values: Array, beta: float) -> Array:
    """The fading average after each value, starting from 0."""
    return np.array([*accumulate(values.tolist(), lambda a, new: beta * a + (1 - beta) * new, initial=0.0)])


@dataclass(frozen=True)
class Slope:
    """The loss f(x) = x. RMSProp's β₂ is `fading`, and Adam's two are `first` and `second`."""

    lr: float
    last: int
    fading: float
    first: float
    second: float
    #: The standard deviation of a noisy gradient, whose mean is 1.
    noise: float
    seed: int

    @cached_property
    def guesses(self) -> Array:
        return 1 + self.noise * np.random.default_rng(self.seed).standard_normal(_LONG)

    @cached_property
    def steady(self) -> dict[str, Trace]:
        return self._runs(self.last)

    @cached_property
    def noisy(self) -> dict[str, Trace]:
        return self._runs(NOISY, lambda step, _: [self.guesses[step % _LONG]])

    def lengths(self, name: str) -> Array:
        """Each step's length without noise, in units of η."""
        return step_lengths(self.steady[name]) / self.lr

    @property
    def wrong_signs(self) -> tuple[int, int]:
        """How many of the noisy gradients point the wrong way, and how many of their averages."""
        guesses = self.guesses[:NOISY]
        return int((guesses < 0).sum()), int((averages(guesses, self.first) < 0).sum())

    @property
    def goes_as_told(self) -> bool:
        """Whether RMSProp settles, m mends most wrong signs, and a slow s makes the early steps grow."""
        (raw, averaged), early = self.wrong_signs, self.lengths("uncorrected")[:EARLY]
        return bool(
            self.last > 2 * EARLY
            and abs(self.lengths("rmsprop")[-1] - 1) < 0.005
            and raw > max(4 * averaged, NOISY / 6)
            and self.second > self.fading > 0.5
            and 1 < early[0] < early[-1]
        )

    def _runs(self, steps: int, batches: Callable[..., list[float]] | None = None) -> dict[str, Trace]:
        rules = {
            "adagrad": Adagrad(),
            "rmsprop": RMSProp(beta=self.fading),
            "uncorrected": Uncorrected(beta=self.first, beta2=self.second),
            "adam": Adam(beta=self.first, beta2=self.second),
        }
        run = partial(descend, "x", 1.2 * self.last * self.lr, self.lr, steps, batches=batches)
        return {name: run(optimizer=rule) for name, rule in rules.items()}


class MemoryBoard(Board):
    """The dial `count` is the number of gradients met on the steady slope."""

    def __init__(self, slope: Slope) -> None:
        super().__init__()
        self.slope, self.runs = slope, (slope.steady["adam"],)
        self.add_dials(count=1.0, tile=_SQUARE.width / SLOW**0.5, corrected=0.0, drawn=0.0, averaged=0.0)
        run = slope.steady["adagrad"]
        runner, (high, low) = Runner(run, style=STYLES["adagrad"]), run.points[[0, SLOW], 0].tolist()
        ends = low - 0.12 * (high - low), high + 0.12 * (high - low)
        self.add_plot("slope", _LEFT, Window(*ends, *ends), Axes("axes", Maths("x"), Phrase("adam.slope")))
        self.put("slope.curve", lambda d: graph(run.objective, d.slope))

        def walk(d: Reading) -> Iterator[Shape]:
            yield from (*runner.trail(landed(d.count), d.view), *runner.stride(d.count))
            yield from runner.ball(d.count, d.view)
            yield self._name("adagrad", 0, d)

        def total(d: Reading) -> Iterator[Shape]:
            count, corner = math.floor(d.count), (_SQUARE.left, _SQUARE.bottom)
            yield from tiled_square(corner, d.tile, count + ease(d.count % 1, 0, 0.4))
            yield Text("each", Phrase("adam.tiles"), (_SQUARE.left, 268), 36, colour="slope")
            yield from _multiple("sqrt(s)", landed(d.count) ** 0.5, "abs(g)", _SQUARE.left, 870)

        self.put("slope.walk", walk, depth=BALL)
        self.put("memory.held", total)
        axes = Axes("axes", Phrase("readout.step"), Phrase("adam.lengths"), counts=True)
        self.add_plot("lengths", _LEFT, self._window("adagrad", slope.last), axes, hidden=True)
        self.put("lengths.eta", lambda d: _level(d.lengths, 1, Phrase("adam.eta")))

    def count_to(self, last: int, seconds: float) -> Move:
        return take_steps(self, last, seconds, "count", box=_LEFT)

    def state(self, rule: str) -> Move:
        return self.reveal("rule", Text("rule", Maths(rule), (1455, 200), 50, 0.5, fit=770))

    def make_room(self) -> Move:
        """Shrink the tiles until a total of all the steps' squares will fit."""
        return self.to(1.0, tile=_SQUARE.width / self.slope.last**0.5)

    def show_lengths(self, name: str) -> list[Move]:
        return [self.reveal(f"lengths.{name}", partial(self._series, name, None)), self.fade_in("lengths")]

    def frame_lengths(self, steps: int) -> Move:
        return self.to(1.0, lengths=self._window("uncorrected", steps))

    def start_again(self) -> list[Move]:
        """RMSProp from its first step. Adagrad's curve stays on the chart."""

        def average(d: Reading) -> Iterator[Shape]:
            beta = self.slope.fading
            yield from _tank(_SQUARE, beta, d.count, 0)
            yield Text("full", Phrase("adam.full"), (_SQUARE.left, 268), 36, colour="slope")
            yield from _multiple("s", 1 - beta ** landed(d.count), "g^2", _SQUARE.left, 870)

        self.put("lengths.adagrad", partial(self._series, "adagrad", self.slope.last))
        self.turn(count=0.0)
        self.put("memory.held", average)
        window = self._window("rmsprop", self.slope.last)
        return [*self.show_lengths("rmsprop"), self.fade_in("memory"), self.to(1.0, lengths=window)]

    def show_noise(self) -> Move:
        guesses = self.slope.guesses[:NOISY]

        def bars(d: Reading) -> Iterator[Shape]:
            met = guesses[: int(d.drawn)]
            for n, g in enumerate(met.tolist(), 1):
                bar = Window(n - 0.35, n + 0.35, 0, g).outline()
                yield Area("bar", bar, colour="slope" if g > 0 else "muted", opacity=0.45 if g > 0 else 0.8)
            yield Line("zero", ((0, 0), (NOISY + 1, 0)), 2, colour="muted")
            yield from _level(d.noise, 1, Phrase("adam.true"), "slope")
            at = point(d.view.to_data((_WIDE.left + 30, 726)))
            yield from gauge("wrong", Phrase("adam.wrong_g"), Numeral(int((met < 0).sum())), at, "muted")

        low, high = float(guesses.min()), float(guesses.max())
        window = Window(0, 1.17 * NOISY, low - 0.17 * (high - low), 1.05 * high)
        axes = Axes(
            "axes",
            Phrase("readout.step"),
            Phrase("adam.gradients", noise=self.slope.noise),
            grid=False,
            counts=True,
        )
        self.add_plot("noise", _WIDE._replace(bottom=750), window, axes, hidden=True)
        self.put("noise.bars", bars)
        return self.fade_in("noise")

    def show_average(self) -> Move:
        means, colour = averages(self.slope.guesses[:NOISY], self.slope.first), STYLES["adam"].colour

        def average(d: Reading) -> Iterator[Shape]:
            so_far = means[: int(d.averaged) + 1]
            points, at = _by_step(so_far, 0), point(d.view.to_data((960, 726)))
            yield Line("average", points, 8, colour=colour)
            yield Dot("latest", point(points[-1]), 20, colour=colour)
            yield Text("m", Maths("m"), point(points[-1]), 48, offset=(18, -20), halo=True, colour=colour)
            label = Phrase("adam.wrong_m", beta=self.slope.first)
            yield from gauge("wrong m", label, Numeral(int((so_far < 0).sum())), at, colour)

        return self.reveal("noise.average", average, depth=BALL)

    def footnote(self, name: str, line: Maths, column: int) -> Move:
        at = (_WIDE.left, _WIDE.right)[column], 880
        return self.reveal(f"notes.{name}", Text(name, line, at, 46, column, fit=1000), seconds=0.8)

    def show_roots(self) -> Move:
        typical = math.hypot(1, self.slope.noise)
        window = Window(0, 1.2 * _LONG, 0, 2 * typical)
        axes = Axes("axes", Phrase("readout.step"), Phrase("adam.roots"), grid=False, counts=True)
        self.add_plot("roots", _WIDE, window, axes, hidden=True)
        self.put("roots.typical", _level(window, typical, Phrase("adam.typical")), depth=BALL)
        return self.fade_in("roots")

    def trace_root(self, beta: float) -> Move:
        """The root of the noisy gradients' average square, over a long run."""
        points = _by_step(np.sqrt(averages(self.slope.guesses**2, beta)), 0)[::4]
        is_long = beta == self.slope.second
        name, key = ("adam", "long") if is_long else ("rmsprop", "short")

        def root(d: Reading, share: float) -> Iterator[Shape]:
            colour, at = STYLES[name].colour, (0.1 * _LONG, (0.16 if is_long else 0.92) * d.roots.top)
            yield Line("root", points[: round(share * len(points))], 9 if is_long else 2.5, colour=colour)
            yield Text(key, Phrase(f"adam.{key}", beta=beta), at, colour=colour)

        return grow(self, f"roots.{key}", root, 3)

    def show_both_averages(self) -> list[Move]:
        """Adam's m and s on the steady slope, beside a chart for its steps."""

        def tanks(d: Reading) -> Iterator[Shape]:
            first, second = self.slope.first, self.slope.second
            m, s = ("hat(m)", "hat(s)") if d.corrected > 0.5 else ("m", "s")
            for box, beta, key in zip(_TANKS, (first, second), ("full_m", "full_s"), strict=True):
                yield from _tank(box, beta, d.count, d.corrected)
                yield Text(key, Phrase(f"adam.{key}", beta=beta), (box.left, 330), 34, fit=box.width + 20)
            if d.corrected in (0, 1):
                filled = [1 if d.corrected else 1 - beta ** landed(d.count) for beta in (first, second)]
                yield from _multiple(m, filled[0], "g", _TANKS[0].left, 846)
                yield from _multiple(s, filled[1], "g^2", _TANKS[1].left, 846)
                yield from _multiple(f"sqrt({s})", filled[1] ** 0.5, "abs(g)", _TANKS[1].left, 906, 3)

        self.hide("lengths.adagrad", "lengths.rmsprop")
        self.turn(count=0.0, lengths=self._window("uncorrected", EARLY))
        self.put("memory.held", tanks)
        self.put("memory.key", Text("key", Phrase("adam.outlines"), (1455, 268), 36, 0.5, colour="slope"))
        for name in ("uncorrected", "adam"):
            self.put(f"lengths.{name}", partial(self._series, name, None), hidden=True)
        return [self.fade_in("lengths", "memory")]

    def measure_first_step(self) -> Move:
        m, root = 1 - self.slope.first, math.sqrt(1 - self.slope.second)
        ratio = Maths("{m:2} slash {root:3} approx {length:3}", m=m, root=root, length=m / root)

        def first(_: Reading, share: float) -> Iterator[Shape]:
            tip = 1, share * m / root
            yield Line("rise", ((1, 0), tip), 8, colour="muted")
            yield Text("ratio", ratio, tip, 48, offset=(30, 0), opacity=ease(share, 0.7))

        return grow(self, "lengths.first", first, 2)

    def name_shares(self) -> Move:
        """The two parts of m: what the gradients have filled, and what is still the starting 0."""
        box, empty = _TANKS[0], self.slope.first**EARLY
        x, edge = box.centre[0], box.top + empty * box.height
        shapes = [
            Text("zero", Phrase("adam.still_zero"), (x, (box.top + edge) / 2 - 14), 34, 0.5),
            Text("empty", Maths("beta_1^n"), (x, (box.top + edge) / 2 + 40), 46, 0.5),
            Text("filled", Maths("1 - beta_1^n"), (x, box.bottom - 50), 46, 0.5, halo=True),
            Text("n", Phrase("adam.after", steps=EARLY), (1455, 268), 36, 0.5, colour="muted"),
        ]
        return self.reveal("memory.shares", shapes, depth=BALL, seconds=1.2)

    def name_correction(self, term: Term) -> Move:
        return self.reveal("memory.term", Text("term", term, (1455, 268), 42, 0.5))

    def show_progress(self) -> Move:
        top = max(self._progress(name).max() for name in ("rmsprop", "adam"))
        axes = Axes("axes", Phrase("readout.step"), Phrase("adam.progress"), counts=True)
        self.add_plot("progress", _WIDE, Window(0, 1.03 * NOISY, -0.1 * top, 1.08 * top), axes, hidden=True)
        return self.fade_in("progress")

    def trace_progress(self, name: str) -> Move:
        points, (colour, marker) = _by_step(self._progress(name), 0), STYLES[name]

        def progress(d: Reading, share: float) -> Iterator[Shape]:
            so_far = points[: 1 + round(share * NOISY)]
            yield Line("run", so_far, 5, colour=colour)
            yield Dot("latest", point(so_far[-1]), 28, marker, colour=colour)
            yield self._name(name, ("adagrad", "rmsprop", "adam").index(name), d)

        return grow(self, f"progress.{name}", progress, 2.2)

    def list_part(self, row: int, label: Phrase, rule: str) -> Move:
        y = 250 + 150 * row
        name = Text(f"name{row}", label, (_WIDE.left, y), 44, fit=700)
        return self.reveal(
            f"part{row}", (name, Text("rule", Maths(rule), (940, y), 54, fit=890)), seconds=1.2
        )

    def box_rule(self, rule: str) -> Move:
        return box_result(self, "result", Maths(rule), Box(560, 640, 1360, 800), STYLES["adam"].colour)

    def warn(self, words: Phrase) -> Move:
        return self.reveal("warning", Text("warning", words, (960, 875), align=0.5, colour="muted"))

    def _progress(self, name: str) -> Array:
        places = self.slope.noisy[name].points[:, 0]
        gone: Array = places[0] - places
        return gone

    def _window(self, name: str, steps: int) -> Window:
        top = float(self.slope.lengths(name)[:steps].max())
        return Window(0, 1.22 * steps, -0.17 * top, 1.4 * top)

    def _name(self, name: str, line: int, d: Reading) -> Text:
        """A run with its settings, at the top of the plot."""
        slope, at = self.slope, (d.view.window.left, d.view.window.top)
        label = (Term if name == "rmsprop" else Phrase)(
            f"adam.name_{name}", lr=slope.lr, fading=slope.fading, first=slope.first, second=slope.second
        )
        return Text(name, label, at, 36, offset=(50, 40 + 50 * line), halo=True, colour=_STYLES[name].colour)

    def _series(self, name: str, steps: int | None, d: Reading) -> Iterator[Shape]:
        """A run's step lengths so far. Adam's sink from the uncorrected ones as it is `corrected`."""
        (colour, marker), lengths = _STYLES[name], self.slope.lengths(name)
        if name == "adam":
            lengths = lengths + (1 - d.corrected) * (self.slope.lengths("uncorrected") - lengths)
        yield self._name(name, name in ("rmsprop", "adam"), d)
        if len(points := _by_step(lengths[: steps or landed(d.count)], 1)):
            yield Line("series", points, 5, colour=colour)
            yield Dots("steps", points if d.lengths.width < 20 else points[-1:], 20, marker, colour=colour)
        if len(points) > 1 and (name != "adam" or d.corrected == 1):
            latest = Numeral(float(points[-1, 1]), decimals=2)
            yield Text(f"{name} latest", latest, point(points[-1]), offset=(14, -16), colour=colour)


def _by_step(values: Array, first: int) -> Array:
    return np.column_stack([first + np.arange(len(values)), values])


def _level(window: Window, y: float, label: Phrase, colour: str = "ink") -> list[Shape]:
    """A dashed line across a chart, named under its right end."""
    line = Line("level", ((window.left, y), (window.right, y)), 3, dashed=True, colour=colour)
    return [line, Text("level", label, (window.right, y), 36, 1, offset=(-8, 46), colour=colour)]


def _multiple(symbol: str, times: float, unit: str, x: float, y: float, digits: int = 2) -> Iterator[Shape]:
    parts: tuple[Content, ...] = Maths(f"{symbol} ="), Numeral(times, digits), Maths(unit)
    for text in side_by_side(parts, (x, y), colour="slope", size=44):
        yield replace(text, name=f"{symbol} {text.name}")


def _tank(box: Box, beta: float, count: float, stretched: float) -> Iterator[Shape]:
    """An average of equal values as layers of their shares, the newest on top, in an outline of the whole.

    At each count the old layers shrink by β, and then a new one arrives.
    """
    whole, part = int(count), count % 1
    old = (1 - beta) * beta ** np.arange(whole - 1.0, -1, -1) * beta ** ease(part, 0, 0.4)
    shares = np.append(old, (1 - beta) * ease(part, 0.4, 0.75))
    if stretched:
        shares *= 1 + stretched * (1 / shares.sum() - 1)
    tops = box.bottom - box.height * shares.cumsum()
    yield Area("filled", box._replace(top=float(tops[-1])).outline(), colour="slope", opacity=0.4)
    for index, (share, top) in enumerate(zip(shares.tolist(), tops.tolist(), strict=True)):
        height = share * box.height
        if height > 0.5:
            yield Line("layer", ((box.left, top), (box.right, top)), min(height / 5, 2), colour="slope")
        age = landed(count) - 1 - index
        if age >= 0 and not stretched and (rested := (1 - beta) * beta**age) * box.height > 35:
            label = Phrase("adam.share" if age else "adam.newest", share=rested)
            yield Text(
                f"share {box.left} {index}", label, (box.centre[0], top + height / 2), 32, 0.5, middle=True
            )
    yield Line("whole", box.outline(), 3, dashed=True, colour="slope")
