"""Two columns of a lecturer's file as a Dataset."""

from itertools import chain, islice
from pathlib import Path

import numpy as np

from gd_core.data.cells import MISSING, Cell, Row
from gd_core.data.columns import Column, numbers_in
from gd_core.data.dataset import Dataset
from gd_core.data.header import Header, find_header
from gd_core.data.sheets import Sheet, sheets_in
from gd_core.errors import InputError

MAX_ROWS = 1_000_000

_ROWS_SEARCHED_FOR_HEADER = 100
_TOTALS = {
    "total",
    "totals",
    "subtotal",
    "grand total",
    "sum",
    "合計",
    "合计",
    "總計",
    "总计",
    "小計",
    "小计",
}
_MEANS = {"mean", "average", "平均", "平均值"}


def read_dataset(path: Path, x: str | None = None, y: str | None = None) -> Dataset:
    """Reads the first sheet that has the columns. With two numeric columns, they need not be named."""
    faults = []
    for sheet in sheets_in(path):
        top: list[Row] = []
        header = None
        try:
            if top := list(islice(sheet.rows, _ROWS_SEARCHED_FOR_HEADER)):
                header = find_header(top, x, y, has_commas=sheet.separator == ",")
                return _dataset(sheet, top, header)
        except InputError as error:
            if header is not None:
                raise InputError(f"{sheet.origin}: {error}") from None
            faults.append((len(top), f"{sheet.origin}: {error}"))
    # The fullest sheet is the likeliest to be the one meant.
    raise InputError(max(faults)[1] if faults else f"{path} is empty. Save or export it again.")


def _dataset(sheet: Sheet, top: list[Row], header: Header) -> Dataset:
    xs: list[Cell] = []
    ys: list[Cell] = []
    row_numbers: list[int] = []
    width, left_out, last_label = len(header.names), 0, ""
    for number, cells in chain((row for row in top if row[0] > header.row), sheet.rows):
        if len(cells) != width:
            cells = _fitted(number, cells, width)
        x, y = cells[header.x], cells[header.y]
        if x in MISSING or y in MISSING:
            left_out += 1
        else:
            last_label = cells[0].rstrip(":：").lower() if isinstance(cells[0], str) else ""
            if last_label in _TOTALS:
                raise _summary_row(number)
            xs.append(x)
            ys.append(y)
            row_numbers.append(number)
        if len(xs) + left_out > MAX_ROWS:
            raise InputError(f"it has more than {MAX_ROWS:,} rows, which is the limit. Use a sample of them.")

    x_name, y_name = header.names[header.x], header.names[header.y]
    if len(xs) < 2:
        raise InputError(f"a line needs two rows with both {x_name} and {y_name}, but it has {len(xs)}.")
    columns = [Column(x_name, xs, row_numbers), Column(y_name, ys, row_numbers)]
    x_values, y_values = numbers_in(columns, has_semicolons=sheet.separator == ";")
    if np.ptp(x_values) < 1e-50:
        raise InputError(f"{x_name} is the same in every row, so no slope fits best. Choose another --x.")
    dataset = Dataset(x_values, y_values, columns[0].label, columns[1].label, left_out, origin=sheet.origin)
    if _ends_in_summary(dataset, last_label):
        raise _summary_row(row_numbers[-1])
    return dataset


def _fitted(number: int, cells: list[Cell], width: int) -> list[Cell]:
    if any(cell != "" for cell in cells[width:]):
        raise InputError(
            f"row {number} has {len(cells)} cells but the header has {width}. "
            "Put quotation marks round a cell that holds the separator."
        )
    return cells + [""] * (width - len(cells))


def _ends_in_summary(dataset: Dataset, label: str) -> bool:
    rows = np.column_stack([dataset.x, dataset.y])
    if label in _MEANS:
        return np.allclose(rows[-1], rows[:-1].mean(axis=0), rtol=0.05, atol=0)
    # In a very short table, such as 1, 2, 3, the last row may be the sum by chance.
    return len(rows) > 5 and rows[-1].all() and np.allclose(rows[-1], rows[:-1].sum(axis=0), 1e-6, atol=0)


def _summary_row(number: int) -> InputError:
    return InputError(f"row {number} sums up other rows, and is no measurement. Delete it.")
