"""A run that was made elsewhere, by any training loop."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gd_core.formula.names import plain_name
from gd_core.objective import Array, Objective, Point
from gd_core.trace import Trace


@dataclass(frozen=True, eq=False, kw_only=True)
class RecordedLoss(Objective):
    """A function of one parameter vector. Without one, only the recorded losses are known."""

    function: Callable[[Array], Any] | None = field(repr=False)

    def value_at(self, vector: Array) -> float:
        return float(self.function(vector)) if self.function else math.nan

    def value(self, *coords: float) -> float:
        return self.value_at(np.array(coords, dtype=float))

    def gradient(self, *coords: float) -> Point:
        return (math.nan,) * len(coords)


def recorded(
    points: Any = None,
    f: Callable[[Array], Any] | None = None,
    losses: Any = None,
    rates: Any = None,
    label: str | None = None,
) -> Trace:
    """Each row of `points` is a parameter vector. Give `f`, a function of one such vector, or `losses`."""
    rows = np.zeros((len(losses), 0)) if points is None else np.asarray(points).reshape(len(points), -1)
    names = tuple(plain_name(f"θ{i + 1}") for i in range(rows.shape[1]))
    loss = RecordedLoss(variables=names, name="L", text="recorded loss", function=f)
    heights = np.array([loss.value_at(row) for row in rows] if losses is None else losses, dtype=float)
    used = None if rates is None else np.asarray(rates, dtype=float)
    return Trace(loss, rows, heights, rates=used, requested_steps=len(rows) - 1, label=label)
