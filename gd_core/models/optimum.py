"""The least loss of a linear or logistic model, and where it lies. `inputs` has a column for each example."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gd_core.models.separation import is_separable
from gd_core.objective import Array, Point

_BLOCK = 8192
# Newton's method has nearly always found a minimum by this step, if there is one.
_DOUBTFUL_STEP, _MOST_STEPS = 12, 200
# With more parameters, the linear programme takes minutes.
_MOST_FOR_PROGRAMME = 300


class Optimum(NamedTuple):
    """`point` is None if many points have the least `loss`. Both are None if it is not known, or has none."""

    loss: float | None = None
    point: Point | None = None
    separable: bool = False


def is_affordable(rows: int, parameters: int) -> bool:
    """Whether the optimum can be had in seconds. A million rows of 100 features are just within this."""
    return parameters <= 2000 and rows * parameters**2 <= 2e10


def reduced_system(inputs: Array, y: Array, penalties: Array, weight: float = 1) -> tuple[Array, Array]:
    """A small R and c for which ‖Rθ − c‖² is `weight` times the mean squared error, plus the penalty."""
    reduced = np.zeros((0, len(inputs) + 2))
    for rows in _blocks(len(y)):
        block = np.vstack([np.ones_like(y[rows]), inputs[:, rows], y[rows]]).T
        reduced = np.asarray(np.linalg.qr(np.vstack([reduced, block]), mode="r"))
    reduced *= np.sqrt(weight / len(y))
    if penalties.any():
        reduced = np.vstack([reduced, np.diag(np.sqrt(np.append(penalties, 0) / 2))[1:-1]])
    return reduced[:, :-1], reduced[:, -1]


def weighted_products(inputs: Array, weights: Array) -> Array:
    """The sum over the examples of weight × xxᵀ."""
    products = np.zeros((len(inputs), len(inputs)))
    for rows in _blocks(len(weights)):
        rooted = inputs[:, rows] * np.sqrt(weights[rows])
        products += rooted @ rooted.T
    return products


def linear_optimum(matrix: Array, target: Array) -> Optimum:
    basis = _whitening(matrix)
    best = np.zeros(len(basis))
    for _ in range(2):  # the second pass wins back the digits that a thin valley costs
        best += basis @ ((target - matrix @ best) @ matrix @ basis)
    errors = matrix @ best - target
    return Optimum(float(errors @ errors), _if_unique(best, basis))


def logistic_optimum(inputs: Array, y: Array, penalties: Array) -> Optimum:
    """By Newton's method, in coordinates in which the features are uncorrelated and of one size."""
    basis = _whitening(reduced_system(inputs, y, penalties)[0])
    # A row's margin, which is positive on its own class's side, is point @ signed.
    signed = basis[1:].T @ inputs
    signed += basis[0][:, None]
    signed *= 2 * y - 1
    penalty, may_separate = (basis.T * penalties) @ basis, not penalties.any()

    def loss_at(point: Array) -> float:
        return float(np.logaddexp(0, -point @ signed).mean() + point @ penalty @ point / 2)

    point = np.zeros(len(signed))
    for count in range(_MOST_STEPS):
        margins = point @ signed
        if may_separate and margins.min() > 1e-6:
            return Optimum(separable=True)
        if may_separate and count == _DOUBTFUL_STEP:
            if len(point) > _MOST_FOR_PROGRAMME:
                break
            if is_separable(signed):
                return Optimum(separable=True)
        wrong = np.exp(-np.logaddexp(0, margins))
        hessian = weighted_products(signed, wrong * (1 - wrong) / len(y)) + penalty
        step = np.linalg.lstsq(hessian, signed @ wrong / len(y) - penalty @ point, rcond=1e-15)[0]
        if np.abs(step @ signed).max() < 1e-6:
            return Optimum(loss_at(point + step), _if_unique(basis @ (point + step), basis))
        level = loss_at(point) * (1 + 1e-12)
        while loss_at(point + step) > level:
            step /= 2
        point += step
    return Optimum()


def _whitening(matrix: Array) -> Array:
    """Directions that the matrix maps to orthonormal ones. Those that it maps to nothing are left out."""
    # Columns are scaled first, so that features in very different units do not look dependent.
    sizes = np.linalg.norm(matrix, axis=0)
    sizes[sizes == 0] = 1
    _, values, directions = np.linalg.svd(matrix / sizes, full_matrices=False)
    kept = values > 1e-11 * values[0]
    basis: Array = directions[kept].T / values[kept] / sizes[:, None]
    return basis


def _if_unique(point: Array, basis: Array) -> Point | None:
    return tuple(point.tolist()) if basis.shape[1] == len(point) else None


def _blocks(count: int) -> Iterator[slice]:
    """Work on a block of rows at a time needs no copy of them all."""
    return (slice(first, first + _BLOCK) for first in range(0, count, _BLOCK))
