"""The two sorts that everything rests on."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cutline.base.threads import WORKERS, in_parallel

Array = NDArray[Any]

_WORTH_A_THREAD = 100_000


def sort_in_place(*arrays: Array) -> None:
    """Sort each array, cutting a dominant one at its quantiles so that every core has a share."""
    total = sum(map(len, arrays))
    if total < _WORTH_A_THREAD:
        for array in arrays:
            array.sort()
        return
    pieces = sorted(arrays, key=len)
    while len(pieces[-1]) > 1.4 * total / WORKERS:
        largest = pieces.pop()
        middle = len(largest) // 2
        largest.partition(middle)
        pieces = sorted([*pieces, largest[:middle], largest[middle:]], key=len)
    for _ in in_parallel(lambda piece: piece.sort(), reversed(pieces)):
        pass


def sorted_with_order(scores: Array) -> tuple[Array, Array]:
    """The sorted scores and their stable `argsort`, several times faster.

    Each position rides in the low bits of an integer whose high bits order like the score. That sorts
    all but near-equal scores, and a merge sort settles those in about one pass.
    """
    if len(scores) < 2:
        return scores.copy(), np.arange(len(scores))
    bits = len(scores).bit_length()
    keys = np.add(scores, 0.0, dtype=np.float64).view(np.int64)  # Adding zero turns -0.0 into 0.0.
    if keys.min() < 0:
        keys ^= (keys >> 63) & np.iinfo(np.int64).max
    keys &= -1 << bits
    for start, stop in pairwise([*range(0, len(keys), 1 << 16), len(keys)]):
        keys[start:stop] |= np.arange(start, stop)
    sort_in_place(keys)
    # Equal high bits stay in one stretch, so each stretch can be settled by itself, in little memory.
    edges = np.unique(np.append(keys.searchsorted(keys[:: 1 << 18] & (-1 << bits)), len(keys)))
    keys &= (1 << bits) - 1
    ranked = np.empty_like(scores)

    def settle(ends: tuple[int, int]) -> None:
        order = keys[slice(*ends)]
        values = scores.take(order)
        if (values[1:] < values[:-1]).any():
            settled = values.argsort(kind="stable")
            values, order[:] = values.take(settled), order.take(settled)
        ranked[slice(*ends)] = values

    for _ in in_parallel(settle, pairwise(edges.tolist())):
        pass
    return ranked, keys
