"""A parabola on which the ball's distance from the minimum is the thing to watch."""

from collections.abc import Iterator

import numpy as np

from gd_core import Trace
from gd_core.facts import Parabola
from gd_core.frames import AIMED, LANDED, Chart
from gd_core.frames.shapes import Arrow, Shape, Text, between, ease
from gd_core.frames.text import Numeral, Phrase
from gd_core.geometry import Window
from gd_video import CurveBoard
from gd_video.picture import BACK, NOTES, Move, Reading, band, show_target, upright


class ZigzagBoard(CurveBoard):
    def __init__(self, run: Trace, parabola: Parabola) -> None:
        super().__init__(run)
        self.vertex = parabola.vertex
        self.distances = np.abs(run.points[:, 0] - self.vertex)

    def show_minimum(self) -> Move:
        return self.reveal("plot.minimum", lambda d: [upright(d.plot, self.vertex)], depth=BACK + 2)

    def measure(self, step: int) -> Move:
        """The distance of an iterate from the minimum, drawn above the start."""
        x, window = self.runner().place(step)[0], self.view.window
        y = (self.runner().place(0)[1] + window.top) / 2 - 0.03 * window.height
        ends = (self.vertex, y), (x, y)
        distance = Numeral(float(self.distances[step]))
        shapes = (
            Arrow("distance", *ends, 4),
            Text("distance", distance, between(*ends, 0.5), align=0.5, offset=(0, -16), halo=True),
        )
        return self.reveal(f"plot.note_distance{step}", shapes, depth=NOTES)

    def show_reach(self) -> Move:
        """Shade as far from the minimum as the ball is, on both sides: walls that close in."""

        def walls(d: Reading) -> Iterator[Shape]:
            whole, share = self.runner().split(d.step)
            reach = float(
                np.interp(ease(share, AIMED, LANDED), (0, 1), self.distances[[whole, whole + (share > 0)]])
            )
            yield band(d.plot, self.vertex - reach, self.vertex + reach, "ball", 0.08)

        return self.reveal("plot.reach", walls, depth=BACK + 1)

    def show_target(self, distance: float) -> Move:
        return show_target(self, self.vertex, distance)

    def show_positions(self, last: int) -> Move:
        title = Phrase("zigzag.chart", x=self.objective.variables[0])
        return self.show_chart(Chart((self.run.points[:, 0],)), title, last)

    def close_up(self, step: int) -> Window:
        """The window that the run would have had if it had begun at this step."""
        reach = 1.18 * float(self.distances[step])
        floor, rim = self.objective.value(self.vertex), float(self.run.losses[step])
        return Window(
            self.vertex - reach, self.vertex + reach, floor - 0.1 * (rim - floor), rim + 0.3 * (rim - floor)
        )
