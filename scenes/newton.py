from gd_core import Trace, descend
from gd_core.facts import change, first_step_within
from gd_core.frames import LANDED
from gd_core.frames.text import Phrase
from gd_scenes.pictures.newton import NewtonBoard, Quadratic, jumps_to_vertices, show_cost
from gd_video import CurveBoard, LectureScene
from gd_video.stories import hand_over, require, run_on, verdict_caption

NEAR = 0.001
PARAMETERS = 1000


class Newton(LectureScene):
    """Fit a parabola and jump to its vertex: fewer steps, each dearer, and not always downhill."""

    def construct(self) -> None:
        run = descend("x^3 - 3x", start=3, lr=1, steps=4, optimizer="newton")
        plain = descend(run.objective, run.points[0], lr=0.1, steps=25)
        astray = descend(run.objective, start=-0.5, lr=1, steps=3, optimizer="newton")
        opens_upwards = Quadratic.at(run, 0).curvature > 0
        require(self, jumps_to_vertices(run) and jumps_to_vertices(astray) and opens_upwards, run)
        board = NewtonBoard(run)
        self.add(board)
        self.title("newton.title", board.notation.definition)

        board.settle([board.draw_tangent(), board.write("line", board.linear_part)])
        self.say("newton.question")
        with self.beat("newton.parabola"):
            self.play(board.write("bend", board.square_part, indent=240), board.show_line())
            self.play(board.to(1.6, bend=1.0))
        with self.beat("newton.vertex"):
            self.play(board.show_vertex())
            level, solved, rule = board.derivation
            self.play(board.write("level", level, paragraph=True))
            self.wait(1.4)
            self.play(board.write("solved", solved, paragraph=True, source="level"))
            self.wait(1)
        with self.beat("newton.jump"):
            self.play(board.write("rule", rule, paragraph=True))
            self.wait(0.6)
            self.play(board.write("sum", board.step_sum(), paragraph=True, source="rule"))
            self.play(board.show_stride(0.8))
            self.play(board.label_stride())
            self.play(board.aim())
            self.play(board.step_to(LANDED, 1))
        with self.beat("newton.again"):
            self.play(board.panel.clear("line", "bend", "level", "solved", "sum"), board.clear_notes())
            self.play(board.hop(0.6))
            self.play(board.write("rule", board.rule))
            self.play(board.look_at(board.close_up(1)), board.show_numbers())
            for _ in range(min(run.steps - 1, 3)):
                self.play(board.hop(1.2))

        last = self.race(board, plain)
        self.count_the_cost(last)
        self.go_astray(last, astray)
        self.say("newton.moral")

    def race(self, board: NewtonBoard, plain: Trace) -> CurveBoard:
        """Race plain descent, if both reach the same minimum. Returns the board that is left on show."""
        newton = board.run
        quick, slow = (first_step_within(run, NEAR) for run in (newton, plain))
        if not (
            quick
            and slow
            and newton.outcome.limit
            and abs(newton.points[-1, 0] - plain.points[-1, 0]) < 2 * NEAR
        ):
            return board
        both = CurveBoard([newton.continued(quick), plain.continued(slow)])
        with self.beat("newton.rival"):
            hand_over(self, board, both)
            chart = both.show_distances_to(newton.outcome.limit, NEAR, Phrase("newton.chart"))
            self.play(chart, both.to(0.4, slope=1.0))
        with self.answer("newton.race", quick=quick, slow=slow, distance=NEAR):
            run_on(self, both, seconds=4.4)
        return both

    def count_the_cost(self, board: CurveBoard) -> None:
        with self.beat("newton.cost", count=PARAMETERS, square=PARAMETERS**2):
            self.play(board.fade_out(*board.showing("chart", "panel.numbers", "readouts")))
            for move in show_cost(board):
                self.play(move)

    def go_astray(self, old: CurveBoard, run: Trace) -> None:
        """Try the same rule from a start where the parabola may open downwards."""
        fit = Quadratic.at(run, 0)
        reach = 2.2 * abs(fit.vertex[0] - fit.x)
        board = NewtonBoard(run, (fit.x - 1.1 * reach, fit.x + 1.1 * reach))
        board.turn(bend=1.0, slope=1.0)
        board.settle([board.write("rule", board.rule), board.show_numbers()])
        with self.beat("newton.cap" if fit.curvature < 0 else "newton.cup", x=fit.x, curvature=fit.curvature):
            hand_over(self, old, board)
            self.play(board.show_line())
            self.play(board.show_vertex())
        uphill = fit.curvature < 0 and change(*run.losses[:2].tolist()) == "up" and run.outcome.is_maximum
        with self.answer("newton.uphill" if uphill else verdict_caption(board)):
            self.play(board.hop(1.6))
            run_on(self, board, seconds=1.4)
