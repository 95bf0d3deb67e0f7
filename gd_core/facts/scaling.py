"""y = b + w₁x₁ + w₂x₂ with b frozen at its best value, and what scaling the features does to its loss."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gd_core.descent import descend
from gd_core.objective import Array, Objective, Point
from gd_core.trace import MAX_STEPS, Trace

# A run has arrived when its loss is within this share of the least.
NEAR_ENOUGH = 0.01


@dataclass(frozen=True, eq=False, kw_only=True)
class Bowl(Objective):
    """L(w) = least + (w − centre)ᵀ M (w − centre), where M is [[p, q], [q, r]] and `shape` is (p, q, r)."""

    centre: tuple[float, float]
    shape: tuple[float, float, float]
    least: float

    def value(self, *coords: float) -> float:
        (p, q, r), u, v = self.shape, coords[0] - self.centre[0], coords[1] - self.centre[1]
        return self.least + p * u * u + 2 * q * u * v + r * v * v

    def gradient(self, *coords: float) -> Point:
        (p, q, r), u, v = self.shape, coords[0] - self.centre[0], coords[1] - self.centre[1]
        return 2 * (p * u + q * v), 2 * (q * u + r * v)

    def hessian(self, *coords: float) -> Array:
        p, q, r = self.shape
        return np.array([[2 * p, 2 * q], [2 * q, 2 * r]])

    @property
    def elongation(self) -> float:
        """The contours' length over their width."""
        along, across = np.linalg.eigvalsh(self.hessian())
        return math.sqrt(across / along)

    @property
    def largest_rate(self) -> float:
        return 2 / float(np.linalg.eigvalsh(self.hessian())[1])


@dataclass(frozen=True, eq=False)
class Features:
    """`x` has a column for each of the two features."""

    x: Array
    y: Array

    @property
    def means(self) -> Array:
        means: Array = self.x.mean(axis=0)
        return means

    @property
    def deviations(self) -> Array:
        deviations: Array = self.x.std(axis=0)
        return deviations

    @cached_property
    def loss(self) -> Bowl:
        """The mean squared error in (w₁, w₂)."""
        centred, rest = self.x - self.means, self.y - self.y.mean()
        best = np.linalg.lstsq(centred, rest, rcond=None)[0]
        (p, q), (_, r) = (self.x.T @ self.x / len(self.y)).tolist()
        return Bowl(
            variables=("w_1", "w_2"),
            text="mean((b + w_1 x_1 + w_2 x_2 − y)^2)",
            name="L",
            centre=(float(best[0]), float(best[1])),
            shape=(p, q, r),
            least=float(np.mean((centred @ best - rest) ** 2)),
        )

    def fair_start(self, off: float) -> Array:
        """Weights with w₁ this far from its best, whose errors average 0.

        Only from such weights can a standardised model, with its own best b, make the same predictions.
        """
        start: Array = self.loss.centre + off * np.array([1, -self.means[0] / self.means[1]])
        return start

    def standardized(self, centred: float = 1, scaled: float = 1) -> "Features":
        """With shares below 1, part of the way there."""
        return replace(self, x=(self.x - centred * self.means) / self.deviations**scaled)


def independent_features(
    rows: int, *, means: Point, deviations: Point, weights: Point, noise: float = 0.5, seed: int = 0
) -> Features:
    """Two features drawn independently, then given exactly these means and standard deviations."""
    generator = np.random.default_rng(seed)
    drawn = Features(generator.uniform(size=(rows, 2)), np.zeros(rows)).standardized()
    x = drawn.x * deviations + means
    return Features(x, 1 + x @ weights + generator.normal(0, noise, rows))


def descend_until_near(bowl: Bowl, start: ArrayLike, share: float) -> Trace:
    """Plain descent at this share of the largest stable rate, up to the step that is near enough."""
    run = descend(bowl, start, float(f"{share * bowl.largest_rate:.2g}"), 100)
    while not (near := np.flatnonzero(_is_near(run.losses, bowl))).size:
        if run.stopped_early or run.steps == MAX_STEPS:
            return run
        run = run.continued(min(math.ceil(1.3 * run.steps), MAX_STEPS))
    return run.continued(int(near[0]))


def has_arrived(run: Trace, bowl: Bowl) -> bool:
    return bool(_is_near(run.losses[-1:], bowl).all())


def _is_near(losses: Array, bowl: Bowl) -> NDArray[np.bool_]:
    return losses <= (1 + NEAR_ENOUGH) * bowl.least
