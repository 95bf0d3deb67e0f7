from gd_core import Trace, descend
from gd_core.facts import Valleys, change
from gd_core.frames.text import Phrase
from gd_scenes.pictures.two_minima import (
    BOWL,
    TILTED,
    ValleyBoard,
    fall_short_escape_and_bounce,
    is_convex,
    meets,
)
from gd_video import LectureScene
from gd_video.picture import rate_of, take_steps
from gd_video.stories import require

TITLE = "two_minima.title"


class TwoMinima(LectureScene):
    """With two valleys the start decides which minimum is found. A convex loss has no such trap."""

    def construct(self) -> None:
        curve, starts, lr, steps = "x^4 - 5x^2 + 9", (-2.4, 2.4), 0.01, 80
        level = [descend(curve, start, lr, steps) for start in starts]
        tilted = [descend("x^4 - 5x^2 + x + 9", start, lr, steps) for start in starts]
        leaps = [descend(tilted[1].objective, starts[1], bold, 12) for bold in (0.04, 0.08, 0.12)]
        bowl = descend("0.1x^4 + 1.2x^2 + x + 2", starts[0], lr, 300)

        even = require(self, Valleys.found_by(level), *level)
        valleys = require(self, Valleys.found_by(tilted), *tilted)
        require(self, change(even.left.height, even.right.height) == "same", *level)
        require(self, change(valleys.left.height, valleys.right.height) == "up", *tilted)
        require(self, fall_short_escape_and_bounce(valleys, leaps), *leaps)
        board = ValleyBoard(level, tilted, bowl, valleys)
        require(self, valleys.part(board.rows[TILTED]) and abs(board.risk - 0.5) < 0.05, *tilted)
        require(self, is_convex(bowl, board.view.window) and meets(board.rows[BOWL]), bowl)
        self.add(board)
        self.title(TITLE)

        self.find_a_trap(board, even, valleys)
        self.try_many_starts(board, valleys)
        self.leap(board, leaps)
        self.restart(board, len(leaps))
        self.rule_out_traps(board, valleys)

    def bend(self, board: ValleyBoard, shape: int, seconds: float) -> None:
        """Change the curve. Meanwhile the heading names no function."""
        self.title(TITLE, rate_of(board.run))
        self.play(board.to(seconds, shape=float(shape)))
        self.title(TITLE, board.definition(shape), rate_of(board.run))

    def find_a_trap(self, board: ValleyBoard, even: Valleys, valleys: Valleys) -> None:
        with self.beat("two_minima.question"):
            self.play(board.to(1.2, slope=1.0))
            self.cue()
            self.play(take_steps(board, board.last, 4, speeding=3))
            self.play(board.name_losses(even))
        with self.beat("two_minima.tilt"):
            self.play(board.fade_out("plot.losses", "plot.pair"))
            board.turn(step=0.0)
            self.play(board.fade_in("plot.pair"))
            self.bend(board, TILTED, 2.4)
        with self.answer("two_minima.unequal", low=valleys.left.height, high=valleys.right.height):
            self.play(take_steps(board, board.last, 4, speeding=3))
            self.play(board.name_losses(valleys))
        with self.beat("two_minima.local"):
            self.play(board.to(0.4, slope=0.0), board.fade_out("plot.losses"))
            self.play(board.nudge(3.6))
            self.cue()
            self.play(board.name_minima(), board.fade_out("plot.nudge"))
        with self.beat("two_minima.global"):
            self.play(board.lower_level(2.6))
            self.play(board.name_global())
            self.cue()
            self.play(board.to(1.2, slope=1.0))

    def try_many_starts(self, board: ValleyBoard, valleys: Valleys) -> None:
        with self.beat("two_minima.row", count=len(board.rows[TILTED])):
            self.play(board.fade_out("plot.level", "plot.pair", *board.showing("plot.term")))
            board.turn(step=0.0)
            self.play(board.show_row(TILTED), board.fade_in("key"))
            self.cue()
            self.play(take_steps(board, board.last, 4, speeding=1.5))
        with self.beat("two_minima.basins", hill=valleys.hill.x):
            self.play(board.colour_row(), board.fade_out("plot.row"))
            self.play(board.spread_basins(3))

    def leap(self, board: ValleyBoard, leaps: list[Trace]) -> None:
        with self.beat("two_minima.leap", short=leaps[0].lr, lucky=leaps[1].lr, large=leaps[2].lr):
            self.play(board.fade_out("plot", "count", "key"))
            self.title(TITLE, board.definition(TILTED))
            self.play(*(board.add_leap(index, run) for index, run in enumerate(leaps)))
            for index, run in enumerate(leaps):
                self.play(board.leap(index, run))
                self.play(board.name_fate(index))
                self.cue()

    def restart(self, board: ValleyBoard, leaps: int) -> None:
        with self.beat("two_minima.restarts"):
            self.play(board.fade_out(*(f"leap{index}" for index in range(leaps))))
            self.title(TITLE, board.definition(TILTED), rate_of(board.run))
            self.play(board.make_way_for_risks())
            self.play(board.restart_up_to(1, 1.6))
            self.cue()
            self.play(board.restart_up_to(3, 2.8))
            self.cue()
            self.play(board.restart_up_to(5, 2.4))

    def rule_out_traps(self, board: ValleyBoard, valleys: Valleys) -> None:
        left, right, width = valleys.left.x, valleys.right.x, valleys.width
        with self.beat("two_minima.chord"):
            self.play(board.fade_out("risks", "plot.restarts", "plot.basins", "key"))
            self.play(board.take_the_page(), board.name_trap())
            self.play(board.draw_chord(1.6))
            self.cue()
            self.play(board.to(1.4, traced=0.3))
            self.cue()
            self.play(board.to(1.6, traced=1.0))
        with self.beat("two_minima.convex"):
            self.play(board.fade_out("plot.trap"))
            self.bend(board, BOWL, 2.6)
            self.play(board.name_convex())
            self.cue()
            self.play(board.to(1.6, chord_from=left + 0.4 * width, chord_to=left - 0.25 * width))
            self.play(board.to(1.8, chord_from=right + 0.22 * width, chord_to=left + 0.1 * width))
        with self.beat("two_minima.guarantee"):
            self.play(board.fade_out("plot.chord"))
            board.turn(step=0.0)
            self.play(board.make_way_for_result())
            self.play(board.show_row(BOWL), board.state_result(), board.fade_in("key", "count"))
            self.play(take_steps(board, board.rows[BOWL][0].steps, 3.4, speeding=2, box=board.box))
            self.play(board.name_bottom())
            self.cue()
            self.play(board.give_example("plot", "line"))
        with self.beat("two_minima.warning"):
            self.title(TITLE, Phrase("two_minima.same_starts", lr=board.run.lr))
            self.play(board.make_way_for_other(), board.fade_out("count"))
            self.play(board.show_beside(), board.give_example("other", "network"))
            self.cue()
            self.play(take_steps(board, board.last, 4, "beside", speeding=1.5), board.name_ends())
