"""Lines of a table whose cells are set apart by spaces, whether or not they line up."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby
from statistics import mode

from gd_core.data.cells import SIGN_AFTER, is_data, is_number, is_word

Span = tuple[int, int]

_QUOTED = r'"(?:[^"\\]|\\.)*"(?!\S)'
# A unit stays with what it belongs to, as in $ 5, 12 % or mass (kg).
_UNIT_BEFORE = r"[$£€] +(?=\d)"
_UNIT_AFTER = rf"(?<=\d) {SIGN_AFTER}(?!\S)| [(\[][^()\[\]]*[)\]]"
_TOKEN = re.compile(rf"{_QUOTED}|(?:{_UNIT_BEFORE})?[^ \t\n]+(?:{_UNIT_AFTER})?")
_WIDE_GAP = re.compile(r"[ \t]{2,}|\t")


def tokens(line: str) -> list[str]:
    """What lies between spaces, unless quotation marks hold it together."""
    return [token.strip('"') for token in _TOKEN.findall(line)]


class SpacedLayout:
    """The columns that some lines of data show. A name may hold spaces, and an aligned cell may be blank."""

    def __init__(self, lines: Sequence[str]) -> None:
        data = [line for line in lines if is_data(tokens(line))]
        # A header such as "Sales 2020" looks like data.
        data = data[len(data) > 3 :]
        counts = {len(tokens(line)) for line in data}
        self._spans = _aligned_spans(data)
        self._is_regular = len(counts) == 1
        if self._is_regular and len(self._spans) > max(counts):
            self._spans = []  # Uneven gaps, and not blank cells.
        if self._spans:
            self.width = len(self._spans)
            self._is_regular = counts == {self.width}
        else:
            self.width = counts.pop() if self._is_regular else mode(len(_named(tokens(row))) for row in data)

    def cells(self, line: str) -> list[str]:
        found = tokens(line)
        if len(found) == self.width and (self._is_regular or not self._spans):
            return found
        if self._spans:
            return self._placed(line)
        return _named(found) if len(found) > self.width else found

    def names(self, line: str) -> list[str]:
        """The cells of a header, which may be one short. A line that fits no way is a title."""
        found = tokens(line)
        phrases = [" ".join(tokens(phrase)) for phrase in _WIDE_GAP.split(line.strip())]
        placed = self._placed(line) if self._spans else []
        if len(phrases) == self.width:
            return phrases
        if placed and all(placed[1:]) and (len(phrases) > 1 or line[0] == " "):
            return placed
        for names in (found, phrases):
            if self.width - len(names) in (0, 1):
                return names
        return [line.strip()]

    def _placed(self, line: str) -> list[str]:
        """Each token goes to the column that it overlaps most, or lies nearest to."""
        cells: list[list[str]] = [[] for _ in self._spans]
        for token, (start, end) in zip(tokens(line), _spans_in(line), strict=True):
            overlaps = [min(end, right) - max(start, left) for left, right in self._spans]
            cells[overlaps.index(max(overlaps))].append(token)
        return [" ".join(cell) for cell in cells]


def _named(found: list[str]) -> list[str]:
    """Words in a row are one name, such as New York."""
    runs = groupby(found, is_word)
    return [cell for are_words, run in runs for cell in ([" ".join(run)] if are_words else run)]


def _spans_in(line: str) -> list[Span]:
    """Where each token is seen. A Chinese character is two places wide."""
    if not line.isascii():
        line = "".join("__" if unicodedata.east_asian_width(c) in "WF" else c for c in line)
    return [match.span() for match in _TOKEN.finditer(line.expandtabs())]


def _aligned_spans(lines: Sequence[str]) -> list[Span]:
    """The stretches between the gutters that run down all the lines. There are none unless they line up."""
    if not any(_WIDE_GAP.search(line.strip()) for line in lines):
        return []
    spans: list[Span] = []
    for start, end in sorted({span for line in lines for span in _spans_in(line)}):
        if spans and start <= spans[-1][1]:
            spans[-1] = spans[-1][0], max(end, spans[-1][1])
        else:
            spans.append((start, end))
    for line in lines:
        starts = [
            span[0] for token, span in zip(tokens(line), _spans_in(line), strict=True) if is_number(token)
        ]
        if any(sum(left <= start < right for start in starts) > 1 for left, right in spans):
            return []
    return spans
