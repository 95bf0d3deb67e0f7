"""What the regression lesson shows and says, against NumPy."""

import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story
from displayed_maths import false_statements
from pytest import approx

from gd_core.data import noisy_line
from gd_core.geometry import Box, Viewport, Window
from gd_scenes.pictures.regression import needs_bias, squares

DATA = noisy_line(6, b=3, w=2, noise=0.8, span=(-2.1, 2.7), seed=5)
X, Y, START = DATA.x, DATA.y, np.array([1.5, 1])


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
    assert said["partial"]["slope"] == said["strips"]["slope"] == approx(by_b)
    assert said["other_slice"]["slope"] == approx(by_w)
    assert said["down"]["after"] == approx(loss(*START - 0.15 * gradient(*START)))


def test_no_line_through_the_origin_fits():
    assert min(loss(0, w) for w in np.linspace(-10, 10, 401)) > 10 * loss(*np.polyfit(X, Y, 1)[::-1])
    assert needs_bias(DATA)
    assert not needs_bias(noisy_line(6, b=0, w=2, noise=0.8, span=(-2.1, 2.7), seed=5))


def test_every_line_on_the_ring_has_the_same_loss():
    ring = shapes("contour")["plot.ring/ring"].points
    assert [loss(*line) for line in ring] == approx([loss(*START)] * len(ring))
    assert np.ptp(ring, axis=0).min() > 3


@pytest.mark.parametrize(("axis", "beat"), [(0, "partial"), (1, "other_slice")])
def test_a_slice_holds_the_other_parameter_still(axis, beat):
    frame = shapes(beat)
    values, losses = frame[f"slice{axis}.curve/curve"].points.T
    assert losses == approx([loss(1.5, value) if axis else loss(value, 1) for value in values])
    assert frame[f"slice{axis}.tangent/tangent"].slope == approx(gradient(*START)[axis])


def test_the_gradient_and_the_step_are_drawn_to_one_scale():
    frame = shapes("predict")
    assert frame["plot.gradient/gradient"].end - START == approx(gradient(*START))
    assert frame["plot.reversed/step"].end - START == approx(-0.15 * gradient(*START))


def test_the_right_angle_lies_along_the_contour():
    square = shapes("gradient")["plot.angle/square"]
    up, _, along = square.points - START
    assert up / np.hypot(*up) == approx(gradient(*START) / np.hypot(*gradient(*START)))
    assert loss(*START + 1e-4 * along) == approx(loss(*START), abs=1e-7)


def test_squares_are_square_on_the_page_and_their_mean_area_is_the_loss():
    view = Viewport(Box(0, 0, 700, 500), Window(-2, 3, -4, 9))
    drawn = squares(np.column_stack([X, Y]), (1.0, 0.5), view)
    sides = np.array([np.ptp(view.to_page(square), axis=0) for square in drawn])
    assert sides[:, 0] == approx(sides[:, 1])
    assert sides.prod(axis=1).mean() / view.scale[1] ** 2 == approx(loss(1, 0.5))


def test_it_ends_on_the_best_line():
    assert shapes("closing")["plot.ball0/ball"].at == approx(np.polyfit(X, Y, 1)[::-1], abs=0.02)


@pytest.mark.parametrize("edit", [("lr=0.15", "lr=0.7"), ("start=(1.5, 1)", "start=(4.5, 1)")])
def test_other_numbers_get_no_false_story(lesson, edit):
    assert not tells_its_story(lesson("regression", edit), "regression")


def meanings(board, layer, text, t):
    (b, w), slopes = START, gradient(*START)
    known = {"b": b, "w": w, "x": 2, "x_i": X, "y_i": Y, "n": len(X), "L": loss(b, w), "eta": 0.15}
    known |= {"hat(y)": 2 * w + b * ("+ b" in text), "hat(y)_i": w * X + b, "nabla L": slopes}
    for symbol, slope in zip("bw", slopes, strict=True):
        known |= {f"(partial L) / (partial {symbol})": slope, f"partial L slash partial {symbol}": slope}
    return known, dict(zip("bw", board.run.points[1], strict=True))


def test_every_formula_is_true(lesson):
    assert false_statements(lesson("regression"), meanings) == []


def test_a_derivative_without_its_mean_is_caught(lesson):
    scene = lesson("regression", ("display(1/n sum_i) 2 {ERROR} thin", "display(sum_i) 2 {ERROR} thin"))
    [(text, _)] = false_statements(scene, meanings)
    assert "partial w" in text
