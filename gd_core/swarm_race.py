"""A fair race down a quadratic valley: each optimiser is tuned, and runs until all starts have arrived."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from gd_core.data import LeastSquares
from gd_core.geometry import Array
from gd_core.swarm import Method, sunflower
from gd_core.valleys import Valley, turned

BETAS, BETA2S = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9), (0.9, 0.99, 0.999)
#: The settings that each optimiser may choose from. The last is the one for a race that is not tuned.
METHODS = {
    "gd": [Method("gd")],
    "momentum": [Method("momentum", beta) for beta in BETAS],
    "adagrad": [Method("adagrad")],
    "adam": [Method("adam", beta, beta2) for beta in BETAS for beta2 in BETA2S],
}
# Plain descent does best just under its stability limit, which is often a round number.
RATES = np.unique([float(f"{0.98 * rate:.2g}") for rate in np.logspace(-3, 1, 161)])
#: A run has arrived if it comes this near by the deadline, and stays until the end.
NEAR, DEADLINE, END = 0.1, 300, 400


def valley(steepness: float, degrees: float) -> LeastSquares:
    """x² + steepness · y², turned about its minimum."""
    return Valley(2, 2 * steepness, degrees).loss


def last_arrivals(hessian: Array, starts: Array, method: Method, rates: Array) -> Array:
    """For each rate, the steps until every start has arrived."""
    steps = method.arrivals(hessian, starts, rates, END, NEAR).max(axis=1)
    return np.where(steps <= DEADLINE, steps, np.inf)


@dataclass(frozen=True, eq=False)
class Race:
    """Each optimiser, with its settings and its rate, from all of the starts."""

    hessian: Array
    starts: Array
    entries: dict[str, tuple[Method, float]]

    @cached_property
    def paths(self) -> dict[str, Array]:
        """Each is indexed by step, start and coordinate."""
        return {
            name: np.array([x[0].T for x in method.places(self.hessian, self.starts, lr, DEADLINE)])
            for name, (method, lr) in self.entries.items()
        }

    @cached_property
    def steps(self) -> dict[str, float]:
        return {
            name: float(last_arrivals(self.hessian, self.starts, method, np.array([lr]))[0])
            for name, (method, lr) in self.entries.items()
        }

    @property
    def ranking(self) -> list[str]:
        return sorted(self.steps, key=self.steps.__getitem__)

    @property
    def winner(self) -> str:
        return self.ranking[0]

    @cached_property
    def steps_by_rate(self) -> dict[str, Array]:
        """The steps at each of `RATES`, with the settings that are best at that rate."""
        return {
            name: np.min([last_arrivals(self.hessian, self.starts, method, RATES) for method in each], axis=0)
            for name, each in METHODS.items()
        }

    def adagrads_rates(self) -> Array:
        """Each parameter's own rate in the last step from the first start."""
        gradients = self.paths["adagrad"][: int(self.steps["adagrad"]), 0] @ self.hessian
        rates: Array = self.entries["adagrad"][1] / np.linalg.norm(gradients, axis=0)
        return rates

    def mean_losses(self, name: str) -> Array:
        """At each step, over the starts."""
        path = self.paths[name]
        losses: Array = (path @ self.hessian * path).sum(axis=2).mean(axis=1) / 2
        return losses

    def leader(self, step: int) -> str:
        return min(self.entries, key=lambda name: self.mean_losses(name)[step])

    def diverges(self, name: str) -> bool:
        return bool(np.abs(self.paths[name][-1]).max() > 1e6)


@cache
def tuned(steepness: float, degrees: float, count: int) -> Race:
    """The race in which each optimiser has its best settings."""
    hessian, starts = valley(steepness, degrees).hessian(), turned(sunflower(count, 2), degrees)
    return Race(hessian, starts, {name: _best(hessian, starts, each) for name, each in METHODS.items()})


def _best(hessian: Array, starts: Array, methods: list[Method]) -> tuple[Method, float]:
    best, fewest = (methods[-1], float(RATES[0])), DEADLINE + 1
    for method in reversed(methods):
        # Only the rates that are inside in time to beat the best so far need to be followed to the end.
        inside = np.isfinite(method.arrivals(hessian, starts, RATES, fewest - 1, NEAR)).all(axis=1)
        if inside.any() and (steps := last_arrivals(hessian, starts, method, RATES[inside])).min() < fewest:
            best, fewest = (method, float(RATES[inside][steps.argmin()])), int(steps.min())
    return best
