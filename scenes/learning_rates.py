from gd_core import descend
from gd_scenes.pictures.learning_rates import FOUR, HUGE, LARGE, RIGHT, SECOND, SMALL, ChartBoard, Scores
from gd_video import LectureScene
from gd_video.stories import require

TRIALS = 0.01, 0.03, 0.1, 0.3, 1, 3, 10
# The steps of a trial, and those for which the diverging run is followed.
SHORT, FEW = 12, 3
# What every trial's rate is multiplied by, to show that they were not lucky.
SHIFT = 2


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
        self.try_a_few(board)
        self.check_the_search(board, scores)

    def hide_the_curve(self, board: ChartBoard) -> None:
        with self.beat("learning_rates.known"):
            self.play(board.fit_parabola(3.4))
        with self.beat("learning_rates.blind"):
            self.play(board.fade_out("plot.law"), *board.veil_curve())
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
        self.play(board.run_for(index, steps, 3.2))
        self.play(board.judge(index))

    def try_a_few(self, board: ChartBoard) -> None:
        good, large = TRIALS[RIGHT], TRIALS[LARGE]
        with self.beat("learning_rates.score", steps=SHORT):
            self.play(board.fade_out("plot", "title", "link"))
            self.play(board.allow(SHORT, 1.2))
            self.play(board.show_ends(SMALL, RIGHT, LARGE), *board.light(*FOUR))
            self.wait(1.4)
            self.cue()
            self.play(board.fade_out("plot"))
            self.play(board.fade_in("scores"))
            for index in FOUR:
                self.play(board.carry(index))
        spread = {"count": len(TRIALS), "first": TRIALS[0], "last": TRIALS[-1]}
        with self.beat("learning_rates.trials", lr=good, second=TRIALS[SECOND], **spread):
            for index in sorted({*range(len(TRIALS))} - {*FOUR}):
                self.play(board.run_for(index, SHORT, 0.8), board.fade_in(f"chart.line{index}"))
                self.play(board.carry(index))
            self.play(board.measure_gap(), board.fade_in(f"chart.name{SECOND}"))
            self.cue()
            self.play(board.fade_in("scores.best"))
            self.wait(1.2)
        with self.beat("learning_rates.hasty", lr=large):
            self.play(board.fade_out("scores.gap"))
            self.stop_at(board, 1, 2.8)
            self.wait(1.2)
        with self.beat("learning_rates.level_off", lr=large, good=good):
            self.stop_at(board, FEW, 1.6)
            self.cue()
            self.play(board.allow(SHORT, 2.8), *board.light(SECOND, RIGHT))

    def stop_at(self, board: ChartBoard, steps: int, seconds: float) -> None:
        """The two leading lines cross on the way, so they are named only afterwards."""
        self.play(board.fade_out(*board.showing("chart.name"), seconds=0.2))
        self.play(board.allow(steps, seconds))
        self.play(*board.light(RIGHT, LARGE))

    def check_the_search(self, board: ChartBoard, scores: Scores) -> None:
        with self.beat("learning_rates.sweep", limit=scores.limit):
            self.play(board.fade_out("chart", "scores.runs"), board.fade_in("scores.trials"))
            self.play(board.place("scores", whole=True))
            self.play(board.sweep_to(scores.limit, 3))
            self.cue()
            self.play(board.sweep_to(3.2 * scores.limit, 1.6), board.fade_in("scores.limit"))
        with self.beat("learning_rates.wide"):
            self.play(board.measure_floor(1.8), board.fade_out("scores.limit"))
            self.wait(1.2)
            self.cue()
            self.play(board.to(3, shift=float(SHIFT)))
        with self.beat("learning_rates.recipe"):
            self.play(board.fade_out("scores.floor"), board.fade_in("scores.limit"), board.to(1.6, shift=1.0))
            self.play(board.place("scores"))
            self.play(board.state_rule())
            self.wait(1.6)
