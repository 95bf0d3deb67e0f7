"""Two runs that part at a saddle: one stays on it, and the other lingers and slides off."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from gd_core.facts.runs import tidy
from gd_core.geometry.window import Array, Point, point
from gd_core.trace import Trace
from gd_core.verdict import Verdict


@dataclass(frozen=True)
class Parting:
    """The ground curves up along the first axis and down along the second."""

    stays: Trace
    leaves: Trace
    saddle: Point
    curvatures: Point

    @classmethod
    def of(cls, stays: Trace, leaves: Trace) -> Self | None:
        """None unless both are plain descent at one rate, on a quadratic saddle that lies along the axes."""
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
