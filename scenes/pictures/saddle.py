"""A surface about a saddle, with its two slices and the ways in and out."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from gd_core import Trace, Verdict
from gd_core.facts import tidy
from gd_core.frames.shapes import Arrow, Dot, Line, Shape
from gd_core.frames.text import Maths
from gd_core.geometry import Array, Point, Window, point
from gd_video import SurfaceBoard
from gd_video.picture import Move, Reading, layout


@dataclass(frozen=True)
class Parting:
    """Two runs that part at a saddle, which curves up along the first axis and down along the second."""

    stays: Trace
    leaves: Trace
    saddle: Point
    curvatures: Point

    @classmethod
    def of(cls, stays: Trace, leaves: Trace) -> Self | None:
        """Their parting, if both are plain descent at one rate, on a quadratic saddle along the axes."""
        f, limit = stays.objective, stays.outcome.limit
        if stays.verdict != Verdict.SADDLE or limit is None or f.dimension != 2:
            return None
        saddle = point([tidy(x, float(np.abs(stays.points[0] - limit).max()) or 1) for x in limit])
        found = cls(stays, leaves, saddle, point(np.diag(f.hessian(*saddle))))
        across, up = found.factors
        steady = all(
            np.allclose(run.points[1:] - saddle, (run.points[:-1] - saddle) * found.factors, atol=1e-12)
            for run in (stays, leaves)
        )
        parts = 0 < across < 1 < up and 0 < found.nearest < found.gone and stays.steps == leaves.steps
        return found if steady and parts else None

    @property
    def factors(self) -> Point:
        """What a step multiplies the distance from the saddle by, along each axis."""
        return point((1 - self.stays.lr * np.array(self.curvatures)).round(12))

    def distances(self, run: Trace) -> Array:
        distances: Array = np.hypot(*(run.points - self.saddle).T)
        return distances

    @property
    def nearest(self) -> int:
        """The step at which the run that leaves is nearest to the saddle."""
        return int(self.distances(self.leaves).argmin())

    @property
    def gone(self) -> int:
        """The first step at which it is more than 1 away along the second axis; 0 if there is none."""
        return int((np.abs(self.leaves.points[:, 1] - self.saddle[1]) > 1).argmax())


#: The colours of the two axes' slices, arrows and formulas.
WAYS = "level", "run3"


class SaddleBoard(SurfaceBoard):
    # A ball that has stopped must be seen to be still.
    turns_with_steps = False

    def __init__(self, parting: Parting) -> None:
        self.parting = parting
        # The contours' labels would lie where the arrows go.
        super().__init__([parting.stays, parting.leaves], readouts=False, level_labels=False)
        self.put("plot.saddle", lambda d: [Dot("saddle", self.spot(parting.saddle, d), 30, "plus")], depth=5)
        self.turn(swing=0.4)
        self.hide(*self.layers_of(0), *self.layers_of(1))

    def lift_run(self, index: int, scale: float = 1.0) -> None:
        """Draw the second ball larger, since it lies under the first for half of the run."""
        super().lift_run(index, 1.3 if index else scale)

    def viewpoint(self) -> tuple[float, float]:
        """Look from the side that the ball slides to, so that it is seen to go down."""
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

        self.add_dials(**{dial: 0.0})
        self.put(f"plot.{dial}", curve, depth=4)
        return self.to(1.4, **{dial: 1.0})

    def draw_profile(self, axis: int) -> Move:
        """The same slice seen from the side, in the panel. Both have one scale."""
        reach = min(self.view.window.width, self.view.window.height) / 2
        offsets, saddle = np.linspace(-reach, reach, 41), self.parting.saddle
        rises = self.objective.values(
            *(saddle + offsets[:, None] * np.eye(2)[axis]).T
        ) - self.objective.value(*saddle)
        scale = 140 / (max(map(abs, self.parting.curvatures)) * reach**2 / 2)

        def profile(d: Reading, top: float) -> Iterator[Shape]:
            x, y = layout.PANEL.left + 210, top + (120 if rises[0] > 0 else -20)
            curve = np.column_stack([x + 190 * offsets / reach, y - scale * rises])
            yield Line("profile", curve, 7, colour=WAYS[axis])
            yield Dot("saddle", (x, y), 30, "plus")

        return self.panel.show(f"profile{axis}", profile, 3, seconds=0.8)

    def name_factors(self) -> Iterator[Move]:
        """Label the line that falls and the line that rises, on the chart of distances."""
        parting = self.parting
        for axis, (run, step) in enumerate(
            ((parting.stays, parting.nearest // 2), (parting.leaves, (parting.nearest + parting.gone) // 2))
        ):
            label = Maths("times {factor}", factor=parting.factors[axis])
            at = step, math.log10(parting.distances(run)[step])
            name, nudge = f"factor{axis}", (0, 20 - 40 * axis)
            yield self.note(name, label, at, colour=WAYS[axis], size=34, plot="chart", nudge=nudge)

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
