"""A change of scene within a lesson: from one board to another."""

from gd_core.frames.text import Maths, Phrase
from gd_video.picture import RunBoard
from gd_video.picture.page import Page
from gd_video.scene import LectureScene


def cut_to(scene: LectureScene, old: RunBoard, new: RunBoard, title: str, *problem: Maths | Phrase) -> None:
    """Fade through an empty page, to a function that has nothing to do with the last.

    The heading takes the `problem`, or else the new board's.
    """
    leaving, arriving = ([name for name in board.showing("") if name != "paper"] for board in (old, new))
    [page] = (board for board in scene.boards if isinstance(board, Page))
    scene.play(old.fade_out(*leaving), page.fade_out("problem"))
    new.hide(*arriving)
    scene.remove(old)
    scene.add(new)
    scene.title(title, *problem)
    page.hide("problem")
    scene.play(new.fade_in(*arriving), page.fade_in("problem"))
