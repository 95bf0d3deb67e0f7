"""What a step of momentum or of Adagrad is made of."""

from typing import NamedTuple

import numpy as np

from gd_core.descent import descend
from gd_core.geometry.window import Array, Point, point
from gd_core.trace import Trace


class Pushes(NamedTuple):
    """A momentum step is the sum of these: β times the last step, and −η∇f."""

    carried: Point
    fresh: Point

    @classmethod
    def at(cls, run: Trace, step: int) -> "Pushes":
        fresh = -run.rate(step) * run.gradients[step]
        return cls(point(run.points[step + 1] - run.points[step] - fresh), point(fresh))

    @property
    def agree(self) -> tuple[bool, ...]:
        """For each axis, whether the two point the same way."""
        return tuple(a * b > 0 for a, b in zip(self.carried, self.fresh, strict=True))


def own_rates(run: Trace) -> Array:
    """Row t is Adagrad's η/√Σg² for each parameter, in the step from t. Its tiny ε is left out."""
    rates: Array = run.lr / np.hypot.accumulate(np.abs(run.gradients))
    return rates


def is_stunted(run: Trace) -> bool:
    """Whether this is Adagrad or RMSProp, and its first three slopes are most of its last sum of squares."""
    if run.optimizer.name not in ("adagrad", "rmsprop"):
        return False
    kept = getattr(run.optimizer, "beta", 1.0) ** np.arange(run.steps)[::-1]
    squares = kept * np.square(run.gradients[: run.steps]).sum(axis=1)
    return bool(squares[:3].sum() > squares[3:].sum())


def gait(run: Trace, steps: int) -> Array:
    """Where this run's optimiser gets to on a slope that never changes, as shares of the whole way."""
    places: Array = descend("-x", 0, run.lr, steps, optimizer=run.optimizer).points[:, 0]
    return places / float(places[-1])


def root_sum_square(gradients: tuple[float, ...] | Array) -> float:
    return float(np.hypot.reduce(np.abs(gradients)))


def adagrad_share(gradients: tuple[float, ...]) -> float:
    """The length of the step that the last of these gradients gives, as a share of η."""
    return abs(gradients[-1]) / root_sum_square(gradients)
