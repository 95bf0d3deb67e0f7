from gd_core import Trace, descend
from gd_core.facts import Basins, change
from gd_core.frames.text import Phrase
from gd_scenes.pictures.two_minima import BOWL, RIGHT, TILTED, ValleyBoard, is_convex, meets
from gd_video import LectureScene
from gd_video.picture import rate_of, take_steps
from gd_video.stories import require

TITLE = "two_minima.title"


class TwoMinima(LectureScene):
    """The start decides which local minimum descent finds. On a convex loss, every one is global."""

    def construct(self) -> None:
        curve, starts, lr, steps = "x^4 - 5x^2 + 16", (-2.6, 2.6), 0.01, 80
        level = [descend(curve, start, lr, steps) for start in starts]
        tilted = [descend("x^4 - 5x^2 + 1.5x + 16", start, lr, steps) for start in starts]
        leaps = [descend(tilted[0].objective, start, 0.07, 30) for start in starts]
        bowl = descend("0.1x^4 + 1.8x^2 + 3x + 7", starts[0], lr, 160)

        even = require(self, Basins.found_by(level), *level)
        valleys = require(self, Basins.found_by(tilted), *tilted)
        require(self, change(even.left.height, even.right.height) == "same", *level)
        require(self, change(valleys.left.height, valleys.right.height) == "up", *tilted)
        require(self, all(valleys.jumped_by(run) for run in leaps), *leaps)
        board = ValleyBoard(level, tilted, bowl, valleys)
        require(self, valleys.part(board.rows[TILTED]), *tilted)
        require(self, is_convex(bowl, board.view.window) and meets(board.rows[BOWL]), bowl)
        tries = [descend(tilted[0].objective, start, lr, steps) for start in (2.3, -0.6, 0.7)]
        require(self, [valleys.reached_by(run) for run in tries] == [1, 0, 1], *tries)
        self.add(board)
        self.title(TITLE)

        self.get_stuck(board, even, valleys)
        self.try_many_starts(board)
        self.seek_the_deeper_valley(board, leaps, tries)
        self.rule_out_worse_valleys(board)

    def get_stuck(self, board: ValleyBoard, even: Basins, valleys: Basins) -> None:
        with self.beat("two_minima.equal"):
            self.play(board.to(0.6, slope=1.0))
            self.play(take_steps(board, board.last, 2.8, speeding=3))
            self.play(board.name_losses(even))
        with self.beat("two_minima.question"):
            self.play(board.fade_out("plot.losses", "plot.pair"))
            board.turn(step=0.0)
            self.play(board.fade_in("plot.pair"))
            self.title(TITLE, rate_of(board.run))
            self.play(board.to(1.8, shape=float(TILTED)))
            self.title(TITLE, board.definition(TILTED), rate_of(board.run))
        with self.answer("two_minima.stuck", low=valleys.left.height, high=valleys.right.height):
            self.play(take_steps(board, board.last, 3.4, speeding=3))
            self.cue()
            self.play(board.name_losses(valleys))
        with self.beat("two_minima.local"):
            self.play(board.fade_out("plot.losses", "plot.pair", "count"), board.fade_in("plot.stuck"))
            self.play(board.close_in())
            for side in (1, -1):
                for move in board.nudge(side):
                    self.play(move)
            self.play(board.name_way_back())
            self.cue()
            self.play(board.name_minima())
        with self.beat("two_minima.global"):
            self.play(board.fade_out(*board.showing("plot.nudge")))
            self.play(board.lower_level(2.2))
            self.play(board.name_global())
            self.cue()
            self.play(board.show_flat_tangents())

    def try_many_starts(self, board: ValleyBoard) -> None:
        row = board.rows[TILTED]
        with self.beat("two_minima.row", count=len(row)):
            self.play(board.fade_out("plot.level", "plot.stuck", "plot.flat", *board.showing("plot.term")))
            board.turn(step=0.0)
            self.play(board.widen(board.stages[0].window, 0.8))
            self.play(board.show_row(TILTED), board.fade_in("key", "count"))
            self.play(take_steps(board, board.last, 3.2, speeding=1.5))
            self.cue()
            self.play(board.count_balls(row))
        with self.beat("two_minima.sides"):
            self.play(
                board.colour_row(row), board.fade_out("plot.row", "count"), board.to(0.5, two_kinds=1.0)
            )
            self.cue()
            self.play(board.spread_basins(2.6))
            self.play(board.name_basins())

    def seek_the_deeper_valley(self, board: ValleyBoard, leaps: list[Trace], tries: list[Trace]) -> None:
        with self.beat("two_minima.leap", lr=leaps[0].lr):
            self.play(board.fade_out("plot.coloured", "plot.counts", "plot.ways"), board.to(0.5, shaded=0.0))
            self.title(TITLE, board.definition(TILTED), rate_of(leaps[0]))
            board.turn(step=0.0)
            self.play(board.colour_row(leaps))
            self.cue()
            self.play(board.show_jumps(leaps))
            self.play(take_steps(board, leaps[0].steps, 2.4, speeding=2))
        with self.beat("two_minima.best"):
            self.play(board.fade_out("plot.jumps", "plot.coloured", "plot.basins"))
            self.title(TITLE, board.definition(TILTED), rate_of(tries[0]))
            self.cue()
            for number, run in enumerate(tries, 1):
                self.play(board.try_start(number, run))
            self.cue()
            self.play(board.keep_the_best(tries))

    def rule_out_worse_valleys(self, board: ValleyBoard) -> None:
        with self.beat("two_minima.slopes"):
            self.play(board.fade_out(*board.showing("plot.try"), "key"))
            self.title(TITLE, board.definition(TILTED))
            self.play(board.make_way())
            self.play(board.fade_in("slopes"))
            self.cue()
            self.play(board.trace_slope(3.8))
            self.cue()
            self.play(board.fade_in("plot.minima", "slopes.minima", "links"))
        with self.beat("two_minima.falls"):
            self.play(board.to(2.8, fallen=1.0))
        with self.beat("two_minima.convex"):
            self.title(TITLE, Phrase("two_minima.another"))
            self.play(board.to(4.0, shape=float(BOWL)))
            self.title(TITLE, Phrase("two_minima.another"), board.definition(BOWL))
            self.play(board.name_convex())
            self.cue()
            self.play(board.slide_tangent(3.2))
            self.play(board.name_rise())
        with self.beat("two_minima.guarantee"):
            self.play(board.fade_out("slopes", "links", "plot.minima"))
            self.title(TITLE, board.definition(BOWL), rate_of(board.run))
            self.play(board.fill_the_page())
            board.turn(step=0.0, two_kinds=0.0)
            self.play(board.show_row(BOWL), board.fade_in("key", "count"))
            self.play(take_steps(board, board.rows[BOWL][0].steps, 3.0, speeding=2))
            self.cue()
            self.play(board.name_bottom())
        with self.beat("two_minima.answer"):
            self.title(TITLE, rate_of(board.run))
            self.play(board.fade_out("count"), board.make_room_for_both())
            self.play(board.show_beside(), board.to(0.5, two_kinds=1.0))
            self.play(take_steps(board, board.last, 2.4, "beside", speeding=1.5, box=RIGHT))
            self.cue()
            self.play(*board.name_ends())
