"""The parabola that Newton's method fits to a curve, its race with plain descent, and its bowl."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product, takewhile
from typing import Self

import numpy as np

from gd_core import Objective, Trace, descend
from gd_core.facts import first_step_staying
from gd_core.frames import STYLES, Runner, distance_chart, round_contour
from gd_core.frames.shapes import Area, Arrow, Axes, Dot, Line, Shape, Tangent, Text, between
from gd_core.frames.text import Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Point, Window, joined, point, window_on
from gd_video import ContourBoard, CurveBoard
from gd_video.picture import (
    BALL,
    STEP,
    STEP_GAUGE,
    TRAIL,
    Gauge,
    Move,
    Reading,
    extent,
    layout,
    side_by_side,
    steadily,
)

NEWTON = STYLES["newton"]
_PATIENCE = 100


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
    if not (run.optimizer.uses_hessian and run.lr == 1 and 3 <= run.steps <= 5 and run.outcome.limit):
        return False
    gaps = np.abs(run.points[:, 0] - run.outcome.limit)
    first, last = Quadratic.at(run, 0), Quadratic.at(run, run.steps)
    return 0 < last.curvature < first.curvature and bool(0 < gaps[-1] < min(gaps[-2] ** 1.7, 0.001))


class Race:
    """Newton's method against plain descent's best rate, to within `near` of the goal."""

    def __init__(self, newton: Trace, near: float) -> None:
        self.newton, self.near = newton, near
        self.goal, start = newton.outcome.limit or tuple(newton.points[-1]), newton.points[0]
        # Every hundredth, up to the first rate that leads away from the goal.
        runs = (descend(newton.objective, start, rate / 100, _PATIENCE) for rate in range(1, 40))
        self.rivals = list(
            takewhile(lambda r: math.dist(r.points[-1], self.goal) < math.dist(start, self.goal), runs)
        )
        self.quick = self.steps_of(newton)
        self.slow = min(map(self.steps_of, self.rivals), default=0)

    @property
    def is_won(self) -> bool:
        return self.quick < self.slow < _PATIENCE

    @property
    def best(self) -> Trace:
        return min(self.rivals, key=self.steps_of).continued(self.slow)

    def steps_of(self, run: Trace) -> int:
        """The steps that a run takes to arrive, or else all that any run is allowed."""
        return first_step_staying(np.linalg.norm(run.points - self.goal, axis=1) <= self.near) or _PATIENCE


class NewtonBoard(CurveBoard):
    """A curve with the parabola that touches it at the dial `touch`, and bends as far as the dial `curved`.

    With `beside`, the parabola starts at that place, whole, and the ball is yet to come.
    """

    def __init__(self, run: Trace, beside: float | None = None) -> None:
        start, self.goal = float(run.points[0, 0]), (run.outcome.limit or run.points[-1])[0]
        reach = (start if beside is None else beside) - self.goal
        ends = np.array((-0.65, 1.3) if beside is None else (-0.6, 1.55))
        window = sorted(self.goal + reach * ends)
        if beside is None:
            window += list(run.losses[-1] + (run.losses[0] - run.losses[-1]) * np.array((-0.14, 1.45)))
        super().__init__(run, window=window, readouts=False, styles=[NEWTON])
        self.add_dials(touch=start, curved=0.0, level=0.0)
        self.derive("fit", lambda d: Quadratic.of(self.objective, d.touch))
        self.put("plot.parabola", self._parabola, depth=TRAIL - 2, hidden=True)
        self.put("key", _key("newton.fitted"), hidden=True)
        self.put("plot.tangent", self._tangent, depth=TRAIL - 1)
        self.put("plot.vertex", self._vertex, depth=STEP - 1, hidden=True)
        if beside is not None:
            self.turn(touch=beside, curved=1.0)
            self.hide("plot.ball0", "plot.trail0")

    def show_trial(self) -> list[Move]:
        """Where plain descent would land at the dial `rate`."""

        def trial(d: Reading) -> Iterator[Shape]:
            x = d.fit.x - d.rate * d.fit.slope
            corner, landing = (x, d.fit.height), (x, self.objective.value(x))
            yield Arrow("stride", (d.fit.x, d.fit.height), corner, colour="ball")
            yield Line("aim", (corner, landing), 4, dashed=True, colour="ball")
            yield Dot("landing", landing, 34, hollow=True, colour="ball")

        self.add_dials(rate=0.2 / self.read().fit.curvature)
        rate = Gauge(Phrase("newton.rate"), lambda d: Numeral(d.rate, decimals=3), "ball")
        return [
            self.reveal("plot.trial", trial, depth=STEP),
            self.panel.show_gauges("rate", rate, paragraph=True),
        ]

    def slide_to(self, step: int, seconds: float) -> Move:
        return self.to(seconds, touch=float(self.run.points[step, 0]))

    def show_curvature(self) -> Move:
        gauge = Gauge(Phrase("newton.curvature"), lambda d: Numeral(d.fit.curvature, decimals=1), "rim")
        return self.panel.show_gauges("curvature", gauge, paragraph=True)

    def name_stride(self) -> Move:
        middle = between(self.runner().place(0), self.runner().stride_end(0), 0.5)
        return self.note("stride", Maths("Delta x"), middle, colour=NEWTON.colour, size=42, nudge=(0, -30))

    def close_up(self) -> Window:
        reach = abs(float(self.run.points[1, 0]) - self.goal)
        return self.frame_given(self.goal - 1.2 * reach, self.goal + 1.2 * reach)

    def show_iterates(self) -> Move:
        def table(d: Reading, top: float) -> Iterator[Shape]:
            for step, x in enumerate(self.run.points[: d.reached + 1, 0].tolist()):
                y = top + step * layout.LINE
                yield self.panel.line(f"name{step}", Maths(f"x_{step}"), y, colour="muted")
                yield self.panel.line(f"x{step}", Numeral(x, decimals=5), y, 110, NEWTON.colour)

        return self.panel.show("iterates", table, self.run.steps + 1, paragraph=True)

    def name_ends(self) -> list[Move]:
        start, top = self.runner().place(0), self.runner().place(self.last)
        return [
            self.fade_out("plot.vertex"),
            self.note("start", Phrase("newton.start"), start, colour=NEWTON.colour, nudge=(60, -10)),
            self.note("top", Phrase("newton.maximum"), top, nudge=(0, -60)),
        ]

    def _parabola(self, d: Reading) -> Iterator[Shape]:
        yield Line(
            "parabola", d.fit.points(np.linspace(d.plot.left, d.plot.right, 121), d.curved), 5, colour="rim"
        )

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


class RaceBoard(CurveBoard):
    """The curve, beside a large chart of the distance to go. The dial `tried` counts the rivals drawn."""

    def __init__(self, race: Race) -> None:
        self.race, start, (goal,) = race, float(race.newton.points[0, 0]), race.goal
        window = sorted(goal + (start - goal) * np.array((-1.1, 1.15)))
        super().__init__([race.newton, race.best], window=window, box=Box(186, 182, 700, 862), readouts=False)
        self.hide(*self.layers_of(0))
        self.add_dials(tried=0.0, trying=0.0)
        level, last = math.log10(race.near), 2 * race.slow + 1
        axes = Axes("axes", Phrase("readout.step"), Phrase("newton.chart"), log=True, counts=True)
        self.add_plot("gaps", Box(890, 182, 1820, 862), Window(-0.3, last, level - 2.3, level + 4.3), axes)
        near = Text("name", Phrase("newton.near", distance=race.near), (0, level), 34, offset=(-6, 38))
        self.put("gaps.near", (Line("near", ((-1, level), (last, level)), 3, dashed=True), near), depth=2)
        self._fan = distance_chart(race.rivals, race.goal)
        self.put("gaps.fan", self._tried)
        self.put("gaps.trying", self._trying, depth=1)
        self.put("plot.trying", lambda d: self._rival(d).trail(last * bool(d.tried), d.view), depth=TRAIL)

    def try_rates(self) -> Move:
        each = steadily(0, len(self.race.rivals))
        return self.to(4.0, tried=each, trying=each)

    def pick_best(self) -> Move:
        return self.to(1.0, trying=[run.lr for run in self.race.rivals].index(self.race.best.lr) + 0.5)

    def line_up(self) -> list[Move]:
        """Put Newton's method on the start, beside the best of the rates."""
        chart = distance_chart(self.runs, self.race.goal)

        def series(d: Reading) -> Iterator[Shape]:
            for index, style in enumerate(self.styles):
                yield from chart.shapes(index, d.reached, d.gaps, style)

        shown = [self.fade_in(*self.layers_of(0)), self.reveal("gaps.series", series, depth=3)]
        return [*shown, self.fade_out("gaps.trying", "plot.trying"), self.to(0.4, slope=1.0)]

    def name_runs(self) -> Move:
        race, (newton, plain) = self.race, distance_chart(self.runs, self.race.goal).series
        quick = Phrase("newton.quick", steps=race.quick), (race.quick, math.log10(newton[race.quick]))
        slow = Phrase("newton.slow", steps=race.slow, lr=race.best.lr), (race.slow, math.log10(plain[-1]))
        names = [
            Text(colour, name, at, 38, align, offset=(0, 58), halo=True, colour=colour)
            for (name, at), (colour, _), align in zip((quick, slow), self.styles, (0.5, 0.2), strict=True)
        ]
        return self.reveal("gaps.names", names, depth=4)

    def _rival(self, d: Reading) -> Runner:
        return Runner(self.race.rivals[max(math.ceil(d.trying) - 1, 0)])

    def _distances(self, index: int) -> Array:
        """A rival's line, down to the distance that counts as arriving."""
        gaps = self._fan.series[index][: self.race.steps_of(self.race.rivals[index]) + 1]
        line, level = np.column_stack([np.arange(len(gaps)), np.log10(gaps)]), math.log10(self.race.near)
        if line[-1, 1] < level:
            line[-1] = np.interp(level, line[:-3:-1, 1], line[:-3:-1, 0]), level
        return line

    def _tried(self, d: Reading) -> Iterator[Shape]:
        for index in range(math.ceil(d.tried)):
            yield Line("rival", self._distances(index), 2.5, faint=True, colour="ball", opacity=0.3)

    def _trying(self, d: Reading) -> Iterator[Shape]:
        if d.tried:
            yield Line("rival", self._distances(math.ceil(d.trying) - 1), 5, colour="ball")
        name, corner = Phrase("newton.trying", lr=self._rival(d).run.lr), (d.gaps.right, d.gaps.top)
        yield Text("name", name, corner, 38, 1, offset=(-10, 44), halo=True, colour="ball")


class ValleyBoard(ContourBoard):
    """Plain descent in a turned valley, and the bowl that Newton's method fits at its start.

    The dial `mixed` is the share of the mixed derivatives that the bowl has, and `jump` is Newton's step.
    """

    #: How much of the way to the bottom counts as arriving.
    SHARE = 0.99

    def __init__(self, newton: Trace) -> None:
        self.start, self.hessian = point(newton.points[0]), newton.objective.hessian(*newton.points[0])
        self.race = Race(newton, (1 - self.SHARE) * math.dist(*newton.points))
        self._newton = Runner(newton, style=NEWTON)
        window = window_on(np.vstack([self.bowl(0)[1], self.bowl(1)[1]]), 1.06, layout.PLOT)
        edges = window.left, window.right, window.bottom, window.top
        super().__init__(self.race.best, window=edges, readouts=False)
        self.add_dials(fitted=0.0, mixed=0.0, complete=0.0, jump=0.0, size=2.0)
        self.hide("plot.levels")
        name = Phrase("newton.trying", lr=self.run.lr)
        self.settle([self.write("name", name, 4, colour="ball"), self.panel.show_gauges("step", STEP_GAUGE)])

    @staticmethod
    def suits(newton: Trace) -> bool:
        """Whether one step ends at the bottom of a bowl that is narrow, and turned from the axes."""
        hessian = newton.objective.hessian(*newton.points[0])
        if newton.steps != 1 or not np.allclose(newton.gradients[1], 0) or hessian[0, 0] <= 0:
            return False
        return bool(0.5 < hessian[0, 1] ** 2 / (hessian[0, 0] * hessian[1, 1]) < 1)

    def bowl(self, mixed: float, laps: float = 1.0) -> tuple[Point, Array]:
        """The fitted bowl's lowest point, and its contour through the start."""
        matrix = self._matrix(mixed)
        bottom = point(self.start - np.linalg.solve(matrix, self._newton.run.gradients[0]))
        return bottom, round_contour(matrix, bottom, self.start, np.linspace(0, laps, 121))

    def line_up(self) -> list[Move]:
        """Dim plain descent's path, and put Newton's ball on the start."""

        def bowl(d: Reading) -> Iterator[Shape]:
            bottom, contour = self.bowl(d.mixed, d.fitted)
            yield Line("contour", contour, colour="rim")
            yield Dot("bottom", bottom, 22, colour="rim", opacity=d.fitted)

        def newton(d: Reading) -> Iterator[Shape]:
            if d.jump:
                tip = between(self.start, self._newton.place(1), min(d.jump / 0.3, 1))
                yield Arrow("step", self.start, tip, 8, 22, colour=NEWTON.colour)
            yield from self._newton.ball(d.jump, d.view)

        self.put("plot.bowl", bowl, depth=STEP)
        ball = self.reveal("plot.newton", newton, depth=BALL + 1)
        key = self.reveal("key", _key("newton.bowl"))
        return [ball, key, self.fade_out("plot.ball0"), self.fade_in("plot.trail0", opacity=0.3)]

    def name_bottom(self) -> Move:
        bottom = self.bowl(0)[0]
        beside = point(self.view.to_data(self.view.to_page(bottom) + np.array((160, 30))))
        name = Text("name", Phrase("newton.bottom"), beside, 38, middle=True, halo=True, colour="rim")
        pointer = Arrow("pointer", beside, bottom, 3, 14, colour="rim")
        return self.reveal("plot.note_bottom", (pointer, replace(name, offset=(14, 0))), depth=STEP)

    def show_matrix(self) -> Move:
        """The second derivatives. The mixed ones show with the dial `complete`."""

        def cells(d: Reading) -> Iterator[Shape]:
            for row, column in product(range(2), repeat=2):
                below = f"partial {'xy'[row]}" + ("^2" if row == column else f" partial {'xy'[column]}")
                x, y, shown = 1470 + 230 * column, 320 + 150 * row, 1 if row == column else d.complete
                value = Numeral(float(self._matrix(d.mixed)[row, column]), decimals=1)
                name = Maths(f"partial^2 f slash {below}")
                yield Text(f"name{row}{column}", name, (x, y), 40, 0.5, colour="muted", opacity=shown)
                yield Text(f"value{row}{column}", value, (x, y + 58), 48, 0.5, colour="rim", opacity=shown)
            for x, lip in ((1350, 16), (1830, -16)):
                yield Line("bracket", ((x + lip, 270), (x, 270), (x, 556), (x + lip, 556)), 3)

        return self.reveal("matrix.cells", cells)

    def name_matrix(self) -> Move:
        name = Text("name", Term("newton.hessian_name"), (1590, 232), 46, 0.5, colour="rim")
        return self.reveal("matrix.name", (name, Text("H", Maths("H ="), (1246, 428), 42, colour="rim")))

    def leap(self, seconds: float) -> Move:
        return self.to(seconds, jump=steadily(0, 1))

    def show_cost(self) -> Move:
        """A column of slopes beside a square of second derivatives, for `size` parameters."""

        def cost(d: Reading) -> Iterator[Shape]:
            n = round(d.size)
            yield from side_by_side((Phrase("newton.parameters"), Numeral(n)), (130, 560), size=46)
            for name, colour, middle, columns in (
                ("slopes", "slope", 760, 1),
                ("curvatures", "rim", 1320, n),
            ):
                yield Area(name, _cells(columns, n, (middle, 540)), colour=colour, opacity=0.7)
                yield Text(f"{name}_name", Phrase(f"newton.{name}"), (middle, 215), 46, 0.5, colour=colour)
                yield Text(f"{name}_count", Numeral(n * columns), (middle, 900), 52, 0.5, colour=colour)

        return self.reveal("cost", cost)

    def grow_cost(self, size: int, seconds: float) -> Move:
        start = self.dials["size"]
        return self.to(seconds, size=lambda p: start * (size / start) ** p)

    def replay(self) -> list[Move]:
        return [self.fade_in("plot", "plot.trail0"), self.leap(2.4)]

    def sum_up(self) -> Iterator[Move]:
        """The two counts of steps, and the price of the smaller."""
        yield self.write("quick", Phrase("newton.one_step"), 2, colour=NEWTON.colour)
        yield self.write("slow", Phrase("newton.many_steps", steps=self.last), colour="ball")
        yield self.write("price", Phrase("newton.price"), paragraph=True)
        for name in ("dear", "unsafe"):
            yield self.write(name, Phrase(f"newton.{name}"), indent=30, colour="muted")

    def _matrix(self, mixed: float) -> Array:
        return np.where(np.eye(2), self.hessian, mixed * self.hessian)


def _cells(columns: int, rows: int, centre: Point) -> Array:
    """A grid of squares on the page. Once they are too fine to see, they run together."""
    pitch = min(580 / rows, 90)
    whole = Box.centred(centre, max(columns * pitch, 3), rows * pitch)
    if rows > 50:
        return whole.outline()
    first = Box(whole.left, whole.top, whole.left + pitch, whole.top + pitch).grown(-0.1 * pitch).outline()
    return joined(first + pitch * np.array(place) for place in product(range(columns), range(rows)))


def _key(name: str) -> Iterator[Shape]:
    """What the red line is, above the plot."""
    text = Text("name", Phrase(name), (layout.PLOT.right, layout.PLOT.top - 20), 36, 1, colour="rim")
    x, y = extent(text).left - 16, text.at[1] - 10
    yield text
    yield Line("sample", ((x - 50, y), (x, y)), 5, colour="rim")
