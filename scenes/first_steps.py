from gd_core import descend
from gd_core.facts import Parabola, parabola_of
from gd_core.frames.text import Phrase
from gd_scenes.pictures.first_steps import TRIED, FirstStepsBoard
from gd_video import LectureScene
from gd_video.picture import rate_of, take_steps
from gd_video.stories import factor_maths, factor_values, require

TITLE = "first_steps.title"
HIDDEN = Phrase("first_steps.hidden")
#: A loss that the viewer has not seen, with its one minimum somewhere else.
UNSEEN = "0.5(x - 1)^2 - 0.5 cos(2x - 2) + 1.5"


class FirstSteps(LectureScene):
    """Without seeing the curve, step against the slope, by η times its size: that is gradient descent."""

    def construct(self) -> None:
        run = descend("x^2", start=-3, lr=0.1, steps=44)
        parabola = require(self, parabola_of(run), run)
        settles = parabola.factor > 0.6 and parabola.factor**30 < 0.01 and parabola.vertex == 0
        require(self, settles and run.gradients[0, 0] < 0, run)
        board = FirstStepsBoard(run, parabola.vertex)
        self.add(board)
        self.title(TITLE, board.notation.definition)

        self.lose_the_curve(board)
        self.find_the_derivative(board, parabola)
        self.try_fixed_steps(board)
        self.build_the_rule(board)
        self.follow_the_rule(board, parabola)
        self.try_an_unseen_loss(board)

    def lose_the_curve(self, board: FirstStepsBoard) -> None:
        with self.beat("first_steps.practice"):
            self.play(board.to(2.2, knob=board.bottom[0] + board.distance))
            self.cue()
            self.play(board.to(1.6, knob=board.bottom[0]))
        with self.beat("first_steps.search", tried=TRIED):
            self.play(board.fade_out("plot.probe", "names"))
            self.play(board.fade_in("plot.ground", opacity=0.3), board.to(2.0, counted=1.0))
            self.cue()
            self.play(board.fade_out("plot.ground", "plot.axes", "plot.stems"), board.to(1.0, lifted=1.0))
            for parameters in (2, 3):
                self.play(board.to(1.5, counted=parameters))
            self.cue()
            self.play(board.to(0.8, counted=4.0))
        with self.beat("first_steps.question", start=board.start[0]):
            self.title(TITLE, board.notation.definition, HIDDEN)
            self.play(board.fade_out("cost"))
            board.settle([board.fill_page()])
            self.play(board.fade_in("plot.axes", "plot.ball0"))
            self.play(board.read_the_loss())
            self.cue()
            self.play(board.wonder())

    def find_the_derivative(self, board: FirstStepsBoard, parabola: Parabola) -> None:
        nudge, start = board.first_nudge, board.start[0]
        with self.beat("first_steps.nudge", nudge=nudge, fall=-board.rise(nudge), slope=board.ratio(nudge)):
            self.play(board.clear_notes())
            self.play(board.to(1.0, plot=board.close_up(nudge), plot_box=board.box))
            self.play(board.draw_nudge())
            self.cue()
            self.play(board.draw_secant(), board.show_ratio())
        with self.beat("first_steps.derivative", slope=board.slope_at(start)):
            for row in (1, 2):
                self.play(board.to(1.2, shrunk=float(row)))
                self.play(board.widen(board.close_up(nudge / 10**row), 1.0), board.fade_in("plot.zoom"))
                self.play(board.add_ratio(row))
            self.cue()
            self.play(board.name_the_limit())
        with self.beat("first_steps.sign", **factor_values(board, parabola)):
            self.play(board.clear_notes("ratios", "plot.zoom"), board.draw_tangent())
            self.play(board.fill_page(1.6))
            self.play(board.name_the_slope(factor_maths(board, parabola, "f'(x) = {c} {away}")))
            self.cue()
            self.play(board.point_downhill(start, parabola.curvature))
            self.cue()
            self.play(board.point_downhill(start + 5 / 3 * board.distance, parabola.curvature))

    def try_fixed_steps(self, board: FirstStepsBoard) -> None:
        long, short = board.fixed
        with self.beat("first_steps.fixed", length=long.lr):
            self.play(board.clear_notes("formula"), board.fade_out("plot.ball0"), board.to(0.4, slope=0.0))
            self.play(board.show_fixed_steps(0))
            self.play(take_steps(board, 2, 1.8, "rival"))
            self.cue()
            self.play(take_steps(board, 7, 3.0, "rival"))
            self.play(board.mark_hops())
        with self.beat("first_steps.short", length=short.lr):
            self.play(board.clear_notes())
            self.play(board.show_fixed_steps(1))
            self.play(take_steps(board, board.crossing - 2, 3.0, "rival"))
            self.cue()
            self.play(board.magnify(short, "rival"))
            self.play(take_steps(board, short.steps, 3.0, "rival"))

    def build_the_rule(self, board: FirstStepsBoard) -> None:
        lr = board.run.lr
        with self.beat("first_steps.size"):
            self.play(board.clear_notes())
            self.play(board.fade_in("plot.ball0"))
            self.play(board.survey_slopes())
            self.cue()
            self.play(board.to(1.6, rate=lr), board.show_multiple())
        with self.beat("first_steps.rate"):
            self.play(board.name_the_rate())
            self.cue()
            self.play(board.to(1.6, rate=2 * lr))
        with self.beat("first_steps.rule", lr=lr, to=board.run.points[1, 0]):
            self.play(board.to(0.8, rate=lr))
            self.title(TITLE, board.notation.definition, HIDDEN, rate_of(board.run))
            self.play(board.clear_notes("multiple"))
            self.play(board.make_way())
            # A whole tangent would reach the last one, and the two would look like the curve.
            self.play(board.fade_in("plot.felt"), board.to(0.8, slope=0.4))
            self.play(board.label_slope())
            self.play(board.say_the_rule())
            self.play(board.show_rule())
            self.cue()
            self.play(board.work_out(540))
            self.cue()
            self.play(board.hop(1.8))
            self.play(board.mark_the_landing())

    def follow_the_rule(self, board: FirstStepsBoard, parabola: Parabola) -> None:
        run = board.run
        with self.beat("first_steps.table"):
            self.play(board.clear_notes("gloss", "sum"))
            self.play(board.show_table(factor_maths(board, parabola, "{c} {away}")))
            self.play(board.work_out(370))
            self.wait(0.8)
            self.play(board.hop(1.8))
            self.cue()
            self.play(board.name_the_method())
        with self.beat("first_steps.converges", limit=board.bottom[0]):
            self.play(board.clear_notes("sum", "table", "rule"))
            self.play(board.fill_page(0.8), board.count_steps())
            self.play(take_steps(board, 15, 3.2))
            self.cue()
            self.play(board.magnify(run, "step"), board.to(0.8, slope=0.0))
            self.play(take_steps(board, 30, 3.0))
        with self.beat("first_steps.compare"):
            self.play(board.clear_notes("plot.felt", *board.layers_of(0), "plot.axes"))
            self.play(board.compare(6.0))

    def try_an_unseen_loss(self, board: FirstStepsBoard) -> None:
        run = descend(UNSEEN, start=board.start[0], lr=board.run.lr, steps=40)
        with self.beat("first_steps.unseen"):
            self.play(board.fade_out("lanes"))
            self.title(TITLE, Phrase("first_steps.new"), HIDDEN, rate_of(run))
            self.play(board.start_afresh(run), board.state_the_moral())
            self.cue()
            self.play(take_steps(board, 2, 1.8, "rival"))
            self.play(take_steps(board, run.steps, 3.6, "rival"))
            self.play(board.mark_the_shoulder(run))
        with self.beat("first_steps.moral"):
            self.title(TITLE, Phrase("first_steps.new"), rate_of(run))
            self.play(board.clear_notes(), board.draw_the_curve(run), board.to(3.0, revealed=1.0))
