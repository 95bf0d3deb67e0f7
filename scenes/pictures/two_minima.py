"""A curve with two minima, and a row of balls that shows which one each start leads to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from gd_core import Trace, descend
from gd_core.facts import Feature, features, nearest
from gd_core.frames import Runner
from gd_core.frames.shapes import MARKERS, Ball, Dot, Shape, run_colour
from gd_core.frames.text import Numeral, Phrase
from gd_core.geometry import Window
from gd_video import CurveBoard
from gd_video.picture import BACK, BALL, STEP, Gauge, Move, Reading, band, upright

_BALLS = 15


@dataclass(frozen=True)
class Valleys:
    """Two minima, and the hilltop that parts them."""

    left: Feature
    hill: Feature
    right: Feature

    @classmethod
    def found_by(cls, pair: Sequence[Trace]) -> Self | None:
        """Only if the first run ends in the left valley and the second in the right."""
        first, second = pair
        places = features(first.objective, first.points[0, 0], second.points[0, 0])
        if [place.kind for place in places] != ["minimum", "maximum", "minimum"]:
            return None
        valleys = cls(*places)
        return valleys if [valleys.reached_by(run) for run in pair] == [0, 1] else None

    @property
    def minima(self) -> tuple[Feature, Feature]:
        return self.left, self.right

    @property
    def width(self) -> float:
        return self.right.x - self.left.x

    def side_of(self, x: float) -> int:
        return int(x > self.hill.x)

    def reached_by(self, run: Trace) -> int | None:
        """0 or 1 for the minimum that the run ends at, if it ends at either."""
        end = float(run.points[-1, 0])
        return self.side_of(end) if nearest(list(self.minima), end, self.width / 100) else None


def close_up(valleys: Valleys) -> Window:
    """Both valleys, with walls a little higher than the hill."""
    floor = min(valley.height for valley in valleys.minima)
    depth, margin = valleys.hill.height - floor, 0.33 * valleys.width
    return Window(valleys.left.x - margin, valleys.right.x + margin, floor - 0.3 * depth, floor + 1.8 * depth)


class RowOfBalls:
    """Plain descent at the rate of the board's first run, from starts all along its curve."""

    def __init__(self, board: CurveBoard, valleys: Valleys) -> None:
        self.board, self.valleys, window, first = board, valleys, board.view.window, board.run
        xs = np.linspace(window.left, window.right, 201)
        inside = xs[board.objective.values(xs) < window.top - 0.12 * window.height]
        starts = np.linspace(inside[0], inside[-1], _BALLS).tolist()
        self.runners = [Runner(descend(first.objective, start, first.lr, first.steps)) for start in starts]
        self.ends = [valleys.reached_by(runner.run) for runner in self.runners]
        #: Whether every ball ends on the side of the hill on which it began.
        self.parted = self.ends == [valleys.side_of(start) for start in starts]

    def show(self) -> list[Move]:
        def balls(d: Reading) -> Iterator[Shape]:
            return (Ball("ball", runner.place(d.reached), 30, colour="muted") for runner in self.runners)

        starts = [Dot("start", runner.place(0), 20, hollow=True, colour="muted") for runner in self.runners]
        return [
            self.board.reveal("plot.starts", starts, depth=STEP),
            self.board.reveal("plot.row", balls, depth=BALL),
        ]

    def colour_by_end(self) -> list[Move]:
        """Give each start the colour of the valley that its ball found, and count the balls in each."""
        board, minima = self.board, self.valleys.minima
        starts = [
            Dot("start", runner.place(0), 24, MARKERS[end], hollow=True, colour=run_colour(end))
            for runner, end in zip(self.runners, self.ends, strict=True)
            if end is not None
        ]
        found = (end for end in (0, 1) if end in self.ends)
        balls = [Ball("ball", minima[end].at, 30, MARKERS[end], colour=run_colour(end)) for end in found]
        return [
            board.fade_out("plot.row", "plot.starts"),
            board.reveal("plot.ends", [*starts, *balls], depth=BALL + 1),
            board.panel.show_gauges("counts", self._count(0), self._count(1), paragraph=True),
        ]

    def show_basins(self) -> Move:
        hill = self.valleys.hill.x

        def basins(d: Reading) -> Iterator[Shape]:
            yield band(d.plot, d.plot.left, hill, run_colour(0))
            yield band(d.plot, hill, d.plot.right, run_colour(1))
            yield upright(d.plot, hill)

        return self.board.reveal("plot.basins", basins, depth=BACK + 1)

    def _count(self, side: int) -> Gauge:
        label = Phrase("two_minima.count", loss=self.valleys.minima[side].height)
        return Gauge(label, lambda _: Numeral(self.ends.count(side)), run_colour(side))
