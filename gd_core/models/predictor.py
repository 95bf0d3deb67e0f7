"""What a clip needs in order to draw a model's predictions over its data."""

from collections.abc import Callable
from typing import NamedTuple

from gd_core.data.samples import Samples
from gd_core.objective import Array


class Predictor(NamedTuple):
    """`predict(parameters, x)` gives y for each row of x or, with classes, the probability of class 1."""

    training: Samples
    predict: Callable[[Array, Array], Array]
    validation: Samples | None = None
