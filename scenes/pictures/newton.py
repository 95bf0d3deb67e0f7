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
from gd_core.valleys import Valley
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
    limit = 2 / np.linalg.eigvalsh(f.hessian(*start)).max()

    def steps_of(run: Trace) -> int:
        return first_step_staying(np.linalg.norm(run.points, axis=1) <= near) or _PATIENCE

    best = min((descend(f, start, limit * r / 200, _PATIENCE) for r in range(160, 200)), key=steps_of)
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

    def close_up(self, step: int) -> Window:
        reach = abs(float(self.run.points[step, 0]) - self.goal)
        window = self.frame_given(self.goal - 1.2 * reach, self.goal + 1.2 * reach)
        low, high = self.run.losses[-1], self.run.losses[step]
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
        name = _label("name", Phrase("newton.top"), top, offset=(60, -70), colour="slope")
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
    `units` counts the Hessian's columns, `jump` is Newton's step, and `plain` is that of plain descent in
    the valley `rival`. The dial `narrow` turns the first valley into the second.
    """

    def __init__(self, newton: Trace, near: float, narrower: float, curve: Trace) -> None:
        super().__init__()
        self._curve, self._near, self.notation = curve, near, Notation(newton.objective)
        self.hessian, self.slopes = newton.objective.hessian(*newton.points[0]), newton.gradients[0]
        self.start, self.goal = map(point, newton.points)
        (along, across), ((x, _), (y, _)) = np.linalg.eigh(self.hessian)
        second = Valley(float(along), float(narrower * across), math.degrees(math.atan(y / x))).loss
        self.rivals = [tuned_rival(f, self.start, near) for f in (newton.objective, second)]
        self.runs = (self.rivals[0],)
        visited = np.vstack([self.rivals[1].points, between(self.start, self.goal, 1.25)])
        self._whole = window_on(visited, 1.18, _MAP)
        self.add_dials(dx=0.0, dy=0.0, lowered=150.0, units=0.0, spread=0.0)
        self.add_dials(jump=0.0, plain=0.0, rival=0, narrow=0.0, size=2.0)
        self.add_plot("plot", _MAP, self._whole, Axes("axes", Maths("x"), Maths("y"), grid=False))
        change = second.hessian() - self.hessian
        self.put("plot.ground", lambda d: self._ground(self.hessian + d.narrow**2 * change), depth=BACK - 1)
        self.put("plot.minimum", Dot("minimum", self.goal, 26, "plus"), depth=STEP)
        start = _label("start", Phrase("newton.start"), self.start, offset=(16, -40))
        goal = _label("goal", Phrase("label.minimum"), self.goal, offset=(64, 70))
        self.put("plot.names", (start, goal), depth=STEP)
        self.put("plot.moves", self._moves, depth=STEP, hidden=True)
        probe = partial(Dot, "probe", size=30, hollow=True, colour=NEWTON.colour)
        self.put("plot.probe", lambda d: [probe(self._probe(d))], depth=STEP + 1)
        self.put("plot.rival", self._rival, depth=STEP)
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
        is_home = np.allclose([newton.gradients[-1], newton.points[-1]], 0)
        if newton.steps != 1 or not is_home or hessian[0, 0] <= 0:
            return False
        is_turned = 0.3 < hessian[0, 1] ** 2 / (hessian[0, 0] * hessian[1, 1]) < 1
        return bool(is_turned and 5 < tuned_rival(newton.objective, point(newton.points[0]), near).steps < 15)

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

    def name_table(self) -> Move:
        name, at = Term("newton.hessian_name"), (sum(_COLUMNS) / 2 - 40, 900)
        return self.reveal("table.name", Text("name", name, at, 50, 0.5, fit=400, colour="rim"))

    def show_equations(self) -> Move:
        """Write each predicted slope round its row of the Hessian."""

        def equations(d: Reading) -> Iterator[Shape]:
            yield Text("name", Phrase("newton.predicted"), (_LEFT, 205), 44, fit=780)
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

    def name_moves(self) -> Move:
        (dx, dy), corner = np.subtract(self.goal, self.start).tolist(), (self.goal[0], self.start[1])
        write = partial(_own, size=42, middle=True, halo=True)
        along, beside = between(self.start, corner, 0.2), between(corner, self.goal, 0.25)
        across = write("x", Maths("Delta x = {dx}", dx=dx), along, align=0.5, offset=(0, -40))
        up = write("y", Maths("Delta y = {dy}", dy=dy), beside, offset=(24, 0))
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
        first, last = (point(np.add(self.start, self.level_at(row, s))) for s in (_FROM[row], 1.4))

        def line(_: Reading, share: float) -> Iterator[Shape]:
            far = between(first, last, -0.3 * share)
            yield Line("line", (far, between(first, last, share)), 8, bool(row), colour=_LINES[row])
            words, at = Phrase("newton.level", name="xy"[row]), between(first, last, 0.48 if row else 0.135)
            offset, shown = (-60, -64) if row else (200, 36), ramp(share, 0.3, 0.5)
            yield _label("name", words, at, offset=offset, colour=_LINES[row], opacity=shown)

        stop = self.level_at(row, 1 if row else 1.12)
        return [grow(self, f"plot.level{row}", line, seconds, TRAIL), self.slide_to(stop, seconds)]

    def show_counts(self, index: int) -> Move:
        """One valley's two counts, under those of the valley before."""
        top = 330 + 290 * index

        def counts(d: Reading) -> Iterator[Shape]:
            steps = self.rivals[index].steps
            has_arrived = d.rival != index or landed(d.plain) >= steps
            yield Text("valley", Phrase(f"newton.valley{index}"), (_LEFT, top), 44, bold=True, fit=760)
            for y, key, count, colour in (80, "quick", 1, NEWTON.colour), (160, "slow", steps, "ball"):
                yield Text(key, Phrase(f"newton.{key}"), (_LEFT, top + y), 46, colour=colour, fit=600)
                if key == "quick" or has_arrived:
                    yield Text(f"{key} count", Numeral(count), (1780, top + y), 68, 1, colour=colour)
            if not index:
                yield Text("heading", Phrase("newton.near", distance=self._near), (_LEFT, 215), 44, fit=780)

        return self.reveal(f"counts.valley{index}", counts)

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
                yield _label("bytes", Phrase("newton.bytes", size=_BYTES), (1400, 640))

        return self.reveal("cost", cost)

    def grow_cost(self, size: int, seconds: float) -> Move:
        start = self.dials["size"]
        return self.to(seconds, size=lambda p: start * (size / start) ** p)

    def sum_up(self) -> list[Move]:
        """The first three jumps on the curve, beside the one in the narrower valley."""
        run, box, right = self._curve, Box(110, 220, 920, 900), Box(1000, 220, 1810, 900)
        runner = Runner(run, style=NEWTON)
        (first, high), (last, low) = runner.place(0), runner.place(run.steps)
        xs = last + (first - last) * np.linspace(-0.4, 1.15, 121)
        self.add_plot("curve", box, Window(xs[0], xs[-1], 1.08 * low - 0.08 * high, 1.15 * high), hidden=True)

        def curve(d: Reading) -> Iterator[Shape]:
            yield Line("loss", np.column_stack([xs, [run.objective.value(x) for x in xs]]), colour="curve")
            for step in range(2):
                fit, shown = Quadratic.at(run, step), ramp(3 * d.jump, step, step + AIMED)
                start, corner = runner.place(step), (fit.vertex[0], fit.height)
                yield Arrow("move", start, between(start, corner, shown), 8, colour=NEWTON.colour)
                if shown == 1:
                    yield Line(f"drop{step}", (corner, runner.place(step + 1)), 3, dashed=True)
            yield Line("parabola", Quadratic.at(run, 0).points(xs), 6, dashed=True, colour="rim")
            yield Text("fitted", Phrase("newton.first_fit"), (xs[16], 0.8 * high), 38, colour="rim")
            yield from _visited(runner, landed(3 * d.jump))
            yield from runner.ball(3 * d.jump, d.view)

        self.put("curve.all", curve)
        self.hide("plot.axes")
        self.turn(jump=0.0)
        self.settle([reframe(self, right, self._whole)])
        names = (
            Text(key, Phrase(f"newton.{key}"), (where.centre[0], 190), 44, 0.5, fit=where.width)
            for key, where in (("with_one", box), ("with_two", right))
        )
        return [self.fade_in("curve", "plot"), self.reveal("names", names)]

    def _probe(self, d: Reading) -> Point:
        return self.start[0] + d.dx, self.start[1] + d.dy

    def _ground(self, hessian: Array) -> Iterator[Shape]:
        for count in range(18, 0, -1):
            through = between(self.goal, self.start, count / 4)
            ring = round_contour(hessian, self.goal, through, np.linspace(0, 1, 241))
            yield Area("band", ring, colour="curve", tint=shade(0.7 * (1 - count / 18) ** 2.5))
            yield Line("contour", ring, 2.5, faint=True, colour="curve", opacity=0.5)

    def _moves(self, d: Reading) -> Iterator[Shape]:
        corner = self.start[0] + d.dx, self.start[1]
        yield Arrow("dx", self.start, corner, 7, colour=NEWTON.colour)
        yield Arrow("dy", corner, self._probe(d), 7, colour=NEWTON.colour)

    def _newton(self, d: Reading) -> Iterator[Shape]:
        at = between(self.start, self.goal, ease(d.jump, 0.4, 0.8))
        yield Arrow("step", self.start, at, 9, 20, colour=NEWTON.colour)
        yield Ball("ball", at, 40, NEWTON.marker, colour=NEWTON.colour)
        words, shown = Phrase("newton.turned"), ramp(d.jump, 0.6, 0.8)
        above = between(self.start, self.goal, 0.4)
        yield _label("name", words, above, offset=(0, -64), colour=NEWTON.colour, opacity=shown)

    def _rival(self, d: Reading) -> Iterator[Shape]:
        if d.plain:
            run = self.rivals[d.rival]
            yield Line("path", run.points[: landed(d.plain) + 1], 4, colour="ball")
            yield Circle("near", self.goal, self._near, 3)
            if d.plain < run.steps:  # At the end it would lie under Newton's arrowhead.
                yield from Runner(run, scale=0.5).ball(d.plain, d.view)
            yield _label("name", Phrase("optimizer.gd"), point(run.points[1]), offset=(90, 54), colour="ball")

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
        yield Text("zero", Numeral(0), (_ZERO, y + 64), 34, 0.5, colour="muted")

    def _changes(self, d: Reading) -> Iterator[Shape]:
        for before, now, y in zip(self.slopes.tolist(), self._slopes_at(d), _GAUGES, strict=True):
            start, end = ((_ZERO + _UNIT * slope, y + 40) for slope in (before, now))
            yield Line("before", ((start[0], y - 24), (start[0], y + 52)), 3, colour="rim")
            yield Arrow("change", start, end, 7, colour="rim")
            if abs(change := round(now - before, 1)) >= 1:
                at = (max(start[0], end[0]) + 54 if before > 0 else min(start[0], end[0]) - 54), y + 56
                yield Text(f"change{y}", _signed(change), at, 42, 0.5, colour="rim")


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
