"""NumPy and Polars release the interpreter lock, so plain threads use every core."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# Beyond this the work is bound by memory, and each thread holds a block.
_MAX_WORKERS = 8


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


WORKERS = min(_MAX_WORKERS, _usable_cores())
_MAX_WAITING = WORKERS + 1


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """`map`, in order, with only a few items in flight, so that a long stream is never all in memory."""
    rest = iter(items)
    first = list(islice(rest, 2))
    if len(first) < 2:  # One item is not worth starting threads for.
        yield from map(work, first)
        return
    with ThreadPoolExecutor(WORKERS) as pool:
        pending: deque[Future[Result]] = deque()
        for item in chain(first, rest):
            pending.append(pool.submit(work, item))
            if len(pending) > _MAX_WAITING:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
