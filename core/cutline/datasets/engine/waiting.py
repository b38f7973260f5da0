"""Waiting for a query in such a way that Esc, Ctrl+C and the end of the program all stop it on the server."""

import threading
import time
from concurrent.futures import Future, wait
from contextlib import suppress

import polars as pl

from cutline.base.progress import Progress, stopped_at_exit
from cutline.datasets.engine.drivers import Query

_SECONDS_BETWEEN_CHECKS = 0.05
_SECONDS_BETWEEN_INTERRUPTS = 0.2
_SECONDS_TO_STOP = 3


class _Running:
    """A query on a thread of its own, since a driver that is waiting notices nothing else."""

    def __init__(self, query: Query, progress: Progress) -> None:
        self.answer: Future[pl.DataFrame] = Future()
        self._query = query
        self._progress = progress

    def start(self) -> None:
        threading.Thread(target=self._run, daemon=True).start()

    def _run(self) -> None:
        try:
            self.answer.set_result(self._query.run())
        except BaseException as error:
            self.answer.set_exception(error)

    def stop(self) -> None:
        self._progress.cancelled = True
        # On a thread too, so that a server that has gone silent cannot keep the program from ending.
        interrupter = threading.Thread(target=self._interrupt_until_it_ends, daemon=True)
        try:
            interrupter.start()
        except RuntimeError:  # Python starts no thread while it is shutting down.
            self._interrupt_until_it_ends()
        else:
            interrupter.join(_SECONDS_TO_STOP)

    def _interrupt_until_it_ends(self) -> None:
        deadline = time.monotonic() + _SECONDS_TO_STOP
        while not self.answer.done() and time.monotonic() < deadline:
            with suppress(Exception):  # A server that cannot be reached cannot be told.
                self._query.interrupt()
            wait([self.answer], _SECONDS_BETWEEN_INTERRUPTS)


def answer_to(query: Query, progress: Progress) -> pl.DataFrame:
    """Run a query. If the wait ends in any other way than with its answer, the server is told to stop."""
    running = _Running(query, progress)
    with stopped_at_exit(running.stop):
        progress.check()
        try:
            running.start()
            while not wait([running.answer], _SECONDS_BETWEEN_CHECKS).done:
                progress.check()
        except BaseException:
            running.stop()
            raise
    progress.check()
    return running.answer.result()
