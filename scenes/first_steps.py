from gd_core import descend
from gd_core.facts import Parabola, parabola_of
from gd_core.frames.text import Phrase, Term
from gd_scenes.pictures.first_steps import TRIED, WORKED, FirstStepsBoard
from gd_video import LectureScene
from gd_video.picture import rate_of, sums, take_steps
from gd_video.stories import factor_maths, factor_values, require


class FirstSteps(LectureScene):
    """The slope's sign says which way to step, and its size how far: that is gradient descent."""

    def construct(self) -> None:
        run = descend("x^2", start=-3, lr=0.1, steps=30)
        parabola = require(self, parabola_of(run), run)
        settles = parabola.factor > 0.6 and parabola.factor**run.steps < 0.01
        require(self, settles and run.gradients[0, 0] < 0, run)
        board = FirstStepsBoard(run, parabola.vertex)
        self.add(board)
        self.title("first_steps.title", board.notation.definition)

        self.make_a_guess(board)
        self.find_the_derivative(board, parabola)
        self.build_the_rule(board)
        self.follow_the_rule(board)

    def make_a_guess(self, board: FirstStepsBoard) -> None:
        with self.beat("first_steps.search", tried=TRIED):
            self.play(board.to(2.4, counted=1.0))
            self.cue()
            for parameters in (2, 3, 4):
                self.play(board.to(1.2, counted=parameters))
            self.wait(0.6)
        with self.beat("first_steps.question", start=board.start[0]):
            self.play(board.clear_notes("cost"))
            self.play(board.fade_in("plot.ball0"), board.fill_page())
            self.play(board.read_the_loss())
            self.cue()
            self.play(*board.dim_curve())

    def find_the_derivative(self, board: FirstStepsBoard, parabola: Parabola) -> None:
        nudge, slope = board.first_nudge, board.slope_at(board.start[0])
        with self.beat("first_steps.nudge", nudge=nudge, drop=-board.rise(nudge), ratio=board.ratio(nudge)):
            self.play(board.clear_notes())
            self.play(board.to(1.4, plot=board.close_up(nudge), plot_box=board.box))
            self.play(board.draw_nudge())
            self.cue()
            self.play(board.draw_secant(), board.show_ratio())
        with self.beat("first_steps.derivative", slope=slope):
            self.play(board.widen(board.close_up(nudge / 100), 4.4))
            self.wait(0.6)
            self.cue()
            self.play(board.clear_notes(), board.draw_tangent())
            self.play(board.widen(board.whole, 1.6), board.show_limit())
            term = Term("first_steps.derivative_term", slope=slope)
            self.play(board.note("term", term, board.start, colour="slope", nudge=(170, -30)))
            self.wait(0.6)
        with self.beat("first_steps.solve", **factor_values(board, parabola)):
            self.play(board.clear_notes("ratios"))
            self.play(board.fill_page())
            derivative = factor_maths(board, parabola, "slope(f'(x)) = slope({c} {away})")
            self.play(board.head_valley(0, derivative), board.slide_ghost(parabola.vertex))
            self.play(board.note("level", Phrase("label.slope", slope=0), board.bottom, colour="slope"))
            self.cue()
            self.play(board.head_valley(1.6, Phrase("first_steps.most_models"), "muted"))
            self.play(board.head_valley(2.6, Phrase("first_steps.hard")))
            self.play(board.head_valley(3.6, Phrase("first_steps.easy"), "slope"))
            self.wait(1.6)

    def build_the_rule(self, board: FirstStepsBoard) -> None:
        start, lr = board.start[0], board.run.lr
        with self.beat("first_steps.sign"):
            self.play(board.clear_notes())
            self.play(board.point_downhill(start))
            self.cue()
            self.play(board.slide_ghost(start + 2 * board.distance))
            self.play(board.point_downhill(start + 2 * board.distance))
        with self.beat("first_steps.fixed", length=board.fixed.lr):
            self.play(board.clear_notes(), board.fade_out("plot.ball0"), board.to(0.4, slope=0.0))
            self.play(board.widen(board.near_side), board.show_fixed_steps())
            self.play(take_steps(board, 2, 2.4, "rival"))
            self.cue()
            self.play(take_steps(board, board.fixed.steps, 3.4, "rival"))
        with self.beat("first_steps.size"):
            self.play(board.clear_notes())
            self.play(board.survey_slopes())
            self.cue()
            self.play(
                board.to(1.6, rate=lr), board.head_valley(2, Phrase("first_steps.multiple", lr=lr), "ball")
            )
        with self.beat("first_steps.rule", lr=lr):
            self.play(board.to(1.0, plot_box=board.box), board.fade_out("plot.note_line2"))
            self.play(*board.show_rule())
            self.cue()
            self.play(board.show_rate())
            self.play(board.to(2.0, rate=2 * lr))
            self.cue()
            self.play(board.to(2.0, rate=lr))

    def follow_the_rule(self, board: FirstStepsBoard) -> None:
        run = board.run
        (x, to), (before, after) = run.points[:2, 0], run.losses[:2]
        with self.beat("first_steps.first", x=x, to=to, before=before, after=after):
            self.title("first_steps.title", board.notation.definition, rate_of(run))
            self.play(board.clear_notes("panel.rate"))
            self.play(board.fade_in("plot.ball0", "plot.trail0", "table"), board.draw_tangent())
            self.substitute(board)
            self.cue()
            self.play(board.hop(2.6))
        with self.beat("first_steps.table"):
            for _ in range(1, WORKED):
                self.play(board.fade_out("panel.sum", "panel.result", seconds=0.2))
                self.substitute(board)
                self.play(board.hop(2.0))
                self.cue()
            self.play(board.name_method())
        limit = board.bottom[0]
        with self.beat("first_steps.converges", last=run.steps, limit=limit):
            self.play(board.panel.clear("sum", "result"))
            self.play(take_steps(board, run.steps, 4, speeding=2))
            self.cue()
            term = Term("first_steps.converges_term", limit=limit)
            self.play(board.note("term", term, board.bottom, colour="ball", nudge=(40, -90)))
            self.wait(0.8)
        with self.beat("first_steps.scale"):
            self.play(board.clear_notes("table", "plot.lengths"))
            self.play(board.count_slopes(), board.to(1.6, plot=board.whole, seen=1.0))
        with self.beat("first_steps.moral"):
            self.play(board.show_other_start())
            self.play(take_steps(board, run.steps, 3.4, "rival", speeding=2))
            self.cue()
            self.play(board.note("valley", Phrase("first_steps.one_valley"), board.bottom, nudge=(0, -130)))

    def substitute(self, board: FirstStepsBoard) -> None:
        (line,) = sums(board.run, board.step, board.notation)
        self.play(board.write("sum", line.numbers, paragraph=True, seconds=0.4))
        self.play(board.write("result", line.result, indent=52, seconds=0.4))
