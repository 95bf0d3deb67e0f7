from gd_core import descend
from gd_core.facts import Parabola, parabola_of
from gd_core.frames.text import Phrase, Term
from gd_scenes.pictures.first_steps import TRIED, FirstStepsBoard
from gd_video import LectureScene
from gd_video.picture import rate_of
from gd_video.stories import (
    factor_maths,
    factor_values,
    look_across,
    more_steps,
    point_downhill,
    require,
    run_on,
    work_out,
)

# The run goes on to this step, to show where it settles.
SETTLED = 30


class FirstSteps(LectureScene):
    """We cannot see the whole loss curve, so we find the derivative, step against it, and repeat."""

    def construct(self) -> None:
        run = descend("x^2", start=-3, lr=0.1, steps=10)
        parabola = require(self, parabola_of(run), run)
        settles = parabola.factor > 0 and parabola.factor**SETTLED < 0.01
        require(self, settles and run.gradients[0, 0] < 0 and 3 < run.steps < SETTLED, run)
        board = FirstStepsBoard(run, parabola)
        self.add(board)
        self.title("first_steps.title", board.notation.definition)

        self.lose_the_curve(board)
        self.find_the_derivative(board, parabola)
        self.take_a_step(board)
        self.repeat(board)

    def lose_the_curve(self, board: FirstStepsBoard) -> None:
        with self.beat("first_steps.look", tried=TRIED):
            self.cue()
            self.play(board.to(0.8, plot_box=board.box))
            self.play(board.try_values())
        with self.beat("first_steps.cost", two=TRIED**2, three=TRIED**3):
            for parameters in (2, 3, 4):
                self.play(board.to(1.4, counted=parameters))
                self.wait(0.4)
                self.cue()
        with self.beat("first_steps.question", start=board.run.points[0, 0]):
            self.play(board.clear_notes("cost"))
            self.play(board.hide_curve(), *board.show_guess())

    def find_the_derivative(self, board: FirstStepsBoard, parabola: Parabola) -> None:
        at, slope = board.runner().place(0), board.run.gradients[0, 0]
        nudge = board.first_nudge
        with self.beat("first_steps.nudge", nudge=nudge, drop=-board.rise(nudge), ratio=board.ratio(nudge)):
            self.play(*board.show_nudge())
            self.play(board.to(2.2, nudge=nudge))
            self.cue()
            self.play(board.draw_secant())
        with self.beat("first_steps.derivative", slope=slope, **factor_values(board, parabola)):
            self.play(board.shrink_nudge())
            self.cue()
            board.turn(slope=1.0)
            self.play(board.clear_notes())
            self.play(
                board.note("term", Term("first_steps.derivative_term", slope=slope), at, colour="slope")
            )
            self.cue()
            derivative = factor_maths(board, parabola, "slope(f'(x)) = slope({c} {away})")
            self.play(board.write("derivative", derivative, paragraph=True))
            self.wait(1)
        with self.beat("first_steps.sign"):
            self.play(board.panel.clear("guess", "nudge"), board.clear_notes())
            self.play(board.label_slope())
            point_downhill(self, board, at, slope)
        look_across(self, board)

    def take_a_step(self, board: FirstStepsBoard) -> None:
        run = board.run
        with self.beat("first_steps.rule", lr=run.lr):
            self.play(board.clear_notes(), board.panel.clear())
            self.play(*board.arithmetic.show_rule(), board.turn_to_near_side())
            # The first step's numbers will take the gloss's place.
            self.play(board.write("sum0", Phrase("first_steps.gloss"), colour="muted"))
            self.cue()
            self.play(*board.show_rate())
            self.play(board.to(1.0, rate=run.lr))
            self.cue()
            self.play(board.to(1.4, rate=3 * run.lr))
            self.cue()
            self.play(board.to(1.4, rate=run.lr))
        before, after = run.losses[:2]
        with self.beat(
            "first_steps.first", x=run.points[0, 0], to=run.points[1, 0], before=before, after=after
        ):
            self.title("first_steps.title", board.notation.definition, rate_of(run))
            self.play(board.panel.clear("rate"), board.clear_notes())
            self.play(board.show_table())
            work_out(self, board)
            self.cue()
            self.play(board.aim(), board.clear_notes())
            self.play(board.hop(1.2))

    def repeat(self, board: FirstStepsBoard) -> None:
        more_steps(self, board, 2)
        with self.beat("first_steps.table"):
            self.play(board.arithmetic.clear(), board.clear_notes())
            self.play(board.raise_table(), board.write("name", Term("first_steps.method")))
            run_on(self, board, seconds=5)
        board.continue_first(SETTLED)
        with self.beat("first_steps.converges", last=SETTLED, limit=board.bottom[0]):
            run_on(self, board, seconds=3.6)
            self.cue()
            term = Term("first_steps.converges_term", limit=board.bottom[0])
            self.play(board.note("term", term, board.bottom, colour="ball", nudge=(0, -70)))
            self.wait(1)
        with self.beat("first_steps.moral"):
            self.play(board.clear_notes())
            self.play(board.show_curve())
            self.play(board.note("minimum", Phrase("label.minimum"), board.bottom, colour="curve"))
