"""What `network` says, against the boundaries that it draws, and its moral for other moons and starts."""

import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story
from pytest import approx
from typst_reader import FUNCTIONS, value_of

from gd_core import descend
from gd_core.models import model_loss
from gd_core.models.examples import two_moons

MOONS = two_moons(120, seed=0)


def trained(moons, units, seed, lr=0.05, steps=300):
    loss = model_loss(moons, hidden=(units,))
    return descend(loss, loss.network.start(seed), lr, steps, optimizer="adam")


def scores(parameters, x, moons=MOONS):
    units = len(parameters) // 4
    biases, weights, bias, votes = np.split(parameters, [units, 3 * units, 3 * units + 1])
    standardised = (x - moons.x.mean(axis=0)) / moons.x.std(axis=0)
    return np.tanh(standardised @ weights.reshape(units, 2).T + biases) @ votes + bias


def missed(moons, units, seed, lr=0.05):
    return np.sum((scores(trained(moons, units, seed, lr).points[-1], moons.x, moons) > 0) != moons.y)


def shown(beat, prefix):
    shapes = beat_ends("network")[beat].shapes
    return [shape for name, shape in shapes.items() if name.startswith(prefix)]


def numbers(beat, prefix):
    return [shape.content.value for shape in shown(beat, prefix) if hasattr(shape.content, "value")]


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
    assert beat_ends("network")["random"].values == {"size": 3 * 3 + 4}


def test_units_have_straight_lines_and_only_tanh_bends_the_boundary():
    assert all(bend(line("bend", f"map.lines/line{unit}")) < 0.01 for unit in range(3))
    assert max(bend(line("straight")), bend(line("tanh"))) < 0.01
    assert min(bend(line("corner")), bend(line("third"))) > 0.3
    assert wrong_side("third") <= 3


@pytest.mark.parametrize(("beat", "units", "bias"), [("votes", 2, -1), ("third", 3, 0)])
def test_each_region_is_labelled_with_the_sum_of_its_votes(beat, units, bias):
    regions = set()
    for label in shown(beat, "map.sums/"):
        x, y = label.at
        votes = tuple(np.sign([3 * x - 2 * y + 3, -3 * x - 3 * y, 3 * x - 2 * y - 3][:units]))
        assert dict(label.content.values)["level"] == sum(votes) + bias
        regions.add(votes)
    assert len(regions) == 2 * units


def test_the_drawn_network_stalls_and_then_ends_as_a_vote_with_negative_weights():
    run = trained(MOONS, 3, 4)
    assert scores(run.points[-1], line("bend")) == approx(0, abs=0.15)
    assert bend(line("descend")) < 0.1
    assert run.losses[0] - run.losses[30] > 10 * (run.losses[30] - run.losses[100])
    votes = np.array(numbers("signs", "diagram.votes/vote"))
    assert votes == approx(run.points[-1, -3:])
    # No unit can outvote the other two, and the bias cannot overturn a majority.
    assert np.abs(votes).sum() - 2 * np.abs(votes).max() > abs(run.points[-1, -4])
    assert len(shown("signs", "diagram.against/frame")) == np.sum(votes < 0) > 0


def test_the_shadow_starts_at_the_runs_projection():
    points = trained(MOONS, 3, 4).points
    directions = np.linalg.svd(points - points.mean(axis=0), full_matrices=False).Vh[:2]
    start = beat_ends("network")["landscape"].shapes["land.start/start"].at
    assert np.abs(start) == approx(np.abs(directions @ (points[0] - points[-1])))


def test_the_small_maps_count_each_starts_mistakes():
    few, more = ([missed(MOONS, units, seed) for seed in range(6)] for units in (3, 5))
    assert numbers("starts", "few.boundaries/wrong") == few
    assert numbers("spare", "more.boundaries/wrong") == more == [0] * 6
    assert beat_ends("network")["starts"].values["stuck"] == sum(count > 10 for count in few)


def test_the_slower_starts_finish_with_more_steps():
    for seed in range(6):
        assert np.array_equal(scores(trained(MOONS, 3, seed, steps=600).points[-1], MOONS.x) > 0, MOONS.y)


@pytest.mark.parametrize("lr", [0.04, 0.1])
def test_spare_units_help_on_other_moons_from_other_starts(lr):
    few, more = (
        sum(missed(two_moons(120, seed=seed), units, seed, lr) > 1 for seed in range(1, 11))
        for units in (3, 5)
    )
    assert few > more == 0


def test_a_run_too_short_to_bend_is_not_told_the_story(lesson):
    assert not tells_its_story(lesson("network", ("steps=300", "steps=20")), "network")


def worked_out(formulas, points, **known):
    """Each formula gives its left side a value, which the next may use."""
    known |= {"x_1": points[:, 0], "x_2": points[:, 1]}
    for formula in formulas:
        name, right = formula.split(" = ")
        known[name] = value_of(right, {}, known)
    return known


def test_the_formulas_give_the_drawn_lines_and_boundaries(monkeypatch):
    monkeypatch.setitem(FUNCTIONS, "tanh", np.tanh)
    unit, two, three, written, bare, merged = (
        [shape.content.text for shape in shown(beat, f"{layer}/")]
        for beat, layer in (
            ("unit", "formula"),
            ("corner", "two"),
            ("third", "three"),
            ("formulas", "written"),
            ("tanh", "written"),
            ("tanh", "merged"),
        )
    )
    for formulas, beat in (
        (written[:2] + two, "corner"),
        (written[:3] + three, "third"),
        (written, "formulas"),
    ):
        assert worked_out(formulas, line(beat))["z"] == approx(0, abs=0.02)
    assert worked_out([*written[:2], "z = h_1 + h_2 + 1"], line("corner"))["z"] != approx(0, abs=0.02)
    assert worked_out(merged, line("tanh"))["z"] == approx(0, abs=0.02)
    assert worked_out(bare, MOONS.x)["z"] == approx(worked_out(merged, MOONS.x)["z"])
    first = worked_out(unit + written, MOONS.x, w_1=3, w_2=-2, b=3)
    assert first["h"] == approx(first["h_1"])
