"""NumPy and Polars release the interpreter lock, so plain threads use every core."""

import math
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
WORTH_A_THREAD = 100_000
"""In rows."""


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item], rows: float = math.inf) -> Iterator[Result]:
    """`map`, in order, with only a few items in flight, so that a long stream is never all in memory.

    `rows` is how many the items hold between them, where that could be too few to start threads for.
    """
    rest = iter(items)
    first = list(islice(rest, 2))
    if len(first) < 2 or rows < WORTH_A_THREAD:
        yield from map(work, chain(first, rest))
        return
    with ThreadPoolExecutor(WORKERS) as pool:
        pending: deque[Future[Result]] = deque()
        for item in chain(first, rest):
            pending.append(pool.submit(work, item))
            if len(pending) > _MAX_WAITING:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
