"""What a piece of text says, before any language or font is chosen.

Templates hold placeholders: `{x}`, `{x:+}` (signed), `{x:()}` (bracketed if negative), `{x:3}` (three
digits) and `{x:.2f}` (two decimals). Braces that name no value stay as they are.
"""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from numbers import Integral, Real
from typing import Any, NamedTuple, Self

import numpy as np

from gd_core.numbers import DIGITS, MINUS, as_shown, show, show_fixed

PLACEHOLDER = re.compile(r"\{(\w+)(?::(\+|\(\))?(?:(\d\d?)|\.(\d)f)?)?\}")


class Precise(NamedTuple):
    """A number that needs more digits than usual to differ from its neighbours."""

    value: float
    digits: int


def told_apart(first: float, second: float, digits: int = DIGITS) -> tuple[Precise, Precise]:
    """Two numbers with enough digits to show that they differ, unless only rounding parts them."""
    if not math.isclose(first, second, rel_tol=1e-12):
        digits = next(n for n in count(digits) if as_shown(first, n) != as_shown(second, n))
    return Precise(float(first), digits), Precise(float(second), digits)


@dataclass(frozen=True, init=False)
class Template:
    text: str
    values: tuple[tuple[str, Any], ...]

    def __init__(self, text: str, /, **values: Any) -> None:
        object.__setattr__(self, "text", text)
        object.__setattr__(self, "values", tuple((name, _plain(value)) for name, value in values.items()))

    def reworded(self, text: str) -> Self:
        return type(self)(text, **dict(self.values))


class Maths(Template):
    """Typst maths, by a lesson's author. `curve`, `slope`, `ball`, `rim` and `muted` colour a term."""


class Phrase(Template):
    """Words: a key of the catalogue, or else literal text."""


class Term(Phrase):
    """A label that names one of the field's terms beside the thing itself. It is set in bold."""


class Verbatim(Phrase):
    """A user's own words, which are never taken for a key."""


@dataclass(frozen=True)
class Numeral:
    """A bare number. It is set from cached glyphs, so it may change at every frame."""

    value: float
    digits: int = DIGITS
    decimals: int | None = None

    def __str__(self) -> str:
        return number_text(self.value, self.digits, self.decimals)


Content = Maths | Phrase | Numeral


def number_text(value: float, digits: int = DIGITS, decimals: int | None = None) -> str:
    if isinstance(value, Integral):
        return show_fixed(value, 0)
    return show(value, digits) if decimals is None else show_fixed(value, decimals)


def filled(template: Template, number: Callable[[str], str], other: Callable[[Any], str]) -> str:
    """The template's text with its values in place: numbers through `number`, the rest through `other`."""
    values = dict(template.values)

    def written(value: Any, match: re.Match[str], *, paired: bool = False) -> str:
        _, style, digits, decimals = match.groups()
        if isinstance(value, Precise):
            value, digits = value.value, digits or value.digits
        elif isinstance(value, tuple):
            # In a pair, a thousands separator would read as a third number.
            return f"({', '.join(written(part, match, paired=True) for part in value)})"
        if not isinstance(value, Real):
            return other(value)
        text = number_text(value, int(digits or DIGITS), None if decimals is None else int(decimals))  # type: ignore[arg-type]
        text = text.replace(",", "") if paired else text
        negative = text.startswith(MINUS)
        if style == "()" and (negative or "×" in text):
            return f"({number(text)})"
        return number("+" + text if style == "+" and not negative and text != "0" else text)

    return PLACEHOLDER.sub(lambda m: written(values[m[1]], m) if m[1] in values else m[0], template.text)


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    return tuple(map(_plain, value)) if type(value) in (list, tuple) else value
