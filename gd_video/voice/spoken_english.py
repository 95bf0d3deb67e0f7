"""What only English needs: its numerals, and the grammar that goes round a symbol."""

import re

_SMALL = re.findall(
    r"\w+",
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen",
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_SCALES = {10**12: "trillion", 10**9: "billion", 10**6: "million", 1000: "thousand", 100: "hundred"}
_ORDINALS = {"one": "first", "two": "second", "three": "third", "ve": "fth", "ht": "hth", "ne": "nth"}

_BOUNDS = {"=": "of", "≈": "of about", "<": "below", ">": "above", "≤": "of at most", "≥": "of at least"}
_BOUND = f"([{''.join(_BOUNDS)}])"
_VALUE = r"[−-]?[\d.,]*\d(?: × 10)?[⁰¹²³⁴-⁹⁻]*"
_CLAUSE = "here|if|when|whenever|so|now|since|because|suppose|where|while|that|then|once|until|unless"
_DETERMINER = (
    "a|the|this|that|any|each|every|its|our|your|their|which|what|one|no|same|own|best|new|good|safe|fixed|"
    "another|(?:small|larg|bigg|high|tini)(?:er|est)|small|large|big|tiny"
)
# A letter that is followed by one of these is no article.
_NO_NOUN = r"\s*(?:[^\w\s(“\"'‘$√−+-]|[−+-] |$)|\s+(?:and|or|is|was|times|by|to|in|[b-z])(?![\w-])"


def numeral(digits: str) -> str:
    """A whole number in words. One like 007, or too long to count, is read digit by digit."""
    if len(digits) > 15 or re.match(r"0\d", digits):
        return " ".join(map(numeral, digits))
    return _counted(int(digits))


def _counted(number: int) -> str:
    for size, name in _SCALES.items():
        if number >= size:
            count, rest = divmod(number, size)
            return f"{_counted(count)} {name}" + (f" {_counted(rest)}" if rest else "")
    tens, ones = divmod(number, 10)
    return _SMALL[number] if tens < 2 else _TENS[tens - 2] + (f"-{_SMALL[ones]}" if ones else "")


def _ordinal(match: re.Match[str]) -> str:
    said = numeral(match[1].replace(",", ""))
    ending = next((ending for ending in _ORDINALS if said.endswith(ending)), "")
    return said.removesuffix(ending) + _ORDINALS[ending] if ending else re.sub("y$", "ie", said) + "th"


def _year(match: re.Match[str]) -> str:
    century, rest = divmod(int(match[2]), 100)
    if century == 20 and rest < 10:
        return match[0]
    return f"{match[1]}{_counted(century)} {'oh ' * (0 < rest < 10)}{_counted(rest) if rest else 'hundred'}"


def reworded(text: str, rate: str, letter_a: str) -> str:
    """The sentence with years, ordinals, the letter a and the learning rate η put as they are said."""
    text = re.sub(
        r"(?i)(\b(?:in|since|until|year) |\w \()(1[5-9]\d\d|20\d\d)\b(?![.,]\d| steps)", _year, text
    )
    text = re.sub(r"(?<![.\d])(\d[\d,]*)(?:st|nd|rd|th)\b", _ordinal, text)
    text = re.sub(r"(?<=[\d=+−×·/^√])a\b|(?<![\w'’.])a(?=[_₀-₉²³])", f" {letter_a}", text)
    text = re.sub(rf"(?<![\w'’.-])[aA](?![\w'’])(?={_NO_NOUN})", letter_a, text)
    return _with_rate(re.sub(r"\b(run) (?=\w+ = )", r"\1 with ", text), rate)


def _with_rate(text: str, rate: str) -> str:
    """η = 0.1 is a noun in "at η = 0.1" and in a run's name, but a clause in "here η = 0.1"."""
    text = re.sub(rf"({_VALUE}) < η < ({_VALUE})", r"η is between \1 and \2", text)
    text = re.sub(r"(?<=\d)η", " × η", re.sub(r"\ban η", "a η", text))

    def phrase(match: re.Match[str]) -> str:
        before, determiner, plural, bound = text[: match.start()], match[1], match[2] or "", match[3]
        clause = re.search(rf"(?i)\b(?:{_CLAUSE}),? $", before + (determiner or "")) and re.match(
            rf"{_VALUE}(?:[.,;:?!](?!\d| decaying)|$| (?:and|then|the|we)\b)", text[match.end() :]
        )
        if clause and bound:
            return f"{determiner or ''}the {rate} {bound} "
        article = "a " if bound else "the "
        said = f"{determiner or (article if before else article.title())}{rate}{plural}"
        return f"{said} {_BOUNDS[bound]} " if bound else said

    named = rf"(?:(?:{re.escape(rate)}|rate|step size)(s)?,? )?"
    return re.sub(rf"(?i)(\b(?:{_DETERMINER}|these) )?{named}(?-i:η)(?: ?{_BOUND} ?)?", phrase, text)
