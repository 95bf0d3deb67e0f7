"""What `backprop` says and draws, against finite differences."""

import math

import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story
from displayed_maths import false_statements
from playing import storyboard
from pytest import approx
from typst_reader import value_of

START = 0.5, -1


def loss(w1, w2):
    return (w2 * math.tanh(2 * w1) - 1) ** 2


def slope(f, at):
    return (f(at + 1e-6) - f(at - 1e-6)) / 2e-6


def gradient(w1, w2):
    return np.array([slope(lambda w: loss(w, w2), w1), slope(lambda w: loss(w1, w), w2)])


def stepped(count):
    weights = np.array(START)
    for _ in range(count):
        weights = weights - 0.1 * gradient(*weights)
    return weights


def number(shape):
    return dict(shape.content.values)["n"]


@pytest.fixture(scope="module")
def ends():
    return beat_ends("backprop")


def test_the_numbers_that_are_said(ends):
    assert number(ends["forward"].shapes["chain/L is"]) == approx(loss(*START))
    check = dict(ends["handed"].shapes["check/check"].content.values)
    assert check == approx({"change": loss(0.501, -1) - loss(*START)})
    change = 1000 * (loss(0.501, -1) - loss(*START))
    assert ends["nudge"][0] | ends["handed"][0] == approx({"slope": 2, "change": change})
    assert f"{change:.2f}" == f"{gradient(*START)[0]:.2f}"
    assert ends["step"][0] == approx({"lr": 0.1, "after": loss(*(START - 0.1 * gradient(*START)))})


@pytest.mark.parametrize(("key", "weight", "links"), [("handed", 0, (0, 1, 2, 3)), ("second", 1, (2, 3))])
def test_each_nudge_is_drawn_as_long_as_the_change_before_it(ends, key, weight, links):
    arrows = [[ends[key][1][f"nudges/{way}{link}"] for link in links] for way in ("in", "out")]
    across = [arrow.end[0] - arrow.start[0] for arrow in arrows[0]]
    up = [arrow.start[1] - arrow.end[1] for arrow in arrows[1]]
    assert across[1:] == approx(up[:-1])
    assert up[-1] / across[0] == approx(gradient(*START)[weight], rel=2e-3)


@pytest.mark.parametrize(("weight", "factors"), [(0, (1, 3, 5, 7)), (1, (1, 3))])
def test_the_products_are_the_derivatives(ends, weight, factors):
    *slopes, total = (
        number(ends["second"][1][f"product{weight}/part{n}"]) for n in (*factors, factors[-1] + 1)
    )
    assert math.prod(slopes) == approx(total) == gradient(*START)[weight]


def test_each_running_product_is_the_derivative_by_its_node(ends):
    w1, w2 = START
    h = math.tanh(2 * w1)
    expected = dict(zip(("w_1", "w_2"), gradient(w1, w2), strict=True)) | {
        "z": slope(lambda z: (w2 * math.tanh(z) - 1) ** 2, 2 * w1),
        "h": slope(lambda h: (w2 * h - 1) ** 2, h),
        "hat(y)": slope(lambda guess: (guess - 1) ** 2, w2 * h),
    }
    assert {name: number(ends["back"][1][f"back/by {name} is"]) for name in expected} == approx(expected)


def test_the_counts_are_those_of_the_tiles(ends):
    for key, count in (("trips", ends["trips"].values["count"]), ("saving", 8)):
        shapes = ends[key].shapes
        assert sum(name.startswith(("long.tiles/along", "long.tiles/own")) for name in shapes) == count
    assert ends["saving"].shapes["counts/quick4"].content.value == 8
    said = ends["saving"][0]
    assert said["slow"] == sum(1 + links for links in range(1, said["many"] + 1))
    assert said["quick"] == 2 * said["many"]


def test_both_ways_along_the_long_chain_give_the_same_derivatives(ends):
    trips, back = ends["trips"].shapes, ends["saving"].shapes
    own, along = ([number(trips[f"long.chain/{way}{k}"]) for k in range(4)] for way in ("own", "along"))

    def end_of_chain(weights):
        value = 0
        for weight, into, onward in zip(weights, own, along, strict=True):
            value = (value + into * weight) * onward
        return value

    for k, nudge in enumerate(np.eye(4)):
        running = number(back[f"long.tiles/by a_{k + 1} is"])
        shown = [
            number(trips[f"long.tiles/trip{k}"]),
            number(back[f"long.tiles/by u_{k + 1} is"]),
            running * own[k],
            number(ends["backward"].shapes[f"same/same{k}"]),
        ]
        assert shown == approx([end_of_chain(nudge)] * 4)


def test_the_cycles_are_steps_of_descent_and_the_curve_closes_on_its_target(ends):
    for key, count in (("miss", 0), ("step", 1), ("turn", 2), ("moral", 40)):
        shapes, (w1, w2) = ends[key].shapes, stepped(count)
        x, heights = shapes["fit.curve/curve"].points.T
        assert heights == approx(w2 * np.tanh(w1 * x), abs=1e-6)
        assert np.ptp(np.array(shapes["fit.curve/error"].points)[:, 1]) ** 2 == approx(loss(w1, w2))
        if key == "step":
            assert number(shapes["chain/L is"]) == approx(loss(w1, w2))
    shown = [getattr(s, "content", None) for name, s in shapes.items() if name.startswith("cycle/")]
    (g1, g2), values = gradient(w1, w2), [text.value for text in shown if hasattr(text, "value")]
    assert values == approx([40, w1, g1, w2, g2, loss(w1, w2), math.tanh(2 * w1)], abs=1e-6)
    assert max(abs(g1), abs(g2)) < 0.005
    assert w2 < stepped(2)[1] > START[1]  # it turns back


def test_w2_turns_back_when_h_changes_sign(ends):
    step = ends["turn"].values["step"]
    assert stepped(step)[0] < 0 < stepped(step - 1)[0]
    assert stepped(step)[1] * math.tanh(2 * stepped(step)[0]) < 1  # the error is negative too
    assert gradient(*stepped(step - 1))[1] < 0 < gradient(*stepped(step))[1]


def test_a_box_gives_the_effect_of_a_nudge(ends):
    shapes = ends["meaning"].shapes
    nudge, change = (number(shapes[f"meaning/change{k}"]) for k in (2, 4))
    assert change / nudge == approx(number(shapes["long.tiles/by a_3 is"])) == 4 * 2


def test_other_numbers_give_other_claims(lesson):
    edited = lesson("backprop", ("(0.5, -1)", "(0.6, -0.9)"))
    said = {beat.key.partition(".")[2]: beat.values for beat in storyboard(edited).beats}
    assert said["handed"]["change"] == approx(gradient(0.6, -0.9)[0], rel=0.01)
    assert said["step"]["after"] == approx(loss(*((0.6, -0.9) - 0.1 * gradient(0.6, -0.9))))


@pytest.mark.parametrize("edit", [("(0.5, -1)", "(0.5, 1)"), ("X, Y = 2", "X, Y = 0.5"), ("lr=0.1", "lr=2")])
def test_numbers_that_spoil_the_story_are_not_told_it(lesson, edit):
    assert not tells_its_story(lesson("backprop", edit), "backprop")


def meanings(board, layer, text, _):
    w1, w2 = stepped(round(board.dials["taken"]) if layer in ("chain", "back") else 0)
    h = math.tanh(2 * w1)
    now = {"w_1": w1, "w_2": w2, "x": 2, "y": 1, "z": 2 * w1, "h": h, "hat(y)": w2 * h, "L": loss(w1, w2)}
    others = {"tanh(z)": h, "tanh(w_1 x)": h, "times": 1}
    if layer == "turned":
        others["partial L slash partial w_2"] = gradient(w1, w2)[1]
    if layer == "long.tiles":
        return {f"partial L slash partial u_{k}": n for k, n in enumerate((60, 28, 48, 18), 1)}, {}
    return now | others, dict(zip(("w_1", "w_2"), START - 0.1 * gradient(*START), strict=True))


def test_the_formulas_are_true(lesson):
    assert false_statements(lesson("backprop"), meanings) == []


def test_a_wrong_rule_is_caught(lesson):
    assert false_statements(lesson("backprop", ('"z = w_1 x"', '"z = w_2 x"')), meanings, first_only=True)


def test_each_slopes_formula_gives_its_number(ends):
    h = math.tanh(1)
    known = {"x": 2, "y": 1, "w_2": -1, "h": h, "hat(y)": -h}
    for beat, rule, value in (
        ("straight", "slopes/{} part1", "slopes/slope{}"),
        ("back", "back/rule{}", "back/link{} slope"),
    ):
        for link in range(4):
            formula, shown = (ends[beat].shapes[name.format(link)] for name in (rule, value))
            assert value_of(formula.content.text, {}, known) == approx(number(shown))
