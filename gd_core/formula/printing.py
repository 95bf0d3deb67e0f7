"""A parse tree as plain text and as Typst maths. Both add only the brackets that the meaning needs."""

import re
from collections.abc import Callable

from gd_core.formula.names import typst_symbol
from gd_core.formula.tree import (
    Binary,
    Bracket,
    Call,
    Negative,
    Node,
    Number,
    Variable,
    unbracketed,
    variables_in,
)

_SUM, _PRODUCT, _SIGN, _POWER, _ATOM = range(5)
_TYPST_NAMES = {
    **{name: name for name in ("sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh")},
    **{name: name for name in ("exp", "ln", "log", "max", "min")},
    **{"asin": "arcsin", "acos": "arccos", "atan": "arctan", "log2": "log_2", "log10": "log_10"},
    "relu": 'op("ReLU")',
}


def _binding(node: Node) -> int:
    match node:
        case Binary(operator):
            return {"+": _SUM, "-": _SUM, "^": _POWER}.get(operator, _PRODUCT)
        case Negative():
            return _SIGN
        case Call(bracketed=False):
            return _POWER
    return _ATOM


def _leftmost(node: Node) -> Node:
    while isinstance(node, Binary) and node.operator != "/":
        node = node.left
    return node


def _wrap(show: Callable[[Node], str], node: Node, binding: int) -> str:
    """A right-hand operand: in brackets if it binds loosely, or begins with a minus."""
    needed = _binding(node) < binding or isinstance(_leftmost(node), Negative)
    return f"({show(node)})" if needed else show(node)


def to_text(node: Node) -> str:
    """Plain text that parses back to the same function."""
    match node:
        case Number(text) | Variable(text):
            return text
        case Bracket(inner):
            return f"({to_text(inner)})"
        case Negative(inner):
            return "-" + _wrap(to_text, inner, _POWER)
        case Binary("^", base, exponent):
            plain = isinstance(exponent, Negative) and _binding(exponent.inner) == _ATOM
            high = to_text(exponent) if plain else _wrap(to_text, exponent, _ATOM)
            return f"{_wrap(to_text, base, _ATOM)}^{high}"
        case Binary("+" | "-" as operator, left, right):
            return f"{to_text(left)} {operator} {_wrap(to_text, right, _PRODUCT)}"
        case Binary(operator, left, right):
            first = to_text(left)
            if _binding(left) == _SUM or (not operator and isinstance(left, Binary) and left.operator == "/"):
                first = f"({first})"
            second = _wrap(to_text, right, _POWER)
            return first + (operator or _gap(first, second)) + second
        case Call(name, arguments, _, _, exponent, index):
            inside = ", ".join(map(to_text, arguments))
            text = f"{name}({inside})"
            if index and name == "sqrt":
                text = rf"\sqrt[{to_text(index)}]{{{inside}}}"
            elif index and variables_in(index):
                text = f"log_{{{to_text(index)}}}({inside})"
            elif index:
                text = f"log({inside}, {to_text(index)})"
            return f"{text}^{_wrap(to_text, exponent, _ATOM)}" if exponent else text


def _gap(first: str, second: str) -> str:
    """What goes between two factors: nothing, where that cannot spell a number or a name."""
    if re.match(r"[0-9.]|\([0-9.]+\)", second) or re.search(r"\be\^-?[0-9.]+$", first):
        return "*"
    after_number = re.search(r"(?:^|[ (+-])[0-9.]+$", first) and second[0] not in "eE"
    after_letter = re.search(r"(?:\)|(?<![A-Za-z_^-])[xy]+)$", first) and re.match(r"\(|[xy]\b", second)
    return "" if after_number or after_letter else " "


def to_typst(node: Node) -> str:
    match node:
        case Number(text):
            digits, scaled, power = text.lower().partition("e") if text[0] not in "eπ" else (text, "", "")
            digits = {"π": "pi"}.get(digits, "0" * digits.startswith(".") + digits.removesuffix("."))
            if not scaled:
                return digits
            return f"10^({int(power)})" if digits == "1" else f"{digits} times 10^({int(power)})"
        case Variable(name):
            return typst_symbol(name)
        case Bracket(inner):
            return f"({to_typst(inner)})"
        case Negative(inner):
            return "-" + _wrap(to_typst, inner, _PRODUCT)
        case Binary("^", base, exponent):
            return _typst_power(base, exponent)
        case Binary("/", Negative(top), bottom):
            return "-" + to_typst(Binary("/", top, bottom, node.at))
        case Binary("/", top, bottom):
            return f"frac({to_typst(unbracketed(top))}, {to_typst(unbracketed(bottom))})"
        case Binary("+" | "-" as operator, left, right):
            return f"{to_typst(left)} {operator} {_typst_operand(right, _PRODUCT)}"
        case Binary(_, left, right):
            return _typst_product(left, to_typst(left), right)
        case Call():
            return _typst_call(node)


#: The Typst maths for a node, or None to print it as usual.
Spelling = Callable[[Node], str | None]


def to_typst_as_written(node: Node, spell: Spelling, times: str = " ", *, stacked: bool = True) -> str:
    """Typst maths for an update rule, which keeps its brackets and may have numbers in place of its names.

    `times` goes between factors. Only the outermost fraction is stacked, so that a line stays low.
    """

    def show(part: Node, stacked: bool = stacked) -> str:
        return to_typst_as_written(part, spell, times, stacked=stacked)

    if spelt := spell(node):
        return spelt
    match node:
        case Bracket(inner):
            is_fraction = stacked and isinstance(inner, Binary) and inner.operator == "/"
            return show(inner) if is_fraction else f"({show(inner)})"
        case Negative(inner):
            return "-" + show(inner)
        case Binary("/", top, bottom) if stacked:
            return f"frac({show(unbracketed(top), False)}, {show(unbracketed(bottom), False)})"
        case Binary("^", base, exponent):
            high = show(unbracketed(exponent), False)
            return f"{show(base, False)}^{high if len(high) == 1 else f'({high})'}"
        case Binary(operator, left, right):
            return show(left) + {"+": " + ", "-": " - ", "/": " slash "}.get(operator, times) + show(right)
        case Call(name, arguments):
            head = name if name in ("abs", "sqrt") else _TYPST_NAMES.get(name, f'op("{name}")')
            return f"{head}({', '.join(map(show, arguments))})"
    return to_typst(node)


def _typst_operand(node: Node, binding: int) -> str:
    text = to_typst(node)
    return f"({text})" if _binding(node) < binding or text.startswith("-") else text


def _typst_power(base: Node, exponent: Node) -> str:
    low = to_typst(base)
    raised = isinstance(base, Call) and (base.exponent or base.name == "square")
    if _binding(base) < _ATOM or raised or (isinstance(base, Number) and "^" in low):
        low = f"({low})"
    match unbracketed(exponent):
        case Binary("/", top, bottom):  # a stacked fraction is too small to read in an exponent
            over = f"({to_typst(top)})" if _binding(top) == _SUM else to_typst(top)
            high = rf"{over} \/ {_typst_operand(bottom, _POWER)}"
        case other:
            high = to_typst(other)
    return f"{low}^({high})"


def _typst_product(left: Node, printed_left: str, right: Node) -> str:
    first = f"({printed_left})" if _binding(left) == _SUM else printed_left
    second = _typst_operand(right, _PRODUCT)
    last = left
    while isinstance(last, Negative) or (isinstance(last, Binary) and last.operator in ("", "*")):
        last = last.inner if isinstance(last, Negative) else last.right
    # Without a dot, 2·3 would read as 23, 2·½ as a mixed number, and sin x·y as sin xy.
    dotted = (
        second[0].isdigit()
        or (second.startswith("frac") and first[-1].isdigit())
        or (isinstance(last, Call) and not last.bracketed and not isinstance(right, Call))
    )
    return f"{first} dot {second}" if dotted else f"{first} {second}"


def _typst_call(call: Call) -> str:
    inside = ", ".join(map(to_typst, call.arguments))
    if call.name in ("abs", "sqrt", "cbrt", "square"):
        if call.name == "square":
            text = _typst_power(call.arguments[0], Number("2", 2))
        elif call.index or call.name == "cbrt":
            text = f"root({to_typst(call.index) if call.index else 3}, {inside})"
        else:
            text = f"{call.name}({inside})"
        return f"({text})^({to_typst(call.exponent)})" if call.exponent else text
    head = _TYPST_NAMES.get(call.name, f'op("{call.name}")')
    if call.index:
        head += f"_({to_typst(unbracketed(call.index))})"
    if call.exponent:
        head += f"^({to_typst(unbracketed(call.exponent))})"
    if not call.bracketed and not inside.startswith("-"):
        return f"{head} {inside}"
    # Typst would take log_2(x) for a subscript of 2(x).
    return f"{head} ({inside})" if head[-1].isdigit() else f"{head}({inside})"
