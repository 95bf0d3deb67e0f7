from gd_core import Trace, descend
from gd_core.facts import Basins, change
from gd_scenes.pictures.two_minima import BOWL, RIGHT, TILTED, ValleyBoard, is_convex, meets
from gd_video import LectureScene
from gd_video.picture import rate_of, take_steps
from gd_video.stories import require

TITLE = "two_minima.title"


class TwoMinima(LectureScene):
    """Descent finds a local minimum, and the start decides which. On a convex loss it is the global one."""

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
            self.play(board.to(1.0, slope=1.0))
            self.cue()
            self.play(take_steps(board, board.last, 3.6, speeding=3))
            self.play(board.name_losses(even))
        with self.beat("two_minima.tilt", low=valleys.left.height, high=valleys.right.height):
            self.play(board.fade_out("plot.losses", "plot.pair"))
            board.turn(step=0.0)
            self.play(board.fade_in("plot.pair"))
            self.bend(board, TILTED, 2.0)
            self.cue()
            self.play(take_steps(board, board.last, 3.6, speeding=3))
            self.play(board.name_losses(valleys))
        with self.beat("two_minima.local"):
            self.play(board.fade_out("plot.losses", "plot.pair", "count"), board.fade_in("plot.minima"))
            self.play(board.nudge(3.6))
            self.cue()
            self.play(board.name_minima())
        with self.beat("two_minima.global"):
            self.play(board.fade_out("plot.nudge"))
            self.play(board.lower_level(2.6))
            self.play(board.name_global())
            self.cue()
            self.play(board.show_flat_tangents(1.4))

    def try_many_starts(self, board: ValleyBoard, valleys: Basins) -> None:
        with self.beat("two_minima.row", count=len(board.rows[TILTED])):
            self.play(board.fade_out("plot.level", "plot.minima", "plot.flat", *board.showing("plot.term")))
            board.turn(step=0.0)
            self.play(board.show_row(TILTED), board.fade_in("key", "count"))
            self.cue()
            self.play(take_steps(board, board.last, 4, speeding=1.5))
            self.play(board.count_balls())
        with self.beat("two_minima.sides"):
            self.play(board.colour_row(), board.fade_out("plot.row", "count"))
            self.cue()
            self.play(board.spread_basins(3))

    def leap(self, board: ValleyBoard, leaps: list[Trace]) -> None:
        with self.beat("two_minima.leap", lr=leaps[0].lr):
            self.play(board.fade_out("plot.coloured", "plot.basins", "plot.counts", "key"))
            self.title(TITLE, board.definition(TILTED), rate_of(leaps[0]))
            self.play(board.add_leap(1, leaps[1]))
            self.cue()
            self.play(board.leap(1, leaps[1]))
            self.play(board.name_jump(1))
        with self.beat("two_minima.luck"):
            self.play(board.fade_out("plot.leap1", "plot.jump1"), board.add_leap(0, leaps[0]))
            self.play(board.leap(0, leaps[0]))
            self.play(board.name_jump(0))

    def rule_out_worse_valleys(self, board: ValleyBoard) -> None:
        with self.beat("two_minima.slopes"):
            self.play(board.fade_out("plot.leap0", "plot.jump0"))
            self.title(TITLE, board.definition(TILTED), rate_of(board.run))
            self.play(board.make_way())
            self.play(board.fade_in("slopes"))
            self.cue()
            self.play(board.trace_slope(4.4))
            self.cue()
            self.play(board.fade_in("plot.minima", "slopes.minima", "links"))
        with self.beat("two_minima.falls"):
            self.play(board.to(3.2, fallen=1.0))
        with self.beat("two_minima.convex"):
            self.bend(board, BOWL, 4.4)
            self.cue()
            self.play(board.name_convex())
        with self.beat("two_minima.once"):
            self.play(*board.slide_tangent(4.4))
            self.play(board.name_crossing())
        with self.beat("two_minima.guarantee"):
            self.play(board.fade_out("slopes", "links", "plot.minima", "plot.turned"))
            self.play(board.fill_the_page())
            board.turn(step=0.0)
            self.play(board.show_row(BOWL), board.fade_in("key"))
            self.cue()
            self.play(take_steps(board, board.rows[BOWL][0].steps, 3.6, speeding=2))
            self.play(board.name_bottom())
        with self.beat("two_minima.answer"):
            self.title(TITLE, rate_of(board.run))
            self.play(board.make_room_for_both())
            self.play(board.show_beside())
            self.play(take_steps(board, board.last, 3.2, "beside", speeding=1.5, box=RIGHT))
            self.play(board.name_ends())
            self.cue()
            self.play(board.state_moral())
