"""Finding room for a label or an inset among what is already drawn."""

import numpy as np
from numpy.typing import NDArray

from gd_core.geometry.window import Array, Box, Point, point

_CELL = 6


class Occupancy:
    """How much is drawn in any part of a box, from weighted points."""

    def __init__(self, bounds: Box, points: Array, weights: Array) -> None:
        self._bounds = bounds
        shape = int(bounds.width / _CELL) + 2, int(bounds.height / _CELL) + 2
        inside = bounds.holds(points)
        grid = np.zeros(shape)
        np.add.at(grid, tuple((self._cells(points[inside]) + 1).T), weights[inside])
        self._sums = grid.cumsum(axis=0).cumsum(axis=1)

    def best_centre(self, size: Point, near: Point, pull: float = 1.0) -> Point:
        """The emptiest place for a box of this size; `pull` is the price of each pixel from `near`."""
        bounds, half = self._bounds, np.array(size) / 2
        axes = [
            np.arange(low + reach, max(high - reach, low + reach + 1), _CELL)
            for low, high, reach in zip(bounds[:2], bounds[2:], half, strict=True)
        ]
        centres = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2)
        last = np.array(self._sums.shape) - 1
        x0, y0 = self._cells(centres - half).clip(0, last).T
        x1, y1 = (self._cells(centres + half) + 1).clip(0, last).T
        covered = self._sums[x1, y1] - self._sums[x0, y1] - self._sums[x1, y0] + self._sums[x0, y0]
        away = np.abs(centres - near)
        # Nearness is measured to the box's edge, with a slight liking for being centred on the thing.
        distance = np.hypot(*(away - half).clip(min=0).T) + 0.25 * np.hypot(*away.T)
        return point(centres[np.argmin((covered + pull * distance).round(3))])

    def _cells(self, points: Array) -> NDArray[np.intp]:
        return ((points - self._bounds[:2]) / _CELL).astype(np.intp)
