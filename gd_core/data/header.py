"""Where a sheet's table starts, and which two of its columns are meant."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from gd_core.data.columns import is_number
from gd_core.data.sheets import Cell, Row
from gd_core.errors import InputError


@dataclass(frozen=True)
class Header:
    """`row` is its row's number, or that of the row before the data when the columns have no names."""

    row: int
    names: list[str]
    x: int
    y: int


def find_header(top: Sequence[Row], x: str | None, y: str | None) -> Header:
    """`top` is the sheet's first rows. A column that is not named must be the only candidate."""
    wanted = [name for name in (x, y) if name is not None]
    row, names = _row_naming(top, wanted) or _row_above_numbers(top)
    x_index, y_index = (None if name is None else _index_of(name, names) for name in (x, y))
    if x_index is not None and x_index == y_index:
        raise InputError(f"--x and --y both name the column {x}. Name two different columns.")

    below = [cells for number, cells in top if number > row]
    numeric = [index for index, name in enumerate(names) if name and _is_numeric(below, index)]
    spare = [index for index in numeric if index not in (x_index, y_index)]
    if len(wanted) < 2 and len(spare) != 2 - len(wanted):
        found = _listed([names[index] for index in numeric]) or "none"
        raise InputError(f"name two columns of numbers with --x and --y. Those found: {found}.")
    x_index = spare[0] if x_index is None else x_index
    return Header(row, names, x_index, spare[-1] if y_index is None else y_index)


def _text(cell: Cell) -> str:
    return f"{cell:.15g}" if isinstance(cell, float) else " ".join(cell.split())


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
        filled = [cell for cell in cells if cell != ""]
        numbers = sum(map(is_number, filled))
        if numbers >= 2:
            if header is None and numbers == len(filled) and number == top[0][0]:
                return number - 1, [f"column {i + 1}" if cell != "" else "" for i, cell in enumerate(cells)]
            break
        # Words right below the header, and no more of them, are units or faulty data.
        follows = header is not None and number == header[0] + 1 and len(filled) <= sum(map(bool, header[1]))
        if numbers == 0 and len(filled) >= 2 and not follows:
            header = number, [_text(cell) for cell in cells]
    if header is None:
        raise InputError(
            "found no row of column names. Put one above the numbers, with commas, semicolons or tabs "
            "between cells, or name the columns with --x and --y."
        )
    return header


def _index_of(name: str, names: list[str]) -> int:
    alike = [index for index, other in enumerate(names) if _key(other) == _key(name)]
    matches = [index for index in alike if names[index] == name] or alike
    matches = matches or [
        index for index, other in enumerate(names) if _without_unit(other) == _key(name) != ""
    ]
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
    filled = [cells[index] for cells in rows if index < len(cells) and cells[index] != ""]
    return 2 * sum(map(is_number, filled)) >= len(filled) > 0
