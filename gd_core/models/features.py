"""What a model sees of a row: its columns, their powers and products, and their scaling."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement

import numpy as np

from gd_core.objective import Array


def standard_scaling(rows: Array) -> tuple[Array, Array]:
    """Each row's mean and standard deviation, as columns. A row that is constant is not scaled."""
    deviations = np.array([(row.std() if np.ptp(row) else 0) or 1 for row in rows], dtype=float)
    return rows.mean(axis=1, keepdims=True), deviations[:, None]


@dataclass(frozen=True, eq=False)
class Features:
    """Each term is the columns that are multiplied to make it: (0,), (1,), (0, 0), (0, 1) and so on."""

    terms: tuple[tuple[int, ...], ...]
    #: Each term's mean and standard deviation over the training rows, if it is standardised.
    scaling: tuple[Array, Array] | None = None

    @staticmethod
    def count(columns: int, degree: int) -> int:
        return math.comb(columns + degree, degree) - 1

    @classmethod
    def of(cls, x: Array, degree: int = 1, *, standardize: bool = False) -> "Features":
        columns = range(x.shape[1])
        raw = cls(
            tuple(term for n in range(degree) for term in combinations_with_replacement(columns, n + 1))
        )
        return replace(raw, scaling=standard_scaling(raw(x))) if standardize else raw

    @property
    def degree(self) -> int:
        return len(self.terms[-1])

    def __call__(self, x: Array) -> Array:
        """A row for each term and a column for each row of x, the layout in which NumPy is quickest here."""
        values, place = np.empty((len(self.terms), len(x))), {term: i for i, term in enumerate(self.terms)}
        for row, term in zip(values, self.terms, strict=True):
            np.multiply(x[:, term[-1]], values[place[term[:-1]]] if len(term) > 1 else 1, out=row)
        if self.scaling:
            values -= self.scaling[0]
            values /= self.scaling[1]
        return values

    def names(self, columns: Sequence[str]) -> list[str]:
        """Such as area, area^2 and area × rooms."""
        powers = (Counter(term).items() for term in self.terms)
        return [" × ".join(columns[i] + f"^{n}" * (n > 1) for i, n in term) for term in powers]

    def in_own_units(self, point: Array) -> Array:
        """The same linear model's bias and weights, for the terms as they were before they were scaled."""
        if not self.scaling:
            return point
        weights = point[1:] / self.scaling[1].ravel()
        return np.append(point[0] - weights @ self.scaling[0].ravel(), weights)
