"""The renderer that makes files."""

from collections.abc import Callable, Sequence

from manim import Scene

from gd_video.render.player import Player
from gd_video.render.writer import Writer


class FastRenderer(Player):
    file_writer: Writer

    def __init__(self, scene: Scene, progress: Callable[[float], object] | None = None) -> None:
        super().__init__(scene, Writer)
        self._progress = progress

    def show(self, scene: Scene, times: Sequence[float]) -> None:
        writer = self.file_writer
        if writer.output_spec.enabled:
            boxes = self.painter.paint(scene)
            writer.write_changes(self.camera.pixel_array, boxes, len(times))
        if self._progress:
            self._progress(writer.frames / self.camera.frame_rate)
