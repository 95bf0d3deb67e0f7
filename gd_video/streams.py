"""Standard output and standard error, wherever they are redirected."""

import errno
import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any, TextIO

from gd_video.files import write_fault


def use_utf8() -> None:
    """Write UTF-8 to both streams. A file or a pipe on Windows would otherwise have no η."""
    for stream, errors in ((sys.stdout, "surrogateescape"), (sys.stderr, "backslashreplace")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=errors)


@contextmanager
def guarded_output() -> Iterator[None]:
    """Turn a fault in writing to standard output into an InputError, or a quiet exit if its reader left."""
    with _guarded(sys.stdout, _stop) as output, redirect_stdout(output):
        yield


@contextmanager
def guarded_messages() -> Iterator[None]:
    """Drop what cannot be written to standard error, since a lost remark should not cost a clip."""
    with _guarded(sys.stderr, lambda error: None) as messages, redirect_stderr(messages):
        yield


def _stop(error: OSError) -> None:
    # As under `| head`. Windows reports a closed pipe as an invalid argument.
    if error.errno in (errno.EPIPE, errno.EINVAL):
        sys.exit(1)
    raise write_fault("the output", error) from None


@contextmanager
def _guarded(stream: TextIO | None, on_fault: Callable[[OSError], None]) -> Iterator[Any]:
    with Path(os.devnull).open("w", encoding="utf-8") as nowhere:
        guard = _Guard(stream or nowhere, nowhere, on_fault)
        try:
            yield guard
        finally:
            guard.flush()


class _Guard:
    """Stands in for a stream, so that its faults can be told from those of any other file."""

    def __init__(self, stream: TextIO, nowhere: TextIO, on_fault: Callable[[OSError], None]) -> None:
        self._stream, self._nowhere, self._on_fault = stream, nowhere, on_fault

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        self._attempt(self._stream.write, text)
        return len(text)

    def flush(self) -> None:
        self._attempt(self._stream.flush)

    def _attempt(self, action: Callable[..., object], *arguments: str) -> None:
        try:
            action(*arguments)
        except OSError as error:
            # Python would otherwise meet the same fault as it exits, and report it again.
            os.dup2(self._nowhere.fileno(), self._stream.fileno())
            self._on_fault(error)
