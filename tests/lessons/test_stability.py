"""What the lesson on the largest learning rate claims, held to closed forms."""

import math

import numpy as np
import pytest
from displayed_maths import false_statements
from pytest import approx
from typst_reader import value_of

from gd_video.render.api import step_through
from gd_video.scene import storyboard


def at_each_rest(scene_class):
    """For each beat: its values, and the board's dials, run and layers as it ends."""
    seen = {}

    def visit(moment):
        beat, board = moment.scene.beats[-1], moment.scene.boards[-1]
        seen[beat.key.removeprefix("stability.")] = (
            beat.values,
            dict(board.dials),
            board.read().runs[0],
            {name: shapes for name, (_, shapes) in board.frame.items()},
        )

    step_through(scene_class, visit, at=[beat.still for beat in storyboard(scene_class).beats])
    return seen


def test_each_beat_shows_the_run_that_it_speaks_of(lesson):
    seen = at_each_rest(lesson("stability"))
    factors = {
        "factor": 0.8,
        "gentle": 0,
        "zigzag": -0.8,
        "limit": -1.1,
        "safe": 0.5,
        "breaks": -1.5,
        "both": -0.6,
    }
    for key, factor in factors.items():
        _, dials, run, _ = seen[key]
        assert 1 - dials["lr"] * dials["curvature"] == approx(factor)
        assert run.points[:, 0] == approx(run.points[0, 0] * factor ** np.arange(6))
        assert run.losses[0] == approx(4)
    assert (seen["gentle"][0], seen["limit"][0]) == ({"lr": 0.5}, {"limit": 1})
    assert seen["breaks"][0] == {"edge": 8, "c": 10}
    assert seen["both"][0] == approx({"first": 1, "wide": 2, "c": 10, "limit": 0.2})
    # The rate and the window stay as they are while the parabola narrows.
    assert len({(seen[key][1]["lr"], seen[key][1]["plot"]) for key in ("safe", "narrower", "breaks")}) == 1

    left, right = seen["law"][3]["law"][1].content.text.removeprefix("display(")[:-1].split(" < ")
    assert (left, value_of(right, {}, {'"curvature"': 10})) == ("eta", approx(0.2))

    _, dials, run, _ = seen["guide"]
    f, h = run.objective.value, 1e-4
    assert (f(h) - 2 * f(0) + f(-h)) / h**2 == approx(10, rel=1e-4)
    assert f(1) > 1.3 * f(-1)
    assert dials["lr"] < 0.2
    assert run.continued(100).points[-1, 0] == approx(0, abs=1e-9)


@pytest.mark.parametrize("share", [0.5, 0.85, 0.98, 1.02, 1.15])
@pytest.mark.parametrize("start", [-0.9, -0.01, 0.3])
def test_the_lopsided_curve_is_settled_in_only_below_the_limit(share, start):
    k, x = 0.7 / math.sqrt(0.8), start
    for _ in range(1000):
        x -= share * 0.2 * 10 * math.expm1(k * x) / k
    assert (abs(x) < 1e-6) == (share < 1)


def test_the_numbers_follow_another_parabola(lesson):
    said = {beat.key: beat.values for beat in storyboard(lesson("stability", ('"x^2"', '"2x^2"'))).beats}
    assert said["stability.both"] == approx({"first": 0.5, "wide": 4, "c": 20, "limit": 0.1})


def test_a_curve_that_is_no_parabola_gets_no_law(lesson):
    scene = storyboard(lesson("stability", ('"x^2"', '"sqrt(1 + x^2)"')))
    assert not [beat for beat in scene.beats if beat.key.startswith("stability")]


def meanings(board, layer, text, t):
    lr, c = board.dials["lr"], board.dials["curvature"]
    x, after = board.read().runs[0].points[:2, 0]
    words = {'"slope"': c * x, '"curvature"': c, '"distance"': abs(x), '"step"': abs(after - x)}
    loss = x * x if layer in ("plot.first", "examples.row0") else c / 2 * x * x
    return {"x": x, "eta": lr, "f'(x)": c * x, "f(x)": loss} | words, {"x": after}


def test_every_equation_is_true(lesson):
    assert false_statements(lesson("stability"), meanings) == []


def test_a_wrong_factor_is_caught(lesson):
    assert false_statements(lesson("stability", ("(1 - {c} eta)", "(1 + {c} eta)")), meanings)
