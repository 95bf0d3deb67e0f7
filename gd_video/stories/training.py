"""The clip of a model that is trained on a lecturer's data."""

from gd_core.problem import Problem
from gd_video.scene import LectureScene


def tell_training(scene: LectureScene, problem: Problem) -> None:
    raise NotImplementedError
