from gd_core import descend
from gd_core.facts import parabola_of
from gd_core.frames.text import Phrase
from gd_scenes.pictures.tangent import BUMPY, CLOSE, MISS, WHOLE_PAGE, TangentBoard
from gd_video import LectureScene
from gd_video.picture import rate_of
from gd_video.stories import require

TITLE = "tangent.heading"
TOLERANCE = 0.1
MARKS = "plot.tangent", "plot.stride_is", "plot.predicted"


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
        self.descend_to_a_stop(board)
        self.try_another_curve(board)

    def predict(self, board: TangentBoard) -> None:
        first = board.forecast(board.stride)
        with self.beat("tangent.opening"):
            self.play(board.fade_out("plot.ground", seconds=1.4), board.fade_in("plot.slope_is"))
            self.cue()
            self.play(board.to(1.6, length=board.stride), board.work_out_the_step())
            self.cue()
            self.play(board.ask(1.4))
        with self.beat("tangent.line"):
            self.play(
                board.clear_notes("plot.stride_is", "plot.slope_is", "panel."), board.fade_in("plot.ground")
            )
            self.play(board.to(1.0, reach=1.0), board.fade_in("plot.named"))
            self.cue()
            self.play(board.look_closely(3.4))
            self.play(board.name_the_curve())
        with self.beat("tangent.equation", **board.values):
            self.play(board.clear_notes("plot.named"), board.fade_out("plot.ground"))
            self.play(board.make_way(1.8))
            self.play(board.state("line", 290, "y = slope(a) thin x + b"), board.fade_in("plot.slope_is"))
            ball = "{level} = slope({a}) times ball({at:()}) + b"
            self.play(board.introduce("at_ball", 410), board.state("ball", 485, ball))
            self.play(board.state("ours", 565, "b = {b}"))
            self.cue()
            self.play(board.fade_in("plot.predicted", "plot.stride_is"), board.to(1.0, reach=0.0))
            there = "y = slope({a}) times ball({to:()}) - {under} = {height}"
            self.play(board.introduce("after_step", 690), board.state("there", 765, there))
            self.play(board.mark_the_prediction())
        with self.beat("tangent.predict", **first, size=board.size):
            self.play(board.clear_notes("panel.", "plot.slope_is"))
            self.play(board.descend_the_stairs(2.6))
            self.cue()
            self.play(board.to(1.4, dropped=1.0))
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
            self.play(board.clear_notes("panel."))
            self.play(board.fade_out(*MISS), board.to(1.0, length=0.0))
            self.cue()
            self.play(board.measure_the_side(), board.fade_in("square"))
            self.cue()
            self.play(board.fade_in(*MISS), board.to(3.0, length=board.stride))
        with self.beat("tangent.strips", **board.values):
            self.play(board.clear_notes(), board.fade_out(*MISS), board.to(0.8, strips=1.0))
            self.cue()
            self.play(board.to(3.0, apart=1.0))
            self.cue()
            self.play(board.measure_the_strips())
        with self.beat("tangent.corner"):
            self.play(board.clear_notes("panel."), board.to(1.2, corner=1.0))
            self.play(board.to(3.0, apart=0.0))
            self.cue()
            corner = "{gap_name} = ball({length}) times ball({length}) = {gap}"
            self.play(board.fade_in(*MISS), board.state("corner", 280, corner))
        with self.beat("tangent.halve"):
            self.play(board.fade_out("plot", "panel.corner"))
            self.play(board.to(1.4, moved=1.0))
            for halvings in (1, 2):
                self.play(board.halve_a_copy(halvings, 3.0))
                self.cue()

    def descend_to_a_stop(self, board: TangentBoard) -> None:
        with self.beat("tangent.stop", tolerance=TOLERANCE):
            self.play(board.fade_out("square"))
            self.title(TITLE, board.notation.definition, rate_of(board.run))
            board.turn(plot_box=WHOLE_PAGE, slope=1.0)
            board.hide(*MARKS, *MISS)
            self.play(board.fade_in("plot", "plot.visited"), board.read_the_slope())
            self.play(board.step_to(3, 3.6))
            self.cue()
            self.play(board.step_to(board.last, 3.0))
            self.cue()
            self.play(board.state_the_rule(TOLERANCE))

    def try_another_curve(self, board: TangentBoard) -> None:
        with self.beat("tangent.hill"):
            self.play(board.fade_out("plot"), board.clear_notes("panel."))
            board.turn(step=0.0, slope=0.0)
            board.settle([board.fade_in(*MARKS, "plot.gap", "plot.former")])
            self.play(board.fade_in("plot"))
            self.title(TITLE, Phrase("tangent.another"))
            self.play(board.to(3.4, hill=1.0))
            self.cue()
            self.play(board.mark_the_landing())
        with self.beat("tangent.both"):
            self.play(board.clear_notes("plot.former"))
            self.play(board.make_way(1.2, CLOSE))
            self.play(board.fade_in("race", "across", "rate"))
            self.cue()
            self.play(board.to(3.0, traced=0.0))
        with self.beat("tangent.shorten"):
            self.play(board.to(2.6, length=board.stride / 2))
            self.play(board.to(1.2, plot=board.window_for(BUMPY * board.stride, CLOSE)))
            self.cue()
            self.play(board.fade_in("race.between"))
        with self.beat("tangent.any"):
            self.title(TITLE, Phrase("tangent.bumpy"))
            self.play(board.to(2.2, bumps=1.0))
            self.cue()
            self.play(board.magnify(1.0, board.stride / 20, 3.4))
        with self.beat("tangent.summary"):
            self.play(board.fade_out("race.between"), board.magnify(0.0, board.stride / 8, 2.6, 0.4))
            self.cue()
            self.play(board.shade_the_short_steps())
