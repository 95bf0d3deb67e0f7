"""The condition number's lesson, held to the closed form of descent on a quadratic."""

import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story
from displayed_maths import false_statements
from playing import storyboard

from gd_core import descend
from gd_core.geometry import Viewport, Window
from gd_core.valleys import Valley, has_settled
from gd_video.picture.bowl import about, level_rings
from gd_video.picture.layout import PLOT


def steps_needed(gentle, sharp, lr, start=(-10, 3)):
    """To stay within 1% of the starting distance."""
    path = start * (1 - lr * np.array([gentle, sharp])) ** np.arange(1000)[:, None]
    return 1 + np.flatnonzero(np.hypot(*path.T) > 0.01 * np.hypot(*start))[-1]


def test_each_number_is_the_closed_forms():
    said = {key: end.values for key, end in beat_ends("condition").items()}
    assert said["valley"]["steps"] == said["tie"]["steps"] == steps_needed(1, 10, 2 / 11) == 23
    assert said["perfect"] == pytest.approx({"lr": 0.1, "kept": 90, "steps": steps_needed(1, 10, 0.1)})
    assert said["cap"] == pytest.approx({"ideal": 1, "curvature": 10, "limit": 0.2, "lr": 0.21})
    assert said["tie"]["kept"] == round(100 * 9 / 11)
    assert said["sharper"]["steps"] == about(steps_needed(1, 100, 2 / 101)) == 230
    assert said["both"]["steps"] == steps_needed(10, 100, 2 / 110)


def test_the_pictures_show_what_is_said():
    ends = beat_ends("condition")
    assert ends["round"].shapes["plot.run/ball"].at == pytest.approx((0, 0))
    assert ends["perfect"].shapes["plot.run/path"].points[1:, 1] == pytest.approx(0)
    assert (np.diff(ends["cap"].shapes["sharp.run/path"].points[:, 1]) > 0).all()
    first, scaled = (ends[key].shapes["plot.run/path"].points for key in ("valley", "both"))
    assert scaled == pytest.approx(first)
    assert ends["tie"].shapes["factors.tie/part1"].content.value == pytest.approx(9 / 11)


@pytest.mark.parametrize(
    ("beat", "gentle", "sharp"), [("valley", 1, 10), ("sharper", 1, 100), ("both", 10, 100)]
)
def test_a_contour_is_level(beat, gentle, sharp):
    x, y = beat_ends("condition")[beat].shapes["plot.ground/contour"].points.T
    assert np.ptp(gentle * x**2 + sharp * y**2) == pytest.approx(0, abs=1e-9)
    for level in 1, 2 if sharp == 10 * gentle else 3:
        label = beat_ends("condition")[beat].shapes[f"plot.levels/level{level}"]
        assert np.square(label.at) @ (gentle, sharp) / 2 == pytest.approx(label.content.value)
        assert label.content.value == pytest.approx({"valley": 20, "sharper": 60, "both": 200}[beat] * level)


@pytest.mark.parametrize(("beat", "ratio"), [("sharper", 100), ("both", 10)])
def test_the_best_factor_depends_on_the_ratio_alone(beat, ratio):
    shown = beat_ends("condition")[beat].shapes["factors.tie/part1"].content.value
    assert shown == pytest.approx((ratio - 1) / (ratio + 1))


@pytest.mark.parametrize(("index", "ratio"), [(0, 10), (1, 100)])
def test_a_step_covers_less_than_two_over_the_ratio(index, ratio):
    first, last = (beat_ends("condition")[beat].shapes for beat in ("share", "moral"))
    covered, whole = (np.ptp(first[f"bars.bar{index}/{name}"].points[:, 0]) for name in ("covered", "frame"))
    assert covered / whole == pytest.approx(2 / (ratio + 1))
    product = dict(first[f"shares.share{index}/label{index}"].content.values)
    # Both valleys have the same largest curvature, so only the smallest tells them apart.
    assert (product["lr"], product["gentle"]) == pytest.approx((2 / (100 + 100 / ratio), 100 / ratio))
    shown = product["share"]
    assert shown == pytest.approx(200 / (ratio + 1))
    said = dict(beat_ends("condition")["bound"].shapes[f"bounds.bound{index}/label{index}"].content.values)
    assert round(shown, 2) < said["bound"] == 200 / ratio
    steps = steps_needed(1, ratio, 2 / (ratio + 1))
    assert dict(last[f"counts.count{index}/steps"].content.values)["steps"] == (
        about(steps) if index else steps
    )


def test_the_table_gives_each_valleys_ratio_and_steps():
    shapes = beat_ends("condition")["ratio"].shapes
    for row, gentle, sharp in (1, 1, 1), (2, 1, 10), (4, 10, 100):
        assert shapes[f"table.ratio{row}/cell {row} 2"].content.value == sharp / gentle
        count = shapes[f"table.row{row}/cell {row} 3"].content.value
        assert count == steps_needed(gentle, sharp, 2 / (gentle + sharp))


@pytest.mark.parametrize("start", [(-10, 3), (-10, 9), (4, -3), (-6, 6)])
@pytest.mark.parametrize(("ratio", "count"), [(10, 23), (100, 230)])
def test_no_other_rate_or_start_does_much_better(ratio, count, start):
    """Another start stands for a turned valley too."""
    fewest = min(steps_needed(1, ratio, lr, start) for lr in np.linspace(0.5, 1, 201) * 2 / ratio)
    assert fewest == pytest.approx(count, rel=0.01 if start == (-10, 3) else 0.1)


def test_another_valley_gets_its_own_numbers_or_the_generated_clip(lesson):
    said = {beat.key: beat.values for beat in storyboard(lesson("condition", ("10y^2", "16y^2"))).beats}
    assert said["condition.both"]["steps"] == steps_needed(10, 160, 2 / 170) == 37
    assert not tells_its_story(lesson("condition", ("10y^2", "10y^2 + x y")), "condition")


def test_a_run_at_the_limit_never_settles():
    settled = [has_settled(Valley(1, 10).run_to_within(0.1, (-10, 3), lr)) for lr in (0.19, 0.2)]
    assert settled == [True, False]
    assert Valley.of(descend("x^2 + 5y^2 + y^4", (1, 1), 0.01, 1)) is None


def test_level_rings_are_at_equal_steps_of_loss():
    shapes = level_rings(Valley(1, 10).loss, Viewport(PLOT, Window(-5, 5, -3, 4)), 10)
    lines = [shape.points for shape in shapes if shape.name == "contour"]
    assert len(lines) == 10
    for count, (x, y) in enumerate((line.T for line in reversed(lines)), 1):
        assert (x**2 + 10 * y**2) / 2 == pytest.approx(10 * count)


@pytest.mark.parametrize("angle", [0.3, 0.8, 2.0])
def test_a_turned_valley_needs_the_same_steps(angle):
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    step, start = np.eye(2) - 2 / 11 * turn @ np.diag([1, 10]) @ turn.T, np.array([-10, 3])
    before, after = (np.linalg.norm(np.linalg.matrix_power(step, t) @ start) for t in (22, 23))
    assert after < 0.01 * np.linalg.norm(start) < before


def test_the_sharpened_valley_has_the_first_ones_shape_but_needs_its_rate_retuned():
    shapes = beat_ends("condition")["both"].shapes
    for name in "plot.first/ring", "plot.ground/contour":
        x, y = shapes[name].points.T
        assert np.ptp(x**2 + 10 * y**2) == pytest.approx(0, abs=1e-9)
    assert steps_needed(10, 100, 2 / 101) > 5 * steps_needed(10, 100, 2 / 110)


def meanings(board, layer, text, t):
    if layer == "function":
        return dict.fromkeys([text.partition(" = ")[0], text.partition(" = ")[2]], 0), {}
    if layer == "bars.head1":
        return {"kappa": 100}, {}
    known = {"eta": 0.05, "kappa": 10, "{largest}": 10, "{smallest}": 1, "{share_name}": 0.05}
    return known | {"times": 1, "med": 1}, {}


def test_the_formulas_are_true(lesson):
    assert false_statements(lesson("condition"), meanings) == []
    assert false_statements(lesson("condition"), lambda *at: (meanings(*at)[0] | {"kappa": 5}, {}))


@pytest.mark.parametrize(("beat", "lr"), [("factor", 2 / 11), ("perfect", 0.1), ("cap", 0.21)])
def test_each_factor_is_one_minus_the_rate_times_the_curvature(beat, lr):
    shapes = beat_ends("condition")[beat].shapes
    shown = [shapes[f"{name}_words.factor/part2"].content.value for name in ("gentle", "sharp")]
    assert shown == pytest.approx([1 - lr, 1 - 10 * lr])
