import numpy as np

from gd_core import descend
from gd_core.facts import trend
from gd_core.frames.text import Maths, Phrase
from gd_scenes.pictures.taylor import TaylorBoard
from gd_video import LectureScene
from gd_video.stories import open_in_relief, run_on

SERIES = "curve(L) = s + slope(u) (theta_1 - a)"
REST = "\"\" + 1/2 (theta_1 - a)^2 L'' + dots.c"
CUT = "curve(L) approx s + slope(u) (theta_1 - a)"
LINEAR = CUT + " + slope(v) (theta_2 - b)"
DOT = '"" = s + slope((u, v)) dot ball((theta_1 - a, theta_2 - b))'
DISC = "rim((theta_1 - a)^2 + (theta_2 - b)^2 <= r^2)"
RULE = "ball(theta) = ball((a, b)) - eta slope((u, v))"


class Taylor(LectureScene):
    """Gradient descent derived from Taylor's expansion inside a small red circle."""

    def construct(self) -> None:
        run = descend("L = θ₁² + 4θ₂²", start=(-2, 1), lr=0.05, steps=5)
        board = TaylorBoard(run)
        at, s, (u, v) = board.taylor.centre, board.taylor.loss, board.taylor.gradient
        question = Phrase("taylor.question", at=at, s=s)
        given = {"point": Maths("ball((a, b)) = {at}", at=at), "loss": Maths("s = curve(L(a, b)) = {s}", s=s)}
        open_in_relief(self, board, "taylor.title", question, board.notation.definition, given=given)

        with self.beat("taylor.series"):
            self.play(
                board.note("point", Maths("(a, b)"), at, colour="ball", nudge=(0, 50)), board.show_slice()
            )
            self.wait(0.6)
            self.play(board.write("u", Maths("slope(u) = partial L slash partial theta_1 = slope({u})", u=u)))
            self.wait(0.6)
            self.play(board.write("line", SERIES, paragraph=True))
            self.wait(0.6)
            self.play(board.write("rest", REST, indent=28))
            self.wait(0.6)
        with self.beat("taylor.cut"):
            self.play(board.panel.clear("rest"), board.write("line", CUT))
            self.play(board.narrow_slice())
        with self.beat("taylor.two"):
            self.play(board.fade_out("slice", "plot.cut", seconds=0.6))
            self.play(*board.name_partial(0, "u"))
            slope = Maths("slope(v) = partial L slash partial theta_2 = slope({v})", v=v)
            self.play(board.write("v", slope, before="line"), *board.name_partial(1, "v"))
            self.play(board.write("line", LINEAR), board.draw_tangent())

        with self.beat("taylor.zoom"):
            self.play(board.draw_circle(run.lr), board.clear_notes())
            self.play(board.zoom_in())
            label, tip = Phrase("taylor.direction"), board.slope_note(0)[1]
            self.play(board.note("gradient", label, tip, colour="slope", nudge=(70, -30)))
        with self.beat("taylor.probe"):
            self.play(board.panel.clear("point", "loss", "u", "v"))
            self.play(board.write("line", LINEAR, seconds=0.6))
            self.play(board.write("dot", DOT, indent=28), board.write("disc", DISC, paragraph=True))
            self.play(board.show_probe(), board.show_arc(), board.show_rim_chart())
            self.play(board.sweep_probe())
        with self.answer("taylor.opposite"):
            self.play(board.settle_probe())
            self.play(board.fade_out("plot.arc"), board.mark_right_angle())
        with self.beat("taylor.rule"):
            self.play(board.panel.clear(), board.fade_out("rim"))
            self.play(board.write("rule", RULE))
            self.play(board.show_radius(), board.clear_notes("plot.angle"))
            self.play(board.widen(board.stages[0].window, 1.4))
            self.play(board.set_rate(run.lr, 1))

        self.grow_the_circle(board)
        self.step_with_circles(board)
        with self.beat("taylor.moral"):
            self.play(*board.name_arrows())

    def grow_the_circle(self, board: TaylorBoard) -> None:
        """Raise η beside the predicted and true losses, until the step makes things worse."""
        taylor, lr = board.taylor, board.run.lr
        even, best = taylor.break_even, taylor.best_rate
        too_far = float(f"{1.2 * (even or lr):.2g}")
        with self.beat("taylor.promise", lr=lr, promise=taylor.promised_loss(lr), true=taylor.true_loss(lr)):
            chart = board.show_promise_chart(max(too_far, 2 * lr))
            self.play(board.clear_notes("plot.angle"), board.set_rate(lr, 0.4), *chart)
        with self.beat("taylor.double", radius=taylor.radius(lr), doubled=taylor.radius(2 * lr)):
            self.play(board.set_rate(2 * lr))
        if not (even and best):
            return
        with self.beat("taylor.best", lr=best):
            self.play(board.set_rate(best))
        with self.beat("taylor.even", lr=even):
            self.play(board.set_rate(even))
        with self.beat(
            "taylor.broken", promise=taylor.promised_loss(too_far), true=taylor.true_loss(too_far)
        ):
            self.play(board.set_rate(too_far, 1))

    def step_with_circles(self, board: TaylorBoard) -> None:
        run = board.run
        shrinking = trend(np.hypot(*run.gradients.T)) == "down"
        with self.beat("taylor.shrinking" if shrinking else "taylor.steps", lr=run.lr):
            self.play(board.close_on_steps(), board.fade_out(*board.showing("promise", "panel.promise")))
            board.circle_every_step()
            self.play(board.fade_out("plot.probe"), board.show_chart())
            run_on(self, board, seconds=2.8)
