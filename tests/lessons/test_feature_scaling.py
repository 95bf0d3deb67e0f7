"""The lesson on standardisation, held to sums taken row by row."""

import numpy as np
import pytest
from beat_ends import beat_ends, tells_its_story
from displayed_maths import false_statements

RAW = np.column_stack([(3.9, 2.4, 4.3, 1.9, 1.8, 3.7), (13, 1, 9, 15, 7, 3)])
GROWTH = np.array((39.4, 20.8, 38.6, 29.0, 22.0, 30.2))
HOURS, Y = RAW - RAW.mean(axis=0), GROWTH - GROWTH.mean()
MINUTES, STANDARD = HOURS * (1, 60), HOURS / HOURS.std(axis=0)


def curvatures(x):
    return np.linalg.eigvalsh(2 * x.T @ x / len(x))


def share_left(x, steps, lr=None, start=(0, 0)):
    """Of the distance to the best weights, by default at the best rate."""
    lr, away = lr or 2 / curvatures(x).sum(), start - np.linalg.lstsq(x, Y)[0]
    step = np.eye(2) - 2 * lr * x.T @ x / len(x)
    return np.linalg.norm(np.linalg.matrix_power(step, steps) @ away) / np.linalg.norm(away)


def shapes_at(key):
    return beat_ends("feature_scaling")[key].shapes


def number(key, shape):
    return shapes_at(key)[shape].content.value


def test_each_claim_is_the_datas():
    said = {key: end.values for key, end in beat_ends("feature_scaling").items()}
    gentle, steep = curvatures(HOURS)
    assert said["std"] == pytest.approx({"water": 1, "sun": np.sqrt(np.mean(HOURS[:, 1] ** 2)), "ratio": 5})
    assert said["squares"] == pytest.approx({"water": gentle / 2, "sun": steep / 2})
    assert said["law"] == pytest.approx({"gentle": gentle, "steep": steep, "ratio": 5, "times": 25})
    assert said["valley"]["ratio"] == pytest.approx(steep / gentle)
    assert said["cap"] == pytest.approx({"across": steep, "steps": 58, "percent": 99})
    assert number("recount", "lines.facts/curvature1part1") == pytest.approx(curvatures(MINUTES)[1])
    assert number("cap", "cap/part3") == pytest.approx(2 / steep)
    times = (np.linalg.cond(MINUTES) / np.linalg.cond(HOURS)) ** 2
    assert dict(shapes_at("recount")["growth/why"].content.values) == pytest.approx(
        {"spread": 60, "times": times}
    )
    assert said["round"]["lr"] == pytest.approx(1 / curvatures(STANDARD)[1])
    assert said["recount"]["steps"] == number("recount", "count/part1")
    assert np.corrcoef(STANDARD.T)[0, 1] == pytest.approx(0)


@pytest.mark.parametrize("weights", [(0, 0), (6, 0.8), (-3, 11)])
def test_with_centred_features_the_best_bias_is_the_mean_growth_at_any_weights(weights):
    (bias,) = np.linalg.lstsq(np.ones((6, 1)), GROWTH - HOURS @ weights)[0]
    assert dict(shapes_at("features")["table.predictions/bias"].content.values)["b"] == pytest.approx(bias)


@pytest.mark.parametrize(("key", "nudge"), [("features", (0, 0)), ("water", (1, 0)), ("sun", (0, 1))])
def test_the_marks_are_the_predictions_and_miss_by_the_nudged_feature(key, nudge):
    marks = np.array([shapes_at(key)[f"table.predictions/mark{index}"].points[0][1] for index in range(6)])
    soil = shapes_at(key)["table.plants/soil"].points[0][1]
    assert (soil - marks) / 12 == pytest.approx(GROWTH + HOURS @ nudge)


def test_the_best_weight_grows_as_the_feature_shrinks():
    best = shapes_at("divide")["plot.ground/minimum"].at
    assert best == pytest.approx(np.linalg.lstsq(MINUTES, Y)[0] * (1, 300))
    assert STANDARD @ best == pytest.approx(Y)


@pytest.mark.parametrize(("key", "x"), [("cap", HOURS), ("recount", MINUTES), ("round", STANDARD)])
def test_each_run_stops_as_it_arrives_from_any_start(key, x):
    steps, best = number(key, "count/part1"), np.linalg.lstsq(x, Y)[0]
    for start in (0, 0), (9, -3), (-1, 0.5):
        assert share_left(x, steps, start=start) <= 0.01 < share_left(x, steps - 1, start=start)
    ball = shapes_at(key)["plot.run/ball"].at
    assert np.linalg.norm(ball - best) <= 0.01 * np.linalg.norm(best)


@pytest.mark.parametrize(("x", "steps"), [(HOURS, 55), (MINUTES, 205_000)])
def test_no_other_rate_is_much_quicker(x, steps):
    rates = (1 - np.geomspace(1e-7, 0.9, 200)) * 2 / curvatures(x)[1]
    assert min(share_left(x, steps, lr) for lr in rates) > 0.01


@pytest.mark.parametrize("row", [0, 1])
def test_the_sticks_and_squares_are_the_errors_of_a_raised_weight(row):
    errors, shapes = HOURS @ (np.linalg.lstsq(HOURS, Y)[0] + np.eye(2)[row]) - Y, shapes_at("squares")
    sticks = np.array([shapes[f"squares.each/error {row} {index}"].points for index in range(6)])
    assert (sticks[:, 0, 1] - sticks[:, 1, 1]) / 36 == pytest.approx(abs(errors))
    assert dict(shapes[f"squares.losses/loss{row}"].content.values)["loss"] == pytest.approx(
        np.mean(errors**2)
    )


def test_the_moral_holds_if_the_bias_is_trained_too():
    raw, standard = (np.linalg.cond(np.column_stack([x, np.ones(6)])) ** 2 for x in (RAW, STANDARD))
    assert raw > 25
    assert standard == pytest.approx(1)


@pytest.mark.parametrize("units", [(1000, 1), (1, 3600), (0.01, 7)])
def test_standardised_features_do_not_depend_on_their_units_even_if_they_are_correlated(units):
    raw = RAW @ [(1, 3), (0, 1)]
    first, second = ((x - x.mean(axis=0)) / x.std(axis=0) for x in (raw, raw * units))
    assert curvatures(first) == pytest.approx(curvatures(second))


def test_correlated_features_make_a_valley_that_no_units_remove():
    shapes = shapes_at("together")
    x = shapes["scatter.plants/plants"].points
    assert x.std(axis=0) == pytest.approx([1, 1])
    assert np.corrcoef(x.T)[0, 1] == pytest.approx(0.9)
    errors = (shapes["plot.ground/contour"].points - shapes["plot.ground/minimum"].at) @ x.T
    assert np.ptp(np.mean(errors**2, axis=1)) == pytest.approx(0, abs=1e-6)
    assert min(np.linalg.cond(x * (1, unit)) ** 2 for unit in np.geomspace(0.1, 10, 41)) == pytest.approx(19)


def test_no_rate_hurries_the_run_along_the_tilted_valley():
    shapes = shapes_at("together")
    x, path = shapes["scatter.plants/plants"].points, shapes["plot.run/path"].points
    away, steps = (
        path[0] - shapes["plot.ground/minimum"].at,
        dict(shapes["still/steps"].content.values)["steps"],
    )

    def left(lr, count):
        step = np.linalg.matrix_power(np.eye(2) - 2 * lr * x.T @ x / len(x), count)
        return np.linalg.norm(step @ away) / np.linalg.norm(away)

    assert left(0.5, steps) <= 0.01 < min(left(lr, steps - 1) for lr in np.linspace(0.3, 0.53, 231))


def meanings(board, layer, text, t):
    sun = RAW[:, 1]
    if layer == "law.result":
        return {"{curvature}": curvatures(HOURS)[1], "{std}": sun.std(), "times": 1}, {}
    if layer == "table.predictions":
        return {"b": GROWTH.mean()}, {}
    return {"x": sun, "{mean}": sun.mean(), "{std}": sun.std(), "med": 1}, {"x": STANDARD[:, 1]}


def test_the_rule_is_the_one_that_standardises(lesson):
    assert false_statements(lesson("feature_scaling"), meanings) == []
    assert false_statements(
        lesson("feature_scaling", ("(x - {mean})", "(x + {mean})")), meanings, first_only=True
    )


@pytest.mark.parametrize("edit", [("39.4", "35"), ("(13, 1,", "(1, 13,")])
def test_plants_that_do_not_fit_the_story_get_the_generated_clip(lesson, edit):
    assert not tells_its_story(lesson("feature_scaling", edit), "feature_scaling")
