"""A loss's two parts with their slopes, and three rules' steps on its map, beside their rates."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from gd_core import Trace, descend
from gd_core.frames import STYLES, EvenContours
from gd_core.frames.shapes import (
    FORMULA,
    Arrow,
    Axes,
    Ball,
    Dot,
    Line,
    Shape,
    Tangent,
    Text,
    between,
    ramp,
)
from gd_core.frames.text import Content, Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Point, Window, point
from gd_core.valleys import Valley
from gd_video import Board
from gd_video.picture import (
    BACK,
    BALL,
    NOTES,
    Move,
    Reading,
    box_result,
    gauge,
    grow,
    layout,
    reframe,
)

OWN = STYLES["adagrad"]
_COLUMNS = layout.PLOT._replace(right=930), layout.PLOT._replace(left=1066, right=1810)
_MAP, _RESULT = Box(150, 182, 1000, 862), Box(460, 826, 1460, 936)
_ROWS = {"best": (320, "ink"), "plain": (510, "ball"), "adagrad": (700, OWN.colour)}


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

    @property
    def adagrad(self) -> Trace:
        return descend(self.valley.loss, self.start, self.lr, 8, optimizer="adagrad")

    @property
    def first_steps(self) -> dict[str, Array]:
        """How far each rule moves x and y."""
        return {
            "best": np.divide(self.slopes, self.curvatures),
            "plain": np.multiply(self.slopes, self.plain_lr),
            "adagrad": self.start - self.adagrad.points[1],
        }

    @property
    def holds(self) -> bool:
        """Whether it is such a start, and both rules overshoot only y."""
        (far, near), (x, y), (gentle, steep) = self.start, self.first_steps["plain"], self.slopes
        return bool(0 < near < y and x < far and near < self.lr < far and 0 < gentle < steep)


class PartsBoard(Board):
    """Parameter i has the plots part{i} and slopes{i}. Its ball is the share `away` of the way out."""

    def __init__(self, contrast: Contrast) -> None:
        super().__init__()
        self.contrast, self.runs = contrast, (contrast.adagrad,)
        far, near = contrast.start
        self.add_dials(away=0.5, drawn=0.0, climbed=0.0, hop=0.0, start=float(near), far=float(far))
        self.derive("moved", lambda d: replace(contrast, start=(far, d.start)))
        window = self._window(far)
        for i, symbol in enumerate("xy"):
            box = _COLUMNS[1] if i else layout.PLOT._replace(right=1810)
            axes = Axes("axes", Maths(symbol), Phrase("best_step.part", variable=symbol), grid=False)
            self.add_plot(f"part{i}", box, window, axes, hidden=bool(i))
            self.put(f"part{i}.curve", partial(self._curve, i))
            self.put(f"part{i}.ball", partial(self._ball, i), depth=BALL)
            # At first it lies straight under its parabola.
            left = _COLUMNS[i].left - _COLUMNS[i].width * window.left / window.width
            up = Maths("{name} thick g", name=Phrase("best_step.slope_axis", variable=symbol))
            axes = Axes("axes", Phrase("best_step.distance_axis"), up, grid=False)
            slopes = Window(0, window.right, 0, 1.2 * contrast.slopes[1])
            self.add_plot(f"slopes{i}", _COLUMNS[i]._replace(left=left, top=590), slopes, axes, hidden=True)
            self.put(f"slopes{i}.line", partial(self._slope_line, i))
        # Its ticks would give the second part's minimum away.
        self.hide("part1.axes")
        self.put("part1.unseen", Text("name", Phrase("best_step.hidden"), (near, -window.bottom), 40, 0.5))
        self._put_map()
        a, b = np.divide(contrast.curvatures, 2).tolist()
        loss, at = Maths("f(x, y) = {a} x^2 + {b} y^2", a=a, b=b), (layout.RIGHT, layout.TITLE_BASELINE)
        self.put("definition", Text("f", loss, at, FORMULA, 1, colour="muted"), hidden=True)

    def place_parts(self, bottom: float) -> Move:
        return self.to(1.2, **{f"part{i}_box": box._replace(bottom=bottom) for i, box in enumerate(_COLUMNS)})

    def enlarge_slopes(self) -> Move:
        return self.to(1, **{f"slopes{i}_box": box._replace(bottom=750) for i, box in enumerate(_COLUMNS)})

    def show_distance(self, i: int, seconds: float) -> Move:
        def distance(d: Reading, share: float) -> Iterator[Shape]:
            x, window = self._place(i, d), d.view.window
            foot = x, window.bottom + 0.09 * window.height
            yield Line("drop", (self._on_part(i, x), foot), 3, dashed=True, colour="muted")
            yield Arrow("distance", foot, ((1 - share) * x, foot[1]))
            yield from self._reading(i, 1, "distance", x, "ink", d)

        return grow(self, f"part{i}.distance", distance, seconds)

    def leave_ghost(self) -> Move:
        """Keep x's present place on show, with its slope and its distance."""
        at = self._on_part(0, self._place(0, self.read()))
        slope = self.contrast.curvatures[0] * at[0]
        words = Phrase("best_step.before", slope=slope, distance=at[0])
        shapes = Dot("place", at, 28, hollow=True), Text("name", words, at, 40, 1, offset=(-20, -44))
        return self.reveal("part0.ghost", (Tangent("tangent", at, slope, 190), *shapes))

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
            at = distance, curvature * (distance - 0.5)
            gain = Maths("{c:+}", c=curvature)
            yield Text("gain", gain, at, middle=True, offset=(18, 0), colour="rim", opacity=share)
            label = Maths("{name} thick f'' = {c}", name=Phrase("best_step.curvature_is"), c=curvature)
            yield Text("curvature", label, self._corner(d, 0), 46, 1, colour="rim", opacity=share)

        return [grow(self, f"slopes{i}.stairs", partial(stairs, i), 1.2) for i in (0, 1)]

    def work_out(self, line: str) -> list[Move]:
        """Write a line on each slope's graph, with its {g}, {c} and {d}."""
        rows = zip(self.contrast.slopes, self.contrast.curvatures, self.contrast.start, strict=True)
        at = self._corner(self.read("slopes0"), 1)
        return [
            self.reveal(f"slopes{i}.working", Text("working", Maths(line, g=g, c=c, d=d), at, 64, 1))
            for i, (g, c, d) in enumerate(rows)
        ]

    def state(self, rule: str) -> Move:
        return self.reveal("product", Text("rule", Maths(rule), _RESULT.centre, 68, 0.5, middle=True))

    def box_rule(self, rule: Maths) -> Move:
        return box_result(self, "result", rule, _RESULT)

    def show_step(self, name: str, rule: str) -> list[Move]:
        """A rule's first step: an arrow on the map, after its two legs, and a row of the table of rates."""
        y, colour = _ROWS[name]
        lr = self.contrast.plain_lr if name == "plain" else self.contrast.lr

        def step(d: Reading, share: float) -> Iterator[Shape]:
            start = d.moved.start
            end = point(start - d.moved.first_steps[name])
            along, down = between(start, (end[0], start[1]), ramp(share, 0, 0.3)), ramp(share, 0.3, 0.6)
            legs = start, along, between(along, end, down)
            yield Line(
                "legs", legs, 3, dashed=True, colour=colour, opacity=1 if name == "best" else 1 - share**8
            )
            yield Arrow("step", start, between(start, end, ramp(share, 0.6, 1)), 8, colour=colour)

        def row(d: Reading, share: float) -> Iterator[Shape]:
            label = Phrase("best_step.best" if name == "best" else f"best_step.{name}_name", lr=lr)
            yield Text(name, label, (1100, y), 38, colour=colour)
            yield Text(f"{name} rule", Maths(rule), (1100, y + 76), 54)
            rates = d.moved.first_steps[name] / d.moved.slopes
            for i, (rate, x) in enumerate(zip(rates.round(6).tolist(), (1590, 1770), strict=True)):
                shown = ramp(share, 0.3 * i, 0.3 * i + 0.3)
                yield Text(f"{name}{i}", Numeral(rate, 3), (x, y + 76), 54, 0.5, colour=colour, opacity=shown)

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

    def make_room_above(self) -> Move:
        far, _ = self.contrast.start
        return reframe(self, _MAP, Window(-0.25 * far, 1.2 * far, -0.3 * far, 1.15 * far))

    def name_rule(self, term: Term) -> Move:
        at = 1100, _ROWS["adagrad"][0] + 156
        return self.reveal("table.term", Text("term", term, at, 42, fit=740, colour=OWN.colour))

    def match_slopes(self) -> Move:
        """Move x out until it is as steep as y. The two parts keep one scale."""
        far = self.contrast.slopes[1] / self.contrast.valley.along
        return self.to(2, far=far, part0=self._window(far), part1=self._window(far))

    def beside_parts(self, row: int, lines: Sequence[Content]) -> list[Move]:
        """A line beside each parabola, under its readings."""
        moves = []
        for i, line in enumerate(lines):
            view = self.read(f"part{i}").view
            at = point(view.to_data((self._margin(i, view.box), view.box.top + 190 + 76 * row)))
            moves.append(
                self.reveal(f"part{i}.line{row}", Text("line", line, at, 44 + 12 * row), seconds=0.8)
            )
        return moves

    def _put_map(self) -> None:
        f, start = self.contrast.valley.loss, self.contrast.start
        window = Window(-0.25 * start[0], 1.2 * start[0], -start[1], 1.3 * start[1]).with_equal_scales(_MAP)
        contours = EvenContours(f, 0, round(f.value(*start) / 3.5), 22)

        def ground(d: Reading) -> Iterator[Shape]:
            yield from contours.shapes(d.plot, 0.6)
            yield from contours.labels(d.view, (-0.5 * start[1], 0), (-0.5 * start[1], -1.3 * start[1]))

        self.add_plot("plot", _MAP, window, hidden=True)
        self.put("plot.ground", ground, depth=BACK)
        self.put("plot.axes", Axes("axes", Maths("x"), Maths("y"), grid=False), depth=BACK)
        self.put("plot.minimum", Dot("minimum", (0, 0), 28, "plus"), depth=NOTES)
        self.put("plot.start", lambda d: [Ball("start", (start[0], d.start), 28)], depth=NOTES)
        heads = [Text("first", Phrase("best_step.first_rate"), (1100, 220), 38)]
        for symbol, x in zip("xy", (1590, 1770), strict=True):
            heads.append(Text(symbol, Phrase("best_step.for", variable=symbol), (x, 220), 38, 0.5))
        self.put("table.heads", (*heads, Line("rule", ((1100, 248), (layout.RIGHT, 248)), 2, colour="muted")))
        self.hide("table")

    def _window(self, far: float) -> Window:
        near = self.contrast.start[1]
        top = max(self._on_part(0, far)[1], self._on_part(1, near)[1])
        return Window(-max(1.5 * near, far / 2), 1.25 * far, -0.3 * top, 1.4 * top)

    def _place(self, i: int, d: Reading) -> float:
        return float((self.contrast.start[1] if i else d.far) * d.away)

    def _on_part(self, i: int, x: float) -> Point:
        return x, self.contrast.curvatures[i] * x**2 / 2

    def _curve(self, i: int, d: Reading) -> Iterator[Shape]:
        """The second part is only a stub round its ball until it is `drawn`."""
        start, window = self.contrast.start[i], d.view.window
        reach = 0.1 * start + d.drawn * window.width / 2 if i else window.width
        places = np.linspace(max(start - reach, window.left), start + reach, 200).tolist()
        yield Line("curve", np.array([self._on_part(i, x) for x in places]), colour="curve")

    def _ball(self, i: int, d: Reading) -> Iterator[Shape]:
        """A hollow ball stays behind with the tangent as the real one hops."""
        at = self._on_part(i, self._place(i, d))
        slope, (x, y) = self.contrast.curvatures[i] * at[0], between(at, self._on_part(i, 0), d.hop)
        yield Tangent("tangent", at, slope, 0.28 * d.view.box.height)
        yield Dot("start", at, 28, hollow=True)
        yield Ball("ball", (x, y + 240 * d.hop * (1 - d.hop) / d.view.scale[1]), 32)
        yield from self._reading(i, 0, "slope", slope, "slope", d)

    def _reading(self, i: int, line: int, key: str, value: float, colour: str, d: Reading) -> Iterator[Shape]:
        at = point(d.view.to_data((self._margin(i, d.view.box), d.view.box.top + 44 + 52 * line)))
        return gauge(key, Phrase(f"best_step.{key}"), Numeral(round(value, 1)), at, colour)

    def _slope_line(self, i: int, d: Reading) -> Iterator[Shape]:
        tip = between((0, 0), (self.contrast.start[i], self.contrast.slopes[i]), d.away)
        yield from (Line("line", ((0, 0), tip), colour="slope"), Dot("tip", tip, 22, colour="slope"))

    @staticmethod
    def _margin(i: int, box: Box) -> float:
        """Where words start on the side that parabola i leaves free."""
        return box.right - 300 if i else box.left + 30

    @staticmethod
    def _corner(d: Reading, line: int) -> Point:
        return point(d.view.to_data((d.view.box.right - 10, d.view.box.top + 60 + 90 * line)))
