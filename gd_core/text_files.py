"""Text files in the encodings that Notepad and spreadsheets save."""

import io
from pathlib import Path
from typing import TextIO

from gd_core.errors import InputError

# Left to choose among all encodings, the detector reads short GBK files as Korean.
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252", "big5", "gb18030"]


def open_text(path: Path) -> TextIO:
    import chardet

    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the file's name.") from None
    encoding = chardet.detect(
        content,
        include_encodings=_ENCODINGS,
        # Up to the last word that is not ASCII: the rows of digits below a header would outvote it.
        max_bytes=len(content.rstrip(bytes(range(128)))) + 4,
        compat_names=False,
        no_match_encoding=None,
    )["encoding"]
    if encoding is None:
        raise InputError(f"{path} is not text that can be read. Save it again as UTF-8.")
    return io.TextIOWrapper(io.BytesIO(content), encoding, errors="replace")
