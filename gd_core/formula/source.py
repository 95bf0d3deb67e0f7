"""Typed text reduced to one plain spelling, with each character's place kept for error messages."""

import re
import unicodedata

from gd_core.errors import InputError
from gd_core.formula.dialects import MATLAB, REWRITES, SPREADSHEET, SPREADSHEET_REWRITES, Rewrite
from gd_core.text_width import text_width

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

# Neighbouring small characters are one exponent or one subscript.
_SMALL_CHARACTERS: list[Rewrite] = [
    ("\x02\x01|\x04\x03", ""),
    ("\x01", "^{"),
    ("\x03", "_{"),
    ("[\x02\x04]", "}"),
]


class SourceText:
    """`text` is the plain spelling of `typed`."""

    def __init__(self, typed: str) -> None:
        if len(typed) > MAX_LENGTH:
            raise InputError(f"The formula has {len(typed):,} characters; the limit is {MAX_LENGTH}.")
        self.typed = typed
        pieces = [_plain(character) for character in typed]
        self.text = "".join(pieces)
        self._places = [place for place, piece in enumerate(pieces) for _ in piece]
        self.is_spreadsheet = bool(SPREADSHEET.match(self.text))
        self.is_matlab = bool(MATLAB.search(self.text))
        for rewrite in [
            *(SPREADSHEET_REWRITES if self.is_spreadsheet else ()),
            *_SMALL_CHARACTERS,
            *REWRITES,
        ]:
            self._rewrite(rewrite)

    def _rewrite(self, rewrite: Rewrite) -> None:
        pattern, plain = rewrite
        for match in reversed(list(re.finditer(pattern, self.text))):
            start, end = match.span()
            new = match.expand(plain) if isinstance(plain, str) else plain(match)
            # What is only unwrapped keeps its places.
            kept = self.text.find(new, start, end)
            places = self._places[kept : kept + len(new)] if kept >= 0 else [self._places[start]] * len(new)
            self.text = self.text[:start] + new + self.text[end:]
            self._places[start:end] = places

    def ambiguous(self, one: str, other: str, at: int) -> InputError:
        return self.error(f"This is ambiguous: write {one} or {other}.", at)

    def error(self, message: str, at: int) -> InputError:
        """The message, then the formula with a caret under `text[at]`."""
        place = self._places[at] if at < len(self._places) else len(self.typed.rstrip())
        shown = "".join(character if character.isprintable() else " " for character in self.typed)
        before = ("…" if place > 40 else "") + shown[max(0, place - 40) : place]
        after = shown[place : place + 30] + ("…" if len(shown) > place + 30 else "")
        return InputError(f"{message}\n  {before}{after}\n  {' ' * text_width(before)}^")


def _plain(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Cf":
        return ""
    if category == "Cc":
        return "\n" if character == "\n" else " " if character.isspace() else "\N{REPLACEMENT CHARACTER}"
    plain = "".join(_LOOKALIKES.get(part, part) for part in unicodedata.normalize("NFKC", character))
    kind = unicodedata.decomposition(character).partition(" ")[0]
    if kind == "<fraction>":
        return r"\frac{" + plain.replace("/", "}{") + "}"
    return {"<super>": f"\x01{plain}\x02", "<sub>": f"\x03{plain}\x04"}.get(kind, plain)
