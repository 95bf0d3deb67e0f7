from gd_core import descend
from gd_core.frames.text import Phrase
from gd_core.valleys import Valley, best_rate
from gd_scenes.pictures.condition import KAPPA, OVER, PERCENT, SHOWN, NarrowBoard, rounded, tuned
from gd_video import LectureScene
from gd_video.picture import rewind, take_steps
from gd_video.stories import require

SHARE = "{share_name} = eta times curve({smallest})"
BOUND = "2 times curve({smallest}) med slash run1({largest}) = 2 slash kappa"
# Seconds in which to read something that has just been written.
_READING = 1.4


class Condition(LectureScene):
    """In a narrow valley the sharply curved direction caps the learning rate, so the other crawls."""

    def construct(self) -> None:
        # The story finds its own rates. This one is for the generated clip, should the story not fit.
        run = descend("(x^2 + 10y^2)/2", start=(-10, 3), lr=0.18, steps=23)
        valley = require(self, Valley.of(run), run)
        x, y = abs(run.points[0])
        require(self, valley.along == 1 and 8 <= valley.across <= 20 and 2 * y < x < 5 * y, run)
        self.add(board := NarrowBoard(run, valley))
        self.title("condition.title")

        self.split_in_two(board)
        self.tune_the_rate(board)
        self.change_the_curvatures(board)
        self.explain_the_ratio(board)

    def split_in_two(self, board: NarrowBoard) -> None:
        valley, steps = board.valley, tuned(board.valley, board.start).steps
        board.settle([board.note("minimum", Phrase("label.minimum"), (0, 0), nudge=(110, 0))])
        guides = "plot.note_beeline", "plot.note_downhill"
        with self.beat("condition.round"):
            self.play(board.draw_beeline())
            self.cue()
            self.play(take_steps(board, 1, 2))
        with self.beat("condition.valley", percent=PERCENT, steps=steps):
            self.play(rewind(board, 1))
            self.play(board.point_downhill(), board.to(2.4, across=valley.across))
            self.cue()
            self.play(board.run_to(steps, 3.6, speeding=1.8), board.fade_out(*guides))
            self.play(board.mark_steps(), board.fade_in("plot.arrived"))
        with self.beat("condition.slices", sharp=valley.across, gentle=valley.along):
            self.play(board.clear_notes("plot.arrived"), rewind(board, steps))
            self.play(board.move_aside())
            self.play(board.show_slices("sharp"), board.fade_in("plot.sharp"), board.to(1.6, sharp_drawn=1.0))
            self.cue()
            board.turn(gentle_drawn=1.0)
            self.play(board.show_slices("gentle"), board.fade_in("plot.gentle"))
            self.play(board.to(3, slant=0.0))
        with self.beat("condition.shared"):
            self.play(board.fade_in("sharp.run", "gentle.run", "plot.shadows"), board.to(0.6, slope=1.0))
            self.play(take_steps(board, 2, 3.2))

    def tune_the_rate(self, board: NarrowBoard) -> None:
        sharp, cap, best = board.valley.across, board.valley.loss.largest_rate, best_rate(board.valley.loss)
        over, steps = OVER * cap, tuned(board.valley, board.start).steps
        smooth = tuned(board.valley, board.start, 1 / sharp).steps
        with self.beat("condition.factor", sharp=sharp):
            for step, name in enumerate(("sharp", "gentle"), 3):
                self.play(board.fade_in(f"{name}_words.factor"))
                self.play(take_steps(board, step, 2))
                self.cue()
        with self.beat("condition.perfect", lr=1 / sharp, kept=100 - 100 / sharp, steps=smooth):
            self.play(rewind(board, 4), board.fade_out("plot.sharp", "plot.gentle", "plot.shadows"))
            board.turn(lr=best)
            self.play(board.to(1, lr=1 / sharp))
            board.turn(whole=True)
            self.play(take_steps(board, 1, 1.6))
            self.cue()
            self.play(board.run_to(smooth, 3.4, speeding=2.2))
            self.play(board.mark_steps())
        with self.beat("condition.cap", ideal=1 / board.valley.along, curvature=sharp, limit=cap, lr=over):
            self.play(board.clear_notes(), rewind(board, smooth))
            board.turn(whole=False)
            self.play(board.to(1.4, lr=over, slope=0.0))
            self.play(take_steps(board, SHOWN, 3))
            self.cue()
            self.play(board.mark_limit())
        with self.beat("condition.rates"):
            self.play(board.fade_out("limit"), board.show_slices("sharp", "gentle", opacity=0))
            self.play(board.to(0.8, lr=cap / 20))
            self.play(board.fade_in("factors", "key"))
            self.play(board.to(3.6, lr=over, traced=1.0))
        with self.beat("condition.tie", kept=round(100 * (1 - best)), steps=steps):
            self.play(board.fade_in("factors.slower"), board.to(1.4, lr=0.8 * best))
            self.cue()
            self.play(board.to(1.2, lr=best))
            self.play(board.fade_in("factors.tie"))
            self.cue()
            board.turn(lr=None)
            self.play(board.run_to(steps, 2))
            self.play(board.mark_steps())

    def change_the_curvatures(self, board: NarrowBoard) -> None:
        valley, narrow, both = board.valley, board.narrow, board.both
        steps, more = (tuned(each, board.start).steps for each in (both, narrow))
        with self.beat("condition.sharper", sharp=narrow.across, steps=rounded(more)):
            self.play(board.clear_notes("factors.slower"), rewind(board, steps))
            self.play(board.to(3, across=narrow.across))
            self.cue()
            self.play(board.run_to(more, 2.8, speeding=2))
            self.play(board.mark_steps())
        with self.beat("condition.both", gentle=both.along, steps=steps):
            self.play(board.clear_notes("factors.tie"))
            self.cue()
            self.play(board.widen_rates(narrow))
            board.turn(lr=best_rate(narrow.loss), whole=True)
            self.play(board.to(2.6, along=both.along))
            self.cue()
            self.play(board.to(2, lr=best_rate(both.loss)))
            self.play(board.fade_in("factors.tie"), board.mark_steps())
            self.play(board.recall_first_valley())
            self.wait(_READING)
        with self.beat("condition.ratio"):
            self.play(board.fade_out("factors", "key", "plot.first"))
            rows = enumerate((Valley(1, 1), valley, narrow, both), 1)
            self.play(board.head_table(), *(board.add_row(*row) for row in rows))
            self.play(board.light_rows(2, 4))
            self.cue()
            self.play(*board.name_ratio())
            self.wait(_READING)

    def explain_the_ratio(self, board: NarrowBoard) -> None:
        steps = tuned(board.both, board.start).steps
        with self.beat("condition.share"):
            self.play(board.fade_out("plot", "table", "term", "result", "eta", "count", "function"))
            self.play(board.pair_valleys())
            self.play(board.to(1.8, raced=1.0))
            self.cue()
            self.play(board.write_under("share", SHARE), board.fade_in("shares", "drops"))
            self.wait(_READING)
        with self.beat("condition.bound"):
            self.play(board.fade_out("share", "shares"))
            self.play(board.write_under("bound", "{share_name} <", BOUND))
            self.cue()
            self.play(board.fade_in("bounds", seconds=1.2))
            self.wait(_READING)
        with self.beat("condition.moral"):
            self.play(board.fade_out("bounds", "bound", "drops"))
            self.play(board.fade_in("counts"), board.write_under("kappa", KAPPA))
            self.play(board.to(3, raced=float(steps)))
            self.cue()
            self.play(board.to(3.4, raced=float(tuned(board.narrow, board.start).steps)))
