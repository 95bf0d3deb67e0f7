"""Jobs on every core, each reporting its progress. Manim has global state, so they need processes."""

import multiprocessing
import os
import signal
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

import cloudpickle  # type: ignore[import-untyped]

from gd_core import InputError
from gd_video.streams import use_utf8

Result = TypeVar("Result")
#: Takes the fraction of a job that is done.
Report = Callable[[float], None]
#: Takes a job's index, and the fraction of it that is done.
Watcher = Callable[[int, float], None]

_SECONDS_TO_STOP = 20


def run_jobs(jobs: Sequence[Callable[[Report], Result]], watch: Watcher | None = None) -> list[Result]:
    """The results, in order. The first failure stops every job, and is raised here.

    Other processes import the main module again, so a script that calls this needs a `__main__` guard.
    """
    watch = watch or (lambda index, fraction: None)
    results: dict[int, Result] = {}
    workers = min(len(jobs), _cores())
    if workers > 1:
        _run_in_processes(jobs, workers, watch, results)
    else:
        for index, job in enumerate(jobs):
            watch(index, 0)
            results[index] = job(partial(watch, index))
            watch(index, 1)
    return [results[index] for index in range(len(jobs))]


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Process:
    """A process that runs jobs, and keeps its temporary files in `scratch`.

    Not a pool from the standard library: those cannot stop a running job, or miss a killed one.
    """

    def __init__(self, scratch: str) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, their_pipe = context.Pipe()
        their_alarm, self._alarm = context.Pipe(duplex=False)
        self._process = context.Process(target=_serve, args=(their_pipe, their_alarm, scratch))
        self._process.start()
        their_pipe.close()
        their_alarm.close()

    def interrupt(self) -> None:
        """Ask it to drop its job. On Windows `terminate` would give it no chance to tidy up."""
        with suppress(OSError):  # It may have died.
            self._alarm.send_bytes(b"stop")

    def join(self) -> None:
        self._process.join(_SECONDS_TO_STOP)
        self._process.kill()
        self._process.join()
        self.pipe.close()
        self._alarm.close()


def _run_in_processes(
    jobs: Sequence[Callable[[Report], Result]], workers: int, watch: Watcher, results: dict[int, Result]
) -> None:
    waiting = list(reversed(range(len(jobs))))
    processes: list[_Process] = []
    busy: dict[Any, int] = {}

    def hand_out(pipe: Any) -> None:
        if waiting:
            busy[pipe] = index = waiting.pop()
            pipe.send_bytes(cloudpickle.dumps(jobs[index]))
            watch(index, 0)

    with tempfile.TemporaryDirectory(prefix="gd-video-", ignore_cleanup_errors=True) as scratch:
        try:
            processes.extend(_Process(scratch) for _ in range(workers))
            for process in processes:
                hand_out(process.pipe)
            while busy:
                for ready in wait(list(busy)):
                    kind, value = _next_message(ready)
                    if kind == "progress":
                        watch(busy[ready], value)
                        continue
                    index = busy.pop(ready)
                    if kind == "fault":
                        raise value
                    results[index] = value
                    watch(index, 1)
                    hand_out(ready)
        finally:
            for process in processes:
                if process.pipe in busy:
                    process.interrupt()
                else:
                    process.pipe.close()
            for process in processes:
                process.join()


def _next_message(pipe: Any) -> tuple[str, Any]:
    try:
        kind, value = cloudpickle.loads(pipe.recv_bytes())
    except (EOFError, ConnectionError):
        return "fault", RuntimeError("A render process was killed, perhaps for lack of memory.")
    return kind, value


def _exit_on(alarm: Connection) -> None:
    """End this process by an exception, which removes unfinished files, once the parent says so or dies."""
    sounded = threading.Event()

    def listen() -> None:
        wait([alarm])
        sounded.set()
        # Each is the call that also wakes the main thread from a wait.
        if sys.platform == "win32":
            signal.raise_signal(signal.SIGINT)
        else:
            signal.pthread_kill(main_thread, signal.SIGINT)

    main_thread = threading.get_ident()
    # Ctrl-C itself is for the parent to act on.
    signal.signal(signal.SIGINT, lambda *_: sounded.is_set() and sys.exit(1))
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    threading.Thread(target=listen, daemon=True).start()


def _serve(pipe: Connection, alarm: Connection, scratch: str) -> None:
    _exit_on(alarm)
    use_utf8()
    tempfile.tempdir = scratch

    def send(kind: str, value: Any) -> None:
        pipe.send_bytes(cloudpickle.dumps((kind, value)))

    with suppress(EOFError, ConnectionError):  # The parent has no more jobs, or has gone.
        while True:
            job = cloudpickle.loads(pipe.recv_bytes())
            try:
                send("result", job(partial(send, "progress")))
            except InputError as error:
                send("fault", InputError(str(error)))
            except Exception:
                send("fault", RuntimeError(f"A render process failed:\n{traceback.format_exc()}"))
