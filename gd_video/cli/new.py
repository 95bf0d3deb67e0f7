import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from gd_core import InputError
from gd_video.cli.arguments import flag
from gd_video.files import check_writable, replacing
from gd_video.sources.scene_file import course
from gd_video.text.words import catalogue

_LESSON_FILE = Path(__file__).with_name("new_lesson.toml")


def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The file's name, without its ending.")],
    scene: Annotated[bool, flag("--scene", "Write NAME.py, a copy of a lesson's scene.")] = False,
    like: Annotated[
        str | None,
        typer.Option(metavar="LESSON", help="The lesson that --scene copies; overshoot by default."),
    ] = None,
    words: Annotated[
        str | None,
        typer.Option(
            metavar="LANG", help="Write NAME.toml, all the wording of a language, to reword or translate."
        ),
    ] = None,
) -> None:
    """Write a lesson file, NAME.toml, or a scene file to start from."""
    scene = scene or like is not None or name.endswith(".py")
    if words and scene:
        raise InputError("Give --words or --scene, not both.")
    suffix = ".py" if scene else ".toml"
    path = Path(name.removesuffix(suffix) + suffix)
    if not path.suffix:
        raise InputError("The file needs a name, as in: gd-video new week3")
    check_writable(path)
    if path.exists():
        raise InputError(f"{path} exists already. Choose another name.")
    if scene and (path.stem in sys.stdlib_module_names or path.stem in ("manim", *sys.modules)):
        raise InputError(f"{path} would hide the Python module {path.stem} from Manim. Choose another name.")
    template = course().get(like or "overshoot") if scene else _LESSON_FILE
    if template is None:
        raise InputError(f"There is no lesson {like!r}. See gd-video list.")
    content = catalogue(words).as_toml().encode() if words else template.read_bytes()
    with replacing(path) as temporary:
        temporary.write_bytes(content)
    source = "overshoot --words " if words else ""
    print(f"Wrote {path}. Edit it, then run: gd-video render {source}{shlex.quote(str(path))}")
