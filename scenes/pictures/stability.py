"""A run that is redrawn as its learning rate or its parabola changes, over a ruler of rates."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from gd_core import Trace, descend
from gd_core.frames import graph
from gd_core.frames.shapes import SMALL, Area, Axes, Dot, Dots, Line, Shape, Tangent, Text, ease
from gd_core.frames.text import Maths, Numeral, Phrase, Term
from gd_core.geometry import Box, Window
from gd_video import CurveBoard
from gd_video.picture import BACK, BALL, NOTES, STEP, Gauge, Move, Panel, Reading, box_result, layout

_PLOT = layout.PLOT._replace(bottom=700)
_CLOSE = _PLOT._replace(right=960)
_SIDE = layout.CHART._replace(top=450, right=1790, bottom=700)
_RULER = Box(_PLOT.left, 822, layout.RIGHT, 870)
_LAW = Box(1060, 500, layout.RIGHT, 700)
# Each zone's rates, as shares of the limit, and its shade.
_ZONES = {"smooth": (0, 0.5, 0.1), "zigzag": (0.5, 1, 0.22), "diverges": (1, math.inf, 0.4)}
_ARGUMENT = {
    "slope": "slope(abs({slope})) = rim({curvature}) dot {distance}",
    "step": "ball({step}) = eta dot rim({curvature}) dot {distance}",
    "short": "ball({step}) < 2 dot {distance}",
    "bound": "eta dot rim({curvature}) dot {distance} < 2 dot {distance}",
}


def _in_words(template: str) -> Maths:
    """A formula whose quantities are written as words of the clip's language."""
    names = "slope", "curvature", "distance", "step"
    return Maths(template, **{name: Phrase(f"stability.word_{name}") for name in names})


class LimitBoard(CurveBoard):
    """The dials `lr`, `curvature` and `skew` choose the run, so that every frame shows a true one."""

    def __init__(self, run: Trace, curvature: float) -> None:
        reach, height = 1.8 * abs(float(run.points[0, 0])), float(run.losses[0])
        super().__init__(run, window=(-reach, reach, -0.25 * height, 2.9 * height), box=_PLOT, readouts=False)
        self.first_limit = 2 / curvature
        self._argument = Panel(self, left=_LAW.left)
        self.add_dials(lr=run.lr, curvature=curvature, skew=0.0, slope=1.0, probe=0.0, measured=0.0)
        # The ball's layers read the dial `runs`, which here follows the others.
        del self.dials["runs"]
        run_at = lru_cache(maxsize=4)(self._run_at)
        self.derive("runs", lambda d: (run_at(d.lr, d.curvature, d.skew),))
        self.put("plot.ground", lambda d: graph(run_at(0, d.curvature, d.skew).objective, d.plot))
        self.put("plot.first", self._first_parabola, depth=BACK + 1, hidden=True)
        self.put_run("plot", 0)
        self.put("plot.start", self._start, depth=STEP)
        self.put("ruler.zones", self._zones)
        self.put("ruler.rate", self._rate)
        self._put_positions()
        self.settle([self.write("rule", "ball(x) <- ball(x) - eta dot slope(f'(x))"), self._show_rate()])

    def compose(self) -> None:
        self.put_axes()

    @property
    def limit(self) -> float:
        return float(2 / self.dials["curvature"])

    @property
    def definition(self) -> Maths:
        return Maths("f(x) = {a} x^2", a=self.dials["curvature"] / 2)

    def show_run(self, opacity: float) -> Move:
        return self.fade_in("plot.start", *self.layers_of(0), opacity=opacity)

    def write_slope(self) -> Move:
        rule = Maths("ball(x) <- ball(x) - eta dot slope({c} x)", c=self.dials["curvature"])
        return self.write("rule", rule, seconds=1.4)

    def write_factor(self) -> Move:
        rule = Maths("ball(x) <- (1 - {c} eta) dot ball(x)", c=self.dials["curvature"])
        return self.write("rule", rule, seconds=1.6)

    def show_factor(self) -> Move:
        label = Phrase("stability.factor_name", c=self.dials["curvature"])
        factor = Gauge(label, lambda d: Numeral(1 - d.curvature * d.lr, decimals=2))
        return self.panel.show_gauges("factor", factor)

    def show_slopes(self) -> list[Move]:
        """A tangent that slides along the curve, and a chart of its slope."""
        start, c = float(self.run.points[0, 0]), self.dials["curvature"]
        reach = 1.1 * abs(start)
        window = Window(-reach, reach, -c * reach, max(5.5, reach) * c)
        axes = Axes("axes", Maths("x"), _in_words("{slope} thick f'(x)"))
        self.add_plot("slopes", _SIDE._replace(top=290), window, axes, hidden=True)
        self.add_dials(probe=start, traced=start)

        def line(d: Reading) -> Iterator[Shape]:
            yield Line("slope", tuple((x, d.curvature * x) for x in (start, d.traced)), colour="slope")

        def dot(d: Reading) -> Iterator[Shape]:
            yield Dot("probe", (d.probe, d.curvature * d.probe), 22, colour="slope")

        self.put("slopes.line", line)
        self.put("slopes.rise", _rise, depth=STEP)
        self.put("slopes.probe", dot, depth=BALL)
        return [self.fade_in("slopes"), self.reveal("plot.probe", _probe, depth=BALL)]

    def slide_across(self, seconds: float) -> Move:
        end = -float(self.run.points[0, 0])
        return self.to(seconds, probe=end, traced=end)

    def name_curvature(self) -> Move:
        def line(d: Reading, y: float) -> Iterator[Shape]:
            right, value = layout.RIGHT, Numeral(d.curvature, decimals=1)
            yield Text("term", Term("stability.term"), (layout.PANEL.left, y), 42, fit=350, colour="rim")
            yield Text("symbol", Maths("f'' ="), (right - 94, y), 42, 1, colour="rim")
            yield Text("value", value, (right - 80, y), 42, colour="rim")

        return self.panel.show("curvature", line)

    def close_in(self) -> Move:
        run = self.read().runs[0]
        reach, height = 2.1 * abs(run.points[0, 0]), run.losses[0]
        return self.to(1.4, plot=Window(-reach, reach, -0.25 * height, 2.4 * height), plot_box=_CLOSE)

    def measure_distance(self) -> Move:
        """From the ball to the minimum."""
        return self._measure("near", 1)

    def measure_beyond(self) -> Move:
        """As far again, to the point opposite the ball."""
        return self._measure("far", -1)

    def name_step(self) -> Move:
        at = 0, self.run.losses[0]
        name = Text("step", Phrase("stability.word_step"), at, 38, 0.5, offset=(0, -22), colour="ball")
        return self.reveal("plot.note_step", name)

    def argue(self, line: str) -> Move:
        return self._argument.write(line, _in_words(_ARGUMENT[line]), paragraph=line == "short")

    def forget_argument(self) -> Move:
        return self._argument.clear(*_ARGUMENT)

    def cancel_distance(self) -> Move:
        return self._argument.write("bound", _in_words("eta dot rim({curvature}) < 2"), seconds=1.6)

    def state_law(self) -> Move:
        return box_result(self, "law", _in_words("display(eta < 2 / rim({curvature}))"), _LAW, "rim")

    def give_examples(self) -> list[Move]:
        """The law's limit for the first parabola and for this one."""
        moves = []
        for row, (name, c) in enumerate(
            ((self.notation.definition, 2 / self.first_limit), (self.definition, self.dials["curvature"]))
        ):
            y, limit = _above_law(row), Maths("2 slash rim({c}) = {limit}", c=c, limit=2 / c)
            shapes = (
                Text("name", name, (_LAW.left, y), 44, colour="curve"),
                Text("word", Phrase("stability.limit_name"), (_LAW.left + 310, y), 44),
                Text("limit", limit, (_LAW.left + 430, y), 44),
            )
            moves.append(self.reveal(f"examples.row{row}", shapes))
        return moves

    def fit_parabola(self) -> list[Move]:
        """Grow, from the minimum, the parabola that has the curvature of the curve there."""
        self.add_dials(fitted=0.0)

        def parabola(d: Reading) -> Iterator[Shape]:
            xs = np.linspace(-1, 1, 61) * d.fitted * d.plot.right * 0.8
            yield Line("fit", np.column_stack([xs, d.curvature / 2 * xs**2]), 5, dashed=True, colour="rim")

        self.put("plot.fit", parabola, depth=1)
        at = 0, 0.8 * self.dials["plot"].top
        name = Text("name", Phrase("stability.fit"), at, 36, 0.5, fit=430, wrap=True, colour="rim")
        return [self.to(2.4, fitted=1.0), self.reveal("plot.note_fit", name)]

    def qualify(self, name: str, row: int) -> Move:
        """Say above the law where it holds."""
        at = _LAW.centre[0], _above_law(row)
        return self.reveal(name, Text(name, Phrase(f"stability.{name}"), at, 44, 0.5))

    def _run_at(self, lr: float, curvature: float, skew: float) -> Trace:
        """It starts at the first run's height. Skew makes the curve lopsided, but not its minimum."""
        start = float(self.run.points[0, 0]) * math.sqrt(2 / self.first_limit / curvature)
        k = -0.7 * skew / start
        shape = f"(exp({k:.12f} * x) - 1 - ({k:.12f}) * x) / {k * k:.16f}" if skew > 0.01 else "x^2 / 2"
        return descend(f"{curvature:.12f} * {shape}", start, lr, self.last)

    def _first_parabola(self, d: Reading) -> Iterator[Shape]:
        xs = np.linspace(d.plot.left, d.plot.right, 81)
        yield Line("curve", np.column_stack([xs, self.objective.values(xs)]), 4, colour="curve", opacity=0.3)
        at = 0.62 * d.plot.right, self.objective.value(0.62 * d.plot.right)
        yield Text("name", self.notation.definition, at, 34, offset=(14, 30), colour="curve")

    def _start(self, d: Reading) -> Iterator[Shape]:
        """Mark the start of a finished run, and say so if its ball has left the plot."""
        run = d.runs[0]
        if d.reached:
            at = float(run.points[0, 0]), float(run.losses[0])
            yield Dot("start", at, 26, hollow=True, colour="ball")
            offset = math.copysign(26, at[0]), 26
            yield Text("name", Phrase("stability.start"), at, 34, at[0] < 0, offset=offset, colour="ball")
        if run.losses[min(d.reached, run.steps)] > d.plot.top:
            at = 0, d.plot.top
            yield Text("gone", Phrase("stability.gone"), at, 34, 0.5, offset=(0, -16), colour="ball")

    def _show_rate(self) -> Move:
        gauge = Gauge(Phrase("stability.rate"), lambda d: Numeral(d.lr, decimals=2))
        return self.panel.show_gauges("rate", gauge)

    def _put_positions(self) -> None:
        """Chart x at each step, where the factor's sign and size can be seen."""
        reach = self.view.window.right
        axes = Axes("axes", up=Phrase("stability.positions"), counts=True)
        self.add_plot("side", _SIDE, Window(-0.3, self.last + 0.3, -reach, reach), axes)

        def stems(d: Reading) -> Iterator[Shape]:
            points = np.array(list(enumerate(d.runs[0].points[: d.reached + 1, 0])))
            yield Line("zero", ((d.side.left, 0), (d.side.right, 0)), 2, colour="muted")
            yield from (Line("stem", ((t, 0), (t, x)), 5, colour="ball") for t, x in points.tolist())
            yield Dots("positions", points, 18, colour="ball")

        self.put("side.stems", stems)

    def _along(self, lr: float) -> float:
        return _RULER.left + _RULER.width * min(lr / (1.2 * self.first_limit), 1)

    def _zones(self, d: Reading) -> Iterator[Shape]:
        """Until the curvature is measured, only the rates that have been tried are named."""
        limit, below = 2 / d.curvature, _RULER.bottom + 40
        known = math.inf if d.measured or d.lr > limit else d.lr
        yield Line("frame", _RULER.outline(), 2, colour="muted")
        yield Text("axis", Maths("eta"), (_RULER.left - 20, _RULER.centre[1]), 42, 1, middle=True)
        for name, (low, high, shade) in _ZONES.items():
            if low * limit > known:
                break
            left, right = self._along(low * limit), self._along(high * limit)
            zone = _RULER._replace(left=left, right=min(right, self._along(known)))
            yield Area(name, zone.outline(), colour="muted", opacity=shade)
            at, shown = ((left + right) / 2, _RULER.centre[1]), ease(zone.width / (right - left), 0.5, 0.65)
            # Only on a parabola must a ball that cannot settle fly off.
            label = Phrase("stability.unsettled" if d.skew and low == 1 else f"stability.zone_{name}")
            yield Text(name, label, at, 34, 0.5, middle=True, opacity=shown)
            if low == 0 or (low < 1 and not d.measured):
                tick = Numeral(low * limit, decimals=2 if low else 0)
                yield Text(f"{name}_from", tick, (left, below), SMALL, 0.5, colour="muted")
        if known >= limit:
            x = self._along(limit)
            yield Line("limit", ((x, _RULER.top), (x, _RULER.bottom + 10)), 7, colour="rim")
            yield Text("name", Phrase("stability.limit_name"), (x - 10, below + 4), 36, 1, colour="rim")
            yield Text("value", Numeral(limit, decimals=2), (x + 10, below + 4), 36, colour="rim")

    def _rate(self, d: Reading) -> Iterator[Shape]:
        x, y = self._along(d.lr), _RULER.top
        yield Dot("marker", (x, y - 14), 24, "wedge", colour="ball")
        yield Text("name", Maths("eta ="), (x - 12, y - 36), 36, 1, colour="ball")
        yield Text("value", Numeral(d.lr, decimals=2), (x, y - 36), 36, colour="ball")

    def _measure(self, name: str, side: int) -> Move:
        run = self.read().runs[0]
        x, height = side * float(run.points[0, 0]), float(run.losses[0])
        y, tick = 1.55 * height, 0.05 * height
        bracket = (x, y - tick), (x, y), (0, y), (0, y - tick)
        label = Phrase("stability.word_distance")
        shapes = (
            Line("bracket", bracket, 4),
            Line("drop", ((x, height), (x, y)), 2, dashed=True, colour="muted"),
            Line("middle", ((0, 0), (0, height)), 2, dashed=True, colour="muted"),
            Text("name", label, (x / 2, y), 38, 0.5, offset=(0, -16)),
        )
        return self.reveal(f"plot.note_{name}", shapes, depth=NOTES)


def _above_law(row: int) -> float:
    return _LAW.top - 170 + 84 * row


def _probe(d: Reading) -> Iterator[Shape]:
    at, slope = (d.probe, d.curvature / 2 * d.probe**2), d.curvature * d.probe
    yield Tangent("tangent", at, slope)
    yield Dot("probe", at, 22, colour="slope")
    label = Phrase("stability.word_slope")
    yield Text("name", label, at, 38, 1, offset=(-30, -96), colour="slope", halo=True)
    yield Text("value", Numeral(slope, decimals=1), at, 38, offset=(-16, -96), colour="slope", halo=True)


def _rise(d: Reading) -> Iterator[Shape]:
    """How much the slope grows while x grows by 1."""
    x, rise, shown = d.measured, d.measured * d.curvature, ease(d.measured, 0.7, 1)
    if x:
        yield Line("across", ((0, 0), (x, 0)), 4)
        yield Line("up", ((x, 0), (x, rise)), 7, colour="rim")
        yield Text("one", Numeral(1), (x / 2, 0), 34, 0.5, offset=(0, 36), opacity=shown)
        value = Numeral(d.curvature, decimals=1)
        yield Text("rise", value, (x, rise / 2), 36, offset=(14, 20), colour="rim", opacity=shown)
