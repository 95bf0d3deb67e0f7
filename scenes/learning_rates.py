from gd_core import descend
from gd_core.frames.text import Phrase
from gd_scenes.pictures.learning_rates import HUGE, LARGE, RIGHT, SMALL, ChartBoard, Search
from gd_video import LectureScene
from gd_video.picture import Notation
from gd_video.stories import require

FOUR = 0.05, 0.3, 0.95, 1.02
TRIALS = 0.3, 1, 3, 10, 30
STEPS = 5
RASH = 100


class LearningRates(LectureScene):
    """Find a good rate without seeing the shape of the loss, from short trials that are about 3× apart."""

    def construct(self) -> None:
        runs = [descend("x^2", start=-3, lr=lr, steps=STEPS) for lr in FOUR]
        trials = [descend("exp(0.25x) - 0.5x", start=-22, lr=lr, steps=STEPS) for lr in (*TRIALS, RASH)]
        search = require(self, Search.of(runs, trials[:-1], trials[-1]), *runs)
        self.add(board := ChartBoard(search))
        self.title("learning_rates.title", Phrase("learning_rates.practice"))

        self.hide_the_curve(board)
        self.read_each_chart(board)
        self.score_the_rates(board)
        self.search_blind(board, search)
        self.check_the_search(board, search)

    def hide_the_curve(self, board: ChartBoard) -> None:
        with self.beat("learning_rates.blind"):
            self.wait(1.4)
            self.cue()
            self.play(board.fade_out("plot.law"))
            self.play(board.to(2.2, covered=1.0))
        with self.beat("learning_rates.chart", steps=STEPS):
            self.play(board.move_aside())
            board.hide("plot.start")
            self.play(board.fade_in("chart", "plot.run1", "link"))
            self.cue()
            self.play(board.run_for(RIGHT, 3.4))
        with self.beat("learning_rates.quiz"):
            self.play(board.fade_out("plot", "link"))
            self.play(board.spread("chart"))
            for index in (HUGE, SMALL, LARGE):
                self.play(board.run_for(index, 1.5))

    def read_each_chart(self, board: ChartBoard) -> None:
        with self.beat("learning_rates.easy"):
            self.play(board.share_page())
            self.play(board.fade_in("plot"))
            self.play(board.to(1, covered=0.0))
            self.title("learning_rates.title", board.notation.definition)
            self.play(board.judge(RIGHT))
            self.wait(0.8)
            self.cue()
            self.replay(board, HUGE, RIGHT)
        with self.beat("learning_rates.creeps", lr=FOUR[SMALL]):
            self.replay(board, SMALL)
        with self.beat("learning_rates.zigzags", lr=FOUR[LARGE]):
            self.replay(board, LARGE, SMALL)

    def replay(self, board: ChartBoard, index: int, *beside: int) -> None:
        self.play(*board.single_out(index, *beside))
        self.play(board.run_for(index, 3.4))
        self.play(board.judge(index))
        self.wait(0.8)

    def score_the_rates(self, board: ChartBoard) -> None:
        with self.beat("learning_rates.score", steps=STEPS):
            self.play(board.fade_out("plot", "link"), *board.light(*range(len(FOUR))))
            self.play(board.fade_in("known"))
            self.cue()
            self.play(*(board.carry(index) for index in range(len(FOUR))))
            self.cue()
            self.play(board.draw_scores(2.6))
            self.wait(0.8)
        with self.beat("learning_rates.logs"):
            self.play(board.fade_out("chart"))
            self.play(board.spread("known"))
            self.cue()
            self.play(board.to(3, logged=1.0))
            self.wait(1.2)

    def search_blind(self, board: ChartBoard, search: Search) -> None:
        first, *better, worse = range(len(FOUR), len(FOUR) + len(TRIALS))
        with self.beat("learning_rates.fresh", lr=TRIALS[0]):
            self.play(board.fade_out("known"), *board.light(others=0))
            self.title("learning_rates.title", Phrase("learning_rates.unknown"))
            self.play(board.fade_in("chart", "scores"))
            self.cue()
            self.try_each(board, first, seconds=2)
            self.cue()
            self.play(board.ask_which_way())
        with self.beat("learning_rates.triple"):
            self.play(board.fade_out("scores.ways"))
            self.try_each(board, better[0], seconds=1.4)
            self.cue()
            self.try_each(board, *better[1:])
        with self.beat("learning_rates.worse", lr=TRIALS[-1], best=search.winner.lr):
            self.try_each(board, worse, seconds=1.6)
            self.cue()
            self.play(board.ring_winner())
            self.wait(0.8)
        with self.beat("learning_rates.divide", lr=RASH):
            self.play(board.fade_out("chart", "scores.winner", *board.trial_layers))
            self.play(board.spread("scores"))
            self.play(board.divide_down())
            self.wait(0.8)

    def try_each(self, board: ChartBoard, *indices: int, seconds: float = 0.9) -> None:
        for index in indices:
            self.play(board.run_for(index, seconds))
            self.play(board.carry(index))

    def check_the_search(self, board: ChartBoard, search: Search) -> None:
        best, worse = len(FOUR) + len(TRIALS) - 2, len(FOUR) + len(TRIALS) - 1
        with self.beat("learning_rates.uncovered", lr=search.winner.lr):
            self.play(board.fade_out("scores"))
            self.title("learning_rates.title", Notation(search.winner.objective).definition)
            self.play(board.fade_in("chart", "found"), *board.retry(best))
            self.cue()
            self.play(board.run_for(best, 3.4))
            self.wait(1)
        with self.beat("learning_rates.thrown", lr=TRIALS[-1]):
            self.play(*board.retry(worse, best))
            self.play(board.run_for(worse, 4.4))
            self.wait(1)
        with self.beat("learning_rates.recipe"):
            self.play(board.fade_out("chart", "found.run"))
            self.play(board.sum_up(best))
            self.play(board.fade_in("scores.winner"), board.name_neighbours())
