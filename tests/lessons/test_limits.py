"""What the lesson on one fixed rate claims, against plain loops on f′(x) = 4x³ − 180x² − 1."""

import numpy as np
import pytest
from beat_ends import beat_ends
from pytest import approx

from gd_core import descend
from gd_scenes.pictures.limits import Dilemma

LOSS = np.poly1d([1, -60, 0, -1, 1])
MINIMUM = LOSS.deriv().roots.real.max()


def path(lr, start=-12.0, raised=None):
    xs = [x := start]
    for _ in range(4000):
        xs.append(x := x - (raised if raised and abs(x) < 2 else lr) * (4 * x**3 - 180 * x**2 - 1))
    return np.array(xs)


def arrival(xs):
    return np.flatnonzero(abs(xs - MINIMUM) >= 0.1)[-1] + 1


def shown(beat, name):
    return beat_ends("limits")[beat].shapes[name]


def test_the_numbers_that_are_said():
    said, slope = {key: end.values for key, end in beat_ends("limits").items()}, LOSS.deriv()
    assert said["creeps"]["times"] == approx(slope(-12) / slope(0), rel=0.01)
    assert said["waits"] == {"steps": arrival(path(1e-4)), "near": 0.1}
    assert said["sharp"] == approx({"limit": 2 / LOSS.deriv(2)(MINIMUM) / 1e-4})
    low, high, fixed = said["local"]["low"], said["local"]["high"], 2.4
    assert said["saved"]["quick"] == arrival(path(1e-4 * low, raised=1e-4 * high))
    assert said["saved"]["steps"] == arrival(path(1e-4 * fixed))


@pytest.mark.parametrize(("twin", "landed", "curvature"), [("flat", -1, 0), ("bent", 15, 8100)])
def test_one_step_from_one_slope_keeps_it_on_the_plateau_and_flips_it_in_the_valley(twin, landed, curvature):
    start, end = (shown("thrown", f"{twin}.{name}").at[0] for name in ("ground/start", "leap/ball"))
    assert LOSS.deriv()([start, end]) == approx([-1, landed], rel=0.02)
    assert (end - start, LOSS.deriv(2)(start)) == approx((0.002, curvature), rel=1e-3)
    for name, said in (
        ("ground/slope", {"slope": -1}),
        ("ground/bend", {"curvature": curvature}),
        ("leap/landed", {"slope": landed}),
        ("leap/stride", {"times": 20, "length": 0.002}),
    ):
        assert dict(shown("thrown", f"{twin}.{name}").content.values) == approx(said, rel=1e-3)


def test_the_curvature_is_low_all_over_the_strip():
    xs, curvatures = shown("curved", "bends.graph/graph").points.T
    assert curvatures == approx(LOSS.deriv(2)(xs))
    assert abs(curvatures[abs(xs) < 2]).max() < LOSS.deriv(2)(MINIMUM) / 10


def test_the_lanes_show_real_steps():
    fixed, changing = (
        shown("strides", f"lanes.runs/{name} steps").points[:, 0] for name in ("fixed", "changing")
    )
    assert fixed == approx(path(2.4e-4, -0.01)[:11])
    assert changing == approx(path(2e-4, -0.01, raised=2e-3)[:11])
    assert round(np.ptp(changing) / np.ptp(fixed)) == beat_ends("limits")["strides"].values["gain"]


def test_the_tripled_rate_is_held_by_the_gentler_curve_on_the_left():
    left, right = np.sort(path(3e-4)[-2:])
    assert shown("bounces", "valley2.bounce/ends").points[:, 0] == approx([left, right], abs=0.05)
    assert LOSS.deriv(2)(left) < 2 / 3e-4 < LOSS.deriv(2)(MINIMUM) < LOSS.deriv(2)(right)


def test_the_race_is_won_in_the_strip():
    steps, inside = [], []
    for lane, xs in (("fixed", path(2.4e-4)), ("changing", path(2e-4, raised=2e-3))):
        assert shown("saved", f"race.{lane}/path").points[:, 1] == approx(
            LOSS(xs[: arrival(xs) + 1]), abs=0.1
        )
        assert dict(shown("saved", f"race.{lane}/count").content.values) == {"steps": arrival(xs)}
        steps.append(arrival(xs))
        inside.append((abs(xs) < 2).sum())
    assert np.diff(inside) / np.diff(steps) == approx(1, abs=0.15)


def test_the_close_up_shows_real_steps_on_a_plateau_that_is_never_level():
    xs = shown("creeps", "close.run/visited").points[:, 0]
    for key, slope in zip(("close.run/here", "plot.spot/at_start"), LOSS.deriv()([0, -12]), strict=True):
        said = dict(pair for row in (1, 2) for pair in shown("creeps", f"{key}{row}").content.values)
        assert said == approx({"slope": slope, "length": -1e-4 * slope}, rel=0.01)
    assert np.diff(xs) == approx(1e-4, rel=1e-3)
    assert LOSS.deriv()(np.linspace(-12, 44, 561)).max() == approx(-1)


def test_the_bars_count_the_steps():
    for row, xs in enumerate((path(1e-4), path(2e-4))):
        assert shown("tripled", f"bars.bar{row}/count").content.value == arrival(xs)
        heights = [
            np.ptp(shown("tripled", f"bars.bar{row}/{part}").points[:, 1]) for part in ("bar", "strip")
        ]
        assert heights == [arrival(xs), (abs(xs) < 2).sum()]
    assert shown("adapt", "bars.racers/count").content.value == arrival(path(2e-4, raised=2e-3))
    assert shown("tripled", "bars.bar2/count").content.text == "limits.never"


@pytest.mark.parametrize(("index", "lr", "growth"), [(1, 2e-4, -1), (2, 3e-4, 1)])
def test_the_hops_shrink_under_the_limit_and_grow_past_it(index, lr, growth):
    xs = [shown("sharp", f"valley{index}.hops/{name}").at[0] for name in ("first", "end0", "end1")]
    assert xs == approx(path(lr, 0.975 * MINIMUM)[:3])
    assert (np.sign(np.diff(abs(np.diff(xs)))) == growth).all()


@pytest.mark.parametrize("start", [-15.6, -12, -8, -3])
def test_no_fixed_rate_does_much_better_than_is_said_and_two_rates_do(start):
    best = min(arrival(path(lr, start)) for lr in np.linspace(2e-4, 2.47e-4, 48).tolist())
    assert best == approx(beat_ends("limits")["saved"].values["steps"], rel=0.1)
    assert all(arrival(path(2e-4, start, raised)) < best / 3 for raised in (1e-3, 2e-3, 4e-3))


@pytest.mark.parametrize("lr", [2.5e-4, 2.7e-4, 3e-4, 3.3e-4])
def test_a_rate_above_the_limit_crosses_sooner_and_never_settles(lr):
    xs = path(lr)
    assert np.argmax(xs > 2) < np.argmax(path(2e-4) > 2)
    assert np.ptp(xs[-50:]) > 1


@pytest.mark.parametrize(
    "change",
    [
        {"lr": 0.5e-4},
        {"lr": 1.5e-4},
        {"steps": 2000},
        {"start": 10},
        {"f": "x^4 - 60x^3 + 1"},
        {"f": "x^2"},
    ],
)
def test_numbers_that_tell_another_story_are_refused(change):
    given = {"f": "x^4 - 60x^3 - x + 1", "start": -12, "lr": 1e-4, "steps": 2700}
    assert Dilemma.of(descend(**given | change)) is None
