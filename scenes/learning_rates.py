import math

from gd_core import descend
from gd_core.frames.text import Phrase
from gd_scenes.pictures.learning_rates import HUGE, LARGE, RIGHT, SMALL, WITHIN, ChartBoard, Scores
from gd_video import LectureScene
from gd_video.stories import require

TITLE = "learning_rates.title"
TRIALS = 0.01, 0.03, 0.1, 0.3, 1, 3, 10
# The steps of a trial, and those for which the diverging run is followed.
SHORT, FEW = 10, 3
# How many times the curvature grows as the curve is squeezed, at each of two pauses.
SQUEEZES = 4, 20


class LearningRates(LectureScene):
    """Read the loss chart, and find a good rate from short trials that are about 3× apart."""

    def construct(self) -> None:
        curve, start = "x^2 / 8 + sqrt(1 + x^2)", -5
        runs = [descend(curve, start, lr, steps=60) for lr in (0.1, 1, 3, 10)]
        scores = require(self, Scores.shown_by(runs, SHORT), *runs)
        require(self, scores.cannot_slip_between(TRIALS, max(SQUEEZES)), *runs)
        require(self, scores.best_of(TRIALS, 1) > scores.limit, *runs)
        board = ChartBoard(runs, scores, TRIALS)
        self.add(board)
        self.title(TITLE)

        self.hide_the_curve(board)
        self.read_each_chart(board)
        self.score_every_rate(board, scores)
        self.try_a_few(board, scores)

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
            self.play(board.run_for(SMALL, SHORT, 3.6))
            self.play(board.judge(SMALL))
        with self.beat("learning_rates.huge", lr=huge.lr, steps=FEW, loss=huge.losses[FEW]):
            self.play(*board.single_out(HUGE), board.fade_out("chart.name3", "title"))
            self.play(board.make_room_for(huge, FEW))
            self.play(board.run_for(HUGE, FEW, 3), board.judge(HUGE))
        with self.beat("learning_rates.flat", good=right.lr, lr=large.lr):
            self.play(board.fade_out("plot", "title", "link", "chart.line3"))
            self.play(board.restore_scale())
            self.play(*board.light(RIGHT, LARGE), board.fade_in("slopes"))
            for index in (RIGHT, LARGE):
                self.play(board.trace_slope(index))
                self.cue()
        with self.beat("learning_rates.peek", good=right.lr, lr=large.lr):
            self.play(board.fade_out("slopes"))
            for index in (RIGHT, LARGE):
                self.play(board.fade_in("plot"), *board.single_out(index), board.fade_out("title"))
                self.play(board.run_for(index, SHORT, 3), board.judge(index))
                self.cue()

    def score_every_rate(self, board: ChartBoard, scores: Scores) -> None:
        with self.beat("learning_rates.score", steps=SHORT):
            self.play(board.fade_out("title", "link"), *board.light(SMALL, RIGHT, LARGE, HUGE))
            self.play(board.fade_in("plot.run0", "plot.run1"))
            self.wait(0.6)
            self.cue()
            self.play(board.fade_out("plot"))
            self.play(board.fade_in("scores"))
            self.play(board.to(3, carried=1.0))
        with self.beat("learning_rates.sweep", limit=scores.limit):
            self.play(*board.light(), board.fade_in("chart.sweep", "scores.sweep", "scores.curve"))
            self.play(board.sweep_to(0.5 * scores.limit, 3.4))
            self.cue()
            self.play(board.sweep_to(2.7 * scores.limit, 2.8), board.fade_in("scores.limit"))
        with self.beat("learning_rates.patience", steps=board.last, small=board.run.lr):
            self.play(board.fade_out("chart.sweep", "scores.sweep"), *board.light(SMALL, RIGHT, LARGE))
            self.play(board.allow(board.last, 4), board.sweep_to(max(TRIALS), 0.4))

    def try_a_few(self, board: ChartBoard, scores: Scores) -> None:
        low, high = scores.band
        with self.beat("learning_rates.band", steps=SHORT, within=100 * WITHIN, span=math.floor(high / low)):
            self.play(board.allow(SHORT, 1.4), board.fade_out("scores.runs"))
            self.play(board.fade_out("chart", "scores.limit"))
            self.play(board.place("scores", whole=True))
            self.play(board.to(1.2, shaded=1.0), board.define_band())
            self.cue()
            self.play(board.fade_in("scores.span"))
            self.cue()
            self.play(board.try_up_to(len(TRIALS), 2.8), board.measure_gap())
        with self.beat("learning_rates.slide"):
            self.title(TITLE, Phrase("learning_rates.squeezed"))
            self.play(board.fade_out("within", "scores.gap"), board.place("scores"))
            self.play(*board.bring_curve_back())
            for squeeze in SQUEEZES:
                self.play(board.to(2.6, squeeze=math.log(squeeze)))
                self.cue()
        unseen = "curve", "band", "span", "limit", "trials"
        with self.beat("learning_rates.recipe", lr=scores.best_of(TRIALS, SHORT)):
            self.play(board.fade_out("plot", *(f"scores.{part}" for part in unseen)))
            self.title(TITLE)
            board.turn(squeeze=0.0, tried=0.0)
            self.play(board.state_rule(), board.fade_in("scores.trials"))
            self.play(board.try_up_to(sum(lr < low for lr in TRIALS), 2))
            self.cue()
            self.play(board.advise("end"), board.try_up_to(len(TRIALS), 2))
        with self.beat("learning_rates.hasty", lr=scores.best_of(TRIALS, 1)):
            self.play(board.allow(1, 2.4), board.fade_in("scores.limit"))
            self.wait(0.8)
            self.cue()
            self.play(board.fade_out("scores.limit"))
            self.play(board.allow(SHORT, 2.4), board.advise("climbs"), board.advise("flips"))
