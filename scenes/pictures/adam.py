"""Adagrad, RMSProp and Adam on one stretch of a valley, above the totals and averages that they keep."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import accumulate

import numpy as np

from gd_core import Trace, descend
from gd_core.frames import STYLES, EvenContours, Runner, landed
from gd_core.frames.shapes import FORMULA, Area, Arrow, Axes, Line, Shape, Text, ease
from gd_core.frames.text import Content, Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Point, Window
from gd_core.optimizers import Adam
from gd_video import Board
from gd_video.picture import (
    BACK,
    BALL,
    Move,
    Reading,
    box_result,
    grow,
    layout,
    side_by_side,
    take_steps,
    tiled_square,
)

#: Counts of steps: Adagrad's first few, those of an average that is still filling, and the recent past.
SLOW, EARLY, RECENT = 9, 4, 24
OWN = STYLES["adam"].colour
_MAP = Box(186, 182, 1390, 500)
_LANES = [_MAP._replace(top=top, bottom=top + 190) for top in (182, 436, 690)]
_SQUARE, _AVERAGE = Box(186, 610, 506, 930), Box(186, 700, 1790, 830)
_STRIPS = Box(186, 580, 860, 820), Box(1076, 580, 1750, 820)
# The bars of m, of s and of the step, on a page of their own.
_BARS = [Box(186, top, 1790, top + 90) for top in (320, 550, 790)]
# The share of the correction at which the numbers change, since those between would mean nothing.
_DONE = 0.95


def averages(values: Array, beta: float) -> Array:
    """The fading average after each row of values, starting from 0."""
    return np.array([*accumulate(values, lambda a, new: beta * a + (1 - beta) * new, initial=0 * values[0])])[
        1:
    ]


@dataclass(frozen=True)
class Repairs:
    """Runs on wall·y² − x, from y = `start`. RMSProp's β₂ is `fading`, and Adam's is `second`."""

    wall: float
    start: float
    lr: float
    last: int
    fading: float
    first: float
    second: float

    @cached_property
    def runs(self) -> dict[str, Trace]:
        run = partial(descend, f"{self.wall}*y^2 - x", (0, self.start), self.lr, self.last)
        return {
            "adagrad": run(optimizer="adagrad"),
            "rmsprop": run(optimizer="rmsprop", beta=self.fading),
            "adam": run(optimizer=Adam(beta=self.first, beta2=self.second)),
        }

    def lengths(self, name: str) -> Array:
        """Each step's length along x and along y, in units of η."""
        lengths: Array = np.abs(np.diff(self.runs[name].points, axis=0)) / self.lr
        return lengths

    @property
    def gradients(self) -> Array:
        """Those that RMSProp met."""
        return self.runs["rmsprop"].gradients[:-1]

    @cached_property
    def means(self) -> Array:
        return averages(self.gradients, self.first)

    @cached_property
    def roots(self) -> Array:
        return np.sqrt(averages(self.gradients**2, self.fading))

    @property
    def cancelled(self) -> float:
        """What is left of RMSProp's last step along y, with m in place of g."""
        return float(abs(self.means[-1, 1]) / self.roots[-1, 1])

    def filled(self, count: float) -> Point:
        """How full Adam's m and s are after so many equal gradients."""
        return 1 - self.first**count, 1 - self.second**count

    def uncorrected(self, count: float) -> float:
        m, s = self.filled(count)
        return m / math.sqrt(s)

    @property
    def goes_as_told(self) -> bool:
        """Whether RMSProp ends in a full zigzag that Adam calms, and a slow s lengthens the early steps."""
        across = self.gradients[-RECENT:, 1]
        return bool(
            (across[1:] * across[:-1] < 0).all()
            and np.allclose(self.lengths("rmsprop")[-RECENT:], 1, atol=0.1)
            and max(self.cancelled, *self.lengths("adam")[-RECENT:, 1]) < 0.1
            and self.second > self.fading
            and 1 < self.uncorrected(1) < self.uncorrected(EARLY) < 6
        )


class RepairsBoard(Board):
    """Each optimiser NAME has the plot NAME, the dial NAME_step, and its numbers in NAME_column."""

    def __init__(self, repairs: Repairs, *rules: str) -> None:
        super().__init__()
        self.repairs, self.runs = repairs, tuple(repairs.runs.values())
        self.add_dials(stretch=self._window("adagrad"), tile=_SQUARE.width / SLOW**0.5)
        self.add_dials(drawn=0.0, rooted=0.0, averaged=0.0, replaced=0.0, count=0.0, corrected=0.0)
        for name in repairs.runs:
            self._put_lane(name)
        self.hide("rmsprop", "rmsprop_column", "adam", "adam_column")
        loss, corner = Maths("f(x, y) = {a} y^2 - x", a=repairs.wall), (layout.RIGHT, layout.TITLE_BASELINE)
        self.put("definition", Text("f", loss, corner, FORMULA, 1, colour="muted"))

        def total(d: Reading) -> Iterator[Shape]:
            step, left = d.adagrad_step, _SQUARE.right + 70
            yield from tiled_square(
                (_SQUARE.left, _SQUARE.bottom), d.tile, int(step) + ease(step % 1, 0, 0.4)
            )
            yield Text("each", Phrase("adam.tiles"), (left, 730), 44, colour="slope")
            root = Maths("sqrt(s) =")
            yield from _multiple("root", root, math.sqrt(landed(step)), "abs(g)", (left, 840), "slope")
            for row, rule in enumerate(rules):
                yield Text(f"rule{row}", Maths(rule), (1370, 730 + 110 * row), 56)

        self.put("total", total)
        far, y = self._window("adagrad").right, 0.75 * repairs.start
        words = Text("name", Phrase("adam.downhill"), (0.6 * far, y), 38, 1, True, (-20, 0), halo=True)
        self.put("adagrad.downhill", (words, Arrow("way", words.at, (0.8 * far, y), 5)))

    def step_to(self, name: str, last: int, seconds: float, speeding: float = 1) -> Move:
        return take_steps(self, last, seconds, f"{name}_step", speeding, _MAP)

    def make_room(self) -> Move:
        """Shrink the tiles until a total of all the steps' squares will fit."""
        return self.to(1.0, tile=_SQUARE.width / self.repairs.last**0.5)

    def show_average_of_squares(self, rule: str) -> Move:
        beta, box = self.repairs.fading, _AVERAGE

        def average(d: Reading) -> Iterator[Shape]:
            step = d.rmsprop_step
            yield Text("name", Phrase("adam.full"), (box.left, box.top - 36), 44, colour="slope")
            yield Text("rule", Maths(rule), (box.right, box.top - 36), 56, 1)
            yield from _layers(box, beta, step, "slope", labelled=not EARLY < step < self.repairs.last)
            yield from _multiple("s", Maths("s ="), 1 - beta ** landed(step), "g^2", (box.left, 910), "slope")
            yield Text("beta", Phrase("adam.fading", beta=beta), (box.right, 910), 44, 1)

        return self.reveal("average", average)

    def squeeze(self) -> list[Move]:
        """Fit all of RMSProp's run on the map."""
        note = Text("note", Phrase("adam.squeezed"), (_MAP.right, _MAP.top - 18), 36, 1, colour="muted")
        self.put("rmsprop_column.note", note, hidden=True)
        return [self.to(1.6, stretch=self._window("rmsprop")), self.fade_in("rmsprop_column.note")]

    def chart_rate(self) -> list[Move]:
        """RMSProp's rate for y, against the stability limit of y's curvature."""
        last, limit = self.repairs.last, 1 / self.repairs.wall
        rates = np.column_stack([np.arange(last) + 1, self.repairs.lr / self.repairs.roots[:, 1]])
        axes = Axes("axes", Maths("t"), Phrase("adam.rate"), grid=False, counts=True)
        window = Window(0, last, 0, 1.1 * float(rates[:, 1].max()))
        self.add_plot("rate", _AVERAGE._replace(top=630, bottom=880), window, axes, hidden=True)
        name = Text("name", Phrase("adam.limit"), (last, limit), 40, 1, offset=(0, -30), colour="rim")
        self.put(
            "rate.limit", (Line("limit", ((0, limit), (last, limit)), 4, dashed=True, colour="rim"), name)
        )

        def line(_: Reading, share: float) -> Iterator[Shape]:
            yield Line("rate", rates[: 1 + round(share**1.5 * last)], colour=STYLES["rmsprop"].colour)

        return [self.fade_in("rate"), grow(self, "rate.line", line, 4)]

    def narrow_lane(self) -> Move:
        return self.to(0.8, rmsprop_box=_LANES[0])

    def state(self, rule: str) -> Move:
        return self.reveal("rule", Text("rule", Maths(rule), (960, 492), 56, 0.5))

    def show_gradients(self) -> Move:
        """RMSProp's latest gradients. The dials `drawn`, `rooted` and `averaged` draw g, √s and m."""
        repairs, first = self.repairs, self.repairs.last - RECENT

        def strip(i: int, d: Reading) -> Iterator[Shape]:
            yield Line("zero", ((first, 0), (repairs.last + 1, 0)), 2, faint=True, colour="muted")
            for step, g in enumerate(repairs.gradients[first : int(d.drawn), i].tolist(), first + 1):
                height = g + d.replaced * (repairs.means[step - 1, i] - g)
                yield Area(
                    "g", Window(step - 0.35, step + 0.35, 0, g).outline(), colour="slope", opacity=0.35
                )
                bar = Window(step - 0.35, step + 0.35, 0, height).outline()
                yield Area("m", bar, colour=OWN, opacity=min(4 * d.replaced, 0.9))
            for symbol, values, upto, colour in (
                ("sqrt(s)", repairs.roots, d.rooted, "slope"),
                ("-sqrt(s)", -repairs.roots, d.rooted * (1 - min(d.averaged, 1)), "slope"),
                ("m", repairs.means, d.averaged, "ink"),
            ):
                if len(
                    points := np.column_stack([np.arange(repairs.last) + 1, values[:, i]])[first : int(upto)]
                ):
                    yield Line(symbol, points, 6, colour=colour)
                    end = repairs.last + 0.3, float(values[-1, i])
                    yield Text(symbol, Maths(symbol), end, 44, middle=True, offset=(22, 0), colour=colour)

        for i, symbol in enumerate("xy"):
            top = 1.3 * float(repairs.roots[-1, i])
            axes = Axes("axes", Maths("t"), Phrase("adam.latest", variable=symbol), grid=False, counts=True)
            self.add_plot(
                f"along{i}", _STRIPS[i], Window(first, repairs.last + 6, -top, top), axes, hidden=True
            )
            self.put(f"along{i}.bars", partial(strip, i))
        return self.fade_in("along0", "along1")

    def measure_steps(self, name: str) -> Move:
        """Under each parameter's gradients, the step that this optimiser would make of the last."""
        top = self.repairs.means if name == "adam" else self.repairs.gradients
        lengths, shapes = np.abs(top[-1] / self.repairs.roots[-1]).tolist(), list[Shape]()
        for symbol, box, length in zip("xy", _STRIPS, lengths, strict=True):
            label = Phrase(f"adam.{name}_step", variable=symbol)
            shapes += _multiple(symbol, label, length, "eta", (box.left, 930), STYLES[name].colour, 46)
        return self.reveal("lengths", shapes)

    def show_filling(self) -> Move:
        """Adam's m and s along x, from their start at 0."""
        repairs = self.repairs

        def bars(d: Reading) -> Iterator[Shape]:
            count = landed(d.count)
            yield from side_by_side((Phrase("adam.after"), Maths("t ="), Numeral(count)), (186, 190), size=44)
            rows = zip("ms", ("g", "g^2"), (repairs.first, repairs.second), ("ink", "slope"), strict=True)
            for box, (symbol, unit, beta, colour) in zip(_BARS, rows, strict=False):
                filled = 1 - beta**count
                length, at = filled + d.corrected * (1 - filled), (box.left, box.top - 26)
                yield from _layers(box, beta, d.count, colour)
                yield Area("corrected", _part(box, length), colour=colour, opacity=0.25 * bool(d.corrected))
                label, value = (f"hat({symbol}) =", 1.0) if d.corrected > _DONE else (f"{symbol} =", filled)
                yield from _multiple(symbol, Maths(label), value, unit, at, colour, decimals=3)

        self.put("filling.bars", bars)
        betas = Phrase("adam.first", beta=repairs.first), Phrase("adam.second", beta=repairs.second)
        self.put("filling.betas", _beside_bars(betas))
        self.hide("filling")
        return self.fade_in("filling")

    def measure_early_step(self, before: str, after: str) -> Move:
        one = _BARS[2]._replace(right=_BARS[2].left + _BARS[2].width / 6)

        def step(d: Reading, share: float) -> Iterator[Shape]:
            raw, done = self.repairs.uncorrected(d.count), d.corrected > _DONE
            length = raw + d.corrected * (1 - raw)
            value = 1.0 if done else self.repairs.uncorrected(landed(d.count))
            yield Area("step", _part(one, share * length), colour=OWN, opacity=0.6)
            yield Line("one", one.outline(), 3, dashed=True, colour=OWN)
            yield Text("one", Maths("eta"), (one.right, one.bottom + 42), 44, 0.5)
            yield from _multiple("step", Phrase("adam.length"), value, "eta", (one.left, one.top - 26), OWN)
            yield Text("rule", Maths(after if done else before), (_BARS[2].right, one.top - 26), 52, 1)

        return grow(self, "filling.step", step, 2)

    def work_out_first_step(self) -> Move:
        (m, s), at = self.repairs.filled(1), (_BARS[2].right, _BARS[2].centre[1])
        working = Maths("{m} slash slope(sqrt({s})) approx {n:3}", m=m, s=s, n=self.repairs.uncorrected(1))
        return self.reveal("filling.working", Text("working", working, at, 52, 1, middle=True))

    def name_shares(self) -> Move:
        def shares(d: Reading) -> Iterator[Shape]:
            for index, (box, filled) in enumerate(zip(_BARS, self.repairs.filled(d.count), strict=False), 1):
                empty, full = f"beta_{index}^t", f"1 - beta_{index}^t"
                words = Maths(f"{{name}} quad {empty}", name=Phrase("adam.empty"))
                at = box.left + box.width * (1 + filled) / 2, box.centre[1]
                yield Text(empty, words, at, 48, 0.5, middle=True)
                words = Maths(f"{{name}} quad {full}", name=Phrase("adam.filled"))
                yield Text(full, words, (box.left + 460, box.top - 26), 48)

        return self.reveal("filling.shares", shares, depth=BALL)

    def name_correction(self, term: Term, rules: Sequence[str]) -> Move:
        name = Text("term", term, (_BARS[0].right, 190), 52, 1)
        return self.reveal("filling.term", (name, *_beside_bars([Maths(rule) for rule in rules])))

    def show_lanes(self) -> Move:
        names = self.repairs.runs
        self.turn(**{f"{name}_box": box for name, box in zip(names, _LANES, strict=True)})
        return self.fade_in(*names, *(f"{name}_column" for name in names))

    def raise_adam(self) -> Move:
        return self.to(1.4, adam_box=_MAP._replace(bottom=440))

    def sum_up(self, rules: Sequence[str], corrections: Sequence[str]) -> Move:
        def lines(_: Reading, share: float) -> Iterator[Shape]:
            for row, key in enumerate(("mean", "typical")):
                parts = Phrase(f"adam.{key}"), Maths(rules[row]), Maths(corrections[row])
                for column, (part, x) in enumerate(zip(parts, (186, 660, 1390), strict=True)):
                    shown = ease(6 * share - 3 * row - column)
                    yield Text(f"{key}{column}", part, (x, 600 + 110 * row), 50, opacity=shown)

        return grow(self, "parts", lines, 3)

    def box_rule(self, rule: str) -> Move:
        return box_result(self, "result", Maths(rule), Box(560, 785, 1360, 925), OWN)

    def _window(self, name: str) -> Window:
        far, side = float(self.repairs.runs[name].points[-1, 0]), 1.36 * self.repairs.start
        return Window(-0.03 * far, 1.04 * far, -side, side)

    def _put_lane(self, name: str) -> None:
        run, lengths = self.repairs.runs[name], self.repairs.lengths(name)
        runner = Runner(run, scale=0.75, style=STYLES[name])
        contours = EvenContours(run.objective, -1.2 * run.lr * run.steps, run.lr * run.steps / 10, 17)

        def path(d: Reading) -> Iterator[Shape]:
            step = d[f"{name}_step"]
            yield from (*runner.trail(landed(step), d.view), *runner.ball(step, d.view))

        def column(d: Reading) -> Iterator[Shape]:
            step, left, y = landed(d[f"{name}_step"]), 1480, d[f"{name}_box"].centre[1] - 62
            label = Term(f"adam.{name}", lr=run.lr)
            yield Text("name", label, (left, y), 42, colour=runner.colour)
            yield from side_by_side((Phrase("readout.step"), Maths("t ="), Numeral(step)), (left, y + 50))
            for i, symbol in enumerate("xy" if step else ""):
                along, at = Phrase("adam.step_along", variable=symbol), (left, y + 100 + 48 * i)
                yield from _multiple(symbol, along, lengths[step - 1, i], "eta", at, runner.colour, 40)

        self.add_dials(**{f"{name}_step": 0.0})
        self.add_plot(name, _MAP, lambda d: d.stretch)
        self.put(f"{name}.ground", lambda d: contours.shapes(d.stretch, 0.6), depth=BACK)
        self.put(f"{name}.axes", Axes("axes", Maths("x"), Maths("y"), grid=False), depth=BACK)
        self.put(f"{name}.run", path, depth=BALL)
        self.put(f"{name}_column.numbers", column)


def _part(box: Box, share: float) -> Array:
    return box._replace(right=box.left + share * box.width).outline()


def _beside_bars(lines: Sequence[Content]) -> Iterator[Shape]:
    for row, line in enumerate(lines):
        yield Text(f"beside{row}", line, (_BARS[row].right, _BARS[row].top - 26), 48, 1)


def _multiple(
    name: str,
    label: Content,
    times: float,
    unit: str,
    at: Point,
    colour: str,
    size: float = 52,
    decimals: int = 2,
) -> Iterator[Shape]:
    """A label, and a multiple of some unit."""
    parts = label, Numeral(times, decimals=decimals), Maths(unit)
    *others, last = side_by_side(parts, at, colour=colour, size=size)
    for text in (*others, replace(last, offset=(last.offset[0] - 0.2 * size, 0))):
        yield replace(text, name=f"{name} {text.name}")


def _layers(box: Box, beta: float, count: float, colour: str, *, labelled: bool = False) -> Iterator[Shape]:
    """An average of equal values as a row of their shares, the newest last, in an outline of the whole.

    At each count the old shares shrink by β, and then a new one arrives.
    """
    whole, part = int(count), count % 1
    old = (1 - beta) * beta ** np.arange(whole - 1.0, -1, -1) * beta ** ease(part, 0, 0.4)
    shares = np.append(old, (1 - beta) * ease(part, 0.4, 0.75))
    edges = box.left + box.width * shares.cumsum()
    yield Area("filled", _part(box, float(shares.sum())), colour=colour, opacity=0.4)
    for index, (width, x) in enumerate(zip((box.width * shares).tolist(), edges.tolist(), strict=True)):
        if width > 0.5:
            yield Line("layer", ((x, box.top), (x, box.bottom)), min(width / 2, 2), colour=colour)
        age = landed(count) - 1 - index
        if labelled and 0 <= age < EARLY:
            share = Numeral((1 - beta) * beta**age, 2)
            yield Text(f"share {age}", share, (x - width / 2, box.centre[1]), 38, 0.5, middle=True)
    yield Line("whole", box.outline(), 3, dashed=True, colour=colour)
