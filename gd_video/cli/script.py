import json
import sys
import textwrap
from contextlib import redirect_stdout
from typing import Annotated, Literal

import typer

from gd_core import InputError
from gd_video.cli.arguments import takes_sources
from gd_video.sources import Source

_FORMAT_HELP = "Text is for reading aloud; json has each beat's key, caption and script."


@takes_sources
def script(
    source: Source,
    form: Annotated[Literal["text", "json"], typer.Option("--format", help=_FORMAT_HELP)] = "text",
) -> None:
    """Print what to say in each beat, and the name to record it under.

    \b
    gd-video script overshoot
    gd-video script --f "x^4 - 8x^3" --lr auto --format json
    """
    with redirect_stdout(sys.stderr):  # A scene file may print.
        scene = source.storyboard()
    if not (beats := getattr(scene, "beats", None)):
        raise InputError(f"{source.name} has no beats, so it has no script. Use self.beat in a LectureScene.")
    if form == "json":
        stated = [{"key": beat.name, "caption": beat.caption, "script": beat.script_text} for beat in beats]
        print(json.dumps({"beats": stated}, ensure_ascii=False, indent=2))
        return
    print(getattr(scene, "heading", source.name))
    print("Record the indented lines of each beat under its file name, as WAV, MP3 or M4A.")
    print("Then give their folder to render or deck, with --recordings DIR.")
    for number, beat in enumerate(beats, 1):
        print(f"\n{number}. {beat.name}.wav\nCaption: {beat.caption}\n")
        for sentence in beat.script:  # A new line shows where to pause.
            print(textwrap.fill(sentence.text, 80, initial_indent=" " * 4, subsequent_indent=" " * 6))
