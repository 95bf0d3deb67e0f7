from gd_core.frames.text import Phrase, Term
from gd_core.optimizers import Adam as Usual
from gd_scenes.pictures.adam import EARLY, LAST, RECENT, SOON, Repairs, RepairsBoard
from gd_video import LectureScene
from gd_video.picture import steadily
from gd_video.stories import require

SQUARES = "s <- {kept} thin s + {rest} thin slope(g^2)"
MEAN = "m <- {kept} thin m + {rest} thin slope(g)"
RMSPROP = "x <- x - eta thin slope(g) slash sqrt(s)"
ADAM = "x <- x - eta thin m slash sqrt(s)"
FIRST = "m slash sqrt(s) = {m} slash sqrt({s}) approx {m} slash {root:3} approx {ratio:3}"
CORRECTED = "hat(m) = m slash (1 - beta_1^t), quad hat(s) = s slash (1 - beta_2^t)"
STEP = "x <- x - eta thin hat(m) slash sqrt(hat(s))"


class Adam(LectureScene):
    """Three repairs turn Adagrad into Adam: fade old squares, average the gradients, correct the start."""

    def construct(self) -> None:
        case = Repairs("x + 5y^2", start=(115, 2), lr=1, beta=Usual().beta, beta2=Usual().beta2)
        require(self, case.goes_as_told, case.runs["adam"])
        self.add(board := RepairsBoard(case))
        self.title("adam.title")
        self.fade_the_squares(board, case)
        self.average_the_gradients(board, case)
        self.correct_the_start(board, case)
        self.run_adam(board)

    def fade_the_squares(self, board: RepairsBoard, case: Repairs) -> None:
        with self.beat("adam.stalls"):
            self.play(board.show_downhill())
            self.cue()
            self.play(board.run("adagrad", 4.4))
        with self.beat("adam.piles", last=LAST, root=LAST**0.5, step=round(case.steps("adagrad")[-1, 0], 4)):
            self.play(board.fade_out("plot.downhill", "stretched"), board.raise_map())
            self.play(board.fade_in("chart", "tiles"), board.rewind("adagrad"))
            self.cue()
            self.play(board.run("adagrad", 5))
        with self.beat("adam.fade", kept=case.beta, rest=1 - case.beta):
            self.play(board.fade_out("chart", "tiles", "plot", "key"))
            self.play(board.state(Phrase("adam.each_step"), SQUARES, case.beta), board.show_memory())
            self.cue()
            self.play(board.to(5.4, count=steadily(0, EARLY)))
        with self.beat("adam.levels"):
            self.play(board.to(4.4, count=lambda p: EARLY + (LAST - EARLY) * p**3))
        with self.beat("adam.full", last=LAST):
            self.play(board.fade_out("store", "rule", "counter"))
            self.play(board.state(Term("adam.rmsprop"), RMSPROP, above_map=True), *board.enter("rmsprop"))
            self.cue()
            self.play(board.run("rmsprop", 5))

    def average_the_gradients(self, board: RepairsBoard, case: Repairs) -> None:
        with self.beat("adam.bounces"):
            self.play(board.fade_out("chart", "rule"))
            self.play(board.fade_in("along0", "along1", "plot.recent"), board.rewind("rmsprop", RECENT))
            self.cue()
            self.play(board.run("rmsprop", 4.6, speeding=1))
        with self.beat("adam.average"):
            self.play(board.fade_out("plot", "key"))
            self.play(board.raise_gradients())
            self.play(board.state(Phrase("adam.each_step"), MEAN, case.beta))
            self.cue()
            self.play(*board.level_bars())
        with self.beat("adam.ratio"):
            self.play(board.fade_out("rule"))
            self.play(board.state(Term("adam.rmsprop"), RMSPROP), board.show_steps())
            self.cue()
            self.play(board.fade_out("rule"))
            self.play(board.state(Term("adam.adam"), ADAM), board.to(2.6, averaged=1.0))
            self.wait(0.6)

    def correct_the_start(self, board: RepairsBoard, case: Repairs) -> None:
        with self.beat("adam.memory", second=case.beta2, last=LAST):
            self.play(board.fade_out("along0", "along1", "steps", "rule"))
            self.play(board.show_both_averages())
            self.cue()
            self.play(board.to(3.6, longer=1.0))
        m, s = 1 - case.beta, 1 - case.beta2
        with self.beat("adam.first", ratio=case.uncorrected[0]):
            self.play(board.to(2.4, count=lambda p: 1 + (LAST - 1) * (1 - p) ** 3))
            self.cue()
            self.play(board.work_out(FIRST, m=m, s=s, root=s**0.5, ratio=case.uncorrected[0]))
            self.wait(2)
        with self.beat("adam.worse", soon=SOON, length=case.uncorrected[SOON - 1]):
            self.play(board.fade_out("rule"), board.to(1, packed=1.0))
            self.play(board.fade_in("early"))
            self.play(board.to(3, count=steadily(1, SOON), drawn=steadily(1, SOON)))
            self.cue()
            self.play(board.to(2.4, drawn=steadily(SOON, LAST)))
        with self.beat("adam.correction"):
            self.play(board.fade_out("counter"))
            self.play(board.state(Term("adam.bias_correction"), CORRECTED))
            self.cue()
            self.play(board.to(4, corrected=1.0))
            self.wait(0.6)

    def run_adam(self, board: RepairsBoard) -> None:
        with self.beat("adam.run"):
            self.play(board.fade_out("store", "early", "rule"))
            self.play(board.state(Term("adam.adam"), STEP, above_map=True), *board.enter("adam"))
            self.play(board.run("adam", 5.6))
        with self.beat("adam.closing"):
            self.play(board.fade_out("plot", "key", "chart", "rule"))
            self.play(board.show_lanes())
            self.play(board.run("lanes", 5))
            self.wait(1)
