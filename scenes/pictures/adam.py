"""Adagrad, RMSProp and Adam in a valley with a steady slope, and the averages that set their steps."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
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

#: Counts of steps: those shown one by one, those before the bars, and all.
EARLY, RECENT, LAST = 4, 80, 100
DIVIDED = "hat(s) = {filled} thin g^2 slash {filled} = g^2"
OWN = STYLES["adam"].colour
_STYLES = {**STYLES, "corrected": STYLES["rmsprop"]}
_MAP, _CHART = Box(186, 200, 1790, 450), Box(186, 590, 1790, 880)
# The whole valley. The chart has the same width, so that steps of η lie under their places.
_VALLEY = Window(-2, 113, -1.15, 1.15)
_COLUMNS = Box(186, 610, 740, 880), Box(1066, 610, 1620, 880)


@dataclass(frozen=True)
class Repairs:
    """Adagrad, and the run after each repair. All have one rate, and every average fades by `beta`."""

    loss: str
    start: Point
    lr: float
    beta: float

    @cached_property
    def runs(self) -> dict[str, Trace]:
        run = partial(descend, self.loss, self.start, self.lr, LAST)
        return {
            "adagrad": run(optimizer="adagrad"),
            "rmsprop": run(optimizer="rmsprop", beta=self.beta),
            "corrected": run(optimizer=Adam(0, self.beta)),
            "adam": run(optimizer=Adam(self.beta, self.beta)),
        }

    def steps(self, name: str) -> Array:
        """The length of each step along x and y, in units of η."""
        lengths: Array = np.abs(np.diff(self.runs[name].points, axis=0)) / self.lr
        return lengths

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
            and (y[1:] * y[:-1] < 0).all()
            and np.allclose(self.steps("corrected")[RECENT:], 1, atol=0.05)
            and np.abs(mean[RECENT:, 1]).max() < 0.1 * root[1]
            and self.steps("adam")[RECENT:, 1].max() < 0.1
        )


def shares(beta: float, count: int) -> Array:
    """Each term's share of a fading average of so many, the newest last."""
    return (1 - beta) * beta ** np.arange(count - 1.0, -1, -1)


class RepairsBoard(Board):
    """Each run follows the dial NAME_step. The bar of s holds `count` steps on the steady slope."""

    def __init__(self, case: Repairs) -> None:
        super().__init__()
        self.case, self.runs = case, (case.runs["adam"],)
        self.add_dials(count=0.0, paled=0.0, averaged=0.0, flat=0.0, corrected=0.0)
        self.add_dials(**{f"{name}_step": 0.0 for name in (*case.runs, "lanes")})
        reach = float(case.runs["adagrad"].points[-1, 0])
        self._put_map(
            "plot", _MAP._replace(bottom=862), replace(_VALLEY, left=-1, right=1.15 * reach), hidden=False
        )
        self.put("plot.axes", Axes("axes", Maths("x"), Maths("y"), grid=False), depth=BACK)
        self.put("plot.recent", self._recent, hidden=True)
        axes = Axes("axes", Maths("t"), grid=False, counts=True)
        self.add_plot(
            "chart", _CHART._replace(right=1380), replace(_VALLEY, bottom=0, top=1.15), axes, hidden=True
        )
        self.put("chart.full", Line("full", ((0, 1), (LAST, 1)), 3, dashed=True, colour="muted"))
        self.put(
            "chart.name",
            lambda d: [Text("name", Phrase("adam.chart"), (0, d.view.window.top), 40, offset=(0, -26))],
        )
        for name in ("tiles", "store", "counter", "gap", "stride"):
            self.put(name, getattr(self, f"_{name}"), hidden=True)
        self._put_run("adagrad")
        for i, box in enumerate(_COLUMNS):
            top = 1.45 * float(case.averages[1][i])
            window, axes = Window(RECENT + 0.2, LAST + 0.8, -top, top), Axes("axes", Maths("t"), grid=False)
            self.add_plot(f"along{i}", box, window, axes, hidden=True)
            self.put(f"along{i}.bars", partial(self._gradients, i))
        loss = Maths("f(x, y) = " + case.loss.replace("y", " y"))
        self.put(
            "definition", Text("f", loss, (layout.RIGHT, layout.TITLE_BASELINE), FORMULA, 1, colour="muted")
        )

    def run(self, name: str, seconds: float, speeding: float = 1.8) -> Move:
        return take_steps(
            self,
            LAST,
            seconds,
            f"{name}_step",
            speeding,
            _MAP._replace(right=1300) if name == "adam" else _MAP,
        )

    def rewind(self, name: str) -> Move:
        return self.to(0.6, **{f"{name}_step": lambda p: float(round(LAST * (1 - p)))})

    def enter(self, name: str) -> list[Move]:
        """This run takes the last one's place on the map."""
        self.hide(*(f"plot.{other}" for other in self.case.runs if self.has(f"plot.{other}")), "plot.recent")
        if name == "corrected":
            self.hide("chart.rmsprop")
            self.put("chart.was", Line("was", self._lengths("rmsprop"), 4, dashed=True, colour="muted"))
            at = 2, float(self._lengths("rmsprop")[1, 1])
            self.put(
                "chart.before", Text("was", Phrase("adam.before"), at, 40, offset=(24, 0), colour="muted")
            )
        self._put_run(name)
        self.hide("key")
        return [self.fade_in("key")]

    def place_map(self, bottom: float) -> Move:
        return self.to(1, plot_box=_MAP._replace(bottom=bottom))

    def widen(self) -> list[Move]:
        """Make room for RMSProp's run, and for its long first step."""
        first = float(self._lengths("rmsprop")[0, 1])
        return [
            self.to(1.4, plot=replace(_VALLEY, bottom=-0.85 * first, top=0.85 * first)),
            self.to(1.4, chart_box=_CHART, chart=replace(_VALLEY, bottom=0, top=1.15 * first)),
        ]

    def narrow(self) -> Move:
        return self.to(1, plot=_VALLEY)

    def mark_first_step(self) -> list[Move]:
        start, end = map(point, self.case.runs["rmsprop"].points[:2])
        top = point(self._lengths("rmsprop")[0])

        def hop(_: Reading, share: float) -> Iterator[Shape]:
            yield Arrow("first", start, between(start, end, share), 9)

        def spike(_: Reading, share: float) -> Iterator[Shape]:
            yield Arrow("first", (1, 0), (1, share * top[1]), 9)
            yield Text("first", Phrase("adam.first", ratio=top[1]), top, 52, offset=(36, 30), opacity=share)

        return [grow(self, "plot.first", hop, 2.2, NOTES), grow(self, "chart.first", spike, 2.2, NOTES)]

    def keep_zigzag(self) -> Move:
        colour = STYLES["rmsprop"].colour
        self.put("plot.was", Line("was", self.case.runs["corrected"].points, 3, colour=colour, opacity=0.55))
        at = _MAP.right, _MAP.top - 24
        return self.reveal("was", Text("was", Phrase("adam.without_m"), at, 40, 1, colour=colour))

    def raise_gradients(self, bottom: float) -> Move:
        return self.to(
            1, **{f"along{i}_box": b._replace(top=330, bottom=bottom) for i, b in enumerate(_COLUMNS)}
        )

    def show_downhill(self) -> Move:
        def arrow(d: Reading, share: float) -> Iterator[Shape]:
            start, end = ((part * d.plot.right, -0.6) for part in (0.25, 0.8))
            yield Arrow("downhill", start, between(start, end, share), 7)
            label, at = Phrase("adam.downhill"), between(start, end, 0.5)
            yield Text("downhill", label, at, 46, 0.5, offset=(0, 70), halo=True, opacity=share)
            note, at = Phrase("adam.stretched"), (d.plot.right, d.plot.top)
            yield Text("note", note, at, 36, 1, offset=(-20, 50), halo=True, colour="muted", opacity=share)

        return grow(self, "plot.downhill", arrow, 1.6)

    def state(self, name: Phrase, rule: str = "") -> Move:
        values = {"kept": self.case.beta, "rest": 1 - self.case.beta}
        maths = [Maths(rule, **{key: value for key, value in values.items() if key in rule})] if rule else []
        return self.reveal("rule", side_by_side((name, *maths), (960, 215), 0.5, size=56))

    def work_out(self, row: int, name: str, line: str) -> Move:
        """A line under the bar, with the shares at its present step."""
        empty = round(self.case.beta ** self.dials["count"], 6)
        values = {
            key: value for key, value in (("empty", empty), ("filled", round(1 - empty, 6))) if key in line
        }
        parts = Phrase(name), Maths(line, **values)
        return self.reveal(f"working.line{row}", side_by_side(parts, (_MAP.left, 780 + 100 * row), size=60))

    def list_rule(self, row: int, name: str, rule: str) -> Move:
        y = 240 + 116 * row
        label = Text(name, Phrase(f"adam.{name}"), (_MAP.left, y), 52, colour=OWN)
        return self.reveal(f"rules.{name}", (label, Text("rule", Maths(rule), (940, y), 60)))

    def note_settings(self, usual: Adam) -> Move:
        notes = (
            Phrase("adam.usual", kept=self.case.beta, first=usual.beta, second=usual.beta2),
            Phrase("adam.tiny"),
        )
        lines = [
            Text(f"note{i}", note, (_MAP.left, 830 + 62 * i), 42, colour="muted")
            for i, note in enumerate(notes)
        ]
        return self.reveal("rules.notes", lines)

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

    def show_lanes(self) -> Move:
        """Adagrad, and the two corrected runs, on maps of one scale."""
        for i, name in enumerate(("adagrad", "corrected", "adam")):
            box = Box(110, 210 + 260 * i, 1810, 390 + 260 * i)
            self._put_map(f"lane{i}", box, replace(_VALLEY, right=LAST + 4))
            self.put(f"lane{i}.path", partial(self._path, name, "lanes_step"), depth=BALL)
            parts = Term(f"adam.{name}"), Phrase(f"adam.{name}_does")
            at, colour = (box.left, box.top - 18), _STYLES[name].colour
            self.put(f"lanes.{name}", side_by_side(parts, at, size=44, colour=colour))
        self.hide("lanes")
        return self.fade_in("lanes", "lane0", "lane1", "lane2")

    def _put_map(self, plot: str, box: Box, window: Window, *, hidden: bool = True) -> None:
        contours = EvenContours(self.runs[0].objective, -_VALLEY.right, 6, 24)
        self.add_plot(plot, box, window, hidden=hidden)
        self.put(f"{plot}.ground", lambda d: contours.shapes(d[plot], 0.6), depth=BACK)

    def _lengths(self, name: str) -> Array:
        """Each step's number, with its length along x."""
        return np.column_stack([np.arange(1, LAST + 1), self.case.steps(name)[:, 0]])

    def _put_run(self, name: str) -> None:
        colour, lengths = _STYLES[name].colour, self._lengths(name)

        def key(d: Reading) -> Iterator[Shape]:
            parts = (
                Term(f"adam.{name}"),
                Phrase("adam.key", lr=self.case.lr),
                Numeral(landed(d[f"{name}_step"])),
            )
            return side_by_side(parts, (_MAP.left + 30, _MAP.top - 24), colour=colour, size=42)

        def steps(d: Reading) -> Iterator[Shape]:
            if count := landed(d[f"{name}_step"]):
                yield Line("steps", lengths[:count], 7, colour=colour)
                yield Dot("latest", point(lengths[count - 1]), 24, _STYLES[name].marker, colour=colour)
                parts = Term(f"adam.{name}"), Numeral(lengths[count - 1, 1], decimals=2), Maths("eta")
                yield from side_by_side(
                    parts, point(lengths[-1]), 1, offset=(-26, -17), size=38, colour=colour
                )

        self.put(f"plot.{name}", partial(self._path, name, f"{name}_step"), depth=BALL)
        if name != "adam":
            self.put(f"chart.{name}", steps)
        self.put("key", key)

    def _path(self, name: str, dial: str, d: Reading) -> Iterator[Shape]:
        run, style = self.case.runs[name], _STYLES[name]
        places = run.points[: landed(d[dial]) + 1]
        yield Line("path", places, 6 if name == "adam" else 4, colour=style.colour)
        yield Dots("visited", places, 11, style.marker, colour=style.colour)
        yield from Runner(run, style=style).ball(d[dial], d.view)

    def _recent(self, _: Reading) -> Iterator[Shape]:
        """A frame round the steps whose gradients are drawn as bars."""
        left, right = self.case.runs["corrected"].points[[RECENT, LAST], 0].tolist()
        yield Line("frame", Window(left - 0.5, right + 2, -0.9, 0.9).outline(), 5, colour="slope")

    def _store(self, d: Reading) -> Iterator[Shape]:
        """The fading total of squares, in the outline of one g², which the dial `flat` makes a bar."""
        box, beta, part = _outline(d), self.case.beta, d.count % 1
        # At each count the old cells shrink, and a new one arrives.
        old = shares(beta, int(d.count)) * beta ** ease(part, 0, 0.4)
        cells = np.append(old, (1 - beta) * ease(part, 0.45, 0.85))
        cells *= 1 + (d.corrected and d.corrected * (1 / cells.sum() - 1))
        edges, newest = np.append(0, cells.cumsum()).tolist(), len(cells) - (1 if part else 2)
        yield Area("filled", _part(box, 0, edges[-1]), colour="slope", opacity=0.45)
        if newest >= 0:
            yield Area("newest", _part(box, edges[newest], edges[newest + 1]), colour="slope", opacity=0.35)
        for index, width in enumerate((box.width * cells).tolist()):
            x = box.left + box.width * edges[index + 1]
            if width > 3:
                yield Line(
                    "edge", ((x, box.top), (x, box.bottom)), 2, colour="slope", opacity=min(width / 60, 1)
                )
            if d.count <= EARLY and width > 100 and not d.corrected:
                share = Numeral((1 - beta) * beta ** max(int(d.count + 0.8) - 1 - index, 0), 2)
                yield Text(f"share {index}", share, (x - width / 2, box.centre[1]), 36, 0.5, middle=True)
        yield Line("whole", box.outline(), 3, dashed=True, colour="slope")
        yield Text("whole", Phrase("adam.one_square"), (box.right, box.bottom + 54), 42, 1, colour="slope")

    def _counter(self, d: Reading) -> Iterator[Shape]:
        box, filled = _outline(d), round(1 - self.case.beta ** _held(d.count), 6)
        yield from side_by_side(
            (Phrase("adam.steady"), Numeral(_held(d.count))), (box.right, 366), 1, size=46
        )
        parts: list[Content] = [Maths("s ="), Numeral(filled, 3), Maths("g^2")]
        if d.corrected:
            parts = [Maths(DIVIDED, filled=filled)]
        yield from side_by_side(parts, (box.left, 366), size=64, prefix="s", colour="slope")
        yield Text("cells", Phrase("adam.cells"), (box.left, box.bottom + 54), 40, colour="slope")

    def _gap(self, d: Reading) -> Iterator[Shape]:
        box, beta, t = _outline(d), self.case.beta, _held(d.count)
        parts = (
            Phrase("adam.still_empty"),
            Maths("{kept}^{t} = {empty}", kept=beta, t=t, empty=round(beta**t, 6)),
        )
        at = box.right - 40, box.centre[1] + 16
        return side_by_side(parts, at, 1, size=54, opacity=1 - ease(d.corrected, 0, 0.2))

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
        if count := landed(d.adagrad_step):
            yield from tiled_square((1530, 850), 28, count)
            parts = Maths("sqrt(s) ="), Numeral(count**0.5, decimals=1)
            yield from side_by_side(parts, (1530, 910), size=46, colour="slope")

    def _gradients(self, i: int, d: Reading) -> Iterator[Shape]:
        name, window = Phrase("adam.gradients", variable="xy"[i]), d.view.window
        root = float(self.case.averages[1][i])
        yield Text("name", name, (window.left, window.top), 42, offset=(0, -22), colour="slope")
        yield Line("zero", ((RECENT, 0), (LAST + 1, 0)), 2, faint=True, colour="muted")
        gradients = self.case.runs["corrected"].gradients[RECENT : landed(d.corrected_step), i]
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
