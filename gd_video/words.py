"""The catalogue: every word on screen, by key, in one language."""

import difflib
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from gd_core.errors import InputError
from gd_core.frames.text import Phrase, Verbatim, filled

LOCALES = Path(__file__).parent / "locales"
_KEY = re.compile(r"([a-z_]+)\.[a-z_0-9]+")


@dataclass(frozen=True, eq=False)
class Catalogue:
    lang: str
    entries: Mapping[str, str]

    def say(self, phrase: Phrase) -> str:
        """The phrase as plain text, with its values in place."""
        if not isinstance(phrase, Verbatim):
            phrase = phrase.reworded(self._wording(phrase.text))
        return filled(phrase, str, lambda value: self.say(value) if isinstance(value, Phrase) else str(value))

    def _wording(self, text: str) -> str:
        if text in self.entries:
            return self.entries[text]
        key = _KEY.fullmatch(text)
        if key and any(known.startswith(f"{key[1]}.") for known in self.entries):
            nearest = difflib.get_close_matches(text, self.entries, n=1, cutoff=0)[0]
            raise InputError(f"The catalogue has no {text!r}. Did you mean {nearest!r}?")
        return text


@lru_cache
def catalogue(lang: str = "en", words: Path | None = None) -> Catalogue:
    folders = {folder.name.lower(): folder for folder in sorted(LOCALES.iterdir())}
    if lang.lower() not in folders:
        raise InputError(
            f"There is no language {lang!r}: choose {', '.join(f.name for f in folders.values())}."
        )
    folder = folders[lang.lower()]
    entries = {
        f"{section}.{name}": text
        for file in sorted(folder.glob("*.toml"))
        for section, texts in tomllib.loads(file.read_text("utf-8")).items()
        for name, text in texts.items()
    }
    return Catalogue(folder.name, entries)
