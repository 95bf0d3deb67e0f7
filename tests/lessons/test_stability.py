"""What the lesson on the largest learning rate claims, held to closed forms."""

import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story
from displayed_maths import false_statements
from pytest import approx
from typst_reader import value_of

from gd_video.scene import storyboard


def lumpy_path(x, lr, steps):
    path = [x]
    for _ in range(steps):
        path.append(path[-1] - lr * (path[-1] + 2 * np.sin(2 * path[-1])))
    return np.array(path)


def shown(beat, name):
    return beat_ends("stability")[beat].shapes[name]


@pytest.mark.parametrize(
    ("beat", "start", "lr", "curvature"),
    [("question", 3, 1.05, 2), ("safe", 3, 0.45, 3.8), ("breaks", 3, 0.45, 5), ("law", 2.4, 0.3, 5)],
)
def test_the_ball_and_the_ruler_agree(beat, start, lr, curvature):
    assert shown(beat, "plot.ball0/ball").at[0] == approx(start * (1 - lr * curvature) ** 5)
    assert shown(beat, "ruler.rate/part1").content.value == approx(lr)
    assert shown(beat, "ruler.zones/part1").content.value == approx(2 / curvature)


def test_the_numbers_that_are_said():
    said = {key: end.values for key, end in beat_ends("stability").items()}
    assert said["question"] == {"steps": 5, "lr": 0.1, "half": 0.5, "limit": 1}
    assert said["breaks"] == said["law"] == {"limit": 0.4}
    assert said["curvature"] == {"wide": 2, "c": 5}
    assert said["stack"] == {"distance": 3, "c": 5, "slope": 15}
    assert said["factor"] == {"c": 2, "limit": 1}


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


def test_the_lumpy_curve_is_the_one_that_is_named():
    xs, heights = shown("guide", "plot.ground/curve").points.T
    named = dict(shown("guide", "definition/f").content.values)
    assert named == {"a": 0.5, "b": 2}
    assert heights == approx(0.5 * xs**2 + 2 * np.sin(xs) ** 2)
    assert shown("guide", "plot.ball0/ball").at[0] == approx(lumpy_path(1.6, 0.3, 5)[-1])


@pytest.mark.parametrize("lr", [0.1, 0.3, 0.39, 0.41, 0.45, 0.6])
def test_the_lumpy_curve_is_settled_in_only_below_the_limit(lr):
    ends = lumpy_path(np.array([-4, -0.01, 0.09, 1.6, 3]), lr, 1000)[-1]
    assert ((abs(ends) < 1e-6) == (lr < 0.4)).all()


def test_the_numbers_follow_another_parabola(lesson):
    said = {beat.key: beat.values for beat in storyboard(lesson("stability", ('"x^2"', '"2x^2"'))).beats}
    assert said["stability.stack"] == approx({"distance": 3, "c": 10, "slope": 30})
    assert said["stability.factor"] == approx({"c": 4, "limit": 0.5})


@pytest.mark.parametrize("edit", [('"x^2"', '"sqrt(1 + x^2)"'), ("NARROWING = 2.5", "NARROWING = 1.5")])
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
