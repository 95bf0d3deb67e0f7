"""What `tangent` says and draws, against the closed form x = −10 · 0.6ᵗ."""

import math

import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story
from displayed_maths import false_statements
from playing import storyboard
from pytest import approx


def table(key, *columns):
    shapes = beat_ends("tangent")[key].shapes
    rows = sorted({name.partition("/")[0] for name in shapes if name.startswith("table.")})
    return np.array([[shapes[f"{row}/{column}"].content.value for column in columns] for row in rows])


def test_the_line_passes_through_the_ball_and_predicts_the_fall():
    said = beat_ends("tangent")["predict"].values
    assert (said["a"], said["a"] * -10 - said["less"]) == (-20, 100)
    assert [said[name] for name in ("to", "height", "fall", "true", "gap")] == [-6, 20, 80, 100 - 6**2, 4**2]
    xs, ys = np.transpose(beat_ends("tangent")["equation"].shapes["plot.tangent/line"].points)
    assert ys == approx(-20 * xs - 100)


@pytest.mark.parametrize(("key", "length"), [("corner", 4), ("halve", 1)])
def test_the_squares_parts_have_the_areas_that_they_stand_for(key, length):
    shapes = beat_ends("tangent")[key].shapes
    rest, strip, corner = (
        np.ptp(shapes[f"square.cut/{part}"].points, axis=0).prod() for part in ("rest", "strip", "corner")
    )
    assert (rest / corner, strip / corner) == approx(((10 - length) ** 2 / length**2, 10 / length))


def test_each_whole_strip_is_half_of_the_predicted_fall():
    strips = beat_ends("tangent")["strips"]
    long, wide = np.ptp(strips.shapes["square.cut/strip"].points, axis=0)
    assert (long / wide, strips.values["fall"] / 2) == approx((10 / 4, 10 * 4))


def test_the_stairs_add_up_to_the_predicted_fall():
    shapes = beat_ends("tangent")["predict"].shapes
    assert [shapes[f"plot.note_stairs/drop{stair}"].content.value for stair in range(4)] == [20] * 4
    assert shapes["plot.note_stairs/riser"].points[-1] == approx((-6, 20))


def test_half_the_step_has_half_the_fall_and_a_quarter_of_the_gap():
    assert table("halve", "step", "fall", "gap").tolist() == [[h, 20 * h, h**2] for h in (4, 2, 1)]


def hilly(x):
    return x**2 + 84 * (np.exp((x + 10) / 4) - 1 - (x + 10) / 4) / (np.e - 2)


def test_the_other_curve_has_the_same_tangent_and_the_step_goes_up():
    shapes = beat_ends("tangent")["hill"].shapes
    xs, ys = shapes["plot.ground/curve"].points.T
    assert ys == approx(hilly(xs))
    assert (hilly(-10), (hilly(-10 + 1e-6) - hilly(-10 - 1e-6)) / 2e-6) == approx((100, -20))
    assert shapes["plot.true/landing"].at == approx((-6, hilly(-6)))
    assert hilly(-6) > 100


def test_shorter_steps_go_down_on_the_other_curve():
    rates, falls, gaps = table("shorten", "rate", "fall", "gap").T
    lengths = 20 * rates
    assert lengths == approx([4, 0.4, 0.04])
    assert falls - gaps == approx(100 - hilly(lengths - 10))
    assert (gaps < falls).tolist() == [False, True, True]


@pytest.mark.parametrize("curve", [np.square, hilly, np.sin, np.exp])
@pytest.mark.parametrize("x", [-10, -7, 1])
def test_on_any_smooth_slope_the_gap_shrinks_faster_than_the_fall(curve, x):
    slope = (curve(x + 1e-6) - curve(x - 1e-6)) / 2e-6
    lengths = np.array([0.1, 0.01, 0.001])
    shares = abs(1 - (curve(x) - curve(x - np.sign(slope) * lengths)) / (abs(slope) * lengths))
    assert (shares[1:] < shares[:-1] / 5).all()
    assert shares[-1] < 0.01


def test_the_run_stops_at_the_first_slope_below_the_tolerance():
    stop = math.ceil(math.log(0.1 / 20, 0.6))
    assert beat_ends("tangent")["stop"].values == {"tolerance": 0.1, "lr": 0.2, "share": 20}
    shapes = beat_ends("tangent")["stop"].shapes
    shown = [shapes[f"panel.slope/{name}part1"].content.value for name in ("count", "slope")]
    assert shown == approx([stop, -20 * 0.6**stop])


def test_the_shaded_steps_are_those_that_land_lower():
    shapes = beat_ends("tangent")["summary"].shapes
    end = np.max(shapes["plot.short/band"].points, axis=0)[0]
    assert (hilly(np.linspace(-9.99, end, 50)) < 100).all()
    assert hilly(end + 0.01) > 100
    assert shapes["plot.true/landing"].at == approx((-8, hilly(-8)))


def test_other_numbers_give_other_claims(lesson):
    scene = storyboard(lesson("tangent", ("start=-10, lr=0.2", "start=-20, lr=0.15")))
    said = {beat.key: beat.values for beat in scene.beats}
    assert said["tangent.predict"]["fall"] == approx(40 * 6)
    assert said["tangent.gaps"]["gap"] == approx(6**2)


@pytest.mark.parametrize("edit", [("lr=0.2,", "lr=0.4,"), ("start=-10", "start=10"), ('"x^2"', '"2x^2"')])
def test_numbers_that_spoil_the_story_are_not_told_it(lesson, edit):
    assert not tells_its_story(lesson("tangent", edit, ("steps=200", "steps=20")), "tangent")


def meanings(board, layer, text, t):
    """At the first step, from −10 to −6. The reader multiplies neighbours, so a times sign counts as 1."""
    line = {"x": -6, "y": 20, "a": -20, "b": -100, "f(x)": 36, "eta": 0.2, "times": 1}
    gap = 100 if board.dials["hill"] else 16
    return line | {
        "{step}": 4,
        "{predicted}": 80,
        "{name}": 16,
        "{gap_name}": gap,
        "{steepness}": 20,
        "{true_fall}": 80 - gap,
    }, {}


def test_the_formulas_are_true(lesson):
    assert false_statements(lesson("tangent"), meanings) == []


def test_a_lost_square_is_caught(lesson):
    assert false_statements(
        lesson("tangent", ("{length}^2 = {gap}", "{length} = {gap}")), meanings, first_only=True
    )


def test_the_gaps_share_is_the_same_at_every_step_of_the_run():
    xs = -10 * 0.6 ** np.arange(12)
    shares = 1 - (xs**2 - (0.6 * xs) ** 2) / (0.2 * (2 * xs) ** 2)
    assert 100 * shares == approx(beat_ends("tangent")["stop"].values["share"])
