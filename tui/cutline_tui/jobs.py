"""Slow work, off the key path. It needs no Textual, so that a file can load while the interface is imported."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from typing import Any, Generic, TypeVar

from cutline.base.errors import Cancelled, CutlineError
from cutline.base.progress import Progress

Result = TypeVar("Result")


class Job(Generic[Result]):
    def __init__(self, work: Callable[[Progress], Result]) -> None:
        self.progress = Progress()
        self.future: Future[Result] = Future()
        self.future.set_running_or_notify_cancel()
        # A daemon, because a thread that waits on a pipe or a server must not keep the program from ending.
        threading.Thread(target=self._run, args=(work,), daemon=True).start()

    def _run(self, work: Callable[[Progress], Result]) -> None:
        try:
            self.future.set_result(work(self.progress))
        except BaseException as error:
            self.future.set_exception(error)

    def cancel(self) -> None:
        self.progress.cancelled = True

    def wait(self, seconds: float) -> bool:
        return bool(wait([self.future], seconds).done)

    @property
    def failure(self) -> CutlineError | None:
        error = self.future.exception() if self.future.done() else None
        return error if isinstance(error, CutlineError) else None

    @property
    def result(self) -> Result | None:
        """None until it is done, and after a failure that users can cause. A bug is raised."""
        if not self.future.done() or isinstance(self.future.exception(), CutlineError | Cancelled):
            return None
        return self.future.result()

    @property
    def status(self) -> str:
        return str(self.failure or f"{self.progress.status or 'Working'}…")


class Background:
    """Results that panels ask for as they draw. Each slot runs one job at a time, and the latest request wins."""

    def __init__(self, on_done: Callable[[], None]) -> None:
        self._on_done = on_done
        self._slots: dict[str, tuple[Hashable, Job[Any]]] = {}

    def get(
        self, slot: str, key: Hashable, work: Callable[[Progress], Result], patience: float = 0
    ) -> Job[Result] | None:
        """The job for `key`, or None while the slot's last job finishes. A new job gets `patience` seconds."""
        held, job = self._slots.get(slot, (None, None))
        if job is not None and held == key:
            return job
        if job is not None and not job.future.done():
            return None
        job = Job(work)
        self._slots[slot] = key, job
        if not job.wait(patience):
            job.future.add_done_callback(lambda _: self._on_done())
        return job

    @property
    def busy(self) -> bool:
        return any(not job.future.done() for _, job in self._slots.values())

    def forget(self, *slots: str) -> None:
        for slot in slots or list(self._slots):
            if slot in self._slots:
                self._slots.pop(slot)[1].cancel()
