"""The parser's place among the tokens, and the refusals that point at it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from gd_core.formula.source import SourceText
from gd_core.formula.tokens import Token

MAX_DEPTH = 40
CLOSERS = {"(": ")", "[": "]", "{": "}", "|": "|", "⟦": "⟧"}


class Cursor:
    def __init__(self, source: SourceText, tokens: list[Token]) -> None:
        self._source = source
        self._tokens = tokens
        self._position = 0
        self._open: list[str] = []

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

    def _unexpected(self) -> NoReturn:
        token = self._next
        if token.kind == "end":
            ending = "an opening bracket" if self._peek(-1).kind in CLOSERS else "an operator"
            self._refuse(f"The formula ends after {ending}: finish it, or remove the {self._peek(-1).text}.")
        if token.kind == "," and self._peek(-1).kind == self._peek(1).kind == "number":
            whole, rest = self._peek(-1).text, self._peek(1).text
            thousands = f" or {whole}{rest}" if len(rest) == 3 and whole != "0" else ""
            self._refuse(f"A number cannot hold a comma: write {whole}.{rest}{thousands}.")
        if token.kind == ",":
            self._refuse("A comma belongs only between the arguments of max, min, pow or log.")
        if token.kind == "_":
            self._refuse("A subscript is letters or digits after a variable, as in x_1 or x_new.")
        if token.kind in (")", "]", "}", "⟧") and not any(kind in CLOSERS for kind in self._open):
            self._refuse("This bracket was never opened: remove it, or open it.")
        self._refuse(f"Expected a number, a variable or a bracket before {token.text}.")

    def _ambiguous(self, one: str, other: str, token: Token) -> NoReturn:
        raise self._source.ambiguous(one, other, token.at)

    def _refuse(self, message: str, token: Token | None = None) -> NoReturn:
        raise self._source.error(message, (token or self._next).at)
