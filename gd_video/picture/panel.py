"""The panel: a column of formulas, words and live numbers that stacks itself."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from gd_core.frames.shapes import FORMULA, Shape, Text, ease
from gd_core.frames.text import Content, Maths, Numeral, Phrase
from gd_video.picture import layout
from gd_video.picture.dials import Reading, no_such
from gd_video.picture.layers import Draw, Layers
from gd_video.picture.moves import Move, steadily
from gd_video.picture.paint_text import setting_of

# Rows: the space before a line that begins a new paragraph, and before any other.
_PARAGRAPH, _LEADING = 0.6, 0.1


class Gauge(NamedTuple):
    """A line of the panel: a fixed label, and a number that follows the dials."""

    label: Maths | Phrase
    value: Callable[[Reading], Numeral]
    colour: str = "ink"


class _Entry(NamedTuple):
    """The rows that something needs above its baseline and from it down, and its row if that is fixed."""

    above: float
    below: float
    paragraph: bool
    fixed_row: float | None = None


class Panel:
    """Each new line goes under those on show, and lines close up or make way whenever one is written.

    A line called "rule" is the board's layer "panel.rule".
    """

    def __init__(self, board: Layers, first_row: float = 0, left: float = layout.PANEL.left) -> None:
        self._board, self._first_row, self._left = board, first_row, left
        self._entries: dict[str, _Entry] = {}
        self._rows: dict[str, float] = {}
        #: Layers or groups that stand at the top of the panel while they show, with the row under each.
        self.headers: dict[str, float] = {}

    @property
    def top_row(self) -> float:
        return max([self._first_row, *(row for name, row in self.headers.items() if self._board.stays(name))])

    def write(
        self,
        name: str,
        content: Content | str,
        row: float | None = None,
        *,
        paragraph: bool = False,
        before: str | None = None,
        source: str | None = None,
        seconds: float = 1.0,
        indent: float = 0,
        colour: str = "ink",
    ) -> Move:
        """Write a line, which grows out of the one that it replaces, or out of the line `source`.

        It goes last, or `before` another, unless it is on show already or is given a `row`.
        """
        board, layer = self._board, f"panel.{name}"
        content = Maths(content) if isinstance(content, str) else content
        origin = f"panel.{source}" if source else layer if board.stays(layer) else None
        was = next((s for s in board.shapes_of(origin) if isinstance(s, Text)), None) if origin else None
        others = self._place(layer, _Entry(*_rows_for(content, self._left + indent), paragraph, row), before)
        progress = f"written:{name}"
        board.add_dials(**{progress: 0.0 if was else 1.0})

        def draw(d: Reading) -> Iterator[Shape]:
            text = self.line(name, content, layout.row(d[f"row:{layer}"]), indent, colour)
            yield replace(text, was=was, progress=d[progress]) if d[progress] < 1 else text

        if was is None:
            return self._reveal(layer, draw, others, min(seconds, 0.6))
        board.put(layer, draw)
        return board.to(seconds, **{progress: steadily(0, 1)}, **others)

    def show(
        self,
        name: str,
        draw: Callable[[Reading, float], Iterable[Shape]],
        rows: float = 1,
        *,
        paragraph: bool = False,
        seconds: float = 0.4,
    ) -> Move:
        """Stack a drawing that is so many rows tall. `draw` takes the dials and its first baseline."""
        layer = f"panel.{name}"
        others = self._place(layer, _Entry(0, rows, paragraph))
        return self._reveal(layer, lambda d: draw(d, layout.row(d[f"row:{layer}"])), others, seconds)

    def line(self, name: str, content: Content, y: float, indent: float = 0, colour: str = "ink") -> Text:
        """Text in the panel's style, on the baseline `y`."""
        x = self._left + indent
        return Text(name, content, (x, y), FORMULA, fit=layout.RIGHT - x, colour=colour)

    def clear(self, *names: str) -> Move:
        """Fade out these lines or, if none is named, all of the board's."""
        layers = [f"panel.{name}" for name in names] or self._board.showing("panel.")
        return self._board.fade_out(*layers)

    def _place(self, layer: str, entry: _Entry, before: str | None = None) -> dict[str, Any]:
        """Give a line its row. Returns the dials of the other lines that must move, with their targets."""
        entries = {name: other for name, other in self._entries.items() if self._board.stays(name)}
        if old := entries.get(layer):
            row = old.fixed_row if entry.fixed_row is None else entry.fixed_row
            entry = entry._replace(paragraph=entry.paragraph or old.paragraph, fixed_row=row)
        entries[layer] = entry
        order = list(entries)
        if before:
            if f"panel.{before}" not in order:
                raise no_such("line on show", before, (name.removeprefix("panel.") for name in order))
            order.insert(order.index(f"panel.{before}"), order.pop(order.index(layer)))
        self._entries = {name: entries[name] for name in order}
        if entry.fixed_row is None:
            self._stack()
        else:
            self._rows[layer] = entry.fixed_row
        self._board.add_dials(**{f"row:{layer}": self._rows[layer]})
        now = {name: self._board.dials[f"row:{name}"] for name in order}
        moved = (name for name in order if now[name] != self._rows[name])
        return {f"row:{name}": partial(self._glide, name, now[name]) for name in moved}

    def _stack(self) -> None:
        free = self.top_row
        for index, (name, entry) in enumerate(self._entries.items()):
            if entry.fixed_row is None:
                self._rows[name] = (
                    free + bool(index) * (_PARAGRAPH if entry.paragraph else _LEADING) + entry.above
                )
            free = max(free, self._rows[name] + entry.below)

    def _glide(self, name: str, start: float, progress: float) -> float:
        """A line's row on its way to where it now belongs, even if more lines were written meanwhile."""
        return steadily(start, self._rows[name])(ease(progress, 0, 0.7))

    def _reveal(self, layer: str, draw: Draw, others: dict[str, Any], seconds: float) -> Move:
        fade = self._board.reveal(layer, draw, seconds=seconds)
        if not others:
            return fade
        # The other lines make way first.
        return self._board.to(seconds, **dict.fromkeys(fade.targets, partial(ease, start=0.5)), **others)


def stacked(lines: Iterable[Content], first: float) -> list[float]:
    """A row for each line from row `first` down, with more room for tall ones, and the row after them."""
    rows, row = [], first
    for line in lines:
        above, below = _rows_for(line, layout.PANEL.left)
        rows.append(row + above)
        row = rows[-1] + below
    return [*rows, row]


def _rows_for(content: Content, left: float) -> tuple[float, float]:
    """How many more rows than usual a line needs above its baseline, and how many it needs from there."""
    setting = setting_of(content)
    em = min(FORMULA, (layout.RIGHT - left) / (setting.width or 1)) / layout.LINE
    return max(-setting.bounds.top - 0.85, 0) * em, 1 + max(setting.bounds.bottom - 0.3, 0) * em
