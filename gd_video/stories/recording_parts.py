"""What the parts of a recorded run's clip share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from gd_core.pacing import Pace
from gd_video.picture.recording_board import RecordingBoard
from gd_video.scene import LectureScene

#: Ranks. A short clip leaves out the highest first.
NEEDED, CAVEAT, USEFUL, DETAIL = range(4)


class Part(NamedTuple):
    rank: int
    play: Callable[[], None]
    beats: int = 1


@contextmanager
def opened(scene: LectureScene, board: RecordingBoard, key: str, /, **values: Any) -> Iterator[None]:
    """A beat, which first clears what the last one marked on the chart."""
    with scene.beat(f"recording.{key}", **values):
        if marks := board.showing("chart.note_"):
            scene.play(board.fade_out(*marks, seconds=0.2))
        yield


def play_steps(scene: LectureScene, board: RecordingBoard, pace: Pace, sign: str | None) -> None:
    """Take the steps of a pace, under a sign if it needs one."""
    seconds, last = float(pace.times[-1]), float(pace.steps[-1])
    if sign:
        scene.play(board.reveal("hurry", board.strip.sign(sign), seconds=0.2))
    scene.play(board.to(seconds, step=lambda share: last if share == 1 else pace.step_at(share * seconds)))
    if sign:
        scene.play(board.fade_out("hurry", seconds=0.2))
