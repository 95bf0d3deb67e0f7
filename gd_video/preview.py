"""A clip at a glance: the closing still of each beat, on one sheet."""

import math

from PIL import Image, ImageDraw, ImageFont

from gd_video.look import using
from gd_video.render.api import step_through
from gd_video.sources import Source

_GAP, _LABEL = 16, 36
_BACKGROUND, _INK = "#3A404A", "white"
# A beat's end is the next one's start, so its still is taken this long before, within its closing hold.
_BEFORE_THE_END = 0.01


def preview_sheet(source: Source) -> Image.Image:
    """A scene without beats gives its last frame."""
    played = source.storyboard()
    closings = [(beat.key, beat.end) for beat in getattr(played, "beats", ())] or [("", played.time)]
    stills: list[Image.Image] = []
    with using(source.look):
        step_through(
            source.scene_class(),
            lambda moment: stills.append(Image.fromarray(moment.picture())),
            quality="l",
            at=[max(end - _BEFORE_THE_END, 0) for _, end in closings],
        )

    columns = math.ceil(math.sqrt(len(stills)))
    width, height = stills[0].width + _GAP, stills[0].height + _LABEL + _GAP
    size = (columns * width + _GAP, math.ceil(len(stills) / columns) * height + _GAP)
    sheet = Image.new("RGB", size, _BACKGROUND)
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(size=24)
    for index, (still, (key, end)) in enumerate(zip(stills, closings, strict=True)):
        left, top = _GAP + index % columns * width, _GAP + index // columns * height
        # A key may be literal text, and Pillow's font has only Latin letters.
        label = f"{index + 1}.  {key[:40] if key.isascii() else ''}  ({end:.1f} s)"
        pen.text((left, top), label, _INK, font)
        sheet.paste(still, (left, top + _LABEL))
    return sheet
