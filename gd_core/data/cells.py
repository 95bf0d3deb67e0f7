"""What a cell holds: a number, perhaps with a unit, or a mark for a missing value, or words."""

import re
import unicodedata
from collections.abc import Sequence

Cell = float | str
#: A row's number, as a spreadsheet shows it, and its cells. An empty cell is "".
Row = tuple[int, list[Cell]]

#: As R, pandas, SQL, SAS and Weka write a missing value. Case counts, since Na is sodium.
MISSING = frozenset(
    {"", ".", "?", "NA", "<NA>", "N/A", "n/a", "#N/A", "#NA", "NaN", "nan", "-nan", "NULL", "null", "None"}
)
#: By decimal mark.
THOUSANDS_MARKS = {".": ", '’", ",": ". '’"}
CURRENCY = r"(?:[A-Z]{0,2}\$|[£¥\u20a0-\u20c0]|元)"
SIGN_AFTER = rf"(?:{CURRENCY}|[%‰]|°[CF]?|[℃℉])"
_MEASURE = r"(?:[kcmµμn]?m[²³]?|[km]?g|m?[lLs]|lbs?|oz|mi|ft|in|min|h|hrs?|hours|days|years|km/h|m/s|mph)"

# Brackets round a bare whole number are no minus sign: they also number columns and notes.
_DEBT = re.compile(rf"^(?=.*(?:{CURRENCY}|[.,]\d))({CURRENCY} *)?\(([^()\n+-]+)\)$", re.MULTILINE)
UNIT = re.compile(
    rf"(?:^|(?<=^[-+])){CURRENCY} *(?=[-+.,\d])|(?<=\d) ?(?:{SIGN_AFTER}|{_MEASURE})$", re.MULTILINE
)


def _number(decimal: str) -> str:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{THOUSANDS_MARKS[decimal]}]\d{{3}})+)"
    return rf"[-+]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"


#: Finds a line that is no number, by decimal mark.
OTHER_LINE = {mark: re.compile(rf"^(?!{_number(mark)}$)", re.MULTILINE) for mark in THOUSANDS_MARKS}


def as_lines(texts: Sequence[str]) -> str:
    """One text a line, to check a million at once. Digits and signs become plain, and ($5) is -$5."""
    joined = "\n".join(text.replace("\n", "¶") for text in texts)
    # Full-width digits become plain ones, but 2² must not become 22.
    widths = {
        ord(wide): unicodedata.normalize("NFKC", wide)
        for wide in set(joined)
        if unicodedata.decomposition(wide).startswith(("<wide>", "<noBreak>"))
    }
    return _DEBT.sub(r"-\1\2", joined.translate(widths | {ord("−"): "-"}))


def is_number(cell: Cell) -> bool:
    if isinstance(cell, float):
        return True
    bare = UNIT.sub("", as_lines([cell]))
    return any(not other.search(bare) for other in OTHER_LINE.values())


def is_word(cell: Cell) -> bool:
    return cell not in MISSING and not is_number(cell)


def is_data(cells: Sequence[Cell]) -> bool:
    """Whether a row has numbers enough for a point."""
    return sum(map(is_number, cells)) >= 2
