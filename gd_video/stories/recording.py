"""The clip of a recorded run that is drawn on a plane, or as its losses alone."""

from gd_core.problem import Problem
from gd_video.scene import LectureScene


def tell_recording(scene: LectureScene, problem: Problem) -> None:
    raise NotImplementedError
