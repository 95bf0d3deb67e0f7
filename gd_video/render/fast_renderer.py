"""The renderer that makes files."""

from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from typing import Any

from manim import Scene

from gd_video.render.base_renderer import BaseRenderer
from gd_video.render.compositor import PaintJob
from gd_video.render.rects import Pixels
from gd_video.render.worker import Worker
from gd_video.render.writer import Writer

_FRAMES_AHEAD = 4


class FastRenderer(BaseRenderer):
    """Paints each frame and sends it to the writer. A large change is painted while the next is computed."""

    file_writer: Writer

    def __init__(self, scene: Scene, progress: Callable[[float], object] | None = None) -> None:
        super().__init__(scene, Writer)
        self._progress, self._frames = progress, 0
        self._painting: Worker | None = None

    def play(self, scene: Scene, *args: Any, **kwargs: Any) -> None:
        self._painting = Worker("painting", _FRAMES_AHEAD)
        with closing(self._painting):
            super().play(scene, *args, **kwargs)
            self._catch_up()

    def show(self, scene: Scene, times: Sequence[float]) -> None:
        assert self._painting
        if self.file_writer.output_spec.enabled:
            job = self.compositor.job_for(scene)
            if job.recorded:
                self._painting.add(partial(self._write, job, len(times)))
            else:
                self._catch_up()
                self._write(job, len(times))
            self._frames += len(times)
        if self._progress:
            self._progress(self._frames / self.camera.frame_rate)

    def update_frame(self, *args: Any, **kwargs: Any) -> None:
        self._catch_up()
        super().update_frame(*args, **kwargs)

    def get_frame(self) -> Pixels:
        self._catch_up()
        return super().get_frame()

    def add_frame(self, frame: Pixels, num_frames: int = 1) -> None:
        self._catch_up()
        super().add_frame(frame, num_frames)

    def _write(self, job: PaintJob, count: int) -> None:
        self.file_writer.write_changes(self.camera.pixel_array, job.run(), count)

    def _catch_up(self) -> None:
        if self._painting:
            self._painting.catch_up()
