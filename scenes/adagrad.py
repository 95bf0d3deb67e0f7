from gd_core.valleys import Valley
from gd_scenes.pictures.adagrad import NEAR, OWN, PILED, TILED, Contest, SquaresBoard
from gd_video import LectureScene
from gd_video.picture import steadily
from gd_video.stories import require

BY_SIZE = "x <- x - eta thin slope(g) slash slope(abs(g))"
SUMMED = "s <- s + slope(g^2)"
BY_ROOT = "x <- x - eta thin slope(g) slash sqrt(s)"
RULE = f"x <- x - {OWN}((eta slash sqrt(s))) thin slope(g)"
DERIVATION = "eta thin slope(abs(g)) slash sqrt(t thin g^2) = eta slash sqrt(t)"


class Adagrad(LectureScene):
    """Each parameter gets its own learning rate, which helps if the valley lies along the axes."""

    def construct(self) -> None:
        valley = Valley(along=1, across=20)
        contest = Contest(valley, start=(-12, 3), lr=5, plain_lr=0.095, angle=45)
        runs = (run.continued(40) for run in (contest.own(valley), contest.plain(valley)))
        require(self, contest.goes_as_told, *runs)
        self.add(board := SquaresBoard(contest))
        self.title("adagrad.title")
        self.cancel_the_size(board, contest)
        self.remember_the_gradients(board)
        self.compare_the_rates(board, contest)
        self.turn_the_valley(board, contest)

    def cancel_the_size(self, board: SquaresBoard, contest: Contest) -> None:
        with self.beat("adagrad.crawl"):
            self.play(board.show_directions(), board.run("plain", 22, 4.4, speeding=1.5))
        with self.beat("adagrad.divide", lr=contest.lr):
            self.play(board.clear_notes("plot.plain", "key"))
            self.play(board.frame_valley())
            self.play(*board.enter("trial"), board.show_gradient())
            self.cue()
            self.play(board.state_rule(BY_SIZE), board.show_lengths())
            self.play(board.run("trial", 1, 1.4))
            self.play(board.show_legs())
        with self.beat("adagrad.restless"):
            self.play(board.clear_notes("bars"), board.fade_in("moves"))
            self.play(board.run("trial", 8, 4.4))

    def remember_the_gradients(self, board: SquaresBoard) -> None:
        with self.beat("adagrad.memory"):
            self.play(board.fade_out("moves", "plot.trial", "key", "rule"))
            self.play(*board.enter("own"), board.fade_in("pile"), board.state_rule(SUMMED, "adagrad.for_x"))
            self.cue()
            self.play(board.to(2.6, count=steadily(0, 1)))
            self.play(board.run("own", 1, 1))
        with self.beat("adagrad.pour"):
            self.play(board.to(3.6, count=steadily(1, 2)))
        with self.beat("adagrad.share"):
            self.play(board.fade_out("rule"))
            self.play(board.state_rule(BY_ROOT, "adagrad.for_x"), board.fade_in("share"))
            self.play(board.run("own", 2, 1.2))
            self.cue()
            for count in range(2, PILED):
                self.play(board.to(1.8, count=steadily(count, count + 1)))
                self.play(board.run("own", count + 1, 0.8))
        with self.beat("adagrad.derivation"):
            self.play(board.fade_out("plot", "key", "pile", "share", "rule"))
            self.play(board.fade_in("tiles", "steady"), board.state_rule(DERIVATION, "adagrad.steady_step"))
            self.play(board.to(2, tiles=steadily(1, 4)))
            self.cue()
            self.play(board.to(2.6, tiles=steadily(4, TILED)))

    def compare_the_rates(self, board: SquaresBoard, contest: Contest) -> None:
        own, plain = contest.own(contest.valley).steps, contest.plain(contest.valley).steps
        with self.beat("adagrad.own_rates"):
            self.play(board.fade_out("tiles", "steady", "rule"))
            self.play(board.fade_in("plot", "key", "totals"), board.state_rule(RULE, "adagrad.rule"))
            self.play(board.to(2.2, both=1.0), board.run("own", own, 2.2))
            self.cue()
            self.play(board.fade_in("rates"))
            self.wait(1)
        with self.beat("adagrad.gentler"):
            self.play(board.fade_out("rule"), board.outline_totals(contest.valley))
            self.play(board.to(3.4, across=contest.valley.across / 2))
        with self.beat("adagrad.race", near=NEAR, own=own, plain=plain):
            self.play(board.to(1, across=contest.valley.across))
            self.play(board.fade_out("totals", "rates", "before", "plot.own", "key"))
            self.play(board.frame_race())
            self.play(*board.start_race())
            self.play(board.race(own, 2))
            self.cue()
            self.play(board.race(plain, 2.2))

    def turn_the_valley(self, board: SquaresBoard, contest: Contest) -> None:
        own, plain = contest.own(contest.turned).steps, contest.plain(contest.turned).steps
        with self.beat("adagrad.turn", angle=contest.angle):
            self.play(board.fade_out("definition", "plot.own", "rival.plain", "scores"))
            self.play(*board.start_race(), board.frame_race(turned=True))
            self.play(board.to(2.6, angle=contest.angle))
        with self.answer("adagrad.turned", own=own, plain=plain):
            self.play(board.race(own, 4.4, speeding=1.8))
        with self.beat("adagrad.alike"):
            self.play(board.fade_out("rival", "rival_key"))
            board.turn(own_step=10.0 * own)  # Each run is now shown whole, as its settings change.
            self.play(board.fade_in("totals", "rates"), board.show_plain_rate())
            self.play(board.to(1.2, angle=0.0))
            self.cue()
            self.play(board.outline_totals(contest.valley), board.to(2.8, angle=contest.angle))
        with self.beat("adagrad.larger"):
            self.play(board.fade_out("before"), board.to(1.2, both=2.0))
            self.cue()
            self.play(board.outline_totals(contest.turned))
            self.play(board.to(3.4, lr=2.0 * contest.lr))
        with self.beat("adagrad.closing"):
            self.play(board.fade_out("totals", "rates", "before", "plain_rate", "plot", "key", "scores"))
            self.play(board.show_both_valleys())
            self.play(board.run("last", own, 3.6, speeding=1.8))
            self.wait(1)
