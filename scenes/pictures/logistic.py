"""Students who passed or failed, beside the sigmoid, then each one's loss, and last a race of two losses."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from gd_core import Trace, descend, objective
from gd_core.frames import CLASS_STYLES, class_dots
from gd_core.frames.shapes import Area, Arrow, Axes, Ball, Dot, Line, Shape, Tangent, Text, ease, ramp
from gd_core.frames.text import Maths, Numeral, Phrase, Term
from gd_core.geometry import Array, Box, Point, Viewport, Window, point
from gd_core.models import Samples, model_loss
from gd_video import Board
from gd_video.picture import (
    BACK,
    BALL,
    STEP,
    Move,
    Reading,
    grow,
    reading,
    side_by_side,
    step_count,
    take_steps,
)

LEFT, RIGHT, WIDE = Box(150, 280, 900, 840), Box(1090, 280, 1830, 840), Box(150, 280, 1830, 840)
SUMMARY = Box(150, 240, 1200, 840)
FORMULAS, AXIS_NAME = 190, 930
HOURS = Window(0, 10, -0.19, 1.19)
FAILED, PASSED = CLASS_STYLES
#: The z of a confident prediction. Its probability, 0.98, is exact, so that the readouts bear checking.
SURE = float(np.log(49))
HALVINGS = 5
#: The bias of the first guess.
GUESS = -3.0
#: The hours at which the boundary starts in each race, and a race's steps.
STARTS, RACE = (8, 14), 40
SCORE, PREDICTION = "z = w x + b", "hat(y) = sigma(z)"
FACTORS = {"from_log": "-1 slash hat(y)", "from_sigmoid": "hat(y)(1 - hat(y))", "product": "hat(y) - 1"}


def sigmoid(z: Array | float) -> Array:
    return np.asarray(1 / (1 + np.exp(-z)))[()]


def loss_of(z: Array | float, entropy: float = 1) -> Array:
    """For a student who passed: the squared error, or with `entropy` 1 the cross-entropy."""
    return np.asarray((1 - entropy) * (1 - sigmoid(z)) ** 2 - entropy * np.log(sigmoid(z)))


def slope_of(z: float, entropy: float) -> float:
    chance = float(sigmoid(z))
    return (chance - 1) * (entropy + (1 - entropy) * 2 * chance * (1 - chance))


class Course:
    """`singled_out` has the hours of a fail and of a pass. The run starts sure that the first passed."""

    def __init__(
        self, failed: Sequence[float], passed: Sequence[float], singled_out: Point, lr: float, steps: int
    ) -> None:
        self.x, self.y = np.array([*failed, *passed]), np.repeat([0.0, 1.0], (len(failed), len(passed)))
        self.hours, self.steps = singled_out, steps
        #: The slope and intercept of the straight line that fits the passes and fails best.
        self.least_squares = np.polyfit(self.x, self.y, 1)
        self.loss = model_loss(
            Samples(self.x[:, None], self.y, ("study",), classes=("0", "1")), standardize=False
        )

        def squared(b: float, w: float) -> float:
            return float(np.mean((sigmoid(b + w * self.x) - self.y) ** 2))

        def gradient(b: float, w: float) -> tuple[float, float]:
            chances = sigmoid(b + w * self.x)
            slopes = 2 * (chances - self.y) * chances * (1 - chances)
            return float(slopes.mean()), float(np.mean(slopes * self.x))

        self.run = descend(self.loss, (SURE - singled_out[0], 1), lr, steps)
        # Twice the rate gives the two losses the same push at ŷ = 0.5, so that scale alone cannot win.
        rivals = (self.loss, lr), (objective(squared, gradient), 2 * lr)
        self.races = [[descend(loss, (-x, 1), rate, RACE) for x in STARTS] for loss, rate in rivals]

    def line(self, step: int) -> Point:
        """The bias and the weight."""
        return point(self.run.points[min(step, self.run.steps)])

    @property
    def squared_error_crawls(self) -> bool:
        """Whether it brings the boundary within an hour about as soon from near, and far later from afar."""
        goal = boundaries(self.run)[-1]
        quick, slow = ([np.argmax(boundaries(run) < goal + 1) for run in runs] for runs in self.races)
        return bool(slow[0] <= quick[0] + 2 and slow[1] > 5 * quick[1])

    def chance(self, hours: float) -> float:
        b, w = self.line(self.steps)
        return float(sigmoid(w * hours + b))


def boundaries(run: Trace) -> Array:
    return -run.points[:, 0] / run.points[:, 1]


class LogisticBoard(Board):
    """`w` and `b` set the model until training starts. `outcome` is the singled-out student's y."""

    def __init__(self, course: Course) -> None:
        super().__init__()
        self.course, self.runs = course, (course.run,)
        self.rows = np.column_stack([course.x, course.y])
        growing = "drawn traced followed squashed entropy tangent gap mirrored placed step"
        growing += " entropy_raced squared_raced"
        w, b = course.least_squares.tolist()
        self.add_dials(**dict.fromkeys(growing.split(), 0.0), w=w, b=b, logged=1.0, outcome=1.0)
        self.derive("reached", lambda d: int(d.step))
        self.derive("line", lambda d: course.line(d.reached) if d.reached else (d.b, d.w))
        self.derive("z", lambda d: d.b + d.w * course.hours[int(d.outcome)])
        self.add_plot("data", WIDE, HOURS)
        self.name_the_heights("chance_axis")
        self.add_plot("sigmoid", WIDE, Window(-6, 6, -0.19, 1.19), Axes("axes", up=Maths("sigma(z)")))
        self.add_plot("cost", RIGHT, Window(-6, 6, -0.15, 2.4), Axes("axes", up=Phrase("logistic.own_loss")))
        self._put_data()
        self._put_sigmoid()
        self._put_one_student()
        self._put_losses()
        self._put_race()
        self.hide("sigmoid", "cost")

    @property
    def view(self) -> Viewport:
        return self.read("data").view

    def ask(self, hours: float, seconds: float) -> Move:
        def draw(_: Reading, share: float) -> Iterator[Shape]:
            tip = hours, HOURS.bottom + 0.65 * share
            yield Line("asked", ((hours, HOURS.bottom), tip), 4, dashed=True)
            yield Text("mark", Maths("?"), tip, 72, 0.5, offset=(0, -24))

        return grow(self, "data.asked", draw, seconds)

    def name_the_heights(self, key: str | None) -> None:
        self.put("data.axes", Axes("axes", up=Phrase(f"logistic.{key}") if key else None), depth=BACK)

    def show_a_guess(self) -> None:
        """Give a line an axis of its own, on which it need not be a probability."""
        self.hide("data.impossible", "data.classes", "data.answer")
        self.name_the_heights("score_axis")
        self.turn(w=1.0, b=GUESS, data=Window(0, 10, -3.5, 7.5))

    def give_score(self, z: float, seconds: float) -> Move:
        """Turn the bias until the student who is singled out has this score."""
        return self.to(seconds, b=z - self.dials["w"] * self.course.hours[int(self.dials["outcome"])])

    def train(self, last: int, seconds: float, speeding: float = 1) -> Move:
        return take_steps(self, last, seconds, speeding=speeding, box=Box(600, 110, 1060, 840))

    def read_off(self, hours: float, chance: float, seconds: float) -> Move:
        def draw(d: Reading, share: float) -> Iterator[Shape]:
            up = d.data.bottom + ease(share, 0, 0.7) * (chance - d.data.bottom)
            yield Line("path", ((hours, d.data.bottom), (hours, up)), 4, True)
            yield Dot("prediction", (hours, up), 30, hollow=True, colour="ball")
            said, shown = Maths("hat(y) = {chance:.2f}", chance=chance), ease(share, 0.7)
            yield Text(
                "chance", said, (hours, chance), 52, 0.7, offset=(30, -40), colour="ball", opacity=shown
            )

        return grow(self, "data.answer", draw, seconds, BALL + 1)

    def multiply_the_slopes(self, seconds: float) -> Move:
        def draw(_: Reading, share: float) -> Iterator[Shape]:
            for row, (key, formula) in enumerate(FACTORS.items()):
                parts, at = (Phrase(f"logistic.{key}"), Maths(formula)), (2.8, 4.4 - 0.52 * row)
                colour, shown = "slope" if key == "product" else "ink", ramp(3 * share - row, 0, 0.6)
                yield from side_by_side(parts, at, 1, size=38, prefix=key, colour=colour, opacity=shown)

        return grow(self, "cost.product", draw, seconds)

    def sum_up(self, seconds: float) -> Move:
        b, w = self.course.line(self.course.steps)
        trained = Maths("z = {w:.2f} x - {b:.2f}", w=w, b=-b)
        x, say = SUMMARY.right + 100, partial(Text, size=42, colour="muted")

        def draw(_: Reading, share: float) -> Iterator[Shape]:
            first, second, third = (ramp(3 * share - row, 0, 0.6) for row in range(3))
            for key, y, shown in (("score", 290, first), ("probability", 480, second), ("loss", 670, third)):
                yield say(key, Phrase(f"logistic.step_{key}"), (x, y), opacity=shown)
            for formula, y, shown in ((trained, 360, first), (Maths(PREDICTION), 550, second)):
                yield Text(f"formula{y}", formula, (x, y), 56, colour="ball", opacity=shown)
            for key, y, style in (("pass", 740, PASSED), ("fail", 810, FAILED)):
                yield from _loss_name(key, (x, y), 0, style.colour, 50, third)

        return grow(self, "summary", draw, seconds)

    def _put_data(self) -> None:
        def curve(d: Reading) -> Iterator[Shape]:
            (b, w), x = d.line, np.linspace(0, d.data.right * d.drawn, 160)
            heights = (1 - d.squashed) * (w * x + b) + d.squashed * sigmoid(w * x + b)
            yield Line("curve", np.column_stack([x, heights]), 7, colour="ball", opacity=float(d.drawn > 0))

        def impossible(d: Reading) -> Iterator[Shape]:
            for key, edge, far in (("above", 1, 1.45), ("below", 0, -0.45)):
                yield Area(key, Window(0, d.data.right, edge, far).outline(), colour="muted", opacity=0.14)
                at, words = (5, 0.35 * edge + 0.65 * far), Phrase("logistic.impossible")
                yield Text(f"{key} is", words, at, 42, 0.5, True, colour="muted")

        def parameters(d: Reading) -> Iterator[Shape]:
            b, w = (Numeral(float(value), decimals=2) for value in d.line)
            parts = Maths("w ="), w, Maths("quad b ="), b
            return side_by_side(parts, (d.data_box.right, LEFT.top - 20), 1, colour="ball")

        def carried(d: Reading) -> Iterator[Shape]:
            """Two heights of the line, on their way through the sigmoid."""
            for x, align, left, top in ((1, 1, 30, -86), (5, 0, 20, 56)):
                z = x + GUESS
                at = x, (1 - d.squashed) * z + d.squashed * float(sigmoid(z))
                yield Dot("height", at, 30, hollow=True, colour="ball")
                for row, said in enumerate((f"z = {z:g}", f"hat(y) = {at[1]:.2f}")[: 1 + int(d.squashed)]):
                    offset = left, top + 50 * row
                    yield Text(f"at{x} {row}", Maths(said), at, 42, align, offset=offset, colour="ball")

        def boundary(d: Reading) -> Iterator[Shape]:
            x = -d.line[0] / d.line[1]
            yield Line("boundary", ((x, HOURS.bottom), (x, HOURS.top)), 6, faint=True, colour="ball")
            yield Dot("crossing", (x, 0.5), 26, hollow=True, colour="ball")
            words = Phrase("logistic.boundary_name") if d.mirrored else Term("logistic.boundary_label")
            yield Text("name", words, (x, -0.12), 36, 0, True, (16, 0), halo=True, colour="ball")

        def half(d: Reading) -> Iterator[Shape]:
            yield Line("half", ((0, 0.5), (-d.b / d.w, 0.5)), 3, dashed=True)
            yield Text("even", Maths("hat(y) = 0.5, quad z = 0"), (0.2, 0.5), 44, offset=(0, -18))

        def verdicts(d: Reading) -> Iterator[Shape]:
            for key, style, align in (("fail", FAILED, 1), ("pass", PASSED, 0)):
                words, offset = Phrase(f"logistic.predict_{key}"), (30 - 60 * align, 0)
                yield Text(key, words, (-d.b / d.w, 1.08), 46, align, offset=offset, colour=style.colour)

        def sides(d: Reading) -> Iterator[Shape]:
            for edge, tint, style in ((HOURS.left, 0.04, FAILED), (HOURS.right, 0.14, PASSED)):
                side = Box(edge, HOURS.top, -d.b / d.w, HOURS.bottom)
                yield Area("side", side.outline(), tint, colour=style.colour)

        def gaps(d: Reading) -> Iterator[Shape]:
            for index, (x, y) in enumerate(self.rows.tolist()):
                yield Line(
                    f"gap{index}", ((x, y), (x, float(sigmoid(d.line[0] + d.line[1] * x)))), 5, colour="slope"
                )

        def students(d: Reading) -> Iterator[Shape]:
            return class_dots(Viewport(d.data_box, d.data).to_page(self.rows), self.course.y, 24)

        def across(d: Reading) -> Iterator[Shape]:
            yield Text("across", Phrase("logistic.study_axis"), (d.data_box.centre[0], AXIS_NAME), 36, 0.5)

        passed = Text(
            "passed", Phrase("logistic.passed"), (3.7, 1), 40, 1, offset=(0, 38), colour=PASSED.colour
        )
        failed = Text("failed", Phrase("logistic.failed"), (6.65, 0), 40, offset=(0, -10))
        self.put("data.classes", (passed, failed))
        self.put("data.impossible", impossible, depth=BACK, hidden=True)
        self.put("data.curve", curve)
        self.put("data.carried", carried, depth=STEP, hidden=True)
        self.put("data.boundary", boundary, depth=STEP, hidden=True)
        self.put("data.sides", sides, depth=BACK - 1, hidden=True)
        self.put("data.verdicts", verdicts, hidden=True)
        self.put("data.gaps", gaps, depth=BACK + 1, hidden=True)
        self.put("steps", lambda d: step_count(d.reached, (LEFT.right, FORMULAS), 1), hidden=True)
        self.put("data.half", half, hidden=True)
        self.put("parameters", parameters, hidden=True)
        self.put("students", students, depth=BALL)
        self.put("across", across)
        for name, words in (("guess", Phrase("logistic.guess")), ("term", Term("logistic.regression_label"))):
            self.put(name, Text(name, words, (RIGHT.right, FORMULAS), 46, 1, colour="ball"), hidden=True)
        for name, formula, indent in (("score", SCORE, 0), ("prediction", PREDICTION, 350)):
            text = Text(name, Maths(formula), (LEFT.left + indent, FORMULAS), 52, colour="ball")
            self.put(f"model.{name}", text, hidden=True)

    def _put_sigmoid(self) -> None:
        def curve(d: Reading) -> Iterator[Shape]:
            z = np.linspace(-6, 12 * d.traced - 6, 120)
            yield Line(
                "curve", np.column_stack([z, sigmoid(z)]), 7, colour="ball", opacity=float(d.traced > 0)
            )
            for level in (0, 1):
                yield Line("limit", ((-6, level), (6, level)), 3, dashed=True, colour="muted")
            yield Text("across", Maths("z"), (0, HOURS.bottom), 44, 0.5, offset=(0, 90))

        def followed(d: Reading) -> Iterator[Shape]:
            z, chance = d.followed, float(sigmoid(d.followed))
            yield Line("path", ((z, HOURS.bottom), (z, chance)), 4, dashed=True)
            yield Dot("point", (z, chance), 32, hollow=True, colour="ball")
            parts = (
                Maths("z ="),
                Numeral(z, decimals=1),
                Maths("quad sigma(z) ="),
                Numeral(chance, decimals=2),
            )
            yield from side_by_side(parts, (-5.6, 0.7), size=52)

        self.put("sigmoid.curve", curve)
        self.put("sigmoid.followed", followed, depth=STEP, hidden=True)
        self._name("sigmoid", Term("logistic.sigmoid_label"), "sigma(z) = 1 slash (1 + e^(-z))", "ball")

    def _name(self, name: str, words: Phrase, formula: str, colour: str = "curve") -> None:
        parts = side_by_side((words, Maths(formula)), (RIGHT.right, FORMULAS), 1, colour=colour, size=46)
        self.put(f"named.{name}", parts, hidden=True)

    def _put_one_student(self) -> None:
        def student(d: Reading) -> Iterator[Shape]:
            y = int(d.outcome)
            (colour, marker), own = CLASS_STYLES[y], (self.course.hours[y], y)
            at, words = (own[0], float(sigmoid(d.z))), Phrase("logistic.passed" if y else "logistic.failed")
            yield Line("error", (own, at), 4, dashed=True, colour=colour, opacity=1 - d.gap)
            yield Line("gap", (own, at), 9, colour="slope", opacity=d.gap)
            yield Dot("student", own, 36, marker, colour=colour)
            yield Dot("prediction", at, 26, hollow=True, colour="ball")
            yield Text("name", words, own, 38, 0.5, offset=(0, -36 if y else 58), colour=colour)
            yield Text("is", Phrase("logistic.error"), (0.4, 0.8), 44, colour="slope", opacity=d.gap * y)
            parts = Maths("hat(y) - y ="), Numeral(at[1] - y, decimals=2)
            yield from side_by_side(parts, (0.4, 0.66), size=44, colour="slope", opacity=d.gap * y)

        def chance(d: Reading) -> Iterator[Shape]:
            parts = Maths("="), Numeral(float(sigmoid(d.z)), decimals=2)
            return side_by_side(parts, (LEFT.left + 560, FORMULAS), colour="ball", size=52)

        def one(d: Reading) -> Iterator[Shape]:
            colour, marker = CLASS_STYLES[int(d.outcome)]
            at = d.z, float(loss_of(d.z if d.outcome else -d.z, d.entropy))
            slope = slope_of(d.z, d.entropy)
            yield Tangent("tangent", at, slope, 230, 9, opacity=d.tangent)
            yield Ball("ball", at, 36, marker, colour=colour)
            if not d.entropy:
                yield from reading("z", Maths("z ="), Numeral(d.z, decimals=2), (-5.6, 1.52), 0, "ball")
                for text in reading("loss", Phrase("readout.loss"), Numeral(at[1], decimals=2), (-5.6, 1.24)):
                    yield replace(text, opacity=1 - ramp(d.tangent, 0, 0.5))
            place = (-1.6, 2.3) if d.entropy else (-5.6, 1.24)
            for text in reading(
                "slope", Phrase("logistic.slope"), Numeral(slope, decimals=2), place, 0, "slope"
            ):
                yield replace(text, opacity=ramp(d.tangent, 0.5, 1))

        def sides(d: Reading) -> Iterator[Shape]:
            for key, z, align in (("wrong", -4.7, 0), ("right", 5.8, 1)):
                words = Phrase(f"logistic.sure_{key}")
                yield Text(key, words, (z, d.cost.top), 34, align, offset=(0, 36), colour="muted")

        def stairs(d: Reading) -> Iterator[Shape]:
            """Each halving that the student has been through adds the same loss."""
            rise = np.log(2)
            for n in range(1, min(int(1e-6 - np.log2(sigmoid(d.z))), HALVINGS) + 1):
                z = -np.log(2**n - 1)
                foot, top = (z, (n - 1) * rise), (z, n * rise)
                yield Dot("halved", top, 22, colour="curve")
                yield Text(
                    f"p{n}", Maths(f"hat(y) = 1 slash {2**n}"), top, 38, offset=(30, -10), colour="ball"
                )
                before = -np.log(2 ** (n - 1) - 1) if n > 1 else d.cost.right  # ŷ = 1 is off the axis
                yield Line("tread", (foot, (before, foot[1])), 2, faint=True, colour="muted")
                yield Arrow("riser", foot, top, 5, 12, colour="curve")
            shown, words = 1 - ramp(d.logged, 0, 0.05), Phrase("logistic.no_loss")
            yield Text("none", words, (2.8, 0), 36, 1, offset=(0, -12), colour="muted", opacity=shown)
            shown = ramp(d.logged, 0.8, 1)
            yield Text(
                "rise", Maths("+ ln 2"), (0, 0), 40, 1, offset=(-20, -18), colour="curve", opacity=shown
            )
            yield Ball("ball", (d.z, float(loss_of(d.z))), 36, PASSED.marker, colour=PASSED.colour)

        self.put("data.one", student, depth=STEP, hidden=True)
        self.put("chance", chance, hidden=True)
        ceiling = Text("name", Phrase("logistic.ceiling"), (5.8, 1), 38, 1, offset=(0, -16), colour="muted")
        self.put(
            "cost.ceiling", (Line("top", ((-6, 1), (6, 1)), 3, True, colour="muted"), ceiling), hidden=True
        )
        self.put("cost.one", one, depth=BALL)
        self.put("cost.sides", sides)
        self.put("cost.stairs", stairs, depth=STEP, hidden=True)
        self._name("squared", Phrase("logistic.squared_label"), "= (hat(y) - 1)^2")
        self._name("entropy", Term("logistic.entropy_label"), "= -ln hat(y)")

    def _put_losses(self) -> None:
        scores, y = np.linspace(-12, 12, 241), self.course.y

        def curves(d: Reading) -> Iterator[Shape]:
            z = scores if d.logged == 1 else np.linspace(3 - 8.4 * d.logged, 3, 120)
            losses, colour = loss_of(z, d.entropy), PASSED.colour if d.mirrored else "curve"
            yield Line("passed", np.column_stack([z, losses]), 4 if d.mirrored else 6, colour=colour)
            if d.mirrored:
                yield Line(
                    "failed", np.column_stack([z * (1 - 2 * d.mirrored), losses]), 4, colour=FAILED.colour
                )

        def places(d: Reading) -> Array:
            z = d.line[0] + d.line[1] * self.course.x
            return np.column_stack([z, loss_of((2 * y - 1) * z)])

        def students(d: Reading) -> Iterator[Shape]:
            count = round(d.placed * len(y))
            return class_dots(places(d)[:count], y[:count], 24)

        def mean(d: Reading) -> Iterator[Shape]:
            loss = float(places(d)[:, 1].mean())
            yield Line("mean", ((d.cost.left, loss), (d.cost.right, loss)), 5, dashed=True, colour="curve")
            at = d.cost.right, loss + 16 / d.view.scale[1]
            yield from reading("loss", Maths("L ="), Numeral(loss, decimals=2), at, 1)

        def across(d: Reading) -> Iterator[Shape]:
            at = d.cost.centre[0], d.cost.bottom
            yield Text("across", Phrase("logistic.score_axis"), at, 36, 0.5, offset=(0, 90))

        passed = _loss_name("pass", (-4.2, 5), 0, PASSED.colour)
        failed = _loss_name("fail", (5.8, 6.3), 1, FAILED.colour)
        old = Line("squared", np.column_stack([scores, loss_of(scores, 0)]), 4, dashed=True, colour="muted")
        name = Text("name", Phrase("logistic.squared_label"), (-5.25, 1), 34, offset=(0, 62), colour="muted")
        at, flat = (-SURE, float(loss_of(-SURE, 0))), slope_of(-SURE, 0)
        said = Text("slope", Numeral(flat, decimals=2), at, 44, 0.5, offset=(-10, -24), colour="slope")
        self.put("cost.old", (old, name), hidden=True)
        self.put("cost.was", (Tangent("tangent", at, flat, 130), said), hidden=True)
        self.put("cost.across", across)
        self.put("cost.curves", curves)
        self.put("cost.names", (*passed, *failed), hidden=True)
        self.put("cost.students", students, depth=BALL)
        self.put("cost.mean", mean, hidden=True)

    def _put_race(self) -> None:
        window, goal = Window(-5.4, RACE, 3.5, 15), float(boundaries(self.course.run)[-1])
        lanes = ("entropy", "curve", (2, 10.5)), ("squared", "muted", (16, 12))

        def runs(d: Reading) -> Iterator[Shape]:
            for (key, colour, at), race in zip(lanes, self.course.races, strict=True):
                done, words = d[f"{key}_raced"], Phrase(f"logistic.with_{key}", lr=race[0].lr)
                for index, run in enumerate(race):
                    points = np.column_stack([range(RACE + 1), boundaries(run)])[: 1 + round(RACE * done**2)]
                    yield Line(
                        f"{key}{index}", points, 7, key == "squared", colour=colour, opacity=float(done > 0)
                    )
                yield Text(key, words, at, 46, colour=colour, opacity=ramp(done, 0, 0.1))
            for key, x in zip(("near", "far"), STARTS, strict=True):
                yield Dot("start", (0, x), 28, colour="ball")
                yield Text(key, Phrase(f"logistic.{key}"), (0, x), 38, 1, True, (-26, 0), colour="ball")

        self.add_plot(
            "race",
            WIDE._replace(top=220),
            window,
            Axes("axes", up=Phrase("logistic.race_axis"), grid=False),
            hidden=True,
        )
        name = Text("name", Phrase("logistic.trained"), (RACE, goal), 40, 1, offset=(0, 46), colour="ball")
        across = Text(
            "across", Phrase("logistic.first_steps"), (RACE / 2, window.bottom), 36, 0.5, offset=(0, 90)
        )
        self.put("race.goal", (Line("goal", ((0, goal), (RACE, goal)), 4, colour="ball"), name, across))
        self.put("race.runs", runs, depth=STEP)


def _loss_name(
    key: str, at: Point, align: float, colour: str, size: int = 38, shown: float = 1
) -> Iterator[Text]:
    parts = Phrase(f"logistic.{key}_loss"), Maths("-ln hat(y)" if key == "pass" else "-ln(1 - hat(y))")
    return side_by_side(parts, at, align, size=size, prefix=key, colour=colour, opacity=shown)
