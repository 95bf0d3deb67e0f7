from gd_core.frames.text import Phrase, Term
from gd_scenes.pictures.adam import EARLY, LAST, MOMENTUM, OPENING, RACE, TRIP, USUAL, Repairs, RepairsBoard
from gd_video import LectureScene
from gd_video.picture import steadily
from gd_video.stories import require

SQUARES = "s <- {kept} thin s + {rest} thin slope(g^2)"
FULL = "hat(s) = s slash (1 - {kept}^t)"
MEAN = f"{MOMENTUM}(m) <- {{kept}} thin {MOMENTUM}(m) + {{rest}} thin slope(g)"
FULL_MEAN = f"{MOMENTUM}(hat(m)) = {MOMENTUM}(m) slash (1 - {{kept}}^t)"
AVERAGE = f"{MEAN}, quad {FULL_MEAN}"
BY_NEWEST = "x <- x - eta thin slope(g) slash sqrt(hat(s))"
BY_MEAN = f"x <- x - eta thin {MOMENTUM}(hat(m)) slash sqrt(hat(s))"
CARD = (
    SQUARES.format(kept="beta_2", rest="(1 - beta_2)"),
    FULL.format(kept="beta_2"),
    AVERAGE.format(kept="beta_1", rest="(1 - beta_1)"),
    BY_MEAN,
)


class Adam(LectureScene):
    """Three repairs turn Adagrad into Adam: fade old squares, correct the start, average the gradients."""

    def construct(self) -> None:
        case = Repairs("sqrt(1 + x^2) + 5y^2", start=(-24, 0.6), lr=1, large_lr=3, beta=0.9)
        require(self, case.goes_as_told, case.run("adam"))
        self.add(board := RepairsBoard(case))
        self.title("adam.title")
        self.fade_the_squares(board, case)
        self.correct_the_start(board, case)
        self.average_the_gradients(board)
        with self.beat("adam.race", small=case.lr, large=case.large_lr):
            self.play(board.fade_out("map", "name", "rule", "along0", "along1"))
            self.play(board.show_race())
            self.play(board.to(5.5, raced=steadily(0, RACE)))
        leap = (1 - USUAL.beta) / (1 - USUAL.beta2) ** 0.5
        with self.beat("adam.closing", leap=leap):
            self.play(board.fade_out("race0", "race1"))
            self.play(*board.enter("adam"))
            self.play(board.run(TRIP, 4), board.recap(*CARD))
            self.play(board.run(RACE, 4))
            self.wait(1)

    def fade_the_squares(self, board: RepairsBoard, case: Repairs) -> None:
        with self.beat("adam.stalls"):
            self.play(board.run(OPENING, 5))
        with self.beat("adam.piles", last=LAST, root=LAST**0.5, step=LAST**-0.5):
            self.play(board.to(1.4, widened=1.0))
            self.play(board.fade_in("tiles"))
            self.cue()
            self.play(board.run(LAST, 3.6))
        with self.beat("adam.fade", kept=case.beta, rest=1 - case.beta):
            self.play(board.fade_out("slow", "tiles"), board.fade_in("store"))
            self.play(board.to(1.2, opened=1.0))
            self.play(board.state(SQUARES, Phrase("adam.step_rule")), board.fade_in("fading"))
            self.cue()
            self.play(board.to(5.2, count=steadily(0, EARLY)))
        with self.beat("adam.levels"):
            self.play(board.count_to(LAST - 1, 3.4))
            self.play(board.show_balance())
            self.play(board.to(2.2, count=steadily(LAST - 1, LAST)))
        with self.beat("adam.keeps_pace", last=LAST):
            self.play(board.fade_out("store", "balance", "rule"), board.to(1.6, zoomed=1.0))
            self.play(board.fade_out("fading"))
            board.turn(raised=1.0, taken=0.0, count=0.0, named=1.0)
            self.play(board.fade_in("slow", "fading"))
            self.play(board.to(4.5, **dict.fromkeys(("taken", "count"), lambda p: float(round(LAST * p**2)))))

    def correct_the_start(self, board: RepairsBoard, case: Repairs) -> None:
        with self.beat("adam.empty", ratio=case.fading_steps()[0], rest=1 - case.beta):
            self.play(board.fade_out("slow", "fading"))
            board.turn(count=0.0)
            self.play(board.fade_in("store", "fading"), board.state(SQUARES, Phrase("adam.step_rule")))
            self.play(board.to(1, zoomed=0.0))
            self.cue()
            self.play(board.to(3, count=steadily(0, 1)))
            self.play(board.explain_leap())
        with self.beat("adam.later", kept=case.beta):
            self.play(board.fade_out("leap"), board.show_gap())
            self.play(board.to(4.2, count=steadily(1, EARLY)))
        with self.beat("adam.correction"):
            self.play(board.fade_out("gap", "rule"))
            self.play(board.state(FULL, Term("adam.bias_correction")), board.work_out_correction())
            self.play(board.to(2.4, corrected=1.0))
            self.cue()
            self.play(board.fade_out("worked"))
            self.play(board.to(3.4, count=steadily(EARLY, OPENING)))

    def average_the_gradients(self, board: RepairsBoard) -> None:
        with self.beat("adam.walls"):
            self.play(board.fade_out("store", "fading", "rule", "definition"))
            self.play(*board.enter("rmsprop"), board.state(BY_NEWEST), board.define_valley())
            self.play(board.fade_in("along0", "along1"))
            self.play(board.run(TRIP, 5.5))
        with self.beat("adam.price"):
            self.play(board.to(2.4, folded=1.0))
            self.cue()
            self.play(board.to(2, rooted=steadily(0, 1)))
        with self.beat("adam.average"):
            self.play(board.fade_out("rule"), board.to(1.2, folded=0.0, rooted=0.0))
            self.play(board.state(AVERAGE))
            self.cue()
            self.play(board.to(3.6, traced=steadily(0, TRIP)))
        with self.beat("adam.by_mean"):
            self.play(board.fade_out("rule", "name", "map.rmsprop", "along0", "along1"))
            self.play(*board.enter("adam"), board.state(BY_MEAN), board.show_lengths())
            self.play(board.run(TRIP, 7))
