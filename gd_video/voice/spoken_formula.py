"""A formula's parse tree in words, such that its grouping can be heard.

"The quantity", a function, an exponent and a denominator each run to the next pause.
Whatever has a pause inside it is therefore put between spoken brackets.
"""

import re
from dataclasses import replace

from gd_core.formula.tree import Binary, Bracket, Call, Negative, Node, Number, Variable, unbracketed
from gd_video.voice.spoken_terms import Terms

_PAUSE = ","


def spoken_formula(node: Node, say: Terms) -> str:
    match node := _plain(node):
        case Number(text) | Variable(text):
            return " ".join(
                say("letter_a") if part in ("a", "A") else part for part in say.letters(text).split()
            )
        case Negative(inner):
            return f"{say('negative')} {_term(inner, say)}"
        case Binary("+" | "-" as operator, left, right):
            sign = say("plus" if operator == "+" else "minus")
            return f"{spoken_formula(left, say)} {sign} {_term(right, say)}"
        case Binary("^", base, exponent):
            low = (
                spoken_formula(base, say)
                if isinstance(_plain(base), Number | Variable)
                else _group(base, say)
            )
            written = high.text if isinstance(high := _plain(exponent), Number) else ""
            pause = "" if written in ("2", "3") and _PAUSE not in low else _PAUSE
            return f"{low} {say.power(written, _argument(exponent, say))}{pause}"
        case Binary("/", top, bottom):
            below = _group(bottom, say) if _is(bottom, "", "*") else _argument(bottom, say)
            return f"{_term(top, say)} {say('over')} {below.rstrip(_PAUSE)}{_PAUSE}"
        case Binary(_, left, right):
            times = "" if _has_coefficient(node) else f" {say('times')}"
            return f"{_term(left, say)}{times} {_term(right, say)}"
        case Call(name, arguments, index=index):
            key = name if index is None else "root" if name == "sqrt" else "log_base"
            head = say(key, index=_argument(index, say) if index else "")
            # With no pause, a later argument would seem to belong to a function in an earlier one.
            joint = f"{_PAUSE * any(_PAUSE in spoken_formula(a, say) for a in arguments[:-1])} {say('and')} "
            return f"{head} {joint.join(_argument(argument, say) for argument in arguments)}{_PAUSE}"
    raise AssertionError(node)


def _plain(node: Node) -> Node:
    """The node without its brackets, and with a programmer's spellings put as on a blackboard."""
    one, e = Number("1", 1), Variable("e")
    match node := unbracketed(node):
        case Number(text) if found := re.fullmatch(r"([\d.]+)[eE]([-+]?)0*(\d+)", text):
            high: Node = Number(found[3], 0)
            scale = Binary("^", Number("10", 10), Negative(high) if found[2] == "-" else high, 0)
            return scale if found[1] == "1" else Binary("*", Number(found[1], 0), scale, 0)
        case Call(exponent=exponent) if exponent:
            return Binary("^", Bracket(replace(node, exponent=None)), exponent, 0)
        case Call("exp", (x,)):
            return Binary("^", e, x, 0)
        case Call("expm1", (x,)):
            return Binary("-", Binary("^", e, x, 0), one, 0)
        case Call("square", (x,)):
            return Binary("^", x, Number("2", 2), 0)
        case Call("log1p", (x,)):
            return Call("ln", (Binary("+", one, x, 0),), 0)
        case Call("log2" | "log10" as name, arguments):
            return Call("log", arguments, 0, index=Number(name[3:], 0))
        case Call("log", (x, base)):
            return Call("log", (x,), 0, index=base)
        case Call("sqrt", arguments, index=Number("3")):
            return Call("cbrt", arguments, 0)
    return node


def _is(node: Node, *operators: str) -> bool:
    return isinstance(node := _plain(node), Binary) and node.operator in operators


def _has_coefficient(node: Node) -> bool:
    """Whether it is like 8x³ or −2x, which need no "times"."""
    if not (isinstance(node, Binary) and _is(node, "", "*")):
        return False
    left, right = _plain(node.left), _plain(node.right)
    left = _plain(left.inner) if isinstance(left, Negative) else left
    right = _plain(right.left) if isinstance(right, Binary) and right.operator == "^" else right
    return isinstance(left, Number) and isinstance(right, Variable)


def _term(node: Node, say: Terms) -> str:
    return _group(node, say) if _is(node, "+", "-") else spoken_formula(node, say)


def _argument(node: Node, say: Terms) -> str:
    """What a function, a power or a fraction bar takes. The caller ends it with a pause."""
    core = _plain(node)
    while isinstance(core, Negative):
        core = _plain(core.inner)
    if not _is(core, "+", "-", "*", "", "/") or _has_coefficient(core):
        return _enclosed(spoken_formula(node, say).rstrip(_PAUSE), "", say)
    return _group(node, say).rstrip(_PAUSE)


def _group(node: Node, say: Terms) -> str:
    return _enclosed(spoken_formula(node, say).rstrip(_PAUSE), "group", say) + _PAUSE


def _enclosed(inner: str, key: str, say: Terms) -> str:
    key = "brackets" if _PAUSE in inner else key
    return say(key, inner=inner) if key else inner
