"""Changes of scene within a lesson: another window, or another board."""

from collections.abc import Iterator

from gd_core.frames.shapes import Line, Shape, Text
from gd_core.frames.text import Phrase
from gd_core.geometry.framing import Stage
from gd_core.geometry.sampling import sample_graph
from gd_core.geometry.window import Array, Window
from gd_video.picture import CurveBoard, RunBoard
from gd_video.picture.dials import Reading
from gd_video.picture.moves import Move
from gd_video.picture.page import Page
from gd_video.scene import LectureScene

_GROUND = "paper", "plot.axes", "plot.ground"


def look_at(board: RunBoard, window: Window, seconds: float = 1.4) -> Move:
    """Glide to a window, and keep it for the rest of the run."""
    board.stages = [Stage(window, board.last)]
    return board.widen(window, seconds)


def tag_close_up(board: RunBoard) -> Move:
    """A curve's close-up fills the plot, so gentle ground looks steep. The tag is the layer `stretched`."""
    at = board.box.left + 230, board.box.top - 20
    return board.reveal("stretched", Text("note", Phrase("label.close_up"), at, 34, colour="muted"))


def hand_over(scene: LectureScene, old: CurveBoard, new: CurveBoard, title: str | None = None) -> None:
    """The axes stay and the curve bends into the new one, while the runs are exchanged.

    With a `title`, the heading takes the new board's problem.
    """
    window = new.view.window

    def bending(d: Reading) -> Iterator[Shape]:
        def heights(xs: Array) -> Array:
            blend: Array = (1 - d.bent) * old.objective.values(xs) + d.bent * new.objective.values(xs)
            return blend

        yield Line("curve", sample_graph(heights, d.plot), 6, colour="curve")

    new.turn(plot=old.view.window, bent=0.0)
    new.put("plot.ground", bending)
    arrive = _exchange(scene, old, new, title, kept=_GROUND)
    if window != old.view.window:
        scene.play(new.widen(window))
    if new.objective is not old.objective:
        scene.play(new.to(1.4, bent=1.0))
    new.put_ground("plot")
    scene.play(*arrive)


def cut_to(scene: LectureScene, old: RunBoard, new: RunBoard, title: str) -> None:
    """Fade through an empty page, to a function that has nothing to do with the last."""
    scene.play(*_exchange(scene, old, new, title, kept=("paper",)))


def _exchange(
    scene: LectureScene, old: RunBoard, new: RunBoard, title: str | None, kept: tuple[str, ...]
) -> list[Move]:
    """Returns the moves that bring in the rest of the new board, and its problem."""
    leaving, arriving = ([name for name in board.showing("") if name not in kept] for board in (old, new))
    pages = [board for board in scene.boards if title and isinstance(board, Page)]
    scene.play(old.fade_out(*leaving), *(page.fade_out("problem") for page in pages))
    new.settle([new.fade_out(*arriving)])
    scene.remove(old)
    scene.add(new)
    if title:
        scene.title(title)
    for page in pages:
        page.settle([page.fade_out("problem")])
    return [new.fade_in(*arriving), *(page.fade_in("problem") for page in pages)]
