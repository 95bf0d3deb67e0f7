"""Two features as bars whose squares are the loss, and that loss's contours as the units change."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial

import numpy as np

from gd_core import Trace, descend
from gd_core.data import LeastSquares
from gd_core.frames import landed, round_contour
from gd_core.frames.shapes import Area, Arrow, Axes, Ball, Dot, Dots, Line, Shape, Text, between, ramp
from gd_core.frames.text import Content, Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Viewport, Window, point
from gd_core.valleys import best_rate
from gd_video import Board
from gd_video.picture import (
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
#: How many steps are magnified.
OPENING = 12
#: Of the features that rise together.
CORRELATION = 0.9
MAP = Box(150, 200, 1080, 830)

_WIDE = MAP._replace(right=1790)
_LEFT, _COLUMNS = 1190, (1530, 1750)
_MOST_DRAWN, _RISE = 200, 10
_INSET = Box(290, 330, 1040, 500)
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
def changed(plants: Plants, minutes: float = 0, scaled: float = 0, correlation: float = 0) -> Plants:
    """With the sun in minutes, or standardised, or a share of the way. Water may be mixed into the sun."""
    now = Plants(plants.x * (1, 60**minutes) / plants.deviations**scaled, plants.y)
    x = now.x @ np.array([(1, correlation), (0, math.sqrt(1 - correlation**2))])
    return Plants(x, x @ now.loss.centre) if correlation else now


def steps_needed(bowl: LeastSquares) -> int:
    """At the best rate, each step keeps the same share of the distance in both directions."""
    kept = (bowl.condition_number - 1) / (bowl.condition_number + 1)
    return math.ceil(math.log(1 - PERCENT / 100) / math.log(max(kept, 1e-9)))


@lru_cache(maxsize=2)
def tuned(bowl: LeastSquares) -> Trace:
    """The run at the best rate, or the opening of a very long one."""
    return descend(bowl, START, best_rate(bowl), min(steps_needed(bowl), _MOST_DRAWN))


def count(steps: int) -> Content:
    return Numeral(steps) if steps < 10 else Phrase("feature_scaling.about", steps=about(steps))


def name_rule(board: Board, box: Box, at: tuple[float, float]) -> Iterator[Move]:
    mean, std = Phrase("feature_scaling.mean"), Phrase("feature_scaling.spread")
    yield board.reveal("rule.term", Text("term", Term("feature_scaling.standardisation"), at, 46, 0.5))
    yield box_result(board, "rule.box", Maths("x <- (x - {mean}) med slash {std}", mean=mean, std=std), box)


class BarBoard(Board):
    """A bar for each feature of each plant. Nudging a weight makes errors of the same lengths."""

    def __init__(self, plants: Plants) -> None:
        super().__init__()
        self.plants, self._unit = plants, 390 / float(plants.x.max())
        self.sunniest = int(plants.x[:, 1].argmax())
        shares = "grown", "centred", "banded", "nudge0", "nudge1", "squared", "sided", "ruled", "scaled"
        self.add_dials(**dict.fromkeys(shares, 0.0), closer=0.0, plant=0.0)
        later = self._bands, self._spreads, self._divisors, self._means, self._losses
        for draw in (*later, self._rows, self._bars, self._errors):
            self.put(f"data.{draw.__name__[1:]}", partial(_both_rows, draw), hidden=draw in later)
        self.put("data.growth", self._growth)
        self.put("data.column", _column, hidden=True)
        self.put("data.prediction", self._prediction, hidden=True)
        bracket = Line("bracket", ((1480, 290), (1500, 290), (1500, 880), (1480, 880)), 3)
        self.put("data.term", (bracket, Text("term", Term("feature_scaling.term"), (1530, 600), 46, fit=310)))
        head = Text("head", Phrase("feature_scaling.mean_square"), (_SQUARES, 286), 42, 0.5, colour="curve")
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
        yield Text(f"name{row}", _NAMES[row], (layout.LEFT, line - 12), 46, opacity=shown)
        yield Text(f"unit{row}", unit, (layout.LEFT, line + 36), opacity=shown * (1 - d.scaled))

    def _bars(self, d: Reading, row: int) -> Iterator[Shape]:
        (_, unit), (zero, values) = self._scale(d, row), self._values(d, row)
        shown = 1 - ramp(d[f"nudge{row}"], 0, 0.15)
        for x, value in zip(_PLANTS, values, strict=True):
            bar = Box(x - 20, zero, x + 20, zero - value * unit)
            yield Area("bar", bar.outline(), colour="muted", opacity=(0.2 + 0.55 * shown) * (1 - d.squared))
            yield _at_tip(value, x, zero, unit, "ink", shown)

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
        yield from side_by_side(wrong, (1520, 770), size=58, colour="curve")

    def _growth(self, d: Reading) -> Iterator[Shape]:
        yield Text("name", Phrase("feature_scaling.growth"), (layout.LEFT, 230), 46, fit=330)
        yield Text("data", Phrase("feature_scaling.data"), (layout.LEFT, 176), 36)
        values = self.plants.y - d.centred * self.plants.y.mean()
        for index, (x, value) in enumerate(zip(_PLANTS, values.tolist(), strict=True), 1):
            plant = Phrase("feature_scaling.plant", index=index)
            yield Text(f"plant{index}", plant, (x, 176), 36, 0.5)
            yield Text(f"value{index}", Numeral(value, decimals=1), (x, 230), 38, 0.5)

    def _means(self, d: Reading, row: int) -> Iterator[Shape]:
        (line, _), mean = self._scale(d, row), float(self.plants.x[:, row].mean())
        yield Line("mean", tuple((x, line) for x in _ROW_ENDS), 3, dashed=True)
        yield from _mean(mean, d.centred, line + 12)
        if row == 0:
            yield from _mean(float(self.plants.y.mean()), d.centred, 230)

    def _bands(self, d: Reading, row: int) -> Iterator[Shape]:
        (line, unit), std = self._scale(d, row), float(self.plants.deviations[row] ** (1 - d.scaled))
        reach = d.banded * std * unit
        band = Box(_ROW_ENDS[0], line - reach, _ROW_ENDS[1], line + reach)
        yield Area("band", band.outline(), colour="muted", opacity=0.14)
        yield Arrow("reach", (band.right - 10, line), (band.right - 10, band.top), 4)

    def _spreads(self, d: Reading, row: int) -> Iterator[Shape]:
        line, _ = self._scale(d, row)
        yield Text(f"spread{row}", Phrase("feature_scaling.typical"), (1490, line), fit=350)

    def _divisors(self, d: Reading, row: int) -> Iterator[Shape]:
        (line, _), std = self._scale(d, row), float(self.plants.deviations[row])
        now = Numeral(std ** (1 - d.scaled), 2)
        yield Text(f"by{row}", Phrase(f"feature_scaling.by{row + 1}", std=std), (1490, line - 20), 50)
        yield from gauge(f"std{row}", Phrase("feature_scaling.std_now"), now, (1490, line + 40))

    def _errors(self, d: Reading, row: int) -> Iterator[Shape]:
        (line, unit), nudge = self._scale(d, row), d[f"nudge{row}"]
        shown = ramp(nudge, 0.15, 0.3)
        for key, y in (f"nudged{row + 1}", line - 12), ("errors", line + 36):
            words = Phrase(f"feature_scaling.{key}")
            yield Text(f"{key} {row}", words, (layout.LEFT, y), 42, fit=310, colour="curve", opacity=shown)
        for x, error in zip(_PLANTS, (nudge * self.plants.centred[:, row]).tolist(), strict=True):
            half = 20 + d.squared * (abs(error) * unit / 2 - 20)
            outline = Box(x - half, line, x + half, line - error * unit).outline()
            yield _at_tip(error, x, line, unit, "curve", shown)
            yield Area("error", outline, colour="curve", tint=1 - 0.7 * d.squared, opacity=shown)
            yield Line("edge", outline, 3, colour="curve", opacity=shown)

    def _losses(self, d: Reading, row: int) -> Iterator[Shape]:
        """The mean of a row's squares. Its side is measured, and it is ruled in units of the first row's."""
        (line, unit), std = self._scale(d, row), float(self.plants.deviations[row])
        left, top, right, bottom = box = Box.centred((_SQUARES, line), std * unit, std * unit)
        yield Area("mean", box.outline(), colour="curve", tint=0.3)
        yield Line("edge", box.outline(), 3, colour="curve")
        for inset in np.arange(unit, box.width - 1, unit).tolist() if d.ruled else ():
            reach = d.ruled * box.width
            yield Line("rule", ((left + inset, top), (left + inset, top + reach)), 3, colour="curve")
            yield Line("rule", ((left, top + inset), (left + reach, top + inset)), 3, colour="curve")
        loss = Phrase("label.loss", loss=std**2)
        yield Text(f"loss{row}", loss, (_SQUARES, bottom + 54), 48, 0.5, colour="curve")
        if d.sided:
            yield Line("side", ((right + 12, bottom), (right + 12, bottom - d.sided * box.height)), 8)
            yield from gauge(
                f"std{row}", Phrase("feature_scaling.spread"), Numeral(std), (right + 30, line + 12)
            )


class LossBoard(Board):
    """The loss over both weights, always at true scale. Its dials are the arguments of `changed`."""

    def __init__(self, plants: Plants) -> None:
        super().__init__()
        self.plants, self.runs = plants, (tuned(plants.loss),)
        self.add_dials(minutes=0.0, scaled=0.0, correlation=0.0, step=0.0, rise=_RISE)
        self.derive("bearing", lambda d: 160 + 20 * d.scaled)
        self.derive("plants", lambda d: changed(plants, d.minutes, d.scaled, d.correlation))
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
        self.put("names.progress", _progress, hidden=True)
        for name, draw in ("table", _table), ("ratio", _ratio), ("cap", _cap):
            self.put(f"facts.{name}", draw, hidden=True)
        axes = Axes("axes", *_NAMES, grid=False)
        self.add_plot("scatter", Box(1290, 380, 1740, 830), Window(-1.9, 1.9, -1.9, 1.9), axes, hidden=True)
        self.put("scatter.plants", lambda d: [Dots("plants", d.plants.centred, 24)])

    @property
    def view(self) -> Viewport:
        return self.read("plot").view

    def window(self, plants: Plants, box: Box = MAP) -> Window:
        """Centred about half-way to the minimum, from the near end of the first valley."""
        (x, y), floor = plants.loss.centre, self.plants.loss.w
        return Window.centred(between((0, floor), (x, y), 0.55), 1.55 * x, 3 * floor).with_equal_scales(box)

    def overview(self, bowl: LeastSquares) -> Window:
        """It holds the whole of the lowest contour of a diagonal valley."""
        length = 2 * math.sqrt(2 * _RISE / bowl.curvatures[0])
        return Window.centred(bowl.centre, length, 0.8 * length).with_equal_scales(MAP)

    def trace_parabolas(self) -> Iterator[Move]:
        """The loss against the nudge to each weight."""
        squares = (self.plants.deviations**2).tolist()
        axes = Axes("axes", None, Phrase("readout.loss"), grid=False)
        self.add_plot(
            "slices", MAP, Window(-2.2, 2.2, -0.06 * squares[1], 1.4 * squares[1]), axes, hidden=True
        )

        def curves(_: Reading, share: float) -> Iterator[Shape]:
            for row, (square, colour) in enumerate(zip(squares, (GENTLE, STEEP), strict=True)):
                nudges = 1 + share * np.linspace(-3.2, 1.2, 121)
                yield Line("curve", np.column_stack([nudges, square * nudges**2]), colour=colour)
                yield Dot("seen", (1, square), 24, colour=colour)
                words = Phrase(f"feature_scaling.curve{row + 1}", square=square)
                at, align = ((1.4, 0.24 * squares[1]), 0.5) if row == 0 else ((0.88, square), 1)
                yield Text(f"name{row}", words, at, 38, align, colour=colour)

        yield from (self.fade_in("slices"), self.reveal("nudge", _name_axis("nudge_axis", MAP)))
        yield grow(self, "slices.curves", curves, 3)

    def play_down(self, *facts: str) -> Move:
        return self.fade_in(*(f"facts.{name}" for name in facts), opacity=0.35)

    def draw_slices(self) -> Move:
        return grow(self, "plot.note_slices", partial(extreme_slices, "feature_scaling.slice", 1.8, -1), 3.2)

    def mark_steps(self) -> Move:
        words = Phrase("feature_scaling.steps", steps=about(steps_needed(self.read().bowl)))
        steps = Text("steps", words, (_LEFT, 810), 62, colour="ball", fit=650)
        return self.reveal(
            "facts.steps", (steps, Text("rate", Phrase("feature_scaling.tuned"), (_LEFT, 866)))
        )

    def mark_streak(self) -> Move:
        at, lines = (self.plants.loss.b / 2, 0), (("streak", 70), ("walls", 120))
        texts = (
            Text(key, Phrase(f"feature_scaling.{key}"), at, align=0.5, offset=(0, y)) for key, y in lines
        )
        return self.reveal("plot.note_streak", texts)

    def magnify(self) -> Move:
        """The opening steps, stretched to fill a frame."""
        points, inner = tuned(self.read().bowl).points[: OPENING + 1], _INSET.grown(-24)
        places = points / points.max(axis=0) * (inner.width, -inner.height) + (inner.left, inner.bottom)
        start, middle = point(self.view.to_page(START)), _INSET.centre[0]
        title = Phrase("feature_scaling.magnified", steps=OPENING)
        gain = Phrase("feature_scaling.gain", gain=float(f"{points[-1, 0]:.2g}"), best=self.plants.loss.b)

        def draw(d: Reading) -> Iterator[Shape]:
            yield Line("frame", _INSET.outline(), 3)
            yield Line("leader", ((start[0], start[1] - 24), (_INSET.left, _INSET.bottom)), 3)
            yield Text("title", title, (middle, _INSET.top - 22), align=0.5, fit=_INSET.width)
            yield Line("path", places[: d.reached + 1], 4, colour="ball")
            yield Dots("visited", places[: d.reached + 1], 14, colour="ball")
            if d.reached >= OPENING:
                yield Text("gain", gain, (middle, _INSET.bottom + 48), align=0.5, colour="ball", fit=700)

        return self.reveal("names.inset", draw)

    def mark_growth(self) -> Move:
        """How sun's best weight has moved from where it was in hours."""
        was, now = self.plants.loss.centre, self.read().bowl.centre
        words = Phrase("feature_scaling.grown", was=was[1], std=self.plants.deviations[1], now=now[1])
        label = Text("words", words, was, 42, 0.6, offset=(0, 60), halo=True)
        shapes = Arrow("grown", was, now, 4, 16), Dot("was", was, 14), label
        return self.reveal("plot.note_grown", shapes)

    def show_correlation(self) -> Iterator[Move]:
        def draw(d: Reading) -> Iterator[Shape]:
            parts = Phrase("feature_scaling.correlation"), Numeral(d.correlation, decimals=2)
            yield from side_by_side(parts, (1515, 220), 0.5, size=50)
            yield Text("scale", Phrase("feature_scaling.correlation_scale"), (1515, 276), align=0.5)

        yield from (self.fade_in("scatter"), self.reveal("facts.related", draw))

    def mind_the_bias(self) -> Move:
        """What a trained bias costs if the features are divided but not centred, and when it may go."""
        columns = np.column_stack([self.plants.x / self.plants.deviations, np.ones(len(self.plants.x))])
        ratio = about(float(np.linalg.cond(columns)) ** 2)
        lines = (Phrase("feature_scaling.uncentred", ratio=ratio), 844), (Phrase("feature_scaling.bias"), 896)
        return self.reveal("bias", (Text(f"at{y}", words, (1496, y), 38, 0.5, fit=690) for words, y in lines))

    def show_summary(self) -> Iterator[Move]:
        """What the same plants cost in each unit, and what correlated ones would."""
        stages: dict[str, dict[str, float]] = {
            "in_minutes": {"minutes": 1},
            "in_hours": {},
            "standardised": {"scaled": 1},
            "if_correlated": {"scaled": 1, "correlation": CORRELATION},
        }
        rows: list[tuple[Content, ...]] = [
            (Maths('""'), Maths("kappa"), Phrase("feature_scaling.steps_head"))
        ]
        for key, change in stages.items():
            bowl = changed(self.plants, **change).loss
            ratio = Numeral(round(bowl.condition_number))
            rows.append((Phrase(f"feature_scaling.{key}"), ratio, count(steps_needed(bowl))))
        for index, (name, ratio_cell, steps) in enumerate(rows):
            y = 230 + 76 * index
            cells = Text("name", name, (1150, y), fit=260), Text("ratio", ratio_cell, (1490, y), align=0.5)
            last = Text("steps", steps, (layout.RIGHT, y), align=1, fit=260, colour="ball")
            yield self.reveal(f"summary.row{index}", (*cells, last))


def _both_rows(draw: Callable[[Reading, int], Iterator[Shape]], d: Reading) -> Iterator[Shape]:
    yield from (*draw(d, 0), *draw(d, 1))


def _column(d: Reading) -> Iterator[Shape]:
    x = float(np.interp(d.plant, range(len(_PLANTS)), _PLANTS))
    yield Line("column", Box(x - 76, 136, x + 76, 910).outline(), 3)


def _mean(mean: float, centred: float, y: float) -> Iterator[Shape]:
    yield from gauge(f"mean {y}", Phrase("feature_scaling.mean"), Numeral((1 - centred) * mean, 2), (1490, y))
    was = Phrase("feature_scaling.was", mean=mean)
    yield Text(f"was {y}", was, (1680, y), fit=160, opacity=ramp(centred, 0.9, 1))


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


def _progress(d: Reading) -> Iterator[Shape]:
    yield from gauge("rate", Phrase("feature_scaling.best_rate"), Numeral(best_rate(d.bowl), 3), (580, 98))
    yield from gauge("step", Phrase("readout.step"), Numeral(d.reached), (1010, 98))


def _table(d: Reading) -> Iterator[Shape]:
    yield Text("std", Phrase("feature_scaling.spread"), (_LEFT, 360), 44)
    yield Text("curvature", Phrase("feature_scaling.curvature"), (_LEFT, 435), 44)
    yield Line("rule", ((_LEFT, 302), (layout.RIGHT, 302)), 2, colour="muted")
    # Between two units, a feature has neither.
    units = {"unit1": (0, not d.scaled), "hours": (1, not d.scaled and not d.minutes)}
    for key, (row, holds) in {**units, "unit2": (1, not d.scaled and d.minutes == 1)}.items():
        words = Phrase(f"feature_scaling.{key}")
        yield Text(key, words, (_COLUMNS[row], 280), align=0.5, opacity=float(holds))
    for row, (x, std) in enumerate(zip(_COLUMNS, d.plants.deviations.tolist(), strict=True)):
        yield Text(f"name{row}", _NAMES[row], (x, 230), align=0.5)
        yield Text(f"std{row}", _short(std), (x, 360), 44, 0.5)
        yield Text(f"curvature{row}", _short(2 * std**2), (x, 435), 44, 0.5, colour=(GENTLE, STEEP)[row])


def _ratio(d: Reading) -> Iterator[Shape]:
    yield Text("name", Phrase("feature_scaling.kappa"), (_LEFT, 530))
    yield from worked_ratio(d.bowl, (_LEFT, 592), 50)


def _cap(d: Reading) -> Iterator[Shape]:
    steep, cap = _short(d.bowl.curvatures[1]), Numeral(d.bowl.largest_rate, 3)
    equals = Maths("=" if math.isclose(float(f"{cap.value:.2g}"), cap.value) else "approx")
    return side_by_side((Maths("eta < 2 med slash"), steep, equals, cap), (_LEFT, 696), size=46, colour="rim")


def _short(value: float) -> Numeral:
    return Numeral(float(f"{value:.3g}"), 3)
