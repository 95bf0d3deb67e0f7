"""Two features as bars whose squares are the loss, and that loss's contours as the units change."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial

import numpy as np

from gd_core import Trace, descend
from gd_core.data import LeastSquares
from gd_core.frames import EvenContours, landed, round_contour
from gd_core.frames.shapes import Area, Axes, Ball, Dot, Dots, Line, Shape, Text, between, ramp
from gd_core.frames.text import Content, Maths, Numeral, Phrase, Term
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
    about,
    box_result,
    descent,
    extreme_slices,
    gauge,
    grow,
    layout,
    put_goal,
    put_level_bowl,
    side_by_side,
    worked_ratio,
)

#: A run has arrived once it has covered this much of the distance to the minimum.
PERCENT = 99
START = 0.0, 0.0
MAP = Box(150, 200, 1080, 830)

_WIDE = MAP._replace(right=1790)
_LEFT, _COLUMNS, _COLOURS = 1150, (1470, 1730), (GENTLE, STEEP)
_RESULT = Box(_LEFT, 690, layout.RIGHT, 830)
_MOST_DRAWN, _RISE = 200, 10
_CORRELATION = -0.9
# The bars: each plant's place, each row's zero, and where its mean goes for a closer look.
_PLANTS, _ZEROS, _CLOSER = np.linspace(480, 1380, 6).tolist(), (420, 880), (470, 750)
_ROW_ENDS, _SQUARES = (400, 1460), 1610
_NAMES = Phrase("feature_scaling.x1"), Phrase("feature_scaling.x2")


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
        """The mean squared error in (w₁, w₂). With every row measured from its mean, the best bias is 0."""
        first, second = self.centred.T
        names = {"variables": ("w_1", "w_2"), "name": "L", "text": "mean((w_1 x_1 + w_2 x_2 − y)^2)"}
        return LeastSquares.of(first, second, self.y - self.y.mean(), **names)

    @property
    def fit_the_story(self) -> bool:
        """Whether the features are unrelated, predict the growth exactly, and can be drawn as bars."""
        water, sun = self.x.max(axis=0)
        exact = max(self.loss.loss, abs(self.centred.prod(axis=1).mean())) < 1e-9
        drawable = len(self.x) == len(_PLANTS) and self.x.min() > 0 and water < sun / 3
        unlike = 3 < self.loss.elongation < 8 and math.isclose(self.deviations[0], 1)
        return bool(exact and drawable and unlike and 0 < 3 * self.loss.w < self.loss.b)


@lru_cache(maxsize=4)
def changed(plants: Plants, minutes: float = 0, scaled: float = 0, related: float = 0) -> Plants:
    """With the sun in minutes, or standardised, or then correlated with the water, or part of the way."""
    result = Plants(plants.x * (1, 60**minutes) / plants.deviations**scaled, plants.y)
    if not related:
        return result
    # The spreads and the best weights stay as they are.
    share = related * _CORRELATION
    x = result.centred @ np.array([(1, share), (0, math.sqrt(1 - share**2))])
    return Plants(x, x @ result.loss.centre)


def steps_needed(bowl: LeastSquares) -> int:
    """At the best rate, each step keeps the same share of the distance in both directions."""
    kept = (bowl.condition_number - 1) / (bowl.condition_number + 1)
    return math.ceil(math.log(1 - PERCENT / 100) / math.log(max(kept, 1e-9)))


@lru_cache(maxsize=2)
def tuned(bowl: LeastSquares) -> Trace:
    """The run at the best rate, or the opening of a very long one."""
    return descend(bowl, START, best_rate(bowl), min(steps_needed(bowl), _MOST_DRAWN))


def name_rule(board: Board, box: Box = _RESULT, at: Point = (1496, 660)) -> Iterator[Move]:
    mean, std = Phrase("feature_scaling.mean"), Phrase("feature_scaling.spread")
    yield board.reveal("rule.term", Text("term", Term("feature_scaling.standardisation"), at, 46, 0.5))
    yield box_result(board, "rule.box", Maths("x <- (x - {mean}) med slash {std}", mean=mean, std=std), box)


class BarBoard(Board):
    """A bar for each feature of each plant. Nudging a weight makes errors of the same lengths."""

    def __init__(self, plants: Plants) -> None:
        super().__init__()
        self.plants, self._unit = plants, 390 / float(plants.x.max())
        self.sunniest = int(plants.x[:, 1].argmax())
        shares = "grown", "centred", "banded", "nudge0", "nudge1", "squared", "ruled", "scaled"
        self.add_dials(**dict.fromkeys(shares, 0.0), closer=0.0, plant=0.0)
        later = self._bands, self._spreads, self._divisors, self._means, self._losses
        for draw in (*later, self._rows, self._bars, self._errors):
            self.put(f"data.{draw.__name__[1:]}", partial(_both_rows, draw), hidden=draw in later)
        self.put("data.growth", self._growth)
        self.put("data.column", _column, hidden=True)
        self.put("data.prediction", self._prediction, hidden=True)
        bracket = Line("bracket", ((1480, 290), (1500, 290), (1500, 880), (1480, 880)), 3)
        self.put("data.term", (bracket, Text("term", Term("feature_scaling.term"), (1530, 600), 46, fit=310)))
        head = Text("head", Phrase("feature_scaling.mean_square"), (_SQUARES, 286), 42, 0.5)
        self.put("data.mean_square", head, hidden=True)
        self.hide("data", "data.term")

    def define_deviation(self) -> Move:
        term = Text("term", Term("feature_scaling.deviation"), (layout.LEFT, 210), 44, fit=560)
        std, square = Phrase("feature_scaling.spread"), Phrase("feature_scaling.mean_distance")
        rule = Text("rule", Maths("{std} = sqrt({square})", std=std, square=square), (670, 210), 44)
        return self.reveal("data.deviation", (term, rule))

    def cancel_units(self) -> Move:
        """The sunniest plant's division, in hours and in minutes."""
        value, std = self.plants.centred[self.sunniest, 1], self.plants.deviations[1]
        sum_ = "display(({a} med {h})/({b} med {h})) = display(({c} med {m})/({d} med {m})) = {result:3}"
        units = {"h": Phrase("feature_scaling.hour_word"), "m": Phrase("feature_scaling.minute_word")}
        content = Maths(sum_, a=value, b=std, c=60 * value, d=60 * std, result=value / std, **units)
        words = Phrase("feature_scaling.sun_of", index=self.sunniest + 1)
        texts = Text("name", words, (layout.LEFT, 250), 46, fit=400), Text("sum", content, (520, 250), 54)
        return self.reveal("data.units", texts)

    def _scale(self, d: Reading, row: int) -> tuple[float, float]:
        """The height of a row's mean on the page, and the pixels to one of its units."""
        mean = _ZEROS[row] - self._unit * float(self.plants.x[:, row].mean())
        return mean + d.closer * (_CLOSER[row] - mean), self._unit * (1 + 1.4 * d.closer)

    def _values(self, d: Reading, row: int) -> tuple[float, list[float]]:
        """The height of a row's zero, and its numbers."""
        (line, unit), mean = self._scale(d, row), (1 - d.centred) * float(self.plants.x[:, row].mean())
        values = (self.plants.centred[:, row] + mean) / self.plants.deviations[row] ** d.scaled
        return line + mean * unit, (d.grown * values).tolist()

    def _rows(self, d: Reading, row: int) -> Iterator[Shape]:
        (line, _), (zero, _) = self._scale(d, row), self._values(d, row)
        unit = Phrase("feature_scaling.hours" if row else "feature_scaling.unit1")
        yield Line("zero", tuple((x, zero) for x in _ROW_ENDS), 2, colour="muted")
        shown = 1 - ramp(d[f"nudge{row}"], 0, 0.15)
        yield Text(
            f"name{row}", _NAMES[row], (layout.LEFT, line - 12), 46, colour=_COLOURS[row], opacity=shown
        )
        yield Text(f"unit{row}", unit, (layout.LEFT, line + 36), opacity=shown * (1 - d.scaled))

    def _bars(self, d: Reading, row: int) -> Iterator[Shape]:
        (_, unit), (zero, values) = self._scale(d, row), self._values(d, row)
        shown = 1 - ramp(d[f"nudge{row}"], 0, 0.15)
        for x, value in zip(_PLANTS, values, strict=True):
            bar = Box(x - 20, zero, x + 20, zero - value * unit)
            yield Area("bar", bar.outline(), colour=_COLOURS[row], tint=0.45, opacity=1 - d.squared)
            yield replace(_at_tip(value, x, zero, unit, "ink", shown), halo=d.centred < 1)

    def _prediction(self, d: Reading) -> Iterator[Shape]:
        """One plant's prediction, worked out with the best weights and sun's nudge."""
        plant, times = round(d.plant), Maths("times")
        (water, sun), (first, second) = self.plants.centred[plant].tolist(), self.plants.loss.centre
        second, error = second + d.nudge1, d.nudge1 * sun
        rows: tuple[tuple[Content, ...], ...] = (
            (Phrase("feature_scaling.predicted"),),
            (Numeral(first), times, Maths("{x:()}", x=round(water, 6))),
            (Maths("+"), Numeral(second, decimals=1), times, Maths("{x:()}", x=round(sun, 6))),
            (Maths("="), Numeral(first * water + second * sun, decimals=1)),
        )
        for index, parts in enumerate(rows):
            texts = side_by_side(parts, (1520, 440 + 70 * index), size=46)
            yield from (replace(text, name=f"{text.name} of {index}") for text in texts)
        wrong = Phrase("feature_scaling.error"), Numeral(round(error, 1) + 0.0)
        yield from side_by_side(wrong, (1520, 770), size=58, colour=STEEP)

    def _growth(self, d: Reading) -> Iterator[Shape]:
        yield Text("name", Phrase("feature_scaling.growth"), (layout.LEFT, 230), 46, fit=330)
        values = self.plants.y - d.centred * self.plants.y.mean()
        for index, (x, value) in enumerate(zip(_PLANTS, values.tolist(), strict=True), 1):
            plant = Phrase("feature_scaling.plant", index=index)
            yield Text(f"plant{index}", plant, (x, 176), 36, 0.5)
            yield Text(f"value{index}", Numeral(value, decimals=1), (x, 230), 38, 0.5)

    def _means(self, d: Reading, row: int) -> Iterator[Shape]:
        (line, _), mean = self._scale(d, row), float(self.plants.x[:, row].mean())
        yield Line("mean", tuple((x, line) for x in _ROW_ENDS), 3, dashed=True)
        for value, y in ((mean, line + 12), (float(self.plants.y.mean()), 230))[: 2 - row]:
            now = Numeral((1 - d.centred) * value, 2)
            yield from gauge(f"mean {y}", Phrase("feature_scaling.mean"), now, (1490, y))

    def _bands(self, d: Reading, row: int) -> Iterator[Shape]:
        (line, unit), std = self._scale(d, row), float(self.plants.deviations[row] ** (1 - d.scaled))
        reach = d.banded * std * unit
        band = Box(_ROW_ENDS[0], line - reach, _ROW_ENDS[1], line + reach)
        yield Area("band", band.outline(), colour=_COLOURS[row], opacity=0.14)

    def _spreads(self, d: Reading, row: int) -> Iterator[Shape]:
        (line, unit), std = self._scale(d, row), float(self.plants.deviations[row])
        yield Line("side", ((1474, line), (1474, line - d.banded * std * unit)), 7)
        words = Phrase(f"feature_scaling.std{row + 1}", std=std)
        yield Text(f"std{row}", words, (1496, line - std * unit / 2), 46, middle=True, fit=340)

    def _divisors(self, d: Reading, row: int) -> Iterator[Shape]:
        (line, _), std = self._scale(d, row), float(self.plants.deviations[row])
        now = Numeral(std ** (1 - d.scaled), 2)
        yield Text(f"by{row}", Phrase(f"feature_scaling.by{row + 1}", std=std), (1490, line - 20), 50)
        yield from gauge(f"std{row}", Phrase("feature_scaling.std_now"), now, (1490, line + 40))

    def _errors(self, d: Reading, row: int) -> Iterator[Shape]:
        (line, unit), nudge = self._scale(d, row), d[f"nudge{row}"]
        shown, colour = ramp(nudge, 0.15, 0.3), _COLOURS[row]
        for key, y in (f"nudged{row + 1}", line - 12), ("errors", line + 36):
            words = Phrase(f"feature_scaling.{key}")
            yield Text(f"{key} {row}", words, (layout.LEFT, y), 42, fit=310, colour=colour, opacity=shown)
        for x, error in zip(_PLANTS, (nudge * self.plants.centred[:, row]).tolist(), strict=True):
            half = 20 + d.squared * (abs(error) * unit / 2 - 20)
            outline = Box(x - half, line, x + half, line - error * unit).outline()
            yield _at_tip(error, x, line, unit, colour, shown)
            yield Area("error", outline, colour=colour, tint=1 - 0.7 * d.squared, opacity=shown)
            yield Line("edge", outline, 3, colour=colour, opacity=shown)

    def _losses(self, d: Reading, row: int) -> Iterator[Shape]:
        """The mean of a row's squares. Its side is measured, and it is ruled in units of the first row's."""
        (line, unit), std = self._scale(d, row), float(self.plants.deviations[row])
        left, top, right, bottom = box = Box.centred((_SQUARES, line), std * unit, std * unit)
        colour, reach = _COLOURS[row], d.ruled * box.width
        yield Area("mean", box.outline(), colour=colour, tint=0.3)
        yield Line("edge", box.outline(), 3, colour=colour)
        for inset in np.arange(unit, box.width - 1, unit).tolist() if d.ruled else ():
            yield Line("rule", ((left + inset, top), (left + inset, top + reach)), 3, colour=colour)
            yield Line("rule", ((left, top + inset), (left + reach, top + inset)), 3, colour=colour)
        loss = Phrase("feature_scaling.squared", std=std, loss=std**2)
        yield Text(f"loss{row}", loss, (_SQUARES + 20, bottom + 60), 48, 0.5, colour=colour)
        yield Line("side", ((right + 12, bottom), (right + 12, top)), 7)
        yield from gauge(f"std{row}", Phrase("feature_scaling.spread"), Numeral(std), (right + 30, line + 12))


class LossBoard(Board):
    """The loss over both weights, always at true scale. Its dials are the arguments of `changed`."""

    def __init__(self, plants: Plants) -> None:
        super().__init__()
        self.plants, self.runs = plants, (tuned(plants.loss),)
        self.add_dials(minutes=0.0, scaled=0.0, related=0.0, step=0.0, rise=_RISE)
        self.derive("bearing", lambda d: 160 + 20 * d.scaled)
        self.derive("plants", lambda d: changed(plants, d.minutes, d.scaled, d.related))
        self.derive("reached", lambda d: landed(d.step))
        self.derive("bowl", lambda d: d.plants.loss)
        axes = Axes("axes", None, Phrase("feature_scaling.w2"), grid=False)
        # The levels stay, so a change of units only squeezes the same contours.
        put_level_bowl(self, _WIDE, self.window(plants, _WIDE), axes)
        self.put("names.rise", Text("rise", Phrase("feature_scaling.rise", rise=_RISE), (480, 180), 36))
        words = Phrase("feature_scaling.arrived", percent=100 - PERCENT)
        put_goal(self, lambda d: (1 - PERCENT / 100) * math.dist(START, d.bowl.centre), words)
        self.put("plot.level", _first_level)
        self.put("plot.run", _run, depth=BALL)
        self.put("names.w1", lambda d: [_name_axis("w1", d.plot_box)])
        step = Phrase("readout.step")
        self.put("names.progress", lambda d: gauge("step", step, Numeral(d.reached), (880, 98)), hidden=True)
        for name, draw in ("table", _table), ("ratio", _ratio), ("cap", _cap):
            self.put(f"facts.{name}", draw, hidden=True)

    @property
    def view(self) -> Viewport:
        return self.read("plot").view

    def window(self, plants: Plants, box: Box = MAP) -> Window:
        """Centred about half-way to the minimum, from the near end of the first valley."""
        (x, y), floor = plants.loss.centre, self.plants.loss.w
        return Window.centred(between((0, floor), (x, y), 0.55), 1.55 * x, 3 * floor).with_equal_scales(box)

    def trace_parabolas(self) -> Iterator[Move]:
        """The loss against the nudge to each weight."""
        squares = (self.plants.deviations**2).tolist()
        axes = Axes("axes", None, Phrase("readout.loss"), grid=False)
        self.add_plot(
            "slices", MAP, Window(-2.2, 2.2, -0.06 * squares[1], 1.4 * squares[1]), axes, hidden=True
        )

        def curves(_: Reading, share: float) -> Iterator[Shape]:
            for row, (square, colour) in enumerate(zip(squares, _COLOURS, strict=True)):
                nudges = 1 + share * np.linspace(-3.2, 1.2, 121)
                yield Line("curve", np.column_stack([nudges, square * nudges**2]), colour=colour)
                yield Dot("seen", (1, square), 24, colour=colour)
                at, align = ((1.4, 0.24 * squares[1]), 0.5) if row == 0 else ((0.88, square), 1)
                yield Text(f"name{row}", Phrase(f"feature_scaling.w{row + 1}"), at, 38, align, colour=colour)

        yield from (self.fade_in("slices"), self.reveal("nudge", _name_axis("nudge_axis", MAP)))
        yield grow(self, "slices.curves", curves, 3)

    def differentiate(self, times: int) -> Move:
        """A row of the working: each weight's loss (0), its slope (1) or its curvature (2)."""
        name, y = (
            ("readout.loss", "feature_scaling.slope", "feature_scaling.curvature")[times],
            370 + 90 * times,
        )
        squares = ((2 if times else 1) * self.plants.deviations**2).round(6).tolist()
        key = ("feature_scaling.quadratic", "feature_scaling.linear", "")[times]
        cells = _row(name, y, [Phrase(key, times=n) if key else Numeral(n) for n in squares])
        return self.reveal(f"working.row{times}", (*cells, *(() if times else _heads(270))))

    def state_the_law(self) -> Iterator[Move]:
        curvature, std = Phrase("feature_scaling.curvature"), Phrase("feature_scaling.spread")
        law = Maths("{curvature} = 2 times {std}^2", curvature=curvature, std=std)
        words, at = Phrase("feature_scaling.once_centred"), (_RESULT.centre[0], _RESULT.top - 24)
        yield self.reveal("working.condition", Text("words", words, at, 46, 0.5))
        yield box_result(self, "working.law", law, _RESULT)

    def draw_slices(self) -> Move:
        return grow(self, "plot.note_slices", partial(extreme_slices, "feature_scaling.slice", 1.8, -1), 3.2)

    def mark_steps(self) -> Move:
        words = Phrase("feature_scaling.steps", steps=about(steps_needed(self.read().bowl)))
        steps = Text("steps", words, (_LEFT, 810), 62, colour="ball", fit=650)
        return self.reveal(
            "facts.steps", (steps, Text("rate", Phrase("feature_scaling.tuned"), (_LEFT, 866)))
        )

    def mark_one_step(self) -> Move:
        words = Phrase("feature_scaling.one_step", lr=tuned(self.read().bowl).lr)
        return self.reveal("facts.steps", Text("steps", words, (_LEFT, 810), 62, colour="ball", fit=650))

    def name_line(self) -> Move:
        at, words = between(START, self.read().bowl.centre, 0.55), Phrase("feature_scaling.line")
        return self.reveal("plot.note_line", Text("name", words, at, 42, 0.5, offset=(0, 70), colour="curve"))

    def open_lens(self) -> Move:
        """The valley in minutes, stretched until its contours and the zigzag can be seen."""
        bowl, whole, box = self.read().bowl, self.dials["plot"], Box(MAP.left + 110, 290, MAP.right - 30, 500)
        left, right = self.view.to_data(np.array([(box.left, 0), (box.right, 0)]))[:, 0].tolist()
        half = whole.height / MAP.height * box.height / 60 / 2
        window = Window(left, right, bowl.w - half, bowl.w + half)
        self.add_plot("lens", box, window, Axes("axes", grid=False), hidden=True)
        words, kept = Phrase("feature_scaling.lens", times=60), 1 - best_rate(bowl) * bowl.curvatures[0]

        def zigzag(d: Reading) -> Iterator[Shape]:
            shares = kept ** np.linspace(0, d.step, 40)
            low, high = (np.column_stack([1 - shares, 1 + side * shares]) * bowl.centre for side in (-1, 1))
            yield Area("zigzag", np.vstack([low, high[::-1], low[0]]), colour="ball", opacity=0.6)
            yield Ball("ball", point(low[-1]), 26, colour="ball")

        self.put("lens.ground", EvenContours(bowl, 0, _RISE, 12).shapes(window), depth=BACK - 1)
        self.put("lens.name", Text("name", words, (left, window.top), 38, offset=(0, -24), fit=box.width))
        self.put("lens.run", zigzag)
        return self.fade_in("lens")

    def mark_best(self) -> Move:
        """How sun's best weight makes up for its smaller numbers."""
        words = Phrase("feature_scaling.grown", was=self.plants.loss.w, times=self.plants.deviations[1])
        best = Text("best", words, self.read().bowl.centre, 42, 0.6, offset=(0, -50), halo=True)
        return self.reveal("plot.note_best", best)

    def show_scatter(self) -> Move:
        """Each plant's two features, over the condition number that they give."""
        axes, box = Axes("axes", _NAMES[0], _NAMES[1], grid=False), Box(1260, 200, 1740, 680)
        self.add_plot("scatter", box, Window(-2.2, 2.2, -2.2, 2.2), axes, hidden=True)
        self.put("scatter.plants", lambda d: [Dots("plants", d.plants.centred, 28)])

        def relation(d: Reading) -> Iterator[Shape]:
            words = Phrase("feature_scaling.trend" if d.related else "feature_scaling.no_trend")
            yield Text("words", words, (box.centre[0], 800), 44, 0.5, fit=660)
            ratio = Maths("kappa ="), _short(d.bowl.condition_number)
            yield from side_by_side(ratio, (box.centre[0], 880), 0.5, size=56)

        self.put("relation", relation, hidden=True)
        return self.fade_in("scatter", "relation")

    def relate(self, share: float, seconds: float) -> Move:
        """Correlate the features. The map moves down, to keep the first zigzag in view."""
        window = self.window(changed(self.plants, scaled=1))
        drop = 0.19 * share * window.height
        lower = replace(window, bottom=window.bottom - drop, top=window.top - drop)
        return self.to(seconds, related=share, plot=lower)

    def show_summary(self) -> Iterator[Move]:
        """What the plants cost in each unit, and what related features would."""
        rows: list[tuple[Content, ...]] = [
            (Phrase("feature_scaling.all_centred"), Maths("kappa"), Phrase("feature_scaling.steps_head"))
        ]
        cases = {"in_minutes": (1, 0), "in_hours": (0, 0), "standardised": (0, 1), "if_related": (0, 1, 1)}
        for key, dials in cases.items():
            bowl = changed(self.plants, *dials).loss
            steps = steps_needed(bowl)
            count = Numeral(steps) if steps < 10 else Phrase("feature_scaling.about", steps=about(steps))
            rows.append((Phrase(f"feature_scaling.{key}"), Numeral(round(bowl.condition_number)), count))
        yield self.reveal(
            "summary.rule", Line("rule", ((_LEFT, 252), (layout.RIGHT, 252)), 2, colour="muted")
        )
        for index, (name, ratio, cost) in enumerate(rows):
            y = 230 + 80 * index
            cells = Text("name", name, (_LEFT, y), fit=260), Text("ratio", ratio, (1490, y), align=0.5)
            last = Text("steps", cost, (layout.RIGHT, y), align=1, fit=260, colour="ball")
            yield self.reveal(f"summary.row{index}", (*cells, last))


def _both_rows(draw: Callable[[Reading, int], Iterator[Shape]], d: Reading) -> Iterator[Shape]:
    yield from (*draw(d, 0), *draw(d, 1))


def _column(d: Reading) -> Iterator[Shape]:
    x = float(np.interp(d.plant, range(len(_PLANTS)), _PLANTS))
    yield Line("column", Box(x - 76, 136, x + 76, 910).outline(), 3)


def _at_tip(value: float, x: float, zero: float, unit: float, colour: str, opacity: float) -> Text:
    at = x, zero - value * unit + (-12 if value >= 0 else 38)
    return Text(
        f"value {x} {zero}", Numeral(round(value, 1) + 0.0), at, 38, 0.5, colour=colour, opacity=opacity
    )


def _name_axis(key: str, box: Box) -> Text:
    return Text("name", Phrase(f"feature_scaling.{key}"), (box.centre[0], 918), 36, 0.5)


def _first_level(d: Reading) -> Iterator[Shape]:
    """The start's contour, which takes over as the others become too close to draw."""
    ring = round_contour(d.bowl.hessian(), d.bowl.centre, START, np.linspace(0, 1, 181))
    yield Line("level", ring, 4, colour="curve", opacity=d.minutes)


def _run(d: Reading) -> Iterator[Shape]:
    if d.step <= _MOST_DRAWN:
        yield from descent(tuned(d.bowl), d.step, d)
        return
    # By now the zigzag is finer than a line, and the factors give the ball's place at once.
    factors = 1 - best_rate(d.bowl) * np.diag(d.bowl.hessian())
    at = point(d.bowl.centre * (1 - factors ** round(d.step)))
    yield from (Line("path", (START, at), 6, colour="ball"), Ball("ball", at, 26, colour="ball"))


def _heads(y: float) -> Iterator[Shape]:
    yield Line("rule", ((_LEFT, 302), (layout.RIGHT, 302)), 2, colour="muted")
    for x, name, colour in zip(_COLUMNS, _NAMES, _COLOURS, strict=True):
        yield Text(f"name {x}", name, (x, y), align=0.5, colour=colour)


def _row(key: str, y: float, cells: Sequence[Content]) -> Iterator[Shape]:
    yield Text(key, Phrase(key), (_LEFT, y), 44)
    for x, cell, colour in zip(_COLUMNS, cells, _COLOURS, strict=True):
        yield Text(f"{key} {x}", cell, (x, y), 44, 0.5, fit=230, colour=colour)


def _table(d: Reading) -> Iterator[Shape]:
    yield from _heads(230)
    # Between two units, a feature has neither.
    units = ("unit1", 0, True), ("hours", 1, d.minutes == 0), ("unit2", 1, d.minutes == 1)
    for key, row, holds in units if not d.scaled else ():
        words = Phrase(f"feature_scaling.{key}")
        yield Text(key, words, (_COLUMNS[row], 280), align=0.5, opacity=float(holds))
    deviations = d.plants.deviations.tolist()
    yield from _row("feature_scaling.spread", 360, [_short(std) for std in deviations])
    yield from _row("feature_scaling.curvature", 435, [_short(2 * std**2) for std in deviations])


def _ratio(d: Reading) -> Iterator[Shape]:
    return worked_ratio(d.bowl, (_LEFT, 540), 50)


def _cap(d: Reading) -> Iterator[Shape]:
    steep, cap = _short(d.bowl.curvatures[1]), Numeral(d.bowl.largest_rate, 3)
    equals = Maths("=" if math.isclose(float(f"{cap.value:.2g}"), cap.value) else "approx")
    return side_by_side((Maths("eta < 2 med slash"), steep, equals, cap), (_LEFT, 660), size=50, colour="rim")


def _short(value: float) -> Numeral:
    return Numeral(float(f"{value:.3g}"), 3)
