"""Plain text to tokens. A run of letters splits into known names and single letters: xsinx is x sin x."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from gd_core.formula.functions import ALIASES, FUNCTIONS
from gd_core.formula.names import GREEK, LETTER, plain_name, stem_of
from gd_core.formula.source import SourceText


class Token(NamedTuple):
    kind: str  # number, constant, variable, function, method, frac, over, end, or the sign itself
    text: str
    at: int
    end: int
    spaced: bool = False


# Before a bracket, these letters more often name a function than a variable.
FUNCTION_LETTERS = frozenset("fghFHJLσγδζφψΓΦ")

_NUMBER = re.compile(r"(?:[0-9]+(?:_[0-9]{3})*\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_WORD = re.compile(rf"\\?({LETTER}+)")
_IDENTIFIER = re.compile(r"\w+")
_ELEMENT = re.compile(r"\[\s*([0-9]+)\s*\]")
_SUBSCRIPT = re.compile(
    rf"([0-9]+)(?!\.[0-9])|_\\?([0-9]+|{LETTER}+)|_\{{\s*\\?([^\W_]+)\s*\}}|{_ELEMENT.pattern}"
)
_MATLAB_ELEMENT = re.compile(r" *\(\s*([0-9]+)\s*\)")
_FUNCTION = re.compile("|".join(sorted([*FUNCTIONS, *ALIASES], key=len, reverse=True)), re.I | re.ASCII)
_METHOD = re.compile(rf"\.(?:({_FUNCTION.pattern})\(\s*\)|(pow)(?=\())")
_NOT_MATHS = re.compile(rf"__|[\"'@#;:]|(?<=[A-Za-z)\]])(?!{_METHOD.pattern})\.\s*[A-Za-z_]")
_HINTS = {
    "%": "Write a percentage as a decimal; remainders are not supported.",
    "!": "Factorials are not supported.",
    "=": "Give one formula, such as f(x) = x^2, not an equation.",
    "<": "For a function in pieces, use max, min or abs.",
    ">": "For a function in pieces, use max, min or abs.",
}


def tokenize(source: SourceText, start: int, declared: Collection[str]) -> list[Token]:
    """Tokens from `start` on. `declared` names may be whole words."""
    text, at, spaced = source.text, start, False
    if found := _NOT_MATHS.search(text, start):
        raise source.error("This is not a formula. Write maths, such as x^2 + sin(x).", found.start())
    tokens: list[Token] = []
    while at < len(text):
        if text[at].isspace():
            at, spaced = at + 1, True
            continue
        if number := _NUMBER.match(text, at):
            pieces = [Token("number", number[0].replace("_", ""), at, number.end())]
        elif word := _WORD.match(text, at):
            pieces = list(_split_word(source, word, declared))
        elif method := _METHOD.match(text, at):
            name = method[1] or method[2]
            pieces = [Token("method", ALIASES.get(name, name), at, method.end())]
        elif text[at] in "+-*/^()[]{}|⟦⟧,_":
            pieces = [Token(text[at], text[at].strip("⟦⟧") or "|", at, at + 1)]
        else:
            hint = _HINTS.get(text[at], "Write maths, such as x^2 + sin(x).")
            raise source.error(f"This is not a formula: {text[at]!r} has no meaning here. {hint}", at)
        tokens += [pieces[0]._replace(spaced=spaced), *pieces[1:]]
        at, spaced = pieces[-1].end, False
    return [*tokens, Token("end", "", len(text), len(text), spaced)]


def _split_word(source: SourceText, word: re.Match[str], declared: Collection[str]) -> Iterator[Token]:
    text, (at, end) = source.text, word.span(1)
    identifier = _IDENTIFIER.match(text, at) or word
    if word[0] in (r"\frac", r"\over"):
        yield Token(word[1], word[0], word.start(), end)
    elif identifier.end() > end and plain_name(identifier[0]) in declared:
        yield Token("variable", plain_name(identifier[0]), at, identifier.end())
    elif plain_name(word[1]) in map(stem_of, declared) or _is_array(text, word):
        yield _variable(text, word[1], at, declared)
    else:
        while at < end:
            token = _first_name(source, at, end, declared)
            yield token
            at = token.end


def _is_array(text: str, word: re.Match[str]) -> bool:
    """Whether a word is one name, as in params[0], and no product, as ax[0] is beside x[1]."""
    last_alone = re.search(rf"(?<!{LETTER}){word[1][-1]}\[", text)
    return bool(_ELEMENT.match(text, word.end()) and not last_alone and not _FUNCTION.search(word[1]))


def _first_name(source: SourceText, at: int, end: int, declared: Collection[str]) -> Token:
    """The function, constant or variable with which the letters from `at` to `end` begin."""
    text = source.text
    if function := _FUNCTION.match(text, at):
        name = function[0].lower()
        stem = name.rstrip("0123456789")
        if stem != name and text[function.end() :][:1].isalnum():
            raise source.ambiguous(f"{name}(x)", f"{stem}({name.removeprefix(stem)}x)", at)
        return Token("function", ALIASES.get(name, name), at, function.end())
    greek = next((name for name in GREEK if text.startswith(name, at, end)), None)
    if not greek and text[at:end][:2].lower() == "pi":
        return Token("constant", "π", at, at + 2)
    return _variable(text, greek or text[at], at, declared)


def _variable(text: str, stem: str, at: int, declared: Collection[str]) -> Token:
    """A name with its subscript, if it has one. A bare e is the constant unless it is declared."""
    end, name = at + len(stem), plain_name(stem)
    index = _SUBSCRIPT.match(text, end)
    if not index and (name in map(stem_of, declared) or name not in {*FUNCTION_LETTERS, "e", "E"}):
        index = _MATLAB_ELEMENT.match(text, end)
    if index:
        return Token("variable", plain_name(f"{stem}_{index[index.lastindex or 0]}"), at, index.end())
    if name in ("e", "E") and name not in declared:
        return Token("constant", "e", at, end)
    return Token("variable", name, at, end)
