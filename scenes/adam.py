from gd_core.frames.text import Phrase, Term
from gd_core.optimizers import Adam as Usual
from gd_scenes.pictures.adam import EARLY, LAST, OWN, RECENT, SOON, Repairs, RepairsBoard
from gd_video import LectureScene
from gd_video.picture import steadily
from gd_video.stories import require

SQUARES = "s <- {kept} thin s + {rest} thin slope(g^2)"
MEAN = f"{OWN}(m) <- {{kept}} thin {OWN}(m) + {{rest}} thin slope(g)"
RMSPROP = "x <- x - eta thin slope(g) slash sqrt(s)"
AVERAGED = f"x <- x - eta thin {OWN}(m) slash sqrt(s)"
CORRECTED = "hat(m) = m slash (1 - beta_1^t), quad hat(s) = s slash (1 - beta_2^t)"
WHOLE = {
    "fades": "s <- beta_2 thin s + (1 - beta_2) thin slope(g^2)",
    "averages": "m <- beta_1 thin m + (1 - beta_1) thin slope(g)",
    "corrects": CORRECTED,
    "moves": "x <- x - eta thin hat(m) slash sqrt(hat(s))",
}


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
            self.play(board.to(1.2, flat=1.0))
            self.cue()
            self.play(board.fade_in("counter"), board.to(5.4, count=steadily(0, EARLY)))
        with self.beat("adam.levels"):
            self.play(board.to(0.6, flat=2.0))
            self.play(board.show_rmsprops_step())
            self.play(board.to(4.4, count=lambda p: float(round(EARLY + (LAST - EARLY) * p**3))))
        with self.beat("adam.full", last=LAST):
            self.play(board.fade_out("store", "rule", "counter", "stride"))
            self.play(board.state(Term("adam.rmsprop"), RMSPROP, above_map=True), *board.enter("rmsprop"))
            self.cue()
            self.play(board.run("rmsprop", 5))

    def average_the_gradients(self, board: RepairsBoard, case: Repairs) -> None:
        with self.beat("adam.climbs"):
            self.play(board.fade_out("chart", "rule"), board.rewind("rmsprop"))
            self.play(board.show_rate())
            self.cue()
            self.play(board.run("rmsprop", 5.4, last=RECENT))
        with self.beat("adam.bounces"):
            self.play(board.fade_out("rate"))
            self.play(board.fade_in("along0", "along1", "plot.recent"))
            self.cue()
            self.play(board.run("rmsprop", 4.6, speeding=1))
        with self.beat("adam.average"):
            self.play(board.fade_out("plot", "key"))
            self.play(board.raise_gradients(860))
            self.play(board.state(Phrase("adam.each_step"), MEAN, case.beta))
            self.cue()
            self.play(*board.trace_means())
        with self.beat("adam.ratio"):
            self.play(board.fade_out("rule"), board.raise_gradients(720))
            self.play(board.state(Term("adam.rmsprop"), RMSPROP), board.show_steps())
            self.cue()
            self.play(board.fade_out("rule"))
            self.play(board.state(Phrase("adam.with_m"), AVERAGED), board.to(2.2, averaged=1.0))
        with self.beat("adam.calm"):
            self.play(board.fade_out("along0", "along1", "steps", "rule"))
            self.play(board.state(Phrase("adam.with_m"), AVERAGED, above_map=True), *board.compare_maps())
            self.play(board.run("averaged", 4.6))

    def correct_the_start(self, board: RepairsBoard, case: Repairs) -> None:
        with self.beat("adam.empty"):
            self.play(board.fade_out("plot", "key", "rule", "bouncing", "bouncing_key"))
            self.play(board.show_both_averages())
            self.cue()
            self.play(board.to(4.4, count=steadily(0, EARLY)))
        with self.beat("adam.first", second=case.beta2, ratio=case.uncorrected[0]):
            self.play(board.to(0.8, count=lambda p: float(round(EARLY - (EARLY - 1) * p))))
            self.play(board.to(1.6, longer=1.0))
            self.cue()
            self.play(board.show_adams_step())
            self.wait(1.6)
        with self.beat("adam.correction"):
            self.play(board.to(1.8, count=lambda p: float(round(1 + (SOON - 1) * p))))
            self.cue()
            self.play(board.fade_out("counter"))
            self.play(board.state(Term("adam.bias_correction"), CORRECTED))
            self.play(board.to(3.6, corrected=1.0))

    def run_adam(self, board: RepairsBoard) -> None:
        with self.beat("adam.run"):
            self.play(board.fade_out("store", "stride", "rule"))
            self.play(board.list_rules(WHOLE), *board.enter("adam", chart=False))
            self.cue()
            self.play(board.run("adam", 5))
        with self.beat("adam.closing"):
            self.play(board.fade_out("plot", "key", "rules"))
            self.play(board.show_lanes())
            self.play(board.run("lanes", 5, speeding=1))
            self.wait(1)
