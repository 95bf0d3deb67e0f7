from gd_core import descend
from gd_video import CurveBoard, LectureScene
from gd_video.stories.compare import judge_each
from gd_video.stories.running import run_on
from gd_video.stories.staging import cut_to
from gd_video.stories.stalls import name_stalls, outwait, show_slopes, stalls_of
from gd_video.views.notation import rate_of

TITLE = "limits.title"


class Limits(LectureScene):
    """A slope near zero may be a plateau, a saddle or a local minimum."""

    def construct(self) -> None:
        # A staircase. The cubic tilts its first tread and leaves the second level; the last term adds a hill.
        stairs = "sin(x) - x - x^3/3000 + x^4 exp(-(x - 7)^2)/800"
        runs = [descend(stairs, start=start, lr=0.1, steps=100) for start in (-9, -3, 2.5)]
        slow = descend("x^4 - 60x^3 - x + 1", start=-20, lr=0.0001, steps=1000)
        board = CurveBoard(runs, window=(-10.5, 11.5, -15, 13), readouts=False)
        self.add(board)
        self.title(TITLE, rate_of(runs[0]))
        stalls = stalls_of(board)

        show_slopes(board)
        with self.beat("limits.question"):
            pass
        if stalls:
            with self.answer("limits.stopped"):
                run_on(self, board, seconds=5)
            name_stalls(self, board, stalls)
        else:  # These numbers tell another story.
            with self.beat("run.on", last=board.last):
                run_on(self, board, seconds=5)
                self.play(board.fade_out(*board.showing("panel")))
            judge_each(self, board)

        second = CurveBoard(slow)
        with self.beat("limits.how_long"):
            cut_to(self, board, second, TITLE)
        outwait(self, second, mark=44)
        with self.beat("limits.moral"):
            pass
