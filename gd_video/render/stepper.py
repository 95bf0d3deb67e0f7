"""The renderer that makes no files, and hands each moment of a scene to a visitor."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from manim import Scene

from gd_video.render.boxes import Pixels
from gd_video.render.painter import Painter
from gd_video.render.player import SLACK, Player, Span
from gd_video.render.writer import BaseWriter


@dataclass(frozen=True)
class Moment:
    """One visit. The scene moves on afterwards, so take what you need, the picture too, at once."""

    scene: Scene
    index: int
    time: float
    changed: bool
    _painter: Painter = field(repr=False)

    def picture(self) -> Pixels:
        """The frame as RGB, height × width × 3."""
        self._painter.job_for(self.scene).run()
        return np.array(self._painter.camera.pixel_array[..., :3])


class Stepper(Player):
    def __init__(self, scene: Scene, visit: Callable[[Moment], object], at: Sequence[float] | None) -> None:
        super().__init__(scene, BaseWriter)
        self._visit, self._at = visit, at
        self._visits = 0

    def wanted(self, span: Span) -> Sequence[float]:
        if self._at is None:
            return span.frames
        return self._at[self._visits : bisect_left(self._at, span.end - SLACK)]

    def show(self, scene: Scene, times: Sequence[float]) -> None:
        for repeat, time in enumerate(times):
            self.time = time
            self._visit(Moment(scene, self._visits, time, repeat == 0, self.painter))
            self._visits += 1

    def scene_finished(self, scene: Scene) -> None:
        """The last picture stays up, so it is what times past the end show."""
        end = self.time
        self.show(scene, (self._at or [])[self._visits :])
        self.time = end
