"""Sums, quotients and logarithms of exponentials, in forms that keep their digits in the tails.

As typed, 1 − sigmoid(x) is 0 from x = 37 on, and exp(x) overflows long before log(1 + exp(x)) does.
Each form here has the same domain as the one that it replaces.
"""

from functools import reduce

from gd_core.formula.graph import Term


def add(a: Term, b: Term) -> Term:
    for kept, other in ((a, b), (b, a)):
        if (taken := _negated(other)) and (stable := _either_difference(kept, taken)):
            return stable
    return a + b


def subtract(a: Term, b: Term) -> Term:
    return _either_difference(a, b) or a - b


def divide(a: Term, b: Term) -> Term:
    """A part of a sum of exponentials, over that sum, is a sigmoid."""
    parts = _summands(b)
    part = a if a in parts else b.graph.constant(1)
    if part in parts and len(parts) > 1:
        parts.remove(part)
        own, rest = _log_of_positive(part), _log_of_positive(reduce(Term.__add__, parts))
        if own and rest:
            share = (-rest if own.equals(0) else own if rest.equals(0) else own - rest).apply("sigmoid")
            return share if part is a else a * share
    return a / b


def log(term: Term) -> Term:
    return _log_of_positive(term) or term.apply("log")


def log1p(term: Term) -> Term:
    return _log_of_positive(add(term.graph.constant(1), term)) or term.apply("log1p")


def log_add_exp(a: Term, b: Term) -> Term:
    if a.equals(0) or b.equals(0):
        return (b if a.equals(0) else a).apply("softplus")
    return a.apply("log_add_exp", b)


def _negated(term: Term) -> Term | None:
    """The u of −u."""
    if term.operation == "constant":
        return -term
    return term.operands[0] if term.operation == "multiply" and term.operands[1].equals(-1) else None


def _summands(term: Term) -> list[Term]:
    if term.operation != "add":
        return [term]
    return [part for operand in term.operands for part in _summands(operand)]


def _either_difference(a: Term, b: Term) -> Term | None:
    reverse = _difference(b, a)
    return -reverse if reverse else _difference(a, b)


def _difference(a: Term, b: Term) -> Term | None:
    """a − b, if the two cancel in a tail."""
    if a.equals(1) and b.operation == "sigmoid":
        return (-b.operands[0]).apply("sigmoid")
    if a.operation == "softplus" and a.operands[0] is b:
        return (-b).apply("softplus")
    if a.operation == "log_add_exp" and b in a.operands:
        return (a.operands[a.operands[0] is b] - b).apply("softplus")
    return None


def _log_of_positive(term: Term) -> Term | None:
    """The logarithm of a term whose form alone makes it positive."""
    match term.operation, term.operands:
        case "constant", _ if term.number > 0:
            return term.apply("log")
        case "exp", (u,):
            return u
        case "sigmoid", (u,):
            return -(-u).apply("softplus")
        case "cosh", (u,):
            return u.apply("log_cosh")
        case "power", (base, exponent) if inner := _log_of_positive(base):
            return inner * exponent
        case "sqrt", (u,) if inner := _log_of_positive(u):
            return inner / 2
        case "subtract", (one, Term(operation="tanh", operands=(u,))) if one.equals(1):
            return log((u * -2).apply("sigmoid") * 2)
        case ("add", (one, Term(operation="tanh", operands=(u,)))) | (
            "add",
            (Term(operation="tanh", operands=(u,)), one),
        ) if one.equals(1):
            return log((u * 2).apply("sigmoid") * 2)
        case "add" | "multiply" | "divide" as operation, (a, b):
            if (first := _log_of_positive(a)) and (second := _log_of_positive(b)):
                return {"add": log_add_exp, "multiply": add, "divide": subtract}[operation](first, second)
    return None
