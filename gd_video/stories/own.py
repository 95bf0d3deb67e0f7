"""The clip for a lecturer's own problem, made of the same pieces as the lessons."""

import math

from gd_core.frames.text import Verbatim
from gd_core.problem import Problem
from gd_video.scene import LectureScene
from gd_video.stories.compare import compare
from gd_video.stories.fit import tell_fit
from gd_video.stories.running import run_to_end
from gd_video.stories.steps import explain_step, introduce, more_steps
from gd_video.stories.verdict import give_growth, title_for
from gd_video.views import ContourBoard, CurveBoard, RunBoard, SurfaceBoard


def scene_for(problem: Problem) -> type[LectureScene]:
    class Own(LectureScene):
        captions = problem.captions

        def construct(self) -> None:
            tell(self, problem)

    return Own


def tell(scene: LectureScene, problem: Problem) -> None:
    if problem.data and problem.view != "surface":
        tell_fit(scene, problem)
        return
    board = _board(problem)
    scene.add(board)
    alone = len(problem.runs) == 1
    title = title_for(board.run) if alone else "title.rates" if problem.auto_rates else "title.compared"
    scene.title(Verbatim(problem.title) if problem.title else title)
    if not alone:
        compare(scene, board, rated=problem.auto_rates)
        return
    introduce(scene, board)
    # A short clip leaves things out rather than rush them.
    seconds = scene.look.seconds or math.inf
    if seconds >= 22:
        explain_step(scene, board)
    if seconds >= 32 and board.step:
        more_steps(scene, board, 2 if len(board.run.workings(0)) == 1 else 1)
    run_to_end(scene, board)
    give_growth(scene, board)


def _board(problem: Problem) -> RunBoard:
    if problem.view == "surface":
        return SurfaceBoard(problem.runs, window=problem.window)
    kind = CurveBoard if problem.runs[0].objective.dimension == 1 else ContourBoard
    return kind(problem.runs, window=problem.window)
