"""What the lessons on curves claim, held to closed forms and to figures computed elsewhere."""

import math

import pytest
from pytest import approx

from gd_video.scene import storyboard


@pytest.fixture
def play(lesson):
    """A lesson's scene and its beats' values by key, perhaps with one piece of its file changed."""

    def played(name, old="", new=""):
        scene = storyboard(lesson(name, (old, new)))
        return scene, {beat.key.removeprefix(f"{name}."): beat.values for beat in scene.beats}

    return played


def test_zigzag(play):
    scene, said = play("zigzag")
    assert said["past"]["target"] == approx(9)
    assert said["nearer"] == approx({"before": 10, "after": 9})
    assert said["factor"]["factor"] == approx(1 - 2 * 0.95)
    assert said["near"]["step"] == math.ceil(math.log(0.01 / 10, 0.9)) == 66
    assert scene.boards[-1].step == 200


def test_stability(play):
    scene, said = play("stability")
    assert (said["exact"]["lr"], said["mirror"]["lr"], said["moral"]["bound"]) == (0.5, 1, 1)
    board = next(board for board in scene.boards if "lr" in board.dials)
    for lr in (0.0, 0.5, 1.0, 1.2):
        board.turn(lr=lr)
        (ball,) = board.frame["plot.end"][1]
        x = -10 * (1 - 2 * lr) ** 7
        assert ball.at == approx((x, x * x))
        assert board.frame["factor.cursor"][1][-1].at == approx((lr, 1 - 2 * lr))


def test_stability_follows_the_curvature(play):
    _, said = play("stability", '"x^2"', '"2(x - 1)^2"')
    assert (said["exact"]["lr"], said["moral"]["bound"]) == (0.25, 0.5)


def test_learning_rates(play):
    _, said = play("learning_rates")
    assert said["slope"]["slope"] == approx(-1 - 5 / math.sqrt(26))
    assert said["small"]["end"] == approx(-2.449, abs=5e-4)
    assert said["right"]["end"] == approx(0, abs=1e-9)
    # A bounce from x to −x needs 4f′(x) = 2x, so √(1 + x²) = 10/3.
    bounce = math.sqrt(91) / 3
    assert (said["large"]["other"], said["large"]["end"]) == approx((bounce, -bounce))
    assert said["huge"]["loss"] > 1e5


def test_decay(play):
    scene, said = play("decay")
    assert scene.runs[0].points[:5, 0] == approx([-10, 13, -8.1425, 2.67, -0.4005], abs=1e-4)
    assert said["safe"] == approx({"rate": 1.15 / math.sqrt(2), "bound": 1})
    assert said["near"] == approx({"step": 6, "distance": 0.01, "fixed": -10 * 1.3**6})


def test_two_minima(play):
    scene, said = play("two_minima")
    assert [run.points[-1, 0] for run in scene.runs[:2]] == approx([-math.sqrt(2.5), math.sqrt(2.5)])
    assert said["level"] == approx({"low": -2.25, "high": -2.25})
    assert said["over"]["x"] == approx(2.85)
    assert said["back"]["step"] == 5
    assert said["unequal"] == approx({"low": -3.855, "high": -0.695}, abs=5e-4)
    hill = said["basins"]["hill"]
    assert abs(hill) < 1
    assert 4 * hill**3 - 10 * hill + 1 == approx(0, abs=1e-5)


def test_newton(play):
    scene, said = play("newton")
    # On x³ − 3x Newton's step is x ← (x + 1/x)/2.
    assert scene.runs[0].points[:4, 0] == approx([3, 5 / 3, 17 / 15, 257 / 255])
    x, slow = 3, 0
    while abs(x - 1) > 0.001:
        x, slow = x - 0.3 * (x * x - 1), slow + 1
    assert (said["race"]["quick"], said["race"]["slow"]) == (4, slow)
    assert said["cap"] == {"x": -0.5, "curvature": -3}
    assert "uphill" in said
    assert scene.runs[-1].points[-1, 0] == approx(-1, abs=1e-3)


def test_limits(play):
    _, said = play("limits")
    # On the shelf only the term −0.04x has a slope to speak of.
    assert said["plateau"]["slope"] == approx(-0.04, abs=0.015)
    assert said["saddle"] == approx({"x": 0, "slope": 0}, abs=0.005)
    assert 3.2 < said["minimum"]["x"] < 4
    assert said["minimum"]["slope"] == approx(0, abs=1e-9)
    assert said["stuck"] == approx({"steps": 1000, "x": -0.016}, abs=5e-4)
    assert said["not_level"]["slope"] == approx(-1.045, abs=5e-4)
    assert said["tiny_step"]["length"] == approx(1.045e-4, abs=5e-8)
    assert said["arrives"] == approx({"step": 2342, "mark": 44, "x": 45}, abs=1e-3)


@pytest.mark.parametrize(
    ("name", "old", "new", "untrue", "instead"),
    [
        ("zigzag", "lr=0.95", "lr=0.4", "flips", "verdict.converged"),
        ("learning_rates", "4, 10.5", "4, 1", "huge", "right"),
        ("decay", "lr=1.15", "lr=1.5", "safe", "unsafe"),
        ("two_minima", "lr=0.075", "lr=0.01", "over", "short"),
        ("newton", "start=-0.5", "start=0.5", "uphill", "cup"),
        ("limits", "lr=0.1,", "lr=0.001,", "stopped", "verdict.named.1"),
    ],
)
def test_other_numbers_get_other_captions(play, name, old, new, untrue, instead):
    _, said = play(name, old, new)
    assert untrue not in said
    assert instead in said
