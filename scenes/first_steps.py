from gd_core import descend
from gd_core.frames.text import Phrase
from gd_scenes.pictures.first_steps import raise_table, show_table
from gd_video import CurveBoard, LectureScene
from gd_video.stories import land, look_across, more_steps, predict, read_slope, run_on, verdict_caption


class FirstSteps(LectureScene):
    """Read the slope, step the other way, and repeat: the arithmetic of the first ten steps."""

    def construct(self) -> None:
        run = descend("x^2", start=-3, lr=0.1, steps=10)
        board = CurveBoard(run, readouts=False)
        self.add(board)
        self.title("first_steps.title")

        self.say("first_steps.question", start=run.points[0, 0])
        read_slope(self, board)
        look_across(self, board)
        with self.beat("first_steps.rule"):
            self.play(board.fade_out(*board.showing("plot.note_ghost", "plot.note_ways", "panel.way")))
            # The first step's numbers will take this line's place.
            self.play(
                *board.arithmetic.show_rule(),
                board.write("sum0", Phrase("first_steps.gloss"), colour="muted"),
            )
            self.wait(2)
            self.play(show_table(board))
        predict(self, board)
        land(self, board)
        more_steps(self, board, 2)
        with self.beat("first_steps.table"):
            self.play(board.arithmetic.clear(), board.clear_notes())
            self.play(raise_table(board))
            run_on(self, board, seconds=5)
        self.say(verdict_caption(board))
