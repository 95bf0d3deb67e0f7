"""A loss's two slices, beside their slopes or Adagrad's squares, and three rules' steps on its map."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from gd_core import Trace, descend
from gd_core.frames import STYLES, Runner, landed
from gd_core.frames.shapes import FORMULA, Arrow, Axes, Ball, Dot, Line, Shape, Tangent, Text, between, ramp
from gd_core.frames.text import Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Point, Window, point
from gd_core.valleys import Valley
from gd_video import Board
from gd_video.picture import (
    BACK,
    BALL,
    NOTES,
    Move,
    Panel,
    Pile,
    Reading,
    box_result,
    gauge,
    grow,
    layout,
    rings,
    side_by_side,
)

OWN = STYLES["adagrad"]
#: How many of Adagrad's slopes are squared.
STEPS = 3
_COLUMNS = layout.PLOT._replace(right=930), layout.PLOT._replace(left=1066, right=1810)
_STACKED = Box(186, 182, 760, 450), Box(186, 594, 760, 862)
_CHART, _MAP, _RESULT = Box(960, 182, 1810, 862), Box(150, 182, 1000, 862), Box(1130, 190, 1810, 330)
_ROWS = {"best": (330, "ink"), "plain": (540, "ball"), "adagrad": (750, OWN.colour)}
_TOTAL_LEFT, _BASELINES = 1400, (410, 760)


@dataclass(frozen=True)
class Contrast:
    """A start from which the parameter with the steeper slope has the shorter way to go."""

    valley: Valley
    start: Point
    plain_lr: float
    lr: float

    @property
    def curvatures(self) -> Point:
        return self.valley.along, self.valley.across

    @property
    def slopes(self) -> Point:
        return point(self.valley.loss.gradient(*self.start))

    def adagrad(self, x: float | None = None) -> Trace:
        """Adagrad's run, perhaps with x starting elsewhere."""
        return descend(
            self.valley.loss, (x or self.start[0], self.start[1]), self.lr, 40, optimizer="adagrad"
        )

    @property
    def first_steps(self) -> dict[str, Array]:
        """How far each rule moves x and y."""
        return {
            "best": np.divide(self.slopes, self.curvatures),
            "plain": np.multiply(self.slopes, self.plain_lr),
            "adagrad": self.start - self.adagrad().points[1],
        }

    @property
    def ratio_of_roots(self) -> float:
        x, y = np.linalg.norm(self.adagrad().gradients[:STEPS], axis=0)
        return float(y / x)

    @property
    def holds(self) -> bool:
        """Whether it is such a start, plain descent overshoots only y, and Adagrad's root understates."""
        (far, near), (x, y), (gentle, steep) = self.start, self.first_steps["plain"], self.slopes
        understated = 1 < self.ratio_of_roots < self.valley.across / self.valley.along / 2
        return bool(0 < self.lr < near < y and x < far and 0 < gentle < steep and understated)


class SlicesBoard(Board):
    """Parameter i has the plot slice{i}, where its ball is the share `away` of the way to the start."""

    def __init__(self, contrast: Contrast) -> None:
        super().__init__()
        self.contrast, self.runs = contrast, (contrast.adagrad(),)
        self.panel = Panel(self, 0, 920)
        f, (far, near) = contrast.valley.loss, contrast.start
        self.add_dials(away=0.25, drawn=0.0, climbed=0.0, hop=0.0, count=0.0, start=float(far))
        self.derive("run", lambda d: contrast.adagrad(d.start))
        top = f.value(far, near)
        depth = top - min(f.value(0, near), f.value(far, 0))
        window = Window(-1.5 * near, 1.25 * far, top - 1.45 * depth, top + 0.4 * depth)
        for i, symbol in enumerate("xy"):
            box = _COLUMNS[1] if i else layout.PLOT._replace(right=1810)
            axes = Axes("axes", Maths(symbol), Phrase("best_step.slice", variable=symbol), grid=False)
            self.add_plot(f"slice{i}", box, window, axes, hidden=bool(i))
            self.put(f"slice{i}.curve", partial(self._curve, i))
            self.put(f"slice{i}.ball", partial(self._ball, i), depth=BALL)
        # Its ticks would give the second slice's minimum away.
        self.hide("slice1.axes")
        unseen = Text(
            "name", Phrase("best_step.hidden"), (near, top), 40, 0.5, offset=(0, 260), colour="muted"
        )
        self.put("slice1.unseen", unseen)
        up = Maths("{name} thin thin abs(f')", name=Phrase("best_step.slope_axis"))
        axes = Axes("axes", Phrase("best_step.distance_axis"), up, grid=False)
        self.add_plot("slopes", _CHART, Window(0, 1.17 * far, 0, 1.5 * contrast.slopes[1]), axes, hidden=True)
        self.put("slopes.lines", self._slope_lines)
        self._put_map()
        at = layout.RIGHT, layout.TITLE_BASELINE
        a, b = np.divide(contrast.curvatures, 2).tolist()
        self.put(
            "definition",
            Text("f", Maths("f(x, y) = {a} x^2 + {b} y^2", a=a, b=b), at, FORMULA, 1, colour="muted"),
            hidden=True,
        )

    def make_room(self) -> Move:
        return self.to(1.2, slice0_box=_COLUMNS[0])

    def stack(self) -> Iterator[Move]:
        """Two moves, so that the slices do not cross on their way."""
        lower = _STACKED[1]._replace(left=_COLUMNS[1].left, right=_COLUMNS[1].right)
        yield self.to(0.8, slice0_box=_STACKED[0], slice1_box=lower)
        yield self.to(0.8, slice1_box=_STACKED[1], away=0.0)

    def show_puzzle(self) -> Move:
        lines = ("plain", 250, "ball"), ("adagrad", 320, OWN.colour)
        texts = [Text(key, Phrase(f"best_step.{key}_says"), (560, y), 44, colour=c) for key, y, c in lines]
        return self.reveal("puzzle", texts, seconds=0.8)

    def show_distance(self, i: int) -> Move:
        def distance(d: Reading, share: float) -> Iterator[Shape]:
            x, window = self.contrast.start[i] * d.away, d.view.window
            foot = x, window.bottom + 0.09 * window.height
            yield Line("drop", (self._on_slice(i, x), foot), 3, dashed=True, colour="muted")
            yield Arrow("distance", foot, ((1 - share) * x, foot[1]))
            yield from self._reading(i, 1, "distance", x, "ink", d)

        return grow(self, f"slice{i}.distance", distance, 1.2)

    def show_stairs(self) -> list[Move]:
        """A stair for each unit of distance, which rises by the curvature. The top one comes first."""

        def stairs(i: int, d: Reading, share: float) -> Iterator[Shape]:
            distance, curvature = self.contrast.start[i], self.contrast.curvatures[i]
            for index in range(math.ceil(distance)):
                right, left = distance - index, max(distance - index - 1, 0)
                corners = np.array([(left, left), (right, left), (right, right)]) * (1, curvature)
                shown = ramp(d.climbed * (distance - 1) - index + 1, 0, 1) if index else share
                yield Line("tread", corners[:2], 3, opacity=shown)
                yield Line("riser", corners[1:], 7, colour="rim", opacity=shown)
            label = Maths("{name} thin thin f'' = {c}", name=Phrase("best_step.curvature_is"), c=curvature)
            at = distance, curvature * (distance - 0.5)
            offset = (20, 14) if i else (-200, 96)
            yield Text(f"curvature{i}", label, at, offset=offset, colour="rim", opacity=share)

        return [grow(self, f"slopes.stairs{i}", partial(stairs, i), 1.2) for i in (0, 1)]

    def work_out(self, line: str) -> Move:
        """Write a line at the tip of each slope's graph, with its {g}, {c} and {d}."""
        rows = zip(self.contrast.slopes, self.contrast.curvatures, self.contrast.start, strict=True)
        texts = [
            Text(
                f"working{i}", Maths(line, g=g, c=c, d=d), (d, g), 46, offset=(80, -14) if i else (-120, -84)
            )
            for i, (g, c, d) in enumerate(rows)
        ]
        return self.reveal("slopes.working", texts, seconds=0.8)

    def state(self, rule: str) -> Move:
        at = point(self.read("slopes").view.to_data(_RESULT.centre))
        return self.reveal("slopes.rule", Text("rule", Maths(rule), at, 68, 0.5, middle=True), seconds=0.8)

    def box_rule(self, rule: Maths) -> Move:
        return box_result(self, "result", rule, _RESULT)

    def show_step(self, name: str, rule: str) -> list[Move]:
        """A rule's first step: on the map as an arrow after its two legs, and as a row of the table."""
        start, lengths, (y, colour) = self.contrast.start, self.contrast.first_steps[name], _ROWS[name]
        end = point(start - lengths)
        corner, lr = (end[0], start[1]), self.contrast.plain_lr if name == "plain" else self.contrast.lr

        def step(_: Reading, share: float) -> Iterator[Shape]:
            along, down = between(start, corner, ramp(share, 0, 0.3)), ramp(share, 0.3, 0.6)
            legs = start, along, between(along, end, down)
            yield Line(
                "legs", legs, 3, dashed=True, colour=colour, opacity=1 if name == "best" else 1 - share**8
            )
            yield Arrow("step", start, between(start, end, ramp(share, 0.6, 1)), 8, colour=colour)

        def row(_: Reading, share: float) -> Iterator[Shape]:
            label = Phrase("best_step.best" if name == "best" else f"best_step.{name}_name", lr=lr)
            yield Text(name, label, (1100, y), 38, colour=colour)
            yield Text(f"{name} rule", Maths(rule), (1100, y + 76), 54)
            for i, (length, x) in enumerate(zip(lengths.round(6).tolist(), (1590, 1770), strict=True)):
                shown = ramp(share, 0.3 * i, 0.3 * i + 0.3)
                yield Text(f"{name}{i}", Numeral(length), (x, y + 76), 54, 0.5, colour=colour, opacity=shown)

        return [grow(self, f"plot.{name}", step, 3.6), grow(self, f"table.{name}", row, 3.6)]

    def show_aim(self) -> Move:
        """The line on which plain descent's first step ends, whatever its rate."""
        start, step = self.contrast.start, self.contrast.first_steps["plain"]

        def aim(_: Reading, share: float) -> Iterator[Shape]:
            tip = point(start - (1 + 0.45 * share) * step)
            yield Line("aim", (start, tip), 4, dashed=True, colour="ball")
            label = Phrase("best_step.any_rate")
            yield Text("any", label, tip, 38, 1, offset=(-24, 0), halo=True, colour="ball", opacity=share)

        return grow(self, "plot.aim", aim, 1.8)

    def show_squares(self) -> list[Move]:
        """Adagrad's first places on each slice, beside the squares of the slopes there."""

        def places(i: int, d: Reading) -> Iterator[Shape]:
            for index, x in enumerate(d.run.points[: math.ceil(d.count), i].tolist()):
                at = self._on_slice(i, x)
                y = d.view.window.bottom + (0.05 + 0.06 * index) * d.view.window.height
                yield Line("drop", (at, (x, y)), 2, dashed=True, colour="muted")
                yield Line("distance", ((x, y), (0, y)), 5)
                yield Dot("place", at, 20, OWN.marker, colour=OWN.colour)
            box, key = d.view.box, "distances_met" if i else "places"
            at = point(
                d.view.to_data((box.right - 275, box.bottom - 16) if i else (box.left + 20, box.top + 36))
            )
            label = Phrase(f"best_step.{key}", lr=self.contrast.lr)
            yield Text("name", label, at, 34, colour="ink" if i else OWN.colour)

        def squares(d: Reading) -> Iterator[Shape]:
            yield Text("name", Phrase("best_step.squares"), (920, 540), 36, colour="slope")
            for pile in self._piles(d):
                yield from (*pile.row(d.count), *pile.total(d.count))

        for i in (0, 1):
            self.hide(f"slice{i}.ball", f"slice{i}.distance")
            self.put(f"slice{i}.places", partial(places, i), depth=BALL)
        return [self.fade_in("slice0", "slice1"), self.reveal("squares.piles", squares)]

    def show_factors(self) -> Move:
        def factors(d: Reading) -> Iterator[Shape]:
            for pile, curvature in zip(self._piles(d), self.contrast.curvatures, strict=True):
                parts = Maths("= rim({c}) times", c=curvature), Numeral(pile.root(STEPS) / curvature, 3)
                line = side_by_side(parts, (_TOTAL_LEFT + 192, pile.corner[1] + 50))
                yield from (replace(text, name=f"{pile.name} {text.name}") for text in line)

        return self.reveal("squares.factors", factors, seconds=1.4)

    def show_ratios(self) -> Move:
        def ratios(d: Reading) -> Iterator[Shape]:
            (x, y), (gentle, steep) = (pile.root(STEPS) for pile in self._piles(d)), self.contrast.curvatures
            yield from gauge(
                "true", Phrase("best_step.of_curvatures"), Numeral(steep / gentle), (920, 900), "rim"
            )
            yield from gauge(
                "roots", Phrase("best_step.roots"), Numeral(round(y / x, 1)), (1440, 900), "slope"
            )

        return self.reveal("squares.ratios", ratios)

    def sum_up(self, rule: str) -> Move:
        x, name = _RESULT.centre[0], Phrase("best_step.adagrad_step")
        shapes = (
            Text("when", Phrase("best_step.exact"), (x, 385), 36, 0.5, fit=_RESULT.width, colour="muted"),
            Text("rule", Maths(f"{{name}} = {rule}", name=name), (x, 560), 56, 0.5, fit=_RESULT.width),
            Text("term", Term("best_step.term"), (x, 680), 48, 0.5),
            Text("meaning", Phrase("best_step.rough"), (x, 745), align=0.5, fit=_RESULT.width),
        )
        return self.reveal("summary", shapes, seconds=0.8)

    def run_on(self) -> Move:
        runner = Runner(self.runs[0], scale=0.7, style=OWN)

        def path(d: Reading, share: float) -> Iterator[Shape]:
            step = 1 + (runner.run.steps - 1) * share
            yield from (*runner.trail(landed(step), d.view), *runner.ball(step, d.view))

        return grow(self, "plot.path", path, 4.4)

    def _put_map(self) -> None:
        f, start = self.contrast.valley.loss, self.contrast.start
        window = Window(-0.25 * start[0], 1.2 * start[0], -start[1], 1.3 * start[1]).with_equal_scales(_MAP)
        self.add_plot("plot", _MAP, window, hidden=True)
        self.put("plot.ground", lambda d: rings(f, d.view, f.value(*start) / 25), depth=BACK)
        self.put("plot.axes", Axes("axes", Maths("x"), Maths("y"), grid=False), depth=BACK)
        self.put("plot.ends", (Dot("minimum", (0, 0), 28, "plus"), Ball("start", start, 28)), depth=NOTES)
        heads = [Text("first", Phrase("best_step.first_step"), (1100, 220), 38, colour="muted")]
        for symbol, x in zip("xy", (1590, 1770), strict=True):
            heads.append(Text(symbol, Phrase("best_step.on", variable=symbol), (x, 220), 38, 0.5))
        self.put("table.heads", (*heads, Line("rule", ((1100, 248), (layout.RIGHT, 248)), 2, colour="muted")))
        self.hide("table")

    def _piles(self, d: Reading) -> list[Pile]:
        scale = 200 / float(np.linalg.norm(d.run.gradients[:STEPS, 1]))
        rows = zip("xy", d.run.gradients[:STEPS].T, _BASELINES, strict=True)
        return [Pile(symbol, g, (960, y), _TOTAL_LEFT, scale) for symbol, g, y in rows]

    def _on_slice(self, i: int, x: float) -> Point:
        far, near = self.contrast.start
        return x, self.contrast.valley.loss.value(*((far, x) if i else (x, near)))

    def _curve(self, i: int, d: Reading) -> Iterator[Shape]:
        """The second slice is only a stub round its ball until it is `drawn`."""
        start, window = self.contrast.start[i], d.view.window
        reach = start * (0.1 + 2.4 * d.drawn) if i else window.width
        places = np.linspace(max(start - reach, window.left), start + reach, 200).tolist()
        yield Line("curve", np.array([self._on_slice(i, x) for x in places]), colour="curve")

    def _ball(self, i: int, d: Reading) -> Iterator[Shape]:
        """A hollow ball stays behind with the tangent as the real one hops."""
        at = self._on_slice(i, self.contrast.start[i] * d.away)
        slope, (x, y) = self.contrast.slopes[i] * d.away, between(at, self._on_slice(i, 0), d.hop)
        yield Tangent("tangent", at, slope, 0.4 * d.view.box.height)
        yield Dot("start", at, 28, hollow=True)
        yield Ball("ball", (x, y + 240 * d.hop * (1 - d.hop) / d.view.scale[1]), 32)
        yield from self._reading(i, 0, "slope", slope, "slope", d)

    def _reading(self, i: int, line: int, key: str, value: float, colour: str, d: Reading) -> Iterator[Shape]:
        """A number in the top corner that slice i leaves free."""
        box = d.view.box
        at = point(d.view.to_data((box.right - 225 if i else box.left + 30, box.top + 44 + 52 * line)))
        return gauge(key, Phrase(f"best_step.{key}"), Numeral(round(value, 1)), at, colour)

    def _slope_lines(self, d: Reading) -> Iterator[Shape]:
        for symbol, *end in zip("xy", self.contrast.start, self.contrast.slopes, strict=True):
            tip = between((0, 0), point(end), d.away)
            yield Line("line", ((0, 0), tip), colour="slope")
            yield Dot("tip", tip, 22, colour="slope")
            yield Text(symbol, Maths(symbol), tip, 46, offset=(14, -20), opacity=ramp(d.away, 0.2, 0.3))
