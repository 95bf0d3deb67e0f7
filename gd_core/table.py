"""A run as a table, for a terminal or a notebook."""

from html import escape

from gd_core.record import Record

_HEAD, _TAIL = 20, 20
_SYMBOLS = {"beta": "β", "batch": "batch"}


def _cells(run: Record) -> list[list[str]]:
    names, has_slopes = run.objective.variables, run.gradients is not None
    slopes = ["slope"] if len(names) == 1 else [f"∂/∂{name}" for name in names]
    header = ["step", *names, "loss", *slopes * has_slopes]

    def row(t: int) -> list[str]:
        numbers = (*run.points[t], run.losses[t], *(run.gradients[t] if has_slopes else ()))
        return [str(t), *(f"{number + 0.0:.8g}" for number in numbers)]

    steps = range(run.steps + 1)
    if len(steps) <= _HEAD + _TAIL + 1:
        return [header, *map(row, steps)]
    return [header, *map(row, steps[:_HEAD]), ["…"] * len(header), *map(row, steps[-_TAIL:])]


def _title(run: Record, verdict: str) -> str:
    settings = [
        f"{symbol} = {run.settings[key]:.15g}" for key, symbol in _SYMBOLS.items() if key in run.settings
    ]
    rate = f"η = {run.schedule.text(f'{run.lr:.15g}')}"
    return f"{', '.join([run.objective.text, run.optimizer.name, rate, *settings])}: {verdict}"


def as_text(run: Record, verdict: str) -> str:
    cells = _cells(run)
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join([_title(run, verdict), *("  ".join(map(str.rjust, row, widths)) for row in cells)])


def as_html(run: Record, verdict: str) -> str:
    def line(row: list[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row) + "</tr>"

    header, *rows = _cells(run)
    body = "".join(line(row, "td") for row in rows)
    caption = f"<caption>{escape(_title(run, verdict))}</caption>"
    return f"<table>{caption}<thead>{line(header, 'th')}</thead><tbody>{body}</tbody></table>"
