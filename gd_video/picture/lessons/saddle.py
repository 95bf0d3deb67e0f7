"""A surface about a saddle, with its two slices and the ways in and out."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from gd_core.facts.saddles import Parting
from gd_core.frames.shapes import Arrow, Dot, Line, Shape
from gd_core.frames.text import Maths
from gd_core.geometry.window import Window, point
from gd_core.trace import Trace
from gd_video.picture.dials import Reading
from gd_video.picture.layout import PANEL, row
from gd_video.picture.moves import Move
from gd_video.picture.surface import SurfaceBoard

#: The colours of the two axes' slices, arrows and formulas.
WAYS = "level", "run3"


class SaddleBoard(SurfaceBoard):
    # A ball that has stopped must be seen to be still.
    turns_with_steps = False

    def __init__(self, parting: Parting) -> None:
        self.parting = parting
        super().__init__([parting.stays, parting.leaves], readouts=False)
        self.put("plot.saddle", lambda d: [Dot("saddle", self.spot(parting.saddle, d), 30, "plus")], depth=5)
        self.lift_run(1, scale=1.3)  # It lies under the other ball for half of the run.
        self.put("plot.levels", ())  # They would lie where the arrows go.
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

    def draw_profile(self, axis: int, line: float) -> Move:
        """The same slice seen from the side, in the panel. Both have one scale."""
        reach = min(self.view.window.width, self.view.window.height) / 2
        offsets, saddle = np.linspace(-reach, reach, 41), self.parting.saddle
        rises = self.objective.values(
            *(saddle + offsets[:, None] * np.eye(2)[axis]).T
        ) - self.objective.value(*saddle)
        scale = 140 / (max(map(abs, self.parting.curvatures)) * reach**2 / 2)
        x, y = PANEL.left + 210, row(line) + (70 if rises[0] > 0 else -70)
        curve = np.column_stack([x + 190 * offsets / reach, y - scale * rises])
        shapes = Line("profile", curve, 7, colour=WAYS[axis]), Dot("saddle", (x, y), 30, "plus")
        return self.reveal(f"panel.profile{axis}", shapes, seconds=0.8)

    def name_factors(self) -> Iterator[Move]:
        """On the chart of distances, beside the line that falls and the line that rises."""
        parting = self.parting
        for axis, (run, step) in enumerate(
            ((parting.stays, parting.nearest // 2), (parting.leaves, (parting.nearest + parting.gone) // 2))
        ):
            label = Maths("times {factor}", factor=parting.factors[axis])
            at = step, math.log10(parting.distances(run)[step])
            yield self.note(
                f"factor{axis}",
                label,
                at,
                colour=WAYS[axis],
                size=34,
                plot="chart",
                nudge=(0, 20 - 40 * axis),
            )

    def show_way(self, axis: int) -> list[Move]:
        """On the flat plot: three true steps in along the first axis, or out along the second."""
        saddle, unit = np.array(self.parting.saddle), self.view.window.height
        along, aside = np.eye(2)[axis] * unit, np.eye(2)[1 - axis] * unit * 0.085
        spans = self.parting.factors[axis] ** np.arange(4)
        spans *= (0.56, 0.46)[axis] / spans.max()
        ends = [[point(saddle + side * span * along + aside) for span in spans] for side in (-1, 1)]
        arrows = [Arrow("way", *hop, 7, 4, colour=WAYS[axis]) for side in ends for hop in pairwise(side)]
        at = point(np.mean(ends[1], axis=0) + aside)
        label = Maths("times {factor}", factor=self.parting.factors[axis])
        return [
            self.reveal(f"plot.way{axis}", arrows, depth=4),
            self.note(f"way{axis}", label, at, colour=WAYS[axis]),
        ]
