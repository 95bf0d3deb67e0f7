"""What `network` says, against the boundaries that it draws, and its moral for other moons and starts."""

import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story
from pytest import approx
from typst_reader import FUNCTIONS, value_of

from gd_core import descend
from gd_core.geometry import Viewport
from gd_core.models import model_loss
from gd_core.models.examples import two_moons
from gd_scenes.network import SEED
from gd_scenes.pictures.network import MAP, SPOILT, WINDOW

MOONS = two_moons(120, seed=0)


def trained(moons, units, seed, lr=0.05, steps=300):
    loss = model_loss(moons, hidden=(units,))
    return descend(loss, loss.network.start(seed), lr, steps, optimizer="adam")


def scores(parameters, x, moons=MOONS):
    units = len(parameters) // 4
    biases, weights, bias, votes = np.split(parameters, [units, 3 * units, 3 * units + 1])
    standardised = (x - moons.x.mean(axis=0)) / moons.x.std(axis=0)
    return np.tanh(standardised @ weights.reshape(units, 2).T + biases) @ votes + bias


def shown(beat, prefix):
    shapes = beat_ends("network")[beat].shapes
    return [shape for name, shape in shapes.items() if name.startswith(prefix)]


def numbers(beat, prefix):
    return [s.content.value for s in shown(beat, prefix) if hasattr(getattr(s, "content", None), "value")]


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
    ends, beats = beat_ends("network"), ("straight", "corner", "third", "bend")
    straight, corner, third, trained = (sum("wrong/ring" in name for name in ends[b].shapes) for b in beats)
    assert straight == ends["straight"].values["wrong"] == wrong_side("straight")
    assert corner == wrong_side("corner") > straight
    assert third == wrong_side("third") == trained == wrong_side("bend") == 0
    assert ends["random"].values == {"size": 3 * 3 + 4}


def test_units_have_straight_lines_and_only_tanh_bends_the_boundary():
    assert all(bend(line("bend", f"map.lines/line{unit}")) < 0.01 for unit in range(3))
    assert max(bend(line("straight")), bend(line("tanh"))) < 0.01
    assert min(bend(line("corner")), bend(line("third"))) > 0.3


def votes_at(x, y):
    return np.tanh([3 * x - 2 * y + 3, -3 * x - 3 * y, 3 * x - 2 * y - 3])


@pytest.mark.parametrize(("beat", "totals"), [("votes", [1, -1]), ("third", [1, -1, 1])])
def test_the_regions_are_labelled_with_their_votes(beat, totals):
    for region, (answer, total) in enumerate(zip(shown(beat, "map.sums/total"), totals, strict=True)):
        votes = np.sign(votes_at(*answer.at)).tolist()
        if beat == "votes":
            votes[2] = -1
        assert [int(vote.content.text) for vote in shown(beat, f"map.sums/vote{region}")] == votes
        assert int(answer.content.text.removeprefix("z =")) == sum(votes) == total


def test_one_point_is_followed_through_the_network():
    votes = votes_at(*shown("follow", "map.probe/")[0].at)
    assert numbers("follow", "followed/") == approx([*votes, votes.sum(), 1 / (1 + np.exp(-votes.sum()))])


def test_the_drawn_network_stalls_while_straight_and_ends_as_our_vote():
    run = trained(MOONS, 3, SEED)
    for beat, step in (("random", 0), ("stall", 100), ("bend", 300), ("moral", 300)):
        assert scores(run.points[step], line(beat)) == approx(0, abs=0.05)
    assert bend(line("stall")) < 0.1
    assert np.ptp([np.polyfit(*line("stall", f"map.lines/line{n}").T, 1)[0] for n in range(3)]) < 0.1
    assert (
        np.abs(scores(run.points[300], MOONS.x)).mean() > 3 * np.abs(votes_at(*MOONS.x.T).sum(axis=0)).mean()
    )
    assert numbers("moral", "weighed/") == approx(run.points[300, -3:])
    assert run.losses[0] - run.losses[30] > 10 * (run.losses[30] - run.losses[100])
    ours, x = Viewport(MAP, WINDOW).to_data(line("moral", "ours/ours")), np.linspace(-1.3, 1.3, 20)
    heights = [np.interp(x, *points[points[:, 0].argsort()].T) for points in (ours, line("moral"))]
    assert heights[0] == approx(heights[1], abs=0.2)


def slice_at(pairs):
    """The loss with other weights for the middle unit."""
    parameters, losses = trained(MOONS, 3, SEED).points[-1], []
    bias = parameters[1] - parameters[5:7] / MOONS.x.std(axis=0) @ MOONS.x.mean(axis=0)
    for pair in pairs:
        moved = parameters.copy()
        moved[1], moved[5:7] = bias + pair @ MOONS.x.mean(axis=0), pair * MOONS.x.std(axis=0)
        losses.append(np.log1p(np.exp((1 - 2 * MOONS.y) * scores(moved, MOONS.x))).mean())
    return np.array(losses)


@pytest.mark.parametrize("beat", ["slice", "ball"])
def test_the_slice_passes_through_the_ball_and_its_contours_are_true(beat):
    [ball], [loss] = shown(beat, "land.ball/"), numbers(beat, "legend.loss/")
    assert slice_at(np.array([ball.at])) == approx([loss])
    assert loss > 0.2 if beat == "slice" else loss < 0.04
    levels = 0.05 * np.arange(1, 7)
    assert numbers(beat, "legend.scale/level") == approx(levels[1::2])
    for contour in shown(beat, "land.contours/contour"):
        points = contour.points[np.isfinite(contour.points[:, 0])][::4]
        assert any(slice_at(points) == approx(level, rel=0.05) for level in levels)


def test_the_ball_descends_the_slice_and_the_corners_return():
    trail = line("ball", "land.trail/trail")
    assert (np.diff(slice_at(trail)) < 0).all()
    slopes = (slice_at(trail[0] + 1e-5 * np.eye(2)) - slice_at(trail[0] - 1e-5 * np.eye(2))) / 2e-5
    assert trail[1] == approx(trail[0] - 3 * slopes, abs=1e-4)
    assert wrong_side("ball") == 0


def test_the_pulls_turn_the_line_the_way_that_lowers_the_loss():
    dots, triangles = shown("pulls", "map.pulls/pull")
    assert triangles.start[0] < 0 < dots.start[0]
    assert dots.end[1] - dots.start[1] < 0 < triangles.end[1] - triangles.start[1]
    before, after = (np.polyfit(*line(beat, "map.lines/line1").T, 1)[0] for beat in ("pulls", "ball"))
    assert after < 0 < before


def test_most_of_the_pull_comes_from_the_wrong_points():
    point, spread = trained(MOONS, 3, SEED).points[-1], MOONS.x.std(axis=0)
    weights = point[3:9].reshape(3, 2) / spread
    biases = point[:3] - weights @ MOONS.x.mean(axis=0)
    weights[1] = SPOILT
    units = np.tanh(MOONS.x @ weights.T + biases)
    z = units @ point[10:] + point[9]
    pulls = np.abs(MOONS.y - 1 / (1 + np.exp(-z))) * (1 - units[:, 1] ** 2)
    wrong = (z > 0) != MOONS.y
    assert wrong.sum() == 12
    for own in (MOONS.y == 0, MOONS.y == 1):
        assert pulls[own & wrong].sum() > pulls[own & ~wrong].sum()


def test_the_starts_are_counted_truly_and_the_slow_ones_finish():
    runs = [trained(MOONS, 3, seed, steps=500) for seed in range(8)]
    missed = [[((scores(point, MOONS.x) > 0) != MOONS.y).any() for point in run.points] for run in runs]
    finishes = np.array([np.flatnonzero(steps)[-1] + 1 for steps in missed])
    assert numbers("starts", "starts.runs/done") == finishes.tolist()
    assert beat_ends("network")["starts"].values["separated"] == np.sum(finishes <= 300) > 4
    assert finishes.max() <= 500


def steps_to_finish(moons, seed, lr):
    points = trained(moons, 3, seed, lr, steps=600).points[::20]
    return 20 * [*(np.sum((scores(p, moons.x, moons) > 0) != moons.y) <= 1 for p in points), True].index(True)


def test_the_start_is_typical_and_the_others_finish_too():
    steps = [steps_to_finish(MOONS, seed, 0.05) for seed in range(12)]
    assert steps_to_finish(MOONS, SEED, 0.05) == approx(np.median(steps), abs=20)
    assert max(steps) <= 600


@pytest.mark.parametrize("lr", [0.04, 0.1])
def test_most_starts_finish_on_other_moons(lr):
    """Not all do: three or four of these ten stay at a nearly straight boundary."""
    assert sum(steps_to_finish(two_moons(120, seed=seed), seed, lr) <= 600 for seed in range(1, 11)) > 5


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
    unit, two, three, bare, merged = (
        [shape.content.text for shape in shown(beat, f"{layer}/")]
        for beat, layer in (
            ("unit", "formula"),
            ("corner", "two"),
            ("third", "three"),
            ("tanh", "written"),
            ("tanh", "merged"),
        )
    )
    written = [shape.was.content.text for shape in shown("tanh", "written/unit")]
    for formulas, beat in ((written[:2] + two, "corner"), (written[:3] + three, "third")):
        assert worked_out(formulas, line(beat))["z"] == approx(0, abs=0.02)
    assert worked_out([*written[:2], "z = h_1 + h_2 + 1"], line("corner"))["z"] != approx(0, abs=0.02)
    assert worked_out(merged, line("tanh"))["z"] == approx(0, abs=0.02)
    assert worked_out(bare, MOONS.x)["z"] == approx(worked_out(merged, MOONS.x)["z"])
    first = worked_out(unit + written, MOONS.x, w_1=3, w_2=-2, b=3)
    assert first["h"] == approx(first["h_1"])
