"""A run that is redrawn as its rate or its curve changes, beside a plot of the slope or of the limits."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from gd_core import Trace, descend, objective
from gd_core.frames import Runner, bold_hops, graph, landed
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
    Notation,
    Reading,
    layout,
    live_rate,
    side_by_side,
    steadily,
)

_WIDE = Box(186, 182, 1790, 705)
_WHOLE = _WIDE._replace(bottom=835)
_LEFT, _RIGHT = _WHOLE._replace(right=940), _WHOLE._replace(left=1100)
# The bar is narrower than the plot, or its rates would seem to be places on the x axis.
_BAR = Box(470, 822, 1500, 880)
_VALLEY_STEPS = 4


def _word(name: str) -> Phrase:
    return Phrase(f"stability.word_{name}")


def _in_words(template: str, **values: float) -> Maths:
    """A formula whose quantities are written as words of the clip's language."""
    names = "slope", "curvature", "step", "distance", "size", "limit"
    return Maths(template, **values, **{name: _word(name) for name in names if f"{{{name}}}" in template})


class LimitBoard(CurveBoard):
    """The dials `lr`, `start` and `curvature` choose the run, so every frame is true."""

    def __init__(self, run: Trace, wide: float, narrow: float) -> None:
        # The scales stay as they are while two parabolas are compared, so that narrower looks narrower.
        start = float(run.points[0, 0])
        reach, top = 2.7 * start, 1.62 * narrow * start**2
        super().__init__(run, window=(-reach, reach, -0.07 * top, top), box=_WIDE, readouts=False)
        self.close_window = Window(-1.5 * start, 1.5 * start, -0.04 * top, 0.6 * top)
        self.add_dials(lr=run.lr, start=start, curvature=wide, tried=run.lr, span=2.7 / wide)
        self.add_dials(probe=0.0, stairs=0.0, stacked=0.0, laid=0.0, drawn=0.0, worked=0.0)
        self.turn(slope=1.0)
        run_at = lru_cache(maxsize=4)(self._run_at)
        self.derive_run(lambda d: run_at(d.lr, d.start, d.curvature))
        self.derive("f", lambda d: run_at(0, start, d.curvature).objective)
        self.put("plot.ground", lambda d: graph(d.f, d.plot))
        self.put_run("plot", 0)
        self.put("plot.trail0", _trail, depth=TRAIL)
        self.put("plot.count", _count)
        self.put("plot.blocks", _blocks, depth=-1)
        self.put("plot.sums", _sums)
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

    def make_room(self, window: Window) -> Move:
        return self.to(1.2, plot_box=_LEFT, plot=window)

    def spread(self) -> Move:
        return self.to(1.2, plot_box=_WHOLE, plot=replace(self.close_window, top=1.2 * self.close_window.top))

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

    def _run_at(self, lr: float, start: float, curvature: float) -> Trace:
        return descend(f"{curvature / 2:.12f} * x^2", start, lr, self.last)


class OtherValley:
    """The valley with straight walls, at one rate under the limit of its bottom and at one over it."""

    layers = "under", "over", "valley"

    def __init__(self, board: LimitBoard) -> None:
        f, window = objective("sqrt(1 + x^2)"), Window(-1.0, 1.0, 0.97, 1.42)
        self._board, self.curvature = board, float(f.hessian(0.0)[0, 0])
        board.add_dials(fitted=0.0, under_step=0.0, over_step=0.0)
        at = layout.RIGHT, layout.TITLE_BASELINE
        board.put("valley", Text("f", Notation(f).definition, at, 54, 1, colour="curve"), hidden=True)
        for name, box, share in (("under", _LEFT, 0.8), ("over", _RIGHT, 1.2)):
            runner = Runner(descend(f, 0.45, share * 2 / self.curvature, _VALLEY_STEPS))
            board.add_plot(name, box, window, Axes("axes", Maths("x"), Phrase("readout.loss")), hidden=True)
            board.put(f"{name}.curve", graph(f, window))
            board.put(f"{name}.fit", self._fit, depth=1)
            board.put(f"{name}.run", partial(_valley_run, name, runner), depth=BALL)

    def run_on(self, name: str, seconds: float) -> Move:
        return self._board.to(seconds, **{f"{name}_step": steadily(0, _VALLEY_STEPS)})

    def _fit(self, d: Reading) -> Iterator[Shape]:
        xs = np.linspace(-d.fitted, d.fitted, 60)
        points, shown = np.column_stack([xs, 1 + self.curvature / 2 * xs**2]), ramp(d.fitted, 0.7, 1)
        yield Line("parabola", points, 5, dashed=True, colour="rim", opacity=float(d.fitted > 0))
        label = Phrase("stability.fit", c=self.curvature)
        yield Text("name", label, (0, 1.38), 38, 0.5, colour="rim", opacity=shown, halo=True)


def _valley_run(name: str, runner: Runner, d: Reading) -> Iterator[Shape]:
    step = d[f"{name}_step"]
    yield from bold_hops(runner, landed(step), d.view)
    yield from runner.ball(step, d.view)
    yield Text("start", Phrase("stability.start"), runner.place(0), 38, offset=(20, 40), colour="ball")
    label = Phrase(f"stability.{name}", lr=runner.run.lr)
    yield Text("rate", label, (0, 1.3), 44, 0.5, colour="ball", opacity=ramp(step, 0, 1), halo=True)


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
    return side_by_side(parts, (1060, layout.TITLE_BASELINE), colour="rim", size=50)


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
    yield from side_by_side(parts, at, 1, offset=(-24, -24), colour="slope", opacity=shown)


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


def _product(d: Reading) -> Iterator[Shape]:
    product = Maths("slope({s}) = rim({c}) times {x}", s=d.curvature * d.start, c=d.curvature, x=d.start)
    yield Text("product", product, (0, d.plot.top), 54, 0.5, offset=(0, 70), halo=True)
    y = d.f.value(d.start)
    yield Line("distance", ((0, 0), (0, y), (d.start, y)), 3, dashed=True)
    yield Text("name", Phrase("stability.away", d=d.start), (0, y), 40, offset=(12, 44))


def _blocks(d: Reading) -> Iterator[Shape]:
    """Two copies of the distance reach the opposite wall. The third block is what the step has over."""
    y, half, over = d.f.value(d.start), 17 / d.view.scale[1], d.lr * d.curvature - 2
    for index, size in enumerate((1, 1, max(over, 0))):
        if not (laid := size * ramp(d.laid, index, index + 1)):
            continue
        right, shown = d.start * (1 - index), ramp(laid / size, 0.7, 1)
        block, colour = (
            Window(right - laid * d.start, right, y - half, y + half),
            "muted" if index < 2 else "ball",
        )
        yield Area(f"block{index}", block.outline(), colour=colour, tint=0.2 if index < 2 else 0.4)
        yield Line(f"edge{index}", block.outline(), 3)
        if index < 2:
            yield Text(
                f"name{index}", _word("distance"), block.centre, 40, 0.5, offset=(0, -34), opacity=shown
            )
        else:
            label, shown = Phrase("stability.extra"), shown * ramp(over, 0.1, 0.15)
            yield Text("over", label, block.centre, 40, 0.5, offset=(0, 62), colour=colour, opacity=shown)


def _sums(d: Reading) -> Iterator[Shape]:
    """The step's length, down to the line `worked`. It follows from the rate as it is written."""
    lr, per = round(d.lr, 2), _in_words("times {distance}")
    share = Numeral(lr, 3), Maths("times rim({c})", c=round(d.curvature, 2)), per, Maths("=")
    rows: tuple[list[Content], ...] = (
        [_in_words("eta times slope({size})")],
        [_in_words("eta times rim({curvature})"), per],
        [*share, Numeral(lr * d.curvature, 3), per],
    )
    at, shown = (-0.48 * d.start, d.plot.top), ramp(d.worked, 0, 1)
    yield Text("name", _word("step"), at, 46, 1, offset=(-16, 50), colour="ball", opacity=shown)
    for row, parts in enumerate(rows):
        shown, offset = ramp(d.worked, row, row + 1), (0, 50 + 70 * row)
        yield from side_by_side(
            [Maths("="), *parts], at, size=46, offset=offset, prefix=str(row), opacity=shown
        )


def _limits(d: Reading) -> Iterator[Shape]:
    """The stability limit of every parabola, between the rates that converge and those that diverge."""
    right, top = d.map.right, d.map.top
    curvatures = np.linspace(2 / top, right, 101)
    limits, shown = np.column_stack([curvatures, 2 / curvatures]), ramp(d.drawn, 0.8, 1)
    yield Area("above", np.vstack([limits, (right, top)]), colour="muted", opacity=0.3 * shown)
    below = np.vstack([limits, (right, 0), (0, 0), (0, top)])
    yield Area("below", below, colour="curve", opacity=0.12 * shown)
    yield Line("limit", limits[: 2 + round(99 * d.drawn)], 7, opacity=float(d.drawn > 0))
    for name, at in (("diverges", (0.78 * right, 0.6 * top)), ("converges", (0.15 * right, 0.06 * top))):
        yield Text(name, Phrase(f"stability.zone_{name}"), at, 40, 0.5, opacity=shown)
    plate = Window(0.35 * right, 0.98 * right, 0.85 * top, 0.97 * top)
    yield Line("leader", ((0.5 * right, plate.bottom), (0.5 * right, 4 / right)), 3, opacity=shown)
    yield Area("plate", plate.outline(), colour="muted", tint=0.0, opacity=shown)
    yield Line("frame", plate.outline(), 4, opacity=shown)
    law = _in_words("{limit} = 2 thin \\/ thin rim({curvature})")
    yield Text("law", law, plate.centre, 42, 0.5, middle=True, opacity=shown)
    yield Text("across", _word("curvature"), (right / 2, 0), 40, 0.5, offset=(0, 84), colour="rim")


def _found(*curvatures: float) -> Iterator[Shape]:
    """The limits that were found by trying."""
    for index, c in enumerate(curvatures):
        yield Dot(f"found{index}", (c, 2 / c), 30)
        label = Phrase("stability.found", limit=2 / c)
        yield Text(f"name{index}", label, (c, 2 / c), 42, 1, offset=(-20, 40))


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
    "plot.product": _product,
    "plot.rate": lambda d: live_rate(d.plot, d.lr),
    "curvature": _curvature,
    "map.setting": _on_map,
}
