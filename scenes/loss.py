from gd_core import descend
from gd_core.facts import trend
from gd_scenes.pictures.loss import LossBoard, Rides
from gd_video import LectureScene
from gd_video.picture import steadily
from gd_video.stories import require

RIDES = Rides(distances=(2, 3, 4, 5, 6), times=(4, 8, 14, 13, 21))
NEW_DISTANCE = 7
SHALLOW, STEEP = 2.0, 4.0


class Loss(LectureScene):
    """What is being minimised: a model's squared errors trace its loss curve."""

    def construct(self) -> None:
        run = descend(RIDES.formula, start=SHALLOW, lr=0.0125, steps=10)
        in_range = all(SHALLOW < w < STEEP for w in (RIDES.best, RIDES.balanced))
        misses_all = abs(RIDES.errors(RIDES.balanced)).min() > 0.05
        arrives = trend(run.losses) == "down" and abs(run.points[-1, 0] - RIDES.best) < 0.01
        require(self, in_range and misses_all and arrives, run)
        board = LossBoard(RIDES, run, STEEP, NEW_DISTANCE)
        self.add(board)
        self.title("loss.title")

        self.make_a_model(board)
        self.score_it(board)
        self.train_it(board)
        self.descend_instead(board)

    def make_a_model(self, board: LossBoard) -> None:
        with self.beat("loss.question", count=len(RIDES.times), distance=NEW_DISTANCE):
            self.cue()
            self.play(board.fade_in("data.asked"), board.to(2.6, asked=1.0))
        with self.beat("loss.model", w=STEEP):
            self.play(board.fade_out("data.asked"), board.fade_in("model", "data.line"))
            self.play(board.to(2.0, drawn=1.0))
            self.cue()
            self.play(board.fade_in("data.predictions", "table.predictions"), board.to(2.0, predicted=1.0))
        with self.beat("loss.parameter"):
            self.play(board.fade_in("slider", "across"))
            self.cue()
            self.play(board.to(2.4, knob=SHALLOW))
            self.cue()
            self.play(board.to(2.4, knob=STEEP))

    def score_it(self, board: LossBoard) -> None:
        with self.beat("loss.errors"):
            self.play(board.fade_in("table.errors"), board.to(3.2, measured=steadily(0, 1)))
        with self.beat("loss.cancel", w=RIDES.balanced):
            self.play(board.fade_in("table.sum"))
            self.cue()
            self.play(board.to(3.6, knob=RIDES.balanced))
            self.wait(1)
        with self.beat("loss.squares"):
            self.play(board.fade_out("table.sum", "data.predictions"), board.to(1.6, squared=1.0))
            self.cue()
            self.play(board.to(0.8, closed_up=1.0))
            self.play(board.fade_in("table.squares"), board.to(1.6, copied=1.0))
            self.play(board.fade_in("table.areas"))
            self.cue()
            self.play(board.to(2.0, knob=STEEP))
        with self.beat("loss.mean", mean=RIDES.loss(STEEP)):
            self.play(board.fade_in("table.mean"), board.to(2.4, merged=1.0))
            self.cue()
            self.play(board.fade_in("table.name"), board.show_arithmetic())
            self.wait(1.5)
        with self.beat("loss.score"):
            self.play(board.fade_out("table.arithmetic"))
            self.play(board.fade_in("table.loss"))
            self.cue()
            self.play(board.to(2.2, knob=(2 * RIDES.best + STEEP) / 3))
            self.cue()
            self.play(board.to(2.0, knob=STEEP))

    def train_it(self, board: LossBoard) -> None:
        with self.beat("loss.curve"):
            self.play(board.fade_out("table", "slider.scale"))
            self.play(board.fade_in("plot", "up", seconds=0.8))
            self.cue()
            self.play(board.to(5.4, knob=steadily(STEEP, SHALLOW), traced=steadily(STEEP, SHALLOW)))
        with self.beat("loss.training", w=RIDES.best, least=RIDES.loss(RIDES.best)):
            self.play(board.to(3.0, knob=RIDES.best))
            self.play(board.point_at_lowest("loss.training_label"))
        with self.beat("loss.answer", distance=NEW_DISTANCE, w=RIDES.best, time=RIDES.best * NEW_DISTANCE):
            self.play(board.fade_out("data.squares", "data.errors"))
            self.play(board.to(2.8, answered=steadily(0, 1)))

    def descend_instead(self, board: LossBoard) -> None:
        with self.beat("loss.too_many", tries=board.TRIES):
            self.play(board.fade_out("data.answer", "plot.lowest"), board.to(1.0, knob=STEEP))
            self.play(board.fade_in("data.squares", "data.errors"), *board.try_values(2.4))
            self.cue()
            for parameters in (2, 6):
                self.play(board.count_tries(parameters))
            self.wait(1)
        with self.beat("loss.descent", w=RIDES.best):
            self.play(board.fade_out(*board.showing("plot.tries")), board.fade_in("plot.curve", opacity=0.3))
            self.play(board.to(0.8, slope=1.0), board.fade_in("plot.named"))
            self.wait(0.8)
            self.cue()
            self.play(board.fade_out("plot.named"), board.to(3.4, step=steadily(0, 2)))
            self.cue()
            self.play(board.to(3.2, step=steadily(2, board.run.steps)))
        with self.beat("loss.moral"):
            self.play(board.fade_out("data", "model", "names", "slider"))
            self.play(board.fill_the_page(), board.fade_in("plot.curve"))
            self.cue()
            self.play(board.fade_out("across", "up"))
            self.play(board.rename())
            self.cue()
            self.play(board.fade_out(*board.RUN))
            board.turn(step=0.0)
            self.play(board.fade_in(*board.RUN))
            self.play(board.to(4.0, step=lambda progress: board.run.steps * progress**2))
            self.play(board.point_at_lowest("label.minimum"))
