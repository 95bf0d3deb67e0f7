"""A loss's two parts with their slopes, the map that they add up to, and first steps on it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from gd_core import Trace, descend
from gd_core.frames import STYLES, EvenContours, landed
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
from gd_video.picture import BACK, BALL, NOTES, Move, Reading, grow, layout, side_by_side

OWN = STYLES["adagrad"]
_COLUMNS = layout.PLOT._replace(right=930), layout.PLOT._replace(left=1066, right=1810)
_RESULT = 960, 890
# The map while the two parabolas stand on its edges, and the page's pixels to a unit of their height.
_BETWEEN, _RISE = Box(400, 400, 1400, 880), 22
#: How many of Adagrad's hops are shown.
HOPS = 4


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


HIDDEN = Hidden(5, (31, 18), 34)


@dataclass(frozen=True)
class Contrast:
    """A start from which the parameter with the steeper slope has the shorter way to go."""

    valley: Valley
    start: Point
    plain_lr: float
    long_lr: float
    short_lr: float

    @property
    def curvatures(self) -> Point:
        return self.valley.along, self.valley.across

    @property
    def slopes(self) -> Point:
        return point(self.valley.loss.gradient(*self.start))

    def adagrad(self, lr: float) -> Trace:
        return descend(self.valley.loss, self.start, lr, HOPS, optimizer="adagrad")

    def rates(self, lr: float) -> Array:
        """Adagrad's rates for x and y at each step."""
        roots: Array = np.sqrt(np.cumsum(self.adagrad(lr).gradients[:-1] ** 2, axis=0))
        return lr / roots

    @property
    def holds(self) -> bool:
        """Whether plain descent's rate suits y, the long guess tames y, and the short one starves x."""
        (far, near), (gentle, steep), best = self.start, self.slopes, 1 / self.valley.across
        return bool(
            0 < self.short_lr < near < self.long_lr < min(far, 2 * near)
            and 0 < gentle < steep
            and self.plain_lr == best
            and best < self.rates(self.long_lr)[-1, 1] < 1.4 * best
            and self.adagrad(self.short_lr).points[-1, 0] > far / 2
        )


class PartsBoard(Board):
    """Parameter i has the plots part{i} and slopes{i}. x's ball is the share `away` of the way out."""

    def __init__(self, contrast: Contrast) -> None:
        super().__init__()
        self.contrast, self.runs = contrast, (contrast.adagrad(contrast.long_lr),)
        far, near = contrast.start
        self.add_dials(away=0.5, drawn=0.0, climbed=0.0, hop=0.0, joined=0.0, solved=0.0, taken=0.0)
        self.add_dials(
            lr=contrast.long_lr, guides=1.0, stacked=0.0, probed=0.0, descended=0.0, leapt=0.0, unveiled=0.0
        )
        window = self._window(far)
        for i, symbol in enumerate("xy"):
            box = _COLUMNS[1] if i else layout.PLOT._replace(right=1810)
            axes = Axes("axes", Maths(symbol), Phrase("best_step.loss"), grid=False)
            self.add_plot(f"part{i}", box, window, axes, hidden=bool(i))
            self.put(f"part{i}.curve", partial(self._curve, i))
            self.put(f"part{i}.curvature", partial(self._curvature, i), hidden=True)
            self.put(f"part{i}.guess", partial(self._guess, i), depth=BALL, hidden=True)
            self.put(f"rates.of{i}", partial(self._rates, i), hidden=True)
            self.put(f"part{i}.ball", partial(self._ball, i), depth=BALL)
            # At first it lies straight under its parabola.
            left = _COLUMNS[i].left - _COLUMNS[i].width * window.left / window.width
            up = Phrase("best_step.slope_axis", variable=symbol)
            axes = Axes("axes", Phrase("best_step.distance_axis"), up, grid=False)
            slopes = Window(0, window.right, 0, 1.2 * contrast.slopes[1])
            self.add_plot(f"slopes{i}", _COLUMNS[i]._replace(left=left, top=600), slopes, axes, hidden=True)
            self.put(f"slopes{i}.line", partial(self._slope_line, i), depth=BALL)
        self.name_the_part(1)
        # Its ticks would give the second part's minimum away.
        self.hide("part1.axes")
        self.put("part1.unseen", Text("name", Phrase("best_step.hidden"), (near, -window.bottom), 40, 0.5))
        self._put_map()
        a, b = np.divide(contrast.curvatures, 2).tolist()
        loss, at = Maths("f(x, y) = {a} x^2 + {b} y^2", a=a, b=b), (layout.RIGHT, layout.TITLE_BASELINE)
        self.put("definition", Text("f", loss, at, FORMULA, 1, colour="muted"), hidden=True)

    def name_the_part(self, i: int) -> None:
        up = Phrase("best_step.part", variable="xy"[i])
        self.put(f"part{i}.axes", Axes("axes", Maths("xy"[i]), up, grid=False), depth=BACK)

    def place_parts(self, bottom: float) -> Move:
        return self.to(1.2, **{f"part{i}_box": box._replace(bottom=bottom) for i, box in enumerate(_COLUMNS)})

    def enlarge_slopes(self) -> Move:
        window = Window(0, 1.42 * self.contrast.start[0], 0, 1.08 * self.contrast.slopes[1])
        boxes = {f"slopes{i}_box": box._replace(bottom=750) for i, box in enumerate(_COLUMNS)}
        return self.to(1, **boxes, guides=0.0, slopes0=window, slopes1=window)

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
            gain, shown = Maths("{c:+}", c=curvature), share * ramp(1 - d.stacked, 0.8, 1)
            yield Text("unit", Numeral(1), unit, 38, 0.5, offset=(0, 40), opacity=shown)
            yield Text("gain", gain, at, middle=True, offset=(26, 0), colour="rim", opacity=shown)
            parts = Phrase("best_step.curvature_of", variable="xy"[i]), Numeral(curvature)
            yield from side_by_side(parts, self._corner(d, 0), 1, size=46, colour="rim", opacity=share)

        return [grow(self, f"slopes{i}.stairs", partial(stairs, i), 1.2) for i in (0, 1)]

    def work_out(self, line: str) -> list[Move]:
        """Write a line on each slope's graph, with its {g}, {c} and {d}."""
        rows = zip(self.contrast.slopes, self.contrast.curvatures, self.contrast.start, strict=True)
        at = self._corner(self.read("slopes0"), 1)
        return [
            self.reveal(f"slopes{i}.working", Text("working", Maths(line, g=g, c=c, d=d), at, 64, 1))
            for i, (g, c, d) in enumerate(rows)
        ]

    def state(self, rule: str | Maths, *words: Content) -> Move:
        maths = Maths(rule) if isinstance(rule, str) else rule
        return self.reveal("product", side_by_side((*words, maths), _RESULT, 0.5, size=60))

    def show_unknown(self) -> Move:
        """Two slopes a unit apart, over the staircase that they begin, and at last the curve."""
        here, bend = HIDDEN.start, HIDDEN.curvature
        units = round(here - HIDDEN.lowest[0])

        def unknown(d: Reading) -> Iterator[Shape]:
            if d.unveiled:
                places = (here + 0.8 - np.linspace(0, 5.2 * d.unveiled, 120)).tolist()
                yield Line("curve", np.array([HIDDEN.at(x) for x in places]), colour="curve")
            for x, shown in ((here, 1.0), (here - 1, ease(d.probed, 0, 0.3))):
                yield Tangent("tangent", HIDDEN.at(x), HIDDEN.slope(x), 150, 11, opacity=shown)
                yield Dot("place", HIDDEN.at(x), 24, hollow=True, opacity=shown)
                parts, at = (Phrase("best_step.slope"), Numeral(HIDDEN.slope(x))), HIDDEN.at(x)
                yield from side_by_side(
                    parts, at, size=44, offset=(30, 50), prefix=str(x), colour="slope", opacity=shown
                )
            x, y = between(HIDDEN.at(here), HIDDEN.lowest, d.leapt)
            yield Ball("ball", (x, y + 30 * d.leapt * (1 - d.leapt)), 36)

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
            parts = Phrase("best_step.curvature_is"), Numeral(bend)
            at = here, at[1] + 0.4 * bend
            yield from side_by_side(parts, at, size=42, offset=(18, 0), colour="rim", opacity=shown)

        left, right = here - 4.4, here + 2.9
        for name, draw, column, window, up in (
            ("unknown", unknown, _COLUMNS[0], Window(left, right, 8, 52), "new_parabola"),
            ("strip", strip, _COLUMNS[1], Window(left, right, -2, 18), "its_slope"),
        ):
            box = column._replace(bottom=750)
            axes = Axes("axes", Maths("w"), Phrase(f"best_step.{up}"), grid=False)
            self.add_plot(name, box, window, axes, hidden=True)
            self.put(f"{name}.slopes", draw)
        return self.fade_in("unknown", "strip")

    def ask_how_far(self) -> Move:
        way = (HIDDEN.start, 0), (HIDDEN.start - 4.2, 0)
        label = Text("ask", Phrase("best_step.how_far"), way[1], 46, offset=(10, -26))
        return self.reveal("strip.asked", (Line("way", way, 4, dashed=True), label))

    def predict(self, line: str) -> list[Move]:
        slope, start = HIDDEN.slope(HIDDEN.start), (HIDDEN.start, 13)
        distance = slope / HIDDEN.curvature

        def step(_: Reading, share: float) -> Iterator[Shape]:
            yield Arrow("step", start, (start[0] - share * distance, start[1]), 8)
            parts = Phrase("best_step.distance"), Numeral(distance)
            yield from side_by_side(parts, start, size=44, offset=(18, 10), opacity=share)

        worked = Maths(line, g=slope, c=HIDDEN.curvature, d=distance)
        return [self.state(worked), grow(self, "unknown.step", step, 2)]

    def join_parts(self) -> Move:
        """The parabolas, with their steps, move to the edges of the map. y's turns on its side."""
        view, start = self.read("plot").view, self.contrast.start
        before = [self.read(f"part{i}").view for i in (0, 1)]

        def parts(d: Reading) -> Iterator[Shape]:
            for i, old in enumerate(before):
                places = np.linspace(-1.4 - 0.6 * i, 1.03 * start[i], 80)
                heights = self.contrast.curvatures[i] * places**2 / 2
                edge = view.to_page(np.column_stack([places, places]))
                rise = _RISE * heights
                edge[:, 1 - i] = view.box.right + 70 + rise if i else view.box.top - 24 - rise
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
                yield Dot("start", ends[0], 28, hollow=True)
                # Before the best step is taken, the balls make plain descent's.
                landing = 0 if d.solved else start[i] - self.contrast.plain_lr * self.contrast.slopes[i]
                end = point([np.interp(landing, places, along) for along in curve.T])
                yield Dot("end", between(ends[0], end, d.hop), 32, colour="ink" if d.solved else "ball")
                at = (view.box.right + 130, view.box.centre[1] + 44) if i else (view.box.left + 100, 230)
                yield from self._edge_label(i, at, d)

        return self.reveal("edges", parts)

    def show_best(self) -> Move:
        """The best step as an arrow on the map, after its two legs with their lengths."""
        start = far, near = self.contrast.start

        def step(_: Reading, share: float) -> Iterator[Shape]:
            yield Line("legs", (start, (0, near), (0, 0)), 4, dashed=True, opacity=ramp(share, 0, 0.4))
            yield Arrow("step", start, between(start, (0, 0), ease(share, 0.6, 1)), 9)
            label = partial(Text, size=44, align=0.5, halo=True, opacity=ramp(share, 0.4, 0.6))
            yield label("along", Numeral(far), (far / 2, near), offset=(0, -16))
            yield label("across", Numeral(near), (0, near / 2), offset=(-30, 12))

        return grow(self, "plot.best", step, 3.2)

    def show_plain(self, name: str, last: float) -> Move:
        """Plain descent's first step, or the dashed line on which it ends at up to `last` times the rate."""
        start, lr = self.contrast.start, self.contrast.plain_lr
        step = np.multiply(self.contrast.slopes, lr)
        end, tip = point(start - step), point(start - last * step)

        def aim(d: Reading, share: float) -> Iterator[Shape]:
            if last == 1:
                yield Arrow("step", start, between(start, end, ease(share)), 9, colour="ball")
                words = Phrase("best_step.plain_name" if d.solved else "best_step.plain_rate", lr=lr)
            else:
                yield Line("aim", (end, between(end, tip, share)), 8, dashed=True, colour="ball")
                words = Phrase("best_step.any_rate")
            shown = ramp(share, 0.7, 1)
            yield Text("name", words, tip, 40, 1, offset=(-36, 8), halo=True, colour="ball", opacity=shown)

        return grow(self, f"plot.{name}", aim, 1.6)

    def state_rate(self) -> Move:
        """The best step as a product, with a name under each factor."""
        shapes: list[Shape] = [Text("best", Phrase("best_step.best"), (920, 868), 54, 1)]
        for i, (factor, name) in enumerate((("1 slash rim(f'')", "factor_rate"), ("slope(abs(g))", "slope"))):
            shapes.append(Text(f"factor{i}", Maths(factor), (1030 + 220 * i, 868), 60, 0.5))
            shapes.append(
                Text(name, Phrase(f"best_step.{name}"), (1030 + 220 * i, 930), 40, 0.5, colour="muted")
            )
        return self.reveal("product", (*shapes, Text("times", Maths("times"), (1156, 868), 60, 0.5)))

    def conclude(self, rule: str) -> Move:
        name = Text("name", Phrase("best_step.best"), (1620, 220), 50, 0.5)
        return self.reveal("result", (name, Text("rule", Maths(rule), (1620, 316), 76, 0.5)))

    def show_best_rates(self) -> Move:
        shapes: list[Shape] = []
        for i, c in enumerate(self.contrast.curvatures):
            parts = Phrase("best_step.own_rate"), Maths("1 slash rim({c}) = {rate}", c=c, rate=1 / c)
            shapes += side_by_side(parts, (_COLUMNS[i].centre[0], 776), 0.5, size=46, prefix=str(i))
        return self.reveal("under", shapes)

    def _guess(self, i: int, d: Reading) -> Iterator[Shape]:
        """Adagrad's hops on one parabola, under its first stride."""
        places = np.array([self._on_part(i, x) for x in self.contrast.adagrad(d.lr).points[:, i].tolist()])
        (x, y), colour, shown = point(places[0]), OWN.colour, min(d.taken, 1)
        now = point([np.interp(d.taken, range(HOPS + 1), along) for along in places.T])
        top, tip = 1.2 * self._on_part(0, self.contrast.start[0])[1], x - d.lr * shown
        for foot in ((x, y), (tip, now[1] if shown < 1 else places[1, 1])):
            yield Line("guide", (foot, (foot[0], top)), 3, dashed=True, colour=colour, opacity=shown)
        yield Arrow("stride", (x, top), (tip, top), 8, colour=colour)
        stride = Phrase("best_step.stride", lr=d.lr)
        yield Text("stride", stride, (x, top), 44, offset=(70, 12), colour=colour, opacity=shown)
        yield Line("path", np.vstack([places[: int(d.taken) + 1], now]), 5, colour=colour)
        yield from (
            Dot("visited", point(at), 20, OWN.marker, colour=colour) for at in places[: int(d.taken) + 1]
        )
        yield Dot("ball", now, 30, OWN.marker, colour=colour)

    def _rates(self, i: int, d: Reading) -> Iterator[Shape]:
        """Adagrad's rate over the best one, as bars of one scale."""
        rates, left = self.contrast.rates(d.lr)[: max(landed(d.taken), 1), i], _COLUMNS[i].left
        own: list[Content] = [Phrase("best_step.adagrads"), Numeral(rates[0], 2)]
        if len(rates) > 1:
            own += Phrase("best_step.falls"), Numeral(rates[-1], 2)
        best = 1 / self.contrast.curvatures[i]
        for parts, rate, y, colour in (
            (own, rates[-1], 746, OWN.colour),
            ((Phrase("best_step.own_rate"), Numeral(best)), best, 862, "ink"),
        ):
            yield from side_by_side(parts, (left, y), size=44, prefix=colour, colour=colour)
            yield Area(
                "bar", Box(left, y + 20, left + 370 * rate, y + 52).outline(), colour=colour, opacity=0.8
            )

    def _put_map(self) -> None:
        f, start = self.contrast.valley.loss, self.contrast.start
        contours = EvenContours(f, 0, round(f.value(*start) / 3.5), 16)
        window = Window(-0.25 * start[0], 1.2 * start[0], -1.05 * start[1], 1.4 * start[1])
        self.add_plot("plot", _BETWEEN, window.with_equal_scales(_BETWEEN), hidden=True)
        self.put("plot.ground", lambda d: contours.shapes(d.plot, 0.6), depth=BACK)
        self.put("plot.axes", Axes("axes", Maths("x"), Maths("y"), grid=False), depth=BACK)
        self.put("plot.minimum", Dot("minimum", (0, 0), 28, "plus"), depth=NOTES)
        self.put("plot.start", Dot("start", start, 28, hollow=True), depth=NOTES)

    def _edge_label(self, i: int, at: Point, d: Reading) -> Iterator[Shape]:
        """A parabola's name and best rate, or in the end its best step."""
        g, c, shown = self.contrast.slopes[i], self.contrast.curvatures[i], ease(d.joined, 0.8, 1)
        if d.solved:
            worked = Maths("slope({g}) slash rim({c}) = {d}", g=g, c=c, d=g / c)
            yield Text(f"name{i}", Phrase("best_step.step_along", variable="xy"[i]), at, 40)
            yield Text(f"step{i}", worked, at, 54, offset=(0, 62))
        else:
            name = Phrase("best_step.part", variable="xy"[i])
            rate = Phrase("best_step.own_rate"), Numeral(1 / c)
            yield Text(f"name{i}", name, at, 40, colour="curve", opacity=shown)
            yield from side_by_side(rate, at, size=40, offset=(0, 52), prefix=str(i), opacity=shown)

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
        floor = at[0], d.view.window.bottom
        yield Line("guide", (at, floor), 3, dashed=True, colour="muted", opacity=d[f"fade:slopes{i}"])
        parts = Phrase("best_step.slope"), Numeral(round(slope, 1))
        shown = ramp(at[0] / self.contrast.start[i], 0.35, 0.5)  # Near the minimum it would lie on the axis.
        yield from side_by_side(parts, at, size=44, offset=(30, 40), colour="slope", opacity=shown)

    def _curvature(self, i: int, _: Reading) -> Iterator[Shape]:
        parts = Phrase("best_step.curvature_is"), Numeral(self.contrast.curvatures[i])
        return side_by_side(
            parts, self._on_part(i, self.contrast.start[i]), size=40, offset=(30, 92), colour="rim"
        )

    def _slope_line(self, i: int, d: Reading) -> Iterator[Shape]:
        x = self._place(i, d)
        tip, shown = (x, self.contrast.curvatures[i] * x), d.guides
        yield Line("guide", ((x, d.view.window.top), tip), 3, dashed=True, colour="muted", opacity=shown)
        yield Text(
            "value", Numeral(round(tip[1], 1)), tip, 44, offset=(24, 12), colour="slope", opacity=shown
        )
        yield from (Line("line", ((0, 0), tip), colour="slope"), Dot("tip", tip, 22, colour="slope"))

    @staticmethod
    def _corner(d: Reading, line: int) -> Point:
        return point(d.view.to_data((d.view.box.right - 10, d.view.box.top + 60 + 90 * line)))
