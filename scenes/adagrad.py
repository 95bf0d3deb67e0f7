from gd_core.valleys import Valley
from gd_scenes.pictures.adagrad import NEAR, OWN, PILED, RATES, Contest, SquaresBoard
from gd_video import LectureScene
from gd_video.picture import RAISED, steadily
from gd_video.stories import require

# Each rule is shown twice, with x and then y in place of the #.
PLAIN = "# <- # - ball(eta) thin slope(g_#)"
BY_SIZE = "# <- # - eta thin slope(g_#) slash slope(abs(g_#))"
SUMMED = "slope(s_#) <- slope(s_#) + slope(g_#^2)"
BY_ROOT = f"{SUMMED}, quad # <- # - {OWN}(eta) thin slope(g_#) slash slope(sqrt(s_#))"
RULE = f"{SUMMED}, quad # <- # - {OWN}((eta slash sqrt(s_#))) thin slope(g_#)"
DERIVATION = (
    "display((eta slash sqrt(n)) / sqrt(slope(s) slash n))",
    '"" = display((eta slash sqrt(n)) / (sqrt(slope(s)) slash sqrt(n)))',
    f'"" = display({OWN}(eta) / sqrt(slope(s)))',
)


class Adagrad(LectureScene):
    """Each parameter gets its own learning rate, which helps if the valley lies along the axes."""

    def construct(self) -> None:
        contest = Contest(Valley(along=0.2, across=5), start=(-10, 2), lr=3, plain_lr=0.38, angle=45)
        runs = (run.continued(40) for run in (contest.own(contest.valley), contest.plain(contest.valley)))
        require(self, contest.goes_as_told, *runs)
        self.add(board := SquaresBoard(contest))
        self.title("adagrad.title")
        self.cancel_the_steepness(board, contest)
        self.remember_the_gradients(board, contest)
        self.race(board, contest)

    def cancel_the_steepness(self, board: SquaresBoard, contest: Contest) -> None:
        across = contest.valley.across
        with self.beat("adagrad.crawl"):
            self.play(board.show_directions())
            self.cue()
            self.play(board.step_to(16, 4.4, speeding=1.5))
            self.cue()
            self.play(board.to(1.2, wanted=1.0))
        with self.beat("adagrad.sizes"):
            self.play(board.clear_notes("plot.plain", "plain_name"))
            board.turn(step=0.0)
            self.play(board.frame_valley(top=0.7))
            self.play(board.fade_in("plot.trial"), *board.show_gradient())
            self.cue()
            self.play(board.to(1.8, across=0.4 * across))
            self.cue()
            self.play(board.to(1.8, across=across))
        with self.beat("adagrad.divide", lr=contest.lr, far=abs(contest.start[0])):
            self.play(board.fade_out("plot.note_gradient"), board.state_rule(BY_SIZE), board.frame_valley())
            self.play(board.show_lengths(), board.fade_in("trial_name"))
            self.cue()
            self.play(board.step_to(1, 2))
            self.play(board.show_legs())
            self.wait(1)
        with self.beat("adagrad.restless"):
            self.play(board.clear_notes(), board.step_to(3, 2))
            self.cue()
            self.play(board.step_to(9, 3.4))

    def remember_the_gradients(self, board: SquaresBoard, contest: Contest) -> None:
        across, x = contest.valley.across, board.piles(board.read())[0]
        last = contest.own(contest.valley).steps
        with self.beat("adagrad.memory"):
            self.play(board.fade_out("bars", "plot.trial", "trial_name", "rule"))
            board.turn(step=0.0)
            self.play(board.fade_in("plot.own"), board.show_newest())
            self.play(board.to(1.2, count=steadily(0, RAISED)))
            self.cue()
            self.play(board.show_totals(), board.state_rule(SUMMED), board.to(1.6, count=steadily(RAISED, 1)))
            self.cue()
            self.play(board.fade_out("rule"))
            self.play(board.state_rule(BY_ROOT), board.fade_in("own_name"), board.show_lengths_by_root())
            self.play(board.step_to(1, 2.2))
        with self.beat("adagrad.settles"):
            self.play(board.pile_and_hop(2.8))
            self.cue()
            for _ in range(2, PILED):
                self.play(board.pile_and_hop(2.2))
        with self.beat("adagrad.slows", x="x", first=contest.lr / x.root(1), last=contest.lr / x.root(last)):
            self.play(board.fade_out("rule", "squares.lengths", "squares.newest"))
            self.play(board.box_rule(RULE), board.show_rates(), board.show_footnote())
            self.cue()
            self.play(board.to(3.6, step=steadily(PILED, last), count=steadily(PILED, last)))
            self.wait(2)
        with self.beat("adagrad.steeper"):
            self.play(board.fade_out("footnote"))
            self.play(board.to(2.4, across=0.3 * across))
            self.cue()
            self.play(board.to(2.4, across=across))
        with self.beat("adagrad.derivation"):
            self.play(board.fade_out("squares"))
            self.play(board.show_derivation(DERIVATION), board.to(1.4, derived=1.0))
            self.wait(0.8)
            self.cue()
            self.play(board.to(3.6, derived=steadily(1, 3)))

    def race(self, board: SquaresBoard, contest: Contest) -> None:
        own, turned = (contest.own(valley).steps for valley in (contest.valley, contest.turned))
        plain = contest.plain(contest.valley).steps
        with self.beat("adagrad.race", near=NEAR, own=own, plain=plain):
            self.play(board.fade_out("derivation", "plot.own"))
            board.turn(step=0.0)
            self.play(board.fade_in("plot.own"), *board.show_rival(PLAIN))
            self.play(board.step_to(own, 2.2))
            self.cue()
            self.play(board.step_to(plain, 2.6))
        with self.beat("adagrad.choose", lr=RATES[0], slow=contest.own(contest.valley, RATES[0]).steps):
            self.play(board.fade_out("rival", "rival_name", "plot.target_name"))
            self.play(board.show_counts())
            self.play(board.to(2.6, lr=RATES[0]))
            self.wait(1.2)
            self.cue()
            self.play(board.to(3.2, lr=2 * contest.lr))
        with self.beat("adagrad.turn", angle=contest.angle):
            self.play(board.fade_out("plot.own", "counts", "definition"))
            board.turn(step=0.0, lr=contest.lr)
            shown = board.fade_in("plot.own", "rival", "rival_name")
            self.play(shown, board.frame_valley(bottom=-1), board.state_angle())
            self.play(board.to(2.6, angle=contest.angle))
        with self.answer("adagrad.turned", own=turned, plain=plain):
            self.play(board.step_to(turned, 4, speeding=1.6))
        with self.beat("adagrad.any_rate"):
            self.play(board.fade_out("rival", "rival_name"))
            self.play(board.fade_in("counts"))
            self.play(board.trace_turned())
            self.wait(1.2)
        with self.beat("adagrad.alike"):
            self.play(board.fade_out("counts"))
            board.turn(count=float(turned))
            self.play(board.fade_in("squares"))
            self.play(board.to(2, angle=0.0))
            self.cue()
            self.play(board.to(2.8, angle=contest.angle))
        with self.beat("adagrad.closing"):
            self.play(board.fade_out("squares"))
            self.play(board.fade_in("rival", "rival_name"))
            self.cue()
            self.play(board.to(3, angle=0.0))
            self.play(board.frame_valley())
