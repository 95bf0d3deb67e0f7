from gd_core import descend
from gd_core.facts import trend
from gd_core.frames.text import Maths, Phrase, Term
from gd_scenes.pictures.taylor import Expansion, TaylorBoard
from gd_video import LectureScene
from gd_video.picture import LEFT_PLOT, layout
from gd_video.stories import require, run_on

CHANGE = "slope(u) thin ball(Delta theta_1) + slope(v) thin ball(Delta theta_2)"
PLANE = "curve(L) approx s + slope(u) thin ball(Delta theta_1) + slope(v) thin ball(Delta theta_2)"
GRADIENT = "slope(nabla L) = slope((u, v)) = slope({g})"
CANCELS = '"" = slope({u}) times ball({across}) + slope({v}) times ball({up}) = 0'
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
        require(self, taylor.is_bowl() and u < 0 < v and settles and taylor.swings_away(), run)
        board = TaylorBoard(run)
        self.add(board)
        self.title("taylor.title", Phrase("taylor.parameters"), board.notation.definition)

        self.ask(board)
        self.predict_on_the_plane(board)
        self.search_the_circle(board)
        self.grow_the_circle(board)
        with self.beat("taylor.moral"):
            self.play(board.fade_out("rim", "plot.probe", "plot.lowest", "plot.levels", "key", "spacing"))
            self.play(board.to(0.8, lr=run.lr))
            self.play(*board.close_on_steps())
            self.play(board.circle_every_step(), board.show_rate())
            self.play(board.state_rule(RULE), board.state_condition())
            run_on(self, board, seconds=5)
            self.cue()
            self.play(board.aim_at_minimum())

    def ask(self, board: TaylorBoard) -> None:
        board.settle(board.show_trial())
        with self.beat("taylor.question", at=board.taylor.centre, s=board.taylor.loss):
            self.play(board.to(1.6, turn=0.25))
            self.cue()
            self.play(board.to(2.4, turn=1.0))
            self.cue()
            self.play(board.to(1.6, turn=1.5), board.point_uphill())
        with self.beat("taylor.zoom"):
            self.play(board.fade_out("plot.probe", "plot.tried", "plot.uphill"), board.panel.clear())
            self.play(board.to(1.4, lr=board.tiny))
            self.play(board.close_in())

    def predict_on_the_plane(self, board: TaylorBoard) -> None:
        taylor = board.taylor
        (u, v), end = taylor.gradient, board.example
        with self.beat("taylor.plane", s=taylor.loss):
            self.play(board.show_plane())
            self.play(board.fade_out("plot", "spacing"))
            self.play(board.to(2.6, raised=1.0))
        with self.beat("taylor.slope", u=u):
            self.play(board.write("at", Maths("(theta_1, theta_2) = {at}", at=taylor.centre)))
            self.play(board.write_slope(0))
            self.cue()
            self.play(board.to(2.4, legs=1.0), board.write_change(0))
            self.wait(READING)
        with self.beat("taylor.both", v=v):
            self.play(board.write_slope(1))
            self.cue()
            self.play(board.to(2.4, legs=2.0), board.write_change(1))
            self.wait(READING)
        with self.beat("taylor.add", predicted=taylor.predicted(end), true=taylor.value(end)):
            self.play(board.panel.clear(), board.to(0.6, legs=0.0))
            self.play(board.write("name", Term("taylor.name"), colour="rim"), board.write("plane", PLANE))
            self.play(board.to(2.4, legs=2.0))
            self.cue()
            self.play(*board.show_losses())
            self.wait(READING)

    def search_the_circle(self, board: TaylorBoard) -> None:
        taylor = board.taylor
        (u, v), tiny = taylor.gradient, board.tiny
        with self.beat("taylor.quarter"):
            self.play(board.panel.clear(), board.to(1.0, raised=0.0, legs=0.0))
            self.play(board.fade_in("plot", "spacing"), board.fade_out("plane"))
            self.play(board.frame_circle(layout.PLOT, 0.8))
            self.play(board.draw_gradient(), board.write("gradient", Maths(GRADIENT, g=taylor.gradient)))
            self.cue()
            self.play(board.turn_a_quarter())
        with self.beat("taylor.level"):
            self.play(board.fade_out("plot.parts", "plot.quarter"), board.show_gradient())
            self.play(board.move_across())
            self.play(board.write("heading", Phrase("taylor.change"), paragraph=True, colour="rim"))
            self.play(board.write("change", CHANGE))
            self.play(board.write("sum", Maths(CANCELS, u=u, v=v, across=tiny * v, up=-tiny * u)))
            self.cue()
            self.play(board.name_contour())
            self.wait(READING)
        with self.beat("taylor.shadow", length=taylor.steepness):
            self.play(board.fade_out("plot.across"), board.panel.clear("sum"))
            self.play(*board.show_shadow())
            self.play(board.to(2.0, turn=0.68))
            self.cue()
            self.play(board.write("product", Phrase("taylor.product")), board.show_change())
            self.play(board.to(2.6, turn=0.6))
            self.wait(READING)
        with self.beat("taylor.opposite"):
            self.play(board.to(1.4, turn=0.42))
            self.play(board.settle_probe())
            self.wait(READING)
        with self.beat("taylor.rule"):
            self.play(board.fade_out("plot.shadow"), board.panel.clear())
            self.play(board.state_rule(RULE), board.show_rate())
            self.cue()
            self.play(board.show_radius())
            self.play(board.to(2.6, lr=tiny / 2))
            self.wait(READING)

    def grow_the_circle(self, board: TaylorBoard) -> None:
        """Test the prediction against the true loss, on a small circle and then on larger ones."""
        taylor = board.taylor
        with self.beat("taylor.check"):
            self.play(board.fade_out("rule", "rate", "radius", "plot.contour"))
            self.play(board.frame_circle(LEFT_PLOT), board.to(1.2, lr=board.tiny))
            self.play(*board.show_rim_chart())
            self.play(board.to(3.0, traced=1.0))
            self.cue()
            self.play(board.mark_lowest())
        with self.beat("taylor.larger"):
            self.play(board.fade_out("plot.gradient", "plot.lowest", "rim.lowest", "key.lowest", "rim.true"))
            self.play(board.make_room_for(taylor.reaching_rate))
            self.play(board.to(2.4, lr=taylor.reaching_rate))
        angle, opening = (round(taylor.degrees_off(lr)) for lr in (taylor.reaching_rate, board.opening))
        with self.answer("taylor.away", angle=angle, opening=opening):
            board.turn(traced=0.0)
            self.play(board.fade_in("rim.true"), board.to(3.0, traced=1.0))
            self.play(board.mark_lowest())
