"""What the regression lesson shows and says, against NumPy."""

import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story
from displayed_maths import false_statements
from pytest import approx

from gd_core.data import Dataset
from gd_core.geometry import Box, Viewport, Window
from gd_scenes.pictures.regression import needs_bias, squares

X, Y, START = np.array([-2.0, -1, 1, 2, 3]), np.array([0.0, 3, 7, 8, 11]), np.array([3, 1])


def loss(b, w):
    return np.mean((w * X + b - Y) ** 2)


def gradient(b, w):
    """Central differences, which are exact on a parabola."""
    return np.array([loss(b + 1, w) - loss(b - 1, w), loss(b, w + 1) - loss(b, w - 1)]) / 2


def shapes(beat):
    return beat_ends("regression")[beat].shapes


def test_the_numbers_that_are_said():
    said = {key: end.values for key, end in beat_ends("regression").items()}
    by_b, by_w = gradient(*START)
    assert said["mean"]["loss"] == said["contour"]["loss"] == approx(loss(*START))
    assert said["partial"]["slope"] == approx(by_b)
    assert said["other_slice"]["slope"] == approx(by_w)
    assert said["lifting"] == said["tilting"] == {"move": 0.8}
    assert said["steps"] == approx({"lr": 0.1, "lift": -0.1 * by_b, "tilt": -0.1 * by_w})
    assert said["fell"]["after"] == approx(loss(*START - 0.1 * gradient(*START)))


def test_no_line_through_the_origin_fits():
    assert min(loss(0, w) for w in np.linspace(-10, 10, 401)) > 10 * loss(*np.polyfit(X, Y, 1)[::-1])
    assert needs_bias(Dataset(X, Y))
    assert not needs_bias(Dataset(X, Y - 4.5))


def test_every_line_on_the_ring_has_the_same_loss():
    ring = shapes("contour")["plot.ring/ring"].points
    assert [loss(*line) for line in ring] == approx([loss(*START)] * len(ring))
    assert np.ptp(ring, axis=0).min() > 3


@pytest.mark.parametrize(("axis", "beat"), [(0, "partial"), (1, "other_slice")])
def test_a_slice_holds_the_other_parameter_still(axis, beat):
    frame = shapes(beat)
    values, losses = frame[f"slice{axis}.curve/curve"].points.T
    assert losses == approx([loss(3, value) if axis else loss(value, 1) for value in values])
    assert frame[f"slice{axis}.tangent/tangent"].slope == approx(gradient(*START)[axis])


@pytest.mark.parametrize(("axis", "beat"), [(0, "lifting"), (1, "tilting")])
def test_a_move_along_a_slice_shrinks_most_squares(axis, beat):
    line = shapes(beat)[f"slice{axis}.ball/ball"].at
    moved = START + 0.8 * np.eye(2)[axis]
    assert line == approx((moved[axis], loss(*moved)))
    assert np.sum(abs(moved[0] + moved[1] * X - Y) < abs(3 + X - Y)) >= 4
    assert loss(3, 1.8) < loss(3.8, 1) < loss(*START)


def test_raising_the_weight_shrinks_the_biggest_squares_most():
    before, after = ((3 + w * X - Y) ** 2 for w in (1, 1.8))
    assert (before - after).argmax() == before.argmax()
    assert set(np.argsort(before - after)[-3:]) == set(np.argsort(before)[-3:])


@pytest.mark.parametrize("axis", [0, 1])
def test_a_tiny_nudge_estimates_the_slope(axis):
    said = dict(shapes("nudge")[f"sums.sum{axis}/sum"].content.values)
    assert said["change"] == approx(loss(*START + 0.01 * np.eye(2)[axis]) - loss(*START), abs=5e-5)
    assert said["g"] == approx(said["change"] / 0.01)
    assert said["g"] == approx(gradient(*START)[axis], rel=0.005)


@pytest.mark.parametrize("beat", ["joined", "closing"])
def test_the_first_contour_keeps_its_label_on_the_close_maps(beat):
    assert loss(*shapes(beat)["plot.levels/level 9"].at) == approx(9, rel=0.01)


def test_the_bowl_is_as_high_as_the_loss():
    frame = shapes("bowl")
    floor = np.mean(frame["bowl.frame/floor"].points[:4], axis=0)
    rim = frame["bowl.sheet/contour"].points[:-1].mean(axis=0)
    (x, y), (left, near), (right, front) = frame["bowl.ball/ball"].at, *frame["bowl.frame/floor"].points[:2]
    assert rim[0] == approx(floor[0])
    # The rim is the contour at 15. The ball, at 9, stands over a place in the floor's near half.
    foot = y + (floor[1] - rim[1]) * 9 / 15
    assert 0 < near + (front - near) * (x - left) / (right - left) - foot < front - floor[1]


@pytest.mark.parametrize(
    ("beat", "layer", "times"),
    [("gradient", "gradient", 0.1), ("joined", "step", -0.1)],
)
def test_each_arrow_is_at_its_stated_scale_and_in_view(beat, layer, times):
    _, frame, view = beat_ends("regression")[beat]
    tip = np.array(frame[f"plot.{layer}/whole"].end)
    assert tip - START == approx(times * gradient(*START))
    assert view.window.holds(tip)
    assert (loss(*tip) > loss(*START)) == (times > 0)


def test_squares_are_square_on_the_page_and_their_mean_area_is_the_loss():
    view = Viewport(Box(0, 0, 700, 500), Window(-2, 3, -4, 9))
    drawn = squares(np.column_stack([X, Y]), (1.0, 0.5), view)
    sides = np.array([np.ptp(view.to_page(square), axis=0) for square in drawn])
    assert sides[:, 0] == approx(sides[:, 1])
    assert sides.prod(axis=1).mean() / view.scale[1] ** 2 == approx(loss(1, 0.5))


def test_it_ends_on_the_best_line():
    assert shapes("closing")["plot.ball0/ball"].at == approx(np.polyfit(X, Y, 1)[::-1], abs=0.02)


@pytest.mark.parametrize("edit", [("lr=0.1", "lr=0.7"), ("start=(3, 1)", "start=(6, 1)")])
def test_other_numbers_get_no_false_story(lesson, edit):
    assert not tells_its_story(lesson("regression", edit), "regression")


def meanings(board, layer, text, t):
    (b, w), slopes = START, gradient(*START)
    known = {"b": b, "w": w, "x": 2, "L": loss(b, w), "eta": 0.1, "times": 1, "med": 1, "{which}": 1}
    known |= {"hat(y)": 2 * w + b * ("+ b" in text), "nabla L": slopes}
    for symbol, slope in zip("bw", slopes, strict=True):
        known |= {f"(partial L) / (partial {symbol})": slope, f"partial L slash partial {symbol}": slope}
    return known, dict(zip("bw", board.run.points[1], strict=True))


def test_every_formula_is_true(lesson):
    assert false_statements(lesson("regression"), meanings) == []


def test_a_rule_with_the_wrong_slope_is_caught(lesson):
    scene = lesson("regression", ("slash partial w)", "slash partial b)"))
    [(text, _)] = false_statements(scene, meanings)
    assert text.startswith("ball(w)")
