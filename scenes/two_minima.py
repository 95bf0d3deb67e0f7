from gd_core import Trace, descend
from gd_core.facts import change, first_step_within
from gd_core.frames.text import Phrase
from gd_scenes.pictures.two_minima import Row, ValleyBoard, Valleys, close_up, is_convex, starts_in
from gd_video import LectureScene
from gd_video.stories import hand_over, require, run_on

TITLE = "two_minima.title"
NEAR = 0.01


class TwoMinima(LectureScene):
    """With two valleys the start decides which minimum is found. A convex loss has no such trap."""

    def construct(self) -> None:
        curve = "(x+2)(x+1)(x-1)(x-2)"
        pair = [descend(curve, start, lr=0.001, steps=1000) for start in (-3, 3)]
        bold = descend(curve, start=-3, lr=0.075, steps=5)
        tilted = [descend(curve + " + x", start, lr=0.005, steps=1000) for start in (-2.4, 2.3)]
        bowl = descend("0.2x^4 + 0.5x^2 + x - 3", start=-2.4, lr=tilted[0].lr, steps=tilted[0].steps)

        level = require(self, Valleys.found_by(pair), *pair)
        uneven = require(self, Valleys.found_by(tilted), *tilted)
        require(self, change(level.left.height, level.right.height) == "same", *pair)
        require(self, change(uneven.left.height, uneven.right.height) == "up", *tilted)
        require(self, level.crossed_and_left_by(bold) and first_step_within(bold, NEAR), bold)
        window = close_up(uneven)
        row, bowl_row = (Row.like(run, starts_in(window, tilted[0])) for run in (tilted[0], bowl))
        require(self, uneven.part(row), *tilted)
        require(self, is_convex(bowl, window) and bowl_row.meets, bowl)

        first, second = ValleyBoard(pair), ValleyBoard([bold])
        third, fourth = ValleyBoard(tilted, window), ValleyBoard([bowl], window)
        self.add(first)
        self.title(TITLE)
        self.settle_apart(first, level)
        self.leap(first, second, bold)
        self.compare_minima(second, third, uneven)
        self.try_many_starts(third, uneven, row)
        self.define_convex(third, fourth, uneven)
        with self.beat("two_minima.guarantee"):
            self.title(TITLE, Phrase("two_minima.small_steps", lr=bowl.lr))
            self.play(fourth.clear_notes("plot.chord"))
            self.play(fourth.make_way())
            self.play(*fourth.show_beside(row, uneven), *fourth.show_row(bowl_row, colour="ball"))
            run_on(self, fourth, seconds=3.6)
            self.play(fourth.name_ends(bowl_row, uneven))

    def settle_apart(self, board: ValleyBoard, valleys: Valleys) -> None:
        with self.beat("two_minima.question"):
            self.play(board.to(1.8, slope=1.0))
        with self.answer("two_minima.level", low=valleys.left.height, high=valleys.right.height):
            run_on(self, board, seconds=3.6)
            self.play(board.look_at(close_up(valleys)))
            self.play(*board.name_losses(valleys))

    def leap(self, old: ValleyBoard, board: ValleyBoard, run: Trace) -> None:
        with self.beat("two_minima.bold", lr=run.lr):
            hand_over(self, old, board, TITLE)
            self.cue()
            self.play(board.draw_tangent())
            self.play(board.show_stride(1.4))
            self.play(board.aim(0.4))
            self.play(board.hop(1.0))
        with self.answer("two_minima.back", step=first_step_within(run, NEAR)):
            run_on(self, board, seconds=3.2)

    def compare_minima(self, old: ValleyBoard, board: ValleyBoard, valleys: Valleys) -> None:
        with self.beat("two_minima.tilt"):
            hand_over(self, old, board, TITLE)
            self.play(board.draw_tangent())
        with self.answer("two_minima.unequal", low=valleys.left.height, high=valleys.right.height):
            run_on(self, board, seconds=3.6)
            self.play(*board.name_losses(valleys))
        with self.beat("two_minima.local"):
            self.play(board.to(0.4, slope=0.0), board.clear_notes(), board.add_probe(valleys.right))
            self.play(board.probe_round(valleys))
            self.cue()
            self.play(*board.name_minima(valleys))
        with self.beat("two_minima.global"):
            self.play(board.fade_out("plot.probe"), board.add_level(valleys.right.height))
            self.play(board.to(2.6, level=valleys.left.height))
            self.play(board.fade_out("plot.term0"))
            self.play(board.name_global(valleys))
            self.cue()
            self.play(board.draw_tangent())

    def try_many_starts(self, board: ValleyBoard, valleys: Valleys, row: Row) -> None:
        with self.beat("two_minima.row", count=len(row.runners)):
            self.play(
                board.fade_out("plot.level", "plot.floor", "count", *board.layers_of(0), *board.layers_of(1))
            )
            board.turn(step=0.0)
            self.play(*board.show_row(row))
            self.wait(0.6)
            self.cue()
            run_on(self, board, seconds=3.6)
        with self.beat("two_minima.basins", hill=valleys.hill.x):
            self.play(*board.colour_row(row, valleys))
            self.cue()
            self.play(board.spread_basins(valleys))
        unlucky = row.beyond(valleys.hill.x)
        with self.beat("two_minima.restarts", count=len(unlucky.runners)):
            self.play(board.ring_best(valleys.left))
            self.wait(1.2)
            self.cue()
            self.play(board.fade_out("plot.best", "plot.coloured", "count"))
            board.turn(step=0.0)
            self.play(*board.show_row(unlucky, valleys))
            run_on(self, board, seconds=2.6)
            self.play(board.ring_best(valleys.right))

    def define_convex(self, old: ValleyBoard, board: ValleyBoard, valleys: Valleys) -> None:
        left, right, width = valleys.left.x, valleys.right.x, valleys.width
        with self.beat("two_minima.chord"):
            self.play(old.clear_notes("plot.term", "plot.row", "plot.best", "plot.basins", "count", "key"))
            self.cue()
            self.play(old.add_chord(left - 0.2 * width, left + 0.1 * width))
            self.play(old.to(1.0, chord_to=left + 0.2 * width))
            self.cue()
            self.play(old.to(1.6, chord_to=right))
            self.play(old.to(1.4, chord_from=left))
        with self.beat("two_minima.convex"):
            board.hide("count", *board.layers_of(0))
            hand_over(self, old, board, TITLE)
            self.play(board.add_chord(left, right), board.name_convex())
            self.cue()
            self.play(board.to(1.4, chord_from=left - 0.25 * width, chord_to=left + 0.4 * width))
            self.play(board.to(1.8, chord_from=left - 0.1 * width, chord_to=right + 0.2 * width))
            self.cue()
            self.play(board.to(1.0, chord_from=board.run.points[-1, 0]))
            self.play(board.to(1.4, chord_to=right + 0.05 * width))
