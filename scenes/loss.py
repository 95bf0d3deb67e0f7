from gd_core import descend
from gd_core.facts import trend
from gd_scenes.pictures.loss import LossBoard, Rides
from gd_video import LectureScene
from gd_video.picture import steadily
from gd_video.stories import require

RIDES = Rides(distances=(2, 4, 6, 8), times=(4, 14, 14, 28))
NEW_DISTANCE = 7
SHALLOW, STEEP = 2.0, 4.0


class Loss(LectureScene):
    """What is being minimised: a model's squared errors trace its loss curve."""

    def construct(self) -> None:
        run = descend(RIDES.formula, start=SHALLOW, lr=0.008, steps=10)
        in_range = all(SHALLOW < w < STEEP for w in (RIDES.best, RIDES.balanced))
        misses_all = abs(RIDES.errors(RIDES.balanced)).min() > 0.05
        flat_is_poor = RIDES.loss(RIDES.balanced, tipped=1) > 3 * RIDES.loss(RIDES.balanced)
        arrives = trend(run.losses) == "down" and abs(run.points[-1, 0] - RIDES.best) < 0.005
        require(self, in_range and misses_all and flat_is_poor and arrives, run)
        board = LossBoard(RIDES, run, STEEP, NEW_DISTANCE)
        self.add(board)
        self.title("loss.title")

        self.make_a_model(board)
        self.try_the_sum(board)
        self.square_the_errors(board)
        self.train_it(board)

    def make_a_model(self, board: LossBoard) -> None:
        with self.beat("loss.question", count=len(RIDES.times), distance=NEW_DISTANCE):
            self.cue()
            self.play(board.ask(2.6))
        with self.beat("loss.model", w=STEEP, time=STEEP * NEW_DISTANCE):
            self.play(board.fade_out("data.asked", "data.names"), board.make_way())
            self.play(board.fade_in("words"))
            self.cue()
            self.play(board.to(1.6, drawn=1.0))
            self.cue()
            self.play(board.to(2.0, answered=steadily(0, 1)))
            self.play(board.fade_in("product"))
        with self.beat("loss.symbols"):
            self.play(board.write_in_symbols(2.8))
            self.wait(0.8)
        values = {"low": SHALLOW, "time": SHALLOW * NEW_DISTANCE, "w": RIDES.balanced}
        with self.beat("loss.parameter", **values):
            self.play(board.fade_in("slider", "across"))
            self.cue()
            self.play(board.to(2.6, knob=SHALLOW))
            self.cue()
            self.play(board.to(2.0, knob=RIDES.balanced))

    def try_the_sum(self, board: LossBoard) -> None:
        with self.beat("loss.errors"):
            self.play(board.fade_out("data.answer", "product"))
            self.play(board.to(2.0, measured=1.0))
            self.cue()
            self.play(board.fade_out("slider", "across", "words"), board.fade_in("model"))
            self.play(board.line_up_errors(1.8))
            self.wait(0.6)
        with self.beat("loss.add"):
            self.play(board.add_up("ours", 0))
        with self.answer("loss.cancel", time=RIDES.mean_time):
            self.play(board.fade_out("errors"))
            self.play(board.to(3.2, tipped=1.0))
            self.play(board.add_up("flat", 1), board.number_the_errors())

    def square_the_errors(self, board: LossBoard) -> None:
        w = RIDES.balanced
        with self.beat("loss.squares"):
            self.play(board.fade_out("sums", "data.numbers"))
            self.play(board.to(1.4, tipped=0.0))
            self.play(board.to(1.4, squared=1.0))
            self.play(board.line_up_squares(1.8))
            self.cue()
            self.play(board.to(1.2, ruled=1.0))
        with self.beat("loss.mean", mean=RIDES.loss(w)):
            self.play(board.average(2.4))
            self.cue()
            self.play(board.name_the_mean())
            self.wait(1)
        with self.beat("loss.score", good=RIDES.loss(w), poor=RIDES.loss(w, tipped=1)):
            self.play(board.fade_out("areas"))
            self.play(board.to(1.0, alone=1.0))
            self.play(board.fade_in("score"))
            self.cue()
            self.play(board.to(2.8, tipped=1.0))
            self.wait(0.6)

    def train_it(self, board: LossBoard) -> None:
        with self.beat("loss.curve", high=STEEP):
            self.play(board.to(1.4, tipped=0.0))
            self.play(board.fade_out("score"), board.fade_in("slider", "across"))
            self.play(board.fade_out("slider.scale"), board.fade_in("plot", "up"), board.to(1.4, riding=1.0))
            self.cue()
            self.play(board.to(2.2, knob=STEEP, highest=STEEP))
            self.cue()
            self.play(board.to(4.0, knob=SHALLOW))
        with self.beat("loss.training"):
            board.turn(lowest=SHALLOW)
            self.play(board.fade_out("mean"), board.point_at_lowest(1.8))
        losses = {"before": RIDES.loss(SHALLOW), "after": RIDES.loss(RIDES.best)}
        with self.beat("loss.descent", w=RIDES.best, guess=RIDES.balanced, **losses):
            self.play(board.fade_out("slider"), board.to(0.8, slope=1.0), board.fade_in("plot.named"))
            self.wait(0.8)
            self.cue()
            self.play(board.fade_out("plot.named"), board.fade_in("data.untrained"))
            self.play(board.to(3.2, step=steadily(0, 2)))
            self.play(board.to(2.4, step=steadily(2, board.run.steps)), board.fade_in("imperfect"))
        with self.answer("loss.answer", distance=NEW_DISTANCE, w=RIDES.best, time=RIDES.best * NEW_DISTANCE):
            board.turn(answered=0.0)
            gone = "data.squares", "data.untrained", "imperfect"
            self.play(board.fade_out(*gone), board.fade_in("data.answer"))
            self.play(board.to(2.6, answered=steadily(0, 1)))
        with self.beat("loss.moral"):
            self.play(board.make_room_above(1.2))
            self.play(board.state_the_moral())
