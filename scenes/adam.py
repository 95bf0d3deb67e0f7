from dataclasses import replace

import numpy as np

from gd_core import Trace, descend
from gd_core.frames.text import Maths, Phrase
from gd_core.turned_valley import Method, Valley, steps_to_arrive
from gd_scenes.pictures.adam import (
    IN_VALLEY,
    SLOW,
    MemoryBoard,
    Uncorrected,
    bounces,
    lengths,
    roots_in,
)
from gd_video import LectureScene
from gd_video.picture import fast_forward, steadily
from gd_video.stories import require

SUMMED = "slope(s) <- slope(s) + slope(g^2)"
FADING = "slope(s) <- beta_2 thin slope(s) + (1 - beta_2) thin slope(g^2)"
AVERAGED = "m <- beta_1 thin m + (1 - beta_1) thin slope(g)"
STEP = "x <- x - eta thin display(hat(m) / slope(sqrt(hat(s))))"
UNCORRECTED = "abs(Delta x) = eta thin abs(m) slash slope(sqrt(s))"
CORRECTED = "hat(m) = display(m / (1 - beta_1^n)), quad slope(hat(s)) = display(slope(s) / (1 - beta_2^n))"


class Adam(LectureScene):
    """Let Adagrad's old squares fade, average the gradient too, and correct for starting from zero."""

    def construct(self) -> None:
        lr, last, fading = 1, 100, 0.9
        slope, foot = "150 - x", "sqrt((x - 10)^2 + 0.25)"
        steady = {
            "adagrad": descend(slope, 0, lr, last, optimizer="adagrad"),
            "rmsprop": descend(slope, 0, lr, last, optimizer="rmsprop", beta=fading),
            "uncorrected": descend(slope, 0, lr, last, optimizer=Uncorrected()),
            "adam": descend(slope, 0, lr, last, optimizer="adam"),
        }
        bouncing = descend(foot, 0, lr, 60, optimizer="rmsprop", beta=fading)
        calmer = descend(foot, 0, lr, 60, optimizer="adam")
        valley, in_valley = Valley(steepness=100, start=(-10, 3)), Method("adam", lr=0.5)
        valleys = valley, replace(valley, angle=45)
        aligned, turned = (np.divide(*roots_in(each, in_valley)) for each in valleys)
        counts = [steps_to_arrive(each, in_valley) for each in valleys]
        facts = (
            np.ptp(steady["adam"].gradients) == 0 > steady["adam"].gradients[0, 0],
            last > 12 and abs(lengths(steady["rmsprop"])[-1] - 1) < 0.005 and fading > 0.5,
            bounces(bouncing) and lengths(calmer)[-10:].max() < 0.4,
            calmer.points.max() > bouncing.points.max() and (bouncing.gradients[:SLOW] < 0).all(),
            aligned < 0.2 and 0.8 < turned < 1.25 and IN_VALLEY < counts[0] < counts[1] < np.inf,
        )
        require(self, all(facts), steady["adagrad"], steady["rmsprop"], steady["adam"])
        self.add(board := MemoryBoard(steady, valley))
        board.settle([board.formulas.write("squares", SUMMED)])
        self.title("adam.title")

        self.let_squares_fade(board, last)
        self.add_momentum(board, bouncing, calmer)
        self.correct_the_bias(board, last)
        with self.beat("adam.axes"):
            self.play(board.fade_out("lengths"))
            board.settle([board.map.place(board.dials["plot_box"], valleys[1].angle)])
            self.play(*board.show_totals(in_valley))
            self.play(fast_forward(board, IN_VALLEY, 2.4, "step"))
            self.play(board.fade_in("totals"))
            self.cue()
            self.play(board.to(3.4, angle=valleys[1].angle))
        with self.beat("adam.closing", aligned=counts[0], turned=counts[1]):
            self.play(board.fade_out("totals"))
            for name, line in (("momentum", AVERAGED), ("scaling", FADING), ("correction", STEP)):
                label = Phrase(f"adam.part_{name}")
                self.play(board.summary.write(f"{name}_name", label, paragraph=True, colour="muted"))
                self.play(board.summary.write(name, line))
            self.cue()
            self.play(fast_forward(board, int(counts[1]), 2.4, "step"))
            self.play(*board.show_counts(*counts))

    def let_squares_fade(self, board: MemoryBoard, last: int) -> None:
        beta = board.steady["rmsprop"].settings["beta"]
        with self.beat("adam.shrinks"):
            self.play(board.take_steps("adagrad", 2, 2))
            self.cue()
            self.play(board.take_steps("adagrad", SLOW, 4.2))
        with self.beat("adam.dies", last=last, length=last**-0.5):
            self.play(board.frame_steps("adagrad", last), board.make_room_for(last))
            self.play(fast_forward(board, last, 3.6, "adagrad", "count"))
        with self.beat("adam.fade", beta=beta):
            self.play(board.fade_out("memory", "head"), board.bring("adagrad", opacity=0))
            board.turn(count=0.0)
            self.play(board.frame_steps("rmsprop", SLOW), board.make_room_for(SLOW))
            rule = Maths(FADING + ", quad beta_2 = {beta}", beta=beta)
            self.play(
                board.bring("rmsprop"), *board.show_memory("rmsprop"), board.formulas.write("squares", rule)
            )
            self.play(board.take_steps("rmsprop", 2, 2.6))
            self.cue()
            self.play(board.take_steps("rmsprop", SLOW, 3.6))
        with self.beat("adam.settles"):
            board.turn(adagrad=float(SLOW))
            self.play(board.bring("adagrad"))
            self.cue()
            self.play(board.frame_steps("rmsprop", last))
            self.play(fast_forward(board, last, 3.4, "rmsprop", "adagrad", "count"))

    def add_momentum(self, board: MemoryBoard, bouncing: Trace, calmer: Trace) -> None:
        settings, steps = calmer.settings, bouncing.steps
        with self.beat("adam.bounce"):
            self.play(board.fade_out("slope", "lengths", "memory", "head"), board.formulas.clear("squares"))
            self.play(*board.show_foot(bouncing))
            self.play(board.to(2, foot_step=steadily(0, SLOW)))
            self.cue()
            self.play(board.to(1, foot=board.near_foot(bouncing, 2)))
            self.play(fast_forward(board, steps, 3.4, "foot_step"))
        with self.beat("adam.average", beta=settings["beta"]):
            self.play(board.lift_foot())
            rule = Maths(AVERAGED + ", quad beta_1 = {beta}", beta=settings["beta"])
            self.play(board.below_foot.write("average", rule), board.show_average(bouncing, "averaged"))
            self.play(board.to(1.6, averaged=steadily(0, SLOW)))
            self.cue()
            self.play(board.to(3, averaged=steadily(SLOW, steps)))
        with self.beat("adam.both"):
            self.play(board.fade_out("foot.run", "gradients.bars", "gradients.average"))
            self.play(board.to(1, foot=board.near_foot(bouncing, 10)))
            self.play(*board.show_foot(calmer), board.show_average(calmer, "foot_step"))
            rule = Maths(f"{AVERAGED}, quad {FADING}")
            self.play(board.below_foot.write("average", rule))
            self.play(board.below_foot.write("idea", Phrase("adam.idea")))
            self.play(fast_forward(board, 2 * SLOW, 1.6, "foot_step"))
            self.cue()
            self.play(board.to(0.8, foot=board.near_foot(bouncing, 4)))
            self.play(fast_forward(board, steps, 3.6, "foot_step"))

    def correct_the_bias(self, board: MemoryBoard, last: int) -> None:
        settings, raw, early = board.steady["adam"].settings, lengths(board.steady["uncorrected"]), 2 * SLOW
        first, second = settings["beta"], settings["beta2"]
        with self.beat("adam.zero", beta2=second, m=1 - first, root=(1 - second) ** 0.5):
            self.play(board.fade_out("foot", "gradients"), board.below_foot.clear("average", "idea"))
            board.turn(count=0.0)
            board.settle([board.bring("adagrad", "rmsprop", opacity=0), board.bring("uncorrected")])
            board.settle([board.frame_steps("uncorrected", early)])
            betas = Maths(
                UNCORRECTED + ", quad beta_1 = {first}, quad beta_2 = {second}", first=first, second=second
            )
            self.play(board.fade_in("slope", "lengths"), board.show_shortfall())
            self.play(board.head(Phrase("adam.averages"), "slope"), board.formulas.write("betas", betas))
            self.cue()
            self.play(board.to(1.6, count=steadily(0, 1)))
            self.wait(1)
        with self.answer("adam.first", length=raw[0]):
            self.play(board.to(1.6, uncorrected=steadily(0, 1)))
        with self.beat("adam.too_long", steps=early, length=raw[early - 1]):
            self.play(board.take_steps("uncorrected", early, 3.8))
        with self.beat("adam.correction"):
            self.play(board.fade_out("head"), board.formulas.clear("betas"))
            self.play(*board.show_correction(CORRECTED))
            self.wait(1.2)
            self.cue()
            self.play(board.to(1.8, corrected=1.0))
            self.cue()
            self.play(board.bring("adam"))
            self.play(board.to(2.4, adam=steadily(0, early)))
        with self.beat("adam.compared", last=last, length=last**-0.5):
            self.play(
                board.fade_out("slope", "lengths", "memory", "head", "after"), board.formulas.clear("hats")
            )
            board.settle([board.bring("uncorrected", opacity=0), board.bring("adagrad", "rmsprop")])
            board.enlarge_chart()
            board.turn(adagrad=1.0, rmsprop=1.0, adam=1.0)
            self.play(board.fade_in("lengths"))
            self.play(fast_forward(board, last, 3.6, "adagrad", "rmsprop", "adam"))
