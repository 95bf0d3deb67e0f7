"""Refuses a gradient, given by hand, that is not its function's."""

import math
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from gd_core.errors import InputError


class Differentiable(Protocol):
    @property
    def variables(self) -> tuple[str, ...]: ...

    def value(self, *coords: float) -> float: ...

    def gradient(self, *coords: float) -> Sequence[float]: ...


def check_gradient(f: Differentiable, points: Sequence[Sequence[float]]) -> None:
    for point in points:
        try:
            with np.errstate(all="ignore"):
                given = f.gradient(*point)
                measured = [_differences(f, point, axis) for axis in range(len(point))]
        except (TypeError, IndexError) as error:
            names = ", ".join(f.variables)
            raise InputError(
                f"f and its gradient must each take ({names}) and return numbers: {error}. "
                "Give each variable its own argument, as in lambda x, y: ..."
            ) from error
        if len(given) != len(point):
            raise InputError(f"The gradient must return {len(point)} number(s), not {len(given)}.")
        for name, claimed, differences in zip(f.variables, given, measured, strict=True):
            doubt, slope = min(differences, default=(0, math.nan))
            # The wider differences of a fast ripple agree with each other and are all wrong.
            confirmed = any(abs(claimed - other) < 1e-3 * abs(other) for _, other in differences)
            if abs(claimed - slope) > 1e-3 * abs(slope) and doubt < 1e-4 and not confirmed:
                raise InputError(
                    f"The gradient disagrees with f at {describe(point)}: it gives {claimed:.6g} for {name}, "
                    f"but f's slope is {slope:.6g}. Correct it, or give f as a formula."
                )


def _differences(f: Differentiable, point: Sequence[float], axis: int) -> list[tuple[float, float]]:
    """Central differences of many widths, each after its relative error. At a corner that is large."""

    def at(offset: float) -> float:
        return f.value(*point[:axis], point[axis] + offset, *point[axis + 1 :])

    here, found = at(0), []
    for power in range(-13, -3):
        width = 10.0**power * (abs(point[axis]) or 1)
        if not (width := (point[axis] + width) - point[axis]):
            continue
        ahead, behind = (at(width) - here) / width, (here - at(-width)) / width
        central, wider = (ahead + behind) / 2, (at(7.3 * width) - at(-7.3 * width)) / (14.6 * width)
        error = abs(ahead - behind) + abs(central - wider) + 1e-15 * abs(here) / width
        if central and math.isfinite(error):
            found.append((error / abs(central), central))
    return found


def describe(point: Sequence[float]) -> str:
    """A point, for a message."""
    text = ", ".join(f"{coord:.6g}" for coord in point)
    return text if len(point) == 1 else f"({text})"
