from gd_core import descend
from gd_scenes.pictures.learning_rates import HUGE, LARGE, RIGHT, SMALL, ChartBoard, Scores
from gd_video import LectureScene
from gd_video.stories import require

TRIALS = 0.01, 0.03, 0.1, 0.3, 1, 3, 10
# The steps of a trial, and those for which the diverging run is followed.
SHORT, FEW = 10, 3
# Two rates on the bottom of the U.
ALIKE = 0.5, 1.5
# A start from which the trials miss the bottom, and the steps in which the best of them gets there.
FAR, LONGER = -100, 15


class LearningRates(LectureScene):
    """Read the loss chart, and find a good rate from short trials that are about 3× apart."""

    def construct(self) -> None:
        curve, start = "x^2 / 8 + sqrt(1 + x^2)", -5
        runs = [descend(curve, start, lr, steps=60) for lr in (0.1, 1, 3, 10)]
        scores = require(self, Scores.shown_by(runs, SHORT), *runs)
        require(self, scores.picks(runs[RIGHT].lr, TRIALS, start), *runs)
        require(self, all(scores.reaches_bottom(lr, start) for lr in ALIKE), *runs)
        require(self, scores.ranked(TRIALS, 1, start)[0] == runs[LARGE].lr, *runs)
        require(self, scores.needs_longer(runs[RIGHT].lr, TRIALS, LONGER, FAR), *runs)
        board = ChartBoard(runs, scores, TRIALS)
        self.add(board)
        self.title("learning_rates.title")

        self.hide_the_curve(board)
        self.read_each_chart(board)
        self.score_every_rate(board, scores)
        self.try_a_few(board)
        self.start_far_out(board, start)

    def hide_the_curve(self, board: ChartBoard) -> None:
        with self.beat("learning_rates.blind"):
            self.play(board.fit_parabola())
            self.cue()
            self.play(board.fade_out("plot.law"), *board.veil_curve())
            self.cue()
            self.play(board.place("plot"))
            self.play(board.fade_in("chart", "chart.name0"), board.run_for(SMALL, SHORT, 2.4))
        with self.beat("learning_rates.chart"):
            for index in (RIGHT, LARGE, HUGE):
                seconds = 0.5 if index == HUGE else 1.6
                self.play(board.run_for(index, 1 if index == HUGE else SHORT, seconds))
                self.play(board.fade_in(f"chart.name{index}"))

    def read_each_chart(self, board: ChartBoard) -> None:
        small, right, large, huge = board.runs
        with self.beat("learning_rates.small", lr=small.lr, steps=SHORT, end=small.points[SHORT, 0]):
            self.play(board.fade_out("veil"), board.fade_in("plot"), *board.single_out(SMALL))
            self.play(board.run_for(SMALL, SHORT, 2.8))
            self.play(board.judge(SMALL))
        with self.beat("learning_rates.huge", lr=huge.lr, steps=FEW, loss=huge.losses[FEW]):
            self.play(*board.single_out(HUGE), board.fade_out("chart.name3", "title"))
            self.play(board.make_room_for(huge, FEW))
            self.play(board.run_for(HUGE, FEW, 2.4), board.judge(HUGE))
        with self.beat("learning_rates.peek", good=right.lr, lr=large.lr):
            self.play(board.fade_out("plot", "title", "link", "chart.line3"))
            self.play(board.restore_scale())
            for index in (RIGHT, LARGE):
                self.play(board.fade_in("plot"), *board.single_out(index), board.fade_out("title"))
                self.play(board.run_for(index, SHORT, 2.4), board.judge(index))
                self.cue()

    def score_every_rate(self, board: ChartBoard, scores: Scores) -> None:
        with self.beat("learning_rates.score", steps=SHORT):
            self.play(board.fade_out("title", "link"), *board.light(SMALL, RIGHT, LARGE, HUGE))
            self.play(board.fade_in("plot.run0", "plot.run1"))
            self.cue()
            self.play(board.fade_out("plot"))
            self.play(board.fade_in("scores"))
            self.play(board.to(3, carried=1.0))
            self.wait(1.2)
        with self.beat("learning_rates.sweep", limit=scores.limit):
            self.play(*board.light(), board.fade_in("chart.sweep", "scores.sweep", "scores.curve"))
            self.play(board.sweep_to(0.5 * scores.limit, 3.4))
            self.cue()
            self.play(board.sweep_to(2.7 * scores.limit, 2.8), board.fade_in("scores.limit"))
        with self.beat("learning_rates.patience", steps=board.last, small=board.run.lr):
            self.play(board.fade_out("chart.sweep", "scores.sweep"), *board.light(SMALL, RIGHT, LARGE))
            self.play(board.allow(board.last, 4), board.sweep_to(max(TRIALS), 0.4), board.leave_trace())

    def try_a_few(self, board: ChartBoard) -> None:
        (low, high), good, large = ALIKE, board.runs[RIGHT].lr, board.runs[LARGE].lr
        with self.beat("learning_rates.wide", steps=SHORT, low=low, high=high, times=high / low):
            self.play(board.allow(SHORT, 1.4), board.fade_out("scores.runs"))
            self.play(board.fade_out("chart", "scores.limit", "scores.trace"))
            self.play(board.place("scores", whole=True))
            self.play(board.slide_along(low, high, 2.4))
            self.wait(1.2)
        with self.beat("learning_rates.trials", count=len(TRIALS), first=TRIALS[0], last=TRIALS[-1], lr=good):
            self.play(board.fade_out("scores.slide"), board.fade_in("scores.curve", opacity=0.5))
            self.play(board.try_up_to(TRIALS.index(good), 2.4), board.measure_gap())
            self.cue()
            self.play(board.try_up_to(len(TRIALS), 2))
            self.cue()
            self.play(board.fade_in("scores.best"))
        with self.beat("learning_rates.hasty", lr=large, good=good):
            self.play(board.fade_out("scores.gap", "scores.curve"), *board.light(RIGHT, LARGE, others=0))
            self.play(board.place("scores"))
            self.play(board.fade_in("chart"), board.allow(1, 2))
            self.wait(1.2)
            self.cue()
            self.play(board.allow(SHORT, 3))

    def start_far_out(self, board: ChartBoard, start: float) -> None:
        with self.beat("learning_rates.far", start=FAR, steps=SHORT):
            self.play(board.fade_out("chart", "scores.best"))
            self.play(*board.bring_curve_back())
            self.play(board.close_in())
            self.cue()
            self.play(board.make_room_for_start(FAR))
            self.play(board.to(3.4, start=float(FAR)), board.leave_trace())
            self.cue()
            self.play(board.fade_in("scores.best"))
            self.wait(1.2)
        with self.beat("learning_rates.longer", lr=board.runs[RIGHT].lr, steps=LONGER):
            self.play(board.fade_out("plot", "scores.trace"), *board.light(others=0))
            self.play(board.fade_in("chart", "chart.trial", "scores.start"))
            self.wait(1.2)
            self.cue()
            self.play(board.allow(LONGER, 3))
        with self.beat("learning_rates.recipe"):
            self.play(board.fade_out("chart", "scores.start"))
            self.play(board.state_rule(), board.to(2.4, start=float(start)))
            self.play(board.fade_in("scores.start"))
            self.cue()
            self.play(board.fade_in("scores.limit"))
