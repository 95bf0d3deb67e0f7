from gd_core import descend
from gd_core.frames.text import Term
from gd_scenes.pictures.overshoot import OvershootBoard
from gd_video import LectureScene
from gd_video.stories import (
    explain_factor,
    explain_step,
    give_growth,
    introduce,
    more_steps,
    retrace,
    run_on,
    run_to_end,
    title_for,
)


class Overshoot(LectureScene):
    """The right direction, but too far: every step lands higher than the last, and the run diverges."""

    def construct(self) -> None:
        run = descend("x^2", start=-10, lr=1.15, steps=10)
        board = OvershootBoard(run)
        self.add(board)
        self.title(title_for(run))

        introduce(self, board, "opening.rate")
        explain_step(self, board)
        if board.diverges:
            self.blame_the_length(board)
            self.diverge(board)
            self.read_the_chart(board)
        else:
            # These stories choose their words from the run, so they are true of any numbers.
            more_steps(self, board, 2)
            run_to_end(self, board, seconds=5)
            give_growth(self, board)
            explain_factor(self, board)

    def blame_the_length(self, board: OvershootBoard) -> None:
        with self.beat("overshoot.short", **board.trial(board.short_step)):
            self.play(board.clear_notes("readouts", "panel."), board.to(0.8, step=0.0))
            self.play(*board.show_trial(), board.widen(board.start_window))
            self.cue()
            self.play(board.to(2.0, length=board.short_step))
        with self.beat("overshoot.long", **board.trial(board.whole_step)):
            self.play(board.widen(board.promise_window))
            self.play(board.to(3.6, length=board.whole_step))
            self.play(*board.label_trial())
            self.wait(1)

    def diverge(self, board: OvershootBoard) -> None:
        with self.beat("overshoot.circle"):
            self.play(board.clear_notes("panel."))
            self.play(board.look_at(board.window_to(4)), board.hop(1.2))
            self.play(board.show_circle())
            for _ in range(3):
                self.cue()
                self.play(board.hop(2.2))
        with self.beat("overshoot.diverges", last=board.last, loss=board.run.losses[-1]):
            self.play(board.look_at(board.window_to(board.last)))
            run_on(self, board, seconds=4)
            self.cue()
            self.play(board.note("term", Term("overshoot.term"), board.runner().place(board.last), size=44))
            self.wait(0.8)

    def read_the_chart(self, board: OvershootBoard) -> None:
        first, second, *_, before, last = board.run.losses
        with self.beat("overshoot.linear", early=second - first, late=last - before):
            self.play(board.clear_notes("circle"))
            self.play(board.to(0.8, plot_box=board.narrow_box))
            self.play(board.show_losses())
            retrace(self, board)
            self.cue()
            self.play(board.label_rises())
            self.wait(1)
        with self.beat("overshoot.log"):
            self.play(board.fade_out("chart.rises"))
            self.play(board.to(3.6, log=1.0))
            self.cue()
            self.play(board.mark_decades())
        with self.beat("overshoot.straight", ratio=second / first):
            self.play(board.climb_stairs())
        explain_factor(self, board)
        with self.beat("overshoot.moral", lower=board.cure.lr):
            self.play(board.fade_out("chart.stairs", "chart.decades"), board.panel.clear())
            self.cue()
            self.play(board.make_room_below())
            self.play(board.draw_cure())
            self.wait(1)
