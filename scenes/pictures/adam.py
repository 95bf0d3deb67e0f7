"""Adagrad, RMSProp and Adam on a steady slope and then in a valley, and the averages that set their steps."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from gd_core import Trace, descend
from gd_core.frames import STYLES, EvenContours, Runner, landed
from gd_core.frames.shapes import FORMULA, Area, Arrow, Axes, Dot, Dots, Line, Shape, Text, between, ease
from gd_core.frames.text import Content, Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Point, Window, point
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

#: Counts of steps: the cells shown one by one, the hops that are measured, those before the bars, and all.
EARLY, FIRST, RECENT, LAST = 4, 6, 80, 100
#: The steps of the opening close-up.
OPENING = 16
#: How many times larger the second Adagrad's η is.
BOLD = 5
OWN = STYLES["adam"].colour
_DIVIDED = "hat(s) = {filled} thin g^2 slash {filled} = g^2"
_STYLES = {**STYLES, "corrected": STYLES["rmsprop"], "bold": STYLES["adagrad"]}
_MAP = Box(186, 200, 1790, 862)
_VALLEY = Window(-2, LAST + 4, -1.15, 1.15)
_COLUMNS = Box(186, 380, 740, 740), Box(1066, 380, 1620, 740)


@dataclass(frozen=True)
class Repairs:
    """Adagrad, and the run after each repair. Alone on the slope, x moves just as it does in the valley."""

    loss: str
    start: Point
    lr: float
    beta: float

    @cached_property
    def runs(self) -> dict[str, Trace]:
        run = partial(descend, self.loss, self.start, self.lr, LAST)
        return {
            "adagrad": run(optimizer="adagrad"),
            "bold": descend(self.loss, self.start, BOLD * self.lr, LAST, optimizer="adagrad"),
            "rmsprop": run(optimizer="rmsprop", beta=self.beta),
            "corrected": run(optimizer=Adam(0, self.beta)),
            "adam": run(optimizer=Adam(self.beta, self.beta)),
        }

    def steps(self, name: str) -> Array:
        """The length of each step along x and y, in units of η."""
        lengths: Array = np.abs(np.diff(self.runs[name].points, axis=0)) / self.lr
        return lengths

    @property
    def overtaken(self) -> int:
        """The step at which RMSProp passes the Adagrad with the larger η, or 0 if it never does."""
        return int(np.argmax(self.runs["rmsprop"].points[:, 0] > self.runs["bold"].points[:, 0]))

    @cached_property
    def averages(self) -> tuple[Array, Array]:
        """Each parameter's corrected m after each step of the corrected run, and its last corrected √s."""
        gradients = self.runs["corrected"].gradients[:LAST]
        mean = partial(np.average, axis=0)
        means = [mean(gradients[:t], weights=shares(self.beta, t)) for t in range(1, LAST + 1)]
        return np.array(means), np.sqrt(mean(gradients**2, weights=shares(self.beta, LAST)))

    @property
    def goes_as_told(self) -> bool:
        """Whether x's slope is −1, and y goes on bouncing until the gradients are averaged."""
        x, y = self.runs["corrected"].gradients[RECENT:LAST].T
        mean, root = self.averages
        return bool(
            np.allclose(x, -1)
            and self.overtaken > 1
            and (y[1:] * y[:-1] < 0).all()
            and np.allclose(self.steps("corrected")[RECENT:], 1, atol=0.05)
            and np.abs(mean[RECENT:, 1]).max() < 0.1 * root[1]
            and self.steps("adam")[RECENT:, 1].max() < 0.1
        )


def shares(beta: float, count: int) -> Array:
    """Each term's share of a fading average of so many, the newest last."""
    return (1 - beta) * beta ** np.arange(count - 1.0, -1, -1)


class RepairsBoard(Board):
    """The runs follow the dial `taken`. The bar of s holds `count` steps on the steady slope."""

    def __init__(self, case: Repairs) -> None:
        super().__init__()
        self.case, self.runs = case, (case.runs["adam"],)
        self.add_dials(taken=0.0, raised=0.0, count=0.0, paled=0.0, averaged=0.0, flat=0.0, corrected=0.0)
        self.put("slopes", self._opening)
        axes = Axes("axes", Maths("t"), Phrase("adam.chart"), grid=False, counts=True)
        self.add_plot("chart", Box(186, 570, 1380, 870), Window(0, LAST + 4, 0, 1.1), axes, hidden=True)
        self.put("chart.steps", self._chart)
        for name in ("tiles", "store", "counter", "stride"):
            self.put(name, getattr(self, f"_{name}"), hidden=True)
        top = 1.15 * float(case.averages[1].max())
        for i, box in enumerate(_COLUMNS):
            window, axes = Window(RECENT + 0.2, LAST + 0.8, -top, top), Axes("axes", Maths("t"), grid=False)
            self.add_plot(f"along{i}", box, window, axes, hidden=True)
            self.put(f"along{i}.bars", partial(self._gradients, i))
        self.settle([self.define("f(x) = -x")])

    def define(self, loss: str) -> Move:
        at = layout.RIGHT, layout.TITLE_BASELINE
        return self.reveal(
            "definition", Text("f", Maths(loss.replace("y^", " y^")), at, FORMULA, 1, colour="muted")
        )

    def run(self, seconds: float, speeding: float = 1.8, last: int = LAST) -> Move:
        return take_steps(
            self, last, seconds, "taken", speeding, _MAP._replace(right=1350, top=layout.TITLE_BASELINE + 20)
        )

    def rewind(self) -> Move:
        return self.to(0.6, taken=lambda p: float(round(OPENING * (1 - p))))

    def show_slopes(self, *names: str, last: int) -> Move:
        """These runs on copies of the slope, at one scale that holds RMSProp's step `last`."""
        places, pitch = self.case.runs["rmsprop"].points[:, 0], 700 / len(names)
        reach, top = 1.04 * float(places[last]), 260 if last == LAST else 340

        def slopes(d: Reading) -> Iterator[Shape]:
            for i, name in enumerate(names):
                box = _MAP._replace(top=top + pitch * i, bottom=top + pitch * (i + 1) - (top - 130))
                yield from self._slope(name, box, reach, d, range(1, last + 1) if last == FIRST else ())
            if "bold" in names and d.taken >= (step := self.case.overtaken):
                x = _MAP.left + _MAP.width * float(places[step]) / reach
                yield Line("level", ((x, 500), (x, 800)), 4, dashed=True)
                yield Text("level", Phrase("adam.overtaken", step=step), (x + 20, 704), 42)

        self.turn(taken=0.0)
        return self.reveal("slopes", slopes)

    def show_lanes(self, *names: str) -> Move:
        """These runs in the valley, on maps of one scale."""
        pitch, plots = 770 / len(names), [f"{name}{i}" for i, name in enumerate(names)]
        headings: list[Shape] = []
        for i, (name, plot) in enumerate(zip(names, plots, strict=True)):
            box = _MAP._replace(top=210 + pitch * i, bottom=210 + pitch * (i + 0.69))
            self._put_map(plot, box, name)
            parts = Term(f"adam.{name}"), Phrase(f"adam.{name}_does")
            at, colour = (box.left + 30, box.top - 18), _STYLES[name].colour
            headings += side_by_side(parts, at, size=44, prefix=name, colour=colour)

        def lanes(d: Reading) -> Iterator[Shape]:
            parts = Phrase("adam.key", lr=self.case.lr), Numeral(landed(d.taken))
            yield from (*headings, *side_by_side(parts, (_MAP.right, 192), 1, size=42))

        self.turn(taken=0.0)
        self.put("lanes", lanes, hidden=True)
        return self.fade_in("lanes", *plots)

    def show_adam(self) -> Move:
        """Adam on a large map, over the zigzag of the run without m."""
        self._put_map("plot", _MAP, "adam")
        self.turn(taken=0.0)
        colour, y = STYLES["rmsprop"].colour, _MAP.top - 24
        self.put("plot.was", Line("was", self.case.runs["corrected"].points, 3, colour=colour, opacity=0.45))
        self.put(
            "was", Text("was", Phrase("adam.without_m"), (_MAP.right, y), 40, 1, colour=colour), hidden=True
        )
        self.put("key", partial(self._key, "adam", (_MAP.left + 30, y)), hidden=True)
        return self.fade_in("plot", "was", "key")

    def point_out_overshoot(self) -> Move:
        """Words under Adam's path, with an arrow to its second swing down."""
        places = self.runs[0].points[4:24]
        x, y = point(places[places[:, 1].argmin()])
        label = Text("swings", Phrase("adam.swings"), (x, -1.04), 42, offset=(-20, 0), halo=True)
        return self.reveal("plot.swings", (Arrow("swings", (x, -0.9), (x, y - 0.05), 5), label), depth=NOTES)

    def make_room(self) -> Move:
        return self.to(1, plot_box=_MAP._replace(right=760, bottom=720))

    def state(self, name: Phrase, rule: str = "") -> Move:
        values = {"kept": self.case.beta, "rest": 1 - self.case.beta}
        maths = [Maths(rule, **{key: value for key, value in values.items() if key in rule})] if rule else []
        return self.reveal("rule", side_by_side((name, *maths), (960, 196), 0.5, size=52))

    def work_out(self, row: int, name: str, line: str) -> Move:
        """A line under the bar, with the shares at its present step."""
        kept, t = self.case.beta, self.dials["count"]
        known = {"kept": kept, "t": t, "empty": round(kept**t, 6), "filled": round(1 - kept**t, 6)}
        values = {key: value for key, value in known.items() if f"{{{key}}}" in line}
        parts = Phrase(name), Maths(line, **values)
        return self.reveal(f"working.line{row}", side_by_side(parts, (_MAP.left, 780 + 100 * row), size=60))

    def list_rule(self, row: int, name: str, rule: str) -> Move:
        y = 240 + 190 * row
        label = Text(name, Phrase(f"adam.{name}", kept=self.case.beta), (880, y), 42, colour=OWN)
        return self.reveal(f"rules.{name}", (label, Text("rule", Maths(rule), (880, y + 76), 46)))

    def note_settings(self, usual: Adam, line: str) -> Move:
        m, s = round(1 - usual.beta, 6), round(1 - usual.beta2, 6)
        note = Text(
            "usual", Phrase("adam.usual_betas", first=usual.beta, second=usual.beta2), (_MAP.left, 846), 42
        )
        parts = Phrase("adam.uncorrected"), Maths(line, m=m, s=s, ratio=m / s**0.5)
        return self.reveal("rules.notes", (note, *side_by_side(parts, (_MAP.left, 914), size=42)))

    def step_by_mean(self, rule: str) -> Move:
        parts = Phrase("adam.with_m"), Maths(rule)
        return self.reveal("by_mean", side_by_side(parts, (960, 268), 0.5, size=52))

    def trace_means(self) -> list[Move]:
        """m after each step, as the bars of g turn grey behind it."""

        def mean(i: int, _: Reading, share: float) -> Iterator[Shape]:
            steps = np.arange(RECENT + 1, RECENT + 2 + int(share * (LAST - RECENT - 1)))
            places = np.column_stack([steps, self.case.averages[0][steps - 1, i]])
            yield Line("mean", places, 8, colour=OWN)
            yield Dots("means", places, 18, STYLES["adam"].marker, colour=OWN)
            yield from _level("hat(m)", float(places[-1, 1]), OWN)

        return [
            self.to(3.8, paled=lambda p: ease(p, 0, 0.15)),
            *(grow(self, f"along{i}.mean", partial(mean, i), 3.8, BALL) for i in (0, 1)),
        ]

    def show_steps(self) -> Move:
        """Each parameter's step in an outline of η: RMSProp's, until the dial `averaged` puts m for g."""
        newest, (mean, root) = self.case.steps("corrected")[-1], self.case.averages

        def steps(d: Reading) -> Iterator[Shape]:
            lengths = (newest + d.averaged * (np.abs(mean[-1]) / root - newest)).tolist()
            colour = OWN if d.averaged else STYLES["rmsprop"].colour
            for symbol, column, length in zip("xy", _COLUMNS, lengths, strict=True):
                yield from _step_bar(symbol, column._replace(top=865, bottom=925), length, colour, 48)

        return self.reveal("steps", steps)

    def _put_map(self, plot: str, box: Box, name: str) -> None:
        run, style = self.case.runs[name], _STYLES[name]
        contours = EvenContours(run.objective, -113, 12, 12)

        def path(d: Reading) -> Iterator[Shape]:
            places = run.points[: landed(d.taken) + 1]
            yield Line("path", places, 6 if name == "adam" else 4, colour=style.colour)
            yield Dots("visited", places, 11, style.marker, colour=style.colour)
            yield from Runner(run, style=style).ball(d.taken, d.view)

        self.add_plot(plot, box, _VALLEY, hidden=True)
        self.put(f"{plot}.ground", lambda d: contours.shapes(d[plot], 0.6), depth=BACK)
        self.put(f"{plot}.path", path, depth=BALL)
        self.put(f"{plot}.axes", Axes("axes", Maths("x"), Maths("y"), grid=False), depth=BACK)

    def _key(self, name: str, at: Point, d: Reading, *, length: bool = False) -> Iterator[Shape]:
        lr, term = (BOLD * self.case.lr, "adagrad") if name == "bold" else (self.case.lr, name)
        parts: list[Content] = [
            Term(f"adam.{term}"),
            Phrase("adam.key", lr=lr),
            Numeral(count := landed(d.taken)),
        ]
        if length and count:
            parts += (
                Phrase("adam.length"),
                Numeral(self.case.lr * self.case.steps(name)[count - 1, 0], decimals=2),
            )
        return side_by_side(parts, at, size=42, prefix=name, colour=_STYLES[name].colour)

    def _slope(
        self, name: str, box: Box, reach: float, d: Reading, measured: Sequence[int]
    ) -> Iterator[Shape]:
        """The box's diagonal as the slope from 0 to `reach`, with a run's hops and footprints."""
        style, xs, count = _STYLES[name], self.case.runs[name].points[:, 0], landed(d.taken)

        def on(x: float) -> Point:
            return between((box.left, box.top), (box.right, box.bottom), x / reach)

        def hop(step: float) -> Point:
            i = min(int(step), LAST - 1)
            (x, y), part = on(xs[i] + (step - i) * (xs[i + 1] - xs[i])), step - i
            return x, y - min(1.6 * (xs[i + 1] - xs[i]) / reach * box.width, 260) * part * (1 - part)

        yield from self._key(name, (box.left, box.top - (130 if measured else 70)), d, length=reach > 50)
        yield Line("slope", (on(0), on(reach)), 6, colour="curve")
        for x in range(0, int(reach) + 1, 20 if reach > 50 else 5):
            tick = Maths("x = {x}", x=x) if x == 0 else Numeral(x)
            yield Text(f"{name} {x}", tick, on(x), 34, 0.5, offset=(0, 56), colour="muted")
        if d.taken:
            arcs = [hop(step) for step in np.linspace(0, d.taken, 12 * count + 13).tolist()]
            yield Line("hops", np.array(arcs), 4, colour=style.colour)
        for i, gap in enumerate(np.diff(xs)[:count].tolist()):
            size = float(np.clip(0.7 * gap / reach * box.width, 6, 26))
            yield Dot("footprint", on(xs[i]), size, style.marker, colour=style.colour)
            if i + 1 in measured:
                length = (
                    Maths("eta")
                    if abs(gap / self.case.lr - 1) < 1e-4
                    else Maths("{n} eta", n=round(gap / self.case.lr, 2))
                )
                yield Text(
                    f"{name} hop {i}", length, hop(i + 0.5), 44, 0.4, offset=(0, -22), colour=style.colour
                )
        yield Dot("ball", hop(d.taken), 42, style.marker, colour=style.colour)

    def _opening(self, d: Reading) -> Iterator[Shape]:
        """Adagrad close up, until the dial `raised` draws back to hold the whole run."""
        reach = 1.06 * np.interp(d.raised, (0, 1), self.case.runs["adagrad"].points[[OPENING, LAST], 0])
        box = _MAP._replace(top=340).towards(_MAP._replace(top=300, bottom=420), d.raised)
        return self._slope("adagrad", box, float(reach), d, () if d.raised else (1, 2, 4, 9, OPENING))

    def _chart(self, d: Reading) -> Iterator[Shape]:
        """The length of each of Adagrad's steps."""
        if count := landed(d.taken):
            lengths, style = self.case.steps("adagrad")[:count, 0], STYLES["adagrad"]
            yield Line("steps", np.column_stack([np.arange(1, count + 1), lengths]), 7, colour=style.colour)
            yield Dot("latest", (count, float(lengths[-1])), 24, style.marker, colour=style.colour)
            parts = Phrase("adam.step_is"), Numeral(lengths[-1], decimals=2), Maths("eta")
            yield from side_by_side(parts, (LAST, 0.3), 1, size=48, colour=style.colour)

    def _store(self, d: Reading) -> Iterator[Shape]:
        """The fading total of squares, in the outline of one g², which the dial `flat` makes a bar."""
        box, beta, part = _outline(d), self.case.beta, d.count % 1
        # At each count the old cells shrink, and a new one arrives.
        old = shares(beta, int(d.count)) * beta ** ease(part, 0, 0.4)
        cells = np.append(old, (1 - beta) * ease(part, 0.45, 0.85))
        cells *= 1 + (d.corrected and d.corrected * (1 / cells.sum() - 1))
        edges, newest = np.append(0, cells.cumsum()).tolist(), len(cells) - (1 if part else 2)
        yield Area("filled", _part(box, 0, edges[-1]), colour="slope", opacity=0.3)
        if newest >= 0:
            yield Area(
                "newest",
                _part(box, edges[newest], edges[newest + 1]),
                colour="slope",
                opacity=0.25 * (1 - d.corrected),
            )
        for index, width in enumerate((box.width * cells).tolist()):
            x = box.left + box.width * edges[index + 1]
            if width > 3 and d.corrected < 1:
                yield Line(
                    "edge",
                    ((x, box.top), (x, box.bottom)),
                    2,
                    colour="slope",
                    opacity=min(width / 60, 1) * (1 - d.corrected),
                )
            if d.count <= EARLY and width > 100 and not d.corrected and not 0.05 < part < 0.55:
                share = Numeral((1 - beta) * beta ** max(_held(d.count) - 1 - index, 0), 2)
                yield Text(f"share {index}", share, (x - width / 2, box.centre[1]), 38, 0.5, middle=True)
        yield Line("whole", box.outline(), 3, dashed=True, colour="slope")
        yield Text("whole", Phrase("adam.one_square"), (box.right, box.bottom + 54), 42, 1, colour="slope")

    def _counter(self, d: Reading) -> Iterator[Shape]:
        box, filled = _outline(d), round(1 - self.case.beta ** _held(d.count), 6)
        yield from side_by_side(
            (Phrase("adam.steady"), Numeral(_held(d.count))), (box.right, 366), 1, size=46
        )
        parts: list[Content] = [Maths("s ="), Numeral(filled, 3), Maths("g^2")]
        if d.corrected:
            parts = [Maths(_DIVIDED, filled=filled)]
        yield from side_by_side(parts, (box.left, 366), size=64, prefix="s", colour="slope")
        at = box.left, box.bottom + 54
        if d.corrected:
            yield Line("was", _part(box, 0, filled), 5, colour="muted")
            yield Text("was", Phrase("adam.before"), at, 40, colour="muted")
        else:
            yield Text("cells", Phrase("adam.cells"), at, 40, colour="slope")

    def _stride(self, d: Reading) -> Iterator[Shape]:
        """The step on the steady slope as a bar, against a full step."""
        box, colour = Box(186, 800, 646, 870), STYLES["rmsprop"].colour
        filled = 1 - self.case.beta ** max(_held(d.count), 1)
        rule = Maths(
            "eta thin abs(g) slash sqrt(s) = eta slash sqrt({s:3}) approx {n:3} thin eta",
            s=filled,
            n=filled**-0.5,
        )
        if d.corrected or d.count == LAST:
            rule = Maths(f"eta thin abs(g) slash sqrt({'hat(s)' if d.corrected else 's'}) = eta")
        yield from side_by_side(
            (Phrase("adam.step_is"), rule), (box.left, box.top - 26), size=52, colour=colour
        )
        yield Area(
            "step", _part(box, 0, (filled + d.corrected * (1 - filled)) ** -0.5), colour=colour, opacity=0.7
        )
        if d.corrected:
            was = _part(box, 0, filled**-0.5)
            yield Line("was", was, 3, colour="muted")
            at = float(was[:, 0].max()), box.bottom + 46
            yield Text("was", Phrase("adam.before"), at, 38, 1, colour="muted", opacity=d.corrected)
        yield Line("full", box.outline(), 4, dashed=True)
        yield Text("full", Phrase("adam.full_step"), (box.left, box.bottom + 46), 38)

    def _tiles(self, d: Reading) -> Iterator[Shape]:
        if count := landed(d.taken):
            yield from tiled_square((1530, 850), 28, count)
            parts = Maths("sqrt(s) ="), Numeral(count**0.5, decimals=1)
            yield from side_by_side(parts, (1530, 910), size=46, colour="slope")

    def _gradients(self, i: int, d: Reading) -> Iterator[Shape]:
        name, window = Phrase("adam.gradients", variable="xy"[i]), d.view.window
        root = float(self.case.averages[1][i])
        yield Text("name", name, (window.left, window.top), 42, offset=(0, -22), colour="slope")
        yield Line("zero", ((RECENT, 0), (LAST + 1, 0)), 2, faint=True, colour="muted")
        gradients = self.case.runs["corrected"].gradients[RECENT : landed(d.taken), i]
        for step, g in enumerate(gradients.tolist(), RECENT + 1):
            bar = Window(step - 0.36, step + 0.36, 0, g).outline()
            yield Area("g", bar, colour="slope", opacity=0.7 * (1 - d.paled))
            yield Area("grey", bar, colour="muted", opacity=0.25 * d.paled)
        for level in (root, -root):
            yield Line("root", ((RECENT, level), (LAST + 1, level)), 3, dashed=True)
        yield from _level("sqrt(hat(s))", root)


def _outline(d: Reading) -> Box:
    bottom = float(np.interp(d.flat, (1, 2), (780, 600)))
    return Box(690, 310, 1230, 850).towards(Box(186, 400, 1734, bottom), min(d.flat, 1))


def _held(count: float) -> int:
    """The numbers change as the newest cell arrives."""
    return int(count + 0.45)


def _step_bar(symbol: str, box: Box, length: float, colour: str, size: float) -> Iterator[Shape]:
    yield Area("step", _part(box, 0, length), colour=colour, opacity=0.85)
    yield Line("full", box.outline(), 3, dashed=True, colour=colour)
    parts = Phrase("adam.step_along", variable=symbol), Numeral(length, decimals=2), Maths("eta")
    yield from side_by_side(parts, (box.left, box.top - 16), size=size, prefix=symbol, colour=colour)


def _part(box: Box, start: float, end: float) -> Array:
    return box._replace(left=box.left + start * box.width, right=box.left + end * box.width).outline()


def _level(symbol: str, value: float, colour: str = "ink") -> Iterator[Shape]:
    """A symbol and its value, to the right of a plot at that height."""
    parts, at = (Maths(f"{symbol} ="), Numeral(value, 2)), (LAST + 0.8, value)
    return side_by_side(parts, at, size=40, offset=(14, 12), prefix=symbol, colour=colour)
