"""A run that is redrawn as its rate or its curve changes, beside a plot of the slope or of the limits."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from gd_core import Trace, descend
from gd_core.frames import Runner, bold_hops, graph
from gd_core.frames.shapes import Area, Arrow, Axes, Dot, Line, Shape, Tangent, Text, between, ease, ramp
from gd_core.frames.text import Content, Maths, Numeral, Phrase, Term
from gd_core.geometry import Box, Window
from gd_video import CurveBoard
from gd_video.picture import (
    BACK,
    BALL,
    STEP,
    TRAIL,
    Move,
    Notation,
    Reading,
    factor_ruler,
    layout,
    side_by_side,
    steadily,
)

_WIDE = Box(186, 182, 1790, 705)
_LEFT, _RIGHT = _WIDE._replace(right=1000), _WIDE._replace(left=1160)
_BAR = Box(186, 822, 1790, 880)
_LAW = Box(330, 825, 1590, 935)
# The lines of the argument, each of which grows out of the one before.
_ARGUMENT = {
    "slope": "slope({slope}) = rim({curvature}) times {distance}",
    "step": "ball({step}) = eta times rim({curvature}) times {distance}",
    "factor": "ball({factor}) = 1 - eta times rim({curvature})",
    "bound": "{converges} quad eta times rim({curvature}) < 2",
    "law": "{converges} quad eta < 2 thin \\/ thin rim({curvature})",
}


def _word(name: str) -> Phrase:
    return Phrase(f"stability.word_{name}")


def _in_words(template: str) -> Maths:
    """A formula whose quantities are written as words of the clip's language."""
    names = "slope", "curvature", "step", "factor", "distance", "converges"
    return Maths(template, **{name: _word(name) for name in names if f"{{{name}}}" in template})


class LimitBoard(CurveBoard):
    """The dials `lr`, `start` and `curvature` choose the run, so every frame is true."""

    def __init__(self, run: Trace, wide: float, narrow: float) -> None:
        # The scales stay as they are while two parabolas are compared, so that narrower looks narrower.
        start = float(run.points[0, 0])
        reach, top = 1.6 * start * _WIDE.width / _LEFT.width, 1.22 * narrow * start**2
        super().__init__(run, window=(-reach, reach, -0.07 * top, top), box=_WIDE, readouts=False)
        self._line = ""
        self.add_dials(lr=run.lr, start=start, curvature=wide, tried=run.lr, span=2.4 / wide)
        self.add_dials(probe=-start / 3, stairs=0.0, stacked=0.0, ruled=0.0, drawn=0.0, named=1.0, worked=0.0)
        self.turn(slope=1.0)
        run_at = lru_cache(maxsize=4)(self._run_at)
        self.derive_run(lambda d: run_at(d.lr, d.start, d.curvature))
        self.derive("f", lambda d: run_at(0, start, d.curvature).objective)
        self.put("plot.ground", lambda d: graph(d.f, d.plot))
        self.put_run("plot", 0, ball=_ball)
        self.put("plot.trail0", _trail, depth=TRAIL)
        self.put("plot.count", _count)
        self.put("plot.ruler", _ruler, depth=STEP)
        self.put("sums", _sums)
        self.put("plot.first", self._first_parabola, depth=BACK + 1, hidden=True)
        self.put("definition", _definition)
        self.put("bar.zones", _zones)
        self.put("bar.rate", _rate)

        window = Window(-0.4 * start, 1.3 * start, -0.25 * narrow * start, 1.45 * narrow * start)
        axes = Axes("axes", Maths("x"), _in_words("{slope} thick f'(x)"))
        self.add_plot("slopes", _RIGHT, window, axes, hidden=True)
        self.put("slopes.line", _slope_line)
        self.put("slopes.stairs", _stairs, depth=STEP)
        window, axes = Window(0, 1.7 * narrow, 0, 2.3 / wide), Axes("axes", up=Maths("eta"), grid=False)
        self.add_plot("map", _RIGHT, window, axes, hidden=True)
        self.put("map.limits", _limits)
        self.put("map.found", _found(wide, narrow), depth=STEP)
        for name, draw in _LATER.items():
            self.put(name, draw, depth=BALL, hidden=True)

    def compose(self) -> None:
        self.put_loss_axes()

    def show_run(self, opacity: float) -> Move:
        return self.fade_in(*self.layers_of(0), opacity=opacity)

    def argue(self, line: str) -> Move:
        """Write the next line of the argument under the plots, in place of the last."""
        before, self._line = self._line, line
        if not before:
            return self.reveal("argument", _argument(line), seconds=0.8)
        self.add_dials(rewritten=0.0)
        was, text = _argument(before), _argument(line)
        self.put("argument", lambda d: [replace(text, was=was, progress=d.rewritten)])
        return self.to(1.4, rewritten=steadily(0, 1))

    def make_room(self) -> Move:
        """Crop the plot to the left of the page, at the same scale."""
        window, share = self.view.window, _LEFT.width / _WIDE.width
        return self.to(
            1.2, plot_box=_LEFT, plot=replace(window, left=share * window.left, right=share * window.right)
        )

    def window_for(self, curvature: float) -> Window:
        top = 1.1 * curvature * self.dials["start"] ** 2
        return replace(self.view.window, bottom=-0.07 * top, top=top)

    def put_valley(self, run: Trace, curvature: float) -> None:
        """A run on a curve that is no parabola, as the plot "valley". It follows the dial `valley_lr`."""
        f, start = run.objective, float(run.points[0, 0])
        floor, height = f.value(0.0), f.value(2 * start) - f.value(0.0)
        window, xs = (
            Window(-2 * start, 2 * start, floor - 0.1 * height, floor + height),
            np.linspace(-2, 2, 81) * start,
        )
        self.add_dials(valley_lr=run.lr)
        self.add_plot("valley", _LEFT, window, Axes("axes", Maths("x"), Phrase("readout.loss")), hidden=True)
        name = Phrase("stability.bottom", c=curvature)
        fit = (
            Line(
                "parabola", np.column_stack([xs, floor + curvature * xs**2 / 2]), 4, dashed=True, colour="rim"
            ),
            Text("name", name, (0, window.top), 40, 0.5, offset=(0, 56), colour="rim"),
        )
        trap = Runner(run).place(run.steps)
        hop = (Arrow("hop", (0, trap[1]), (side * trap[0], trap[1]), 4, colour="muted") for side in (-1, 1))
        label = Text(
            "trap",
            Phrase("stability.trapped", lr=run.lr),
            (0, trap[1]),
            38,
            0.5,
            offset=(0, -20),
            colour="muted",
        )
        self.put("valley.curve", (*graph(f, window), *fit, *hop, label))

        def hops(d: Reading) -> Iterator[Shape]:
            runner = Runner(descend(f, start, d.valley_lr, run.steps))
            yield from bold_hops(runner, run.steps, d.view)
            yield from runner.ball(run.steps, d.view)

        def marks(d: Reading) -> Iterator[Shape]:
            limit = curvature, 2 / curvature
            yield Dot("limit", limit, 30)
            yield Text("name", Phrase("stability.found", limit=limit[1]), limit, 42, offset=(24, -14))
            for key, lr in (("trapped", run.lr), ("settles", run.lr / 2)):
                label, shown = Phrase(f"stability.{key}", lr=lr), ramp(lr - d.valley_lr, -0.1, 0)
                yield Dot(key, (curvature, lr), 24, hollow=True, colour="ball", opacity=shown)
                under, at = lr < limit[1], (curvature, lr)
                yield Text(
                    f"{key}_name", label, at, 38, under, True, (-28 if under else 28, 0), opacity=shown
                )
            yield Dot("run", (curvature, d.valley_lr), 34, colour="ball")

        formula, corner = Notation.of([run], window).definition, (layout.RIGHT, layout.TITLE_BASELINE)
        self.put("formula", Text("formula", formula, corner, 50, 1, colour="curve"), hidden=True)
        self.put("valley.run", hops, depth=BALL)
        self.put("map.valley", marks, depth=BALL, hidden=True)

    def map_up_to(self, curvature: float, lr: float) -> Move:
        return self.to(1.2, map=Window(0, curvature, 0, 1.15 * lr))

    def frame_law(self) -> Move:
        return self.reveal("frame", Line("frame", _LAW.outline(), 4))

    def _run_at(self, lr: float, start: float, curvature: float) -> Trace:
        return descend(f"{curvature / 2:.12f} * x^2", start, lr, self.last)

    def _first_parabola(self, d: Reading) -> Iterator[Shape]:
        yield from (replace(line, opacity=0.4) for line in graph(self.objective, d.plot))
        at = self.on_plot([-1.75 * d.start])
        yield Text("name", Phrase("stability.before"), at, 38, 1, offset=(-10, 44), colour="curve")


def _argument(line: str) -> Text:
    return Text("line", _in_words(_ARGUMENT[line]), _LAW.centre, 60, 0.5, middle=True, fit=_LAW.width - 60)


def _trail(d: Reading) -> Iterator[Shape]:
    """The hops so far, with the start named."""
    runner = Runner(d.runs[0])
    last = _last_inside(d)
    yield from bold_hops(runner, last, d.view)
    if last < d.reached:
        at, beyond = runner.place(last), runner.place(last + 1)
        share = min(
            (d.plot.top - at[1]) / (beyond[1] - at[1]), (d.plot.right + abs(at[0])) / abs(beyond[0] - at[0])
        )
        edge = between(at, beyond, share)
        yield Dot("visited", at, 18, colour="ball")
        yield Arrow("away", at, edge, 7, colour="ball")
        label = Phrase("stability.gone")
        yield Text(
            "gone", label, (0.6 * edge[0], d.plot.top), 44, 0.5, offset=(0, -26), colour="ball", bold=True
        )
    if d.reached:
        label = Phrase("stability.start")
        yield Text("start", label, runner.place(0), 38, offset=(20, 40), colour="ball", halo=True)


def _last_inside(d: Reading) -> int:
    """The last step so far that is on the plot."""
    run = d.runs[0]
    inside = (run.losses < 0.96 * d.plot.top) & (np.abs(run.points[:, 0]) < d.plot.right)
    return int(inside[: d.reached + 1].sum()) - 1


def _is_gone(d: Reading) -> bool:
    return bool(_last_inside(d) < d.reached)


def _ball(d: Reading) -> Iterator[Shape]:
    return iter(()) if _is_gone(d) else Runner(d.runs[0]).ball(d.step, d.view)


def _count(d: Reading) -> Iterator[Shape]:
    if not _is_gone(d):
        label = Phrase("stability.count", steps=d.runs[0].steps)
        yield Text("count", label, (0, d.plot.top), 38, 0.5, offset=(0, -16), colour="ball")


def _definition(d: Reading) -> Iterator[Shape]:
    times = [] if d.curvature == 2 else [Numeral(d.curvature / 2, 3)]
    parts: list[Content] = [Maths("f(x) ="), *times, Maths("x^2")]
    return side_by_side(parts, (layout.RIGHT, layout.TITLE_BASELINE), 1, colour="curve", size=54)


def _curvature(d: Reading) -> Iterator[Shape]:
    parts = _word("curvature"), Numeral(d.curvature, 2)
    return side_by_side(parts, (1120, layout.TITLE_BASELINE), colour="rim", size=50)


def _place_of(d: Reading, lr: float) -> float:
    return float(_BAR.left + _BAR.width * min(lr / d.span, 1))


def _zones(d: Reading) -> Iterator[Shape]:
    """The rates that have been tried, parted at the limit."""
    limit, tried = _place_of(d, 2 / d.curvature), _place_of(d, d.tried)
    for name, left, right in (("converges", _BAR.left, min(limit, tried)), ("diverges", limit, tried)):
        if left < right:
            zone = _BAR._replace(left=left, right=right)
            colour, tint = ("curve", 0.12) if name == "converges" else ("muted", 0.3)
            yield Area(name, zone.outline(), colour=colour, tint=tint)
            label, shown = Phrase(f"stability.zone_{name}"), ease(zone.width, 200, 240)
            yield Text(f"{name}_name", label, zone.centre, 42, 0.5, middle=True, opacity=shown)
    yield Line("frame", _BAR.outline(), 2, colour="muted")
    yield Text("zero", Numeral(0), (_BAR.left, _BAR.bottom + 50), 40, 0.5)
    if limit <= tried:
        yield Line("limit", ((limit, _BAR.top), (limit, _BAR.bottom + 12)), 8)
        parts = Term("stability.limit_name"), Numeral(2 / d.curvature, decimals=2)
        yield from side_by_side(parts, (limit, _BAR.bottom + 54), 0.5, size=42)


def _rate(d: Reading) -> Iterator[Shape]:
    x, y = _place_of(d, d.lr), _BAR.top
    yield Dot("marker", (x, y - 16), 34, "wedge", colour="ball")
    parts = Maths("eta ="), Numeral(d.lr, decimals=2)
    yield from side_by_side(parts, (x + 30, y - 14), colour="ball", size=48)


def _probe(d: Reading) -> Iterator[Shape]:
    at = d.probe, d.f.value(d.probe)
    yield Tangent("tangent", at, d.f.gradient(d.probe)[0])
    yield Dot("probe", at, 28, colour="slope")
    parts, shown = (_word("slope"), Numeral(d.f.gradient(d.probe)[0], 2)), ramp(d.stairs, 0, 0.3)
    yield from side_by_side(parts, at, 1, offset=(-30, -14), colour="slope", opacity=shown)


def _slope_line(d: Reading) -> Iterator[Shape]:
    """The slope at each x, as far as the tangent has slid."""
    xs = np.linspace(d.slopes.left, d.probe, 3)
    points = np.array([(x, d.f.gradient(x)[0]) for x in xs.tolist()])
    at = d.probe, float(points[-1, 1])
    yield Line("zero", ((d.slopes.left, 0), (d.slopes.right, 0)), 2, colour="muted")
    yield Line("slope", points, 7, colour="slope")
    yield Dot("probe", at, 28, colour="slope")
    yield Text(
        "height", Numeral(at[1], 2), at, 44, 0.5, offset=(0, -28), colour="slope", opacity=d.stairs > 0
    )


def _stairs(d: Reading) -> Iterator[Shape]:
    """How much the slope grows for each 1 of x. With the dial `stacked` they join into one triangle."""
    c = d.curvature
    for unit in range(math.ceil(d.stairs)):
        share = min(d.stairs - unit, 1)
        x, y, shown = unit + 1 + d.stacked * (d.start - unit - 1), unit * c, ease(share, 0.6, 1)
        tread, gap = y * (1 - d.stacked), 0.1 * c * d.stacked
        yield Line("across", ((unit + gap / c, tread), (unit + ramp(share, 0, 0.5), tread)), 5)
        if risen := ramp(share, 0.5, 1):
            yield Line("up", ((x, y + gap), (x, y + gap + (c - gap) * risen)), 8, colour="rim")
        named = ease(d.stacked, 0.9, 1) if unit else shown
        yield Text(f"one{unit}", Numeral(1), (unit + 0.5, tread), 36, 0.5, offset=(0, 38), opacity=named)
        at = x, y + c / 2
        yield Text(f"rise{unit}", Numeral(c, 2), at, 42, offset=(16, 18), colour="rim", opacity=shown)


def _term(d: Reading) -> Iterator[Shape]:
    parts, at = (
        (Term("stability.term"), Maths("f''(x) ="), Numeral(d.curvature, 2)),
        (d.slopes.left, d.slopes.top),
    )
    return side_by_side(parts, at, colour="rim", size=44, offset=(20, 40))


def _ruler(d: Reading) -> Iterator[Shape]:
    runner = Runner(d.runs[0])
    return factor_ruler(d.view, runner.place(0), (0, 0), runner.place(1)[0], d.ruled)


def _length(d: Reading) -> Iterator[Shape]:
    parts = Numeral(round(d.lr, 2) * d.curvature, 3), _in_words("times {distance}")
    return side_by_side(
        parts, (0, d.f.value(d.start)), 0.5, size=44, offset=(0, 50), colour="ball", halo=True
    )


def _sums(d: Reading) -> Iterator[Shape]:
    """The first step in numbers, down to the line `worked`. They follow from the rate as it is written."""
    lr, c, slope, times, is_ = round(d.lr, 2), d.curvature, d.curvature * d.start, Maths("times"), Maths("=")
    rows: list[tuple[Content | None, list[Content | float], str]] = [
        (Maths("eta"), [lr], "ink"),
        (_word("slope"), [c, times, d.start, is_, slope], "slope"),
        (_word("step"), [lr, times, slope, is_, lr * slope], "ball"),
        (None, [lr * c, _in_words("times {distance}")], "ball"),
        (_word("factor"), [1.0, Maths("-"), lr * c, is_, 1 - lr * c], "ball"),
    ]
    for row, (name, terms, colour) in enumerate(rows):
        at, shown = (1350, 250 + 100 * row), ramp(d.worked, row, row + 1)
        parts = [is_, *(Numeral(term, 3) if isinstance(term, float) else term for term in terms)]
        if name:
            yield Text(f"name{row}", name, at, 50, 1, offset=(-16, 0), colour=colour, opacity=shown)
        yield from side_by_side(parts, at, size=50, prefix=str(row), colour=colour, opacity=shown)


def _limits(d: Reading) -> Iterator[Shape]:
    """The stability limit of every parabola, between the rates that converge and those that diverge."""
    right, top = d.map.right, d.map.top
    curvatures = np.linspace(2 / top, right, 101)
    limits, shown = np.column_stack([curvatures, 2 / curvatures]), ramp(d.drawn, 0.8, 1)
    yield Area("above", np.vstack([limits, (right, top)]), colour="muted", opacity=0.3 * shown)
    below = np.vstack([limits, (right, 0), (0, 0), (0, top)])
    yield Area("below", below, colour="curve", opacity=0.12 * shown)
    yield Line("limit", limits[: 2 + round(99 * d.drawn)], 7, opacity=float(d.drawn > 0))
    for name, at in (("diverges", (0.8 * right, 0.82 * top)), ("converges", (0.15 * right, 0.04 * top))):
        yield Text(name, Phrase(f"stability.zone_{name}"), at, 40, 0.5, opacity=shown * d.named)
    yield Text("across", _word("curvature"), (right / 2, 0), 40, 0.5, offset=(0, 84), colour="rim")


def _found(*curvatures: float) -> Iterator[Shape]:
    """The limits that were found by trying."""
    for index, c in enumerate(curvatures):
        yield Dot(f"found{index}", (c, 2 / c), 30)
        label = Phrase("stability.found", limit=2 / c)
        yield Text(f"name{index}", label, (c, 2 / c), 42, offset=(24, -14))


def _on_map(d: Reading) -> Iterator[Shape]:
    """Where the run on show lies among them."""
    at = d.curvature, d.lr
    yield Line("guides", ((0, d.lr), at, (d.curvature, 0)), 3, dashed=True, faint=True, colour="ball")
    yield Dot("run", at, 34, colour="ball")
    parts = Maths("eta ="), Numeral(d.lr, decimals=2)
    yield from side_by_side(parts, (0, d.lr), colour="ball", size=42, offset=(16, -22))


def _fastest(d: Reading) -> Iterator[Shape]:
    """The rate whose factor is 0."""
    curvatures = np.linspace(1 / d.map.top, d.map.right, 101)
    yield Line("line", np.column_stack([curvatures, 1 / curvatures]), 5, dashed=True)
    at = 1.9 / d.map.top, d.map.top / 1.9
    yield Text("name", Phrase("stability.fastest"), at, 38, 1, offset=(-12, 22))


# Layers that wait, hidden, for their beat.
_LATER = {
    "plot.probe": _probe,
    "slopes.term": _term,
    "plot.length": _length,
    "curvature": _curvature,
    "map.fastest": _fastest,
    "map.setting": _on_map,
}
