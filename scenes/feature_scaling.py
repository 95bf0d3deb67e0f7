import numpy as np

from gd_core.frames.text import Maths
from gd_scenes.pictures.feature_scaling import (
    ASIDE,
    MAP,
    PERCENT,
    SIGN,
    TOGETHER,
    PlantBoard,
    Plants,
    changed,
    steps_needed,
    tuned,
)
from gd_video import LectureScene
from gd_video.picture import reframe, rewind, take_steps
from gd_video.stories import require

# Seconds in which to read something that has just been written.
_READING = 1.0


class FeatureScaling(LectureScene):
    """Features on different scales make a narrow valley. Standardising them removes that cause."""

    def construct(self) -> None:
        water, sun = (3.9, 2.4, 4.3, 1.9, 1.8, 3.7), (13, 1, 9, 15, 7, 3)
        plants = Plants(np.column_stack([water, sun]), np.array((39.4, 20.8, 38.6, 29.0, 22.0, 30.2)))
        require(self, plants.fit_the_story, tuned(plants.loss))
        self.add(board := PlantBoard(plants))
        self.title("feature_scaling.title", Maths("hat(y) = w_1 x_1 + w_2 x_2 + b"))

        with self.beat("feature_scaling.hook"):
            self.play(take_steps(board, board.runs[0].steps // 3, 4, speeding=1.5))
        self.raise_each_weight(board)
        self.measure_the_spreads(board)
        self.descend_unscaled(board)
        self.standardise(board)

    def raise_each_weight(self, board: PlantBoard) -> None:
        with self.beat("feature_scaling.features"):
            self.play(board.fade_out("plot", "names"))
            self.play(board.grow_plants(2))
            self.play(board.fade_in("table.term"))
            self.cue()
            self.play(board.rule_the_mean())
            self.cue()
            self.play(board.predict(2))
        with self.beat("feature_scaling.water"):
            self.play(board.fade_out("table.term", "table.mean"), board.light_row(0))
            self.play(board.to(2.6, nudge0=1.0))
            self.cue()
            self.play(board.name_errors(0))
            self.wait(_READING)
        with self.beat("feature_scaling.sun"):
            self.play(board.fade_out("table.errors0", "table.lit0"), board.to(0.8, nudge0=0.0))
            self.play(board.light_row(1))
            self.play(board.to(3, nudge1=1.0))
            self.cue()
            self.play(board.name_errors(1))
            self.wait(_READING)

    def measure_the_spreads(self, board: PlantBoard) -> None:
        (water, sun), (gentle, steep) = board.plants.deviations, board.plants.loss.curvatures
        with self.beat("feature_scaling.squares", water=water**2, sun=sun**2):
            self.play(board.fade_out("table"), board.fade_in("squares.each"))
            self.play(board.to(2, squared=1.0))
            self.cue()
            self.play(board.to(2.4, averaged=1.0))
            self.play(board.fade_in("squares.mean", "squares.losses"))
        with self.beat("feature_scaling.std", water=water, sun=sun, ratio=sun / water):
            self.play(board.fade_out("squares.each", "squares.losses"))
            self.play(board.fade_in("lines"))
            self.play(board.to(2.4, placed=1.0))
            self.cue()
            self.play(board.fade_in("squares.spreads"), board.define_deviation(), board.to(1.4, banded=1.0))
            self.wait(_READING)
        with self.beat(
            "feature_scaling.law", gentle=gentle, steep=steep, ratio=sun / water, times=steep / gentle
        ):
            self.play(board.fade_out("lines", "squares", "deviation"))
            self.play(board.open_parabolas())
            self.play(board.to(3, traced=1.0))
            self.play(board.name_parabolas())
            self.cue()
            self.play(*board.state_the_law())
            self.wait(_READING)

    def descend_unscaled(self, board: PlantBoard) -> None:
        hours, minutes = board.plants.loss, changed(board.plants, minutes=1).loss
        steps, more = steps_needed(hours), steps_needed(minutes)
        with self.beat("feature_scaling.valley", ratio=hours.condition_number):
            self.play(board.fade_out("law", "slices.names"))
            self.play(board.frame_parabolas())
            board.hide("plot.run")
            self.play(board.fade_in("plot", "names"))
            self.play(board.walk_slice(0))
            self.cue()
            self.play(board.walk_slice(1))
            self.cue()
            self.play(board.fade_in("ratio"))
        with self.beat("feature_scaling.cap", across=hours.curvatures[1], steps=steps, percent=PERCENT):
            self.play(board.clear_notes("ratio"), board.fade_out("slices", "nudges"))
            board.turn(step=0.0, **ASIDE)
            self.play(board.centre_map(), board.fade_in("lines", "lines.facts", "plot.run"))
            self.play(board.fade_in("cap", "walls"))
            self.cue()
            self.play(board.fade_in("count"), take_steps(board, steps, 3.6, speeding=1.8, box=SIGN))
        with self.beat("feature_scaling.recount", steps=more):
            self.play(board.fade_out("count", "cap"), rewind(board, steps))
            self.cue()
            self.play(board.to(3.4, minutes=1.0))
            self.play(board.name_line(), board.compare_ratios())
            self.play(board.magnify_zigzag())
            self.cue()
            self.play(board.fade_in("count"), take_steps(board, more, 4, speeding=2, box=SIGN))

    def standardise(self, board: PlantBoard) -> None:
        scaled = changed(board.plants, scaled=1).loss
        with self.beat("feature_scaling.divide"):
            self.play(board.clear_notes(), board.fade_out("count", "growth", "inset", "walls", "plot.run"))
            board.turn(step=0.0)
            self.play(
                *board.state_the_rule(), board.fade_in("plot.run"), reframe(board, MAP, board.window(MAP))
            )
            self.cue()
            self.play(board.to(4.4, scaled=1.0))
            self.cue()
            self.play(board.mark_best())
            self.wait(_READING)
        with self.beat("feature_scaling.round", lr=tuned(scaled).lr):
            self.play(board.clear_notes("rule"))
            self.play(board.fade_in("cap"))
            self.cue()
            self.play(board.fade_in("count"), take_steps(board, 1, 2))
        with self.beat("feature_scaling.together"):
            self.play(board.fade_out("count", "cap", "lines", "plot.run"))
            board.turn(step=0.0)
            self.play(board.open_scatter(), board.widen_map())
            self.cue()
            self.play(board.to(2.6, linked=TOGETHER))
            self.cue()
            self.play(board.trade_weights(1.4))
            self.cue()
            still = steps_needed(board.read().bowl)
            self.play(board.fade_in("plot.run"))
            self.play(take_steps(board, still, 2.4, speeding=1.6, box=SIGN))
            self.play(board.mark_steps(still))
            self.wait(_READING)
        with self.beat(
            "feature_scaling.closing", quick=steps_needed(scaled), slow=steps_needed(board.plants.loss)
        ):
            self.play(board.fade_out("plot", "names", "scatter", "still"))
            board.turn(linked=0.0)
            for move in board.compare_units():
                self.play(move)
            self.play(*board.state_the_rule(closing=True))
