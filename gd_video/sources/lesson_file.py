"""A lesson file: the options, as TOML."""

import re
import tomllib
from pathlib import Path
from typing import Any

from gd_core import InputError
from gd_core.text_files import open_text
from gd_video.sources.options import Options

FORMAT = 1

_BACKSLASH = "Put text that has a backslash in single quotation marks, as in f = '\\frac{x^2}{2}'."


def read_lesson_file(path: Path) -> dict[str, Any]:
    """The file's options, checked. The paths among them are relative to the file."""
    with open_text(path) as file:
        text = file.read()
    try:
        values = _parsed(text)
        if str(version := values.pop("format", FORMAT)) != str(FORMAT):
            raise InputError(f"its format is {version}, and this gd-video reads {FORMAT}. Upgrade gd-video.")
        for key in ("f", "data", "words"):
            # In double quotation marks, TOML reads the \f of \frac and the \t of \theta as one character.
            if re.search(r"[\b\f\t\r\n][a-zA-Z]", str(values.get(key))):
                raise InputError(f"{key} has lost a backslash. {_BACKSLASH}")
        for key in ("data", "words"):
            if isinstance(values.get(key), str):
                values[key] = path.parent / Path(values[key]).expanduser()
        if isinstance(values.get("captions"), dict):
            values["captions"] = _flattened(values["captions"])
            if stray := next((key for key in values["captions"] if key in Options.model_fields), None):
                raise InputError(f"{stray} is below [captions], so it is read as a caption. Move it above.")
        Options.checked(values)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return values


def _parsed(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1 if place else -1]
        if "\\" in line:
            mend = _BACKSLASH
        elif "\N{NO-BREAK SPACE}" in line:
            mend = "The line has a no-break space: type its spaces again."
        else:
            mend = 'Write each key once, as key = value, with text in straight quotation marks: f = "x^2".'
        raise InputError(f"{error}: {line[:60]!r}. {mend}") from None


def _flattened(table: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """TOML reads a beat's key such as step.slope as a table within a table."""
    flat: dict[str, Any] = {}
    for key, value in table.items():
        flat |= _flattened(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
    return flat
