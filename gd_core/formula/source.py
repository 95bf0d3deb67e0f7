"""Typed text reduced to one plain spelling, with each character's place kept for error messages."""

import re
import unicodedata
from collections.abc import Callable

from gd_core.errors import InputError

MAX_LENGTH = 500

_LOOKALIKES = {
    **dict.fromkeys("−–—‐‑‒", "-"),
    **dict.fromkeys("×·⋅∙•∗✕", "*"),
    **dict.fromkeys("÷∕⁄", "/"),
    **dict.fromkeys("ˆ∧", "^"),
    **dict.fromkeys("∣‖", "|"),
    **{"【": "[", "】": "]", "。": ".", "≔": "=", "π": r"\pi ", "ℯ": "e"},
    **{"√": r"\sqrt ", "∛": r"\sqrt[3]", "∜": r"\sqrt[4]"},
}

_END = r"(?![A-Za-z])"
# Spellings from LaTeX, Python and MATLAB, in the order they are rewritten.
_REWRITES: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"^\s*(?:\$+|`+|\\[(\[])|(?:\$+|`+|\\[)\]])\s*$|[.;]\s*$", ""),
    (r"\\(?:operatorname|math(?:rm|it|bf|cal)|boldsymbol|text)\s*\{\s*(\\?[^\W_]+)\s*\}", r" \1"),
    (rf"\\(?:left|right|[bB]igg?[lr]?|displaystyle|mathcal|q?quad){_END}|\\[,;:! ]", " "),
    (rf"\\(?:cdot|times|ast){_END}", "*"),
    (rf"\\div{_END}", "/"),
    (rf"\\[lr]?vert{_END}", "|"),
    (rf"\\[dt]frac{_END}", r"\\frac"),
    (r"\\var(?=theta|phi|epsilon)", r"\\"),
    (r"\\frac\s*(\d)\s*(\d)", r"\\frac{\1}{\2}"),
    (
        r"\\frac\s*([A-Za-z0-9])\s*([A-Za-z0-9])?",
        lambda m: rf"\frac{{{m[1]}}}" + (f"{{{m[2]}}}" if m[2] else ""),
    ),
    (r"\\\{", "("),
    (r"\\\}", ")"),
    (r"^\s*lambda\s+([^:=]+):(?!=)", r"f(\1)="),
    (r"^\s*def\s+(\w+\s*\([^()]*\))\s*:\s*return\b", r"\1="),
    (r"(?<![A-Za-z_.])(?:np|numpy|math|Math|torch|jnp|tf|sympy|sp)\.(?=[A-Za-z])", " "),
    (r"(?<!\d)\.(?=[*/^])", ""),
    (r"\*\*", "^"),
    (r":=", "="),
    (r"(?<=[^\W\d])(?<!\\sqrt)\[(\d+)\]", r"_{\1}"),
]


class Source:
    """`text` is the plain spelling of `typed`."""

    def __init__(self, typed: str) -> None:
        if len(typed) > MAX_LENGTH:
            raise InputError(f"The formula has {len(typed):,} characters; the limit is {MAX_LENGTH}.")
        self.typed = typed
        pieces = [_plain(character) for character in typed]
        self.text = "".join(pieces)
        self._places = [place for place, piece in enumerate(pieces) for _ in piece]
        # Neighbouring small characters are one exponent or one subscript.
        self._rewrite("\x02\x01|\x04\x03", "")
        for pattern, plain in [("\x01", "^{"), ("\x03", "_{"), ("[\x02\x04]", "}"), *_REWRITES]:
            self._rewrite(pattern, plain)

    def _rewrite(self, pattern: str, plain: str | Callable[[re.Match[str]], str]) -> None:
        for match in reversed(list(re.finditer(pattern, self.text))):
            start, end = match.span()
            new = match.expand(plain) if isinstance(plain, str) else plain(match)
            self.text = self.text[:start] + new + self.text[end:]
            self._places[start:end] = [self._places[start]] * len(new)

    def error(self, message: str, at: int) -> InputError:
        """The message, then the formula with a caret under `text[at]`."""
        place = self._places[at] if at < len(self._places) else len(self.typed.rstrip())
        shown = "".join(character if character.isprintable() else " " for character in self.typed)
        before = ("…" if place > 40 else "") + shown[max(0, place - 40) : place]
        after = shown[place : place + 30] + ("…" if len(shown) > place + 30 else "")
        width = sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in before)
        return InputError(f"{message}\n  {before}{after}\n  {' ' * width}^")


def _plain(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Cf":
        return ""
    if category == "Cc":
        return " " if character.isspace() else "\N{REPLACEMENT CHARACTER}"
    plain = "".join(_LOOKALIKES.get(part, part) for part in unicodedata.normalize("NFKC", character))
    kind = unicodedata.decomposition(character).partition(" ")[0]
    if kind == "<fraction>":
        return r"\frac{" + plain.replace("/", "}{") + "}"
    return {"<super>": f"\x01{plain}\x02", "<sub>": f"\x03{plain}\x04"}.get(kind, plain)
