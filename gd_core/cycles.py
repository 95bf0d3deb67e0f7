"""Cycles that exact arithmetic would keep, and that rounding alone would break."""

from collections.abc import Sequence

from gd_core.objective import Point

#: A cycle is looked for in this many opening steps.
OPENING_STEPS = 6
_ROUNDING = 4e-15


def near_return(points: Sequence[Point]) -> tuple[Point, Point] | None:
    """The first point that is an earlier one but for rounding, and that earlier one."""
    for later in range(2, len(points)):
        for earlier in range(later - 1):
            if _is_lap(points[earlier : later + 1]):
                return points[later], points[earlier]
    return None


def _is_lap(points: Sequence[Point]) -> bool:
    """Whether each coordinate comes back, and one has moved far enough for this not to be a ball at rest."""
    coordinates = [(values, max(map(abs, values))) for values in zip(*points, strict=True)]
    return all(abs(values[-1] - values[0]) <= _ROUNDING * size for values, size in coordinates) and any(
        max(values) - min(values) > 1e-6 * size for values, size in coordinates
    )
