from gd_core import descend
from gd_core.data import Fit, mean_squared_error, noisy_line
from gd_core.facts import has_fitted, trend
from gd_core.frames.text import Maths
from gd_scenes.pictures.regression import RegressionBoard, needs_bias
from gd_video import LectureScene
from gd_video.picture import RIGHT_PLOT, WIDE_PLOT, write_below
from gd_video.stories import require, run_on

THROUGH_ORIGIN = "hat(y) = w x"
MODEL = "hat(y) = w x + b"
ERROR = "(hat(y)_i - y_i)"
LOSS = f"curve(L) = display(1/n sum_i) {ERROR}^2"
BY_B = f"slope(display((partial L) / (partial b))) = display(1/n sum_i) 2 {ERROR}"
BY_W = f"slope(display((partial L) / (partial w))) = display(1/n sum_i) 2 {ERROR} thin x_i"
GRADIENT = "slope(nabla L) = display(((partial L) / (partial b), (partial L) / (partial w)))"
RESULT = " = slope({g:3})"
RULE = "ball((b, w)) <- ball((b, w)) - eta thin slope(nabla L)"
# Seconds in which to read a formula that ends a beat.
READING = 1.6


class Regression(LectureScene):
    """Two parameters: the loss becomes a map of contours, and its two slopes become the gradient."""

    def construct(self) -> None:
        data = noisy_line(6, b=3, w=2, noise=0.8, span=(-2.1, 2.7), seed=5)
        run = descend(mean_squared_error(data), start=(1.5, 1), lr=0.15, steps=15)
        starts_too_low = run.points[0, 0] > 0 and (run.gradients[0] < 0).all()
        descends = trend(run.losses[:2]) == "down" and has_fitted(run, data.least_squares)
        require(self, needs_bias(data) and starts_too_low and descends, run, data=Fit(data))
        board = RegressionBoard(run, data)
        self.add(board)

        self.add_the_bias(board)
        self.draw_the_map(board)
        self.slice_the_loss(board)
        self.read_the_errors(board)
        self.train(board)

    def add_the_bias(self, board: RegressionBoard) -> None:
        self.title("regression.title", Maths(THROUGH_ORIGIN))
        board.settle([write_below(board, "left", THROUGH_ORIGIN), board.show_gauge("w"), board.name_weight()])
        with self.beat("regression.origin"):
            self.cue()
            self.play(board.to(1.8, by_w=1.6))
            self.cue()
            self.play(board.to(1.8, by_w=0.0))
        with self.beat("regression.bias"):
            self.title("regression.title", Maths(MODEL))
            self.play(write_below(board, "left", MODEL), board.show_gauge("b"), board.name_bias())
            self.play(board.to(2.2, by_b=0.0))
        with self.beat("regression.mean", loss=board.run.losses[0]):
            self.play(board.fade_out("data.weight", "data.bias"), board.to(1.0, data=board.close_window))
            self.play(board.fade_in("data.error"), write_below(board, "left", ERROR))
            self.play(board.to(1.6, squares=1.0), write_below(board, "left", ERROR + "^2"))
            self.cue()
            self.play(write_below(board, "left", LOSS), board.show_gauge("L"))
            self.wait(READING)

    def draw_the_map(self, board: RegressionBoard) -> None:
        with self.beat("regression.plane"):
            self.play(board.fade_out("data.error"), board.make_way(board.roomy_window))
            self.play(board.fade_in("plot"))
            self.cue()
            self.play(board.to(1.4, by_b=1.5))
            self.cue()
            self.play(board.to(1.4, by_w=2.0))
        with self.beat("regression.contour", loss=board.run.losses[0]):
            self.play(board.to(0.8, by_b=0.0, by_w=0.0), board.fade_out("plot.guides"))
            self.play(board.to(2.2, lap=0.4))
            self.cue()
            self.play(board.to(2.6, lap=1.0))
            self.cue()
            self.play(board.name_contour())
        with self.beat("regression.map"):
            self.play(board.fade_out("data.alike", "plot.alike"), board.clear_notes())
            self.play(board.to(1.6, inwards=0.65))
            self.cue()
            self.play(board.fade_in("plot.ground", "plot.levels", "plot.minimum"), board.to(1.6, inwards=0.0))

    def slice_the_loss(self, board: RegressionBoard) -> None:
        gradient = board.run.gradients[0]
        with self.beat("regression.slice"):
            self.play(board.fade_out("data", "panel.left", "plot.ring"))
            self.play(*board.open_slice(0))
            self.cue()
            self.play(board.trace_slice(0))
        with self.beat("regression.partial", slope=gradient[0]):
            self.play(board.slide_tangent(0, 3.2))
            self.play(board.measure_slope(0))
            self.wait(READING)
        with self.beat("regression.other_slice", slope=gradient[1]):
            self.play(board.fade_out("slice0", "plot.cut0"))
            self.play(*board.open_slice(1))
            self.play(board.trace_slice(1))
            self.cue()
            self.play(board.slide_tangent(1, 1.6))
            self.play(board.measure_slope(1))
        with self.beat("regression.gradient"):
            self.play(board.fade_out("plot.cut1", "plot.levels"), *board.stack_slices())
            self.play(board.fade_in("slice0"), board.to(2.4, parts=1.0))
            self.cue()
            formula = write_below(board, "left", Maths(GRADIENT + RESULT, g=gradient))
            self.play(board.to(1.8, arrow=1.0), formula)
            self.cue()
            self.play(board.fade_in("plot.ring", "plot.angle"))
            self.wait(READING)

    def read_the_errors(self, board: RegressionBoard) -> None:
        by_b, by_w = board.run.gradients[0]
        with self.beat("regression.strips", slope=by_b):
            self.play(board.fade_out("slice0", "slice1", "plot"), board.panel.clear())
            board.turn(data_box=WIDE_PLOT, data=board.close_window)
            self.play(board.fade_in("data", "data.strips", "data.error"))
            self.cue()
            self.play(board.to(3.0, by_b=0.35), board.fade_in("data.first"))
            self.cue()
            self.play(write_below(board, "left", Maths(BY_B + RESULT, g=by_b)))
            self.wait(READING)
        with self.beat("regression.by_w"):
            self.play(board.to(0.8, by_b=0.0))
            self.play(board.to(3.0, by_w=0.25))
            self.cue()
            self.play(write_below(board, "right", Maths(BY_W + RESULT, g=by_w), RIGHT_PLOT.left))
            self.wait(READING)

    def train(self, board: RegressionBoard) -> None:
        run = board.run
        with self.beat("regression.predict", lr=run.lr):
            self.play(board.to(0.6, by_w=0.0), board.panel.clear())
            board.hide("plot.parts", "plot.angle")
            self.play(board.fade_out("data.strips", "data.error"), board.make_way(board.usual_window))
            shown = board.fade_in("plot", "plot.trail0", "panel.b", "panel.w", "panel.L")
            self.play(shown, write_below(board, "left", RULE))
            self.cue()
            self.play(board.reverse_gradient())
            self.play(board.name_step())
        with self.answer("regression.down", before=run.losses[0], after=run.losses[1]):
            self.play(board.fade_out("plot.gradient", "plot.ring"), board.clear_notes())
            self.play(board.widen(board.stages[0].window), board.fade_in("plot.levels", seconds=1.2))
            self.play(board.hop(2.0), board.fade_out("plot.reversed", seconds=1.6))
        with self.beat("regression.closing", steps=run.steps):
            run_on(self, board, seconds=5)
