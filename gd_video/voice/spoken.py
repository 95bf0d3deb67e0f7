"""A written sentence as it is said. A voice drops symbols in silence, so each becomes a word."""

import re
import unicodedata
from collections.abc import Callable

from gd_core.errors import InputError
from gd_core.formula import parse
from gd_core.formula.functions import FUNCTIONS
from gd_core.numbers import SUPERSCRIPTS
from gd_video.text.words import Catalogue
from gd_video.voice.spoken_english import reworded
from gd_video.voice.spoken_formula import spoken_formula
from gd_video.voice.spoken_terms import Terms

_SYMBOLS = {
    **{"+": "plus", "−": "minus", "±": "plus_or_minus", "×": "times", "·": "times", "⋅": "times"},
    **{"*": "times", "/": "over", "⁄": "over", "÷": "over", "=": "equals", "≠": "unequal", "≈": "about"},
    **{"<": "less", ">": "greater", "≤": "at_most", "≥": "at_least", "→": "goes_to", "←": "becomes"},
    **{"~": "roughly", "&": "and", "%": "percent", "°": "degrees", "∞": "infinity", "′": "prime"},
    **{"″": "double_prime", "ᵀ": "transpose", "⊤": "transpose", "\u0302": "hat", "\u0304": "bar"},
    **{"√": "sqrt", "∛": "cbrt", "Σ": "sum", "∑": "sum", "∂": "partial", "∇": "gradient"},
}
_TYPED = {"<=": "≤", ">=": "≥", "!=": "≠", "==": "=", "->": "→", "<-": "←", "**": "^", "′′": "″", "’": "'"}
_TYPED |= {"ŷ": "y\u0302", "ŵ": "w\u0302", "ȳ": "y\u0304", "…": ",", "\u2066": "", "\u2069": ""}
_NUMBER = r"(?:[1-9]\d{0,2}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|(?<![\w.])\.\d+"
_LETTER = "(?<![A-Za-z'])[A-Za-zΑ-ω][₀-₉]*"
_RAISED = f"[{SUPERSCRIPTS}⁺⁽⁾ⁿⁱˣʸᵗᵏ]"
_OPERATOR = "[+−×·*/=^]"
_COORDINATE = rf"\s*[−+]?(?:[\d.]+(?: × 10)?{_RAISED}*|{_LETTER}|∞|—)\s*"
_PUNCTUATION = ".,;:?!"

Rule = tuple[str, str | Callable[[re.Match[str]], str]]


def spoken(text: str, words: Catalogue) -> str:
    """`text` for the voice. A typed formula stands between U+2066 and U+2069."""
    say = Terms(words)
    text = re.sub("\u2066(.*?)\u2069", lambda m: _formula(m[1], say), unicodedata.normalize("NFC", text))
    for typed, symbol in _TYPED.items():
        text = text.replace(typed, symbol)
    text = _applied(_spellings(), " ".join(text.split()))
    if say.english:
        text = reworded(text, say("rate"), say("letter_a"))
    else:
        text = re.sub(rf"(?i)({re.escape(say('rate'))})\s*η|η", lambda m: m[1] or f" {say('rate')} ", text)
    text = say.letters(_applied([*_signs(say), *_brackets(say), *_symbols(say)], text))
    text = re.sub(_NUMBER, lambda m: f" {say.number(m[0])} ", text.replace("−", f" {say('minus')} "))
    return _tidied("".join(map(_english_character, text)) if say.english else text)


def _formula(text: str, say: Terms) -> str:
    try:
        return spoken_formula(parse(text).tree, say)
    except InputError:
        return text


def _applied(rules: list[Rule], text: str) -> str:
    for pattern, replacement in rules:
        text = re.sub(pattern, replacement, text)
    return text


def _spellings() -> list[Rule]:
    """What a keyboard offers for the symbols."""
    return [
        (r"(?<![\w.])([\d.]*\d)[eE]\+?([-−]?)0*(\d+)", r"\1 × 10^\2\3"),
        (r"(?<![\w)])[-–](?=\.?\d|∞|[^\W\d]\b)", "−"),
        (rf"((?:\d|{_LETTER}|[)²³]) ?)-(?= ?(?:\d|\(|[^\W\d]\b))(?<!\d-(?=\d))", r"\1 − "),
        (rf"({_LETTER})('+)(?![A-Za-z])(?=[( ])", lambda m: m[1] + ("′" if len(m[2]) == 1 else "″")),
    ]


def _signs(say: Terms) -> list[Rule]:
    """Symbols that are said in more than one way, by what stands beside them."""
    start = r"(?<![A-Za-zΑ-ω\d)²³₀-₉])"
    return [
        (
            rf"[(\[]((?:{_COORDINATE},)+{_COORDINATE})[)\]]",
            lambda m: f"({m[1].replace(',', ' ' + say('comma') + ' ')})",
        ),
        (
            r"(?:(?<=\bis )|(?<=\bto )|(?<=\bof )|(?<=\bat )|(?<=from )|(?<=[=(]))\s*—|(?<= )—(?=[.,)]|$)",
            f" {say('undefined')} ",
        ),
        (r"(?<=\d)[-–](?=\d)", f" {say('to')} "),
        (r"(?<![\d)] )(?<![\w)])×(?=[−\d])", f" {say('multiplied')} "),
        (rf"([−+]?(?:{_NUMBER})) ?%", lambda m: say("percentage", number=m[1])),
        (rf"({_LETTER})\*(?![\w(])", rf"\1 {say('star')} "),
        (rf"{_RAISED}+", lambda m: f"^{{{unicodedata.normalize('NFKC', m[0])}}}"),
        (rf"{start}([−+])(?=\S)", lambda m: f" {say('negative' if m[1] == '−' else 'positive')} "),
    ]


def _brackets(say: Terms) -> list[Rule]:
    def power(match: re.Match[str]) -> str:
        exponent = match[match.lastindex or 0]
        return f" {say.power(exponent, exponent)} "

    def bracket(match: re.Match[str]) -> str:
        name, inner, after = match[1], match[2], match.string[match.end() :]
        head = "" if not name else say(name) if name in FUNCTIONS else f"{name} {say('of')}"
        if (re.search(_OPERATOR, inner) and "=" not in inner) or after.startswith("^"):
            return f" {head} {say('group', inner=inner)}, "
        # Words in brackets are an aside.
        aside = not name and re.match(r"[^\W\d]{2}", inner) and say("comma") not in inner
        return f", {inner}, " if aside and not inner.startswith(say("negative")) else f" {head} {inner} "

    functions = "|".join(name for name in FUNCTIONS if say.knows(name))
    return [
        (r"(?:‖|\|\|)(.+?)(?:‖|\|\|)", rf" {say('norm')} \1, "),
        (r"\|(.+?)\|", rf" {say('abs')} \1, "),
        (
            rf"\^(?:\{{([^{{}}]*)\}}|\(([^()]*)\)|((?: {re.escape(say('negative'))} |−)?(?:{_NUMBER}|\w+)))",
            lambda m: f"^{{{m[m.lastindex or 0]}}}",
        ),
        *[(rf"(\b(?:{functions})|{_LETTER}[′″]?)?\(([^()]*)\)", bracket)] * 3,
        (r"\^\{([^{}]*)\}", power),
    ]


def _symbols(say: Terms) -> list[Rule]:
    return [
        (r"Σ(?=:)", "σ"),
        (f"[{re.escape(''.join(_SYMBOLS))}]", lambda m: f" {say(_SYMBOLS[m[0]])} "),
        (r"(?i)\b(?:rmsprop|adagrad)\b", lambda m: say(m[0].lower())),
    ]


def _english_character(character: str) -> str:
    """A symbol that has no word of ours is given Unicode's name for it, so that it is not lost."""
    kind = unicodedata.category(character)
    if kind in ("Lu", "Ll", "Lo") or character in f"{_PUNCTUATION}'-":
        return character
    if kind[0] in "SN":
        return f" {re.sub('[^a-z]+', ' ', unicodedata.name(character, '').lower()).removesuffix(' sign')} "
    return ", " if character in "—–" else " "


def _tidied(text: str) -> str:
    text = re.sub(r" +(?=-\w)(?<=\w )", "", " ".join(text.split())).replace(" - ", ", ")
    text = re.sub(rf" (?=[{_PUNCTUATION}](?!\d))", "", text)
    text = re.sub(rf",+(?=[{_PUNCTUATION}，。])|(?<=[.;:?!]),+", "", text).strip(", ")
    return re.sub(r"(?<=[^\x00-\u2e7f]) | (?=[^\x00-\u2e7f])", "", text)
