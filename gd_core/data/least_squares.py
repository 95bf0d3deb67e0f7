"""The mean squared error of a linear model, at a cost that does not depend on the number of rows."""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from gd_core.objective import Array, Objective, Point


@dataclass(frozen=True, eq=False)
class LeastSquares(Objective):
    """The error of y = bz + wx as a function of (b, w). For a line z is 1, but it may be another feature.

    With `b`, `w` and `loss` for the best fit, the error at (B, W) is

        z_square·(B + W·x_mean − y_mean)² + x_variance·(W − w)² + loss.

    No term is negative, so nothing cancels, as it would between the raw sums of x², xy and y².
    """

    b: float
    w: float
    loss: float
    #: The multiples of z that are nearest to x and to y, which for a line are their means.
    x_mean: float
    y_mean: float
    #: The mean squares of z, and of what is left of x without its multiple of z.
    z_square: float
    x_variance: float
    is_cheap = True

    @classmethod
    def of(cls, z: Array | float, x: Array, y: Array, **names: Any) -> Self:
        """`names` are the variables, text and so on of an Objective."""
        z_square = float(np.mean(z * z))
        x_mean, y_mean = float(np.mean(z * x)) / z_square, float(np.mean(z * y)) / z_square
        dx, dy = x - x_mean * z, y - y_mean * z
        x_variance = float(np.mean(dx * dx))
        w = float(np.mean(dx * dy)) / x_variance
        b, loss = y_mean - w * x_mean, float(np.mean((dy - w * dx) ** 2))
        return cls(b, w, loss, x_mean, y_mean, z_square, x_variance, **names)

    def halved(self) -> Self:
        """Half this error, which is that of z, x and y each divided by √2."""
        return replace(self, loss=self.loss / 2, z_square=self.z_square / 2, x_variance=self.x_variance / 2)

    def _error(self, b: Any, w: Any) -> Any:
        lift, tilt = b + w * self.x_mean - self.y_mean, w - self.w
        return self.z_square * lift * lift + self.x_variance * tilt * tilt + self.loss

    def value(self, *coords: float) -> float:
        return float(self._error(*coords))

    def values(self, *arrays: ArrayLike) -> Array:
        with np.errstate(all="ignore"):
            return np.asarray(self._error(*(np.asarray(array, dtype=float) for array in arrays)))

    def gradient(self, *coords: float) -> Point:
        b, w = coords
        by_b = 2 * self.z_square * (b + w * self.x_mean - self.y_mean)
        return by_b, self.x_mean * by_b + 2 * self.x_variance * (w - self.w)

    def hessian(self, *coords: float) -> Array:
        mixed = self.z_square * self.x_mean
        return np.multiply(2.0, [[self.z_square, mixed], [mixed, mixed * self.x_mean + self.x_variance]])

    @property
    def centre(self) -> tuple[float, float]:
        return self.b, self.w

    @property
    def known_minimum(self) -> Point:
        return self.centre

    @property
    def curvatures(self) -> tuple[float, float]:
        """The eigenvalues of the Hessian: along the valley, then across it."""
        (p, q), (_, r) = self.hessian().tolist()
        across = (p + r) / 2 + math.hypot((r - p) / 2, q)
        # By the determinant: the usual difference loses every digit when x is far from zero.
        return 4 * self.z_square * self.x_variance / across, across

    @property
    def condition_number(self) -> float:
        along, across = self.curvatures
        return across / along

    @property
    def elongation(self) -> float:
        """The contours' length over their width."""
        return math.sqrt(self.condition_number)

    @property
    def valley_direction(self) -> Array:
        """The unit vector along which the error rises most slowly."""
        direction: Array = np.linalg.eigh(self.hessian()).eigenvectors[:, 0]
        return direction

    @property
    def largest_rate(self) -> float:
        """Plain descent on all the rows diverges above this rate."""
        return 2 / self.curvatures[1]
