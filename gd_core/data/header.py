"""Where a sheet's table starts, and which two of its columns are meant."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from gd_core.data.cells import MISSING, Cell, Row, is_data, is_number, is_word
from gd_core.errors import InputError

_YEAR = re.compile(r"(19|20)\d\d")


@dataclass(frozen=True)
class Header:
    """`row` is its row's number, or that of the row before the data when the columns have no names."""

    row: int
    names: list[str]
    x: int
    y: int


def find_header(top: Sequence[Row], x: str | None, y: str | None, *, has_commas: bool) -> Header:
    """`top` is the sheet's first rows. A column that is not named must be the only candidate."""
    wanted = [name for name in (x, y) if name is not None]
    row, names = _row_naming(top, wanted) or _row_above_numbers(top)
    below = [cells for number, cells in top if number > row]
    if _has_row_names(below, len(names), has_commas):
        names = ["", *names]
    x_index, y_index = (None if name is None else _index_of(name, names) for name in (x, y))
    if x_index is not None and x_index == y_index:
        raise InputError(f"--x and --y both name the column {x}. Name two different columns.")

    numeric = [index for index, name in enumerate(names) if name and _is_numeric(below, index)]
    spare = [index for index in numeric if index not in (x_index, y_index)]
    if not wanted:
        spare = _as_called(spare, names)
    if len(wanted) < 2 and len(spare) != 2 - len(wanted):
        found = _listed([names[index] for index in numeric]) or "none"
        raise InputError(f"name two columns of numbers with --x and --y. Those found: {found}.")
    x_index = spare[0] if x_index is None else x_index
    return Header(row, names, x_index, spare[-1] if y_index is None else y_index)


def _as_called(numeric: list[int], names: list[str]) -> list[int]:
    """Columns called x and y are the ones meant. Of two, y_train is never the feature, nor x1 the target."""
    keys = [_without_unit(names[index]) for index in numeric]
    if keys.count("x") == keys.count("y") == 1:
        return [numeric[keys.index("x")], numeric[keys.index("y")]]
    if len(numeric) != 2:
        return numeric
    place = {key: {"x": -1, "y": 1}.get(re.sub(r"(\d+|s|[ _.-].*)$", "", key), 0) for key in keys}
    return numeric[::-1] if place[keys[0]] > place[keys[1]] else numeric


def _has_row_names(rows: Sequence[list[Cell]], width: int, has_commas: bool) -> bool:
    """R begins each row with a name or a count, and gives that column no heading."""
    if not rows or any(len(cells) != width + 1 for cells in rows) or all(cells[-1] == "" for cells in rows):
        return False
    firsts = {_text(cells[0]) for cells in rows}
    # Where no cell has a point, the cell too many may be the work of a decimal comma.
    if has_commas and not any("." in _text(cell) for cells in rows for cell in cells[1:]):
        return False
    return len(firsts) == len(rows) and all(first.isdigit() or is_word(first) for first in firsts)


def _text(cell: Cell) -> str:
    return f"{cell:.15g}" if isinstance(cell, float) else " ".join(cell.replace("\0", "").split())


def _key(name: str) -> str:
    return unicodedata.normalize("NFKC", _text(name)).casefold()


def _without_unit(name: str) -> str:
    """The key of "Area (m²)" less its unit, which is hard to type."""
    return re.sub(r"\s*[(\[][^()\[\]]*[)\]]$", "", _key(name))


def _listed(names: Sequence[str]) -> str:
    return ", ".join(name[:30] for name in names[:12] if name) + (", …" if len(names) > 12 else "")


def _row_naming(top: Sequence[Row], wanted: list[str]) -> tuple[int, list[str]] | None:
    keys = {_key(name) for name in wanted}
    for number, cells in top if wanted else ():
        names = [_text(cell) for cell in cells]
        if keys <= {_key(name) for name in names} and sum(map(bool, names)) >= 2:
            return number, names
    return None


def _row_above_numbers(top: Sequence[Row]) -> tuple[int, list[str]]:
    """The last row of words before the first with two numbers. Titles and notes may come before it."""
    header: tuple[int, list[str]] | None = None
    for number, cells in top:
        if is_data(cells):
            break
        filled = [cell for cell in cells if cell != ""]
        # Words right below the header, and no more of them, are units or faulty data.
        follows = header is not None and number == header[0] + 1 and len(filled) <= sum(map(bool, header[1]))
        if len(filled) >= 2 and any(map(is_word, filled)) and not any(map(is_number, filled)) and not follows:
            header = number, [_text(cell) for cell in cells]
    return header or _without_header(top)


def _without_header(top: Sequence[Row]) -> tuple[int, list[str]]:
    """With no row of words, the columns go by their places, unless numbers are their names."""
    data = [cells for _, cells in top if is_data(cells)]
    if not data:
        raise InputError(
            "found no row with two numbers. Put commas, semicolons, tabs or spaces between cells."
        )
    width = max(map(len, data))
    table = [
        row for row in top if is_data(row[1]) or (len(row[1]) == width and _may_be_data(row[1], data[0]))
    ]
    number, first = table[0]
    if len(table) > 1 and _are_names(first, table[1][1]):
        return number, [_text(cell) for cell in first]
    used = {index for cells in data for index, cell in enumerate(cells) if cell != ""}
    return number - 1, [f"column {index + 1}" if index in used else "" for index in range(len(data[0]))]


def _may_be_data(cells: list[Cell], model: list[Cell]) -> bool:
    """Whether it has a number, or the mark of a missing one, where a row of data has its numbers."""
    pairs = zip(cells, model, strict=False)
    return any(cell != "" and not is_word(cell) and is_number(other) for cell, other in pairs)


def _are_names(cells: list[Cell], below: list[Cell]) -> bool:
    """Years above other numbers, or the 0, 1, 2 that pandas gives to columns with no names."""
    texts = [_text(cell) for cell in cells]
    if texts == ["", *map(str, range(len(texts) - 1))] and below[0] != "":
        return True
    pairs = [(text, _text(other)) for text, other in zip(texts, below, strict=False) if is_number(text)]
    return bool(pairs) and all(_YEAR.fullmatch(text) and not _YEAR.fullmatch(other) for text, other in pairs)


def _index_of(name: str, names: list[str]) -> int:
    alike = [index for index, other in enumerate(names) if _key(other) == _key(name)]
    matches = [index for index in alike if names[index] == name] or alike
    matches = matches or [
        index for index, other in enumerate(names) if _without_unit(other) == _key(name) != ""
    ]
    matches = matches or [index for index in range(len(names)) if _key(name) == f"column {index + 1}"]
    if not matches:
        raise InputError(f"no column is called {name!r}. Choose from: {_listed(names)}.")
    if len(matches) > 1:
        if not alike:
            raise InputError(
                f"{name!r} could be {_listed([names[i] for i in matches])}. Give the whole name."
            )
        raise InputError(f"{len(matches)} columns are called {name!r}. Rename all but one.")
    return matches[0]


def _is_numeric(rows: Sequence[list[Cell]], index: int) -> bool:
    filled = [cells[index] for cells in rows if index < len(cells) and cells[index] not in MISSING]
    return 2 * sum(map(is_number, filled)) >= len(filled) > 0
