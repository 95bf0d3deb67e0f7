"""The grammar, by recursive descent. Each rule also refuses what people read in two ways.

sum     = product {("+" | "-") product}
product = signed {("*" | "/") signed | power}
signed  = ("+" | "-") signed | power
power   = atom ["^" signed]
atom    = number | constant | variable | "(" sum ")" | "|" sum "|" | "\\frac" atom atom | call
call    = function ["_" atom] ["^" signed] ("(" sum {"," sum} ")" | signed {power})
"""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn

from gd_core.formula.functions import FUNCTIONS
from gd_core.formula.printing import to_text
from gd_core.formula.source import Source
from gd_core.formula.tokens import Token
from gd_core.formula.tree import Binary, Bracket, Call, Negative, Node, Number, Variable, variables_in

MAX_DEPTH = 40

_CLOSERS = {"(": ")", "[": "]", "{": "}", "|": "|"}
_FACTORS = {"number", "constant", "variable", "function", "frac", "(", "[", "{"}


class Parser:
    def __init__(self, source: Source, tokens: list[Token]) -> None:
        self._source = source
        self._tokens = tokens
        self._position = 0
        self._open: list[str] = []

    def parse(self) -> Node:
        node = self._sum()
        if self._next.kind != "end":
            self._unexpected()
        return node

    @property
    def _next(self) -> Token:
        return self._peek(0)

    def _peek(self, ahead: int) -> Token:
        return self._tokens[min(self._position + ahead, len(self._tokens) - 1)]

    def _take(self) -> Token:
        self._position += 1
        return self._peek(-1)

    @contextmanager
    def _inside(self, kind: str) -> Iterator[None]:
        if len(self._open) == MAX_DEPTH:
            self._refuse(f"The formula is nested more than {MAX_DEPTH} deep. Simplify it.")
        self._open.append(kind)
        yield
        self._open.pop()

    def _at_factor(self) -> bool:
        # A bar opens a factor unless it can close one.
        brackets = [kind for kind in self._open if kind in _CLOSERS]
        return self._next.kind in _FACTORS or (self._next.kind == "|" and brackets[-1:] != ["|"])

    def _sum(self) -> Node:
        node = self._product()
        while self._next.kind in ("+", "-"):
            operator = self._take()
            node = Binary(operator.kind, node, self._product(), operator.at)
        return node

    def _product(self) -> Node:
        node = last = self._signed()
        while True:
            token = self._next
            if token.kind in ("*", "/"):
                self._take()
                before, last = last, self._signed()
                if token.kind == "/":
                    self._check_division(before, last, token)
                node = Binary(token.kind, node, last, token.at)
            elif self._at_factor():
                last = self._factor_after(last)
                node = Binary("", node, last, token.at)
            else:
                return node

    def _factor_after(self, previous: Node) -> Node:
        token, factor = self._next, self._power()
        if token.kind not in ("number", "frac"):
            return factor
        before, after = to_text(previous), to_text(factor)
        if token.kind == "number" and self._tokens[self._tokens.index(token) - 1].kind == "number":
            self._refuse(f"Two numbers in a row: put an operator before {token.text}, or join them.", token)
        if token.kind == "number" and isinstance(factor, Number):
            self._ambiguous(f"{before}*{after}", f"{before}^{after}", token)
        if token.kind == "frac" and _is_digits(previous) and not variables_in(factor):
            self._ambiguous(f"{before}*{after}", f"({before} + {after})", token)
        return factor

    def _check_division(self, before: Node, divisor: Node, slash: Token) -> None:
        top, bottom = to_text(before), to_text(divisor)
        while isinstance(before, Negative):
            before = before.inner
        # 1/2 x, spaced just so, is how people type a half of x.
        coefficient = _is_digits(before) and _is_digits(divisor) and self._next.spaced and not slash.spaced
        if self._at_factor() and not coefficient:
            factor = to_text(self._power())
            gap = " " if bottom[-1].isalpha() and factor[0].isalnum() else ""
            self._ambiguous(f"({top}/{bottom}){factor}", f"{top}/({bottom}{gap}{factor})", slash)
        match before:
            case Call(name, (argument,), bracketed=False) if not isinstance(
                divisor, Call
            ) and not variables_in(argument) & variables_in(divisor):
                inner = to_text(argument)
                self._ambiguous(f"{name}({inner})/{bottom}", f"{name}({inner}/{bottom})", slash)
            case Binary("^", base, exponent) if (
                _is_digits(divisor)
                and self._tokens[self._tokens.index(slash) - 1].kind not in _CLOSERS.values()
                and (
                    to_text(exponent) in ("1", "-1")
                    or (isinstance(exponent, Negative) and variables_in(exponent))
                )
            ):
                self._ambiguous(f"({top})/{bottom}", f"{to_text(base)}^({to_text(exponent)}/{bottom})", slash)

    def _signed(self, operand: Callable[[], Node] | None = None) -> Node:
        negative = False
        while self._next.kind in ("+", "-"):
            negative ^= self._take().kind == "-"
        node = (operand or self._power)()
        return Negative(node) if negative else node

    def _power(self) -> Node:
        base = self._atom()
        if self._next.kind != "^":
            return base
        caret = self._take()
        with self._inside("^"):
            exponent = self._signed()
        ending = self._peek(-1).kind
        # x^2y is x²y to everyone, but e^2x and e^xy are not so clear.
        if self._at_factor() and ending not in _CLOSERS.values():
            glued = not self._next.spaced and self._next.kind in ("variable", "constant")
            fixed = not variables_in(base) and not variables_in(exponent)
            natural = isinstance(base, Number) and base.text == "e"
            if (glued and (fixed or variables_in(exponent))) or (fixed and natural):
                low, high, factor = to_text(base), to_text(exponent), to_text(self._atom())
                self._ambiguous(f"{low}^({high}{factor})", f"{low}^{high}*{factor}", caret)
        return Binary("^", base, exponent, caret.at)

    def _atom(self) -> Node:
        token = self._next
        if token.kind not in _FACTORS and token.kind != "|":
            self._unexpected()
        if token.kind in _CLOSERS:
            (inner,) = self._bracketed(lists=False)
            if token.kind == "|":
                return Call("abs", (inner,), token.at)
            return inner if token.kind == "{" else Bracket(inner)
        self._take()
        if token.kind == "variable":
            return Variable(token.text)
        if token.kind == "constant":
            return Number(token.text, math.e if token.text == "e" else math.pi)
        if token.kind == "number":
            value = float(token.text)
            if math.isinf(value):
                self._refuse("This number is too large: the limit is about 1e308.", token)
            if value == 0 and token.text.lower().partition("e")[0].strip("0."):
                self._refuse("This number is too small: the limit is about 1e-308.", token)
            return Number(token.text, value)
        if token.kind == "frac":
            return Binary("/", self._fraction_part(), self._fraction_part(), token.at)
        return self._call(token)

    def _fraction_part(self) -> Node:
        if self._next.kind not in ("{", "variable", "constant"):
            self._refuse(r"A fraction needs two parts in braces: \frac{1}{2}.")
        return self._atom()

    def _bracketed(self, lists: bool) -> list[Node]:
        opener = self._take()
        with self._inside(opener.kind):
            items = [self._sum()]
            while lists and self._next.kind == ",":
                comma = self._take()
                items.append(self._sum())
                if len(items) > 2 and _is_digits(items[-2]) and self._is_decimal_comma(comma):
                    self._refuse("This comma is ambiguous: put a space after it, or use a point.", comma)
        if self._next.kind != _CLOSERS[opener.kind]:
            if self._next.kind in ("end", *_CLOSERS.values()):
                self._refuse(f"This bracket is not closed: add {_CLOSERS[opener.kind]}.", opener)
            self._unexpected()
        self._take()
        return items

    def _call(self, function: Token) -> Node:
        name, index, exponent = function.text, None, None
        with self._inside("call"):
            if name == "log" and self._next.kind == "_":
                self._take()
                index = self._atom()
            elif name == "sqrt" and self._next.kind == "[" and self._source.text[function.at - 1] == "\\":
                (index,) = self._bracketed(lists=False)
            if self._next.kind == "^":
                caret = self._take()
                exponent = self._signed(self._atom)
                if to_text(exponent).strip("()") == "-1":
                    inverse = f"a{name}(x)" if f"a{name}" in FUNCTIONS else "the inverse function by its name"
                    self._ambiguous(inverse, f"1/{name}(x)", caret)
        fewest, most = FUNCTIONS[name].arguments
        bracketed = self._next.kind in ("(", "[", "{")
        arguments = self._bracketed(lists=most > 1) if bracketed else [self._bare_argument(name)]
        if self._peek(-1).kind == "}" and self._next.kind == "^" and name != "sqrt":
            # LaTeX hides the braces of \ln{x}^2, so it looks like ln(x²).
            inner = to_text(arguments[0])
            self._ambiguous(f"{name}({inner})^…", f"{name}({inner}^…)", self._next)
        if name == "log" and len(arguments) == 2 and index is None:
            index = arguments.pop()
        if not fewest <= len(arguments) <= (1 if name == "log" else most):
            example = "x" if fewest == 1 else "x, 2"
            self._refuse(f"{name} has the wrong number of arguments: write {name}({example}).", function)
        if name == "pow":
            return Binary("^", arguments[0], arguments[1], function.at)
        return Call(name, tuple(arguments), function.at, bracketed, exponent, index)

    def _bare_argument(self, name: str) -> Node:
        """The 2x of sin 2x. It ends at the next function: sin x cos x is a product."""
        if self._next.kind not in (*_FACTORS, "|", "-"):
            self._refuse(f"{name} needs an argument: write {name}(x).")
        with self._inside("call"):
            node = self._signed()
            while self._at_factor() and self._next.kind != "function":
                token, factor = self._next, self._factor_after(node)
                if name == "sqrt" or (variables_in(node) and (token.spaced or token.kind != "variable")):
                    inner, outer = to_text(node), to_text(factor)
                    self._ambiguous(f"{name}({inner})*{outer}", f"{name}({inner}*{outer})", token)
                node = Binary("", node, factor, token.at)
        return node

    def _is_decimal_comma(self, comma: Token) -> bool:
        return self._source.text[comma.at - 1 : comma.at + 2].replace(",", "").isdecimal()

    def _unexpected(self) -> NoReturn:
        token = self._next
        if token.kind == "end":
            ending = "an opening bracket" if self._peek(-1).kind in _CLOSERS else "an operator"
            self._refuse(f"The formula ends after {ending}: finish it, or remove the {self._peek(-1).text}.")
        if token.kind == "," and self._peek(-1).kind == self._peek(1).kind == "number":
            whole, rest = self._peek(-1).text, self._peek(1).text
            thousands = f" or {whole}{rest}" if len(rest) == 3 and whole != "0" else ""
            self._refuse(f"A number cannot hold a comma: write {whole}.{rest}{thousands}.")
        if token.kind == ",":
            self._refuse("A comma belongs only between the arguments of max, min, pow or log.")
        if token.kind in (")", "]", "}") and not any(kind in _CLOSERS for kind in self._open):
            self._refuse("This bracket was never opened: remove it, or open it.")
        self._refuse(f"Expected a number, a variable or a bracket before {token.text}.")

    def _ambiguous(self, one: str, other: str, token: Token) -> NoReturn:
        self._refuse(f"This is ambiguous: write {one} or {other}.", token)

    def _refuse(self, message: str, token: Token | None = None) -> NoReturn:
        raise self._source.error(message, (token or self._next).at)


def _is_digits(node: Node) -> bool:
    return isinstance(node, Number) and node.text not in ("e", "π")
