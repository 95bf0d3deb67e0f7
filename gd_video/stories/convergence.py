"""The clip in which a chart of convergence has the main place."""

from gd_core.problem import Problem
from gd_video.scene import LectureScene


def tell_convergence(scene: LectureScene, problem: Problem) -> None:
    raise NotImplementedError
