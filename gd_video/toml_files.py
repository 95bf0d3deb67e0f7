"""Reads TOML, and explains the slips that lecturers make in it."""

import re
import tomllib
from typing import Any

from gd_core.errors import InputError

BACKSLASH = "Put text that has a backslash in single quotation marks, as in f = '\\frac{x^2}{2}'."


def parse_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1 if place else -1]
        if "\\" in line:
            mend = BACKSLASH
        elif "\N{NO-BREAK SPACE}" in line:
            mend = "The line has a no-break space: type its spaces again."
        else:
            mend = 'Write each key once, as key = value, with text in straight quotation marks: f = "x^2".'
        raise InputError(f"{error}: {line[:60]!r}. {mend}") from None


def flattened(table: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """The table with dotted keys, such as step.slope, in place of the tables within it."""
    flat: dict[str, Any] = {}
    for key, value in table.items():
        flat |= flattened(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
    return flat
