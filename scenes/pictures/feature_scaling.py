"""Plants and their errors, two features' spreads, and the loss's contours as the units change."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

import numpy as np

from gd_core import Trace, descend
from gd_core.data import LeastSquares
from gd_core.frames import shade
from gd_core.frames.shapes import Area, Arrow, Axes, Ball, Dot, Dots, Line, Shape, Text, ramp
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

#: The number lines beside the map: their middles, and the pixels to a unit.
ASIDE = {"at0": (440, 255), "at1": (440, 525), "unit": 42.0}

_WIDE, _SLICES = MAP._replace(left=150), Box(170, 200, 1130, 830)
_COLOURS, _MOST_DRAWN = (GENTLE, STEEP), 200
# Each plant's column in the table, the soil, the baseline of each feature's row, and the pixels to a cm.
_PLANTS, _SOIL, _ROWS, _TALL = np.linspace(700, 1700, 6).tolist(), 740, (810, 885), 12.0
# The ground under each row of squares, and the pixels to a unit of error.
_SHELVES, _SIDE = (340, 800), 36.0
# The features must fit within this many units of their means.
_REACH = 8.5
# A start well along the tilted valley. START lies almost straight across it.
_ALONG = -2.5, 8.5
# The loss from one contour to the next, and their number.
_INTERVAL, _RINGS = 5, 14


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
def tuned(bowl: LeastSquares, start: Point = START) -> Trace:
    """The run at the best rate, or the opening of a very long one."""
    return descend(bowl, start, best_rate(bowl), min(steps_needed(bowl), _MOST_DRAWN))


class PlantBoard(Board):
    """The dials `minutes` and `scaled` change the number lines and the map together."""

    def __init__(self, plants: Plants) -> None:
        super().__init__()
        self.plants, self.runs = plants, (tuned(plants.loss),)
        shares = "nudge0", "nudge1", "squared", "averaged", "placed", "banded", "traced"
        self.add_dials(**dict.fromkeys(shares, 0.0), minutes=0.0, scaled=0.0, linked=0.0)
        self.add_dials(probe0=-1.0, probe1=-1.0, at0=(640, 330), at1=(640, 810), unit=62.0)
        self.add_step_dials()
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
        self.put("walls", _remark("walls", (MAP.centre[0], MAP.bottom - 24)), hidden=True)
        for draw in _facts, _line:
            self.put(f"lines.{draw.__name__[1:]}", partial(_both_rows, draw), hidden=draw is _facts)
        for draw in _each, _mean, _losses, _spreads:
            self.put(f"squares.{draw.__name__[1:]}", partial(_both_rows, draw), hidden=True)
        term = Text("term", Term("feature_scaling.term"), (layout.LEFT, _SOIL), 44, fit=480)
        self.put("table.term", term, hidden=True)
        self.hide("lines")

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

    def grow_plants(self, seconds: float) -> Move:
        def table(_: Reading, share: float) -> Iterator[Shape]:
            yield Line("soil", ((_PLANTS[0] - 80, _SOIL), (_PLANTS[-1] + 80, _SOIL)), 3, colour="muted")
            for row, y in enumerate(_ROWS):
                name = _words(f"x{row + 1}"), _words(("litres", "hours")[row])
                yield from side_by_side(
                    name, (layout.LEFT, y), size=36, prefix=f"row{row}", colour=_COLOURS[row]
                )
                for x, value in zip(_PLANTS, self.plants.centred[:, row].tolist(), strict=True):
                    yield Text(f"x {x} {y}", _signed(value), (x, y), 44, 0.5, colour=_COLOURS[row])
            for x, growth in zip(_PLANTS, self.plants.y.tolist(), strict=True):
                yield from _plant(x, share * _TALL * growth)

        return grow(self, "table.plants", table, seconds)

    def predict(self, seconds: float) -> Move:
        """A mark at each plant's predicted height, which the dials `nudge0` and `nudge1` move."""
        plants = self.plants

        def draw(d: Reading, share: float) -> Iterator[Shape]:
            weights = np.add(plants.loss.centre, (d.nudge0, d.nudge1))
            marks = (_SOIL - _TALL * (plants.centred @ weights + plants.y.mean())).tolist()
            for index, (x, y) in enumerate(zip(_PLANTS, marks, strict=True)):
                shown, tip = (
                    ramp(share * len(marks), index, index + 1),
                    _SOIL - _TALL * float(plants.y[index]),
                )
                gap = Box(x - 22, y, x + 22, tip).outline()
                yield Area(f"error{index}", gap, colour=_COLOURS[d.nudge1 > 0], opacity=0.75)
                yield Line(f"mark{index}", ((x - 48, y), (x + 48, y)), 7, colour="ball", opacity=shown)
            name = partial(Text, size=46, opacity=share)
            yield name("name", _words("predicted"), (layout.LEFT, 290), colour="ball", fit=500)
            yield name(
                "bias", Maths("b = {b}", b=round(float(plants.y.mean()), 6)), (layout.LEFT, 540), size=50
            )
            for row, weight in enumerate(weights.tolist()):
                parts = Maths(f"w_{row + 1} ="), Numeral(weight, decimals=1)
                if share > 0.5:
                    at = layout.LEFT, 380 + 80 * row
                    yield from side_by_side(parts, at, size=50, prefix=f"w{row}", colour=_COLOURS[row])

        return grow(self, "table.predictions", draw, seconds)

    def rule_the_mean(self) -> Move:
        y, right = _SOIL - _TALL * float(self.plants.y.mean()), _PLANTS[-1] + 80
        line = Line("line", ((_PLANTS[0] - 80, y), (right, y)), 4, dashed=True)
        return self.reveal("table.mean", (line, Text("name", _words("mean_growth"), (1490, y - 30), 40, 0.5)))

    def light_row(self, row: int) -> Move:
        """The feature whose weight is being raised."""
        band = Box(layout.LEFT - 10, _ROWS[row] - 48, _PLANTS[-1] + 80, _ROWS[row] + 20).outline()
        raised = Text("by", _words("raised"), (layout.LEFT + 230, 380 + 80 * row), 42, colour=_COLOURS[row])
        return self.reveal(
            f"table.lit{row}", (Area("band", band, colour=_COLOURS[row], opacity=0.14), raised)
        )

    def name_errors(self, row: int) -> Move:
        def shapes(_: Reading) -> Iterator[Shape]:
            for x, growth, error in zip(_PLANTS, self.plants.y, self.plants.centred[:, row], strict=True):
                at = x, _SOIL - _TALL * float(growth + max(error, 0)) - 18
                yield Text(f"error {x}", _signed(error), at, 44, 0.5, colour=_COLOURS[row])

        return self.reveal(f"table.errors{row}", shapes)

    def define_deviation(self) -> Move:
        name = partial(Text, align=0.5, fit=620)
        term = name("term", Term("feature_scaling.deviation"), (1520, 480), 50)
        return self.reveal("deviation", (term, name("rule", _words("mean_distance"), (1520, 560), 42)))

    def open_parabolas(self) -> Move:
        top = float(self.plants.deviations[1]) ** 2
        axes = Axes("axes", None, Phrase("readout.loss"), grid=False)
        self.add_plot("slices", _SLICES, Window(-1.15, 1.15, -0.19 * top, 1.15 * top), axes, hidden=True)
        name = partial(Text, "name", _words("nudge_axis"), size=36, align=0.5)
        self.put("nudges", lambda d: [name((d.slices_box.centre[0], d.slices_box.bottom + 86))], hidden=True)
        self.put("slices.curves", partial(_both_rows, _parabola))
        return self.fade_in("slices", "nudges")

    def name_parabolas(self) -> Move:
        gentle, steep = (round(square, 6) for square in (self.plants.deviations**2).tolist())
        name = partial(Text, size=44, align=0.5)
        sun = name("sun", _words("parabola2", times=steep), (0.0, steep), colour=STEEP)
        water = name("water", _words("parabola1", times=gentle), (0.0, -0.125 * steep), colour=GENTLE)
        return self.reveal("slices.names", (sun, water))

    def state_the_law(self) -> Iterator[Move]:
        law = Maths("{curvature} = 2 times {std}^2", curvature=_words("curvature"), std=_words("spread"))
        yield self.reveal("law.when", Text("when", _words("law_holds"), (1520, 300), 40, 0.5, fit=630))
        yield box_result(self, "law.result", law, Box(1200, 330, layout.RIGHT, 460))
        for row, std in enumerate(self.plants.deviations.tolist()):
            words = _words(f"worked{row + 1}", std=std, curvature=round(2 * std**2, 6))
            yield self.reveal(
                f"law.row{row}", Text("row", words, (1240, 570 + 90 * row), 50, colour=_COLOURS[row])
            )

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

    def compare_ratios(self) -> Move:
        times = round(self.read().bowl.condition_number / self.plants.loss.condition_number)
        words = _words("ratio_grows", spread=math.isqrt(times), times=times)
        return self.reveal("growth", Text("why", words, (layout.LEFT + 6, 780), 46, fit=740))

    def magnify_zigzag(self) -> Move:
        """The run's first steps, with each axis stretched to fit."""
        box, path = Box(1000, 300, 1290, 500), tuned(self.read().bowl).points[:13]
        path = Viewport(box.grown(-24), Window(0, path[-1, 0], 0, path[1, 1])).to_page(path)
        leader = point(self.view.to_page(START)), (box.left + 24, box.bottom)
        shapes = (
            *(Line("frame", points, 2.5, colour="muted") for points in (leader, box.outline())),
            Line("path", path, 4, colour="ball"),
            Dots("steps", path, 13, colour="ball"),
            Text("name", _words("magnified"), (box.left, box.top - 16), 34, fit=480),
        )
        return self.reveal("inset", shapes, depth=BALL)

    def widen_map(self) -> Move:
        """Far enough out to hold a whole ring of the correlated features' valley."""
        return reframe(self, MAP, Window.centred(self.read().bowl.centre, 0, 16))

    def mark_steps(self, steps: int) -> Move:
        words = _words("still", steps=steps)
        return self.reveal("still", Text("steps", words, (MAP.right, 178), 40, 1, fit=560, colour="ball"))

    def trade_weights(self, seconds: float) -> Move:
        """Along the floor of the correlated features' valley."""

        def draw(d: Reading, share: float) -> Iterator[Shape]:
            x, y = d.bowl.centre
            yield Line("trade", ((x, y), (x + 5.6 * share, y - 5.6 * share)), 5, dashed=True)
            yield Text("name", _words("trade"), (x + 9.8, y - 6.8), 42, 1, halo=True, fit=640, opacity=share)

        return grow(self, "plot.note_trade", draw, seconds)

    def open_scatter(self) -> Move:
        """Each plant's standardised sun against its water."""
        axes = Axes("axes", _words("x1"), _words("x2"), grid=False)
        self.add_plot("scatter", Box(170, 200, 810, 840), Window(-2.3, 2.3, -2.3, 2.3), axes, hidden=True)

        def dots(d: Reading) -> Iterator[Shape]:
            trend = np.outer((-2, 2), (1, d.linked))
            yield Line("trend", trend, 5, dashed=True, colour="muted")
            yield Dots("plants", d.plants.centred, 30)

        self.put("scatter.plants", dots)
        return self.fade_in("scatter")

    def state_the_rule(self, *, closing: bool = False) -> Iterator[Move]:
        box = Box(760, 805, 1560, 915) if closing else Box(layout.LEFT, 775, 800, 895)
        at, align = ((720, 876), 1) if closing else ((box.centre[0], 750), 0.5)
        rule = Maths("x <- (x - {mean}) med slash {std}", mean=_words("mean"), std=_words("spread"))
        group = "recipe" if closing else "rule"
        term = Text("term", Term("feature_scaling.standardisation"), at, 48, align, fit=620)
        yield from (self.reveal(f"{group}.term", term), box_result(self, f"{group}.box", rule, box))

    def mark_best(self) -> Move:
        """Sun's best weight makes up for its smaller numbers."""
        name = Text(
            "name", _words("grown"), self.read().bowl.centre, 40, 0.5, offset=(0, 74), fit=560, halo=True
        )
        return self.reveal("plot.note_best", name)

    def compare_units(self) -> Iterator[Move]:
        """The map in each unit, and the run on it."""
        cases = {"in_minutes": (1, 0), "in_hours": (0, 0), "standardised": (0, 1)}
        for index, (name, dials) in enumerate(cases.items()):
            box = Box(layout.LEFT + 603 * index, 225, layout.LEFT + 603 * index + 560, 680)
            bowl = changed(self.plants, *dials).loss
            self.add_plot(name, box, self.window(box), hidden=True)
            self.put(f"{name}.ground", _ground(bowl, self.read(name).view), depth=BACK)
            self.put(f"heads.{name}", Text("name", _words(name), (box.centre[0], 200), 46, 0.5), hidden=True)
        x = self.dials["in_minutes_box"].centre[0]
        self.put("heads.walls", _remark("walls", (x, 300)), hidden=True)
        self.put("fine", _remark("fine", (x, 635), "ball"), hidden=True)
        yield self.fade_in(*cases, "heads.walls", *(f"heads.{name}" for name in cases))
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
                f"counts.{name}", Text("steps", words, (x, 745), 46, 0.5, fit=560, colour="ball")
            )
            if steps > _MOST_DRAWN:
                yield self.fade_in("fine")


def _words(key: str, **values: float) -> Phrase:
    return Phrase(f"feature_scaling.{key}", **values)


def _remark(key: str, at: Point, colour: str = "level") -> Text:
    """What a map cannot show: the ground beyond its last contour, or a zigzag finer than a line."""
    return Text(key, _words(key), at, 40, 0.5, fit=520, colour=colour)


def _signed(value: float) -> Maths:
    return Maths("{value:+}", value=round(float(value), 1))


def _short(value: float) -> Numeral:
    return Numeral(float(f"{value:.3g}"), 3)


def _both_rows(draw: Callable[[Reading, int], Iterator[Shape]], d: Reading) -> Iterator[Shape]:
    yield from draw(d, 0)
    yield from draw(d, 1)


def _at(d: Reading, row: int, across: float, up: float = 0) -> Point:
    """A place on the page, in a line's units from its middle."""
    x, y = d[f"at{row}"]
    return x + across * d.unit, y - up * d.unit


def _plant(x: float, height: float) -> Iterator[Shape]:
    yield Line("stem", ((x, _SOIL), (x, _SOIL - height)), 7, colour="muted")
    turn = np.linspace(0, 2 * np.pi, 25)
    along, wide = (1 - np.cos(turn)) / 2, 0.22 * np.sin(turn)
    for side, share in (1, 0.1), (-1, 0.24), (1, 0.38):
        leaf = np.column_stack([side * (along + wide), wide - along]) * min(50, 0.3 * height)
        yield Area("leaf", np.add(leaf, (x, _SOIL - share * height)), colour="muted")


def _line(d: Reading, row: int) -> Iterator[Shape]:
    """A feature's values on a number line, in a band that reaches one standard deviation each way."""
    colour, (left, y), values = _COLOURS[row], _at(d, row, -_REACH), d.plants.centred[:, row]
    unit = "no_unit" if d.scaled > 0.5 else ("litres", "minutes" if d.minutes > 0.5 else "hours")[row]
    # Between two units, a feature has neither.
    changing = 0 < d.scaled < 1 or (row and 0 < d.minutes < 1)
    name = (_words(f"x{row + 1}"), _words(unit))[: 1 if changing else 2]
    yield from side_by_side(name, (left, y - 60), size=38, prefix=f"name{row}", colour=colour)
    yield Line("line", ((left, y), _at(d, row, _REACH)), 3, colour="muted")
    reach = d.banded * min(float(d.plants.deviations[row]), _REACH)
    band = Box(*_at(d, row, -reach, 0.4), *_at(d, row, reach, -0.4))
    yield Area("band", band.outline(), colour=colour, opacity=0.22)
    for tick in -5, 0, 5:
        x, _ = _at(d, row, tick)
        yield Line("tick", ((x, y), (x, y + 30)), 3, colour="muted")
        yield Text(f"tick {row} {tick}", Numeral(tick), (x, y + 62), 34, 0.5, colour="muted")
    for value in values[abs(values) < _REACH].tolist():
        yield from (
            Dot("rim", _at(d, row, value), 27, colour="paper"),
            Dot("plant", _at(d, row, value), 22, colour=colour),
        )
    if values.max() > _REACH:
        for side in -1, 1:
            yield Arrow("beyond", _at(d, row, side * 5.6), _at(d, row, side * _REACH), 8, colour=colour)


def _mean_square(d: Reading, row: int) -> Box:
    """At the end of its row of squares or, once `placed`, on its number line."""
    std, y = float(d.plants.deviations[row]), _SHELVES[row]
    there = Box(*_at(d, row, 0, std), *_at(d, row, std))
    return Box(1420, y - std * _SIDE, 1420 + std * _SIDE, y).towards(there, d.placed)


def _each(d: Reading, row: int) -> Iterator[Shape]:
    """A square on each error. With the dial `averaged`, copies of them become their mean."""
    colour, x, y = _COLOURS[row], layout.LEFT + 10.0, _SHELVES[row]
    yield Text(f"name{row}", _words(f"errors{row + 1}"), (layout.LEFT, (240, 510)[row]), 44, colour=colour)
    for index, (error, widest) in enumerate(d.plants.centred[:, (row, 1)].tolist()):
        side = abs(error) * _SIDE
        square = Box(x, y - side, x + d.squared * side, y)
        for box in (square, square.towards(_mean_square(d, row), d.averaged))[: 1 + (0 < d.averaged < 1)]:
            yield Area("square", box.outline(), colour=colour, opacity=0.16)
            yield Line("edge", box.outline(), 2.5, colour=colour)
        yield Line(f"error {row} {index}", ((x, y), (x, y - side)), 8, colour=colour)
        yield Text(f"size {row} {index}", _signed(error), (x - 8, y + 52), 40, colour=colour)
        x += max(abs(widest) * _SIDE + 26, 130)


def _mean(d: Reading, row: int) -> Iterator[Shape]:
    """The mean square, ruled in units of the first row's."""
    left, top, right, bottom = box = _mean_square(d, row)
    yield Area("square", box.outline(), colour=_COLOURS[row], opacity=0.35)
    for inset in np.linspace(0, box.width, round(d.plants.deviations[row]) + 1).tolist():
        yield Line("rule", ((left + inset, top), (left + inset, bottom)), 3, colour=_COLOURS[row])
        yield Line("rule", ((left, top + inset), (right, top + inset)), 3, colour=_COLOURS[row])


def _losses(d: Reading, row: int) -> Iterator[Shape]:
    loss = _words("squared", loss=round(float(d.plants.deviations[row]) ** 2, 6))
    yield Text(f"loss{row}", loss, (1420, _SHELVES[row] + 56), 48, fit=410, colour=_COLOURS[row])


def _spreads(d: Reading, row: int) -> Iterator[Shape]:
    std = float(d.plants.deviations[row])
    words, at = _words(f"std{row + 1}", std=std), _at(d, row, std, std / 2 + 0.2)
    yield Text(f"std{row}", words, at, 48, middle=True, offset=(30, 0), colour=_COLOURS[row])


def _parabola(d: Reading, row: int) -> Iterator[Shape]:
    nudges, square = np.linspace(1, 1 - 2 * d.traced, 81), float(d.plants.deviations[row]) ** 2
    yield Line(f"curve{row}", np.column_stack([nudges, square * nudges**2]), 7, colour=_COLOURS[row])
    now = max(1 - 2 * d.traced, d[f"probe{row}"])
    yield Dot("now", (now, square * now**2), 26, colour=_COLOURS[row])


def _facts(d: Reading, row: int) -> Iterator[Shape]:
    std, (x, y) = float(d.plants.deviations[row]), _at(d, row, -_REACH)
    for key, value, left in ("spread", std, x), ("curvature", 2 * std**2, x + 290):
        parts = _words(key), _short(value)
        yield from side_by_side(parts, (left, y + 125), size=46, prefix=f"{key}{row}", colour=_COLOURS[row])


def _map_names(d: Reading) -> Iterator[Shape]:
    yield Text("across", _words("w1"), (d.plot_box.centre[0], 924), 36, 0.5, colour="muted")


def _slice(row: int, d: Reading) -> Iterator[Shape]:
    """The weights that a parabola covers, as far as its dot has come."""
    ends = d.bowl.centre + np.outer((-1, d[f"probe{row}"]), np.eye(2)[row])
    words, colour = _words("slice", curvature=round(2 * d.plants.deviations[row] ** 2, 6)), _COLOURS[row]
    yield Line("slice", ends, 8, colour=colour)
    yield Dot("now", point(ends[1]), 26, colour=colour)
    yield Text("name", words, point(ends[0]), 42, 0.5, True, (0, 48), halo=True, colour=colour)


def _ground(bowl: LeastSquares, view: Viewport) -> Iterator[Shape]:
    """Contours at the same losses in every unit, so that the walls are seen to close in."""
    yield Area("band", view.window.outline(), colour="curve", tint=shade(0))
    even = np.linspace(0, 2 * np.pi, 181)
    # Corners crowd at a ring's waist, which is all that the plot shows of a long one.
    turn = even + 0.47 * np.sin(2 * even)
    curvatures, directions = np.linalg.eigh(bowl.hessian())
    first = (np.column_stack([np.cos(turn), np.sin(turn)]) * np.sqrt(2 / curvatures)) @ directions.T
    for level in range(_RINGS, 0, -1):
        ring = bowl.centre + math.sqrt(level * _INTERVAL) * first
        yield Area("band", ring, colour="curve", tint=shade(0.85 * (1 - level / (_RINGS + 1))))
        yield Line("contour", ring, 2.5, faint=True, colour="curve", opacity=0.55)
    yield Dot("minimum", bowl.centre, 28, "plus")


def _run(step: float, d: Reading) -> Iterator[Shape]:
    bowl = d.bowl
    if step <= _MOST_DRAWN:
        yield from descent(tuned(bowl, _ALONG if d.linked else START), step, d)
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


def _cap(d: Reading) -> Iterator[Shape]:
    steep, cap = _short(d.bowl.curvatures[1]), Numeral(d.bowl.largest_rate, 3)
    parts = Maths("eta < 2 med slash"), steep, Maths("="), cap
    return side_by_side(parts, (layout.LEFT + 6, 780), size=50, colour="rim")


def _count(d: Reading) -> Iterator[Shape]:
    parts = _words("count_steps"), Numeral(d.reached)
    return side_by_side(parts, (layout.LEFT + 6, 875), size=46, colour="ball")
