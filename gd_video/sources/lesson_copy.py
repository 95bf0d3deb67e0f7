"""A built-in lesson as files that a lecturer can edit: its storyboard, its picture and its words."""

import json
import re
from pathlib import Path

from gd_core import InputError
from gd_video.look import Look
from gd_video.sources.scene_file import course
from gd_video.sources.source import SceneSource
from gd_video.text.words import LANGUAGES, SCRIPT, catalogue, words_beside, words_path

_HEADER = (
    "# The words of {}. Reword any line, or add one and use its key. A name in braces stands for a value.\n"
)


def lesson_copy(lesson: str, storyboard: Path) -> dict[Path, str]:
    """The text of each file, for a copy whose storyboard is at the path given."""
    original = course().get(lesson)
    if original is None:
        raise InputError(f"There is no lesson {lesson!r}. See gd-video list.")
    # Not in a folder called pictures, which on many disks is the user's own Pictures.
    module = re.sub(r"\W|^(?=\d)", "_", storyboard.stem) + "_picture"
    files = {storyboard: original.read_text("utf-8").replace(f"gd_scenes.pictures.{lesson}", module)}
    if (picture := original.parent / "pictures" / original.name).exists():
        files[storyboard.with_name(f"{module}.py")] = picture.read_text("utf-8")
    own = re.sub(r"(?m)^\w+\.formerly = .*\n", "", words_beside(original))
    files[words_path(storyboard)] = _HEADER.format(storyboard.name) + own + _shared_words(original)
    return files


def _shared_words(lesson: Path) -> str:
    """The captions and scripts that the lesson takes from the shared stories."""
    beats = SceneSource(lesson.stem, Look(), lesson).storyboard().beats  # type: ignore[attr-defined]
    sections: dict[str, str] = {}
    shared = dict.fromkeys(beat.key for beat in beats if not beat.key.startswith(f"{lesson.stem}."))
    for key in filter(catalogue().entries.get, (beat + end for beat in shared for end in ("", SCRIPT))):
        section, _, name = key.partition(".")
        lines = (
            f"{name}.{lang} = {json.dumps(catalogue(lang).entries[key], ensure_ascii=False)}\n"
            for lang in LANGUAGES
        )
        sections[section] = sections.get(section, f"\n[{section}]\n") + "".join(lines)
    return "".join(sections.values())
