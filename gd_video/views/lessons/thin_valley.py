"""Contours for a better optimiser, the first run, against plain descent, the second."""

from collections.abc import Sequence

import numpy as np

from gd_core.geometry.window import Array, Box, Window, point
from gd_core.trace import Trace
from gd_core.verdict import Verdict
from gd_video.views.contour import ContourBoard


class ValleyBoard(ContourBoard):
    def __init__(self, better: Trace, plain: Trace) -> None:
        super().__init__([better, plain], readouts=False)

    def frame_runs(self, runs: Sequence[Trace]) -> Window:
        """Close about the paths, since the zigzag is the subject."""
        if (goal := self.runs[1].outcome.limit) and self.run.verdict != Verdict.DIVERGING:
            return window_on(np.vstack([goal, *(run.points for run in runs)]), 1.28, self.box)
        return super().frame_runs(runs)


def window_on(points: Array, room: float, box: Box) -> Window:
    """Equal scales, and `room` times the extent of the points."""
    low, high = points.min(axis=0), points.max(axis=0)
    size = room * (high - low) if (high > low).any() else (1, 1)
    return Window.centred(point((low + high) / 2), *point(size)).with_equal_scales(box)
