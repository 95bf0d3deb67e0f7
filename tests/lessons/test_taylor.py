"""What the taylor lesson shows and says. On θ₁² + 4θ₂² from (−2, 1), a step leads to 8 − 80η + 272η²."""

import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story
from displayed_maths import false_statements
from pytest import approx

START, GRADIENT = np.array([-2, 1]), np.array([-4, 8])


def loss(one, two):
    return one**2 + 4 * two**2


def end(beat):
    return beat_ends("taylor")[beat]


@pytest.mark.parametrize(
    ("beat", "values"),
    [
        ("slope", {"s": 8, "u": -4}),
        ("miss", {"far": 4, "near": 1}),
        ("both", {"v": 8}),
        ("promise", {"lr": 0.05, "promise": 4, "true": 4.68}),
        ("double", {"radius": 0.05 * 80**0.5, "doubled": 0.1 * 80**0.5, "miss": 0.68, "larger": 2.72}),
        ("broken", {"best": 40 / 272, "even": 80 / 272, "lr": 0.35, "promise": -20, "true": 13.32}),
    ],
)
def test_the_numbers_that_are_said(beat, values):
    assert end(beat).values == approx(values)


def test_the_misses_that_are_drawn():
    shapes = end("miss").shapes
    assert np.array(shapes["slice0.first_miss/miss"].points) == approx(np.array([(0, 4), (0, 0)]))
    assert np.array(shapes["slice0.miss/miss"].points) == approx(np.array([(-1, 5), (-1, 4)]))


@pytest.mark.parametrize(("beat", "least", "most"), [("circle", 0.3, 0.5), ("zoom", 0, 0.05)])
def test_the_prediction_is_rough_on_the_large_circle_and_close_on_the_small_one(beat, least, most):
    shapes = end(beat).shapes
    (degrees, true), (_, predicted) = (shapes[f"rim.waves/{name}"].points.T for name in ("true", "predicted"))
    radius, angles = shapes["plot.circle/circle"].radius, np.radians(degrees)
    moves = radius * np.exp(1j * (angles + np.arctan2(8, -4)))
    assert true == approx(loss(-2 + moves.real, 1 + moves.imag))
    assert predicted == approx(8 + radius * 80**0.5 * np.cos(angles))
    assert least < (true - predicted).max() / (radius * 80**0.5) < most


def test_the_best_direction_is_against_the_gradient_only_on_a_small_circle():
    def lowest(beat):
        degrees, true = end(beat).shapes["rim.waves/true"].points.T
        return degrees[true.argmin()]

    assert lowest("zoom") == approx(180)
    assert lowest("circle") > 190


def test_the_shadow_times_the_gradients_length_is_the_predicted_change():
    shapes = end("shadow").shapes
    length = np.hypot(*np.subtract(*shapes["plot.shadow/shadow"].points))
    assert -length * 80**0.5 == approx(GRADIENT @ (shapes["plot.probe/probe"].at - START))


@pytest.mark.parametrize(
    ("beat", "lr"), [("opposite", 0.01), ("rule", 0.05), ("double", 0.1), ("broken", 0.35)]
)
def test_the_step_ends_on_a_round_circle(beat, lr):
    _, shapes, view = end(beat)
    assert shapes["plot.probe/probe"].at == approx(START - lr * GRADIENT)
    assert shapes["plot.circle/circle"].radius == approx(lr * 80**0.5)
    assert view.scale[0] == approx(view.scale[1])


@pytest.mark.parametrize(
    ("beat", "step"),
    [("opposite", "plot.probe/reach"), ("rule", "plot.probe/reach"), ("moral", "plot.step/step")],
)
def test_the_gradient_is_drawn_longer_than_the_step_and_marked_as_cut(beat, step):
    shapes = end(beat).shapes
    drawn, stride = shapes["plot.gradient/gradient"].end - START, shapes[step].end - START
    assert drawn / np.hypot(*drawn) == approx(GRADIENT / 80**0.5)
    assert np.hypot(*drawn) > 1.5 * np.hypot(*stride)
    assert "plot.gradient/break" in shapes


@pytest.mark.parametrize(
    "edit", [("lr=0.05", "lr=0.2"), ("4θ₂²", "4θ₂⁴"), ("start=(-2, 1)", "start=(-2, 0)")]
)
def test_other_numbers_get_no_false_story(lesson, edit):
    assert not tells_its_story(lesson("taylor", edit, ("steps=20", "steps=2")), "taylor")


def meanings(board, layer, text, t):
    # The series is exact for any move, and the approximations for a tiny one.
    one = 0.3 if "L''" in text else 1e-3
    move = -0.05 * GRADIENT if "eta thin" in text else np.array([one, 0.7 * one * ("theta_2" in text)])
    known = {"s": 8, "u": -4, "v": 8, "L''": 2, "dots.c": 0, "eta": 0.05, "theta_1": -2, "theta_2": 1}
    known |= {"partial L slash partial theta_1": -4, "partial L slash partial theta_2": 8}
    return known | {"Delta theta_1": move[0], "Delta theta_2": move[1], "L": loss(*START + move)}, {}


def test_every_formula_is_true(lesson):
    assert false_statements(lesson("taylor"), meanings) == []


def test_a_series_without_its_half_is_caught(lesson):
    [(text, _)] = false_statements(lesson("taylor", ("1/2 L''", "L''")), meanings)
    assert "L''" in text
