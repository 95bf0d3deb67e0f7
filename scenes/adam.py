from gd_core.frames.text import Phrase, Term
from gd_core.valleys import Valley
from gd_scenes.pictures.adam import EARLY, LAST, NOISE, PAST, SHRUNK, Agreement, AgreementBoard
from gd_video import LectureScene
from gd_video.picture import steadily
from gd_video.stories import require

MEAN = "m <- beta thin m + (1 - beta) thin slope(g)"
SQUARES = "s <- beta thin s + (1 - beta) thin slope(g^2)"
RMSPROP = "x <- x - eta thin slope(g) slash sqrt(s)"
ADAM = "x <- x - eta thin m slash sqrt(s)"
CORRECTED = "hat(m) = m slash (1 - beta^t)", "hat(s) = s slash (1 - beta^t)"
STEP = "x <- x - eta thin hat(m) slash sqrt(hat(s))"
USUAL = 0.9, 0.999


class Adam(LectureScene):
    """The average gradient over its typical size measures agreement, and that sets each parameter's step."""

    def construct(self) -> None:
        case = Agreement(Valley(along=0.05, across=10), start=(12, -1.2), plain_lr=0.199, lr=0.3, beta=0.9)
        require(self, case.goes_as_told, case.adam)
        self.add(board := AgreementBoard(case))
        self.title("adam.title")
        self.look_at_the_gradients(board)
        self.keep_two_averages(board, case)
        self.divide(board, case)
        self.correct_the_bias(board, case)
        self.run_adam(board, case)

    def look_at_the_gradients(self, board: AgreementBoard) -> None:
        seen = PAST - EARLY
        with self.beat("adam.wasted"):
            self.play(board.step_to("plain", EARLY, 2))
            self.cue()
            self.play(board.step_to("plain", seen, 3))
        with self.beat("adam.history"):
            self.play(board.raise_map())
            self.play(board.fade_in("along0", "along1"))
            self.play(board.to(3.2, count=steadily(0, seen)))
        with self.beat("adam.agreement"):
            self.play(board.fade_out("plot", "plain_name"))
            self.play(board.enlarge_strips())
            self.play(*board.magnify())

    def keep_two_averages(self, board: AgreementBoard, case: Agreement) -> None:
        with self.beat("adam.fade", beta=case.beta, rest=1 - case.beta):
            self.play(board.show_shares(), board.to(1.6, faded=1.0))
            self.play(board.state(Phrase("adam.mean"), MEAN))
            self.cue()
            self.play(board.to(4, count=steadily(PAST - EARLY, PAST)))
        with self.beat("adam.cancel"):
            self.play(*board.level_bars())
        with self.beat("adam.size"):
            self.play(board.to(2, folded=1.0), board.fade_out("rule"))
            self.cue()
            self.play(board.state(Phrase("adam.typical"), SQUARES), *board.show_roots())

    def divide(self, board: AgreementBoard, case: Agreement) -> None:
        with self.beat("adam.squares"):
            self.play(
                board.fade_out("rule", "shares", "along0.mean", "along1.mean"), board.to(1.2, folded=0.0)
            )
            self.play(board.state(Term("adam.rmsprop"), RMSPROP), board.fade_in("along0.g", "along1.g"))
            self.cue()
            self.play(board.show_steps())
        x, y = case.ratios(case.gradients())
        with self.beat("adam.ratio", x=x, y=y):
            self.play(board.fade_out("rule", "along0.g", "along1.g"))
            self.play(board.state(Term("adam.adam"), ADAM), board.fade_in("along0.mean", "along1.mean"))
            self.play(board.to(3, averaged=1.0))
            self.wait(0.6)
        with self.beat("adam.scale"):
            self.play(board.to(3.6, scale=SHRUNK))
        with self.beat("adam.noise"):
            self.play(board.to(3.6, noise=NOISE))

    def correct_the_bias(self, board: AgreementBoard, case: Agreement) -> None:
        ratio = case.ratios(case.gradients()[:1])[0]
        with self.beat("adam.zero", filled=1 - case.beta, ratio=ratio):
            self.play(board.fade_out("along0", "along1", "steps"))
            self.play(board.start_again())
            self.play(board.to(1.8, count=steadily(0, 1)))
            self.cue()
            self.play(board.show_ratio())
            self.wait(0.8)
        with self.beat("adam.correction"):
            self.play(board.name_parts(), board.fade_out("rule"))
            self.play(board.to(3, count=steadily(1, EARLY)))
            self.cue()
            self.play(board.state(Term("adam.bias_correction"), ", quad ".join(CORRECTED)))
            self.play(board.to(2.4, corrected=1.0))
            self.wait(0.6)

    def run_adam(self, board: AgreementBoard, case: Agreement) -> None:
        with self.beat("adam.run"):
            self.play(board.fade_out("along0", "shares", "rule", "ratio"))
            self.play(board.show_run())
            self.play(board.step_to("adam", EARLY, 2))
            self.cue()
            self.play(board.step_to("adam", PAST, 3.6))
        with self.beat("adam.arrives"):
            self.play(board.step_to("adam", LAST, 4.6, 1.5))
        usual = (1 - USUAL[0]) / (1 - USUAL[1]) ** 0.5
        with self.beat("adam.closing", usual=usual):
            self.play(board.fade_out("steps0", "steps1"))
            self.play(board.sum_up((MEAN, SQUARES), CORRECTED, USUAL))
            self.cue()
            self.play(board.show_uncorrected(usual))
            self.wait(1.2)
            self.cue()
            self.play(board.box_rule(STEP))
            self.wait(2)
