import math

from gd_core import descend
from gd_core.facts.runs import parabola_of
from gd_core.frames.text import Maths
from gd_core.problem import Problem
from gd_video import LectureScene
from gd_video.stories.own import tell
from gd_video.views.guides import offset_from
from gd_video.views.lessons.sweep import SweepBoard


class Stability(LectureScene):
    """Turn up the learning rate and watch the whole path: smooth, exact, zigzag, stuck, diverging."""

    def construct(self) -> None:
        run = descend("x^2", start=-10, lr=0.1, steps=7)
        parabola = parabola_of(run)
        if not (parabola and run.steps and run.gradients[0].any()):  # Only a parabola has one factor.
            tell(self, Problem((run,)))
            return
        board = SweepBoard(run, parabola)
        self.add(board)
        self.title("stability.title", board.notation.definition)
        bound, close = parabola.largest_rate, board.view.window
        largest, x = round(1.2 * bound, 12), board.notation.position

        board.settle([board.write("rule", f"ball({x}) <- ball({x}) - eta slope({board.notation.slope})", 0)])
        board.settle([board.show_rate(1.3)])
        with self.beat("stability.question", steps=run.steps, lr=run.lr):
            pass
        values = {
            "c": parabola.curvature,
            "away": offset_from(x, parabola.vertex),
        }
        with self.beat("stability.factor", **values):
            for line in ("ball({away}) - eta dot slope({c} {away})", "run1((1 - {c} eta)) thin ball({away})"):
                self.play(board.write("rule", Maths(f"ball({{away}}) <- {line}", **values)))
                self.wait(0.8)
            self.play(board.show_factor(2.3), board.show_factor_chart(largest))

        with self.answer("stability.still"):
            self.play(board.sweep(0.0, 1.2))
        with self.beat("stability.smooth"):
            self.play(board.name_zone("smooth", 0, 1, "run5"))
            self.play(board.sweep(0.3 * bound, 3.6))
        with self.answer("stability.exact", lr=bound / 2):
            self.play(board.sweep(bound / 2, 1.8))
        with self.beat("stability.zigzag"):
            self.play(board.name_zone("zigzag", -1, 0, "run4"))
            self.play(board.sweep(0.92 * bound, 4))
        with self.answer("stability.mirror", lr=bound):
            self.play(board.sweep(bound, 1.8))
        with self.beat("stability.diverges"):
            self.play(board.name_zone("diverges", -math.inf, -1, "run3"))
            self.play(board.sweep(1.015 * bound, 1))
            self.play(
                board.widen(board.frame_runs([board.run_at(largest)]), 1.4), board.outline_first_window()
            )
            self.play(board.sweep(largest, 2.4))
        with self.beat("stability.moral", bound=bound):
            self.play(board.sweep(0.85 * bound, 1.4))
            self.play(board.widen(close, 1.6), board.fade_out("plot.outline"))
