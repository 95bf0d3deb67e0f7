"""A table of a run's steps that grows a row at each landing."""

from collections.abc import Iterator

import numpy as np

from gd_core.frames.shapes import SMALL, Area, Line, Shape, Text
from gd_core.frames.text import Maths, Numeral, Phrase
from gd_core.geometry.window import Box
from gd_video.picture.dials import Reading
from gd_video.picture.layout import PANEL, row
from gd_video.picture.moves import Move
from gd_video.picture.run_board import RunBoard
from gd_video.text.typeset import set_number

_PITCH = 50
_COUNT_RIGHT = PANEL.left + 66
_COLUMN = (PANEL.right - _COUNT_RIGHT) / 3


def show_table(board: RunBoard, first_row: float) -> Move:
    """Its header is on the row that the dial `table_row` gives. When it is full, the oldest rows go."""
    run, write = board.run, board.notation
    columns = (
        (write.position, "ball", run.points[:, 0], write.digits),
        (write.slope, "slope", run.gradients[:, 0], 4),
        (write.loss, "curve", run.losses, write.loss_digits),
    )

    def table(d: Reading) -> Iterator[Shape]:
        top, reached = row(d.table_row), min(d.reached, run.steps)
        steps = range(reached + 1)[-int((PANEL.bottom + 45 - top) / _PITCH) :]
        latest = top + 8 + _PITCH * len(steps)
        yield Area(
            "latest",
            Box(PANEL.left - 10, latest - 38, PANEL.right + 10, latest + 12).outline(),
            colour="ball",
            tint=0.1,
        )
        yield Line("rule", np.array([(PANEL.left, top + 16), (PANEL.right, top + 16)]), 2, colour="muted")
        yield Text("step", Phrase("readout.step"), (PANEL.left, top), colour="muted")
        for line, step in enumerate(steps, 1):
            yield Text(
                f"step{step}",
                Numeral(step),
                (_COUNT_RIGHT, top + 8 + _PITCH * line),
                align=1,
                fit=66,
                colour="muted",
            )
        for place, (label, colour, values, digits) in enumerate(columns, 1):
            right = _COUNT_RIGHT + _COLUMN * place
            yield Text(label, Maths(label), (right, top), align=1, colour=colour)
            for line, step in enumerate(steps, 1):
                number = _fitted(float(values[step]), digits)
                yield Text(
                    f"{label} {step}",
                    number,
                    (right, top + 8 + _PITCH * line),
                    align=1,
                    fit=_COLUMN - 10,
                    colour=colour,
                )

    board.dials["table_row"] = first_row
    return board.reveal("table", table)


def _fitted(value: float, digits: int) -> Numeral:
    """With fewer digits, if a long number would otherwise have to be set in small print."""
    numbers = [Numeral(value, count) for count in range(digits, 1, -1)]
    return next((n for n in numbers if set_number(str(n)).width * SMALL <= _COLUMN - 10), numbers[-1])
