"""The files that may go beside a video: subtitles, a poster, and a clip for each beat."""

import glob
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import count, takewhile
from pathlib import Path
from typing import NamedTuple

from gd_core import InputError
from gd_video.export.video import render_source
from gd_video.files import replacing
from gd_video.parallel import Report, Watcher, run_jobs
from gd_video.sources import Source, protect_inputs


class Extras(NamedTuple):
    """Which files to write beside each video."""

    subtitles: bool = False
    split: bool = False
    poster: bool = False

    def earlier_files(self, video: Path) -> Iterator[Path]:
        """The files beside `video` that making these extras may replace or remove."""
        endings = [".srt", ".vtt"] * self.subtitles + [".poster.png"] * self.poster
        endings += [f".beat[0-9]*{video.suffix}", ".beat[0-9]*.poster.png"] * self.split
        for ending in endings:
            yield from video.parent.glob(glob.escape(video.stem) + ending)


def render_with_extras(
    sources: Sequence[Source], paths: Sequence[Path], extras: Extras, *, quality: str, watch: Watcher | None
) -> list[Path]:
    """Render each source to its path, on every core. Returns the files, each video before its extras."""
    for path in paths:
        if any(extras) and path.suffix.lower() not in (".mp4", ".webm"):
            raise InputError(
                f"--subtitles, --split and --poster go with a video, which {path} is not. "
                "End its name with .mp4 or .webm."
            )
    protect_inputs(sources, (file for path in paths for file in extras.earlier_files(path)))
    jobs = [partial(_render, *pair, extras, quality) for pair in zip(sources, paths, strict=True)]
    return [path for files in run_jobs(jobs, watch) for path in files]


def _render(source: Source, video: Path, extras: Extras, quality: str, report: Report | None) -> list[Path]:
    from gd_video.export.cuts import cuts_of, first_frame
    from gd_video.export.subtitles import as_srt, as_webvtt, cues_of

    scene = render_source(source, video, quality, report)
    if not any(extras):
        return [video]
    cuts, written = cuts_of(video), [video]
    # Every file is written in full before the first takes its place.
    with ExitStack() as files:

        def new(path: Path) -> Path:
            written.append(path)
            return files.enter_context(replacing(path))

        if extras.subtitles:
            cues = cues_of(cuts, scene)
            new(video.with_suffix(".srt")).write_text(as_srt(cues), "utf-8")
            new(video.with_suffix(".vtt")).write_text(as_webvtt(cues), "utf-8")
        clips = {video: video}
        for number, cut in enumerate(cuts if extras.split else (), 1):
            name = _beat_path(video, number)
            clips[name] = new(name)
            cut.save(clips[name])
        for name, clip in clips.items() if extras.poster else ():
            first_frame(clip).save(new(_poster_path(name)), compress_level=3)
    if extras.split:
        # What is left of an earlier, longer clip would pass for the end of this one.
        for stale in takewhile(Path.is_file, (_beat_path(video, n) for n in count(len(cuts) + 1))):
            stale.unlink()
            _poster_path(stale).unlink(missing_ok=True)
    return written


def _beat_path(video: Path, number: int) -> Path:
    return video.with_suffix(f".beat{number:02}{video.suffix}")


def _poster_path(video: Path) -> Path:
    return video.with_suffix(".poster.png")
