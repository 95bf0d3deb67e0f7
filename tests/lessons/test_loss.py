"""What `loss` says and draws, against NumPy's own least squares."""

import numpy as np
import pytest
from displayed_maths import false_statements
from pytest import approx

from gd_core.frames.text import Maths, Numeral, Term
from gd_video.look import Look, using
from gd_video.picture import extent
from gd_video.picture.text_row import side_by_side
from gd_video.scene import storyboard
from gd_video.sources.scene_file import course, load_scene

X, Y = np.array([2, 3, 4, 5, 6]), np.array([4, 8, 14, 13, 21])
(BEST,), (LEAST_SUM,), *_ = np.linalg.lstsq(X[:, None], Y)


@pytest.fixture(scope="module")
def scene():
    with using(Look()):
        return storyboard(load_scene(course()["loss"]))


@pytest.fixture
def board(scene):
    return scene.boards[-1]


def numbers(board, layer):
    return [shape.content.value for shape in board.shapes_of(layer) if isinstance(shape.content, Numeral)]


def test_the_numbers_that_are_said(scene):
    said = {beat.key.removeprefix("loss."): beat.values for beat in scene.beats}
    errors = said["cancel"]["w"] * X - Y
    assert errors.sum() == approx(0)
    assert errors.all()
    assert said["mean"]["mean"] == approx(np.mean((said["model"]["w"] * X - Y) ** 2))
    assert said["training"] == approx({"w": BEST, "least": LEAST_SUM / 5})
    assert said["answer"]["time"] == approx(7 * BEST)


def test_each_step_fits_better_until_w_settles(board):
    w, losses = 2.0, []
    for reached in board.run.points[:, 0]:
        assert reached == approx(w)
        losses.append(np.mean((w * X - Y) ** 2))
        w -= 0.0125 * np.mean(2 * (w * X - Y) * X)
    assert (np.diff(losses) < 0).all()
    assert reached == approx(BEST, abs=0.005)


@pytest.mark.parametrize("w", [2.25, 3.0, 4.0])
def test_the_table_squares_and_ball_follow_w(board, w):
    board.turn(step=0.0, knob=w)
    errors, view = w * X - Y, board.read("data").view
    assert numbers(board, "table.predictions") == approx(w * X)
    assert numbers(board, "table.errors") == approx(errors)
    assert numbers(board, "table.areas") == approx(errors**2)
    sides = [np.ptp(view.to_page(shape.points), axis=0) for shape in board.shapes_of("data.squares")[::2]]
    assert sides == approx(np.outer(abs(errors), (1, 1)) * view.scale[1])
    mean = board.shapes_of("table.mean")[0]
    assert np.ptp(mean.points, axis=0).prod() == approx(np.prod(sides, axis=1).mean())
    assert board.shapes_of("plot.ball")[0].at == approx((w, np.mean(errors**2)))


def test_in_mid_hop_the_readout_is_a_value_that_the_run_has(board):
    board.turn(step=0.6)
    assert numbers(board, "across") == [2]


@pytest.mark.parametrize(
    "edit", [("(4, 8, 14, 13, 21)", "(6, 9, 12, 15, 18)"), ("lr=0.0125", "lr=0.06"), ("2.0, 4.0", "3.5, 4.0")]
)
def test_numbers_that_spoil_the_story_are_not_told_it(lesson, edit):
    assert not any(beat.key.startswith("loss.") for beat in storyboard(lesson("loss", edit)).beats)


def meanings(board, layer, text, t):
    return {"x": 7, "w": BEST, "hat(y)": 7 * BEST}, {}


def test_the_formulas_are_true(lesson):
    assert false_statements(lesson("loss"), meanings) == []


def test_a_wrong_mean_is_caught(lesson):
    assert false_statements(lesson("loss", ("slash {len(areas)}", "slash {len(areas) - 1}")), meanings)


@pytest.mark.parametrize("align", [0, 0.5, 1])
def test_parts_side_by_side_neither_touch_nor_stray(align):
    parts = Term("loss"), Maths("L ="), Numeral(18.8)
    first, second, third = map(extent, side_by_side(parts, (900, 500), align))
    assert first.right < second.left < second.right < third.left
    assert first.left + align * (third.right - first.left) == approx(900, abs=4)
