from gd_core import descend
from gd_core.facts import trend
from gd_core.frames.text import Maths, Phrase, Term
from gd_scenes.pictures.taylor import Expansion, TaylorBoard
from gd_video import LectureScene
from gd_video.picture import LEFT_PLOT, layout, write_below
from gd_video.stories import require, run_on

PLANE = "curve(L) approx s + slope(u) thin ball(Delta theta_1) + slope(v) thin ball(Delta theta_2)"
GRADIENT = "slope(nabla L) = slope((u, v)) = slope({g})"
RULE = "ball((Delta theta_1, Delta theta_2)) = -eta thin slope(nabla L)"
# Seconds in which to read a formula that ends a beat.
READING = 1.0


class Taylor(LectureScene):
    """Why the best small step goes against the gradient, and why a long one need not."""

    def construct(self) -> None:
        run = descend("L = θ₁² + 4θ₂²", start=(-2, 1), lr=0.05, steps=50)
        taylor = Expansion(run)
        u, v = taylor.gradient
        settles = trend(run.losses) == "down" and run.losses[-1] < run.losses[0] / 20
        require(self, taylor.is_bowl() and 0 < -u < v and settles and taylor.swings_away(), run)
        board = TaylorBoard(run)
        self.add(board)
        self.title("taylor.title", Phrase("taylor.parameters"), board.notation.definition)

        self.ask(board)
        self.predict(board)
        self.search_the_circle(board)
        self.grow_the_circle(board)
        with self.beat("taylor.moral"):
            self.play(board.fade_out("rim", "plot.probe", "plot.lowest", "plot.levels", "key", "spacing"))
            self.play(board.to(0.8, lr=run.lr))
            self.play(*board.close_on_steps())
            self.play(board.circle_every_step(), board.show_rate(), board.show_radius())
            self.play(board.state_rule(RULE), board.state_condition())
            run_on(self, board, seconds=5)

    def ask(self, board: TaylorBoard) -> None:
        board.settle(board.show_trial())
        with self.beat("taylor.question", at=board.taylor.centre, s=board.taylor.loss):
            self.play(board.to(3.2, turn=1.0))
            self.cue()
            self.play(board.to(1.6, turn=1.5), board.point_uphill())
        with self.beat("taylor.zoom"):
            self.play(board.fade_out("plot.probe", "plot.tried", "plot.uphill"), board.panel.clear())
            self.play(board.to(1.4, lr=board.tiny))
            self.play(board.close_in())

    def predict(self, board: TaylorBoard) -> None:
        u, v = board.taylor.gradient
        with self.beat("taylor.slope", u=u, move=board.level[0], fall=-u * board.level[0]):
            self.play(board.frame_circle())
            self.play(board.show_walk(), board.write_slope(0))
            self.play(board.to(2.4, legs=1.0))
            self.cue()
            self.play(board.write_change(0))
            self.wait(READING)
        with self.beat("taylor.both", v=v):
            self.play(board.panel.clear())
            self.play(board.write_slope(1), board.to(2.2, legs=2.0))
            self.play(board.write_change(1))
            self.wait(READING)
        with self.beat("taylor.add"):
            self.play(board.panel.clear(), board.to(0.6, legs=0.0))
            self.play(
                write_below(board, "name", Term("taylor.name")), write_below(board, "plane", PLANE, 670)
            )
            self.play(board.to(2.4, legs=2.0))
            self.cue()
            self.play(board.write_sum(), board.show_losses())
            self.wait(READING)
        with self.beat("taylor.level"):
            self.play(board.panel.clear("sum"))
            self.play(board.to(2.2, rise=1.0))
            self.play(board.write_sum(), board.name_contour())

    def search_the_circle(self, board: TaylorBoard) -> None:
        u, v = gradient = board.taylor.gradient
        with self.beat("taylor.quarter", times=-v / u):
            self.play(board.panel.clear(), board.fade_out("walk"))
            self.play(board.frame_circle(layout.PLOT, 0.8))
            self.play(board.write("ratio", Phrase("taylor.ratio", times=-v / u), colour="slope"))
            self.play(board.write("move", Phrase("taylor.along"), paragraph=True, colour="ball"))
            self.play(board.write("across", Phrase("taylor.across", times=-v / u), indent=30))
            self.cue()
            self.play(
                board.turn_a_quarter(), board.write("gradient", Maths(GRADIENT, g=gradient), paragraph=True)
            )
            self.play(board.write("up", Phrase("taylor.up", times=-v / u), indent=30))
        with self.beat("taylor.square"):
            self.play(board.fade_out("plot.quarter", "plot.legs"), board.show_gradient())
            self.play(board.mark_right_angle())
        with self.beat("taylor.shadow"):
            self.play(board.panel.clear(), *board.show_shadow())
            self.play(board.write("name", Phrase("taylor.approximation")), board.write("formula", PLANE))
            self.play(board.to(2.0, turn=board.turn_to(1, 0)), board.show_prediction())
            self.cue()
            self.play(board.show_fall())
            self.play(board.to(2.6, turn=board.turn_to(v, u)))
        with self.beat("taylor.opposite"):
            self.play(board.to(1.4, turn=0.42))
            self.play(board.settle_probe())
            self.wait(READING)
        with self.beat("taylor.rule"):
            self.play(board.fade_out("plot.shadow"), board.panel.clear())
            self.play(board.state_rule(RULE), board.show_rate())
            self.cue()
            self.play(board.show_radius())
            self.play(board.to(2.6, lr=0.4 * board.tiny))
            self.wait(READING)

    def grow_the_circle(self, board: TaylorBoard) -> None:
        """Test the prediction against the true loss, on a small circle and then on larger ones."""
        taylor = board.taylor
        with self.beat("taylor.check"):
            self.play(board.fade_out("rule", "rate", "radius", "plot.contour", "plot.square"))
            self.play(board.frame_circle(LEFT_PLOT), board.to(1.2, lr=board.tiny))
            self.play(*board.show_rim_chart())
            self.play(board.to(3.0, traced=1.0))
            self.cue()
            self.play(board.mark_lowest())
            self.wait(READING)
        with self.answer("taylor.away", angle=round(taylor.degrees_off(taylor.reaching_rate))):
            self.play(board.fade_out("plot.gradient", "plot.lowest", "rim.lowest", "key.lowest"))
            self.play(board.make_room_for(taylor.reaching_rate))
            self.play(board.to(2.4, lr=taylor.reaching_rate))
            self.play(board.mark_lowest())
