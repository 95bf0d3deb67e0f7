"""Keeps a command from writing over a file that it reads."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from gd_core import InputError
from gd_video.sources.scene_file import files_named_in
from gd_video.sources.source import OwnSource, SceneSource, Source


def spare_inputs(sources: Sequence[Source], outputs: Iterable[Path]) -> None:
    """Refuse an output that is one of the sources' own files, under any name or link."""
    inputs = [file for source in sources for file in _files_of(source) if _is_file(file)]
    for output in filter(_is_file, outputs):
        if any(map(output.samefile, inputs)):
            raise InputError(
                f"{output} is an input, and would be overwritten. Write to another name or folder."
            )


def _files_of(source: Source) -> list[Path]:
    files = list(source.files) if isinstance(source, OwnSource) else []
    if source.look.words:
        files.append(source.look.words.expanduser())
    if isinstance(source, SceneSource):
        files += [source.path, *files_named_in(source.path)]
    return files


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # A scene's text may be no name at all: too long, for one.
        return False
