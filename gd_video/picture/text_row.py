"""Words, maths and live numbers on one baseline, so that a number can change without the rest being reset."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from gd_core.frames.shapes import LABEL, Text
from gd_core.frames.text import Content, Maths, Numeral
from gd_core.geometry import Point, Window
from gd_video.picture.paint_text import setting_of

_SPACE = 0.3  # ems


def side_by_side(
    parts: Sequence[Content],
    at: Point,
    align: float = 0,
    *,
    size: float = LABEL,
    offset: Point = (0, 0),
    prefix: str = "",
    **style: Any,
) -> Iterator[Text]:
    """The parts from left to right. `align` is 0 if they start at `at`, and 1 if they end there.

    Rows that share a layer need a `prefix` for their names. `style` is that of a `Text`, such as its colour.
    """
    widths = [(setting_of(part).width + _SPACE) * size for part in parts]
    left = -align * (sum(widths) - _SPACE * size)
    for index, part in enumerate(parts):
        x = left + sum(widths[:index]) + offset[0]
        yield Text(f"{prefix}part{index}", part, at, size, offset=(x, offset[1]), **style)


def gauge(name: str, label: Content, number: Numeral, at: Point, colour: str = "ink") -> Iterator[Text]:
    """A label on the page, followed by a number that may change at every frame."""
    words, value = side_by_side((label, number), at, colour=colour)
    yield from (replace(words, name=name), replace(value, name=f"{name} is"))


def live_rate(window: Window, lr: float) -> Iterator[Text]:
    """The learning rate, at the top of a plot, for a picture in which it is turned."""
    parts, at = (Maths("eta ="), Numeral(lr, 3)), (window.centre[0], window.top)
    return side_by_side(parts, at, 0.5, size=52, offset=(0, 50), halo=True)
