"""Adagrad, RMSProp and Adam on a steady slope and in a long valley, and the averages that set their steps."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from gd_core import Trace, descend
from gd_core.frames import STYLES, EvenContours, Runner, landed
from gd_core.frames.shapes import (
    FORMULA,
    Area,
    Arrow,
    Axes,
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
from gd_core.geometry import Array, Box, Point, Window
from gd_core.optimizers import Adam
from gd_video import Board
from gd_video.picture import (
    BACK,
    BALL,
    NOTES,
    Move,
    Reading,
    grow,
    layout,
    side_by_side,
    take_steps,
    tiled_square,
)

#: Counts of steps: cells shown one by one, the opening, bars of g, the steady slope, and the valley.
EARLY, OPENING, FED, LAST, TRIP = 4, 16, 60, 100, 150
OWN, SLOW = STYLES["adam"].colour, STYLES["adagrad"]
_PAGE = Box(186, 200, 1790, 862)
_ROWS = Box(186, 300, 1230, 520), Box(186, 650, 1230, 870)


@dataclass(frozen=True)
class Repairs:
    """An average keeps the share `beta` at each step, but Adam's s keeps the share `slow`."""

    loss: str
    start: Point
    lr: float
    beta: float
    slow: float

    @cached_property
    def runs(self) -> dict[str, Trace]:
        run = partial(descend, self.loss, self.start, self.lr, TRIP)
        return {
            "adagrad": run(optimizer="adagrad"),
            "rmsprop": run(optimizer="rmsprop", beta=self.beta),
            "adam": run(optimizer=Adam(self.beta, self.slow)),
        }

    @cached_property
    def means(self) -> Array:
        """m after each step from 0, for a steady gradient and for a flipping one."""
        return np.array([[shares(self.beta, t) @ fed(i)[:t] for t in range(FED + 1)] for i in (0, 1)])

    def uncorrected(self, t: int) -> float:
        """Adam's step on a steady slope without bias correction, in units of η."""
        return float((1 - self.beta**t) / (1 - self.slow**t) ** 0.5)

    @property
    def goes_as_told(self) -> bool:
        """Whether the averages fill, Adagrad falls short, RMSProp bounces, and Adam ends by the minimum."""
        slow, restless, calm = (run.points for run in self.runs.values())
        return bool(
            self.beta**FED < 0.005
            and abs(self.means[1, -1]) < 0.1
            and 2 < self.uncorrected(1) < self.uncorrected(EARLY) < 6
            and slow[-1, 0] < self.start[0] / 2
            and np.allclose(np.abs(np.diff(restless[-10:], axis=0)), self.lr, rtol=0.1)
            and calm[:, 0].max() > self.lr
            and np.abs(calm[-10:]).max() < 0.1 * self.lr
        )


def shares(beta: float, count: int) -> Array:
    """Each term's share of a fading average of so many, the newest last."""
    return (1 - beta) * beta ** np.arange(count - 1.0, -1, -1)


def fed(flips: int) -> Array:
    """Gradients of size 1, steady or flipping."""
    return np.resize([1.0, -1.0] if flips else [-1.0], FED)


class RepairsBoard(Board):
    """The runs follow the dial `taken`. The bars of m and s hold `count` steps on the steady slope."""

    def __init__(self, case: Repairs) -> None:
        super().__init__()
        self.case, self.runs = case, (case.runs["adam"],)
        self.add_dials(taken=0.0, count=0.0, raised=0.0, traced=0.0, averaged=0.0)
        self.add_dials(stepped=0.0, gaps=0.0, corrected=0.0)
        self.put("slope", self._slope)
        axes = Axes("axes", Maths("t"), Phrase("adam.chart"), grid=False, counts=True)
        self.add_plot("chart", Box(930, 260, 1790, 820), Window(0, LAST + 4, 0, 1.1), axes, hidden=True)
        self.put("chart.steps", _chart)
        self.put("tiles", _tiles, hidden=True)
        self.put("counter", _counter, hidden=True)
        self.put("store", self._store, hidden=True)
        self.put("averages", self._averages, hidden=True)
        for i, box in enumerate(_ROWS):
            axes = Axes("axes", Maths("t"), grid=False)
            self.add_plot(f"fed{i}", box, Window(0, FED + 1, -1.2, 1.2), axes, hidden=True)
            self.put(f"fed{i}.bars", partial(self._gradients, i))
        self.settle([self.define("f(x) = -x")])

    def define(self, loss: str) -> Move:
        at = layout.RIGHT, layout.TITLE_BASELINE
        return self.reveal("definition", Text("f", Maths(loss), at, FORMULA, 1, colour="muted"))

    def define_valley(self) -> Move:
        return self.define("f = " + self.case.loss.replace("y^", " y^"))

    def state(self, name: Phrase, rule: str = "") -> Move:
        beta, slow = self.case.beta, self.case.slow
        known = {"kept": beta, "rest": 1 - beta, "slow": slow, "little": round(1 - slow, 6)}
        values = {key: value for key, value in known.items() if f"{{{key}}}" in rule}
        parts = (name, Maths(rule, **values)) if rule else (name,)
        return self.reveal("rule", side_by_side(parts, (_PAGE.left, 190), size=52))

    def run(self, last: int, seconds: float, speeding: float = 1.4) -> Move:
        box = _PAGE._replace(right=1300, top=layout.TITLE_BASELINE + 20)
        return take_steps(self, last, seconds, "taken", speeding, box)

    def count_to(self, last: int, seconds: float) -> Move:
        """Whole steps only, and the early ones slowly."""
        first = self.dials["count"]
        return self.to(seconds, count=lambda p: float(round(first * (last / first) ** p)))

    def compare_steps(self) -> Move:
        """Adagrad's and RMSProp's last steps on the steady slope."""
        lengths = {"adagrad": LAST**-0.5, "rmsprop": (1 - self.case.beta**LAST) ** -0.5}

        rules = "eta thin abs(g) slash sqrt({t} thin g^2) =", "eta thin abs(g) slash sqrt(g^2) ="

        def steps(_: Reading, share: float) -> Iterator[Shape]:
            for i, (name, length) in enumerate(lengths.items()):
                box, colour = Box(186, 620 + 190 * i, 1400, 700 + 190 * i), STYLES[name].colour
                shown, words = (
                    ramp(2 * share - i, 0, 1),
                    (Term(f"adam.{name}"), Maths(rules[i].format(t=LAST))),
                )
                yield from _step_bar(name, words, box, length, colour, shown)
                yield Text(f"full {i}", Maths("eta"), (box.right + 24, box.bottom - 26), 52, opacity=shown)

        return grow(self, "steps", steps, 3)

    def show_steps(self) -> Move:
        """The step that each row of gradients earns: by g, until the dial `averaged` puts m for it."""

        def steps(d: Reading, share: float) -> Iterator[Shape]:
            colour = OWN if d.averaged else STYLES["rmsprop"].colour
            for i, row in enumerate(_ROWS):
                length = 1 + d.averaged * (abs(float(self.case.means[i, -1])) - 1)
                box = Box(1340, row.bottom - 80, 1810, row.bottom)
                yield from _step_bar(str(i), (Phrase("adam.step_is"),), box, length, colour, share)
                yield Text(
                    f"root{i}", Maths("g^2 = 1, quad sqrt(s) = 1"), (1340, row.top - 10), 48, opacity=share
                )

        return grow(self, "steps", steps, 1.6)

    def show_lanes(self, *names: str) -> Move:
        """These runs in the valley, on maps of one scale."""
        top, pitch = (320, 640) if len(names) == 1 else (205, 760 / len(names))
        plots = [f"{name}{len(names)}" for name in names]
        headings: list[Shape] = []
        for i, (name, plot) in enumerate(zip(names, plots, strict=True)):
            box = _PAGE._replace(top=top + pitch * i, bottom=top + pitch * (i + 1) - 104)
            self._put_map(plot, box, name, Maths("y") if i else Phrase("adam.stretched"))
            parts = Term(f"adam.{name}"), Phrase(f"adam.{name}_does")
            at, colour = (box.left + 330, box.top - 14), STYLES[name].colour
            headings += side_by_side(parts, at, size=42, prefix=name, colour=colour)

        def lanes(d: Reading) -> Iterator[Shape]:
            parts = Phrase("adam.key", lr=self.case.lr), Numeral(landed(d.taken))
            yield from (*headings, *side_by_side(parts, (_PAGE.right, top - 14), 1, size=42))

        self.turn(taken=0.0)
        self.put("lanes", lanes, hidden=True)
        return self.fade_in("lanes", *plots)

    def _put_map(self, plot: str, box: Box, name: str, up: Maths | Phrase) -> None:
        run, style, (x, y) = self.case.runs[name], STYLES[name], self.case.start
        contours = EvenContours(run.objective, -3, 8, 11)

        def path(d: Reading) -> Iterator[Shape]:
            places = run.points[: landed(d.taken) + 1]
            yield Line("path", places, 5, colour=style.colour)
            yield Dots("visited", places, max(box.height / 36, 10), style.marker, colour=style.colour)
            yield from Runner(run, scale=0.7, style=style).ball(d.taken, d.view)

        reach = 1.8 * abs(y)
        self.add_plot(plot, box, Window(1.03 * x, -0.1 * x, -reach, reach), hidden=True)
        self.put(f"{plot}.ground", lambda d: contours.shapes(d[plot], 0.6), depth=BACK)
        self.put(f"{plot}.path", path, depth=BALL)
        self.put(f"{plot}.axes", Axes("axes", Maths("x"), up, grid=False), depth=BACK)
        self.put(f"{plot}.minimum", Dot("minimum", (0, 0), 24, "plus"), depth=NOTES)

    def _slope(self, d: Reading) -> Iterator[Shape]:
        """Adagrad's hops down the steady slope, in units of η."""
        xs, count = np.append(0, np.cumsum(np.arange(1, OPENING + 2) ** -0.5)), min(landed(d.taken), OPENING)

        def on(x: float) -> Point:
            return between((_PAGE.left, 330), (_PAGE.right, _PAGE.bottom), x / (1.06 * xs[OPENING]))

        def hop(step: float) -> Point:
            i, part = int(step), step % 1
            x, y = on(xs[i] + part * (xs[i + 1] - xs[i]))
            return x, y - 300 * (xs[i + 1] - xs[i]) * part * (1 - part)

        parts, taken = (Term("adam.adagrad"), Phrase("adam.count"), Numeral(count)), min(d.taken, OPENING)
        yield from side_by_side(parts, (_PAGE.right, 260), 1, size=48, colour=SLOW.colour)
        yield Line("slope", (on(0), on(1.06 * xs[OPENING])), 6, colour="curve")
        arcs = [hop(step) for step in np.linspace(0, taken, 12 * count + 13).tolist()]
        yield Line("hops", np.array(arcs), 4, colour=SLOW.colour)
        for i in range(count):
            yield Dot("footprint", on(xs[i]), 24, SLOW.marker, colour=SLOW.colour)
            if (root := (i + 1) ** 0.5) % 1 == 0:
                length = Maths("eta slash {root}", root=root) if i else Maths("eta")
                yield Text(f"hop {i}", length, hop(i + 0.5), 52, 0.3, offset=(0, -34), colour=SLOW.colour)
        yield Dot("ball", hop(taken), 42, SLOW.marker, colour=SLOW.colour)

    def _store(self, d: Reading) -> Iterator[Shape]:
        """The fading total of squares, against the outline of one whole g²."""
        box, beta, t = (
            Box(186, 350, 1790, 760).towards(Box(186, 320, 1790, 470), d.raised),
            self.case.beta,
            _held(d),
        )
        cells = _cells(beta, d.count)
        yield from _average(box, cells, "slope")
        if d.count <= EARLY and not 0.05 < d.count % 1 < 0.85:
            for i, middle in enumerate((cells.cumsum() - cells / 2)[:t].tolist()):
                at, share = (box.left + box.width * middle, box.centre[1]), (1 - beta) * beta ** (t - 1 - i)
                yield Text(f"share {i}", Numeral(share, 2), at, 40, 0.5, middle=True)
        parts = Maths("s ="), Numeral(round(1 - beta**t, 6), 3), Maths("g^2")
        yield from side_by_side(parts, (box.left, box.top - 28), size=64, colour="slope")
        for name, x, align in (("cells", box.left, 0), ("one_square", box.right, 1)):
            at = x, box.bottom + 54
            yield Text(name, Phrase(f"adam.{name}"), at, 42, align, colour="slope", opacity=1 - d.raised)

    def _averages(self, d: Reading) -> Iterator[Shape]:
        """Adam's m and s against a whole g and g², and the step that they give."""
        t = _held(d)
        rows = ("m", "g", self.case.beta, OWN, 300), ("s", "g^2", self.case.slow, "slope", 540)
        for symbol, whole, beta, colour, top in rows:
            box, cells = Box(186, top, 1790, top + 130), _cells(beta, d.count)
            filled, at = float(cells.sum()), (box.left, top - 24)
            parts: list[Content] = [Maths(f"{symbol} ="), Numeral(round(1 - beta**t, 3)), Maths(whole)]
            if d.corrected:
                cells = cells / filled**d.corrected
                parts = [Maths(f"hat({symbol}) = {symbol} slash (1 - {{kept}}^t) = {whole}", kept=beta)]
            else:
                rule = f"{symbol} <- {{kept}} thin {symbol} + {{rest}} thin {whole}"
                maths = Maths(rule, kept=beta, rest=round(1 - beta, 6))
                name = Phrase("adam.full"), Maths(whole)
                inside, shown = (box.right - 24, box.bottom - 50), (d.count <= 1) * (1 - d.gaps)
                yield from side_by_side(
                    name, inside, 1, size=44, prefix=f"{symbol} full", colour=colour, opacity=shown
                )
                line = (maths,) if symbol == "m" else (Phrase("adam.usual"), maths)
                yield from side_by_side(
                    line, (box.right, at[1]), 1, size=48, prefix=f"{symbol} rule", opacity=shown
                )
            yield from _average(box, cells, colour)
            if d.corrected:
                yield Line("was", _part(box, 0, filled), 5, colour="muted")
            yield from side_by_side(parts, at, size=54, prefix=symbol, colour=colour)
            if d.gaps:
                y, ends = box.bottom - 34, (box.left + box.width * filled + 6, box.right - 4)
                yield from (Arrow("gap", (1200, y), (x, y), 5, opacity=d.gaps) for x in ends)
                parts = [Phrase("adam.gap"), Maths(f"{{kept}}^t thin {whole}", kept=beta)]
                yield from side_by_side(parts, (1200, y - 26), 0.5, size=50, prefix=whole, opacity=d.gaps)
        if d.stepped:
            box, length = Box(186, 790, 476, 860), self.case.uncorrected(t)
            m, s = (round(1 - beta**t, 3) for beta in (self.case.beta, self.case.slow))
            ratio = Maths("eta dot {m} slash sqrt({s}) approx", m=m, s=s)
            if d.corrected:
                ratio = Maths("eta thin abs(hat(m)) slash sqrt(hat(s)) =")
            if d.corrected and t <= EARLY:
                was = _part(box, 0, length)
                yield Line("was", was, 5, colour="muted")
                end = float(was[:, 0].max()), box.bottom + 48
                yield Text("was", Phrase("adam.before"), end, 40, 1, colour="muted")
            length **= 1 - d.corrected
            yield from _step_bar("step", (Phrase("adam.step_is"), ratio), box, length, OWN, d.stepped)
            yield Text("full", Maths("eta"), (box.centre[0], box.bottom + 44), 48, 0.5, opacity=d.stepped)

    def _gradients(self, i: int, d: Reading) -> Iterator[Shape]:
        """A row of gradients, which turn grey as their average is drawn over them."""
        name, paled = Phrase("adam.flipping" if i else "adam.unchanging"), ramp(d.traced, 0, 4)
        yield Text("name", name, (0, d.view.window.top), 44, offset=(0, -18), colour="slope")
        yield Line("zero", ((0, 0), (FED + 1, 0)), 2, faint=True, colour="muted")
        for t, g in enumerate(fed(i)[: int(d.taken)].tolist(), 1):
            bar = Window(t - 0.36, t + 0.36, 0, g).outline()
            yield Area("g", bar, colour="slope", opacity=0.75 - 0.55 * paled)
        if t := int(d.traced):
            means = self.case.means[i, : t + 1]
            yield Line("mean", np.column_stack([np.arange(t + 1), means]), 9, colour=OWN)
            parts = Maths("m ="), Numeral(means[-1], decimals=2)
            yield from side_by_side(parts, (FED + 1, 0.66), size=48, offset=(110, 0), colour=OWN)


def _chart(d: Reading) -> Iterator[Shape]:
    """The length of each of Adagrad's steps."""
    steps = np.arange(1, max(landed(d.taken), 1) + 1)
    yield Line("steps", np.column_stack([steps, steps**-0.5]), 8, colour=SLOW.colour)
    yield Dot("latest", (len(steps), len(steps) ** -0.5), 28, SLOW.marker, colour=SLOW.colour)
    parts = Maths("eta thin abs(g) slash sqrt(s) ="), Numeral(len(steps) ** -0.5, decimals=2), Maths("eta")
    yield from side_by_side(parts, (LAST, 0.5), 1, size=56, colour=SLOW.colour)


def _tiles(d: Reading) -> Iterator[Shape]:
    count = max(landed(d.taken), 1)
    yield from tiled_square((186, 820), 56, count)
    total = Maths("s ="), Numeral(count), Maths("g^2")
    yield from side_by_side(total, (186, 232), size=52, prefix="total", colour="slope")
    root = Maths("sqrt(s) ="), Numeral(round(count**0.5, 1)), Maths("abs(g)")
    yield from side_by_side(root, (186, 890), size=52, colour="slope")


def _counter(d: Reading) -> Iterator[Shape]:
    return side_by_side((Phrase("adam.steady"), Numeral(_held(d))), (_PAGE.right, 190), 1, size=44)


def _held(d: Reading) -> int:
    """The numbers change as the newest cell arrives."""
    return int(d.count + 0.45)


def _cells(beta: float, count: float) -> Array:
    """At each count the old cells shrink, and then a new one arrives."""
    old = shares(beta, int(count)) * beta ** ease(count % 1, 0, 0.4)
    return np.append(old, (1 - beta) * ease(count % 1, 0.45, 0.85)) if count % 1 else old


def _average(box: Box, cells: Array, colour: str) -> Iterator[Shape]:
    """Cells side by side in an outline, the newest darkest."""
    if len(cells):
        edges = np.append(0, cells.cumsum()).tolist()
        yield Area("filled", _part(box, 0, edges[-1]), colour=colour, opacity=0.3)
        yield Area("newest", _part(box, edges[-2], edges[-1]), colour=colour, opacity=0.25)
        for edge, width in zip(edges[1:], (box.width * cells).tolist(), strict=True):
            x, last = box.left + box.width * edge, edge == edges[-1]
            if last or width > 3:
                ends, shown = ((x, box.top), (x, box.bottom)), 1 if last else min(width / 60, 1)
                yield Line("edge", ends, 6 if last else 2, colour=colour, opacity=shown)
    yield Line("whole", box.outline(), 3, dashed=True, colour=colour)


def _step_bar(
    name: str, words: tuple[Content, ...], box: Box, length: float, colour: str, shown: float
) -> Iterator[Shape]:
    """A step's length, against the outline of η."""
    yield Area("step", _part(box, 0, shown * length), colour=colour, opacity=0.8)
    yield Line("full", box.outline(), 4, dashed=True, opacity=shown)
    parts, at = (*words, Numeral(length, decimals=2), Maths("eta")), (box.left, box.top - 26)
    yield from side_by_side(parts, at, size=48, prefix=f"{name} bar", colour=colour, opacity=shown)


def _part(box: Box, start: float, end: float) -> Array:
    return box._replace(left=box.left + start * box.width, right=box.left + end * box.width).outline()
