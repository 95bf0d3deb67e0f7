"""Students who passed or failed, beside the sigmoid, then each one's loss, and last a decision boundary."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from gd_core import descend
from gd_core.frames import CLASS_STYLES, ProbabilityMap, class_dots
from gd_core.frames.shapes import Area, Axes, Ball, Dot, Line, Shape, Tangent, Text, ease
from gd_core.frames.text import Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Point, Viewport, Window
from gd_core.models import Samples, model_loss
from gd_video import Board
from gd_video.picture import (
    BACK,
    BALL,
    NOTES,
    STEP,
    Move,
    Reading,
    class_key,
    grow,
    mistakes,
    put_loss_chart,
    reading,
    side_by_side,
    step_count,
    take_steps,
)

LEFT, RIGHT, WIDE = Box(150, 280, 900, 840), Box(1090, 280, 1830, 840), Box(150, 280, 1830, 840)
MAP, CHART = WIDE._replace(right=1160), WIDE._replace(left=1320)
FORMULAS, AXIS_NAME = 190, 930
HOURS = Window(0, 10, -0.19, 1.19)
FAILED, PASSED = CLASS_STYLES
#: The z of a confident prediction. Its probability, 0.98, is exact, so that the readouts bear checking.
SURE = float(np.log(49))
HALVINGS = 5
SCORE, TWO_FEATURES, PREDICTION = "z = w x + b", "z = w_1 x_1 + w_2 x_2 + b", "hat(y) = sigma(z)"


def sigmoid(z: Array | float) -> Array:
    return np.asarray(1 / (1 + np.exp(-z)))[()]


def loss_of(z: Array | float, entropy: float = 1) -> Array:
    """For a student who passed: the squared error, or with `entropy` 1 the cross-entropy."""
    return np.asarray((1 - entropy) * (1 - sigmoid(z)) ** 2 - entropy * np.log(sigmoid(z)))


def slope_of(z: float, entropy: float) -> float:
    chance = float(sigmoid(z))
    return (chance - 1) * (entropy + (1 - entropy) * 2 * chance * (1 - chance))


class Course:
    """Two runs, counted as one: on study alone, and then on from there with sleep as well."""

    def __init__(self, students: Samples, lr: float, steps: int) -> None:
        self.students, self.steps = students, steps
        study, passed = students.x[:, 0], students.y == 1
        self._mean, self._deviation = students.x.mean(axis=0), students.x.std(axis=0)
        #: The slope and intercept of the straight line that fits the passes and fails best.
        self.least_squares = np.polyfit(study, students.y, 1)
        #: The hours of the student who is singled out. The first run starts confidently wrong about them.
        self.hours = float(min(study[passed], key=lambda hours: abs(hours - 5.5)))
        one = model_loss(replace(students, x=students.x[:, :1], x_names=("study",)), standardize=True)
        self.both = model_loss(students, standardize=True)
        first = descend(one, (self._mean[0] - self.hours - SURE, self._deviation[0]), lr, steps)
        self.runs = first, descend(self.both, (*first.points[-1], 0), lr, steps)
        b, w, _ = self.parameters(steps).tolist()
        self.threshold = -b / w

    def parameters(self, step: int) -> Array:
        """The bias, and each weight for an hour: the runs' own are for standardised features."""
        first, second = (run.points for run in self.runs)
        b, *scaled = second[step - self.steps] if step > self.steps else (*first[step], 0)
        weights = np.array(scaled) / self._deviation
        return np.array([b - weights @ self._mean, *weights])

    def scores(self, step: int, x: Array) -> Array:
        parameters = self.parameters(step)
        scores: Array = parameters[0] + x @ parameters[1:]
        return scores

    def chances(self, step: int, x: Array) -> Array:
        return sigmoid(self.scores(step, x))

    def mistakes(self, step: int) -> NDArray[np.bool_]:
        return np.asarray((self.scores(step, self.students.x) > 0) != self.students.y)


class LogisticBoard(Board):
    """The dials `w` and `b` set the model until training takes its first step."""

    def __init__(self, course: Course) -> None:
        super().__init__()
        self.course, self.runs = course, course.runs
        self.study, self.y = course.students.x[:, 0], course.students.y
        growing = "drawn traced followed squashed logged entropy tangent mirrored placed lifted step"
        w, b = course.least_squares.tolist()
        self.add_dials(**dict.fromkeys(growing.split(), 0.0), w=w, b=b)
        self.derive("reached", lambda d: int(d.step))
        self.derive("line", lambda d: tuple(course.parameters(d.reached)[:2]) if d.reached else (d.b, d.w))
        self.derive("z", lambda d: d.b + d.w * course.hours)
        self.add_plot("data", WIDE, HOURS)
        self.name_the_heights("chance_axis")
        self.add_plot("sigmoid", RIGHT, Window(-6, 6, -0.19, 1.19), Axes("axes", up=Maths("sigma(z)")))
        self.add_plot("cost", RIGHT, Window(-6, 6, -0.1, 1.4), Axes("axes", up=Phrase("logistic.own_loss")))
        self.add_plot("log", RIGHT, Window(0, 1.04, -0.2, 4.6), Axes("axes", up=Phrase("logistic.own_loss")))
        sleep = Axes("axes", up=Phrase("logistic.sleep_axis"), grid=False)
        self.add_plot("map", WIDE, Window(0, 10, 2.5, 11.3), sleep)
        self._put_data()
        self._put_sigmoid()
        self._put_losses()
        self._put_logarithm()
        self._put_map()
        self.hide("sigmoid", "cost", "log", "map", "two")

    @property
    def view(self) -> Viewport:
        return self.read("data").view

    def ask(self, hours: float, seconds: float) -> Move:
        def draw(_: Reading, share: float) -> Iterator[Shape]:
            tip = hours, HOURS.bottom + 0.65 * share
            yield Line("asked", ((hours, HOURS.bottom), tip), 4, dashed=True)
            yield Text("mark", Maths("?"), tip, 72, 0.5, offset=(0, -24))

        return grow(self, "data.asked", draw, seconds)

    def look_beyond(self, margin: float) -> Move:
        """Show this much of the heights above 1 and below 0."""
        return self.to(1.2, data=Window(0, 10, -margin, 1 + margin))

    def extend(self, hours: float, seconds: float) -> Move:
        window = self.dials["data"]
        return self.to(seconds, data=Window(0, hours, window.bottom, window.top))

    def name_the_heights(self, key: str) -> None:
        self.put("data.axes", Axes("axes", up=Phrase(f"logistic.{key}")), depth=BACK)

    def show_the_sum(self) -> None:
        """Give the line an axis of its own, on which it need not be a probability."""
        self.hide("data.impossible", "data.classes")
        self.name_the_heights("score_axis")
        self.turn(w=1.0, b=-5.0, data=Window(0, 10, -6, 6), followed=0.2)

    def sum_at(self, hours: float) -> float:
        return float(self.dials["w"] * hours + self.dials["b"])

    def give_score(self, z: float, seconds: float) -> Move:
        """Turn the bias until the student who is singled out has this score."""
        return self.to(seconds, b=z - self.dials["w"] * self.course.hours)

    def show_every_score(self, step: int) -> Move:
        scores = self.course.scores(step, self.course.students.x)
        reach, top = np.abs(scores).max() + 0.8, loss_of((2 * self.y - 1) * scores).max() + 1.4
        return self.to(1.0, cost=Window(-reach, reach, -0.07 * top, top))

    def train(self, last: int, seconds: float) -> Move:
        return take_steps(self, last, seconds, speeding=2.6, box=RIGHT._replace(top=AXIS_NAME + 20))

    def read_off(self, hours: float, chance: float, seconds: float) -> Move:
        def draw(d: Reading, share: float) -> Iterator[Shape]:
            up, across = d.data.bottom + ease(share, 0, 0.45) * (chance - d.data.bottom), ease(share, 0.45)
            yield Line("path", ((hours, d.data.bottom), (hours, up), ((1 - across) * hours, up)), 3, True)
            yield Dot("prediction", (hours, up), 26, hollow=True, colour="ball")
            said = Maths("hat(y) approx {chance:.2f}", chance=chance)
            yield Text("chance", said, (0.3, chance), 48, offset=(0, 52), opacity=ease(share, 0.8))

        return grow(self, "data.answer", draw, seconds)

    def divide(self, seconds: float) -> Move:
        """Go across at one half to the curve, and draw the boundary through that point."""
        x = self.course.threshold

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            reach = 0.7 * ease(share, 0.5, 0.9)
            yield Line("half", ((0, 0.5), (x * ease(share, 0, 0.5), 0.5)), 3, dashed=True)
            yield Text("even", Maths("hat(y) = 0.5, quad z = 0"), (0.3, 0.5), 44, offset=(0, -18))
            if reach:
                yield Line("boundary", ((x, 0.5 - reach), (x, 0.5 + reach)), 7, colour="ball")
            yield replace(
                _boundary_name(Term("logistic.boundary_label"), (x, HOURS.top)), opacity=ease(share, 0.8)
            )

        sides = (("fail", x - 0.3, 0.82, 1, FAILED), ("pass", x + 0.3, 0.82, 0, PASSED))
        labels = (
            Text(key, Phrase(f"logistic.predict_{key}"), (across, up), 44, align, True, colour=style.colour)
            for key, across, up, align, style in sides
        )
        self.put("data.sides", labels, hidden=True)
        return grow(self, "data.boundary", draw, seconds)

    def sum_up(self, line: int) -> Move:
        key, formula = [("score", TWO_FEATURES), ("probability", PREDICTION), ("loss", "curve(-ln p)")][line]
        x, y = CHART.left - 70, 350 + 190 * line
        name = Text("name", Phrase(f"logistic.step_{key}"), (x, y), 42, colour="muted")
        text = Text("formula", Maths(formula), (x, y + 70), 52, colour="ball")
        return self.reveal(f"summary.{key}", (name, text), seconds=0.8)

    def _put_data(self) -> None:
        def curve(d: Reading) -> Iterator[Shape]:
            (b, w), x = d.line, np.linspace(0, d.data.right * d.drawn, 160)
            heights = (1 - d.squashed) * (w * x + b) + d.squashed * sigmoid(w * x + b)
            yield Line("curve", np.column_stack([x, heights]), 7, colour="ball", opacity=float(d.drawn > 0))

        def places(d: Reading) -> Array:
            labelled = Viewport(d.data_box, d.data).to_page(np.column_stack([self.study, self.y]))
            mapped = Viewport(d.map_box, d.map).to_page(self.course.students.x)
            return np.asarray(labelled * (1 - d.lifted) + mapped * d.lifted)

        def impossible(d: Reading) -> Iterator[Shape]:
            for key, edge, far, x, align in (("above", 1, 1.7, 0.2, 0), ("below", 0, -0.7, 9.8, 1)):
                yield Area(key, Window(0, d.data.right, edge, far).outline(), colour="muted", opacity=0.12)
                at, words = (x, 0.3 * edge + 0.7 * far), Phrase("logistic.impossible")
                yield Text(f"{key} is", words, at, 38, align, True, colour="muted")

        def parameters(d: Reading) -> Iterator[Shape]:
            b, w = (Numeral(float(value), decimals=2) for value in d.line)
            return side_by_side(
                (Maths("w ="), w, Maths("quad b ="), b), (LEFT.right - 420, LEFT.top - 20), colour="ball"
            )

        def wrong(d: Reading) -> Iterator[Shape]:
            missed = places(d)[self.course.mistakes(d.reached)]
            return mistakes(missed, 48, Phrase("logistic.wrong"), d.data_box)

        def across(d: Reading) -> Iterator[Shape]:
            words = Phrase("logistic.first_axis" if d.lifted else "logistic.study_axis")
            yield Text("across", words, (d.data_box.centre[0], AXIS_NAME), 36, 0.5)

        passed = Text("passed", Phrase("logistic.passed"), (0.2, 1), offset=(0, -34), colour=PASSED.colour)
        failed = Text("failed", Phrase("logistic.failed"), (9.8, 0), align=1, offset=(0, 64))
        term = Text("term", Term("logistic.regression_label"), (0.2, 0.8), colour="ball", fit=400, wrap=True)
        self.put("data.classes", (passed, failed))
        self.put("data.impossible", impossible, depth=BACK, hidden=True)
        self.put("data.curve", curve)
        self.put("parameters", parameters, hidden=True)
        self.put("data.term", term, hidden=True)
        self.put("wrong", wrong, hidden=True)
        self.put("students", lambda d: class_dots(places(d), self.y, 21), depth=BALL)
        self.put("across", across)
        for name, formula, indent in (("score", SCORE, 0), ("prediction", PREDICTION, 350)):
            self.put(f"model.{name}", _formula(name, formula, indent), hidden=True)

    def _scores(self, d: Reading) -> Array:
        return np.asarray(d.line[0] + d.line[1] * self.study)

    def _put_sigmoid(self) -> None:
        def curve(d: Reading) -> Iterator[Shape]:
            z = np.linspace(-6, 12 * d.traced - 6, 120)
            yield Line("curve", np.column_stack([z, sigmoid(z)]), colour="muted", opacity=float(d.traced > 0))

        def followed(d: Reading, *, on_data: bool) -> Iterator[Shape]:
            """One number of hours, on its way to z and then to a probability."""
            z, window = d.w * d.followed + d.b, d.view.window
            chance, summed = float(sigmoid(z)), on_data and not d.squashed
            x, y = d.followed if on_data else z, z if summed else chance
            yield Line("path", ((x, window.bottom), (x, y), (window.left, y)), 3, dashed=True, faint=True)
            yield Dot("point", (x, y), 26, hollow=True, colour="ball")
            name = Maths("z =" if summed else "hat(y) =" if on_data else "sigma(z) =")
            at = window.left + 0.03 * window.width, y + window.height * (-0.1 if d.squashed else 0.03)
            yield from reading("value", name, Numeral(y, decimals=1 if summed else 2), at, colour="ball")

        self.put("sigmoid.curve", curve)
        for plot in ("data", "sigmoid"):
            self.put(f"{plot}.followed", partial(followed, on_data=plot == "data"), depth=STEP, hidden=True)
        name = Text("across", Phrase("logistic.score_axis"), (RIGHT.centre[0], AXIS_NAME), 36, 0.5)
        self.put("score", name, hidden=True)
        self._name("sigmoid", Term("logistic.sigmoid_label"), "sigma(z) = 1 slash (1 + e^(-z))", "ink")

    def _name(self, name: str, words: Phrase, formula: str, colour: str = "curve") -> None:
        parts = side_by_side((words, Maths(formula)), (RIGHT.right, FORMULAS), 1, colour=colour, size=46)
        self.put(f"named.{name}", parts, hidden=True)

    def _put_losses(self) -> None:
        scores, hours = np.linspace(-12, 12, 241), self.course.hours

        def student(d: Reading) -> Iterator[Shape]:
            at = hours, float(sigmoid(d.z))
            yield Line("error", ((hours, 1), at), 4, dashed=True, colour=PASSED.colour)
            yield Dot("student", (hours, 1), 30, PASSED.marker, colour=PASSED.colour)
            yield Dot("prediction", at, 24, hollow=True, colour="ball")

        def chance(d: Reading) -> Iterator[Shape]:
            parts = Maths("="), Numeral(float(sigmoid(d.z)), decimals=2)
            return side_by_side(parts, (LEFT.left + 560, FORMULAS), colour="ball", size=52)

        def one(d: Reading) -> Iterator[Shape]:
            at, slope = (d.z, float(loss_of(d.z, d.entropy))), slope_of(d.z, d.entropy)
            yield Tangent("tangent", at, slope, 230, opacity=d.tangent)
            yield Ball("ball", at, 30, PASSED.marker, colour=PASSED.colour)
            p, loss, steepness = (Numeral(float(n), decimals=2) for n in (sigmoid(d.z), at[1], slope))
            if d.entropy == 1:
                yield from reading("p", Maths("p ="), p, (1.6, 0.72 * d.cost.top), colour="ball")
            yield from reading("loss", Phrase("readout.loss"), loss, (1.6, 0.6 * d.cost.top))
            for text in reading("slope", Phrase("logistic.slope"), steepness, (1.6, 0.48 * d.cost.top)):
                yield replace(text, colour="slope", opacity=d.tangent)
            if d.entropy:
                yield Text("error", Maths("= hat(y) - y"), (2.6, 0.37 * d.cost.top), 44, colour="slope")
            for key, z, align in (("wrong", -5.8, 0), ("right", 5.8, 1)):
                words, at = Phrase(f"logistic.sure_{key}"), (z, d.cost.top)
                yield Text(key, words, at, 34, align, offset=(40 * (1 - align), 36), colour="muted")

        def curves(d: Reading) -> Iterator[Shape]:
            losses = loss_of(scores, d.entropy)
            colour = PASSED.colour if d.mirrored else "curve"
            yield Line("passed", np.column_stack([scores, losses]), 4 if d.mirrored else 6, colour=colour)
            if d.mirrored:
                mirrored = np.column_stack([scores * (1 - 2 * d.mirrored), losses])
                yield Line("failed", mirrored, 4, colour=FAILED.colour)

        def names(d: Reading) -> Iterator[Shape]:
            for key, style, side, shown in (("pass", PASSED, -1, 1), ("fail", FAILED, 1, d.mirrored)):
                height, words = (0.88 - 0.06 * side) * d.cost.top, Phrase(f"logistic.{key}_loss")
                at, offset = (side * np.log(np.expm1(height)), height), (-40 * side, 0)
                yield Text(key, words, at, 38, side > 0, True, offset, colour=style.colour, opacity=shown)

        def losses(d: Reading) -> Array:
            return loss_of((2 * self.y - 1) * self._scores(d))

        def students(d: Reading) -> Iterator[Shape]:
            count = round(d.placed * len(self.y))
            return class_dots(np.column_stack([self._scores(d), losses(d)])[:count], self.y[:count], 21)

        def mean(d: Reading) -> Iterator[Shape]:
            loss = float(losses(d).mean())
            yield Line("mean", ((d.cost.left, loss), (d.cost.right, loss)), 4, dashed=True, colour="curve")
            at = d.cost.right, loss + 16 / d.view.scale[1]
            yield from reading("loss", Maths("L ="), Numeral(loss, decimals=2), at, 1)

        old = Line("squared", np.column_stack([scores, loss_of(scores, 0)]), 4, dashed=True, colour="muted")
        name = Text("name", Phrase("logistic.squared_label"), (-5.8, 1), 34, offset=(0, 48), colour="muted")
        at, flat = (-SURE, float(loss_of(-SURE, 0))), slope_of(-SURE, 0)
        said = Text("slope", Numeral(flat, decimals=2), at, 44, 0.5, offset=(-10, -24), colour="slope")
        self.put("cost.old", (old, name), hidden=True)
        self.put("cost.was", (Tangent("tangent", at, flat, 130), said), hidden=True)
        self.put("cost.curves", curves)
        self.put("cost.names", names, hidden=True)
        self.put("cost.one", one, depth=BALL)
        self.put("cost.students", students, depth=BALL)
        self.put("cost.mean", mean, hidden=True)
        self.put("data.one", student, depth=STEP, hidden=True)
        self.put("chance", chance, hidden=True)
        note = Text("settings", Phrase("logistic.settings"), (RIGHT.right, 100), 36, 1, colour="muted")
        self.put("count.settings", note)
        self.put("count.steps", lambda d: step_count(d.reached, (RIGHT.right, RIGHT.top - 20), 1))
        self.hide("count")
        self._name("squared", Phrase("logistic.squared_label"), "= (1 - hat(y))^2")
        self._name("entropy", Term("logistic.entropy_label"), "= -ln p")

    def _put_logarithm(self) -> None:
        def stairs(d: Reading) -> Iterator[Shape]:
            """Each halving of p that the student has been through adds the same loss."""
            p, rise = float(sigmoid(d.z)), np.log(2)
            yield Dot("start", (1, 0), 18, colour="curve")
            for n in range(1, min(int(1e-6 - np.log2(p)), HALVINGS) + 1):
                foot, top = (0.5**n, (n - 1) * rise), (0.5**n, n * rise)
                yield Line("stair", ((2 * foot[0], foot[1]), foot, top), 3, colour="muted", faint=True)
                yield Dot("halved", top, 18, colour="curve")
                yield Text(f"p{n}", Maths(f"p = 1 slash {2**n}"), top, 38, offset=(22, -14), colour="ball")
            yield Ball("ball", (p, -np.log(p)), 30, PASSED.marker, colour=PASSED.colour)

        def curve(d: Reading) -> Iterator[Shape]:
            losses = np.linspace(0, 4.6 * d.logged, 90)
            points = np.column_stack([np.exp(-losses), losses])
            yield Line("curve", points, colour="curve", opacity=float(d.logged > 0))

        same = Text("same", Phrase("logistic.same_cost"), (1.02, 4.25), 40, 1, colour="curve")
        self.put("log.curve", curve)
        self.put("log.stairs", stairs, depth=STEP)
        self.put("log.same", same)
        name = Text("across", Phrase("logistic.p_axis"), (RIGHT.centre[0], AXIS_NAME), 36, 0.5)
        self.put("true_class", name, hidden=True)

    def _put_map(self) -> None:
        course, window = self.course, self.dials["map"]

        def boundary(d: Reading) -> Iterator[Shape]:
            b, first, second = course.parameters(d.reached).tolist()
            yield d.chances.boundary()
            top = max(-(b + second * 10.5) / first, 0), window.top
            yield _boundary_name(Phrase("logistic.boundary_name"), top)

        def zero(d: Reading) -> Iterator[Shape]:
            b, first, second = course.parameters(d.reached).tolist()
            at = 0.5, -(b + 0.5 * first) / second
            yield Text("zero", Maths("z = 0"), at, 44, offset=(20, -14), colour="ball")

        def weight(d: Reading) -> Iterator[Shape]:
            parts = Maths("w_2 ="), Numeral(float(course.parameters(d.reached)[2]), decimals=1)
            return side_by_side(parts, (LEFT.left + 640, FORMULAS), colour="ball", size=52)

        self.derive("chances", lambda d: ProbabilityMap(partial(course.chances, d.reached), window))
        foot = course.threshold, window.bottom
        before = Line("before", (foot, (foot[0], 10.2)), 4, dashed=True, colour="ball")
        name = Text("name", Phrase("logistic.before"), foot, 34, 1, offset=(-14, -16), colour="ball")
        self.put("map.shading", lambda d: d.chances.shading(), depth=BACK - 1, hidden=True)
        self.put("map.before", (before, name), hidden=True)
        self.put("map.zero", zero, depth=NOTES, hidden=True)
        self.put("map.boundary", boundary, depth=NOTES)
        names = Phrase("logistic.failed_key"), Phrase("logistic.passed_key")
        self.put("key", class_key(names, (420, WIDE.top - 20)), hidden=True)
        self.put("two.formula", _formula("score", TWO_FEATURES))
        self.put("two.weight", weight)
        shade = Text("shade", Phrase("logistic.shade"), (RIGHT.right, FORMULAS), 38, 1, colour="muted")
        self.put("shade", shade, hidden=True)
        put_loss_chart(self, CHART, self.runs[1].losses, lambda d: max(d.reached - course.steps, 0))


def _formula(name: str, formula: str, indent: float = 0) -> Text:
    return Text(name, Maths(formula), (LEFT.left + indent, FORMULAS), 52, colour="ball")


def _boundary_name(words: Phrase, top: Point) -> Text:
    return Text("name", words, top, offset=(24, 44), colour="ball")
