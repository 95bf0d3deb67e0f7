"""Seeded mini-batches: which rows each step sees, and the gradient that they give."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from gd_core.data.dataset import Dataset

# Epochs are shuffled and summed this many rows at a time, so that a step costs no NumPy call.
_ROWS_IN_A_BLOCK = 4096


class Batches:
    """Each epoch shuffles the rows and deals them out `size` at a time; its last batch may be smaller.

    Step 0 is the one that leaves the start. Pass an instance to `descend` as `batches`.
    """

    def __init__(self, dataset: Dataset, size: int, seed: int = 0) -> None:
        self.dataset = dataset
        self.size = min(size, len(dataset))
        self.seed = seed
        self.steps_per_epoch = math.ceil(len(dataset) / self.size)
        self._epochs_in_a_block = math.ceil(_ROWS_IN_A_BLOCK / len(dataset))
        self._steps_in_a_block = self._epochs_in_a_block * self.steps_per_epoch
        self._order = lru_cache(maxsize=1)(self._shuffle)
        self._moments = lru_cache(maxsize=1)(self._summarise)

    def rows(self, step: int) -> NDArray[np.intp]:
        """The indices, in the dataset, of the rows that this step uses."""
        block, within = divmod(step, self._steps_in_a_block)
        epoch, batch = divmod(within, self.steps_per_epoch)
        return self._order(block)[epoch, batch * self.size : (batch + 1) * self.size]

    def examples_seen(self, steps: int) -> int:
        epochs, batches = divmod(steps, self.steps_per_epoch)
        return epochs * len(self.dataset) + batches * self.size

    def __call__(self, step: int, b: float, w: float) -> tuple[float, float]:
        """The gradient of the mean squared error over this step's rows."""
        block, within = divmod(step, self._steps_in_a_block)
        dx, dy, dx_dx, dx_dy = self._moments(block)[within].tolist()
        best = self.dataset.least_squares
        # A row's error is lift + w·dx − dy, where dx and dy are measured from the means of all rows.
        lift = b + w * best.x_mean - best.y_mean
        by_b = 2 * (lift + w * dx - dy)
        return by_b, best.x_mean * by_b + 2 * (lift * dx + w * dx_dx - dx_dy)

    def _shuffle(self, block: int) -> NDArray[np.intp]:
        in_order = np.tile(np.arange(len(self.dataset)), (self._epochs_in_a_block, 1))
        return np.random.default_rng([self.seed, block]).permuted(in_order, axis=1)

    def _summarise(self, block: int) -> NDArray[np.float64]:
        """For each batch of the block, the means of dx, dy, dx² and dx·dy."""
        order, best = self._order(block), self.dataset.least_squares
        dx, dy = self.dataset.x[order] - best.x_mean, self.dataset.y[order] - best.y_mean
        firsts = np.arange(0, len(self.dataset), self.size)
        sizes = np.diff(firsts, append=len(self.dataset))
        means = [np.add.reduceat(term, firsts, axis=1) / sizes for term in (dx, dy, dx * dx, dx * dy)]
        return np.stack(means, axis=-1).reshape(-1, 4)
