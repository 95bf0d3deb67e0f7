"""Hops down a steady slope under the average that sets them, and a valley over its gradients."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial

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

#: Counts of steps: cells shown one by one, the opening, the steady slope, the valley, and the race.
EARLY, OPENING, LAST, TRIP, RACE = 4, 16, 100, 20, 60
MOMENTUM, USUAL = STYLES["momentum"].colour, Adam()
_PAGE, _MAP = Box(186, 330, 1790, 862), Box(186, 225, 1790, 505)
_STORE, _TILE = Box(186, 320, 1790, 500), 36
# A slope runs from its box's top left corner to the bottom right one.
_UPPER, _LOWER = Box(186, 290, 1790, 470), Box(186, 680, 1790, 860)
_PANELS = Box(186, 640, 880, 870), Box(1060, 640, 1754, 870)


@dataclass(frozen=True)
class Repairs:
    """Each average keeps the share `beta` at each step. The race is run at `lr` and at `large_lr`."""

    loss: str
    start: Point
    lr: float
    large_lr: float
    beta: float

    def run(self, name: str, lr: float | None = None) -> Trace:
        return _run(self, name, lr or self.lr)

    def fading_steps(self, corrected: float = 0) -> Array:
        """RMSProp's steps on the steady slope, in units of η."""
        lengths: Array = (1 - self.beta ** np.arange(1.0, LAST + 2)) ** ((corrected - 1) / 2)
        return lengths

    def averages(self, terms: Array) -> Array:
        """The corrected fading average after each term."""
        counts = range(1, len(terms) + 1)
        return np.array([np.average(terms[:t], weights=shares(self.beta, t)) for t in counts])

    @property
    def goes_as_told(self) -> bool:
        """Whether RMSProp bounces, Adam strides and calms down, and Adagrad needs the larger η."""
        restless, calm = (
            np.abs(np.diff(self.run(n).points[: TRIP + 1], axis=0)) for n in ("rmsprop", "adam")
        )
        ends = [self.run(n, lr).points[-1, 0] for n in ("adagrad", "adam") for lr in (self.lr, self.large_lr)]
        return bool(
            0.85 < self.beta < 0.93
            and np.allclose(restless[:-2], self.lr, rtol=0.25)
            and np.allclose(calm[:, 0], self.lr, rtol=0.05)
            and calm[TRIP // 2 :, 1].max() < self.lr / 3
            and ends[0] < self.start[0] / 3
            and np.abs(ends[1:]).max() < abs(self.start[0]) / 20
        )


@cache
def _run(case: Repairs, name: str, lr: float) -> Trace:
    """RMSProp with bias correction is Adam with no memory of the gradients."""
    rule = Adam(case.beta if name == "adam" else 0, case.beta)
    return descend(case.loss, case.start, lr, RACE, optimizer=name if name == "adagrad" else rule)


def shares(beta: float, count: int) -> Array:
    """Each term's share of a fading average of so many, the newest last."""
    return (1 - beta) * beta ** np.arange(count - 1.0, -1, -1)


class RepairsBoard(Board):
    """Adagrad's hops and the valley's runs follow the dial `taken`, and RMSProp's hops and s `count`."""

    def __init__(self, case: Repairs) -> None:
        super().__init__()
        self.case, self.runs = case, (case.run("adam"),)
        self.add_dials(taken=0.0, count=0.0, widened=0.0, opened=0.0, raised=0.0, named=0.0, corrected=0.0)
        self.add_dials(folded=0.0, rooted=0.0, traced=0.0, raced=0.0, measured=0.0, zoomed=0.0)
        self.put("slow", _adagrads_hops)
        for name, draw in (("tiles", _tiles), ("store", self._store), ("fading", self._fading_hops)):
            self.put(name, draw, hidden=True)
        self._put_map()
        for i, box in enumerate(_PANELS):
            reach = 1.25 * float(np.abs(case.run("rmsprop").gradients[:TRIP, i]).max())
            axes = Axes("axes", Maths("t"), grid=False, counts=True)
            self.add_plot(f"along{i}", box, Window(0, TRIP + 1, -reach, reach), axes, hidden=True)
            self.put(f"along{i}.bars", partial(self._bars, i))
        self.settle([self._define("f(x) = -x")])

    def define_valley(self) -> Move:
        return self._define("f = " + self.case.loss.replace("y^", " y^"))

    def state(self, rule: str, name: Phrase | None = None) -> Move:
        """A named rule heads the bar of s, and an unnamed one stands over the map."""
        if name:
            return self.reveal("rule", side_by_side((name, self._maths(rule)), (_MAP.left, 196), size=52))
        return self.reveal("rule", Text("rule", self._maths(rule), (_MAP.right, 200), 48, 1))

    def run(self, last: int, seconds: float) -> Move:
        return take_steps(self, last, seconds, "taken", 1.2, _MAP._replace(right=1300, top=130))

    def count_to(self, last: int, seconds: float) -> Move:
        """Whole steps only, and the early ones slowly."""
        first = self.dials["count"]
        return self.to(seconds, count=lambda p: float(round(first * (last / first) ** p)))

    def show_balance(self) -> Move:
        left, y = _STORE.right - (1 - self.case.beta) * _STORE.width, _STORE.bottom + 14
        brace = Line("brace", ((left, y), (left, y + 16), (_STORE.right, y + 16), (_STORE.right, y)), 5)
        words = Phrase("adam.balance", rest=1 - self.case.beta)
        return self.reveal("balance", (brace, Text("words", words, (_STORE.right, y + 66), 44, 1)))

    def explain_leap(self) -> Move:
        line = self._maths("eta thin slope(abs(g)) slash sqrt({rest} thin slope(g^2))")
        parts = Phrase("adam.too_small"), line
        return self.reveal("leap", side_by_side(parts, (_STORE.right, 590), 1, size=52))

    def work_out_correction(self) -> Move:
        line = Maths("hat(s) = {s:3} thin g^2 slash {s:3} = g^2", s=1 - self.case.beta**EARLY)
        parts = Phrase("adam.step", t=EARLY), line
        return self.reveal("worked", side_by_side(parts, (_STORE.left, 566), size=48, colour="slope"))

    def show_gap(self) -> Move:
        def parts_of_s(d: Reading) -> Iterator[Shape]:
            gap, y = self.case.beta ** _held(d), _STORE.bottom - 50
            left = _STORE.left + _STORE.width * float(_cells(self.case.beta, d.count).sum())
            yield from (Arrow("gap", (1260, y), (x, y), 5) for x in (left + 6, _STORE.right - 4))
            parts = Phrase("adam.gap"), self._maths("{kept}^t ="), Numeral(round(gap, 3))
            yield from side_by_side(parts, (1260, y - 30), 0.5, size=52)
            parts = Phrase("adam.filled"), self._maths("1 - {kept}^t ="), Numeral(round(1 - gap, 3))
            yield from side_by_side(parts, (_STORE.left, y + 110), size=52, prefix="filled", colour="slope")

        return self.reveal("gap", parts_of_s)

    def enter(self, name: str) -> list[Move]:
        """A run at its start in the valley."""
        self.turn(taken=0.0)
        parts = Term(f"adam.{name}"), Phrase(f"adam.{name}_with", lr=self.case.lr)
        heading = side_by_side(parts, (_MAP.left + 170, 200), size=44, colour=STYLES[name].colour)
        return [self.fade_in("map", f"map.{name}"), self.reveal("name", heading)]

    def show_lengths(self) -> Move:
        """The panels of gradients become panels of the steps' lengths, on one scale."""
        window = Window(0, TRIP + 1, 0, 1.15)
        self.turn(measured=1.0, along0=window, along1=window)
        return self.fade_in("along0", "along1")

    def show_race(self) -> Move:
        """Adagrad's x and Adam's against time, with a chart for each η."""
        far = self.case.start[0]

        def race(lr: float, d: Reading) -> Iterator[Shape]:
            heading = Phrase("adam.both", lr=lr)
            yield Text("heading", heading, (RACE / 2, d.view.window.top), 48, 0.5, offset=(0, -16))
            yield Line("minimum", ((0, 0), (RACE + 3, 0)), 3, dashed=True, colour="muted")
            if lr == self.case.lr:  # In the other chart the waves would cross it.
                yield Text("minimum", Phrase("adam.minimum"), (1, 0), 38, offset=(0, -18), colour="muted")
            for row, name in enumerate(("adam", "adagrad")):
                xs, (colour, marker) = self.case.run(name, lr).points[: int(d.raced) + 1, 0], STYLES[name]
                yield Line(name, np.column_stack([np.arange(len(xs)), xs]), 8, colour=colour)
                at = 0.66 * RACE, (0.68 + 0.11 * row) * far
                yield from (Dot(name, p, 32, marker, colour=colour) for p in ((len(xs) - 1, xs[-1]), at))
                yield Text(name, Term(f"adam.{name}"), at, 44, middle=True, offset=(30, 0), colour=colour)

        for i, lr in enumerate((self.case.lr, self.case.large_lr)):
            axes = Axes("axes", Phrase("adam.time"), Phrase("adam.position"), grid=False, counts=True)
            window = Window(0, RACE + 3, 1.04 * far, -0.35 * far)
            self.add_plot(f"race{i}", _PANELS[i]._replace(top=225), window, axes, hidden=True)
            self.put(f"race{i}.lines", partial(race, lr))
        return self.fade_in("race0", "race1")

    def recap(self, *rules: str) -> Move:
        def lines(_: Reading, share: float) -> Iterator[Shape]:
            for i, rule in enumerate(rules):
                line, y = partial(Text, size=50, opacity=ramp(4 * share - i, 0, 0.4)), 630 + 86 * i
                yield line(f"repair {i}", Phrase(f"adam.repair_{i + 1}"), (_MAP.left, y))
                yield line(f"rule {i}", self._maths(rule), (750, y))
            usual = (
                Phrase("adam.usual"),
                Maths("beta_1 = {a}, quad beta_2 = {b}", a=USUAL.beta, b=USUAL.beta2),
            )
            shown, ours = ramp(share, 0.5, 0.6), Phrase("adam.this_run", kept=self.case.beta)
            yield from side_by_side(usual, (_MAP.right + 50, 630), 1, size=42, opacity=shown)
            yield Text("ours", ours, (_MAP.right + 50, 690), 42, 1, colour="muted", opacity=shown)

        return grow(self, "recap", lines, 4)

    def _define(self, loss: str) -> Move:
        at = layout.RIGHT, layout.TITLE_BASELINE
        return self.reveal("definition", Text("f", Maths(loss), at, FORMULA, 1, colour="muted"))

    def _maths(self, rule: str) -> Maths:
        known = {"kept": self.case.beta, "rest": 1 - self.case.beta}
        return Maths(rule, **{key: value for key, value in known.items() if f"{{{key}}}" in rule})

    def _put_map(self) -> None:
        (x, y), contours = self.case.start, EvenContours(self.runs[0].objective, -0.5, 3, 11)

        def path(name: str, d: Reading) -> Iterator[Shape]:
            run, style = self.case.run(name), STYLES[name]
            places = run.points[: landed(d.taken) + 1]
            # The swings round the minimum overlap, so their trail is thin.
            outward = places[: int(run.points[:, 0].argmax()) + 1]
            yield from (Line("path", p, w, colour=style.colour) for p, w in ((places, 3), (outward, 5)))
            yield Dots("visited", outward[: TRIP + 7], 16, style.marker, colour=style.colour)
            if shown := ramp(d.taken - len(outward), 0, 4):
                words, at = Phrase("adam.swings"), (d.view.window.right, d.view.window.top)
                yield Text("swings", words, at, 42, 1, offset=(0, -25), colour=style.colour, opacity=shown)
            yield from Runner(run, scale=0.8, style=style).ball(d.taken, d.view)

        self.add_plot("map", _MAP, Window(1.03 * x, -0.17 * x, -1.4 * y, 1.4 * y), hidden=True)
        self.put("map.ground", lambda d: contours.shapes(d["map"], 0.6), depth=BACK)
        self.put("map.axes", Axes("axes", Maths("x"), Phrase("adam.stretched"), grid=False), depth=BACK)
        self.put("map.minimum", Dot("minimum", (0, 0), 24, "plus"), depth=NOTES)
        for name in ("rmsprop", "adam"):
            self.put(f"map.{name}", partial(path, name), depth=BALL, hidden=True)

    def _fading_hops(self, d: Reading) -> Iterator[Shape]:
        """The ball hops once its new square has arrived."""
        step, lengths = int(d.count) + ramp(d.count % 1, 0.5, 1), self.case.fading_steps(d.corrected)
        yield from _hops("rmsprop", lengths, step, _LOWER, 20 + 96 * d.zoomed)
        parts: list[Content] = [Term("adam.rmsprop")] if d.named else []
        parts += [Phrase("adam.corrected")] if d.corrected else []
        if (t := landed(step)) > (0 if d.named else EARLY):
            parts += Phrase("adam.step", t=t), Numeral(lengths[t - 1], decimals=2), Maths("eta")
        yield from side_by_side(
            parts, (_LOWER.right, _LOWER.top), 1, size=52, colour=STYLES["rmsprop"].colour
        )

    def _store(self, d: Reading) -> Iterator[Shape]:
        """The fading total of squares, in a tile that has been drawn out into a long box."""
        beta, t = self.case.beta, _held(d)
        box = Box(186, _PAGE.bottom - _TILE, 186 + _TILE, _PAGE.bottom).towards(_STORE, d.opened)
        cells, shown = _cells(beta, d.count), ease(d.opened, 0.8, 1)
        cells = cells / cells.sum() ** d.corrected
        yield Area("tile", box.outline(), colour="slope", opacity=0.3 * (1 - shown))
        yield from _average(box, cells)
        if d.count <= EARLY and not 0.05 < d.count % 1 < 0.85:
            for i, middle in enumerate((cells.cumsum() - cells / 2)[:t].tolist()):
                at = box.left + box.width * middle, box.centre[1]
                yield Text(f"share {i}", Numeral(float(cells[i]), 2), at, 40, 0.5, middle=True)
        filled = Numeral(round((1 - beta**t) ** (1 - d.corrected), 6), 3)
        parts = Maths("hat(s) =" if d.corrected else "s ="), filled, Maths("g^2")
        yield from side_by_side(parts, (box.left, box.top - 26), size=60, colour="slope", opacity=shown)
        label = partial(Text, size=42, colour="slope")
        yield label("whole", Phrase("adam.one_square"), (box.right, box.top - 26), align=1, opacity=shown)
        shown *= (1 - d.named) * ramp(EARLY + 2 - d.count, 0, 1)
        yield label("cells", Phrase("adam.cells"), (box.left, box.bottom + 50), opacity=shown)

    def _bars(self, i: int, d: Reading) -> Iterator[Shape]:
        """One parameter's gradients, with a yardstick or an average over them; or else its steps' lengths."""
        run, count = self.case.run("adam" if d.measured else "rmsprop"), landed(d.taken)
        slopes, colour = run.gradients[:count, i], "slope"
        key = "adam.size" if d.folded > 0.5 else "adam.gradient"
        heights, traced = slopes + d.folded * (np.abs(slopes) - slopes), min(int(d.traced), count)
        if d.measured:
            heights = np.abs(np.diff(run.points[: count + 1, i])) / self.case.lr
            key, colour = "adam.length", STYLES["adam"].colour
        top, paled = d.view.window.top, 0 if d.measured else ramp(d.traced, 0, 3)
        yield Text("name", Phrase(key, variable="xy"[i]), (0, top), 42, offset=(0, -18), colour=colour)
        yield Line("zero", ((0, 0), (TRIP + 1, 0)), 2, faint=True, colour="muted")
        for t, height in enumerate(heights.tolist(), 1):
            bar = Window(t - 0.38, t + 0.38, 0, height).outline()
            yield Area("bar", bar, colour=colour, opacity=0.8 - 0.4 * paled)
        if shown := int(d.rooted * count):
            line, colour = self.case.averages(slopes[:shown] ** 2) ** 0.5, "ink"
            label = Phrase("adam.yardstick"), Maths("sqrt(hat(s))")
        elif traced and not d.measured:
            line, colour = self.case.averages(slopes[:traced]), MOMENTUM
            label = Phrase("adam.mean"), Maths("hat(m)")
        else:
            return
        yield Line("over", np.column_stack([np.arange(1, len(line) + 1), line]), 8, colour=colour)
        yield from side_by_side(label, (TRIP + 1, top), 1, size=42, offset=(0, -18), colour=colour)


def _hops(name: str, lengths: Array, step: float, box: Box, reach: float) -> Iterator[Shape]:
    """A ruled slope, of which `reach` times η is in view. It slides to keep up with the ball."""
    xs, (colour, marker) = np.append(0, lengths.cumsum()), STYLES[name]
    left = max(float(np.interp(step, range(len(xs)), xs)) - 0.95 * reach, 0)

    def on(x: float) -> Point:
        return between((box.left, box.top), (box.right, box.bottom), (x - left) / reach)

    def hop(at: float) -> Point:
        i, part = int(at), at % 1
        x, y = on(xs[i] + part * lengths[i])
        return x, y - 1.4 * box.width / reach * lengths[i] * part * (1 - part)

    yield Line("slope", (on(left), on(left + reach)), 6, colour="curve")
    for n in range(int(np.ceil(left)), int(left + reach) + 1):
        # Close up, the hops are labelled instead. From far off, only every tenth tick shows.
        (x, y), shown = on(n), ramp(reach, 8, 12) * (ramp(40 - reach, 0, 15) if n % 10 else 1)
        yield Line("tick", ((x, y), (x, y + 24)), 3, colour="muted", opacity=shown)
        if n == 1 or n % 5 == 0:
            label = Maths("{n} eta", n=n) if n > 1 else Maths("eta" if n else "0")
            yield Text(f"tick {n}", label, (x, y + 60), 36, 0.5, colour="muted", opacity=shown)
    for n in range(1, int(min(step, OPENING) ** 0.5) + 1 if reach < 9 else 0):
        label, shown = Maths("eta slash {n}", n=n) if n > 1 else Maths("eta"), ramp(9 - reach, 0, 1)
        yield Text(
            f"hop {n}", label, hop(n * n - 0.5), 48, 0.4, offset=(0, -38), colour=colour, opacity=shown
        )
    first = int(np.searchsorted(xs, left))
    arcs = [hop(at) for at in np.linspace(first, step, 12 * (int(step) - first) + 13).tolist()]
    yield Line("hops", np.array(arcs), 4, colour=colour)
    for i in range(first, int(step) + 1):
        size = min(22, 0.6 * box.width / reach * lengths[i])
        yield Dot("footprint", on(xs[i]), size, marker, colour=colour)
    yield Dot("ball", hop(step), 42, marker, colour=colour)


def _adagrads_hops(d: Reading) -> Iterator[Shape]:
    lengths, t = np.arange(1.0, LAST + 2) ** -0.5, landed(d.taken)
    box = _PAGE.towards(_PAGE._replace(top=280, bottom=760), d.widened).towards(_UPPER, d.raised)
    yield from _hops("adagrad", lengths, d.taken, box, 7.1 + 12.9 * d.widened + 96 * d.zoomed)
    parts: list[Content] = [Term("adam.adagrad")]
    if t:
        parts += Phrase("adam.step", t=t), Numeral(lengths[t - 1], decimals=2), Maths("eta")
    yield from side_by_side(parts, (box.right, box.top), 1, size=52, colour=STYLES["adagrad"].colour)


def _tiles(d: Reading) -> Iterator[Shape]:
    count, left = max(landed(d.taken), 1), 216 + _TILE * LAST**0.5
    yield from tiled_square((186, _PAGE.bottom), _TILE, count)
    total = Maths("s ="), Numeral(count), Maths("g^2")
    yield from side_by_side(total, (left, 770), size=52, prefix="total", colour="slope")
    root = Maths("sqrt(s) ="), Numeral(round(count**0.5, 1)), Maths("abs(g)")
    yield from side_by_side(root, (left, 856), size=52, colour="slope")
    rule = Phrase("adam.step_is"), Maths("eta thin slope(abs(g)) slash sqrt(s)")
    yield from side_by_side(rule, (_PAGE.right, 370), 1, size=52, prefix="rule")


def _held(d: Reading) -> int:
    """The numbers change as the newest cell arrives."""
    return int(d.count + 0.45)


def _cells(beta: float, count: float) -> Array:
    """At each count the old cells shrink, and then a new one arrives."""
    old = shares(beta, int(count)) * beta ** ease(count % 1, 0, 0.4)
    return np.append(old, (1 - beta) * ease(count % 1, 0.45, 0.85)) if count % 1 else old


def _average(box: Box, cells: Array) -> Iterator[Shape]:
    """Cells side by side in an outline, the newest darkest."""
    edges = (box.left + box.width * np.append(0, cells.cumsum())).tolist()
    if len(cells):
        for name, left in (("filled", box.left), ("newest", edges[-2])):
            yield Area(name, box._replace(left=left, right=edges[-1]).outline(), colour="slope", opacity=0.28)
    for x, width in zip(edges[1:], (box.width * cells).tolist(), strict=True):
        if (last := x == edges[-1]) or width > 3:
            ends, shown = ((x, box.top), (x, box.bottom)), 1 if last else min(width / 60, 1)
            yield Line("edge", ends, 6 if last else 2, colour="slope", opacity=shown)
    yield Line("whole", box.outline(), 3, dashed=True, colour="slope")
