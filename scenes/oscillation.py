from gd_core import descend
from gd_video import CurveBoard, LectureScene
from gd_video.stories import (
    explain_factor,
    explain_step,
    give_verdict,
    introduce,
    more_steps,
    run_to_end,
    show_mirror,
    title_for,
)


class Oscillation(LectureScene):
    """Each step lands on the mirror point, so the loss never changes."""

    def construct(self) -> None:
        run = descend("x^2", start=-3, lr=1, steps=10)
        board = CurveBoard(run)
        self.add(board)
        self.title(title_for(run))

        introduce(self, board, "opening.rate")
        explain_step(self, board)
        show_mirror(self, board)
        more_steps(self, board, 1)
        run_to_end(self, board, seconds=5)
        give_verdict(self, board)
        explain_factor(self, board, derive=True)
