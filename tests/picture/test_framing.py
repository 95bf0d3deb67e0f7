import numpy as np
import pytest

from gd_core import InputError, descend
from gd_core.frames.ground import contour_labels
from gd_core.geometry.ticks import linear_ticks
from gd_video import ContourBoard, CurveBoard
from gd_video.picture.paint_text import extent

HIMMELBLAU = "(x^2+y-11)^2+(x+y^2-7)^2"
HIMMELBLAU_MINIMA = [(3, 2), (-2.805118, 3.131312), (-3.779310, -3.283186), (3.584428, -1.848126)]
VALLEY = descend("(x^2+10y^2)/2", (10, 1), 0.18, 10)


def test_a_given_window_is_shown_whole_and_at_equal_scales():
    view = ContourBoard(VALLEY, window=(-11, 11, -2, 2)).view
    assert view.scale[0] == pytest.approx(view.scale[1])
    assert (view.window.left, view.window.right) == pytest.approx((-11, 11))
    assert view.window.top == pytest.approx(-view.window.bottom)


def test_a_mere_strip_is_stretched_and_says_so():
    board = ContourBoard(VALLEY, window=(-300, 300, -2, 2))
    assert board.view.window.top == 2
    assert board.showing("stretched")
    assert not ContourBoard(VALLEY).showing("stretched")


@pytest.mark.parametrize(
    ("window", "cause"),
    [
        ((-1e308, 1e308), "within"),
        ((0, 1, -1e308, 1e308), "within"),
        ((1, 1 + 1e-14), "too narrow"),
        ((0, 1e-320), "too narrow"),
        ((0, 1, 5, 5), "too narrow"),
        ((2, 1), "lower edge first"),
        ((0, 1, 2), "2 or 4 numbers"),
    ],
)
def test_a_window_that_cannot_be_drawn_is_refused(window, cause):
    for board, run in ((CurveBoard, descend("x^2", 3, 0.1, 3)), (ContourBoard, VALLEY)):
        with pytest.raises(InputError, match=cause):
            board(run, window=window)


@pytest.mark.parametrize(
    ("f", "start", "minima"),
    [
        (HIMMELBLAU, (0, 3.5), HIMMELBLAU_MINIMA),
        (HIMMELBLAU, (0, 0), HIMMELBLAU_MINIMA),
        (HIMMELBLAU, (-1, -1), HIMMELBLAU_MINIMA),
        ("(x^2-1)^2+y^2", (1.6, 0.5), [(1, 0), (-1, 0)]),
    ],
)
def test_nearby_minima_are_in_view(f, start, minima):
    run = descend(f, start, 0.01, 200)
    view = ContourBoard(run).view
    assert view.window.holds(np.vstack([minima, run.points])).all()
    assert view.scale[0] == pytest.approx(view.scale[1])


def test_far_minima_do_not_dwarf_a_short_run():
    assert ContourBoard(descend(HIMMELBLAU, (3.2, 2.1), 0.01, 20)).view.window.width < 2


def test_the_floor_of_a_thin_valley_is_not_taken_for_more_minima():
    run = descend("(1-x)^2+100(y-x^2)^2", (0.5, 0.5), 0.001, 100)
    board = ContourBoard(run)
    assert board.view.window == board.frame_runs([run])


@pytest.mark.parametrize(
    ("f", "exact", "start"),
    [("ln(x)", np.log, 3), ("sqrt(x)", np.sqrt, 20), ("exp(x)", np.exp, 0.001), ("tanh(x)", np.tanh, 0.1)],
)
@pytest.mark.parametrize("lr", [1e-9, 1e-3])
def test_a_run_that_barely_moves_still_shows_a_curve(f, exact, start, lr):
    window = CurveBoard(descend(f, start, lr, 5)).view.window
    xs = np.linspace(max(window.left, 1e-9) if start > 1 else window.left, window.right, 99)
    ys = exact(xs)
    assert np.abs(ys - np.linspace(ys[0], ys[-1], 99)).max() > 0.05 * window.height
    assert window.holds(np.array([start, exact(start)]))


def test_a_straight_line_keeps_its_close_window():
    run = descend("2x + 1", 3, 0.1, 5)
    board = CurveBoard(run)
    assert board.view.window == board.frame_runs([run])


@pytest.mark.parametrize("start", [(1, 1), (0.5, -1), (-1, 0.5), (2, 0), (0, 1.5)])
def test_contour_labels_of_different_lengths_do_not_overlap(start):
    run = descend("sin(0.45x^2 - 0.25y^2 + 3) cos(2x + 1.1 - e^y)", start, 0.05, 100)
    board = ContourBoard(run)
    for window in (board.view.window, board.frame_runs([run])):
        board.turn(plot=window)
        labels = contour_labels(run.objective, board.view, run.losses[0], board.kept_clear(board.view))
        boxes = [extent(label, board.view) for label in labels]
        assert len(boxes) > 3
        assert not any(a.overlaps(b) for i, a in enumerate(boxes) for b in boxes[:i])


@pytest.mark.parametrize("upright", [False, True])
def test_years_take_no_comma_but_amounts_do(upright):
    assert (2000, "2000") in linear_ticks(1972, 2016, 600, upright=upright).labels
    assert (2000, "2,000") in linear_ticks(0, 4400, 600, upright=upright).labels
