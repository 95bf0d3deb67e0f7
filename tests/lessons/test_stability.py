"""What the lesson on the largest learning rate claims, held to closed forms."""

import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story
from displayed_maths import false_statements
from pytest import approx
from typst_reader import value_of

from gd_video.scene import storyboard


def other_path(x, lr, steps):
    path = [x]
    for _ in range(steps):
        path.append(path[-1] - lr * path[-1] / np.hypot(1, path[-1]))
    return np.array(path)


def shown(beat, name):
    return beat_ends("stability")[beat].shapes[name]


@pytest.mark.parametrize(
    ("beat", "start", "lr", "curvature"),
    [
        ("question", 3, 1.05, 2),
        ("safe", 3, 0.45, 3),
        ("breaks", 3, 0.45, 5),
        ("law", 3.45, 0.3, 5),
        ("factor", 3, 1, 2),
    ],
)
def test_the_ball_and_the_ruler_agree(beat, start, lr, curvature):
    assert shown(beat, "plot.ball0/ball").at[0] == approx(start * (1 - lr * curvature) ** 5)
    assert shown(beat, "ruler.rate/part1").content.value == approx(lr)
    assert shown(beat, "ruler.zones/diverges_from").content.value == approx(2 / curvature)


def test_the_numbers_that_are_said():
    said = {key: end.values for key, end in beat_ends("stability").items()}
    assert said["question"] == {"steps": 5, "lr": 0.1, "half": 0.5, "limit": 1}
    assert said["breaks"] == said["law"] == {"limit": 0.4}
    assert said["curvature"] == {"wide": 2, "c": 5}
    assert said["stack"] == {"distance": 3, "c": 5, "slope": 15}
    assert said["factor"] == {"c": 2}
    assert (said["any_curve"], said["thrown"]) == ({"c": 1}, {"limit": 2})


def test_the_rises_stack_up_to_the_slope():
    assert shown("stack", "slopes.stairs/up").points[-1] == approx((3, 15))
    assert shown("stack", "slopes.line/probe").at == approx((3, 15))


def test_only_the_step_under_twice_the_distance_lands_lower():
    over, under = (shown(beat, "plot.stride0/stride") for beat in ("stride", "across"))
    assert (3 - over.end[0], 3 - under.end[0]) == approx((0.45 * 15, 0.3 * 15))
    assert shown("across", "plot.landing/name").content.text == "stability.lands_down"


def test_the_boxed_law_gives_the_limit():
    left, right = shown("law", "law/result").content.text.removeprefix("display(")[:-1].split(" < ")
    assert (left, value_of(right, {}, {"{curvature}": 5})) == ("eta", approx(0.4))


def test_each_factor_stands_under_its_rate():
    for factor, zone in ((1, "smooth"), (0, "zigzag"), (-1, "diverges")):
        tick = shown("factor", f"ruler.zones/{zone}_from")
        assert 1 - 2 * tick.content.value == factor
        assert shown("factor", f"ruler.factors/part1 of {factor}").at[0] == approx(tick.at[0])


def test_the_other_curve_oscillates_and_then_settles():
    # A hop from x to −x needs 3f′(x) = 2x, so √(1 + x²) = 1.5.
    assert shown("thrown", "plot.ball0/ball").at == approx((1.25**0.5, 1.5), abs=1e-3)
    assert shown("guide", "plot.ball0/ball").at[0] == approx(other_path(0.7, 1.5, 5)[-1])


@pytest.mark.parametrize("lr", [0.5, 1.5, 1.95, 2.05, 3, 10])
def test_the_other_curve_oscillates_only_above_the_rate_limit(lr):
    losses = np.hypot(1, other_path(np.array([-4, -0.01, 0.1, 1.3, 3]), lr, 1000)[-1])
    assert losses == approx(max(1, lr / 2), rel=1e-3)


def test_between_steep_walls_a_rate_below_the_limit_diverges():
    x = 0.7
    for _ in range(3):
        x -= 1.5 * (x / np.hypot(1, x) + 1.2 * x**3)
    assert shown("walls", "plot.ball0/ball").at[0] == approx(x)
    # From here on, the x⁴ term alone makes each step longer than twice the distance.
    assert 1.5 * 1.2 * x**2 > 2
    assert shown("walls", "ruler.rate/part1").content.value == approx(1.5)


def test_the_numbers_follow_another_parabola(lesson):
    said = {beat.key: beat.values for beat in storyboard(lesson("stability", ('"x^2"', '"2x^2"'))).beats}
    assert said["stability.stack"] == approx({"distance": 3, "c": 10, "slope": 30})
    assert said["stability.factor"] == approx({"c": 4})


@pytest.mark.parametrize(
    "edit", [('"x^2"', '"x^4"'), ("NARROWING = 2.5", "NARROWING = 1.5"), ("0.7, 0.3", "0.7, 0.1")]
)
def test_numbers_that_do_not_fit_the_story_get_no_law(lesson, edit):
    assert not tells_its_story(lesson("stability", edit), "stability")


def meanings(board, layer, text, t):
    lr, c = board.dials["lr"], board.dials["curvature"]
    x, after = board.read().runs[0].points[:2, 0]
    words = {"slope": c * x, "curvature": c, "distance": abs(x), "step": abs(after - x), "factor": after / x}
    symbols = {"x": x, "eta": lr, "f(x)": x * x}
    return symbols | {f"{{{word}}}": value for word, value in words.items()}, {"x": after}


def test_every_equation_is_true(lesson):
    assert false_statements(lesson("stability"), meanings) == []


def test_a_wrong_factor_is_caught(lesson):
    assert false_statements(lesson("stability", ("= 1 - eta dot", "= 1 + eta dot")), meanings)
