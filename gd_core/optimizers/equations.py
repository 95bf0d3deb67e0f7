"""Update rules written as equations, from which their code, their symbols and their numbers all come.

In an equation x is a coordinate, g its slope and η the rate. Any other name is a setting, or the left side of
an equation. Equations are worked in order, and the last gives x. One that counts the steps in t is not shown.
"""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gd_core.formula import Formula, parse
from gd_core.formula.graph import Graph, Term
from gd_core.formula.names import GREEK, plain_name, typst_symbol
from gd_core.formula.printing import Spelling, to_text, to_typst_as_written
from gd_core.formula.program import compile_terms
from gd_core.formula.tree import Binary, Bracket, Node, Variable, variables_in
from gd_core.objective import Array, Objective, Point, objective
from gd_core.optimizers.base import Optimizer, States, Step, StepFunction, Value, Working

# With more parameters than this, a step is quicker on arrays than on floats.
_MOST_FLOATS = 24
_COLOURED = {"x": "ball({x})", "g": "slope({g})"}


class Equation(NamedTuple):
    target: str
    formula: Formula


@lru_cache
def read(equations: tuple[str, ...]) -> tuple[Equation, ...]:
    sides = (equation.split("←") for equation in equations)
    return tuple(Equation(plain_name(left.strip()), parse(right)) for left, right in sides)


@lru_cache
def remembered(equations: tuple[str, ...]) -> tuple[str, ...]:
    """The names that make up the state: those whose value from the step before is read."""
    lines, used = read(equations), set[str]()
    names = []
    for target, formula in lines[:-1]:
        used.update(formula.variables)
        names += [target] * (target in used)
    return tuple(names)


@lru_cache(maxsize=256)
def compiled(
    equations: tuple[str, ...], settings: tuple[tuple[str, float], ...], dimension: int, on_arrays: bool
) -> Callable[..., Any]:
    """The step for whole points, as one Python function. With `on_arrays`, a coordinate may be an array."""
    graph, names = Graph(), remembered(equations)
    lr, no_state = graph.new_variable(), graph.new_variable()
    before = [{name: graph.new_variable() for name in ("x", "g", *names)} for _ in range(dimension)]
    after = [own | {"η": lr} | {name: graph.constant(value) for name, value in settings} for own in before]
    for terms in after:
        for target, formula in read(equations):
            terms[target] = _substituted(formula.term, [terms[name] for name in formula.variables])

    def each(coordinates: list[dict[str, Term]], *wanted: str) -> Any:
        rows = [tuple(terms[name] for name in wanted) for terms in coordinates]
        return tuple(row if len(row) > 1 else row[0] for row in rows) if wanted else no_state

    arguments = each(before, "x"), each(before, "g"), each(before, *names), lr
    return compile_terms(arguments, (each(after, "x"), each(after, *names)), on_arrays=on_arrays)


def _substituted(term: Term, variables: list[Term]) -> Term:
    """The same arithmetic on other terms. A square becomes a product, which overflows without raising."""
    graph = variables[0].graph
    if not term.operands:
        return variables[int(term.number)] if term.operation == "variable" else graph.constant(term.number)
    first, *rest = (_substituted(operand, variables) for operand in term.operands)
    is_square = term.operation == "power" and rest[0].equals(2)
    return first * first if is_square else first.apply(term.operation, *rest)


class Rule(Optimizer):
    """An optimiser given by its `equations`, such as ("v ← βv + g", "x ← x − ηv"). Its state starts at 0."""

    equations: ClassVar[tuple[str, ...]]

    @property
    def initial_state(self) -> Any:
        size = len(remembered(self.equations))
        return (0.0,) * size if size > 1 else 0.0

    def step(self, slope: float, state: Any, lr: float, /) -> tuple[float, Any]:
        (move,), (state,) = self._compiled(1)((0.0,), (slope,), (state,), lr)
        return move, state

    def stepper(self, f: Objective) -> StepFunction:
        if type(self).step is not Rule.step:
            return super().stepper(f)
        if f.dimension <= _MOST_FLOATS:
            return self._compiled(f.dimension)
        step = self.array_stepper()

        def on_arrays(point: Point, slopes: Point, states: States, lr: float) -> tuple[Point, Any]:
            moved, state = step(np.array(point), np.array(slopes), np.transpose(states), lr)
            return tuple(moved.tolist()), np.transpose(state)

        return on_arrays

    def array_stepper(self) -> Callable[[Array, Array, Any, ArrayLike], tuple[Array, Any]]:
        """(x, g, state, η) -> (next x, next state), on arrays that broadcast. Start from `initial_state`."""
        step = self._compiled(1, on_arrays=True)

        def advance(x: Array, g: Array, state: Any, lr: ArrayLike) -> tuple[Array, Any]:
            (moved,), (state,) = step((x,), (g,), (state,), lr)
            return moved, state

        return advance

    def workings(self, step: Step) -> tuple[Working, ...]:
        def by_name(states: tuple[Any, ...]) -> dict[str, Point]:
            columns = zip(*states, strict=True) if len(names) > 1 else [states]
            return {name: tuple(map(float, column)) for name, column in zip(names, columns, strict=False)}

        names, settings = remembered(self.equations), self._setting_names()
        known: dict[str, Value] = {"x": step.point, "g": step.gradient, "η": step.lr, **by_name(step.before)}
        known |= {symbol: getattr(self, name) for symbol, name in settings.items()}
        recorded, lines = by_name(step.after) | {"x": step.next_point}, []
        for equation in read(self.equations):
            result = recorded.get(equation.target) or _evaluated(equation.formula.tree, known)
            if equation.target != "t":
                lines.append(worked(equation, step, known, result, settings))
            known[equation.target] = result
        return tuple(lines)

    @classmethod
    @cache
    def _setting_names(cls) -> dict[str, str]:
        """The attribute that each setting's symbol stands for: ρ is `rho`."""
        lines = read(cls.equations)
        used = {name for line in lines for name in line.formula.variables}
        free = used - {"g", "η", *(line.target for line in lines)}
        names = {symbol: name for name, symbol in (GREEK | cls.symbols).items()}
        return {symbol: names.get(symbol, symbol) for symbol in free}

    def _compiled(self, dimension: int, *, on_arrays: bool = False) -> Callable[..., Any]:
        settings = [(symbol, getattr(self, name)) for symbol, name in self._setting_names().items()]
        return compiled(self.equations, tuple(settings), dimension, on_arrays)


def worked(
    equation: Equation, step: Step, known: Mapping[str, Value], result: Value, settings: Mapping[str, str]
) -> Working:
    """One equation in symbols and in numbers. `known` holds the value of each name on its right side."""
    (target, formula), values = equation, dict[str, Value]()

    def placeholder(name: str, value: Value) -> str:
        values[name] = value
        return f"{{{name}}}"

    def without_eps(spell: Spelling, times: str) -> str:
        def spelt(node: Node) -> str | None:
            match node:
                # ε stays off the screen unless it changes a digit that is shown.
                case Binary("+", root, Variable("ε")) if min(_evaluated(root, known)) >= 1e6 * eps:
                    return to_typst_as_written(root, spelt, times, stacked=False)
            return spell(node)

        return to_typst_as_written(formula.tree, spelt, times)

    def symbol(node: Node) -> str | None:
        return _COLOURED.get(node.name) if isinstance(node, Variable) else None

    def number(node: Node) -> str | None:
        match node:
            case Variable(name):
                return symbol(node) or placeholder(
                    "lr" if name == "η" else settings.get(name, name), known[name]
                )
            case Bracket() if variables_in(node) <= {*settings, "t"}:
                return placeholder(f"factor{len(values)}", _evaluated(node, known)[0])
        return None

    eps = _evaluated(Variable("ε"), known)[0] if "ε" in formula.variables else 0
    left = _COLOURED.get(target) or typst_symbol(target)
    rule, numbers = f"{left} <- {without_eps(symbol, ' ')}", without_eps(number, " dot ")
    if target == "x":
        return step.working(rule, numbers, "next", **values)
    return step.working(rule, f"{left} = {numbers}", f"new_{target}", **values, **{f"new_{target}": result})


def _evaluated(node: Node, known: Mapping[str, Value]) -> Point:
    """A part of an equation, for each coordinate."""
    part = objective(to_text(node))
    return tuple(part.values(*(known[name] for name in part.variables)).ravel().tolist())
