"""A board of maps on which SGD fits a line: each shows the contours of the loss, and its minimum."""

from collections.abc import Iterator

from gd_core.data import Dataset
from gd_core.frames import contours
from gd_core.frames.shapes import Axes, Dot, Shape
from gd_core.frames.text import Maths
from gd_core.geometry import Box, Viewport, Window
from gd_video.picture.board import Board
from gd_video.picture.dials import Reading
from gd_video.picture.layers import BACK, STEP


class NoisyMaps(Board):
    """The dial `examples` is the data whose loss is mapped."""

    def __init__(self, examples: Dataset) -> None:
        super().__init__()
        self.add_dials(examples=examples)

    @property
    def view(self) -> Viewport:
        return self.read("plot").view

    def put_map(self, plot: str, box: Box, window: Window, *, axes: bool = True) -> None:
        def minimum(d: Reading) -> Iterator[Shape]:
            yield Dot("minimum", d.examples.least_squares.centre, 28, "plus")

        self.add_plot(plot, box, window)
        self.put(f"{plot}.ground", lambda d: contours(d.examples.least_squares, d[plot]), depth=BACK)
        self.put(f"{plot}.minimum", minimum, depth=STEP)
        if axes:
            self.put(f"{plot}.axes", Axes("axes", Maths("b"), Maths("w"), grid=False), depth=BACK)
