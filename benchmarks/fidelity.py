"""Print a video's frame count and its PSNR, over RGB, against the frames as its renderer drew them.

Usage: `fidelity.py SCENE_FILE QUALITY VIDEO`, with GD_RENDERER set as it was for the video.
"""

import os
import sys
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.video.reformatter import Interpolation
from manim import Scene, config
from manim.utils.module_ops import scene_classes_from_file

from gd_video.render.api import step_through
from gd_video.render.rects import Pixels

STRIDE = 23  # Frames. A prime, so that the samples fall at all stages of a repeated move.
# The quick conversion to RGB is out by a level or two on flat colour, which would swamp all else.
EXACT = Interpolation.BILINEAR | Interpolation.ACCURATE_RND | Interpolation.FULL_CHR_H_INT


def sample_manim(scene_class: type[Scene], take: Callable[[Pixels], None]) -> None:
    """Manim rounds each play to whole frames, so only its own renderer knows what frame k showed."""
    scene = scene_class()
    renderer: Any = scene.renderer
    draw, written = renderer.render, 0

    def write_frame(pixels: Pixels, repeat: int) -> None:
        nonlocal written
        for frame in range(written, written + repeat):
            if frame % STRIDE == 0:
                take(pixels[..., :3])
        written += repeat

    renderer.file_writer.write_frame = write_frame
    renderer.render = lambda *args: renderer.add_frame(None) if written % STRIDE else draw(*args)
    scene.render()


def main(scene_file: str, quality: str, video: str) -> None:
    scene_class = scene_classes_from_file(Path(scene_file), False, full_list=True)[0]
    stock = os.environ.get("GD_RENDERER") == "manim"
    errors = []
    with av.open(video) as container:
        stream = container.streams.video[0]
        stream.thread_type = "AUTO"
        fps = float(stream.guessed_rate or 0)
        samples = islice(container.decode(stream), 0, None, STRIDE)

        def compare(drawn: Pixels) -> None:
            # Each file is read with the matrix that made it, though players misread Manim's.
            shown = next(samples).to_ndarray(
                format="rgb24", src_colorspace="ITU601" if stock else "ITU709", interpolation=EXACT
            )
            errors.append(np.mean(np.square(shown.astype(np.float32) - drawn)))

        if stock:
            size = {"pixel_width": stream.width, "pixel_height": stream.height, "frame_rate": fps}
            config.update({**size, "format": "none", "disable_caching": True})
            sample_manim(scene_class, compare)
        else:
            times = [frame / fps for frame in range(0, stream.frames, STRIDE)]
            step_through(scene_class, lambda now: compare(now.picture()), fps=fps, quality=quality, at=times)
        print(stream.frames, 10 * np.log10(255**2 / np.mean(errors)))


if __name__ == "__main__":
    main(*sys.argv[1:])
