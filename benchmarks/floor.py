"""Import Manim, and put still frames through x264: `floor.py FILE FRAMES WIDTH HEIGHT FPS`."""

import sys

import av
import manim  # noqa: F401
import numpy as np


def main(path: str, frames: int, width: int, height: int, fps: int) -> None:
    still = av.VideoFrame.from_ndarray(np.full((height * 3 // 2, width), 128, np.uint8), format="yuv420p")
    with av.open(path, "w") as container:
        stream = container.add_stream("libx264", fps, {"preset": "veryfast", "qp": "22", "bf": "0"})
        stream.width, stream.height, stream.thread_type = width, height, "AUTO"
        for index in range(frames):
            still.pts = index
            container.mux(stream.encode(still))
        container.mux(stream.encode())


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
