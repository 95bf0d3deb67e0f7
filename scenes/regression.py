from gd_core import descend
from gd_core.data import mean_squared_error, noisy_line
from gd_core.facts import change, has_fitted
from gd_core.frames.text import Maths
from gd_scenes.pictures.regression import RegressionBoard
from gd_video import LectureScene
from gd_video.stories import ending, make_room, run_on, show_best

ERROR = "ball(b + w x_i) - y_i"
LOSS = f"curve(L) = display(1/n sum_i) ({ERROR})^2"
BY_B = f"slope(display((partial L) / (partial b))) = display(1/n sum_i) 2 ({ERROR})"
BY_W = f"slope(display((partial L) / (partial w))) = display(1/n sum_i) 2 ({ERROR}) thin x_i"
GRADIENT = "slope(nabla L) = display(((partial L) / (partial b), (partial L) / (partial w)))"
RESULT = " = slope({g:3})"
RULE = "ball((b, w)) <- ball((b, w)) - eta thin slope(nabla L)"
STEP = "ball({at}) - {lr} dot slope({g:3})"
LANDING = " approx ball({next:3})"


class Regression(LectureScene):
    """Fitting a line is descent on the mean area of its errors' squares."""

    def construct(self) -> None:
        data = noisy_line(6, b=3, w=2, noise=0.8, span=(-2.1, 2.7), seed=5)
        run = descend(mean_squared_error(data), start=(1.5, 1), lr=0.12, steps=20)
        board = RegressionBoard(run, data)
        self.add(board)
        self.title("regression.title", Maths("y = b + w x"))
        below = board.sums
        start, gradient = run.points[0], run.gradients[0]

        board.settle([board.write("line", Maths("ball((b, w)) = {at}", at=start))])
        self.say("regression.question", rows=len(data))
        with self.beat("regression.errors"):
            self.play(board.to(1.2, errors=1.0), board.write("loss", ERROR, paragraph=True))
        with self.beat("regression.squares"):
            self.play(board.to(1.6, squares=1.0), board.write("loss", f"({ERROR})^2"))
        with self.beat("regression.mean", loss=run.losses[0]):
            self.play(board.write("loss", LOSS))

        with self.beat("regression.plane"):
            self.play(board.panel.clear("line"), board.make_way())
            self.play(below.write("loss", LOSS), run_time=0.6)
            self.play(board.fade_in("plot"), board.show_live_loss())
        with self.beat("regression.lift"):
            self.play(board.sway(0))
        with self.beat("regression.tilt"):
            self.play(board.sway(1))

        with self.beat("regression.by_b"):
            self.play(board.fade_out("live"))
            self.play(below.write("loss", BY_B))
            self.play(below.write("loss", Maths(BY_B + RESULT, g=gradient[0])), board.show_partial(0))
        with self.beat("regression.by_w"):
            self.play(below.write("by_w", BY_W, source="loss"))
            self.play(below.write("by_w", Maths(BY_W + RESULT, g=gradient[1])), board.show_partial(1))
        with self.beat("regression.gradient"):
            self.play(board.draw_tangent(), below.clear())
            self.play(below.write("gradient", Maths(GRADIENT + RESULT, g=gradient)))
        with self.beat("regression.predict", lr=run.lr):
            self.play(board.clear_notes("panel.gradient"))
            self.play(below.write("gradient", RULE))
            self.wait(1.0)
            numbers = {"at": start, "lr": run.lr, "g": gradient, "next": start - run.lr * gradient}
            self.play(below.write("rule", Maths(STEP, **numbers)))
            self.play(below.write("rule", Maths(STEP + LANDING, **numbers)), board.show_stride())
            self.wait(1.0)

        before, after = run.losses[[0, min(1, run.steps)]]
        with self.answer(f"regression.{change(before, after)}", before=before, after=after):
            self.play(below.clear())
            self.play(board.fade_in("readouts"), board.show_loss())
            make_room(self, board, 1)
            self.play(board.hop(2.0))
        with self.beat("fit.run", last=run.steps):
            run_on(self, board, seconds=5)
        with self.beat("regression.closing" if has_fitted(run, data.least_squares) else ending(board)):
            show_best(self, board)
