"""The clip of a recorded run of one or two parameters, on its curve or its contours."""

from gd_core.problem import Problem
from gd_video.scene import LectureScene


def tell_recorded_path(scene: LectureScene, problem: Problem) -> None:
    raise NotImplementedError
