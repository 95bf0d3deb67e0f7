"""The loss of two features, whose contours change shape as the features are standardised."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import astuple, dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gd_core import Trace, descend
from gd_core.data import LeastSquares
from gd_core.frames import shade
from gd_core.frames.shapes import SMALL, Area, Axes, Ball, Dot, Dots, Line, Shape, Text, ease, ramp
from gd_core.frames.text import Maths, Numeral, Phrase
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
from gd_video import ContourBoard
from gd_video.picture import BACK, TRAIL, Move, Reading, extent, layout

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

    def standardized(self, centred: float = 1, scaled: float = 1) -> "Features":
        """With shares below 1, part of the way there."""
        return replace(self, x=(self.x - centred * self.means) / self.deviations**scaled)


def independent_features(
    rows: int, *, means: Point, deviations: Point, weights: Point, noise: float = 0.5, seed: int = 0
) -> Features:
    """Two features drawn independently, then given exactly these means and standard deviations."""
    generator = np.random.default_rng(seed)
    drawn = Features(generator.uniform(size=(rows, 2)), np.zeros(rows)).standardized()
    x = drawn.x * deviations + means
    return Features(x, 1 + x @ weights + generator.normal(0, noise, rows))


def descend_until_near(bowl: LeastSquares, start: ArrayLike, share: float) -> Trace:
    """Plain descent at this share of the largest stable rate, up to the step that is near enough."""
    run = descend(bowl, start, float(f"{share * bowl.largest_rate:.2g}"), 100)
    while not (near := np.flatnonzero(_is_near(run.losses, bowl))).size:
        if run.stopped_early or run.steps == _MOST_STEPS:
            return run
        run = run.continued(min(math.ceil(1.3 * run.steps), _MOST_STEPS))
    return run.continued(int(near[0]))


def has_arrived(run: Trace, bowl: LeastSquares) -> bool:
    return bool(_is_near(run.losses[-1:], bowl).all())


def _is_near(losses: Array, bowl: LeastSquares) -> NDArray[np.bool_]:
    return losses <= (1 + NEAR_ENOUGH) * bowl.loss


# The two strips lie along a box's top and bottom.
_STRIPS_ALONE = Box(260, 400, 1660, 700)
_STRIPS_ASIDE = Box(layout.PANEL.left, 648, layout.RIGHT, 830)
# Ellipses drawn much thinner than this would pass for stripes.
_DRAWN_ELONGATION = 8
_DIVIDED = 0.62


class ScalingBoard(ContourBoard):
    """Contours and strips of data. The dials `centred` and `scaled` say how far they are standardised.

    `start` is in the raw features' units. Until the run begins, the ball moves so as to keep its predictions.
    """

    def __init__(self, run: Trace, features: Features, start: Array) -> None:
        self.features, self.start = features, start
        self.magnification = round_step(max(features.loss.elongation / _DRAWN_ELONGATION, 1))
        super().__init__(run, window=astuple(self._window(0))[:4])

    def compose(self) -> None:
        features = self.features
        self.add_dials(centred=0.0, scaled=0.0, zoomed=0.0, spread=0.0, strips=_STRIPS_ALONE)
        self.derive("start", lambda d: point(self.start * features.deviations**d.scaled))
        # The same object for the same dials, so that the layers that read it are not redrawn.
        standardized = lru_cache(maxsize=1)(features.standardized)
        self.derive("features", lambda d: standardized(d.centred, d.scaled))
        across, up = map(Maths, self.objective.symbols)
        self.put("plot.ground", lambda d: rings(d.features.loss, d.view), depth=BACK)
        self.put("plot.axes", Axes("axes", across, up, grid=False), depth=BACK + 1)
        self.put_run("plot", 0, ball=self._ball)
        self.put("plot.minimum", lambda d: [Dot("minimum", d.features.loss.centre, 28, "plus")], depth=TRAIL)
        self.put("readouts.labels", self.readouts.labels())
        self.put("readouts.values", self._values)
        words, at = (
            Phrase("feature_scaling.stretched", times=self.magnification),
            (self.box.left + 60, self.box.top - 20),
        )
        self.put("stretch", [Text("note", words, at, SMALL + 2, colour="muted")] * (self.magnification > 1))
        self.put("strips", self._strips, hidden=True)

    def shrink_to_panel(self, label: Phrase) -> None:
        """Become a small copy of the finished run, to compare with."""
        top = self.box.bottom - layout.PANEL.width * self.box.height / self.box.width + 30
        box = Box(layout.PANEL.left, top, layout.RIGHT, self.box.bottom + 30)
        self.put(
            "readouts.labels", Text("name", label, (box.left, top - 22), 36, fit=box.width, colour="muted")
        )
        self.turn(plot_box=box, slope=0.0)
        self.hide("readouts.values", "plot.axes")

    def appear(self, opacity: float = 1.0) -> Move:
        return self.fade_in("plot", "readouts", "stretch", opacity=opacity)

    def show_rate(self) -> Move:
        """Write the rate as a share of the largest that is stable."""
        lr, bound = self.run.lr, self.read().features.loss.largest_rate
        line = Maths("eta = {share:1} dot {bound} approx {lr}", share=lr / bound, bound=bound, lr=lr)
        return self.write("rate", line)

    def move_strips_aside(self) -> Move:
        return self.to(1.2, strips=_STRIPS_ASIDE)

    def divide(self, seconds: float) -> Move:
        """Divide the features by their deviations, in a window that follows the ball and the minimum.

        The strips keep their scale until that is done, so that the wide feature is seen to shrink.
        """
        first, last = self._window(0), self._window(1)
        self.keep_window(last)

        def window(progress: float) -> Window:
            share = ease(progress, 0, _DIVIDED)
            return replace(self._window(share), glide=Glide(first, last, share) if 0 < share < 1 else None)

        return self.to(
            seconds,
            scaled=lambda p: ease(p, 0, _DIVIDED),
            zoomed=lambda p: ease(p, _DIVIDED + 0.1, 1),
            plot=window,
        )

    def _window(self, scaled: float) -> Window:
        """Round the start and the minimum. Its scales are equal once the features are scaled."""
        ends = np.array([self.start, self.features.loss.centre]) * self.features.deviations**scaled
        aspect = layout.PLOT.height / layout.PLOT.width / self.magnification ** (1 - scaled)
        across, up = np.ptp(ends, axis=0).tolist()
        width = 1.9 * max(across, up / aspect)
        return Window.centred(point(0.35 * ends[0] + 0.65 * ends[1]), width, width * aspect)

    def _ball(self, d: Reading) -> Iterable[Shape]:
        return self.runner().ball(d.step, d.view) if d.step else [Ball("ball", d.start, colour="ball")]

    def _values(self, d: Reading) -> Iterator[Shape]:
        """The readouts without the total of steps, which is the lesson's answer."""
        weights = {f"{symbol} 0": w for symbol, w in zip(self.objective.symbols, d.start, strict=True)}
        for shape in self.readouts.values(d.reached):
            if isinstance(shape, Text) and shape.name == "count":
                shape = replace(shape, content=Numeral(min(d.reached, self.last)))
            elif isinstance(shape, Text) and shape.name in weights and not d.reached:
                shape = replace(shape, content=Numeral(weights[shape.name]))
            yield shape

    def _strips(self, d: Reading) -> Iterator[Shape]:
        now: Features = d.features
        box: Box = d.strips
        view = strip_scale(self.features, box, d.zoomed)
        yield from strip_ticks(view)
        yield from strips(now, view, d.spread)
        for index, y in enumerate((box.top, box.bottom)):
            title = Text(f"x{index}", Phrase(f"feature_scaling.x{index + 1}"), (box.left, y - 88))
            unit, at = Phrase(f"feature_scaling.unit{index + 1}"), (extent(title).right + 14, y - 88)
            yield title
            yield Text(f"unit{index}", unit, at, colour="muted", opacity=1 - ease(d.scaled, 0, 0.2))
            for name, value, left in ("mean", now.means[index], 0), ("spread", now.deviations[index], 240):
                words = Phrase(f"feature_scaling.{name}")
                label = Text(f"{name}{index}", words, (box.left + left, y - 44), 34, colour="muted")
                number = Numeral(round(float(value), 1) + 0.0)
                yield label
                yield Text(f"{label.name} is", number, (extent(label).right + 14, y - 44), 34)


# Each ring is this many times the last, so that rings fill the plot however steep the bowl is.
_RATIO = 1.5
_THINNEST = 1.5
_EVEN = np.linspace(0, 2 * np.pi, 181)
# Corners crowd at a ring's waist, which is all that the plot shows of a long one.
_TURN = _EVEN + 0.47 * np.sin(2 * _EVEN)
_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])


def rings(bowl: LeastSquares, view: Viewport) -> Iterator[Shape]:
    """A bowl's contours as exact ellipses. The levels are fixed, so each ring keeps its loss."""
    curvatures, axes = np.linalg.eigh(bowl.hessian() / 2)
    unit = (_CIRCLE / np.sqrt(curvatures)) @ axes.T
    pixels = view.scale[1] / math.sqrt(curvatures[1])
    widest = math.hypot(view.box.width, view.box.height)
    low, high = (math.ceil(math.log(width / pixels, _RATIO)) for width in (_THINNEST, widest))
    yield Area("band", view.window.outline(), colour="curve", tint=shade(0))
    solid = []
    for power in range(high, low - 1, -1):
        radius = _RATIO**power
        # Rings round the very bottom would only blot it.
        if radius < 0.5:
            break
        ring, half_width = bowl.centre + radius * unit, radius * pixels
        depth = 1 - ramp(math.sqrt(half_width), 0, math.sqrt(1.1 * view.box.height))
        yield Area("band", ring, colour="curve", tint=shade(depth))
        if (shown := ramp(half_width, _THINNEST, 4 * _THINNEST)) == 1:
            solid.append(ring)
        else:
            yield Line("contour", ring, 2.5, faint=True, colour="curve", opacity=0.7 * shown)
    yield Line("contour", joined(solid), 2.5, faint=True, colour="curve", opacity=0.7)


def strip_scale(features: Features, box: Box, zoomed: float) -> Viewport:
    """The strips' scale, which holds the raw values. At `zoomed` = 1 it holds the standardised ones."""
    wide, close = (1.06 * float(np.abs(each.x).max()) for each in (features, features.standardized()))
    reach = wide * (close / wide) ** zoomed
    return Viewport(box, Window(-reach, reach, 0, 1))


def strip_ticks(view: Viewport) -> Iterator[Shape]:
    """Ticks on both strips, with numbers under the lower one."""
    box, window = view.box, view.window
    for value, label in linear_ticks(window.left, window.right, box.width, upright=False).labels:
        x = float(view.to_page((value, 0))[0])
        yield from (
            Line("tick", ((x, y - 10), (x, y + 10)), 2, colour="muted") for y in (box.top, box.bottom)
        )
        yield Text(f"tick {label}", Numeral(value), (x, box.bottom + 58), SMALL, 0.5, colour="muted")


def strips(now: Features, view: Viewport, spread: float) -> Iterator[Shape]:
    """Each feature's values as a strip of dots. `spread` grows a band of one deviation each way."""
    box = view.box
    for index, (column, y) in enumerate(zip(now.x.T, (box.top, box.bottom), strict=True)):
        mean, deviation = float(now.means[index]), float(now.deviations[index])
        values = np.append(column, (mean - spread * deviation, mean + spread * deviation))
        *across, left, right = view.to_page(np.column_stack([values, np.zeros_like(values)]))[:, 0]
        heights = y + 15 * np.sin(2.4 * np.arange(len(column)))
        yield Area("spread", Box(left, y - 26, right, y + 26).outline(), colour="curve", opacity=0.25)
        yield Line("axis", ((box.left, y), (box.right, y)), 2, colour="muted")
        yield Dots("values", np.column_stack([across, heights]), 9 + box.width / 200, opacity=0.75)
