import math

from gd_core import descend
from gd_core.facts import parabola_of
from gd_scenes.pictures.stability import SweepBoard
from gd_video import LectureScene
from gd_video.stories import BECOMES, FACTOR_FORM, SLOPE_FORM, factor_maths, require


class Stability(LectureScene):
    """Turn up the learning rate and watch the whole path: smooth, exact, zigzag, stuck, diverging."""

    def construct(self) -> None:
        run = descend("x^2", start=-10, lr=0.1, steps=7)
        parabola = require(self, parabola_of(run), run)
        require(self, run.steps and run.gradients[0].any(), run)
        board = SweepBoard(run, parabola)
        self.add(board)
        self.title("stability.title", board.notation.definition)
        bound = parabola.largest_rate
        largest, x = round(1.2 * bound, 12), board.notation.position

        rule = board.write("rule", f"ball({x}) <- ball({x}) - eta slope({board.notation.slope})")
        board.settle([rule, board.show_rate()])
        self.say("stability.question", steps=run.steps, lr=run.lr)
        with self.beat("stability.factor"):
            for form in (SLOPE_FORM, FACTOR_FORM):
                self.play(board.write("rule", factor_maths(board, parabola, BECOMES + form)))
                self.wait(1.8)
            self.play(board.show_factor(), board.show_factor_chart(largest))

        with self.beat("stability.still"):
            self.play(board.sweep(0.0, 1.2))
        with self.beat("stability.smooth"):
            self.play(board.name_zone("smooth", 0, 1, "run5"))
            self.play(board.sweep(0.3 * bound, 3.6))
        with self.answer("stability.exact", lr=bound / 2):
            self.play(board.clear_notes())
            self.play(board.sweep(bound / 2, 1.8))
        with self.beat("stability.zigzag"):
            self.play(board.name_zone("zigzag", -1, 0, "run4"))
            self.play(board.sweep(0.92 * bound, 4))
        with self.answer("stability.mirror", lr=bound):
            self.play(board.sweep(bound, 1.8))
        with self.beat("stability.diverges"):
            self.play(board.name_zone("diverges", -math.inf, -1, "run3"))
            self.play(board.sweep(largest, 4.4, follow=True), board.outline_first_window())
        with self.beat("stability.moral", bound=bound):
            self.play(board.sweep(0.85 * bound, 2.4, follow=True))
            self.play(board.fade_out("plot.outline"), board.mark_safe_rates())
