"""Small things that lessons add to a board: shaded bands, dashed guides and named places."""

from collections.abc import Iterator

import numpy as np

from gd_core.frames.shapes import BALL_SIZE, Area, Dot, Line, Shape, Tangent, Text
from gd_core.frames.text import Maths, Phrase
from gd_core.geometry import Point, Window
from gd_video.picture.board import Board
from gd_video.picture.dials import Reading
from gd_video.picture.layers import BACK, STEP
from gd_video.picture.moves import Move


def offset_from(symbol: str, origin: float) -> Maths:
    """x, or (x − 3) if it is measured from 3."""
    sign = "-" if origin > 0 else "+"
    return Maths(f"({symbol} {sign} {{origin}})" if origin else symbol, origin=abs(origin))


def below_curve(slope: float) -> Point:
    """A label's nudge to the outside of a valley, where there is seldom anything else."""
    return 50 * np.sign(slope), 30


def band(window: Window, left: float, right: float, colour: str, opacity: float = 0.1) -> Area:
    """The window's whole height, shaded between two places."""
    return Area(
        "band", Window(left, right, window.bottom, window.top).outline(), colour=colour, opacity=opacity
    )


def upright(window: Window, x: float, colour: str = "muted") -> Line:
    return Line("upright", ((x, window.bottom), (x, window.top)), 3, dashed=True, colour=colour)


def show_target(board: Board, goal: float, distance: float) -> Move:
    """Two dashed lines this far from the goal, with the distance beside them."""

    def edges(d: Reading) -> Iterator[Shape]:
        yield from (upright(d.plot, goal + side * distance, "ink") for side in (-1, 1))
        label = Maths("plus.minus {distance}", distance=distance)
        yield Text("distance", label, (goal + distance, d.plot.top), 36, offset=(14, 40))

    return board.reveal("plot.note_target", edges, depth=BACK + 2)


def ghost(at: Point, slope: float) -> tuple[Shape, ...]:
    """A hollow ball with its tangent, where the real one is not."""
    return Tangent("tangent", at, slope), Dot("ghost", at, BALL_SIZE - 4, hollow=True, colour="ball")


def name_place(
    board: Board, name: str, label: Maths | Phrase, at: Point, colour: str = "curve", nudge: Point = (0, 50)
) -> list[Move]:
    """A dot on the plot with a label beside it. Both go with the board's notes."""
    return [
        board.reveal(f"plot.note_{name}_dot", Dot("place", at, 20, colour=colour), depth=STEP),
        board.note(name, label, at, colour=colour, nudge=nudge),
    ]
