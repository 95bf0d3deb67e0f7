"""Paired measurements, and the line that fits them best."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gd_core.data.least_squares import LeastSquares
from gd_core.data.samples import Samples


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
    #: Whether the loss is half the mean squared error.
    half: bool = False

    @classmethod
    def of(cls, samples: Samples, *, half: bool = False) -> "Dataset":
        """From samples that have one feature."""
        (x,), (name,) = samples.x.T, samples.x_names
        return cls(x, samples.y, name, samples.y_name, samples.rows_left_out, None, samples.origin, half)

    def __len__(self) -> int:
        return len(self.x)

    @cached_property
    def least_squares(self) -> LeastSquares:
        """The mean squared error of the line y = b + wx, which knows the best line."""
        text, typst = "mean((b + w x − y)^2)", "1/n sum_i (b + w x_i - y_i)^2"
        whole = LeastSquares.of(1, self.x, self.y, variables=("b", "w"), name="L", text=text, typst=typst)
        if not self.half:
            return whole
        return replace(whole.halved(), text=f"{text}/2", typst=typst.replace("1/n", "1/(2n)"))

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
