"""The functions that a formula may name, each built from the graph's operations."""

import math
from collections.abc import Callable
from functools import reduce
from typing import NamedTuple

from gd_core.formula.graph import Term


class Function(NamedTuple):
    build: Callable[..., Term]
    arguments: tuple[int, int] = (1, 1)  # the fewest and the most


def _operation(name: str) -> Callable[..., Term]:
    return lambda a: a.apply(name)


def _folded(name: str) -> Function:
    return Function(lambda *terms: reduce(lambda a, b: a.apply(name, b), terms), (2, 250))


def exponent_beside_one(term: Term) -> Term | None:
    """The u of 1 + exp(u), which overflows long before its logarithm or its reciprocal does."""
    if term.operation == "add":
        for one, other in (term.operands, term.operands[::-1]):
            if one.equals(1) and other.operation == "exp":
                return other.operands[0]
    return None


def _log(term: Term) -> Term:
    exponent = exponent_beside_one(term)
    return exponent.apply("softplus") if exponent else term.apply("log")


FUNCTIONS = {
    **{name: Function(_operation(name)) for name in ("sin", "cos", "tan", "asin", "acos", "atan", "exp")},
    **{name: Function(_operation(name)) for name in ("sinh", "cosh", "tanh", "asinh", "sqrt", "abs", "sign")},
    **{name: Function(_operation(name)) for name in ("relu", "sigmoid", "softplus")},
    "sec": Function(lambda a: 1 / a.apply("cos")),
    "csc": Function(lambda a: 1 / a.apply("sin")),
    "cot": Function(lambda a: a.apply("cos") / a.apply("sin")),
    "ln": Function(_log),
    "log": Function(_log, (1, 2)),
    "log2": Function(lambda a: _log(a) / math.log(2)),
    "log10": Function(lambda a: _log(a) / math.log(10)),
    "log1p": Function(lambda a: _log(a + 1)),
    "cbrt": Function(lambda a: a.apply("odd_power", 1 / 3)),
    "square": Function(lambda a: a**2),
    "pow": Function(lambda a, b: a**b, (2, 2)),
    "max": _folded("max"),
    "min": _folded("min"),
}
ALIASES = {
    **{"arcsin": "asin", "arccos": "acos", "arctan": "atan", "arcsinh": "asinh", "cosec": "csc"},
    **{"fabs": "abs", "absolute": "abs", "sgn": "sign", "power": "pow", "maximum": "max", "minimum": "min"},
}
