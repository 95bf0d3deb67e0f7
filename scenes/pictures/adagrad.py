"""A valley beside the squares of its gradients, and the races that are run in it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from gd_core import Trace
from gd_core.facts import root_of_squares
from gd_core.frames import STYLES
from gd_core.frames.shapes import FORMULA, Area, Arrow, Axes, Dot, Line, Shape, Text, between, ease, ramp
from gd_core.frames.text import Maths, Numeral, Phrase
from gd_core.geometry import Array, Box, Point, Viewport, Window, point
from gd_core.turned_valley import Method, Valley, fewest_steps, run_in, steps_to_arrive
from gd_video import Board
from gd_video.picture import (
    BASED,
    NOTES,
    RAISED,
    STEP,
    Move,
    Notation,
    Panel,
    Pile,
    Reading,
    ValleyMap,
    compare_totals,
    layout,
    piled,
    steadily,
)

OWN = STYLES["adagrad"].colour
WIDE, BESIDE_SQUARES = layout.PLOT._replace(right=1790), Box(150, 182, 760, 862)
BESIDE_CHART = layout.PLOT._replace(right=900)
#: The steps whose squares are piled up one by one.
PILED = 6
_ROW_LEFT, _TOTAL_LEFT, _BASELINES = 890, 1570, (345, 680)


@dataclass(frozen=True)
class Contest:
    """Adagrad against plain descent in a valley, and in the same valley turned by `angle`."""

    valley: Valley
    own: Method
    plain: Method
    angle: float

    def counts(self, angle: float) -> dict[str, float]:
        valley = replace(self.valley, angle=angle)
        return {"own": steps_to_arrive(valley, self.own), "plain": steps_to_arrive(valley, self.plain)}

    def roots(self, angle: float) -> Array:
        return root_of_squares(run_in(replace(self.valley, angle=angle), self.own).gradients[:PILED])

    @cached_property
    def tuned_own(self) -> Array:
        """Rows of an angle, and Adagrad's fewest steps there."""
        rates = abs(self.valley.start[0]) * np.geomspace(0.1, 1.6, 17)
        valleys = (replace(self.valley, angle=angle) for angle in np.linspace(0, self.angle, 10).tolist())
        return np.array([(valley.angle, fewest_steps(valley, "adagrad", rates)) for valley in valleys])

    @cached_property
    def tuned_plain(self) -> float:
        """It is the same at every angle, since plain descent's path turns with the valley."""
        return fewest_steps(self.valley, "gd", self.valley.largest_rate * np.linspace(0.915, 0.995, 17))

    @property
    def turning_undoes_the_win(self) -> bool:
        """Whether plain descent zigzags, loses, and wins once the totals are alike, tuned or not."""
        before, after, (x, y) = self.counts(0), self.counts(self.angle), self.roots(self.angle)
        return bool(
            all(self.valley.start)
            and self.plain.lr > self.valley.largest_rate / 2
            and PILED < before["own"] < before["plain"] == after["plain"] < after["own"] < math.inf
            and 0.8 < x / y < 1.25
            and self.tuned_own[0, 1] < self.tuned_plain < self.tuned_own[-1, 1] < math.inf
        )


class SquaresBoard(Board):
    """The dial `count` piles up the squares of the run `shown`, and `level` evens them out."""

    def __init__(self, contest: Contest, shown: Trace) -> None:
        super().__init__()
        self.contest, self.shown, self.runs = contest, shown, (shown,)
        self.map = ValleyMap(self, contest.valley, WIDE)
        self.plain, self.own = self.map.put_run(contest.plain), self.map.put_run(contest.own)
        self.formulas = Panel(self, 10.2, _ROW_LEFT)
        self.add_dials(count=0.0, level=0.0, arrows=0.0, wanted=0.0, traced=0.0)
        gradients = shown.gradients[:PILED]
        scale = 232 / float(root_of_squares(gradients).max())
        self.piles = [
            Pile(g, (_ROW_LEFT, y), _TOTAL_LEFT, scale) for g, y in zip(gradients.T, _BASELINES, strict=True)
        ]
        self.settle([self.fade_in(*self.plain), self.state(run_in(contest.valley, contest.plain))])

    def state(self, run: Trace) -> Move:
        """Write the run's function in the heading."""
        at, definition = (layout.RIGHT, layout.TITLE_BASELINE), Notation(run.objective).definition
        return self.reveal("definition", Text("definition", definition, at, FORMULA, 1, colour="muted"))

    def state_angle(self) -> Move:
        def angle(d: Reading) -> Iterator[Shape]:
            at = layout.RIGHT - 66, layout.TITLE_BASELINE
            yield Text("turned", Phrase("adagrad.turned_by"), at, FORMULA, 1, offset=(-12, 0), colour="muted")
            yield Text("angle", Numeral(round(d.angle)), at, FORMULA, 1, offset=(44, 0), colour="muted")
            yield Text("degrees", Maths("degree"), at, FORMULA, offset=(46, 0), colour="muted")

        return self.reveal("definition", angle)

    def show_counter(self, method: Method) -> Move:
        """Name the run above the map, with its step."""

        def counter(d: Reading) -> Iterator[Shape]:
            right, y = d.plot_box.right, d.plot_box.top - 20
            yield from _key(method, (d.plot_box.left + 30, y))
            yield Text("label", Phrase("readout.step"), (right - 52, y), 36, 1, colour="muted")
            yield Text("step", Numeral(d.reached), (right, y), 36, 1, colour="muted")

        return self.reveal("counter", counter)

    def show_directions(self) -> Move:
        def directions(d: Reading) -> Iterator[Shape]:
            reach = 0.3 * abs(self.contest.valley.start[0])
            for name, tip, offset in (("steep", (0, reach), (0, -22)), ("gentle", (reach, 0), (-70, 66))):
                yield Arrow(name, (0, 0), between((0, 0), tip, d.arrows), 5)
                label = Phrase(f"adagrad.{name}_rate" if d.wanted > 0.5 else f"adagrad.{name}")
                shown = ramp(d.arrows, 0.6, 1) * abs(2 * d.wanted - 1)
                yield Text(name, label, tip, align=0.5, offset=offset, halo=True, opacity=shown)

        self.put("plot.note_directions", directions, depth=NOTES)
        return self.to(1.4, arrows=1.0)

    def show_gradient(self) -> Move:
        """The gradient's two parts, each as long as the side of its square."""

        def arrows(d: Reading) -> Iterator[Shape]:
            step = int(d.step)
            for axis in (0, 1) if not d.step or 0 < d.count - step < RAISED else ():
                start, end = self._arrow(d, step, axis)
                yield Arrow("gradient", start, between(start, end, d.arrows), colour="slope")
                if not step and d.arrows == 1:
                    label, offset = Maths(f"g_{'xy'[axis]}"), (18, 24) if axis else (-10, 50)
                    yield Text(f"g{axis}", label, end, offset=offset, colour="slope")

        def flying(d: Reading) -> Iterator[Shape]:
            step, share = int(d.count), d.count % 1
            for axis, pile in enumerate(self.piles if 0 < share < BASED + 0.1 else ()):
                ends = zip(self._arrow(d, step, axis), pile.base(step), strict=True)
                yield Line(
                    "side", tuple(between(*end, ease(share, 0, BASED)) for end in ends), colour="slope"
                )

        self.turn(arrows=0.0)
        self.put("squares.gradient", arrows)
        self.put("squares.flying", flying)
        return self.to(1.2, arrows=1.0)

    def show_rows(self) -> Move:
        def rows(d: Reading) -> Iterator[Shape]:
            heading = Phrase("adagrad.levelled" if d.level > 0.5 else "adagrad.squares")
            yield Text("heading", heading, (_ROW_LEFT, 190), 36, colour="slope")
            for symbol, pile in zip("xy", self.piles, strict=True):
                yield Text(symbol, Maths(symbol), pile.corner, 46, 1, offset=(-24, 0))
                row = (pile.levelled(int(d.count), d.level) if d.level else pile).row(d.count)
                yield from (replace(shape, name=f"{symbol} {shape.name}") for shape in row)

        return self.reveal("squares.rows", rows)

    def show_totals(self) -> Move:
        def totals(d: Reading) -> Iterator[Shape]:
            yield Text("heading", Phrase("adagrad.total"), (_TOTAL_LEFT, 190), 36, colour="slope")
            for pile in self.piles:
                yield from pile.total(d.count)

        return self.reveal("squares.totals", totals)

    def rate(self, axis: int, count: int) -> float:
        return self.shown.lr / self.piles[axis].root(count)

    def show_rate(self, axis: int) -> Move:
        def rate(d: Reading) -> Iterator[Shape]:
            count = piled(d.count)
            root, rate = self.piles[axis].root(count), self.rate(axis, count)
            line = Maths(f"eta slash slope({{root:3}}) {_equals(rate)} {{rate:2}}", root=root, rate=rate)
            yield Text("rate", line, (_TOTAL_LEFT, _BASELINES[axis] + 56), colour=OWN)

        return self.reveal(f"squares.rate{axis}", rate, seconds=0.8)

    def show_legs(self) -> Move:
        """The first step as its two sides, each with its length."""
        start, end = map(point, self.shown.points[:2])
        corner = end[0], start[1]
        shapes: list[Shape] = [Line("legs", (start, corner, end), 4, dashed=True)]
        for name, ends, offset in (("along", (start, corner), (0, -28)), ("across", (corner, end), (34, 0))):
            at = between(*ends, 0.5)
            shapes.append(Text(name, Maths("eta"), at, align=0.5, offset=offset, halo=True, colour=OWN))
        return self.reveal("plot.note_legs", shapes, depth=STEP - 1)

    def first_step(self, axis: int) -> Maths:
        rate, g = self.rate(axis, 1), abs(self.shown.gradients[0, axis])
        line = f"{'xy'[axis]} : {OWN}({{rate:2}}) dot slope({{g}}) {_equals(rate)} {{lr}}"
        return Maths(line, rate=rate, g=g, lr=self.shown.lr)

    def take_step(self, seconds: float) -> Move:
        """Pile up one more pair of squares, and then hop."""
        now = self.dials["count"]
        return self.to(seconds, count=lambda p: now + ramp(p, 0, 0.65), step=lambda p: now + ramp(p, 0.65, 1))

    def hop(self, seconds: float) -> Move:
        return self.to(seconds, step=steadily(self.dials["step"], self.dials["step"] + 1))

    def name_parts(self) -> Move:
        """Say what stands above and below in the fraction."""
        lines = ("decaying", 826, OWN), ("typical", 888, "slope")
        shapes = [Text(key, Phrase(f"adagrad.{key}"), (1190, y), 36, colour=c) for key, y, c in lines]
        return self.reveal("squares.parts", shapes)

    def show_product(self) -> Move:
        """The first step along y as its gradient times its rate, while the valley changes."""

        def product(d: Reading) -> Iterator[Shape]:
            g, lr = abs(float(run_in(d.valley, self.contest.own).gradients[0, 1])), self.shown.lr
            left, right = layout.PANEL.left, layout.RIGHT
            yield Text("heading", Phrase("adagrad.along_y"), (left, 230), colour="muted")
            steepest = abs(2 * self.contest.valley.steepness * self.contest.valley.start[1])
            gentlest = abs(float(self.shown.gradients[0, 1]))
            rows = ("gradient", g, g / steepest, "slope"), ("rate", lr / g, gentlest / g, OWN)
            for y, (key, value, share, colour) in zip((340, 520), rows, strict=True):
                yield Text(key, Phrase(f"adagrad.{key}"), (left, y), colour=colour)
                yield Text(f"{key} value", Numeral(value, 3), (right, y), FORMULA, 1, colour=colour)
                bar = Box(left, y + 26, left + share * (right - left), y + 70)
                yield Area(key, bar.outline(), colour=colour, opacity=0.7)
            yield Line("rule", ((left, 660), (right, 660)), 3, colour="muted")
            yield Text("product", Phrase("adagrad.product"), (left, 730))
            yield Text("length", Numeral(lr), (right, 730), FORMULA, 1)

        return self.reveal("product", product)

    def show_score(self, angle: float) -> Move:
        """A bar of steps for each run. Those of the turned valley go under the others, at the same scale."""
        contest, left, top = self.contest, layout.PANEL.left, 570 if angle else 200
        counts, scale = contest.counts(angle), 480 / contest.counts(contest.angle)["own"]
        name = f"score{bool(angle):d}"
        self.add_dials(**{name: 0.0})

        def score(d: Reading) -> Iterator[Shape]:
            yield Text(
                "heading", Phrase("adagrad.score_turned" if angle else "adagrad.score"), (left, top), 36
            )
            for y, key, method in ((top + 66, "own", contest.own), (top + 196, "plain", contest.plain)):
                steps, colour = int(min(d[name], counts[key])), STYLES[method.optimizer].colour
                bar = Box(left, y + 20, left + scale * steps, y + 62)
                yield from _key(method, (left, y))
                yield Area(key, bar.outline(), colour=colour, opacity=0.7)
                yield Text(f"{key} steps", Numeral(steps), (bar.right + 14, y + 55), colour=colour)

        return self.reveal(name, score)

    def show_both_totals(self) -> Move:
        def totals(d: Reading) -> Iterator[Shape]:
            scale, heading = 300 / self.contest.roots(0).max(), Phrase("adagrad.totals", steps=PILED)
            return compare_totals(self.contest.roots(d.angle), scale, layout.PANEL.left, heading)

        return self.reveal("totals", totals)

    def show_tuned(self) -> Move:
        """The fewest steps of each against the valley's angle, traced as it turns."""
        contest = self.contest
        window = Window(0, 1.13 * contest.angle, 0, 1.2 * float(contest.tuned_own[:, 1].max()))
        axes = Axes("axes", Phrase("adagrad.angle"), Phrase("adagrad.fewest"))
        self.add_plot("tuned", Box(1090, 204, 1830, 862), window, axes, hidden=True)
        level = np.array([(angle, contest.tuned_plain) for angle in contest.tuned_own[:, 0]])
        self.put("tuned.plain", partial(_series, level, "gd"))
        self.put("tuned.own", partial(_series, contest.tuned_own, "adagrad"))
        return self.fade_in("tuned")

    def _arrow(self, d: Reading, step: int, axis: int) -> tuple[Point, Point]:
        start = Viewport(d.plot_box, d.plot).to_page(self.shown.points[step])
        reach = np.eye(2)[axis] * self.shown.gradients[step] * (1, -1) * self.piles[axis].scale
        return point(start), point(start + reach)


def _equals(rate: float) -> str:
    return "=" if math.isclose(rate, float(f"{rate:.2g}")) else "approx"


def _key(method: Method, at: Point) -> Iterator[Shape]:
    name, (colour, marker) = method.optimizer, STYLES[method.optimizer]
    yield Dot(name, (at[0] + 14, at[1] - 12), 24, marker, colour=colour)
    yield Text(name, Phrase(f"adagrad.key_{name}", lr=method.lr), at, 36, offset=(42, 0), colour=colour)


def _series(points: Array, optimizer: str, d: Reading) -> Iterator[Shape]:
    colour, marker = STYLES[optimizer]
    measured = points[points[:, 0] <= d.traced + 1e-9]
    tip = d.traced, float(np.interp(d.traced, *points.T))
    yield Line("series", np.vstack([measured, tip]), 5, colour=colour)
    yield from (Dot("measured", point(at), 15, marker, colour=colour) for at in measured)
    name, at = Phrase(f"adagrad.name_{optimizer}"), point(points[0 if optimizer == "gd" else 2])
    if optimizer == "gd" or len(measured) > 2:
        yield Text("name", name, at, 36, offset=(24, 44), colour=colour)
    first, latest = point(measured[0]), point(measured[-1])
    yield Text("first", Numeral(round(first[1])), first, 36, offset=(8, -32), colour=colour)
    if len(measured) == len(points) and latest[1] != first[1]:
        yield Text("latest", Numeral(round(latest[1])), latest, 36, 0.6, offset=(0, -26), colour=colour)
