"""The functions that a formula may name, each built from the graph's operations."""

import math
from collections.abc import Callable
from functools import reduce
from typing import NamedTuple

from gd_core.formula import logistic
from gd_core.formula.graph import Term


class Function(NamedTuple):
    build: Callable[..., Term]
    arguments: tuple[int, int] = (1, 1)  # the fewest and the most


_MANY = (2, 250)


def _operation(name: str) -> Callable[..., Term]:
    return lambda a: a.apply(name)


def _extreme(name: str) -> Function:
    """max or min. Nested calls become one, so that a tie is settled among all the arguments at once."""

    def build(*terms: Term) -> Term:
        flat = (part for term in terms for part in (term.operands if term.operation == name else (term,)))
        first, *others = dict.fromkeys(flat)
        return first.apply(name, *others) if others else first

    return Function(build, _MANY)


FUNCTIONS = {
    **{name: Function(_operation(name)) for name in ("sin", "cos", "tan", "asin", "acos", "atan")},
    **{name: Function(_operation(name)) for name in ("sinh", "cosh", "tanh", "asinh", "acosh", "atanh")},
    **{name: Function(_operation(name)) for name in ("exp", "expm1", "sqrt", "abs", "sign")},
    **{name: Function(_operation(name)) for name in ("relu", "sigmoid", "softplus")},
    "sec": Function(lambda a: 1 / a.apply("cos")),
    "csc": Function(lambda a: 1 / a.apply("sin")),
    "cot": Function(lambda a: a.apply("cos") / a.apply("sin")),
    "sech": Function(lambda a: 1 / a.apply("cosh")),
    "ln": Function(logistic.log),
    "log": Function(logistic.log, (1, 2)),
    "log2": Function(lambda a: logistic.log(a) / math.log(2)),
    "log10": Function(lambda a: logistic.log(a) / math.log(10)),
    "log1p": Function(logistic.log1p),
    "logsigmoid": Function(lambda a: logistic.log(a.apply("sigmoid"))),
    "logsumexp": Function(lambda *terms: reduce(logistic.log_add_exp, terms), _MANY),
    "cbrt": Function(lambda a: a.apply("odd_power", 1 / 3)),
    "square": Function(lambda a: a**2),
    "pow": Function(lambda a, b: a**b, (2, 2)),
    "hypot": Function(lambda a, b: (a**2 + b**2).apply("sqrt"), (2, 2)),
    "max": _extreme("max"),
    "min": _extreme("min"),
}
ALIASES = {
    **{f"arc{name}": f"a{name}" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **dict.fromkeys(("fabs", "absolute", "realabs"), "abs"),
    **dict.fromkeys(("maximum", "pmax", "fmax"), "max"),
    **dict.fromkeys(("minimum", "pmin", "fmin"), "min"),
    **dict.fromkeys(("expit", "logistic", "logisticsigmoid", "plogis"), "sigmoid"),
    **{"cosec": "csc", "sgn": "sign", "power": "pow", "abs2": "square", "cuberoot": "cbrt", "ramp": "relu"},
    **{"logaddexp": "logsumexp", "log_sigmoid": "logsigmoid"},
}
