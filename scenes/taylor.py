from gd_core import descend
from gd_core.frames.text import Maths, Phrase
from gd_video import LectureScene
from gd_video.picture.lessons.taylor import TaylorBoard
from gd_video.stories.lessons.taylor import grow_the_circle, step_with_circles
from gd_video.stories.relief import open_in_relief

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
            self.play(
                board.write("u", Maths("slope(u) = partial L slash partial theta_1 = slope({u})", u=u), 2)
            )
            self.wait(0.6)
            self.play(board.write("line", SERIES, 3.4))
            self.wait(0.6)
            self.play(board.write("rest", REST, 4.4, indent=28))
            self.wait(0.6)
        with self.beat("taylor.cut"):
            self.play(board.fade_out("panel.rest"), board.write("line", CUT))
            self.play(board.narrow_slice())
        with self.beat("taylor.two"):
            self.play(board.fade_out("slice", "plot.cut"), board.write("line", CUT, 4.4, seconds=0.6))
            self.play(*board.name_partial(0, "u"))
            slope = Maths("slope(v) = partial L slash partial theta_2 = slope({v})", v=v)
            self.play(board.write("v", slope, 3), *board.name_partial(1, "v"))
            self.play(board.write("line", LINEAR), board.draw_tangent())

        with self.beat("taylor.zoom"):
            self.play(board.draw_circle(run.lr), board.clear_notes())
            self.play(board.zoom_in())
            label, tip = Phrase("taylor.direction"), board.slope_note(0)[1]
            self.play(board.note("gradient", label, tip, colour="slope", nudge=(70, -30)))
        with self.beat("taylor.probe"):
            self.play(board.fade_out("panel.point", "panel.loss", "panel.u", "panel.v"))
            self.play(board.write("line", LINEAR, 0, seconds=0.6))
            self.play(board.write("dot", DOT, 1, indent=28), board.write("disc", DISC, 2.3))
            self.play(board.show_probe(), board.show_arc(), board.show_rim_chart())
            self.play(board.sweep_probe())
        with self.answer("taylor.opposite"):
            self.play(board.settle_probe())
            self.play(board.fade_out("plot.arc"), board.mark_right_angle())
        with self.beat("taylor.rule"):
            self.play(board.fade_out("panel.line", "panel.dot", "panel.disc", "rim"))
            self.play(board.write("rule", RULE, 0))
            self.play(board.show_radius(1.1), board.clear_notes("plot.angle"))
            self.play(board.widen(board.stages[0].window, 1.4))
            self.play(board.set_rate(run.lr, 1))

        grow_the_circle(self, board)
        step_with_circles(self, board)
        with self.beat("taylor.moral"):
            self.play(*board.name_arrows())
