from gd_core import descend
from gd_core.facts import Parabola, parabola_of
from gd_core.frames.text import Maths, Phrase, Term
from gd_scenes.pictures.first_steps import TRIED, WORKED, FirstStepsBoard
from gd_video import LectureScene
from gd_video.picture import rate_of, sums, take_steps
from gd_video.stories import factor_maths, factor_values, require

TITLE = "first_steps.title"


class FirstSteps(LectureScene):
    """The slope's sign says which way to step, and its size how far: that is gradient descent."""

    def construct(self) -> None:
        run = descend("x^2", start=-3, lr=0.1, steps=30)
        parabola = require(self, parabola_of(run), run)
        settles = parabola.factor > 0.6 and parabola.factor**run.steps < 0.01
        require(self, settles and run.gradients[0, 0] < 0, run)
        board = FirstStepsBoard(run, parabola.vertex)
        self.add(board)
        self.title(TITLE, Phrase("first_steps.rides"))

        self.leave_the_rides(board)
        self.make_a_guess(board)
        self.find_the_derivative(board)
        self.try_to_solve(board, parabola)
        self.try_fixed_steps(board)
        self.build_the_rule(board)
        self.follow_the_rule(board)

    def leave_the_rides(self, board: FirstStepsBoard) -> None:
        with self.beat("first_steps.model"):
            self.play(board.to(3.0, knob=1.0))
        with self.beat("first_steps.rename"):
            self.play(board.fade_out("rides", "formula", "model.axes"))
            self.title(TITLE, board.notation.definition)
            self.play(board.fade_in("plot"), board.show_new_names())
            self.play(board.to(3.0, knob=-1.0))

    def make_a_guess(self, board: FirstStepsBoard) -> None:
        with self.beat("first_steps.search", tried=TRIED):
            self.play(board.fade_out("model", "names"))
            self.play(board.to(1.8, counted=1.0))
            self.cue()
            for parameters in (2, 3, 4):
                self.play(board.to(1.0, counted=parameters))
            self.wait(0.6)
        with self.beat("first_steps.question", start=board.start[0]):
            self.play(board.clear_notes("cost"))
            self.play(board.fade_in("plot.ball0"), board.fill_page())
            self.play(board.read_the_loss())
            self.cue()
            self.play(*board.dim_curve())

    def find_the_derivative(self, board: FirstStepsBoard) -> None:
        nudge, slope = board.first_nudge, board.slope_at(board.start[0])
        with self.beat("first_steps.derivative", slope=slope):
            self.play(board.clear_notes())
            self.play(board.to(1.0, plot=board.close_up(nudge), plot_box=board.box, seen=1.0))
            self.play(board.draw_nudge())
            self.play(board.draw_secant(), board.show_ratio())
            self.cue()
            self.play(board.widen(board.close_up(nudge / 100), 2.8))
            self.cue()
            self.play(board.clear_notes(), board.draw_tangent())
            self.play(board.widen(board.whole, 1.2), board.show_limit())
            term = Term("first_steps.derivative_term", slope=slope)
            self.play(board.note("term", term, board.start, colour="slope", nudge=(170, -30)))

    def try_to_solve(self, board: FirstStepsBoard, parabola: Parabola) -> None:
        def maths(text: str) -> Maths:
            return factor_maths(board, parabola, text)

        with self.beat("first_steps.solve", **factor_values(board, parabola)):
            self.play(board.clear_notes("ratios"))
            self.play(board.write("derivative", maths("f'(x) = {c} {away}"), colour="slope"))
            self.play(
                board.slide_ghost(parabola.vertex),
                board.write("solve", Phrase("first_steps.solve_label"), paragraph=True),
                board.write("equation", maths("{c} {away} = 0"), indent=52),
            )
            self.play(board.write("root", Maths("x = {root}", root=parabola.vertex), indent=52))
        with self.beat("first_steps.awkward"):
            self.play(board.clear_notes("panel.root"))
            board.turn(runs=(board.awkward,))
            self.title(TITLE, Maths("{f} + {term}", f=board.notation.definition, term=maths("e^({away})")))
            self.play(
                board.to(2.0, extra=1.0),
                board.write("derivative", maths("f'(x) = {c} {away} + e^({away})"), colour="slope"),
                board.write("equation", maths("{c} {away} + e^({away}) = 0"), indent=52),
            )
            self.play(board.ask_for_minimum(), board.write("hard", Phrase("first_steps.hard"), indent=52))
            self.wait(1.0)
            self.cue()
            self.play(board.write("easy", Phrase("first_steps.easy"), paragraph=True))
            self.play(board.write("value", board.awkward_slope, indent=52, colour="slope"))
            self.wait(1.0)

    def try_fixed_steps(self, board: FirstStepsBoard) -> None:
        start, (long, short) = board.start[0], board.fixed
        with self.beat("first_steps.sign"):
            self.play(board.clear_notes("panel."))
            self.title(TITLE, board.notation.definition)
            self.play(board.fill_page(), board.to(1.0, extra=0.0))
            board.turn(runs=board.runs)
            self.play(board.point_downhill(start))
            self.cue()
            self.play(board.slide_ghost(start + 2 * board.distance))
            self.play(board.point_downhill(start + 2 * board.distance))
        with self.beat("first_steps.fixed", length=long.lr):
            self.play(board.clear_notes(), board.fade_out("plot.ball0"), board.to(0.4, slope=0.0))
            self.play(board.widen(board.near_side), board.show_long_steps())
            self.play(take_steps(board, 2, 1.8, "rival"))
            self.cue()
            self.play(take_steps(board, long.steps, 2.6, "rival"))
        with self.beat("first_steps.short", length=short.lr, count=short.steps, gap=board.gap):
            self.play(board.clear_notes())
            self.play(board.show_short_steps())
            self.play(take_steps(board, short.steps, 3.6, "rival"))

    def build_the_rule(self, board: FirstStepsBoard) -> None:
        lr = board.run.lr
        with self.beat("first_steps.size"):
            self.play(board.clear_notes())
            self.play(board.survey_slopes())
            self.cue()
            self.play(
                board.to(1.6, rate=lr), board.head_valley(2, Phrase("first_steps.multiple", lr=lr), "ball")
            )
        with self.beat("first_steps.rule"):
            self.play(board.to(1.0, plot_box=board.box), board.fade_out("plot.note_line2"))
            self.play(*board.show_rule())
            self.wait(2.0)
        with self.beat("first_steps.rate", lr=lr):
            self.play(board.show_rate())
            self.play(board.to(2.0, rate=2 * lr))
            self.wait(1.4)
            self.cue()
            self.play(board.to(2.0, rate=lr))

    def follow_the_rule(self, board: FirstStepsBoard) -> None:
        run = board.run
        (x, to), (before, after) = run.points[:2, 0], run.losses[:2]
        with self.beat("first_steps.first", x=x, to=to, before=before, after=after):
            self.title(TITLE, board.notation.definition, rate_of(run))
            self.play(board.clear_notes("panel.rate"))
            self.play(board.fade_in("plot.ball0", "plot.trail0", "table"), board.draw_tangent())
            self.substitute(board)
            self.cue()
            self.play(board.hop(2.6))
        with self.beat("first_steps.table"):
            for _ in range(1, WORKED):
                self.play(board.fade_out("panel.sum", "panel.result", seconds=0.2))
                self.substitute(board)
                self.play(board.hop(1.8))
                self.cue()
            self.play(board.name_method())
            self.wait(1.0)
        limit = board.bottom[0]
        with self.beat("first_steps.converges", last=run.steps, limit=limit, gap=board.gap, near=board.near):
            self.play(board.panel.clear("sum", "result"))
            self.play(take_steps(board, run.steps, 3.4, speeding=2))
            self.cue()
            term = Term("first_steps.converges_term", limit=limit)
            self.play(board.note("term", term, board.bottom, colour="ball", nudge=(40, -90)))
        with self.beat("first_steps.scale"):
            self.play(board.clear_notes("table", "plot.lengths", "rule", "panel."), board.fade_out("plot"))
            self.play(board.count_slopes())
        with self.beat("first_steps.moral"):
            self.play(board.fade_out("slopes"))
            board.settle([board.fill_page(), board.widen(board.whole)])
            self.play(board.fade_in("plot"), board.show_other_start(), board.frame_rule())
            self.play(take_steps(board, run.steps, 3.4, "rival", speeding=2))
            self.cue()
            self.play(board.note("valley", Phrase("first_steps.one_valley"), board.bottom, nudge=(0, -130)))

    def substitute(self, board: FirstStepsBoard) -> None:
        (line,) = sums(board.run, board.step, board.notation)
        self.play(board.write("sum", line.numbers, paragraph=True, seconds=0.4))
        self.play(board.write("result", line.result, indent=52, seconds=0.4))
