from gd_core import descend
from gd_core.facts import first_step_within
from gd_core.frames.text import Phrase
from gd_scenes.pictures.learning_rates import MOST_CELLS, NEAR, GridBoard, rate_case
from gd_video import LectureScene
from gd_video.picture import STEP_GAUGE, one_line
from gd_video.stories import require, run_on, verdict_caption

ADVICE = {"small": "raise", "right": "keep", "large": "lower", "huge": "lower"}


class LearningRates(LectureScene):
    """Too small, right, too large and far too large, side by side with their loss curves."""

    def construct(self) -> None:
        runs = [descend("0.1x^2 + sqrt(1 + x^2)", start=-5, lr=lr, steps=30) for lr in (0.05, 0.8, 4, 10.5)]
        require(self, 1 < len(runs) <= MOST_CELLS and all(run.steps for run in runs), *runs)
        board = GridBoard(runs)
        self.add(board)
        self.title("learning_rates.title")

        x, slope = board.notation.position, board.notation.slope
        board.settle([board.write("rule", f"{x} <- {x} - eta slope({slope})")])
        self.say("learning_rates.question")
        with self.beat("learning_rates.slope", slope=runs[0].gradients[0, 0]):
            self.play(board.draw_tangent())
            for index, run in enumerate(runs):
                if line := one_line(run, 0, board.notation, board.styles[index].colour):
                    self.play(board.write(f"sum{index}", line, paragraph=index == 0))
            self.play(board.show_stride())
            self.play(board.aim())
            self.play(board.hop())
        with self.beat("learning_rates.chart"):
            self.play(board.panel.clear())
            self.play(board.show_tall_chart(), board.panel.show_gauges("step", STEP_GAUGE))
            run_on(self, board)

        for index in range(len(runs)):
            self.diagnose(board, index)
        with self.beat("learning_rates.moral"):
            self.play(*board.focus(None), board.frame_chart(None), board.follow_strays(0))
            for index, run in enumerate(runs):
                if case := rate_case(board, run):
                    self.play(board.advise(index, Phrase(f"learning_rates.{ADVICE[case]}")))

    def diagnose(self, board: GridBoard, index: int) -> None:
        """Single out one run, and say what its rate was like if it is one of the four plain cases."""
        run = board.runs[index]
        case = rate_case(board, run)
        caption = Phrase(
            "verdict.named", name=board.readouts.names[index], verdict=verdict_caption(board, index)
        )
        if case:
            other, end = run.points[-2:, 0]
            values = {"steps": run.steps, "end": end, "other": other, "loss": run.losses[-1]}
            caption = Phrase(
                f"learning_rates.{case}", **values, near=first_step_within(run, NEAR), distance=NEAR
            )
        with self.beat(caption):
            self.play(*board.focus(index), board.frame_chart(index))
            if index in board.strays:
                self.play(board.follow_strays(board.last), run_time=1.6)
                self.wait(1)
            if case:
                self.play(board.judge(index, Phrase(f"learning_rates.label_{case}")))
