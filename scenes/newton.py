from gd_core import descend
from gd_core.frames.newton import Quadratic, jumps_to_vertices
from gd_core.frames.step import LANDED
from gd_core.problem import Problem
from gd_video import LectureScene
from gd_video.picture.lessons.newton import NewtonBoard
from gd_video.stories.lessons.newton import count_the_cost, go_astray, race
from gd_video.stories.own import tell
from gd_video.stories.staging import look_at


class Newton(LectureScene):
    """Fit a parabola and jump to its vertex: fewer steps, each dearer, and not always downhill."""

    def construct(self) -> None:
        run = descend("x^3 - 3x", start=3, lr=1, steps=4, optimizer="newton")
        plain = descend(run.objective, run.points[0], lr=0.1, steps=25)
        astray = descend(run.objective, start=-0.5, lr=1, steps=3, optimizer="newton")
        if not (jumps_to_vertices(run) and jumps_to_vertices(astray) and Quadratic.at(run, 0).curvature > 0):
            tell(self, Problem((run,)))
            return
        board = NewtonBoard(run)
        self.add(board)
        self.title("newton.title", board.notation.definition)

        board.settle(
            [
                board.draw_tangent(),
                board.write("line", board.linear_part, 0),
            ]
        )
        with self.beat("newton.question"):
            pass
        with self.beat("newton.parabola"):
            self.play(board.write("bend", board.square_part, 1.1, indent=240), board.show_line())
            self.play(board.to(1.6, bend=1.0))
        with self.beat("newton.vertex"):
            self.play(board.show_vertex())
            level, solved, rule = board.derivation
            self.play(board.write("level", level, 2.9))
            self.wait(1.4)
            self.play(board.write("solved", solved, 4.6, source="level"))
            self.wait(1)
        with self.beat("newton.jump"):
            self.play(board.write("rule", rule, 7))
            self.wait(0.6)
            self.play(board.write("sum", board.step_sum(), 9.4, source="rule"))
            self.play(board.show_stride(0.8))
            self.play(board.label_stride())
            self.play(board.aim())
            self.play(board.step_to(LANDED, 1))
        with self.beat("newton.again"):
            self.play(
                board.fade_out("panel.line", "panel.bend", "panel.level", "panel.solved", "panel.sum"),
                board.clear_notes(),
            )
            self.play(board.hop(0.6))
            self.play(board.write("rule", board.rule, 0.5))
            self.play(look_at(board, board.close_up(1)), board.show_numbers(2.6))
            for _ in range(min(run.steps - 1, 3)):
                self.play(board.hop(1.2))

        last = race(self, board, plain)
        count_the_cost(self, last)
        go_astray(self, last, astray)
        with self.beat("newton.moral"):
            pass
