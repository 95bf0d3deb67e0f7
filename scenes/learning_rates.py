from gd_core import descend
from gd_core.frames.text import Phrase
from gd_scenes.pictures.learning_rates import LEAP, ChartBoard, Search
from gd_video import LectureScene
from gd_video.stories import require

TITLE = "learning_rates.title"
FOUR = 0.05, 0.3, 0.95, 1.02
TRIALS = 0.3, 1, 3, 10, 30
STEPS = 5


class LearningRates(LectureScene):
    """Find a good rate without seeing the shape of the loss, from short trials that are about 3× apart."""

    def construct(self) -> None:
        runs = [descend("x^2", start=-3, lr=lr, steps=STEPS) for lr in FOUR]
        trials = [descend("exp(0.25x) - 0.5x", start=-22, lr=lr, steps=STEPS) for lr in TRIALS]
        search = require(self, Search.of(runs, trials), *runs)
        self.add(board := ChartBoard(search))
        self.title(TITLE, Phrase("learning_rates.practice"))

        self.read_the_chart(board)
        self.ask_a_second_trial(board)
        self.search_blind(board, search)
        self.ask_why_three(board, search)
        self.check_the_search(board, search)

    def read_the_chart(self, board: ChartBoard) -> None:
        with self.beat("learning_rates.blind"):
            self.wait(1.0)
            self.cue()
            self.play(board.to(2.6, covered=1.0))
        with self.beat("learning_rates.chart"):
            self.play(board.to(1.0, plot_box=board.left_box), board.fade_out("plot.right"))
            self.play(board.fade_in("chart"))
            self.cue()
            self.play(board.run_for("right", 3.0))
        with self.beat("learning_rates.easy"):
            self.play(board.to(1.2, covered=0.0))
            self.play(board.fade_in("plot.right"), board.judge("right"))
            self.cue()
            self.play(board.bring_out("huge"))
            self.play(board.run_for("huge", 3.2))
            self.play(board.judge("huge"))

    def ask_a_second_trial(self, board: ChartBoard) -> None:
        with self.beat("learning_rates.twins"):
            self.play(board.fade_out("plot", "chart"))
            board.clear_the_practice()
            self.play(board.fade_in("a", "b"))
            self.play(board.run_for("small", 2.6), board.run_for("large", 2.6))
        with self.beat("learning_rates.faster"):
            self.cue()
            self.play(board.run_for("tripled", 2.6))
            self.cue()
            self.play(board.shoot_up())
        with self.beat("learning_rates.divide"):
            self.cue()
            self.play(board.run_for("divided", 3.0))
        with self.beat("learning_rates.lifted"):
            self.play(board.fade_out("a", "b"))
            self.play(board.fade_in("plot", "twin"))
            self.play(board.to(1.0, covered=0.0))
            for name in ("small", "large"):
                self.cue()
                self.play(board.bring_out(name))
                self.play(board.run_for(name, 2.2))
                self.play(board.judge(name))

    def search_blind(self, board: ChartBoard, search: Search) -> None:
        first, *better, worse = board.trials
        with self.beat("learning_rates.fresh", lr=TRIALS[0]):
            self.play(board.fade_out("plot", "twin"))
            self.title(TITLE, Phrase("learning_rates.unknown"))
            self.play(board.fade_in("found", "chart"))
            self.cue()
            self.play(board.run_for(first, 2.2))
        with self.beat("learning_rates.triple"):
            self.play(board.fade_out("found"))
            self.play(board.to(1.0, chart_box=board.whole_box))
            self.play(board.run_for(better[0], 1.6))
            self.cue()
            for name in better[1:]:
                self.play(board.run_for(name, 1.6))
        with self.beat("learning_rates.worse", lr=TRIALS[-1], best=search.winner.lr):
            self.play(board.run_for(worse, 2.8))
            self.cue()
            self.play(board.to(1.0, chosen=1.0))

    def ask_why_three(self, board: ChartBoard, search: Search) -> None:
        least, *_, most = search.good_rates
        with self.beat("learning_rates.band", steps=STEPS, least=least, most=most):
            self.play(board.fade_in("score"), board.fade_out("chart"))
            self.play(board.to(1.8, placed=1.0))
            self.cue()
            self.play(board.to(2.4, swept=1.0))
            self.cue()
            self.play(board.fade_in("score.good", "score.half"))
        with self.beat("learning_rates.stride", times=LEAP):
            self.play(board.fade_out("score.ends", "score.up", "score.half"))
            self.play(board.fade_in("score.combs"))
            self.cue()
            self.play(board.to(5.0, guess=TRIALS[0]))

    def check_the_search(self, board: ChartBoard, search: Search) -> None:
        *slow, best, worse = board.trials
        others = [f"chart.{name}" for name in slow]
        with self.beat("learning_rates.uncovered", lr=search.winner.lr):
            self.play(board.fade_out("score"))
            board.hide("score.combs", "score.good", *others)
            board.turn(chosen=0.0, swept=0.0, score_box=board.right_box, **{best: 0.0, worse: 0.0})
            board.turn(chart_box=board.right_box)
            self.play(board.fade_in("found", "chart"))
            self.title(TITLE, Phrase("learning_rates.seen"))
            self.play(board.to(1.2, hidden=0.0))
            self.cue()
            self.play(board.bring_out(best))
            self.play(board.run_for(best, 3.0))
        with self.beat("learning_rates.thrown", lr=TRIALS[-1], steps=search.jump - 1):
            self.play(board.fade_out(f"found.{best}"), board.bring_out(worse))
            self.play(board.run_for(worse, 4.0, search.jump))
        with self.beat("learning_rates.limit", limit=search.limit, best=search.winner.lr, lr=TRIALS[-1]):
            self.play(board.fade_out(f"found.{worse}", "chart"))
            self.play(board.fade_in("score", "score.ends", "score.up"))
            self.play(board.fit_the_bottom())
            self.cue()
            self.play(board.mark_the_limit())
        with self.beat("learning_rates.recipe"):
            self.play(board.fade_out("found", "score"), board.run_for(worse, 0.6))
            board.turn(chart_box=board.left_box)
            self.play(board.fade_in("chart", *others))
            self.title(TITLE, Phrase("learning_rates.trials"))
            self.cue()
            self.play(board.list_the_trials())
