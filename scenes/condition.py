from gd_core import descend
from gd_core.frames.text import Phrase
from gd_core.valleys import Valley, best_rate
from gd_scenes.pictures.condition import PERCENT, SHOWN, TURN, NarrowBoard, tuned
from gd_video import LectureScene
from gd_video.picture import about, rewind, take_steps
from gd_video.stories import require

# Seconds in which to read something that has just been written.
_READING = 1.4


class Condition(LectureScene):
    """In a narrow valley the steep direction caps the learning rate, so the gentle one crawls."""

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
        self.find_the_ratio(board)
        self.test_the_ratio(board)

    def split_in_two(self, board: NarrowBoard) -> None:
        valley, steps = board.valley, tuned(board.valley, board.start).steps
        board.settle([board.note("minimum", Phrase("label.minimum"), (0, 0), nudge=(110, 0))])
        with self.beat("condition.round"):
            self.play(board.draw_beeline())
            self.cue()
            self.play(take_steps(board, 1, 2))
        with self.beat("condition.valley", percent=PERCENT, steps=steps):
            self.play(rewind(board, 1))
            self.play(board.to(2.4, across=valley.across))
            self.cue()
            self.play(take_steps(board, 1, 1.4))
            self.cue()
            self.play(take_steps(board, steps, 3.4, speeding=1.8), board.fade_out("plot.note_beeline"))
            self.play(board.mark_steps(), board.fade_in("plot.arrived"))
        with self.beat("condition.slices", steep=valley.across, gentle=valley.along):
            self.play(board.clear_notes("plot.arrived", "plot.levels"), rewind(board, steps))
            self.play(board.move_aside())
            for name in "steep", "gentle":
                drawn = board.to(2, **{f"{name}_drawn": 1.0})
                self.play(board.show_slices(name), board.fade_in(f"plot.{name}"), drawn)
                self.cue()
        with self.beat("condition.shared"):
            self.play(board.fade_in("steep.run", "gentle.run", "plot.shadows"), board.to(0.6, slope=1.0))
            self.play(take_steps(board, 2, 3.6))

    def tune_the_rate(self, board: NarrowBoard) -> None:
        steep, cap, best = board.valley.across, board.valley.loss.largest_rate, best_rate(board.valley.loss)
        over, steps = 1.05 * cap, tuned(board.valley, board.start).steps
        with self.beat("condition.factor", steep=steep):
            self.play(board.fade_out("plot", "rise"))
            for move in board.place_slices(apart=True):
                self.play(move)
            for step, name in enumerate(("steep", "gentle"), 3):
                self.play(board.write_update(name), board.fade_in(f"{name}_words.factor"))
                self.play(take_steps(board, step, 1.8))
                self.cue()
        with self.beat("condition.perfect", lr=1 / steep, kept=100 - 100 / steep):
            self.play(rewind(board, SHOWN), board.fade_out("updates"))
            board.turn(lr=best)
            for move in board.place_slices(apart=False):
                self.play(move, board.to(0.7, lr=1 / steep))
            self.play(board.fade_in("plot", "rise"))
            self.play(take_steps(board, 1, 1.6))
            self.cue()
            self.play(take_steps(board, SHOWN, 2.4))
        with self.answer("condition.cap", curvature=steep, limit=cap, lr=over):
            self.play(board.to(0.4, slope=0.0), board.to(3, lr=over))
            self.play(board.mark_limit())
        with self.beat(
            "condition.tie", lr=best, kept=round(100 - 100 * best), steps=steps, left=100 - PERCENT
        ):
            self.play(
                board.fade_out("limit", "plot", "rise"), board.show_slices("steep", "gentle", opacity=0)
            )
            board.hide("plot.steep", "plot.gentle", "plot.shadows")
            board.settle([board.move_aside(right=True)])
            board.turn(lr=cap / 20)
            self.play(board.fade_in("factors", "cap", "plot", "rise"), board.to(3.6, lr=over, traced=over))
            self.cue()
            self.play(board.fade_in("factors.slower"), board.to(1.4, lr=0.8 * best))
            self.cue()
            self.play(board.to(1.2, lr=best))
            self.play(board.mark_tie(best, 1 - best))
            self.wait(_READING)
            self.cue()
            board.turn(lr=None)
            self.play(take_steps(board, steps, 2), board.write_power(1 - best, steps))

    def find_the_ratio(self, board: NarrowBoard) -> None:
        steep = board.valley.across
        with self.beat("condition.covers"):
            parts = (f"factors.{part}" for part in ("now", "slower", "tie", "power"))
            self.play(board.fade_out("plot", "rise", "count", "eta", *parts))
            self.play(board.mark_gap("covered"), board.to(2.8, gap=0.5))
            self.cue()
            self.play(board.write_bound(0))
            self.wait(_READING)
        with self.beat("condition.bound"):
            self.play(board.write_bound(1), board.to(2.8, gap=1.0))
            self.wait(_READING)
            self.cue()
            self.play(board.write_bound(2), board.mark_gap("covered_most"))
            self.wait(_READING)
        with self.beat("condition.ratio", steep=10 * steep):
            self.play(board.fade_out("bound"))
            self.play(*board.name_ratio())
            self.wait(_READING)
            self.cue()
            self.play(board.to(4, across=10 * steep))
            self.wait(_READING)

    def test_the_ratio(self, board: NarrowBoard) -> None:
        valley = board.valley
        steeper, both = Valley(1, 10 * valley.across), Valley(10, 10 * valley.across)
        steps, more = (tuned(each, board.start).steps for each in (both, steeper))
        with self.beat("condition.steeper", steps=about(more)):
            self.play(board.fade_out("factors", "cap", "worked.bound", "worked.ratio"))
            board.settle([board.move_aside()])
            board.turn(step=0.0, rise=10 * board.dials["rise"])
            self.play(
                board.fade_in("plot", "rise", "count", "eta"), board.start_table(), board.add_row(1, valley)
            )
            self.play(take_steps(board, more, 3.4, speeding=2))
            self.play(board.add_row(2, steeper))
            self.wait(_READING)
        with self.beat("condition.both", gentle=both.along, steps=steps):
            self.play(board.to(3.6, along=both.along))
            self.play(board.add_row(3, both))
            self.wait(_READING)
        with self.beat("condition.turned", alone=(both.along + both.across) / 2):
            self.play(board.fade_out("function", "table"))
            self.play(*board.turn_valley(TURN))
            self.play(board.slice_on_axes())
            self.wait(_READING)
            self.cue()
            self.play(board.clear_notes())
            self.play(*board.slice_at_extremes())
            self.wait(_READING)
        with self.beat("condition.moral"):
            self.play(board.clear_notes("worked"))
            self.play(*board.turn_valley(0))
            self.play(board.fade_in("function", "table"), board.to(2.2, along=steeper.along))
            self.cue()
            self.play(board.fade_in("table.row3", opacity=0.35))
            self.wait(_READING)
