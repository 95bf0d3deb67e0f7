from gd_core import descend
from gd_scenes.pictures.learning_rates import FOUR, HUGE, LARGE, RIGHT, SECOND, SMALL, ChartBoard, Scores
from gd_video import LectureScene
from gd_video.stories import require

TRIALS = 0.01, 0.03, 0.1, 0.3, 1, 3, 10
# The steps of a trial, and those for which the diverging run is followed.
SHORT, FEW = 8, 3


class LearningRates(LectureScene):
    """Read the loss chart, and find a good rate from short trials that are about 3× apart."""

    def construct(self) -> None:
        runs = [descend("x^2 / 8 + sqrt(1 + x^2)", start=-5, lr=lr, steps=60) for lr in TRIALS]
        scores = require(self, Scores.shown_by(runs, SHORT), *runs)
        board = ChartBoard(runs, scores)
        self.add(board)
        self.title("learning_rates.title")

        self.hide_the_curve(board)
        self.read_each_chart(board)
        self.search(board)
        self.check_the_search(board, scores)

    def hide_the_curve(self, board: ChartBoard) -> None:
        with self.beat("learning_rates.known"):
            self.play(board.fit_parabola(2))
            self.cue()
            self.play(board.look_closely(2.6))
            self.play(board.state_limit())
            self.wait(1)
        with self.beat("learning_rates.blind"):
            self.play(board.fade_out("plot.law", "plot.parabola"), board.widen(board.home))
            self.play(*board.veil_curve())
            self.cue()
            self.play(board.place("plot"))
            self.play(board.fade_in("chart", f"chart.name{SMALL}"), board.run_for(SMALL, SHORT, 2.4))
        with self.beat("learning_rates.chart"):
            for index, steps, seconds in ((RIGHT, SHORT, 1.6), (LARGE, SHORT, 1.6), (HUGE, 1, 0.5)):
                self.play(board.run_for(index, steps, seconds))
                self.play(board.fade_in(f"chart.name{index}"))

    def read_each_chart(self, board: ChartBoard) -> None:
        small, right, large, huge = (board.runs[index] for index in FOUR)
        with self.beat("learning_rates.small", lr=small.lr, steps=SHORT, end=small.points[SHORT, 0]):
            self.play(board.fade_out("veil"), board.fade_in("plot"))
            self.replay(board, SMALL, SHORT)
        with self.beat("learning_rates.settles", lr=right.lr):
            self.replay(board, RIGHT, SHORT)
        with self.beat("learning_rates.oscillates", lr=large.lr):
            self.replay(board, LARGE, SHORT)
        with self.beat("learning_rates.huge", lr=huge.lr, steps=FEW, loss=huge.losses[FEW]):
            self.play(*board.single_out(HUGE), board.fade_out(f"chart.name{HUGE}"))
            self.play(board.make_room_for(huge, FEW))
            self.play(board.run_for(HUGE, FEW, 2.4), board.judge(HUGE))

    def replay(self, board: ChartBoard, index: int, steps: int) -> None:
        self.play(*board.single_out(index))
        self.play(board.run_for(index, steps, 2.8))
        self.play(board.judge(index))

    def search(self, board: ChartBoard) -> None:
        with self.beat("learning_rates.score", steps=SHORT):
            self.play(board.fade_out("plot", "title", "link"))
            self.play(board.restore_chart())
            self.play(board.show_ends(SMALL, RIGHT, LARGE), *board.light(*FOUR))
            self.wait(1.4)
            self.cue()
            self.play(board.fade_out("plot"))
            self.play(board.fade_in("scores"))
            for index in FOUR:
                self.play(board.carry(index))
        with self.beat("learning_rates.trials", first=TRIALS[0]):
            self.play(board.fade_out("scores.runs"), *board.light(others=0))
            board.forget_runs()
            self.play(board.fade_in("scores.runs"))
            self.try_each(board, range(SECOND))
            self.play(board.show_spacing())
        with self.beat("learning_rates.edge", lr=TRIALS[SMALL]):
            self.play(board.fade_in("scores.best"))
            self.play(board.point_beyond(1.8))
        with self.beat("learning_rates.both_sides", lr=TRIALS[RIGHT]):
            self.play(board.fade_out("scores.beyond", "scores.spacing"), *board.light())
            self.try_each(board, range(SECOND, HUGE))
            self.wait(1)

    def try_each(self, board: ChartBoard, indices: range) -> None:
        for index in indices:
            self.play(board.run_for(index, SHORT, 0.9), board.fade_in(f"chart.line{index}"))
            self.play(board.carry(index), board.fade_in(f"chart.name{index}"))

    def check_the_search(self, board: ChartBoard, scores: Scores) -> None:
        with self.beat("learning_rates.sweep", limit=scores.limit):
            self.play(board.fade_out("chart", "scores.runs"), board.fade_in("scores.trials"))
            self.play(board.place("scores", whole=True))
            self.play(board.sweep_to(scores.limit, 2.6))
            self.cue()
            self.play(board.sweep_to(3.2 * scores.limit, 1.6), board.fade_in("scores.limit"))
        with self.beat("learning_rates.recipe"):
            self.play(board.place("scores"))
            self.play(board.state_rule())
            self.wait(1)
            self.cue()
            self.play(board.state_check())
            self.wait(1.4)
