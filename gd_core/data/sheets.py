"""The rows of a CSV, TSV or spreadsheet file, whatever they hold."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from gd_core.errors import InputError
from gd_core.text_files import open_text

Cell = float | str
#: A row's number, as a spreadsheet shows it, and its cells. An empty cell is "".
Row = tuple[int, list[Cell]]

_WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
_SAMPLE_CHARACTERS = 20_000


@dataclass(frozen=True)
class Sheet:
    """`rows` leaves out the empty ones. Semicolons as separators hint at decimal commas."""

    origin: str
    rows: Iterator[Row]
    has_semicolons: bool = False


def sheets_in(path: Path) -> Iterator[Sheet]:
    return _workbook(path) if path.suffix.lower() in _WORKBOOKS else _delimited(path)


def _delimited(path: Path) -> Iterator[Sheet]:
    from clevercsv import Detector

    with open_text(path) as file:
        sample = "".join(file.readlines(_SAMPLE_CHARACTERS))
        file.seek(0)
        dialect = Detector().detect(sample, delimiters=[",", ";", "\t", "|"])
        separator = (dialect and dialect.delimiter) or ","
        yield Sheet(str(path), _text_rows(file, separator), has_semicolons=separator == ";")


def _text_rows(file: TextIO, separator: str) -> Iterator[Row]:
    number = 0
    try:
        # Strict, or a stray quotation mark would swallow the rows after it.
        reader = csv.reader(file, delimiter=separator, skipinitialspace=True, strict=True)
        for number, texts in enumerate(reader, 1):
            cells: list[Cell] = [text.strip() for text in texts]
            if any(cells):
                yield number, cells
    except csv.Error:
        raise InputError(f"row {number + 1} has a stray quotation mark. Remove it.") from None


def _workbook(path: Path) -> Iterator[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        with CalamineWorkbook.from_path(path) as book:
            for about in book.sheets_metadata:
                if about.visible != SheetVisibleEnum.Visible:
                    continue
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
                if not sheet.height:
                    continue
                values: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
                rows = ((number, [_cell(value) for value in row]) for number, row in enumerate(values, 1))
                filled = (row for row in rows if any(cell != "" for cell in row[1]))
                yield Sheet(f"{path}, sheet {about.name}", filled)
    except (CalamineError, OSError) as error:
        raise InputError(f"Cannot read {path}: {error}. Check its name, or save it again as CSV.") from None


def _cell(value: object) -> Cell:
    """Dates, truth values and errors such as #DIV/0! become their text, which is then no number."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return float(value)
    return str(getattr(value, "value", value)).strip()
