from gd_core import descend
from gd_core.frames.text import Phrase
from gd_scenes.pictures.learning_rates import ChartBoard, Search
from gd_video import LectureScene
from gd_video.picture import Notation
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
        self.check_the_search(board, search)

    def read_the_chart(self, board: ChartBoard) -> None:
        with self.beat("learning_rates.blind"):
            self.wait(1.0)
            self.cue()
            self.play(board.to(2.6, covered=1.0))
        with self.beat("learning_rates.chart"):
            self.play(board.move_aside())
            self.play(board.fade_in("chart"))
            self.cue()
            self.play(board.run_for("right", 3.6))
        with self.beat("learning_rates.easy"):
            self.play(board.to(1.2, covered=0.0))
            self.title(TITLE, board.notation.definition)
            self.play(board.judge("right"))
            self.cue()
            self.replay(board, "huge")
        with self.beat("learning_rates.twins"):
            self.play(board.put_away("right", "huge"))
            self.replay(board, "small")
            self.cue()
            self.replay(board, "large")

    def replay(self, board: ChartBoard, name: str) -> None:
        self.play(board.bring_out(name))
        self.play(board.run_for(name, 3.2))
        self.play(board.judge(name))

    def ask_a_second_trial(self, board: ChartBoard) -> None:
        with self.beat("learning_rates.faster"):
            self.play(board.put_away("large"), board.fade_out("plot.small", "plot.verdict_small"))
            self.cue()
            self.play(board.bring_out("tripled"))
            self.play(board.run_for("tripled", 3.4))
            self.play(board.join("small", "tripled"))
        with self.beat("learning_rates.divide"):
            self.play(board.put_away("small", "tripled"))
            self.play(board.fade_in("chart.large"))
            self.play(*board.shoot_up())
            self.cue()
            self.play(board.bring_out("divided"))
            self.play(board.run_for("divided", 3.0))
            self.play(board.join("large", "divided"))

    def search_blind(self, board: ChartBoard, search: Search) -> None:
        first, *better, worse = board.trials
        with self.beat("learning_rates.fresh", lr=TRIALS[0]):
            self.play(board.put_away("large", "divided", "rash"), board.fade_out("plot"))
            self.title(TITLE, Phrase("learning_rates.unknown"))
            self.play(board.fade_in("found"))
            self.cue()
            self.play(board.run_for(first, 2.6))
        with self.beat("learning_rates.triple"):
            self.play(board.fade_out("found"))
            self.play(board.fade_in("ladder"))
            self.play(board.run_for(better[0], 1.8))
            self.cue()
            for name in better[1:]:
                self.play(board.run_for(name, 1.8))
        with self.beat("learning_rates.worse", lr=TRIALS[-1], best=search.winner.lr):
            self.play(board.run_for(worse, 2.8))
            self.cue()
            self.play(board.to(1.0, chosen=1.0))
        with self.beat("learning_rates.stride", times=round(TRIALS[-1] / TRIALS[-3])):
            self.play(board.shade_good_rates())
            self.cue()
            self.play(board.leap())
            self.wait(1.0)

    def check_the_search(self, board: ChartBoard, search: Search) -> None:
        *slow, best, worse = board.trials
        others = [f"chart.{name}" for name in (*slow, worse)]
        with self.beat("learning_rates.uncovered", lr=search.winner.lr):
            self.play(board.fade_out("ladder", "ladder.good", "ladder.leap", f"chart.{best}", *others))
            self.play(board.fade_in("found"))
            self.title(TITLE, Notation(search.winner.objective).definition)
            self.play(board.to(1.2, hidden=0.0))
            self.cue()
            self.play(board.bring_out(best))
            self.play(board.run_for(best, 3.4))
        with self.beat("learning_rates.thrown", lr=TRIALS[-1]):
            self.play(board.fade_out(f"found.{best}"), board.bring_out(worse))
            self.play(board.run_for(worse, 4.4, search.jump))
            self.wait(1.0)
        with self.beat("learning_rates.recipe"):
            self.play(board.fade_out("found"), board.run_for(worse, 0.8))
            self.play(board.fade_in("ladder", *others))
