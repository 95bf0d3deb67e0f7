"""Sources to video files."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from gd_core import InputError, Trace
from gd_video.files import check_writable, disk_faults
from gd_video.look import using
from gd_video.overwriting import spare_inputs
from gd_video.parallel import Report, Watcher, run_jobs
from gd_video.sources.source import Source, runs_shown

if TYPE_CHECKING:
    from gd_video.scene import Beat

_SUFFIXES = (".mp4", ".gif", ".webm", ".png")


@dataclass(frozen=True)
class Rendered:
    """A finished file. A plain Manim scene has no beats, and its heading is its file's name.

    `subcaptions` are Manim's own, each with its start and end in seconds.
    """

    name: str
    path: Path
    heading: str
    seconds: float
    beats: tuple[Beat, ...]
    runs: tuple[Trace, ...]
    subcaptions: tuple[tuple[str, float, float], ...]


def output_paths(sources: Sequence[Source], output: str | Path | None) -> list[Path]:
    """A file for each source, known to be writable. `output` is that file, or their folder."""
    place = Path("renders" if output is None else output).expanduser()
    with disk_faults(place):
        is_folder = place.is_dir()
    if is_folder or not place.suffix or str(output).endswith(("/", os.sep)):
        paths = [place / f"{source.name}.mp4" for source in sources]
    elif place.suffix.lower() in (".pptx", ".html", ".pdf"):
        raise InputError(f"{place} would be a deck, not a video. Make it with gd-video deck.")
    elif place.suffix.lower() not in _SUFFIXES:
        raise InputError(
            f"Cannot write {place}. End a file's name with {', '.join(_SUFFIXES)}; a folder's with /."
        )
    elif len(sources) > 1:
        raise InputError(f"{len(sources)} clips cannot share the file {place}. Give -o a folder.")
    else:
        paths = [place]
    # Many disks do not tell upper from lower case.
    folded = [str(path).casefold() for path in paths]
    for path in paths:
        if folded.count(str(path).casefold()) > 1:
            raise InputError(
                f"Two sources would both be written to {path}. Rename one, or render them apart."
            )
        check_writable(path)
    spare_inputs(sources, paths)
    return paths


def render_sources(
    sources: Sequence[Source],
    paths: Sequence[Path],
    *,
    quality: str = "h",
    fps: float | None = None,
    watch: Watcher | None = None,
) -> list[Rendered]:
    """Renders each source to its path, on every core. Watching costs a run through each storyboard."""
    pairs, watched = zip(sources, paths, strict=True), watch is not None
    return run_jobs([partial(render_source, *pair, quality, fps, watched) for pair in pairs], watch)


def render_source(
    source: Source, path: Path, quality: str, fps: float | None, watched: bool, report: Report
) -> Rendered:
    from gd_video.render.api import render_file

    length = source.storyboard().time if watched else 0
    with using(source.look):
        scene = render_file(
            source.scene_class(),
            path,
            quality=quality,
            fps=fps,
            progress=lambda seconds: report(min(seconds / length, 0.99) if length else 0),
        )
    beats, runs = tuple(getattr(scene, "beats", ())), runs_shown(scene)
    cues = scene.renderer.file_writer.subcaptions
    subcaptions = tuple((cue.content, cue.start.total_seconds(), cue.end.total_seconds()) for cue in cues)
    heading = getattr(scene, "heading", "") or source.name
    return Rendered(source.name, path, heading, scene.time, beats, runs, subcaptions)
