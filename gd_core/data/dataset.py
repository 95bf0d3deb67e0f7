"""Paired measurements, and the line that fits them best."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class LeastSquares:
    """The best line y = b + wx, its mean squared error, and all else that the error of any line needs."""

    b: float
    w: float
    loss: float
    x_mean: float
    y_mean: float
    x_variance: float

    @property
    def curvatures(self) -> tuple[float, float]:
        """The eigenvalues of the loss's Hessian: along the valley, then across it."""
        half_trace = 1 + self.x_mean * self.x_mean + self.x_variance
        across = half_trace + math.hypot(half_trace - 2, 2 * self.x_mean)
        # By the determinant: the usual difference loses every digit when x is far from zero.
        return 4 * self.x_variance / across, across

    @property
    def condition_number(self) -> float:
        """1 when the contours are circles. Its square root is their length over their width."""
        along, across = self.curvatures
        return across / along


@dataclass(frozen=True, eq=False)
class Dataset:
    """`scaling` is the mean and standard deviation that were taken out of x, if it is standardised.

    `origin` names the file, and the sheet, that the rows were read from.
    """

    x: NDArray[np.float64]
    y: NDArray[np.float64]
    x_name: str = "x"
    y_name: str = "y"
    rows_left_out: int = 0
    scaling: tuple[float, float] | None = None
    origin: str = ""

    def __len__(self) -> int:
        return len(self.x)

    @cached_property
    def least_squares(self) -> LeastSquares:
        x_mean, y_mean = float(self.x.mean()), float(self.y.mean())
        dx, dy = self.x - x_mean, self.y - y_mean
        x_variance = float(np.mean(dx * dx))
        w = float(np.mean(dx * dy)) / x_variance
        loss = float(np.mean((dy - w * dx) ** 2))
        return LeastSquares(y_mean - w * x_mean, w, loss, x_mean, y_mean, x_variance)

    def standardized(self) -> "Dataset":
        """The same rows, with x shifted to mean 0 and scaled to variance 1."""
        mean, deviation = float(self.x.mean()), float(self.x.std())
        return replace(self, x=(self.x - mean) / deviation, scaling=(mean, deviation))

    def thinned(self, most: int) -> "Dataset":
        """At most so many rows, for drawing only: the outermost ones and a seeded sample of the rest."""
        if len(self) <= most:
            return self
        outermost = np.unique([self.x.argmin(), self.x.argmax(), self.y.argmin(), self.y.argmax()])
        sample = np.random.default_rng(0).choice(len(self), most, replace=False)
        rows = np.sort(np.concatenate([outermost, sample[~np.isin(sample, outermost)]])[:most])
        return replace(self, x=self.x[rows], y=self.y[rows])
