"""Contours for a better optimiser, the first run, against plain descent, the second."""

from collections.abc import Sequence

import numpy as np

from gd_core.geometry.framing import window_on
from gd_core.geometry.window import Window
from gd_core.trace import Trace
from gd_core.verdict import Verdict
from gd_video.picture.contour import ContourBoard


class ValleyBoard(ContourBoard):
    def __init__(self, better: Trace, plain: Trace) -> None:
        super().__init__([better, plain], readouts=False)

    def frame_runs(self, runs: Sequence[Trace]) -> Window:
        """Close about the paths, since the zigzag is the subject."""
        if (goal := self.runs[1].outcome.limit) and self.run.verdict != Verdict.DIVERGING:
            return window_on(np.vstack([goal, *(run.points for run in runs)]), 1.28, self.box)
        return super().frame_runs(runs)
