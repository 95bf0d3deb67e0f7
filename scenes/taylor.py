from gd_core import descend
from gd_core.facts import trend
from gd_core.frames.text import Maths, Phrase
from gd_scenes.pictures.taylor import BESIDE_RAMP, Expansion, TaylorBoard
from gd_video import LectureScene
from gd_video.picture import layout
from gd_video.stories import require, run_on

PLANE = "curve(L) approx {now} + slope(u) thin ball(Delta theta_1) + slope(v) thin ball(Delta theta_2)"
GRADIENT = "slope((u, v)) = slope({g})"
LEVEL = "ball((v, -u)) = ball({move})"
CANCEL = "slope({u}) times ball({v}) + slope({v}) times ball({up}) = 0"
RULE = "ball((Delta theta_1, Delta theta_2)) = -eta thin slope(nabla L)"
# Seconds in which to read a formula that ends a beat.
READING = 1.4
MAP = "plot.ground", "plot.levels"


class Taylor(LectureScene):
    """Why the best small step goes against the gradient, and why a long one need not."""

    def construct(self) -> None:
        run = descend("L = θ₁² + 4θ₂² + 2", start=(-2, 1), lr=0.05, steps=50)
        taylor = Expansion(run)
        u, v = taylor.gradient
        settles = trend(run.losses) == "down" and abs(run.gradients[-1]).max() < v / 20
        require(self, taylor.is_bowl() and 0 < -u < v and settles and taylor.swings_away(), run)
        board = TaylorBoard(run)
        self.add(board)
        self.title("taylor.title", Phrase("taylor.parameters"), board.notation.definition)

        self.ask(board)
        self.predict(board)
        self.find_the_right_angle(board)
        self.search_the_circle(board)
        self.grow_the_circle(board)
        with self.beat("taylor.moral"):
            self.play(board.close_on_steps(), board.to(2.4, lr=run.lr))
            self.cue()
            self.play(board.fade_out("bars", "plot.probe", "plot.lowest"))
            self.play(board.circle_every_step(), board.point_uphill(run.lr))
            self.play(board.state_rule(RULE), board.state_condition(), board.fade_in("radius"))
            run_on(self, board, seconds=4)

    def ask(self, board: TaylorBoard) -> None:
        board.settle(board.show_trial())
        with self.beat("taylor.question", at=board.taylor.centre, s=board.taylor.loss):
            self.play(board.to(3.2, turn=1.5))
            self.cue()
            self.play(board.point_uphill(board.run.lr))
        with self.beat("taylor.zoom"):
            self.play(board.fade_out("plot.probe", "plot.tried", "plot.gradient"), board.panel.clear())
            self.play(board.frame_circle(BESIDE_RAMP, board.taylor.reaching_rate))
            self.play(board.fade_in("ramp"), board.leave_ring("plot.first", board.run.lr))
            self.cue()
            self.play(board.frame_circle(BESIDE_RAMP, seconds=3.6), board.to(2.4, lr=board.tiny))

    def predict(self, board: TaylorBoard) -> None:
        (u, v), (across, up) = board.taylor.gradient, board.read().move
        with self.beat("taylor.slope", u=u, move=across, fall=-u * across):
            self.play(board.fade_out("plot.circle", "ramp.circle", "plot.first"))
            self.play(board.frame_stairs(), board.write_slope(0))
            self.cue()
            self.play(board.to(2.2, legs=1.0))
            self.play(board.write_change(0))
            self.wait(READING)
        with self.beat("taylor.both", v=v, move=-up, fall=-v * up):
            self.play(board.panel.clear())
            self.play(board.write_slope(1))
            self.cue()
            self.play(board.to(2.2, legs=2.0))
            self.play(board.write_change(1))
            self.wait(READING)
        with self.beat("taylor.add"):
            self.play(board.panel.clear(), board.to(0.6, legs=0.0))
            self.play(board.name_plane(PLANE), board.to(2.2, legs=2.0))
            self.cue()
            self.play(board.show_losses())
            self.wait(READING)
        with self.beat("taylor.level"):
            self.play(board.fade_out("losses", "formula"), board.to(2.4, rise=1.0))
            self.play(board.write_balance())
            self.cue()
            self.play(*board.name_contour())

    def find_the_right_angle(self, board: TaylorBoard) -> None:
        u, v = board.taylor.gradient
        with self.beat("taylor.swap", across=v, up=-u):
            self.play(board.fade_out("ramp", "plot.legs"), board.fade_in("plot.level"), board.panel.clear())
            self.play(board.frame_triangles(), board.fade_out(*MAP, "plot.axes"))
            self.play(board.fade_in("plot.grid", "plot.counts"))
            self.cue()
            self.play(board.note_down(0, Phrase("taylor.slopes"), Maths(GRADIENT, g=(u, v)), "slope"))
            self.play(board.note_down(1, Phrase("taylor.along"), Maths(LEVEL, move=(v, -u)), "ball"))
            self.cue()
            self.play(board.note_down(2, Phrase("taylor.change"), Maths(CANCEL, u=u, v=v, up=-u), "ink"))
            self.wait(READING)
        with self.beat("taylor.quarter"):
            self.play(board.fade_out("working.row2"))
            self.play(board.to(1.8, built=1.0))
            self.cue()
            self.play(board.to(2.6, quarter=1.0))
            self.play(board.fade_in("plot.square"))
            self.wait(READING)

    def search_the_circle(self, board: TaylorBoard) -> None:
        with self.beat("taylor.shadow"):
            self.play(board.fade_out("plot.level", "plot.counts", "plot.parts", "plot.grid", "working"))
            self.play(board.frame_shadow(), board.fade_in("plot.flat", "plot.circle", "plot.axes"))
            board.turn(turn=board.turn_across(3))
            self.play(board.fade_in("plot.probe"))
            self.play(board.point_uphill(board.tiny))
            self.play(board.split_move())
            self.cue()
            self.play(board.show_fall())
            self.wait(READING)
        with self.beat("taylor.opposite"):
            self.play(board.fade_out("plot.names"), board.to(1.2, turn=0.74))
            self.play(board.to(2.4, turn=0.4))
            self.cue()
            self.play(board.settle_probe())
        with self.beat("taylor.rule"):
            self.play(board.fade_out("plot.shadow", "fall"))
            self.play(board.state_rule(RULE))
            self.cue()
            self.play(board.show_radius(), board.fade_out("plot.contour", "plot.square", "plot.gradient"))
            self.cue()
            self.play(
                board.fade_out("plot.flat"), board.fade_in(*MAP), board.leave_ring("plot.was", board.tiny)
            )
            self.play(board.frame_circle(layout.PLOT, 1.02 * board.run.lr, 1.6))
            self.play(board.to(1.8, lr=board.run.lr))

    def grow_the_circle(self, board: TaylorBoard) -> None:
        """Test the step against the best one, on the run's own circle and then on a large one."""
        taylor, lr = board.taylor, board.run.lr
        with self.beat("taylor.check", share=round(100 * taylor.share_of_best(lr))):
            self.play(board.fade_out("rule", "radius", "plot.was"))
            self.play(board.show_bars())
            self.cue()
            self.play(*board.search_rim(2.8))
            self.play(board.fade_in("bars.best"))
            self.wait(READING)
        with self.beat("taylor.away", angle=round(taylor.degrees_off(taylor.reaching_rate))):
            self.play(board.frame_circle(layout.PLOT, taylor.reaching_rate, 1.6))
            self.play(board.to(3, lr=taylor.reaching_rate))
            self.wait(READING)
