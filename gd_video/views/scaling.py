"""The loss of two features, whose contours change shape as the features are standardised."""

from collections.abc import Iterator
from dataclasses import astuple, replace
from functools import lru_cache

import numpy as np

from gd_core.frames.bowl import rings
from gd_core.frames.shapes import Axes, Dot, Dots, Line, Shape, Text
from gd_core.frames.text import Maths, Numeral, Phrase
from gd_core.geometry.framing import contour_window
from gd_core.geometry.window import Box, Viewport, Window
from gd_core.scaling import Features
from gd_core.trace import Trace
from gd_video import layout
from gd_video.views.board import BACK, TRAIL
from gd_video.views.contour import ContourBoard
from gd_video.views.dials import Reading
from gd_video.views.moves import Move
from gd_video.views.paint_text import extent

_STRIPS = Box(1345, 640, layout.RIGHT, 900)
_STRIP_PITCH = 150


class ScalingBoard(ContourBoard):
    """The dials `centred` and `scaled` say how far the features have been standardised."""

    def __init__(self, run: Trace, features: Features, *, framing: Trace) -> None:
        super().__init__(run, window=astuple(contour_window([run, framing], layout.PLOT))[:4])
        self.features = features
        self.turn(centred=0.0, scaled=0.0)
        # The same object for the same dials, so that the layers that read it are not redrawn.
        standardized = lru_cache(maxsize=1)(features.standardized)
        self.derive("features", lambda d: standardized(d.centred, d.scaled))
        self.put("plot.ground", lambda d: rings(d.features.loss, d.view), depth=BACK)
        self.put("plot.minimum", lambda d: [Dot("minimum", d.features.loss.centre, 28, "plus")], depth=TRAIL)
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
        return self.fade_in("plot", "readouts", opacity=opacity)

    def squeeze(self, factor: float) -> Move:
        """Show this many times the first window's range of w₁, so that the ellipses' ends come into view."""
        first = self.stages[0].window
        wide = Window.centred(first.centre, factor * first.width, first.height)
        return self.widen(first if factor == 1 else wide, 2.6)

    def _values(self, d: Reading) -> Iterator[Shape]:
        """The readouts without the total of steps, which is the lesson's answer."""
        for shape in self.readouts.values(d.reached):
            if isinstance(shape, Text) and shape.name == "count":
                shape = replace(shape, content=Numeral(min(d.reached, self.last)))
            yield shape

    def _strips(self, d: Reading) -> Iterator[Shape]:
        """Each feature's values on one common scale, which follows the widest."""
        now: Features = d.features
        reach = 1.06 * float(np.abs(self.features.standardized(0, d.scaled).x).max())
        view = Viewport(_STRIPS, Window(-reach, reach, 0, 1))
        zero = _STRIPS.centre[0]
        for index, column in enumerate(now.x.T):
            y = _STRIPS.top + index * _STRIP_PITCH
            across = view.to_page(np.column_stack([column, np.zeros_like(column)]))[:, 0]
            heights = y + 15 * np.sin(2.4 * np.arange(len(column)))
            yield Line("axis", ((_STRIPS.left, y), (_STRIPS.right, y)), 2, colour="muted")
            yield Line("zero", ((zero, y - 28), (zero, y + 28)), 2, colour="muted")
            yield Dots("values", np.column_stack([across, heights]), 12, opacity=0.75)
            yield Text(f"x{index}", Maths(f"x_{index + 1}"), (layout.PANEL.left, y), middle=True)
            facts = ("mean", now.means[index], _STRIPS.left), ("spread", now.deviations[index], zero)
            for name, value, left in facts:
                words = Phrase(f"feature_scaling.{name}")
                label = Text(f"{name}{index}", words, (left, y + 68), 36, colour="muted")
                number = Numeral(round(float(value), 1) + 0.0)
                yield label
                yield Text(f"{label.name} is", number, (extent(label).right + 14, y + 68), 36)
