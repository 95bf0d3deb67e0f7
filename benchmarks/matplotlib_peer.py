"""The plain scene's like in Matplotlib: `matplotlib_peer.py save|blit FILE WIDTH HEIGHT FPS`.

Frames go to x264 at its defaults, as with Matplotlib's FFMpegWriter, but through PyAV, so that
no ffmpeg program is needed.
"""

import io
import sys
from typing import Any

import av
import numpy as np
from matplotlib import style
from matplotlib.animation import AbstractMovieWriter, FuncAnimation
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch

SECONDS = 22


class Clip:
    def __init__(self, height: int, fps: int) -> None:
        self.fps = fps
        self.figure = Figure(figsize=(16, 9), dpi=height / 9)
        self.canvas: Any = FigureCanvasAgg(self.figure)
        axes = self.figure.add_axes((0.15, 0.19, 0.7, 0.62), xlim=(-4, 4), ylim=(0, 16))
        self.title = self.figure.text(0.5, 0.88, "", size=48, ha="center")
        self.caption = self.figure.text(0.5, 0.07, "", size=36, ha="center")
        self.curve, self.tangent = (axes.plot([], [], colour, linewidth=3)[0] for colour in ("c", "g"))
        self.ball = axes.plot([], [], "o", color="orange", markersize=22)[0]
        self.arrow = FancyArrowPatch((0, 0), (0, 0), color="orange", mutation_scale=30)
        axes.add_patch(self.arrow)

    def draw(self, frame: int) -> list[Artist]:
        time = frame / self.fps
        step, phase = divmod(max(time - 4, 0), 3)
        start = -3.5 * (-0.8) ** int(step)
        x = start * (1 - 1.8 * np.clip(phase - 0.5, 0, 1))
        shown = float(np.clip(2 * min(phase, 3 - phase), 0, 1))
        self.title.set_text("Gradient descent"[: int(8 * time)])
        along = np.linspace(-4, -4 + 8 * np.clip(time - 2, 0, 1), 200)
        self.curve.set_data(along, along**2)
        self.tangent.set(data=([x - 0.7, x + 0.7], [x * x - 1.4 * x, x * x + 1.4 * x]), visible=time > 3)
        self.ball.set(data=([x], [x * x]), visible=time > 3)
        self.caption.set(text=f"Step {step + 1:.0f}: the slope is {2 * start:.2f}", alpha=shown)
        self.arrow.set_positions((start, start**2), (start * (1 - 1.8 * shown), start**2))
        self.arrow.set_alpha(shown)
        return [self.title, self.caption, self.curve, self.tangent, self.ball, self.arrow]


class Writer(AbstractMovieWriter):
    def __init__(self, path: str, width: int, height: int, fps: int) -> None:
        super().__init__(fps)
        self.container = av.open(path, "w")
        self.stream = self.container.add_stream("libx264", rate=fps)
        self.stream.width, self.stream.height, self.stream.thread_type = width, height, "AUTO"

    def setup(self, fig: Figure, outfile: Any, dpi: float | None = None) -> None:
        super().setup(fig, outfile, dpi)

    def grab_frame(self, **savefig_kwargs: Any) -> None:
        raw = io.BytesIO()
        self.fig.savefig(raw, format="rgba", dpi=self.dpi, **savefig_kwargs)
        self.add(raw.getbuffer())

    def add(self, rgba: memoryview) -> None:
        pixels = np.frombuffer(rgba, np.uint8).reshape(self.stream.height, -1, 4)
        self.container.mux(self.stream.encode(av.VideoFrame.from_ndarray(pixels, format="rgba")))

    def finish(self) -> None:
        self.container.mux(self.stream.encode())
        self.container.close()


def blit(clip: Clip, writer: Writer) -> None:
    clip.canvas.draw()
    still = clip.canvas.copy_from_bbox(clip.figure.bbox)
    for frame in range(SECONDS * clip.fps):
        clip.canvas.restore_region(still)
        for artist in clip.draw(frame):
            clip.figure.draw_artist(artist)
        writer.add(clip.canvas.buffer_rgba())
    writer.finish()


def main(way: str, path: str, width: int, height: int, fps: int) -> None:
    style.use("dark_background")
    clip, writer = Clip(height, fps), Writer(path, width, height, fps)
    if way == "blit":
        blit(clip, writer)
    else:
        FuncAnimation(clip.figure, clip.draw, SECONDS * fps).save(path, writer=writer)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], *map(int, sys.argv[3:]))
