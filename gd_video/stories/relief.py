"""A first contour map, introduced as the surface that it stands for."""

from collections.abc import Mapping
from dataclasses import astuple

from gd_core.frames.text import Maths, Phrase
from gd_video.picture import ContourBoard, SurfaceBoard
from gd_video.scene import LectureScene


def open_in_relief(
    scene: LectureScene,
    board: ContourBoard,
    title: str,
    question: Phrase,
    *problem: Maths | Phrase,
    given: Mapping[str, Maths] | None = None,
) -> None:
    """Ask the question on the surface, flatten it, and leave `board` in its place.

    `given` names the lines that stand in the panel throughout.
    """
    surface = SurfaceBoard(board.runs, astuple(board.view.window)[:4], readouts=False)
    surface.put("plot.levels", ())
    for each in (surface, board):
        each.settle([each.write(name, line, row) for row, (name, line) in enumerate((given or {}).items())])
    scene.add(surface)
    scene.title(title, *problem)
    with scene.beat(question):
        pass
    with scene.beat("relief.flatten"):
        scene.play(surface.flatten(2.6))
        board.settle([board.fade_out("plot.levels")])
        scene.remove(surface)
        scene.add(board)
        scene.play(board.fade_in("plot.levels"))
