"""The axes of a surface: two along the near edges of its floor, and one upright at its left."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gd_core.frames.shapes import SMALL, Line, Shape, Text
from gd_core.frames.surface import Landscape, Sight
from gd_core.frames.text import Maths
from gd_core.geometry.lines import joined
from gd_core.geometry.relief import HIGHEST, LOWEST
from gd_core.geometry.ticks import Ticks, linear_ticks
from gd_core.geometry.window import Array, point

# Ticks are chosen for axes this long, whatever the turn makes of it, so that they never change in one.
_LENGTHS = 420, 330, 280
_HALF_CHARACTER = 8.5


def surface_axes(sight: Sight, ticked: Landscape, opacity: float, tick_opacity: float) -> Iterator[Shape]:
    """The three axes. Their ticks are those of `ticked`, so that they hold still while the window moves."""
    land, camera, objective = sight.land, sight.camera, sight.land.runs[0].objective
    half, window = np.array(land.floor[2:]), ticked.window
    front, left = half * np.sign(camera.near), -half * np.sign(camera.right)
    strokes, notches, texts, numbers = [], [], [], []

    def text(name: str, content: Maths, page: Array, size: float, align: float) -> Text:
        at = point(sight.view.to_data(page))
        return Text(name, content, at, size, float(align), middle=True, colour="muted", opacity=opacity)

    def mark(name: str, label: str, page: Array, outwards: Array, shift: Array) -> None:
        notches.append(np.array([page, page + 9 * outwards]))
        numbers.append(text(f"{name} {label}", Maths(f'"{label}"'), page + shift, SMALL, 0.5))

    for axis, (low, high) in enumerate(((window.left, window.right), (window.bottom, window.top))):
        ticks, along = linear_ticks(low, high, _LENGTHS[axis], upright=True), np.arange(2) == axis
        middle = np.where(along, 0, front)
        ends = camera.to_page(np.array([middle - half * along, middle + half * along]))
        run = (ends[1] - ends[0]) * np.sign(ends[1, 0] - ends[0, 0])
        outwards = np.array((-run[1], run[0])) / np.hypot(*run)
        strokes.append(ends)
        for value, label in ticks.labels:
            place = np.where(along, land.plan.to_page((value, value)), middle)
            if abs(place[axis]) < 0.9 * half[axis]:
                shift = outwards * (14 + _reach(len(label), outwards))
                mark("xy"[axis], label, camera.to_page(place), outwards, shift)
        widest = max((len(label) for _, label in ticks.labels), default=0)
        page = ends.mean(axis=0) + outwards * (44 + 2 * _reach(widest, outwards))
        texts.append(text(f"name {axis}", _name(objective.symbols[axis], ticks), page, 38, outwards[0] < 0))

    foot, head = camera.to_page(np.array([left, left]), (0, HIGHEST))
    strokes.append(np.array([foot, head]))
    # The mesh seldom has a point on the very minimum, whose value is often a round one.
    ticks = linear_ticks(
        ticked.low - (ticked.high - ticked.low) / 200, ticked.high, _LENGTHS[2], upright=True
    )
    for value, label in ticks.labels:
        if (height := land.height_of(value)) + 4 >= LOWEST and height <= HIGHEST + 4:
            page = camera.to_page(left, height)
            mark("z", label, page, np.array((-1, 0)), np.array((-16 - _HALF_CHARACTER * len(label), 0)))
    texts.append(text("name", _name(objective.name, ticks), head + np.array((-8, -46)), 38, 0.6))
    for name, lines, shown in (("axes", strokes, opacity), ("notches", notches, opacity * tick_opacity)):
        yield Line(name, sight.view.to_data(joined(lines)), 2, faint=True, colour="muted", opacity=shown)
    yield from texts
    yield from (replace(number, opacity=opacity * tick_opacity) for number in numbers)


def _name(symbol: str, ticks: Ticks) -> Maths:
    return Maths(f"{symbol} space ({{unit}})", unit=ticks.unit) if ticks.unit else Maths(symbol)


def _reach(characters: int, way: Array) -> float:
    """How far a label extends this way from its middle."""
    return float(np.abs(way) @ (_HALF_CHARACTER * characters, 13))
