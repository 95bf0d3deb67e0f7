"""Changes of scene within a lesson: from one board to another."""

from gd_core.frames.text import Maths, Phrase
from gd_video.mobject import SurfaceBoard
from gd_video.picture import Move, RunBoard
from gd_video.picture.contour import ContourBoard
from gd_video.picture.curve import CurveBoard
from gd_video.picture.page import Page
from gd_video.scene import LectureScene

_GROUND = "paper", "plot.axes", "plot.ground"


def flatten_onto(scene: LectureScene, surface: SurfaceBoard, board: ContourBoard) -> None:
    """Flatten a surface, and leave in its place a board that shows the same window."""
    scene.play(surface.flatten(2.6))
    board.hide("plot.levels")
    scene.remove(surface)
    scene.add(board)
    scene.play(board.fade_in("plot.levels"))


def hand_over(scene: LectureScene, old: CurveBoard, new: CurveBoard, title: str | None = None) -> None:
    """Exchange the runs, while the axes stay and the curve bends into the new one.

    With a `title`, the heading takes the new board's problem.
    """
    window = new.view.window
    new.turn(plot=old.view.window)
    bend = [new.bend_from(old.objective)] if new.objective is not old.objective else []
    arrive = _exchange(scene, old, new, title, kept=_GROUND)
    for move in [new.widen(window)] * (window != old.view.window) + bend:
        scene.play(move)
    scene.play(*arrive)


def cut_to(scene: LectureScene, old: RunBoard, new: RunBoard, title: str, *problem: Maths | Phrase) -> None:
    """Fade through an empty page, to a function that has nothing to do with the last.

    The heading takes the `problem`, or else the new board's.
    """
    scene.play(*_exchange(scene, old, new, title, *problem, kept=("paper",)))


def _exchange(
    scene: LectureScene,
    old: RunBoard,
    new: RunBoard,
    title: str | None,
    *problem: Maths | Phrase,
    kept: tuple[str, ...],
) -> list[Move]:
    """Returns the moves that bring in the rest of the new board, and its problem."""
    leaving, arriving = ([name for name in board.showing("") if name not in kept] for board in (old, new))
    pages = [board for board in scene.boards if title and isinstance(board, Page)]
    scene.play(old.fade_out(*leaving), *(page.fade_out("problem") for page in pages))
    new.hide(*arriving)
    scene.remove(old)
    scene.add(new)
    if title:
        scene.title(title, *problem)
    for page in pages:
        page.hide("problem")
    return [new.fade_in(*arriving), *(page.fade_in("problem") for page in pages)]
