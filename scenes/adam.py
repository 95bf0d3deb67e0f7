from gd_core.frames.text import Term
from gd_scenes.pictures.adam import EARLY, RECENT, SLOW, Repairs, RepairsBoard
from gd_video import LectureScene
from gd_video.picture import steadily
from gd_video.stories import require

SUMMED = "slope(s) <- slope(s) + slope(g^2)"
FADING = "slope(s) <- beta_2 thin slope(s) + (1 - beta_2) thin slope(g^2)"
BY_ROOT = "x <- x - eta thin slope(g) slash slope(sqrt(s))"
AVERAGED = "m <- beta_1 thin m + (1 - beta_1) thin slope(g)"
UNCORRECTED = "x <- x - eta thin m slash slope(sqrt(s))"
CORRECTED = "hat(m) = m slash (1 - beta_1^t)", "slope(hat(s)) = slope(s) slash (1 - beta_2^t)"
STEP = "x <- x - eta thin hat(m) slash slope(sqrt(hat(s)))"


class Adam(LectureScene):
    """Two fading averages give steps of η where the gradient is steady, and short ones where it flips."""

    def construct(self) -> None:
        repairs = Repairs(wall=10, start=1.5, lr=1, last=100, fading=0.9, first=0.9, second=0.999)
        require(self, repairs.goes_as_told, repairs.runs["adam"])
        self.add(board := RepairsBoard(repairs, SUMMED, BY_ROOT))
        self.title("adam.title")
        self.let_squares_fade(board, repairs)
        self.average_the_gradient(board, repairs)
        self.correct_the_bias(board, repairs)
        self.run_adam(board, repairs)

    def let_squares_fade(self, board: RepairsBoard, repairs: Repairs) -> None:
        last = repairs.last
        with self.beat("adam.shrinks"):
            self.play(board.step_to("adagrad", 4, 2.6))
            self.cue()
            self.play(board.step_to("adagrad", SLOW, 2.6))
        with self.beat("adam.dies", last=last, length=last**-0.5):
            self.play(board.make_room())
            self.cue()
            self.play(board.step_to("adagrad", last, 4.6))
        with self.beat("adam.fade", beta=repairs.fading, rest=1 - repairs.fading):
            self.play(board.fade_out("adagrad", "adagrad_column", "total"))
            self.play(board.fade_in("rmsprop", "rmsprop_column"), board.show_average_of_squares(FADING))
            self.play(board.step_to("rmsprop", 1, 1.4))
            self.cue()
            self.play(board.step_to("rmsprop", EARLY, 3.2))
        with self.beat("adam.settles"):
            self.play(*board.squeeze())
            self.cue()
            self.play(board.step_to("rmsprop", last, 5, speeding=1.5))

    def average_the_gradient(self, board: RepairsBoard, repairs: Repairs) -> None:
        recently = steadily(repairs.last - RECENT, repairs.last)
        with self.beat("adam.climbs"):
            self.play(board.fade_out("average"))
            self.play(*board.chart_rate())
        with self.beat("adam.flips"):
            self.play(board.fade_out("rate"))
            self.play(board.narrow_lane())
            self.play(board.show_gradients())
            self.play(board.to(2.4, drawn=recently))
        with self.beat("adam.squares"):
            self.play(board.state(BY_ROOT), board.to(3.2, rooted=recently))
            self.play(board.measure_steps("rmsprop"))
            self.wait(1)
        with self.beat("adam.average"):
            self.play(board.fade_out("rule", "lengths"))
            self.play(board.state(f"{AVERAGED}, quad beta_1 = {repairs.first}"))
            self.play(board.to(4.2, averaged=recently))
        with self.beat("adam.ratio", short=repairs.cancelled):
            self.play(board.fade_out("rule"))
            self.play(board.state(UNCORRECTED))
            self.play(board.measure_steps("adam"))
            self.play(board.to(3, replaced=1.0))

    def correct_the_bias(self, board: RepairsBoard, repairs: Repairs) -> None:
        m, s = repairs.filled(1)
        with self.beat("adam.zero", beta=repairs.second, m=m, s=s, length=repairs.uncorrected(1)):
            self.play(board.fade_out("rmsprop", "rmsprop_column", "along0", "along1", "rule", "lengths"))
            self.play(board.show_filling())
            self.cue()
            self.play(board.to(2, count=1.0))
            self.cue()
            self.play(board.work_out_first_step())
            self.play(board.measure_early_step(UNCORRECTED, STEP))
            self.wait(1)
        with self.beat("adam.shares"):
            self.play(board.fade_out("filling.working"), board.name_shares())
            self.play(board.to(4, count=steadily(1, EARLY)))
            self.wait(0.6)
        with self.beat("adam.correction"):
            self.play(board.fade_out("filling.shares", "filling.betas"))
            self.play(board.name_correction(Term("adam.bias_correction"), CORRECTED))
            self.play(board.to(2.6, corrected=1.0))
            self.wait(1.4)

    def run_adam(self, board: RepairsBoard, repairs: Repairs) -> None:
        last = repairs.last
        with self.beat("adam.run"):
            self.play(board.fade_out("filling"))
            self.play(board.show_lanes())
            self.cue()
            self.play(board.step_to("adam", RECENT, 3))
        with self.beat("adam.calms", last=last):
            self.play(board.step_to("adam", last, 4.4))
        with self.beat("adam.closing"):
            self.play(board.fade_out("adagrad", "adagrad_column", "rmsprop", "rmsprop_column"))
            self.play(board.raise_adam())
            self.play(board.sum_up((AVERAGED, FADING), CORRECTED))
            self.cue()
            self.play(board.box_rule(STEP))
            self.wait(1.6)
