"""Keeps speech on disk, one file for each key. A fault of the disk only means speaking again."""

import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from hashlib import file_digest, sha256
from pathlib import Path

from platformdirs import user_cache_path

from gd_core.errors import InputError
from gd_video.files import replacing

#: About 100 minutes of speech. What was used longest ago goes first.
MAX_BYTES = 500_000_000


def cache_folder() -> Path:
    return Path(os.environ.get("GD_CACHE") or user_cache_path("gd-video", appauthor=False)).expanduser()


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def cached(key: str, make: Callable[[], bytes]) -> bytes:
    """What `make` gave for this key before, or else what it gives now."""
    path = cache_folder() / "speech" / f"{sha256(key.encode()).hexdigest()}.speech"
    with suppress(OSError):
        entry = path.read_bytes()
        if entry[:4] == _checksum(data := entry[4:]):
            with suppress(OSError):  # A read-only cache is still of use.
                os.utime(path)
            return data
    data = make()
    with suppress(OSError, InputError):
        with replacing(path) as draft:
            draft.write_bytes(_checksum(data) + data)
        _prune(path.parent)
    return data


def _checksum(data: bytes) -> bytes:
    # Begun at 1, so that a file of zeros does not pass.
    return zlib.crc32(data, 1).to_bytes(4)


def _prune(folder: Path) -> None:
    entries = [(path.stat(), path) for path in folder.glob("*.speech")]
    total = 0
    for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
        total += status.st_size
        if total > MAX_BYTES:
            path.unlink(missing_ok=True)
