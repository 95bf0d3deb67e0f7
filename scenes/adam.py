from gd_core.frames.text import Maths, Term
from gd_core.valleys import Valley
from gd_scenes.pictures.adam import EARLY, FLIPS, RECENT, SLOW, Averages, MemoryBoard, NoisyValley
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
    """Two fading averages give a step of about η on a steady gradient, and less if it flips or shrinks."""

    def construct(self) -> None:
        slope = Averages(last=100, fading=0.9, first=0.9, second=0.999)
        valley = NoisyValley(Valley(along=0.2, across=5), slope.adam, start=(-10, 0), lr=0.25, seed=2)
        require(self, slope.goes_as_told and valley.goes_as_told, valley.run)
        self.add(board := MemoryBoard(slope, valley))
        board.settle([board.state(f"{SUMMED}, quad {BY_ROOT}")])
        self.title("adam.title")
        self.let_squares_fade(board, slope)
        self.average_the_gradient(board, slope)
        self.correct_the_bias(board, slope)
        self.descend_a_valley(board, valley)

    def let_squares_fade(self, board: MemoryBoard, slope: Averages) -> None:
        last = slope.last
        with self.beat("adam.shrinks"):
            self.play(board.count_to(4, 2.4))
            self.cue()
            self.play(board.count_to(SLOW, 2.6))
        with self.beat("adam.dies", last=last, length=last**-0.5):
            self.play(board.fade_out("slope"))
            self.play(*board.show_lengths("adagrad"), board.make_room())
            self.play(board.count_to(last, 3))
            self.wait(1)
        with self.beat("adam.fade", beta=slope.fading, rest=1 - slope.fading):
            self.play(board.fade_out("memory", "rule"))
            self.play(*board.start_again(), board.state(FADING))
            self.play(board.count_to(1, 1.2))
            self.cue()
            self.play(board.count_to(4, 3.2))
        with self.beat("adam.settles"):
            self.play(board.count_to(2 * EARLY, 2.4))
            self.cue()
            self.play(board.count_to(last, 2.2))

    def average_the_gradient(self, board: MemoryBoard, slope: Averages) -> None:
        first, last, end = slope.last - RECENT, slope.last, slope.last + FLIPS
        with self.beat("adam.flips"):
            self.play(board.fade_out("lengths", "memory", "rule"))
            self.play(*board.show_gradients(), board.state(BY_ROOT, narrow=True))
            self.play(board.sweep("drawn", last, last + FLIPS // 4, 2.4))
            self.cue()
            self.play(board.sweep("drawn", last + FLIPS // 4, end, 2.8))
            self.wait(1)
        with self.beat("adam.average", beta=slope.first):
            self.play(board.fade_out("rule", "meter.step"), board.fade_in("steps", opacity=0.2))
            self.play(*board.show_average(), board.state(AVERAGED, narrow=True))
            self.play(board.sweep("averaged", first, last, 1.8))
            self.cue()
            self.play(board.sweep("averaged", last, end, 3.6))
            self.wait(1.4)
        with self.beat("adam.agree"):
            self.play(board.fade_out("rule", "steps", "meter"))
            self.play(*board.show_adam(), board.state(UNCORRECTED, narrow=True))
            self.play(board.sweep("stepped", first, last - RECENT // 2, 1.8))
            self.cue()
            self.play(board.sweep("stepped", last - RECENT // 2, last, 1.8))
            self.wait(1)
        with self.beat("adam.disagree"):
            self.play(board.sweep("stepped", last, end, 5))
            self.wait(1)
        with self.beat("adam.scale"):
            self.play(board.to(1.2, now=float(last)))
            self.play(board.to(3, size=0.5))
            self.wait(1)

    def correct_the_bias(self, board: MemoryBoard, slope: Averages) -> None:
        with self.beat("adam.zero", beta=slope.second, length=slope.uncorrected(1)):
            self.play(board.fade_out("gradients", "steps", "meter", "rule"))
            self.play(board.show_filling())
            self.play(board.to(1.8, count=1.0))
            self.cue()
            self.play(board.measure_step(UNCORRECTED, STEP))
            self.wait(1)
        with self.beat("adam.shares"):
            self.play(board.to(3.4, count=steadily(1, EARLY)))
            self.play(board.name_shares())
            self.wait(2.4)
        with self.beat("adam.correction", last=slope.last):
            self.play(board.fade_out("filling.shares", "filling.betas"))
            self.play(board.name_correction(Term("adam.bias_correction"), CORRECTED))
            self.play(board.to(2.6, corrected=1.0))
            self.wait(2)
            self.cue()
            self.play(board.to(2.6, count=steadily(EARLY, slope.last)))

    def descend_a_valley(self, board: MemoryBoard, valley: NoisyValley) -> None:
        with self.beat("adam.valley"):
            self.play(board.fade_out("filling"))
            self.play(board.show_valley())
            self.play(board.step_to(RECENT // 2, 2.4))
            self.cue()
            self.play(board.fade_in("along1", opacity=0.3), board.step_to(RECENT, 2.4))
            self.cue()
            self.play(board.fade_in("along1"))
            self.wait(1.4)
        with self.beat("adam.arrives"):
            self.play(board.step_to(3 * valley.run.steps // 4, 3.2))
            self.cue()
            self.play(board.step_to(valley.run.steps, 2))
        with self.beat("adam.closing"):
            self.play(board.fade_out("along0", "along1", "readings", "plot.run"))
            board.turn(step=0.0)
            self.play(*board.sum_up(Maths(STEP)), board.fade_in("plot.run"))
            self.play(board.step_to(valley.run.steps, 5.2, speeding=1.5))
            self.cue()
            self.play(board.name_stretches())
            self.wait(2.4)
