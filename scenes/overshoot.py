from gd_core import Trace, descend
from gd_core.facts import parabola_of
from gd_core.frames import AIMED
from gd_core.frames.text import Phrase, Term
from gd_scenes.pictures.overshoot import OvershootBoard, explodes
from gd_video import CurveBoard, LectureScene
from gd_video.picture import steadily, take_steps
from gd_video.stories import (
    explain_factor,
    explain_step,
    give_growth,
    introduce,
    more_steps,
    run_to_end,
    title_for,
)

TITLE = "overshoot.title"


class Overshoot(LectureScene):
    """A step of over twice the distance lands higher, the next is longer still, and the run diverges."""

    def construct(self) -> None:
        run = descend("x^2", start=-10, lr=1.15, steps=10)
        parabola = parabola_of(run)
        if not (parabola and explodes(run, parabola)):
            self.tell_any_run(run)
            return
        board = OvershootBoard(run, parabola)
        self.add(board)
        self.title(TITLE, board.notation.definition)

        self.lengthen_the_step(board)
        self.go_round_the_loop(board)
        self.lower_the_rate(board)
        self.read_the_chart(board)
        self.cross_the_limit(board)

    def tell_any_run(self, run: Trace) -> None:
        """These stories choose their words from the run, so they are true of any numbers."""
        board = CurveBoard(run)
        self.add(board)
        self.title(title_for(run))
        introduce(self, board, "opening.rate")
        explain_step(self, board)
        more_steps(self, board, 2)
        run_to_end(self, board, seconds=5)
        give_growth(self, board)
        explain_factor(self, board)

    def lengthen_the_step(self, board: OvershootBoard) -> None:
        with self.beat("overshoot.puzzle"):
            self.play(board.draw_tangent())
            self.play(board.point_downhill())
            self.cue()
            self.play(board.to(2.4, charted=steadily(0, board.last)))
        with self.beat("overshoot.twice"):
            self.play(board.fade_out("chart"), board.clear_notes())
            self.play(board.to(1.0, plot_box=board.wide_box))
            self.play(board.to(1.2, ruled=1.0), board.fade_in("plot.length", "plot.rate"))
            board.turn(step=AIMED)
            self.play(board.to(2.0, rate=0.8 * board.limit))
            self.play(board.name_overshoot())
            self.wait(0.6)
        with self.beat("overshoot.higher", lr=board.run.lr, **board.numbers(0)):
            self.play(board.clear_notes())
            self.play(board.to(2.6, rate=board.run.lr))
        with self.beat("overshoot.repair", **board.numbers(0)):
            self.play(board.fade_out("plot.ruler", "plot.length"))
            self.play(board.hop(1.4))
            board.turn(ruled=0.5)
            self.play(board.fade_in("plot.ruler"), board.label_loss(0), board.label_loss(1))
            self.wait(0.6)
            self.cue()
            self.play(board.fade_out("plot.ruler"))
            self.play(board.point_downhill())

    def go_round_the_loop(self, board: OvershootBoard) -> None:
        earlier = board.numbers(0)["slope"]
        with self.beat("overshoot.steeper", earlier=earlier, c=board.parabola.curvature, **board.numbers(1)):
            self.play(board.clear_notes("plot.trail0"))
            board.turn(ruled=1.0)
            self.play(board.to(1.2, plot_box=board.box, plot=board.window_to(3)))
            self.play(board.to(1.2, nodes=2), board.compare_slopes())
            self.wait(1)
            self.cue()
            self.play(board.clear_notes())
            self.play(board.to(1.4, nodes=3), board.show_stride(1.4), board.fade_in("plot.length"))
            self.cue()
            self.play(board.to(1.4, nodes=4), board.aim(1.4), board.fade_in("plot.ruler"))
        with self.beat("overshoot.loop"):
            self.play(board.fade_out("plot.ruler", "plot.length"))
            self.play(board.to(1.2, nodes=5), board.keep_stride())
            self.play(board.hop(1.6))
            self.play(board.aim(1.6), board.fade_in("plot.ruler", "plot.length"))
        with self.beat("overshoot.general", **board.factors):
            self.play(board.fade_out("plot.kept"), board.to(3.0, general=1.0))
        with self.beat("overshoot.factor", **board.factors):
            self.play(board.fade_out("plot.ruler", "plot.length"), board.show_factor())
            self.play(board.hop(1.6), board.fade_in("plot.trail0"))
            self.play(board.widen(board.window_to(5)))
            self.play(take_steps(board, 5, 1.8))
        with self.beat("overshoot.diverges", last=board.last, loss=board.run.losses[-1]):
            self.play(board.widen(board.window_to(board.last), 1.6))
            self.play(take_steps(board, board.last, 3.0))
            self.play(board.label_loss(board.last))
            self.cue()
            self.play(board.name_run(Term("overshoot.term")))

    def lower_the_rate(self, board: OvershootBoard) -> None:
        factors = board.factors_at(board.cure)
        with self.beat("overshoot.cure", lower=board.cure, **factors):
            self.play(board.fade_out("plot", "loop"), board.clear_notes())
            board.turn(step=AIMED, plot=board.window_to(1))
            self.play(board.fade_in("plot"))
            self.play(board.to(2.2, rate=board.cure))
            self.play(board.fade_in("loop", "plot.length", "plot.ruler"))
            self.wait(1.4)
        with self.beat("overshoot.shrinks", **factors):
            self.play(board.fade_out("plot.ruler", "plot.length"))
            self.play(take_steps(board, 6, 4.0))

    def read_the_chart(self, board: OvershootBoard) -> None:
        with self.beat("overshoot.both"):
            self.play(board.fade_out("plot", "loop"))
            board.turn(chart_box=board.wide_box, charted=0.0, compared=True)
            self.play(board.fade_in("chart"))
            self.play(board.to(2.8, charted=steadily(0, board.last)))
        with self.beat("overshoot.log"):
            self.play(board.to(3.0, log=1.0))
            self.play(board.mark_decades())
        with self.beat("overshoot.straight", **board.factors, fall=board.factors_at(board.cure)["ratio"]):
            self.play(board.fade_out("chart.decades"))
            self.play(board.climb_stairs(0))
            self.cue()
            self.play(board.climb_stairs(1))

    def cross_the_limit(self, board: OvershootBoard) -> None:
        with self.beat("overshoot.limit"):
            self.play(board.fade_out("chart"))
            board.turn(step=3.0, plot=board.window_to(3), plot_box=board.box._replace(bottom=700))
            self.play(board.fade_in("plot", "loop"))
            self.wait(0.6)
            self.play(board.sweep_to(board.limit, 1.6))
            self.wait(0.8)
            self.play(board.sweep_to(board.run.lr, 2.0))
        with self.beat("overshoot.moral"):
            self.play(board.frame_moral(Phrase("overshoot.result")), board.sweep_to(board.cure, 2.0))
