"""Text files in the encodings that Notepad and spreadsheets save."""

from pathlib import Path
from typing import TextIO

from gd_core.errors import InputError

# Left to choose among all encodings, the detector reads short GBK files as Korean.
_OTHER_ENCODINGS = ["utf_16", "cp950", "gb18030", "cp1252"]


def open_text(path: Path) -> TextIO:
    try:
        content = path.read_bytes()
        # The detector looks for prose, and takes sound UTF-8 such as θ₁² − 3 for another encoding.
        content.decode()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the file's name.") from None
    except UnicodeDecodeError:
        from charset_normalizer import from_bytes

        match = from_bytes(content, cp_isolation=_OTHER_ENCODINGS).best()
        if match is None:
            raise InputError(f"{path} is not text that can be read. Save it again as UTF-8.") from None
        return path.open(encoding=match.encoding)
    return path.open(encoding="utf_8_sig")
