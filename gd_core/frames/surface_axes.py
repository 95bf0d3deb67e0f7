"""The axes of a surface: two along the near edges of its floor, and one upright at its left."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gd_core.frames.shapes import SMALL, Line, Shape, Text
from gd_core.frames.surface import Landscape, Sight
from gd_core.frames.text import Maths, Verbatim
from gd_core.geometry.lines import joined
from gd_core.geometry.relief import HIGHEST
from gd_core.geometry.ticks import linear_ticks
from gd_core.geometry.window import Array, point

# Ticks are chosen for an axis this long, whatever the turn makes of it, so that they never change in one.
_LENGTH = 290
_HALF_CHARACTER = 8.5


def surface_axes(sight: Sight, ticked: Landscape, opacity: float, tick_opacity: float) -> Iterator[Shape]:
    """The ticks are those of `ticked`, which differs from the sight's own land while the window moves."""
    land, camera, objective = sight.land, sight.camera, sight.land.runs[0].objective
    half, window = np.array(land.floor[2:]), ticked.window
    front, left = half * np.sign(camera.near), -half * np.sign(camera.right)
    strokes, texts, numbers = [], [], []

    def text(name: str, content: Maths | Verbatim, page: Array, size: float, align: float) -> Text:
        at = point(sight.view.to_data(page))
        return Text(name, content, at, size, align, middle=True, colour="muted", opacity=opacity)

    def mark(name: str, label: str, page: Array, outwards: Array, shift: Array) -> None:
        strokes.append(np.array([page, page + 9 * outwards]))
        numbers.append(text(f"{name} {label}", Maths(f'"{label}"'), page + shift, SMALL, 0.5))

    for axis, (low, high) in enumerate(((window.left, window.right), (window.bottom, window.top))):
        ticks, along = linear_ticks(low, high, _LENGTH, upright=True), np.arange(2) == axis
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
        align = float(outwards[0] < 0)
        texts.append(text(f"name {axis}", Maths(objective.symbols[axis]), page, 40, align))
        if ticks.unit:
            numbers.append(text(f"unit {axis}", Verbatim(ticks.unit), page + np.array((0, 42)), SMALL, align))

    foot, head = camera.to_page(np.array([left, left]), (0, HIGHEST))
    strokes.append(np.array([foot, head]))
    ticks = linear_ticks(ticked.low, ticked.high, _LENGTH * 0.8, upright=True)
    for value, label in ticks.labels:
        if land.low <= value <= land.high:
            page = camera.to_page(left, land.height_of(value))
            mark("z", label, page, np.array((-1, 0)), np.array((-16 - _HALF_CHARACTER * len(label), 0)))
    texts.append(text("name", Maths(objective.name), head + np.array((-14, -46)), 40, 1))
    if ticks.unit:
        numbers.append(text("unit", Verbatim(ticks.unit), head + np.array((4, -46)), SMALL, 0))
    yield Line("axes", sight.view.to_data(joined(strokes)), 2, faint=True, colour="muted", opacity=opacity)
    yield from texts
    yield from (replace(number, opacity=opacity * tick_opacity) for number in numbers)


def _reach(characters: int, way: Array) -> float:
    """How far a label extends this way from its middle."""
    return float(np.abs(way) @ (_HALF_CHARACTER * characters, 13))
