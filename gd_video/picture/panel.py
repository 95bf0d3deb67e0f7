"""The panel: a column of formulas, words and live numbers that stacks itself."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from gd_core.frames.shapes import FORMULA, Shape, Text
from gd_core.frames.text import Content, Maths, Numeral, Phrase
from gd_video.picture import layout
from gd_video.picture.dials import Reading
from gd_video.picture.layers import Layers
from gd_video.picture.moves import Move, steadily
from gd_video.picture.paint_text import setting_of

# Rows: the space before a line that begins a new paragraph, and before any other.
_PARAGRAPH, _LEADING = 0.6, 0.1


class Gauge(NamedTuple):
    """A line of the panel: a fixed label, and a number that follows the dials."""

    label: Maths | Phrase
    value: Callable[[Reading], Numeral]
    colour: str = "ink"


STEP_GAUGE = Gauge(Phrase("readout.step"), lambda d: Numeral(d.reached), "muted")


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
        paragraph: bool | None = None,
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
        was = next(iter(board.shapes_of(origin)), None) if origin else None
        others = self._place(layer, *_rows_for(content, self._left + indent), paragraph, row, before)
        progress = f"written:{name}"
        board.add_dials(**{progress: 0.0 if was else 1.0})

        def draw(d: Reading) -> Iterator[Shape]:
            text = self.line(name, content, layout.row(d[f"row:{layer}"]), indent, colour)
            morphing = isinstance(was, Text) and d[progress] < 1
            yield replace(text, was=was, progress=d[progress]) if morphing else text  # type: ignore[arg-type]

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
        paragraph: bool | None = None,
        seconds: float = 0.4,
    ) -> Move:
        """Stack a drawing that is so many rows tall. `draw` takes the dials and its first baseline."""
        layer = f"panel.{name}"
        others = self._place(layer, 0, rows, paragraph)
        return self._reveal(layer, lambda d: draw(d, layout.row(d[f"row:{layer}"])), others, seconds)

    def show_gauges(self, name: str, *gauges: Gauge, paragraph: bool = False) -> Move:
        def draw(d: Reading, top: float) -> Iterator[Shape]:
            for line, (label, value, colour) in enumerate(gauges):
                y = top + line * layout.LINE
                yield Text(f"label{line}", label, (self._left, y), fit=380, colour=colour)
                yield Text(f"value{line}", value(d), (layout.PANEL.right, y), FORMULA, 1, colour=colour)

        return self.show(name, draw, len(gauges), paragraph=paragraph)

    def line(self, name: str, content: Content, y: float, indent: float = 0, colour: str = "ink") -> Text:
        """Text in the panel's style, on the baseline `y`."""
        x = self._left + indent
        return Text(name, content, (x, y), FORMULA, fit=layout.RIGHT - x, colour=colour)

    def clear(self, *names: str) -> Move:
        """Fade out these lines or, if none is named, all of the board's."""
        layers = [f"panel.{name}" for name in names] or self._board.showing("panel.")
        return self._board.fade_out(*layers)

    def _place(
        self,
        layer: str,
        above: float,
        below: float,
        paragraph: bool | None,
        row: float | None = None,
        before: str | None = None,
    ) -> dict[str, float]:
        """Give a line its row. Returns the dials of the other lines that must move, with their new rows."""
        entries = {name: entry for name, entry in self._entries.items() if self._board.stays(name)}
        if old := entries.get(layer):
            paragraph, row = (
                old.paragraph if paragraph is None else paragraph,
                old.fixed_row if row is None else row,
            )
        order = list(entries | {layer: None})
        if before:
            self._board.shapes_of(f"panel.{before}")  # It refuses a misspelt name.
            order.insert(order.index(f"panel.{before}"), order.pop(order.index(layer)))
        entries[layer] = _Entry(above, below, bool(paragraph), row)
        self._entries = {name: entries[name] for name in order}
        if row is not None:
            self._board.add_dials(**{f"row:{layer}": row})
            return {}
        rows, free = dict[str, float](), self.top_row
        for name, entry in self._entries.items():
            gap = (_PARAGRAPH if entry.paragraph else _LEADING) if rows else 0
            rows[f"row:{name}"] = at = (
                free + gap + entry.above if entry.fixed_row is None else entry.fixed_row
            )
            free = max(free, at + entry.below)
        self._board.add_dials(**{f"row:{layer}": rows.pop(f"row:{layer}")})
        return {dial: at for dial, at in rows.items() if at != self._board.dials[dial]}

    def _reveal(self, layer: str, draw: Any, others: dict[str, float], seconds: float) -> Move:
        return self._board.to(seconds, **self._board.reveal(layer, draw).targets, **others)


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
