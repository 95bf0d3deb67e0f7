"""What adaptive optimisers remember of past gradients: a sum, or an average in which old terms fade."""

import numpy as np

from gd_core.geometry import Array


def weights_of(count: int, beta: float | None = None) -> Array:
    """How much each of so many terms counts, oldest first. With no `beta` they are simply summed."""
    return np.ones(count) if beta is None else (1 - beta) * beta ** np.arange(count - 1.0, -1, -1)


def root_of_squares(gradients: Array, beta: float | None = None) -> Array:
    """√s once these gradients have been met, for each parameter."""
    root: Array = np.sqrt(weights_of(len(gradients), beta) @ np.square(gradients))
    return root
