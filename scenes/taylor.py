import numpy as np

from gd_core import descend
from gd_core.facts import trend
from gd_core.frames.text import Maths
from gd_video import LectureScene
from gd_video.stories.running import run_on
from gd_video.views.taylor import TaylorBoard

LINEAR = "curve(L) approx s + slope(u) (theta_1 - a) + slope(v) (theta_2 - b)"


class Taylor(LectureScene):
    """Gradient descent derived from Taylor's expansion inside a small red circle."""

    def construct(self) -> None:
        run = descend("L = θ₁² + 4θ₂²", start=(-2, 1), lr=0.05, steps=5)
        board = TaylorBoard(run)
        taylor = board.taylor
        self.add(board)
        self.title("taylor.title", board.notation.definition)

        board.settle([board.write("point", Maths("ball((a, b)) = {at}", at=taylor.centre), 0)])
        board.settle([board.write("loss", Maths("s = curve(L(a, b)) = {s}", s=taylor.loss), 1)])
        board.settle([board.note("point", Maths("(a, b)"), taylor.centre, colour="ball", nudge=(0, 50))])
        with self.beat("taylor.question", at=taylor.centre, s=taylor.loss):
            pass

        with self.beat("taylor.series"):
            self.play(board.show_slice(), board.write("line", "curve(h(x)) = h(a) + dots.c", 2.5))
            self.play(
                board.write("line", "curve(h(x)) = h(a) + slope(h'(a)) (x - a)"),
                board.write("rest", '"" + dots.c', 3.7, indent=95),
            )
            self.play(board.write("rest", "\"\" + tall(1, 2) h''(a) (x - a)^2 + dots.c", indent=95))
        with self.beat("taylor.cut"):
            self.play(
                board.fade_out("panel.rest"),
                board.write("line", "curve(h(x)) approx h(a) + slope(h'(a)) (x - a)"),
            )
            self.play(board.narrow_slice())
        with self.beat("taylor.two"):
            self.play(board.fade_out("slice", "plot.cut"), board.write("line", LINEAR))
            gradient = Maths("slope((u, v)) = nabla L(a, b) = slope({g})", g=taylor.gradient)
            self.play(board.draw_tangent(), board.write("gradient", gradient, 3.6))

        with self.beat("taylor.zoom"):
            self.play(board.draw_circle(run.lr), board.clear_notes())
            self.play(board.zoom_in())
            self.play(board.note("gradient", Maths("(u, v)"), board.slope_note(0)[1], colour="slope"))
        with self.beat("taylor.probe"):
            self.play(board.fade_out("panel.point", "panel.loss", "panel.gradient"))
            self.play(board.write("line", LINEAR, 0))
            self.play(
                board.write(
                    "dot", '"" = s + slope((u, v)) dot ball((theta_1 - a, theta_2 - b))', 1, indent=28
                ),
                board.write("disc", "rim((theta_1 - a)^2 + (theta_2 - b)^2 <= r^2)", 2.3),
                board.show_probe(),
                board.show_rim_chart(),
            )
            self.play(board.sweep_probe())
        with self.answer("taylor.opposite"):
            self.play(board.settle_probe())
            self.play(board.mark_right_angle())
        with self.beat("taylor.rule"):
            self.play(board.fade_out("panel.line", "panel.dot", "panel.disc", "rim"))
            self.play(board.write("rule", "ball(theta) = ball((a, b)) - eta slope((u, v))", 0))
            self.play(board.show_radius(1.1))

        even, best = taylor.break_even, taylor.best_rate
        too_far = float(f"{1.2 * (even or run.lr):.2g}")
        with self.beat(
            "taylor.promise", lr=run.lr, promise=taylor.promised_loss(run.lr), true=taylor.true_loss(run.lr)
        ):
            self.play(board.clear_notes("plot.angle"))
            self.play(board.set_rate(run.lr, 2), board.show_promise_chart(max(too_far, 2 * run.lr)))
        with self.beat("taylor.double", radius=taylor.radius(run.lr), doubled=taylor.radius(2 * run.lr)):
            self.play(board.set_rate(2 * run.lr))
        if even and best:
            with self.beat("taylor.best", lr=best):
                self.play(board.set_rate(best, 1.8))
            with self.beat("taylor.even", lr=even):
                self.play(board.set_rate(even))
            with self.beat(
                "taylor.broken", promise=taylor.promised_loss(too_far), true=taylor.true_loss(too_far)
            ):
                self.play(board.set_rate(too_far, 1))

        shrinking = trend(np.hypot(*run.gradients.T)) == "down"
        with self.beat("taylor.shrinking" if shrinking else "taylor.steps", lr=run.lr):
            self.play(board.set_rate(run.lr), board.fade_out("promise", "panel.promise"))
            board.circle_every_step()
            self.play(board.fade_out("plot.probe"), board.show_chart())
            run_on(self, board)
