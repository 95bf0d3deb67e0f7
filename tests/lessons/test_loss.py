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
    assert numbers("add", "errors.bars") == approx((3 * X - Y)[:-1])
    assert beat_ends("loss")["errors"].values == {"predicted": 3 * X[-1], "time": Y[-1]}
    assert numbers("cancel", "data.numbers") == approx(Y.mean() - Y)


def test_the_loss_tells_those_lines_apart():
    ends = beat_ends("loss")
    ours = np.mean((3 * X - Y) ** 2)
    assert (ends["mean"].values["mean"], ends["score"].values["poor"]) == approx((ours, Y.var()))
    assert numbers("score", "score.ours_loss") + numbers("score", "score.flat_loss") == approx(
        [ours, Y.var()]
    )
    assert numbers("score", "data.squares") == approx((Y.mean() - Y) ** 2)


def test_the_mean_square_has_the_mean_area():
    shapes = beat_ends("loss")["mean"].shapes
    largest, mean = (np.ptp(shapes[f"{layer}/square"].points, axis=0) for layer in ("areas.squares", "mean"))
    assert mean.prod() / largest.prod() == approx(np.mean((3 * X - Y) ** 2) / (3 * X - Y)[-1] ** 2)


def test_the_curve_is_the_loss_and_descent_ends_at_its_lowest_point():
    ends = beat_ends("loss")
    ws, losses = ends["curve"].shapes["plot.curve/curve"].points.T
    assert (ws[0], ws[-1]) == (2, 4)
    assert losses == approx(np.mean((np.outer(ws, X) - Y) ** 2, axis=1))
    assert ends["descent"].shapes["plot.ball/ball"].at == approx((BEST, LEAST_SUM / 4), abs=0.005)
    assert numbers("curve", "up.loss") == approx([losses[0]])
    assert ends["moral"].values == approx({"w": BEST, "distance": 7, "time": 7 * BEST})
    assert numbers("moral", "data.answer") == approx([7 * BEST])


def test_the_bars_are_as_long_as_the_losses():
    shapes = beat_ends("loss")["score"].shapes
    ours, flat = (np.ptp(shapes[f"score.{name}_loss/bar"].points[:, 0]) for name in ("ours", "flat"))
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


def test_the_line_through_two_rides_is_not_the_best():
    ends = beat_ends("loss")
    w, loss = ends["compromise"].shapes["plot.ball/ball"].at
    assert (w * X == Y).tolist() == [False, True, False, True]
    assert loss == approx(np.mean((w * X - Y) ** 2))
    assert ends["training"].shapes["plot.ball/ball"].at == approx((BEST, LEAST_SUM / 4))
    assert 0 < LEAST_SUM / 4 < loss


@pytest.mark.parametrize(("beat", "w"), [("point", 4), ("curve", 2), ("compromise", 3.5), ("training", BEST)])
def test_the_sum_lists_the_numbers_on_the_squares(beat, w):
    assert numbers(beat, "up.sum") == numbers(beat, "data.squares") == approx((w * X - Y) ** 2, abs=0.05)


def test_the_big_square_loses_more_than_the_others_gain_and_another_loss_would_disagree():
    change = (BEST * X - Y) ** 2 - (3.5 * X - Y) ** 2
    assert -change[2] > change[change > 0].sum()
    assert abs(3.5 * X - Y).sum() < abs(BEST * X - Y).sum()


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


def test_adding_the_errors_sizes_picks_the_tempting_line():
    ws = np.linspace(2, 4, 201)
    assert ws[abs(np.outer(ws, X) - Y).sum(axis=1).argmin()] == approx(3.5)
