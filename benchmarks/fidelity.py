"""Print a video's frame count and its PSNR against the frames as drawn.

Usage: `fidelity.py SCENE_FILE QUALITY fast|manim VIDEO`. The scene is the first in its file.
"""

import sys
from itertools import islice
from pathlib import Path

import av
import numpy as np
from manim.utils.module_ops import scene_classes_from_file

from gd_video.render.api import Moment, step_through

STRIDE = 23  # Frames. A prime, so that the samples fall at all stages of a repeated move.


def main(scene_file: str, quality: str, renderer: str, video: str) -> None:
    scene_class = scene_classes_from_file(Path(scene_file), False, full_list=True)[0]
    if renderer == "manim":
        rounded = property(lambda scene: False, lambda scene, value: None)
        scene_class = type(scene_class.__name__, (scene_class,), {"exact_timing": rounded})
    errors = []
    with av.open(video) as container:
        stream = container.streams.video[0]
        stream.thread_type = "AUTO"
        fps = float(stream.guessed_rate or 0)
        samples = islice(container.decode(stream), 0, None, STRIDE)

        def compare(moment: Moment) -> None:
            # Each file is read with the matrix that made it, though players misread Manim's.
            matrix = "ITU601" if renderer == "manim" else "ITU709"
            shown = next(samples).to_ndarray(format="rgb24", src_colorspace=matrix)
            errors.append(np.mean(np.square(shown.astype(np.float32) - moment.picture())))

        times = [frame / fps for frame in range(0, stream.frames, STRIDE)]
        step_through(scene_class, compare, fps=fps, quality=quality, at=times)
        print(stream.frames, 10 * np.log10(255**2 / np.mean(errors)))


if __name__ == "__main__":
    main(*sys.argv[1:])
