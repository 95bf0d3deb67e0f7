from gd_core.frames.text import Phrase, Term
from gd_core.optimizers import Adam as Usual
from gd_scenes.pictures.adam import DIVIDED, EARLY, LAST, OWN, RECENT, Repairs, RepairsBoard
from gd_video import LectureScene
from gd_video.picture import steadily
from gd_video.stories import require

SQUARES = "s <- {kept} thin s + {rest} thin slope(g^2)"
CORRECTED = "hat(s) = s slash (1 - {kept}^t)"
FILLED = "1 - {empty} = {filled}"
MEAN = "m <- {kept} thin m + {rest} thin slope(g), quad hat(m) = m slash (1 - {kept}^t)"
BY_NEWEST = "x <- x - eta thin slope(g) slash sqrt(hat(s))"
BY_MEAN = f"x <- x - eta thin {OWN}(hat(m)) slash sqrt(hat(s))"
WHOLE = {
    "fades": "s <- beta_2 thin s + (1 - beta_2) thin slope(g^2)",
    "corrects": "hat(s) = s slash (1 - beta_2^t)",
    "averages": "m <- beta_1 thin m + (1 - beta_1) thin slope(g)",
    "likewise": "hat(m) = m slash (1 - beta_1^t)",
    "moves": "x <- x - eta thin hat(m) slash (sqrt(hat(s)) + epsilon)",
}


class Adam(LectureScene):
    """Three repairs turn Adagrad into Adam: fade old squares, correct the start, average the gradients."""

    def construct(self) -> None:
        case = Repairs("5y^2 - x", start=(0, 0.8), lr=1, beta=0.9)
        require(self, case.goes_as_told, case.runs["adam"])
        self.add(board := RepairsBoard(case))
        self.title("adam.title")
        self.fade_the_squares(board, case)
        self.correct_the_start(board, case)
        self.average_the_gradients(board, case)
        usual = Usual()
        with self.beat("adam.whole", ratio=(1 - usual.beta) / (1 - usual.beta2) ** 0.5):
            self.play(board.fade_out("plot", "key", "was"))
            for row, (name, rule) in enumerate(WHOLE.items()):
                self.play(board.list_rule(row, name, rule))
                self.wait(0.3)
            self.cue()
            self.play(board.note_settings(usual))
        with self.beat("adam.closing"):
            self.play(board.fade_out("rules"))
            self.play(board.show_lanes())
            self.play(board.run("lanes", 5, speeding=1))
            self.wait(1)

    def fade_the_squares(self, board: RepairsBoard, case: Repairs) -> None:
        with self.beat("adam.stalls"):
            self.play(board.show_downhill())
            self.cue()
            self.play(board.run("adagrad", 4.4, speeding=2.6))
        with self.beat("adam.piles", last=LAST, root=LAST**0.5, step=round(case.steps("adagrad")[-1, 0], 4)):
            self.play(board.fade_out("plot.downhill"), board.place_map(450))
            self.play(board.fade_in("chart", "tiles"), board.rewind("adagrad"))
            self.cue()
            self.play(board.run("adagrad", 4.4))
        with self.beat("adam.fade", kept=case.beta, rest=1 - case.beta):
            self.play(board.fade_out("chart", "tiles", "plot", "key"))
            self.play(board.state(Phrase("adam.each_step"), SQUARES), board.fade_in("store"))
            self.play(board.to(1, flat=1.0))
            self.cue()
            self.play(board.fade_in("counter"), board.to(4.8, count=steadily(0, EARLY)))
        with self.beat("adam.levels"):
            self.play(board.to(3.4, count=lambda p: float(round(EARLY + (LAST - EARLY) * p**3))))
            self.cue()
            self.play(board.to(0.6, flat=2.0))
            self.play(board.fade_in("stride"))
        with self.beat("adam.full", last=LAST):
            self.play(board.fade_out("store", "rule", "counter", "stride"))
            self.play(board.fade_in("plot", "chart"))
            self.play(*board.widen())
            self.play(*board.enter("rmsprop"))
            self.cue()
            self.play(board.run("rmsprop", 4.4))

    def correct_the_start(self, board: RepairsBoard, case: Repairs) -> None:
        first = float(case.steps("rmsprop")[0, 0])
        with self.beat("adam.spike", ratio=first):
            self.play(*board.mark_first_step())
        with self.beat("adam.empty", rest=1 - case.beta):
            self.play(board.fade_out("plot", "key", "chart"))
            board.hide("plot.first", "chart.first")
            board.turn(count=0.0)
            self.play(board.state(Phrase("adam.each_step"), SQUARES), board.fade_in("store", "counter"))
            self.play(board.to(1.6, count=steadily(0, 1)))
            self.cue()
            self.play(board.fade_in("stride"))
        with self.beat("adam.correction", rest=1 - case.beta):
            self.play(board.fade_out("rule"))
            self.play(board.state(Term("adam.bias_correction")))
            self.cue()
            self.play(board.to(2.8, corrected=1.0))
        with self.beat("adam.later", kept=case.beta):
            self.play(board.fade_out("stride", "rule"), board.to(0.8, corrected=0.0))
            self.play(board.fade_in("gap"), board.to(2.6, count=steadily(1, 3)))
            self.cue()
            self.play(board.state(Term("adam.correction_is"), CORRECTED))
            self.play(board.work_out(0, "adam.filled", FILLED))
            self.cue()
            self.play(board.work_out(1, "adam.so", DIVIDED))
        with self.beat("adam.even"):
            self.play(board.fade_out("store", "rule", "counter", "working", "gap"))
            self.play(*board.enter("corrected"), board.fade_in("plot", "chart"))
            self.play(board.run("corrected", 4.4))

    def average_the_gradients(self, board: RepairsBoard, case: Repairs) -> None:
        with self.beat("adam.bounces"):
            self.play(board.fade_out("chart"), board.narrow())
            self.play(board.to(0.5, corrected_step=lambda p: float(round(LAST - (LAST - RECENT) * p))))
            self.play(board.fade_in("along0", "along1", "plot.recent"))
            self.cue()
            self.play(board.run("corrected", 4.2, speeding=1))
        with self.beat("adam.average"):
            self.play(board.fade_out("plot", "key"))
            self.play(board.raise_gradients(860))
            self.play(board.state(Phrase("adam.each_step"), MEAN))
            self.cue()
            self.play(*board.trace_means())
        with self.beat("adam.ratio"):
            self.play(board.fade_out("rule"), board.raise_gradients(720))
            self.play(board.state(Phrase("adam.so_far"), BY_NEWEST), board.show_steps())
            self.wait(1.6)
            self.cue()
            self.play(board.fade_out("rule"))
            self.play(board.state(Phrase("adam.with_m"), BY_MEAN), board.to(2.2, averaged=1.0))
        with self.beat("adam.calm"):
            self.play(board.fade_out("along0", "along1", "steps", "rule"))
            board.settle([board.place_map(862)])
            self.play(*board.enter("adam"), board.fade_in("plot"), board.keep_zigzag())
            self.play(board.run("adam", 5, speeding=1.4))
