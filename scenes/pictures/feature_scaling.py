"""Two features as dots on levers, whose tilts are the errors, and the loss's contours as the units change."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial

import numpy as np

from gd_core import Trace, descend
from gd_core.data import LeastSquares
from gd_core.frames import shade
from gd_core.frames.shapes import Area, Arrow, Axes, Ball, Dot, Dots, Line, Shape, Text, between, ease, ramp
from gd_core.frames.text import Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Point, Viewport, Window, point
from gd_core.valleys import best_rate
from gd_video import Board
from gd_video.picture import (
    BACK,
    BALL,
    GENTLE,
    STEEP,
    Move,
    Reading,
    box_result,
    descent,
    grow,
    layout,
    reframe,
    side_by_side,
    worked_ratio,
)

#: A run has arrived once it has covered this much of the distance to the minimum.
PERCENT = 99
#: The correlation of features that rise together.
TOGETHER = 0.9
START = 0.0, 0.0
MAP = Box(960, 200, 1800, 840)
#: The fast-forward sign goes over this, and so inside the map.
SIGN = MAP._replace(top=MAP.top + 70)

_WIDE, _SLICES = MAP._replace(left=150), MAP._replace(bottom=660)
_COLOURS, _MOST_DRAWN = (GENTLE, STEEP), 200
# Each plant's column in the table, the soil, and the baseline of each feature's row.
_PLANTS, _SOIL, _ROWS = np.linspace(560, 1460, 6).tolist(), 400, (460, 525)
# The features must fit within this many units of their means.
_REACH = 8.5
# The dials that place the number lines: their middles, their names, the pixels to a unit, and half a line.
_PLACING = "at0", "at1", "name0", "name1", "unit", "half"
_POSES = {
    "low": ((500, 790), (1400, 790), (126, 670), (1026, 670), 44.0, 374.0),
    "wide": ((960, 320), (960, 590), (126, 230), (126, 500), 98.0, 834.0),
    "close": ((900, 570), (1400, 570), (126, 210), (1026, 210), 190.0, 560.0),
    "levers": ((500, 570), (1400, 570), (126, 210), (1026, 210), 44.0, 374.0),
    "stacked": ((440, 290), (440, 680), (83, 200), (83, 440), 28.0, 290.0),
    "aside": ((440, 255), (440, 525), (83, 195), (83, 465), 42.0, 357.0),
}


@dataclass(frozen=True, eq=False)
class Plants:
    """`x` has a column for water and one for sun, and `y` is the growth."""

    x: Array
    y: Array

    @cached_property
    def centred(self) -> Array:
        centred: Array = self.x - self.x.mean(axis=0)
        return centred

    @cached_property
    def deviations(self) -> Array:
        deviations: Array = self.x.std(axis=0)
        return deviations

    @cached_property
    def loss(self) -> LeastSquares:
        """The mean squared error in (w₁, w₂). With centred features, the best bias is the mean of y."""
        first, second = self.centred.T
        names = {"variables": ("w_1", "w_2"), "name": "L", "text": "mean((w_1 x_1 + w_2 x_2 − y)^2)"}
        return LeastSquares.of(first, second, self.y - self.y.mean(), **names)

    @property
    def fit_the_story(self) -> bool:
        """Whether the features are unrelated, predict the growth exactly, and can be drawn."""
        water, sun = self.x.max(axis=0)
        exact = max(self.loss.loss, abs(self.centred.prod(axis=1).mean())) < 1e-9
        drawable = len(self.x) == len(_PLANTS) and self.x.min() > 0 and 3 * water < sun < 2 * _REACH
        unlike = 3 < self.loss.elongation < 8 and math.isclose(self.deviations[0], 1)
        return bool(exact and drawable and unlike and 0 < 3 * self.loss.w < self.loss.b)


@lru_cache(maxsize=4)
def changed(plants: Plants, minutes: float = 0, scaled: float = 0) -> Plants:
    """With the sun in minutes, and then divided by the standard deviations, or part of the way."""
    x = plants.x * (1, 60**minutes)
    return Plants(x / x.std(axis=0) ** scaled, plants.y)


def linked(plants: Plants, correlation: float) -> Plants:
    """Standardised plants whose sun follows their water, with the same spreads and best weights."""
    water, sun = plants.centred.T
    x = np.column_stack([water, correlation * water + math.sqrt(1 - correlation**2) * sun])
    return Plants(x, x @ plants.loss.centre)


def steps_needed(bowl: LeastSquares) -> int:
    """At the best rate, each step keeps the same share of the distance in both directions."""
    kept = (bowl.condition_number - 1) / (bowl.condition_number + 1)
    return math.ceil(math.log(1 - PERCENT / 100) / math.log(max(kept, 1e-9)))


@lru_cache(maxsize=4)
def tuned(bowl: LeastSquares) -> Trace:
    """The run at the best rate, or the opening of a very long one."""
    return descend(bowl, START, best_rate(bowl), min(steps_needed(bowl), _MOST_DRAWN))


class PlantBoard(Board):
    """The dials `minutes` and `scaled` change the number lines and the map together."""

    def __init__(self, plants: Plants) -> None:
        super().__init__()
        self.plants, self.runs = plants, (tuned(plants.loss),)
        shares = "dropped", "centred", "banded", "nudge0", "nudge1", "squared", "averaged"
        self.add_dials(**dict.fromkeys(shares, 0.0), minutes=0.0, scaled=0.0, linked=0.0)
        self.add_dials(probe0=-1.0, probe1=-1.0)
        self.add_step_dials()
        self.add_dials(**dict(zip(_PLACING, _POSES["low"], strict=True)), sun=1.0)
        self.derive("reach", lambda d: d.half / d.unit)
        self.derive(
            "plants",
            lambda d: (
                linked(changed(plants, scaled=1), d.linked)
                if d.linked
                else changed(plants, d.minutes, d.scaled)
            ),
        )
        self.derive("bowl", lambda d: d.plants.loss)

        wide = Window.centred((3.4, plants.loss.w), 9, 1).with_equal_scales(_WIDE)
        self.add_plot("plot", _WIDE, wide, Axes("axes", None, _words("w2"), grid=False))
        self.put("plot.ground", lambda d: _ground(d.bowl, d.view), depth=BACK - 1)
        self.put("plot.run", lambda d: _run(d.step, d), depth=BALL)
        self.put("names.map", _map_names)
        self.put("ratio", _ratio, hidden=True)
        self.put("cap", _cap, hidden=True)
        self.put("count", _count, hidden=True)
        later = _means, _spreads, _upright, _losses, _facts
        for draw in (*later, _band, _ticks, _squares, _lever, _dots):
            self.put(f"lines.{draw.__name__[1:]}", partial(_both_rows, draw), hidden=draw in later)
        for row in 0, 1:
            self.put(f"lines.raised{row}", partial(_raised, row), hidden=True)
        self.put("lines.law0", _error_law, hidden=True)
        bracket = Line("bracket", ((1540, 425), (1556, 425), (1556, 535), (1540, 535)), 3)
        self.put(
            "table.term", (bracket, Text("term", Term("feature_scaling.term"), (1576, 494), 44, fit=260))
        )
        self.hide("lines", "table.term")

    @property
    def view(self) -> Viewport:
        return self.read("plot").view

    def window(self, box: Box) -> Window:
        """It holds the start, and the minimum in every unit."""
        x, y = changed(self.plants, scaled=1).loss.centre
        return Window.centred((0.72 * x, 0.58 * y), 1.6 * x, 2.1 * y).with_equal_scales(box)

    def centre_map(self) -> Move:
        """The valley's floor goes across the middle."""
        window = self.window(MAP)
        return reframe(
            self, MAP, Window.centred((3.6, self.plants.loss.w), 0.8 * window.width, 1).with_equal_scales(MAP)
        )

    def frame_parabolas(self) -> Move:
        """They move aside, for a map of the weights that they cover."""
        self.turn(plot_box=MAP, plot=Window.centred(self.plants.loss.centre, 3, 3).with_equal_scales(MAP))
        return self.to(1.4, slices_box=Box(170, 200, 780, 610))

    def place_lines(self, pose: str) -> Move:
        """Carry the number lines to another part of the page."""
        *places, unit, half = _POSES[pose]
        glides = {
            dial: partial(_glide, self.dials[dial], at) for dial, at in zip(_PLACING, places, strict=False)
        }
        return self.to(1.4, unit=unit, half=half, **glides)

    def grow_plants(self, seconds: float) -> Move:
        means = self.plants.x.mean(axis=0)

        def table(d: Reading, share: float) -> Iterator[Shape]:
            yield Line("soil", ((_PLANTS[0] - 60, _SOIL), (_PLANTS[-1] + 60, _SOIL)), 3, colour="muted")
            yield Text("growth", _words("growth"), (layout.LEFT, _SOIL - 20), 42, fit=400)
            for row, y in enumerate(_ROWS):
                less = _words("less", mean=round(float(means[row]), 6))
                name = _words(f"x{row + 1}"), less if d.centred else _words(("unit1", "hours")[row])
                yield from side_by_side(name, (layout.LEFT, y), prefix=f"row{row}", colour=_COLOURS[row])
            for x, features, growth in zip(_PLANTS, self.plants.x, self.plants.y.tolist(), strict=True):
                yield from _plant(x, share * self._height(growth))
                at = x, _SOIL - share * self._height(growth) - 16
                yield Text(f"y {x}", Numeral(growth), at, 36, 0.5, opacity=ramp(share, 0.7, 1))
                for value, y, colour in zip(
                    (features - d.centred * means).tolist(), _ROWS, _COLOURS, strict=True
                ):
                    yield Text(f"x {x} {y}", Numeral(round(value, 1)), (x, y), 42, 0.5, colour=colour)

        return grow(self, "table.plants", table, seconds)

    def mark_mean_growth(self, seconds: float) -> Move:
        mean = float(self.plants.y.mean())
        y = _SOIL - self._height(mean)

        def level(_: Reading, share: float) -> Iterator[Shape]:
            # It is broken at each plant, where it would cross the numbers.
            for x in _PLANTS:
                yield Line("mean", ((x + 45, y), (x + 45 + 90 * share, y)), 4, dashed=True)
            yield Text("bias", _words("bias", growth=mean), (1610, y), 42, 0, True, fit=230, opacity=share)

        return grow(self, "table.bias", level, seconds)

    def predict(self, seconds: float) -> Move:
        """A row of the best weights' predictions."""
        (first, second), mean = self.plants.loss.centre, float(self.plants.y.mean())
        values = (self.plants.centred @ (first, second) + mean).tolist()
        rule = _words("best", first=round(first, 6), second=round(second, 6), bias=round(mean, 6))

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            yield Text("rule", rule, (layout.LEFT, 595), 42, fit=410, colour="ball")
            for index, (x, value) in enumerate(zip(_PLANTS, values, strict=True)):
                shown, y = ramp(share * len(values), index, index + 1), _SOIL - self._height(value)
                yield Text(
                    f"value{index}", Numeral(round(value, 1)), (x, 595), 42, 0.5, colour="ball", opacity=shown
                )
                yield Line("mark", ((x - 32, y), (x + 32, y)), 8, colour="ball", opacity=shown)

        return grow(self, "table.predictions", draw, seconds)

    def define_deviation(self) -> Move:
        term = Text("term", Term("feature_scaling.deviation"), (960, 780), 50, 0.5)
        rule = Maths("{std} = sqrt({square})", std=_words("spread"), square=_words("mean_distance"))
        return self.reveal("deviation", (term, Text("rule", rule, (960, 870), 46, 0.5)))

    def work_out_error(self, row: int) -> Move:
        """For the plant that is furthest above the mean."""
        far = float(self.plants.centred[:, row].max())

        def draw(d: Reading) -> Iterator[Shape]:
            (x, y), left = _at(d, row, far), _at(d, row, 0.6)[0]
            yield Arrow("leader", (x, y + 120), (x, y), 4, 18)
            for index, key in enumerate((f"above{row + 1}", "too_high")):
                at = left, y + 170 + 56 * index
                yield Text(key, _words(key, far=far), at, 42, fit=400, colour=_COLOURS[row])

        return self.reveal(f"worked.row{row}", draw)

    def open_parabolas(self) -> Move:
        top = float(self.plants.deviations[1]) ** 2
        axes = Axes("axes", None, Phrase("readout.loss"), grid=False)
        self.add_plot("slices", _SLICES, Window(-1.15, 1.15, -0.08 * top, 1.15 * top), axes, hidden=True)
        name = partial(Text, "name", _words("nudge_axis"), size=36, align=0.5)
        self.put("nudges", lambda d: [name((d.slices_box.centre[0], d.slices_box.bottom + 86))], hidden=True)
        self.put("slices.curves", partial(_both_rows, _parabola))
        return self.fade_in("slices", "nudges")

    def trace_parabolas(self, seconds: float) -> Move:
        return self.to(seconds, nudge0=-1.0, nudge1=-1.0)

    def derive_curvature(self, seconds: float) -> Move:
        """Sun's parabola, its slope, and the slope of that."""
        gentle, steep = (round(square, 6) for square in (self.plants.deviations**2).tolist())
        lines = (
            _words("parabola", times=steep),
            _words("its_slope", times=2 * steep),
            _words("slice", curvature=2 * steep),
        )

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            for index, words in enumerate(lines):
                shown, at = ramp(3 * share, index, index + 0.4), (0.0, 1.02 * steep)
                yield Text(
                    f"line{index}", words, at, 42, 0.5, offset=(0, 60 * index), colour=STEEP, opacity=shown
                )
            words, at = _words("slice", curvature=2 * gentle), (1.13, 2.4 * gentle)
            yield Text("gentle", words, at, 42, 1, colour=GENTLE, opacity=ramp(share, 0.85, 1))

        return grow(self, "slices.names", draw, seconds)

    def state_the_law(self) -> Iterator[Move]:
        law = Maths("{curvature} = 2 times {std}^2", curvature=_words("curvature"), std=_words("spread"))
        yield box_result(self, "law.result", law, Box(MAP.left, 785, MAP.right, 905))

    def walk_slice(self, row: int) -> Move:
        """One dot runs along a parabola, and its twin along that weight's line on the map."""
        self.put(f"plot.note_slice{row}", partial(_slice, row))
        return self.to(2, **{f"probe{row}": 1.0})

    def name_line(self) -> Move:
        at = self.dials["plot"].right - 0.5
        label = Text("name", _words("line"), (at, 1.5), 42, 1, offset=(30, -24), colour="level", halo=True)
        return self.reveal(
            "plot.note_line", (Arrow("pointer", (at, 1.5), (at, 0), 6, 10, colour="level"), label)
        )

    def trade_weights(self, seconds: float) -> Move:
        """Along the floor of the correlated features' valley."""

        def draw(d: Reading, share: float) -> Iterator[Shape]:
            x, y = d.bowl.centre
            yield Arrow("trade", (x, y), (x + 2.2 * share, y - 2.2 * share), 8)
            yield Text("name", _words("trade"), (x + 3.4, y - 3.1), 42, 1, halo=True, fit=640, opacity=share)

        return grow(self, "plot.note_trade", draw, seconds)

    def open_scatter(self) -> Move:
        """Each plant's standardised sun against its water."""
        axes = Axes("axes", _words("x1"), _words("x2"), grid=False)
        self.add_plot("scatter", Box(190, 200, 690, 700), Window(-2.3, 2.3, -2.3, 2.3), axes, hidden=True)

        def dots(d: Reading) -> Iterator[Shape]:
            trend = np.outer((-2, 2), (1, d.linked))
            yield Line("trend", trend, 5, dashed=True, colour="muted")
            yield Dots("plants", d.plants.centred, 30)

        self.put("scatter.plants", dots)
        return self.fade_in("scatter")

    def name_kind(self, key: str) -> Move:
        return self.reveal("kind", Text("kind", _words(key), (layout.LEFT + 6, 805), 42, fit=760))

    def state_the_rule(self, *, closing: bool = False) -> Iterator[Move]:
        box = Box(760, 805, 1560, 915) if closing else Box(layout.LEFT, 775, 800, 895)
        at, align = ((720, 876), 1) if closing else ((box.centre[0], 750), 0.5)
        rule = Maths("x <- (x - {mean}) med slash {std}", mean=_words("mean"), std=_words("spread"))
        group = "recipe" if closing else "rule"
        term = Text("term", Term("feature_scaling.standardisation"), at, 48, align, fit=620)
        yield from (self.reveal(f"{group}.term", term), box_result(self, f"{group}.box", rule, box))

    def mark_best(self) -> Move:
        """Sun's best weight makes up for its smaller numbers."""
        words = _words("grown", times=changed(self.plants, minutes=1).deviations[1])
        at = self.dials["plot"].right, 0
        return self.reveal("plot.note_best", Text("line0", words, at, 40, 1, True, (-30, 0), 660, halo=True))

    def compare_units(self) -> Iterator[Move]:
        """The map in each unit, and the run on it."""
        cases = {"in_minutes": (1, 0), "in_hours": (0, 0), "standardised": (0, 1)}
        for index, (name, dials) in enumerate(cases.items()):
            box = Box(layout.LEFT + 603 * index, 225, layout.LEFT + 603 * index + 560, 630)
            bowl = changed(self.plants, *dials).loss
            self.add_plot(name, box, self.window(box), hidden=True)
            self.put(f"{name}.ground", _ground(bowl, self.read(name).view), depth=BACK)
            self.put(f"heads.{name}", Text("name", _words(name), (box.centre[0], 200), 46, 0.5), hidden=True)
        self.put("terms", Text("terms", _words("terms"), (960, 762), 38, 0.5, colour="muted"), hidden=True)
        yield self.fade_in(*cases, "terms", *(f"heads.{name}" for name in cases))
        for name, dials in cases.items():
            bowl, x = changed(self.plants, *dials).loss, self.dials[f"{name}_box"].centre[0]
            steps = steps_needed(bowl)
            yield grow(
                self,
                f"{name}.run",
                partial(_replay, self.read(name, minutes=dials[0], scaled=dials[1])),
                1.3,
                BALL,
            )
            words = _words("steps", steps=steps) if steps > 1 else _words("one_step")
            yield self.reveal(
                f"counts.{name}", Text("steps", words, (x, 695), 50, 0.5, fit=560, colour="ball")
            )

    def _height(self, growth: float) -> float:
        return 200 * growth / float(self.plants.y.max())


def _words(key: str, **values: float) -> Phrase:
    return Phrase(f"feature_scaling.{key}", **values)


def _short(value: float) -> Numeral:
    return Numeral(float(f"{value:.3g}"), 3)


def _glide(start: Point, end: Point, progress: float) -> Point:
    return between(start, end, ease(progress))


def _both_rows(draw: Callable[[Reading, int], Iterator[Shape]], d: Reading) -> Iterator[Shape]:
    yield from draw(d, 0)
    yield from (replace(shape, opacity=shape.opacity * d.sun) for shape in draw(d, 1))


def _at(d: Reading, row: int, across: float, up: float = 0) -> Point:
    """A place on the page, in a line's units from its middle."""
    x, y = d[f"at{row}"]
    return x + across * d.unit, y - up * d.unit


def _plant(x: float, height: float) -> Iterator[Shape]:
    yield Line("stem", ((x, _SOIL), (x, _SOIL - height)), 7, colour="muted")
    turn = np.linspace(0, 2 * np.pi, 25)
    along, wide = (1 - np.cos(turn)) / 2, 0.22 * np.sin(turn)
    for side, share in (1, 0.25), (-1, 0.45), (1, 0.65):
        leaf = np.column_stack([side * (along + wide), wide - along]) * min(32, 0.3 * height)
        yield Area("leaf", np.add(leaf, (x, _SOIL - share * height)), colour="muted")


def _ticks(d: Reading, row: int) -> Iterator[Shape]:
    """They slide under the dots until zero is at the mean."""
    shift = (1 - d.centred) * float(d.plants.x[:, row].mean())
    for value in range(-5, 20, 5):
        x, y = _at(d, row, value - shift)
        shown = ramp(d.reach - abs(value - shift), 0, 0.5) * (ramp(d.centred, 0, 0.3) if value < 0 else 1)
        yield Line("tick", ((x, y), (x, y + 30)), 3, colour="muted", opacity=shown)
        yield Text(f"tick {row} {value}", Numeral(value), (x, y + 62), 34, 0.5, colour="muted", opacity=shown)


def _dots(d: Reading, row: int) -> Iterator[Shape]:
    colour = _COLOURS[row]
    unit = "unit1" if row == 0 else "unit2" if d.minutes > 0.5 else "hours"
    unit = "no_unit" if d.scaled > 0.5 else f"{unit}_centred" if d.centred > 0.5 else unit
    # Between two units, a feature has neither.
    changing = 0 < d.scaled < 1 or (row and 0 < d.minutes < 1)
    name = (_words(f"x{row + 1}"), _words(unit))[: 1 if changing else 2]
    yield from side_by_side(name, d[f"name{row}"], size=42, prefix=f"name{row}", colour=colour)
    yield Line("line", (_at(d, row, -d.reach), _at(d, row, d.reach)), 3, colour="muted")
    for index, value in enumerate(d.plants.centred[:, row].tolist()):
        flown = ease(d.dropped, 0.1 * index, 0.1 * index + 0.5)
        at = between(
            (_PLANTS[index], _ROWS[row] + 24), _at(d, row, min(max(value, -d.reach), d.reach)), flown
        )
        if flown and abs(value) < d.reach:
            size = 21 + 7 * ramp(d.unit, 44, 190)
            yield Dot("rim", at, size + 5, colour="paper")
            yield Dot(f"plant {row} {index}", at, size, colour=colour)
    if d.plants.centred[:, row].max() > d.reach:
        yield Text(
            "off",
            _words("off_scale"),
            _at(d, row, 0),
            34,
            0.5,
            True,
            fit=400,
            halo=True,
            colour=colour,
            opacity=float(d.minutes == 1 and not d.scaled),
        )
        for side in -1, 1:
            yield Arrow("beyond", _at(d, row, side * 5.6), _at(d, row, side * d.reach), 8, colour=colour)


def _means(d: Reading, row: int) -> Iterator[Shape]:
    x, y = _at(d, row, 0)
    yield Line("mean", ((x, y - 36), (x, y + 24)), 5)
    mean = _words("mean"), Numeral((1 - d.centred) * float(d.plants.x[:, row].mean()), 2)
    yield from side_by_side(mean, (x - 60, y - 46), size=38, prefix=f"mean{row}")


def _band(d: Reading, row: int) -> Iterator[Shape]:
    (x, y), reach = _at(d, row, 0), d.banded * min(float(d.plants.deviations[row]), d.reach) * d.unit
    band = Box(x - reach, y - 22, x + reach, y + 22)
    yield Area("band", band.outline(), colour=_COLOURS[row], opacity=0.22 * (d.banded > 0))


def _spreads(d: Reading, row: int) -> Iterator[Shape]:
    std, colour = float(d.plants.deviations[row]), _COLOURS[row]
    yield Arrow("side", _at(d, row, 0, 0.5), _at(d, row, d.banded * std, 0.5), 6, colour=colour)
    yield Text(f"std{row}", _words(f"std{row + 1}", std=std), _at(d, row, 0, 0.85), 52, colour=colour)


def _upright(d: Reading, row: int) -> Iterator[Shape]:
    x, y = _at(d, row, 0)
    yield Arrow("up", (x, y + 300), (x, y - 310), 3, colour="muted")
    yield Text(f"errors{row}", _words("errors"), (x - 20, y - 110), 36, 1, colour="muted")


def _raised(row: int, d: Reading) -> Iterator[Shape]:
    words = _words(f"nudged{row + 1}"), Numeral(d[f"nudge{row}"], decimals=1)
    return side_by_side(words, d[f"name{row}"], size=42, offset=(0, 66))


def _lever(d: Reading, row: int) -> Iterator[Shape]:
    """Each plant's error is the change in the weight times its feature, so the errors end on a line."""
    nudge, values = d[f"nudge{row}"], d.plants.centred[:, row].tolist()
    if nudge:
        reach = max(values) + 25 / d.unit
        yield Line("lever", (_at(d, row, -reach, -nudge * reach), _at(d, row, reach, nudge * reach)), 4)
        for index, value in enumerate(values):
            ends = _at(d, row, value), _at(d, row, value, nudge * value)
            yield Line(f"error {row} {index}", ends, 8, colour=_COLOURS[row])


def _mean_square(d: Reading, row: int) -> Box:
    std = float(d.plants.deviations[row])
    return Box(*_at(d, row, 1.5, -1.2), *_at(d, row, 1.5 + std, -1.2 - std))


def _squares(d: Reading, row: int) -> Iterator[Shape]:
    """A square on each error. With the dial `averaged`, copies of them become their mean."""
    colour = _COLOURS[row]
    for value in d.plants.centred[:, row].tolist() if d.squared else ():
        error = d[f"nudge{row}"] * value
        far = value - d.squared * math.copysign(error, value)
        square = Box.around(np.array([_at(d, row, value), _at(d, row, far, error)]))
        for box in (square, square.towards(_mean_square(d, row), d.averaged))[: 1 + (d.averaged > 0)]:
            yield Area("square", box.outline(), colour=colour, opacity=0.12 if box is square else 0.07)
            yield Line("edge", box.outline(), 2.5, colour=colour)


def _losses(d: Reading, row: int) -> Iterator[Shape]:
    """The mean square, ruled in units of the first row's."""
    (left, top, right, bottom), std = _mean_square(d, row), float(d.plants.deviations[row])
    for inset in np.arange(d.unit, right - left - 1, d.unit).tolist():
        yield Line("rule", ((left + inset, top), (left + inset, bottom)), 2.5, colour=_COLOURS[row])
        yield Line("rule", ((left, top + inset), (right, top + inset)), 2.5, colour=_COLOURS[row])
    yield Line("side", ((right + 12, top), (right + 12, bottom)), 6, colour=_COLOURS[row])
    side = _words("side", std=std)
    yield Text(f"side{row}", side, (right + 26, (top + bottom) / 2), 42, middle=True, colour=_COLOURS[row])
    loss = _words("squared", std=std, loss=std**2)
    yield Text(f"loss{row}", loss, (left - 30, bottom + 60), 46, fit=400, colour=_COLOURS[row])


def _parabola(d: Reading, row: int) -> Iterator[Shape]:
    nudges, square = np.linspace(1, d[f"nudge{row}"], 81), float(d.plants.deviations[row]) ** 2
    curve = np.column_stack([nudges, square * nudges**2])
    yield Line(f"curve{row}", curve, 7, colour=_COLOURS[row])
    now = max(d[f"nudge{row}"], d[f"probe{row}"])
    yield Dot("now", (now, square * now**2), 26, colour=_COLOURS[row])


def _facts(d: Reading, row: int) -> Iterator[Shape]:
    std, (x, y) = float(d.plants.deviations[row]), _at(d, row, -d.reach)
    for key, value, left in ("spread", std, x), ("curvature", 2 * std**2, x + 290):
        parts = _words(key), _short(value)
        yield from side_by_side(parts, (left, y + 125), size=46, prefix=f"{key}{row}", colour=_COLOURS[row])


def _map_names(d: Reading) -> Iterator[Shape]:
    yield Text("across", _words("w1"), (d.plot_box.centre[0], 924), 36, 0.5, colour="muted")
    yield Text("rise", _words("doubles"), (d.plot_box.right, 176), 34, 1, colour="muted")


def _slice(row: int, d: Reading) -> Iterator[Shape]:
    """The weights that a parabola covers, as far as its dot has come."""
    ends = d.bowl.centre + np.outer((-1, d[f"probe{row}"]), np.eye(2)[row])
    words, colour = _words("slice", curvature=round(2 * d.plants.deviations[row] ** 2, 6)), _COLOURS[row]
    yield Line("slice", ends, 8, colour=colour)
    yield Dot("now", point(ends[1]), 26, colour=colour)
    yield Text("name", words, point(ends[0]), 42, 0.5, True, (0, 48), halo=True, colour=colour)


def _ground(bowl: LeastSquares, view: Viewport) -> Iterator[Shape]:
    """Contours that double in loss, so that both the floor and the walls have some in any unit."""
    yield Area("band", view.window.outline(), colour="curve", tint=shade(0))
    highest = float(bowl.values(*view.window.outline().T).max())
    even = np.linspace(0, 2 * np.pi, 181)
    # Corners crowd at a ring's waist, which is all that the plot shows of a long one.
    turn = even + 0.47 * np.sin(2 * even)
    curvatures, directions = np.linalg.eigh(bowl.hessian())
    first = (np.column_stack([np.cos(turn), np.sin(turn)]) * np.sqrt(2 / curvatures)) @ directions.T
    for power in range(math.ceil(math.log2(highest)), -1, -1):
        ring = bowl.centre + 2 ** (power / 2) * first
        yield Area("band", ring, colour="curve", tint=shade(0.85 * 0.88**power))
        yield Line("contour", ring, 2.5, faint=True, colour="curve", opacity=0.55)
    yield Dot("minimum", bowl.centre, 28, "plus")


def _run(step: float, d: Reading) -> Iterator[Shape]:
    bowl = d.bowl
    if step <= _MOST_DRAWN:
        yield from descent(tuned(bowl), step, d)
        return
    # By now the zigzag is finer than a line, and the factors give the ball's place at once.
    factors = 1 - best_rate(bowl) * np.diag(bowl.hessian())
    at = point(bowl.centre * (1 - factors ** round(step)))
    yield from (Line("path", (START, at), 6, colour="ball"), Ball("ball", at, 26, colour="ball"))


def _replay(d: Reading, _: Reading, share: float) -> Iterator[Shape]:
    steps = steps_needed(d.bowl)
    return _run(share if steps == 1 else round(steps * share**2), d)


def _ratio(d: Reading) -> Iterator[Shape]:
    yield Text("name", _words("condition"), (layout.LEFT + 6, 780), 44)
    yield from worked_ratio(d.bowl, (layout.LEFT + 6, 860), 56)


def _error_law(d: Reading) -> Iterator[Shape]:
    """The name of the tilting line, and ticks that show what it says."""
    yield Text("law", _words("error_law"), _at(d, 0, 1.7, 1.3), 52)
    yield Text("axis", Maths("x_1"), _at(d, 0, d.reach), 46, middle=True, offset=(16, 0), colour=GENTLE)
    for value in -1, 1:
        for name, at, reach, offset in (
            ("x", (value, 0), (0, 12), (0, 42 * value)),
            ("e", (0, value), (12, 0), (-44 * value, 0)),
        ):
            place = _at(d, 0, *at)
            yield Line("tick", np.add(place, np.outer((-1, 1), reach)), 3, colour="muted")
            yield Text(f"{name}{value}", Numeral(value), place, 34, 0.5, True, offset, colour="muted")


def _cap(d: Reading) -> Iterator[Shape]:
    steep, cap = _short(d.bowl.curvatures[1]), Numeral(d.bowl.largest_rate, 3)
    equals = Maths("=" if math.isclose(float(f"{cap.value:.2g}"), cap.value) else "approx")
    parts = Maths("eta < 2 med slash"), steep, equals, cap
    return side_by_side(parts, (layout.LEFT + 6, 780), size=50, colour="rim")


def _count(d: Reading) -> Iterator[Shape]:
    """Until the run has arrived, the count is only the step that it is on."""
    arrived = d.reached >= steps_needed(d.bowl)
    parts = _words("to_go", percent=PERCENT) if arrived else _words("under_way"), Numeral(d.reached)
    return side_by_side(parts, (layout.LEFT + 6, 875), size=46, colour="ball")
