from gd_core.frames.text import Maths, Phrase
from gd_scenes.pictures.feature_scaling import (
    NEAR_ENOUGH,
    ScalingBoard,
    descend_until_near,
    has_arrived,
    independent_features,
)
from gd_video import LectureScene
from gd_video.stories import run_on


class FeatureScaling(LectureScene):
    """Features on one scale make the contours round, and the way down short."""

    def construct(self) -> None:
        raw = independent_features(40, means=(3, 180), deviations=(1, 100), weights=(5, 0.02), seed=1)
        scaled, start, share = raw.standardized(), raw.fair_start(-4), 0.3
        slow = descend_until_near(raw.loss, start, share)
        quick = descend_until_near(scaled.loss, start * raw.deviations, share)

        before, after = ScalingBoard(slow, raw, start), ScalingBoard(quick, raw, start)
        before.settle([before.appear(0)])
        after.settle([after.appear(0), after.fade_in("strips"), after.fade_out("plot.trail0", "plot.axes")])
        self.add(before, after)
        self.title(
            "feature_scaling.title", Maths("y = b + w_1 x_1 + w_2 x_2"), Phrase("feature_scaling.held")
        )

        self.say("feature_scaling.features")
        with self.beat(
            "feature_scaling.question", ratio=float(f"{raw.deviations[1] / raw.deviations[0]:.3g}")
        ):
            self.play(after.to(1.6, spread=1.0))
        with self.beat("feature_scaling.shape", ratio=float(f"{raw.loss.elongation:.2g}")):
            self.play(after.move_strips_aside())
            self.play(before.appear())
        with self.beat("feature_scaling.steep", bound=raw.loss.largest_rate, lr=slow.lr):
            self.play(before.show_rate())
            run_on(self, before, 6, seconds=3)
        thin = not slow.stopped_early and raw.loss.elongation > 3 * scaled.loss.elongation
        with self.beat("feature_scaling.crawl" if thin else "run.on", last=slow.steps):
            run_on(self, before, seconds=5)
        counted = {"percent": round(100 * NEAR_ENOUGH), "steps": slow.steps}
        self.say(f"feature_scaling.{'count' if has_arrived(slow, raw.loss) else 'unfinished'}", **counted)

        with self.beat("feature_scaling.centre"):
            self.play(after.fade_in("plot"), before.fade_out("readouts", "panel.rate"))
            before.settle([before.appear(0)])
            after.settle([after.fade_in("plot.axes", "stretch")])
            self.play(after.appear(), after.write("rule", Phrase("feature_scaling.centred")))
            self.play(after.to(2.0, centred=1.0))
        with self.beat("feature_scaling.divide"):
            self.play(after.write("rule", Phrase("feature_scaling.scaled")))
            self.play(after.divide(5.6), after.fade_out("stretch", seconds=1.2))
        self.say("feature_scaling.same", loss=quick.losses[0])
        is_round = scaled.loss.elongation < 1.3
        with self.beat("feature_scaling.round" if is_round else "feature_scaling.oval"):
            self.play(after.fade_out("panel.rule"), after.fade_in("plot.trail0"), after.draw_tangent())
        with self.beat("feature_scaling.again", lr=quick.lr):
            self.play(after.show_rate())
            run_on(self, after, seconds=4)

        won = has_arrived(quick, scaled.loss) and quick.steps < slow.steps
        with self.beat(
            f"feature_scaling.{'closing' if won else 'no_gain'}", quick=quick.steps, slow=slow.steps
        ):
            self.play(after.fade_out("strips", "panel.rate", "plot.slope0"))
            before.shrink_to_panel(Phrase("feature_scaling.before", steps=slow.steps))
            self.play(before.fade_in("plot", "readouts"))
