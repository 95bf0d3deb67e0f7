from gd_core import descend
from gd_core.frames.text import Phrase
from gd_scenes.pictures.learning_rates import GOOD, HUGE, LARGE, RIGHT, SMALL, ChartBoard, Search
from gd_video import LectureScene
from gd_video.picture import Notation
from gd_video.stories import require

FOUR = 0.05, 0.3, 0.95, 1.02
TRIALS = 0.3, 1, 3, 10, 30, 100
STEPS = 5


class LearningRates(LectureScene):
    """Find a good rate without seeing the curve, from short trials that are about 3× apart."""

    def construct(self) -> None:
        runs = [descend("x^2", start=-3, lr=lr, steps=STEPS) for lr in FOUR]
        trials = [descend("x^2 / 80 + 1", start=-30, lr=lr, steps=STEPS) for lr in TRIALS]
        search = require(self, Search.of(runs, trials), *runs)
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
            self.play(board.fade_out("plot"))
            self.play(board.fade_in("chart"))
            self.cue()
            self.play(board.run_for(RIGHT, 2.6))
        with self.beat("learning_rates.quiz"):
            for index in (HUGE, SMALL, LARGE):
                self.play(board.run_for(index, 1.5))

    def read_each_chart(self, board: ChartBoard) -> None:
        with self.beat("learning_rates.settles", lr=FOUR[RIGHT]):
            board.hide("plot.start")
            self.play(board.share_page())
            self.play(board.fade_in("plot"))
            self.play(board.to(1, covered=0.0))
            self.title("learning_rates.title", board.notation.definition)
            self.replay(board, RIGHT)
        with self.beat("learning_rates.diverges", lr=FOUR[HUGE]):
            self.replay(board, HUGE)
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
            for index in range(len(FOUR)):
                self.play(board.carry(index))
        with self.beat("learning_rates.valley"):
            self.play(board.draw_scores("known"))

    def search_blind(self, board: ChartBoard, search: Search) -> None:
        first, *better, worse = range(len(FOUR), len(FOUR) + len(TRIALS))
        with self.beat("learning_rates.fresh", lr=TRIALS[0]):
            self.play(board.fade_out("known"), *board.light(others=0))
            self.title("learning_rates.title", Phrase("learning_rates.unknown"))
            self.play(board.fade_in("scores"))
            self.cue()
            self.try_each(board, first, seconds=2)
        with self.beat("learning_rates.triple"):
            self.try_each(board, better[0], seconds=1.4)
            self.cue()
            self.cue()
            self.try_each(board, *better[1:])
        with self.beat("learning_rates.worse", lr=TRIALS[-1], best=search.winner.lr):
            self.try_each(board, worse, seconds=1.6)
            self.cue()
            self.play(board.ring_winner())
            self.wait(0.8)

    def try_each(self, board: ChartBoard, *indices: int, seconds: float = 0.9) -> None:
        for index in indices:
            self.play(board.run_for(index, seconds))
            self.play(board.carry(index))

    def check_the_search(self, board: ChartBoard, search: Search) -> None:
        with self.beat("learning_rates.uncovered", limit=search.limit, best=search.winner.lr):
            self.play(board.fade_out("chart"))
            self.title("learning_rates.title", Notation(search.winner.objective).definition)
            self.play(board.fade_in("found"))
            self.play(board.to(2.8, replayed=float(STEPS)))
            self.cue()
            self.play(board.show_limit())
            self.wait(0.8)
        low, high = map(round, search.good)
        with self.beat("learning_rates.wide", share=100 * GOOD, low=low, high=high):
            self.play(board.fade_out("found", "scores.winner", "scores.limit"))
            self.play(board.spread_scores())
            self.play(board.draw_scores("scores", 1.8))
            self.play(board.show_good_rates())
            self.cue()
            self.cue()
            self.play(board.to(3, shift=2.5))
        with self.beat("learning_rates.recipe"):
            self.play(board.to(1.4, shift=1.0), board.make_room())
            self.play(board.fade_in("scores.winner"), board.state(Phrase("learning_rates.result")))
