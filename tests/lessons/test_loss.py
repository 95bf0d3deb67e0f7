"""What `loss` says and draws, against NumPy's own least squares."""

import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story
from displayed_maths import false_statements
from pytest import approx

from gd_core.frames.text import Maths, Numeral, Term
from gd_video.picture import extent, side_by_side

X, Y = np.array([2, 4, 6, 8]), np.array([4, 14, 14, 28])
(BEST,), (LEAST_SUM,), *_ = np.linalg.lstsq(X[:, None], Y)


def numbers(beat, layer):
    shapes = beat_ends("loss")[beat].shapes
    contents = (getattr(shape, "content", None) for name, shape in shapes.items() if name.startswith(layer))
    return [content.value for content in contents if isinstance(content, Numeral)]


def test_a_good_line_and_a_flat_one_both_have_errors_that_add_up_to_zero():
    shapes = beat_ends("loss")["cancel"].shapes
    for name, errors in (("ours", 3 * X - Y), ("flat", Y.mean() - Y)):
        assert [term for _, term in shapes[f"sums.{name}/sum"].content.values] == approx(errors)
    assert numbers("add", "errors.bars") == approx(3 * X - Y)
    assert beat_ends("loss")["errors"].values == {"predicted": 3 * X[-1], "time": Y[-1]}
    assert numbers("cancel", "data.numbers") == approx(Y.mean() - Y)


def test_the_loss_tells_those_lines_apart():
    ends = beat_ends("loss")
    ours = np.mean((3 * X - Y) ** 2)
    assert (ends["mean"].values["mean"], ends["score"].values["poor"]) == approx((ours, Y.var()))
    said = [
        dict(ends["score"].shapes[f"score.{name}/mean"].content.values)["mean"] for name in ("ours", "flat")
    ]
    assert said == approx([ours, Y.var()])
    assert numbers("score", "data.areas") == approx((Y.mean() - Y) ** 2)


def test_the_mean_square_has_the_mean_area():
    shapes = beat_ends("loss")["mean"].shapes
    largest, mean = (
        np.ptp(shapes[f"{layer}/square"].points, axis=0) for layer in ("areas.squares", "mean.shape")
    )
    assert mean.prod() / largest.prod() == approx(np.mean((3 * X - Y) ** 2) / (3 * X - Y)[-1] ** 2)


def test_the_curve_is_the_loss_and_descent_ends_at_its_lowest_point():
    ends = beat_ends("loss")
    ws, losses = ends["curve"].shapes["plot.curve/curve"].points.T
    assert (ws[0], ws[-1]) == (2, 4)
    assert losses == approx(np.mean((np.outer(ws, X) - Y) ** 2, axis=1))
    assert ends["descent"].shapes["plot.ball/ball"].at == approx((BEST, LEAST_SUM / 4), abs=0.005)
    assert numbers("training", "plot.value") == approx([LEAST_SUM / 4], abs=0.05)
    assert ends["moral"].values == approx({"guessed": 7 * 2, "time": 7 * BEST})
    names = "data.answer/answer is", "data.guess/time", "plot.guess/before", "plot.guess/after"
    said = [value for name in names for _, value in ends["moral"].shapes[name].content.values]
    assert said == approx([7 * BEST, 7 * 2, np.mean((2 * X - Y) ** 2), LEAST_SUM / 4])


@pytest.mark.parametrize(("index", "w"), [(0, 2), (1, 3), (2, 4)])
def test_each_marked_point_is_the_loss_of_its_line(index, w):
    shapes = beat_ends("loss")["lines"].shapes
    x, y = shapes[f"data.pair{index}/line"].points[-1]
    assert (y / x, *shapes[f"plot.pair{index}/point"].at) == approx((w, w, np.mean((w * X - Y) ** 2)))


def test_the_bars_are_as_high_as_the_losses():
    shapes = beat_ends("loss")["score"].shapes
    ours, flat = (np.ptp(shapes[f"{layer}/square"].points[:, 1]) for layer in ("mean.shape", "score.flat"))
    assert ours / flat == approx(np.mean((3 * X - Y) ** 2) / Y.var())


def test_four_small_squares_fill_the_one_of_twice_the_error():
    shapes = beat_ends("loss")["squares"].shapes
    tiles, large = (
        np.vstack([shapes[f"tiles/tile{i}"].points for i in range(4)]),
        shapes["areas.squares/square"],
    )
    assert [*tiles.min(axis=0), *tiles.max(axis=0)] == approx(
        [*large.points.min(axis=0), *large.points.max(axis=0)]
    )


def test_training_ends_at_the_least_loss_which_is_above_zero():
    assert beat_ends("loss")["training"].shapes["plot.ball/ball"].at == approx((BEST, LEAST_SUM / 4))
    assert LEAST_SUM > 0


def test_descent_steps_without_the_curve():
    assert "plot.curve/curve" not in beat_ends("loss")["descent"].shapes


@pytest.mark.parametrize(("beat", "w"), [("point", 4), ("curve", 2)])
def test_the_sum_lists_the_numbers_on_the_squares(beat, w):
    said = dict(beat_ends("loss")[beat].shapes["working/mean"].content.values)
    assert (
        [said[f"a{index}"] for index in range(4)] == numbers(beat, "data.areas") == approx((w * X - Y) ** 2)
    )


@pytest.mark.parametrize(
    "edit", [("(4, 14, 14, 28)", "(6, 12, 18, 24)"), ("lr=0.008", "lr=0.06"), ("2.0, 4.0", "3.5, 4.0")]
)
def test_numbers_that_spoil_the_story_are_not_told_it(lesson, edit):
    assert not tells_its_story(lesson("loss", edit), "loss")


def meanings(board, layer, text, t):
    """The errors are measured on the line with w = 3."""
    return {"w": 3, "x": 7, "hat(y)": 21}, {}


def test_the_formulas_are_true(lesson):
    assert false_statements(lesson("loss"), meanings) == []


def test_a_wrong_mean_is_caught(lesson):
    assert false_statements(
        lesson("loss", ("slash {len(areas)}", "slash {len(areas) - 1}")), meanings, first_only=True
    )


@pytest.mark.parametrize("align", [0, 0.5, 1])
def test_parts_side_by_side_neither_touch_nor_stray(align):
    parts = Term("loss"), Maths("L ="), Numeral(18.8)
    first, second, third = map(extent, side_by_side(parts, (900, 500), align))
    assert first.right < second.left < second.right < third.left
    assert first.left + align * (third.right - first.left) == approx(900, abs=4)
