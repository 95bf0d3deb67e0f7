from gd_core import descend
from gd_core.facts import change, first_step_within
from gd_core.frames.shapes import run_colour
from gd_core.frames.text import Phrase
from gd_scenes.pictures.two_minima import RowOfBalls, Valleys, close_up
from gd_video import CurveBoard, LectureScene
from gd_video.picture import STEP_GAUGE
from gd_video.stories import hand_over, require, run_on, verdict_caption

TITLE = "two_minima.title"
NEAR = 0.01


class TwoMinima(LectureScene):
    """With two valleys, the start decides which one the ball finds, and it may be the higher."""

    def construct(self) -> None:
        curve = "(x+2)(x+1)(x-1)(x-2)"
        pair = [descend(curve, start=start, lr=0.001, steps=1000) for start in (-3, 3)]
        bold = descend(curve, start=-3, lr=0.075, steps=5)
        tilted = [descend(curve + " + x", start=start, lr=0.001, steps=1000) for start in (-3, 3)]
        level = require(self, Valleys.found_by(pair), *pair)
        uneven = require(self, Valleys.found_by(tilted), *tilted)
        first, second, third = CurveBoard(pair), CurveBoard(bold), CurveBoard(tilted)
        self.add(first)
        self.title(TITLE)

        self.say("two_minima.question")
        self.settle_apart(first, level)

        with self.beat("two_minima.bold", lr=bold.lr):
            hand_over(self, first, second, TITLE)
        self.leap(second, level)

        with self.beat("two_minima.tilt"):
            wide = third.view.window
            third.turn(plot=close_up(uneven))
            hand_over(self, second, third, TITLE)
            self.wait(0.6)
            self.play(third.widen(wide))
        self.settle_apart(third, uneven)
        self.show_basins(third, uneven)
        self.say("two_minima.moral")

    def settle_apart(self, board: CurveBoard, valleys: Valleys) -> None:
        """Let each ball find its own valley, and compare their losses."""
        left, right = valleys.minima
        level = change(left.height, right.height) == "same"
        low, high = sorted((left.height, right.height))
        with self.answer("two_minima.level" if level else "two_minima.unequal", low=low, high=high):
            self.play(board.to(0.4, slope=1.0))
            run_on(self, board, seconds=2.6)
            self.play(board.look_at(close_up(valleys)))
            for index, valley in enumerate(valleys.minima):
                label = Phrase("two_minima.loss", loss=valley.height)
                self.play(
                    board.note(f"floor{index}", label, valley.at, colour=run_colour(index), nudge=(0, 60))
                )

    def leap(self, board: CurveBoard, valleys: Valleys) -> None:
        """Try a rate so large that its first step may clear the hill."""
        run = board.run
        sides = [valleys.side_of(x) for x in run.points[:, 0].tolist()]
        near = first_step_within(run, NEAR)
        over = run.steps > 0 and sides[1] != sides[0]
        with self.answer(
            "two_minima.over" if over else "two_minima.short", x=run.points[min(run.steps, 1), 0]
        ):
            self.play(board.draw_tangent())
            self.play(board.show_stride())
            self.play(board.aim(0.4))
            self.play(board.hop(1.2))
        back = over and near and valleys.reached_by(run) == sides[0]
        with self.answer(Phrase("two_minima.back", step=near) if back else verdict_caption(board)):
            run_on(self, board, seconds=2.8)

    def show_basins(self, board: CurveBoard, valleys: Valleys) -> None:
        """Let go of a row of balls at once. Each start then takes the colour of its valley."""
        row = RowOfBalls(board, valleys)
        with self.beat("two_minima.row", count=len(row.ends)):
            self.play(
                board.clear_notes(), board.fade_out("readouts", *board.layers_of(0), *board.layers_of(1))
            )
            board.turn(step=0.0)
            self.play(*row.show(), board.panel.show_gauges("step", STEP_GAUGE))
            self.wait(0.4)
            run_on(self, board, seconds=2.8)
        with self.beat("two_minima.basins" if row.parted else "two_minima.mixed", hill=valleys.hill.x):
            self.play(*row.colour_by_end())
            if row.parted:
                self.play(row.show_basins())
