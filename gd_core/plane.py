"""The plane on which a run of many parameters is drawn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from gd_core.objective import Array
from gd_core.record import Record

# A run is read this many numbers at a time, so that no copy of it is made.
_BLOCK = 2**20
# Subspace iteration follows this many directions, so that the first two settle in a few passes.
_DIRECTIONS, _MOST_PASSES = 12, 12


@dataclass(frozen=True, eq=False)
class Plane:
    """`directions` has two rows of unit length, at right angles to each other.

    `share` is the part of the points' variance that lies along them, from 0 to 1.
    """

    origin: Array
    directions: Array
    share: float

    @classmethod
    def through(cls, runs: Record | Sequence[Record]) -> "Plane":
        """The plane of the runs' two principal directions, through the lowest of their last points.

        For two parameters it is their own plane.
        """
        runs = [runs] if isinstance(runs, Record) else runs
        size = runs[0].points.shape[1]
        if size == 2:
            return cls(np.zeros(2), np.eye(2), 1.0)
        origin = min(runs, key=lambda run: run.losses[-1]).points[-1].astype(float)
        count = sum(len(run.points) for run in runs)
        mean = (
            origin + sum(block.sum(axis=0) for run in runs for block in _blocks(run.points, origin)) / count
        )
        basis = np.linalg.qr(np.random.default_rng(0).normal(size=(size, min(_DIRECTIONS, size)))).Q
        held = -1.0
        for _ in range(_MOST_PASSES):
            image, total = np.zeros_like(basis), 0.0
            for block in (block for run in runs for block in _blocks(run.points, mean)):
                image += block.T @ (block @ basis)
                total += float(np.vdot(block, block))
            variances, turn = np.linalg.eigh(basis.T @ image)
            directions, gain, held = (
                (basis @ turn[:, :-3:-1]).T,
                variances[-2:].sum() - held,
                variances[-2:].sum(),
            )
            if abs(gain) <= 1e-10 * total:
                break
            basis = np.linalg.qr(image).Q
        # The first run goes from the left and from above, whichever way the solver happened to point.
        signs = np.where(directions @ (runs[0].points[0] - origin) * (-1, 1) < 0, -1, 1)
        return cls(origin, directions * signs[:, None], min(float(held) / total, 1.0) if total else 1.0)

    def project(self, points: Array) -> Array:
        """Each point's two coordinates on the plane."""
        return np.vstack([block @ self.directions.T for block in _blocks(points, self.origin)])

    def lift(self, across: float, up: float) -> Array:
        """The parameters at a place on the plane."""
        parameters: Array = self.origin + np.array([across, up]) @ self.directions
        return parameters


def _blocks(points: Array, origin: Array) -> Iterator[Array]:
    rows = max(_BLOCK // points.shape[1], 1)
    return (points[first : first + rows] - origin for first in range(0, len(points), rows))
