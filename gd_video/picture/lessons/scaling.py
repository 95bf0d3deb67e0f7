"""The loss of two features, whose contours change shape as the features are standardised."""

from collections.abc import Iterable, Iterator
from dataclasses import astuple, replace
from functools import lru_cache

import numpy as np

from gd_core.facts.scaling import Features
from gd_core.frames.bowl import rings
from gd_core.frames.shapes import SMALL, Axes, Ball, Dot, Shape, Text, ease
from gd_core.frames.strips import strip_scale, strip_ticks, strips
from gd_core.frames.text import Maths, Numeral, Phrase
from gd_core.geometry.framing import Stage
from gd_core.geometry.ticks import round_step
from gd_core.geometry.window import Array, Box, Glide, Window, point
from gd_core.trace import Trace
from gd_video.picture import layout
from gd_video.picture.board import BACK, BALL, TRAIL
from gd_video.picture.contour import ContourBoard
from gd_video.picture.dials import Reading
from gd_video.picture.moves import Move
from gd_video.picture.paint_text import extent

# The two strips lie along a box's top and bottom.
_STRIPS_ALONE = Box(260, 400, 1660, 700)
_STRIPS_ASIDE = Box(layout.PANEL.left, 648, layout.RIGHT, 830)
# Ellipses drawn much thinner than this would pass for stripes.
_DRAWN_ELONGATION = 8
_DIVIDED = 0.62


class ScalingBoard(ContourBoard):
    """The dials `centred` and `scaled` say how far the features have been standardised.

    `start` is in the raw features' units. Until the run begins, the ball moves so as to keep its predictions.
    """

    def __init__(self, run: Trace, features: Features, start: Array) -> None:
        self.features, self.start = features, start
        self.magnification = round_step(max(features.loss.elongation / _DRAWN_ELONGATION, 1))
        super().__init__(run, window=astuple(self._window(0))[:4])
        self.turn(centred=0.0, scaled=0.0, zoomed=0.0, spread=0.0, strips=_STRIPS_ALONE)
        self.derive("start", lambda d: point(start * features.deviations**d.scaled))
        # The same object for the same dials, so that the layers that read it are not redrawn.
        standardized = lru_cache(maxsize=1)(features.standardized)
        self.derive("features", lambda d: standardized(d.centred, d.scaled))
        self.put("plot.ground", lambda d: rings(d.features.loss, d.view), depth=BACK)
        self.put("plot.minimum", lambda d: [Dot("minimum", d.features.loss.centre, 28, "plus")], depth=TRAIL)
        self.put("plot.ball0", self._ball, depth=BALL)
        if self.magnification > 1:
            words, at = (
                Phrase("feature_scaling.stretched", times=self.magnification),
                (self.box.left + 60, self.box.top - 20),
            )
            self.put("stretch", Text("note", words, at, SMALL + 2, colour="muted"))
        self.put("readouts.values", self._values)
        self.put("strips", self._strips, hidden=True)

    def put_ground(self, plot: str, levels_from: Window | None = None) -> None:
        self.put(f"{plot}.ground", (), depth=BACK)

    def put_axes(self) -> None:
        across, up = map(Maths, self.objective.symbols)
        self.put("plot.axes", Axes("axes", across, up, grid=False), depth=BACK + 1)

    def shrink_to_panel(self, label: Phrase) -> None:
        """A small copy of the finished run, to compare with."""
        top = self.box.bottom - layout.PANEL.width * self.box.height / self.box.width + 30
        box = Box(layout.PANEL.left, top, layout.RIGHT, self.box.bottom + 30)
        self.put(
            "readouts.labels", Text("name", label, (box.left, top - 22), 36, fit=box.width, colour="muted")
        )
        self.turn(plot_box=box, slope=0.0, **{"fade:readouts.values": 0.0, "fade:plot.axes": 0.0})

    def appear(self, opacity: float = 1.0) -> Move:
        return self.fade_in("plot", "readouts", "stretch", opacity=opacity)

    def show_rate(self) -> Move:
        """As a share of the largest that is stable."""
        lr, bound = self.run.lr, self.read().features.loss.largest_rate
        line = Maths("eta = {share:1} dot {bound} approx {lr}", share=lr / bound, bound=bound, lr=lr)
        return self.write("rate", line, 4.4)

    def move_strips_aside(self) -> Move:
        return self.to(1.2, strips=_STRIPS_ASIDE)

    def divide(self, seconds: float) -> Move:
        """Divide the features by their deviations, in a window that follows the ball and the minimum.

        The strips keep their scale until that is done, so that the wide feature is seen to shrink.
        """
        first, last = self._window(0), self._window(1)
        self.stages = [Stage(last, self.last)]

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
