"""How slow work says where it is, and learns that it should stop."""

import atexit
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from cutline.base.errors import Cancelled


class Progress:
    """Shared by two threads: the worker calls `report`, and the watcher reads the fields and may set `cancelled`."""

    def __init__(self) -> None:
        self.status = ""
        self.fraction: float | None = None
        self.cancelled = False

    def report(self, status: str, fraction: float | None = None) -> None:
        """Say what is being done and, if known, what share is finished. Raises `Cancelled` if it should stop."""
        self.check()
        self.status = status
        self.fraction = fraction

    def check(self) -> None:
        """Raise `Cancelled` if the work should stop."""
        if self.cancelled:
            raise Cancelled


THREAD_PROGRESS: ContextVar[Progress | None] = ContextVar("progress", default=None)
"""That of the job on this thread, for a call that is so seldom slow that it is not handed one."""

_remote_work: set[Callable[[], None]] = set()


@contextmanager
def stopped_at_exit(stop: Callable[[], None]) -> Iterator[None]:
    """Around work on a server, which would otherwise outlive this process."""
    _remote_work.add(stop)
    try:
        yield
    finally:
        _remote_work.discard(stop)


@atexit.register
def stop_remote_work() -> None:
    """Call this before `os._exit`, which waits for no thread and runs no exit handler."""
    for stop in _remote_work.copy():
        stop()
