from gd_core import descend
from gd_core.facts import parabola_of
from gd_scenes.pictures.tangent import TangentBoard
from gd_video import LectureScene
from gd_video.picture import rate_of
from gd_video.stories import require

TOLERANCE = 0.02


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
        self.run_and_stop(board)

    def predict(self, board: TangentBoard) -> None:
        line, short = board.line, board.forecast(board.short)
        with self.beat("tangent.opening", **line):
            self.cue()
            self.play(board.to(1.2, slope=1.0))
            self.play(board.label_slope())
            self.play(board.fade_in("plot.ground", opacity=0.25, seconds=1.2), board.ask_ahead())
        with self.beat("tangent.line", **line, **short):
            self.play(board.clear_notes(), board.fade_in("plot.ground"))
            self.play(board.look("touching", 2.6))
            self.play(board.fade_in("plot.line", "plot.named"))
            self.cue()
            self.play(board.look("close", 1.0))
            self.play(board.fade_in("plot.trial", "plot.predicted"), board.to(2.0, ahead=board.short))
            self.play(board.state("rule", "y = curve({f}) - slope({steep}) thin ball(Delta x)"))
        with self.beat("tangent.equation", **line):
            self.play(board.state("moved", '"" = curve({f}) - slope({steep}) thin ball((x + {far}))'))
            self.cue()
            self.play(board.state("expanded", '"" = slope({a}) thin x - {depth}'))
            self.play(board.state("school", '"" = slope(a) thin x + b'))
            self.play(board.to(1.4, ahead=board.short / 2))
            self.play(board.to(1.4, ahead=board.short))

    def explain_the_gap(self, board: TangentBoard) -> None:
        short, double, far = (board.forecast(times * board.short) for times in (1, 2, 4))
        gaps = {
            "double": double["length"],
            "second": double["gap"],
            "far": far["length"],
            "third": far["gap"],
        }
        with self.beat("tangent.gaps", **short, **gaps):
            self.play(board.fade_out("panel", "plot.named"))
            self.play(board.fade_in("plot.true"), board.tabulate(0))
            self.wait(0.8)
            self.cue()
            self.play(board.look("near", 1.4))
            for row, trial in enumerate((double, far), 1):
                self.play(board.to(1.4, ahead=trial["length"]))
                self.play(board.tabulate(row))
                self.cue()
        with self.beat("tangent.square", **board.line, **far):
            self.play(board.fade_out("table", "plot.true", "plot.predicted"), board.to(1.2, ahead=0.0))
            self.play(board.fade_in("square"))
            self.wait(0.8)
            self.cue()
            self.play(board.to(2.6, ahead=far["length"]))
            self.play(board.fade_in("plot.true", "plot.predicted", "square.strips"))
        with self.beat("tangent.corner", **far):
            self.play(board.to(1.6, corner=1.0))
            self.cue()
            self.play(board.expand_the_square())
        with self.beat("tangent.shrink"):
            self.play(board.to(2.4, ahead=double["length"]))
            self.cue()
            self.play(board.look("close", 3.0), board.to(3.0, ahead=board.short))

    def look_further(self, board: TangentBoard) -> None:
        long = board.forecast(8 * board.short)
        with self.beat("tangent.long", **long):
            self.play(board.fade_out("square", "panel.square", "plot.true", "plot.predicted"))
            self.play(board.fade_in("table"), board.look("far", 1.2))
            self.play(board.to(1.8, ahead=long["length"]))
            self.play(board.fade_in("plot.true", "plot.predicted"), board.tabulate(3))
            self.wait(1)
        with self.beat("tangent.other", risen=board.narrower(long["length"])):
            self.play(board.fade_out("plot.predicted", "plot.true", "table"), board.look("across", 1.2))
            self.play(board.narrow_the_valley(2.6))
            self.cue()
            self.play(board.fade_in("plot.landings", seconds=0.8))

    def run_and_stop(self, board: TangentBoard) -> None:
        run, definition = board.run, board.notation.definition
        stride = float(run.points[1, 0] - run.points[0, 0])
        with self.beat("tangent.follow", length=stride):
            self.play(board.to(2.2, ahead=stride))
            self.title("tangent.heading", definition, rate_of(run))
            self.wait(0.8)
            self.cue()
            self.play(board.fade_out("plot.narrower", "plot.landings", "plot.trial"), board.look("run", 1.2))
            self.play(board.fade_in("plot.stairs", "slopes"), board.step_to(3, 3.4))
        with self.beat("tangent.near", tolerance=TOLERANCE, step=board.last, distance=TOLERANCE / 2):
            self.play(board.step_to(board.last - 1, 2.8))
            self.cue()
            self.play(board.show_tolerance(TOLERANCE))
            self.cue()
            self.play(board.hop(1.0))
            self.play(board.name_the_end())
        with self.beat("tangent.clue"):
            self.play(board.fade_out("slopes", "plot.stairs"))
            self.play(board.show_shelf())
            self.cue()
            self.play(board.to(3.0, beyond=1.0))
        with self.beat("tangent.summary"):
            self.play(board.clear_notes("shelf"))
            board.turn(step=0.0)
            self.play(board.look("last", 1.4), board.fade_in("plot.stairs"))
            self.play(board.state_the_moral())
            self.cue()
            self.play(board.step_to(3, 3.6))
