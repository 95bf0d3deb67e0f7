"""The function that descent minimises, with its derivatives."""

from __future__ import annotations

import inspect
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from textwrap import shorten
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gd_core.errors import InputError
from gd_core.formula import parse
from gd_core.formula.graph import Term
from gd_core.formula.names import plain_name, typst_symbol
from gd_core.formula.program import Program
from gd_core.gradient_check import check_gradient

Array = NDArray[np.float64]
Point = tuple[float, ...]


@dataclass(frozen=True, eq=False, kw_only=True)
class Objective(ABC):
    """A function of any number of variables.

    A subclass defines `value` and `gradient`, and overrides `hessian` and `values` if it can do better
    than differences and a loop. None of them raises: they give nan where undefined and inf on overflow.
    """

    variables: tuple[str, ...]
    text: str
    name: str = "f"
    typst: str | None = None
    #: Whether `values` is quick on large arrays. If it is not, grids are coarser and looks ahead shorter.
    is_cheap: ClassVar[bool] = False

    @property
    def symbols(self) -> tuple[str, ...]:
        """The variables as Typst maths."""
        return tuple(map(typst_symbol, self.variables))

    @property
    def dimension(self) -> int:
        return len(self.variables)

    @property
    def is_slow(self) -> bool:
        """Whether the thousands of gradients that a verdict takes would cost many seconds."""
        return False

    @property
    def known_minimum(self) -> Point | None:
        """Its one minimum, if that is known in closed form. A valley can be too thin to follow in floats."""
        return None

    @abstractmethod
    def value(self, *coords: float) -> float: ...

    @abstractmethod
    def gradient(self, *coords: float) -> Point: ...

    def value_at(self, vector: Array) -> float:
        """`value`, with the coordinates in one array."""
        return self.value(*vector.tolist())

    def validation_losses(self, points: Iterable[Array]) -> Array | None:
        """The loss of each point on rows that were held out, if there are any."""
        return None

    def hessian(self, *coords: float) -> Array:
        here = np.array(coords, dtype=float)
        with np.errstate(all="ignore"):
            widths = np.where(here == 0, 1e-6, 1e-6 * np.abs(here))
            ahead, behind = (
                np.array([self.gradient(*point) for point in (here + side * np.diag(widths)).tolist()])
                for side in (1, -1)
            )
            rows: Array = (ahead - behind) / (2 * widths[:, None])
            return (rows + rows.T) / 2

    def values(self, *arrays: ArrayLike) -> Array:
        """`value` over arrays, broadcast together."""
        grids = _broadcast(arrays)
        with np.errstate(all="ignore"):
            flat = list(map(self.value, *(grid.ravel().tolist() for grid in grids)))
        return np.array(flat, dtype=float).reshape(grids[0].shape)

    def evaluator(self) -> Callable[..., Point]:
        """A function of the coordinates that gives the value and then the gradient, for tight loops."""
        value, gradient = self.value, self.gradient
        return lambda *coords: (value(*coords), *gradient(*coords))

    def __deepcopy__(self, memo: object) -> Self:
        return self


def check_drawable(f: Objective) -> None:
    """Refuses a function that has too many variables for a curve or for contours."""
    if f.dimension > 2:
        raise InputError(
            f"{f.text} has {f.dimension} variables ({shorten(', '.join(f.variables), 40)}), and a clip shows "
            "one or two. Put numbers for the others, and give each variable one letter. "
            "Or print the run with gd-video trace, from a given start."
        )


def _broadcast(arrays: Sequence[ArrayLike]) -> Sequence[Array]:
    return np.broadcast_arrays(*(np.asarray(array, dtype=float) for array in arrays))


@dataclass(frozen=True, eq=False, kw_only=True)
class FormulaObjective(Objective):
    """A typed formula, with exact derivatives."""

    typed: str = field(repr=False)
    term: Term = field(repr=False)
    is_cheap = True

    def __reduce__(self) -> tuple[Any, ...]:
        return _from_formula, (self.typed, self.variables)

    @cached_property
    def _slopes(self) -> list[Term]:
        return [self.term.graph.derivative(self.term, i) for i in range(self.dimension)]

    @cached_property
    def _value(self) -> Program:
        return Program([self.term], self.dimension)

    @cached_property
    def _with_gradient(self) -> Program:
        return Program([self.term, *self._slopes], self.dimension)

    @cached_property
    def _with_hessian(self) -> Program:
        graph, size = self.term.graph, self.dimension
        pairs = [sorted((i, j)) for i in range(size) for j in range(size)]
        return Program([self.term, *(graph.derivative(self._slopes[i], j) for i, j in pairs)], size)

    def value(self, *coords: float) -> float:
        return self._value.at(*map(float, coords))[0]

    def gradient(self, *coords: float) -> Point:
        return self._with_gradient.at(*map(float, coords))[1:]

    def hessian(self, *coords: float) -> Array:
        return np.array(self._with_hessian.at(*map(float, coords))[1:]).reshape(self.dimension, -1)

    def values(self, *arrays: ArrayLike) -> Array:
        return self._value.over(*_broadcast(arrays))

    def evaluator(self) -> Callable[..., Point]:
        return self._with_gradient.at


@dataclass(frozen=True, eq=False, kw_only=True)
class PythonObjective(Objective):
    """A Python function, and its gradient given by hand."""

    function: Callable[..., Any] = field(repr=False)
    derivative: Callable[..., Any] = field(repr=False)

    def value(self, *coords: float) -> float:
        try:
            return _real(self.function(*coords))
        except OverflowError:
            return math.inf
        except (ArithmeticError, ValueError):
            return math.nan

    def gradient(self, *coords: float) -> Point:
        try:
            slopes = self.derivative(*coords)
        except OverflowError:
            return (math.inf,) * len(coords)
        except (ArithmeticError, ValueError):
            return (math.nan,) * len(coords)
        if type(slopes) is float:
            return (slopes,)
        return tuple(map(_real, slopes if isinstance(slopes, tuple | list) else np.ravel(slopes)))


def _real(number: Any) -> float:
    if type(number) is float:
        return number
    return math.nan if isinstance(number, complex) else float(number)


@lru_cache(maxsize=64)
def _from_formula(typed: str, variables: tuple[str, ...] | None) -> Objective:
    formula = parse(typed, variables)
    return FormulaObjective(
        variables=formula.variables,
        text=formula.text,
        name=formula.name,
        typst=formula.typst,
        typed=typed,
        term=formula.term,
    )


def objective(
    f: str | Callable[..., Any] | Objective,
    gradient: Callable[..., Any] | None = None,
    variables: Sequence[str] | None = None,
) -> Objective:
    """An Objective from a formula, or from a Python function of the coordinates and its gradient."""
    if isinstance(f, Objective | str) and gradient is not None:
        raise InputError("Only a Python function takes a gradient; a formula's is worked out. Leave it out.")
    if isinstance(f, Objective):
        return f
    if isinstance(f, str):
        return _from_formula(f, tuple(variables) if variables else None)
    if not callable(f):
        raise InputError(f'f must be a formula such as "x^2" or a Python function, not {type(f).__name__}.')
    if not callable(gradient):
        raise InputError("A Python function needs its gradient: pass gradient=..., or give f as a formula.")
    names = tuple(map(plain_name, variables or _parameters(f)))
    if not names:
        raise InputError("f has no named argument. Give it one for each variable, as in lambda x, y: ...")
    title = getattr(f, "__name__", "f")
    text = f"{title if title.isidentifier() else 'f'}({', '.join(names)})"
    made = PythonObjective(variables=names, text=text, function=f, derivative=gradient)
    check_gradient(
        made, [[0.6 * (i % 2) + x * (-0.7) ** (i % 5) for i in range(len(names))] for x in (0.37, -1.3, 2.9)]
    )
    return made


def _parameters(f: Callable[..., Any]) -> list[str]:
    if isinstance(f, np.ufunc):
        return ["x", "y"][: f.nin]
    try:
        parameters = inspect.signature(f).parameters.values()
    except ValueError:  # some built-in functions have no signature
        return ["x"]
    return [p.name for p in parameters if p.default is p.empty and p.kind <= p.POSITIONAL_OR_KEYWORD]
