"""How far the promise of Taylor's formula can be trusted, and the steps that follow from it."""

import numpy as np

from gd_core.facts.runs import trend
from gd_video.picture.lessons.taylor import TaylorBoard
from gd_video.scene import LectureScene
from gd_video.stories.running import run_on


def grow_the_circle(scene: LectureScene, board: TaylorBoard) -> None:
    """Raise η beside the predicted and true losses, until the step makes things worse."""
    taylor, lr = board.taylor, board.run.lr
    even, best = taylor.break_even, taylor.best_rate
    too_far = float(f"{1.2 * (even or lr):.2g}")
    with scene.beat("taylor.promise", lr=lr, promise=taylor.promised_loss(lr), true=taylor.true_loss(lr)):
        scene.play(
            board.clear_notes("plot.angle"),
            board.set_rate(lr, 0.4),
            *board.show_promise_chart(max(too_far, 2 * lr)),
        )
    with scene.beat("taylor.double", radius=taylor.radius(lr), doubled=taylor.radius(2 * lr)):
        scene.play(board.set_rate(2 * lr))
    if not (even and best):
        return
    with scene.beat("taylor.best", lr=best):
        scene.play(board.set_rate(best))
    with scene.beat("taylor.even", lr=even):
        scene.play(board.set_rate(even))
    with scene.beat("taylor.broken", promise=taylor.promised_loss(too_far), true=taylor.true_loss(too_far)):
        scene.play(board.set_rate(too_far, 1))


def step_with_circles(scene: LectureScene, board: TaylorBoard) -> None:
    run = board.run
    shrinking = trend(np.hypot(*run.gradients.T)) == "down"
    with scene.beat("taylor.shrinking" if shrinking else "taylor.steps", lr=run.lr):
        scene.play(board.close_on_steps(), board.fade_out(*board.showing("promise", "panel.promise")))
        board.circle_every_step()
        scene.play(board.fade_out("plot.probe"), board.show_chart())
        run_on(scene, board, seconds=2.8)
