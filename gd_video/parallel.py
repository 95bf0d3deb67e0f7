"""Jobs on every core, each reporting its progress. Manim has global state, so they need processes."""

import multiprocessing
import os
import signal
import sys
import traceback
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

import cloudpickle  # type: ignore[import-untyped]

from gd_core import InputError

Result = TypeVar("Result")
#: Takes the fraction of a job that is done.
Report = Callable[[float], None]
#: Takes a job's index, and the fraction of it that is done.
Watcher = Callable[[int, float], None]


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


def _run_in_processes(
    jobs: Sequence[Callable[[Report], Result]], workers: int, watch: Watcher, results: dict[int, Result]
) -> None:
    waiting = list(reversed(range(len(jobs))))
    busy: dict[Any, int] = {}

    def hand_out(pipe: Any) -> None:
        if waiting:
            busy[pipe] = index = waiting.pop()
            pipe.send_bytes(cloudpickle.dumps(jobs[index]))
            watch(index, 0)

    # Not a pool from the standard library: those cannot stop a running job, or miss a killed one.
    context = multiprocessing.get_context("spawn")
    with ExitStack() as stack:
        pipes = []
        for _ in range(workers):
            ours, theirs = context.Pipe()
            process = context.Process(target=_serve, args=(theirs,))
            process.start()
            theirs.close()
            stack.callback(process.join)
            stack.callback(ours.close)
            stack.callback(lambda pipe=ours, stop=process.terminate: pipe in busy and stop())  # type: ignore[misc]
            pipes.append(ours)
        for pipe in pipes:
            hand_out(pipe)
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


def _next_message(pipe: Any) -> tuple[str, Any]:
    try:
        kind, value = cloudpickle.loads(pipe.recv_bytes())
    except (EOFError, ConnectionError):
        return "fault", RuntimeError("A render process was killed, perhaps for lack of memory.")
    return kind, value


def _serve(pipe: Connection) -> None:
    # The parent alone hears Ctrl-C. It ends this process by an exception, which removes unfinished files.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))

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
