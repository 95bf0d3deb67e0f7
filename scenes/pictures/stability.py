"""A run that is redrawn as its rate or its curve changes, beside a plot of the slope or of the limits."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from gd_core import Trace, descend, objective
from gd_core.frames import Runner, bold_hops, graph, landed
from gd_core.frames.shapes import Area, Arrow, Axes, Dot, Line, Shape, Tangent, Text, between, ease, ramp
from gd_core.frames.text import Content, Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Point, Window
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

_WHOLE = Box(186, 182, 1790, 835)
_LEFT, _RIGHT = _WHOLE._replace(right=940), _WHOLE._replace(left=1100)
# The bar of rates stands upright, like the rates on the map.
_BAR = Box(1340, 182, 1560, 835)
_VALLEY_STEPS = 7
# Where the law stands, beside each picture.
_LAW = {"step": (1365, 335), "map": (1592, 272), "valley": (988, 262)}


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
        reach, top = 2.5 * start, 1.62 * narrow * start**2
        super().__init__(
            run, window=(-reach, reach, -0.07 * top, top), box=_WHOLE._replace(right=1040), readouts=False
        )
        self.close_window = Window(-1.5 * start, 1.5 * start, -0.04 * top, 0.6 * top)
        self.add_dials(lr=run.lr, start=start, curvature=wide, tried=run.lr, span=2.6 / wide)
        self.add_dials(probe=0.0, stairs=0.0, stacked=0.0, laid=0.0, drawn=0.0, worked=0.0)
        self.add_dials(solved=0.0, place="step")
        self.turn(slope=1.0)
        run_at = lru_cache(maxsize=4)(self._run_at)
        self.derive_run(lambda d: run_at(d.lr, d.start, d.curvature))
        self.derive("f", lambda d: run_at(0, start, d.curvature).objective)
        self.put("plot.ground", lambda d: graph(d.f, d.plot))
        self.put_run("plot", 0)
        self.put("plot.trail0", lambda d: bold_hops(Runner(d.runs[0]), d.reached, d.view), depth=TRAIL)
        self.put("plot.start", _start, depth=TRAIL)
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
        window, axes = (
            Window(0, 1.8 * narrow, 0, 2.6 / wide),
            Axes("axes", up=Phrase("stability.up"), grid=False),
        )
        self.add_plot("map", _RIGHT, window, axes, hidden=True)
        self.put("map.limits", _limits)
        self.put("map.found", partial(_found, (wide, narrow)), depth=STEP)
        for name, draw in _LATER.items():
            self.put(name, draw, depth=BALL, hidden=True)

    def compose(self) -> None:
        self.put("plot.axes", Axes("axes", Maths("x"), Phrase("readout.loss"), grid=False), depth=BACK)

    def show_run(self, opacity: float) -> Move:
        return self.fade_in(*self.layers_of(0), opacity=opacity)

    def make_room(self, window: Window) -> Move:
        return self.to(1.2, plot_box=_LEFT, plot=window)

    def spread(self) -> Move:
        close = self.close_window
        window = Window(1.6 * close.left, 1.05 * close.right, close.bottom, 1.2 * close.top)
        return self.to(1.2, plot_box=_WHOLE, plot=window)

    def keep_landing(self, key: str) -> Move:
        """Leave the landing place behind, with η × curvature and what it does."""
        d = self.read()
        at, words = Runner(d.runs[0]).place(1), Phrase(f"stability.{key}", share=d.lr * d.curvature)
        name = Text("name", words, at, 38, 1, offset=(-32, 28))
        return self.reveal(f"plot.note_{key}", (Dot("landing", at, 24), name))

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
    """The valley with straight walls, at one rate over the limit of its bottom and at one under it."""

    def __init__(self, board: LimitBoard) -> None:
        f, window = objective("sqrt(1 + x^2)"), Window(-1.3, 1.3, 0.96, 1.62)
        self._board, self.curvature = board, float(f.hessian(0.0)[0, 0])
        self.over, self._under = (
            Runner(descend(f, 0.4, share * 2 / self.curvature, _VALLEY_STEPS)) for share in (1.2, 0.8)
        )
        board.add_dials(fitted=0.0, past=0.0, under_step=0.0, over_step=0.0)
        at = layout.RIGHT, layout.TITLE_BASELINE
        board.put("formula", Text("f", Notation(f).definition, at, 54, 1, colour="curve"), hidden=True)
        board.add_plot(
            "valley",
            _WHOLE,
            window,
            Axes("axes", Maths("x"), Phrase("readout.loss"), grid=False),
            hidden=True,
        )
        board.put("valley.curve", graph(f, window))
        board.put("valley.fit", self._fit, depth=1)
        board.put("valley.over", self._oscillation, depth=BALL)
        board.put("valley.under", self._settling, depth=BALL)

    def run_on(self, name: str, seconds: float) -> Move:
        return self._board.to(seconds, **{f"{name}_step": steadily(0, _VALLEY_STEPS)})

    def _fit(self, d: Reading) -> Iterator[Shape]:
        xs = np.linspace(-1.15, 1.15, 60) * d.fitted
        points, shown = np.column_stack([xs, 1 + self.curvature / 2 * xs**2]), ramp(d.fitted, 0.7, 1) - d.past
        yield Line("parabola", points, 4, dashed=True, opacity=(d.fitted > 0) * (1 - d.past))
        label = Phrase("stability.fit", c=self.curvature)
        yield Text("name", label, (1.0, 1.5), 42, 1, offset=(-20, -10), opacity=shown)
        yield Text("wall", Phrase("stability.wall"), (0.85, 1.25), 42, colour="curve", opacity=shown)
        words = Phrase("stability.its_limit", c=self.curvature, limit=2 / self.curvature)
        yield Text("limit", words, (0, 1.36), 46, 0.5, colour="rim", opacity=ramp(d.fitted, 0.7, 1))

    def _oscillation(self, d: Reading) -> Iterator[Shape]:
        """The climb is faint, and the level hop in which it ends is bold."""
        runner, step, shown = self.over, d.over_step, 1 - d.past
        for hop in bold_hops(runner, min(landed(step), 3), d.view):
            yield replace(hop, opacity=0.5 * shown)
        if step:
            yield from (replace(ball, opacity=shown) for ball in runner.ball(step, d.view))
            yield Text(
                "start", Phrase("stability.start"), runner.place(0), 38, offset=(24, 36), colour="ball"
            )
        (x, loss), level = runner.place(_VALLEY_STEPS), ramp(step, _VALLEY_STEPS - 2, _VALLEY_STEPS)
        for colour, opacity in (("ball", level * shown), ("muted", d.past)):
            for side in (-1, 1):
                yield Arrow(
                    f"{colour}{side}", (0, loss), (side * x, loss), 7, 18, colour=colour, opacity=opacity
                )
        colour = "muted" if d.past > 0.5 else "ball"
        label = Phrase("stability.over", lr=runner.run.lr)
        yield Text(
            "rate",
            label,
            (0, loss),
            46,
            0.5,
            offset=(0, -30),
            colour=colour,
            opacity=ramp(step, _VALLEY_STEPS - 0.15, _VALLEY_STEPS),
        )

    def _settling(self, d: Reading) -> Iterator[Shape]:
        runner, step = self._under, d.under_step
        yield from bold_hops(runner, min(landed(step), 2), d.view)
        yield from (replace(ball, opacity=d.past) for ball in runner.ball(step, d.view))
        label = Phrase("stability.under", lr=runner.run.lr)
        yield Text("rate", label, (0, 1.115), 46, 0.5, colour="ball", opacity=ramp(step, 2, 3))


def _start(d: Reading) -> Iterator[Shape]:
    if d.reached:
        at = Runner(d.runs[0]).place(0)
        yield Text("start", Phrase("stability.start"), at, 38, offset=(20, 40), colour="ball")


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
    return float(_BAR.bottom - _BAR.height * min(lr / d.span, 1))


def _zones(d: Reading) -> Iterator[Shape]:
    """The rates that have been tried, parted at the limit."""
    limit, tried = _place_of(d, 2 / d.curvature), _place_of(d, d.tried)
    for name, bottom, top in (("converges", _BAR.bottom, max(limit, tried)), ("diverges", limit, tried)):
        if top < bottom:
            zone = _BAR._replace(top=top, bottom=bottom)
            yield _zone(name, name, zone.outline())
            label, shown = Phrase(f"stability.zone_{name}"), ease(zone.height, 70, 100)
            yield Text(f"{name}_name", label, zone.centre, 42, 0.5, middle=True, opacity=shown)
    yield Line("frame", _BAR.outline(), 2, colour="muted")
    yield Text("zero", Maths("eta = 0"), (_BAR.right + 20, _BAR.bottom + 10), 40)
    if limit >= tried:
        yield Line("limit", ((_BAR.left, limit), (_BAR.right + 10, limit)), 8)
        yield Text("name", Term("stability.limit_name"), (_BAR.right + 20, limit - 8), 40)
        yield Text("value", Numeral(2 / d.curvature, decimals=2), (_BAR.right + 20, limit + 42), 46)


def _zone(name: str, kind: str, outline: Array) -> Area:
    converges = kind == "converges"
    return Area(name, outline, colour="curve" if converges else "muted", tint=0.12 if converges else 0.3)


def _rate(d: Reading) -> Iterator[Shape]:
    x, y = _BAR.left, _place_of(d, d.lr)
    yield Dot("marker", (x - 18, y), 34, "play", colour="ball")
    parts = Maths("eta ="), Numeral(d.lr, decimals=2)
    yield from side_by_side(parts, (x - 46, y + 14), 1, colour="ball", size=48)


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
    words = _in_words("slope({slope}) = rim({curvature}) times {distance}")
    yield Text("words", words, (0, d.plot.top), 42, 0.5, offset=(0, 40))
    yield Text("product", product, (0, d.plot.top), 54, 0.5, offset=(0, 108))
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
    """The step's length, as far as the dial `worked`. It follows from the rate as it is written."""
    lr, per = round(d.lr, 2), _in_words("times {distance}")
    share = Numeral(lr, 3), Maths("times rim({c})", c=round(d.curvature, 2)), per, Maths("=")
    rows: tuple[list[Content], ...] = (
        [_in_words("eta times slope({size})")],
        [_in_words("eta times rim({curvature})"), per],
        [*share, Numeral(lr * d.curvature, 3), per],
    )
    at, shown = (-0.78 * d.start, d.plot.top), ramp(d.worked, 0, 1)
    yield Text("name", _word("step"), at, 46, 1, offset=(-16, 36), colour="ball", opacity=shown)
    for row, parts in enumerate(rows):
        offset, shown = (0, 36 + 62 * row), ramp(d.worked, row, row + 1)
        yield from side_by_side(
            [Maths("="), *parts], at, size=46, offset=offset, prefix=str(row), opacity=shown
        )


def _reason(d: Reading) -> Iterator[Shape]:
    """The lines that lead to the law. The second stays behind as the law is solved."""
    product, shown = "eta times rim({curvature})", ramp(d.solved, 0.9, 1)
    whole = _in_words(product + " times {distance} < 2 times {distance}")
    yield Text("whole", whole, (0, d.plot.top), 48, 0.5, offset=(0, 22))
    at, then = (0, d.plot.top), _in_words(product + " < 2 thick thick arrow.r.double")
    yield Text("cancelled", then, at, 48, 1, True, (-28, 153), opacity=shown)


def _law(d: Reading) -> Iterator[Shape]:
    """η × curvature < 2. With `solved` the curvature goes under the 2. On the map it gives the limit."""
    (x, y), on_map = _LAW[d.place], d.place == "map"
    size = 54 if on_map else 72

    def put(name: str, words: Content, before: Point, after: Point, shown: float = 1) -> Text:
        # The curvature dips under the sign on its way.
        across, down = between(before, after, d.solved)
        down += (name == "curvature") * 0.9 * math.sin(math.pi * d.solved)
        colour = "rim" if name == "curvature" else "ink"
        return Text(
            name, words, (x + size * across, y + size * down), size, 0.5, True, colour=colour, opacity=shown
        )

    late = ramp(d.solved, 0.8, 1)
    if on_map:
        yield Area("ground", Box(x - 258, y - 76, x + 184, y + 76).outline(), tint=0)
    yield put("eta", Maths("eta"), (-3.9, 0), (-2.7, 0), not on_map)
    yield put("times", Maths("times"), (-3.05, 0), (-3.05, 0), 1 - ramp(d.solved, 0, 0.2))
    yield put("curvature", _word("curvature"), (-0.45, 0), (1.0, 0.6))
    yield put("under", Maths("<"), (2.3, 0), (-1.75, 0), not on_map)
    yield put("two", Maths("2"), (3.2, 0), (1.0, -0.6))
    yield put("limit", _in_words("{limit} ="), (-2.9, 0), (-2.9, 0), on_map)
    yield Line("over", ((x - 1.05 * size, y), (x + 3.05 * size, y)), 4, opacity=late)


def _limits(d: Reading) -> Iterator[Shape]:
    """The stability limit of every parabola, between the rates that converge and those that diverge."""
    right, top = d.map.right, d.map.top
    curvatures = np.linspace(2 / top, right, 101)[: 2 + round(99 * d.drawn)]
    limits, end, shown = np.column_stack([curvatures, 2 / curvatures]), curvatures[-1], ramp(d.drawn, 0.8, 1)
    if d.drawn:
        yield _zone("above", "diverges", np.vstack([limits, (end, top)]))
        yield _zone("below", "converges", np.vstack([limits, (end, 0), (0, 0), (0, top)]))
        yield Line("limit", limits, 7)
    for name, at in (("diverges", (0.84 * right, 0.58 * top)), ("converges", (0.03 * right, 0.04 * top))):
        yield Text(name, Phrase(f"stability.zone_{name}"), at, 36, 0.5 * (name == "diverges"), opacity=shown)
    yield Text("across", _word("curvature"), (right / 2, 0), 40, 0.5, offset=(0, 84), colour="rim")


def _found(curvatures: tuple[float, float], _: Reading) -> Iterator[Shape]:
    """The two limits from the opening, each at its curvature."""
    for index, c in enumerate(curvatures):
        yield Dot(f"found{index}", (c, 2 / c), 30)
        yield Text(
            f"name{index}", Phrase("stability.found", limit=2 / c), (c, 2 / c), 40, 1, offset=(-22, 40)
        )


def _on_map(d: Reading) -> Iterator[Shape]:
    """Where the run on show lies among them."""
    at = d.curvature, d.lr
    yield Line("guides", ((0, d.lr), at, (d.curvature, 0)), 3, dashed=True, faint=True, colour="ball")
    yield Dot("run", at, 28, colour="ball")
    parts = Maths("eta ="), Numeral(d.lr, decimals=2)
    yield from side_by_side(parts, (0, d.lr), colour="ball", size=42, offset=(16, -22))


# Layers that wait, hidden, for their beat.
_LATER: dict[str, Callable[[Reading], Iterable[Shape]]] = {
    "plot.probe": _probe,
    "slopes.term": _term,
    "plot.product": _product,
    "plot.reason": _reason,
    "plot.rate": lambda d: live_rate(d.plot, d.lr),
    "law": _law,
    "curvature": _curvature,
    "map.setting": _on_map,
}
