from dataclasses import replace

from gd_core.turned_valley import NEAR, Method, Valley, run_in
from gd_scenes.pictures.adagrad import BESIDE_CHART, BESIDE_SQUARES, OWN, PILED, Contest, SquaresBoard
from gd_video import LectureScene
from gd_video.picture import BASED, RAISED, fast_forward, layout, steadily
from gd_video.stories import require

RATE = f"display({OWN}(eta) / slope(sqrt(s)))"
RULE = f"slope(s) <- slope(s) + slope(g^2), quad x <- x - {RATE} thin slope(g)"
DECAYING = f"({OWN}(eta) slash sqrt(t + 1))"
OVER_TYPICAL = f"display({DECAYING} / slope(sqrt(s slash (t + 1))))"
ROOTS_APART = f"display({DECAYING} / (slope(sqrt(s)) slash sqrt(t + 1)))"


class Adagrad(LectureScene):
    """Each parameter gets its own learning rate, which helps if the valley lies along the axes."""

    def construct(self) -> None:
        valley = Valley(steepness=100, start=(-10, 3))
        contest = Contest(valley, Method("adagrad", lr=2), Method("gd", lr=0.009), angle=45)
        milder = replace(valley, steepness=valley.steepness / 10)
        shown, runs = run_in(milder, contest.own), [run_in(valley, m) for m in (contest.own, contest.plain)]
        y_is_steeper = milder.steepness > 1 and abs(shown.gradients[0, 1]) > abs(shown.gradients[0, 0])
        require(self, y_is_steeper and contest.turning_undoes_the_win, *(run.continued(40) for run in runs))
        self.add(board := SquaresBoard(contest, shown))
        board.settle([board.show_counter(contest.plain)])
        self.title("adagrad.title")

        with self.beat("adagrad.crawl", limit=valley.largest_rate):
            self.play(board.show_directions())
            self.cue()
            self.play(board.to(2.4, step=steadily(0, 4)))
            self.cue()
            self.play(fast_forward(board, 40, 3, "step"))
        with self.beat("adagrad.own_rates"):
            self.play(board.to(1.2, wanted=1.0))
            self.cue()
            self.play(board.fade_out(*board.plain, "counter"))
            board.turn(step=0.0)
            self.play(board.fade_in(*board.own), board.show_counter(contest.own))
            self.play(board.to(2.2, steepness=milder.steepness), board.fade_out("definition"))
            self.play(board.state(shown))
        self.pile_up_squares(board)
        self.derive(board)
        self.race(board, contest)
        self.turn_the_valley(board, contest)

    def pile_up_squares(self, board: SquaresBoard) -> None:
        gentle, steep = abs(board.shown.gradients[0])
        with self.beat("adagrad.square", gentle=gentle, steep=steep):
            self.play(board.clear_notes(), board.map.place(BESIDE_SQUARES, lift=1.6))
            self.play(board.show_gradient(), board.show_rows())
            self.play(board.to(1.4, count=steadily(0, BASED)))
            self.cue()
            self.play(board.to(1.4, count=steadily(BASED, RAISED)))
        with self.beat("adagrad.first", x="x", y="y", times=steep / gentle):
            self.play(board.show_totals(), board.to(2, count=steadily(RAISED, 1)))
            self.cue()
            self.play(board.show_rate(0))
            self.play(board.show_rate(1))
        with self.beat("adagrad.even"):
            for axis in (0, 1):
                self.play(board.formulas.write(f"first{axis}", board.first_step(axis)))
            self.play(board.hop(2.4))
            self.play(board.show_legs())
        with self.beat("adagrad.slows", x="x", first=board.rate(0, 1), last=board.rate(0, 3)):
            self.play(board.clear_notes("panel.first"), board.take_step(3))
            self.cue()
            self.play(board.take_step(2.8))
        with self.beat("adagrad.rule"):
            self.play(board.formulas.write("rule", RULE), board.take_step(2.4))
            self.cue()
            self.play(board.take_step(2.4))

    def derive(self, board: SquaresBoard) -> None:
        with self.beat("adagrad.idea"):
            self.play(board.formulas.clear("rule"), board.to(1.6, count=steadily(PILED - 1, PILED)))
            self.cue()
            self.play(board.to(2, level=1.0))
            self.cue()
            self.play(board.formulas.write("rate", OVER_TYPICAL), board.name_parts())
        with self.beat("adagrad.cancel"):
            self.play(board.fade_out("squares.parts"), board.formulas.write("rate", ROOTS_APART, seconds=1.6))
            self.cue()
            self.play(board.formulas.write("rate", f"{ROOTS_APART} = {RATE}"), board.to(1.4, level=0.0))
            self.play(board.hop(1.2))

    def race(self, board: SquaresBoard, contest: Contest) -> None:
        with self.beat("adagrad.steeper"):
            self.play(board.fade_out("squares", "definition"), board.formulas.clear("rate"))
            self.play(board.map.place(layout.PLOT))
            self.play(board.show_product())
            self.cue()
            self.play(board.to(3.2, steepness=contest.valley.steepness))
            self.play(board.state(run_in(contest.valley, contest.own)))
        counts = contest.counts(0)
        with self.beat("adagrad.race", near=NEAR, **counts):
            self.play(board.fade_out("product", "counter", *board.own))
            board.turn(step=0.0)
            self.play(board.fade_in(*board.own, *board.plain), board.show_score(0))
            self.play(fast_forward(board, int(counts["own"]), 2.4, "step", "score0"))
            self.cue()
            self.play(fast_forward(board, int(counts["plain"]), 2.6, "step", "score0"))

    def turn_the_valley(self, board: SquaresBoard, contest: Contest) -> None:
        angle, counts = contest.angle, contest.counts(contest.angle)
        with self.beat("adagrad.turn", angle=angle):
            self.play(board.fade_out(*board.own, *board.plain, "definition"))
            board.turn(step=0.0)
            self.play(board.fade_in(*board.own, *board.plain), board.map.place(layout.PLOT, angle))
            self.play(board.state_angle(), board.to(2.6, angle=angle))
        with self.answer("adagrad.turned", **counts):
            self.play(board.show_score(angle))
            self.play(fast_forward(board, int(counts["own"]), 5, "step", "score1"))
        with self.beat("adagrad.alike"):
            self.play(board.fade_out("score0", "score1", *board.plain, *board.own))
            board.turn(step=float(PILED))
            self.play(board.show_both_totals(), board.fade_in(*board.own), board.show_counter(contest.own))
            self.play(board.to(1.6, angle=0.0))
            self.cue()
            self.play(board.to(3, angle=angle))
        aligned, turned = contest.tuned_own[[0, -1], 1].astype(int)
        with self.beat("adagrad.tuned", aligned=aligned, turned=turned, plain=contest.tuned_plain):
            self.play(board.fade_out("totals", "counter", *board.own))
            self.play(board.map.place(BESIDE_CHART, angle), board.to(1.2, angle=0.0))
            self.play(board.show_tuned())
            self.cue()
            self.play(board.to(4, angle=steadily(0, angle), traced=steadily(0, angle)))
        self.say("adagrad.closing")
