import math

import numpy as np

from gd_core.facts import trend
from gd_core.geometry import Window
from gd_core.models import exam_results
from gd_scenes.pictures.logistic import (
    HALVINGS,
    HOURS,
    LEFT,
    MAP,
    SURE,
    WIDE,
    Course,
    LogisticBoard,
    sigmoid,
    slope_of,
)
from gd_video import LectureScene
from gd_video.picture import steadily
from gd_video.stories import require

NEW_HOURS, FAR_HOURS = 7, 15


class Logistic(LectureScene):
    """Two classes: the sigmoid gives a probability, and the cross-entropy is its loss."""

    def construct(self) -> None:
        course = Course(exam_results(24, seed=5), lr=0.5, steps=200)
        falls = all(trend(run.losses) == "down" for run in course.runs)
        both_help = min(course.parameters(course.steps)[1], *course.parameters(2 * course.steps)[1:]) > 0
        in_view = 3 < course.threshold < 7 and course.mistakes(course.steps).sum() > 1
        escapes = np.polyval(course.least_squares, FAR_HOURS) > 1
        holds = falls and both_help and in_view and bool(escapes)
        require(self, holds, course.runs[1], predictors=(course.both.predictor,))
        board = LogisticBoard(course)
        self.add(board)
        self.title("logistic.title")

        self.make_a_model(board, course)
        self.choose_a_loss(board)
        self.train_it(board, course)
        self.add_a_feature(board, course)

    def make_a_model(self, board: LogisticBoard, course: Course) -> None:
        with self.beat("logistic.question", hours=NEW_HOURS):
            self.cue()
            self.play(board.ask(NEW_HOURS, 2.6))
        with self.beat("logistic.line"):
            self.play(board.fade_out("data.asked"), board.look_beyond(0.7), board.fade_in("data.impossible"))
            self.play(board.to(1.2, drawn=1.0))
            self.play(board.extend(FAR_HOURS, 2.0))
        with self.beat("logistic.sigmoid"):
            self.play(board.fade_out("data", "students"))
            board.show_the_sum()
            self.play(board.fade_in("data", "model.score", "parameters"), board.to(1.0, data_box=LEFT))
            self.play(board.fade_in("sigmoid", "score", "named.sigmoid"))
            self.play(board.to(1.8, traced=1.0))
        z = board.sum_at(NEW_HOURS)
        with self.beat("logistic.follow", hours=NEW_HOURS, z=z, chance=sigmoid(z)):
            self.play(board.fade_in("data.followed", "sigmoid.followed"))
            self.play(board.to(3.0, followed=9.8))
            self.cue()
            self.play(board.to(1.6, followed=float(NEW_HOURS)))
            self.wait(0.6)
        with self.beat("logistic.squash"):
            self.play(board.fade_out("data.followed", "sigmoid.followed"))
            self.play(board.fade_in("model.prediction"), board.to(1.8, squashed=1.0))
            board.name_the_heights("chance_axis")
            self.play(board.to(1.4, data=HOURS))
            self.play(board.fade_in("data.classes", "students", "data.followed", "sigmoid.followed"))

    def choose_a_loss(self, board: LogisticBoard) -> None:
        with self.beat("logistic.squared", chance=sigmoid(-SURE)):
            self.play(board.fade_out("sigmoid", "named.sigmoid", "data.followed"))
            self.play(board.fade_in("students", opacity=0.25), board.fade_in("data.one", "chance"))
            self.play(board.fade_in("cost", "named.squared"))
            self.wait(0.6)
            self.cue()
            self.play(board.give_score(-SURE, 3.2))
        with self.beat("logistic.plateau", slope=slope_of(-SURE, entropy=0)):
            self.play(board.to(0.8, tangent=1.0))
            self.play(board.give_score(-0.7, 1.6))
            self.play(board.give_score(-SURE, 2.0))
        with self.beat("logistic.halving"):
            self.play(board.fade_out("cost", "score", "named.squared"), board.give_score(0, 1.4))
            self.play(board.fade_in("log", "true_class"))
            for halvings in range(2, HALVINGS + 1):
                self.play(board.give_score(-math.log(2**halvings - 1), 1.0))
        with self.beat("logistic.entropy"):
            self.play(board.fade_in("named.entropy"), board.to(2.2, logged=1.0))
            self.play(board.give_score(-SURE, 1.4))
            self.wait(0.6)
        with self.beat("logistic.steep", slope=slope_of(-SURE, entropy=1)):
            self.play(board.fade_out("log", "true_class"))
            board.turn(entropy=1.0, cost=Window(-6, 6, -0.4, 6.8))
            self.play(board.fade_in("cost", "score", "cost.old"))
            self.play(board.give_score(2.0, 2.4))
            self.cue()
            self.play(board.give_score(-SURE, 2.4))
            self.play(board.fade_in("cost.was"))

    def train_it(self, board: LogisticBoard, course: Course) -> None:
        with self.beat("logistic.mean"):
            self.play(board.fade_out("cost.one", "cost.old", "cost.was", "data.one", "chance"))
            self.play(board.show_every_score(0), board.fade_in("cost.names", "students"))
            self.play(board.to(1.6, mirrored=1.0))
            self.cue()
            self.play(board.to(2.0, placed=steadily(0, 1)))
            self.play(board.fade_in("cost.mean"))
        with self.beat("logistic.training", loss=course.runs[0].losses[-1]):
            self.play(board.fade_in("count"))
            self.play(board.train(course.steps, 4.4))
            self.play(board.show_every_score(course.steps))
            self.cue()
            self.play(board.fade_in("data.term"))
        chance = float(course.chances(course.steps, np.array([NEW_HOURS, 0])))
        with self.beat("logistic.answer", hours=NEW_HOURS, chance=chance):
            self.play(board.fade_out("cost", "score", "named.entropy", "count", "data.term"))
            self.play(board.to(1.0, data_box=WIDE))
            self.play(board.read_off(NEW_HOURS, chance, 2.2))

    def add_a_feature(self, board: LogisticBoard, course: Course) -> None:
        with self.beat("logistic.boundary", wrong=int(course.mistakes(course.steps).sum())):
            self.play(board.fade_out("data.answer"))
            self.play(board.divide(2.6))
            self.play(board.fade_in("data.sides"))
            self.cue()
            self.play(board.fade_in("wrong"))
        with self.beat("logistic.sleep"):
            self.play(board.fade_out("data", "model", "parameters"), board.fade_in("map", "key"))
            self.play(board.to(2.4, lifted=1.0), board.fade_in("two"))
            self.play(board.fade_in("map.shading", "shade", seconds=1.0))
        wrong = int(course.mistakes(2 * course.steps).sum())
        with self.beat("logistic.tilt", wrong=wrong):
            self.play(board.to(1.0, data_box=MAP, map_box=MAP))
            self.play(board.fade_in("chart", "steps", "map.before"))
            self.play(board.train(2 * course.steps, 4.2))
            self.cue()
            self.play(board.fade_in("map.zero"))
        with self.beat("logistic.moral"):
            self.play(board.fade_out("chart", "steps", "map.before", "two", "shade"))
            for line in range(3):
                self.play(board.sum_up(line))
                self.wait(0.4)
