from gd_core import descend
from gd_core.facts.basins import Valleys
from gd_core.problem import Problem
from gd_video import CurveBoard, LectureScene
from gd_video.stories.lessons.two_minima import close_up, leap, settle_apart, show_basins
from gd_video.stories.own import tell
from gd_video.stories.staging import hand_over

TITLE = "two_minima.title"


class TwoMinima(LectureScene):
    """With two valleys, the start decides which one the ball finds, and it may be the higher."""

    def construct(self) -> None:
        curve = "(x+2)(x+1)(x-1)(x-2)"
        pair = [descend(curve, start=start, lr=0.001, steps=1000) for start in (-3, 3)]
        bold = descend(curve, start=-3, lr=0.075, steps=5)
        tilted = [descend(curve + " + x", start=start, lr=0.001, steps=1000) for start in (-3, 3)]
        level, uneven = Valleys.found_by(pair), Valleys.found_by(tilted)
        if not (level and uneven):  # These numbers tell another story.
            tell(self, Problem(tuple(tilted if level else pair)))
            return
        first, second, third = CurveBoard(pair), CurveBoard(bold), CurveBoard(tilted)
        self.add(first)
        self.title(TITLE)

        with self.beat("two_minima.question"):
            pass
        settle_apart(self, first, level)

        with self.beat("two_minima.bold", lr=bold.lr):
            hand_over(self, first, second, TITLE)
        leap(self, second, level)

        with self.beat("two_minima.tilt"):
            wide = third.view.window
            third.turn(plot=close_up(uneven))
            hand_over(self, second, third, TITLE)
            self.wait(0.6)
            self.play(third.widen(wide))
        settle_apart(self, third, uneven)
        show_basins(self, third, uneven)
        with self.beat("two_minima.moral"):
            pass
