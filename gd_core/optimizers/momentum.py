"""Descent with momentum, with the conventions of torch.optim."""

from dataclasses import dataclass

from gd_core.optimizers.equations import Rule
from gd_core.optimizers.gd import GD


@dataclass(frozen=True)
class Momentum(Rule):
    """Polyak's heavy ball."""

    beta: float = 0.9
    equations = ("v ← βv + g", "x ← x − ηv")

    def rate_limit(self, curvature: float) -> float:
        return (1 + self.beta) * GD().rate_limit(curvature)


@dataclass(frozen=True)
class Nesterov(Rule):
    """Momentum that looks one step ahead."""

    beta: float = 0.9
    equations = ("v ← βv + g", "u ← βv + g", "x ← x − ηu")

    def rate_limit(self, curvature: float) -> float:
        return (1 + self.beta) / (1 + 2 * self.beta) * GD().rate_limit(curvature)
