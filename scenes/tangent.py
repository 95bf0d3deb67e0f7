from gd_core import descend
from gd_core.facts import parabola_of
from gd_core.frames.text import Phrase
from gd_scenes.pictures.tangent import MISS, TangentBoard
from gd_video import LectureScene
from gd_video.picture import rate_of
from gd_video.stories import require

TITLE = "tangent.heading"
TOLERANCE = 0.1


class Tangent(LectureScene):
    """The tangent predicts the loss nearby, which is why a short enough step goes downhill."""

    def construct(self) -> None:
        run = descend("x^2", start=-10, lr=0.2, steps=200)
        parabola = require(self, parabola_of(run), run)
        stop = int((abs(run.gradients[:, 0]) < TOLERANCE).argmax())
        # The loss is drawn as a square, and the first step must leave room for its strips and their labels.
        is_square = parabola.curvature == 2 and parabola.vertex == 0 == run.objective.value(0)
        require(self, is_square and run.points[0, 0] <= -2 and 0.15 <= run.lr <= 0.25 and stop > 5, run)
        board = TangentBoard(run.continued(stop))
        self.add(board)
        self.title(TITLE, board.notation.definition, rate_of(run))

        self.predict(board)
        self.explain_the_gap(board)
        self.try_another_curve(board)
        self.descend_to_a_stop(board)

    def predict(self, board: TangentBoard) -> None:
        first = board.forecast(board.stride)
        with self.beat("tangent.opening"):
            self.play(board.fade_out("plot.ground", seconds=1.4), board.fade_in("plot.slope_is"))
            self.cue()
            self.play(board.to(1.6, length=board.stride))
            self.cue()
            self.play(board.ask(1.4))
        with self.beat("tangent.line"):
            self.play(board.clear_notes("plot.stride_is", "plot.slope_is"), board.fade_in("plot.ground"))
            self.play(board.to(1.0, reach=1.0), board.fade_in("plot.named"))
            self.cue()
            self.play(board.look_closely(3.4))
            self.play(board.name_the_curve())
        with self.beat("tangent.equation", **board.values):
            self.play(board.clear_notes("plot.named"))
            self.play(board.make_way(1.8))
            self.play(board.state("school", 270, "y = slope(a) thin x + b", 72))
            self.cue()
            self.play(board.state("line", 380, "y = slope({a}) thin x - {less}", 72))
            self.play(board.try_the_line("at_ball", 520, board.start[0]))
            self.cue()
            self.play(
                board.fade_in("plot.predicted", "plot.height", "plot.stride_is"), board.to(1.0, reach=0.0)
            )
            self.play(board.try_the_line("after_step", 720, board.values["to"]))
        with self.beat("tangent.predict", **board.values):
            self.play(board.clear_notes("panel.", "plot.height"), board.fade_out("plot.ground"))
            self.play(board.descend_the_stairs(2.6))
            self.cue()
            self.play(board.to(1.4, dropped=1.0))
            self.cue()
            self.play(board.state("fall", 380, "slope({predicted})"))
            self.play(board.state("product", 480, '"" = slope({steepness}) times ball({step})'))
            self.play(board.state("numbers", 580, '"" = slope({size}) times ball({length}) = slope({fall})'))
        with self.beat("tangent.gaps", **first):
            self.play(board.clear_notes("panel."), board.fade_in("plot.ground"))
            self.play(board.fade_in(*MISS), board.to(1.6, measured=0.5))
            self.cue()
            self.play(board.to(1.4, measured=1.0))
            self.play(board.state("true", 380, "curve({true_fall})"))
            self.play(board.state("less", 480, '"" = slope({predicted}) - {gap_name}'))
            self.play(board.state("numbers", 580, '"" = slope({fall}) - {gap} = curve({true})'))

    def explain_the_gap(self, board: TangentBoard) -> None:
        with self.beat("tangent.square"):
            self.title(TITLE, board.notation.definition)
            self.play(board.clear_notes("panel."), board.fade_out(*MISS))
            self.play(board.to(1.0, length=0.0))
            self.play(board.measure_the_side(), board.fade_in("square"))
            self.cue()
            self.play(board.fade_in("plot.true"), board.to(3.0, length=board.stride))
        with self.beat("tangent.strips", **board.values):
            self.play(board.clear_notes(), board.fade_out("plot.true"), board.to(0.8, strips=1.0))
            self.cue()
            self.play(board.to(2.4, apart=1.0))
            self.cue()
            self.play(board.sum_the_strips())
        with self.beat("tangent.corner"):
            self.play(board.fade_out("panel.strips"), board.to(1.2, corner=1.0))
            self.play(board.to(2.4, apart=0.0))
            self.cue()
            self.play(board.fade_in(*MISS), board.name_the_corner())
        with self.beat("tangent.halve"):
            self.play(board.fade_out("plot", "panel.corner"))
            self.play(board.to(1.0, moved=1.0))
            self.play(board.compare(0))
            for row in (1, 2):
                self.play(board.to(1.8, length=board.stride / 2**row))
                self.play(board.compare(row))
                self.cue()

    def try_another_curve(self, board: TangentBoard) -> None:
        with self.beat("tangent.hill"):
            self.play(board.fade_out("square"), board.clear_notes("table"))
            board.turn(length=board.stride)
            board.settle([board.fill_page(0)])
            self.play(board.fade_in("plot"))
            self.title(TITLE, Phrase("tangent.another"))
            self.play(board.narrow_the_valley(3.4))
            self.cue()
            self.play(board.fade_in("plot.higher"))
        with self.beat("tangent.shorten"):
            self.play(board.fade_out("plot.higher"), board.make_way(1.0))
            self.play(board.compare(0))
            for row in (1, 2):
                self.play(board.shorten(board.stride / 10**row, 3.0))
                self.play(board.compare(row))
                self.cue()

    def descend_to_a_stop(self, board: TangentBoard) -> None:
        marks = "plot.tangent", "plot.stride_is", "plot.predicted", *MISS
        with self.beat("tangent.stop", tolerance=TOLERANCE):
            self.play(board.fade_out("plot"), board.clear_notes("table"))
            self.title(TITLE, board.notation.definition, rate_of(board.run))
            board.hide(*marks)
            board.turn(hill=0.0, slope=1.0, length=board.stride, plot=board.valley)
            self.play(board.fade_in("plot"), board.tabulate(0))
            for row in (1, 2):
                self.play(board.hop(1.2))
                self.play(board.tabulate(row))
            self.cue()
            self.cue()
            self.play(board.state_the_rule(TOLERANCE))
            self.play(board.step_to(board.last - 1, 3.2))
            self.play(board.tabulate(3), board.hop(0.6))
            self.play(board.tabulate(4))
        with self.beat("tangent.summary"):
            self.play(board.fade_out("plot"), board.clear_notes("table", "panel."))
            self.title(TITLE, board.notation.definition)
            board.turn(step=0.0, slope=0.0, moved=0.0, plot=board.window_for(board.stride))
            board.settle([board.make_room_above(), board.fade_in(*marks)])
            self.play(board.fade_in("plot", "square"))
            self.play(board.shorten(board.stride / 2, 3.0))
            self.play(board.state_the_moral())
