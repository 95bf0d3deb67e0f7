"""A clip at a glance: the closing still of each beat, on one sheet."""

import math

from PIL import Image, ImageDraw, ImageFont

from gd_video.look import using
from gd_video.render.api import step_through
from gd_video.sources import Source

_GAP, _LABEL = 16, 36
_BACKGROUND, _INK = "#3A404A", "white"


def preview_sheet(source: Source) -> Image.Image:
    """A scene without beats gives its last frame."""
    played = source.storyboard()
    holds = [(beat.key, beat.still) for beat in getattr(played, "beats", ())]
    holds = holds or [("", played.time)]
    stills: list[Image.Image] = []
    with using(source.look):
        step_through(
            source.scene_class(),
            lambda moment: stills.append(Image.fromarray(moment.picture())),
            quality="l",
            at=[time for _, time in holds],
        )

    columns = math.ceil(math.sqrt(len(stills)))
    width, height = stills[0].width + _GAP, stills[0].height + _LABEL + _GAP
    size = (columns * width + _GAP, math.ceil(len(stills) / columns) * height + _GAP)
    sheet = Image.new("RGB", size, _BACKGROUND)
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(size=24)
    for index, (still, (key, time)) in enumerate(zip(stills, holds, strict=True)):
        left, top = _GAP + index % columns * width, _GAP + index // columns * height
        # A key may be literal text, and Pillow's font has only Latin letters.
        label = f"{index + 1}.  {key[:40] if key.isascii() else ''}  ({time:.0f} s)"
        pen.text((left, top), label, _INK, font)
        sheet.paste(still, (left, top + _LABEL))
    return sheet
