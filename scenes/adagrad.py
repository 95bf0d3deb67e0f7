from gd_core.valleys import Valley
from gd_scenes.pictures.adagrad import NEAR, OWN, PILED, TILED, Contest, SquaresBoard
from gd_video import LectureScene
from gd_video.picture import steadily
from gd_video.stories import require

BY_SIZE = "x <- x - eta thin slope(g_x) slash slope(abs(g_x))"
SUMMED = "slope(s_x) <- slope(s_x) + slope(g_x^2)"
BY_ROOT = f"{SUMMED}, quad x <- x - eta thin slope(g_x) slash slope(sqrt(s_x))"
RULE = f"{SUMMED}, quad x <- x - {OWN}((eta slash sqrt(s_x))) thin slope(g_x)"
DERIVATION = "eta thin slope(abs(g)) slash slope(sqrt(t thin g^2)) = eta slash sqrt(t)"


class Adagrad(LectureScene):
    """Each parameter gets its own learning rate, which helps if the valley lies along the axes."""

    def construct(self) -> None:
        valley = Valley(along=0.2, across=5)
        contest = Contest(valley, start=(-10, 2), lr=4.6, small_lr=1, turned_lr=3, plain_lr=0.38, angle=45)
        runs = (run.continued(40) for run in (contest.own(valley), contest.plain(valley)))
        require(self, contest.goes_as_told, *runs)
        self.add(board := SquaresBoard(contest))
        self.title("adagrad.title")
        self.cancel_the_size(board, contest)
        self.remember_the_gradients(board, contest)
        self.race(board, contest)
        self.turn_the_valley(board, contest)

    def cancel_the_size(self, board: SquaresBoard, contest: Contest) -> None:
        with self.beat("adagrad.crawl"):
            self.play(board.show_directions(), board.step_to(16, 4.4, speeding=1.5))
            self.cue()
            self.play(board.to(1.2, wanted=1.0))
        with self.beat("adagrad.divide"):
            self.play(board.clear_notes("plot.plain", "plain_name"))
            board.turn(step=0.0)
            self.play(board.frame_valley())
            self.play(board.fade_in("plot.trial"), board.show_gradient())
            self.cue()
            self.play(board.state_rule(BY_SIZE), board.show_lengths(), board.fade_in("trial_name"))
            self.play(board.step_to(1, 1.6))
            self.play(board.show_legs())
            self.wait(0.6)
        with self.beat("adagrad.restless"):
            self.play(board.clear_notes(), board.step_to(8, 4.4))
            self.play(board.mark_landings())

    def remember_the_gradients(self, board: SquaresBoard, contest: Contest) -> None:
        across, x = contest.valley.across, board.piles(board.read())[0]
        last = contest.own(contest.valley).steps
        with self.beat("adagrad.memory"):
            self.play(board.fade_out("bars", "plot.trial", "plot.landings", "trial_name", "rule"))
            board.turn(step=0.0)
            self.play(board.fade_in("plot.own", "own_name"), *board.show_squares())
            self.play(board.pile_and_hop(2.4))
            self.cue()
            self.play(
                board.fade_in("squares.key"), board.state_rule(SUMMED), board.to(2.4, count=steadily(1, 2))
            )
        with self.beat("adagrad.settles"):
            self.play(board.fade_out("rule"))
            self.play(board.state_rule(BY_ROOT), board.show_lengths_by_root())
            self.play(board.step_to(2, 1.4))
            self.cue()
            for _ in range(2, PILED):
                self.play(board.pile_and_hop(2))
        with self.beat("adagrad.slows", x="x", first=contest.lr / x.root(1), last=contest.lr / x.root(PILED)):
            self.play(board.fade_out("rule", "squares.lengths", "squares.newest"))
            self.play(board.state_rule(RULE, "adagrad.rule"), board.show_rates())
            self.wait(1)
        with self.beat("adagrad.steeper"):
            self.play(board.to(1.6, step=steadily(PILED, last), count=steadily(PILED, last)))
            self.play(board.to(2.6, across=0.3 * across))
            self.cue()
            self.play(board.to(2.6, across=across))

    def race(self, board: SquaresBoard, contest: Contest) -> None:
        own, slow = (contest.own(contest.valley, lr).steps for lr in (contest.lr, contest.small_lr))
        plain = contest.plain(contest.valley).steps
        with self.beat("adagrad.race", near=NEAR, own=own, plain=plain):
            self.play(board.fade_out("squares", "plot.own"), board.frame_race())
            board.turn(step=0.0)
            self.play(board.fade_in("plot.own"), *board.show_rival())
            self.play(board.step_to(own, 1.6))
            self.play(board.step_to(plain, 2.4))
        with self.beat("adagrad.small", lr=contest.small_lr, slow=slow):
            board.turn(step=float(slow))
            self.play(board.to(3.6, lr=contest.small_lr), board.fade_out("plot.target_name"))
        with self.beat("adagrad.derivation"):
            self.play(board.fade_out("rival", "rival_name", "rule"))
            self.play(board.show_tiles(), board.state_rule(DERIVATION, "adagrad.steady_step"))
            self.play(board.to(2, tiles=steadily(1, 4)))
            self.cue()
            self.play(board.to(2.6, tiles=steadily(4, TILED)))

    def turn_the_valley(self, board: SquaresBoard, contest: Contest) -> None:
        turned = contest.own(contest.turned, contest.turned_lr).steps
        plain = contest.plain(contest.turned).steps
        with self.beat("adagrad.turn", angle=contest.angle):
            self.play(board.fade_out("definition", "tiles", "rule", "plot.own", "own_name"))
            board.turn(step=0.0, lr=contest.turned_lr)
            self.play(board.fade_in("rival", "rival_name", "plot.own", "own_name"))
            self.play(
                board.frame_race(bottom=-1), board.state_angle(), board.state_rule(RULE, "adagrad.rule")
            )
            self.play(board.to(2.4, angle=contest.angle))
        with self.answer("adagrad.turned", own=turned, plain=plain):
            self.play(board.step_to(turned, 4, speeding=1.6))
        with self.beat("adagrad.alike"):
            self.play(board.fade_out("rival", "rival_name", "rule"))
            board.turn(count=float(turned))
            self.play(board.fade_in("squares"), board.show_plain_rate())
            self.play(board.to(2, angle=0.0))
            self.cue()
            self.play(board.to(2.4, angle=contest.angle))
        with self.beat("adagrad.closing"):
            self.play(board.fade_out("squares"))
            self.play(board.fade_in("rival", "rival_name", "rule"))
            self.play(board.to(3, angle=0.0, lr=contest.lr))
            self.play(board.frame_race(), board.fade_out("angle"))
            self.play(board.fade_in("definition"))
