"""One saddle through one turn: on a SurfaceBoard, and in Manim's own ThreeDScene."""

import math

from manim import BLUE, Surface, ThreeDAxes, ThreeDScene

from gd_core import descend
from gd_core.frames.surface import SWAY
from gd_core.geometry.relief import SWEEP
from gd_video import LectureScene, SurfaceBoard

SECONDS = 3
RUN = descend("x^2 - y^2", start=(-2, 0.001), lr=0.1, steps=40)
WINDOW = -3, 3, -2, 2


class Ours(LectureScene):
    def construct(self) -> None:
        self.add(board := SurfaceBoard(RUN, WINDOW))
        self.play(board.to(SECONDS, swing=1.0))


class SameMesh(ThreeDScene):
    """It draws less than ours: no contours, labels or ball."""

    faces = SWEEP[0] - 1, SWEEP[1] - 1

    def construct(self) -> None:
        axes = ThreeDAxes(WINDOW[:2], WINDOW[2:], (-4, 9), x_length=5.3, y_length=3.6, z_length=2)
        sheet = Surface(
            lambda x, y: axes.c2p(x, y, RUN.objective.value(x, y)),
            u_range=WINDOW[:2],
            v_range=WINDOW[2:],
            resolution=self.faces,
            checkerboard_colors=[BLUE],
        )
        self.add(axes, sheet)
        self.set_camera_orientation(phi=math.radians(60), theta=math.radians(-69))
        self.move_camera(theta=math.radians(-69) + 2 * SWAY, run_time=SECONDS)


class DefaultMesh(SameMesh):
    faces = 32, 32
