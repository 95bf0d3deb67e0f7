import numpy as np

from gd_core import descend
from gd_core.facts import trend
from gd_core.frames.text import Term
from gd_scenes.pictures.taylor import Expansion, TaylorBoard, TaylorSurface
from gd_video import LectureScene
from gd_video.picture import write_below
from gd_video.stories import flatten_onto, require, run_on

TANGENT = "curve(L) approx s + slope(u) thin ball(Delta theta_1)"
SERIES = "curve(L) = s + slope(u) thin ball(Delta theta_1) + rim(1/2 L'' thin (Delta theta_1)^2) + dots.c"
LINEAR = TANGENT + " + slope(v) thin ball(Delta theta_2)"
DOT = "curve(L) approx s + slope((u, v)) dot ball((Delta theta_1, Delta theta_2))"
RULE = "ball((Delta theta_1, Delta theta_2)) = -eta thin slope((u, v))"


class Taylor(LectureScene):
    """Why the step goes against the gradient, and why only a small one can be trusted."""

    def construct(self) -> None:
        run = descend("L = θ₁² + 4θ₂²", start=(-2, 1), lr=0.05, steps=20)
        taylor = Expansion(run)
        shrinking = trend(np.hypot(*run.gradients.T)) == "down"
        require(self, taylor.is_bowl() and 2 * run.lr < taylor.best_rate and shrinking, run)
        board = TaylorBoard(run)

        self.ask(board)
        self.predict_along_slices(board)
        self.search_the_circle(board)
        self.grow_the_circle(board)
        with self.beat("taylor.moral"):
            self.play(board.fade_out("promise", "radius", "plot.probe", "plot.levels"), board.panel.clear())
            self.play(board.close_on_steps())
            self.play(*board.name_arrows(), write_below(board, "left", RULE), board.show_rate())
            self.cue()
            board.circle_every_step()
            run_on(self, board, seconds=4.5)

    def ask(self, board: TaylorBoard) -> None:
        surface = TaylorSurface(board)
        self.add(surface)
        self.title("taylor.title", board.notation.definition)
        with self.beat("taylor.question", at=board.taylor.centre, s=board.taylor.loss):
            self.cue()
            self.play(surface.to(4.4, turn=0.875))
        with self.beat("relief.flatten"):
            self.play(surface.panel.clear(), surface.fade_out("plot.ring"))
            flatten_onto(self, surface, board)
            self.play(board.spread())

    def predict_along_slices(self, board: TaylorBoard) -> None:
        taylor = board.taylor
        (u, v), move = taylor.gradient, taylor.to_bottom(0)
        with self.beat("taylor.slope", s=taylor.loss, u=u):
            self.play(board.make_way(), board.fade_out("plot.levels"))
            self.play(*board.trace_slice(0))
            self.cue()
            self.play(board.draw_slope(0))
        with self.beat("taylor.tangent"):
            self.play(board.to(2.6, move0=move), *board.show_losses())
            self.cue()
            name = write_below(board, "name", Term("taylor.name"), 510)
            self.play(write_below(board, "left", TANGENT), name)
            self.wait(1.2)
        with self.beat("taylor.miss", far=taylor.miss(0, move), near=taylor.miss(0, move / 2)):
            self.play(board.panel.clear("name"), board.show_miss("slice0"))
            self.cue()
            self.play(write_below(board, "left", SERIES))
            self.wait(1.0)
            self.cue()
            self.play(board.to(2.4, move0=move / 2), board.keep_miss("slice0"))
        with self.beat("taylor.both", v=v):
            self.play(board.fade_out("slice0", "plot.cut0", "panel.true", "panel.predicted"))
            self.play(*board.trace_slice(1), write_below(board, "left", TANGENT))
            self.play(board.draw_slope(1))
            self.cue()
            self.play(board.to(1.6, move1=taylor.to_bottom(1) / 2), write_below(board, "left", LINEAR))
            self.wait(1.0)

    def search_the_circle(self, board: TaylorBoard) -> None:
        lr = board.run.lr
        with self.beat("taylor.circle"):
            self.play(board.fade_out("plot.moves", "slice1.move"), board.widen(board.near))
            self.play(board.draw_circle(2 * lr), board.show_gradient(), board.fade_in("plot.levels"))
            self.cue()
            self.play(board.fade_out("slice1", "plot.cut1"))
            self.play(*board.show_rim_chart(), *board.show_losses())
            self.play(board.to(4.0, turn=1.08))
        with self.beat("taylor.zoom"):
            self.play(board.zoom_in())
        with self.beat("taylor.shadow"):
            self.play(write_below(board, "left", DOT), board.to(1.6, turn=1.14), board.show_shadow())
            self.cue()
            self.play(board.to(1.6, turn=1.25))
            self.cue()
            self.play(board.to(1.4, turn=1.37))
        with self.beat("taylor.opposite"):
            self.play(board.settle_probe())
            self.cue()
            self.play(board.fade_out("plot.shadow"), board.mark_right_angle())
            self.wait(1.0)
        with self.beat("taylor.rule"):
            self.play(write_below(board, "left", RULE), board.fade_out("plot.angle"))
            self.play(board.show_rate())
            self.cue()
            self.play(board.set_rate(lr, 2.6))

    def grow_the_circle(self, board: TaylorBoard) -> None:
        """Raise η beside the predicted and true losses, until the step makes things worse."""
        taylor, lr = board.taylor, board.run.lr
        best, too_far = taylor.best_rate, float(f"{2.4 * taylor.best_rate:.2g}")
        with self.beat("taylor.promise", lr=lr, promise=taylor.promised_loss(lr), true=taylor.true_loss(lr)):
            self.play(board.fade_out("rim", "plot.gradient"), board.to(0.6, lr=lr / 50))
            self.play(board.show_promise(), board.to(2.6, lr=lr))
            self.cue()
            self.play(board.show_miss("promise"))
        misses = {"miss": taylor.shortfall(lr), "larger": taylor.shortfall(2 * lr)}
        with self.beat("taylor.double", radius=taylor.radius(lr), doubled=taylor.radius(2 * lr), **misses):
            self.play(board.set_rate(2 * lr, 2.8), board.keep_miss("promise"))
            self.wait(1.0)
        losses = {"promise": taylor.promised_loss(too_far), "true": taylor.true_loss(too_far)}
        with self.beat("taylor.broken", best=best, even=2 * best, lr=too_far, **losses):
            self.play(board.fade_out("promise.miss", "promise.first_miss"))
            self.play(board.make_room_for(too_far))
            self.play(board.to(1.0, lr=best))
            self.cue()
            self.play(board.to(2.0, lr=2 * best))
            self.cue()
            self.play(board.to(1.4, lr=too_far))
            self.wait(1.0)
