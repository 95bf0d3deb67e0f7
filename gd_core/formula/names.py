"""Variables' names: how they are spelt, sorted and typeset."""

import re

GREEK = dict(
    zip(
        re.findall(
            r"\w+",
            "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi rho sigma tau "
            "phi chi psi omega Gamma Delta Theta Lambda Phi Psi Omega",
        ),
        "αβγδεζηθκλμνξρστφχψωΓΔΘΛΦΨΩ",
        strict=True,
    )
)
LETTER = "[A-Za-zΑ-Ωα-ω]"
SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉"

_TO_SUBSCRIPT = str.maketrans("0123456789", SUBSCRIPTS)
_FROM_SUBSCRIPT = str.maketrans(SUBSCRIPTS, "0123456789")
_SPELT: dict[str, str] = {letter: word for word, letter in GREEK.items()}


def _split(name: str) -> tuple[str, str]:
    plain = name.translate(_FROM_SUBSCRIPT)
    stem, _, index = plain.partition("_")
    if index and (len(stem) == 1 or stem in GREEK):
        return stem, index
    stem = plain.rstrip("0123456789")
    return (stem.removesuffix("_"), plain[len(stem) :]) if stem and stem != plain else (plain, "")


def stem_of(name: str) -> str:
    """A name without its subscript."""
    return _split(name)[0]


def plain_name(name: str) -> str:
    """The one spelling of a name: theta_1, theta1 and θ₁ are all θ₁."""
    stem, index = _split(name)
    stem, index = GREEK.get(stem, stem), GREEK.get(index, index)
    return stem + (index.translate(_TO_SUBSCRIPT) if index.isdecimal() or not index else f"_{index}")


def natural_order(name: str) -> tuple[str, int, str]:
    """Sorts x before y, and w₂ before w₁₀."""
    stem, index = _split(name)
    return stem.casefold(), len(index), index


def typst_symbol(name: str) -> str:
    """Typst maths for a name. Anything longer than a letter is a string, so it stays text."""
    stem, index = _split(name)
    return _typst_word(stem) + (f"_{_typst_word(index)}" if index else "")


def _typst_word(word: str) -> str:
    if word in _SPELT:
        return _SPELT[word]
    if re.fullmatch(r"[A-Za-z]|[0-9]+", word):
        return word
    return '"' + word.replace("\\", "\\\\").replace('"', '\\"') + '"'
