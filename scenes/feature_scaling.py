from gd_core.frames.text import Maths, Phrase
from gd_scenes.pictures.feature_scaling import (
    NEAR_ENOUGH,
    STRIPS_ALONE,
    STRIPS_ASIDE,
    DataBoard,
    LossBoard,
    descend_until_near,
    has_arrived,
    independent_features,
    rounded,
)
from gd_video import LectureScene
from gd_video.picture import steadily
from gd_video.stories import require, run_on

MODEL = Maths("hat(y) = w_1 x_1 + w_2 x_2 + b")
NUDGE, CORRELATION = 0.05, 0.9


class FeatureScaling(LectureScene):
    """Features on different scales make a narrow valley. Standardising them makes it rounder."""

    def construct(self) -> None:
        raw = independent_features(40, means=(3, 180), deviations=(1, 100), weights=(5, 0.02), seed=1)
        scaled, start = raw.standardised(), raw.fair_start(-4)
        slow = descend_until_near(raw.loss, start)
        quick = descend_until_near(scaled.loss, start * raw.deviations)
        unlike = raw.deviations[1] > 20 * raw.deviations[0] and raw.means.min() > 0
        arrive = has_arrived(slow, raw.loss) and has_arrived(quick, scaled.loss)
        require(self, unlike and arrive and slow.steps > 1000 and scaled.loss.elongation < 1.3, slow)

        data, before, after = DataBoard(raw, NUDGE), LossBoard(slow, raw, start), LossBoard(quick, raw, start)
        self.add(before, after, data)
        self.title("feature_scaling.title", MODEL)

        self.meet_the_features(data)
        self.descend_unscaled(data, before)
        self.standardise(data, before, after)
        self.compare(data, before, after)

    def meet_the_features(self, data: DataBoard) -> None:
        with self.beat("feature_scaling.features"):
            self.cue()
            self.play(data.to(3.6, plant=steadily(0, 9)))
        water, sun = data.raw.deviations
        with self.beat("feature_scaling.question", ratio=rounded(sun / water)):
            self.play(data.fade_out("plant"), data.to(3.4, spread=1.0))
        with self.beat("feature_scaling.nudge", nudge=NUDGE):
            self.play(data.fade_out("strips", "term"))
            self.play(data.fade_in("nudged0", "nudged1", "numbers0", "numbers1"))
            self.cue()
            self.play(data.to(1.8, w0=NUDGE))
            self.cue()
            self.play(data.to(2.8, w1=NUDGE))

    def descend_unscaled(self, data: DataBoard, board: LossBoard) -> None:
        loss = board.raw.loss
        with self.beat("feature_scaling.shape", ratio=rounded(loss.elongation)):
            self.play(data.fade_out("nudged0", "nudged1", "numbers0", "numbers1"))
            data.turn(strips=STRIPS_ASIDE)
            board.turn(plot=board.window(0, 0))
            self.title("feature_scaling.title", MODEL, Phrase("feature_scaling.held"))
            self.play(board.fade_in("plot", "stretch"), data.fade_in("strips"), board.show_curvatures())
            self.play(board.label("streak", (60, -70)))
            self.wait(1.4)
        with self.beat(
            "feature_scaling.ratio", times=board.magnification, ratio=rounded(loss.condition_number)
        ):
            self.play(board.clear_notes(), board.glide(lambda share: board.window(0, share), 3.4))
            self.cue()
            self.play(board.show_ratio())
        with self.beat("feature_scaling.cap", bound=loss.largest_rate, across=rounded(loss.curvatures[1])):
            self.play(board.show_cap())
            self.cue()
            self.play(board.fade_in("progress"), board.write("rate", Phrase("feature_scaling.under")))
            run_on(self, board, 5, seconds=3.6)
        with self.beat("feature_scaling.count", percent=round(100 * NEAR_ENOUGH), steps=board.last):
            run_on(self, board, seconds=6)
            self.play(board.label("wedge", (110, -84)))

    def standardise(self, data: DataBoard, before: LossBoard, after: LossBoard) -> None:
        raw = data.raw
        with self.beat("feature_scaling.centre"):
            rewind = before.to(1.2, step=lambda p: float(round(before.last * (1 - p) ** 3)))
            make_room = data.to(1.2, ruler=data.scale_for(raw, raw.standardised(1, 0)))
            self.play(before.clear_notes("panel.rate"), rewind, make_room)
            before.hide("plot", "stretch", "progress", "panel")
            after.settle([after.fade_in("plot", "stretch", "progress")])
            after.settle([after.show_curvatures(), after.show_ratio(), after.show_cap()])
            self.cue()
            self.play(after.to(3, centred=1.0), data.to(3, centred=1.0))
        with self.beat("feature_scaling.divide", loss=after.run.losses[0]):
            follow = after.glide(lambda share: after.window(share, 1 - share), 5)
            self.play(after.to(5, scaled=1.0), data.to(5, scaled=1.0), follow)
        with self.beat("feature_scaling.standard"):
            self.play(after.fade_out("plot", "progress", "panel"))
            self.play(data.to(1, strips=STRIPS_ALONE), data.name_standardisation())
            self.play(data.to(3, ruler=data.scale_for(raw.standardised())))

    def compare(self, data: DataBoard, before: LossBoard, after: LossBoard) -> None:
        scaled, lr = data.raw.standardised(), rounded(after.run.lr)
        with self.beat("feature_scaling.round", ratio=scaled.loss.condition_number, lr=lr, steps=after.last):
            self.play(data.fade_out("term"), data.to(1, strips=STRIPS_ASIDE))
            self.play(after.fade_in("plot", "progress", "panel"), after.draw_tangent())
            self.cue()
            self.cue()
            self.play(after.write("rate", Phrase("feature_scaling.best", lr=lr)))
            while after.step < after.last:
                self.play(after.hop())
        related = rounded(scaled.correlated(CORRELATION).loss.condition_number)
        with self.beat("feature_scaling.oval", correlation=CORRELATION, ratio=related):
            run = after.layers_of(0)
            self.play(data.fade_out("strips"), after.fade_out("progress", "panel.cap", "panel.rate", *run))
            self.play(data.fade_in("scatter"), after.show_correlation())
            self.cue()
            self.play(after.to(3.6, correlation=CORRELATION), data.to(3.6, correlation=CORRELATION))
        with self.beat("feature_scaling.closing", quick=after.last, slow=before.last):
            right = after.to_compare(1, Phrase("feature_scaling.after", steps=after.last), scaled)
            before.settle(before.to_compare(0, Phrase("feature_scaling.before", steps=before.last), data.raw))
            self.play(data.fade_out("scatter"), after.to(0.8, correlation=data.raw.correlation), *right)
            self.play(before.fade_in("plot", "stretch", "heading"), after.fade_in("heading", *run))
            self.play(before.to(3, step=lambda p: float(round(before.last * p**2))))
