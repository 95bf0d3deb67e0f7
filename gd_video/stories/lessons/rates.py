"""Reading a learning rate from what its run did."""

from gd_core.facts.runs import first_step_within, trend
from gd_core.frames.text import Phrase
from gd_core.trace import Trace
from gd_core.verdict import Verdict
from gd_video.picture.lessons.grid import GridBoard
from gd_video.scene import LectureScene
from gd_video.stories.verdict import verdict_caption

NEAR = 0.01
_ADVICE = {"small": "raise", "right": "keep", "large": "lower", "huge": "lower"}


def diagnose(scene: LectureScene, board: GridBoard, index: int) -> None:
    """Single out one run, and say what its rate was like if it is one of the four plain cases."""
    run = board.runs[index]
    case = _case(board, run)
    caption = Phrase("verdict.named", name=board.readouts.names[index], verdict=verdict_caption(board, index))
    if case:
        caption = Phrase(
            f"learning_rates.{case}",
            steps=run.steps,
            end=run.points[-1, 0],
            other=run.points[-2, 0],
            loss=run.losses[-1],
            near=first_step_within(run, NEAR),
            distance=NEAR,
        )
    with scene.beat(caption):
        scene.play(*board.focus(index), board.frame_chart(index))
        if index in board.strays:
            scene.play(board.follow_strays(board.last), run_time=1.6)
            scene.wait(1)
        if case:
            scene.play(board.judge(index, Phrase(f"learning_rates.label_{case}")))


def advise(scene: LectureScene, board: GridBoard) -> None:
    """Under each verdict, which way to change the rate."""
    for index, run in enumerate(board.runs):
        if case := _case(board, run):
            scene.play(board.advise(index, Phrase(f"learning_rates.{_ADVICE[case]}")))


def _case(board: GridBoard, run: Trace) -> str | None:
    quickest = min(first_step_within(other, NEAR) or board.last for other in board.runs)
    if run.steps < 2:
        return None
    if near := first_step_within(run, NEAR):
        return "right" if near <= 2 * quickest else None
    if run.verdict == Verdict.CONVERGING and trend(run.points[:, 0]) and trend(run.losses) == "down":
        return "small"
    if run.outcome.period == 2:
        return "large"
    return "huge" if run.verdict == Verdict.DIVERGING and run.losses[-1] > run.losses[0] else None
