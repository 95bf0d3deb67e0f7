from gd_core import Trace, descend
from gd_core.facts import Basins, change
from gd_core.frames.text import Phrase
from gd_scenes.pictures.two_minima import BOWL, LEFT, RIGHT, TILTED, ValleyBoard, is_convex, meets
from gd_video import LectureScene
from gd_video.picture import rate_of, take_steps
from gd_video.stories import require

TITLE = "two_minima.title"


class TwoMinima(LectureScene):
    """With two valleys the start decides which one is found. A convex loss has no worse valley."""

    def construct(self) -> None:
        curve, starts, lr, steps = "x^4 - 5x^2 + 16", (-2.6, 2.6), 0.01, 80
        level = [descend(curve, start, lr, steps) for start in starts]
        tilted = [descend("x^4 - 5x^2 + 1.5x + 16", start, lr, steps) for start in starts]
        leaps = [descend(tilted[0].objective, start, 0.07, 20) for start in starts]
        bowl = descend("0.1x^4 + 1.2x^2 + x + 7", starts[0], lr, 300)

        even = require(self, Basins.found_by(level), *level)
        valleys = require(self, Basins.found_by(tilted), *tilted)
        require(self, change(even.left.height, even.right.height) == "same", *level)
        require(self, change(valleys.left.height, valleys.right.height) == "up", *tilted)
        require(self, all(valleys.jumped_by(run) for run in leaps), *leaps)
        board = ValleyBoard(level, tilted, bowl, valleys)
        require(self, valleys.part(board.rows[TILTED]), *tilted)
        require(self, is_convex(bowl, board.view.window) and meets(board.rows[BOWL]), bowl)
        self.add(board)
        self.title(TITLE)

        self.get_stuck(board, even, valleys)
        self.try_many_starts(board, valleys)
        self.leap(board, leaps)
        self.rule_out_worse_valleys(board)

    def bend(self, board: ValleyBoard, shape: int, seconds: float) -> None:
        """Change the curve. Meanwhile the heading names no function."""
        self.title(TITLE, rate_of(board.run))
        self.play(board.to(seconds, shape=float(shape)))
        self.title(TITLE, board.definition(shape), rate_of(board.run))

    def get_stuck(self, board: ValleyBoard, even: Basins, valleys: Basins) -> None:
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
            self.wait(1.2)
        with self.beat("two_minima.global"):
            self.play(board.lower_level(2.6))
            self.play(board.name_global())
            self.cue()
            self.play(board.to(1.2, slope=1.0))

    def try_many_starts(self, board: ValleyBoard, valleys: Basins) -> None:
        with self.beat("two_minima.row", count=len(board.rows[TILTED])):
            self.play(board.fade_out("plot.level", "plot.pair", *board.showing("plot.term")))
            board.turn(step=0.0)
            self.play(board.show_row(TILTED), board.fade_in("key"))
            self.cue()
            self.play(take_steps(board, board.last, 4, speeding=1.5))
        with self.beat("two_minima.basins", hill=valleys.hill.x):
            self.play(board.colour_row(), board.fade_out("plot.row", "key", "count"))
            self.cue()
            self.play(board.spread_basins(3))

    def leap(self, board: ValleyBoard, leaps: list[Trace]) -> None:
        with self.beat("two_minima.leap", lr=leaps[0].lr):
            self.title(TITLE, board.definition(TILTED))
            self.play(board.fade_out("plot.coloured", "plot.basins"), *board.show_fates())
            self.play(board.to(3, rate=leaps[0].lr))
            self.cue()
            self.play(*(board.add_leap(side, run) for side, run in enumerate(leaps)))
            self.play(board.leap(1, leaps[1]))
            self.play(board.name_jump(1))
            self.wait(1.2)
        with self.beat("two_minima.luck"):
            self.play(board.fade_in("plot.leap1", opacity=0.3))
            self.play(board.leap(0, leaps[0]))
            self.play(board.name_jump(0))

    def rule_out_worse_valleys(self, board: ValleyBoard) -> None:
        with self.beat("two_minima.slopes"):
            self.play(board.fade_out(*board.showing("plot.leap", "plot.jump", "plot.fates", "rate")))
            self.title(TITLE, board.definition(TILTED), rate_of(board.run))
            self.play(board.make_way())
            self.play(board.fade_in("slopes"))
            self.play(board.trace_slope(4.4))
            self.cue()
            self.play(board.fade_in("plot.minima", "slopes.minima", "slopes.signs"))
            self.wait(1.2)
        with self.beat("two_minima.falls"):
            self.play(board.to(3.2, fallen=1.0))
        with self.beat("two_minima.convex"):
            self.play(board.fade_out("slopes.signs"))
            self.bend(board, BOWL, 3.6)
            self.play(board.name_convex())
            self.wait(1.2)
        with self.beat("two_minima.guarantee"):
            board.turn(step=0.0)
            self.play(board.name_crossing(), board.state_result())
            self.wait(0.6)
            self.cue()
            self.play(board.fade_out("plot.minima"), board.show_row(BOWL))
            self.play(take_steps(board, board.rows[BOWL][0].steps, 3.6, speeding=2, box=LEFT))
            self.play(board.name_bottom())
        with self.beat("two_minima.restart"):
            self.title(TITLE, Phrase("two_minima.same_starts", lr=board.run.lr))
            self.play(board.fade_out("slopes"))
            self.play(board.show_beside())
            self.play(take_steps(board, board.last, 3.6, "beside", speeding=1.5, box=RIGHT))
            self.play(board.name_ends())
            self.cue()
            self.play(board.lower_plots())
            self.play(board.keep_lowest(1.2), board.state_moral())
            self.wait(1.2)
