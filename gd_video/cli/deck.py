from pathlib import Path
from typing import Annotated

import typer

from gd_video.cli.arguments import Quality, QualityOption, flag, takes_sources
from gd_video.cli.progress import progress_bars
from gd_video.sources import Source

_OUTPUT_HELP = "A file ending in .pptx, .html or .pdf."


@takes_sources
def deck(
    sources: list[Source],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help=_OUTPUT_HELP)],
    quality: QualityOption = Quality.m,
    whole: Annotated[bool, flag("--whole", "A slide for each lesson, not for each beat.")] = False,
    worksheet: Annotated[bool, flag("--worksheet", "A PDF of tables to fill in, with answers.")] = False,
) -> None:
    """Make slides, a web page or a handout, with a slide for each beat.

    \b
    gd-video deck first_steps overshoot week3.toml -o talk.pptx
    gd-video deck all --lang zh-TW -o course.html
    gd-video deck overshoot --worksheet -o sheet.pdf
    """
    from gd_video.export.deck import make_deck

    path = output.expanduser()
    with progress_bars(sources) as watch:
        make_deck(sources, path, quality=quality.value, whole=whole, worksheet=worksheet, watch=watch)
    print(path.absolute())
