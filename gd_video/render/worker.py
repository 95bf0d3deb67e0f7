"""Work that runs beside the caller's."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor


class Worker:
    """Runs jobs in turn on a thread of its own. A job's fault is raised by a later call."""

    def __init__(self, name: str, room: int) -> None:
        """The caller may run ahead until the sizes of the unfinished jobs add up to more than `room`."""
        self._thread = ThreadPoolExecutor(1, thread_name_prefix=f"gd-video-{name}")
        self._jobs: deque[tuple[Future[None], int]] = deque()
        self._room = room

    def add(self, job: Callable[[], None], size: int = 1) -> None:
        self._jobs.append((self._thread.submit(job), size))
        self._room -= size
        while len(self._jobs) > 1 and (self._room < 0 or self._jobs[0][0].done()):
            self._finish_first()

    def catch_up(self) -> None:
        while self._jobs:
            self._finish_first()

    def close(self) -> None:
        """Drops the jobs that have not begun."""
        self._thread.shutdown(cancel_futures=True)

    def _finish_first(self) -> None:
        job, size = self._jobs.popleft()
        self._room += size
        job.result()
