"""From a parse tree to the graph, and from the graph to numbers."""

import ast
import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from types import CodeType, FunctionType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gd_core.formula import logistic
from gd_core.formula.functions import FUNCTIONS
from gd_core.formula.graph import OPERATIONS, Graph, Term
from gd_core.formula.source import SourceText
from gd_core.formula.tree import Binary, Bracket, Call, Negative, Node, Number, Variable, unbracketed

_ARITHMETIC: dict[str, Callable[[Term, Term], Term]] = {
    **{"+": logistic.add, "-": logistic.subtract, "/": logistic.divide},
    **dict.fromkeys(("*", ""), Term.__mul__),
}
_INLINE = {"add": ast.Add(), "subtract": ast.Sub(), "multiply": ast.Mult(), "divide": ast.Div()}


def build(tree: Node, variables: Sequence[str], source: SourceText) -> Term:
    graph = Graph()

    def term_of(node: Node) -> Term:
        match node:
            case Number(_, value):
                return graph.constant(value)
            case Variable(name):
                return graph.variable(variables.index(name))
            case Bracket(inner):
                return term_of(inner)
            case Negative(inner):
                return -term_of(inner)
            case Binary("^", base, exponent):
                term = _raised(term_of(base), term_of(exponent), _is_fraction(exponent))
            case Binary(operator, left, right):
                a, b = term_of(left), term_of(right)
                if operator == "/" and b.equals(0):
                    raise source.error("This divides by zero.", node.at)
                term = _ARITHMETIC[operator](a, b)
            case Call(name, arguments, _, _, exponent, index):
                terms = [term_of(argument) for argument in arguments]
                term = FUNCTIONS[name].build(*terms)
                if index and name == "log":
                    term = term / term_of(index).apply("log")
                elif index:
                    term = _raised(terms[0], 1 / term_of(index), is_fraction=True)
                if exponent:
                    term = term ** term_of(exponent)
        if math.isinf(term.number):
            raise source.error("This number is too large: the limit is about 1e308.", node.at)
        if math.isnan(term.number):
            raise source.error("This part has no real value.", node.at)
        return term

    return term_of(tree)


def _is_fraction(node: Node) -> bool:
    node = unbracketed(node)
    return (
        _is_fraction(node.inner)
        if isinstance(node, Negative)
        else isinstance(node, Binary) and node.operator == "/"
    )


def _raised(base: Term, exponent: Term, is_fraction: bool) -> Term:
    """A fraction with an odd denominator is a real root, as in school: (−8)^(1/3) is −2."""
    if base.equals(math.e):
        return exponent.apply("exp")
    if is_fraction and exponent.operation == "constant" and math.isfinite(exponent.number):
        ratio = Fraction(exponent.number).limit_denominator(999)
        if float(ratio) == exponent.number and ratio.denominator % 2 and ratio.denominator > 1:
            return base.apply("odd_power" if ratio.numerator % 2 else "even_power", exponent)
    return base**exponent


class Program:
    """Computes some terms of one graph. Where the first is undefined, so are the rest."""

    def __init__(self, results: list[Term], dimension: int) -> None:
        graph = results[0].graph
        self._results, self._terms = results, graph.needed_for(results)
        self._floats = compile_terms(tuple(map(graph.variable, range(dimension))), tuple(results))

    def at(self, *coords: float) -> tuple[float, ...]:
        """Never raises: nan where undefined, inf on overflow."""
        try:
            results: tuple[float, ...] = self._floats(*coords)
            if math.isfinite(sum(results)):
                return results
        except (ArithmeticError, ValueError):
            pass
        overflows = []
        with np.errstate(all="ignore", over="call", call=lambda *_: overflows.append(True)):
            wide = self._arrays([np.longdouble(coord) for coord in coords])
        blank = math.inf if overflows or any(map(math.isinf, coords)) else math.nan
        with np.errstate(all="ignore"):
            results = tuple(blank if np.isnan(result) else float(result) for result in wide)
        return (math.nan,) * len(results) if math.isnan(results[0]) else results

    def over(self, *arrays: NDArray[np.float64]) -> NDArray[np.float64]:
        """The first result on arrays of one shape."""
        overflows = []
        with np.errstate(all="ignore", over="call", call=lambda *_: overflows.append(True)):
            result = np.array(np.broadcast_to(self._arrays(arrays)[0], arrays[0].shape), dtype=float)
            if overflows:  # a part may be too large where the whole is not
                lost = ~np.isfinite(result)
                result[lost] = self._arrays([array[lost].astype(np.longdouble) for array in arrays])[0]
        return result

    def _arrays(self, coords: Sequence[Any]) -> list[Any]:
        last_use = {operand: term for term in self._terms for operand in term.operands}
        known: dict[Term, Any] = {}
        for term in self._terms:
            if term.operation == "variable":
                known[term] = coords[int(term.number)]
            elif term.operation == "constant":
                known[term] = np.float64(term.number)
            else:
                known[term] = OPERATIONS[term.operation].array(*(known[operand] for operand in term.operands))
                for operand in set(term.operands):
                    if last_use[operand] is term and operand not in self._results:
                        del known[operand]
        return [known[result] for result in self._results]


Terms = Term | tuple["Terms", ...]


def _flat(terms: Terms) -> list[Term]:
    return [terms] if isinstance(terms, Term) else [term for part in terms for term in _flat(part)]


def compile_terms(
    arguments: tuple[Terms, ...], result: Terms, *, on_arrays: bool = False
) -> Callable[..., Any]:
    """A Python function with one assignment a term, several times faster than walking the graph.

    An argument is a variable, or tuples of them to unpack. The result is a term, or tuples of them.
    It is assembled from syntax nodes that hold only floats, numbered locals and the names in OPERATIONS.
    No typed text is in it.
    """
    names: dict[Terms, str] = {}

    def name(terms: Terms) -> str:
        return names.setdefault(terms, f"t{len(names)}")

    def node(terms: Terms, use: ast.expr_context) -> ast.expr:
        if isinstance(terms, tuple):
            return ast.Tuple([node(part, use) for part in terms], use)
        return ast.Constant(terms.number) if terms.operation == "constant" else ast.Name(name(terms), use)

    load, store, results = ast.Load(), ast.Store(), _flat(result)
    packed = (part for part in arguments if isinstance(part, tuple))
    body: list[ast.stmt] = [ast.Assign([node(part, store)], ast.Name(name(part), load)) for part in packed]
    for term in results[0].graph.needed_for(results):
        if operands := [node(operand, load) for operand in term.operands]:
            value: ast.expr = (
                ast.BinOp(operands[0], _INLINE[term.operation], operands[1])
                if term.operation in _INLINE
                else ast.Call(ast.Name(term.operation, load), operands, [])
            )
            body.append(ast.Assign([node(term, store)], value))
    body.append(ast.Return(node(result, load)))
    signature = ast.arguments([], [ast.arg(name(part)) for part in arguments], None, [], [], None, [])
    module = ast.fix_missing_locations(ast.Module([ast.FunctionDef("formula", signature, body, [])], []))
    (code,) = (item for item in compile(module, "<formula>", "exec").co_consts if isinstance(item, CodeType))
    operations = {name: op.array if on_arrays else op.scalar for name, op in OPERATIONS.items()}
    return FunctionType(code, {"__builtins__": {}} | operations)
