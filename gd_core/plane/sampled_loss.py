"""A costly loss over a window, from a fixed number of calls."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gd_core.geometry.window import Array, Window
from gd_core.objective import Objective, Point
from gd_core.progress import with_progress

_SIDE = 25
#: How often the loss is called for one picture. A count, and not a time, so that frames never vary.
CALLS = _SIDE**2
# Past this, an interpolation's own sums could overflow.
_HIGHEST = 1e300
_DESCRIPTION = "Sampling the loss"
# From heights on a square grid and two arrays of places, each from 0 to 1, to the heights there.
_Interpolate = Callable[[Array, Array, Array], Array]


@dataclass(frozen=True, eq=False, kw_only=True)
class SampledLoss(Objective):
    """It interpolates the samples. It is undefined near any that was not finite, and has no gradient."""

    heights: Array = field(repr=False)
    interpolated: Callable[..., Array] = field(repr=False)
    is_cheap = True

    @property
    def has_gaps(self) -> bool:
        return not np.isfinite(self.heights).all()

    def values(self, *arrays: ArrayLike) -> Array:
        return self.interpolated(*np.broadcast_arrays(*(np.asarray(array, float) for array in arrays)))

    def value(self, *coords: float) -> float:
        return float(self.values(*coords))

    def gradient(self, *coords: float) -> Point:
        return (np.nan,) * len(coords)


def sample_curve(loss: Callable[[float], float], left: float, right: float) -> SampledLoss:
    places = np.linspace(left, right, CALLS)
    heights = _sampled(loss, places[:, None])
    return SampledLoss(
        variables=("a",),
        text="loss",
        heights=heights,
        interpolated=lambda x: np.asarray(np.interp(x, places, heights)),
    )


def sample_surface(loss: Callable[[float, float], float], window: Window) -> SampledLoss:
    across, up = np.linspace(window.left, window.right, _SIDE), np.linspace(window.bottom, window.top, _SIDE)
    places = np.stack(np.meshgrid(across, up, indexing="ij"), axis=-1)
    heights = _sampled(loss, places.reshape(-1, 2)).reshape(_SIDE, _SIDE)
    missing = np.isnan(heights)
    filled = _filled(heights)
    interpolate = _best_interpolation(filled, ~missing)

    def interpolated(a: Array, b: Array) -> Array:
        a, b = (a - window.left) / window.width, (b - window.bottom) / window.height
        # No contour may show a loss below all that were seen, such as a negative squared error.
        smooth = interpolate(filled, a, b).clip(filled.min(), filled.max())
        return np.where(_spline(1)(1.0 * missing, a, b) > 0.5, np.nan, smooth) if missing.any() else smooth

    return SampledLoss(variables=("a", "b"), text="loss", heights=heights, interpolated=interpolated)


def _sampled(loss: Callable[..., float], places: Array) -> Array:
    with np.errstate(all="ignore"):
        heights = np.array([loss(*place) for place in with_progress(places.tolist(), _DESCRIPTION)], float)
    return np.where(np.abs(heights) < _HIGHEST, heights, np.nan)


def _filled(heights: Array) -> Array:
    """The heights, carried on into their gaps with the least bending, so that no contour hooks at a gap."""
    missing, flat = np.isnan(heights).ravel(), np.nan_to_num(heights).ravel()
    if missing.any() and not missing.all():
        same = np.eye(_SIDE)
        bend = np.diff(same, 2, axis=0)
        bends = np.vstack([np.kron(bend, same), np.kron(same, bend)])
        known, unit = flat[~missing], np.abs(flat).max() or 1
        guessed = unit * np.linalg.lstsq(bends[:, missing], -bends @ (flat / unit))[0]
        flat[missing] = guessed.clip(known.min(), known.max())
    return flat.reshape(heights.shape)


def _best_interpolation(heights: Array, known: NDArray[np.bool_]) -> _Interpolate:
    """The one that best predicts the other samples from every second row and column.

    A high degree is exact in a polynomial's thin valley, but rings at a cliff or on a steep wall.
    """
    places = np.meshgrid(*[np.linspace(0, 1, _SIDE)] * 2, indexing="ij")
    shares = np.linspace(0, 1, 11)
    deciles = np.quantile(heights, shares)

    def error(interpolate: _Interpolate) -> float:
        # It is measured in ranks, since contours crowd where the loss is low.
        guessed = interpolate(heights[::2, ::2], *places)
        ranks = np.interp([guessed[known], heights[known]], deciles, shares)
        return float(np.square(ranks[0] - ranks[1]).sum())

    return min((_spline(3), _spline(5), _on_logs(_spline(3)), _on_logs(_spline(1))), key=error)


def _spline(degree: int) -> _Interpolate:
    from scipy.interpolate import RectBivariateSpline

    def interpolate(heights: Array, a: Array, b: Array) -> Array:
        knots = np.linspace(0, 1, len(heights))
        return np.asarray(RectBivariateSpline(knots, knots, heights, kx=degree, ky=degree).ev(a, b))

    return interpolate


def _on_logs(inner: _Interpolate) -> _Interpolate:
    def interpolate(heights: Array, a: Array, b: Array) -> Array:
        low = heights.min()
        offset = float(np.quantile(heights - low, 0.1) or np.ptp(heights) / 100 or 1)
        logs = np.log(heights - low + offset)
        return np.asarray(np.exp(inner(logs, a, b).clip(max=logs.max())) - offset + low)

    return interpolate
