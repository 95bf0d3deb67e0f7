"""Writing files so that they appear whole or not at all."""

import errno
import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gd_core.errors import InputError

_FULL = "the disk is full. Free some space, or choose another folder"
_FORBIDDEN = "permission is denied. Close any program that has it open, or choose another folder"
_NOT_A_FOLDER = "part of its path is a file, not a folder. Choose another folder"
_CAUSES: dict[int | None, str] = {
    errno.ENOSPC: _FULL,
    errno.EDQUOT: _FULL,
    errno.EFBIG: "it is too large for this disk. Choose another folder, or a lower quality",
    errno.EROFS: "the disk is read-only. Choose another folder",
    errno.EACCES: _FORBIDDEN,
    errno.EPERM: _FORBIDDEN,
    errno.ENOTDIR: _NOT_A_FOLDER,
    errno.EEXIST: _NOT_A_FOLDER,
    errno.ENAMETOOLONG: "the name is too long. Choose a shorter one",
}


@contextmanager
def disk_faults(path: Path) -> Iterator[None]:
    """Turn a full, read-only or forbidden disk into a short message about `path`."""
    try:
        yield
    except OSError as error:
        if error.errno not in _CAUSES:
            raise
        raise InputError(f"Cannot write {path}: {_CAUSES[error.errno]}.") from None


def check_writable(path: Path) -> None:
    """Refuse, before any long work, a path that cannot be written. Leaves nothing on disk."""
    with disk_faults(path):
        if path.exists() and not path.is_file():
            raise InputError(f"Cannot write {path}: it is a folder or a device. Give a file name.")
        folder = next(parent for parent in path.resolve().parents if parent.exists())
        with tempfile.TemporaryFile(dir=folder, buffering=0) as probe:
            probe.write(b"\0")


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """Yield a temporary path with the same suffix, which becomes `path` if the block ends well.

    Missing folders are made. On any failure an earlier file at `path` is left as it was.
    """
    path = Path(path)
    check_writable(path)
    target = path.resolve()  # A symbolic link keeps pointing at the new file.
    temporary = target.with_name(f".{secrets.token_hex(6)}.part{path.suffix}")
    with disk_faults(path):
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield temporary
            with temporary.open("r+b") as written:
                os.fsync(written.fileno())
            with suppress(OSError):  # There may be no earlier file, or a disk without permissions.
                shutil.copymode(target, temporary)
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)
