import numpy as np

from gd_core.frames.text import Maths
from gd_core.geometry import Box
from gd_scenes.pictures.feature_scaling import (
    MAP,
    BarBoard,
    LossBoard,
    Plants,
    changed,
    name_rule,
    steps_needed,
    tuned,
)
from gd_video import LectureScene
from gd_video.picture import about, rewind, take_steps
from gd_video.stories import require

MODEL = "hat(y) = w_1 x_1 + w_2 x_2"
# Seconds in which to read something that has just been written.
_READING = 1.0
_LEVELS = "plot.levels", "names.rise"


class FeatureScaling(LectureScene):
    """Features on different scales make a narrow valley. Standardising them makes it rounder."""

    def construct(self) -> None:
        water, sun = (3.9, 2.4, 4.3, 1.9, 1.8, 3.7), (13, 1, 9, 15, 7, 3)
        plants = Plants(np.column_stack([water, sun]), np.array((39.4, 20.8, 38.6, 29.0, 22.0, 30.2)))
        require(self, plants.fit_the_story, tuned(plants.loss))
        bars, board = BarBoard(plants), LossBoard(plants)
        self.add(board, bars)
        self.title("feature_scaling.title")

        with self.beat("feature_scaling.hook"):
            self.play(take_steps(board, board.runs[0].steps // 3, 3, speeding=1.5))
        self.square_the_errors(bars, board)
        self.descend_unscaled(bars, board)
        self.standardise(bars, board)

    def square_the_errors(self, bars: BarBoard, board: LossBoard) -> None:
        (water, sun), best = bars.plants.deviations, bars.plants.loss.centre
        with self.beat("feature_scaling.features"):
            self.play(board.fade_out("plot", "names"))
            self.title("feature_scaling.title", Maths(f"{MODEL} + b"))
            self.play(bars.fade_in("data"), bars.to(2.6, grown=1.0))
            self.cue()
            self.play(bars.fade_in("data.term"))
        with self.beat("feature_scaling.subtract"):
            self.play(bars.fade_out("data.term"), bars.fade_in("data.means"))
            self.wait(_READING)
            self.cue()
            self.play(bars.to(2.6, centred=1.0))
            self.title("feature_scaling.title", Maths(MODEL))
        with self.beat("feature_scaling.std", water=water, sun=sun):
            self.play(bars.fade_out("data.means", "data.growth"))
            self.play(bars.define_deviation(), bars.fade_in("data.bands", "data.spreads"))
            self.play(bars.to(2.6, banded=1.0))
        self.say("feature_scaling.question", ratio=sun / water)
        with self.beat("feature_scaling.fit", first=best[0], second=best[1]):
            self.play(bars.fade_out("data.bands", "data.spreads", "data.deviation"))
            self.play(bars.fade_in("data.growth", "data.column", "data.prediction"))
            for plant in range(1, bars.sunniest + 1):
                self.play(bars.to(0.8, plant=float(plant)))
        with self.beat("feature_scaling.nudge", hours=bars.plants.centred[bars.sunniest, 1]):
            self.play(bars.to(2.2, nudge1=1.0))
            self.wait(_READING)
            self.cue()
            self.play(bars.fade_out("data.growth", "data.column", "data.prediction"))
            self.play(bars.to(1.6, nudge0=1.0))
        with self.beat("feature_scaling.squares", small=water**2, large=sun**2):
            self.play(bars.to(2.4, squared=1.0))
            self.play(bars.fade_in("data.losses", "data.mean_square"), bars.to(2, ruled=1.0))

    def descend_unscaled(self, bars: BarBoard, board: LossBoard) -> None:
        hours, minutes = board.plants.loss, changed(board.plants, minutes=1).loss
        (gentle, steep), steps, more = hours.curvatures, steps_needed(hours), steps_needed(minutes)
        with self.beat("feature_scaling.curvatures", gentle=gentle, steep=steep):
            self.play(bars.fade_out("data"))
            self.play(*board.trace_parabolas(), board.differentiate(0))
            self.cue()
            for times in 1, 2:
                self.play(board.differentiate(times))
                self.wait(_READING)
        with self.beat("feature_scaling.law"):
            self.play(*board.state_the_law())
        with self.beat("feature_scaling.valley", ratio=hours.condition_number):
            self.play(board.fade_out("slices", "nudge", "working"))
            board.turn(plot_box=MAP, plot=board.window(board.plants), step=0.0)
            self.play(board.fade_in("plot", "names", "facts.table"), board.draw_slices())
            self.play(board.fade_in("facts.ratio"))
        with self.beat("feature_scaling.cap", across=steep, steps=about(steps)):
            self.play(board.clear_notes(), board.fade_in("facts.cap"))
            self.play(board.fade_in("names.progress"), take_steps(board, steps, 3, speeding=1.8))
            self.play(board.fade_in("plot.arrived"), board.mark_steps())
            self.wait(_READING)
        with self.beat("feature_scaling.minutes"):
            self.play(board.fade_out("plot.arrived", "facts.steps", *_LEVELS), rewind(board, steps))
            self.play(board.to(2.8, minutes=1.0))
            self.play(board.name_line())
        with self.beat("feature_scaling.slow", steps=about(more)):
            self.play(board.open_lens())
            self.play(take_steps(board, more, 3, speeding=2))
            self.play(board.mark_steps())

    def standardise(self, bars: BarBoard, board: LossBoard) -> None:
        scaled, slow = changed(board.plants, scaled=1), steps_needed(board.plants.loss)
        related = steps_needed(changed(board.plants, scaled=1, related=1).loss)
        with self.beat("feature_scaling.divide"):
            self.play(board.fade_out("plot", "names", "facts", "lens"))
            bars.hide("data.losses", "data.mean_square")
            bars.turn(squared=0.0, nudge0=0.0, nudge1=0.0)
            self.play(bars.fade_in("data", "data.bands", "data.divisors"))
            self.play(bars.to(2.2, scaled=1.0))
            self.play(bars.to(1, closer=1.0))
            self.cue()
            self.play(bars.cancel_units())
            self.wait(_READING)
        with self.beat("feature_scaling.named"):
            self.play(bars.fade_out("data.units"))
            self.play(*name_rule(bars, Box(700, 160, 1460, 290), (380, 240)))
        with self.beat("feature_scaling.round", cap=scaled.loss.largest_rate, lr=tuned(scaled.loss).lr):
            self.play(bars.fade_out("data", "rule"))
            board.hide("facts.steps", "plot.note_line")
            board.turn(step=0.0, minutes=0.0)
            self.play(board.fade_in("plot", "names", "facts", *_LEVELS))
            self.play(board.to(3, scaled=1.0, plot=board.window(scaled)))
            self.cue()
            self.play(board.mark_best(), take_steps(board, 1, 1.6))
            self.play(board.mark_one_step())
        with self.beat("feature_scaling.related"):
            self.play(board.clear_notes("facts."))
            self.play(board.show_scatter())
            self.wait(_READING)
            self.cue()
            self.play(rewind(board, 1, 0.4))
            self.play(board.relate(1, 2.4))
            self.play(take_steps(board, related, 2.4, speeding=1.8))
        with self.beat("feature_scaling.closing", quick=steps_needed(scaled.loss), slow=slow):
            self.play(board.fade_out("scatter", "relation"), rewind(board, related))
            self.play(*board.show_summary(), board.relate(0, 1.4))
            self.play(*name_rule(board), take_steps(board, 1, 1.6))
