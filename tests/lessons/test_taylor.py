"""What the taylor lesson shows and says. On θ₁² + 4θ₂² + 2 at (−2, 1), the gradient is (−4, 8)."""

import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story
from displayed_maths import false_statements
from pytest import approx

from gd_core import descend
from gd_core.frames.text import Phrase
from gd_core.geometry import Window
from gd_scenes.pictures.taylor import Expansion, on_ramp

START, GRADIENT = np.array([-2, 1]), np.array([-4, 8])


def loss(one, two):
    return one**2 + 4 * two**2 + 2


def end(beat):
    return beat_ends("taylor")[beat]


@pytest.mark.parametrize(
    ("beat", "values"),
    [
        ("slope", {"u": -4, "move": 0.1, "fall": 0.4}),
        ("both", {"v": 8, "move": 0.075, "fall": 0.6}),
        ("swap", {"across": 8, "up": 4}),
        ("away", {"angle": round(np.degrees(np.arctan(2) - np.arctan(0.5)))}),
    ],
)
def test_the_numbers_that_are_said(beat, values):
    assert end(beat).values == approx(values)


def test_the_contours_are_labelled_with_their_losses():
    for beat in ("question", "zoom", "rule", "away"):
        labels = [shape for name, shape in end(beat).shapes.items() if name.startswith("plot.levels/")]
        assert len(labels) > 2
        assert [loss(*label.at) for label in labels] == approx([s.content.value for s in labels], abs=0.01)


def test_the_ramps_contours_are_straight_and_one_fall_apart():
    ends = end("shadow").shapes["plot.flat/contours"].points
    changes = (ends[np.isfinite(ends[:, 0])] - START) @ GRADIENT
    assert changes == approx(np.repeat(0.2 * np.arange(-14, 15), 2))


def test_the_ramp_is_curved_from_afar_and_nearly_flat_close_up():
    taylor, bends = Expansion(descend("θ₁² + 4θ₂²", START, 0.05, 1)), []
    for half in (2.6, 0.13):
        window = Window.centred(tuple(START), 2 * half, 2 * half)
        near, middle, far = on_ramp(taylor, window, START + np.outer((-1, 0, 1), (0, half)))
        bends.append(np.hypot(*(middle - (near + far) / 2)) / np.hypot(*(far - near)))
    assert bends[1] < 0.02 < 0.2 < bends[0]


@pytest.mark.parametrize(("beat", "up"), [("add", -0.075), ("level", 0.05)])
def test_each_stair_changes_the_loss_by_a_slope_times_a_move(beat, up):
    shapes, changes = end(beat).shapes, GRADIENT * (0.1, up)
    assert shapes["plot.legs/part1"].end - START == approx((0.1, up))
    assert [dict(shapes[f"ramp.stairs/change{n}"].content.values)["change"] for n in "01"] == approx(changes)
    first, second = (np.subtract(*shapes[f"ramp.stairs/drop{n}"].points) for n in "01")
    assert (first[0], second[0]) == approx((0, 0), abs=1e-6)
    assert second[1] / first[1] == approx(changes[1] / changes[0], rel=0.06)


def test_the_two_changes_add_up_to_nearly_the_true_loss():
    shown = dict(end("add").shapes["losses/end"].content.values)
    assert shown == approx({"new": 9, "true": loss(-1.9, 0.925)}, abs=0.005)


def test_a_quarter_turn_takes_the_move_along_the_contour_to_the_gradient():
    shapes = end("quarter").shapes
    assert shapes["plot.level/ball whole"].end - START == approx((0.1, 0.05))
    assert shapes["plot.level/turned ball whole"].end - START == approx(GRADIENT / 80)
    assert shapes["plot.parts/side u"].points[1] - START == approx(GRADIENT / 80)


def test_the_first_circles_step_gets_nearly_all_of_the_best_fall():
    ends = complex(*START) + 0.05 * 80**0.5 * np.exp(1j * np.linspace(0, 2 * np.pi, 7201))
    share = (10 - loss(-1.8, 0.6)) / (10 - loss(ends.real, ends.imag).min())
    assert end("check").values == {"share": round(100 * share)}
    assert (
        end("check").shapes["plot.circle/circle"].radius
        == end("question").shapes["plot.circle/circle"].radius
    )


@pytest.mark.parametrize(("beat", "lr"), [("check", 0.05), ("away", 0.25)])
def test_the_bars_are_the_true_and_the_best_fall(beat, lr):
    ends = complex(*START) + lr * 80**0.5 * np.exp(1j * np.linspace(0, 2 * np.pi, 7201))
    falls = 10 - loss(*START - lr * GRADIENT), 10 - loss(ends.real, ends.imag).min()
    shapes = end(beat).shapes
    widths = [np.ptp(shapes[f"bars.{name}/bar"].points[:, 0]) for name in ("against", "best")]
    assert widths / widths[0] * shapes["bars.against/against is"].content.value == approx(falls, abs=1e-3)
    assert 10 - loss(*shapes["plot.lowest/lowest"].at) == approx(falls[1], abs=1e-3)


@pytest.mark.parametrize("start", [(-2, 1), (-3, 0.5), (1, 1), (2, -1.5)])
def test_from_other_starts_too_the_best_direction_nears_the_gradients_as_the_circle_shrinks(start):
    ways, downhill = np.exp(1j * np.linspace(-np.pi, np.pi, 7201)), -complex(2 * start[0], 8 * start[1])
    ends = complex(*start) + np.outer((0.01, 0.1, 1), ways)
    off = np.degrees(np.abs(np.angle(ways[loss(ends.real, ends.imag).argmin(axis=1)] / downhill)))
    assert off[0] < 0.3 < off[1] < 3 < off[2]


def test_the_contours_that_the_shadow_crosses_give_the_predicted_change():
    shapes = end("shadow").shapes
    length = np.hypot(*np.subtract(*shapes["plot.shadow/shadow"].points))
    assert -length * 80**0.5 == approx(GRADIENT @ (shapes["plot.probe/probe"].at - START))
    assert shapes["fall/fallpart1"].content.value == approx(length * 80**0.5)
    assert shapes["fall/reachpart1"].content.value == approx(3)
    assert shapes["fall/steeppart1"].content.value == approx(0.2)


@pytest.mark.parametrize(("beat", "lr"), [("opposite", 0.125 / 80**0.5), ("rule", 0.05), ("away", 0.25)])
def test_the_step_ends_on_a_round_circle(beat, lr):
    _, shapes, view = end(beat)
    assert shapes["plot.probe/probe"].at == approx(START - lr * GRADIENT)
    assert shapes["plot.circle/circle"].radius == approx(lr * 80**0.5)
    assert view.scale[0] == approx(view.scale[1])


def test_the_gradient_is_drawn_longer_than_the_step_and_marked_as_a_direction():
    shapes = end("opposite").shapes
    drawn, stride = shapes["plot.gradient/gradient"].end - START, shapes["plot.probe/reach"].end - START
    assert drawn / np.hypot(*drawn) == approx(GRADIENT / 80**0.5)
    assert np.hypot(*drawn) > 1.2 * np.hypot(*stride)
    assert shapes["plot.gradient/name"].content == Phrase("taylor.uphill")


@pytest.mark.parametrize(
    "edit", [("lr=0.05", "lr=0.3"), ("4θ₂²", "4θ₂⁴"), ("start=(-2, 1)", "start=(-2, 0)")]
)
def test_other_numbers_get_no_false_story(lesson, edit):
    assert not tells_its_story(lesson("taylor", edit), "taylor")


def meanings(board, layer, text, t):
    # The approximation holds for a tiny move.
    move = np.array(
        (1e-3, 7e-4) if "approx" in text else -0.05 * GRADIENT if "eta thin" in text else (0.1, -0.075)
    )
    known = {
        "{now}": 10,
        "u": -4,
        "v": 8,
        "eta": 0.05,
        "nabla L": GRADIENT,
        "L": loss(*START + move),
        "times": 1,
    }
    known |= {"partial L slash partial theta_1": -4, "partial L slash partial theta_2": 8}
    known |= {"theta_1": -2, "theta_2": 1}
    return known | {"Delta theta_1": move[0], "Delta theta_2": move[1]}, {}


def test_every_formula_is_true(lesson):
    assert false_statements(lesson("taylor"), meanings) == []


def test_a_step_along_the_gradient_is_caught(lesson):
    [(text, _)] = false_statements(lesson("taylor", ("= -eta", "= eta")), meanings)
    assert "eta thin" in text
