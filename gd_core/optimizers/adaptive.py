"""Optimisers that give each coordinate its own rate, with the conventions and defaults of torch.optim."""

import math
from dataclasses import dataclass

from gd_core.optimizers.base import SYMBOLS
from gd_core.optimizers.equations import Rule


@dataclass(frozen=True)
class Adagrad(Rule):
    eps: float = 1e-10
    equations = ("s ← s + g²", "x ← x − η(g/(√(s) + ε))")

    def rate_limit(self, curvature: float) -> float:
        return math.inf  # bouncing feeds s, which lowers the rate until the bouncing stops


@dataclass(frozen=True)
class RMSProp(Rule):
    beta: float = 0.99
    eps: float = 1e-8
    equations = ("s ← βs + (1 − β)g²", "x ← x − η(g/(√(s) + ε))")

    def rate_limit(self, curvature: float) -> float:
        return 0  # as s fades the rate grows, until it jitters


@dataclass(frozen=True)
class Adam(Rule):
    """The divisions by 1 − βᵗ undo the pull of the averages towards their start at zero."""

    beta: float = 0.9
    beta2: float = 0.999
    eps: float = 1e-8
    symbols = SYMBOLS | {"beta": "β₁"}
    equations = (
        "m ← β₁m + (1 − β₁)g",
        "s ← β₂s + (1 − β₂)g²",
        "t ← t + 1",
        "u ← (m/(1 − β₁^t))/(√(s/(1 − β₂^t)) + ε)",
        "x ← x − ηu",
    )

    def rate_limit(self, curvature: float) -> float:
        return 0  # as for RMSProp


@dataclass(frozen=True)
class AdamW(Adam):
    """Adam, with each step also shrinking x by a share that the averages never see."""

    weight_decay: float = 0.01
    equations = (*Adam.equations[:-1], "x ← x − η(u + λx)")


@dataclass(frozen=True)
class Adadelta(Rule):
    """RMSProp, scaled by the root of r, which is the average of its own squared moves."""

    beta: float = 0.9
    eps: float = 1e-6
    equations = ("s ← βs + (1 − β)g²", "u ← (√(r + ε)/√(s + ε))g", "r ← βr + (1 − β)u²", "x ← x − ηu")

    def rate_limit(self, curvature: float) -> float:
        return 0  # it settles below 2/curvature, but is useful only at rates that end in jitter
