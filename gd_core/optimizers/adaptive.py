"""Optimisers that give each coordinate its own rate, with the conventions and defaults of torch.optim."""

from dataclasses import dataclass
from math import inf, sqrt

from gd_core.objective import Point
from gd_core.optimizers.base import Optimizer, Step, Working


@dataclass(frozen=True)
class Adagrad(Optimizer):
    """s ← s + g², then move by −ηg/(√s + ε). The state is s."""

    eps: float = 1e-10

    def step(self, slope: float, squares: float, lr: float) -> tuple[float, float]:
        squares += slope * slope
        return -lr * slope / (sqrt(squares) + self.eps), squares

    def rate_limit(self, curvature: float) -> float:
        return inf  # bouncing feeds s, which lowers the rate until the bouncing stops

    def workings(self, step: Step) -> tuple[Working, ...]:
        rule, numbers = "s <- s + slope({g})^2", "s = {s} + slope({g})^2"
        return (
            step.working(rule, numbers, "new_s", s=step.before, new_s=step.after),
            _scaled_move(step, step.after, self.eps),
        )


@dataclass(frozen=True)
class RMSProp(Optimizer):
    """s ← βs + (1 − β)g², then move by −ηg/(√s + ε). The state is s."""

    beta: float = 0.99
    eps: float = 1e-8

    def step(self, slope: float, squares: float, lr: float) -> tuple[float, float]:
        squares = self.beta * squares + (1 - self.beta) * slope * slope
        return -lr * slope / (sqrt(squares) + self.eps), squares

    def rate_limit(self, curvature: float) -> float:
        return 0  # as s fades the rate grows, until it jitters

    def workings(self, step: Step) -> tuple[Working, ...]:
        return (
            _average(step, "s", "beta", self.beta, "^2", step.before, step.after),
            _scaled_move(step, step.after, self.eps),
        )


@dataclass(frozen=True)
class Adam(Optimizer):
    """m ← βm + (1 − β)g and s ← β₂s + (1 − β₂)g², then move by −ηm̂/(√ŝ + ε). The state is (m, s, t).

    The hats undo the pull of the zero start: m̂ = m/(1 − βᵗ) and ŝ = s/(1 − β₂ᵗ).
    """

    beta: float = 0.9
    beta2: float = 0.999
    eps: float = 1e-8
    initial_state = (0.0, 0.0, 0)

    def step(
        self, slope: float, state: tuple[float, float, int], lr: float
    ) -> tuple[float, tuple[float, float, int]]:
        beta, beta2, (mean, squares, t) = self.beta, self.beta2, state
        mean = beta * mean + (1 - beta) * slope
        squares = beta2 * squares + (1 - beta2) * slope * slope
        t += 1
        return -lr * mean / (1 - beta**t) / (sqrt(squares / (1 - beta2**t)) + self.eps), (mean, squares, t)

    def rate_limit(self, curvature: float) -> float:
        return 0  # as for RMSProp

    def workings(self, step: Step) -> tuple[Working, ...]:
        old_means, old_squares, _ = zip(*step.before, strict=True)
        means, squares, (t, *_) = zip(*step.after, strict=True)
        first, second = 1 - self.beta**t, 1 - self.beta2**t
        exact = _eps_matters(tuple(s / second for s in squares), self.eps)
        ratio = tuple(m / first / (sqrt(s / second) + self.eps) for m, s in zip(means, squares, strict=True))
        rule = r"u <- frac(m \/ (1 - beta_1^t), sqrt(s \/ (1 - beta_2^t))" + " + epsilon" * exact + ")"
        numbers = r"u = frac({m} \/ {first}, sqrt({s} \/ {second})" + " + {eps}" * exact + ")"
        return (
            _average(step, "m", "beta_1", self.beta, "", old_means, means),
            _average(step, "s", "beta_2", self.beta2, "^2", old_squares, squares),
            step.working(
                rule, numbers, "u", m=means, s=squares, first=first, second=second, eps=self.eps, u=ratio
            ),
            step.working("ball({x}) <- ball({x}) - eta u", "ball({x}) - {lr} dot {u}", u=ratio),
        )


def _average(step: Step, name: str, symbol: str, beta: float, power: str, old: Point, new: Point) -> Working:
    rule = f"{name} <- {symbol} {name} + (1 - {symbol}) slope({{g}}){power}"
    numbers = f"{name} = {{beta}} dot {{old}} + {{rest}} dot slope({{g}}){power}"
    return step.working(rule, numbers, "new", beta=beta, rest=1 - beta, old=old, new=new)


def _eps_matters(squares: Point, eps: float) -> bool:
    """ε stays off the screen unless it changes a digit that is shown."""
    return sqrt(min(squares)) < 1e6 * eps


def _scaled_move(step: Step, squares: Point, eps: float) -> Working:
    exact = _eps_matters(squares, eps)
    rule = "ball({x}) <- ball({x}) - eta frac(slope({g}), sqrt(s)" + " + epsilon" * exact + ")"
    numbers = "ball({x}) - {lr} dot frac(slope({g}), sqrt({s})" + " + {eps}" * exact + ")"
    return step.working(rule, numbers, s=squares, eps=eps)
