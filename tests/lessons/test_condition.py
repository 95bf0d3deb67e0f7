"""The condition number's lesson, held to the closed form of descent on a quadratic."""

import numpy as np
import pytest
from displayed_maths import false_statements

from gd_core import descend
from gd_core.geometry import Viewport, Window
from gd_core.valleys import Valley, best_rate, has_settled
from gd_video.picture.bowl import rings
from gd_video.picture.layout import PLOT
from gd_video.scene import storyboard


def steps_needed(ratio, lr, start=(-10, 3), angle=0.0):
    """To cover 99% of the distance, in a valley that is turned by this angle."""
    turned = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]) @ start
    path = turned * (1 - lr * np.array([1, ratio])) ** np.arange(1000)[:, None]
    return 1 + np.flatnonzero(np.hypot(*path.T) > 0.01 * np.hypot(*start))[-1]


def claims(scene_class):
    return {beat.key.removeprefix("condition."): beat.values for beat in storyboard(scene_class).beats}


@pytest.mark.parametrize(("ratio", "lr", "counts"), [(10, 0.18, (23, 231)), (16, 0.11, (37, 369))])
def test_each_number_is_the_closed_forms(lesson, ratio, lr, counts):
    said = claims(lesson("condition", ("10y^2", f"{ratio}y^2"), ("lr=0.18", f"lr={lr}")))
    assert (said["across"]["curvature"], said["along"]["curvature"]) == (ratio, 1)
    assert said["factor"] == pytest.approx({"gentle": 1 - lr, "steep": 1 - ratio * lr})
    assert said["cap"]["limit"] == pytest.approx(2 / ratio)
    assert 1 - ratio * said["cap"]["lr"] < -1
    assert said["lower"]["percent"] == pytest.approx(200 / ratio)
    assert said["ratio"]["ratio"] == pytest.approx(ratio)
    for key, each, count in zip(("best", "narrower"), (ratio, 10 * ratio), counts, strict=True):
        assert said[key]["lr"] == pytest.approx(2 / (1 + each))
        assert said[key]["steps"] == steps_needed(each, 2 / (1 + each)) == count
    assert (said["growth"]["steps"], said["growth"]["more"]) == counts


@pytest.mark.parametrize("angle", [0, 0.3, 0.8])
@pytest.mark.parametrize(("ratio", "count"), [(1, 1), (10, 23), (100, 231)])
def test_no_other_rate_or_angle_does_much_better(ratio, count, angle):
    valley = Valley(1, ratio)
    assert valley.run_to_within(0.01 * np.hypot(10, 3), (-10, 3), best_rate(valley.loss)).steps == count
    fewest = min(steps_needed(ratio, lr, angle=angle) for lr in np.linspace(0.5, 1, 201) * 2 / ratio)
    assert fewest >= (0.99 if angle == 0 else 0.8) * count


@pytest.mark.parametrize("edit", [("lr=0.18", "lr=0.05"), ("10y^2", "10y^2 + x y")])
def test_a_run_that_does_not_fit_the_story_gets_the_generated_clip(lesson, edit):
    assert not {"zigzag", "moral"} & set(claims(lesson("condition", edit)))


def test_a_run_at_the_limit_never_settles():
    assert [has_settled(Valley(1, 10).run_to_within(0.1, (-10, 3), lr)) for lr in (0.19, 0.2)] == [
        True,
        False,
    ]
    assert Valley.of(descend("x^2 + 5y^2 + y^4", (1, 1), 0.01, 1)) is None


def test_rings_are_level_and_evenly_spaced():
    shapes = rings(Valley(1, 10).loss, Viewport(PLOT, Window(-5, 5, -3, 4)), 2)
    lines = [shape.points for shape in shapes if shape.name == "contour"]
    assert len(lines) == 7
    for count, (x, y) in enumerate((line.T for line in reversed(lines)), 1):
        assert (x**2 + 10 * y**2) / 2 == pytest.approx(2 * count**2)


def meanings(board, layer, text, t):
    slopes = {"(partial f)/(partial x)": 3, "(partial f)/(partial y)": 70}
    return {"x": 3, "y": 7, **slopes}, {}


def test_the_partial_derivatives_are_true(lesson):
    assert false_statements(lesson("condition"), meanings) == []
    assert false_statements(lesson("condition", ("x)) = x", "x)) = 2 x")), meanings)
