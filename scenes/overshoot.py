from gd_core import Trace, descend
from gd_core.facts import parabola_of
from gd_core.frames.text import Term
from gd_scenes.pictures.overshoot import OvershootBoard, explodes
from gd_video import CurveBoard, LectureScene
from gd_video.picture import rewind, take_steps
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
    """A step of over twice the distance lands further out, the next is longer still, and the run diverges."""

    def construct(self) -> None:
        run = descend("x^2", start=-10, lr=1.15, steps=10)
        parabola = parabola_of(run)
        if not (parabola and explodes(run, parabola)):
            self.tell_any_run(run)
            return
        board = OvershootBoard(run, parabola)
        self.add(board)
        self.title(TITLE, board.notation.definition)

        self.take_one_step(board)
        self.go_round_the_loop(board)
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

    def take_one_step(self, board: OvershootBoard) -> None:
        with self.beat("overshoot.puzzle"):
            self.play(board.draw_tangent())
            self.play(board.point_downhill())
            self.cue()
            self.play(board.clear_notes())
            self.play(take_steps(board, 3, 2.4))
            self.play(board.widen(board.charted_window))
            self.play(take_steps(board, board.last, 2.8))
            self.play(board.point_downhill())
        with self.beat("overshoot.past", lr=board.run.lr, **board.numbers(0)):
            self.play(board.fade_out("chart"), board.clear_notes())
            board.turn(whole=1.0)
            self.play(rewind(board, board.last))
            self.play(board.to(1.4, plot_box=board.wide_box, plot=board.window_to(1)))
            self.play(board.fade_in("plot.rate"), board.label_slope())
            self.cue()
            self.play(board.show_stride(1.8))
            self.play(board.fade_in("plot.product"))
            self.cue()
            self.play(board.to(1.2, laid=1.0))
        with self.beat("overshoot.along", **board.numbers(0)):
            self.play(board.clear_notes("plot.product"), board.to(0.6, slope=0.0, laid=0.0))
            self.play(board.to(2.0, followed=1.0))
            self.cue()
            self.play(board.to(2.4, followed=2.0))
        with self.beat("overshoot.higher", **board.factors):
            self.play(board.fade_out("plot.along"), board.to(0.4, slope=1.0))
            # One view holds both steps, so that the second is seen to be longer.
            self.play(board.widen(board.window_to(2)))
            self.play(board.to(2.0, laid=2.0))
            self.cue()
            self.play(board.to(1.0, laid=3.0), board.fade_in("plot.share"))
            self.play(board.aim(1.2))
            self.play(board.label_loss(0), board.label_loss(1))

    def go_round_the_loop(self, board: OvershootBoard) -> None:
        with self.beat("overshoot.steeper", **board.factors):
            self.play(board.clear_notes("plot.blocks", "plot.share", "plot.trail0"))
            self.play(board.hop(1.2))
            self.cue()
            self.play(board.mark_distances())
            self.cue()
            self.play(board.compare_slopes())
        with self.beat("overshoot.longer", **board.factors):
            self.play(board.clear_notes(), board.fade_in("plot.copy", "plot.blocks"))
            self.cue()
            self.play(board.to(2.8, measured=1.0))
            self.play(board.aim(1.0), board.fade_in("plot.share"))
            self.play(board.fade_out("plot.copy"), board.keep_first_step())
        with self.beat("overshoot.loop", **board.factors):
            self.play(board.clear_notes("plot.blocks"), board.to(1.0, plot_box=board.loop_box))
            self.play(board.fade_in("loop", "plot.trail0"))
            self.play(board.to(3.6, linked=3.0))
            self.play(board.split_the_step())
        with self.beat("overshoot.laps", **board.factors):
            self.play(board.widen(board.window_to(5)), board.clear_notes())
            self.cue()
            self.play(board.hop(1.2))
            self.play(take_steps(board, 5, 4.2))
            self.play(board.fade_in("loop.lap"))
        with self.beat("overshoot.diverges"):
            self.play(board.fade_out("loop", "plot.share"))
            self.play(board.to(1.4, plot_box=board.left_box, plot=board.window_to(board.last)))
            self.play(board.fade_in("graph"))
            self.cue()
            self.play(take_steps(board, board.last, 4.4))
            self.cue()
            self.play(board.name_run(Term("overshoot.term")))

    def read_the_chart(self, board: OvershootBoard) -> None:
        with self.beat("overshoot.squared", **board.factors):
            self.play(board.fade_out("plot", "graph", "chart.rate"), board.clear_notes())
            board.turn(chart_box=board.wide_box)
            self.play(board.fade_in("chart"))
            self.cue()
            self.play(board.climb_stairs(3.6))
        with self.beat("overshoot.log", **board.factors):
            self.play(board.to(3.6, log=1.0))
            self.cue()
            self.play(board.mark_decades())

    def lower_the_rate(self, board: OvershootBoard) -> None:
        with self.beat("overshoot.shrinks", limit=board.limit, lower=board.cure):
            self.play(board.fade_out("chart.stairs", "chart.decades"))
            self.play(board.to(1.4, chart_box=board.right_box, deep=1.0))
            board.back_to_the_start()
            self.play(
                board.fade_in("plot", "plot.blocks", "plot.rate", "plot.share"), board.keep_line(board.run.lr)
            )
            self.cue()
            self.play(board.to(2.4, rate=board.limit))
            self.play(board.keep_line(board.limit))
            self.cue()
            self.play(board.to(2.4, rate=board.cure))
            self.play(board.keep_line(board.cure))
        with self.beat("overshoot.calms", **board.factors_at(board.cure)):
            self.play(board.fade_out("plot.blocks", "chart"))
            self.play(board.to(0.8, plot_box=board.loop_box))
            self.play(board.fade_in("loop"))
            self.play(board.hop(1.0))
            self.play(take_steps(board, 3, 2.6))
        with self.beat("overshoot.moral"):
            self.play(board.fade_out("loop", "plot.share", "plot.rate"), board.to(0.4, slope=0.0))
            self.play(board.to(1.0, plot_box=board.left_box, plot=board.window_to(3, 1.1)))
            self.play(board.fade_in("chart", "plot.climb"))
            self.play(board.climb_again(3, 2.4))
