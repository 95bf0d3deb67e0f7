from gd_core import descend
from gd_core.facts import parabola_of
from gd_core.frames.text import Phrase
from gd_scenes.pictures.tangent import RESULT, TIE, TangentBoard
from gd_video import LectureScene
from gd_video.picture import rate_of
from gd_video.stories import require

TOLERANCE = 0.02
SMALL_RATE = 0.05
# How many times the gap of x² the narrower valley has.
NARROWER = 2.0
MISS, NUMBERS = ("plot.landing", "plot.true", "plot.gap"), ("plot.numbers", "plot.true", "plot.gap")


class Tangent(LectureScene):
    """The tangent predicts the loss nearby, which is why a short step goes downhill."""

    def construct(self) -> None:
        run = descend("x^2", start=-10, lr=0.2, steps=200)
        parabola = require(self, parabola_of(run), run)
        stop = int((abs(run.gradients[:, 0]) < TOLERANCE).argmax())
        # The loss is drawn as a square, and the first step must leave room for its strips and their labels.
        is_square = parabola.curvature == 2 and parabola.vertex == 0 == run.objective.value(0)
        require(self, is_square and run.points[0, 0] <= -2 and 0.1 <= run.lr <= 0.3 and stop > 5, run)
        board = TangentBoard(run.continued(stop))
        self.add(board)
        self.title("tangent.heading", board.notation.definition)

        self.predict(board)
        self.predict_descent(board)
        self.explain_the_gap(board)
        self.race_the_gap(board)
        self.descend_to_a_stop(board)

    def predict(self, board: TangentBoard) -> None:
        with self.beat("tangent.opening", **board.line):
            self.play(board.to(1.2, slope=1.0))
            self.play(board.label_slope())
            self.play(board.fade_in("plot.ground", opacity=0.25, seconds=1.2), board.ask_ahead())
        with self.beat("tangent.line"):
            self.play(board.clear_notes(), board.fade_in("plot.ground"))
            self.play(board.look("touching", 2.6))
            self.play(board.fade_in("plot.line", "plot.named"))
            self.cue()
            self.play(board.look("close", 1.2))
            self.play(board.say("y", 290), board.state("school", 390, "y = slope(a) thin x + b"))
            self.play(board.state("a", 520, "slope(a) = slope({s}) = slope({a})"), board.say("b", 600))
            self.wait(0.8)
        with self.beat("tangent.delta", **board.line, **board.forecast(SMALL_RATE)):
            self.play(board.fade_out("plot.named"), board.fade_in("plot.trial", "plot.numbers"))
            self.play(board.to(2.0, rate=SMALL_RATE), *board.read_the_line(SMALL_RATE))
            self.wait(1.0)
            self.cue()
            self.play(board.clear_notes("panel."), board.look("near", 1.4))
            product = board.state("product", 290, "slope({fall}) = slope(abs({s})) times ball(Delta x)")
            self.play(product, board.to(2.0, rate=0.75 * board.run.lr))

    def predict_descent(self, board: TangentBoard) -> None:
        first = board.forecast(board.run.lr)
        with self.beat("tangent.rule", **first):
            self.title("tangent.heading", board.notation.definition, rate_of(board.run))
            self.play(board.state("step", 440, "ball(Delta x) = eta times slope(abs({s}))"))
            worked = board.state("worked", 530, '"" = {lr} times slope({size}) = ball({stride})')
            self.play(worked, board.to(1.8, rate=board.run.lr))
        with self.beat("tangent.payoff", **first):
            self.play(board.state("squared", 680, RESULT))
            self.wait(0.6)
            self.play(board.state("value", 770, '"" = {lr} times slope({size})^2 = slope({drop})'))

    def explain_the_gap(self, board: TangentBoard) -> None:
        lr = board.run.lr
        with self.beat("tangent.gaps", **board.forecast(lr)):
            self.play(board.clear_notes("panel."))
            self.play(board.look("first", 1.2))
            self.play(board.fade_in("plot.landing", "plot.true"), board.to(1.6, measured=0.5))
            self.cue()
            self.play(board.fade_in("plot.gap"), board.to(1.2, measured=1.0))
        with self.beat("tangent.square", **board.line, **board.forecast(lr)):
            self.title("tangent.heading", board.notation.definition)
            self.play(board.fade_out(*MISS), board.to(1.2, rate=0.0), board.look("near", 1.2))
            self.play(board.fade_in("square"))
            self.wait(0.8)
            self.cue()
            self.play(board.to(2.4, rate=lr))
            self.cue()
            self.play(board.to(1.8, apart=1.0))
            self.play(board.fade_in("square.sums"))
            self.wait(0.6)
        with self.beat("tangent.corner", **board.forecast(lr)):
            self.play(board.to(1.4, corner=1.0))
            self.cue()
            self.play(board.to(2.2, apart=0.0))
            self.play(board.fade_in(*MISS), board.state("gap", 280, "{gap} = (Delta x)^2", 1250))
            self.wait(1)
        with self.beat("tangent.shrink"):
            self.play(board.to(3.4, rate=lr / 2))

    def race_the_gap(self, board: TangentBoard) -> None:
        with self.beat("tangent.algebra"):
            self.play(board.fade_out("square", "panel.gap"))
            self.play(board.state("new", 250, "{new} = ({far} - ball(Delta x))^2"))
            self.play(board.state("expanded", 340, '"" = {loss} - slope({size} Delta x) + (Delta x)^2'))
            self.play(board.name_the_parts(), board.to(1.6, rate=board.run.lr))
        with self.beat("tangent.rates", size=board.size):
            self.play(board.state("length", 570, "ball(Delta x) = {size} eta"))
            self.play(board.state("linear", 680, "slope({fall}) = slope({square} eta)"))
            self.play(board.state("quadratic", 790, "{gap} = {square} eta^2"))
            self.play(board.to(1.6, rate=board.run.lr / 2))
        with self.beat("tangent.race"):
            self.play(board.clear_notes("panel.", *NUMBERS))
            self.play(board.look("across", 1.2), board.to(1.2, slope=0.0))
            self.play(board.fade_in("race", "rate", "balance"))
            self.play(board.to(3.6, rate=0.6 * TIE, swept=0.6 * TIE))
            self.play(board.fade_in("race.room", "plot.bars", seconds=0.8))
        with self.beat("tangent.tie", lr=TIE):
            self.play(board.to(3.8, rate=TIE, swept=TIE))
            self.wait(0.6)
        with self.beat("tangent.other", lr=TIE / NARROWER):
            self.play(board.fade_out("plot.bars"))
            self.play(board.to(1.4, rate=0.8 * TIE / NARROWER), board.look("narrow", 1.4))
            self.title("tangent.heading", Phrase("tangent.narrower"))
            self.play(board.fade_in("plot.first", "race.first", "plot.bars"), board.to(2.4, narrow=NARROWER))
            self.cue()
            self.play(board.to(2.0, rate=TIE / NARROWER))
        with self.beat("tangent.summary"):
            self.play(board.fade_out("plot.bars"))
            self.play(board.to(2.0, rate=SMALL_RATE))
            self.play(board.look("last", 2.0))
            self.play(board.fade_in(*NUMBERS))
            self.cue()
            self.play(board.fade_out("balance"))
            self.play(board.state_the_moral())

    def descend_to_a_stop(self, board: TangentBoard) -> None:
        with self.beat("tangent.near", lr=board.run.lr, step=board.last, distance=TOLERANCE / 2):
            self.play(board.fade_out("plot", "race", "rate"))
            self.title("tangent.heading", board.notation.definition, rate_of(board.run))
            board.hide(*MISS, "plot.numbers", "plot.trial", "plot.line", "plot.first")
            board.settle([board.look("run", 0), board.to(narrow=1.0, slope=1.0)])
            self.play(board.fade_in("plot", "plot.falls"), board.tabulate(0))
            for row in (1, 2):
                self.play(board.hop(1.2))
                self.play(board.tabulate(row))
            self.cue()
            self.play(board.step_to(board.last, 2.8))
            self.play(board.tabulate(3), board.show_tolerance(TOLERANCE))
