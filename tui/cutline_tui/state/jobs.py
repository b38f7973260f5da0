"""Slow work on a thread of its own."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Generic, NamedTuple, TypeVar

from cutline.base.errors import Cancelled, CutlineError
from cutline.base.progress import THREAD_PROGRESS, Progress
from cutline_tui.terminal.failures import foreseen, panics_as_exceptions

Result = TypeVar("Result", covariant=True)

WORKING = "Working…"


class Status(NamedTuple):
    """How far a job had got at one moment."""

    text: str
    fraction: float | None


class Job(Generic[Result]):
    """Work that starts at once."""

    def __init__(self, work: Callable[[Progress], Result]) -> None:
        self._progress = Progress()
        self._future: Future[Result] = Future()
        self._future.set_running_or_notify_cancel()
        # A daemon, because a thread that waits on a pipe or a server must not keep the program from ending.
        threading.Thread(target=self._run, args=(work,), daemon=True).start()

    def _run(self, work: Callable[[Progress], Result]) -> None:
        THREAD_PROGRESS.set(self._progress)
        try:
            self._future.set_result(work(self._progress))
        except BaseException as error:
            self._future.set_exception(error)

    def cancel(self) -> None:
        """Stop the work at its next report of progress."""
        self._progress.cancelled = True

    def wait(self, seconds: float) -> bool:
        """Whether it is done, after waiting at most this long."""
        return bool(wait([self._future], seconds).done)

    def when_done(self, callback: Callable[[], object]) -> None:
        """Call this, perhaps from the job's thread, once the work has ended in any way."""
        # A future keeps its callbacks. One that refers to this job would make a cycle that holds the result.
        waiting = [callback]
        self._future.add_done_callback(lambda _: waiting.pop()())

    @property
    def done(self) -> bool:
        return self._future.done()

    @property
    def failure(self) -> CutlineError | None:
        """What went wrong, if it is something that a user can cause."""
        error = self._future.exception() if self.done else None
        return foreseen(error) if error else None

    @property
    def result(self) -> Result | None:
        """None until it is done, and after a failure that a user can cause. A bug is raised."""
        if not self.done or self.failure or isinstance(self._future.exception(), Cancelled):
            return None
        with panics_as_exceptions():
            return self._future.result()

    @property
    def status(self) -> Status:
        stage = self._progress.status
        return Status(f"{stage}…" if stage else WORKING, self._progress.fraction)
