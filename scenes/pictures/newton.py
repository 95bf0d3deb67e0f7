"""The parabola that Newton's method fits to a curve, and the two slopes that it levels in a valley."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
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
from gd_core.geometry import Array, Box, Point, Viewport, Window, joined, point, window_on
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
_PATIENCE = 100
_own = partial(Text, colour=NEWTON.colour)
_label = partial(Text, size=38, align=0.5, halo=True)
_SLOPES, _MAP, _LEFT = Box(1340, 470, 1790, 862), Box(150, 182, 960, 862), 1060
# The slopes' gauges: where 0 is, the pixels for each unit, and the height of each.
_ZERO, _UNIT, _GAUGES = 1450, 21, (320, 490)
# Where each of the Hessian's columns ends, and the baselines of its rows.
_COLUMNS, _ROWS = (1440, 1660), (725, 805)
# The baselines of those rows once they are part of equations.
_EQUATIONS = 410, 610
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


def tuned_rival(newton: Trace, near: float) -> Trace:
    """Plain descent at the thousandth that stays soonest within `near` of where Newton's step ends."""
    limit = 2 / np.linalg.eigvalsh(newton.objective.hessian(*newton.points[0])).max()
    rates = range(math.ceil(800 * limit), math.ceil(1000 * limit))

    def steps_of(run: Trace) -> int:
        return first_step_staying(np.linalg.norm(run.points - newton.points[1], axis=1) <= near) or _PATIENCE

    runs = (descend(newton.objective, newton.points[0], r / 1000, _PATIENCE) for r in rates)
    best = min(runs, key=steps_of)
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
        self.put("plot.trail0", lambda d: _visited(self.runner(), d.reached), depth=TRAIL)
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
            words, at = Phrase("newton.per_unit", curvature=fit.curvature), (window.left, 0.85 * fit.slope)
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
        name = Text("name", Phrase("newton.minimum"), at, 38, 0.5, offset=(0, 62), halo=True)
        return self.reveal("plot.note_minimum", name, depth=BALL)

    def close_up(self) -> Window:
        reach = abs(float(self.run.points[1, 0]) - self.goal)
        window = self.frame_given(self.goal - 1.2 * reach, self.goal + 1.2 * reach)
        low, high = self.run.losses[-1], self.run.losses[1]
        return replace(window, bottom=low - 0.22 * (high - low), top=high + 0.2 * (high - low))

    def show_distances(self) -> Move:
        """How far each iterate is from the minimum, to two digits, and the zeros after its point."""

        def table(d: Reading, top: float) -> Iterator[Shape]:
            yield self.panel.line("count", Phrase("newton.step"), top, colour="muted")
            yield self.panel.line("heading", Phrase("newton.distance"), top, 130)
            if d.reached > 2:
                yield self.panel.line("zeros", Phrase("newton.zeros"), top, 480)
            for step, x in enumerate(self.run.points[: d.reached + 1, 0].tolist()):
                y, gap = top + (step + 1) * layout.LINE, abs(x - self.goal)
                number = Numeral(gap, decimals=1 - math.floor(math.log10(gap)))
                yield self.panel.line(f"step{step}", Numeral(step), y, 30, "muted")
                yield self.panel.line(f"gap{step}", number, y, 130, NEWTON.colour)
                if gap < 0.1:
                    zeros = Numeral(-1 - math.floor(math.log10(gap)))
                    yield self.panel.line(f"zeros{step}", zeros, y, 515)

        return self.panel.show("distances", table, self.run.steps + 2)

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
            yield Arrow("move", runner.place(0), tip, 8, colour=NEWTON.colour)
            yield from runner.ball(d.again, d.view)
            side = 1 if Quadratic.at(run, 0).curvature < 0 else -1
            yield _label("start", start, runner.place(0), offset=(62 * side, 14 - 40 * side))

        self.turn(again=0.0)
        return self.reveal("plot.again", shapes, depth=BALL)

    def hop_again(self, seconds: float) -> Move:
        return self.to(seconds, again=steadily(0, 1))

    def name_top(self, run: Trace) -> Move:
        top = float(run.points[-1, 0]), float(run.losses[-1])
        name = _label("name", Phrase("newton.top"), top, offset=(60, -66), colour="slope")
        return self.reveal("plot.top", (Tangent("level", top, 0, 240), name))

    def _move_so_far(self, d: Reading) -> Iterator[Shape]:
        if d.level:
            start = d.fit.x, d.fit.height
            end = between(start, (d.fit.vertex[0], d.fit.height), d.level)
            yield Arrow("move", start, end, 8, colour=NEWTON.colour)
            middle, shown = between(start, end, 0.5), ramp(d.level, 0.2, 0.5)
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

    `units` counts the Hessian's columns, `jump` is Newton's step, and `plain` is that of plain descent.
    """

    def __init__(self, newton: Trace, near: float, curve: Trace) -> None:
        super().__init__()
        self.rival, self._curve, self._near = tuned_rival(newton, near), curve, near
        self.runs, self.notation = (self.rival,), Notation(newton.objective)
        self.hessian, self.slopes = newton.objective.hessian(*newton.points[0]), newton.gradients[0]
        self.start, self.goal = map(point, newton.points)
        visited = np.vstack([self.rival.points, between(self.start, self.goal, 1.15)])
        self._whole = window_on(visited, 1.18, _MAP)
        self._alone = point(-self.slopes / np.diag(self.hessian))
        self.add_dials(dx=0.0, dy=0.0, units=0.0, jump=0.0, plain=0.0, size=2.0, spread=0.0, swung=0.0)
        self.add_plot("plot", _MAP, self._whole, Axes("axes", Maths("x"), Maths("y"), grid=False))
        self.put("plot.ground", self._ground(), depth=BACK - 1)
        self.put("plot.minimum", Dot("minimum", self.goal, 26, "plus"), depth=STEP)
        self.put("plot.name", _label("name", Phrase("label.minimum"), self.goal, offset=(0, -36)))
        self.put("alone.heading", _from_start())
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
    def suits(newton: Trace, near: float) -> bool:
        """Whether one step ends at the bottom of a narrow, turned bowl, which takes plain descent many."""
        hessian = newton.objective.hessian(*newton.points[0])
        if newton.steps != 1 or not np.allclose(newton.gradients[1], 0) or hessian[0, 0] <= 0:
            return False
        is_turned = 0.3 < hessian[0, 1] ** 2 / (hessian[0, 0] * hessian[1, 1]) < 1
        return bool(is_turned and 5 < tuned_rival(newton, near).steps < _PATIENCE)

    def move_alone(self, axis: int) -> list[Move]:
        """One parameter's own slope over its own curvature."""
        g, h, name = float(self.slopes[axis]), float(self.hessian[axis, axis]), "xy"[axis]
        rule = f"Delta {name} = - display(frac(slope({{g}}), rim({{h}}))) = {{move}}"
        y, words = 735 + 130 * axis, Phrase("newton.own", name=name)
        sums = Text("sum", Maths(rule, g=g, h=h, move=-g / h), (1400, y), 46)
        move = np.eye(2)[axis] * self._alone

        def arrow(d: Reading, share: float) -> Iterator[Shape]:
            tip = point(self.start + share * move)
            yield Arrow("move", self.start, tip, 7, colour=NEWTON.colour)
            offset, shown = (0, 94 * axis - 32), ramp(share, 0.6, 1)
            yield _own("name", Maths(f"Delta {name}"), tip, 42, 0.5, offset=offset, opacity=shown)
            if axis and d.dx and d.dy:
                yield Line("sum", (tip, self._probe(d)), 5, dashed=True, colour=NEWTON.colour)

        written = self.reveal(f"alone.{name}", (Text("name", words, (_LEFT, y), 42), sums))
        return [written, grow(self, f"plot.alone{axis}", arrow, 1.6), self.slide_to(point(move), 1.6)]

    def move_both(self, seconds: float) -> Move:
        return self.slide_to(self._alone, seconds)

    def show_table(self) -> Move:
        def entries(d: Reading) -> Iterator[Shape]:
            for row, column in product(range(2), repeat=2):
                h, shown = float(self.hessian[row, column]), ramp(d.units, column, column + 1)
                at = between((_COLUMNS[column], _ROWS[row]), (1270 + 210 * column, _EQUATIONS[row]), d.spread)
                yield Text(f"value{row}{column}", _signed(h), at, 54, 1, colour="rim", opacity=shown)

        left, top, right, bottom = _COLUMNS[0] - 110, _ROWS[0] - 62, _COLUMNS[1] + 40, _ROWS[1] + 26
        frame: list[Shape] = [
            Line("bracket", ((x + lip, top), (x, top), (x, bottom), (x + lip, bottom)), 4)
            for x, lip in ((left, 16), (right, -16))
        ]
        for name, x, y, colour in zip("xy", _COLUMNS, _ROWS, _LINES, strict=True):
            unit, along = Phrase("newton.unit", name=name), Phrase("newton.along", name=name)
            frame.append(_own(f"column {name}", unit, (x - 36, top - 22), 38, 0.5))
            frame.append(Text(f"row {name}", along, (_LEFT, y - 4), 38, colour=colour))
        self.put("entries", entries)
        return self.reveal("table.frame", frame)

    def name_table(self) -> Move:
        name = Text("name", Term("newton.hessian_name"), (sum(_COLUMNS) / 2 - 36, 900), 50, 0.5, colour="rim")
        return self.reveal("table.name", name)

    def show_equations(self) -> Move:
        """Write each predicted slope round its row of the Hessian."""

        def equations(d: Reading) -> Iterator[Shape]:
            yield Text("name", Phrase("newton.predicted"), (_LEFT, 230), 44, fit=780)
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
                yield Line("key", ((_LEFT, y - 88), (_LEFT + 90, y - 88)), 8, bool(row), colour=colour)
                yield Text(f"for{row}", along, (_LEFT + 110, y - 76), 42, colour=colour)
                yield Text(f"slope{row}", Numeral(float(self.slopes[row])), (1165, y), 54, 1, colour=colour)
                for column, name in enumerate("xy"):
                    yield _own(f"by{row}{name}", Maths(f"Delta {name}"), (1280 + 210 * column, y), 54)
                now = Maths("="), Numeral(slope)
                yield from side_by_side(now, (1590, y), size=54, prefix=f"now{row}", colour=colour)

        return self.reveal("equations", equations)

    def state_solution(self) -> Move:
        dx, dy = np.subtract(self.goal, self.start).tolist()
        solution = Maths("Delta x = {dx}, quad Delta y = {dy}", dx=dx, dy=dy)
        return self.reveal("solution", Text("move", solution, (_LEFT, 850), 60, colour=NEWTON.colour))

    def name_moves(self) -> Move:
        corner = self.goal[0], self.start[1]
        places = ("x", self.start, (0, 44)), ("y", self.goal, (56, 0))
        names = (
            _own(name, Maths(f"Delta {name}"), between(corner, end, 0.4), 42, 0.5, True, offset)
            for name, end, offset in places
        )
        return self.reveal("plot.deltas", names)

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

    def level_at(self, row: int, dx: float) -> Point:
        """The move with this Δx after which one slope is predicted to be 0."""
        return dx, float(-(self.slopes[row] + self.hessian[row, 0] * dx) / self.hessian[row, 1])

    def slide_to(self, move: Point, seconds: float) -> Move:
        return self.to(seconds, dx=float(move[0]), dy=float(move[1]))

    def join_level_line(self, row: int) -> Move:
        return self.slide_to(self.level_at(row, _FROM[row] * (self.goal[0] - self.start[0])), 0.9)

    def draw_level_line(self, row: int, seconds: float) -> list[Move]:
        """The probe follows the line on which one slope is 0. On the second it stops at the crossing."""
        reach = self.goal[0] - self.start[0]
        first, last = (point(np.add(self.start, self.level_at(row, s * reach))) for s in (_FROM[row], 1.3))

        def line(_: Reading, share: float) -> Iterator[Shape]:
            far = between(first, last, -0.3 * share)
            yield Line("line", (far, between(first, last, share)), 8, bool(row), colour=_LINES[row])
            words, at = Phrase("newton.level", name="xy"[row]), between(first, last, 0.3 if row else 0.15)
            offset, shown = (-30, -72) if row else (200, 36), ramp(share, 0.3, 0.5)
            yield _label("name", words, at, offset=offset, colour=_LINES[row], opacity=shown)

        stop = self.level_at(row, reach if row else 1.12 * reach)
        return [grow(self, f"plot.level{row}", line, seconds, TRAIL), self.slide_to(stop, seconds)]

    def point_downhill(self) -> Move:
        """Plain descent's first step, and a copy that the dial `swung` turns into Newton's step."""
        step, down = (complex(*np.subtract(end, self.start)) for end in (self.goal, self.rival.points[1]))

        def arrows(d: Reading) -> Iterator[Shape]:
            ways = down, down * (step / down) ** d.swung
            tip, swung = (point(np.add(self.start, (way.real, way.imag))) for way in ways)
            yield Arrow("downhill", self.start, tip, 8, colour="ball")
            yield _label("plain", Phrase("newton.downhill"), tip, offset=(0, 70), colour="ball")
            if d.swung:
                # It thins to a line, to leave the minimum clear for plain descent.
                thin = ramp(d.plain, 0, 1)
                yield Line("path", (self.start, swung), 4, colour=NEWTON.colour, opacity=thin)
                yield Arrow("step", self.start, swung, 9, 16, colour=NEWTON.colour, opacity=1 - thin)
                words, at = Phrase("newton.turned"), between(self.start, self.goal, 0.4)
                shown = ramp(d.swung, 0.85, 1)
                yield _label("name", words, at, offset=(0, -64), colour=NEWTON.colour, opacity=shown)

        return self.reveal("plot.turn", arrows, depth=STEP)

    def show_rival(self) -> list[Move]:
        def path(d: Reading) -> Iterator[Shape]:
            yield Line("path", self.rival.points[: landed(d.plain) + 1], 4, colour="ball")
            yield Circle("near", self.goal, self._near, 3)
            yield from Runner(self.rival, scale=0.5).ball(d.plain, d.view)

        def counts(d: Reading) -> Iterator[Shape]:
            arrived = landed(d.plain) == self.rival.steps
            words = Phrase("newton.near", distance=self._near) if arrived else Phrase("newton.so_far")
            yield Text("heading", words, (_LEFT, 360), 44, fit=780)
            rows = (500, "quick", 1, NEWTON.colour), (640, "slow", landed(d.plain), "ball")
            for y, key, count, colour in rows:
                yield Text(key, Phrase(f"newton.{key}"), (_LEFT, y), 52, colour=colour, fit=600)
                yield Text(f"{key} count", Numeral(count), (1780, y), 84, 1, colour=colour)

        return [self.reveal("plot.rival", path, depth=BALL), self.reveal("counts", counts)]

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
                yield Text(f"{name}_count", Numeral(n * columns), (middle, 900), 52, 0.5, colour=colour)

        return self.reveal("cost", cost)

    def grow_cost(self, size: int, seconds: float) -> Move:
        start = self.dials["size"]
        return self.to(seconds, size=lambda p: start * (size / start) ** p)

    def sum_up(self) -> list[Move]:
        """The first jump on the curve, beside the one in the valley."""
        fit, run, box = Quadratic.at(self._curve, 0), self._curve, Box(110, 220, 920, 900)
        (zero, low), right = fit.vertex, Box(1000, 220, 1810, 900)
        xs = zero + (fit.x - zero) * np.linspace(-1.3, 1.3, 121)
        window = Window(xs[0], xs[-1], run.losses[-1] - 0.1 * fit.height, 1.3 * fit.height)
        self.add_plot("curve", box, window, hidden=True)

        def curve(d: Reading) -> Iterator[Shape]:
            yield Line("loss", np.column_stack([xs, [run.objective.value(x) for x in xs]]), colour="curve")
            yield Line("parabola", fit.points(xs), 6, dashed=True, colour="rim")
            yield Text("fitted", Phrase("newton.parabola_name"), (xs[3], fit.height / 2), 38, colour="rim")
            yield Text("name", Phrase("readout.loss"), (xs[12], 0), 38, offset=(0, -10), colour="curve")
            yield Dot("start", (fit.x, fit.height), 22, NEWTON.marker, colour=NEWTON.colour)
            yield Tangent("level", (zero, low), 0, 220)
            yield Line("drop", ((zero, fit.height), (zero, low)), 3, dashed=True)
            tip = between((fit.x, fit.height), (zero, fit.height), ramp(d.jump, 0, 0.3))
            yield Arrow("move", (fit.x, fit.height), tip, 8, colour=NEWTON.colour)
            yield from Runner(run, style=NEWTON).ball(d.jump, d.view)

        self.put("curve.all", curve)
        self.hide("plot.rival", "plot.axes")
        self.turn(jump=0.0, swung=0.0, plain=0.0)
        (x, y), (last, top) = self.start, self.goal
        self.settle([reframe(self, right, Window(x - 0.8, last + 1, y - 2.5, top + 0.9))])
        names = (
            Text(key, Phrase(f"newton.{key}"), (where.centre[0], 190), 44, 0.5, fit=where.width)
            for key, where in (("with_one", box), ("with_two", right))
        )
        return [self.fade_in("curve", "plot"), self.reveal("names", names)]

    def _probe(self, d: Reading) -> Point:
        return self.start[0] + d.dx, self.start[1] + d.dy

    def _ground(self) -> Iterator[Shape]:
        for count in range(18, 0, -1):
            through = between(self.goal, self.start, count / 4)
            ring = round_contour(self.hessian, self.goal, through, np.linspace(0, 1, 241))
            yield Area("band", ring, colour="curve", tint=shade(0.7 * (1 - count / 18) ** 2.5))
            yield Line("contour", ring, 2.5, faint=True, colour="curve", opacity=0.5)

    def _moves(self, d: Reading) -> Iterator[Shape]:
        corner = self.start[0] + d.dx, self.start[1]
        yield Arrow("dx", self.start, corner, 7, colour=NEWTON.colour)
        yield Arrow("dy", corner, self._probe(d), 7, colour=NEWTON.colour)

    def _newton(self, d: Reading) -> Iterator[Shape]:
        at = between(self.start, self.goal, ease(d.jump, 0.4, 0.8))
        yield Ball("ball", at, 40, NEWTON.marker, colour=NEWTON.colour)

    def _slopes_at(self, d: Reading) -> list[float]:
        return [round(float(slope), 1) + 0.0 for slope in self.slopes + self.hessian @ (d.dx, d.dy)]

    def _gauges(self, d: Reading) -> Iterator[Shape]:
        yield Dot("probe", (_LEFT + 15, 186), 30, hollow=True, colour=NEWTON.colour)
        yield _own("where", Phrase("newton.probe"), (_LEFT + 46, 186), 40, middle=True)
        for name, slope, y, colour in zip("xy", self._slopes_at(d), _GAUGES, _LINES, strict=True):
            parts = Phrase("newton.gauge", name=name), Numeral(slope)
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


def _from_start() -> Iterator[Shape]:
    """What the sums are, in the colours of their numbers."""
    x = float(_LEFT)
    for key, colour in ("from_start", "ink"), ("over", "slope"), ("under", "rim"):
        yield (text := Text(key, Phrase(f"newton.{key}"), (x, 635), 40, colour=colour))
        x = extent(text).right + 14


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
