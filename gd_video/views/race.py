"""Contours for many optimisers at once."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from gd_core.frames.shapes import MARKERS, Dot, Shape, Text, run_colour
from gd_core.geometry.window import Window
from gd_core.trace import Trace
from gd_video.layout import PANEL, row
from gd_video.views.contour import ContourBoard
from gd_video.views.moves import Move
from gd_video.views.notation import optimizer_name
from gd_video.views.valley import window_on


class RaceBoard(ContourBoard):
    """It opens with the layer `entrants`, their bare names, in the place of the readouts."""

    def __init__(self, runs: Sequence[Trace]) -> None:
        super().__init__(runs, readouts=False)
        self.put("entrants", list(self._entrants()))

    def frame_runs(self, runs: Sequence[Trace]) -> Window:
        return window_on(np.vstack([run.points for run in self.runs]), 1.2, self.box)

    def spotlight(self, indices: Collection[int]) -> list[Move]:
        """Dim every run but these."""
        return [
            self.fade_in(*self.layers_of(index), opacity=1.0 if index in indices else 0.12)
            for index in range(len(self.runs))
        ]

    def _entrants(self) -> Iterator[Shape]:
        for index, run in enumerate(self.runs):
            y, colour = row(1.2 * index + 1), run_colour(index)
            yield Dot(f"key{index}", (PANEL.left + 40, y), 28, MARKERS[index], colour=colour)
            yield Text(
                f"name{index}", optimizer_name(run), (PANEL.left + 80, y), 46, middle=True, colour=colour
            )
