import numpy as np

from gd_core import descend
from gd_core.data import Dataset, Fit, mean_squared_error
from gd_core.facts import has_fitted, trend
from gd_core.frames.text import Maths, Term
from gd_scenes.pictures.regression import NUDGE, RegressionBoard, needs_bias
from gd_video import LectureScene
from gd_video.picture import RIGHT_PLOT, write_below
from gd_video.stories import require, run_on

THROUGH_ORIGIN = "hat(y) = w x"
MODEL = "hat(y) = w x + b"
BY_B = "ball(b) <- ball(b) - eta thin slope(partial L slash partial b)"
BY_W = "ball(w) <- ball(w) - eta thin slope(partial L slash partial w)"
GRADIENT = "slope(nabla L) = display(((partial L) / (partial b), (partial L) / (partial w)))"
SLOPES = '"" = slope({g})'
MOVE = "ball({move}) = -{lr} times slope({g})"
RULE = "ball((b, w)) <- ball((b, w)) - eta thin slope(nabla L)"
# Seconds in which to read what has just been written.
READING = 1.0
# A move along a slice that is large enough to see in the squares.
WALK = 0.8


class Regression(LectureScene):
    """Two parameters: the loss becomes a bowl, and the slopes of its two slices become the gradient."""

    def construct(self) -> None:
        data = Dataset(np.array([-2.0, -1, 1, 2, 3]), np.array([0.0, 3, 7, 8, 11]))
        run = descend(mean_squared_error(data), start=(3, 1), lr=0.1, steps=30)
        by_b, by_w = run.gradients[0]
        starts_too_low = run.points[0, 0] > 0 and by_w < by_b < 0
        descends = trend(run.losses[:2]) == "down" and has_fitted(run, data.least_squares)
        suits = needs_bias(data) and starts_too_low and descends
        require(self, suits, run, data=Fit(data))
        board = RegressionBoard(run, data)
        # Before the board is added, the heading has no formula.
        self.title("regression.title")
        self.add(board)

        self.add_the_bias(board)
        self.draw_the_bowl(board)
        self.slice_the_bowl(board)
        self.step(board)
        self.train(board)

    def add_the_bias(self, board: RegressionBoard) -> None:
        board.settle([write_below(board, "left", THROUGH_ORIGIN), board.show_gauge("w"), board.name_weight()])
        with self.beat("regression.origin"):
            self.play(board.to(1.6, by_w=1.0))
            self.cue()
            self.play(board.to(1.4, by_w=2.0))
            self.play(board.to(1.6, by_w=0.0))
        with self.beat("regression.bias"):
            self.play(write_below(board, "left", MODEL), board.show_gauge("b"))
            self.play(board.to(2.2, by_b=0.0), board.name_bias())
        with self.beat("regression.mean", loss=board.run.losses[0]):
            self.title("regression.title", Maths(MODEL))
            self.play(board.fade_out("data.weight", "data.bias", "panel.left"), board.close_in_on_rows())
            self.play(board.to(1.8, squares=1.0), board.fade_in("data.error"))
            self.play(board.fade_in("data.areas"), write_below(board, "left", board.mean_area()))
            self.play(board.show_gauge("L"))

    def draw_the_bowl(self, board: RegressionBoard) -> None:
        with self.beat("regression.plane"):
            self.play(board.fade_out("data.error", "data.areas", "panel.left"))
            self.play(board.make_way())
            self.play(board.fade_in("plot"))
            self.cue()
            self.play(board.to(1.3, by_b=3.0))
            self.play(board.to(1.3, by_w=0.8))
        with self.beat("regression.contour", loss=board.run.losses[0]):
            self.play(board.to(0.8, by_b=0.0, by_w=0.0), board.fade_out("plot.guides"))
            self.play(board.to(2.4, lap=0.5))
            self.cue()
            self.play(board.to(2.4, lap=1.0))
            self.play(board.name_contour(), board.fade_out("data.squares"), board.to(0.6, errors=0.0))
            self.play(write_below(board, "left", board.mean_area(alike=True)))
        with self.beat("regression.bowl"):
            self.play(board.fade_out("data.alike", "plot.alike", "panel.left"), board.clear_notes())
            self.play(
                board.fade_in("plot.ground", "plot.levels", "plot.minimum", "key", "data.squares"),
                board.to(0.6, errors=1.0),
            )
            self.play(board.to(1.6, inwards=board.inner))
            self.cue()
            board.settle([board.fade_in("bowl")])
            self.play(board.fade_out("plot"))
            self.play(board.to(2.4, raised=1.0))
            self.play(board.to(1.0, inwards=1.0))
            self.cue()
            self.play(board.to(1.0, inwards=0.0))

    def slice_the_bowl(self, board: RegressionBoard) -> None:
        by_b, by_w = board.run.gradients[0]
        with self.beat("regression.partial", slope=by_b):
            self.play(board.fade_out("data", "key", "bowl.ring", "bowl.numbers"))
            self.play(*board.open_slice(0))
            self.play(board.trace_slice(0))
            self.cue()
            self.play(board.slide_tangent(0))
            self.play(board.measure_slope(0), board.name_partial())
            self.wait(READING)
        with self.beat("regression.lifting", move=WALK):
            self.play(board.fade_out("bowl", "bowl.cut0", "bowl.curve0"))
            self.play(board.to(1.0, slice0_box=RIGHT_PLOT))
            self.play(board.show_rows())
            self.play(board.to(2.2, by_b=WALK))
            self.wait(READING)
        with self.beat("regression.other_slice", slope=by_w):
            self.play(board.to(0.6, by_b=0.0))
            self.play(board.fade_out("slice0", "data", "data.was"))
            self.play(board.fade_in("bowl"), board.face_weight())
            self.play(*board.open_slice(1))
            self.play(board.trace_slice(1))
            self.play(board.slide_tangent(1))
            self.play(board.measure_slope(1))
            self.wait(READING)
        with self.beat("regression.tilting", move=WALK):
            self.play(board.fade_out("bowl"))
            self.play(board.to(1.0, slice1_box=RIGHT_PLOT))
            self.play(board.show_rows())
            self.play(board.to(2.2, by_w=WALK))
            self.wait(READING)

    def step(self, board: RegressionBoard) -> None:
        run = board.run
        slopes, (lift, tilt) = run.gradients[0], run.points[1] - run.points[0]
        with self.beat("regression.nudge", nudge=NUDGE):
            self.play(board.to(0.6, by_w=0.0))
            self.play(board.fade_out("data", "data.was", "slice0.term"), board.panel.clear())
            self.play(board.pair_slices())
            self.play(board.frame_slices(NUDGE, close=True))
            self.cue()
            for axis in range(2):
                for move in board.nudge(axis):
                    self.play(move)
            self.wait(READING)
        with self.beat("regression.steps", lr=run.lr, lift=lift, tilt=tilt):
            self.play(
                board.fade_out("slice0.nudge", "slice1.nudge", "sums"), board.to(0.6, by_b=0.0, by_w=0.0)
            )
            self.play(board.frame_slices(tilt))
            self.title("regression.title", Maths(MODEL), Maths("eta = {lr}", lr=run.lr))
            self.play(write_below(board, "left", BY_B), write_below(board, "right", BY_W, RIGHT_PLOT.left))
            self.cue()
            self.play(board.stride(0), board.stride(1))
            self.wait(READING)
        with self.beat("regression.joined"):
            self.play(board.fade_out("slice0", "slice1"), board.panel.clear())
            self.play(board.enlarge_map())
            self.play(board.show_moves())
            self.play(board.join_moves())
            self.cue()
            self.play(board.work_out_step(Maths(MOVE, move=(lift, tilt), lr=run.lr, g=slopes)))
            self.wait(READING)
        with self.beat("regression.gradient"):
            self.play(board.fade_out("working", "plot.parts", "plot.slices"))
            self.play(board.write("term", Term("regression.gradient_name")))
            self.play(board.write("gradient", GRADIENT))
            self.play(board.write("slopes", Maths(SLOPES, g=slopes), indent=70))
            self.cue()
            self.play(board.draw_gradient())
            self.cue()
            self.play(board.state_rule(RULE))
            self.wait(READING)

    def train(self, board: RegressionBoard) -> None:
        run = board.run
        with self.beat("regression.fell", before=run.losses[0], after=run.losses[1]):
            self.play(board.fade_out("plot.gradient", "plot.step", "rule"), board.panel.clear())
            self.play(board.shrink_map(), board.fade_out("plot.best"))
            self.play(board.bring_back_rows(), board.state_rule(RULE, under_rows=True), board.point_at_best())
            self.play(board.hop(2.0), board.add_inner_contours())
            self.play(board.fade_in("panel.b", "panel.w", "panel.L", "plot.direct"))
            self.wait(READING)
        with self.beat("regression.closing"):
            self.play(board.point_uphill(), board.fade_out("plot.direct"))
            self.play(board.hop(1.6))
            self.cue()
            self.play(board.hop(1.2))
            self.play(board.fade_out("key", "plot.uphill"))
            run_on(self, board, seconds=3.0)
