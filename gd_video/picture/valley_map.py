"""The contours of a valley that narrows and turns, with runs that follow it."""

from collections.abc import Iterator

import numpy as np

from gd_core.frames import STYLES, Runner, shade
from gd_core.frames.shapes import Area, Axes, Dot, Line, Shape
from gd_core.frames.step import landed
from gd_core.frames.text import Maths
from gd_core.geometry import Box, Window
from gd_core.turned_valley import Method, Valley, run_in, steps_to_arrive
from gd_video.picture.dials import Reading
from gd_video.picture.layers import BACK, BALL, STEP, TRAIL, Layers
from gd_video.picture.moves import Move

_LEVELS = np.square([91, 78, 66, 55, 45, 36, 28, 21, 15, 10, 6, 3])


class ValleyMap:
    """It is a board's plot "plot", and follows the dials `steepness`, `angle` and `step`."""

    def __init__(self, board: Layers, valley: Valley, box: Box, *, hidden: bool = False) -> None:
        self._board, self._start = board, valley.start
        board.add_dials(steepness=valley.steepness, angle=valley.angle, step=0.0)
        board.derive("valley", lambda d: Valley(d.steepness, valley.start, d.angle))
        board.derive("reached", lambda d: landed(d.step))
        board.add_plot("plot", box, self._window(box), hidden=hidden)
        board.put("plot.ground", _contours, depth=BACK)
        board.put("plot.axes", Axes("axes", Maths("x"), Maths("y"), grid=False), depth=BACK)
        board.put("plot.minimum", Dot("minimum", (0, 0), 28, "plus"))

    def place(self, box: Box, angle: float = 0, lift: float = 0, seconds: float = 1.2) -> Move:
        """Glide to a box, with room for the valley to turn this far. `lift` looks higher up."""
        return self._board.to(seconds, plot_box=box, plot=self._window(box, angle, lift))

    def put_run(self, method: Method) -> list[str]:
        """Add a hidden run, which stops once it has arrived. Returns the names of its layers."""
        name = method.optimizer

        def runner(d: Reading) -> tuple[Runner, float]:
            # Plain descent's ball is on top, and a larger one shows round it.
            run = Runner(run_in(d.valley, method), scale=0.95 if name == "gd" else 1.2, style=STYLES[name])
            return run, min(d.step, steps_to_arrive(d.valley, method))

        def trail(d: Reading) -> Iterator[Shape]:
            run, step = runner(d)
            yield from run.trail(landed(step), d.view)
            yield from run.stride(step)

        def ball(d: Reading) -> Iterator[Shape]:
            run, step = runner(d)
            return run.ball(step, d.view)

        layers = [f"plot.trail_{name}", f"plot.ball_{name}"]
        self._board.put(layers[0], trail, depth=TRAIL if name == "gd" else STEP, hidden=True)
        self._board.put(layers[1], ball, depth=BALL + (name == "gd"), hidden=True)
        return layers

    def _window(self, box: Box, angle: float = 0, lift: float = 0) -> Window:
        x, y = self._start
        # A run may bounce as far as the start's mirror image.
        corners = np.array([(x, y), (x, -y), (0, 0)])
        held = np.vstack([corners, Valley(1, self._start, angle).turned(corners)])
        (left, bottom), (right, top) = held.min(axis=0), held.max(axis=0)
        wide, high = 0.2 * abs(x), 0.12 * abs(x)
        window = Window(left - 1.2 * wide, right + wide, bottom - high + lift, top + high + lift)
        return window.with_equal_scales(box)


def fast_forward(board: Layers, last: int, seconds: float, *dials: str) -> Move:
    """Count these dials up to `last` in whole steps, slowly at first."""
    first = board.dials[dials[0]]
    return board.to(seconds, **dict.fromkeys(dials, lambda p: float(round(first + (last - first) * p**2))))


def _contours(d: Reading) -> Iterator[Shape]:
    yield Area("band", d.plot.outline(), colour="curve", tint=shade(0))
    for index, loss in enumerate(_LEVELS.tolist(), 1):
        ring = d.valley.contour(loss)
        yield Area("band", ring, colour="curve", tint=shade(index / len(_LEVELS)))
        yield Line("contour", ring, 2.5, faint=True, colour="curve", opacity=0.7)
