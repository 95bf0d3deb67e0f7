"""A table of a run's steps that grows a row at each landing."""

from collections.abc import Iterator

from gd_core.frames.shapes import SMALL, Area, Line, Shape, Text
from gd_core.frames.text import Maths, Numeral, Phrase
from gd_core.geometry import Box
from gd_video.picture import Move, Reading, RunBoard, extent, layout

_PITCH = 50
_UNDER_RULE, _UNDER_ARITHMETIC = 1.3, 4
_COUNT_RIGHT = layout.PANEL.left + 66
_COLUMN = (layout.PANEL.right - _COUNT_RIGHT) / 3


def show_table(board: RunBoard) -> Move:
    """Show the table under the step's arithmetic. When it is full, the oldest rows go."""
    run, write = board.run, board.notation
    columns = (
        (write.position, "ball", run.points[:, 0], write.digits),
        (write.slope, "slope", run.gradients[:, 0], 4),
        (write.loss, "curve", run.losses, write.loss_digits),
    )

    def table(d: Reading) -> Iterator[Shape]:
        top, reached = layout.row(d.table_row), min(d.reached, run.steps)
        steps = range(reached + 1)[-int((layout.PANEL.bottom + 45 - top) / _PITCH) :]
        latest = top + 8 + _PITCH * len(steps)
        left, right = layout.PANEL.left, layout.PANEL.right
        highlight = Box(left - 10, latest - 38, right + 10, latest + 12)
        yield Area("latest", highlight.outline(), colour="ball", tint=0.1)
        yield Line("rule", ((left, top + 16), (right, top + 16)), 2, colour="muted")
        yield Text("step", Phrase("readout.step"), (layout.PANEL.left, top), colour="muted")
        for line, step in enumerate(steps, 1):
            at = _COUNT_RIGHT, top + 8 + _PITCH * line
            yield Text(f"step{step}", Numeral(step), at, align=1, fit=66, colour="muted")
        for place, (label, colour, values, digits) in enumerate(columns, 1):
            right = _COUNT_RIGHT + _COLUMN * place
            yield Text(label, Maths(label), (right, top), align=1, colour=colour)
            for line, step in enumerate(steps, 1):
                number = _fitted(float(values[step]), digits)
                at = right, top + 8 + _PITCH * line
                yield Text(f"{label} {step}", number, at, align=1, fit=_COLUMN - 10, colour=colour)

    board.add_dials(table_row=_UNDER_ARITHMETIC)
    return board.reveal("table", table)


def raise_table(board: RunBoard) -> Move:
    """Give the table the room that the arithmetic had."""
    return board.to(0.6, table_row=_UNDER_RULE)


def _fitted(value: float, digits: int) -> Numeral:
    """A number, with fewer digits if it would otherwise have to be set in small print."""
    numbers = [Numeral(value, count) for count in range(digits, 1, -1)]
    return next((n for n in numbers if extent(Text("", n, (0, 0), SMALL)).width <= _COLUMN - 10), numbers[-1])
