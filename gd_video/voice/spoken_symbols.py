"""The symbols in a sentence, which has no parse tree: each is read by what stands beside it."""

import re
import unicodedata
from collections.abc import Callable

from gd_core.formula.functions import FUNCTIONS
from gd_core.formula.names import LETTER, SUBSCRIPTS
from gd_core.numbers import SUPERSCRIPTS
from gd_video.voice.spoken_terms import Terms

NUMBER = r"(?:[1-9]\d{0,2}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|(?<![A-Za-z\d.])\.\d+"

_KEYS = {
    **{"+": "plus", "−": "minus", "±": "plus_or_minus", "×": "times", "·": "times", "⋅": "times"},
    **{"*": "times", "/": "over", "⁄": "over", "÷": "over", "=": "equals", "≠": "unequal", "≈": "about"},
    **{"<": "less", ">": "greater", "≤": "at_most", "≥": "at_least", "→": "goes_to", "←": "becomes"},
    **{"~": "roughly", "&": "and", "°": "degrees", "∞": "infinity", "′": "prime", "″": "double_prime"},
    **{"ᵀ": "transpose", "⊤": "transpose", "\u0302": "hat", "\u0304": "bar"},
    **{"√": "sqrt", "∛": "cbrt", "Σ": "sum", "∑": "sum", "∂": "partial", "∇": "gradient"},
}
_TYPED = {
    **{"<=": "≤", ">=": "≥", "!=": "≠", "==": "=", "->": "→", " <- ": " ← ", "**": "^", "||": "‖"},
    **{"′′": "″", "’": "'", "…": ","},
    **{letter: unicodedata.normalize("NFD", letter) for letter in "ŷŵŝȳ"},
}
_VARIABLE = rf"(?<![A-Za-z']){LETTER}(?![A-Za-z])[{SUBSCRIPTS}]*"
_RAISED = f"[{SUPERSCRIPTS}⁺⁽⁾ⁿⁱˣʸᵗᵏ]"
_COORDINATE = rf" ?[−+]?(?:[\d.]+(?: × 10)?{_RAISED}*|{_VARIABLE}|∞|—) ?"
# Where a sign is a number's own, and not between two terms.
_OPENING = rf"(?<![A-Za-zΑ-ω\d){SUBSCRIPTS}])"

_Rule = tuple[str, str | Callable[[re.Match[str]], str]]


def with_true_symbols(text: str) -> str:
    """The text with a keyboard's stand-ins, such as <= and 1e-3, put as they are printed."""
    for typed, symbol in _TYPED.items():
        text = text.replace(typed, symbol)
    return _applied(
        text,
        (r"(?<![A-Za-z\d.])([\d.]*\d)[eE]\+?([-−]?)0*(\d+)", r"\1 × 10^\2\3"),
        (r"(?<=\d)-(?=\d)(?![\d.]* ?=)", "–"),
        (rf"{_OPENING}[-–](?=\.?\d|[∞(]|{_VARIABLE})", "−"),
        (rf"(\d|{_VARIABLE}|\)|{_RAISED})( ?)-\2(?=[\d(]|{_VARIABLE})", r"\1 − "),
        (rf"({_VARIABLE})(''?)(?=\()", lambda m: m[1] + "′″"[len(m[2]) - 1]),
        (r"[⅐-⅞¼-¾]", lambda m: f" {unicodedata.normalize('NFKC', m[0])} "),
    )


def without_symbols(text: str, say: Terms) -> str:
    """The text with words for its signs, brackets and powers. Its digits and letters stay."""
    text = _applied(
        text,
        (rf"[(\[]((?:{_COORDINATE},)+{_COORDINATE})[)\]]", lambda m: _point(m[1], say)),
        # A dash is a number that is not one, where a number was due.
        (r"(\b(?:is|to|of|at|from) |= |\( ?)—|— ?(?=[.,)。，]|$)", rf"\1 {say('undefined')} "),
        (r"(?<=\d)–(?=\d)", f" {say('to')} "),
        (r"(?<![\d)] )(?<![\w)])×(?=[−\d])", f" {say('multiplied')} "),
        (r"(?:\ba |(?<=\band ))×(?= [a-z]{3})", say("cross")),
        (rf"([−+]?(?:{NUMBER}))? ?%", lambda m: f" {say('percentage', number=m[1] or '')} "),
        (rf"({_VARIABLE})\*(?![\w(])", rf"\1 {say('star')} "),
        (r"‖(.+?)‖", rf" {say('norm')} \1, "),
        (r"\|(.+?)\|", rf" {say('abs')} \1, "),
        # Every exponent is put as ^(…).
        (rf"\^(?:\{{([^{{}}]*)\}}|(−?(?:{NUMBER}|{LETTER}+)))", r"^(\1\2)"),
        (rf"{_RAISED}+", lambda m: f"^({unicodedata.normalize('NFKC', m[0])})"),
        (rf"{_OPENING}([−+])(?=\S)", lambda m: f" {say('negative' if m[1] == '−' else 'positive')} "),
    )
    functions = "|".join(filter(say.knows, FUNCTIONS))
    innermost = re.compile(rf"(\b(?:{functions}|exp)|{_VARIABLE}[′″]?|[\d^])?\(([^()]*)\)")
    while innermost.search(text):
        text = innermost.sub(lambda m: _bracket(m, say), text)
    return re.sub(f"[{re.escape(''.join(_KEYS))}]", lambda m: f" {say(_KEYS[m[0]])} ", text)


def _applied(text: str, *rules: _Rule) -> str:
    for pattern, replacement in rules:
        text = re.sub(pattern, replacement, text)
    return text


def _point(coordinates: str, say: Terms) -> str:
    """A pause alone would make (20, 5) sound like 25."""
    return f" {coordinates.replace('—', say('undefined')).replace(',', ' ' + say('comma') + ' ')} "


def _bracket(match: re.Match[str], say: Terms) -> str:
    """An exponent, a function's argument, a factor, a group of terms, or an aside."""
    before, inner = match[1] or "", match[2]
    is_base = match.string.startswith("^", match.end()) and not before[:1].isalpha()
    grouped = is_base or (re.search("[+−×·*/]", inner) and "=" not in inner)
    said = say("group", inner=inner) if grouped else inner
    if before in ("^", "exp"):
        said = f"{'e' * (before == 'exp')} {say.power(inner, said)}"
    elif before in FUNCTIONS:
        said = f"{say(before)} {said}"
    elif before:
        said = f"{before} {say('of' if before[0].isalpha() else 'times')} {said}"
    elif not (grouped or inner.startswith(" ") or re.fullmatch(NUMBER, inner)):
        return f", {inner}, "
    return f" {said}{',' if grouped else ''} "
