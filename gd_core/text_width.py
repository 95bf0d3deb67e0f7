"""How much room text takes in a fixed-width line."""

import unicodedata


def text_width(text: str) -> int:
    """In Latin letters. A Chinese character counts as two."""
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)
