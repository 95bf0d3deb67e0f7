"""What the lesson on the largest learning rate claims, held to closed forms."""

import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story
from playing import storyboard
from pytest import approx
from typst_reader import value_of


def shown(beat, name):
    return beat_ends("stability")[beat].shapes[name]


def iterates(lr, curvature, x=3.0, steps=3):
    xs = [x]
    for _ in range(steps):
        xs.append(xs[-1] - lr * curvature * xs[-1])
    return np.array(xs)


@pytest.mark.parametrize(
    ("beat", "lr", "curvature", "growth"),
    [
        ("limit", 1.12, 2, 1),
        ("safe", 0.55, 2, -1),
        ("breaks", 0.55, 4, 1),
        ("law", 0.5, 4, 0),
        ("predict", 0.4, 2, -1),
        ("edge", 0.4, 5, 0),
        ("beyond", 0.4, 6, 1),
    ],
)
def test_each_run_does_what_the_bar_or_the_map_says(beat, lr, curvature, growth):
    xs, shapes = iterates(lr, curvature), beat_ends("stability")[beat].shapes
    assert shown(beat, "plot.ball0/ball").at[0] == approx(xs[-1], abs=1e-9)
    assert np.sign(round(abs(xs[-1]) - 3, 6)) == growth == np.sign(round(lr - 2 / curvature, 6))
    if "bar.rate/part1" in shapes:
        assert shown(beat, "bar.rate/part1").content.value == approx(lr)
    if "bar.zones/value" in shapes:
        assert shown(beat, "bar.zones/value").content.value == approx(2 / curvature)
    if "map.setting/run" in shapes:
        assert shown(beat, "map.setting/run").at == approx((curvature, lr))


def test_the_numbers_that_are_said():
    said = {key: end.values for key, end in beat_ends("stability").items()}
    assert (said["limit"], said["breaks"]) == ({"limit": 1, "steps": 3}, {"limit": 0.5})
    assert said["curvature"] == {"wide": 2, "narrow": 4}
    assert said["stack"] == {"start": 3, "c": 4, "slope": 12}
    assert said["stride"] == approx({"lr": 0.55, "c": 4, "share": 2.2})
    assert said["valley"] == {"c": 1, "limit": 2}
    assert said["law"] == {"wide": 2, "narrow": 4, "first": 1, "second": 0.5}
    assert said["pushed"] == {"lr": 2.4}
    assert said["edge"] == {"lr": 0.4, "c": 5}


def test_the_rises_stack_up_to_the_slope():
    assert shown("stack", "slopes.stairs/up").points[-1] == approx((3, 12))
    assert shown("stack", "slopes.line/probe").at == approx((3, 12))


@pytest.mark.parametrize(("beat", "lr"), [("stride", 0.55), ("room", 0.4)])
def test_the_blocks_and_the_sum_measure_the_step_in_distances(beat, lr):
    end = iterates(lr, 4)[1]
    assert shown(beat, "plot.stride0/stride").end[0] == approx(end)
    for index, ends in enumerate([(0, 3), (-3, 0), (end, -3)][: 3 if end < -3 else 2]):
        xs = np.array(shown(beat, f"plot.blocks/block{index}").points)[:, 0]
        assert (xs.min(), xs.max()) == approx(ends)
    assert shown(beat, "plot.sums/2part1").content.value == approx(lr)
    assert shown(beat, "plot.sums/2part5").content.value == approx((3 - end) / 3)


def test_the_pale_parabola_is_the_one_before():
    for beat, curvature in (("breaks", 2), ("edge", 2)):
        x, loss = shown(beat, "plot.before/name").at
        assert loss == approx(curvature / 2 * x**2)


def in_valley(lr, x, steps):
    for _ in range(steps):
        x -= lr * x / np.hypot(1, x)
    return x


def test_the_runs_in_the_other_valley():
    assert shown("answer", "valley.under/ball").at[0] == approx(in_valley(1.6, 0.4, 7))
    x = shown("pushed", "valley.over/ball").at[0]
    assert x == approx(in_valley(2.4, 0.4, 7)) == approx(-in_valley(2.4, x, 1), rel=0.01)


def test_the_three_landings():
    for key, lr in (("further", 0.55), ("opposite", 0.5), ("nearer", 0.4)):
        assert shown("room", f"plot.note_{key}/landing").at[0] == approx(iterates(lr, 4)[1])


@pytest.mark.parametrize("start", [-9, 0.01, 0.45, 3])
def test_the_other_valleys_limit_is_2(start):
    assert abs(in_valley(1.97, start, 3000)) < 1e-6 < 0.1 < abs(in_valley(2.03, start, 3000))


@pytest.mark.parametrize("start", [-20, 0.1, 3])
def test_the_graph_of_the_law_parts_the_runs_that_converge_from_those_that_diverge(start):
    for curvature, limit in shown("law", "map.limits/limit").points:
        under, over = (abs(iterates(share * limit, curvature, start, 400)[-1]) for share in (0.98, 1.02))
        assert under < 1e-3 < 1e3 < over
    assert np.array([shown("law", f"map.found/found{index}").at for index in (0, 1)]) == approx(
        np.array([(2, 1), (4, 0.5)])
    )


def test_the_numbers_follow_another_parabola(lesson):
    said = {beat.key: beat.values for beat in storyboard(lesson("stability", ('"x^2"', '"2x^2"'))).beats}
    assert said["stability.stack"] == approx({"start": 3, "c": 8, "slope": 24})
    assert said["stability.edge"] == approx({"lr": 0.2, "c": 10})


@pytest.mark.parametrize("edit", [('"x^2"', '"x^4"'), ("= 2, 2.5", "= 2, 1.5"), ("OVER = 1.1", "OVER = 0.9")])
def test_numbers_that_do_not_fit_the_story_get_no_law(lesson, edit):
    assert not tells_its_story(lesson("stability", edit), "stability")


@pytest.mark.parametrize(("lr", "c", "x"), [(0.4, 4, 3), (0.3, 7, 2), (0.1, 2, 5)])
def test_every_line_of_the_argument_is_true(lr, c, x):
    words = {"{size}": c * x, "{curvature}": c, "{distance}": x, "eta": lr}

    def value(beat, *names):
        text = " ".join(shown(beat, name).content.text for name in names)
        return value_of(text.replace("times ", "dot "), {}, words)

    step = x - iterates(lr, c, x)[1]
    assert value("stride", "plot.sums/1part1", "plot.sums/1part2") == approx(step)
    assert iterates(value("answer", "law/two") / c, c, x)[1] == approx(-x)
