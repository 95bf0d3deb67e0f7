from gd_core import descend
from gd_core.frames.text import Phrase
from gd_core.valleys import Valley, best_rate
from gd_scenes.pictures.condition import PERCENT, SHOWN, NarrowBoard, rounded, tuned
from gd_video import LectureScene
from gd_video.picture import rewind, take_steps
from gd_video.stories import require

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
            self.play(take_steps(board, steps, 3.6, speeding=1.8), board.fade_out(*guides))
            self.play(board.mark_steps(), board.fade_in("plot.arrived"))
        with self.beat("condition.slices", sharp=valley.across, gentle=valley.along):
            self.play(board.clear_notes("plot.arrived", "plot.levels"), rewind(board, steps))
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
        over, steps = 1.05 * cap, tuned(board.valley, board.start).steps
        with self.beat("condition.factor", sharp=sharp):
            self.play(board.fade_out("plot", "rise"))
            for move in board.place_slices(apart=True):
                self.play(move)
            for step, name in enumerate(("sharp", "gentle"), 3):
                self.play(board.write_update(name), board.fade_in(f"{name}_words.factor"))
                self.play(take_steps(board, step, 1.8))
                self.cue()
        with self.beat("condition.perfect", lr=1 / sharp, kept=100 - 100 / sharp):
            self.play(rewind(board, SHOWN), board.fade_out("updates"))
            board.turn(lr=best)
            for move in board.place_slices(apart=False):
                self.play(move, board.to(0.7, lr=1 / sharp))
            self.play(board.fade_in("plot", "rise"))
            self.play(take_steps(board, 1, 1.6))
            self.cue()
            self.play(take_steps(board, SHOWN, 2.4))
        with self.answer("condition.cap", curvature=sharp, limit=cap, lr=over):
            self.play(board.to(0.4, slope=0.0), board.to(3, lr=over))
            self.play(board.mark_limit())
        with self.beat("condition.rates"):
            self.play(
                board.fade_out("limit", "plot", "rise"), board.show_slices("sharp", "gentle", opacity=0)
            )
            board.hide("plot.sharp", "plot.gentle", "plot.shadows")
            board.settle([board.move_aside(right=True)])
            board.turn(lr=cap / 20)
            self.play(board.fade_in("factors", "key", "plot", "rise"), board.to(3.4, lr=over, traced=1.0))
        with self.beat("condition.tie", lr=best, kept=1 - best, steps=steps, left=100 - PERCENT):
            self.play(board.fade_in("factors.slower"), board.to(1.4, lr=0.8 * best))
            self.cue()
            self.play(board.to(1.2, lr=best))
            self.play(board.fade_in("factors.tie"))
            self.cue()
            board.turn(lr=None)
            self.play(take_steps(board, steps, 2))
            self.play(*board.count_steps())
            self.wait(_READING)

    def change_the_curvatures(self, board: NarrowBoard) -> None:
        valley = board.valley
        narrow, both = Valley(1, 10 * valley.across), Valley(10, 10 * valley.across)
        steps, more = (tuned(each, board.start).steps for each in (both, narrow))
        kept = 1 - best_rate(narrow.loss)
        with self.beat("condition.sharper", sharp=narrow.across):
            self.play(board.clear_notes("factors.power", "factors.slower", "rise"), rewind(board, steps))
            # The contours thin out first. The lowest one stays, so that the valley is seen to narrow.
            self.play(board.to(1, rise=10 * board.dials["rise"]), board.keep_lowest_contour())
            self.play(board.fade_in("rise"), board.to(2.8, across=narrow.across))
        with self.beat("condition.magnified", kept=kept, steps=rounded(more)):
            self.play(board.to(2.4, factors=board.rates_for(narrow.across)))
            self.cue()
            # The fast-forward is signed at the foot of the map, clear of the contours' label.
            box = board.dials["plot_box"]
            self.play(take_steps(board, more, 2.8, speeding=2, box=box._replace(top=box.bottom)))
            self.play(*board.count_steps())
            self.wait(_READING)
        with self.beat("condition.both", steps=steps):
            self.play(board.clear_notes("factors.power"))
            self.play(board.to(3.6, along=both.along))
            self.play(*board.count_steps())
            self.wait(_READING)
        with self.beat("condition.ratio"):
            self.play(board.fade_out("factors", "key", "plot.note_steps"))
            self.play(board.move_aside())
            for move in board.tabulate([Valley(1, 1), valley, both, narrow]):
                self.play(move)
            self.cue()
            self.play(*board.name_ratio())
            self.wait(_READING)
        with self.beat("condition.moral", first=valley.across, second=narrow.across):
            self.play(rewind(board, steps))
            self.play(board.to(1.4, along=narrow.along))
            self.play(board.name_roles(), take_steps(board, more, 3, speeding=2))
