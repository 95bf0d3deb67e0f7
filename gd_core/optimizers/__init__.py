"""The optimisers, and how a name or a user's object becomes one."""

import math
import pkgutil
from dataclasses import dataclass, replace
from importlib import import_module
from inspect import isabstract
from numbers import Real
from typing import Any

from gd_core.errors import InputError
from gd_core.optimizers.adaptive import Adadelta, Adagrad, Adam, AdamW, RMSProp
from gd_core.optimizers.base import Optimizer, Step, Working, numeric_attributes
from gd_core.optimizers.equations import Rule
from gd_core.optimizers.gd import GD
from gd_core.optimizers.momentum import Momentum, Nesterov
from gd_core.optimizers.newton import Newton

#: Every optimiser that a file of this package defines, by name.
OPTIMIZERS: dict[str, type[Optimizer]] = {
    kind().name: kind
    for module in pkgutil.iter_modules(__path__)
    for kind in vars(import_module(f"{__name__}.{module.name}")).values()
    if isinstance(kind, type)
    and issubclass(kind, Optimizer)
    and kind not in (Optimizer, Rule)
    and not isabstract(kind)
}


@dataclass(frozen=True)
class _Borrowed(Optimizer):
    """Any object with a `step` method."""

    rule: Any

    @property
    def name(self) -> str:
        return str(getattr(self.rule, "name", type(self.rule).__name__.lower()))

    @property
    def initial_state(self) -> Any:
        return getattr(self.rule, "initial_state", 0.0)

    @property
    def settings(self) -> dict[str, float]:
        return numeric_attributes(self.rule)

    def step(self, slope: float, state: Any, lr: float) -> tuple[float, Any]:
        move, state = self.rule.step(slope, state, lr)
        return move, state


def make_optimizer(optimizer: str | Optimizer, beta: float | None = None) -> Optimizer:
    """The optimiser of that name, or the one given. `beta` is the momentum, or RMSProp's decay."""
    if not isinstance(optimizer, str):
        if isinstance(optimizer, type) or not hasattr(optimizer, "step"):
            raise InputError("An optimiser is a name, or an instance of a class with step(slope, state, lr).")
        if beta is not None:
            raise InputError("beta goes with an optimiser's name. Set it on your own optimiser instead.")
        return optimizer if isinstance(optimizer, Optimizer) else _Borrowed(optimizer)
    kind: Any = OPTIMIZERS.get(name := optimizer.strip().lower())
    if name == "sgd":
        raise InputError("sgd is plain descent on batches of data. Use gd, and for data add --batch 1.")
    if kind is None:
        from difflib import get_close_matches

        close = get_close_matches(name, OPTIMIZERS, n=1)
        mend = f"Did you mean {close[0]}?" if close else f"Choose from {', '.join(OPTIMIZERS)}."
        raise InputError(f"Unknown optimiser {optimizer!r}. {mend}")
    if beta is not None and not hasattr(kind, "beta"):
        *others, last = (other for other, each in OPTIMIZERS.items() if hasattr(each, "beta"))
        raise InputError(f"{name} has no beta. Leave it out, or use {', '.join(others)} or {last}.")
    if beta is not None and not (isinstance(beta, Real) and 0 <= beta < 1):
        raise InputError(f"beta must be at least 0 and below 1, not {beta}. Try 0.9.")
    made: Optimizer = kind() if beta is None else kind(beta=float(beta))
    return made


def weight_decay_of(optimizer: Optimizer) -> float:
    return optimizer.weight_decay if isinstance(optimizer, AdamW) else 0.0


def with_weight_decay(optimizer: Optimizer, weight_decay: float | None) -> Optimizer:
    if weight_decay is None:
        return optimizer
    if not isinstance(optimizer, AdamW):
        raise InputError(f"{optimizer.name} has no weight decay. Use adamw or, on data, an L2 penalty.")
    if (
        isinstance(weight_decay, bool)
        or not isinstance(weight_decay, Real)
        or not 0 <= weight_decay < math.inf
    ):
        raise InputError(f"The weight decay must be a finite number, 0 or more, not {weight_decay!r}.")
    return replace(optimizer, weight_decay=float(weight_decay))
