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
    law = dict(shown("sharp", "law/law").content.values)
    assert law == approx({"times": 2 / LOSS.deriv(2)(MINIMUM) / 1e-4})
    low, high, fixed = said["local"]["low"], said["local"]["high"], said["home"]["times"]
    assert said["home"]["steps"] == arrival(path(1e-4 * low, raised=1e-4 * high))
    assert said["saved"] == {"steps": arrival(path(1e-4 * fixed))}


@pytest.mark.parametrize(("twin", "landed", "curvature"), [("flat", -1, 0), ("bent", 15, 8100)])
def test_one_step_from_one_slope_keeps_it_on_the_plateau_and_flips_it_in_the_valley(twin, landed, curvature):
    start, end = (shown("thrown", f"{twin}.{name}").at[0] for name in ("ground/start", "leap/ball"))
    assert LOSS.deriv()([start, end]) == approx([-1, landed], rel=0.02)
    assert (end - start, LOSS.deriv(2)(start)) == approx((0.002, curvature), rel=1e-3)
    for name, said in (
        ("ground/slope", {"slope": -1}),
        ("ground/bend", {"curvature": curvature}),
        ("leap/landed", {"slope": landed}),
        ("leap/stride", {"times": 20}),
    ):
        assert dict(shown("thrown", f"{twin}.{name}").content.values) == approx(said, rel=1e-3)


def test_the_large_rate_is_under_the_limit_all_over_the_strip():
    limit = 2 / abs(LOSS.deriv(2)(np.linspace(-2, 2, 41))).max() / 1e-4
    assert shown("local", "rates.chosen/rate").points[:, 1].max() == 20 < limit
    assert beat_ends("limits")["local"].values["least"] == int(limit)


def test_the_racers_stand_on_the_curve():
    for beat in ("home", "saved"):
        for name in ("fixed", "changing"):
            x, height = shown(beat, f"plot.racers/{name}").at
            assert height == approx(LOSS(x))


def test_the_two_steps_are_drawn_level_and_equally_long():
    for twin in ("flat", "bent"):
        arrow = shown("thrown", f"{twin}.leap/step")
        assert np.subtract(arrow.end, arrow.start) == approx((0.002, 0), abs=1e-5)


def test_the_race_is_won_in_the_strip():
    assert abs(shown("home", "plot.racers/fixed").at[0]) < 2
    assert shown("home", "plot.racers/changing").at[0] == approx(MINIMUM, abs=0.1)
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
    for layer, x in (("close.names", 0), ("plot.spot", -12)):
        said = dict(shown("creeps", f"{layer}/slope").content.values)
        assert said == approx({"slope": LOSS.deriv()(x)}, rel=0.01)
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


def test_the_hops_of_the_tripled_rate_level_off_far_from_the_bottom():
    xs = path(3e-4, 0.975 * MINIMUM)
    assert abs(np.diff(xs[100:])) == approx(14.4, abs=0.1)
    assert (abs(LOSS.deriv(2)(xs[-2:]) / LOSS.deriv(2)(MINIMUM) - 1) > 0.4).all()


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
