"""What the lesson on stalls claims, against the roots of each slope and plain loops."""

import numpy as np
import pytest
from pytest import approx

from gd_core import descend
from gd_scenes.pictures.limits import LOCAL, OSCILLATION, PLATEAU, SADDLE, Stalls
from gd_video.scene import storyboard

QUARTIC, WELLS = np.poly1d([1, -60, 0, -1, 1]), np.poly1d([1, 0, -2, -0.3, 1.7])
LEFT, HILL, RIGHT = np.sort(WELLS.deriv().roots)


def end(slope, x, lr, steps):
    for _ in range(steps):
        x = x - lr * slope(x)
    return x


def valley(at):
    return np.array((4 * at[0] * (at[0] ** 2 - 1), 4000 * at[1]))


def stalls(lr=0.0202, f="x^4 - 60x^3 - x + 1", x=0.05, narrow_lr=0.00049, new_starts=(-1.4, 1.6)):
    return Stalls.of(
        descend("100 sqrt(1 + x^2) - 100", start=-0.245, lr=lr, steps=500),
        descend(f, start=-0.3, lr=0.0002, steps=500),
        descend("(x^2 - 1)^2 + 2000y^2", start=(x, 0.031), lr=narrow_lr, steps=500),
        descend("x^4 - 2x^2 - 0.3x + 1.7", start=-1.53, lr=0.002, steps=500),
        new_starts=new_starts,
    )


def test_the_numbers_that_are_said(lesson):
    said = {beat.key: beat.values for beat in storyboard(lesson("limits")).beats}
    slope = QUARTIC.deriv()(end(QUARTIC.deriv(), -0.3, 0.0002, 500))
    crawl = {"slope": slope, "first": QUARTIC.deriv()(-0.3), "length": -0.0002 * slope}
    assert said["limits.crawls"] == approx(crawl, rel=0.01)
    assert said["limits.crosses"] == approx({"most": 2 / QUARTIC.deriv(2)(45)}, rel=0.001)


def test_where_each_experiment_ends():
    halved, longer, restarted = stalls().experiments.values()
    # The cycle is at the x for which 0.0202 · 100 / √(1 + x²) = 2.
    assert abs(halved[OSCILLATION][0].points[:2, 0]) == approx((0.0201**0.5, 0), abs=1e-4)
    assert QUARTIC(longer[PLATEAU][0].points[-1, 0]) < 0
    assert longer[SADDLE][0].points[-1] == approx(end(valley, np.array((0.05, 0.031)), 0.00049, 2000))
    assert [leg.points[-1, 0] for leg in restarted[LOCAL]] == approx([LEFT, RIGHT], abs=0.01)


@pytest.mark.parametrize("lr", [0.0001, 0.0002, 0.002])
def test_more_steps_or_a_larger_rate_cross_the_plateau(lr):
    assert end(QUARTIC.deriv(), 0, lr, round(0.105 / lr)) > 0.25


def test_the_walls_cap_the_rate():
    assert stalls().largest_rate == approx(0.0005)
    assert abs(end(valley, np.array((0.05, 0.031)), 0.00051, 200)[1]) > 1


@pytest.mark.parametrize("start", [-1.8, -0.5, HILL - 0.02, HILL + 0.02, 0.5, 1.8])
def test_only_starts_beyond_the_hill_find_the_deeper_valley(start):
    assert end(WELLS.deriv(), start, 0.002, 3000) == approx(RIGHT if start > HILL else LEFT)


@pytest.mark.parametrize(
    "change",
    [{"lr": 0.01}, {"f": "x^4 - 60x^3 + 1"}, {"x": 0}, {"narrow_lr": 0.0003}, {"new_starts": (-1.4, -0.5)}],
)
def test_numbers_that_tell_another_story_are_refused(change):
    assert stalls(**change) is None
