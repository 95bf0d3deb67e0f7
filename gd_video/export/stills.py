"""Draws the closing still of each beat, for a handout or for the preview sheet."""

import math
from collections.abc import Callable

from manim import Scene
from PIL import Image, ImageDraw, ImageFont

from gd_video.beat import Beat
from gd_video.look import using
from gd_video.render.api import Moment, step_through
from gd_video.sources import Source

_GAP, _LABEL = 16, 36
_BACKGROUND, _INK = "#3A404A", "white"


def beats_of(played: Scene) -> list[Beat]:
    """The scene's beats. A scene without any gets one, whose still is the last frame."""
    return getattr(played, "beats", None) or [Beat("", "", {}, 0, played.time, played.time)]


def draw_stills(
    source: Source, beats: list[Beat], quality: str, take: Callable[[Image.Image], object]
) -> None:
    """Pass each beat's still to `take`, in turn."""

    def visit(moment: Moment) -> None:
        take(Image.fromarray(moment.picture()))

    with using(source.look):
        step_through(source.scene_class(), visit, quality=quality, at=[beat.still for beat in beats])


def preview_sheet(source: Source) -> Image.Image:
    """All the stills in a grid, each labelled with its beat's key and time."""
    beats, stills = beats_of(source.storyboard()), list[Image.Image]()
    draw_stills(source, beats, "l", stills.append)
    columns = math.ceil(math.sqrt(len(stills)))
    width, height = stills[0].width + _GAP, stills[0].height + _LABEL + _GAP
    size = (columns * width + _GAP, math.ceil(len(stills) / columns) * height + _GAP)
    sheet = Image.new("RGB", size, _BACKGROUND)
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(size=24)
    for index, (still, beat) in enumerate(zip(stills, beats, strict=True)):
        left, top = _GAP + index % columns * width, _GAP + index // columns * height
        # A key may be literal text, and Pillow's font has only Latin letters.
        label = f"{index + 1}.  {beat.key[:40] if beat.key.isascii() else ''}  ({beat.still:.0f} s)"
        pen.text((left, top), label, _INK, font)
        sheet.paste(still, (left, top + _LABEL))
    return sheet
