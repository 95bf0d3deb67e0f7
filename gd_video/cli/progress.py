"""Progress bars, on a terminal only."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from gd_core.progress import terminal_bars
from gd_video.parallel import Watcher
from gd_video.sources import Source


@contextmanager
def progress_bars(sources: Sequence[Source]) -> Iterator[Watcher | None]:
    """A bar for each source that is being worked on, and one for them all if there are several."""
    if not sys.stderr.isatty():
        yield None
        return
    with terminal_bars() as bars:
        whole = bars.add_task(f"All {len(sources)}", total=len(sources), visible=len(sources) > 1)
        tasks = [bars.add_task(source.name, total=1, start=False, visible=False) for source in sources]
        fractions = [0.0] * len(sources)

        def watch(index: int, fraction: float) -> None:
            fractions[index] = fraction
            bars.start_task(tasks[index])
            bars.update(tasks[index], completed=fraction, visible=fraction < 1)
            bars.update(whole, completed=sum(fractions))

        yield watch
