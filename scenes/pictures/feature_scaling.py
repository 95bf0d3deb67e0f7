"""Two features, and their loss, whose contours change shape as the features are standardised."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import astuple, dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gd_core import Trace, descend
from gd_core.data import LeastSquares
from gd_core.frames.shapes import SMALL, Area, Axes, Ball, Dot, Dots, Line, Shape, Text, between, ease
from gd_core.frames.text import Maths, Numeral, Phrase, Term
from gd_core.geometry import (
    Array,
    Box,
    Glide,
    Point,
    Viewport,
    Window,
    joined,
    linear_ticks,
    point,
    round_step,
)
from gd_core.valleys import best_rate
from gd_video import Board, ContourBoard
from gd_video.picture import BACK, BALL, NOTES, TRAIL, Gauge, Move, Reading, extent, gauge, layout, rings

# A run has arrived when its loss is within this share of the least.
NEAR_ENOUGH = 0.01
_MOST_STEPS = 1_000_000


@dataclass(frozen=True, eq=False)
class Features:
    """`x` has a column for each of the two features."""

    x: Array
    y: Array

    @property
    def means(self) -> Array:
        means: Array = self.x.mean(axis=0)
        return means

    @property
    def deviations(self) -> Array:
        deviations: Array = self.x.std(axis=0)
        return deviations

    @cached_property
    def loss(self) -> LeastSquares:
        """The mean squared error in (w₁, w₂), with b held at its best value."""
        best = np.linalg.lstsq(self.x - self.means, self.y - self.y.mean())[0]
        b, text = self.y.mean() - self.means @ best, "mean((b + w_1 x_1 + w_2 x_2 − y)^2)"
        first, second = self.x.T
        return LeastSquares.of(first, second, self.y - b, variables=("w_1", "w_2"), name="L", text=text)

    def fair_start(self, off: float) -> Array:
        """Weights with w₁ this far from its best, whose errors average 0.

        Only from such weights can a standardised model, with its own best b, make the same predictions.
        """
        start: Array = self.loss.centre + off * np.array([1, -self.means[0] / self.means[1]])
        return start

    def standardised(self, centred: float = 1, scaled: float = 1) -> "Features":
        """With shares below 1, part of the way there."""
        return replace(self, x=(self.x - centred * self.means) / self.deviations**scaled)

    @property
    def correlation(self) -> float:
        return float(self.standardised().x.prod(axis=1).mean())

    def correlated(self, correlation: float) -> "Features":
        """Mix some of the first standardised feature into the second. The best fit and its errors stay."""
        first, second = self.x.T
        own = second - self.correlation * first
        x = np.column_stack([first, correlation * first + math.sqrt(1 - correlation**2) * own / own.std()])
        return Features(x, self.y + (x - self.x) @ self.loss.centre)


def independent_features(
    rows: int, *, means: Point, deviations: Point, weights: Point, noise: float = 0.5, seed: int = 0
) -> Features:
    """Two features drawn independently, then given exactly these means and standard deviations."""
    generator = np.random.default_rng(seed)
    drawn = Features(generator.uniform(size=(rows, 2)), np.zeros(rows)).standardised()
    x = drawn.x * deviations + means
    return Features(x, 1 + x @ weights + generator.normal(0, noise, rows))


def descend_until_near(bowl: LeastSquares, start: ArrayLike) -> Trace:
    """Plain descent at its best rate, up to the step that is near enough."""
    run = descend(bowl, start, best_rate(bowl), 100)
    while not (near := np.flatnonzero(_is_near(run.losses, bowl))).size:
        if run.stopped_early or run.steps == _MOST_STEPS:
            return run
        run = run.continued(min(math.ceil(1.3 * run.steps), _MOST_STEPS))
    return run.continued(int(near[0]))


def has_arrived(run: Trace, bowl: LeastSquares) -> bool:
    return bool(_is_near(run.losses[-1:], bowl).all())


def _is_near(losses: Array, bowl: LeastSquares) -> NDArray[np.bool_]:
    return losses <= (1 + NEAR_ENOUGH) * bowl.loss


def rounded(value: float) -> float:
    return float(f"{value:.3g}")


_MAP = Box(186, 200, 1106, 862)
_COMPARED = Box(186, 320, 906, 838), Box(1076, 320, 1796, 838)
# The two strips lie along a box's top and bottom.
STRIPS_ALONE, STRIPS_ASIDE = Box(200, 480, 1720, 780), Box(layout.PANEL.left, 660, layout.RIGHT, 840)
# Ellipses much thinner than this pass for stripes.
_DRAWN_ELONGATION = 8
# So many steps of a zigzag are drawn one by one. The rest would merge.
_LEGIBLE_STEPS = 60


def _follow_features(board: Board | ContourBoard, raw: Features) -> None:
    """Derive the dial `features` from the dials `centred`, `scaled` and `correlation`."""

    # The same object for the same dials, so that the layers that read it are not redrawn.
    @lru_cache(maxsize=1)
    def features(centred: float, scaled: float, correlation: float) -> Features:
        now = raw.standardised(centred, scaled)
        return now if math.isclose(correlation, raw.correlation) else now.correlated(correlation)

    board.add_dials(centred=0.0, scaled=0.0, correlation=raw.correlation)
    board.derive("features", lambda d: features(d.centred, d.scaled, d.correlation))


class LossBoard(ContourBoard):
    """A run on the contours. `start` is in raw units: as they change, the ball keeps its predictions."""

    def __init__(self, run: Trace, raw: Features, start: Array) -> None:
        self.raw, self.start = raw, start
        self.magnification = round_step(max(raw.loss.elongation / _DRAWN_ELONGATION, 1))
        super().__init__(run, window=astuple(self.window(0, 1))[:4], box=_MAP, readouts=False)

    def compose(self) -> None:
        _follow_features(self, self.raw)
        rise = (self.run.losses[0] - self.raw.loss.loss) / 16
        self.put("plot.ground", lambda d: rings(d.features.loss, d.view, rise), depth=BACK)
        self.put("plot.axes", Axes("axes", Maths("w_1"), Maths("w_2"), grid=False), depth=BACK + 1)
        self.put_run("plot", 0, ball=self._ball)
        self.put("plot.trail0", self._trail, depth=TRAIL)
        self.put("plot.minimum", lambda d: [Dot("minimum", d.features.loss.centre, 28, "plus")], depth=TRAIL)
        self.put("stretch", self._stretch, hidden=True)
        self.put("progress", self._progress, hidden=True)
        self.hide("plot")

    def window(self, scaled: float, stretched: float) -> Window:
        """Round the start and the minimum. Its scales are equal when `stretched` is 0."""
        ends = np.array([self.start, self.raw.loss.centre]) * self.raw.deviations**scaled
        aspect = _MAP.height / _MAP.width / self.magnification**stretched
        across, up = np.ptp(ends, axis=0).tolist()
        width = 1.9 * max(across, up / aspect)
        return Window.centred(point(0.35 * ends[0] + 0.65 * ends[1]), width, width * aspect)

    def glide(self, window: Callable[[float], Window], seconds: float) -> Move:
        """Pass through the windows from `window(0)` to `window(1)`, and keep the last."""
        first, last = window(0), window(1)
        self.keep_window(last)

        def on_the_way(progress: float) -> Window:
            share = ease(progress)
            return replace(window(share), glide=Glide(first, last, share) if 0 < share < 1 else None)

        return self.to(seconds, plot=on_the_way)

    def show_curvatures(self) -> Move:
        def curvature(name: str, index: int) -> Gauge:
            label = Phrase(f"feature_scaling.{name}")
            return Gauge(label, lambda d: Numeral(rounded(d.features.loss.curvatures[index]), 3), "rim")

        return self.panel.show_gauges("curvatures", curvature("across", 1), curvature("along", 0))

    def show_ratio(self) -> Move:
        label = Phrase("feature_scaling.kappa")
        ratio = Gauge(label, lambda d: Numeral(rounded(d.features.loss.condition_number), 3))
        return self.panel.show_gauges("ratio", ratio)

    def show_cap(self) -> Move:
        cap = Gauge(Phrase("feature_scaling.law"), lambda d: Numeral(d.features.loss.largest_rate, 3))
        return self.panel.show_gauges("cap", cap)

    def label(self, name: str, nudge: Point) -> Move:
        """Name what lies between the start and the minimum."""
        at = between(point(self.start), self.raw.loss.centre, 0.4)
        words = Text(name, Phrase(f"feature_scaling.{name}"), at, 38, 0.5, offset=nudge, halo=True)
        return self.reveal(f"plot.note_{name}", words, depth=NOTES)

    def show_correlation(self) -> Move:
        value = Gauge(Phrase("feature_scaling.correlation"), lambda d: Numeral(d.correlation, decimals=2))
        return self.panel.show_gauges("correlation", value, paragraph=True)

    def to_compare(self, side: int, heading: Phrase, features: Features) -> list[Move]:
        """Take one half of the page, under a heading."""
        box, ratio = _COMPARED[side], rounded(features.loss.condition_number)
        at = box.centre[0], box.top - 100
        lines = (
            Text("heading", heading, at, 46, 0.5, colour="ball"),
            Text("ratio", Phrase("feature_scaling.with_ratio", ratio=ratio), at, align=0.5, offset=(0, 58)),
        )
        self.put("heading", lines, hidden=True)
        return [self.fade_out("progress", *self.showing("panel.")), self.to(0.8, plot_box=box, slope=0.0)]

    def _ball(self, d: Reading) -> Iterable[Shape]:
        start = point(self.start * self.raw.deviations**d.scaled)
        return self.runner().ball(d.step, d.view) if d.step else [Ball("ball", start, colour="ball")]

    def _trail(self, d: Reading) -> Iterator[Shape]:
        """A long zigzag is drawn as the wedge that its steps fill."""
        points = self.run.points[: d.reached + 1]
        yield Line("path", points[:_LEGIBLE_STEPS], 4, colour="ball", opacity=0.8 if d.reached else 0)
        if d.reached >= _LEGIBLE_STEPS:
            even = 2 * np.linspace(0, (len(points) - 2) // 2, 80).astype(int)
            yield Area(
                "zigzag",
                np.vstack([points[even], points[even + 1][::-1], points[:1]]),
                colour="ball",
                opacity=0.6,
            )
        elif d.reached:
            yield Dots("visited", points, 13, colour="ball")

    def _stretch(self, d: Reading) -> Iterator[Shape]:
        box, (across, up) = d.plot_box, Viewport(d.plot_box, d.plot).scale
        if up / across > 1.05:
            label, times = Phrase("feature_scaling.stretch"), Numeral(up / across, 2)
            texts = list(gauge("stretch", label, times, (box.left + 24, box.bottom - 24), "muted"))
            plate = extent(texts[0])._replace(right=extent(texts[1]).right).grown(10)
            yield from (Area("plate", plate.outline(), colour="paper", opacity=0.9), *texts)

    def _progress(self, d: Reading) -> Iterator[Shape]:
        loss = self.run.losses[d.reached]
        yield from gauge("step", Phrase("readout.step"), Numeral(d.reached), (260, 178))
        yield from gauge("loss", Phrase("readout.loss"), Numeral(loss, 3), (560, 178), "curve")


class DataBoard(Board):
    """The features as strips of dots, the predictions when a weight is nudged, and the features' scatter."""

    def __init__(self, raw: Features, nudge: float) -> None:
        super().__init__()
        self.raw = raw
        _follow_features(self, raw)
        self.add_dials(strips=STRIPS_ALONE, ruler=self.scale_for(raw), spread=0.0, plant=0.0, w0=0.0, w1=0.0)
        self.put("strips", self._strips)
        self.put("term", Text("term", Term("feature_scaling.term"), (STRIPS_ALONE.left, 240), 46))
        self.put("plant", self._plant, depth=BALL)
        for index, box in enumerate(_COMPARED):
            self._put_predictions(index, box._replace(top=260, bottom=862), nudge)
        axes = Axes("axes", Maths("x_1"), Maths("x_2"), grid=False)
        self.add_plot("scatter", Box(1400, 530, 1732, 862), Window(-2.4, 2.4, -2.4, 2.4), axes, hidden=True)
        self.put("scatter.plants", lambda d: [Dots("plants", d.features.x, 13, opacity=0.75)])

    @staticmethod
    def scale_for(*stages: Features) -> Window:
        """The strips' scale that holds all of these."""
        values = np.concatenate([each.x.ravel() for each in stages])
        margin = 0.05 * float(np.ptp(values))
        return Window(float(values.min()) - margin, float(values.max()) + margin, 0, 1)

    def name_standardisation(self) -> Move:
        left = STRIPS_ALONE.left
        term = Text("term", Term("feature_scaling.standardisation"), (left, 240), 46)
        rule = Text("rule", Phrase("feature_scaling.scaled"), (extent(term).right + 60, 240), 46)
        return self.reveal("term", (term, rule))

    def _put_predictions(self, index: int, box: Box, most: float) -> None:
        """Predicted against true growth, with one weight raised from its best by the dial w{index}."""
        raw, name = self.raw, f"nudged{index}"
        best = raw.y.mean() + (raw.x - raw.means) @ raw.loss.centre
        window = Window(0.8 * raw.y.min(), 1.08 * raw.y.max(), 0, 1.06 * (best + most * raw.x[:, 1]).max())
        axes = Axes("axes", Phrase("feature_scaling.actual"), Phrase("feature_scaling.predicted"), grid=False)
        self.add_plot(name, box, window, axes, hidden=True)

        def plants(d: Reading) -> Iterator[Shape]:
            predicted = np.column_stack([raw.y, best + d[f"w{index}"] * raw.x[:, index]])
            errors = joined(np.array([(y, y), (y, guess)]) for y, guess in predicted)
            yield Line("perfect", ((0, 0), (window.right, window.right)), 3, dashed=True, colour="muted")
            yield Line("errors", errors, 3, colour="curve")
            yield Dots("plants", predicted, 14)

        def numbers(d: Reading) -> Iterator[Shape]:
            nudge, label = d[f"w{index}"], Phrase(f"feature_scaling.raised{index + 1}")
            loss = raw.loss.value(*raw.loss.centre + nudge * np.eye(2)[index])
            yield from gauge("nudge", label, Numeral(nudge, decimals=2), (box.left - 60, 180))
            yield from gauge(
                "loss", Phrase("readout.loss"), Numeral(loss, 3), (box.right - 190, 180), "curve"
            )

        self.put(f"{name}.plants", plants)
        self.put(f"numbers{index}", numbers, hidden=True)

    def _places(self, d: Reading, index: int) -> Array:
        """Where one feature's dots are. They are shaken up and down, so that fewer hide each other."""
        box, column = d.strips, d.features.x[:, index]
        across = Viewport(box, d.ruler).to_page(np.column_stack([column, column]))[:, 0]
        return np.column_stack(
            [across, (box.top, box.bottom)[index] + 16 * np.sin(2.4 * np.arange(len(column)))]
        )

    def _plant(self, d: Reading) -> Iterator[Shape]:
        row, box = int(d.plant), d.strips
        yield from gauge("row", Phrase("feature_scaling.plant"), Numeral(row + 1), (1000, 240))
        for index, value in enumerate(self.raw.x[row].tolist()):
            yield Dot("picked", point(self._places(d, index)[row]), 28, hollow=True)
            at = box.right - 520 + 260 * index, 240
            yield from gauge(f"x{index}", Maths(f"x_{index + 1} ="), Numeral(value, 3), at)

    def _strips(self, d: Reading) -> Iterator[Shape]:
        box: Box = d.strips

        def page(value: float) -> float:
            return float(Viewport(box, d.ruler).to_page((value, 0))[0])

        ticks = linear_ticks(d.ruler.left, d.ruler.right, box.width, upright=False).labels
        for value, label in ticks:
            yield Text(
                f"tick {label}",
                Numeral(value),
                (page(value), box.bottom + 62),
                SMALL,
                0.5,
                colour="muted",
            )
        for index, y in enumerate((box.top, box.bottom)):
            mean, deviation = float(d.features.means[index]), float(d.features.deviations[index])
            left, right = page(mean - d.spread * deviation), page(mean + d.spread * deviation)
            marks = [np.array([(x, y - 10), (x, y + 10)]) for x in (page(value) for value, _ in ticks)]
            yield Area("spread", Box(left, y - 28, right, y + 28).outline(), colour="muted", opacity=0.22)
            yield Line("axis", joined([np.array([(box.left, y), (box.right, y)]), *marks]), 2, colour="muted")
            yield Dots("values", self._places(d, index), 8 + box.width / 200, opacity=0.75)
            title = Text(f"x{index}", Phrase(f"feature_scaling.x{index + 1}"), (box.left, y - 92))
            unit, at = Phrase(f"feature_scaling.unit{index + 1}"), (extent(title).right + 14, y - 92)
            yield title
            yield Text(f"unit{index}", unit, at, colour="muted", opacity=1 - ease(d.scaled, 0, 0.2))
            for name, value, indent in ("mean", mean, 0), ("spread", deviation, 260):
                words, number = Phrase(f"feature_scaling.{name}"), Numeral(round(value, 1) + 0.0)
                texts = gauge(f"{name}{index}", words, number, (box.left + indent, y - 46), "muted")
                yield from (replace(text, opacity=d.spread) for text in texts)
