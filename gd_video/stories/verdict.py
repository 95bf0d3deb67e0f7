"""The closing caption, which is true of the run because it is chosen from the run."""

from typing import Any

import numpy as np

from gd_core.facts.runs import change, parabola_of, steady_growth, tidy
from gd_core.frames.chart import loss_chart
from gd_core.frames.step import STRIDDEN
from gd_core.frames.text import Phrase
from gd_core.trace import Trace
from gd_core.verdict import Verdict
from gd_video.scene import LectureScene
from gd_video.stories.factor import derive_factor, factor_values, state_factor
from gd_video.stories.running import open_chart
from gd_video.views import RunBoard


def title_for(run: Trace) -> str:
    """The catalogue's title for what this run does."""
    parabola = parabola_of(run)
    if parabola and parabola.factor < -1:
        return "title.overshoot"
    if parabola and -1 < parabola.factor < 0:
        return "title.zigzag"
    return "title.undecided" if run.outcome.foreseen else f"title.{run.verdict}"


def verdict_caption(board: RunBoard, index: int = 0) -> Phrase:
    run, write = board.runs[index], board.notation
    outcome, scale = run.outcome, board.stages[0].window.width
    values: dict[str, Any] = {
        "steps": run.steps,
        "next": run.steps + 1,
        "end": write.place(run.points[-1]),
        "first": write.height(run.losses[0]),
        "loss": write.height(run.losses[-1]),
    }
    if outcome.limit:
        values["limit"] = write.place([tidy(x, scale) for x in outcome.limit])
    key = str(outcome.verdict)
    match outcome.verdict:
        case Verdict.DIVERGING | Verdict.OSCILLATING | Verdict.SADDLE | Verdict.PLATEAU if outcome.foreseen:
            key = f"soon_{'maximum' if outcome.is_maximum else key}"
        case Verdict.CONVERGED if not run.gradients[0].any():
            key = "already"
        case Verdict.CONVERGING if not outcome.limit:
            key = "undecided"
        case Verdict.DIVERGING if outcome.loss_falls:
            key = "falling"
        case Verdict.DIVERGING if outcome.overflowed:
            key = "overflow"
        case Verdict.DIVERGING if change(run.losses[0], run.losses[-1]) != "up":
            key = "escaping"
        case Verdict.OSCILLATING if outcome.period == 2:
            key, values["other"] = "bouncing", write.place(run.points[-2])
        case Verdict.SADDLE if outcome.is_maximum:
            key = "maximum"
        case Verdict.LEFT_DOMAIN if not run.stopped_early:
            key = "leaving"
        case Verdict.LEFT_DOMAIN if run.rejected_point:
            key, values["refused"] = f"no_{outcome.undefined}", write.place(run.rejected_point)
        case Verdict.LEFT_DOMAIN:
            key = "singular" if outcome.undefined == "hessian" else "no_step"
    return Phrase(f"verdict.{key}", **values)


def give_verdict(scene: LectureScene, board: RunBoard) -> None:
    with scene.beat(verdict_caption(board)):
        if board.last:
            open_chart(scene, board)
        show_refusal(scene, board)


def show_refusal(scene: LectureScene, board: RunBoard) -> None:
    """The stride that a run was not allowed to take."""
    if any(run.rejected_point and run.steps == board.last for run in board.runs):
        scene.play(board.step_to(board.last + STRIDDEN, 1.0))
        end = board.runner().stride_end(board.run.steps)
        if board.run.outcome.undefined and board.view.window.holds(np.array(board.spot(end))):
            scene.play(
                board.note(
                    "undefined", Phrase("label.undefined"), board.spot(end), colour="muted", nudge=(0, 50)
                )
            )


def explain_factor(scene: LectureScene, board: RunBoard, *, derive: bool = False) -> None:
    """On a parabola, one number tells the whole story. With `derive`, it is worked out from the rule."""
    parabola = parabola_of(board.run)
    if parabola is None:
        return
    if derive:
        derive_factor(scene, board, parabola, "factor.why")
    growth = steady_growth(board.run)
    key = "factor.grows_loss" if growth and parabola.effect == "grows" else f"factor.{parabola.effect}"
    with scene.beat(key, ratio=growth, **factor_values(board, parabola)):
        state_factor(scene, board, parabola)


def give_growth(scene: LectureScene, board: RunBoard) -> None:
    """The verdict, with the loss's growth factor if it has a steady one."""
    losses = board.run.losses
    if not (ratio := steady_growth(board.run)):
        give_verdict(scene, board)
        return
    key = "verdict.growth_log" if loss_chart(board.runs).log else "verdict.growth"
    with scene.beat(key, first=losses[0], loss=losses[-1], ratio=ratio):
        open_chart(scene, board)
        label = Phrase("label.growth", ratio=ratio)
        scene.play(
            board.note("growth", label, board.dials["chart"].centre, colour="ball", size=34, plot="chart")
        )
