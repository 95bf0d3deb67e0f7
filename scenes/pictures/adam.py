"""Adagrad, RMSProp and Adam in a valley with a steady slope, and the averages that set their steps."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from gd_core import Trace, descend
from gd_core.frames import STYLES, EvenContours, Runner, landed
from gd_core.frames.shapes import FORMULA, Area, Arrow, Axes, Dot, Dots, Line, Shape, Text, between, ease
from gd_core.frames.text import Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Point, Window
from gd_core.optimizers import Adam
from gd_video import Board
from gd_video.picture import (
    BACK,
    BALL,
    Move,
    Reading,
    grow,
    layout,
    side_by_side,
    take_steps,
    tiled_square,
)

#: Counts of steps: those shown one by one, those that show the correction, those before the bars, and all.
EARLY, SOON, RECENT, LAST = 4, 10, 80, 100
OWN = STYLES["adam"].colour
_STYLES = {**STYLES, "averaged": STYLES["adam"]}
_MAP, _CHART = Box(186, 200, 1790, 450), Box(186, 580, 1040, 880)
_COLUMNS = Box(186, 610, 740, 880), Box(1066, 610, 1620, 880)


@dataclass(frozen=True)
class _Uncorrected(Adam):
    """Adam's two averages, without bias correction."""

    equations = (*Adam.equations[:2], "x ← x − ηm/(√s + ε)")


@dataclass(frozen=True)
class Repairs:
    """Three optimisers at one rate. RMSProp's squares and Adam's gradients both fade by `beta`."""

    loss: str
    start: Point
    lr: float
    beta: float
    beta2: float

    @cached_property
    def runs(self) -> dict[str, Trace]:
        run = partial(descend, self.loss, self.start, self.lr, LAST)
        return {
            "adagrad": run(optimizer="adagrad"),
            "rmsprop": run(optimizer="rmsprop", beta=self.beta),
            "averaged": run(optimizer=_Uncorrected(self.beta, self.beta)),
            "adam": run(optimizer=Adam(self.beta, self.beta2)),
        }

    def steps(self, name: str) -> Array:
        """The length of each step along x and y, in units of η."""
        lengths: Array = np.abs(np.diff(self.runs[name].points, axis=0)) / self.lr
        return lengths

    @cached_property
    def averages(self) -> tuple[Array, Array]:
        """Each parameter's m after each of RMSProp's steps, and its last √s."""
        gradients = self.runs["rmsprop"].gradients[:LAST]
        means = [shares(self.beta, t) @ gradients[:t] for t in range(1, LAST + 1)]
        return np.array(means), np.sqrt(shares(self.beta, LAST) @ gradients**2)

    @cached_property
    def uncorrected(self) -> Array:
        """Adam's steps on a steady slope, in units of η, without bias correction."""
        t = np.arange(1, LAST + 1)
        lengths: Array = (1 - self.beta**t) / np.sqrt(1 - self.beta2**t)
        return lengths

    @property
    def goes_as_told(self) -> bool:
        """Whether x's slope is 1, only RMSProp goes on bouncing, and uncorrected steps are too long."""
        x, y = self.runs["rmsprop"].gradients[RECENT:LAST].T
        mean, root = self.averages
        return bool(
            np.allclose(x, 1)
            and (y[1:] * y[:-1] < 0).all()
            and np.allclose(self.steps("rmsprop")[RECENT:], 1, atol=0.05)
            and np.abs(mean[RECENT:, 1]).max() < 0.1 * root[1]
            and self.steps("averaged")[RECENT:, 1].max() < 0.1
            and self.steps("adam")[RECENT:, 1].max() < 0.05
            and 2 < self.uncorrected[0] < self.uncorrected.max() < 7.5
        )


def shares(beta: float, count: int) -> Array:
    """Each term's share of a fading average of so many, the newest last."""
    return (1 - beta) * beta ** np.arange(count - 1.0, -1, -1)


class RepairsBoard(Board):
    """Each run follows the dial NAME_step. The strips of m and s hold `count` steps on the steady slope."""

    def __init__(self, case: Repairs) -> None:
        super().__init__()
        self.case, self.runs = case, (case.runs["adam"],)
        self.add_dials(
            count=0.0, paled=0.0, averaged=0.0, longer=0.0, flat=0.0, corrected=0.0, lanes_step=float(RECENT)
        )
        self.add_dials(**{f"{name}_step": 0.0 for name in case.runs})
        self._put_map("plot", _MAP._replace(bottom=862))
        self.put("plot.axes", Axes("axes", Maths("x"), Maths("y"), grid=False), depth=BACK)
        self.put("plot.recent", self._recent, hidden=True)
        self._put_chart("chart", _CHART, 3.4)
        self.put("tiles", self._tiles, hidden=True)
        self._put_run("adagrad")
        for i, box in enumerate(_COLUMNS):
            top = 1.25 * float(case.averages[1][i])
            window, axes = Window(RECENT + 0.2, LAST + 0.8, -top, top), Axes("axes", Maths("t"), grid=False)
            self.add_plot(f"along{i}", box, window, axes, hidden=True)
            self.put(f"along{i}.bars", partial(self._gradients, i))
        loss = Maths("f(x, y) = " + case.loss.replace("y", " y"))
        self.put(
            "definition", Text("f", loss, (layout.RIGHT, layout.TITLE_BASELINE), FORMULA, 1, colour="muted")
        )

    def run(self, name: str, seconds: float, speeding: float = 1.8, last: int = LAST) -> Move:
        return take_steps(self, last, seconds, f"{name}_step", speeding, _MAP._replace(right=1300))

    def rewind(self, name: str) -> Move:
        return self.to(0.6, **{f"{name}_step": lambda p: float(round(LAST * (1 - p)))})

    def enter(self, name: str, *, chart: bool = True) -> list[Move]:
        """The map with this run alone, over the chart of all the runs so far."""
        self.hide(*(f"plot.{other}" for other in self.case.runs if self.has(f"plot.{other}")), "plot.recent")
        self._put_run(name)
        self.hide("key")
        return [self.fade_in("plot", "key", *["chart"] * chart)]

    def compare_maps(self) -> list[Move]:
        """The run with averaged gradients, over RMSProp's finished one."""
        box = _MAP._replace(top=620, bottom=870)
        self._put_map("bouncing", box, hidden=True)
        self.put("bouncing.axes", Axes("axes", Maths("x"), Maths("y"), grid=False), depth=BACK)
        self.put("bouncing.path", partial(self._path, "rmsprop", "rmsprop_step"), depth=BALL)
        parts, at = (Term("adam.rmsprop"), Phrase("adam.newest_only")), (box.left + 30, box.top - 24)
        key = self.reveal("bouncing_key", side_by_side(parts, at, size=42, colour=STYLES["rmsprop"].colour))
        return [*self.enter("averaged", chart=False), self.fade_in("bouncing"), key]

    def raise_map(self) -> Move:
        return self.to(1.2, plot_box=_MAP)

    def raise_gradients(self, bottom: float) -> Move:
        return self.to(
            1, **{f"along{i}_box": b._replace(top=330, bottom=bottom) for i, b in enumerate(_COLUMNS)}
        )

    def show_downhill(self) -> Move:
        def arrow(d: Reading, share: float) -> Iterator[Shape]:
            start, end = ((part * d.plot.right, -1.0) for part in (0.75, 0.1))
            yield Arrow("downhill", start, between(start, end, share), 7)
            label, at = Phrase("adam.downhill"), between(start, end, 0.5)
            yield Text("downhill", label, at, 46, 0.5, offset=(0, 70), halo=True, opacity=share)

        note = Text("note", Phrase("adam.stretched"), (_MAP.right, _MAP.top - 24), 36, 1, colour="muted")
        self.put("stretched", note)
        return grow(self, "plot.downhill", arrow, 1.6)

    def state(self, name: Phrase, rule: str, kept: float | None = None, *, above_map: bool = False) -> Move:
        maths = Maths(rule) if kept is None else Maths(rule, kept=kept, rest=1 - kept)
        if above_map:  # The run's name is there already.
            return self.reveal("rule", Text("rule", maths, (_MAP.right, _MAP.top - 24), 50, 1))
        return self.reveal("rule", side_by_side((name, maths), (960, 215), 0.5, size=56))

    def list_rules(self, rules: dict[str, str]) -> Move:
        lines = []
        for row, (name, rule) in enumerate(rules.items()):
            y = 610 + 94 * row
            lines.append(Text(name, Phrase(f"adam.{name}"), (_MAP.left, y), 46, colour=OWN))
            lines.append(Text(f"{name} rule", Maths(rule), (830, y), 52))
        return self.reveal("rules", lines)

    def show_memory(self) -> Move:
        """The fading total of squares, in the outline of one g², which the dial `flat` makes a strip."""

        def store(d: Reading) -> Iterator[Shape]:
            bottom = float(np.interp(d.flat, (1, 2), (780, 600)))
            box = Box(648, 330, 1188, 870).towards(Box(186, 400, 1650, bottom), min(d.flat, 1))
            beta = self.case.beta
            shown = d["fade:counter"]
            parts = Maths("s ="), Numeral(1 - beta ** _held(d.count), decimals=2), Maths("g^2")
            yield from side_by_side(parts, (186, 366), size=64, colour="slope", opacity=shown)
            yield from _strip(box, beta, d.count, "g^2", numbered=True)
            yield Text("cells", Phrase("adam.cells"), (186, bottom + 56), 40, colour="slope", opacity=shown)

        self.put("counter", partial(_counter, (1650, 366), 1), hidden=True)
        self.put("store", store, hidden=True)
        return self.fade_in("store")

    def show_rmsprops_step(self) -> Move:
        def stride(d: Reading) -> Iterator[Shape]:
            length, colour = (
                float(self.case.steps("rmsprop")[_held(d.count) - 1, 0]),
                STYLES["rmsprop"].colour,
            )
            return _stride(Maths("eta thin g slash sqrt(s) ="), length, 640, colour)

        return self.reveal("stride", stride)

    def show_rate(self) -> Move:
        """RMSProp's rate along y, against the stability limit of plain descent there."""
        run, colour = self.case.runs["rmsprop"], STYLES["rmsprop"].colour
        rates = np.abs(np.diff(run.points[:, 1]) / run.gradients[:-1, 1])
        limit, top = 2 / float(run.objective.hessian(*self.case.start)[1][1]), 1.1 * float(rates.max())

        def rate(d: Reading) -> Iterator[Shape]:
            yield Text("name", Phrase("adam.rate"), (0, top), 42, offset=(0, -22), colour=colour)
            yield Line("limit", ((0, limit), (RECENT + 1, limit)), 4, dashed=True, colour="rim")
            yield Text("limit", Phrase("adam.limit"), (RECENT + 1, limit), 42, offset=(20, 12), colour="rim")
            if count := min(landed(d.rmsprop_step), RECENT):
                yield Line(
                    "rate", np.column_stack([np.arange(1, count + 1), rates[:count]]), 7, colour=colour
                )

        axes = Axes("axes", Maths("t"), grid=False, counts=True)
        self.add_plot("rate", _CHART._replace(right=1480), Window(0, RECENT + 1, 0, top), axes, hidden=True)
        self.put("rate.line", rate)
        return self.fade_in("rate")

    def trace_means(self) -> list[Move]:
        """m after each step, as the bars of g turn pale behind it."""

        def mean(i: int, _: Reading, share: float) -> Iterator[Shape]:
            steps = np.arange(RECENT + 1, RECENT + 2 + int(share * (LAST - RECENT - 1)))
            places = np.column_stack([steps, self.case.averages[0][steps - 1, i]])
            yield Line("mean", places, 6, colour=OWN)
            yield Dots("means", places, 18, STYLES["adam"].marker, colour=OWN)
            # Along x it shares its height with √s.
            yield from _level("m", float(places[-1, 1]), 14 if i else 62, colour=OWN)

        return [
            self.to(3.8, paled=lambda p: ease(p, 0, 0.15)),
            *(grow(self, f"along{i}.mean", partial(mean, i), 3.8, BALL) for i in (0, 1)),
        ]

    def show_steps(self) -> Move:
        """Each parameter's step in an outline of η: RMSProp's, until the dial `averaged` puts m for g."""
        newest, (mean, root) = self.case.steps("rmsprop")[-1], self.case.averages

        def steps(d: Reading) -> Iterator[Shape]:
            lengths = (newest + d.averaged * (np.abs(mean[-1]) / root - newest)).tolist()
            colour = OWN if d.averaged else STYLES["rmsprop"].colour
            for symbol, column, length in zip("xy", _COLUMNS, lengths, strict=True):
                yield from _step_bar(symbol, column._replace(top=865, bottom=925), length, colour, 48)

        return self.reveal("steps", steps)

    def show_both_averages(self) -> Move:
        """The dial `longer` lengthens the memory of s, and `corrected` stretches both strips to the full."""

        def store(d: Reading) -> Iterator[Shape]:
            first, second = self.case.beta, self.case.beta2
            betas = first, round(1 - (1 - first) * ((1 - second) / (1 - first)) ** d.longer, 3)
            for i, (symbol, whole, beta) in enumerate(zip("ms", ("g", "g^2"), betas, strict=True)):
                loose = Box(186, 350 + 310 * i, 1650, 540 + 310 * i)
                box = loose.towards(Box(186, 330 + 210 * i, 1650, 440 + 210 * i), d.longer)
                colour, empty, y = "slope" if i else OWN, beta ** _held(d.count), box.top - 20
                name = Maths(f"hat({symbol}) =" if d.corrected else f"{symbol} =")
                parts = name, Numeral(1 - empty * (1 - d.corrected), decimals=3), Maths(whole)
                yield from side_by_side(parts, (box.left, y), size=50, prefix=symbol, colour=colour)
                kept = Phrase("adam.keeps"), Maths(f"beta_{i + 1} ="), Numeral(beta)
                yield from side_by_side(kept, (box.right, y), 1, size=44, prefix=f"{symbol} kept")
                yield from _strip(box, beta, d.count, whole, d.corrected, colour)
                gap = Phrase("adam.still_empty"), Maths(f"beta_{i + 1}^t ="), Numeral(empty, decimals=3)
                at, shown = (box.right - 24, box.centre[1] + 14), 1 - ease(d.corrected, 0, 0.08)
                yield from side_by_side(gap, at, 1, size=44, prefix=f"{symbol} gap", opacity=shown)

        self.turn(count=0.0)
        self.put("counter", partial(_counter, (960, 215), 0.5), hidden=True)
        self.put("store", store, hidden=True)
        return self.fade_in("store", "counter")

    def show_adams_step(self) -> Move:
        def stride(d: Reading) -> Iterator[Shape]:
            filled = (
                1 - beta ** _held(d.count) * (1 - d.corrected) for beta in (self.case.beta, self.case.beta2)
            )
            m, s = filled
            rule = "eta thin hat(m) slash sqrt(hat(s)) =" if d.corrected else "eta thin m slash sqrt(s) ="
            worked = (
                Maths("eta dot {m:3} slash sqrt({s:3}) approx", m=round(m, 6), s=round(s, 6))
                if d.count == 1
                else None
            )
            yield from _stride(Maths(rule), m / s**0.5, 220, OWN, worked)
            if d.corrected:
                was = float(self.case.uncorrected[SOON - 1])
                box, label = Box(186, 800, 186 + 220 * was, 870), Phrase("adam.before", t=SOON, length=was)
                yield Line("was", box.outline(), 3, colour="muted")
                yield Text("was", label, (box.right, box.bottom + 46), 40, 1, colour="muted")

        return self.reveal("stride", stride)

    def show_lanes(self) -> Move:
        """The last steps of the three runs at one scale, each with its newest step's two lengths."""

        def lengths(name: str, box: Box, d: Reading) -> Iterator[Shape]:
            for i, length in enumerate(self.case.steps(name)[landed(d.lanes_step) - 1].tolist()):
                bar = Box(1390, box.top + 30 + 100 * i, 1810, box.top + 64 + 100 * i)
                yield from _step_bar("xy"[i], bar, length, STYLES[name].colour, 40)

        for i, name in enumerate(("adagrad", "rmsprop", "adam")):
            box, x = (
                Box(110, 260 + 250 * i, 1330, 426 + 250 * i),
                float(self.case.runs[name].points[RECENT, 0]),
            )
            window = Window(x - (LAST - RECENT + 2) * self.case.lr, x + 1, -0.9, 0.9)
            contours = EvenContours(self.runs[0].objective, window.left, 2, 14)
            self.add_plot(f"lane{i}", box, window, hidden=True)
            self.put(
                f"lane{i}.ground", list(contours.shapes(self.read(f"lane{i}").view.window, 0.6)), depth=BACK
            )
            self.put(f"lane{i}.path", partial(self._path, name, "lanes_step", first=RECENT), depth=BALL)
            parts = Term(f"adam.{name}"), Phrase(f"adam.{name}_does")
            at, colour = (box.left, box.top - 18), STYLES[name].colour
            self.put(f"lanes.{name}", side_by_side(parts, at, size=44, colour=colour))
            self.put(f"lanes.{name}_step", partial(lengths, name, box))
        which = Phrase("adam.last_steps", first=RECENT + 1, last=LAST)
        self.put("lanes.which", Text("which", which, (110, 176), 38, colour="muted"))
        self.hide("lanes")
        return self.fade_in("lanes", "lane0", "lane1", "lane2")

    def _put_map(self, plot: str, box: Box, *, hidden: bool = False) -> None:
        far, high = self.case.start
        contours = EvenContours(self.runs[0].objective, 0, far / 14, 17)
        self.add_plot(plot, box, Window(0, 1.03 * far, -1.25 * high, 1.25 * high), hidden=hidden)
        self.put(f"{plot}.ground", lambda d: contours.shapes(d[plot], 0.6), depth=BACK)

    def _put_chart(self, plot: str, box: Box, top: float) -> None:
        axes = Axes("axes", Maths("t"), grid=False, counts=True)
        self.add_plot(plot, box, Window(0, LAST + 3, 0, top), axes, hidden=True)
        self.put(f"{plot}.full", Line("full", ((0, 1), (LAST + 3, 1)), 3, dashed=True, colour="muted"))
        self.put(f"{plot}.name", Text("name", Phrase("adam.chart"), (0, top), 40, offset=(0, -22)))

    def _put_run(self, name: str) -> None:
        colour, lengths = _STYLES[name].colour, self.case.steps(name)[:, 0]

        def key(d: Reading) -> Iterator[Shape]:
            parts = (
                Term(f"adam.{name}"),
                Phrase("adam.key", lr=self.case.lr),
                Numeral(landed(d[f"{name}_step"])),
            )
            return side_by_side(parts, (_MAP.left + 30, _MAP.top - 24), colour=colour, size=42)

        def steps(d: Reading) -> Iterator[Shape]:
            if count := landed(d[f"{name}_step"]):
                yield Line(
                    "steps", np.column_stack([np.arange(1, count + 1), lengths[:count]]), 7, colour=colour
                )
                yield Dot(
                    "latest", (count, float(lengths[count - 1])), 24, STYLES[name].marker, colour=colour
                )

        def latest(d: Reading) -> Iterator[Shape]:
            if count := landed(d[f"{name}_step"]):
                parts = Numeral(lengths[count - 1], decimals=2), Maths("eta")
                at = LAST + 3, float(lengths[-1])
                yield from side_by_side(
                    (Term(f"adam.{name}"), *parts), at, offset=(70, 8), size=46, colour=colour
                )

        self.put(f"plot.{name}", partial(self._path, name, f"{name}_step"), depth=BALL)
        if name in ("adagrad", "rmsprop"):
            self.put(f"chart.{name}", steps)
            self.put(f"chart.{name}_latest", latest)
        self.put("key", key)

    def _path(self, name: str, dial: str, d: Reading, first: int = 0) -> Iterator[Shape]:
        run, style = self.case.runs[name], _STYLES[name]
        places = run.points[first : landed(d[dial]) + 1]
        yield Line("path", places, 4, colour=style.colour)
        yield Dots("visited", places, 11, style.marker, colour=style.colour)
        yield from Runner(run, style=style).ball(d[dial], d.view)

    def _recent(self, _: Reading) -> Iterator[Shape]:
        """A frame round the steps whose gradients are drawn as bars."""
        right, left = self.case.runs["rmsprop"].points[[RECENT, LAST], 0].tolist()
        yield Line("frame", Window(left - 2, right + 0.5, -1.2, 1.2).outline(), 4, colour="slope")

    def _tiles(self, d: Reading) -> Iterator[Shape]:
        if count := landed(d.adagrad_step):
            yield from tiled_square((1530, 850), 28, count)
            parts = Maths("sqrt(s) ="), Numeral(count**0.5, decimals=1)
            yield from side_by_side(parts, (1530, 910), size=46, colour="slope")

    def _bars(self, i: int, d: Reading) -> list[tuple[int, float]]:
        gradients = self.case.runs["rmsprop"].gradients[RECENT : landed(d.rmsprop_step), i]
        return list(enumerate(gradients.tolist(), RECENT + 1))

    def _gradients(self, i: int, d: Reading) -> Iterator[Shape]:
        name, window = Phrase("adam.gradients", variable="xy"[i]), d.view.window
        root = float(self.case.averages[1][i])
        yield Text("name", name, (window.left, window.top), 42, offset=(0, -22), colour="slope")
        yield Line("zero", ((RECENT, 0), (LAST + 1, 0)), 2, faint=True, colour="muted")
        for step, g in self._bars(i, d):
            yield Area("g", _bar(step, g), colour="slope", opacity=0.7 - 0.42 * d.paled)
        yield Line("root", ((RECENT, root), (LAST + 1, root)), 4, dashed=True)
        yield from _level("sqrt(s)", root, 8)


def _strip(
    box: Box,
    beta: float,
    count: float,
    whole: str,
    stretched: float = 0,
    colour: str = "slope",
    *,
    numbered: bool = False,
) -> Iterator[Shape]:
    """A fading average, with a cell for each step. At each count the old shrink, and a new one arrives."""
    part = count % 1
    cells = np.append(
        shares(beta, int(count)) * beta ** ease(part, 0, 0.4), (1 - beta) * ease(part, 0.45, 0.85)
    )
    cells *= 1 + (stretched and stretched * (1 / cells.sum() - 1))
    edges = np.append(0, cells.cumsum()).tolist()
    newest = len(cells) - (1 if part else 2)
    yield Area("filled", _part(box, 0, edges[-1]), colour=colour, opacity=0.45)
    if newest >= 0:
        yield Area("newest", _part(box, edges[newest], edges[newest + 1]), colour=colour, opacity=0.35)
    for index, width in enumerate((box.width * cells).tolist()):
        x = box.left + box.width * edges[index + 1]
        if width > 0.01:
            yield Line("edge", ((x, box.top), (x, box.bottom)), 2, colour=colour)
        if numbered and count <= EARLY and width > 100:
            share = Numeral((1 - beta) * beta ** max(int(count + 0.8) - 1 - index, 0), 2)
            yield Text(f"share {index}", share, (x - width / 2, box.centre[1]), 36, 0.5, middle=True)
    yield Line("whole", box.outline(), 3, dashed=True, colour=colour)
    yield Text(whole, Maths(whole), (box.right + 24, box.centre[1]), 56, middle=True, colour=colour)


def _counter(at: Point, align: float, d: Reading) -> Iterator[Shape]:
    return side_by_side((Phrase("adam.steady"), Numeral(_held(d.count))), at, align, size=46)


def _held(count: float) -> int:
    """The numbers change as the newest cell arrives."""
    return int(count + 0.45)


def _step_bar(symbol: str, box: Box, length: float, colour: str, size: float) -> Iterator[Shape]:
    yield Area("step", _part(box, 0, length), colour=colour, opacity=0.85)
    yield Line("full", box.outline(), 3, dashed=True, colour=colour)
    parts = Phrase("adam.step_along", variable=symbol), Numeral(length, decimals=2), Maths("eta")
    yield from side_by_side(parts, (box.left, box.top - 16), size=size, prefix=symbol, colour=colour)


def _stride(
    rule: Maths, length: float, unit: float, colour: str, worked: Maths | None = None
) -> Iterator[Shape]:
    """A step on the steady slope as a bar, against a full step of `unit` pixels."""
    box = Box(186, 800, 186 + unit, 870)
    parts = Phrase("adam.step_is"), rule, *filter(None, [worked]), Numeral(length, decimals=2), Maths("eta")
    yield from side_by_side(parts, (box.left, box.top - 26), size=52, colour=colour)
    yield Area("step", _part(box, 0, length), colour=colour, opacity=0.7)
    yield Line("full", box.outline(), 4, dashed=True)
    yield Text("full", Phrase("adam.full_step"), (box.left, box.bottom + 46), 38)


def _bar(step: int, height: float) -> Array:
    return Window(step - 0.36, step + 0.36, 0, height).outline()


def _part(box: Box, start: float, end: float) -> Array:
    return box._replace(left=box.left + start * box.width, right=box.left + end * box.width).outline()


def _level(
    symbol: str, value: float, below: float, colour: str = "ink", opacity: float = 1
) -> Iterator[Shape]:
    """A symbol and its value, to the right of a plot and so many pixels `below` that height."""
    parts, at = (Maths(f"{symbol} ="), Numeral(value, 2)), (LAST + 0.8, value)
    return side_by_side(parts, at, size=40, offset=(14, below), prefix=symbol, colour=colour, opacity=opacity)
