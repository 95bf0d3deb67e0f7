"""What `zigzag` says and draws, against a plain loop."""

import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story
from displayed_maths import false_statements, on_a_curve
from playing import storyboard
from pytest import approx


def steps_needed(lr, x=-10.0, curvature=2, near=1):
    steps = 0
    while abs(x) > near:
        x, steps = x - lr * curvature * x, steps + 1
    return steps


def test_the_numbers_that_are_said():
    said = {key: end.values for key, end in beat_ends("zigzag").items()}
    assert said["across"] == approx({"before": 10, "after": 9})
    assert said["rival"] == approx({"large": 0.95, "small": 0.05, "times": 19, "distance": 1})
    assert said["factor"] == approx({"lr": 0.95, "size": 0.9, "factor": -0.9})
    assert said["tie"]["step"] == steps_needed(0.95) == steps_needed(0.05) == 22
    assert said["counts"]["count"] == steps_needed(0.25) == steps_needed(0.75)
    assert steps_needed(said["hit"]["lr"], near=0) == 1


def test_the_balls_are_always_equally_far_and_only_one_crosses():
    shapes = beat_ends("zigzag")["sides"].shapes
    large, small = (shapes[f"chart.runs/series{index}"].points[:, 1] for index in (0, 1))
    assert abs(large) == approx(-small)
    assert (large[1:] * large[:-1] < 0).all()
    for index in (0, 1):
        folded = beat_ends("zigzag")["fold"].shapes[f"chart.runs/series{index}"].points[:, 1]
        assert folded == approx(10 * 0.9 ** np.arange(23))


def test_the_first_distances_are_written_out():
    shapes = beat_ends("zigzag")["ratio"].shapes
    assert [shapes[f"chart.ratios/distance{t}"].content.value for t in range(4)] == approx([10, 9, 8.1, 7.29])


@pytest.mark.parametrize(("index", "after", "percent"), [(1, -9, 10), (0, 9, 190)])
def test_a_step_covers_its_share_of_the_way_to_zero(index, after, percent):
    shapes = beat_ends("zigzag")["factor"].shapes
    start, zero, ball = (shapes[f"panel.run{index}/{name}"].at[0] for name in ("start", "zero is", "ball"))
    assert 10 * (ball - zero) / (zero - start) == approx(after)
    assert dict(shapes[f"panel.run{index}/share"].content.values)["percent"] == percent


def test_a_curve_twice_as_steep_has_half_the_best_rate():
    end = beat_ends("zigzag")["steeper"]
    assert steps_needed(end.values["best"], curvature=4, near=0) == 1
    assert end.shapes["plot.steeper/end"].at == approx((0, 0))
    assert abs(-10 - end.values["lr"] * 4 * -10) == 10


@pytest.mark.parametrize(("key", "heights"), [("slower", [0.9, 0, -0.9]), ("sizes", [0.9, 0, 0.9])])
def test_the_graph_shows_the_factor_and_then_its_size(key, heights):
    points = beat_ends("zigzag")[key].shapes["size.graph/graph"].points
    assert approx(np.array([[0.05, 0.5, 0.95], heights])) == points.T


def test_the_graph_shows_real_counts_of_steps():
    shapes = beat_ends("zigzag")["counts"].shapes
    rates, counts = shapes["cost.graph/graph"].points[3::10].T
    assert counts.tolist() == [steps_needed(lr) for lr in rates]
    for index in range(5):
        label = shapes[f"cost.{'mild' if index % 2 else 'graph'}/count{index}"]
        assert dict(label.content.values) == {"count": steps_needed(label.at[0])}


@pytest.mark.parametrize(("start", "near"), [(-10, 0.01), (-3, 0.1), (7, 1e-6)])
def test_the_tie_and_the_moral_hold_from_other_starts_and_to_other_targets(start, near):
    said = beat_ends("zigzag")["rival"].values
    assert steps_needed(said["large"], start, near=near) == steps_needed(said["small"], start, near=near)
    rising = np.diff([steps_needed(lr, start, near=near) for lr in np.linspace(0.5, said["large"], 12)])
    assert (rising >= 0).all()
    assert rising[-1] > 0


def test_other_numbers_give_other_claims(lesson):
    edit = '"x^2", start=-10, lr=0.95', '"2x^2", start=-5, lr=0.45'
    said = {
        beat.key.removeprefix("zigzag."): beat.values for beat in storyboard(lesson("zigzag", edit)).beats
    }
    assert said["factor"] == approx({"lr": 0.45, "size": 0.8, "factor": -0.8})
    assert said["tie"]["step"] == steps_needed(0.45, -5, 4) == steps_needed(0.05, -5, 4)
    assert said["hit"]["lr"] == 0.25


@pytest.mark.parametrize("edit", [("lr=0.95", "lr=0.4"), ("lr=0.95", "lr=1"), ('"x^2"', '"(x - 1)^2"')])
def test_numbers_that_spoil_the_story_are_not_told_it(lesson, edit):
    assert not tells_its_story(lesson("zigzag", edit), "zigzag")


def meanings(board, layer, text, t):
    """The reader multiplies neighbours, so a times sign counts as 1."""
    now, afterwards = on_a_curve(board, layer, text, t)
    return now | {"times": 1}, afterwards


def test_the_formulas_are_true(lesson):
    assert false_statements(lesson("zigzag"), meanings) == []


def test_a_wrong_factor_is_caught(lesson):
    assert false_statements(
        lesson("zigzag", ("= (1 - {c} eta)", "= (1 + {c} eta)")), meanings, first_only=True
    )
