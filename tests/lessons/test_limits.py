"""What the lesson on stalls claims, against the roots of each slope and plain loops."""

import numpy as np
import pytest
from pytest import approx

from gd_core import descend
from gd_scenes.pictures.limits import GLOBAL, LOCAL, SADDLE, Stalls
from gd_video.scene import storyboard

QUARTIC, WELLS = np.poly1d([1, -60, 0, -1, 1]), np.poly1d([1, 0, -2, -0.5, 2])
LEFT, HILL, RIGHT = np.sort(WELLS.deriv().roots)


def path(curve, x, lr, steps):
    slope, xs = curve.deriv(), [x]
    for _ in range(steps):
        xs.append(xs[-1] - lr * slope(xs[-1]))
    return np.array(xs)


def stalls(steps=1000, f="x^4 - 60x^3 - x + 1", y=0.0, starts=(-1.6, 1.75), lr=0.03):
    return Stalls.of(
        descend(f, start=-20, lr=0.0001, steps=steps),
        descend("x^2 + (y^2 - 1)^2", start=(-2, y), lr=0.1, steps=60),
        *(descend("x^4 - 2x^2 - 0.5x + 2", start=start, lr=lr, steps=60) for start in starts),
    )


def test_the_numbers_that_are_said(lesson):
    said = {beat.key.removeprefix("limits."): beat.values for beat in storyboard(lesson("limits")).beats}
    xs, slope = path(QUARTIC, -20.0, 0.0001, 2400), QUARTIC.deriv()
    [only] = slope.roots[np.isreal(slope.roots)].real
    assert said["stuck"] == approx({"steps": 1000, "x": xs[1000]})
    assert said["tilted"] == approx({"slope": slope(xs[1000])})
    assert said["patience"] == approx({"step": np.argmax(abs(slope(xs)) < 0.005), "x": only})
    assert said["alike"] == approx({"high": WELLS(LEFT), "low": WELLS(RIGHT)}, abs=0.005)


def test_where_each_nudge_ends():
    ends = [np.array([leg.points[-1] for leg in legs]) for legs in stalls().legs]
    assert ends[SADDLE] == approx(np.array([(0, 0), (0, 0), (0, 1)]), abs=1e-3)
    assert ends[LOCAL] == approx(LEFT, abs=1e-3)
    assert ends[GLOBAL] == approx(RIGHT, abs=1e-3)


@pytest.mark.parametrize("lr", [0.00005, 0.0002])
def test_patience_crosses_this_plateau_at_other_rates_too(lr):
    assert path(QUARTIC, -20.0, lr, 6000)[-1] == approx(45, abs=0.01)


@pytest.mark.parametrize("nudge", [-0.5, -0.01, 0.01, 0.5])
def test_nudges_of_other_sizes_give_the_same_answers(nudge):
    assert [path(WELLS, x + nudge, 0.03, 200)[-1] for x in (LEFT, RIGHT)] == approx([LEFT, RIGHT])
    along_x, along_y = (descend("x^2 + (y^2 - 1)^2", start=at, lr=0.1, steps=99) for at in nudge * np.eye(2))
    assert (along_x.losses[-1], along_y.losses[-1]) == approx((1, 0))


@pytest.mark.parametrize(
    "change",
    [
        {"steps": 2500},
        {"f": "x^4 - 60x^3"},
        {"y": 0.1},
        {"starts": (1.75, -1.6)},
        {"starts": (HILL + 0.1, 1.75)},
        {"lr": 0.001},
    ],
)
def test_numbers_that_tell_another_story_are_refused(change):
    assert stalls(**change) is None
