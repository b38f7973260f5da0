"""A line of progress on standard error, for a command that has no screen."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from cutline.base.progress import Progress
from cutline.base.text import inert

_SILENT_SECONDS = 1.0
_SECONDS_BETWEEN_LINES = 0.2
_USUAL_WIDTH = 80


@contextmanager
def shown_if_slow(has_a_pipe: bool = False) -> Iterator[Progress]:
    """The line appears only on a terminal, and is wiped at the end. A pipe's writer may be prompting there."""
    progress = Progress()
    if has_a_pipe or not sys.stderr.isatty():
        yield progress
        return
    done = threading.Event()
    ticker = threading.Thread(target=_tick, args=(progress, done), daemon=True)
    ticker.start()
    try:
        yield progress
    finally:
        done.set()
        ticker.join()


def _tick(progress: Progress, done: threading.Event) -> None:
    if done.wait(_SILENT_SECONDS):
        return
    with suppress(OSError):
        _write(_line(progress))
        while not done.wait(_SECONDS_BETWEEN_LINES):
            _write(_line(progress))
        _write("")


def _line(progress: Progress) -> str:
    share = "" if progress.fraction is None else f" ({progress.fraction:.0%})"
    return inert(progress.status or "Working") + share


def _write(line: str) -> None:
    """A line that wrapped could not be wiped, and a character may be two cells wide."""
    width = (os.get_terminal_size(sys.stderr.fileno()).columns or _USUAL_WIDTH) - 1
    shown = line[: width if line.isascii() else width // 2]
    print(f"\r{' ' * width}\r{shown}", end="", file=sys.stderr, flush=True)
