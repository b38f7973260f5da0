"""Reaching the terminal when input or output is redirected."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_INPUT, OUTPUT, ERRORS = 0, 1, 2


def plug_closed_streams() -> None:
    """Or the next file to be opened would take a closed stream's place. A plug fails when used, as the stream would."""
    wrong_ways = {_INPUT: os.O_WRONLY, OUTPUT: os.O_RDONLY, ERRORS: os.O_RDONLY}
    for descriptor, wrong_way in wrong_ways.items():
        try:
            os.fstat(descriptor)
        except OSError:
            os.open(os.devnull, wrong_way)  # It takes the lowest number that is free.


def has_terminal() -> bool:
    """The app draws on standard error, so input and output may both be redirected."""
    return os.isatty(ERRORS) and os.environ.get("TERM") != "dumb"


@contextmanager
def borrowed_terminal() -> Iterator[None]:
    """Put the terminal on standard input and output for a while.

    Textual reads keys from descriptor 0 and the size from descriptor 1, whatever `sys.stdin` is.
    """
    sys.stdout.flush()
    redirected = [descriptor for descriptor in (_INPUT, OUTPUT) if not os.isatty(descriptor)]
    originals = {descriptor: os.dup(descriptor) for descriptor in redirected}
    for descriptor in redirected:
        _move(_open_terminal(), descriptor)
    try:
        yield
    finally:
        for descriptor, original in originals.items():
            _move(original, descriptor)


def _open_terminal() -> int:
    try:
        return os.open("/dev/tty", os.O_RDWR)
    except OSError:
        return os.dup(ERRORS)


def _move(source: int, target: int) -> None:
    os.dup2(source, target)
    os.close(source)
