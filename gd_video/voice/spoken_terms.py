"""The smallest things that are said: a word of the catalogue, a number, a letter and a power."""

import re
import unicodedata
from dataclasses import dataclass

from gd_core.formula.names import SUBSCRIPTS
from gd_core.frames.text import Phrase
from gd_video.text.words import Catalogue
from gd_video.voice.spoken_english import numeral


@dataclass(frozen=True)
class Terms:
    words: Catalogue

    @property
    def english(self) -> bool:
        return self.words.lang.partition("-")[0] == "en"

    def __call__(self, key: str, **values: str) -> str:
        return self.words.say(Phrase(f"spoken.{key}", **values))

    def knows(self, key: str) -> bool:
        return f"spoken.{key}" in self.words.entries

    def number(self, digits: str) -> str:
        """A voice reads the digits of its own language, but may misread a comma or a point."""
        whole, point, decimals = digits.replace(",", "").partition(".")
        parts = [whole or "0", *decimals]
        first, *rest = map(numeral, parts) if self.english else parts
        return " ".join([first, self("point"), *rest]) if point else first

    def power(self, exponent: str, said: str) -> str:
        """What follows the base, for an exponent as it is written and as it is said."""
        return self({"2": "squared", "3": "cubed"}.get(exponent, "power"), power=said)

    def letters(self, text: str) -> str:
        """The text with its subscripts and Greek letters named."""
        text = re.sub(
            rf"_\{{([^{{}}]*)\}}|_(?=\w)|([{SUBSCRIPTS}₊₋ₐ-ₜᵢ-ᵥⱼ]+)",
            lambda m: f" {self('sub')} {unicodedata.normalize('NFKC', m[1] or m[2] or '')} ",
            text,
        )
        # In Greek, they are the language's own.
        return text if self.words.lang == "el" else re.sub("[Α-ΡΣ-Ωα-ωϑϕϵµ]", self._greek, text)

    def _greek(self, match: re.Match[str]) -> str:
        name = unicodedata.name(unicodedata.normalize("NFKC", match[0])).split()[-1].lower()
        name = name.replace("lamda", "lambda")  # as Unicode spells it
        return f" {self(name) if self.knows(name) else name} "
