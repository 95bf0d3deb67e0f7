from gd_core.frames.text import Phrase, Term
from gd_core.optimizers import Adam as Usual
from gd_scenes.pictures.adam import BOLD, EARLY, FIRST, LAST, OPENING, OWN, RECENT, Repairs, RepairsBoard
from gd_video import LectureScene
from gd_video.picture import steadily
from gd_video.stories import require

SQUARES = "s <- {kept} thin s + {rest} thin slope(g^2)"
CORRECTED = "hat(s) = s slash (1 - {kept}^t)"
EMPTY = "{kept}^{t} = {empty}"
FILLED = "1 - {empty} = {filled}"
MEAN = "m <- {kept} thin m + {rest} thin slope(g), quad hat(m) = m slash (1 - {kept}^t)"
BY_NEWEST = "x <- x - eta thin slope(g) slash sqrt(hat(s))"
BY_MEAN = f"x <- x - eta thin {OWN}(hat(m)) slash sqrt(hat(s))"
WHOLE = {
    "squares": "s <- beta_2 thin s + (1 - beta_2) thin slope(g^2), quad hat(s) = s slash (1 - beta_2^t)",
    "means": "m <- beta_1 thin m + (1 - beta_1) thin slope(g), quad hat(m) = m slash (1 - beta_1^t)",
    "update": "x <- x - eta thin hat(m) slash (sqrt(hat(s)) + epsilon)",
}
UNCORRECTED = "eta dot {m} slash sqrt({s}) approx {ratio:3} thin eta"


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
        with self.beat("adam.whole"):
            self.play(board.fade_out("was", "plot.was", "plot.swings"), board.make_room())
            for row, (name, rule) in enumerate(WHOLE.items()):
                self.play(board.list_rule(row, name, rule))
                self.wait(0.3)
            self.cue()
            self.play(board.note_settings(Usual(), UNCORRECTED))
            self.wait(1)
        with self.beat("adam.closing"):
            self.play(board.fade_out("rules", "plot", "key"))
            self.play(board.show_lanes("corrected", "adam"))
            self.play(board.run(5, speeding=1))
            self.wait(1)

    def fade_the_squares(self, board: RepairsBoard, case: Repairs) -> None:
        with self.beat("adam.stalls"):
            self.play(board.run(5.4, speeding=1.4, last=OPENING))
        with self.beat("adam.piles", last=LAST, root=LAST**0.5, step=round(case.steps("adagrad")[-1, 0], 4)):
            self.play(board.to(1, raised=1.0), board.rewind())
            self.play(board.fade_in("chart", "tiles"))
            self.cue()
            self.play(board.run(4.4))
        with self.beat("adam.fade", kept=case.beta, rest=1 - case.beta):
            self.play(board.fade_out("chart", "tiles", "slopes"))
            self.play(board.state(Phrase("adam.each_step"), SQUARES), board.fade_in("store"))
            self.play(board.to(1, flat=1.0))
            self.cue()
            self.play(board.fade_in("counter"), board.to(4.8, count=steadily(0, EARLY)))
        with self.beat("adam.levels"):
            self.play(board.to(3.4, count=lambda p: float(round(EARLY + (LAST - EARLY) * p**3))))
            self.cue()
            self.play(board.to(0.6, flat=2.0))
            self.play(board.fade_in("stride"))
        with self.beat("adam.overtakes", times=BOLD, step=case.overtaken):
            self.play(board.fade_out("store", "rule", "counter", "stride"))
            self.play(board.show_slopes("adagrad", "bold", "rmsprop", last=LAST))
            self.cue()
            self.play(board.run(6, speeding=1.3))
            self.wait(1)

    def correct_the_start(self, board: RepairsBoard, case: Repairs) -> None:
        with self.beat("adam.spike", ratio=float(case.steps("rmsprop")[0, 0])):
            self.play(board.fade_out("slopes"))
            self.play(board.show_slopes("rmsprop", last=FIRST))
            self.play(board.run(3.6, speeding=1, last=FIRST))
            self.wait(1)
        with self.beat("adam.empty", rest=1 - case.beta):
            self.play(board.fade_out("slopes"))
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
        with self.beat("adam.later", kept=case.beta, rest=1 - case.beta):
            self.play(board.fade_out("stride", "rule"), board.to(0.8, corrected=0.0))
            self.play(board.state(Phrase("adam.each_step"), SQUARES), board.to(2.4, count=steadily(1, 3)))
            self.cue()
            self.play(board.work_out(0, "adam.still_empty", EMPTY))
            self.play(board.work_out(1, "adam.filled", FILLED))
            self.wait(1)
            self.play(board.fade_out("rule"))
            self.cue()
            self.play(board.state(Term("adam.correction_is"), CORRECTED), board.to(2, corrected=1.0))
        with self.beat("adam.even"):
            self.play(board.fade_out("store", "rule", "counter", "working"))
            self.play(board.show_slopes("rmsprop", "corrected", last=FIRST))
            self.play(board.run(3.6, speeding=1, last=FIRST))
            self.wait(1)

    def average_the_gradients(self, board: RepairsBoard, case: Repairs) -> None:
        with self.beat("adam.walls"):
            self.play(board.fade_out("slopes", "definition"))
            self.play(board.show_lanes("adagrad", "corrected"), board.define("f(x, y) = " + case.loss))
            self.cue()
            self.play(board.run(5))
        with self.beat("adam.price"):
            self.play(board.fade_out("lanes", "adagrad0", "corrected1"))
            board.turn(taken=float(RECENT))
            self.play(board.fade_in("along0", "along1"), board.state(Phrase("adam.so_far"), BY_NEWEST))
            self.play(board.run(3.4, speeding=1))
            self.cue()
            self.play(board.show_steps())
        with self.beat("adam.average"):
            self.play(board.fade_out("rule"))
            self.play(board.state(Phrase("adam.each_step"), MEAN))
            self.cue()
            self.play(*board.trace_means())
            self.cue()
            self.play(board.step_by_mean(BY_MEAN), board.to(2, averaged=1.0))
            self.wait(1)
        with self.beat("adam.calm"):
            self.play(board.fade_out("along0", "along1", "steps", "rule", "by_mean"))
            self.play(board.show_adam())
            self.play(board.run(4.4, speeding=1.2))
            self.cue()
            self.play(board.point_out_overshoot())
            self.wait(1)
