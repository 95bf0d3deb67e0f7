"""What the lesson on saddle points claims, against the closed form (0.8ᵗ x, 1.2ᵗ y)."""

import math

import numpy as np
import pytest
from beat_ends import beat_ends
from pytest import approx

from gd_core import descend
from gd_core.frames.text import Numeral
from gd_scenes.pictures.saddle import Parting, SaddleBoard


def parting(f="6 + x^2 - y^2", start=(-2, -0.001), lr=0.1, gentle="6 + x^2 - 0.1y^2", gentle_lr=0.1):
    return Parting.of(descend(f, start, lr, 42), descend(gentle, (-2, -0.25), gentle_lr, 194))


def paused(lr, hill, gap=0.001):
    """The steps at which the loss is within 0.1 of the saddle point's."""
    t = np.arange(math.log(1e3 / gap, 1 + 2 * lr * hill))
    return np.flatnonzero(
        abs((2 * (1 - 2 * lr) ** t) ** 2 - hill * (gap * (1 + 2 * lr * hill) ** t) ** 2) < 0.1
    )


def test_the_numbers_that_are_said():
    said = {key: end.values for key, end in beat_ends("saddle").items()}
    assert [said[key]["factor"] for key in ("inwards", "outwards", "gentler")] == [0.8, 1.2, 1.02]
    assert said["gentler"]["times"] == approx(10)


def test_the_random_starts_slow_down_on_the_gentle_hill_and_are_typical():
    def waits(starts, hill):
        """For how many steps the loss is within 0.5 of the saddle point's."""
        t, (x, y) = np.arange(400)[:, None], starts.T
        return (abs((x * 0.8**t) ** 2 - hill * (y * (1 + 0.2 * hill) ** t) ** 2) < 0.5).sum(axis=0)

    starts = np.array([run.points[0] for run in SaddleBoard(parting()).crowd])
    others = np.random.default_rng(0).uniform(-1, 1, (1000, 2)) * (2.16, 1.08)
    assert np.median(waits(starts, 0.1)) == approx(np.median(waits(others, 0.1)), rel=0.15)
    assert (waits(others, 0.1) > np.maximum(30, 7 * waits(others, 1))).all()
    t, losses = beat_ends("saddle")["waits"].shapes["losses.waiting/series"].points.T
    assert losses == approx(6 + (starts[-1, 0] * 0.8**t) ** 2 - 0.1 * (starts[-1, 1] * 1.02**t) ** 2)


def test_the_steps_shrink_and_then_grow_during_the_pause():
    t, lengths = beat_ends("saddle")["closing"].shapes["strides.line/line"].points.T
    assert lengths == approx(np.hypot(0.2 * 2 * 0.8**t, 0.02 * 0.25 * 1.02**t))
    assert lengths.argmin() in paused(0.1, 0.1, 0.25)
    assert lengths[-1] > 2 * lengths.min()
    assert t[-1] == paused(0.1, 0.1, 0.25)[-1]


@pytest.mark.parametrize("lr", [0.02, 0.1, 0.5, 0.9])
def test_the_steps_never_grow_in_a_tilted_bowl_at_a_stable_rate(lr):
    run = descend("0.5x^2 + 0.5y^2 + 0.95x y", start=(-2, -0.25), lr=lr, steps=100)
    assert (np.diff(np.hypot(*run.gradients.T)) < 0).all()


def test_the_whole_run_is_seen_to_leave_along_y():
    assert beat_ends("saddle")["passes"].shapes["losses.run/latest"].at == approx(
        (42, 6 - (0.001 * 1.2**42) ** 2)
    )


def test_the_pause_is_where_both_parameters_are_small():
    ends, flat = beat_ends("saddle"), paused(0.1, 1)
    for layer in ("losses", "sizes"):
        steps = ends["all_along"].shapes[f"{layer}.pause/band"].points[:, 0]
        assert (steps.min(), steps.max()) == (flat[0], flat[-1])
    assert max(2 * 0.8 ** flat[0], 0.001 * 1.2 ** flat[-1]) < 0.3
    assert 100 ** ends["all_along"].shapes["sizes.lines/small"].points[0][1] == approx(0.1)
    assert ends["flat"].shapes["losses.run/latest"].at[0] in flat


def test_the_start_on_the_line_is_trapped_and_the_crowd_follows_descent():
    shapes = beat_ends("saddle")["crowd"].shapes
    assert beat_ends("saddle")["stops"].shapes["losses.run/latest"].at == approx((42, 6))
    (x, y), (t, losses) = shapes["plot.crowd/start"].at, shapes["losses.crowd/series"].points.T
    assert losses == approx(6 + (x * 0.8**t) ** 2 - (y * 1.2**t) ** 2)
    assert all(abs(run.points[-1, 1]) > 2.4 for run in SaddleBoard(parting()).crowd)


@pytest.mark.parametrize(
    ("beat", "part", "factor"),
    [
        ("outwards", 0, 0.8),
        ("outwards", 1, 1.2),
        ("gentler", 1, 1.02),
    ],
)
def test_each_factor_is_one_minus_the_rate_times_the_curvature(beat, part, factor):
    row = [s.content for name, s in beat_ends("saddle")[beat].shapes.items() if f"part{part}.factor/" in name]
    lr, curvature, shown = (each.value for each in row if isinstance(each, Numeral))
    assert shown == approx(factor) == 1 - lr * curvature


def test_the_surface_is_deeper_in_colour_where_it_is_lower():
    land = SaddleBoard(parting()).read().sight.land
    tints = land.tints(None, 1, False).ravel()[land.heights.argsort(axis=None)]
    assert (np.diff(tints) <= 0).all()
    assert tints[0] > tints[-1] + 0.5


@pytest.mark.parametrize("gap", [0.0001, 0.001, 0.1])
@pytest.mark.parametrize("lr", [0.1, 0.5, 0.9, 0.97])
def test_at_any_stable_rate_only_the_line_traps_and_the_gentle_hill_delays_far_longer(lr, gap):
    assert descend("x^2 - y^2", start=(-2, 0), lr=lr, steps=200).points[-1] == approx((0, 0), abs=1e-4)
    assert len(paused(lr, 0.1, gap)) > 5 * len(paused(lr, 1, gap))


@pytest.mark.parametrize(
    "change",
    [
        {"f": "6 + x^2 + y^2"},
        {"f": "6 + x^2 - y^2 + x y"},
        {"start": (-2.1, 0)},
        {"start": (-2, 0.5)},
        {"lr": 0.01},
        {"gentle_lr": 0.2},
        {"gentle_lr": 1.1},
        {"gentle": "6 + x^2 + 0.1y^2"},
        {"gentle": "6 + x^2 - 0.5y^2"},
    ],
)
def test_numbers_that_tell_another_story_are_refused(change):
    assert parting(**change) is None
