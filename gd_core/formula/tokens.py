"""Plain text to tokens. A run of letters splits into known names and single letters: xsinx is x sin x."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from gd_core.formula.functions import ALIASES, FUNCTIONS
from gd_core.formula.names import GREEK, plain_name
from gd_core.formula.source import Source


class Token(NamedTuple):
    kind: str  # number, constant, variable, function, frac, end, or the operator or bracket itself
    text: str
    at: int
    spaced: bool


LETTER = "[A-Za-zΑ-Ωα-ω]"
_NUMBER = re.compile(r"(?:[0-9]+(?:_[0-9]{3})*\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_WORD = re.compile(rf"\\?({LETTER}+)")
_SUBSCRIPT = re.compile(r"([0-9]+)(?!\.[0-9])|_([0-9]+|[A-Za-z])|_\{\s*([0-9]+|[A-Za-z]+)\s*\}")
_FUNCTION = re.compile("|".join(sorted([*FUNCTIONS, *ALIASES], key=len, reverse=True)), re.I | re.ASCII)
# Before a bracket, these letters are nobody's variable.
_FUNCTION_LETTERS = {*"fghFJLσ"}
_HINTS = {
    "%": "Write a percentage as a decimal; remainders are not supported.",
    "!": "Factorials are not supported.",
    "=": "Give one formula, such as f(x) = x^2, not an equation.",
    "<": "For a function in pieces, use max, min or abs.",
    ">": "For a function in pieces, use max, min or abs.",
}


def tokenize(source: Source, start: int, declared: Collection[str]) -> list[Token]:
    """Tokens from `start` on. `declared` names may be whole words."""
    text, at, spaced = source.text, start, False
    if found := re.search(r"__|[\"'@#;:]|(?<=[A-Za-z)\]])\.\s*[A-Za-z_]", text[start:]):
        raise source.error("This is not a formula. Write maths, such as x^2 + sin(x).", start + found.start())
    tokens: list[Token] = []
    guessed: dict[str, tuple[str, int, int]] = {}
    while at < len(text):
        if text[at].isspace():
            at, spaced = at + 1, True
            continue
        if number := _NUMBER.match(text, at):
            pieces = [("number", number[0].replace("_", ""), at, number.end())]
        elif word := _WORD.match(text, at):
            pieces = list(_split_word(source, word, declared))
        elif text[at] in "+-*/^()[]{}|,_":
            pieces = [(text[at], text[at], at, at + 1)]
        else:
            hint = _HINTS.get(text[at], "Write maths, such as x^2 + sin(x).")
            raise source.error(f"This is not a formula: {text[at]!r} has no meaning here. {hint}", at)
        for kind, name, begins, at in pieces:
            tokens.append(Token(kind, name, begins, spaced))
            spaced = False
            if kind == "variable" and (bare := re.fullmatch(r"(\D*[^\d_])(\d+)", text[begins:at])):
                guessed[name] = (bare[1], int(bare[2]), begins)
    names = {token.text for token in tokens}
    for name, (stem, index, begins) in guessed.items():
        # Pasting drops superscripts: x4 - 8x3 is no function of x₃ and x₄.
        if index > 1 and plain_name(f"{stem}{index - 1}") not in names and name not in declared:
            raise source.error(f"{stem}{index} is ambiguous: write {stem}^{index} or {stem}_{index}.", begins)
    return [*tokens, Token("end", "", len(text), spaced)]


def _split_word(
    source: Source, word: re.Match[str], declared: Collection[str]
) -> Iterator[tuple[str, str, int, int]]:
    text, (at, end) = source.text, word.span(1)
    if word[0] == r"\frac":
        yield "frac", word[0], word.start(), end
        return
    whole = plain_name(word[1]) in declared
    kinds = []
    while at < end:
        rest = text[at:end]
        greek = next((name for name in GREEK if rest.startswith(name)), None)
        if not whole and (function := _FUNCTION.match(text, at)):
            name = function[0].lower()
            if name in ("log2", "log10") and text[function.end() :][:1].isalnum():
                message = f"This is ambiguous: write {name}(x) or log({name[3:]}x)."
                raise source.error(message, at)
            kind, name, after = "function", ALIASES.get(name, name), function.end()
        elif not whole and not greek and rest[:2].lower() == "pi":
            kind, name, after = "constant", "π", at + 2
        else:
            stem = rest if whole else greek or rest[0]
            index = _SUBSCRIPT.match(text, at + len(stem))
            name = plain_name(f"{stem}_{index[index.lastindex or 0]}" if index else stem)
            if index and not index[index.lastindex or 0].isdecimal():
                name = f"{plain_name(stem)}_{index[index.lastindex or 0]}"
            kind, after = "variable", index.end() if index else at + len(stem)
            if name in ("e", "E") and name not in declared:
                kind, name = "constant", "e"
        kinds.append(kind)
        yield kind, name, at, after
        at = after
    called = kinds[-1] != "function" and re.match(r"\s*\(", text[at:])
    if (
        (word[0].startswith("\\") and len(kinds) > 1)
        or (len(kinds) > 1 and word[1].lower().endswith(("sine", "tane", "loge", "expe")))
        or (called and len(kinds) > 1 and not _is_product(word[1], text[end:], kinds))
        or (called and plain_name(word[1]) in _FUNCTION_LETTERS.difference(declared) and at == end)
    ):
        raise source.error(_unknown_function(word[0]), word.start())


def _is_product(word: str, rest: str, kinds: list[str]) -> bool:
    """Whether letters before a bracket are factors, as in xy(x + 1), and no misspelt function."""
    if "function" in kinds or kinds.count("variable") > 2:
        return False
    return word.startswith("pi") or any(letter in rest or letter in "xy" for letter in word if letter != "e")


def _unknown_function(word: str) -> str:
    from difflib import get_close_matches

    spelt = word.lstrip("\\").lower()
    close = get_close_matches(spelt, [*FUNCTIONS, *ALIASES], n=1)
    known = "Use one such as sin, exp, ln, sqrt, abs or max"
    return (
        f"Unknown function {word}: did you mean {close[0]}?"
        if close
        else f"Unknown function {word}. {known}."
    )
