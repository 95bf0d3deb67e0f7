from gd_core import descend
from gd_core.problem import Problem
from gd_video import LectureScene
from gd_video.picture.arithmetic import one_line
from gd_video.picture.guides import STEP_GAUGE, show_gauges
from gd_video.picture.lessons.grid import MOST_CELLS, GridBoard
from gd_video.stories.lessons.rates import advise, diagnose
from gd_video.stories.own import tell
from gd_video.stories.running import run_on


class LearningRates(LectureScene):
    """Too small, right, too large and far too large, side by side with their loss curves."""

    def construct(self) -> None:
        runs = [descend("0.1x^2 + sqrt(1 + x^2)", start=-5, lr=lr, steps=30) for lr in (0.05, 0.8, 4, 10.5)]
        if not (1 < len(runs) <= MOST_CELLS and all(run.steps for run in runs)):
            tell(self, Problem(tuple(runs)))
            return
        board = GridBoard(runs)
        self.add(board)
        self.title("learning_rates.title")

        x, slope = board.notation.position, board.notation.slope
        board.settle([board.write("rule", f"{x} <- {x} - eta slope({slope})", 0)])
        with self.beat("learning_rates.question"):
            pass
        with self.beat("learning_rates.slope", slope=runs[0].gradients[0, 0]):
            self.play(board.draw_tangent())
            for index, run in enumerate(runs):
                if line := one_line(run, 0, board.notation, index):
                    self.play(board.write(f"sum{index}", line, 1.5 + 1.2 * index))
            self.play(board.show_stride())
            self.play(board.aim())
            self.play(board.hop())
        with self.beat("learning_rates.chart"):
            self.play(board.fade_out(*board.showing("panel")))
            self.play(board.show_tall_chart(), show_gauges(board, "step", 0, STEP_GAUGE))
            run_on(self, board)

        for index in range(len(runs)):
            diagnose(self, board, index)
        with self.beat("learning_rates.moral"):
            self.play(*board.focus(None), board.frame_chart(None), board.follow_strays(0))
            advise(self, board)
