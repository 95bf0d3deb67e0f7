"""Stills compared tile by tile: a missing ball hardly moves a whole frame's average."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageChops

from gd_video.files import replacing

DIFFS = Path("renders", "diffs")
_TILE = 8
# Mean difference over a tile, out of 255. The palette and other builds of Cairo stay well below it.
_TOLERANCE = 14


def save_still(still: Image.Image, path: Path) -> None:
    with replacing(path) as temporary:
        still.quantize(256, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE).save(
            temporary, "PNG", optimize=True
        )


def compare_still(still: Image.Image, path: Path) -> str | None:
    """Say how the still differs from the stored one, if it does, and save both with their difference."""
    try:
        with Image.open(path) as file:
            stored = file.convert("RGB").resize(still.size)
    except OSError:
        return f"the still {path} is missing or damaged"
    difference = ImageChops.difference(stored, still)
    tiles = np.asarray(difference.reduce(_TILE)).max(axis=2)
    if tiles.max() <= _TOLERANCE:
        return None
    sheet = Image.fromarray(np.vstack(list(map(np.asarray, (stored, still, ImageChops.invert(difference))))))
    target = DIFFS / f"{path.parent.name}-{path.name}"
    with replacing(target) as temporary:
        sheet.save(temporary, "PNG")
    count = (tiles > _TOLERANCE).sum()
    return f"{count} tiles of the picture differ, the worst by {tiles.max()} in 255. See {target}"
