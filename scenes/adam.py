from gd_core.frames.text import Maths, Phrase, Term
from gd_scenes.pictures.adam import EARLY, NOISY, SLOW, MemoryBoard, Slope
from gd_video import LectureScene
from gd_video.picture import steadily
from gd_video.stories import require

SUMMED = "slope(s) <- slope(s) + slope(g^2), quad x <- x - eta thin slope(g) slash slope(sqrt(s))"
FADING = "slope(s) <- beta_2 thin slope(s) + (1 - beta_2) thin slope(g^2)"
AVERAGED = "m <- beta_1 thin m + (1 - beta_1) thin slope(g)"
VELOCITY = "m = -v thin (1 - beta_1) slash eta"
UNCORRECTED = "x <- x - eta thin m slash slope(sqrt(s))"
CORRECTED = "hat(m) = m slash (1 - beta_1^n), quad slope(hat(s)) = slope(s) slash (1 - beta_2^n)"
STEP = "x <- x - eta thin hat(m) slash slope(sqrt(hat(s)))"


class Adam(LectureScene):
    """Let Adagrad's old squares fade, average the gradient too, and correct for starting from zero."""

    def construct(self) -> None:
        slope = Slope(lr=1, last=100, fading=0.9, first=0.9, second=0.999, noise=2, seed=11)
        require(self, slope.goes_as_told, *(slope.steady[name] for name in ("adagrad", "rmsprop", "adam")))
        self.add(board := MemoryBoard(slope))
        board.settle([board.state(SUMMED)])
        self.title("adam.title")
        self.let_squares_fade(board, slope)
        self.average_the_noise(board, slope)
        self.correct_the_bias(board, slope)
        self.sum_up(board, slope)

    def let_squares_fade(self, board: MemoryBoard, slope: Slope) -> None:
        last = slope.last
        with self.beat("adam.shrinks"):
            self.play(board.count_to(4, 2.4))
            self.cue()
            self.cue()
            self.play(board.count_to(SLOW, 3))
        with self.beat("adam.dies", last=last, length=last**-0.5):
            self.play(board.fade_out("slope"))
            self.play(*board.show_lengths("adagrad"), board.make_room())
            self.play(board.count_to(last, 4))
        with self.beat("adam.fade", beta=slope.fading, rest=1 - slope.fading):
            self.play(board.fade_out("memory", "rule"))
            self.play(*board.start_again(), board.state(FADING))
            self.play(board.count_to(1, 1.2))
            self.cue()
            self.play(board.count_to(4, 3.6))
        with self.beat("adam.settles"):
            self.play(board.count_to(2 * EARLY, 2.6))
            self.cue()
            self.play(board.count_to(last, 2.8))

    def average_the_noise(self, board: MemoryBoard, slope: Slope) -> None:
        raw, averaged = slope.wrong_signs
        with self.beat("adam.noise", wrong=raw, steps=NOISY):
            self.play(board.fade_out("lengths", "memory", "rule"))
            self.play(board.show_noise())
            self.play(board.to(2, drawn=steadily(0, NOISY / 4)))
            self.cue()
            self.play(board.to(3, drawn=steadily(NOISY / 4, NOISY)))
        with self.beat("adam.average", beta=slope.first, wrong=averaged):
            self.play(board.show_average(), board.footnote("average", Maths(AVERAGED), 0))
            self.play(board.to(2, averaged=steadily(0, NOISY / 4)))
            self.cue()
            self.play(board.to(3, averaged=steadily(NOISY / 4, NOISY)))
            self.cue()
            bridge = Maths(f"{{name}} quad {VELOCITY}", name=Phrase("adam.velocity"))
            self.play(board.footnote("velocity", bridge, 1))
        with self.beat("adam.memory", short=slope.fading, long=slope.second):
            self.play(board.fade_out("noise", "notes"))
            self.play(board.show_roots())
            self.play(board.trace_root(slope.fading))
            self.cue()
            self.play(board.trace_root(slope.second))

    def correct_the_bias(self, board: MemoryBoard, slope: Slope) -> None:
        raw = slope.lengths("uncorrected")
        with self.beat("adam.zero", m=1 - slope.first, root=(1 - slope.second) ** 0.5):
            self.play(board.fade_out("roots"))
            self.play(*board.show_both_averages(), board.state(UNCORRECTED))
            self.cue()
            self.play(board.count_to(1, 2))
        with self.answer("adam.first", length=raw[0]):
            self.play(board.measure_first_step())
            self.play(board.fade_in("lengths.uncorrected"))
        with self.beat("adam.shares", steps=EARLY, length=raw[EARLY - 1]):
            self.play(board.fade_out("lengths.first", "memory.key"))
            self.play(board.count_to(EARLY, 4))
            self.cue()
            self.play(board.name_shares())
        with self.beat("adam.correction", last=slope.last):
            self.play(board.fade_out("memory.shares", "rule"))
            self.play(board.state(CORRECTED), board.name_correction(Term("adam.bias_correction")))
            self.play(board.to(2.4, corrected=1.0), board.fade_in("lengths.adam"))
            self.cue()
            self.play(board.frame_lengths(slope.last))
            self.play(board.count_to(slope.last, 2.6))

    def sum_up(self, board: MemoryBoard, slope: Slope) -> None:
        with self.beat("adam.together"):
            self.play(board.fade_out("lengths", "memory", "rule"))
            self.play(board.show_progress())
            for name in ("adagrad", "rmsprop", "adam"):
                self.play(board.trace_progress(name))
                if name != "adam":
                    self.cue()
        with self.beat("adam.closing"):
            self.play(board.fade_out("progress"))
            self.play(board.list_part(0, Phrase("adam.part_average", beta=slope.first), AVERAGED))
            self.play(board.list_part(1, Phrase("adam.part_size", beta=slope.second), FADING))
            self.play(board.list_part(2, Phrase("adam.part_correction"), CORRECTED))
            self.cue()
            self.play(board.box_rule(STEP))
            self.cue()
            self.play(board.warn(Phrase("adam.decay")))
