"""The loss that descent minimises to fit a line to data."""

from gd_core.data.dataset import Dataset
from gd_core.data.least_squares import LeastSquares


def mean_squared_error(dataset: Dataset) -> LeastSquares:
    """The loss of y = b + wx, as a function of (b, w)."""
    return dataset.least_squares
