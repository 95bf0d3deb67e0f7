"""What `network` says, against the boundaries that it draws, and its moral for other moons and starts."""

from dataclasses import replace

import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story
from displayed_maths import false_statements
from pytest import approx
from typst_reader import FUNCTIONS

from gd_core import descend
from gd_core.models import model_loss
from gd_core.models.examples import two_moons

MOONS = two_moons(120, seed=0)


def trained(moons, seed, lr=0.05):
    loss = model_loss(moons, hidden=(5,))
    return descend(loss, loss.network.start(seed), lr, 300, optimizer="adam")


def scores(parameters, x, moons=MOONS):
    biases, weights, bias, votes = np.split(parameters, [5, 15, 16])
    standardised = (x - moons.x.mean(axis=0)) / moons.x.std(axis=0)
    return np.tanh(standardised @ weights.reshape(5, 2).T + biases) @ votes + bias


def cross_entropy(parameters):
    return np.mean(np.log1p(np.exp((1 - 2 * MOONS.y) * scores(parameters, MOONS.x))))


def line(beat, name="map.boundary/prediction"):
    points = beat_ends("network")[beat].shapes[name].points
    return points[np.isfinite(points[:, 0])]


def bend(points):
    """How far they stray from the nearest straight line."""
    centred = points - points.mean(axis=0)
    return np.abs(centred @ np.linalg.svd(centred).Vh[1]).max()


def wrong_side(beat):
    """Triangles belong under the boundary, and circles over it."""
    points = line(beat)
    return np.sum((MOONS.x[:, 1] < np.interp(MOONS.x[:, 0], *points[points[:, 0].argsort()].T)) != MOONS.y)


def test_no_straight_line_separates_the_moons():
    for seed in range(6):
        moons, angles = two_moons(120, seed=seed), np.radians(np.arange(360))
        along = moons.x @ np.array([np.cos(angles), np.sin(angles)])
        assert (along[moons.y == 0].max(axis=0) > along[moons.y == 1].min(axis=0)).all()


def test_the_counts_are_those_of_the_drawn_boundaries():
    for beat in ("straight", "bend"):
        end = beat_ends("network")[beat]
        assert end.values["wrong"] == sum("wrong/ring" in name for name in end.shapes) == wrong_side(beat)
    assert beat_ends("network")["random"].values == {"units": 5, "size": 5 * 3 + 6}


def test_units_have_straight_lines_and_only_tanh_bends_the_boundary():
    assert all(bend(line("bend", f"map.lines/line{unit}")) < 0.01 for unit in range(5))
    assert max(bend(line("straight")), bend(line("tanh"))) < 0.01
    assert min(bend(line("corner")), bend(line("third"))) > 0.3
    assert wrong_side("third") <= 3


def test_the_drawn_network_and_its_shadow_are_the_runs():
    run, said = trained(MOONS, 0), beat_ends("network")["shadow"].values
    assert scores(run.points[-1], line("bend")) == approx(0, abs=0.15)
    directions = np.linalg.svd(run.points - run.points.mean(axis=0), full_matrices=False).Vh[:2]
    shadow = run.points[-1] + (run.points[0] - run.points[-1]) @ directions.T @ directions
    assert (said["real"], said["under"]) == approx((cross_entropy(run.points[0]), cross_entropy(shadow)))
    assert scores(shadow, line("shadow", "map.shadow/prediction")) == approx(0, abs=0.05)


@pytest.mark.parametrize("lr", [0.04, 0.1])
def test_descent_separates_other_moons_from_other_starts(lr):
    for seed in range(1, 11):
        moons = two_moons(120, seed=seed)
        assert np.sum((scores(trained(moons, seed, lr).points[-1], moons.x, moons) > 0) != moons.y) <= 1


def test_a_run_too_short_to_bend_is_not_told_the_story(lesson):
    assert not tells_its_story(lesson("network", ("steps=300", "steps=20")), "network")


def meanings(board, layer, text, t):
    """The first unit, at one point."""
    weights, x = board.read().weights, np.array([0.3, -0.4])
    (b, first, second), h = weights.hidden[0], replace(weights, linear=layer == "bare")
    symbols = {"w_1": first, "w_2": second, "b": b, "x_1": x[0], "x_2": x[1]}
    return symbols | {"h": h.unit(0, x)}, {}


def test_the_formulas_are_those_of_the_drawn_unit(lesson, monkeypatch):
    monkeypatch.setitem(FUNCTIONS, "tanh", np.tanh)
    assert false_statements(lesson("network"), meanings) == []
    assert false_statements(lesson("network", ("w_2 x_2 + b", "w_2 x_2 - b")), meanings)
