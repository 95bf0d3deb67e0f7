"""A run that is redrawn as its rate or its curve changes, beside a plot of the slope or of the limits."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from gd_core import Trace, descend
from gd_core.frames import Runner, bold_hops, graph
from gd_core.frames.shapes import Area, Axes, Dot, Line, Shape, Tangent, Text, ease, ramp
from gd_core.frames.text import Content, Maths, Numeral, Phrase, Term
from gd_core.geometry import Box, Window
from gd_video import CurveBoard
from gd_video.picture import (
    BACK,
    BALL,
    STEP,
    TRAIL,
    Move,
    Reading,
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
    "rise": "slope({rise}) div {run} = rim({c})",
    "curvature": "rim({curvature}) = slope({rise}) div {run}",
    "slope": "slope({size}) = rim({curvature}) times {distance}",
    "step": "{step} = eta times rim({curvature}) times {distance}",
    "factor": "{factor} = 1 - eta times rim({curvature})",
    "bound": "{converges} quad eta times rim({curvature}) < 2",
    "law": "{converges} quad eta < 2 thin \\/ thin rim({curvature})",
}


def _word(name: str) -> Phrase:
    return Phrase(f"stability.word_{name}")


def _in_words(template: str, **values: float) -> Maths:
    """A formula whose quantities are written as words of the clip's language."""
    names = "slope", "curvature", "step", "factor", "distance", "converges", "size", "rise", "run", "new"
    return Maths(template, **values, **{name: _word(name) for name in names if f"{{{name}}}" in template})


class LimitBoard(CurveBoard):
    """The dials `lr`, `start` and `curvature` choose the run, so every frame is true."""

    def __init__(self, run: Trace, wide: float, narrow: float) -> None:
        # The scales stay as they are while two parabolas are compared, so that narrower looks narrower.
        start = float(run.points[0, 0])
        reach, top = 3.2 * start, 1.62 * narrow * start**2
        super().__init__(run, window=(-reach, reach, -0.07 * top, top), box=_WIDE, readouts=False)
        self._line = ""
        self.close_window = Window(-1.5 * start, 1.5 * start, -0.04 * top, 0.6 * top)
        self.add_dials(lr=run.lr, start=start, curvature=wide, tried=run.lr, span=2.7 / wide)
        self.add_dials(probe=0.0, stairs=0.0, stacked=0.0, ruled=0.0, drawn=0.0, worked=0.0)
        self.turn(slope=1.0)
        run_at = lru_cache(maxsize=4)(self._run_at)
        self.derive_run(lambda d: run_at(d.lr, d.start, d.curvature))
        self.derive("f", lambda d: run_at(0, start, d.curvature).objective)
        self.put("plot.ground", lambda d: graph(d.f, d.plot))
        self.put_run("plot", 0)
        self.put("plot.trail0", _trail, depth=TRAIL)
        self.put("plot.count", _count)
        self.put("plot.ruler", _ruler, depth=STEP)
        self.put("sums", _sums)
        self.put("definition", _definition)
        self.put("bar.zones", _zones)
        self.put("bar.rate", _rate)

        window = Window(-0.1 * start, 1.2 * start, -0.15 * narrow * start, 1.3 * narrow * start)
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
            return self.reveal("argument", _argument(line, self.dials["curvature"]), seconds=0.8)
        self.add_dials(rewritten=0.0)
        was, text = (_argument(name, self.dials["curvature"]) for name in (before, line))
        self.put("argument", lambda d: [replace(text, was=was, progress=d.rewritten)])
        return self.to(1.4, rewritten=steadily(0, 1))

    def make_room(self) -> Move:
        """Close in on the bowl, at the left of the page."""
        return self.to(1.2, plot_box=_LEFT, plot=self.close_window)

    def window_for(self, lr: float, curvature: float) -> Window:
        """Room for every step of a run that diverges."""
        run = self._run_at(lr, self.dials["start"], curvature)
        reach, top = 1.15 * abs(float(run.points[-1, 0])), 1.08 * float(run.losses[-1])
        return Window(-reach, reach, -0.07 * top, top)

    def keep_parabola(self, named_at: float) -> Move:
        """Leave the present parabola behind, pale, with its name at this multiple of the start."""
        f, x = self.read().f, named_at * self.dials["start"]

        def draw(d: Reading) -> Iterator[Shape]:
            yield from (replace(line, opacity=0.4) for line in graph(f, d.plot))
            label = Phrase("stability.before")
            yield Text("name", label, (x, f.value(x)), 38, 1, offset=(-10, 44), colour="curve")

        return self.reveal("plot.before", draw, depth=BACK + 1)

    def frame_law(self) -> Move:
        return self.reveal("frame", Line("frame", _LAW.outline(), 4))

    def _run_at(self, lr: float, start: float, curvature: float) -> Trace:
        return descend(f"{curvature / 2:.12f} * x^2", start, lr, self.last)


def _argument(line: str, curvature: float) -> Text:
    values = {"c": curvature} if line == "rise" else {}
    return Text(
        "line", _in_words(_ARGUMENT[line], **values), _LAW.centre, 60, 0.5, middle=True, fit=_LAW.width - 60
    )


def _trail(d: Reading) -> Iterator[Shape]:
    """The hops so far, with the start named."""
    runner = Runner(d.runs[0])
    yield from bold_hops(runner, d.reached, d.view)
    if d.reached:
        label = Phrase("stability.start")
        yield Text("start", label, runner.place(0), 38, offset=(20, 40), colour="ball", halo=True)


def _count(d: Reading) -> Iterator[Shape]:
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
    yield Text("zero", Maths("eta = 0"), (_BAR.left, _BAR.bottom + 50), 40, 0.5)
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
    xs = np.linspace(0, d.probe, 3)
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
    """Copies of the distance, laid end to end along the step."""
    copies, y = d.ruled * d.lr * d.curvature, d.f.value(d.start) + 34 / d.view.scale[1]
    for copy in range(math.ceil(copies - 1e-6)):
        share, right = min(copies - copy, 1), d.start * (1 - copy)
        bar = Window(right - share * d.start, right, y - 10 / d.view.scale[1], y + 10 / d.view.scale[1])
        yield Area(f"copy{copy}", bar.outline(), colour="muted", tint=0.3)
        yield Line(f"edge{copy}", bar.outline(), 3)
        at = right - d.start / 2, y
        yield Text(
            f"name{copy}", _word("distance"), at, 40, 0.5, offset=(0, -26), opacity=ramp(share, 0.7, 1)
        )
    if copies > 2:
        at, shown = (-0.85 * d.start, y + 120 / d.view.scale[1]), ramp(copies, 2.1, 2.18)
        yield Line("leader", ((-d.start * copies / 2, y), at), 3, opacity=shown)
        parts = Numeral(copies - 2, decimals=1), _in_words("times {distance}")
        yield from side_by_side(parts, at, size=40, offset=(-16, -12), opacity=shown)
    yield Line("middle", ((0, 0), (0, y)), 3, dashed=True, colour="muted", opacity=ramp(copies, 0.8, 1))


def _row(row: int, name: Content | None, parts: list[Content], shown: float = 1) -> Iterator[Shape]:
    at = 1370, 270 + 95 * row
    if name:
        yield Text("name", name, at, 50, 1, offset=(-16, 0), opacity=shown)
    yield from side_by_side([Maths("="), *parts], at, size=50, prefix=str(row), opacity=shown)


def _sums(d: Reading) -> Iterator[Shape]:
    """The step's length, down to the line `worked`. It follows from the rate as it is written."""
    lr, per = round(d.lr, 2), _in_words("times {distance}")
    slope = _in_words("times slope({size})")
    yield from _row(0, _word("step"), [Numeral(lr, 3), slope], ramp(d.worked, 0, 1))
    yield from _row(
        1, None, [Numeral(lr, 3), Maths("times rim({c})", c=d.curvature), per], ramp(d.worked, 1, 2)
    )
    yield from _row(2, None, [Numeral(lr * d.curvature, 3), per], ramp(d.worked, 2, 3))


def _new_x(d: Reading) -> Iterator[Shape]:
    share = d.lr * d.curvature
    return _row(4, _in_words("{new} med x"), [Maths("x - {a} thin x = {b} thin x", a=share, b=1 - share)])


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
        yield Text(name, Phrase(f"stability.zone_{name}"), at, 40, 0.5, opacity=shown)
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


# Layers that wait, hidden, for their beat.
_LATER = {
    "plot.probe": _probe,
    "slopes.term": _term,
    "new_x": _new_x,
    "curvature": _curvature,
    "map.setting": _on_map,
}
