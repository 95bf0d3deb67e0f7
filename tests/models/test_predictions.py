"""The plot of a model's predictions."""

from dataclasses import replace

import numpy as np
import pytest
from model_rows import classes, numbers, trained

from gd_core.frames import styles_of
from gd_core.frames.predictions import ProbabilityMap, thinned
from gd_core.geometry import Window
from gd_video.picture import layout
from gd_video.picture.board import Board
from gd_video.picture.predictions import put_predictions

WINDOW = Window(-3, 3, -2, 2)


def sigmoid(z):
    return (1 + np.tanh(z / 2)) / 2


def board_of(*runs, reached=20, window=None):
    board = Board()
    board.add_dials(reached=reached)
    predictors = [run.objective.predictor for run in runs]
    put_predictions(board, "p", layout.PLOT, runs, predictors, styles_of(runs), window)
    return board


def corners(shape):
    return shape.points[np.isfinite(shape.points[:, 0])]


@pytest.mark.parametrize(("steepness", "pixels"), [(0.01, 0.5), (5, 0.5), (1e9, 2.5)])
def test_a_round_boundary_is_drawn_where_it_is_however_sure_the_model(steepness, pixels):
    drawn = ProbabilityMap(lambda x: sigmoid(steepness * (np.hypot(*x.T) - 1.5)), WINDOW).boundary()
    assert np.ptp(corners(drawn), axis=0) == pytest.approx([3, 3], abs=0.03)
    assert np.abs(np.hypot(*corners(drawn).T) - 1.5).max() * layout.PLOT.width / WINDOW.width < pixels


def test_each_shade_starts_at_its_probability():
    bands = list(ProbabilityMap(lambda x: sigmoid(2 * x[:, 0]), WINDOW).shading())
    assert [sigmoid(2 * corners(band)[:, 0].max()) for band in bands[:3]] == pytest.approx([0.4, 0.25, 0.1])
    assert [sigmoid(2 * corners(band)[:, 0].min()) for band in bands[3:]] == pytest.approx([0.6, 0.75, 0.9])


@pytest.mark.parametrize("chance", [0.5, np.nan])
def test_a_model_with_no_opinion_has_no_boundary_and_no_shade(chance):
    chances = ProbabilityMap(lambda x: np.full(len(x), chance), WINDOW)
    assert not any(len(corners(shape)) for shape in (chances.boundary(), *chances.shading()))


@pytest.mark.parametrize("step", [3, 20])
def test_each_form_shows_the_model_at_the_step_reached(step):
    def drawn(samples, **model):
        run = trained(samples, 0.05, **model)
        return run.points[step], np.vstack([*map(corners, board_of(run, reached=step).shapes_of("p.fit0"))])

    (b, w1, w2), curve = drawn(numbers(), degree=2)
    assert curve[:, 1] == pytest.approx(np.polyval([w2, w1, b], curve[:, 0]))
    (b, w), curve = drawn(classes(1))
    assert curve[:, 1] == pytest.approx(sigmoid(b + w * curve[:, 0]))
    (b, *w), boundary = drawn(classes(2))
    assert len(boundary) > 1
    assert b + boundary @ w == pytest.approx(0, abs=1e-9)
    (b, *w), dots = drawn(rows := numbers(3))
    assert dots == pytest.approx(np.column_stack([rows.y, b + rows.x @ w]))
    (b, *w), dots = drawn(rows := classes(3))
    by_class = np.column_stack([rows.y, sigmoid(b + rows.x @ w)])[np.argsort(rows.y, kind="stable")]
    assert np.column_stack([dots[:, 0].round(), dots[:, 1]]) == pytest.approx(by_class)


def test_a_diverging_run_lies_under_a_good_one_and_leaves_the_window_alone():
    wild, good = trained(numbers(), 5), trained(numbers(), 0.1)
    both = board_of(wild, good)
    assert both.showing("p.fit") == ["p.fit0", "p.fit1"]
    assert board_of(good, wild).showing("p.fit") == ["p.fit1", "p.fit0"]
    assert both.windows == board_of(good).windows


def test_a_curve_that_is_out_of_view_is_pointed_to():
    rows = numbers()
    board = board_of(trained(replace(rows, y=rows.y + 100)), reached=0)
    _, arrow = board.shapes_of("p.fit0")
    assert arrow.end[1] < arrow.start[1]


def test_only_validation_rows_are_hollow():
    run = trained(numbers(), holdout=0.2)
    (solid,), (_, holes) = (board_of(run).shapes_of(name) for name in ("p.rows", "p.validation"))
    assert (len(solid.points), holes.colour) == (24, "paper")
    assert holes.points[:, 1] == pytest.approx(run.objective.validation.y)


def test_thinning_keeps_the_outermost_rows_and_a_rare_class():
    rows = classes(rows=50_000)
    rows = replace(rows, y=1.0 * (np.arange(len(rows)) < 7))
    few = thinned(rows, 400)
    assert (len(few), few.y.sum()) == (400, 7)
    assert np.ptp(few.x, axis=0) == pytest.approx(np.ptp(rows.x, axis=0))


def test_a_given_window_is_kept():
    run = trained(numbers())
    assert board_of(run, window=(0, 1, 2, 3)).windows["p"] == Window(0, 1, 2, 3)
    assert board_of(run, window=(0, 1)).windows["p"] == replace(board_of(run).windows["p"], left=0, right=1)
