"""What the lesson on two minima claims, held to the roots of its polynomials and to a descent of its own."""

import numpy as np
import pytest
from numpy.polynomial import Polynomial
from pytest import approx

from gd_video.scene import storyboard

LEVEL = Polynomial.fromroots([-2, -1, 1, 2])
TILTED = LEVEL + Polynomial([0, 1])
BOWL = Polynomial([-3, 1, 0.5, 0, 0.2])
LEFT, HILL, RIGHT = np.sort(TILTED.deriv().roots())
STARTS = np.linspace(-2.5, 2.4, 40)


def end_of(f, x, lr, steps):
    slope = f.deriv()
    for _ in range(steps):
        x = x - lr * slope(x)
    return x


def ends_in(board, layer):
    return np.array([shape.at[0] for shape in board.shapes_of(layer) if shape.name == "ball"])


def test_each_number_that_is_said_or_drawn(lesson):
    scene = storyboard(lesson("two_minima"))
    said = {beat.key.removeprefix("two_minima."): beat.values for beat in scene.beats}
    assert said["level"] == approx({"low": -2.25, "high": -2.25})
    path = np.array([end_of(LEVEL, -3.0, said["bold"]["lr"], steps) for steps in range(6)])
    assert np.sign(path).tolist() == [-1, 1, -1, -1, -1, -1]
    assert said["back"]["step"] == np.argmax(np.abs(path + 2.5**0.5) < 0.01)
    assert said["unequal"] == approx({"low": TILTED(LEFT), "high": TILTED(RIGHT)})
    assert said["basins"]["hill"] == approx(HILL, abs=1e-6)

    convex, tilted = scene.boards[-1], list(scene._runs)[2]
    assert ends_in(tilted, "plot.row") == approx([RIGHT] * said["restarts"]["count"])
    assert ends_in(convex, "other.row") == approx([LEFT] * 8 + [RIGHT] * 7)
    counts = [dict(shape.content.values)["count"] for shape in tilted.shapes_of("plot.coloured")[-2:]]
    assert counts == [8, 7]
    assert BOWL.deriv()(ends_in(convex, "plot.row")) == approx(np.zeros(said["row"]["count"]), abs=0.01)

    def chord_says(board, left, right):
        board.turn(chord_from=left, chord_to=right)
        return board.shapes_of("plot.chord")[-1].content.text.removeprefix("two_minima.chord_")

    assert (chord_says(tilted, -2.2, -1.2), chord_says(tilted, LEFT, RIGHT)) == ("above", "below")
    assert {chord_says(convex, a, b) for a in STARTS[:20:4] for b in STARTS[20::4]} == {"above"}


@pytest.mark.parametrize("lr", [0.002, 0.005, 0.02])
def test_at_small_rates_the_start_matters_only_on_the_curve_that_is_not_convex(lr):
    assert end_of(TILTED, STARTS, lr, 5000) == approx(np.where(STARTS < HILL, LEFT, RIGHT))
    assert np.ptp(end_of(BOWL, STARTS, lr, 5000)) < 1e-4


def test_the_moral_needs_its_small_rate():
    assert (np.sign(end_of(TILTED, STARTS, 0.085, 200) - HILL) != np.sign(STARTS - HILL)).any()


@pytest.mark.parametrize("edit", [("lr=0.075", "lr=0.01"), ('" + x"', '" - x"'), ("+ 0.5x^2", "- 0.5x^2")])
def test_numbers_that_do_not_fit_the_story_get_none_of_its_claims(lesson, edit):
    scene = storyboard(lesson("two_minima", edit))
    assert not [beat for beat in scene.beats if beat.key.startswith("two_minima")]
