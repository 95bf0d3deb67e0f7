"""What `tangent` says and draws, against the closed form x = −10 · 0.6ᵗ."""

import math

import pytest
from displayed_maths import false_statements
from pytest import approx

from gd_video.look import Look, using
from gd_video.render.api import step_through
from gd_video.scene import storyboard
from gd_video.sources.scene_file import course, load_scene


@pytest.fixture(scope="module")
def played():
    """The scene, and the plot's view at each second."""
    views = []
    with using(Look()):
        scene_class = load_scene(course()["tangent"])
        return step_through(scene_class, lambda now: views.append(now.scene.boards[-1].view), fps=1), views


def values_of(scene):
    return {beat.key.removeprefix("tangent."): beat.values for beat in scene.beats}


@pytest.mark.parametrize(("key", "length"), [("short", 1), ("long", 8), ("modest", 0.2 * 20)])
def test_the_tangent_misses_by_the_square_of_the_step(played, key, length):
    said = values_of(played[0])[key]
    wanted = {"length": length, "predicted": 100 - 20 * length, "real": (length - 10) ** 2, "gap": length**2}
    assert {name: said[name] for name in wanted} == approx(wanted)


def test_a_longer_step_still_raises_the_loss(played):
    said = values_of(played[0])["long"]
    assert said["risen"] == approx((said["further"] - 10) ** 2)
    assert said["risen"] > 100


def test_the_run_stops_at_the_first_slope_below_the_tolerance(played):
    said, stop = values_of(played[0]), math.ceil(math.log(0.02 / 20, 0.6))
    assert said["never"]["percent"] == 40
    assert said["near"] == approx({"step": stop, "distance": 0.01, "slope": 20 * 0.6**stop})
    board = played[0].boards[-1]
    bars = [bar.points[:, 1].max() for bar in board.shapes_of("chart.bars")]
    assert bars == approx([20 * 0.6**t for t in range(stop + 1)])


def test_no_view_changes_how_steep_a_slope_looks(played):
    at_rest = [view.scale for view in played[1] if view.window.glide is None]
    across, up = at_rest[0]
    assert {round(x / across, 6) for x, _ in at_rest} == {1, 5, 0.5, values_of(played[0])["never"]["zoom"]}
    assert [y / x for x, y in at_rest] == approx([up / across] * len(at_rest))


def test_other_numbers_give_other_claims(lesson):
    said = values_of(storyboard(lesson("tangent", ('"x^2", start=-10, lr=0.2', '"3x^2", start=-4, lr=0.05'))))
    stop = math.ceil(math.log(0.02 / 24, 0.7))
    assert said["never"]["percent"] == 30
    assert said["near"] == approx({"step": stop, "distance": 0.02 / 6, "slope": 24 * 0.7**stop})


@pytest.mark.parametrize("edit", [("lr=0.2,", "lr=0.5,"), ("start=-10", "start=10"), ('"x^2"', '"x^2 - 5"')])
def test_numbers_that_spoil_the_story_are_not_told_it(lesson, edit):
    scene = storyboard(lesson("tangent", edit, ("steps=200", "steps=20")))
    assert not any(beat.key.startswith("tangent.") for beat in scene.beats)


def meanings(board, layer, text, t):
    """A line must give the tangent's height at any x, such as 3."""
    step = board.read().reached
    x = -10 * 0.6**step
    known = {"x": 3, "y": x * x + 2 * x * (3 - x), "a": 2 * x, "b": -x * x}
    for index in (0, 1):
        place = -10 * 0.6**index
        known |= {f"x_{index}": place, f"f(x_{index})": place**2, f"f'(ball(x_{index}))": 2 * place}
    return known, {}


def test_the_formulas_are_true(lesson):
    assert false_statements(lesson("tangent"), meanings) == []


def test_a_wrong_intercept_is_caught(lesson):
    wrong = lesson("tangent", ("curve(f(x_0)) - slope(a)", "curve(f(x_0)) + slope(a)"))
    assert false_statements(wrong, meanings)
