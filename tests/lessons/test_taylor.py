"""What the taylor lesson shows and says. On θ₁² + 4θ₂² at (−2, 1), the gradient is (−4, 8)."""

import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story
from displayed_maths import false_statements
from pytest import approx

START, GRADIENT = np.array([-2, 1]), np.array([-4, 8])


def loss(one, two):
    return one**2 + 4 * two**2


def degrees_off(lr):
    turns = np.linspace(-np.pi, np.pi, 7201)
    ends = complex(*START) - lr * complex(*GRADIENT) * np.exp(1j * turns)
    return round(abs(np.degrees(turns[loss(ends.real, ends.imag).argmin()])))


def end(beat):
    return beat_ends("taylor")[beat]


@pytest.mark.parametrize(
    ("beat", "values"),
    [
        ("plane", {"s": 8}),
        ("slope", {"u": -4}),
        ("both", {"v": 8}),
        ("shadow", {"length": 80**0.5}),
        ("add", {"predicted": 7.32, "true": loss(-1.93, 0.95)}),
        ("away", {"angle": round(np.degrees(np.arctan(2) - np.arctan(0.5))), "opening": degrees_off(0.1)}),
    ],
)
def test_the_numbers_that_are_said(beat, values):
    assert end(beat).values == approx(values)


def test_the_contours_are_at_equal_steps_of_loss():
    for beat, step in (("question", 4), ("zoom", 0.4)):
        labels = [shape for name, shape in end(beat).shapes.items() if name.startswith("plot.levels/")]
        assert len(labels) > 3
        assert [loss(*label.at) for label in labels] == approx([s.content.value for s in labels], abs=0.01)
        assert np.diff([label.content.value for label in labels]) == approx(step)


def test_each_fall_is_as_deep_as_its_change():
    shapes = end("both").shapes
    assert [shapes[f"plane.moves/change{axis}"].content.value for axis in "01"] == approx([-0.28, -0.4])
    falls, moves = ([shapes[f"plane.moves/{name}{axis}"] for axis in "01"] for name in ("fall", "move"))
    depths = [(f.end[1] - f.start[1]) - (m.end[1] - m.start[1]) for f, m in zip(falls, moves, strict=True)]
    assert depths[0] > 0
    assert depths[0] / depths[1] == approx(0.28 / 0.4)


def test_a_quarter_turn_of_the_gradient_runs_along_the_contour():
    shapes = end("quarter").shapes
    assert shapes["plot.parts/whole"].end - START == approx(GRADIENT / 100)
    assert shapes["plot.quarter/whole"].end - START == approx((0.08, 0.04))
    assert [shapes[f"plot.quarter/size{axis}"].content.value for axis in "01"] == approx([8, 4])
    assert end("level").shapes["plot.across/whole"].end - START == approx((0.08, 0.04))


@pytest.mark.parametrize(("beat", "miss", "lowest"), [("check", 0.05, 180), ("away", 1, 217)])
def test_the_true_loss_agrees_only_on_the_small_circle(beat, miss, lowest):
    shapes = end(beat).shapes
    (degrees, true), (_, predicted) = (shapes[f"rim.{name}/wave"].points.T for name in ("true", "predicted"))
    radius, angles = shapes["plot.circle/circle"].radius, np.radians(degrees)
    moves = radius * np.exp(1j * (angles + np.arctan2(8, -4)))
    assert true == approx(loss(-2 + moves.real, 1 + moves.imag))
    assert predicted == approx(8 + radius * 80**0.5 * np.cos(angles))
    assert (true - predicted).max() / (radius * 80**0.5) == approx(miss, rel=0.25)
    assert shapes["rim.lowest/lowest"].at[0] == approx(lowest, abs=2)


@pytest.mark.parametrize("start", [(-2, 1), (-3, 0.5), (1, 1), (2, -1.5)])
def test_from_other_starts_too_the_best_direction_nears_the_gradients_as_the_circle_shrinks(start):
    ways, downhill = np.exp(1j * np.linspace(-np.pi, np.pi, 7201)), -complex(2 * start[0], 8 * start[1])
    ends = complex(*start) + np.outer((0.01, 0.1, 1), ways)
    off = np.degrees(np.abs(np.angle(ways[loss(ends.real, ends.imag).argmin(axis=1)] / downhill)))
    assert off[0] < 0.3 < off[1] < 3 < off[2]


def test_the_shadow_times_the_gradients_length_is_the_predicted_change():
    shapes = end("shadow").shapes
    length = np.hypot(*np.subtract(*shapes["plot.shadow/shadow"].points))
    assert -length * 80**0.5 == approx(GRADIENT @ (shapes["plot.probe/probe"].at - START))
    assert shapes["panel.number/part3"].content.value == approx(length)


@pytest.mark.parametrize(
    ("beat", "lr"), [("opposite", 0.01), ("rule", 0.005), ("larger", 0.25), ("away", 0.25)]
)
def test_the_step_ends_on_a_round_circle(beat, lr):
    _, shapes, view = end(beat)
    assert shapes["plot.probe/probe"].at == approx(START - lr * GRADIENT)
    assert shapes["plot.circle/circle"].radius == approx(lr * 80**0.5)
    assert view.scale[0] == approx(view.scale[1])


def test_the_gradient_is_drawn_longer_than_the_step_and_marked_as_cut():
    shapes = end("opposite").shapes
    drawn, stride = shapes["plot.gradient/gradient"].end - START, shapes["plot.probe/reach"].end - START
    assert drawn / np.hypot(*drawn) == approx(GRADIENT / 80**0.5)
    assert np.hypot(*drawn) > 1.3 * np.hypot(*stride)
    assert "plot.gradient/break" in shapes


@pytest.mark.parametrize(
    "edit", [("lr=0.05", "lr=0.3"), ("4θ₂²", "4θ₂⁴"), ("start=(-2, 1)", "start=(-2, 0)")]
)
def test_other_numbers_get_no_false_story(lesson, edit):
    assert not tells_its_story(lesson("taylor", edit), "taylor")


def meanings(board, layer, text, t):
    if layer == "plane":
        # The approximations hold for a tiny move.
        move = np.array([1e-3, 7e-4])
    else:
        move = -0.05 * GRADIENT if "eta thin" in text else np.array((0.08, 0.04))
    if layer in ("change0", "change1"):
        move = np.array((0.07, -0.05))
    known = {"s": 8, "u": -4, "v": 8, "eta": 0.05, "nabla L": GRADIENT, "L": loss(*START + move)}
    known |= {"times": 1, "theta_1": -2, "theta_2": 1}
    known |= {"(partial L) / (partial theta_1)": -4, "(partial L) / (partial theta_2)": 8}
    return known | {"Delta theta_1": move[0], "Delta theta_2": move[1]}, {}


def test_every_formula_is_true(lesson):
    assert false_statements(lesson("taylor"), meanings) == []


def test_a_step_along_the_gradient_is_caught(lesson):
    [(text, _)] = false_statements(lesson("taylor", ("= -eta", "= eta")), meanings)
    assert "eta thin" in text
