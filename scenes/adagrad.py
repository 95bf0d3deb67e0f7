from gd_core.valleys import Valley
from gd_scenes.pictures.adagrad import OWN, Contest, SquaresBoard
from gd_video import LectureScene
from gd_video.picture import steadily
from gd_video.stories import require

SUMMED = "s <- s + slope(g^2)"
BY_ROOT = "x <- x - eta thin slope(g) slash sqrt(s)"
BY_RATE = f"x <- x - {OWN}((eta slash sqrt(s))) thin slope(g)"


class Adagrad(LectureScene):
    """Each parameter gets its own learning rate, which helps if the valley lies near an axis."""

    def construct(self) -> None:
        valley = Valley(along=1, across=20)
        contest = Contest(valley, start=(-12, 3), lr=5, short_lr=1, plain_lr=0.095, angle=45)
        runs = (run.continued(40) for run in (contest.own(valley), contest.plain(valley)))
        require(self, contest.goes_as_told, *runs)
        self.add(board := SquaresBoard(contest))
        self.title("adagrad.title")
        self.cancel_the_size(board, contest)
        self.remember_the_gradients(board, contest)
        self.compare_the_rates(board, contest)
        self.turn_the_valley(board, contest)

    def cancel_the_size(self, board: SquaresBoard, contest: Contest) -> None:
        with self.beat("adagrad.crawl"):
            self.play(board.show_directions(), board.run("plain", 22, 4.4, speeding=1.5))
        with self.beat("adagrad.divide", lr=contest.lr):
            self.play(board.clear_notes("plot.plain", "key"))
            self.play(board.frame_valley())
            self.play(*board.enter("trial"), board.show_bars(divided=False))
            self.cue()
            self.play(board.show_bars(divided=True))
            self.play(board.run("trial", 1, 1.4))
            self.play(board.show_legs())
        with self.beat("adagrad.restless"):
            self.play(board.clear_notes("bars"), board.show_moves("trial"))
            self.play(board.run("trial", 8, 4.4))

    def remember_the_gradients(self, board: SquaresBoard, contest: Contest) -> None:
        with self.beat("adagrad.memory"):
            self.play(board.fade_out("moves", "plot.trial", "key"))
            self.play(*board.enter("own", "total"), board.state_rule(SUMMED))
            self.play(board.fade_in("pile"))
            self.cue()
            self.play(board.to(2.6, count=steadily(0, 1)))
            self.cue()
            self.play(board.run("own", 1, 0.9))
            self.play(board.to(3.4, count=steadily(1, 2)))
        with self.beat("adagrad.share"):
            self.play(board.fade_out("rule"))
            self.play(board.state_rule(BY_ROOT))
            self.play(board.to(2.6, laid=steadily(0, 1)))
            self.cue()
            self.play(board.run("own", 2, 1.2))
        with self.beat("adagrad.settles"):
            self.play(board.fade_out("pile", "share", "plot.share"))
            self.play(board.show_moves("own"))
            self.play(board.run("own", contest.own(contest.valley).steps, 4.4))
        with self.beat("adagrad.too_short", lr=contest.short_lr):
            self.play(board.fade_out("rule"), board.to(3.2, lr=contest.short_lr))
            self.wait(1)

    def compare_the_rates(self, board: SquaresBoard, contest: Contest) -> None:
        own, plain = contest.own(contest.valley).steps, contest.plain(contest.valley).steps
        with self.beat("adagrad.own_rates", lr=contest.lr):
            self.play(board.fade_out("moves"), board.to(1.2, lr=contest.lr))
            self.play(board.fade_out("plot.own", "key"))
            board.turn(own_step=0.0)
            self.play(*board.enter("own"), board.run("own", 1, 0.8))
            self.play(board.fade_in("totals"))
            self.play(board.run("own", own, 2.8))
            self.cue()
            self.play(board.state_rule(BY_RATE), board.to(2, rated=1.0))
            self.cue()
            self.cue()
            self.play(board.show_plain_rate())
            self.wait(1)
        with self.beat("adagrad.gentler"):
            self.play(board.fade_out("rule", "plain_rate"))
            self.play(board.outline_total(1, "adagrad.before", 780))
            self.play(board.to(3.4, across=contest.valley.across / 2))
        with self.beat("adagrad.race", lr=contest.lr, own=own, plain=plain):
            self.play(board.to(1, across=contest.valley.across))
            self.play(board.fade_out("plot", "key", "totals", "before"))
            board.settle([board.frame_race(-0.3, 0.3)])
            self.play(*board.start_race(), board.fade_in("plot"))
            self.play(board.race(own, 2))
            self.cue()
            self.play(board.race(plain, 2.2))

    def turn_the_valley(self, board: SquaresBoard, contest: Contest) -> None:
        own, plain = contest.own(contest.turned).steps, contest.plain(contest.turned).steps
        with self.beat("adagrad.turn", angle=contest.angle):
            self.play(board.fade_out("definition", "plot.own", "rival.plain", "scores"))
            self.play(*board.start_race())
            self.play(board.to(2.6, angle=contest.angle), board.frame_race(-1.02, 0.18, 2.6))
        with self.answer("adagrad.turned", own=own, plain=plain):
            self.play(board.race(own, 4.4, speeding=1.8))
        with self.beat("adagrad.legs"):
            self.play(board.fade_out("rival", "rival_key", "plot", "key", "scores"))
            board.settle([board.frame_race(-1.0, 0.4), board.fade_out("plot.own", "plot.ring")])
            board.turn(angle=0.0)
            self.play(board.fade_in("plot", "totals", "plain_rate"), *board.show_first_gradient())
            self.wait(1)
            self.cue()
            self.play(board.outline_total(0, "adagrad.unturned", 846))
            self.play(board.to(5, angle=contest.angle))
        with self.beat("adagrad.angles"):
            self.play(board.fade_out("plot.first", "first_key", "totals", "before", "plain_rate"))
            self.play(*board.enter("own"), board.show_every_angle())
            self.play(board.to(4.6, angle=0.0), board.frame_race(-0.3, 0.3, 4.6))
        with self.beat("adagrad.closing"):
            self.play(board.fade_out("angles"))
            self.play(board.recap(SUMMED, BY_RATE))
            self.cue()
            board.turn(plain_step=0.0)
            self.play(board.fade_in("plot.plain"), board.name_both())
            self.play(board.run("plain", contest.own(contest.valley).steps, 2.4))
            self.wait(1)
