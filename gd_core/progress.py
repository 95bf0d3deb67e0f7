"""A progress bar on standard error, for work that turns out to take more than a moment."""

import multiprocessing
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from time import monotonic
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from rich.progress import Progress

Item = TypeVar("Item")

_MOMENT, _BETWEEN_UPDATES = 1.0, 0.2
# Two displays on one terminal would write over each other, so all bars share the one that is open.
_open: "list[Progress]" = []


def with_progress(items: Collection[Item], description: str) -> Iterator[Item]:
    """Yields the items. On a terminal or in a notebook, a bar shows how many are done, and then goes."""
    # A worker's parent owns the terminal.
    if multiprocessing.parent_process() or not (_in_notebook() or (sys.stderr and sys.stderr.isatty())):
        yield from items
        return
    due, show = monotonic() + _MOMENT, None
    with ExitStack() as stack:
        for done, item in enumerate(items):
            if monotonic() >= due:
                show = show or stack.enter_context((_line if _in_notebook() else _bar)(description))
                show(done / len(items))
                due = monotonic() + _BETWEEN_UPDATES
            yield item


@contextmanager
def terminal_bars() -> "Iterator[Progress]":
    """The terminal's display of bars, which is opened if it is not open yet."""
    if _open:
        yield _open[0]
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn())
    console = Console(stderr=True)
    # What a user's function prints must still reach a file that the output is sent to.
    to_terminal = bool(sys.stdout and sys.stdout.isatty())
    with Progress(
        *columns, TimeElapsedColumn(), console=console, transient=True, redirect_stdout=to_terminal
    ) as bars:
        _open.append(bars)
        try:
            yield bars
        finally:
            _open.clear()


@contextmanager
def _bar(description: str) -> Iterator[Callable[[float], None]]:
    with terminal_bars() as bars:
        task = bars.add_task(description, total=1)
        try:
            yield lambda share: bars.update(task, completed=share)
        finally:
            bars.remove_task(task)


@contextmanager
def _line(description: str) -> Iterator[Callable[[float], None]]:
    """Rich needs ipywidgets in a notebook, whereas every notebook can write a line over itself."""

    def write(text: str) -> None:
        print(f"\r{text}", end="", file=sys.stderr, flush=True)

    try:
        yield lambda share: write(f"{description} {'━' * round(20 * share):<20} {share:4.0%}")
    finally:
        write(" " * (len(description) + 26) + "\r")


def _in_notebook() -> bool:
    return type(sys.stderr).__module__.startswith("ipykernel")
