"""Plain descent and momentum, with the conventions and defaults of torch.optim."""

import math
from dataclasses import dataclass

from gd_core.optimizers.base import Optimizer, Step, Working


@dataclass(frozen=True)
class GD(Optimizer):
    """Move by −ηg."""

    def step(self, slope: float, state: float, lr: float) -> tuple[float, float]:
        return -lr * slope, state

    def rate_limit(self, curvature: float) -> float:
        return _over(2, curvature)

    def workings(self, step: Step) -> tuple[Working, ...]:
        return (step.working("ball({x}) <- ball({x}) - eta slope({g})", "ball({x}) - {lr} dot slope({g})"),)


@dataclass(frozen=True)
class Momentum(Optimizer):
    """Heavy ball: v ← βv + g, then move by −ηv. The state is v."""

    beta: float = 0.9

    def step(self, slope: float, velocity: float, lr: float) -> tuple[float, float]:
        velocity = self.beta * velocity + slope
        return -lr * velocity, velocity

    def rate_limit(self, curvature: float) -> float:
        return _over(2 + 2 * self.beta, curvature)

    def workings(self, step: Step) -> tuple[Working, ...]:
        return self._velocity_line(step), _move_along("v", step, step.after)

    def _velocity_line(self, step: Step) -> Working:
        rule, numbers = "v <- beta v + slope({g})", "v = {beta} dot {v} + slope({g})"
        return step.working(rule, numbers, "new_v", beta=self.beta, v=step.before, new_v=step.after)


@dataclass(frozen=True)
class Nesterov(Momentum):
    """Momentum that looks ahead: v ← βv + g, then move by −η(βv + g). The state is v."""

    def step(self, slope: float, velocity: float, lr: float) -> tuple[float, float]:
        velocity = self.beta * velocity + slope
        return -lr * (self.beta * velocity + slope), velocity

    def rate_limit(self, curvature: float) -> float:
        return _over((2 + 2 * self.beta) / (1 + 2 * self.beta), curvature)

    def workings(self, step: Step) -> tuple[Working, ...]:
        ahead = tuple(self.beta * v + g for v, g in zip(step.after, step.gradient, strict=True))
        rule, numbers = "u <- beta v + slope({g})", "u = {beta} dot {v} + slope({g})"
        look = step.working(rule, numbers, "u", beta=self.beta, v=step.after, u=ahead)
        return self._velocity_line(step), look, _move_along("u", step, ahead)


def _over(bound: float, curvature: float) -> float:
    return bound / curvature if curvature > 0 else math.inf


def _move_along(symbol: str, step: Step, direction: tuple[float, ...]) -> Working:
    rule = "ball({x}) <- ball({x}) - eta " + symbol
    return step.working(rule, "ball({x}) - {lr} dot {direction}", direction=direction)
