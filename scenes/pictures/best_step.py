"""A loss's two parts with their slopes, the map that they add up to, and first steps on it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from gd_core import Trace, descend
from gd_core.frames import STYLES, EvenContours
from gd_core.frames.shapes import (
    FORMULA,
    Area,
    Arrow,
    Axes,
    Ball,
    Dot,
    Line,
    Shape,
    Tangent,
    Text,
    between,
    ease,
    ramp,
)
from gd_core.frames.text import Content, Maths, Numeral, Phrase
from gd_core.geometry import Array, Box, Point, Window, point
from gd_core.valleys import Valley
from gd_video import Board
from gd_video.picture import BACK, BALL, NOTES, Move, Reading, box_result, grow, layout, reframe, side_by_side

OWN = STYLES["adagrad"]
_COLUMNS = layout.PLOT._replace(right=930), layout.PLOT._replace(left=1066, right=1810)
_MAP, _RESULT = Box(150, 182, 1140, 862), Box(460, 826, 1460, 936)
# The map while the two parabolas stand on its edges, and the page's pixels to a unit of their height.
_BETWEEN, _RISE = Box(400, 400, 1400, 880), 22
_ROWS = {"best": (280, "ink"), "plain": (520, "ball"), "own": (520, OWN.colour)}


@dataclass(frozen=True)
class Hidden:
    """A parabola of which only two slopes are seen before the step."""

    curvature: float
    lowest: Point
    start: float

    def slope(self, x: float) -> float:
        return self.curvature * (x - self.lowest[0])

    def at(self, x: float) -> Point:
        return x, self.lowest[1] + self.slope(x) ** 2 / (2 * self.curvature)


HIDDEN = Hidden(2, (15, 18), 20)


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

    @cached_property
    def adagrad(self) -> Trace:
        return descend(self.valley.loss, self.start, self.lr, 1, optimizer="adagrad")

    @property
    def first_steps(self) -> dict[str, Array]:
        """How far each rule moves x and y."""
        return {
            "best": np.divide(self.slopes, self.curvatures),
            "plain": np.multiply(self.slopes, self.plain_lr),
        }

    @property
    def holds(self) -> bool:
        """Whether plain descent overshoots only y, and Adagrad's η lies between the two distances."""
        (far, near), (x, y), (gentle, steep) = self.start, self.first_steps["plain"], self.slopes
        return bool(0 < near < y and x < far and 0 < gentle < steep and near < self.lr < far)


class PartsBoard(Board):
    """Parameter i has the plots part{i} and slopes{i}. x's ball is the share `away` of the way out."""

    def __init__(self, contrast: Contrast) -> None:
        super().__init__()
        self.contrast, self.runs = contrast, (contrast.adagrad,)
        far, near = contrast.start
        self.add_dials(
            away=0.5, drawn=0.0, climbed=0.0, hop=0.0, start=float(near), guess=float(contrast.lr), joined=0.0
        )
        self.add_dials(stacked=0.0, probed=0.0, descended=0.0, leapt=0.0, unveiled=0.0, lr=contrast.plain_lr)
        window = self._window(far)
        for i, symbol in enumerate("xy"):
            box = _COLUMNS[1] if i else layout.PLOT._replace(right=1810)
            axes = Axes("axes", Maths(symbol), Phrase("best_step.part", variable=symbol), grid=False)
            self.add_plot(f"part{i}", box, window, axes, hidden=bool(i))
            self.put(f"part{i}.curve", partial(self._curve, i))
            self.put(f"part{i}.curvature", partial(self._curvature, i), hidden=True)
            self.put(f"part{i}.ball", partial(self._ball, i), depth=BALL)
            # At first it lies straight under its parabola.
            left = _COLUMNS[i].left - _COLUMNS[i].width * window.left / window.width
            up = Phrase("best_step.slope_axis", variable=symbol)
            axes = Axes("axes", Phrase("best_step.distance_axis"), up, grid=False)
            slopes = Window(0, window.right, 0, 1.2 * contrast.slopes[1])
            self.add_plot(f"slopes{i}", _COLUMNS[i]._replace(left=left, top=600), slopes, axes, hidden=True)
            self.put(f"slopes{i}.line", partial(self._slope_line, i), depth=BALL)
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
        window = Window(0, 1.42 * self.contrast.start[0], 0, 1.08 * self.contrast.slopes[1])
        boxes = {f"slopes{i}_box": box._replace(bottom=750) for i, box in enumerate(_COLUMNS)}
        return self.to(1, **boxes, slopes0=window, slopes1=window)

    def show_distance(self, i: int, seconds: float) -> Move:
        def distance(d: Reading, share: float) -> Iterator[Shape]:
            x, window = self._place(i, d), d.view.window
            foot = x, window.bottom + 0.09 * window.height
            yield Line("drop", (self._on_part(i, x), foot), 3, dashed=True, colour="muted")
            yield Arrow("distance", foot, ((1 - share) * x, foot[1]), 8)
            parts, at = (Phrase("best_step.distance"), Numeral(round(x, 1))), (max(x, 0.0), foot[1])
            yield from side_by_side(parts, at, size=44, offset=(18, 12), opacity=share)

        return grow(self, f"part{i}.distance", distance, seconds)

    def leave_ghost(self) -> Move:
        """Keep x's present place on show, with its slope and its distance."""
        at = self._on_part(0, self._place(0, self.read()))
        slope = self.contrast.curvatures[0] * at[0]
        words = Phrase("best_step.before", slope=slope, distance=at[0])
        shapes = Dot("place", at, 28, hollow=True), Text("name", words, at, 40, 1, offset=(-20, -44))
        return self.reveal("part0.ghost", (Tangent("tangent", at, slope, 330, 11), *shapes))

    def show_stairs(self) -> list[Move]:
        """A stair for each unit of distance, which rises by the curvature. The top one comes first."""

        def stairs(i: int, d: Reading, share: float) -> Iterator[Shape]:
            distance, curvature = self.contrast.start[i], self.contrast.curvatures[i]
            for index in range(math.ceil(distance)):
                right, left = distance - index, max(distance - index - 1, 0)
                corners = np.array([(left, left), (right, left), (right, right)]) * (1, curvature)
                shown = ramp(d.climbed * (distance - 1) - index + 1, 0, 1) if index else share
                yield Line("tread", corners[:2], 4, opacity=shown)
                yield Line("riser", corners[1:], 9, colour="rim", opacity=shown)
                # Copies of the risers slide under the top one, to add up to the slope.
                slid = ease(d.stacked, 0.5 * left / distance, 0.5 + 0.5 * left / distance)
                if slid:
                    x, (low, high) = right + slid * index, corners[1:, 1].tolist()
                    block = Window(x - 0.18, x + 0.18, low, high).outline()
                    yield from (Area("copy", block, colour="rim"), Line("joint", block, 4, colour="paper"))
            at = distance, curvature * (distance - 0.5)
            unit = distance - 0.5, curvature * (distance - 1)
            yield Text("unit", Numeral(1), unit, 38, 0.5, offset=(0, 40), opacity=share)
            gain = Maths("{c:+}", c=curvature)
            yield Text("gain", gain, at, middle=True, offset=(26, 0), colour="rim", opacity=share)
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
        return self.reveal("product", Text("rule", Maths(rule), _RESULT.centre, 64, 0.5, middle=True))

    def equate(self, **sides: str) -> Move:
        """A sentence in which each formula follows its words."""
        parts = [part for name, side in sides.items() for part in (Phrase(f"best_step.{name}"), Maths(side))]
        return self.reveal("product", side_by_side(parts, (960, 900), 0.5, size=54))

    def show_unknown(self) -> Move:
        """Two slopes a unit apart, over the staircase that they begin, and at last the curve."""
        here, bend = HIDDEN.start, HIDDEN.curvature
        units = round(here - HIDDEN.lowest[0])

        def unknown(d: Reading) -> Iterator[Shape]:
            if d.unveiled:
                places = (here + 0.8 - np.linspace(0, 9 * d.unveiled, 120)).tolist()
                yield Line("curve", np.array([HIDDEN.at(x) for x in places]), colour="curve")
            for x, shown in ((here, 1.0), (here - 1, ease(d.probed, 0, 0.3))):
                yield Tangent("tangent", HIDDEN.at(x), HIDDEN.slope(x), 120, 11, opacity=shown)
                yield Dot("place", HIDDEN.at(x), 24, hollow=True, opacity=shown)
                parts, at = (Phrase("best_step.slope"), Numeral(HIDDEN.slope(x))), HIDDEN.at(x)
                yield from side_by_side(
                    parts, at, size=44, offset=(30, 50), prefix=str(x), colour="slope", opacity=shown
                )
            x, y = between(HIDDEN.at(here), HIDDEN.lowest, d.leapt)
            yield Ball("ball", (x, y + 40 * d.leapt * (1 - d.leapt)), 36)

        def strip(d: Reading) -> Iterator[Shape]:
            for unit in range(units + 1):
                x, g = here - unit, HIDDEN.slope(here - unit)
                later = ramp(d.descended * (units - 1) - unit + 2, 0, 1)
                shown = (1.0, ease(d.probed, 0.2, 0.5), later)[min(unit, 2)]
                if unit:
                    yield Line("tread", ((x, g), (x + 1, g)), 4, opacity=shown)
                    yield Line("riser", ((x + 1, g), (x + 1, g + bend)), 9, colour="rim", opacity=shown)
                    yield Line("line", ((x, g), (x + 1, g + bend)), colour="slope", opacity=shown)
                yield Dot("slope", (x, g), 22, colour="slope", opacity=shown)
                yield Text(
                    f"slope{unit}", Numeral(g), (x, g), 42, 1, offset=(-8, -18), colour="slope", opacity=shown
                )
            at, shown = (here, HIDDEN.slope(here - 1)), ease(d.probed, 0.6, 1)
            yield Text("unit", Numeral(1), (here - 0.5, at[1]), 38, 0.5, offset=(0, 40), opacity=shown)
            line = Maths("(slope({a}) - slope({b})) slash 1 = rim({c})", a=at[1] + bend, b=at[1], c=bend)
            yield Text(
                "name",
                Phrase("best_step.curvature_is"),
                at,
                46,
                offset=(36, -10),
                colour="rim",
                opacity=shown,
            )
            yield Text("bend", line, at, 54, offset=(36, 56), opacity=shown)

        for name, draw, box, window, up in (
            ("unknown", unknown, Box(186, 190, 1810, 440), Window(12.2, 23.6, 10, 54), "new_parabola"),
            ("strip", strip, Box(186, 550, 1810, 880), Window(12.2, 23.6, -3.2, 13), "its_slope"),
        ):
            axes = Axes("axes", Maths("x"), Phrase(f"best_step.{up}"), grid=False)
            self.add_plot(name, box, window, axes, hidden=True)
            self.put(f"{name}.slopes", draw)
        return self.fade_in("unknown", "strip")

    def ask_how_far(self) -> Move:
        way = (HIDDEN.start, 0), (HIDDEN.start - 7.4, 0)
        label = Text("ask", Phrase("best_step.how_far"), between(*way, 0.5), 50, 0.5, offset=(0, -30))
        return self.reveal("strip.asked", (Line("way", way, 4, dashed=True), label))

    def predict(self, line: str) -> Move:
        slope, start = HIDDEN.slope(HIDDEN.start), (HIDDEN.start, -1.6)
        distance = slope / HIDDEN.curvature
        worked = Maths(line, g=slope, c=HIDDEN.curvature, d=distance)

        def step(_: Reading, share: float) -> Iterator[Shape]:
            yield Text("rule", worked, (HIDDEN.lowest[0] - 2.5, 9), 58, opacity=ease(share, 0, 0.3))
            yield Arrow("step", start, (start[0] - ease(share, 0.4, 1) * distance, start[1]), 8)
            parts = Phrase("best_step.distance"), Numeral(distance)
            yield from side_by_side(parts, start, size=44, offset=(18, 10), opacity=ease(share, 0.4, 0.6))

        return grow(self, "strip.step", step, 2.4)

    def box_rule(self, rule: Maths) -> Move:
        return box_result(self, "result", rule, _RESULT)

    def join_parts(self) -> Move:
        """The parabolas, with their steps, move to the edges of the map. y's turns on its side."""
        view, start = self.read("plot").view, self.contrast.start
        before = [self.read(f"part{i}").view for i in (0, 1)]

        def parts(d: Reading) -> Iterator[Shape]:
            for i, old in enumerate(before):
                places = np.linspace(-1.4 - 0.6 * i, 1.03 * start[i], 80)
                heights = self.contrast.curvatures[i] * places**2 / 2
                edge = view.to_page(np.column_stack([places, places]))
                edge[:, 1 - i] = (
                    view.box.right + 70 + _RISE * heights if i else view.box.top - 24 - _RISE * heights
                )
                was = old.to_page(np.column_stack([places, heights]))
                curve = was + d.joined * (edge - was)
                yield Line("curve", curve, colour="curve")
                ends = []
                for place in (start[i], 0):
                    at = point([np.interp(place, places, along) for along in curve.T])
                    on_map = point(view.to_page((place, place)))
                    foot = (view.box.right, on_map[1]) if i else (on_map[0], view.box.top)
                    yield Line("guide", (at, foot), 3, dashed=True, colour="muted", opacity=d["fade:plot"])
                    ends.append(at)
                yield from (
                    Dot("start", ends[0], 28, hollow=True),
                    Dot("end", between(ends[0], ends[1], d.hop), 30),
                )
                at = (view.box.right + 130, view.box.centre[1] + 44) if i else (view.box.left + 100, 240)
                name = Phrase("best_step.part", variable="xy"[i])
                yield Text(f"name{i}", name, at, 40, colour="curve", opacity=ease(d.joined, 0.8, 1))
                rate = Phrase("best_step.own_rate"), Numeral(1 / self.contrast.curvatures[i])
                yield from side_by_side(
                    rate, at, size=40, offset=(0, 48), prefix=str(i), opacity=ease(d.joined, 0.8, 1)
                )

        return self.reveal("edges", parts)

    def show_step(self, name: str) -> Move:
        """A rule's step as an arrow on the map, after its two legs with their lengths."""
        colour = _ROWS[name][1]
        offsets = ((0, -16), (-30, 12)) if name == "best" else ((0, 46), (52, 12))

        def step(d: Reading, share: float) -> Iterator[Shape]:
            start, lengths = (self.contrast.start[0], d.start), self._lengths(name, d)
            end = point(start - lengths)
            corner = (end[0], start[1]) if name == "best" else (start[0], end[1])
            along = between(start, corner, ramp(share, 0, 0.3))
            yield Line(
                "legs",
                (start, along, between(along, end, ramp(share, 0.3, 0.6))),
                4,
                dashed=True,
                colour=colour,
            )
            yield Arrow("step", start, between(start, end, ramp(share, 0.6, 1)), 9, colour=colour)
            middle = between(start, end, 0.5)
            for i, at in enumerate(((middle[0], corner[1]), (corner[0], middle[1]))):
                length, shown = Numeral(round(float(lengths[i]), 1)), ramp(share, 0.4, 0.6)
                yield Text(
                    f"leg{i}", length, at, 44, 0.5, offset=offsets[i], halo=True, colour=colour, opacity=shown
                )

        return grow(self, f"plot.{name}", step, 3.2)

    def list_rule(self, name: str, rule: str) -> Move:
        """A rule's rate, beside the map."""
        y, colour = _ROWS[name]

        def row(d: Reading) -> Iterator[Shape]:
            yield Text("name", Phrase(f"best_step.{name}_name"), (1240, y), 48, colour=colour)
            if rule:
                yield Text("rule", Maths(rule), (1240, y + 88), 60)
            if name != "best":
                rate = Numeral(round(d.guess, 1) if name == "own" else round(d.lr, 2))
                at = 1240, y + (176 if rule else 88)
                words = [Phrase("best_step.a_length")] if name == "own" else []
                yield from side_by_side((*words, Maths("eta ="), rate), at, size=52, colour=colour)

        return self.reveal(f"rules.{name}", row)

    def frame_map(self, bottom: float, top: float, seconds: float = 1) -> Move:
        far = self.contrast.start[0]
        return reframe(self, _MAP, Window(-0.25 * far, 1.25 * far, bottom, top), seconds)

    def mark_miss(self, symbol: str, lr: float) -> Move:
        """Where Adagrad's first step ends, if η is one parameter's distance."""
        at, label = (
            point(np.subtract(self.contrast.start, lr)),
            Phrase("best_step.fits", lr=lr, variable=symbol),
        )
        offset = (-170, 60) if symbol == "x" else (-20, 104)
        name = Text("name", label, at, 42, offset=offset, halo=True, colour=OWN.colour)
        way = Line("way", (self.contrast.start, at), 3, colour=OWN.colour)
        end = Dot("end", at, 24, OWN.marker, colour=OWN.colour)
        return self.reveal(f"plot.miss_{symbol}", (way, end, name), depth=NOTES)

    def show_aim(self) -> Move:
        """The line on which plain descent's first step ends, whatever its rate."""
        start, step = self.contrast.start, self.contrast.first_steps["plain"]

        def aim(_: Reading, share: float) -> Iterator[Shape]:
            tip = point(start - 1.45 * step)
            yield Line("aim", (start, tip), 4, dashed=True, colour="ball", opacity=share)
            label = Phrase("best_step.any_rate")
            yield Text("any", label, tip, 38, 1, offset=(-24, 0), halo=True, colour="ball", opacity=share)

        return grow(self, "plot.aim", aim, 1.8)

    def under_parts(self, lines: Sequence[Content]) -> list[Move]:
        """A line under each parabola."""
        return [
            self.reveal(f"under.line{i}", Text("line", line, (box.centre[0], 780), 48, 0.5))
            for i, (line, box) in enumerate(zip(lines, _COLUMNS, strict=True))
        ]

    def _put_map(self) -> None:
        f, start = self.contrast.valley.loss, self.contrast.start
        window = Window(-0.25 * start[0], 1.2 * start[0], -1.05 * start[1], 1.4 * start[1])
        contours = EvenContours(f, 0, round(f.value(*start) / 3.5), 22)
        self.add_plot("plot", _BETWEEN, window.with_equal_scales(_BETWEEN), hidden=True)
        self.put("plot.ground", lambda d: contours.shapes(d.plot, 0.6), depth=BACK)
        self.put("plot.axes", Axes("axes", Maths("x"), Maths("y"), grid=False), depth=BACK)
        self.put("plot.minimum", Dot("minimum", (0, 0), 28, "plus"), depth=NOTES)
        self.put("plot.start", lambda d: [Dot("start", (start[0], d.start), 28, hollow=True)], depth=NOTES)
        self.put("plot.landed", lambda d: [Ball("ball", between(start, (0, 0), d.hop), 30)], depth=NOTES)

    def _lengths(self, name: str, d: Reading) -> Array:
        """How far a rule's first step moves x and y, from the start that the dial `start` moves."""
        distances = np.array([self.contrast.start[0], d.start])
        plain = round(d.lr, 2) * distances * self.contrast.curvatures
        lengths: Array = {"best": distances, "plain": plain, "own": np.full(2, d.guess)}[name]
        return lengths

    def _window(self, far: float) -> Window:
        near = self.contrast.start[1]
        top = max(self._on_part(0, far)[1], self._on_part(1, near)[1])
        return Window(-1.3 * near, 1.55 * far, -0.3 * top, 1.4 * top)

    def _place(self, i: int, d: Reading) -> float:
        """Both walk at one speed, so y is there first."""
        return float(min(self.contrast.start[i], self.contrast.start[0] * d.away))

    def _on_part(self, i: int, x: float) -> Point:
        return x, self.contrast.curvatures[i] * x**2 / 2

    def _curve(self, i: int, d: Reading) -> Iterator[Shape]:
        """The second part is only a stub round its ball until it is `drawn`."""
        start, window = self.contrast.start[i], d.view.window
        reach = 0.1 * start + d.drawn * window.width / 2 if i else window.width
        places = np.linspace(max(start - reach, window.left), start + reach, 200).tolist()
        yield Line("curve", np.array([self._on_part(i, x) for x in places]), width=5, colour="curve")

    def _ball(self, i: int, d: Reading) -> Iterator[Shape]:
        """A hollow ball stays behind with the tangent as the real one hops."""
        at = self._on_part(i, self._place(i, d))
        slope, (x, y) = self.contrast.curvatures[i] * at[0], between(at, self._on_part(i, 0), d.hop)
        yield Tangent("tangent", at, slope, 0.42 * d.view.box.height, 11)
        yield Dot("start", at, 28, hollow=True)
        yield Ball("ball", (x, y + 240 * d.hop * (1 - d.hop) / d.view.scale[1]), 32)
        parts = Phrase("best_step.slope"), Numeral(round(slope, 1))
        shown = ramp(at[0] / self.contrast.start[i], 0.35, 0.5)  # Near the minimum it would lie on the axis.
        yield from side_by_side(parts, at, size=44, offset=(30, 40), colour="slope", opacity=shown)

    def _curvature(self, i: int, _: Reading) -> Iterator[Shape]:
        parts = Phrase("best_step.curvature_is"), Numeral(self.contrast.curvatures[i])
        return side_by_side(
            parts, self._on_part(i, self.contrast.start[i]), size=40, offset=(30, 96), colour="rim"
        )

    def _slope_line(self, i: int, d: Reading) -> Iterator[Shape]:
        tip = between(
            (0, 0),
            (self.contrast.start[i], self.contrast.slopes[i]),
            self._place(i, d) / self.contrast.start[i],
        )
        yield from (Line("line", ((0, 0), tip), colour="slope"), Dot("tip", tip, 22, colour="slope"))

    @staticmethod
    def _corner(d: Reading, line: int) -> Point:
        return point(d.view.to_data((d.view.box.right - 10, d.view.box.top + 60 + 90 * line)))
