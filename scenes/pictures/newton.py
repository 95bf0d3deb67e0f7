"""The parabola that Newton's method fits to a curve, and the two slopes that it levels in a valley."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Self

import numpy as np

from gd_core import Objective, Trace, descend
from gd_core.facts import first_step_staying
from gd_core.frames import STYLES, EvenContours, Runner, Slice, head_to_tail, landed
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
    ramp,
)
from gd_core.frames.text import Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Point, Window, joined, point, window_on
from gd_video import ContourBoard, CurveBoard
from gd_video.picture import (
    BACK,
    BALL,
    LEFT_PLOT,
    RIGHT_PLOT,
    STEP,
    STEP_GAUGE,
    TRAIL,
    Move,
    Reading,
    box_result,
    extent,
    gauge,
    grow,
    layout,
    reframe,
    side_by_side,
    steadily,
)

NEWTON = STYLES["newton"]
_PATIENCE, _DECIMALS = 100, 10
_INSET = Box(1310, 400, 1800, 862)
# The Hessian on the page: the right of each column, and the baseline of each row.
_COLUMNS, _ROWS = (1650, 1790), (350, 424)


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
        return np.column_stack(
            [xs, self.height + offsets * (self.slope + curved * self.curvature * offsets / 2)]
        )


def closes_in_fast(run: Trace) -> bool:
    """Whether whole Newton steps go down to a minimum where the curvature is less, ever more quickly."""
    if not (run.optimizer.uses_hessian and run.lr == 1 and 4 <= run.steps <= 5 and run.outcome.limit):
        return False
    gaps = np.abs(run.points[:, 0] - run.outcome.limit)
    first, last = Quadratic.at(run, 0), Quadratic.at(run, run.steps)
    return 0 < last.curvature < first.curvature and bool(0 < gaps[-1] < min(gaps[-2] ** 1.7, 0.001))


def ends_on_saddle(run: Trace) -> bool:
    is_saddle = np.linalg.det(run.objective.hessian(*run.points[-1])) < 0
    return bool(is_saddle and run.steps == 1 and np.allclose(run.gradients[-1], 0))


def tuned_rival(newton: Trace, near: float) -> Trace:
    """Plain descent at the thousandth that stays soonest within `near` of where Newton's step ends."""
    limit = 2 / np.linalg.eigvalsh(newton.objective.hessian(*newton.points[0])).max()
    rates = range(math.ceil(800 * limit), math.ceil(1000 * limit))

    def steps_of(run: Trace) -> int:
        return first_step_staying(np.linalg.norm(run.points - newton.points[1], axis=1) <= near) or _PATIENCE

    best = min(
        (descend(newton.objective, newton.points[0], r / 1000, _PATIENCE) for r in rates), key=steps_of
    )
    return best.continued(steps_of(best))


class NewtonBoard(CurveBoard):
    """A curve with the parabola that touches it at the dial `touch`, bent as far as the dial `curved`."""

    def __init__(self, run: Trace) -> None:
        start, self.goal = float(run.points[0, 0]), (run.outcome.limit or run.points[-1])[0]
        window = sorted(self.goal + (start - self.goal) * np.array((-0.65, 1.3)))
        window += list(run.losses[-1] + (run.losses[0] - run.losses[-1]) * np.array((-0.14, 1.45)))
        super().__init__(run, window=window, readouts=False, styles=[NEWTON])
        self.add_dials(touch=start, curved=0.0, level=0.0, again=0.0)
        self.derive("fit", lambda d: Quadratic.of(self.objective, d.touch))
        self.put("plot.axes", Axes("axes", Maths("x"), Phrase("newton.loss")), depth=BACK)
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

        self.add_dials(rate=0.2 / self.read().fit.curvature)
        rule = self.write("plain", "ball(x) <- ball(x) - eta thin slope(g)")
        rate = self._gauge("rate", Phrase("newton.rate"), lambda d: Numeral(d.rate, decimals=3), "ball")
        return [self.reveal("plot.trial", trial, depth=STEP), rule, rate]

    def slide_to(self, x: float, seconds: float) -> Move:
        return self.to(seconds, touch=float(x))

    def show_slope(self) -> list[Move]:
        """The slope, under the x at which it is measured, since the ball jumps away from there."""
        label = Maths("{name} space g =", name=Phrase("newton.slope"))
        return [
            self._gauge("touch", Phrase("newton.touch"), lambda d: Numeral(d.touch, decimals=3), "ink"),
            self._gauge("slope", label, lambda d: Numeral(d.fit.slope, decimals=2), "slope"),
        ]

    def show_curvature(self) -> Move:
        label = Maths("{name} space f'' =", name=Phrase("newton.curvature"))
        return self._gauge("curvature", label, lambda d: Numeral(d.fit.curvature, decimals=2), "rim")

    def name_stride(self) -> Move:
        middle = between(self.runner().place(0), self.runner().stride_end(0), 0.5)
        return self.note("stride", Maths("Delta x"), middle, colour=NEWTON.colour, size=42, nudge=(0, -30))

    def name_minimum(self) -> Move:
        at = self.goal, float(self.run.losses[-1])
        name = Text("name", Phrase("newton.minimum"), at, 38, 1, offset=(-14, -130), halo=True)
        return self.reveal("plot.note_minimum", name, depth=BALL)

    def close_up(self) -> Window:
        reach = abs(float(self.run.points[1, 0]) - self.goal)
        return self.frame_given(self.goal - 1.2 * reach, self.goal + 1.2 * reach)

    def show_iterates(self) -> Move:
        """Each iterate, with its correct digits shaded and counted."""

        def table(d: Reading, top: float) -> Iterator[Shape]:
            yield Text("heading", Phrase("newton.digits"), (layout.RIGHT, top), 36, 1)
            for step, x in enumerate(self.run.points[: d.reached + 1, 0].tolist()):
                y, right = top + (step + 1) * layout.LINE, math.floor(-math.log10(abs(x - self.goal)))
                if right >= 0:
                    shared = self.panel.line("shared", Numeral(self.goal, decimals=right), y, 90)
                    yield Area("correct", extent(shared).grown(5).outline(), colour="muted", opacity=0.25)
                    yield Text(f"count{step}", Numeral(right + 1), (layout.RIGHT, y), 42, 1)
                yield self.panel.line(f"name{step}", Maths(f"x_{step}"), y, colour="muted")
                yield self.panel.line(f"x{step}", Numeral(x, decimals=_DECIMALS), y, 90, NEWTON.colour)

        return self.panel.show("iterates", table, self.run.steps + 2, paragraph=True)

    def frame_run(self, run: Trace) -> Move:
        """A window on the minimum, another run, and its first parabola's vertex."""
        marks = [(self.goal, self.run.losses[-1]), Quadratic.at(run, 0).vertex]
        box = Box.around(np.vstack([marks, np.column_stack([run.points, run.losses])]))
        return self.widen(Window.centred(box.centre, 1.6 * box.width, 1.45 * box.height))

    def start_again(self, run: Trace) -> Move:
        """Another run of the same rule, whose step is the dial `again`."""
        runner, start = Runner(run, style=NEWTON), Phrase("newton.start")

        def shapes(d: Reading) -> Iterator[Shape]:
            yield from runner.trail(landed(d.again), d.view)
            yield from runner.stride(d.again)
            yield from runner.ball(d.again, d.view)
            yield Text(
                "start", start, runner.place(0), 38, 1, offset=(-22, 52), halo=True, colour=NEWTON.colour
            )

        self.turn(again=0.0)
        return self.reveal("plot.again", shapes, depth=BALL)

    def hop_again(self, step: int, seconds: float) -> Move:
        return self.to(seconds, again=steadily(step - 1, step))

    def name_top(self, run: Trace) -> list[Move]:
        top = self.note("top", Phrase("newton.maximum"), Runner(run).place(run.steps), nudge=(0, -60))
        return [self.fade_out("plot.vertex"), top]

    def show_saddle(self, run: Trace) -> Move:
        """A small map of another loss, on which the dial `trapped` takes Newton's step."""
        start, saddle = map(point, run.points)
        window = window_on(np.array([start, between(start, saddle, 2)]), 1.3, _INSET)

        def step(d: Reading) -> Iterator[Shape]:
            yield Arrow("step", start, between(start, saddle, d.trapped), 6, 22, colour=NEWTON.colour)
            yield Ball("ball", between(start, saddle, d.trapped), marker=NEWTON.marker, colour=NEWTON.colour)
            yield Text("name", Phrase("newton.saddle_name"), saddle, 38, 0.5, offset=(0, -56), halo=True)

        self.add_dials(trapped=0.0)
        axes = Axes("axes", Maths("x"), Maths("y"), grid=False)
        self.add_plot("saddle", _INSET, window, axes, hidden=True)
        self.put("saddle.ground", EvenContours(run.objective, -4.5, 1, 8).shapes(window), depth=BACK - 1)
        self.put("saddle.step", step)
        name = Maths("{name} space x^2 - y^2", name=Phrase("newton.another"))
        self.put("saddle.name", Text("loss", name, (window.right, window.top), 36, 1, offset=(0, -20)))
        return self.fade_in("saddle")

    def _gauge(
        self, name: str, label: Maths | Phrase, value: Callable[[Reading], Numeral], colour: str
    ) -> Move:
        def line(d: Reading, top: float) -> Iterator[Shape]:
            return gauge(name, label, value(d), (layout.PANEL.left, top), colour)

        return self.panel.show(name, line, paragraph=name in ("rate", "touch"))

    def _parabola(self, d: Reading) -> Iterator[Shape]:
        """It is the tangent's green until it bends."""
        points = d.fit.points(np.linspace(d.plot.left, d.plot.right, 121), d.curved)
        yield Line("tangent", points, 5, colour="slope", opacity=1 - ramp(d.curved, 0, 0.3))
        yield Line("parabola", points, 5, colour="rim", opacity=ramp(d.curved, 0, 0.3))

    def _tangent(self, d: Reading) -> Iterator[Shape]:
        """With the dial `level` it slides down the parabola, until its slope is 0."""
        x = steadily(d.fit.x, d.fit.vertex[0])(d.level) if d.level else d.fit.x
        at = point(d.fit.points(np.array([x]))[0])
        yield Tangent("tangent", at, d.fit.slope * (1 - d.level), 300)
        yield Dot("touch", at, 20, colour="slope")

    def _vertex(self, d: Reading) -> Iterator[Shape]:
        x = d.fit.vertex[0]
        yield Line("axis", ((x, d.plot.bottom), (x, d.plot.top)), 2, colour="rim", opacity=0.5)
        yield Dot("vertex", d.fit.vertex, 22, colour="rim")


class ValleyBoard(ContourBoard):
    """Plain descent in a turned valley, and Newton's step from the same start.

    The moves that each parameter would make alone are `drawn`, then `chained`, and `legs` counts those that
    have been made. `units` counts the Hessian's columns, and `jump` is Newton's step.
    """

    def __init__(self, newton: Trace, near: float) -> None:
        self.start, self.hessian = point(newton.points[0]), newton.objective.hessian(*newton.points[0])
        self.move, self._slopes = point(newton.points[1] - newton.points[0]), newton.gradients[0]
        self._newton = Runner(newton, style=NEWTON)
        self._alone = point(self.start - self._slopes / self.hessian.diagonal())
        corner = self.start[0], 2 * self._alone[1] - self.start[1]
        window = window_on(np.array([corner, between(corner, self._newton.place(1), 1.6)]), 1.25, layout.PLOT)
        edges = window.left, window.right, window.bottom, window.top
        super().__init__(tuned_rival(newton, near), window=edges, readouts=False)
        self.add_dials(drawn=0.0, chained=0.0, legs=0.0, units=0.0, jump=0.0, size=2.0)
        contours, (x, y) = EvenContours(newton.objective, newton.losses[1], 10, 14), self._newton.place(1)
        self.put("plot.ground", lambda d: contours.shapes(d.plot), depth=BACK - 1)
        self.put("plot.levels", lambda d: contours.labels(d.view, (x, y), (x - 6, y + 1)), depth=3)
        goal, within = self._newton.place(1), Phrase("newton.near", distance=near)
        label = Text("name", within, goal, 36, middle=True, offset=(46, -30), halo=True)
        self.put("plot.near", (Circle("near", goal, near, 3), label), depth=2)
        self.put("plot.ball0", lambda d: replace(self.runner(), scale=0.6).ball(d.step, d.view), depth=BALL)
        name = Phrase("newton.trying", lr=self.run.lr)
        count = self.panel.show("step", self._count)
        self.settle([count, self.write("name", name, before="step", colour="ball")])

    @staticmethod
    def suits(newton: Trace, near: float) -> bool:
        """Whether one step ends at the bottom of a narrow, turned bowl, which takes plain descent many."""
        hessian = newton.objective.hessian(*newton.points[0])
        if newton.steps != 1 or not np.allclose(newton.gradients[1], 0) or hessian[0, 0] <= 0:
            return False
        is_turned = 0.5 < hessian[0, 1] ** 2 / (hessian[0, 0] * hessian[1, 1]) < 1
        return bool(
            is_turned and newton.gradients[0].all() and 5 < tuned_rival(newton, near).steps < _PATIENCE
        )

    def line_up(self) -> list[Move]:
        """Put plain descent away, and Newton's ball on the start."""

        def newton(d: Reading) -> Iterator[Shape]:
            if d.jump:
                tip = between(self.start, self._newton.place(1), min(d.jump / 0.3, 1))
                yield Arrow("step", self.start, tip, 8, 22, colour=NEWTON.colour)
                yield from self._newton.ball(d.jump, d.view)
            else:
                yield Dot("start", self.start, 16, colour=NEWTON.colour)
                yield Ball("ball", self._alone_at(d.legs), marker=NEWTON.marker, colour=NEWTON.colour)

        def legs(d: Reading) -> Iterator[Shape]:
            across, up = np.subtract(self._alone, self.start).tolist()
            sizes = [Maths("{size:+}", size=size) for size in (across, up)]
            yield from head_to_tail(self.start, self._alone, sizes, NEWTON.colour, min(d.drawn, 1) / 2)
            top, share = self._alone_at(d.chained), ramp(d.drawn, 1, 2)
            foot = top[0], top[1] + share * up
            yield Arrow("second", top, foot, 4.5, 20 * ramp(d.legs, 1.8, 2), colour=NEWTON.colour)
            size = Text("size", sizes[1], between(top, foot, 0.55), 38, 0, True, (30, 0), halo=True)
            yield replace(size, colour=NEWTON.colour, opacity=share)

        self.put("plot.legs", legs, depth=STEP + 1)
        gradient = self.write("gradient", Maths("slope(g) = slope({g})", g=self._slopes))
        ball = self.reveal("plot.newton", newton, depth=BALL + 1)
        return [ball, gradient, self.fade_out("plot.ball0", "plot.trail0", "plot.near")]

    def work_alone(self, axis: int, division: str) -> list[Move]:
        """One parameter's move, from its own slope and curvature at the start."""
        name, g, h = "xy"[axis], self._slopes[axis], self.hessian[axis, axis]
        heading = self.write(f"alone{axis}", Phrase(f"newton.alone_{name}", g=g, h=h), paragraph=True)
        move = Maths(f"Delta {name} = {division}", g=g, h=h, move=-g / h)
        return [heading, self.write(f"move{axis}", move, indent=30)]

    def make_way(self) -> Move:
        marks = np.array([self.start, self._alone, self._newton.place(1)])
        return reframe(self, LEFT_PLOT, window_on(marks, 1.45, LEFT_PLOT))

    def fill_page(self) -> Move:
        return reframe(self, layout.PLOT, self.stages[0].window)

    def show_slice(self) -> list[Move]:
        """The slice along x, wherever the two moves have led."""
        reach = abs(self._alone[0] - self.start[0])
        first, height = Slice(self.objective, self._alone_at(1), 0), float(self.run.losses[0])
        window = Window(
            self._alone[0] - 1.3 * reach, self._alone[0] + 1.3 * reach, -0.1 * height, 1.5 * height
        )

        def shapes(d: Reading) -> Iterator[Shape]:
            cut = Slice(self.objective, self._alone_at(d.legs), 0)
            yield Line(
                "first", first.points(-1.4 * reach, 2.4 * reach), 3, faint=True, colour="curve", opacity=0.4
            )
            yield Line("curve", cut.points(-1.4 * reach, 2.4 * reach), colour="curve")
            yield Tangent("tangent", cut.at(0), cut.slope())
            yield Ball("ball", cut.at(0), marker=NEWTON.marker, colour=NEWTON.colour)

        def slope(d: Reading) -> Iterator[Shape]:
            value = Numeral(self.objective.gradient(*self._alone_at(d.legs))[0], decimals=1)
            return gauge("slope", Phrase("newton.along_x"), value, (RIGHT_PLOT.left + 170, 880), "slope")

        def cut(d: Reading) -> Iterator[Shape]:
            yield Slice(self.objective, self._alone_at(d.legs), 0).cut(d.plot)

        self.add_plot(
            "slice", RIGHT_PLOT, window, Axes("axes", Maths("x"), Phrase("newton.slice")), hidden=True
        )
        self.put("slice.curve", shapes)
        return [self.fade_in("slice"), self.reveal("plot.cut", cut), self.reveal("panel.along", slope)]

    def name_mixed(self, formula: str) -> list[Move]:
        slope, move = self.objective.gradient(*self._alone)[0], self._alone[1] - self.start[1]
        parts = Term("newton.mixed_name"), Maths(formula, slope=slope, move=move, mixed=self.hessian[0, 1])
        return [self.reveal("panel.mixed", side_by_side(parts, (LEFT_PLOT.left, 880)))]

    def show_table(self) -> list[Move]:
        """A unit move along each axis, and how much it changes each slope."""

        def moves(d: Reading) -> Iterator[Shape]:
            for axis, way in enumerate(np.eye(2)):
                if share := ramp(d.units, axis, axis + 1):
                    tip = point(self.start + share * way)
                    yield Arrow("unit", self.start, tip, 6, colour=NEWTON.colour)
                    size = Text(f"size{axis}", Maths("+1"), tip, 38, axis / 2, True, halo=True, opacity=share)
                    yield replace(size, offset=(0, -36) if axis else (20, 0), colour=NEWTON.colour)

        def cells(d: Reading) -> Iterator[Shape]:
            left = layout.PANEL.left
            yield Text("title", Phrase("newton.per_unit"), (left, layout.row(0)), fit=layout.PANEL.width)
            for index, name in enumerate("xy"):
                at = _COLUMNS[index], _ROWS[0] - 74
                yield Text(f"of {name}", Phrase(f"newton.in_{name}"), at, align=1, colour=NEWTON.colour)
                yield Text(name, Phrase(f"newton.slope_{name}"), (left, _ROWS[index]), colour="slope")
            for row, column in product(range(2), repeat=2):
                if share := ramp(d.units, column, column + 1):
                    value = Numeral(round(share * float(self.hessian[row, column]), 1))
                    yield Text(
                        f"value{row}{column}", value, (_COLUMNS[column], _ROWS[row]), 54, 1, colour="rim"
                    )

        self.panel.headers["table"] = 6.4
        return [self.reveal("plot.units", moves, depth=STEP), self.reveal("table.cells", cells)]

    def name_table(self) -> Move:
        left, top, right, bottom = _COLUMNS[0] - 110, _ROWS[0] - 54, _COLUMNS[1] + 36, _ROWS[1] + 22
        brackets = (
            Line("bracket", ((x + lip, top), (x, top), (x, bottom), (x + lip, bottom)), 3)
            for x, lip in ((left, 14), (right, -14))
        )
        name = Text("name", Term("newton.hessian_name"), (right, bottom + 54), 42, 1, colour="rim")
        return self.reveal("table.name", (name, *brackets))

    def write_slope(self, axis: int) -> list[Move]:
        """That one slope after a move, as the gradient and the Hessian predict it, is 0."""
        row = self.hessian[axis]
        terms = [
            f'rim("" {"-" if h < 0 else "+"} {{{by}}}) thin Delta {by}'
            for by, h in zip("xy", row, strict=True)
        ]
        equation = Maths(
            f"slope({{g}}) {' '.join(terms)} = 0", g=self._slopes[axis], x=abs(row[0]), y=abs(row[1])
        )
        heading = self.write(f"heading{axis}", Phrase(f"newton.after_{'xy'[axis]}"), paragraph=True)
        return [heading, self.write(f"slope{axis}", equation, indent=30)]

    def draw_zeros(self, axis: int) -> Move:
        """The line on which one slope is 0."""
        goal, (a, b) = self._newton.place(1), self.hessian[axis]
        ahead = point(np.subtract(goal, self.move[0] * np.array((-1, a / b))))
        name = Text("name", Phrase(f"newton.zero_{'xy'[axis]}"), between(goal, ahead, (0.62, 0.17)[axis]), 38)

        def shapes(_: Reading, share: float) -> Iterator[Shape]:
            ends = between(goal, ahead, -1.4), between(goal, ahead, 2.4 * share - 1.4)
            yield Line("zeros", ends, 6, dashed=bool(axis), colour="slope")
            offset = (20, 50) if axis else (-30, -16)
            yield replace(name, align=1 - axis, offset=offset, halo=True, colour="slope", opacity=share)

        return grow(self, f"plot.zeros{axis}", shapes, 2.0, TRAIL)

    def show_solution(self) -> Move:
        def shapes(_: Reading, share: float) -> Iterator[Shape]:
            sizes = [Maths("{size:+}", size=size) for size in self.move]
            return head_to_tail(self.start, self._newton.place(1), sizes, NEWTON.colour, share)

        return grow(self, "plot.solution", shapes, 2.0)

    def recall_rule(self, rule: str) -> Move:
        middle = layout.PANEL.centre[0]
        name = Text("name", Phrase("newton.one"), (middle, 240), align=0.5)
        return self.reveal("compared.one", (name, Text("rule", Maths(rule), (middle, 350), 56, 0.5)))

    def state_rule(self, rule: str) -> list[Move]:
        box, middle = Box(layout.PANEL.left - 10, 590, layout.RIGHT, 720), layout.PANEL.centre[0]
        words = (
            Text(key, Phrase(f"newton.{key}"), (middle, y), align=0.5, fit=layout.PANEL.width)
            for key, y in (("several", box.top - 30), ("solves", box.bottom + 60))
        )
        return [box_result(self, "rule", Maths(rule), box), self.reveal("compared.several", words)]

    def leap(self, seconds: float) -> Move:
        return self.to(seconds, jump=steadily(0, 1))

    def show_cost(self) -> Move:
        """A column of slopes beside a square of second derivatives, for `size` parameters."""

        def cost(d: Reading) -> Iterator[Shape]:
            n = round(d.size)
            yield from side_by_side((Phrase("newton.parameters"), Numeral(n)), (90, 560), size=46)
            for name, colour, middle, columns in (
                ("slopes", "slope", 820, 1),
                ("curvatures", "rim", 1400, n),
            ):
                yield Area(name, _cells(columns, n, (middle, 540)), colour=colour, opacity=0.7)
                yield Text(f"{name}_name", Phrase(f"newton.{name}"), (middle, 215), 46, 0.5, colour=colour)
                yield Text(f"{name}_count", Numeral(n * columns), (middle, 900), 52, 0.5, colour=colour)

        return self.reveal("cost", cost)

    def grow_cost(self, size: int, seconds: float) -> Move:
        start = self.dials["size"]
        return self.to(seconds, size=lambda p: start * (size / start) ** p)

    def sum_up(self) -> Iterator[list[Move]]:
        """The two counts of steps, and then the price of the smaller."""
        quick = self.write("quick", Phrase("newton.one_step"), colour=NEWTON.colour)
        slow = self.write("slow", Phrase("newton.many_steps", steps=self.last), colour="ball")
        yield [quick, slow, self.fade_in("plot.near")]
        price = self.write("price", Phrase("newton.price"), paragraph=True)
        yield [price, *(self.write(name, Phrase(f"newton.{name}"), indent=30) for name in ("unsafe", "dear"))]

    def _alone_at(self, legs: float) -> Point:
        shares = ramp(legs, 0, 1), ramp(legs, 1, 2)
        return point(self.start + np.subtract(self._alone, self.start) * shares)

    def _count(self, d: Reading, top: float) -> Iterator[Shape]:
        return gauge("step", STEP_GAUGE.label, STEP_GAUGE.value(d), (layout.PANEL.left, top), "ball")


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
    text = Text(
        "name", Phrase("newton.fitted"), (layout.PLOT.right, layout.PLOT.top - 20), 36, 1, colour="rim"
    )
    x, y = extent(text).left - 16, text.at[1] - 10
    yield text
    yield Line("sample", ((x - 50, y), (x, y)), 5, colour="rim")
