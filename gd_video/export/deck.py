"""Sources to one file for a lecture."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from gd_core import InputError, Trace
from gd_video.export.lesson import Lesson, Maker, Order, filmed, pictured, tabled
from gd_video.export.steps import first_steps, spread_steps
from gd_video.files import check_writable, disk_faults, replacing
from gd_video.overwriting import spare_inputs
from gd_video.parallel import Report, Watcher, run_jobs
from gd_video.sources import Source


class _Format(NamedTuple):
    """`write` takes the deck's title, its lessons and the file."""

    make: Maker
    steps: Callable[[Trace], Sequence[int]]
    write: Callable[[str, Sequence[Lesson], Path], None]


def make_deck(
    sources: Sequence[Source],
    path: Path,
    *,
    quality: str = "m",
    whole: bool = False,
    worksheet: bool = False,
    watch: Watcher | None = None,
) -> None:
    """The suffix of `path` picks the format. The deck's own words are in the first source's language."""
    make, steps, write = _format_of(path, quality, worksheet)
    check_writable(path)
    spare_inputs(sources, [path])
    with TemporaryDirectory(prefix="gd-video-") as scratch:
        orders = [
            Order(source, Path(scratch, str(index)), quality, whole, steps, watch is not None)
            for index, source in enumerate(sources)
        ]
        lessons = run_jobs([partial(_job, make, order) for order in orders], watch)
        title = lessons[0].heading if len(lessons) == 1 else lessons[0].say("title")
        with replacing(path) as temporary:
            write(title, lessons, temporary)


def _job(make: Maker, order: Order, report: Report) -> Lesson:
    with disk_faults(order.folder):
        order.folder.mkdir()
        return make(order, report)


def _format_of(path: Path, quality: str, worksheet: bool) -> _Format:
    suffix = path.suffix.lower()
    if suffix == ".pdf":
        from gd_video.export.pdf import write_handout, write_worksheet

        if worksheet:
            return _Format(tabled, partial(first_steps, most=7), write_worksheet)
        return _Format(pictured, partial(spread_steps, most=14), write_handout)
    if worksheet:
        raise InputError(f"A worksheet is a PDF, which {path} is not. End its name with .pdf.")
    if suffix == ".pptx":
        from gd_video.export.powerpoint import write_powerpoint

        # Windows decodes H.264 up to level 5.1, which allows 4K only 30 frames a second.
        make = partial(filmed, fps=30 if quality == "k" else None)
        return _Format(make, partial(spread_steps, most=12), write_powerpoint)
    if suffix in (".html", ".htm"):
        from gd_video.export.web_page import write_web_page

        return _Format(filmed, partial(spread_steps, most=101), write_web_page)
    raise InputError(f"Cannot tell what kind of deck {path} is. End its name with .pptx, .html or .pdf.")
