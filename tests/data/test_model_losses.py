"""Models' losses, derivatives, runs and optima.

model_figures.jsonl was made for the rows below, in float64. PyTorch gave the loss, the gradient, the Hessian
times sin(1, 2, …), and the point after 50 steps of torch.optim at a rate of 0.01. scikit-learn gave the
features (PolynomialFeatures, StandardScaler) and the optimum (LinearRegression, Ridge, LogisticRegression).
"""

import json
import math
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from gd_core import InputError, descend
from gd_core.models import ModelBatches, Samples, model_loss, optimum
from gd_core.models.separation import is_separable

ROW = np.arange(40.0)
X = np.column_stack([3 + 2 * np.sin(ROW), np.cos(2.3 * ROW) - 1])
NUMBERS = 5 + X[:, 0] ** 2 - 3 * X[:, 1] + np.sin(7 * ROW)
CLASSES = X.sum(axis=1) + 2 * np.sin(7 * ROW) > 2
FIGURES = list(map(json.loads, Path(__file__).with_name("model_figures.jsonl").read_text().splitlines()))


def samples(x, y):
    x, y = np.reshape(x, (len(y), -1)).astype(float), np.asarray(y)
    names = tuple(f"x{i + 1}" for i in range(x.shape[1]))
    return Samples(x, y.astype(float), names, classes=("a", "b") if y.dtype == bool else None)


def loss_of(case):
    return model_loss(samples(X, CLASSES if case["classes"] else NUMBERS), **case["model"])


@pytest.mark.parametrize("case", FIGURES, ids=lambda case: str(case["model"]))
def test_the_loss_its_derivatives_and_a_run_agree_with_pytorch(case):
    f = loss_of(case)
    start, direction = 0.5 * np.cos(np.arange(f.dimension)), np.sin(1 + np.arange(f.dimension))
    run = descend(f, start, 0.01, 50, optimizer=case["optimizer"])
    assert_allclose([f.value(*start), run.losses[0]], case["loss"], rtol=1e-9)
    assert_allclose(f.gradient(*start), case["gradient"], rtol=1e-9)
    assert_allclose(ModelBatches(f, 40)(0, *start), case["gradient"], rtol=1e-9)
    assert_allclose(f.hessian(*start) @ direction, case["hessian_times"], rtol=1e-9)
    assert_allclose(f.hessian_times(start)(direction), case["hessian_times"], rtol=1e-9)
    assert_allclose(run.points[-1], case["end"], rtol=1e-9)


@pytest.mark.parametrize("case", FIGURES, ids=lambda case: str(case["model"]))
def test_the_optimum_agrees_with_scikit_learn_and_a_network_has_none(case, monkeypatch):
    monkeypatch.setattr(optimum, "_BLOCK", 16)
    f = loss_of(case)
    assert f.least_loss == (pytest.approx(case["least"], rel=1e-9) if "least" in case else None)
    assert f.known_minimum == (pytest.approx(case["optimum"], rel=1e-8) if "optimum" in case else None)
    assert not f.separable


def test_weights_in_the_original_units_are_those_of_the_raw_fit():
    f = model_loss(samples(X[:, 0], NUMBERS), degree=3, standardize=True)
    own = f.features.in_own_units(np.array(f.known_minimum))
    assert_allclose(own, np.polyfit(X[:, 0], NUMBERS, 3)[::-1], rtol=1e-8)


def test_dependent_features_have_a_least_loss_but_no_one_minimum():
    for y, case in (NUMBERS, FIGURES[0]), (CLASSES, FIGURES[3]):
        f = model_loss(samples(np.column_stack([X, X.sum(axis=1)]), y))
        assert (f.least_loss, f.known_minimum) == (pytest.approx(case["least"], rel=1e-9), None)


@pytest.mark.parametrize("degree", [2, 5, 9])
def test_powers_of_years_keep_their_least_loss(degree):
    years, y = 1990 + ROW, np.sin(ROW / 3)
    expected = np.mean((np.polynomial.Polynomial.fit(years, y, degree)(years) - y) ** 2)
    assert model_loss(samples(years, y), degree=degree).least_loss == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize(
    ("x", "expected"),
    [([1, 2, 3, 4], True), ([1, 2, 2, 4], True), ([1, 2.0001, 2, 4], False), ([1, 4, 2, 3], False)],
    ids=["apart", "touching", "overlapping a little", "nested"],
)
@pytest.mark.parametrize(("unit", "shift"), [(1, 0), (1e-9, 0), (1e9, 0), (1, 2000)])
def test_classes_on_a_line_are_separable_unless_they_overlap(x, expected, unit, shift):
    data = samples(shift + unit * np.array(x), [False, False, True, True])
    f, penalised = model_loss(data), model_loss(data, l2=1e-6)
    assert (f.separable, f.least_loss is None) == (expected, expected)
    assert not penalised.separable
    assert 0 < penalised.least_loss <= math.log(2) + 1e-12


@pytest.mark.parametrize("seed", range(8))
def test_a_polynomial_separates_as_many_changes_of_class_as_its_degree(seed):
    y = np.random.default_rng(seed).permutation(12) < 5
    changes = int(np.diff(y).sum())
    data = samples(2000 + np.arange(12), y)
    assert model_loss(data, degree=changes).separable
    assert not model_loss(data, degree=changes - 1).separable


@pytest.mark.parametrize("is_spoilt", [False, True])
def test_three_rows_in_many_that_alone_have_a_feature_separate_unless_they_disagree(is_spoilt):
    generator = np.random.default_rng(0)
    x, y = generator.normal(size=(20_000, 5)), generator.random(20_000) < 0.5
    rare = [7, 9_001, 19_997]
    x[:, 0], x[rare, 0], y[rare] = 0, 1, [True, True, not is_spoilt]
    assert model_loss(samples(x, y)).separable is not is_spoilt
    whitened = np.linalg.qr(np.column_stack([np.ones(len(y)), x])).Q.T * math.sqrt(len(y))
    assert is_separable(whitened * (2 * y - 1)) is not is_spoilt


def test_a_split_shares_out_each_class_and_only_its_training_rows_set_the_scaling():
    training, held = samples(ROW, ROW < 8).split(0.25, seed=3)
    assert (len(held), held.y.sum(), training.y.sum()) == (10, 2, 6)
    assert sorted([*training.x[:, 0], *held.x[:, 0]]) == ROW.tolist()
    f = model_loss(training, held, standardize=True, l2=5)
    scores = 1 + 2 * (held.x[:, 0] - training.x.mean()) / training.x.std()
    expected = np.mean(np.log1p(np.exp(scores)) - held.y * scores)
    assert_allclose(descend(f, (1, 2), 0.1, 0).validation_losses, [expected])


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"hidden": (100, 100)}, "10,501 parameters, but the limit is 10,000"),
        ({"degree": 10**9}, "the limit is 100"),
        (
            {"degree": 80},
            "x1 reaches 4.99982, so the loss overflows at degree 80. Use a degree of 71 or less",
        ),
        ({"half": True}, "classes have the cross-entropy"),
    ],
)
def test_a_model_that_cannot_be_made_is_refused(settings, cause):
    with pytest.raises(InputError, match=cause):
        model_loss(samples(X, CLASSES), **settings)
