from gd_core import descend
from gd_core.facts import Parabola, parabola_of
from gd_core.frames.text import Phrase, Term
from gd_scenes.pictures.first_steps import TRIED, FirstStepsBoard
from gd_video import LectureScene
from gd_video.picture import rate_of, sums, take_steps
from gd_video.stories import factor_maths, factor_values, require

TITLE = "first_steps.title"


class FirstSteps(LectureScene):
    """The slope's sign says which way to step, and η times its size is the step: that is gradient descent."""

    def construct(self) -> None:
        run = descend("x^2", start=-3, lr=0.1, steps=30)
        parabola = require(self, parabola_of(run), run)
        settles = parabola.factor > 0.6 and parabola.factor**run.steps < 0.01
        require(self, settles and run.gradients[0, 0] < 0, run)
        board = FirstStepsBoard(run, parabola.vertex)
        self.add(board)
        self.title(TITLE, board.notation.definition)

        self.make_a_guess(board)
        self.find_the_derivative(board, parabola)
        self.try_fixed_steps(board)
        self.build_the_rule(board)
        self.follow_the_rule(board, parabola)

    def make_a_guess(self, board: FirstStepsBoard) -> None:
        with self.beat("first_steps.practice"):
            self.play(board.to(2.0, knob=board.bottom[0]))
            self.cue()
            self.play(board.to(1.6, knob=board.bottom[0] + board.distance))
        with self.beat("first_steps.search", tried=TRIED):
            self.play(board.fade_out("plot.probe", "names"))
            self.play(board.to(1.8, counted=1.0))
            self.cue()
            for parameters in (2, 3, 4):
                self.play(board.to(1.0, counted=parameters))
        with self.beat("first_steps.question", start=board.start[0]):
            self.play(board.clear_notes("cost"))
            self.play(board.fade_in("plot.ball0"), board.fill_page(), board.read_the_loss())
            self.cue()
            self.play(*board.dim_curve())

    def find_the_derivative(self, board: FirstStepsBoard, parabola: Parabola) -> None:
        nudge, slope = board.first_nudge, board.slope_at(board.start[0])
        with self.beat("first_steps.derivative", slope=slope, **factor_values(board, parabola)):
            self.play(board.clear_notes())
            self.play(board.to(1.0, plot=board.close_up(nudge), plot_box=board.box))
            self.play(board.draw_nudge())
            self.play(board.draw_secant(), board.show_ratio())
            self.wait(1.0)
            self.cue()
            self.play(board.widen(board.close_up(nudge / 100), 2.4))
            self.cue()
            self.play(board.clear_notes(), board.draw_tangent())
            self.play(board.widen(board.whole, 1.2), board.show_limit())
            term = Term("first_steps.derivative_term", slope=slope)
            self.play(board.note("term", term, board.start, colour="slope", nudge=(170, -30)))
            self.cue()
            self.play(board.show_formula(factor_maths(board, parabola, "f'(x) = {c} {away}")))
            self.play(*board.rule_out_solving())
            self.wait(1.4)

    def try_fixed_steps(self, board: FirstStepsBoard) -> None:
        start, (long, short) = board.start[0], board.fixed
        with self.beat("first_steps.sign"):
            self.play(board.clear_notes("ratios"))
            self.play(board.fill_page(), board.point_downhill(start))
            self.cue()
            self.play(board.slide_ghost(start + 2 * board.distance))
            self.play(board.point_downhill(start + 2 * board.distance))
        with self.beat("first_steps.fixed", length=long.lr):
            self.play(board.clear_notes(), board.fade_out("plot.ball0"), board.to(0.4, slope=0.0))
            self.play(board.widen(board.near_side, 0.8), board.show_fixed_steps(long, labelled=2))
            self.play(take_steps(board, 2, 1.6, "rival"))
            self.cue()
            self.play(take_steps(board, long.steps, 2.2, "rival"))
            self.play(board.mark_hops(long))
        with self.beat("first_steps.short", length=short.lr, count=board.crossing):
            self.play(board.clear_notes())
            self.play(board.show_fixed_steps(short))
            self.play(take_steps(board, board.crossing, 2.6, "rival"))
        with self.beat("first_steps.hopping"):
            self.play(board.widen(board.at_minimum, 1.6))
            self.play(take_steps(board, short.steps, 2.2, "rival"), board.warn_of_stretch(2.5))
            self.play(board.mark_hops(short))

    def build_the_rule(self, board: FirstStepsBoard) -> None:
        lr = board.run.lr
        with self.beat("first_steps.size"):
            self.play(board.clear_notes())
            self.play(board.widen(board.near_side))
            self.play(board.survey_slopes())
            self.cue()
            multiple = Phrase("first_steps.multiple", lr=lr)
            self.play(board.to(1.6, rate=lr), board.head_valley(2, multiple, "ball"))
        with self.beat("first_steps.rule"):
            self.play(board.fade_out("plot.note_line2"), board.to(0.8, plot_box=board.box))
            self.play(*board.show_rule())
            self.wait(2.0)
        with self.beat("first_steps.rate", lr=lr):
            self.play(board.show_rate())
            self.play(board.to(1.6, rate=2 * lr))
            self.wait(0.6)
            self.cue()
            self.play(board.to(1.6, rate=lr))

    def follow_the_rule(self, board: FirstStepsBoard, parabola: Parabola) -> None:
        run, limit = board.run, board.bottom[0]
        x, to = run.points[:2, 0]
        with self.beat("first_steps.first", x=x, to=to):
            self.title(TITLE, board.notation.definition, rate_of(run))
            self.play(board.clear_notes("panel.rate"))
            self.play(board.fade_in("plot.ball0", "plot.trail0", "table"), board.draw_tangent())
            self.work_a_step(board)
        with self.beat("first_steps.table"):
            self.play(board.fade_out("panel.sum", "panel.result", seconds=0.2))
            self.work_a_step(board)
            self.cue()
            self.play(board.panel.clear("sum", "result"), board.name_method())
            self.play(take_steps(board, board.near, 3.2, speeding=2), board.to(1.0, spread=1.0))
        with self.beat("first_steps.converges", percent=round(100 * parabola.factor)):
            self.play(board.clear_notes("plot.lengths"))
            self.play(board.widen(board.at_minimum, 1.6))
            self.play(board.recall_hops(), board.warn_of_stretch(0.2), board.read_the_slope())
            self.wait(1.0)
            self.cue()
            self.play(board.fade_out("plot.note_slope"), take_steps(board, run.steps, 2.6))
            term = Term("first_steps.converges_term", limit=limit)
            self.play(board.note("term", term, board.bottom, colour="ball", nudge=(0, -90)))
        with self.beat("first_steps.moral"):
            self.play(board.clear_notes("table", "rule", "panel."), board.fade_out("plot"))
            board.start_again()
            self.play(board.fade_in("plot"), board.back_the_rule(), board.frame_rule())
            self.play(take_steps(board, run.steps, 3.6, speeding=2))

    def work_a_step(self, board: FirstStepsBoard) -> None:
        (line,) = sums(board.run, board.step, board.notation)
        self.play(board.write("sum", line.numbers, paragraph=True, seconds=0.4))
        self.play(board.write("result", line.result, indent=52, seconds=0.4))
        self.wait(1.0)
        self.play(board.hop(1.8))
