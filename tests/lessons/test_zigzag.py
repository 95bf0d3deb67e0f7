"""What `zigzag` says and draws, against a plain loop."""

import numpy as np
import pytest
from displayed_maths import false_statements, on_a_curve
from pytest import approx

from gd_video.look import Look, using
from gd_video.scene import storyboard
from gd_video.sources.scene_file import course, load_scene


def steps_needed(lr, x=-10.0, curvature=2, near=0.01):
    steps = 0
    # At η = 0.45 the third step lands exactly on the limit, but for rounding.
    while abs(x) > near * (1 + 1e-9):
        x, steps = x - lr * curvature * x, steps + 1
    return steps


@pytest.fixture(scope="module")
def scene():
    with using(Look()):
        return storyboard(load_scene(course()["zigzag"]))


def values_of(scene):
    return {beat.key.removeprefix("zigzag."): beat.values for beat in scene.beats}


def test_the_numbers_that_are_said(scene):
    said = values_of(scene)
    assert said["tempt"]["length"] == approx(0.95 * 20)
    assert said["nearer"] == approx({"before": 10, "after": 9})
    assert said["twins"] == approx({"large": 0.95, "small": 0.05, "size": 0.9, "factor": -0.9})
    assert said["closing_in"]["percent"] == 10
    assert said["near"]["step"] == said["tie"]["step"] == steps_needed(0.95) == steps_needed(0.05) == 66
    assert steps_needed(said["middle"]["lr"]) == 1
    assert said["moral"]["few"] == steps_needed(said["moral"]["mild"])


def test_the_balls_are_always_equally_far_and_only_one_crosses(scene):
    large, small = (run.points[:, 0] for run in scene.runs)
    assert abs(large) == approx(-small)
    assert (large[1:] * large[:-1] < 0).all()


def test_the_graph_counts_real_steps(scene):
    rates, counts = scene.boards[-1].shapes_of("cost.graph")[0].points.T
    assert (rates[0], rates[-1]) == approx((0.05, 0.95))
    assert counts.tolist() == [steps_needed(lr) for lr in rates]


@pytest.mark.parametrize(("start", "near"), [(-10, 0.01), (-3, 0.1), (7, 1e-6)])
def test_the_moral_holds_from_other_starts_and_to_other_targets(scene, start, near):
    best = values_of(scene)["middle"]["lr"]
    rising = np.diff([steps_needed(lr, start, near=near) for lr in np.linspace(best, 0.99, 12)])
    assert (rising >= 0).all()
    assert rising[-1] > 0


def test_other_numbers_give_other_claims(lesson):
    edit = '"x^2", start=-10, lr=0.95', '"2x^2", start=-5, lr=0.45'
    said = values_of(storyboard(lesson("zigzag", edit)))
    assert said["twins"] == approx({"large": 0.45, "small": 0.05, "size": 0.8, "factor": -0.8})
    assert said["tie"]["step"] == steps_needed(0.45, -5, 4) == steps_needed(0.05, -5, 4)
    assert said["middle"]["lr"] == 0.25


@pytest.mark.parametrize("edit", [("lr=0.95", "lr=0.4"), ("lr=0.95", "lr=1"), ('"x^2"', '"(x - 1)^2"')])
def test_numbers_that_spoil_the_story_are_not_told_it(lesson, edit):
    assert not any(beat.key.startswith("zigzag.") for beat in storyboard(lesson("zigzag", edit)).beats)


def meanings(board, layer, text, t):
    known, afterwards = on_a_curve(board, layer, text, t)
    return known | {"eta": 0.05 if layer == "factor1" else 0.95}, afterwards


def test_the_formulas_are_true(lesson):
    assert false_statements(lesson("zigzag"), meanings) == []


def test_a_wrong_factor_is_caught(lesson):
    assert false_statements(lesson("zigzag", ("= (1 - {c} eta)", "= (1 + {c} eta)")), meanings)
