"""Arithmetic as a graph of shared terms, so that derivatives stay as small as the formula."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import reduce
from typing import Any, NamedTuple

import numpy as np


@dataclass(frozen=True, eq=False)
class Term:
    """An operation on earlier terms. `number` is a constant's value, or a variable's position."""

    graph: Graph = field(repr=False)
    operation: str
    operands: tuple[Term, ...] = field(repr=False)
    number: float

    def apply(self, operation: str, *others: Term | float) -> Term:
        return self.graph.apply(operation, self, *others)

    def __add__(self, other: Term | float) -> Term:
        return self.apply("add", other)

    def __sub__(self, other: Term | float) -> Term:
        return self.apply("subtract", other)

    def __rsub__(self, other: float) -> Term:
        return self.graph.apply("subtract", other, self)

    def __mul__(self, other: Term | float) -> Term:
        return self.apply("multiply", other)

    def __truediv__(self, other: Term | float) -> Term:
        return self.apply("divide", other)

    def __rtruediv__(self, other: float) -> Term:
        return self.graph.apply("divide", other, self)

    def __pow__(self, other: Term | float) -> Term:
        return self.apply("power", other)

    def __neg__(self) -> Term:
        return self * -1.0

    def equals(self, number: float) -> bool:
        return self.operation == "constant" and self.number == number


class Operation(NamedTuple):
    """`scalar` may raise. `array` gives nan where undefined. `partials` takes result and operands."""

    scalar: Callable[..., float]
    array: Callable[..., Any]
    partials: Callable[..., tuple[Term | float, ...]]


def _divide(a: Any, b: Any) -> Any:
    return a / np.where(b == 0, np.nan, b)


def _power(a: Any, b: Any) -> Any:
    if np.ndim(b) == 0 and b > 0:
        return a**b
    # NumPy makes nan⁰ and 1^nan 1, and 0⁻¹ infinite.
    return np.where(np.isnan(a) | np.isnan(b) | ((a == 0) & (b < 0)), np.nan, np.power(a, b))


def _sigmoid(a: float) -> float:
    return 1 / (1 + math.exp(-a)) if a > 0 else math.exp(a) / (1 + math.exp(a))


def _log_cosh(a: float) -> float:
    return math.log1p(2 * math.sinh(a / 2) ** 2) if abs(a) < 40 else abs(a) - math.log(2)


def _log_cosh_array(a: Any) -> Any:
    near = np.minimum(np.abs(a), 40)
    return np.log1p(2 * np.sinh(near / 2) ** 2) + (np.abs(a) - near)


def _tied_slope(extreme: float, *pairs: float) -> float:
    """The mean of the slopes on the two sides of a max or min. `pairs` are each argument and its slope."""
    slopes = [slope for value, slope in zip(pairs[::2], pairs[1::2], strict=True) if value == extreme]
    return (max(slopes) + min(slopes)) / 2


def _tied_slope_array(extreme: Any, *pairs: Any) -> Any:
    slopes = [np.where(a == extreme, slope, np.nan) for a, slope in zip(pairs[::2], pairs[1::2], strict=True)]
    return (reduce(np.fmax, slopes) + reduce(np.fmin, slopes)) / 2


OPERATIONS = {
    "add": Operation(operator.add, np.add, lambda y, a, b: (1, 1)),
    "subtract": Operation(operator.sub, np.subtract, lambda y, a, b: (1, -1)),
    "multiply": Operation(operator.mul, np.multiply, lambda y, a, b: (b, a)),
    "divide": Operation(operator.truediv, _divide, lambda y, a, b: (1 / b, -y / b)),
    "power": Operation(
        math.pow, _power, lambda y, a, b: (0 if b.equals(0) else b * a ** (b - 1), y * a.apply("log"))
    ),
    # |a|^b with and without a's sign: the real value of a power such as 1/3 or 2/3.
    "odd_power": Operation(
        lambda a, b: math.copysign(math.pow(abs(a), b), a),
        lambda a, b: np.copysign(_power(np.abs(a), b), a),
        lambda y, a, b: (b * a.apply("even_power", b - 1), 0),
    ),
    "even_power": Operation(
        lambda a, b: math.pow(abs(a), b),
        lambda a, b: _power(np.abs(a), b),
        lambda y, a, b: (b * a.apply("odd_power", b - 1), 0),
    ),
    "sqrt": Operation(math.sqrt, np.sqrt, lambda y, a: (0.5 / y,)),
    "exp": Operation(math.exp, np.exp, lambda y, a: (y,)),
    "log": Operation(math.log, lambda a: np.log(np.where(a == 0, np.nan, a)), lambda y, a: (1 / a,)),
    "expm1": Operation(math.expm1, np.expm1, lambda y, a: (a.apply("exp"),)),
    "log1p": Operation(
        math.log1p, lambda a: np.log1p(np.where(a == -1, np.nan, a)), lambda y, a: (1 / (a + 1),)
    ),
    "sin": Operation(math.sin, np.sin, lambda y, a: (a.apply("cos"),)),
    "cos": Operation(math.cos, np.cos, lambda y, a: (-a.apply("sin"),)),
    "tan": Operation(math.tan, np.tan, lambda y, a: (y * y + 1,)),
    "asin": Operation(math.asin, np.arcsin, lambda y, a: (1 / (1 - a * a).apply("sqrt"),)),
    "acos": Operation(math.acos, np.arccos, lambda y, a: (-1 / (1 - a * a).apply("sqrt"),)),
    "atan": Operation(math.atan, np.arctan, lambda y, a: (1 / (a * a + 1),)),
    "sinh": Operation(math.sinh, np.sinh, lambda y, a: (a.apply("cosh"),)),
    "cosh": Operation(math.cosh, np.cosh, lambda y, a: (a.apply("sinh"),)),
    # 1 − tanh² rounds to zero in the tails, where this form keeps its digits.
    "tanh": Operation(
        math.tanh, np.tanh, lambda y, a: ((a * 2).apply("sigmoid") * (a * -2).apply("sigmoid") * 4,)
    ),
    "asinh": Operation(math.asinh, np.arcsinh, lambda y, a: (1 / (a * a + 1).apply("sqrt"),)),
    "acosh": Operation(math.acosh, np.arccosh, lambda y, a: (1 / (a * a - 1).apply("sqrt"),)),
    "atanh": Operation(
        math.atanh, lambda a: np.arctanh(np.where(abs(a) == 1, np.nan, a)), lambda y, a: (1 / (1 - a * a),)
    ),
    "log_cosh": Operation(_log_cosh, _log_cosh_array, lambda y, a: (a.apply("tanh"),)),
    "log_add_exp": Operation(
        lambda a, b: max(a, b) + math.log1p(math.exp(-abs(a - b))),
        np.logaddexp,
        lambda y, a, b: ((a - b).apply("sigmoid"), (b - a).apply("sigmoid")),
    ),
    "sigmoid": Operation(
        _sigmoid, lambda a: np.exp(-np.logaddexp(0, -a)), lambda y, a: (y * (-a).apply("sigmoid"),)
    ),
    "softplus": Operation(
        lambda a: max(a, 0.0) + math.log1p(math.exp(-abs(a))),
        lambda a: np.logaddexp(0, a),
        lambda y, a: (a.apply("sigmoid"),),
    ),
    # At a corner the slope is the mean of the two sides, as in PyTorch.
    "abs": Operation(abs, np.abs, lambda y, a: (a.apply("sign"),)),
    "max": Operation(max, lambda *a: reduce(np.maximum, a), lambda y, a, b: (_above(a, b), _above(b, a))),
    "min": Operation(min, lambda *a: reduce(np.minimum, a), lambda y, a, b: (_above(b, a), _above(a, b))),
    "tied_slope": Operation(_tied_slope, _tied_slope_array, lambda *_: ()),  # see `_slope_among`
    "relu": Operation(lambda a: max(a, 0.0), lambda a: np.maximum(a, 0), lambda y, a: (y.apply("sign"),)),
    "sign": Operation(lambda a: float((a > 0) - (a < 0)), np.sign, lambda y, a: (0,)),
}


def _above(a: Term, b: Term) -> Term:
    return ((a - b).apply("sign") + 1) * 0.5


class Graph:
    """Terms in the order they were made, each made once."""

    def __init__(self) -> None:
        self._terms: dict[tuple[str, tuple[Term, ...], float], Term] = {}

    def _term(self, operation: str, operands: tuple[Term, ...], number: float) -> Term:
        return self._terms.setdefault((operation, operands, number), Term(self, operation, operands, number))

    def variable(self, position: int) -> Term:
        return self._term("variable", (), position)

    def new_variable(self) -> Term:
        return self.variable(len(self._terms))

    def constant(self, number: float) -> Term:
        return self._term("constant", (), float(number))

    def apply(self, operation: str, *operands: Term | float) -> Term:
        """Folds constants and drops a factor or power of 1. Anything more would change the domain."""
        terms = tuple(term if isinstance(term, Term) else self.constant(term) for term in operands)
        if all(term.operation == "constant" for term in terms):
            with np.errstate(all="ignore"):
                return self.constant(OPERATIONS[operation].array(*(np.float64(t.number) for t in terms)))
        if operation in ("multiply", "power") and terms[1].equals(1):
            return terms[0]
        if operation == "multiply" and terms[0].equals(1):
            return terms[1]
        return self._term(operation, terms, 0)

    def needed_for(self, results: list[Term]) -> list[Term]:
        """The results and all that they depend on, operands first."""
        needed = set(results)
        for term in reversed(self._terms.values()):
            if term in needed:
                needed.update(term.operands)
        return [term for term in self._terms.values() if term in needed]

    def derivative(self, result: Term, position: int) -> Term:
        """The chain rule, term by term. Terms that do not depend on the variable have no entry."""
        slopes = {self.variable(position): self.constant(1)}
        for term in self.needed_for([result]):
            if not any(operand in slopes for operand in term.operands):
                continue
            if len(term.operands) > 2:
                slopes[term] = self._slope_among(term, slopes)
                continue
            partials = OPERATIONS[term.operation].partials(term, *term.operands)
            for operand, partial in zip(term.operands, partials, strict=True):
                if operand in slopes and partial != 0:
                    part = slopes[operand] * partial
                    slopes[term] = slopes[term] + part if term in slopes else part
        return slopes.get(result, self.constant(0))

    def _slope_among(self, term: Term, slopes: dict[Term, Term]) -> Term:
        """The slope of a max or min of three or more, or of such a slope. No order of arguments matters."""
        if term.operation == "tied_slope":
            extreme, values, parts = term.operands[0], term.operands[1::2], term.operands[2::2]
        else:
            extreme, values, parts = term, term.operands, term.operands
        pairs = zip(values, (slopes.get(part, 0.0) for part in parts), strict=True)
        return extreme.apply("tied_slope", *(item for pair in pairs for item in pair))
