"""What `logistic` says and draws, against closed forms and Newton's method in NumPy."""

import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story
from displayed_maths import false_statements
from pytest import approx
from typst_reader import value_of

from gd_scenes.logistic import FAILED, PASSED
from gd_scenes.pictures.logistic import FACTORS, Course

HOURS, Y = np.array(FAILED + PASSED), np.repeat([0, 1], 10)
WRONG = np.log(0.02 / 0.98)


def chance(z):
    return (1 + np.tanh(z / 2)) / 2


def cross_entropy(z, y):
    return -np.mean(y * np.log(chance(z)) + (1 - y) * np.log(1 - chance(z)))


def best_fit(x, y):
    """The bias and weights, and each student's score."""
    design, parameters = np.column_stack([np.ones(len(x)), x]), np.zeros(x.shape[1] + 1)
    for _ in range(12):
        p = chance(design @ parameters)
        parameters -= np.linalg.solve((design.T * p * (1 - p)) @ design, design.T @ (p - y))
    return parameters, design @ parameters


def test_the_slopes_are_those_of_the_curves_that_are_drawn():
    ends = beat_ends("logistic")
    for beat, loss in (("plateau", lambda z: (1 - chance(z)) ** 2), ("steep", lambda z: -np.log(chance(z)))):
        z, heights = ends[beat].shapes["cost.curves/passed"].points.T
        slope, tangent = (
            (loss(WRONG + 0.0001) - loss(WRONG - 0.0001)) / 0.0002,
            ends[beat].shapes["cost.one/tangent"],
        )
        assert heights == approx(loss(z), abs=1e-9)
        assert (*tangent.at, tangent.slope) == approx((WRONG, loss(WRONG), slope))
    (_, y), (_, predicted) = ends["steep"].shapes["data.one/gap"].points
    assert predicted - y == approx(slope) == 0.02 - 1
    log, sigmoid, product = (
        value_of(text.replace(")(", ") ("), {}, {"hat(y)": 0.02}) for text in FACTORS.values()
    )
    assert (log, log * sigmoid, product) == approx((-1 / 0.02, slope, slope))


def test_the_least_squares_line_leaves_the_range_at_real_students():
    end = beat_ends("logistic")["line"]
    x, heights = end.shapes["data.curve/curve"].points.T
    assert heights == approx(Y.mean() + np.cov(HOURS, Y)[0, 1] / HOURS.var(ddof=1) * (x - HOURS.mean()))
    low, answer, high = np.interp((HOURS.min(), 9, HOURS.max()), x, heights)
    assert low < 0 < 1 < answer < high
    assert end.values["answer"] == approx(answer)


def test_the_sigmoid_bends_the_guess_and_the_boundary_is_at_a_half():
    ends = beat_ends("logistic")
    assert ends["sigmoid"].shapes["sigmoid.followed/point"].at == approx((2, chance(2)))
    x, heights = ends["squash"].shapes["data.curve/curve"].points.T
    assert heights == approx(chance(x - 3))
    shapes = ends["boundary"].shapes
    boundary = shapes["data.boundary/boundary"].points[0][0]
    assert np.interp(boundary, *shapes["data.curve/curve"].points.T) == approx(0.5, abs=1e-3)


def test_each_halving_adds_the_same_loss_and_the_logarithm_joins_them():
    shapes = beat_ends("logistic")["entropy"].shapes
    z, losses = np.transpose([s.at for name, s in shapes.items() if name.startswith("cost.stairs/p")])
    assert chance(z) == approx(0.5 ** np.arange(1, 6))
    assert np.diff(losses) == approx(np.log(2))
    assert shapes["cost.stairs/rise"].content.text == "+ ln 2"
    assert np.interp(z, *shapes["cost.curves/passed"].points.T) == approx(losses, abs=1e-3)


def test_training_starts_from_the_curve_that_was_set_by_hand():
    shapes = beat_ends("logistic")["mean"].shapes
    x, heights = shapes["data.curve/curve"].points.T
    b, w = Course(FAILED, PASSED, (4.8, 8), 1, 1).line(0)
    assert heights == approx(chance(b + w * x))
    assert shapes["cost.mean/mean"].points[0][1] == approx(cross_entropy(b + w * HOURS, Y))


def test_the_answer_and_the_boundary_are_those_of_the_best_fit():
    ends, ((b, w), scores) = beat_ends("logistic"), best_fit(HOURS[:, None], Y)
    shapes = ends["training"].shapes
    assert shapes["cost.mean/mean"].points[0][1] == approx(cross_entropy(scores, Y), abs=1e-3)
    x, gaps = np.transpose(
        [
            (s.points[0][0], s.points[1][1] - s.points[0][1])
            for name, s in shapes.items()
            if name.startswith("data.gaps/")
        ]
    )
    assert (gaps.mean(), (gaps * x).mean()) == approx((0, 0), abs=0.001)  # the pushes cancel
    assert shapes["data.boundary/boundary"].points[0][0] == approx(-b / w, abs=0.02)
    assert ends["moral"].values["chance"] == approx(chance(b + 9 * w), abs=0.002)


def test_the_curve_flattens_first_and_its_boundary_settles_before_its_steepness():
    course = Course(FAILED, PASSED, (4.8, 8), 0.2, 4000)
    b, w = course.run.points.T
    assert w[4] < w[0] / 3
    assert (np.diff(w[10:]) > 0).all()
    for run in course.races[0]:
        assert -run.points[-1, 0] / run.points[-1, 1] == approx(-b[-1] / w[-1], rel=0.05)
        assert run.points[-1, 1] > 1.3 * w[-1]


def test_a_fail_climbs_the_mirror_image():
    shapes = beat_ends("logistic")["mirror"].shapes
    z, losses = shapes["cost.curves/failed"].points.T
    assert losses == approx(-np.log(1 - chance(z)), abs=1e-6)
    assert shapes["cost.one/ball"].at == approx((-WRONG, -np.log(0.02)))
    assert shapes["data.one/student"].at[0] in FAILED


def race(lr, start, squared, steps=40):
    """The boundary at each step. The squared error has twice the rate."""
    design, parameters, path = np.column_stack([np.ones(20), HOURS]), np.array([-start, 1.0]), []
    for _ in range(steps + 1):
        path.append(-parameters[0] / parameters[1])
        p = chance(design @ parameters)
        parameters -= lr * ((p - Y) * (4 * p * (1 - p) if squared else 1)) @ design / 20
    return np.array(path)


def test_the_races_are_descent_on_each_loss():
    shapes = beat_ends("logistic")["race"].shapes
    for squared, name in enumerate(("entropy", "squared")):
        for index, start in enumerate((8, 14)):
            assert shapes[f"race.runs/{name}{index}"].points[:, 1] == approx(race(0.2, start, squared))


@pytest.mark.parametrize("lr", [0.1, 0.2, 0.3])
def test_other_near_starts_nearly_tie_and_other_far_ones_leave_the_squared_error_behind(lr):
    (b, w), _ = best_fit(HOURS[:, None], Y)

    def steps(start, squared):
        return np.flatnonzero(np.abs(race(lr, start, squared, 1000) + b / w) < 1)[0]

    for start in (3, 4, 6, 8):
        assert steps(start, True) == approx(steps(start, False), abs=3)
    for start in (14, 15, 17):
        assert steps(start, True) > 5 * steps(start, False)


def test_a_rate_that_spoils_the_story_is_not_told_it(lesson):
    assert not tells_its_story(lesson("logistic", ("lr=0.2,", "lr=40,")), "logistic")


def meanings(board, layer, text, t):
    if layer == "cost.stairs":
        labels = [s for s in board.shapes_of(layer) if s.name[0] == "p" and s.content.text == text]
        return {"hat(y)": chance(labels[0].at[0])} if labels else {}, {}
    if layer == "data.answer":
        b, w = board.read().line
        z = b + 9 * w
        return {"hat(y)": chance(z) if board.dials["squashed"] else z}, {}
    if layer == "data.carried":
        z = -2 if "-2" in text or "0.12" in text else 2
        return {"z": z, "hat(y)": round(chance(z), 2)}, {}
    if layer == "summary" and text.startswith("z ="):
        b, w = board.read().line
        return {"x": 3, "z": 3 * w + b}, {}
    if layer == "data.half":
        return {"z": 0, "hat(y)": chance(0)}, {}
    return {
        "w": 2,
        "x": 3,
        "b": -4.5,
        "z": 1.5,
        "hat(y)": chance(1.5),
        "sigma(z)": chance(1.5),
        "e": np.e,
    }, {}


def test_the_formulas_are_true(lesson):
    assert false_statements(lesson("logistic"), meanings) == []


def test_a_wrong_sigmoid_is_caught(lesson):
    assert false_statements(lesson("logistic", ("e^(-z)", "e^(z)")), meanings, first_only=True)
