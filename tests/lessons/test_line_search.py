"""What `line_search` says and draws, against closed forms on its quadratic."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from beat_ends import tells_its_story
from pytest import approx

import gd_scenes
from gd_core import descend
from gd_core.line_search import Backtracking
from gd_video.look import Look, using
from gd_video.render.api import step_through
from gd_video.scene import storyboard
from gd_video.sources.scene_file import load_scene

CURVATURES = np.array([1, 10])


def loss(at):
    return CURVATURES @ np.square(at) / 2


def along(rate):
    """The loss on the first line, from (10, 1) against the gradient (10, 10)."""
    return 55 - 200 * rate + 550 * rate**2


@pytest.fixture(scope="module")
def ends():
    """What each beat was told, and the shapes that it left on show."""
    scene, found = load_scene(Path(gd_scenes.__file__).with_name("line_search.py")), {}

    def visit(moment):
        layers = (layer for board in moment.scene.boards if board.runs for layer in board.frame.items())
        shapes = {f"{name}/{shape.name}": shape for name, (_, drawn) in layers for shape in drawn}
        beat = moment.scene.beats[-1]
        found[beat.key.partition(".")[2]] = beat.values, shapes

    with using(Look()):
        step_through(scene, visit, at=[beat.end - 0.1 for beat in storyboard(scene).beats])
    return found


def test_the_numbers_that_are_said(ends):
    assert ends["bold"][0] == approx({"lr": 0.68, "before": 55, "after": along(0.68)})
    assert ends["passes"][0] == approx({"lr": 0.68 / 4})
    assert ends["zigzag"][0] == {"percent": round(100 * (9 / 11) ** 2)}


def test_the_chart_shows_the_loss_on_the_line_and_armijos_line(ends):
    shapes = ends["always"][1]
    rates, losses = shapes["chart.curve/curve"].points.T
    assert losses == approx(along(rates))
    for layer, share in (("tangent", 1), ("demand", ends["armijo"][0]["percent"] / 100)):
        rates, losses = np.transpose(shapes[f"chart.{layer}/line"].points)
        assert losses == approx(55 - share * 200 * rates)
    assert shapes["chart.rejected/trial1"].at == approx((0.34, along(0.34)))
    assert 55 - 60 * 0.34 < along(0.34) < 55
    last, height = shapes["chart.short/passing"].points[-1]
    assert last > 0.17
    assert height == approx(55 - 60 * last)


def test_the_rates_taken_are_those_of_a_plain_loop(ends):
    at, shapes = np.array([10.0, 1.0]), ends["afresh"][1]
    for t in range(4):
        rate, g = 0.68, CURVATURES * at
        while loss(at - rate * g) > loss(at) - 0.3 * rate * g @ g:
            rate /= 2
        at = at - rate * g
        assert shapes[f"taken/rate{t}"].content.value == approx(rate)
    assert shapes["plot.run/ball"].at == approx(at)


def test_exact_searches_zigzag_at_right_angles(ends):
    path, t = ends["zigzag"][1]["plot.run/path"].points, np.arange(13)
    assert path == approx((9 / 11) ** t[:, None] * np.column_stack([np.full(13, 10), (-1) ** t]))
    assert [a @ b for a, b in pairwise(np.diff(path, axis=0))] == approx([0] * 11, abs=1e-9)


def test_each_marked_point_is_the_lowest_of_its_line(ends):
    points = ends["slide"][1]["plot.parallels/lowest"].points
    assert len(points) == 5
    assert (CURVATURES * points) @ (1, 1) == approx(0, abs=1e-9)


def test_the_mixed_direction_aims_at_the_minimum(ends):
    shapes = ends["mix"][1]
    (x, y), (to_x, to_y) = shapes["plot.mix/sum"].start, shapes["plot.mix/sum"].end
    assert (x, y) == approx((90 / 11, -9 / 11))
    assert to_y / to_x == approx(y / x)
    assert dict(shapes["mix/part1"].content.values) == approx({"beta": 81 / 121})
    assert ends["two"][1]["plot.conjugate/ball"].at == approx((0, 0), abs=1e-9)


@pytest.mark.parametrize("start", [(10, 2), (3, -1), (-7, 0.4)])
@pytest.mark.parametrize("f", ["(x^2 + 10y^2)/2", "x^2 + x*y + 20y^2"])
def test_the_moral_holds_from_other_starts_and_in_other_valleys(f, start):
    assert descend(f, start, 1, 2, optimizer="cg").points[-1] == approx((0, 0), abs=1e-9)
    assert np.hypot(*descend(f, start, 1, 2, line_search="exact").points[-1]) > 0.1
    for first in (0.68, 50):
        assert (np.diff(descend(f, start, first, 10, line_search=Backtracking(c=0.3)).losses) < 0).all()


def test_other_numbers_give_other_claims(lesson):
    edited = lesson("line_search", ("RATE = 0.68", "RATE = 0.7"), ("SHARE = 0.3", "SHARE = 0.2"))
    said = {beat.key.partition(".")[2]: beat.values for beat in storyboard(edited).beats}
    assert (said["bold"]["after"], said["passes"]["lr"]) == approx((along(0.7), 0.175))
    assert said["armijo"] == {"percent": 20}


@pytest.mark.parametrize("edit", [("RATE = 0.68", "RATE = 0.2"), ("SHARE = 0.3", "SHARE = 0.0001")])
def test_numbers_that_spoil_the_story_are_not_told_it(lesson, edit):
    assert not tells_its_story(lesson("line_search", edit), "line_search")
