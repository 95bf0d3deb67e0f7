"""The parabola that Newton's method fits to a curve, and the two slopes that it levels in a valley."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Self

import numpy as np

from gd_core import Objective, Trace, descend
from gd_core.facts import first_step_staying
from gd_core.frames import STYLES, Runner, head_to_tail, landed
from gd_core.frames.shapes import (
    Area,
    Arrow,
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
    BALL,
    STEP,
    STEP_GAUGE,
    TRAIL,
    Move,
    Panel,
    Reading,
    box_result,
    extent,
    gauge,
    layout,
    side_by_side,
    steadily,
)

NEWTON = STYLES["newton"]
_PATIENCE = 100
# Gradients on the map are drawn this many times too short.
_SHRUNK = 10
_MAP, _CHART, _LEFT = Box(186, 182, 940, 862), Box(1150, 490, 1820, 862), 1040
# The middle of each of the Hessian's columns, and the baselines of the slopes and of their changes.
_COLUMNS, _SLOPES, _CHANGES = (1440, 1690), (330, 420), (600, 690)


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

        parts = Phrase("newton.curvature"), Maths("f'' ="), Numeral(self.read().fit.curvature)
        return self.panel.show("curvature", line)

    def show_working(self) -> Move:
        """The parabola's slope at the end of the move so far."""

        def working(d: Reading, top: float) -> Iterator[Shape]:
            known = Maths("slope({g}) + rim({h}) times \\(", g=d.fit.slope, h=d.fit.curvature)
            move, slope = d.level * (d.fit.vertex[0] - d.fit.x), d.fit.slope * (1 - d.level)
            parts = known, Numeral(move, decimals=3), Maths("\\) ="), Numeral(slope, decimals=1)
            return side_by_side(parts, (layout.PANEL.left, top), size=42)

        return self.panel.show("working", working)

    def state_rule(self, rule: str) -> Move:
        return box_result(self, "rule", Maths(rule), Box(layout.PANEL.left - 10, 660, layout.RIGHT, 862))

    def name_minimum(self) -> Move:
        at = self.goal, float(self.run.losses[-1])
        name = Text("name", Phrase("newton.minimum"), at, 38, 1, offset=(-14, -130), halo=True)
        return self.reveal("plot.note_minimum", name, depth=BALL)

    def close_up(self) -> Window:
        reach = abs(float(self.run.points[1, 0]) - self.goal)
        return self.frame_given(self.goal - 1.2 * reach, self.goal + 1.2 * reach)

    def show_distances(self) -> Move:
        """How far each iterate is from the minimum, to two digits."""

        def table(d: Reading, top: float) -> Iterator[Shape]:
            yield self.panel.line("count", Phrase("newton.step"), top, colour="muted")
            yield self.panel.line("heading", Phrase("newton.distance"), top, 150)
            for step, x in enumerate(self.run.points[: d.reached + 1, 0].tolist()):
                y, gap = top + (step + 1) * layout.LINE, abs(x - self.goal)
                number = Numeral(gap, decimals=1 - math.floor(math.log10(gap)))
                yield self.panel.line(f"step{step}", Numeral(step), y, 30, "muted")
                yield self.panel.line(f"gap{step}", number, y, 150, NEWTON.colour)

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
        return [self.fade_out("plot.vertex", "plot.parabola", "key"), self.fade_in("plot.tangent"), top]

    def _move_so_far(self, d: Reading) -> Iterator[Shape]:
        if d.level:
            start = d.fit.x, d.fit.height
            end = between(start, (d.fit.vertex[0], d.fit.height), d.level)
            yield Arrow("move", start, end, 8, colour=NEWTON.colour)
            name = Text("name", Maths("Delta x"), between(start, end, 0.6), 44, 0.5, offset=(0, -24))
            yield replace(name, colour=NEWTON.colour, opacity=ramp(d.level, 0.2, 0.5))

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

    `units` counts the Hessian's columns, `tried` is the share of Newton's move that has been tried out, and
    `jump` is its step.
    """

    def __init__(self, newton: Trace, near: float) -> None:
        self.hessian, self._slopes = newton.objective.hessian(*newton.points[0]), newton.gradients[0]
        self.start, self.goal = map(point, newton.points)
        self._newton, rival = Runner(newton, style=NEWTON), tuned_rival(newton, near)
        window = window_on(np.vstack([rival.points, between(self.start, self.goal, 1.25)]), 1.2, _MAP)
        edges = window.left, window.right, window.bottom, window.top
        super().__init__(rival, window=edges, box=_MAP, readouts=False)
        self.panel, self._whole = Panel(self, left=_LEFT), self.view.window
        self.add_dials(units=0.0, tried=0.0, jump=0.0, size=2.0)
        within = Phrase("newton.near", distance=near)
        label = Text("name", within, self.goal, 36, 0.6, offset=(0, -62), halo=True)
        self.put("plot.near", (Circle("near", self.goal, near, 3), label), depth=2)
        self.put("plot.ball0", lambda d: replace(self.runner(), scale=0.6).ball(d.step, d.view), depth=BALL)
        self.hide("plot.levels")
        name = self.write("name", Phrase("newton.trying", lr=rival.lr), colour="ball")
        self.settle([name, self.panel.show("step", _count), self.show_chart(box=_CHART)])

    @staticmethod
    def suits(newton: Trace, near: float) -> bool:
        """Whether one step ends at the bottom of a narrow, turned bowl, which takes plain descent many."""
        hessian = newton.objective.hessian(*newton.points[0])
        if newton.steps != 1 or not np.allclose(newton.gradients[1], 0) or hessian[0, 0] <= 0:
            return False
        is_turned = 0.5 < hessian[0, 1] ** 2 / (hessian[0, 0] * hessian[1, 1]) < 1
        return bool(is_turned and 5 < tuned_rival(newton, near).steps < _PATIENCE)

    def line_up(self) -> list[Move]:
        """Put plain descent away, and Newton's ball on the start."""

        def newton(d: Reading) -> Iterator[Shape]:
            if d.jump:
                tip = between(self.start, self.goal, min(d.jump / 0.3, 1))
                yield Arrow("step", self.start, tip, 8, 22, colour=NEWTON.colour)
            yield from self._newton.ball(d.jump, d.view)

        ball = self.reveal("plot.newton", newton, depth=BALL + 1)
        return [ball, self.fade_out("plot.ball0", "plot.trail0", "plot.near", "chart")]

    def close_in(self) -> Move:
        x, y = self.start
        return self.widen(Window(x - 1.8, x + 2, y - 0.6, y + 2.8).with_equal_scales(_MAP))

    def draw_back(self) -> Move:
        return self.widen(self._whole)

    def show_table(self) -> list[Move]:
        """A unit move along each axis, the slopes before and after it, and their changes."""

        def gradient(move: Array) -> Shape:
            foot, slopes = self.start + move, self._slopes + self.hessian @ move
            return Arrow("gradient", point(foot), point(foot + slopes / _SHRUNK), 7, colour="slope")

        def moves(d: Reading) -> Iterator[Shape]:
            words, at = Phrase("newton.shrunk", times=_SHRUNK), (d.plot.centre[0], d.plot.bottom)
            yield Text("key", words, at, 36, 0.5, offset=(0, -26), fit=700, halo=True, colour="slope")
            yield gradient(np.zeros(2))
            for axis, way in enumerate(np.eye(2)):
                if share := ramp(d.units, axis, axis + 1):
                    tip = point(self.start + share * way)
                    yield Arrow("unit", self.start, tip, 6, colour=NEWTON.colour)
                    yield gradient(share * way)
                    name = Phrase("newton.unit", name="xy"[axis])
                    size = Text(f"size{axis}", name, tip, 38, middle=True, halo=True, opacity=share)
                    yield replace(size, offset=(28, -10 * axis), fit=170, colour=NEWTON.colour)

        def slopes(d: Reading) -> Iterator[Shape]:
            for row, column in product(range(2), repeat=2):
                if share := ramp(d.units, column, column + 1):
                    before, x, y = float(self._slopes[row]), _COLUMNS[column], _SLOPES[row]
                    after = Numeral(round(before + share * float(self.hessian[row, column]), 1))
                    yield Text(
                        f"before{row}{column}", Maths("{g} ->", g=before), (x + 12, y), 46, 1, colour="slope"
                    )
                    yield Text(f"after{row}{column}", after, (x + 32, y), 46, colour="slope")
                    if not row:
                        name = Phrase("newton.unit", name="xy"[column])
                        yield Text(f"name{column}", name, (x, y - 90), align=0.5, colour=NEWTON.colour)

        def changes(d: Reading) -> Iterator[Shape]:
            yield Text("name", Phrase("newton.change"), (_LEFT, sum(_CHANGES) / 2), colour="rim")
            for row, column in product(range(2), repeat=2):
                if share := ramp(d.units, column, column + 1):
                    value, at = (
                        round(share * float(self.hessian[row, column]), 1),
                        (_COLUMNS[column], _CHANGES[row]),
                    )
                    yield Text(f"value{row}{column}", Numeral(value), at, 60, 0.5, colour="rim")

        names = (
            Text(name, Phrase("newton.along", name=name), (_LEFT, y), colour="slope")
            for name, y in zip("xy", _SLOPES, strict=True)
        )
        self.put("plot.units", moves, depth=STEP)
        self.put("table.slopes", slopes)
        return [self.reveal("table.names", names), self.reveal("table.changes", changes)]

    def name_table(self) -> Move:
        left, top, right, bottom = _COLUMNS[0] - 80, _CHANGES[0] - 66, _COLUMNS[1] + 80, _CHANGES[1] + 30
        brackets = (
            Line("bracket", ((x + lip, top), (x, top), (x, bottom), (x + lip, bottom)), 4)
            for x, lip in ((left, 16), (right, -16))
        )
        name = Text("name", Term("newton.hessian_name"), (right, bottom + 70), 48, 1, colour="rim")
        return self.reveal("table.name", (name, *brackets))

    def show_predictions(self) -> Move:
        """Both slopes after the move that is being tried, as the gradient and the Hessian predict them."""

        def predictions(d: Reading) -> Iterator[Shape]:
            move = d.tried * np.subtract(self.goal, self.start)
            dx, dy = (Numeral(size, decimals=1) for size in move.tolist())
            heading = Phrase("newton.predicted"), Maths("Delta x ="), dx, Maths("quad Delta y ="), dy
            yield from side_by_side(heading, (_LEFT, _SLOPES[0] - 90), colour=NEWTON.colour)
            for name, g, row, y in zip("xy", self._slopes, self.hessian, _SLOPES, strict=True):
                terms = (
                    f"{'-' if h < 0 else '+'} rim({{{by}}}) thin Delta {by}"
                    for by, h in zip("xy", row, strict=True)
                )
                formula = Maths(f"slope({{g}}) {' '.join(terms)}", g=g, x=abs(row[0]), y=abs(row[1]))
                yield Text(f"formula {name}", formula, (layout.RIGHT - 136, y), 42, 1)
                slope = Numeral(round(float(g + row @ move), 1) + 0.0)
                if d.tried:
                    yield Text(f"equals {name}", Maths("="), (layout.RIGHT - 124, y), 42)
                    yield Text(f"slope {name}", slope, (layout.RIGHT - 82, y), 42, colour="slope")

        def trial(d: Reading) -> Iterator[Shape]:
            if d.tried:
                end, move = between(self.start, self.goal, d.tried), np.subtract(self.goal, self.start)
                names = [
                    Maths(f"Delta {by} = {{size}}", size=size) for by, size in zip("xy", move, strict=True)
                ]
                for shape in head_to_tail(self.start, end, names, NEWTON.colour):
                    named = replace(shape, opacity=ramp(d.tried, 0.97, 1))
                    yield named if isinstance(shape, Text) else shape

        self.put("plot.trial", trial, depth=STEP)
        return self.reveal("table.predictions", predictions)

    def state_rule(self, rule: str) -> list[Move]:
        box = Box(_LEFT, 660, layout.RIGHT, 862)
        name = Text("name", Phrase("newton.solve"), (box.centre[0], box.top - 30), 42, 0.5, fit=box.width)
        return [box_result(self, "rule", Maths(rule), box), self.reveal("solve", name)]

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

    def write_counts(self) -> list[Move]:
        quick = self.write("quick", Phrase("newton.one_step"), colour=NEWTON.colour)
        return [quick, self.write("slow", Phrase("newton.many_steps", steps=self.last), colour="ball")]

    def write_price(self) -> list[Move]:
        price = self.write("price", Phrase("newton.price"), paragraph=True)
        return [
            price,
            *(self.write(name, Phrase(f"newton.{name}"), indent=30) for name in ("unsafe", "dear")),
        ]


def _count(d: Reading, top: float) -> Iterator[Shape]:
    return side_by_side((STEP_GAUGE.label, STEP_GAUGE.value(d)), (_LEFT, top + 60), size=68, colour="ball")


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
    text = Text(
        "name", Phrase("newton.fitted"), (layout.PLOT.right, layout.PLOT.top - 20), 36, 1, colour="rim"
    )
    x, y = extent(text).left - 16, text.at[1] - 10
    yield text
    yield Line("sample", ((x - 50, y), (x, y)), 5, colour="rim")
