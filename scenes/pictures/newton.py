"""The parabola that Newton's method fits to a curve, and the two slopes that it levels in a valley."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise, product
from typing import Self

import numpy as np

from gd_core import Objective, Trace, descend
from gd_core.facts import first_step_staying
from gd_core.frames import AIMED, STYLES, Runner, landed, round_contour, shade
from gd_core.frames.shapes import (
    Area,
    Arrow,
    Axes,
    Ball,
    Circle,
    Dot,
    Line,
    Shape,
    Tangent,
    Text,
    between,
    ease,
    ramp,
)
from gd_core.frames.text import Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Point, Viewport, Window, joined, point
from gd_video import Board, CurveBoard
from gd_video.picture import (
    BACK,
    BALL,
    STEP,
    TRAIL,
    Move,
    Notation,
    Reading,
    extent,
    gauge,
    grow,
    layout,
    reframe,
    side_by_side,
    steadily,
)

NEWTON = STYLES["newton"]
_PATIENCE = 80
# In one number, at double precision.
_BYTES = 8
_PAIR = Box(110, 220, 920, 900), Box(1000, 220, 1810, 900)
_own = partial(Text, colour=NEWTON.colour)
_label = partial(Text, size=38, align=0.5, halo=True)
_SLOPES, _MAP, _LEFT = Box(1340, 530, 1790, 862), Box(150, 182, 960, 862), 1060
# The slopes' gauges: where 0 is, the pixels for each unit, and the height of each.
_ZERO, _UNIT, _GAUGES = 1450, 21, (320, 490)
# Where each of the Hessian's columns ends, and the baselines of its rows.
_COLUMNS, _ROWS = (1580, 1780), (725, 805)
# The baselines of those rows once they are part of equations.
_EQUATIONS = 350, 500
# The colour of each slope's equation and line. The second is dashed too.
_LINES = "slope", "ink"
#: Where the probe joins each line, as a share of the way across.
_FROM = 0.35, 0.1


@dataclass(frozen=True)
class Quadratic:
    """The second-order Taylor expansion of a curve at one point."""

    x: float
    height: float
    slope: float
    curvature: float

    @classmethod
    def of(cls, f: Objective, x: float) -> Self:
        return cls(x, f.value(x), f.gradient(x)[0], float(f.hessian(x)[0, 0]))

    @classmethod
    def at(cls, run: Trace, step: int) -> Self:
        return cls.of(run.objective, float(run.points[step, 0]))

    @property
    def vertex(self) -> Point:
        offset = -self.slope / self.curvature
        return self.x + offset, self.height + self.slope * offset / 2

    def points(self, xs: Array, curved: float = 1.0) -> Array:
        """The parabola or, with `curved` at 0, the tangent."""
        offsets = xs - self.x
        rises = offsets * (self.slope + curved * self.curvature * offsets / 2)
        return np.column_stack([xs, self.height + rises])


def closes_in_fast(run: Trace) -> bool:
    """Whether whole Newton steps go down to a minimum where the curvature is less, ever more quickly."""
    if not (run.optimizer.uses_hessian and run.lr == 1 and 4 <= run.steps <= 5 and run.outcome.limit):
        return False
    gaps = np.abs(run.points[:, 0] - run.outcome.limit)
    first, last = Quadratic.at(run, 0), Quadratic.at(run, run.steps)
    return 0 < last.curvature < first.curvature and bool(0 < gaps[-1] < min(gaps[-2] ** 1.7, 0.001))


def tuned_rival(f: Objective, start: Point, near: float) -> Trace:
    """Plain descent down a bowl round the origin, at the rate that stays soonest within `near` of it."""
    limit = 2 / np.linalg.eigvalsh(f.hessian(0, 0)).max()

    def steps_of(run: Trace) -> int:
        return first_step_staying(np.linalg.norm(run.points, axis=1) <= near) or _PATIENCE

    best = min((descend(f, start, limit * r / 200, _PATIENCE) for r in range(140, 200)), key=steps_of)
    return best.continued(steps_of(best))


class NewtonBoard(CurveBoard):
    """A curve with the parabola that touches it at the dial `touch`, bent as far as the dial `curved`."""

    def __init__(self, run: Trace, second: str) -> None:
        """`second` is the formula of the curvature."""
        self.second = second
        start, self.goal = float(run.points[0, 0]), (run.outcome.limit or run.points[-1])[0]
        window = sorted(self.goal + (start - self.goal) * np.array((-0.65, 1.3)))
        window += list(run.losses[-1] + (run.losses[0] - run.losses[-1]) * np.array((-0.14, 1.45)))
        super().__init__(run, window=window, readouts=False, styles=[NEWTON])
        self.add_dials(touch=start, curved=0.0, level=0.0, again=0.0, ruled=0.0)
        self.derive("fit", lambda d: Quadratic.of(self.objective, d.touch))
        self.put_loss_axes()
        self.put("plot.trail0", lambda d: _visited(self.runner(), min(d.reached, 3)), depth=TRAIL)
        self.put("plot.move", self._move_so_far, depth=STEP)
        self.put("plot.parabola", self._parabola, depth=TRAIL - 2, hidden=True)
        self.put("key", _key(), hidden=True)
        self.put("plot.tangent", self._tangent, depth=TRAIL - 1)
        self.put("plot.vertex", self._vertex, depth=STEP - 1, hidden=True)

    def show_trial(self) -> list[Move]:
        """Where plain descent would land at the dial `rate`."""

        def trial(d: Reading) -> Iterator[Shape]:
            x = d.fit.x - d.rate * d.fit.slope
            corner, landing = (x, d.fit.height), (x, self.objective.value(x))
            yield Arrow("stride", (d.fit.x, d.fit.height), corner, colour="ball")
            yield Line("aim", (corner, landing), 4, dashed=True, colour="ball")
            yield Dot("landing", landing, 34, hollow=True, colour="ball")

        def rate(d: Reading, top: float) -> Iterator[Shape]:
            at = layout.PANEL.left, top
            return gauge("rate", Phrase("newton.rate"), Numeral(d.rate, decimals=3), at, "ball")

        self.add_dials(rate=0.2 / self.read().fit.curvature)
        rule = self.write("plain", "ball(x) <- ball(x) - eta thin slope(g)", paragraph=True)
        return [self.reveal("plot.trial", trial, depth=STEP), rule, self.panel.show("rate", rate)]

    def slide_to(self, x: float, seconds: float) -> Move:
        return self.to(seconds, touch=float(x))

    def write_slope(self) -> list[Move]:
        """The slope, under the x at which it is measured, since the ball jumps away from there."""
        fit = self.read().fit
        slope = self.write("slope", Phrase("newton.slope", g=fit.slope), colour="slope")
        return [slope, self.write("touch", Phrase("newton.touch", x=fit.x), before="slope")]

    def write_curvature(self) -> Move:
        def line(_: Reading, top: float) -> Iterator[Shape]:
            return side_by_side(parts, (layout.PANEL.left, top), size=42, colour="rim")

        value = Numeral(self.read().fit.curvature)
        parts = Phrase("newton.curvature"), Maths(f"f'' = {self.second}"), Maths("="), value
        return self.panel.show("curvature", line)

    def show_slopes(self) -> Move:
        """The parabola's slope against x: a straight line, followed as far as the dial `level`."""
        fit = self.read().fit
        start, zero = (fit.x, fit.slope), fit.vertex[0]
        left, right = 1.3 * zero - 0.3 * fit.x, 1.25 * fit.x - 0.25 * zero
        window = Window(left, right, -0.06 * fit.slope, 1.15 * fit.slope)

        def line(d: Reading) -> Iterator[Shape]:
            now, shown = between(start, (zero, 0), d.level), ramp(d.level, 0.85, 1)
            yield Line("slope", (start, now), 6, colour="rim")
            yield Line("g", ((fit.x, 0), start), 8, colour="slope")
            yield Text("g name", Maths("g"), (fit.x, fit.slope / 2), 46, offset=(18, 0), colour="slope")
            yield Line("move", ((fit.x, 0), (now[0], 0)), 8, colour=NEWTON.colour)
            yield Dot("now", now, 26, colour="slope")
            move, at = Maths("slope(g) div rim(f'')"), (0.62 * fit.x + 0.38 * zero, 0)
            yield Text("move name", move, at, 46, 0.5, offset=(0, -26), opacity=shown)
            words, at = Phrase("newton.per_unit", curvature=fit.curvature), (window.left, 0.9 * fit.slope)
            yield Text("rate", words, at, 36, offset=(20, 0), fit=250, wrap=True, colour="rim")

        axes = Axes("axes", Maths("x"), Phrase("newton.its_slope"), grid=False)
        self.add_plot("slopes", _SLOPES, window, axes, hidden=True)
        self.put("slopes.line", line)
        return self.fade_in("slopes")

    def state_rule(self, plain: str, rule: str) -> Move:
        """Plain descent's rule, which the dial `ruled` turns into Newton's."""
        box = Box(layout.PANEL.left - 10, 660, layout.RIGHT, 862)
        was = Text("result", Maths(plain), box.centre, 68, 0.5, middle=True)

        def draw(d: Reading) -> Iterator[Shape]:
            yield Line("frame", box.outline(), 4)
            now = replace(was, content=Maths(rule), was=was if d.ruled < 1 else None, progress=d.ruled)
            yield now if d.ruled else was

        return self.reveal("rule", draw)

    def name_minimum(self) -> Move:
        at = self.goal, float(self.run.losses[-1])
        name = Text("name", Phrase("newton.minimum"), at, 38, 1, offset=(-16, 62), halo=True)
        return self.reveal("plot.note_minimum", (Dot("minimum", at, 26, "plus"), name), depth=STEP)

    def measure_distance(self, step: int) -> Move:
        x, low = float(self.run.points[step, 0]), float(self.run.losses[-1])
        y, top = (low + share * (self.dials["plot"].bottom - low) for share in (0.5, 0.2))
        bracket = Line(
            "bracket", ((self.goal, top), (self.goal, y), (x, y), (x, top)), 6, colour=NEWTON.colour
        )
        name = _own("name", Phrase("newton.distance"), (x, y), 38, offset=(18, 8), halo=True)
        return self.reveal("plot.distance", (bracket, name), depth=STEP)

    def show_misses(self, far: float) -> Move:
        """The true slope and the parabola's, fitted `far` and the dial `away` from the minimum."""
        first = Quadratic.of(self.objective, self.goal + far)
        xs, top = self.goal + far * np.linspace(-0.15, 1.15, 131), first.slope
        slopes = np.column_stack([xs, [self.objective.gradient(x)[0] for x in xs]])
        miss = first.vertex[0] - self.goal
        close = Window(self.goal - 0.2 * miss, self.goal + 1.4 * miss, -0.1 * top, 0.12 * top)

        def draw(d: Reading, *, is_close: bool) -> Iterator[Shape]:
            yield Line("level", ((xs[0], 0), (xs[-1], 0)), 2, colour="muted")
            yield Line("true", slopes, 6, colour="slope")
            for row, away in enumerate((far, d.away)[: 1 + (d.away < far)]):
                fit = Quadratic.of(self.objective, self.goal + away)
                zero, at = (fit.vertex[0], 0), (fit.x, fit.slope)
                key, end, colour = ("miss", zero, "ink") if is_close else ("away", at, NEWTON.colour)
                y = (close.bottom if is_close else -0.42 * top) * (0.8 - 0.4 * row)
                words, shown = (
                    Phrase(f"newton.{key}", length=end[0] - self.goal),
                    ramp(far - away, 0, far / 4),
                )
                yield Line(f"fitted{row}", (zero, at), 6, dashed=True, colour="rim")
                yield Line("drop", (end, (end[0], y)), 2, dashed=True, faint=True, colour="muted")
                yield Line(f"bar{row}", ((self.goal, y), (end[0], y)), 10, colour=colour)
                write = partial(Text, size=40, offset=(8, 44), colour=colour, opacity=shown if row else 1)
                yield write(f"length{row}", words, (self.goal, y))
                yield (
                    Dot("zero", zero, 22, colour="rim")
                    if is_close
                    else Ball("ball", at, 40, NEWTON.marker, colour=colour)
                )

        key: list[Shape] = [Line("close", close.outline(), 3)]
        for name, colour, y in ("true_slope", "slope", 1.08 * top), ("its_slope", "rim", 0.93 * top):
            key.append(Line(name, ((xs[4], y), (xs[12], y)), 6, colour == "rim", colour=colour))
            key.append(Text(name, Phrase(f"newton.{name}"), (xs[14], y), 40, middle=True, colour=colour))
        self.add_dials(away=far)
        views = (
            ("misses", _MAP, Window(xs[0], xs[-1], -0.52 * top, 1.2 * top)),
            ("zeros", _MAP._replace(left=1130, right=1790), close),
        )
        for name, box, window in views:
            axes = Axes("axes", Maths("x"), Phrase(f"newton.{name}"), grid=False)
            self.add_plot(name, box, window, axes, hidden=True)
            self.put(f"{name}.lines", partial(draw, is_close=name == "zeros"))
        self.put("misses.key", key)
        return self.fade_in("misses")

    def close_up(self, step: int) -> Window:
        reach = abs(float(self.run.points[step, 0]) - self.goal)
        window = self.frame_given(self.goal - 1.2 * reach, self.goal + 1.2 * reach)
        low, high = self.run.losses[-1], self.run.losses[step]
        return replace(window, bottom=low - 0.22 * (high - low), top=high + 0.2 * (high - low))

    def show_distances(self, *, rival: bool = False) -> Move:
        """How far each iterate is from the minimum. The `rival` keeps the first jump's rate."""
        rate = 1 / Quadratic.at(self.run, 0).curvature
        plain = descend(self.objective, self.run.points[0], rate, self.run.steps)
        columns = [("gap", self.run, 100, NEWTON.colour), ("plain", plain, 410, "ball")][: 1 + rival]

        def table(d: Reading, top: float) -> Iterator[Shape]:
            yield self.panel.line("count", Phrase("newton.step"), top, colour="muted")
            yield self.panel.line("heading", Phrase("newton.distance"), top, 100, NEWTON.colour)
            if rival:
                yield self.panel.line("rival", Phrase("newton.fixed", curvature=1 / rate), top, 410, "ball")
            for step in range(d.reached + 1):
                y = top + (step + 1) * layout.LINE
                yield self.panel.line(f"step{step}", Numeral(step), y, 30, "muted")
                for name, run, left, colour in columns:
                    gap = abs(float(run.points[step, 0]) - self.goal)
                    number = Numeral(gap, decimals=1 - math.floor(math.log10(gap)))
                    yield self.panel.line(f"{name}{step}", number, y, left, colour)

        return self.panel.show("distances", table, self.run.steps + 2)

    def state_squaring(self) -> Move:
        before, last = np.abs(self.run.points[-2:, 0] - self.goal).tolist()
        words = Phrase("newton.squaring", factor=last / before**2)
        when = Text("when", Phrase("newton.close"), (layout.PANEL.left, 710), 42, fit=580)
        return self.reveal("squaring", (when, _own("law", words, (layout.PANEL.left, 780), 50, fit=580)))

    def frame_run(self, run: Trace) -> Move:
        """A window on the minimum and another run, and on the lowest point of that run's first parabola."""
        lowest = (self.goal, self.run.losses[-1]), Quadratic.at(run, 0).vertex
        box = Box.around(np.vstack([lowest, np.column_stack([run.points, run.losses])]))
        return self.widen(Window.centred(box.centre, 1.6 * box.width, 1.45 * box.height))

    def start_again(self, run: Trace) -> Move:
        """Another run of the same rule, whose step is the dial `again`."""
        runner, start = Runner(run, style=NEWTON), Phrase("newton.start")

        def shapes(d: Reading) -> Iterator[Shape]:
            yield from _visited(runner, landed(d.again))
            corner = runner.place(1)[0], runner.place(0)[1]
            tip = between(runner.place(0), corner, ramp(d.again, 0, AIMED))
            shown = 1 - ramp(d.again, 1, 1.3)
            yield Arrow("move", runner.place(0), tip, 8, colour=NEWTON.colour, opacity=shown)
            yield from runner.ball(d.again, d.view)
            side = 1 if Quadratic.at(run, 0).curvature < 0 else -1
            yield _label("start", start, runner.place(0), offset=(62 * side, 14 - 40 * side))

        self.turn(again=0.0)
        return self.reveal("plot.again", shapes, depth=BALL)

    def hop_again(self, seconds: float) -> Move:
        return self.to(seconds, again=steadily(0, 1))

    def list_jumps(self, run: Trace) -> Move:
        def table(d: Reading, top: float) -> Iterator[Shape]:
            for left, heading in (0, Phrase("newton.step")), (170, Maths("x")), (400, Phrase("readout.loss")):
                yield self.panel.line(f"heading{left}", heading, top, left, "muted")
            for step in range(landed(d.again) + 1):
                y, (x, loss) = top + (step + 1) * layout.LINE, Runner(run).place(step)
                yield self.panel.line(f"step{step}", Numeral(step), y, 30, "muted")
                yield self.panel.line(f"x{step}", Numeral(x, decimals=3), y, 130, NEWTON.colour)
                yield self.panel.line(f"loss{step}", Numeral(loss, decimals=3), y, 400, "curve")

        return self.panel.show("jumps", table, run.steps + 2)

    def name_top(self, run: Trace) -> Move:
        top = float(run.points[-1, 0]), float(run.losses[-1])
        name = _label("name", Phrase("newton.top"), top, offset=(40, -46), colour="slope")
        return self.reveal("plot.top", (Tangent("level", top, 0, 240), name))

    def _move_so_far(self, d: Reading) -> Iterator[Shape]:
        if d.level:
            start = d.fit.x, d.fit.height
            end = between(start, (d.fit.vertex[0], d.fit.height), d.level)
            yield Arrow("move", start, end, 8, colour=NEWTON.colour)
            middle, shown = between(start, end, 0.5), ramp(d.level, 0.55, 0.8)
            yield _own("name", Phrase("newton.move"), middle, 40, 0.5, offset=(0, -24), opacity=shown)

    def _parabola(self, d: Reading) -> Iterator[Shape]:
        """It is the tangent's green until it bends."""
        points = d.fit.points(np.linspace(d.plot.left, d.plot.right, 121), d.curved)
        yield Line("tangent", points, 5, colour="slope", opacity=1 - ramp(d.curved, 0, 0.3))
        yield Line("parabola", points, 6, dashed=True, colour="rim", opacity=ramp(d.curved, 0, 0.3))

    def _tangent(self, d: Reading) -> Iterator[Shape]:
        """With the dial `level` it slides down the parabola, until its slope is 0."""
        x = steadily(d.fit.x, d.fit.vertex[0])(d.level) if d.level else d.fit.x
        at = point(d.fit.points(np.array([x]))[0])
        yield Tangent("tangent", at, d.fit.slope * (1 - d.level), 300)
        yield Dot("touch", at, 20, colour="slope")

    def _vertex(self, d: Reading) -> Iterator[Shape]:
        x = d.fit.vertex[0]
        yield Line("axis", ((x, d.plot.bottom), (x, d.plot.top)), 2, colour="rim", opacity=0.5)
        yield Dot("vertex", d.fit.vertex, 20, colour="rim")


class ValleyBoard(Board):
    """A turned valley, with a probe that is `dx` and `dy` from the start, and a gauge of each slope there.

    `lowered` is how far down the page the gauges sit, and `spread` copies the Hessian into the equations.
    `units` counts the Hessian's columns, and `jump` is Newton's step. In the valley of `leaps`, `jumps` is
    Newton's step and `plain` is that of plain descent.
    """

    def __init__(self, newton: Trace, leaps: Trace, near: float, curve: Trace) -> None:
        super().__init__()
        self._curve, self._near, self.notation = curve, near, Notation(newton.objective)
        self.hessian, self.slopes = newton.objective.hessian(*newton.points[0]), newton.gradients[0]
        self.start, self.goal = map(point, newton.points)
        self.leaps, self.rival = leaps, tuned_rival(leaps.objective, self.start, near)
        self.runs = (self.rival,)
        self._whole = Window(1.13 * self.start[0], -0.27 * self.start[0], -4, 1.6).with_equal_scales(_MAP)
        self.add_dials(dx=0.0, dy=0.0, lowered=150.0, units=0.0, spread=0.0)
        self.add_dials(jump=0.0, jumps=0.0, plain=0.0, size=2.0)
        self.add_plot("plot", _MAP, self._whole, Axes("axes", Maths("x"), Maths("y"), grid=False))
        self.put("plot.ground", _ground(newton.objective, self.start), depth=BACK - 1)
        self.put("plot.minimum", Dot("minimum", self.goal, 26, "plus"), depth=STEP)
        start = _label("start", Phrase("newton.start"), self.start, offset=(16, -40))
        goal = _label("goal", Phrase("label.minimum"), self.goal, offset=(40, 70))
        self.put("plot.names", (start, goal), depth=STEP)
        self.put("plot.moves", self._moves, depth=STEP, hidden=True)
        probe = partial(Dot, "probe", size=30, hollow=True, colour=NEWTON.colour)
        self.put("plot.probe", lambda d: [probe(self._probe(d))], depth=STEP + 1)
        self.put("plot.newton", self._newton, depth=BALL + 1)
        self.put("gauges", self._gauges)
        self.put("changes", self._changes, hidden=True)

    @property
    def view(self) -> Viewport:
        return self.read("plot").view

    @staticmethod
    def suits(newton: Trace, leaps: Trace, near: float) -> bool:
        """Whether one step ends at the bottom of a turned bowl, and `leaps` needs every one of its own."""
        (xx, xy), (_, yy) = newton.objective.hessian(*newton.points[0])
        is_home = newton.steps == 1 and np.allclose([newton.gradients[-1], newton.points[-1]], 0)
        before, last = np.linalg.norm(leaps.points[-2:], axis=1)
        return bool(is_home and xx > 0 and 0.3 * xx * yy < xy**2 < xx * yy and last <= near < before)

    def show_table(self) -> list[Move]:
        def entries(d: Reading) -> Iterator[Shape]:
            for row, column in product(range(2), repeat=2):
                h, shown = float(self.hessian[row, column]), ramp(d.units, column, column + 1)
                cell, write = (_COLUMNS[column], _ROWS[row]), partial(Text, size=54, align=1, colour="rim")
                yield write(f"value{row}{column}", _signed(h), cell, opacity=shown)
                if d.spread > 0.5:
                    at = between(cell, (1270 + 210 * column, _EQUATIONS[row]), d.spread)
                    yield write(f"copy{row}{column}", _signed(h), at, opacity=ramp(d.spread, 0.5, 0.7))

        left, top, right, bottom = _COLUMNS[0] - 110, _ROWS[0] - 62, _COLUMNS[1] + 30, _ROWS[1] + 26
        frame: list[Shape] = [
            Line("bracket", ((x + lip, top), (x, top), (x, bottom), (x + lip, bottom)), 4)
            for x, lip in ((left, 16), (right, -16))
        ]
        names = list[Shape]()
        for name, x, y, colour in zip("xy", _COLUMNS, _ROWS, _LINES, strict=True):
            unit, along = Phrase("newton.unit", name=name), Phrase("newton.change", name=name)
            names.append(_own(f"column {name}", unit, (x - 36, top - 22), 38, 0.5))
            names.append(Text(f"row {name}", along, (_LEFT, y - 4), 38, fit=390, colour=colour))
        self.put("entries", entries)
        return [self.reveal("table.frame", frame), self.reveal("table.names", names)]

    def name_table(self) -> list[Move]:
        name, at = Term("newton.hessian_name"), (sum(_COLUMNS) / 2 - 40, 900)
        words = Text("what", Phrase("newton.what"), (_LEFT, at[1]), 38, fit=360, colour="rim")
        return [
            self.reveal("table.name", Text("name", name, at, 50, 0.5, fit=380, colour="rim")),
            self.reveal("table.what", words),
        ]

    def show_equations(self) -> Move:
        """Write each predicted slope round its row of the Hessian."""

        def equations(d: Reading) -> Iterator[Shape]:
            yield Text("name", Phrase("newton.predicted"), (_LEFT, 205), 44, fit=780)
            fit, words = Quadratic.at(self._curve, 0), Phrase("newton.recalled")
            yield Text("recalled", words, (_LEFT, 715), 36, fit=370, colour="muted")
            was = Phrase("newton.equation", g=fit.slope, h=fit.curvature)
            yield Text("was", was, (_LEFT, 775), 44, colour="muted")
            for key, left, right, colour in (
                ("at_start", _LEFT, 1165, "muted"),
                ("entries", 1190, 1570, "rim"),
            ):
                y = _EQUATIONS[1] + 28
                yield Line(
                    "brace", ((left, y), (left, y + 14), (right, y + 14), (right, y)), 3, colour=colour
                )
                yield Text(key, Phrase(f"newton.{key}"), ((left + right) / 2, y + 58), 36, 0.5, colour=colour)
            for row, (y, slope) in enumerate(zip(_EQUATIONS, self._slopes_at(d), strict=True)):
                colour, along = _LINES[row], Phrase("newton.along", name="xy"[row])
                yield Text(f"for{row}", along, (_LEFT, y - 66), 38, colour=colour)
                yield Text(f"slope{row}", Numeral(float(self.slopes[row])), (1165, y), 54, 1, colour=colour)
                for column, name in enumerate("xy"):
                    yield _own(f"by{row}{name}", Maths(f"Delta {name}"), (1280 + 210 * column, y), 54)
                now = Maths("="), Numeral(slope)
                yield from side_by_side(now, (1590, y), size=54, prefix=f"now{row}", colour=colour)

        return self.reveal("equations", equations)

    def name_move(self) -> Move:
        (dx, dy), at = np.subtract(self.goal, self.start).tolist(), between(self.start, self.goal, 0.35)
        write = partial(_own, at=at, size=44, halo=True)
        across = write("x", Maths("Delta x = {dx}", dx=dx), align=1, offset=(-16, -64))
        up = write("y", Maths("Delta y = {dy}", dy=dy), offset=(16, -64))
        return self.reveal("plot.deltas", (across, up), depth=STEP)

    def close_in(self) -> Move:
        x, y = self.start
        return reframe(self, _MAP, Window(x - 0.9, x + 2, y - 0.7, y + 1.7))

    def draw_back(self) -> Move:
        return reframe(self, _MAP, self._whole)

    def keep_unit(self, axis: int) -> Move:
        tip, words = point(self.start + np.eye(2)[axis]), Phrase("newton.unit", name="xy"[axis])
        name = _own("name", words, tip, 42, middle=True, offset=(34, 0), halo=True)
        arrow = Arrow("unit", self.start, tip, 7, colour=NEWTON.colour)
        return self.reveal(f"plot.unit{axis}", (arrow, name))

    def level_at(self, row: int, share: float) -> Point:
        """The move, this share of the way across to the minimum, after which one slope is 0."""
        dx = share * (self.goal[0] - self.start[0])
        return dx, float(-(self.slopes[row] + self.hessian[row, 0] * dx) / self.hessian[row, 1])

    def slide_to(self, move: Point, seconds: float) -> Move:
        return self.to(seconds, dx=float(move[0]), dy=float(move[1]))

    def join_level_line(self, row: int) -> Move:
        return self.slide_to(self.level_at(row, _FROM[row]), 0.9)

    def draw_level_line(self, row: int, seconds: float) -> list[Move]:
        """The probe follows the line on which one slope is 0. On the second it stops at the crossing."""
        first, last = (point(np.add(self.start, self.level_at(row, s))) for s in (_FROM[row], 1.3))

        def line(_: Reading, share: float) -> Iterator[Shape]:
            far = between(first, last, -0.3 * share)
            yield Line("line", (far, between(first, last, share)), 8, bool(row), colour=_LINES[row])

        words, at = Phrase("newton.level", name="xy"[row]), between(first, last, 0.55 if row else 0.15)
        name = _label("name", words, at, offset=(-60, -64) if row else (200, 36), colour=_LINES[row])
        moves = (
            grow(self, f"plot.level{row}", line, seconds, TRAIL),
            self.reveal(f"plot.named{row}", name, depth=TRAIL),
        )
        return [*moves, self.slide_to(self.level_at(row, 1 if row else 1.12), seconds)]

    def open_maps(self) -> Move:
        """Newton's method beside plain descent, in the valley that is no quadratic."""

        def counts(d: Reading) -> Iterator[Shape]:
            sides = ("quick", d.jumps, NEWTON.colour), ("slow", d.plain, "ball")
            for (key, step, colour), box in zip(sides, _PAIR, strict=True):
                yield Text(key, Phrase(f"newton.{key}"), (box.left, 195), 44, colour=colour, fit=560)
                parts = Phrase("newton.step"), Numeral(landed(step))
                yield from side_by_side(parts, (box.right, 195), 1, size=44, prefix=key, colour=colour)

        for name, box in zip(("quick", "slow"), _PAIR, strict=True):
            self.add_plot(name, box, Window(-6.4, 1.4, -4.3, 1.9).with_equal_scales(box), hidden=True)
            self.put(f"{name}.ground", _ground(self.leaps.objective, self.start), depth=BACK - 1)
            self.put(f"{name}.goal", Circle("near", self.goal, self._near, 3))
        label = _label("name", Phrase("label.minimum"), self.goal, offset=(0, -52))
        self.put("slow.minimum", (Dot("minimum", self.goal, 22, "plus"), label))
        self.put("quick.run", self._leaps, depth=STEP)
        self.put("slow.run", self._rival, depth=STEP)
        self.put("counts", counts, hidden=True)
        return self.fade_in("quick", "slow", "counts")

    def leap(self, seconds: float) -> Move:
        return self.to(seconds, jump=steadily(0, 1))

    def show_cost(self) -> Move:
        """A column of slopes beside a square of second derivatives, for `size` parameters."""

        def cost(d: Reading) -> Iterator[Shape]:
            n = round(d.size)
            yield from side_by_side((Phrase("newton.parameters"), Numeral(n)), (90, 560), size=46)
            for name, colour, middle, columns in ("slopes", "slope", 820, 1), ("curvatures", "rim", 1400, n):
                yield Area(name, _cells(columns, n, (middle, 540)), colour=colour, opacity=0.7)
                yield Text(f"{name}_name", Phrase(f"newton.{name}"), (middle, 215), 46, 0.5, colour=colour)
                parts = Numeral(n * columns), Phrase("newton.numbers")
                yield from side_by_side(parts, (middle, 900), 0.5, size=48, prefix=name, colour=colour)
            if n * n * _BYTES >= 1e12:
                words = Phrase("newton.memory", size=round(n * n * _BYTES / 1e12))
                yield Text("memory", words, (1400, 540), 60, 0.5, True, halo=True)

        return self.reveal("cost", cost)

    def grow_cost(self, size: int, seconds: float) -> Move:
        start = self.dials["size"]
        return self.to(seconds, size=lambda p: start * (size / start) ** p)

    def sum_up(self) -> list[Move]:
        """The first three jumps on the curve, beside those in the narrow valley."""
        run, (box, right) = self._curve, _PAIR
        runner = Runner(run, style=NEWTON)
        (first, high), (last, low) = runner.place(0), runner.place(run.steps)
        xs = last + (first - last) * np.linspace(-0.4, 1.15, 121)
        self.add_plot("curve", box, Window(xs[0], xs[-1], 1.08 * low - 0.08 * high, 1.15 * high), hidden=True)

        def curve(d: Reading) -> Iterator[Shape]:
            yield Line("loss", np.column_stack([xs, [run.objective.value(x) for x in xs]]), colour="curve")
            for step in range(2):
                fit, shown = Quadratic.at(run, step), ramp(d.jumps, step, step + AIMED)
                start, corner = runner.place(step), (fit.vertex[0], fit.height)
                yield Arrow("move", start, between(start, corner, shown), 8, colour=NEWTON.colour)
                if shown == 1:
                    yield Line(f"drop{step}", (corner, runner.place(step + 1)), 3, dashed=True)
            yield Line("parabola", Quadratic.at(run, 0).points(xs), 6, dashed=True, colour="rim")
            yield Text("fitted", Phrase("newton.fitted"), (xs[16], 0.8 * high), 38, colour="rim")
            yield from _visited(runner, landed(d.jumps))
            yield from runner.ball(d.jumps, d.view)

        self.put("curve.all", curve)
        self.turn(jumps=0.0, quick_box=right)
        self.hide("quick.goal")
        slopes = self.leaps.gradients[0]
        tip = point(self.start - 1.7 * slopes / np.hypot(*slopes))
        downhill = _label("name", Phrase("newton.downhill"), tip, offset=(-10, 46), colour="ball")
        self.put(
            "quick.downhill", (Arrow("downhill", self.start, tip, 8, colour="ball"), downhill), depth=STEP - 1
        )
        names = (
            Text(key, Phrase(f"newton.{key}"), (where.centre[0], 190), 44, 0.5, fit=where.width)
            for key, where in (("with_one", box), ("with_two", right))
        )
        return [self.fade_in("curve", "quick"), self.reveal("names", names)]

    def _probe(self, d: Reading) -> Point:
        return self.start[0] + d.dx, self.start[1] + d.dy

    def _moves(self, d: Reading) -> Iterator[Shape]:
        corner = self.start[0] + d.dx, self.start[1]
        yield Arrow("dx", self.start, corner, 7, colour=NEWTON.colour)
        yield Arrow("dy", corner, self._probe(d), 7, colour=NEWTON.colour)

    def _newton(self, d: Reading) -> Iterator[Shape]:
        at = between(self.start, self.goal, ease(d.jump, 0.4, 0.8))
        yield Arrow("step", self.start, at, 9, 20, colour=NEWTON.colour)
        yield Ball("ball", at, 40, NEWTON.marker, colour=NEWTON.colour)

    def _leaps(self, d: Reading) -> Iterator[Shape]:
        """Each jump ends at the centre of its fitted bowl, drawn as the contour through its start."""
        places, lap = [point(at) for at in self.leaps.points], np.linspace(0, 1, 161)
        for t, (start, end) in enumerate(pairwise(places[: math.ceil(d.jumps) + 1])):
            ring = round_contour(
                self.leaps.objective.hessian(*start), end, start, lap * ramp(d.jumps - t, 0, 0.4)
            )
            # The last bowl is small, and would crowd the ball.
            shown = 1 - ramp(d.jumps, len(places) - 1.2, len(places) - 1) * (end == places[-1])
            yield Line(f"bowl{t}", ring, 5, dashed=True, colour="rim", opacity=shown)
            yield Line(
                "jump", (start, between(start, end, ease(d.jumps - t, 0.5, 0.78))), 8, colour=NEWTON.colour
            )
            yield Dot("visited", start, 32, NEWTON.marker, colour=NEWTON.colour)
        t = min(int(d.jumps), len(places) - 2)
        at = between(places[t], places[t + 1], ease(d.jumps - t, 0.5, 0.78))
        yield Ball("ball", at, 44, NEWTON.marker, colour=NEWTON.colour)
        yield _label("name", Phrase("newton.bowl"), (-3.6, 1.2), colour="rim", opacity=ramp(d.jumps, 0, 0.4))

    def _rival(self, d: Reading) -> Iterator[Shape]:
        yield Line("path", self.rival.points[: landed(d.plain) + 1], 4, colour="ball")
        yield from Runner(self.rival, scale=0.7).ball(d.plain, d.view)

    def _slopes_at(self, d: Reading) -> list[float]:
        return [round(float(slope), 1) + 0.0 for slope in self.slopes + self.hessian @ (d.dx, d.dy)]

    def _gauges(self, d: Reading) -> Iterator[Shape]:
        yield Dot("probe", (_LEFT + 15, 186 + d.lowered), 30, hollow=True, colour=NEWTON.colour)
        yield _own("where", Phrase("newton.probe"), (_LEFT + 46, 186 + d.lowered), 40, middle=True)
        rows = zip("xy", self.slopes.tolist(), self._slopes_at(d), _GAUGES, _LINES, strict=True)
        for name, before, slope, top, colour in rows:
            y = top + d.lowered
            was = (Numeral(before), Maths("->")) if d.lowered == 0 and (d.dx or d.dy) else ()
            parts = Phrase("newton.gauge", name=name), *was, Numeral(slope)
            yield from side_by_side(parts, (_LEFT, y - 50), size=46, prefix=name, colour=colour)
            yield Line("scale", ((_LEFT, y), (layout.RIGHT, y)), 2, colour="muted")
            yield Area(name, Box(_ZERO, y - 18, _ZERO + _UNIT * slope, y + 18).outline(), colour=colour)
            yield Line("zero", ((_ZERO, y - 28), (_ZERO, y + 28)), 4)
            yield Text(f"zero {name}", Numeral(0), (_ZERO, y + 64), 34, 0.5, colour="muted")

    def _changes(self, d: Reading) -> Iterator[Shape]:
        for before, now, y in zip(self.slopes.tolist(), self._slopes_at(d), _GAUGES, strict=True):
            start, end = ((_ZERO + _UNIT * slope, y + 40) for slope in (before, now))
            yield Line("before", ((start[0], y - 24), (start[0], y + 52)), 3, colour="rim")
            yield Arrow("change", start, end, 7, colour="rim")
            if abs(change := round(now - before, 1)) >= 1:
                at = (max(start[0], end[0]) + 54 if before > 0 else min(start[0], end[0]) - 54), y + 56
                yield Text(f"change{y}", _signed(change), at, 42, 0.5, colour="rim")


def _ground(f: Objective, start: Point) -> list[Shape]:
    """Contours of a convex loss round the origin, evenly spaced along the line from there to the start."""
    lap, shapes = np.linspace(0, 2 * math.pi, 361), list[Shape]()
    ways, reaches = np.column_stack([np.cos(lap), np.sin(lap)]), np.linspace(0, 40, 801)
    losses = f.values(np.outer(ways[:, 0], reaches), np.outer(ways[:, 1], reaches))
    for count in range(18, 0, -1):
        level = f.value(*between((0, 0), start, count / 4))
        ring = ways * np.array([[np.interp(level, row, reaches)] for row in losses])
        shapes.append(Area("band", ring, colour="curve", tint=shade(0.7 * (1 - count / 18) ** 2.5)))
        shapes.append(Line("contour", ring, 2.5, faint=True, colour="curve", opacity=0.5))
    return shapes


def _signed(value: float) -> Maths:
    return Maths(f"{'-' if value < 0 else '+'} thin {{size}}", size=abs(value))


def _visited(runner: Runner, reached: int) -> Iterator[Shape]:
    return (Dot("visited", runner.place(t), 24, NEWTON.marker, colour=NEWTON.colour) for t in range(reached))


def _cells(columns: int, rows: int, centre: Point) -> Array:
    """A grid of squares on the page. Once they are too fine to see, they run together."""
    pitch = min(580 / rows, 90)
    whole = Box.centred(centre, max(columns * pitch, 3), rows * pitch)
    if rows > 50:
        return whole.outline()
    first = Box(whole.left, whole.top, whole.left + pitch, whole.top + pitch).grown(-0.1 * pitch).outline()
    return joined(first + pitch * np.array(place) for place in product(range(columns), range(rows)))


def _key() -> Iterator[Shape]:
    """What the red line is, above the plot."""
    at = layout.PLOT.right, layout.PLOT.top - 20
    text = Text("name", Phrase("newton.fitted"), at, 36, 1, colour="rim")
    x, y = extent(text).left - 16, text.at[1] - 10
    yield text
    yield Line("sample", ((x - 50, y), (x, y)), 6, dashed=True, colour="rim")
