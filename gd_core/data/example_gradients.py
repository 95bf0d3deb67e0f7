"""Each example's own gradient, of which a line's full gradient is the mean."""

import numpy as np

from gd_core.data.dataset import Dataset
from gd_core.objective import Array


def example_gradients(dataset: Dataset, line: tuple[float, float]) -> Array:
    """A row for each example: the gradient of its squared error at the line (b, w)."""
    b, w = line
    by_b = (1 if dataset.half else 2) * (w * dataset.x + b - dataset.y)
    return np.column_stack([by_b, by_b * dataset.x])
