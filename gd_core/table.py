"""A Trace as a table, for a terminal or a notebook."""

from __future__ import annotations

from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gd_core.trace import Trace

_HEAD, _TAIL = 20, 20
_SYMBOLS = {"beta": "β", "batch": "batch"}


def _cells(trace: Trace) -> list[list[str]]:
    names = trace.objective.variables
    slopes = ["slope"] if len(names) == 1 else [f"∂/∂{name}" for name in names]
    header = ["step", *names, "loss", *slopes]

    def row(t: int) -> list[str]:
        numbers = (*trace.points[t], trace.losses[t], *trace.gradients[t])
        return [str(t), *(f"{number + 0.0:.8g}" for number in numbers)]

    steps = range(trace.steps + 1)
    if len(steps) <= _HEAD + _TAIL + 1:
        return [header, *map(row, steps)]
    return [header, *map(row, steps[:_HEAD]), ["…"] * len(header), *map(row, steps[-_TAIL:])]


def _title(trace: Trace) -> str:
    rate = f"{trace.lr:.15g}" + "/√(t+1)" * trace.decay
    settings = "".join(
        f", {symbol} = {trace.settings[key]:.15g}"
        for key, symbol in _SYMBOLS.items()
        if key in trace.settings
    )
    return f"{trace.objective.text}, {trace.optimizer.name}, η = {rate}{settings}: {trace.verdict}"


def as_text(trace: Trace) -> str:
    cells = _cells(trace)
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join([_title(trace), *("  ".join(map(str.rjust, row, widths)) for row in cells)])


def as_html(trace: Trace) -> str:
    def line(row: list[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row) + "</tr>"

    header, *rows = _cells(trace)
    body = "".join(line(row, "td") for row in rows)
    caption = f"<caption>{escape(_title(trace))}</caption>"
    return f"<table>{caption}<thead>{line(header, 'th')}</thead><tbody>{body}</tbody></table>"
