import numpy as np

from gd_core.frames.text import Maths
from gd_core.geometry import Box
from gd_scenes.pictures.feature_scaling import (
    MAP,
    PERCENT,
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
CORRELATION = 0.9
# Seconds in which to read something that has just been written.
_READING = 1.4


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
            self.play(take_steps(board, board.runs[0].steps // 3, 4, speeding=1.5))
        self.square_the_errors(bars, board)
        self.descend_unscaled(bars, board)
        self.standardise(bars, board)

    def square_the_errors(self, bars: BarBoard, board: LossBoard) -> None:
        water, sun = bars.plants.deviations
        ratio = sun / water
        with self.beat("feature_scaling.features"):
            self.play(board.fade_out("plot", "names.w1"))
            self.title("feature_scaling.title", Maths(f"{MODEL} + b"))
            self.play(bars.fade_in("data"), bars.to(2.6, grown=1.0))
            self.cue()
            self.play(bars.fade_in("data.term"))
        with self.beat("feature_scaling.subtract"):
            self.play(bars.fade_out("data.term"), bars.fade_in("data.means"))
            self.play(bars.to(3.4, centred=1.0))
            self.cue()
            self.title("feature_scaling.title", Maths(MODEL))
        with self.beat("feature_scaling.question", ratio=ratio, water=water, sun=sun):
            self.play(bars.fade_out("data.means"))
            self.play(bars.fade_in("data.bands", "data.deviation"), bars.to(3, banded=1.0))
        with self.beat("feature_scaling.nudge", ratio=ratio):
            self.play(bars.fade_out("data.bands", "data.deviation", "data.growth", "data.numbers"))
            self.play(bars.fade_in("data.errors", "data.errors_head"), bars.fade_in("data.bars", opacity=0.3))
            self.cue()
            self.play(bars.to(3.2, nudge=1.0))
        with self.beat("feature_scaling.squares", ratio=ratio, square=ratio**2):
            self.play(bars.to(2.8, squared=1.0))
            self.cue()
            self.play(bars.fade_in("data.losses", "data.mean_square_head", seconds=0.8))
            self.wait(_READING)

    def descend_unscaled(self, bars: BarBoard, board: LossBoard) -> None:
        hours, minutes = board.plants.loss, changed(board.plants, minutes=1).loss
        (gentle, steep), steps, more = hours.curvatures, steps_needed(hours), steps_needed(minutes)
        with self.beat(
            "feature_scaling.curvatures", gentle=gentle, steep=steep, ratio=hours.condition_number
        ):
            self.play(bars.fade_out("data"))
            self.play(*board.trace_parabolas(), board.fade_in("facts.table"))
            self.cue()
            self.cue()
            self.play(board.fade_in("facts.ratio"))
            self.wait(_READING)
        said = {"across": steep, "bound": hours.largest_rate, "steps": about(steps), "percent": PERCENT}
        with self.beat("feature_scaling.cap", **said):
            self.play(board.fade_out("slices", "names.nudge"))
            board.turn(plot_box=MAP, plot=board.window(board.plants), step=0.0)
            self.play(board.fade_in("plot", "names.w1", "facts.cap"))
            self.wait(_READING)
            self.cue()
            self.play(board.fade_in("names.progress"), take_steps(board, steps, 4, speeding=1.8))
            self.play(board.fade_in("plot.arrived"), board.mark_steps())
            self.wait(_READING)
        with self.beat("feature_scaling.minutes", steps=about(more)):
            self.play(board.fade_out("plot.arrived", "facts.steps"), rewind(board, steps))
            self.play(board.to(3.4, minutes=1.0))
            self.play(board.mark_streak())
            self.wait(_READING)
            self.cue()
            self.cue()
            self.play(take_steps(board, more, 3.6, speeding=2, box=MAP._replace(top=MAP.top + 70)))
            self.play(board.mark_steps())
            self.wait(_READING)

    def standardise(self, bars: BarBoard, board: LossBoard) -> None:
        scaled, slow = changed(board.plants, scaled=1), steps_needed(board.plants.loss)
        with self.beat("feature_scaling.divide"):
            self.play(board.fade_out("plot", "names", "facts"))
            bars.hide("data.errors", "data.errors_head", "data.losses", "data.mean_square_head")
            bars.settle([bars.to(squared=0.0), bars.fade_in("data.bars", "data.numbers", "data.bands")])
            self.play(bars.fade_in("data"))
            self.play(bars.to(2.6, scaled=1.0))
            self.play(bars.to(1.4, closer=1.0))
            self.cue()
            self.play(*name_rule(bars, Box(700, 160, 1460, 290), (380, 240)))
            self.wait(_READING)
        with self.beat("feature_scaling.round"):
            self.play(bars.fade_out("data", "rule"))
            board.hide("facts.steps", "plot.note_streak")
            board.turn(step=0.0)
            self.play(board.fade_in("plot", "names", "facts"))
            self.play(board.to(4, minutes=0.0, scaled=1.0, plot=board.window(scaled)))
            self.cue()
            self.play(board.mark_growth())
            self.play(take_steps(board, 1, 1.8))
        run = "plot.run", "plot.level", "names.progress"
        with self.beat("feature_scaling.oval"):
            self.play(board.clear_notes(*run, "facts."))
            self.play(*board.show_correlation(), board.to(1, plot=board.window(scaled, share=1)))
            self.cue()
            self.play(board.to(3, correlation=CORRELATION))
            self.play(board.mark_trade())
            self.wait(_READING)
        with self.beat("feature_scaling.closing", quick=steps_needed(scaled.loss), slow=slow):
            self.play(board.clear_notes("facts.related", "scatter"))
            self.play(board.to(1.4, correlation=0.0, step=0.0, plot=board.window(scaled)))
            self.play(board.fade_in(*run))
            for row in board.show_summary():
                self.play(row)
            self.cue()
            self.play(*name_rule(board, Box(1150, 690, 1843, 830), (1496, 660)), take_steps(board, 1, 2))
            self.wait(_READING)
