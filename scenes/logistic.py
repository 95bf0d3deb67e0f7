import math

import numpy as np

from gd_core.geometry import Window
from gd_scenes.pictures.logistic import HALVINGS, HOURS, LEFT, SUMMARY, SURE, Course, LogisticBoard
from gd_video import LectureScene
from gd_video.picture import steadily
from gd_video.stories import require

#: Made-up hours of study.
FAILED = 0.5, 1.4, 2.2, 2.8, 3.3, 3.8, 4.3, 4.8, 5.7, 6.4
PASSED = 4.0, 4.6, 5.5, 6.0, 6.6, 7.1, 7.5, 8.0, 8.5, 9.5
NEW_HOURS = 9


class Logistic(LectureScene):
    """Two classes: the sigmoid gives a probability, and the cross-entropy gives descent a slope."""

    def construct(self) -> None:
        course = Course(FAILED, PASSED, singled_out=(4.8, 8), lr=0.2, steps=4000)
        low, high = np.polyval(course.least_squares, (min(FAILED), NEW_HOURS))
        holds = low < 0 and high > 1 and course.squared_error_crawls
        holds = holds and bool((np.diff(course.run.losses) < 0).all())
        require(self, bool(holds), course.run, predictors=(course.loss.predictor,))
        board = LogisticBoard(course)
        self.add(board)
        self.title("logistic.title")

        self.make_a_model(board, course)
        self.choose_a_loss(board)
        self.train_it(board, course)

    def make_a_model(self, board: LogisticBoard, course: Course) -> None:
        with self.beat("logistic.question", hours=NEW_HOURS):
            self.cue()
            self.cue()
            self.play(board.ask(NEW_HOURS, 2.6))
        answer = float(np.polyval(course.least_squares, NEW_HOURS))
        with self.beat("logistic.line", answer=answer):
            self.play(board.fade_out("data.asked"), board.to(1.0, data=Window(0, 10, -0.45, 1.45)))
            self.play(board.to(1.6, drawn=1.0))
            self.cue()
            self.play(board.read_off(NEW_HOURS, answer, 1.8), board.fade_in("data.impossible"))
        with self.beat("logistic.sigmoid"):
            self.play(board.fade_out("data", "students", "across"))
            self.play(board.fade_in("sigmoid", "named.sigmoid"), board.to(1.4, traced=1.0))
            self.cue()
            self.play(board.fade_in("sigmoid.followed"), board.to(1.6, followed=-5.0))
            self.cue()
            self.play(board.to(2.6, followed=2.0))
        with self.beat("logistic.squash"):
            self.play(board.fade_out("sigmoid", "named.sigmoid"))
            board.show_a_guess()
            self.play(board.fade_in("data", "across", "data.carried", "model.score", "parameters", "guess"))
            self.wait(0.6)
            self.cue()
            board.name_the_heights(None)
            self.play(board.fade_in("model.prediction"), board.to(2.2, squashed=1.0))
            self.play(board.to(1.4, data=HOURS))
            board.name_the_heights("chance_axis")
            self.play(board.fade_in("data.classes", "students"))
        with self.beat("logistic.boundary"):
            self.play(board.fade_out("guess", "data.classes", "data.carried"))
            self.play(board.fade_in("data.boundary", "data.half", seconds=1.0))
            self.cue()
            self.play(board.fade_in("data.sides", "data.verdicts"))
            self.cue()
            self.play(board.to(1.8, b=-7.0))
            self.cue()
            self.play(board.to(1.8, w=1.8))
            self.play(board.to(1.2, w=1.0, b=-3.5))

    def choose_a_loss(self, board: LogisticBoard) -> None:
        with self.beat("logistic.squared"):
            self.play(board.fade_out("data.boundary", "data.half", "data.sides", "data.verdicts"))
            self.play(board.to(1.0, data_box=LEFT, data=Window(0, 13, HOURS.bottom, HOURS.top)))
            self.play(board.fade_in("students", opacity=0.25), board.fade_in("data.one", "chance"))
            self.play(board.fade_in("cost", "named.squared"))
            self.cue()
            self.play(board.give_score(-SURE, 3.4))
        with self.beat("logistic.plateau"):
            self.play(board.to(0.8, tangent=1.0), board.fade_in("cost.ceiling"), board.fade_out("parameters"))
            self.play(board.give_score(-0.7, 1.6))
            self.play(board.give_score(-SURE, 2.2))
        with self.beat("logistic.halving"):
            self.play(board.fade_out("cost.one", "cost.sides", "cost.ceiling"))
            self.play(board.give_score(0, 1.2), board.to(1.2, cost=Window(-5.4, 2.8, -0.25, 4.8)))
            self.play(board.fade_out("cost.curves", "named.squared"))
            board.turn(entropy=1.0, tangent=0.0, logged=0.0)
            self.play(board.fade_in("cost.stairs"))
            self.cue()
            for halvings in range(2, HALVINGS + 1):
                self.play(board.give_score(-math.log(2**halvings - 1), 1.1))
        with self.beat("logistic.entropy"):
            self.play(board.fade_in("cost.curves"), board.to(3.0, logged=1.0))
            self.cue()
            self.play(board.fade_in("named.entropy", seconds=0.8))
        with self.beat("logistic.steep"):
            self.play(board.fade_out("cost.stairs"))
            self.play(board.fade_in("cost.one", "cost.old"), board.to(0.8, tangent=1.0, gap=1.0))
            self.play(board.give_score(2.0, 2.4))
            self.cue()
            self.play(board.give_score(-SURE, 2.6))
            self.play(board.fade_in("cost.was"))
            self.cue()
            self.play(board.multiply_the_slopes(3.0))
            self.wait(2.4)

    def train_it(self, board: LogisticBoard, course: Course) -> None:
        with self.beat("logistic.mirror"):
            compared = "cost.one", "cost.old", "cost.was", "cost.product"
            self.play(board.fade_out(*compared, "data.one", "chance", "named.entropy"))
            self.play(board.to(1.2, cost=Window(-6, 9, -0.4, 7)))
            board.turn(outcome=0.0, tangent=0.0)
            self.play(board.fade_in("data.one", "chance"), board.to(1.6, mirrored=1.0))
            self.play(board.fade_in("cost.names", "cost.one"))
            self.cue()
            self.play(board.give_score(SURE, 3.0))
        with self.beat("logistic.mean", count=len(course.y)):
            self.play(board.fade_out("cost.one", "data.one", "chance"))
            self.play(board.fade_in("students", "data.gaps"), board.to(1.0, data=HOURS))
            self.play(board.to(2.0, placed=steadily(0, 1)))
            self.cue()
            self.play(board.fade_in("cost.mean"))
        with self.beat("logistic.training"):
            self.play(board.fade_in("data.boundary", "steps", "parameters"))
            self.play(board.train(4, 2.4))
            self.cue()
            self.play(board.train(course.steps, 5.0, speeding=3))
            self.cue()
            self.play(board.fade_in("term"))
        with self.beat("logistic.race"):
            readouts = "steps", "parameters", "term", "model"
            self.play(board.fade_out("data", "students", "across", "cost", *readouts))
            self.play(board.fade_in("race"))
            self.cue()
            self.cue()
            self.play(board.to(2.4, entropy_raced=steadily(0, 1)))
            self.cue()
            self.play(board.to(4.4, squared_raced=steadily(0, 1)))
        chance = course.chance(NEW_HOURS)
        with self.beat("logistic.moral", hours=NEW_HOURS, chance=chance):
            self.play(board.fade_out("race"))
            board.hide("data.boundary", "data.gaps")
            board.turn(data_box=SUMMARY, data=HOURS)
            self.play(board.fade_in("data", "data.classes", "students", "across"))
            self.play(board.read_off(NEW_HOURS, chance, 2.0))
            self.cue()
            self.play(board.sum_up(3.0))
