"""The loss of two features, whose contours change shape as the features are standardised."""

from collections.abc import Iterable, Iterator
from dataclasses import astuple, replace
from functools import lru_cache

import numpy as np

from gd_core.facts.scaling import Features
from gd_core.frames.bowl import rings
from gd_core.frames.shapes import SMALL, Axes, Ball, Dot, Dots, Line, Shape, Text, ease
from gd_core.frames.text import Maths, Numeral, Phrase
from gd_core.geometry.framing import Stage
from gd_core.geometry.ticks import round_step
from gd_core.geometry.window import Array, Box, Glide, Viewport, Window, point
from gd_core.trace import Trace
from gd_video import layout
from gd_video.views.board import BACK, BALL, TRAIL
from gd_video.views.contour import ContourBoard
from gd_video.views.drawing.dials import Reading
from gd_video.views.drawing.moves import Move
from gd_video.views.drawing.paint_text import extent
from gd_video.views.notation import rate_of

# The two strips lie along a box's top and bottom.
_STRIPS_ALONE = Box(260, 370, 1660, 690)
_STRIPS_ASIDE = Box(layout.PANEL.left, 630, layout.RIGHT, 820)
# Ellipses drawn much thinner than this would pass for stripes.
_DRAWN_ELONGATION = 8


class ScalingBoard(ContourBoard):
    """The dials `centred` and `scaled` say how far the features have been standardised.

    `start` is in the raw features' units. Until the run begins, the ball moves so as to keep its predictions.
    """

    def __init__(self, run: Trace, features: Features, start: Array) -> None:
        self.features, self.start = features, start
        self.magnification = round_step(max(features.loss.elongation / _DRAWN_ELONGATION, 1))
        super().__init__(run, window=astuple(self._window(0))[:4])
        self.turn(centred=0.0, scaled=0.0, strips=_STRIPS_ALONE)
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
        return self.write("rate", rate_of(self.run), 4.6)

    def move_strips_aside(self) -> Move:
        return self.to(1.2, strips=_STRIPS_ASIDE)

    def divide(self, seconds: float) -> Move:
        """Divide the features by their deviations, in a window that follows the ball and the minimum."""
        first, last = self._window(0), self._window(1)
        self.stages = [Stage(last, self.last)]

        def window(progress: float) -> Window:
            share = ease(progress)
            return replace(self._window(share), glide=Glide(first, last, share) if 0 < share < 1 else None)

        return self.to(seconds, scaled=1.0, plot=window)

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
        """Each feature's values on one common scale, which follows the widest."""
        now: Features = d.features
        reach = 1.06 * float(np.abs(self.features.standardized(0, d.scaled).x).max())
        box: Box = d.strips
        view, zero = Viewport(box, Window(-reach, reach, 0, 1)), box.centre[0]
        for index, (column, y) in enumerate(zip(now.x.T, (box.top, box.bottom), strict=True)):
            across = view.to_page(np.column_stack([column, np.zeros_like(column)]))[:, 0]
            heights = y + 15 * np.sin(2.4 * np.arange(len(column)))
            yield Line("axis", ((box.left, y), (box.right, y)), 2, colour="muted")
            yield Line("zero", ((zero, y - 28), (zero, y + 28)), 2, colour="muted")
            yield Dots("values", np.column_stack([across, heights]), 9 + box.width / 200, opacity=0.75)
            yield Text(f"zero{index}", Numeral(0), (zero, y + 62), SMALL, 0.5, colour="muted")
            title = Text(f"x{index}", Phrase(f"feature_scaling.x{index + 1}"), (box.left, y - 42))
            unit, at = Phrase(f"feature_scaling.unit{index + 1}"), (extent(title).right + 14, y - 42)
            yield title
            yield Text(f"unit{index}", unit, at, colour="muted", opacity=1 - ease(d.scaled, 0, 0.2))
            facts = ("mean", now.means[index], box.left), ("spread", now.deviations[index], box.right - 190)
            for name, value, left in facts:
                words = Phrase(f"feature_scaling.{name}")
                label = Text(f"{name}{index}", words, (left, y + 62), 36, colour="muted")
                number = Numeral(round(float(value), 1) + 0.0)
                yield label
                yield Text(f"{label.name} is", number, (extent(label).right + 14, y + 62), 36)
