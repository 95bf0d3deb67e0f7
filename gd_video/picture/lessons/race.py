"""Many optimisers at once, each on its own copy of the contours, so that no path hides another."""

import math
from collections.abc import Collection, Iterator, Sequence
from functools import partial

import numpy as np

from gd_core.frames.shapes import MARKERS, Ball, Dot, Line, Shape, Text, run_colour
from gd_core.frames.step import Runner
from gd_core.frames.text import Maths, Numeral, Phrase
from gd_core.geometry.framing import window_on
from gd_core.geometry.window import Box, Point, Window
from gd_core.trace import Trace
from gd_video.picture.board import BALL, TRAIL
from gd_video.picture.contour import ContourBoard
from gd_video.picture.dials import Reading
from gd_video.picture.layout import LEFT, PANEL, RIGHT, row
from gd_video.picture.moves import Move
from gd_video.picture.notation import optimizer_name, rate_of

_LANES = Box(LEFT, 164, RIGHT, 930)
_ACROSS = 3
# Beside each lane's contours stand its numbers, and above them its name.
_NUMBERS_WIDTH, _NAME_HEIGHT = 225, 80


class RaceBoard(ContourBoard):
    """It opens on one plot, beside the layer `entrants`. Run i races in the plot lane{i}."""

    def __init__(self, runs: Sequence[Trace]) -> None:
        super().__init__(runs, readouts=False)
        #: The runs as they are listed. Plain descent comes first, whichever colour it has.
        self.order = sorted(range(len(runs)), key=lambda index: runs[index].optimizer.name != "gd")
        self.turn(**{f"fade:{layer}": 0.0 for index in self.order for layer in self.layers_of(index)})
        _, self._minima = self.frame["plot.minimum"]
        start = self.runner().place(0)
        self.put("plot.start", Ball("start", start, 30), depth=BALL)
        self.settle([self.note("start", Phrase("optimizers.start"), start, nudge=(40, 0))])
        self.put(
            "entrants",
            [
                shape
                for place, index in enumerate(self.order)
                for shape in self.badge(index, (PANEL.left + 26, row(1.4 * place + 1)), 46)
            ],
        )

    def frame_runs(self, runs: Sequence[Trace]) -> Window:
        return self._window_for(self.box)

    def badge(self, index: int, at: Point, size: float = 42) -> Iterator[Shape]:
        """A run's marker and name, to the right of `at`."""
        (x, y), colour, name = at, run_colour(index), optimizer_name(self.runs[index])
        yield Dot(f"key{index}", (x + 16, y), 26, MARKERS[index], colour=colour)
        yield Text(f"name{index}", name, (x + 48, y), size, middle=True, colour=colour)

    def show_lanes(self) -> Move:
        width, height = _LANES.width / _ACROSS, _LANES.height / max(math.ceil(len(self.runs) / _ACROSS), 2)
        for place, index in enumerate(self.order):
            left, top = _LANES.left + place % _ACROSS * width, _LANES.top + place // _ACROSS * height
            self._put_lane(index, Box(left, top + _NAME_HEIGHT, left + width - _NUMBERS_WIDTH, top + height))

        def count(d: Reading) -> Iterator[Shape]:
            words = Phrase("optimizers.count", step=d.reached, total=self.last)
            yield Text("count", words, (LEFT, _LANES.top - 8), 36, colour="muted")

        self.put("count", count, hidden=True)
        return self.fade_in("count", *(name for index in self.order for name in _groups(index)))

    def spotlight(self, indices: Collection[int]) -> list[Move]:
        """Dim every lane but these."""
        return [self.fade_in(*_groups(i), opacity=1.0 if i in indices else 0.3) for i in self.order]

    def mark_winner(self, index: int) -> Move:
        box = self.dials[f"lane{index}_box"]
        ring = box._replace(top=box.top - _NAME_HEIGHT + 32, right=box.right + _NUMBERS_WIDTH - 18).grown(12)
        return self.reveal(
            f"{_groups(index)[1]}.winner", Line("winner", ring.outline(), 4, colour=run_colour(index))
        )

    def _window_for(self, box: Box) -> Window:
        return window_on(np.vstack([run.points for run in self.runs]), 1.2, box)

    def _put_lane(self, index: int, box: Box) -> None:
        (lane, card), runner = _groups(index), Runner(self.runs[index], index, 0.75)
        self.add_plot(lane, box, self._window_for(box), hidden=True)
        self.put_ground(lane)
        self.put(f"{lane}.minimum", self._minima)
        self.put(f"{lane}.trail", lambda d: runner.trail(d.reached, d.view), depth=TRAIL)
        self.put(f"{lane}.ball", lambda d: runner.ball(d.step, d.view), depth=BALL)

        beside = partial(Text, fit=_NUMBERS_WIDTH - 42)
        x, y, beta = box.right + 16, box.centre[1], getattr(runner.run.optimizer, "beta", None)

        def loss(d: Reading) -> Iterator[Shape]:
            value = Numeral(float(runner.run.losses[min(d.reached, runner.run.steps)]), 2)
            yield beside("loss", value, (x, y + 100), 52, colour=runner.colour)

        self.dials[f"fade:{card}"] = 0.0
        self.put(f"{card}.loss", loss)
        self.put(
            f"{card}.labels",
            [
                *self.badge(index, (box.left, box.top - 30)),
                beside("rate", rate_of(runner.run), (x, y - 96)),
                *(
                    [beside("beta", Maths("beta = {beta}", beta=beta), (x, y - 48), 36, colour="muted")]
                    if beta
                    else []
                ),
                beside("label", Phrase("readout.loss"), (x, y + 42), 36, colour="muted"),
            ],
        )


def _groups(index: int) -> tuple[str, str]:
    return f"lane{index}", f"card{index}"
