from gd_core import descend
from gd_video import CurveBoard, LectureScene
from gd_video.stories.compare import compare, first_steps
from gd_video.stories.lessons.plateau import Crossing, admit_luck, crawl, escape, survey, wait_it_out


class Plateau(LectureScene):
    """Flat ground stalls the ball far from the minimum."""

    def construct(self) -> None:
        slow = descend("x^4 - 8x^3", start=-3, lr=0.001, steps=35)
        fast = descend("x^4 - 8x^3", start=-3, lr=0.01, steps=35)
        board = CurveBoard([slow, fast])
        self.add(board)

        crossing = Crossing.of(slow, fast)
        if crossing is None:  # These numbers tell another story.
            self.title("title.compared")
            compare(self, board)
            return

        self.title("title.plateau")
        survey(self, board, crossing)
        first_steps(self, board)
        crawl(self, board, crossing)
        escape(self, board, crossing)
        admit_luck(self, board, crossing)
        wait_it_out(self, board, steps=1000)
