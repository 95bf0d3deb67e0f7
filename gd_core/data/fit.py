"""The mean squared error of a line, at a cost that does not depend on the number of rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gd_core.data.dataset import Dataset, LeastSquares
from gd_core.objective import Array, Objective, Point


@dataclass(frozen=True, eq=False, kw_only=True)
class MeanSquaredError(Objective):
    """L(b, w) = (b + w·x̄ − ȳ)² + var(x)·(w − w*)² + L*, where w* and L* are the best line's.

    No term is negative, so nothing cancels, as it would between the raw sums of x², xy and y².
    """

    best: LeastSquares
    is_cheap = True

    @property
    def known_minimum(self) -> Point:
        return self.best.b, self.best.w

    def _loss(self, b: Any, w: Any) -> Any:
        best = self.best
        lift, tilt = b + w * best.x_mean - best.y_mean, w - best.w
        return lift * lift + best.x_variance * tilt * tilt + best.loss

    def value(self, *coords: float) -> float:
        return float(self._loss(*coords))

    def values(self, *arrays: ArrayLike) -> Array:
        with np.errstate(all="ignore"):
            return np.asarray(self._loss(*(np.asarray(array, dtype=float) for array in arrays)))

    def gradient(self, *coords: float) -> Point:
        (b, w), best = coords, self.best
        by_b = 2 * (b + w * best.x_mean - best.y_mean)
        return by_b, best.x_mean * by_b + 2 * best.x_variance * (w - best.w)

    def hessian(self, *coords: float) -> Array:
        mean = self.best.x_mean
        return np.array([[2, 2 * mean], [2 * mean, 2 * (mean * mean + self.best.x_variance)]])


def mean_squared_error(dataset: Dataset) -> MeanSquaredError:
    """The loss of y = b + wx, as a function of (b, w)."""
    return MeanSquaredError(
        variables=("b", "w"),
        text="mean((b + w x − y)^2)",
        name="L",
        typst="1/n sum_i (b + w x_i - y_i)^2",
        best=dataset.least_squares,
    )
