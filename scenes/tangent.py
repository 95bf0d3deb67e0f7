from gd_core import descend
from gd_core.facts import parabola_of
from gd_scenes.pictures.tangent import RESULT, TangentBoard
from gd_video import LectureScene
from gd_video.picture import rate_of
from gd_video.stories import require

TOLERANCE = 0.02
# How many times the gap of x² the narrower valley has.
NARROWER = 3.0


class Tangent(LectureScene):
    """The tangent predicts the loss nearby, which is why a short step goes downhill."""

    def construct(self) -> None:
        run = descend("x^2", start=-10, lr=0.2, steps=200)
        parabola = require(self, parabola_of(run), run)
        stop = int((abs(run.gradients[:, 0]) < TOLERANCE).argmax())
        # The loss is drawn as a square, and the first step must go down the narrower valley too.
        is_square = parabola.curvature == 2 and parabola.vertex == 0 == run.objective.value(0)
        require(self, is_square and run.points[0, 0] <= -2 and 0.1 <= run.lr <= 0.3 and stop > 5, run)
        board = TangentBoard(run.continued(stop))
        self.add(board)
        self.title("tangent.heading", board.notation.definition)

        self.predict(board)
        self.explain_the_gap(board)
        self.look_further(board)
        self.predict_descent(board)
        self.run_and_stop(board)

    def predict(self, board: TangentBoard) -> None:
        line, short = board.line, board.forecast(board.short)
        with self.beat("tangent.opening", **line):
            self.cue()
            self.play(board.to(1.2, slope=1.0))
            self.play(board.label_slope())
            self.play(board.fade_in("plot.ground", opacity=0.25, seconds=1.2), board.ask_ahead())
        with self.beat("tangent.line"):
            self.play(board.clear_notes(), board.fade_in("plot.ground"))
            self.play(board.look("touching", 2.6))
            self.play(board.fade_in("plot.line", "plot.named"))
            self.cue()
            self.play(board.look("both", 1.2))
            self.play(board.say("y", 270), board.state("school", 370, "y = slope(a) thin x + b"))
            intercept = board.say("b", 580, b=line["f"] - line["a"] * line["x"])
            self.play(board.state("a", 500, "slope(a) = slope({s})"), intercept)
            self.wait(0.8)
        back = board.forecast(-board.short)
        with self.beat("tangent.delta", back=back["length"], risen=back["predicted"], **short):
            self.play(board.fade_out("panel.a", "panel.b", "plot.named"))
            self.play(board.state("words", 480, '"" = curve({now}) + slope({s}) times ball(Delta x)'))
            numbers = board.state("numbers", 590, '"" = curve({f}) + slope({a:()}) times ball(Delta x)')
            self.play(numbers, board.fade_in("plot.trial"), board.to(1.0, ahead=board.short))
            self.cue()
            self.play(board.fade_in("plot.predicted"), board.to(2.0, ahead=-board.short))
            self.wait(0.8)
            self.cue()
            self.play(board.to(2.6, ahead=board.short))

    def explain_the_gap(self, board: TangentBoard) -> None:
        short, double, far = (board.forecast(times * board.short) for times in (1, 2, 4))
        gaps = {
            "double": double["length"],
            "second": double["gap"],
            "far": far["length"],
            "third": far["gap"],
        }
        with self.beat("tangent.gaps", **short, **gaps):
            self.play(board.clear_notes("panel."), board.look("close", 1.0))
            self.play(board.fade_in("plot.true"), board.tabulate(0))
            self.wait(0.8)
            self.cue()
            self.play(board.look("near", 1.4))
            for row, trial in enumerate((double, far), 1):
                self.play(board.to(1.4, ahead=trial["length"]))
                self.play(board.tabulate(row))
                self.cue()
        strips = {"strip": far["fall"] / 2, "steep": -board.line["a"]}
        with self.beat("tangent.square", **board.line, **far, **strips):
            self.play(board.fade_out("table", "plot.true", "plot.predicted"), board.to(1.2, ahead=0.0))
            self.play(board.fade_in("square"))
            self.wait(0.8)
            self.cue()
            self.play(board.to(2.4, ahead=far["length"]))
            self.cue()
            self.play(board.to(1.8, apart=1.0))
            self.play(board.fade_in("plot.fall", "square.sums"))
            self.wait(0.6)
        with self.beat("tangent.corner", **far):
            self.play(board.to(1.4, corner=1.0))
            self.cue()
            self.play(board.to(2.2, apart=0.0))
            self.play(board.fade_in("plot.true"), board.state("gap", 280, "{gap} = (Delta x)^2", 1250))
            self.wait(1)
        with self.beat("tangent.shrink"):
            self.play(board.to(2.4, ahead=double["length"]))
            self.cue()
            self.play(board.look("close", 3.0), board.to(3.0, ahead=board.short))

    def look_further(self, board: TangentBoard) -> None:
        long = board.forecast(8 * board.short)
        with self.beat("tangent.long", **long):
            self.play(board.fade_out("square", "panel.gap", "plot.true", "plot.fall"))
            self.play(board.fade_in("table"), board.look("far", 1.2))
            self.play(board.to(1.8, ahead=long["length"]))
            self.play(board.fade_in("plot.true", "plot.predicted"), board.tabulate(3))
            self.wait(1)
        with self.beat("tangent.other", risen=board.narrower(long["length"], NARROWER)):
            self.play(board.fade_out("plot.predicted", "plot.true", "table"), board.look("across", 1.2))
            self.play(board.fade_in("plot.narrower"), board.to(2.6, narrow=NARROWER))
            self.cue()
            self.play(board.fade_in("plot.landings", seconds=0.8))
        with self.beat("tangent.depends", length=board.stride):
            self.play(board.to(2.2, ahead=board.stride))
            self.wait(1)
            self.cue()
            # From 1 / η times the gap on, the first step lands no lower.
            self.play(board.to(2.6, narrow=1.2 / board.run.lr))

    def predict_descent(self, board: TangentBoard) -> None:
        first = board.forecast(board.stride)
        with self.beat("tangent.rule", **first):
            self.play(board.fade_out("plot.narrower", "plot.landings"), board.to(0.6, ahead=0.0))
            self.play(board.look("near", 1.2))
            self.title("tangent.heading", board.notation.definition, rate_of(board.run))
            self.play(board.state("step", 260, "ball(Delta x) = -eta times slope({s})"))
            worked = board.state("worked", 350, '"" = -{lr} times slope({a:()}) = ball({stride})', 1218)
            self.cue()
            self.play(worked, board.to(1.8, ahead=board.stride))
        with self.beat("tangent.payoff", **first):
            product = board.state("product", 530, "slope({s}) times ball(Delta x)")
            self.play(board.fade_out("panel.worked"), board.say("loss_change", 430), product)
            self.play(board.fade_in("plot.fall", seconds=0.8))
            self.cue()
            self.play(board.state("put", 640, '"" = slope({s}) times ball((-eta times {s}))'))
            self.wait(0.8)
            self.play(board.state("squared", 750, '"" = -eta times slope({s})^2'))
            self.wait(1.2)
        with self.beat("tangent.sides"):
            gone = "panel.", "plot.trial", "plot.fall", "plot.line", *board.layers_of(0)
            self.play(board.clear_notes(*gone), board.fade_in("plot.roaming"), board.look("valley", 1.2))
            self.play(board.state("result", 280, RESULT), board.fade_in("readings"))
            self.play(board.to(3.6, place=-board.start[0]))
            self.wait(0.8)

    def run_and_stop(self, board: TangentBoard) -> None:
        with self.beat("tangent.near", tolerance=TOLERANCE, step=board.last, distance=TOLERANCE / 2):
            self.play(board.fade_out("plot.roaming"), board.look("run", 1.0))
            board.turn(place=board.start[0])
            self.play(board.fade_in("plot.falls", *board.layers_of(0)))
            self.play(board.step_to(3, 3.0))
            self.cue()
            self.play(board.fade_out("plot.falls"), board.show_tolerance(TOLERANCE))
            self.play(board.step_to(board.last, 2.2))
            self.play(board.name_the_end())
            self.wait(0.6)
        with self.beat("tangent.summary"):
            self.play(board.clear_notes("panel.", "readings"))
            board.turn(step=0.0)
            self.play(board.look("last", 1.4))
            self.play(board.state_the_moral(), board.fade_in("plot.fall", "plot.falls"))
            self.cue()
            self.play(board.hop(2.0), board.to(1.0, slope=0.0))
            self.play(board.fade_in("plot.true", seconds=0.8))
