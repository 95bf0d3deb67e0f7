"""Explaining a step: the slope, the arithmetic, the question, the hop."""

import numpy as np

from gd_core.facts import change, parabola_of, step_lengths, trend
from gd_core.frames.shapes import Arrow
from gd_core.frames.text import Maths, Phrase
from gd_video.picture import STEP, RunBoard, below_curve, ghost, magnify, optimizer_name, power_for, upright
from gd_video.picture.curve import CurveBoard
from gd_video.picture.inset import VISIBLE_STEP, typical_step
from gd_video.scene import LectureScene
from gd_video.stories.running import is_outlined, last_in_view, make_room


def introduce(scene: LectureScene, board: RunBoard, caption: str | Phrase | None = None) -> None:
    """Show the update rule. It is on the first frame, which is the slide's poster."""
    run = board.run
    board.settle(board.arithmetic.show_rule())
    key = "opening.gd" if run.optimizer.is_plain else "opening.other"
    values = {"start": board.notation.place(run.points[0]), "optimizer": optimizer_name(run), "lr": run.lr}
    scene.say(caption or key, **values)


def read_slope(scene: LectureScene, board: RunBoard) -> None:
    with scene.beat(slope_caption(board)):
        show_slope(scene, board)


def show_slope(scene: LectureScene, board: RunBoard) -> None:
    scene.play(board.draw_tangent())
    scene.cue()
    scene.play(board.label_slope())


def slope_caption(board: RunBoard) -> Phrase:
    gradient = board.run.gradients[board.step]
    if not gradient.any():
        return Phrase("slope.flat")
    if len(gradient) == 2:
        return Phrase("slope.batch" if board.run.batches else "slope.gradient")
    return Phrase("slope.negative" if gradient[0] < 0 else "slope.positive", slope=gradient[0])


def look_across(scene: LectureScene, board: CurveBoard) -> None:
    """Ask the same question on the other side of the valley, where the answer is the opposite."""
    (x, _), window = board.runner().place(board.step), board.view.window
    other = 2 * (board.run.outcome.limit or window.centre)[0] - x
    at, (slope,) = (other, board.objective.value(other)), board.objective.gradient(other)
    if not (slope * board.run.gradients[board.step, 0] < 0 and window.holds(np.array(at))):
        return
    with scene.beat("slope.across_left" if slope > 0 else "slope.across_right", slope=slope):
        scene.play(board.reveal("plot.note_ghost", ghost(at, slope), depth=STEP))
        scene.cue()
        ways = [
            Arrow("way", place, (place[0] - np.sign(tilt) * 0.14 * window.width, place[1]), colour="ball")
            for place, tilt in ((board.runner().place(board.step), -slope), (at, slope))
        ]
        scene.play(board.reveal("plot.note_ways", ways, depth=STEP - 1))
        label = Phrase("label.slope", slope=slope)
        scene.play(board.note("ghost_slope", label, at, colour="slope", nudge=below_curve(slope)))
        for way in ("right", "left"):
            scene.play(board.write(f"way_{way}", Phrase(f"label.go_{way}")))


def show_mirror(scene: LectureScene, board: CurveBoard) -> None:
    """If the first step has landed on the start's mirror image, draw the mirror."""
    parabola = parabola_of(board.run)
    if parabola is None or parabola.factor != -1:
        return
    window, runner = board.view.window, board.runner()
    with scene.beat("landing.mirror"):
        scene.play(board.reveal("plot.mirror", upright(window, parabola.vertex)), board.clear_notes())
        for step in (0, 1):
            label = Maths(f"{board.notation.iterate(step)} = {{x}}", x=runner.place(step)[0])
            nudge = below_curve(board.run.gradients[step, 0])
            scene.play(board.note(f"side{step}", label, runner.place(step), colour="ball", nudge=nudge))


def work_out(scene: LectureScene, board: RunBoard, speed: float = 1.0) -> None:
    """Put the numbers into the rule, and draw the stride that they give."""
    if 0 < typical_step(board, 0, board.step, board.step + 1) < VISIBLE_STEP and not board.showing("inset"):
        scene.play(board.clear_notes(), run_time=0.2)
        scene.play(magnify(board, 0, board.step + 1, power_for(board, 0, board.step + 1, pixels=70)))
    for move in board.arithmetic.substitute():
        scene.play(move, run_time=move.run_time / speed)
    if speed == 1:
        scene.cue()
    scene.play(board.show_stride(0.8 / speed))
    if isinstance(board, CurveBoard) and not board.showing("inset"):
        scene.play(board.label_stride(), run_time=0.4 / speed)


def predict(scene: LectureScene, board: RunBoard) -> None:
    run, step = board.run, board.step
    target = run.points[step + 1] if step < run.steps else run.rejected_point
    if target is None or not np.isfinite(target).all():
        return
    partly = run.objective.dimension == 2 and len(run.workings(step)) > 1
    key = "predict.refused" if step == run.steps else "predict.each" if partly else "predict.ask"
    with scene.beat(key, target=board.notation.place(target), variable=run.objective.variables[0]):
        work_out(scene, board)
        scene.wait(0.6)


def land(scene: LectureScene, board: RunBoard) -> None:
    """Answer the question, once the picture has."""
    run, step = board.run, board.step
    before, after = board.notation.step_losses(run, step)
    way = change(before.value, after.value)
    with scene.answer(f"landing.{way}", before=before, after=after):
        make_room(scene, board, step + 1)
        level = [board.show_level(before.value)] if isinstance(board, CurveBoard) else []
        scene.play(board.aim(), board.clear_notes(), *level)
        scene.play(board.hop())


def explain_step(scene: LectureScene, board: RunBoard) -> None:
    """Take one whole step in three beats."""
    read_slope(scene, board)
    if board.run.gradients[board.step].any():
        predict(scene, board)
        if board.step < board.run.steps:
            land(scene, board)


def step_in_full(scene: LectureScene, board: RunBoard) -> None:
    """Take one step with its arithmetic, inside a beat of the caller's."""
    make_room(scene, board, board.step + 1)
    several_lines = len(board.run.workings(board.step)) > 1
    scene.play(board.clear_notes(), board.arithmetic.clear(), run_time=0.2)
    if several_lines:
        make_way, *rules = board.arithmetic.show_rule()
        scene.play(make_way, run_time=0.2)
        scene.play(*rules, run_time=0.4)
    if not board.showing("inset"):
        scene.play(board.label_slope(), run_time=0.2)
    work_out(scene, board, speed=2)
    scene.wait(0.4)
    scene.play(board.aim(0.4), board.clear_notes())
    scene.play(board.hop(1.0))


def more_steps(scene: LectureScene, board: RunBoard, count: int = 2) -> None:
    """Take the next few steps in full, under a caption about how their lengths change."""
    run, first = board.run, board.step
    last = min(first + count, run.steps)
    lengths = step_lengths(run.continued(last))[max(first - 1, 0) :]
    if last == first or not lengths.any():
        return
    in_view = min(max(last_in_view(board), first), last)
    if in_view > first:
        with scene.beat(f"again.{(run.is_plain and trend(lengths)) or 'other'}"):
            for _ in range(first, in_view):
                step_in_full(scene, board)
    # In a wider view a longer step looks shorter, so it must not come under that caption.
    if in_view < last:
        with scene.beat("view.wider" if is_outlined(board, last) else "view.moves"):
            for _ in range(in_view, last):
                step_in_full(scene, board)
