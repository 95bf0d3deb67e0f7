"""The lesson on standardisation, held to sums taken row by row."""

import numpy as np
import pytest

from gd_scenes.pictures.feature_scaling import independent_features
from gd_video.scene import storyboard

RAW = independent_features(40, means=(3, 180), deviations=(1, 100), weights=(5, 0.02), seed=1)
STANDARD = (RAW.x - RAW.x.mean(axis=0)) / RAW.x.std(axis=0)


def played(scene_class):
    scene = storyboard(scene_class)
    return scene, {beat.key.removeprefix("feature_scaling."): beat.values for beat in scene.beats}


def with_ones(x):
    return np.column_stack([np.ones(len(x)), x])


def curvatures(x):
    return np.linalg.eigvalsh(2 * x.T @ x / len(x))


def loss_after(x, start, lr, steps):
    """As a multiple of the least loss."""
    b, *best = np.linalg.lstsq(with_ones(x), RAW.y)[0]
    end = best + np.linalg.matrix_power(np.eye(2) - 2 * lr * x.T @ x / len(x), steps) @ (start - best)
    return np.mean((b + x @ end - RAW.y) ** 2) / np.mean((b + x @ best - RAW.y) ** 2)


def test_each_claim_is_the_datas(lesson):
    scene, said = played(lesson("feature_scaling"))
    along, across = curvatures(RAW.x)
    assert RAW.x.min() > 0  # Litres and minutes.
    assert said["question"]["ratio"] == 100
    assert said["shape"]["ratio"] == pytest.approx((across / along) ** 0.5, rel=5e-3)
    assert said["ratio"]["ratio"] == pytest.approx(across / along, rel=5e-3)
    assert said["cap"] == pytest.approx({"across": across, "bound": 2 / across}, rel=5e-3)
    assert said["round"]["ratio"] == pytest.approx(np.linalg.cond(STANDARD) ** 2)
    assert said["oval"]["ratio"] == pytest.approx((1 + 0.9) / (1 - 0.9))

    predictions = []
    for name, x, run in zip(("slow", "quick"), (RAW.x, STANDARD), scene.runs, strict=True):
        steps, start = said["closing"][name], run.points[0]
        assert run.lr == pytest.approx(2 / curvatures(x).sum())
        assert loss_after(x, start, run.lr, steps) <= 1.01 < loss_after(x, start, run.lr, steps - 1)
        predictions.append(np.linalg.lstsq(with_ones(x), RAW.y)[0][0] + x @ start)
    assert predictions[0] == pytest.approx(predictions[1])
    assert said["divide"]["loss"] == pytest.approx(np.mean((predictions[0] - RAW.y) ** 2))


def test_no_other_rate_rescues_the_raw_features():
    rates = (1 - np.geomspace(1e-6, 0.9, 200)) * 2 / curvatures(RAW.x)[1]
    assert min(loss_after(RAW.x, RAW.fair_start(-4), lr, 36_500) for lr in rates) > 1.01


def test_the_moral_holds_if_the_bias_is_trained_too():
    assert np.linalg.cond(with_ones(RAW.x)) > RAW.loss.elongation
    assert np.linalg.cond(with_ones(STANDARD)) == pytest.approx(RAW.standardised().loss.elongation)


def test_correlated_features_are_still_standardised_and_keep_their_best_fit():
    related = RAW.standardised().correlated(0.9)
    assert related.x.T @ related.x / 40 == pytest.approx(np.array([[1, 0.9], [0.9, 1]]))
    assert related.loss.centre == pytest.approx(np.linalg.lstsq(with_ones(STANDARD), RAW.y)[0][1:])


def test_features_on_one_scale_get_the_generated_clip(lesson):
    _, said = played(
        lesson("feature_scaling", ("(3, 180), deviations=(1, 100)", "(3, 3), deviations=(1, 1)"))
    )
    assert not {"question", "closing"} & set(said)
