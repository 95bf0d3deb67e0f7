"""A better optimiser against plain descent in a thin valley. Plain descent is the board's second run."""

from collections.abc import Iterator

from gd_core.facts.thin_valley import steps_to_settle, zigzags_and_crawls
from gd_core.frames.shapes import Shape
from gd_core.frames.step import Runner
from gd_core.frames.text import Maths, Phrase
from gd_video.picture import RunBoard
from gd_video.picture.board import TRAIL
from gd_video.picture.dials import Reading
from gd_video.picture.notation import optimizer_name
from gd_video.scene import LectureScene
from gd_video.stories.compare import compare
from gd_video.stories.running import run_on
from gd_video.stories.verdict import verdict_caption

_SHOWN_STEPS = 14
NEAR = 0.1


def is_valley_story(scene: LectureScene, board: RunBoard, optimizer: str) -> bool:
    """If the numbers tell another story, this tells it."""
    better, plain = board.runs
    alike = better.steps == plain.steps >= _SHOWN_STEPS and (better.points[0] == plain.points[0]).all()
    named = (better.optimizer.name, plain.optimizer.name) == (optimizer, "gd") and not better.decay
    if alike and named and zigzags_and_crawls(plain):
        return True
    scene.title("title.compared")
    board.turn(**{"fade:readouts": 1.0})
    compare(scene, board)
    return False


def show_plain_descent(scene: LectureScene, board: RunBoard, question: str) -> None:
    """Plain descent goes alone. Then its path stays faintly, and the other ball waits at the start."""
    plain, position = board.runs[1], board.notation.position
    board.settle([board.fade_out(*board.layers_of(0), seconds=1)])
    rule = f"run1({position}) <- run1({position}) - eta slope({board.notation.slope})"
    board.settle([board.write("rule", rule, 0), board.write("rate", Maths("eta = {lr}", lr=plain.lr), 1)])
    with scene.beat(question):
        scene.play(board.draw_tangent())
    with scene.answer("valley.zigzag"):
        run_on(scene, board, _SHOWN_STEPS, seconds=4.5)

    def earlier(d: Reading) -> Iterator[Shape]:
        return Runner(plain, 1).trail(_SHOWN_STEPS, d.view)

    board.put("plot.earlier", earlier, depth=TRAIL - 2, hidden=True)


def back_to_start(scene: LectureScene, board: RunBoard) -> None:
    scene.play(board.fade_out(*board.layers_of(1), "panel.rate"), board.fade_in("plot.earlier", opacity=0.3))
    board.turn(step=0.0, slope=0.0)
    scene.play(board.fade_in(*board.layers_of(0)))


def rejoin(scene: LectureScene, board: RunBoard) -> None:
    """Plain descent comes back, at the step that the other has reached."""
    scene.play(board.fade_in(*board.layers_of(1)), board.fade_out("plot.earlier"))


def count_steps(scene: LectureScene, board: RunBoard) -> bool:
    """How long each needs to settle. Returns whether the better optimiser is in fact the quicker."""
    steps, plain = (steps_to_settle(run, NEAR) for run in board.runs)
    name = optimizer_name(board.run)
    counts = Phrase("valley.counts", name=name, near=NEAR, steps=steps, plain=plain)
    with scene.beat(
        counts if steps and plain else Phrase("verdict.named", name=name, verdict=verdict_caption(board))
    ):
        scene.play(board.to(0.4, slope=0.0))
        for index, run in enumerate(() if board.showing("readouts") else board.runs):
            runner = board.runner(index)
            label, at = optimizer_name(run), runner.place(board.step)
            scene.play(board.note(f"name{index}", label, at, colour=runner.colour, nudge=(0, 70)))
    return bool(steps and (not plain or steps < plain))
