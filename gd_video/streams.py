"""Standard output and standard error, wherever they are redirected."""

import errno
import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any, Literal, TextIO

from gd_video.files import write_fault


def use_utf8() -> None:
    """Write UTF-8 to both streams. A file or a pipe on Windows would otherwise have no η."""
    for stream, errors in ((sys.stdout, "surrogateescape"), (sys.stderr, "backslashreplace")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=errors)


@contextmanager
def guarded(name: Literal["stdout", "stderr"]) -> Iterator[None]:
    """Catch faults in writing to a standard stream.

    One in the output becomes an InputError, or a quiet exit if the reader has left. One in standard error is
    dropped, since a lost remark should not cost a clip.
    """
    stream, redirect = getattr(sys, name), redirect_stdout if name == "stdout" else redirect_stderr
    with Path(os.devnull).open("w", encoding="utf-8") as nowhere:
        guard: Any = _Guard(stream or nowhere, nowhere, is_output=name == "stdout")
        with redirect(guard):
            try:
                yield
            finally:
                guard.flush()


class _Guard:
    """Stands in for a stream, so that its faults can be told from those of any other file."""

    def __init__(self, stream: TextIO, nowhere: TextIO, *, is_output: bool) -> None:
        self._stream, self._nowhere, self._is_output = stream, nowhere, is_output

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
            if self._is_output:
                # As under `| head`. Windows reports a closed pipe as an invalid argument.
                if error.errno in (errno.EPIPE, errno.EINVAL):
                    sys.exit(1)
                raise write_fault("the output", error) from None
