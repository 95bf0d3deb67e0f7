"""Running on: many steps, at a pace that follows the action, in a window that keeps up."""

from functools import partial

from gd_core import Verdict
from gd_core.frames.shapes import Dot, Shape, Text
from gd_core.frames.text import Phrase
from gd_core.geometry import Window
from gd_core.pacing import LONGEST_STRETCH, Pace, plan_pace
from gd_video.picture import RunBoard, extent, magnify, put_away
from gd_video.picture.inset import VISIBLE_STEP, typical_step
from gd_video.scene import LectureScene

# More steps than this go by too fast for an inset to show them one by one.
_MOST_STEPS_MAGNIFIED = 80
# A replay takes its first steps one by one, and the rest in so many seconds.
_SLOW_STEPS, _REPLAY_SECONDS = 3, 4


def last_in_view(board: RunBoard) -> int:
    """The last step for which the window need not change."""
    return max(
        (stage.last for stage in board.stages if stage.window == board.view.window), default=board.last
    )


def is_outlined(board: RunBoard, step: int) -> bool:
    """Whether the window at this step is wide enough to show the first one inside it."""
    return _window_at(board, step).width > 1.5 * board.stages[0].window.width


def make_room(scene: LectureScene, board: RunBoard, step: int) -> None:
    """Widen the window if `step` will need it. The first window stays as an outline, for scale."""
    window = _window_at(board, step)
    if window != board.view.window:
        if board.showing("plot.note_", "inset"):
            scene.play(board.clear_notes(), put_away(board))
        outline = [board.outline_first_window()] if is_outlined(board, step) else []
        scene.play(board.widen(window), *outline)


def run_on(
    scene: LectureScene, board: RunBoard, last: int | None = None, seconds: float = LONGEST_STRETCH
) -> None:
    """Step to `last`, or the end, inside a beat of the caller's, in at most `seconds` of stepping."""
    last = board.last if last is None else min(last, board.last)
    if last <= board.step:
        return
    pace = plan_pace(board.runs, board.step, last, board.stages[-1].window, seconds)
    if pace.is_fast_forward:
        scene.play(board.reveal("hurry", _fast_forward_sign(board), seconds=0.2))
    while board.step < last:
        make_room(scene, board, board.step + 1)
        stop = min(next(stage.last for stage in board.stages if stage.last > board.step), last)
        start, end = pace.time_of(board.step), pace.time_of(stop)
        scene.play(board.to(max(end - start, 0.2), step=partial(_step_at, pace, start, end, stop)))
    if pace.is_fast_forward:
        scene.play(board.fade_out("hurry", seconds=0.2))


def replay(scene: LectureScene, board: RunBoard, index: int) -> None:
    """Rewind, and step through again at a pace that suits one of the runs."""
    last, now = board.step, board.dials["step"]
    if not last:
        return
    scene.play(board.to(0.5, step=lambda progress: float(round(last * (1 - progress)))))
    slow = min(_SLOW_STEPS, last - 1)
    for _ in range(slow):
        scene.play(board.hop(1.8))
    pace = plan_pace([board.runs[index]], slow, last, board.view.window, _REPLAY_SECONDS)
    scene.play(board.to(pace.times[-1], step=partial(_step_at, pace, 0, pace.times[-1], now)))


def open_chart(scene: LectureScene, board: RunBoard) -> None:
    """Clear the arithmetic, and show the loss chart in its place."""
    if not board.showing("chart"):
        scene.play(board.arithmetic.clear(), board.clear_notes(), put_away(board))
        scene.play(board.show_chart(), board.fade_in("readouts"), board.to(0.4, slope=1.0))


def running_key(board: RunBoard) -> str:
    return "run.on" if len({run.optimizer.name for run in board.runs}) == 1 else "run.each"


def run_to_end(
    scene: LectureScene,
    board: RunBoard,
    caption: str | Phrase | None = None,
    seconds: float = LONGEST_STRETCH,
) -> None:
    if board.step >= board.last:
        return
    key = "run.widening" if board.view.window != board.stages[-1].window else running_key(board)
    with scene.beat(caption or key, last=board.last):
        open_chart(scene, board)
        scene.cue()
        if (
            len(board.stages) == 1
            and len(board.runs) <= 3
            and board.last - board.step <= _MOST_STEPS_MAGNIFIED
        ):
            crawling = [
                index
                for index, run in enumerate(board.runs)
                if run.verdict != Verdict.CONVERGED
                and 0 < typical_step(board, index, board.step, board.last) < VISIBLE_STEP / 2
            ]
            for index in crawling[:2]:
                scene.play(magnify(board, index, board.last))
        run_on(scene, board, seconds=seconds)
        if board.showing("inset"):
            scene.play(put_away(board))


def _window_at(board: RunBoard, step: int) -> Window:
    return next((stage.window for stage in board.stages if stage.last >= step), board.stages[-1].window)


def _step_at(pace: Pace, start: float, end: float, stop: float, progress: float) -> float:
    return float(stop) if progress == 1 else pace.step_at(start + (end - start) * progress)


def _fast_forward_sign(board: RunBoard) -> list[Shape]:
    words = Text(
        "hurry", Phrase("label.fast_forward"), (board.box.right, board.box.top - 20), 34, 1, colour="muted"
    )
    x, y = extent(words).left, words.at[1] - 10
    return [words, *(Dot("sign", (x - back, y), 20, "play", colour="muted") for back in (24, 43))]
