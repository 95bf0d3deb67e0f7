"""What `zigzag` says and draws, against a plain loop."""

import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story
from displayed_maths import false_statements, on_a_curve
from playing import storyboard
from pytest import approx


def steps_needed(lr, x=-10.0, curvature=2, near=2):
    steps = 0
    while abs(x) > near:
        x, steps = x - lr * curvature * x, steps + 1
    return steps


def test_the_numbers_that_are_said():
    said = {key: end.values for key, end in beat_ends("zigzag").items()}
    assert said["across"] == approx({"before": 10, "after": 9})
    assert said["rival"] == approx({"large": 0.95, "small": 0.05, "distance": 2})
    assert said["factor"] == approx({"c": 2, "size": 0.9})
    assert said["tie"]["step"] == steps_needed(0.95) == steps_needed(0.05) == 16
    for key, step in (("not_yet", 15), ("finishers", 16)):
        end = beat_ends("zigzag")["tie"].shapes[f"count.end/{key}"]
        assert dict(end.content.values) == approx({"step": step, "distance": 10 * 0.9**step})
    assert said["shares"] == {"small": 10, "large": 190}
    assert said["slower"] == said["moral"] == {"best": 0.5}
    assert [steps_needed(lr) for lr in (0.39, 0.4, 0.6, 0.61)] == [2, 1, 1, 2]
    assert said["limit"] == {"lr": 1}
    assert steps_needed(said["hit"]["lr"], near=0) == 1


@pytest.mark.parametrize(
    ("key", "starts", "factors"), [("sides", -10, (-0.9, 0.9)), ("fold", 10, (0.9, 0.9))]
)
def test_the_balls_are_always_equally_far_and_only_one_crosses(key, starts, factors):
    shapes = beat_ends("zigzag")[key].shapes
    zero, ten = (shapes[f"chart.axes/x{x}"].at[0] for x in (0.0, 10.0))
    for index, factor in enumerate(factors):
        across = shapes[f"chart.runs/series{index}"].points[:, 0]
        assert 10 * (across - zero) / (ten - zero) == approx(starts * factor ** np.arange(17))


def test_the_first_distances_are_written_out():
    shapes = beat_ends("zigzag")["ratio"].shapes
    assert [shapes[f"chart.ratios/distance{t}"].content.value for t in range(4)] == approx([10, 9, 8.1, 7.29])


@pytest.mark.parametrize(("index", "after", "factor"), [(1, -9, 0.9), (0, 9, -0.9)])
def test_a_step_covers_its_share_of_the_way_to_zero(index, after, factor):
    shapes = beat_ends("zigzag")["factor"].shapes
    start, zero, ball = (shapes[f"panel.run{index}/{name}"].at[0] for name in ("start", "zero is", "ball"))
    assert 10 * (ball - zero) / (zero - start) == approx(after)
    assert dict(shapes[f"panel.run{index}/share"].content.values)["factor"] == approx(factor)
    laid = beat_ends("zigzag")["shares"].shapes[f"panel.run{index}/share"]
    assert dict(laid.content.values)["percent"] == 10 * (after + 10)
    assert dict(shapes[f"panel.left{index}/landing"].content.values)["to"] == approx(after)


def test_the_graph_shows_real_counts_of_steps_and_each_marked_rates_factor():
    shapes, swept = (beat_ends("zigzag")[key].shapes for key in ("moral", "slower"))
    rates, counts = shapes["cost.graph/graph"].points[3::10].T
    assert counts.tolist() == [steps_needed(lr) for lr in rates]
    for index, lr in enumerate((0.05, 0.5, 0.95)):
        assert dict(shapes[f"cost.counts/mark{index}"].content.values) == {"count": steps_needed(lr)}
        assert dict(swept[f"cost.factors/mark{index}"].content.values) == approx({"factor": 1 - 2 * lr})


def test_no_shaded_rate_brings_the_ball_nearer():
    rates = beat_ends("zigzag")["moral"].shapes["cost.never/band"].points[:, 0]
    assert rates.min() == 1
    assert (abs(-10 - rates * 2 * -10) >= 10).all()


@pytest.mark.parametrize(("start", "near"), [(-10, 0.01), (-3, 0.1), (7, 1e-6)])
def test_the_tie_and_the_moral_hold_from_other_starts_and_to_other_targets(start, near):
    said = beat_ends("zigzag")["rival"].values
    assert steps_needed(said["large"], start, near=near) == steps_needed(said["small"], start, near=near)
    rising = np.diff([steps_needed(lr, start, near=near) for lr in np.linspace(0.5, said["large"], 12)])
    assert (rising >= 0).all()
    assert rising[-1] > 0


def test_other_numbers_give_other_claims(lesson):
    edit = '"x^2", start=-10, lr=0.95', '"2x^2", start=-8, lr=0.45'
    said = {
        beat.key.removeprefix("zigzag."): beat.values for beat in storyboard(lesson("zigzag", edit)).beats
    }
    assert said["factor"] == approx({"c": 4, "size": 0.8})
    assert said["tie"]["step"] == steps_needed(0.45, -8, 4) == steps_needed(0.05, -8, 4)
    assert said["hit"]["lr"] == 0.25


@pytest.mark.parametrize("edit", [("lr=0.95", "lr=0.4"), ("lr=0.95", "lr=1"), ('"x^2"', '"(x - 1)^2"')])
def test_numbers_that_spoil_the_story_are_not_told_it(lesson, edit):
    assert not tells_its_story(lesson("zigzag", edit), "zigzag")


def meanings(board, layer, text, t):
    """The reader multiplies neighbours, so a times sign and a brace count as 1."""
    now, afterwards = on_a_curve(board, layer, text, t)
    return now | {
        "times": 1,
        "{step}": 19,
        "{steepness}": 20,
        "{distance}": 10,
        "{new}": -0.9,
        "underbrace": 1,
    }, afterwards


def test_the_formulas_are_true(lesson):
    assert false_statements(lesson("zigzag"), meanings) == []


def test_a_wrong_factor_is_caught(lesson):
    assert false_statements(lesson("zigzag", ("((1 - {c} eta)", "((1 + {c} eta)")), meanings, first_only=True)
