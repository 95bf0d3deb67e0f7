"""Several runs side by side."""

import math

from gd_video.scene import LectureScene
from gd_video.stories.running import make_room, open_chart, run_to_end
from gd_video.stories.steps import slope_caption
from gd_video.stories.verdict import show_refusal, verdict_caption
from gd_video.views import RunBoard
from gd_video.views.arithmetic import one_line, stacked


def compare(scene: LectureScene, board: RunBoard, *, rated: bool = False) -> None:
    """`rated` says that the rates are one too small, a good one and one too large."""
    with scene.beat("opening.rates" if rated else "opening.runs", count=len(board.runs)):
        pass
    if (scene.look.seconds or math.inf) >= 15 + 5 * len(board.runs):
        first_steps(scene, board)
    run_to_end(scene, board)
    judge_each(scene, board, rated=rated)
    name_the_lowest(scene, board)


def first_steps(scene: LectureScene, board: RunBoard) -> None:
    """The slope that the runs see, and the step that each makes of it."""
    runs = board.runs
    if len({tuple(run.points[0]) for run in runs}) == 1:
        with scene.beat(slope_caption(board)):
            scene.play(board.draw_tangent())
            scene.play(board.label_slope())
    if not all(run.steps for run in runs):
        return
    first, second, *others = (board.notation.place(run.points[1]) for run in runs)
    names = board.readouts.names
    key = "predict.many" if others else "predict.two"
    with scene.beat(key, first=first, second=second, first_name=names[0], second_name=names[1]):
        scene.play(board.to(0.4, slope=1.0))
        lines = [line for i, run in enumerate(runs) if (line := one_line(run, 0, board.notation, i))]
        if len(lines) == len(runs) < 5:
            rows = stacked(lines, board.readouts.row_below)
            for index, line in enumerate(lines if rows[-1] < 12 else ()):
                scene.play(board.write(f"sum{index}", line, rows[index] + 0.1 * index))
        make_room(scene, board, 1)
        scene.play(board.show_stride())
        scene.play(board.aim(), board.clear_notes())
        scene.play(board.hop())


def judge_each(scene: LectureScene, board: RunBoard, *, rated: bool = False) -> None:
    for index, name in enumerate(board.readouts.names):
        key = ("too_small", "good", "too_large")[index] if rated else "named"
        with scene.beat(f"verdict.{key}", name=name, verdict=verdict_caption(board, index)):
            open_chart(scene, board)
            scene.play(*board.focus(index))
            if index == 0:
                show_refusal(scene, board)


def name_the_lowest(scene: LectureScene, board: RunBoard) -> None:
    """Runs that stopped early are out of the race, and runs whose last losses look alike share it."""
    losses = {i: float(run.losses[-1]) for i, run in enumerate(board.runs) if run.steps == board.last}
    best = min(losses, key=losses.__getitem__)
    drop = abs(float(board.runs[best].losses[0]) - losses[best])
    level = [
        i
        for i, loss in losses.items()
        if math.isclose(loss, losses[best], rel_tol=1e-9, abs_tol=1e-12 * drop)
    ]
    key = "closing.lowest" if len(level) == 1 else "closing.level"
    name, loss = board.readouts.names[best], board.notation.height(losses[best])
    with scene.beat(key, name=name, loss=loss, steps=board.last, count=len(level)):
        scene.play(*board.focus(None))
