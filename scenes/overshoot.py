from gd_core import descend
from gd_video import CurveBoard, LectureScene
from gd_video.stories import (
    explain_factor,
    explain_step,
    give_growth,
    introduce,
    more_steps,
    run_to_end,
    title_for,
)


class Overshoot(LectureScene):
    """The right direction, but too far: every step lands higher than the last."""

    def construct(self) -> None:
        run = descend("x^2", start=-10, lr=1.15, steps=10)
        board = CurveBoard(run)
        self.add(board)
        self.title(title_for(run))

        introduce(self, board, "opening.rate")
        explain_step(self, board)
        more_steps(self, board, 2)
        run_to_end(self, board, seconds=5)
        give_growth(self, board)
        explain_factor(self, board)
