from typing import Annotated

import typer

from gd_video.cli.arguments import Quality, QualityOption, takes_sources
from gd_video.cli.progress import progress_bars
from gd_video.rendering import output_paths, render_sources
from gd_video.sources import Source

_OUTPUT_HELP = "A folder, or a file ending in .mp4, .gif, .webm or .png. By default renders/NAME.mp4."


@takes_sources
def render(
    sources: list[Source],
    output: Annotated[
        str | None, typer.Option("--output", "-o", metavar="FILE|DIR", help=_OUTPUT_HELP)
    ] = None,
    quality: QualityOption = Quality.h,
) -> None:
    """Make videos, and print where they are.

    \b
    gd-video render overshoot
    gd-video render all -q m -o clips
    gd-video render --f "x^2 + 4y^2" --start -2,1 --lr auto -o rates.mp4
    """
    paths = output_paths(sources, output)
    with progress_bars(sources) as watch:
        clips = render_sources(sources, paths, quality=quality.value, watch=watch)
    for clip in clips:
        print(clip.path.absolute())
