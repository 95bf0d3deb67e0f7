"""Makes one file for a lecture from several sources: slides, a web page, a handout or a worksheet."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, NamedTuple

from gd_core import InputError, Trace
from gd_video.export.cuts import one_line
from gd_video.export.lesson import Lesson
from gd_video.export.steps import first_steps, spread_steps, step_table
from gd_video.export.video import check_narration, render_source
from gd_video.files import check_writable, disk_faults, replacing
from gd_video.parallel import Report, Watcher, run_jobs
from gd_video.sources.source import Source, protect_inputs, runs_shown
from gd_video.text.words import catalogue


class _Format(NamedTuple):
    """What a kind of deck shows of each beat, which steps its tables list, and how it is written."""

    pictures: Literal["videos", "stills", "none"]
    steps: Callable[[Trace], Sequence[int]]
    write: Callable[[str, Sequence[Lesson], Path], None]
    fps: float | None = None


def make_deck(
    sources: Sequence[Source],
    path: Path,
    *,
    quality: str = "m",
    whole: bool = False,
    worksheet: bool = False,
    watch: Watcher | None = None,
) -> None:
    """Write a deck in the format that the suffix of `path` names, and in the first source's language."""
    form = _format_of(path, quality, worksheet)
    check_writable(path)
    protect_inputs(sources, [path])
    if form.pictures != "videos":
        sources = [source.silent() for source in sources]
    check_narration(sources)
    with TemporaryDirectory(prefix="gd-video-") as scratch:
        jobs = [
            partial(_lesson, source, Path(scratch, str(index)), form, quality, whole)
            for index, source in enumerate(sources)
        ]
        lessons = run_jobs(jobs, watch)
        title = lessons[0].heading if len(lessons) == 1 else lessons[0].say("title")
        with replacing(path) as temporary:
            form.write(title, lessons, temporary)


def _lesson(
    source: Source, folder: Path, form: _Format, quality: str, whole: bool, report: Report | None
) -> Lesson:
    from gd_video.export.slides import still_slides, video_slides  # They import Manim.

    words = catalogue(source.look.lang, source.look.words)
    with disk_faults(folder):
        folder.mkdir()
        if form.pictures == "videos":
            scene = render_source(source, video := folder / "clip.mp4", quality, report, form.fps)
            slides = video_slides(video, scene, words, whole)
        elif form.pictures == "stills":
            scene = source.storyboard()
            slides = still_slides(source, scene, folder, quality, whole, report)
        else:
            scene, slides = source.storyboard(), []
    tables = (step_table(run, form.steps(run), words) for run in runs_shown(scene))
    heading = one_line(getattr(scene, "heading", "") or source.name)
    return Lesson(heading, source.look, tuple(slides), tuple(tables))


def _format_of(path: Path, quality: str, worksheet: bool) -> _Format:
    suffix = path.suffix.lower()
    if suffix == ".pdf":
        from gd_video.export.pdf import write_handout, write_worksheet

        if worksheet:  # Pictures would give its answers away.
            return _Format("none", partial(first_steps, most=7), write_worksheet)
        return _Format("stills", partial(spread_steps, most=14), write_handout)
    if worksheet:
        raise InputError(f"A worksheet is a PDF, which {path} is not. End its name with .pdf.")
    if suffix == ".pptx":
        from gd_video.export.powerpoint import write_powerpoint

        # Windows decodes H.264 up to level 5.1, which allows 4K only 30 frames a second.
        fps = 30 if quality == "k" else None
        return _Format("videos", partial(spread_steps, most=12), write_powerpoint, fps)
    if suffix in (".html", ".htm"):
        from gd_video.export.web_page import write_web_page

        return _Format("videos", partial(spread_steps, most=101), write_web_page)
    raise InputError(f"Cannot tell what kind of deck {path} is. End its name with .pptx, .html or .pdf.")
