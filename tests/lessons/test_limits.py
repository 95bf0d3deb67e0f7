"""What the lesson on stalls claims, against the roots of each slope and plain loops."""

import numpy as np
import pytest
from pytest import approx

from gd_core import descend
from gd_scenes.pictures.limits import LOCAL, OSCILLATION, PLATEAU, SADDLE, Stalls
from gd_video.scene import storyboard

QUARTIC, WELLS = np.poly1d([1, -60, 0, -1, 1]), np.poly1d([1, 0, -2, -0.5, 1.52])
LEFT, HILL, RIGHT = np.sort(WELLS.deriv().roots)


def path(slope, x, lr, steps):
    xs = [x]
    for _ in range(steps):
        xs.append(xs[-1] - lr * slope(xs[-1]))
    return np.array(xs)


def walls(x):
    return 10 * x / np.hypot(1, x)


def stalls(lr=0.22, f="x^4 - 60x^3 - x + 1", steps=1000, y=0.0, start=-1.7):
    return Stalls.of(
        descend("10 sqrt(1 + x^2) - 10", start=-1.1, lr=lr, steps=30),
        descend(f, start=-0.39, lr=0.0001, steps=steps),
        descend("x^2 + (y^2 - 1)^2", start=(-2, y), lr=0.1, steps=30),
        descend("x^4 - 2x^2 - 0.5x + 1.52", start=start, lr=0.03, steps=30),
    )


def test_the_numbers_that_are_said(lesson):
    said = {beat.key.removeprefix("limits."): beat.values for beat in storyboard(lesson("limits")).beats}
    slope = QUARTIC.deriv()
    xs, [only] = path(slope, -0.39, 0.0001, 2400), slope.roots[np.isreal(slope.roots)].real
    assert said["steady"] == approx({"slope": slope(xs[1000])})
    assert said["crawls"]["steps"] == approx(np.argmax(QUARTIC(xs) < -2) - 1000, rel=0.1)
    assert said["capped"] == approx({"most": 2 / slope.deriv()(only)})


def test_where_each_nudge_and_each_cure_ends():
    ends = [{name: leg.points[-1] for name, leg in legs.items()} for legs in stalls().legs]
    assert abs(ends[OSCILLATION]["nudge"]) == approx(0.21**0.5, abs=1e-3)
    assert ends[OSCILLATION]["cure"] == approx(0, abs=1e-6)
    assert max(QUARTIC(ends[PLATEAU][name]) for name in ("nudge", "cure")) < -2
    assert ends[SADDLE]["nudge"] == approx((0, 1), abs=0.01)
    assert [ends[LOCAL][name][0] for name in ("back", "nudge", "cure")] == approx(
        [LEFT, LEFT, RIGHT], abs=0.01
    )


@pytest.mark.parametrize(("lr", "settles"), [(0.00005, True), (0.0002, True), (0.0003, False)])
def test_patience_crosses_the_plateau_but_only_a_small_rate_settles(lr, settles):
    assert np.allclose(path(QUARTIC.deriv(), -0.39, lr, 6000)[-2:], 45, atol=0.01) == settles


@pytest.mark.parametrize("nudge", [-0.4, -0.01, 0.01, 0.4])
def test_nudges_of_other_sizes_give_the_same_answers(nudge):
    assert abs(path(walls, 0.21**0.5 + nudge, 0.22, 200)[-1]) == approx(0.21**0.5)
    assert [path(WELLS.deriv(), x + nudge, 0.03, 200)[-1] for x in (LEFT, RIGHT)] == approx([LEFT, RIGHT])
    assert descend("x^2 + (y^2 - 1)^2", start=(0.3, nudge), lr=0.1, steps=99).losses[-1] == approx(0)


@pytest.mark.parametrize(
    "change", [{"lr": 0.1}, {"steps": 2500}, {"f": "x^4 - 60x^3 + 1"}, {"y": 0.1}, {"start": 1.7}]
)
def test_numbers_that_tell_another_story_are_refused(change):
    assert stalls(**change) is None
