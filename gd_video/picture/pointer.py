"""The outline that points at what a sentence of the script names."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from gd_core.frames.shapes import Line
from gd_core.frames.text import Phrase, Precise
from gd_core.geometry import Array, Box, point
from gd_video.picture.board import Board
from gd_video.picture.dials import no_such
from gd_video.picture.layers import NOTES
from gd_video.picture.moves import Move
from gd_video.picture.run_board import RunBoard

# For each mark, how the names of its paths begin, as layer/shape.
_TOGETHER = {
    "function": ("problem/problem0",),
    "rule": ("panel.rule",),
    "arithmetic": ("panel.rule", "panel.sum", "panel.result", "panel.working"),
    "runs": ("readouts.labels/name", "readouts.labels/key"),
    "chart": ("chart.",),
    "data": ("data.rows",),
    "best": ("data.best",),
    "contours": ("plot.ground",),
}
# Each layer of these gets an outline of its own.
_APART = {
    "ball": ("plot.ball",),
    "slope": ("plot.note_slope", "plot.note_ghost_slope"),
    "gradient": ("plot.slope",),
    "line": ("data.line",),
    "lower": ("plot.note_pointed_dot",),
}
_MARKS = (*_TOGETHER, *_APART, "rate", "run", "minimum")
_MARGIN, _CORNER = 13, 32


def check_mark(mark: str, boards: Sequence[Board]) -> None:
    """Refuse a mark that is neither one of ours nor the name of a layer."""
    if mark not in _MARKS and not any(board.has(mark) for board in boards):
        raise no_such("mark or layer", mark, [*_MARKS, *(name for b in boards for name in b.showing(""))])


def point_at(mark: str, board: Board, values: Mapping[str, Any]) -> Move | None:
    """Outline the mark's target as the layer "pointer", if this board shows it."""
    boxes = _minimum(board, values) if mark == "minimum" else _boxes(mark, board)
    outlines = [Line("pointer", _rounded(box.grown(_MARGIN)), 4.5) for box in boxes]
    return board.reveal("pointer", outlines, depth=NOTES, seconds=0.3) if outlines else None


def _boxes(mark: str, board: Board) -> list[Box]:
    # A run that is dimmed is not the one that is spoken of.
    paths = [(layer, path) for layer, path, opacity in board.paths if opacity > 0.5]
    starts = _TOGETHER.get(mark) or _APART.get(mark) or (f"{mark}/", f"{mark}.")
    if mark == "rate":
        stated = [f"problem/{path.name}" for layer, path in paths if layer == "problem"]
        starts = tuple(sorted(stated)[1:][-1:])
    elif mark == "run" and isinstance(board, RunBoard):
        lit = [index for index in range(len(board.runs)) if board.dials.get(f"fade:plot.ball{index}") == 1]
        starts = tuple(f"readouts.labels/{part}{index}" for index in lit for part in ("name", "key"))
    groups: dict[str, list[Array]] = {}
    for layer, path in paths:
        if f"{layer}/{path.name}".startswith(starts):
            groups.setdefault(layer if mark in _APART else "", []).append(path.points)
    boxes = [Box.around(np.vstack(points)) for points in groups.values()]
    # Balls that share a place share an outline.
    return [box for index, box in enumerate(boxes) if not any(map(box.overlaps, boxes[:index]))]


def _minimum(board: Board, values: Mapping[str, Any]) -> Iterator[Box]:
    """Round the place that the beat calls its limit."""
    for value in values.values():
        if isinstance(value, Phrase):
            values = {**dict(value.values), **values}
    if isinstance(board, RunBoard) and (limit := values.get("limit")) is not None:
        place = [part.value for part in ([limit] if isinstance(limit, Precise) else limit)]
        at = board.spot(board.on_plot(place))
        if board.view.window.holds(np.array(at)):
            yield Box.centred(point(board.view.to_page(at)), 38, 38)


def _rounded(box: Box) -> Array:
    radius = min(_CORNER if max(box.width, box.height) < 90 else _CORNER / 2, box.height / 2, box.width / 2)
    left, top, right, bottom = box.grown(-radius)
    centres = np.repeat([(right, bottom), (left, bottom), (left, top), (right, top)], 9, axis=0)
    angles = np.pi / 2 * (np.arange(4)[:, None] + np.linspace(0, 1, 9)).ravel()
    outline = centres + radius * np.column_stack([np.cos(angles), np.sin(angles)])
    return np.vstack([outline, outline[:1]])
