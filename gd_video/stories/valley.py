"""A better optimiser, the first run, against plain descent, the second, in a thin valley."""

from collections.abc import Iterator, Sequence

import numpy as np

from gd_core import Trace, Verdict
from gd_core.facts import first_step_within
from gd_core.frames import Runner
from gd_core.frames.shapes import Shape
from gd_core.frames.text import Maths, Phrase
from gd_core.geometry import Window, window_on
from gd_video.mobject import ContourBoard
from gd_video.picture import TRAIL, Reading, RunBoard, optimizer_name
from gd_video.scene import LectureScene
from gd_video.stories.own import require
from gd_video.stories.running import run_on
from gd_video.stories.verdict import verdict_caption

_SHOWN_STEPS = 14
#: A run has settled once it stays this close to the minimum.
VALLEY_NEAR = 0.1


class ValleyBoard(ContourBoard):
    def __init__(self, better: Trace, plain: Trace) -> None:
        super().__init__([better, plain], readouts=False)

    def frame_runs(self, runs: Sequence[Trace]) -> Window:
        """A window close about the paths, since the zigzag is the subject."""
        if (goal := self.runs[1].outcome.limit) and self.run.verdict != Verdict.DIVERGING:
            return window_on(np.vstack([goal, *(run.points for run in runs)]), 1.28, self.box)
        return super().frame_runs(runs)


def require_valley(scene: LectureScene, better: Trace, plain: Trace, optimizer: str) -> None:
    """Go on only if the first run is this optimiser's, and the second zigzags and crawls beside it."""
    alike = better.steps == plain.steps >= _SHOWN_STEPS and (better.points[0] == plain.points[0]).all()
    named = (better.optimizer.name, plain.optimizer.name) == (optimizer, "gd") and not better.decay
    require(scene, alike and named and _zigzags_and_crawls(plain), better, plain)


def show_plain_descent(scene: LectureScene, board: RunBoard, question: str) -> None:
    """Let plain descent go alone, and keep its path to show faintly later."""
    plain, position = board.runs[1], board.notation.position
    board.hide(*board.layers_of(0))
    rule = f"run1({position}) <- run1({position}) - eta slope({board.notation.slope})"
    board.settle([board.write("rule", rule), board.write("rate", Maths("eta = {lr}", lr=plain.lr))])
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
    """Bring plain descent back, at the step that the other has reached."""
    scene.play(board.fade_in(*board.layers_of(1)), board.fade_out("plot.earlier"))


def count_steps(scene: LectureScene, board: RunBoard) -> bool:
    """Say how long each needs to settle. Returns whether the better optimiser is in fact the quicker."""
    steps, plain = (_steps_to_settle(run, VALLEY_NEAR) for run in board.runs)
    name = optimizer_name(board.run)
    counts = Phrase("valley.counts", name=name, near=VALLEY_NEAR, steps=steps, plain=plain)
    with scene.beat(
        counts if steps and plain else Phrase("verdict.named", name=name, verdict=verdict_caption(board))
    ):
        scene.play(board.to(0.4, slope=0.0))
        for index, run in enumerate(() if board.showing("readouts") else board.runs):
            runner = board.runner(index)
            label, at = optimizer_name(run), runner.place(board.step)
            scene.play(board.note(f"name{index}", label, at, colour=runner.colour, nudge=(0, 70)))
    return bool(steps and (not plain or steps < plain))


def _zigzags_and_crawls(run: Trace) -> bool:
    """Whether it turns back across the second axis at every step, and creeps one way along the first."""
    if run.objective.dimension != 2 or run.steps < 10 or run.outcome.limit is None:
        return False
    along, across = np.diff(run.points[:11], axis=0).T
    creeps = (along[1:] * along[:-1] > 0).all() and abs(along[0]) < abs(across[0]) / 2
    return bool(creeps and (across[1:] * across[:-1] < 0).all())


def _steps_to_settle(run: Trace, distance: float) -> int | None:
    """The step from which it stays this close to a minimum, even if that is past the steps shown."""
    longer = run.continued(max(run.steps, 3000))
    return first_step_within(longer, distance) if longer.verdict == Verdict.CONVERGED else None
