from gd_core import Trace, descend
from gd_core.facts import Basins, change
from gd_core.frames.text import Phrase
from gd_scenes.pictures.two_minima import BOWL, PARABOLA, TILTED, ValleyBoard, is_convex, meets
from gd_video import LectureScene
from gd_video.picture import rate_of, take_steps
from gd_video.stories import require

TITLE = "two_minima.title"


class TwoMinima(LectureScene):
    """With two valleys the start decides which one is found. A convex loss has no worse valley."""

    def construct(self) -> None:
        curve, starts, lr, steps = "x^4 - 5x^2 + 9", (-2.4, 2.4), 0.01, 80
        level = [descend(curve, start, lr, steps) for start in starts]
        tilted = [descend("x^4 - 5x^2 + x + 9", start, lr, steps) for start in starts]
        leaps = [descend(tilted[0].objective, start, 0.09, 20) for start in starts]
        bowls = [descend(bowl, starts[0], lr, 300) for bowl in ("0.1x^4 + 1.2x^2 + x + 2", "2x^2 + x + 2")]

        even = require(self, Basins.found_by(level), *level)
        valleys = require(self, Basins.found_by(tilted), *tilted)
        require(self, change(even.left.height, even.right.height) == "same", *level)
        require(self, change(valleys.left.height, valleys.right.height) == "up", *tilted)
        require(self, all(valleys.jumped_by(run) for run in leaps), *leaps)
        board = ValleyBoard(level, tilted, bowls, valleys)
        require(self, valleys.part(board.rows[TILTED]) and abs(board.risk - 0.5) < 0.05, *tilted)
        for shape, bowl in zip((BOWL, PARABOLA), bowls, strict=True):
            require(self, is_convex(bowl, board.view.window) and meets(board.rows[shape]), bowl)
        self.add(board)
        self.title(TITLE)

        self.get_stuck(board, even, valleys)
        self.try_many_starts(board, valleys)
        self.leap(board, leaps)
        self.restart(board)
        self.draw_a_chord(board)
        self.rule_out_worse_valleys(board, valleys)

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
            self.play(board.colour_row(), board.fade_out("plot.row"))
            self.play(board.spread_basins(3))

    def leap(self, board: ValleyBoard, leaps: list[Trace]) -> None:
        with self.beat("two_minima.leap", lr=leaps[0].lr):
            self.play(board.fade_out("plot.coloured", "plot.basins", "count", "key"))
            self.title(TITLE, board.definition(TILTED), rate_of(leaps[0]))
            self.play(*(board.add_leap(side, run) for side, run in enumerate(leaps)))
            self.cue()
            self.play(board.leap(1, leaps[1]))
            self.play(board.name_jump(1))
            self.cue()
            self.play(board.fade_in("plot.leap1", opacity=0.3))
            self.play(board.leap(0, leaps[0]))
            self.play(board.name_jump(0))
            self.wait(1.2)

    def restart(self, board: ValleyBoard) -> None:
        with self.beat("two_minima.restarts"):
            self.play(board.fade_out(*board.showing("plot.leap", "plot.jump")))
            self.title(TITLE, board.definition(TILTED), rate_of(board.run))
            self.play(board.make_way_for_risks(), board.fade_in("plot.basins"))
            self.play(board.fade_in("risks", "key"))
            self.play(board.restart_up_to(1, 1.6))
            self.cue()
            self.play(board.restart_up_to(3, 2.8))
            self.cue()
            self.play(board.restart_up_to(5, 2.4))

    def draw_a_chord(self, board: ValleyBoard) -> None:
        whole = board.view.window
        with self.beat("two_minima.chord"):
            self.play(board.fade_out("risks", "plot.restarts", "plot.basins", "key"))
            self.play(board.take_the_page(), board.name_worse())
            self.cue()
            self.play(board.draw_chord(2.4))
        with self.beat("two_minima.close"):
            self.play(board.close_in(1.8))
            self.play(board.compare_with_level("chord_falls", 1.8), board.mark_level())
            self.cue()
            self.play(board.compare_with_level("curve_rises", 1.8))
            self.wait(0.6)
        with self.beat("two_minima.forced"):
            self.play(board.fade_out(*board.showing("plot.close")))
            self.play(board.to(1.6, plot=whole), board.to(3.6, traced=1.0))
            self.wait(1.2)

    def rule_out_worse_valleys(self, board: ValleyBoard, valleys: Basins) -> None:
        left, right, width = valleys.left.x, valleys.right.x, valleys.width
        with self.beat("two_minima.convex"):
            self.play(board.fade_out("plot.worse"))
            self.bend(board, BOWL, 2.6)
            self.play(board.name_convex())
            self.wait(1.2)
            self.cue()
            self.play(board.to(1.6, chord_from=left + 0.4 * width, chord_to=left - 0.25 * width))
            self.play(board.to(1.8, chord_from=right + 0.22 * width, chord_to=left + 0.1 * width))
        with self.beat("two_minima.guarantee"):
            self.play(board.fade_out("plot.chord"))
            board.turn(step=0.0)
            self.play(board.make_way_for_result())
            self.play(board.show_row(BOWL), board.state_result(), board.fade_in("key", "count"))
            self.cue()
            self.play(take_steps(board, board.rows[BOWL][0].steps, 3.4, speeding=2, box=board.box))
            self.play(board.name_bottom(BOWL))
        with self.beat("two_minima.curvature"):
            self.play(board.fade_out("result", "plot.row", "plot.end", "key", "count"))
            self.play(board.take_the_page(), board.slide_tangent(3.4))
            self.wait(1.2)
            self.cue()
            self.play(board.fade_out("plot.tangent"))
            self.bend(board, PARABOLA, 1.4)
            self.play(board.name_parabola())
            self.wait(1.2)
        with self.beat("two_minima.warning"):
            self.title(TITLE, Phrase("two_minima.same_starts", lr=board.run.lr))
            board.turn(step=0.0)
            self.play(board.make_way_for_other(), board.fade_out("plot.example"))
            self.play(board.show_beside())
            self.play(board.mark_hill(1.2))
            self.cue()
            self.play(*board.show_both_rows())
            self.play(take_steps(board, board.rows[PARABOLA][0].steps, 3.4, speeding=2.5, box=board.box))
            self.play(board.name_ends(), board.name_bottom(PARABOLA))
