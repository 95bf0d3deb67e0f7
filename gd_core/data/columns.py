"""Cells to numbers. A column has one decimal mark, and a cell that could mean two numbers is refused."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gd_core.data.sheets import Cell
from gd_core.errors import InputError

_THOUSANDS_MARKS = {".": ", '’", ",": ". '’"}


def _number(decimal: str) -> str:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{_THOUSANDS_MARKS[decimal]}]\d{{3}})+)"
    return rf"[-+]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"


# By decimal mark. A million cells are checked at once, as the lines of one string.
_OTHER_LINE = {mark: re.compile(rf"^(?!{_number(mark)}$)", re.MULTILINE) for mark in _THOUSANDS_MARKS}


def _lines(texts: Sequence[str]) -> str:
    joined = "\n".join(text.replace("\n", "¶") for text in texts)
    # Full-width digits become plain ones, but 2² must not become 22.
    widths = {
        ord(wide): unicodedata.normalize("NFKC", wide)
        for wide in set(joined)
        if unicodedata.decomposition(wide).startswith(("<wide>", "<noBreak>"))
    }
    return joined.translate(widths | {ord("−"): "-"})


def _values(lines: str, decimal: str) -> NDArray[np.float64]:
    plain = lines.translate(str.maketrans(decimal, ".", _THOUSANDS_MARKS[decimal]))
    return np.array(plain.split("\n"), dtype=float)


def is_number(cell: Cell) -> bool:
    return isinstance(cell, float) or any(not other.search(_lines([cell])) for other in _OTHER_LINE.values())


@dataclass(frozen=True)
class Column:
    name: str
    cells: Sequence[Cell]
    row_numbers: Sequence[int]

    def refuse(self, index: int, fault: str) -> InputError:
        shown = str(self.cells[index])[:40]
        return InputError(f"row {self.row_numbers[index]}, column {self.name}: {shown!r} {fault}")

    def readings(self) -> dict[str, NDArray[np.float64]]:
        """The column's numbers, under each decimal mark that fits every cell."""
        places = [index for index, cell in enumerate(self.cells) if isinstance(cell, str)]
        stored = np.array([0.0 if isinstance(cell, str) else cell for cell in self.cells])
        if not places:
            return dict.fromkeys(_OTHER_LINE, stored)
        lines = _lines([cell for cell in self.cells if isinstance(cell, str)])
        readings, misfits = {}, []
        for decimal, other_line in _OTHER_LINE.items():
            if misfit := other_line.search(lines):
                misfits.append(places[lines.count("\n", 0, misfit.start())])
            else:
                readings[decimal] = stored.copy()
                readings[decimal][places] = _values(lines, decimal)
        if readings:
            return readings
        if is_number(self.cells[max(misfits)]):
            raise self.refuse(
                max(misfits), "has another decimal mark than the rows above. Use one throughout."
            )
        raise self.refuse(
            max(misfits), "is not a number. Correct it, or empty the cell to leave the row out."
        )


def numbers_in(columns: Sequence[Column], *, has_semicolons: bool) -> list[NDArray[np.float64]]:
    """A column whose cells fit both decimal marks, as 1,250 does, follows its neighbour."""
    readings = [column.readings() for column in columns]
    proven = [next(iter(reading)) for reading in readings if len(reading) == 1]
    result = []
    for column, reading in zip(columns, readings, strict=True):
        if len(reading) == 2 and not proven:
            _refuse_if_ambiguous(column, reading["."], reading[","], has_semicolons)
        values = next(reading[mark] for mark in (*proven, ".", ",") if mark in reading)
        if not (np.abs(values) <= 1e50).all():
            raise column.refuse(int(np.abs(values).argmax()), "is too large to square. Use a larger unit.")
        result.append(values)
    return result


def _refuse_if_ambiguous(
    column: Column, by_point: NDArray[np.float64], by_comma: NDArray[np.float64], has_semicolons: bool
) -> None:
    for index in np.flatnonzero(by_point != by_comma).tolist():
        # 1.250 is in doubt only where commas may be the decimal mark.
        if has_semicolons or abs(by_point[index]) > abs(by_comma[index]):
            raise column.refuse(
                index,
                f"could be {by_point[index]:.12g} or {by_comma[index]:.12g}. "
                "Save the file as xlsx, or with commas between cells and no thousands separators.",
            )
