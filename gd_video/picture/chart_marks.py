"""Levels on a board's chart, for its series to be judged against."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gd_core.frames.chart import distance_chart
from gd_core.frames.shapes import SMALL, Line, Text
from gd_core.frames.text import Content, Numeral, Phrase
from gd_video.picture.board import BACK
from gd_video.picture.moves import Move
from gd_video.picture.run_board import RunBoard


def show_distances_to(board: RunBoard, goal: Sequence[float], near: float) -> Move:
    """Each run's distance from `goal`, with a line at the distance that counts as arriving."""
    move = board.show_chart(distance_chart(board.runs, goal), Phrase("newton.chart"))
    mark_on_chart(board, near, Numeral(near))
    return move


def mark_on_chart(board: RunBoard, value: float, label: Content) -> None:
    """A dashed line with a label. The chart grows to hold it."""
    window, y = board.dials["chart"], float(np.log10(value)) if board.chart.log else value
    board.turn(chart=replace(window, bottom=min(window.bottom, y - 0.08 * (window.top - y))))
    line = Line("level", ((window.left, y), (window.right, y)), 3, dashed=True, colour="muted")
    room_below = (y - window.bottom) / window.height * board.dials["chart_box"].height
    offset = 12, 34 if room_below > 44 else -14
    name = Text("name", label, (window.left, y), SMALL, offset=offset, colour="muted")
    board.put("chart.level", (line, name), depth=BACK + 1)
