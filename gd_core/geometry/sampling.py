"""The graph of a function as a polyline: dense where it bends, broken at poles, jumps and gaps."""

from collections.abc import Callable

import numpy as np

from gd_core.geometry.window import Array, Window

_FIRST_SAMPLES = 161
_ROUNDS = 22
_MOST_SAMPLES = 6000
# Shares of the window's height: a fifth of a pixel, and a step that is plainly a jump.
_TOLERANCE = 3e-4
_JUMP = 4e-3
# Off centre, so that a wave whose period divides the spacing cannot hide.
_PROBE, _SECOND_PROBE = 0.4626, 0.79


def sample_graph(function: Callable[[Array], Array], window: Window) -> Array:
    """Points (x, f(x)) across the window, with NaN for f where the line must break."""

    def heights(values: Array) -> Array:
        return ((values - window.bottom) / window.height).clip(-1, 2)

    xs = np.linspace(window.left, window.right, _FIRST_SAMPLES)
    ys = np.asarray(function(xs), float)
    rough = np.arange(len(xs) - 1)
    with np.errstate(all="ignore"):
        for _ in range(_ROUNDS):
            probes = xs[rough] + _PROBE * (xs[rough + 1] - xs[rough])
            probed = function(probes)
            left, middle, right = heights(ys[rough]), heights(probed), heights(ys[rough + 1])
            bent = np.abs(middle - (left + _PROBE * (right - left))) > _TOLERANCE
            # A bend one way and then the other can cross the chord just at the probe.
            second = heights(function(xs[rough] + _SECOND_PROBE * (xs[rough + 1] - xs[rough])))
            bent |= np.abs(second - (left + _SECOND_PROBE * (right - left))) > _TOLERANCE
            edge = (np.isnan(left) != np.isnan(middle)) | (np.isnan(middle) != np.isnan(right))
            unseen = (np.minimum(np.minimum(left, right), middle) > 1) | (
                np.maximum(np.maximum(left, right), middle) < 0
            )
            split = (bent & ~unseen) | edge
            if not split.any() or len(xs) > _MOST_SAMPLES:
                rough = rough[:0]
                break
            rough = rough[split]
            xs, ys = np.insert(xs, rough + 1, probes[split]), np.insert(ys, rough + 1, probed[split])
            first_halves = rough + np.arange(len(rough))
            rough = np.stack([first_halves, first_halves + 1], axis=1).ravel()
        # What is still steep after all that halving is not continuous.
        jumps = rough[np.abs(heights(ys[rough + 1]) - heights(ys[rough])) > _JUMP] + 1
        ys = ys.clip(window.bottom - 1e3 * window.height, window.top + 1e3 * window.height)
    return np.insert(np.column_stack([xs, ys]), jumps, np.nan, axis=0)
