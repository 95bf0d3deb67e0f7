from gd_core.frames.text import Phrase, Term
from gd_scenes.pictures.adam import EARLY, FED, LAST, OPENING, OWN, TRIP, Repairs, RepairsBoard
from gd_video import LectureScene
from gd_video.picture import steadily
from gd_video.stories import require

SQUARES = "s <- {kept} thin s + {rest} thin slope(g^2)"
MEAN = "m <- {kept} thin m + {rest} thin slope(g)"
BY_NEWEST = "x <- x - eta thin slope(g) slash sqrt(s)"
BY_MEAN = f"x <- x - eta thin {OWN}(m) slash sqrt(s)"
WHOLE = (
    f"{MEAN}, quad s <- {{slow}} thin s + {{little}} thin slope(g^2), "
    f"quad x <- x - eta thin {OWN}(hat(m)) slash sqrt(hat(s))"
)


class Adam(LectureScene):
    """Three repairs turn Adagrad into Adam: fade old squares, average the gradients, correct the start."""

    def construct(self) -> None:
        case = Repairs("sqrt(1 + x^2) + 5y^2", start=(-60, 1.2), lr=1, beta=0.9, slow=0.999)
        require(self, case.goes_as_told, case.runs["adam"])
        self.add(board := RepairsBoard(case))
        self.title("adam.title")
        self.fade_the_squares(board, case)
        self.average_the_gradients(board, case)
        self.correct_the_start(board, case)
        with self.beat("adam.calm"):
            self.play(board.fade_out("averages", "rule", "counter", "definition"))
            self.play(board.show_lanes("adam"), board.define_valley())
            self.play(board.state(Phrase("adam.rule"), WHOLE))
            self.cue()
            self.play(board.run(TRIP, 6.5))
        with self.beat("adam.closing"):
            self.play(board.fade_out("lanes", "adam1", "rule"))
            self.play(board.show_lanes("adagrad", "rmsprop", "adam"))
            self.play(board.run(TRIP, 7))
            self.wait(1)

    def fade_the_squares(self, board: RepairsBoard, case: Repairs) -> None:
        with self.beat("adam.stalls"):
            self.play(board.run(OPENING, 5.4))
        with self.beat("adam.piles", last=LAST, root=LAST**0.5, step=LAST**-0.5):
            self.play(board.fade_out("slope"))
            board.turn(taken=1.0)
            self.play(board.fade_in("chart", "tiles"))
            self.cue()
            self.play(board.run(LAST, 5, speeding=2.4))
        with self.beat("adam.fade", kept=case.beta, rest=1 - case.beta):
            self.play(board.fade_out("chart", "tiles"))
            self.play(board.state(Phrase("adam.each_step"), SQUARES), board.fade_in("store", "counter"))
            self.cue()
            self.play(board.to(5.6, count=steadily(0, EARLY)))
        with self.beat("adam.levels"):
            self.play(board.count_to(LAST, 4.4))
        with self.beat("adam.keeps_pace", last=LAST, step=LAST**-0.5):
            self.play(board.to(1, raised=1.0))
            self.cue()
            self.play(board.compare_steps())

    def average_the_gradients(self, board: RepairsBoard, case: Repairs) -> None:
        with self.beat("adam.walls"):
            self.play(board.fade_out("store", "rule", "counter", "steps", "definition"))
            self.play(board.show_lanes("adagrad", "rmsprop"), board.define_valley())
            self.cue()
            self.play(board.run(TRIP, 7))
        with self.beat("adam.price"):
            self.play(board.fade_out("lanes", "adagrad2", "rmsprop2", "definition"))
            board.turn(taken=0.0)
            self.play(board.fade_in("fed0", "fed1"), board.state(Phrase("adam.so_far"), BY_NEWEST))
            self.play(board.to(3, taken=steadily(0, FED)))
            self.cue()
            self.play(board.show_steps())
        with self.beat("adam.average"):
            self.play(board.fade_out("rule", "steps"))
            self.play(board.state(Phrase("adam.each_step"), MEAN))
            self.cue()
            self.play(board.to(5, traced=steadily(0, FED)))
        with self.beat("adam.by_mean"):
            self.play(board.fade_out("rule"))
            self.play(board.state(Phrase("adam.with_m"), BY_MEAN), board.show_steps())
            self.cue()
            self.play(board.to(3, averaged=1.0))

    def correct_the_start(self, board: RepairsBoard, case: Repairs) -> None:
        with self.beat("adam.empty", slow=case.slow, ratio=case.uncorrected(1)):
            self.play(board.fade_out("fed0", "fed1", "steps", "rule"))
            board.turn(count=0.0)
            self.play(board.fade_in("averages", "counter"), board.define("f(x) = -x"))
            self.cue()
            self.play(board.to(2.4, count=steadily(0, 1)))
            self.cue()
            self.play(board.to(1.8, stepped=1.0))
        with self.beat("adam.later", kept=case.beta):
            self.play(board.to(0.6, gaps=1.0))
            self.play(board.to(4.8, count=steadily(1, EARLY)))
        with self.beat("adam.correction", last=LAST):
            self.play(board.to(0.6, gaps=0.0), board.state(Term("adam.bias_correction")))
            self.play(board.to(3, corrected=1.0))
            self.wait(1)
            self.cue()
            self.play(board.count_to(LAST, 2.2))
            self.wait(0.8)
            self.cue()
            self.play(board.count_to(1, 1.2))
