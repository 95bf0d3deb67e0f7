"""A surface about a saddle, with its two slices and the ways in and out."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from gd_core.facts.saddles import Parting
from gd_core.frames.shapes import Arrow, Dot, Line, Shape
from gd_core.frames.text import Maths
from gd_core.geometry.window import Window, point
from gd_core.trace import Trace
from gd_video.views.drawing.dials import Reading
from gd_video.views.drawing.moves import Move
from gd_video.views.surface import SurfaceBoard

#: The colours of the two axes' slices, arrows and formulas.
WAYS = "level", "run3"


class SaddleBoard(SurfaceBoard):
    def __init__(self, parting: Parting) -> None:
        self.parting = parting
        super().__init__([parting.stays, parting.leaves], readouts=False)
        self.put("plot.saddle", lambda d: [Dot("saddle", self.spot(parting.saddle, d), 30, "plus")], depth=5)
        self.lift_run(1, scale=1.3)  # It lies under the other ball for half of the run.
        self.turn(swing=0.4)
        self.settle([self.fade_out(*self.layers_of(0), *self.layers_of(1))])

    def viewpoint(self) -> tuple[float, float]:
        """From the side that the ball slides to, so that it is seen to go down."""
        away = self.parting.leaves.points[-1, 1] > self.parting.saddle[1]
        return math.radians(138 if away else 42), math.radians(36)

    def frame_runs(self, runs: Sequence[Trace]) -> Window:
        saddle = self.parting.saddle
        reach = np.abs(np.vstack([run.points for run in self.runs]) - saddle).max(axis=0)
        return Window.centred(saddle, *point(2.4 * reach)).with_equal_scales(self.box)

    def draw_slice(self, axis: int) -> Move:
        """The surface's own curve through the saddle, which grows outwards along one axis."""
        dial, window = f"slice{axis}", self.view.window
        way = np.eye(2)[axis] * (window.width, window.height) / 2

        def curve(d: Reading) -> Iterator[Shape]:
            points = self.parting.saddle + np.linspace(-way, way, 81) * d[dial]
            yield Line("slice", d.sight.visible(d.sight.land.plan.to_page(points)), 7, colour=WAYS[axis])

        self.dials[dial] = 0.0
        self.put(f"plot.{dial}", curve, depth=4)
        return self.to(1.4, **{dial: 1.0})

    def show_way(self, axis: int) -> list[Move]:
        """On the flat plot: arrows in along the first axis, or out along the second, with their factor."""
        saddle, unit = np.array(self.parting.saddle), self.view.window.height
        along, aside = np.eye(2)[axis] * unit, np.eye(2)[1 - axis] * unit * 0.085
        spans = (0.42, 0.14) if axis == 0 else (0.14, 0.4)
        ends = [[point(saddle + side * span * along + aside) for span in spans] for side in (-1, 1)]
        arrows = [Arrow("way", start, end, 8, colour=WAYS[axis]) for start, end in ends]
        at = point(np.mean(ends[1], axis=0) + aside)
        label = Maths("times {factor}", factor=self.parting.factors[axis])
        return [
            self.fade_out("plot.levels"),
            self.reveal(f"plot.way{axis}", arrows, depth=4),
            self.note(f"way{axis}", label, at, colour=WAYS[axis]),
        ]
