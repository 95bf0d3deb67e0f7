from gd_core import descend
from gd_video import CurveBoard, LectureScene
from gd_video.picture.notation import rate_of
from gd_video.stories.compare import judge_each
from gd_video.stories.lessons.stalls import compare_stops, name_stalls, outwait, show_slopes, stalls_of
from gd_video.stories.running import run_on
from gd_video.stories.staging import cut_to

TITLE = "limits.title"


class Limits(LectureScene):
    """A slope near zero may be a plateau, a saddle or a local minimum."""

    def construct(self) -> None:
        # No term has a slope at 0, so the saddle there is exact.
        shelf, drop = "(x/12)^20 - 0.04(x - tanh(x))", "4 tanh(x^3/12)"
        pits = "x^4 exp(-(x - 3.2)^2)/50 + x^4 exp(-(x - 7.5)^2/2)/600"
        curve = f"{shelf} - {drop} - ({pits})"
        runs = [descend(curve, start=start, lr=0.1, steps=200) for start in (-12.8, -1.9, 1.7)]
        slow = descend("x^4 - 60x^3 - x + 1", start=-20, lr=0.0001, steps=1000)
        board = CurveBoard(runs, window=(-14, 10.5, -13, 11), readouts=False)
        self.add(board)
        self.title(TITLE, rate_of(runs[0]))
        stalls = stalls_of(board)

        show_slopes(board)
        with self.beat("limits.question"):
            pass
        if stalls:
            with self.answer("limits.stopped"):
                run_on(self, board, seconds=2.6)
            name_stalls(self, board, stalls)
        else:  # These numbers tell another story.
            with self.beat("run.on", last=board.last):
                run_on(self, board, seconds=2.6)
                self.play(board.fade_out(*board.showing("panel")))
            judge_each(self, board)

        second = CurveBoard(slow)
        with self.beat("limits.how_long"):
            cut_to(self, board, second, TITLE)
        outwait(self, second, mark=44)
        with self.beat("limits.moral"):
            compare_stops(self, second, slow.steps)
