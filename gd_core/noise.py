"""Seeded noise on the gradient, which stands in for the error of a mini-batch."""

from dataclasses import dataclass

import numpy as np

from gd_core.objective import Objective
from gd_core.simulation import BatchGradient


@dataclass(frozen=True, eq=False)
class NoisyGradient:
    """Adds normal noise with the standard deviation `noise` to each slope of f, or of its `batches`."""

    objective: Objective
    noise: float
    seed: int = 0
    batches: BatchGradient | None = None

    @property
    def size(self) -> int | None:
        """The size of a batch, if there are any."""
        return getattr(self.batches, "size", None)

    def __call__(self, step: int, *point: float) -> list[float]:
        slopes = self.batches(step, *point) if self.batches else self.objective.gradient(*point)
        # The 1 keeps this stream apart from that of the batches' order.
        noisy: list[float] = np.random.default_rng([self.seed, step, 1]).normal(slopes, self.noise).tolist()
        return noisy
