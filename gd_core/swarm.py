"""Descent on a quadratic from many starts and at many rates at once, which `descend` would take long over."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from gd_core.geometry import Array

_EPSILON = 1e-8


@dataclass(frozen=True)
class Method:
    """gd, momentum, adagrad or adam. `beta` fades its gradients, and `beta2` their squares."""

    name: str
    beta: float = 0
    beta2: float = 0

    def places(self, hessian: Array, starts: Array, rates: ArrayLike, steps: int) -> Iterator[Array]:
        """The iterates from x₀ on, each indexed by rate, coordinate and start. The minimum is the origin."""
        lr = np.reshape(rates, (-1, 1, 1))
        x = np.tile(starts.T, (len(lr), 1, 1))
        v, s = np.zeros_like(x), np.zeros_like(x)
        yield x
        for t in range(1, steps + 1):
            g = hessian @ x
            v = self.beta * v + g
            if self.name in ("gd", "momentum"):
                # A run that diverges is held far away, so that it cannot overflow.
                x = (x - lr * v).clip(-1e9, 1e9)
            else:
                s = self.beta2 * s + (1 - self.beta2) * g * g if self.beta2 else s + g * g
                first, second = (1 - self.beta**t, 1 - self.beta2**t) if self.name == "adam" else (1, 1)
                x = x - lr * (1 - self.beta) / first * v / (np.sqrt(s / second) + _EPSILON)
            yield x

    def stays(
        self, hessian: Array, starts: Array, rates: ArrayLike, steps: int, near: float
    ) -> Iterator[Array]:
        """At each step, for each rate: how many iterates in a row have had all starts near the minimum."""
        count = np.zeros(np.size(rates))
        for x in self.places(hessian, starts, rates, steps):
            count = (count + 1) * ((x[:, 0] ** 2 + x[:, 1] ** 2).max(axis=1) <= near**2)
            yield count


def sunflower(count: int, radius: float) -> Array:
    """Points spread evenly over a disc, from its rim inwards."""
    index = np.arange(count)
    turn, reach = 2.8 + index * np.pi * (3 - np.sqrt(5)), radius * np.sqrt(1 - index / count)
    return np.column_stack([reach * np.cos(turn), reach * np.sin(turn)])
