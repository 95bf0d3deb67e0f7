"""Patterns in a long row of points: cycles, trends and flights."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gd_core.objective import Array
from gd_core.verdict.flow import length, rounding_error

_LONGEST_PERIOD = 32
_BLOCKS = 8


def lengths(vectors: Array) -> Array:
    result: Array = np.hypot.reduce(np.abs(vectors), axis=-1)
    return result


def period_of(points: Array, tolerance: float) -> int | None:
    """The shortest period that all the points keep, to within a fraction of their spread."""
    spread, rounding = length(np.ptp(points, axis=0)), length(rounding_error(points[-1]))
    if not spread > 100 * rounding:
        return None
    for period in range(2, min(_LONGEST_PERIOD, len(points) // 2) + 1):
        first_lap = np.resize(points[:period], points.shape)
        if lengths(points - first_lap).max() <= tolerance * spread + 8 * rounding:
            return period
    return None


def first_stay(gaps: Array, level: float, steps: int) -> int | None:
    """The first step from which the gap stays within the level for that many steps."""
    outside = np.concatenate([[0], np.cumsum(~(gaps <= level))])
    stays = np.flatnonzero(outside[steps:] == outside[:-steps])
    return int(stays[0]) if len(stays) else None


def has_run_away(points: Array, factor: float) -> bool:
    """Whether the last points each lie farther from the start, and `factor` times the first stride away."""
    distances = lengths(points[-3:] - points[0])
    return (
        len(points) > 2
        and bool((np.diff(distances) > 0).all())
        and distances[-1] > factor * length(points[1] - points[0])
    )


@dataclass(frozen=True)
class Tail:
    """The later part of a look ahead, cut into blocks whose trends can be compared."""

    points: Array

    @cached_property
    def _blocks(self) -> Array:
        size = len(self.points) // _BLOCKS // 2 * 2
        return self.points[-size * _BLOCKS :].reshape(_BLOCKS, size, -1)

    @cached_property
    def strides(self) -> Array:
        """The longest stride of each block."""
        longest: Array = lengths(np.diff(self._blocks, axis=1)).max(axis=1)
        return longest

    @cached_property
    def centres(self) -> Array:
        centres: Array = (self._blocks - self._blocks[:, :1]).mean(axis=1) + self._blocks[:, 0]
        return centres

    @property
    def spread(self) -> float:
        """How far the last block strays from its centre."""
        return float(lengths(self._blocks[-1] - self.centres[-1]).max())

    @cached_property
    def is_smooth(self) -> bool:
        """Whether it moves, and the last block never turns sharply."""
        strides = np.diff(self._blocks[-1], axis=0) / self.strides[-1]
        return bool(self.strides[-1] > 0 and ((strides[1:] * strides[:-1]).sum(axis=1) >= 0).all())

    @property
    def drifts(self) -> bool:
        """Whether block by block it keeps heading one way, whatever bouncing rides on top."""
        moves = np.diff(self.centres, axis=0)
        headings = moves / lengths(moves)[:, None]
        return bool(((headings[1:] * headings[:-1]).sum(axis=1) > 0.9).all())

    @property
    def swings(self) -> bool:
        """Whether every stride all but undoes the one before, and they stay of one length."""
        slips = lengths(self.points[2:] - self.points[:-2])
        return bool(slips.max() + np.ptp(self.strides) < 0.01 * self.strides.min())

    @property
    def strides_grow(self) -> bool:
        return self._strides_change(1)

    @property
    def strides_shrink(self) -> bool:
        return self._strides_change(-1)

    def _strides_change(self, sign: int) -> bool:
        """Whether each block's strides are longer (+1) or shorter (−1) than the last's, beyond rounding."""
        change = sign * np.diff(self.strides)
        rounding = 1e-10 * self.strides[-1] + 8 * length(rounding_error(self.points[-1]))
        return bool((change > 0).all() and change.sum() > rounding)

    @property
    def stays_put(self) -> bool:
        """Whether every block roams over the same ground, which a drift or a random walk does not."""
        low, high = np.quantile(self._blocks, [0.02, 0.98], axis=1)
        widths = high.max(axis=0) - low.min(axis=0)
        shared = high.min(axis=0) - low.max(axis=0)
        return bool(widths.any() and length(shared.clip(0)) >= 0.4 * length(widths))
