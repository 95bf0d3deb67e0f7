from gd_core import descend
from gd_core.facts import trend
from gd_scenes.pictures.loss import LossBoard, Rides
from gd_video import LectureScene
from gd_video.picture import steadily
from gd_video.stories import require

RIDES = Rides(distances=(2, 4, 6, 8), times=(4, 14, 14, 28))
LAST_DISTANCE, LAST_TIME, NEW_DISTANCE = RIDES.distances[-1], RIDES.times[-1], 7
SHALLOW, STEEP = 2.0, 4.0
#: The first w that the model tries.
FIRST = 2.5
#: What is drawn of a model among the rides.
FIT = "data.line", "data.errors", "data.squares", "data.areas", "model"
#: What is drawn of it on the loss curve.
POINT = "plot.ball", "plot.height", "plot.value", "slider.knob"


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
        with self.beat("loss.model", w=FIRST, time=FIRST * NEW_DISTANCE):
            board.turn(knob=FIRST)
            self.play(board.fade_out("data.asked", "data.names"), board.make_way())
            self.play(board.fade_in("words"))
            self.play(board.to(1.6, drawn=1.0))
            self.cue()
            self.play(board.work_out_an_example(), board.to(2.0, answered=steadily(0, 1)))
            self.cue()
            board.turn(named=1.0)
            self.play(board.fade_in("words.symbols", seconds=1.0))
        with self.beat("loss.parameter", w=RIDES.balanced):
            self.play(board.fade_out("example"), board.fade_in("slider.scale", "slider.knob", "across"))
            self.play(board.to(2.6, knob=STEEP))
            self.cue()
            self.play(board.to(2.0, knob=RIDES.balanced))

    def try_the_sum(self, board: LossBoard) -> None:
        with self.beat("loss.errors", predicted=RIDES.balanced * LAST_DISTANCE, time=LAST_TIME):
            self.play(board.fade_out("data.answer"))
            board.turn(answered=0.0)
            self.play(board.to(2.0, measured=1.0))
            self.play(board.read_off_last_ride())
            self.cue()
            self.play(
                board.fade_out("slider.scale", "slider.knob", "across", "words"), board.fade_in("model")
            )
            self.play(board.line_up_errors(1.8))
            self.wait(0.6)
        with self.beat("loss.add"):
            self.play(board.fade_out("data.times"), board.add_up("ours", 0))
        with self.answer("loss.cancel", time=RIDES.mean_time):
            self.play(board.fade_out("errors"))
            self.play(board.to(3.2, tipped=1.0))
            self.play(board.add_up("flat", 1), board.number_the_errors())

    def square_the_errors(self, board: LossBoard) -> None:
        w = RIDES.balanced
        with self.beat("loss.squares"):
            self.play(board.fade_out("sums", "data.numbers"))
            self.swap_models(board, 0)
            self.play(board.to(1.4, squared=1.0))
            self.play(board.line_up_squares(1.8))
            self.cue()
            self.play(board.tile_a_square(2.2))
        with self.beat("loss.mean", mean=RIDES.loss(w)):
            self.play(board.fade_out("tiles"))
            self.play(board.average(2.4))
            self.play(board.work_out_the_mean())
            self.wait(1)
        with self.beat("loss.score", poor=RIDES.loss(w, tipped=1)):
            self.play(board.fade_out("areas", "mean.sum", "mean.area"))
            self.play(board.to(1.6, stood=1.0), board.fade_in("scale", "score.ticks"))
            self.play(board.score("ours", 0))
            self.cue()
            self.swap_models(board, 1)
            self.play(board.score("flat", 1))
            self.wait(0.6)

    def swap_models(self, board: LossBoard, tipped: float, **dials: float) -> None:
        self.play(board.fade_out(*FIT))
        board.turn(tipped=tipped, **dials)
        self.play(board.fade_in(*FIT))

    def train_it(self, board: LossBoard) -> None:
        with self.beat("loss.point"):
            self.play(board.fade_out("score"))
            self.swap_models(board, 0, riding=1.0)
            self.play(board.fade_in("plot", "slider.knob", "across"))
            self.play(board.fade_out("mean"), board.fade_in("working", "plot.value"))
            self.play(board.fit_the_valley())
            self.cue()
            self.play(board.to(3.0, knob=STEEP, highest=STEEP))
        with self.beat("loss.curve"):
            self.play(board.to(4.6, knob=SHALLOW))
        with self.beat("loss.lines"):
            self.play(board.fade_out("working", "across", *FIT[:-1], *POINT))
            board.turn(lowest=SHALLOW)
            self.play(board.fade_in("axis"))
            for index, w in enumerate((SHALLOW, RIDES.balanced, STEEP)):
                self.play(board.pair_a_point_with_its_line(index, w))
        with self.beat("loss.training"):
            pairs = (f"{plot}.pair{index}" for plot in ("data", "plot") for index in range(3))
            self.play(board.fade_out("axis", *pairs))
            self.play(board.fade_in("data.line", "data.squares", "across", *POINT))
            self.play(board.to(2.6, knob=RIDES.best))
            self.cue()
            self.play(board.point_at_lowest(1.4))
        with self.beat("loss.descent"):
            self.play(board.fade_out("plot.lowest", *POINT[1:]))
            self.play(board.to(1.4, knob=SHALLOW), board.fade_out("plot.curve", seconds=1.4))
            self.play(board.name_the_descent())
            self.cue()
            self.play(board.to(2.4, step=steadily(0, 2)))
            self.play(board.to(2.0, step=steadily(2, board.run.steps)))
            self.play(board.fade_in("plot.value"))
        with self.beat("loss.moral", guessed=SHALLOW * NEW_DISTANCE, time=RIDES.best * NEW_DISTANCE):
            self.play(board.fade_out("plot.hops", "plot.descent", "plot.trail", "plot.value", "data.squares"))
            self.play(board.fade_in("plot.curve"), board.recall_the_guess())
            board.turn(trained=1.0)
            self.play(board.fade_in("data.answer"), board.to(2.2, answered=steadily(0, 1)))
