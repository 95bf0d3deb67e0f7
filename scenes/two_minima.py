from gd_core import Trace, descend
from gd_core.facts import Basins, change
from gd_core.frames.text import Phrase
from gd_scenes.pictures.two_minima import BOWL, ONE_VALLEY, RIGHT, TILTED, ValleyBoard, is_convex, meets
from gd_video import LectureScene
from gd_video.picture import rate_of, take_steps
from gd_video.stories import require

TITLE = "two_minima.title"


class TwoMinima(LectureScene):
    """The start decides which local minimum descent finds. On a convex loss, every one is global."""

    def construct(self) -> None:
        curve, starts, lr, steps = "x^4 - 5x^2 + 16", (-2.3, 2.3), 0.01, 90
        level = [descend(curve, start, lr, steps) for start in starts]
        tilted = [descend("x^4 - 5x^2 + 1.5x + 16", start, lr, steps) for start in starts]
        leaps = [descend(tilted[0].objective, start, 0.07, 30) for start in (-2.6, 2.6)]
        bowl = descend("0.1x^4 + 1.2x^2 + 1.3x + 7", starts[0], lr, 280)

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
        self.leap(board, leaps, valleys)
        self.rule_out_worse_valleys(board)

    def get_stuck(self, board: ValleyBoard, even: Basins, valleys: Basins) -> None:
        with self.beat("two_minima.question"):
            self.play(board.to(0.6, slope=1.0))
            self.play(take_steps(board, board.last, 2.8, speeding=3))
            self.play(board.name_losses(even))
        with self.beat("two_minima.stuck", low=valleys.left.height, high=valleys.right.height):
            self.play(board.fade_out("plot.losses", "plot.pair"))
            board.turn(step=0.0)
            self.play(board.fade_in("plot.pair"))
            self.title(TITLE, rate_of(board.run))
            self.play(board.to(1.8, shape=float(TILTED)))
            self.title(TITLE, board.definition(TILTED), rate_of(board.run))
            self.cue()
            self.play(take_steps(board, board.last, 3, speeding=3))
            self.play(board.name_losses(valleys))
        with self.beat("two_minima.local"):
            self.play(board.fade_out("plot.losses", "plot.pair", "count"), board.fade_in("plot.stuck"))
            for side in (1, -1):
                for move in board.nudge(side):
                    self.play(move)
            self.play(board.name_way_back())
            self.cue()
            self.play(board.name_minima())
        with self.beat("two_minima.blind"):
            self.play(board.fade_out("plot.terms", *board.showing("plot.nudge")))
            self.play(board.to(2, covered=1.0))
            self.cue()
            self.play(board.show_flat_tangent(1))
        with self.beat("two_minima.global"):
            self.play(board.to(1.4, covered=0.0))
            self.play(board.fade_in("plot.terms"), board.lower_level(2.2))
            self.play(board.name_global())
            self.cue()
            self.play(board.show_flat_tangent(0))

    def try_many_starts(self, board: ValleyBoard, valleys: Basins) -> None:
        row = board.rows[TILTED]
        with self.beat("two_minima.row", count=len(row)):
            self.play(board.fade_out("plot.level", "plot.stuck", *board.showing("plot.flat", "plot.term")))
            board.turn(step=0.0)
            self.play(board.show_row(TILTED), board.fade_in("key", "count"))
            self.play(take_steps(board, board.last, 3.2, speeding=1.5))
            self.cue()
            self.play(board.tally("tally", row, "plot"))
        with self.beat("two_minima.sides"):
            self.play(
                board.colour_row(row), board.fade_out("plot.row", "count"), board.to(0.5, two_kinds=1.0)
            )
            self.cue()
            self.play(board.spread_basins(2.6))
            self.play(board.name_basins())
        with self.beat("two_minima.best"):
            self.play(board.fade_out("plot.ways", "tally"))
            self.play(board.name_losses(valleys))
            self.cue()
            self.play(board.ring_the_best())

    def leap(self, board: ValleyBoard, leaps: list[Trace], valleys: Basins) -> None:
        with self.beat("two_minima.leap", lr=leaps[0].lr):
            self.play(board.fade_out("plot.coloured", "plot.losses", "plot.best"))
            board.turn(step=0.0)
            self.play(board.make_room_above(leaps))
            self.play(board.show_jumps(leaps))
            self.cue()
            self.title(TITLE, board.definition(TILTED))
            self.play(board.to(2.6, rate=leaps[0].lr))
            self.title(TITLE, board.definition(TILTED), rate_of(leaps[0]))
            self.cue()
            self.play(take_steps(board, leaps[0].steps, 3, speeding=3))
            self.play(board.name_losses(valleys, swapped=True))

    def rule_out_worse_valleys(self, board: ValleyBoard) -> None:
        with self.beat("two_minima.slopes"):
            self.play(board.fade_out("plot.jumps", "plot.losses", "plot.basins", "key"))
            self.title(TITLE, board.definition(TILTED))
            self.play(board.make_way())
            self.play(board.fade_in("slopes"))
            self.cue()
            self.play(board.trace_slope(3.8))
            self.cue()
            self.play(board.fade_in("plot.minima", "slopes.minima", "links"))
        with self.beat("two_minima.falls"):
            self.play(board.to(2.8, fallen=1.0))
        with self.beat("two_minima.one_valley"):
            self.title(TITLE, Phrase("two_minima.another"))
            self.play(board.to(3.0, shape=ONE_VALLEY))
            self.play(board.look_closer(), board.name_one_valley())
        with self.beat("two_minima.convex"):
            self.play(board.fade_out("plot.one_valley"))
            self.play(board.to(2.6, shape=float(BOWL)))
            self.play(*board.name_convex())
            self.cue()
            self.play(board.slide_tangent(2.6))
        with self.beat("two_minima.guarantee"):
            self.play(board.fade_out("slopes", "links", "plot.minima"))
            self.title(TITLE, rate_of(board.run))
            self.play(board.fill_the_page())
            board.turn(step=0.0, two_kinds=0.0)
            self.play(board.show_row(BOWL), board.fade_in("key", "count"))
            self.play(take_steps(board, board.rows[BOWL][0].steps, 3.0, speeding=2))
            self.cue()
            self.play(board.tally("tally_bowl", board.rows[BOWL], "plot"), board.name_bottom())
        with self.beat("two_minima.answer"):
            self.play(board.fade_out("count"), board.make_room_for_both())
            self.play(board.show_beside(), board.to(0.5, two_kinds=1.0))
            self.play(take_steps(board, board.last, 2.4, "beside", speeding=1.5, box=RIGHT))
            self.cue()
            self.play(board.tally("tally_beside", board.rows[TILTED], "other"), board.name_ends())
