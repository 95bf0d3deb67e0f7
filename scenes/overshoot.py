from gd_core import Trace, descend
from gd_core.facts import parabola_of
from gd_core.frames import AIMED
from gd_core.frames.text import Phrase, Term
from gd_scenes.pictures.overshoot import FOLLOWED, OvershootBoard, explodes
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

TITLE = "title.overshoot"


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
        self.go_round_the_circle(board)
        self.compare_with_the_trap(board)
        self.read_the_chart(board)
        self.lower_the_rate(board)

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
            self.wait(1)
            self.cue()
            self.play(board.fade_out("plot.ruler", "plot.length"))
            self.play(board.hop(1.4))
            board.turn(ruled=0.5)
            self.play(board.fade_in("plot.ruler"), board.label_loss(0), board.label_loss(1))
            self.wait(1)
            self.cue()
            self.play(board.fade_out("plot.ruler"))
            self.play(board.point_downhill())

    def go_round_the_circle(self, board: OvershootBoard) -> None:
        with self.beat("overshoot.steeper", earlier=board.numbers(0)["slope"], **board.numbers(1)):
            self.play(board.clear_notes("plot.trail0"))
            board.turn(ruled=1.0)
            self.play(board.to(1.2, plot_box=board.box, plot=board.window_to(2)))
            self.play(board.to(1.2, nodes=2), board.compare_slopes())
            self.wait(1)
            self.cue()
            self.play(board.clear_notes())
            self.play(board.to(1.4, nodes=3), board.show_stride(1.4), board.fade_in("plot.length"))
            self.cue()
            self.play(board.to(1.4, nodes=4), board.aim(1.4), board.fade_in("plot.ruler"))
        with self.beat("overshoot.circle"):
            self.play(board.fade_out("plot.ruler", "plot.length"))
            self.play(board.to(1.2, nodes=5, plot=board.window_to(3)))
            self.play(board.hop(1.6))
            self.play(board.aim(1.6), board.fade_in("plot.ruler", "plot.length"))
        with self.beat("overshoot.factor", **board.factors):
            self.play(board.to(2.4, general=1.0))
            self.wait(1.4)
            self.cue()
            self.play(board.fade_out("plot.ruler", "plot.length"), board.show_factor())
            self.play(board.hop(1.6), board.fade_in("plot.trail0"))
        with self.beat("overshoot.diverges", last=board.last, loss=board.run.losses[-1]):
            self.play(board.widen(board.window_to(board.last), 1.6))
            self.play(take_steps(board, board.last, 3.0))
            self.play(board.label_loss(board.last))
            self.cue()
            self.play(board.name_run(Term("overshoot.term")))

    def compare_with_the_trap(self, board: OvershootBoard) -> None:
        with self.beat("overshoot.trapped"):
            self.play(board.fade_out("plot", "circle"), board.clear_notes())
            self.title(TITLE, Phrase("overshoot.compared"))
            self.play(board.fade_in("trap", "parabola"))
            self.play(board.to(1.4, trap_drawn=1.0))
            self.play(board.to(3.0, trap_step=steadily(0, FOLLOWED)))
        with self.beat("overshoot.untrapped"):
            self.play(board.to(1.4, parabola_drawn=1.0))
            self.play(board.to(3.0, parabola_step=steadily(0, FOLLOWED)))
            self.wait(1)

    def read_the_chart(self, board: OvershootBoard) -> None:
        with self.beat("overshoot.log"):
            self.play(board.fade_out("trap", "parabola"))
            self.title(TITLE, board.notation.definition)
            board.keep_left()
            self.play(board.fade_in("plot", "chart"))
            self.wait(1)
            self.cue()
            self.play(board.to(3.0, log=1.0))
            self.play(board.mark_decades())
        with self.beat("overshoot.straight", **board.factors):
            self.play(board.fade_out("chart.decades"))
            self.play(board.climb_stairs())

    def lower_the_rate(self, board: OvershootBoard) -> None:
        with self.beat("overshoot.cure", lower=board.cure, **board.factors_at(board.cure)):
            self.play(board.fade_out("chart", "plot"))
            board.start_again()
            self.play(board.fade_in("plot"))
            self.play(board.to(1.8, rate=board.cure))
            self.play(board.fade_in("circle", "plot.length", "plot.ruler"))
            self.wait(1.6)
            self.cue()
            self.play(board.fade_out("plot.ruler", "plot.length"))
            self.play(take_steps(board, board.last, 3.6))
        with self.beat("overshoot.moral"):
            self.play(board.fade_out("circle"))
            self.play(board.make_room_for_moral())
            self.play(board.show_both(), board.frame_moral(Phrase("overshoot.result")))
            self.play(board.replay_divergence())
