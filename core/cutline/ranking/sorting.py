"""The two sorts that everything rests on."""

from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cutline.base.threads import WORKERS, WORTH_A_THREAD, in_parallel

Array = NDArray[Any]

Numbers: TypeAlias = Any
"""One number or an array of them, whichever the caller gave. NumPy treats both alike, which a union cannot say."""

_LARGEST_PIECE = 1.4  # In fair shares of the work. Halving a smaller piece costs more than it saves.
_NUMBERED_AT_ONCE = 1 << 16
_SETTLED_AT_ONCE = 1 << 18
_SIGN_BIT = 63


def sorted_distinct(values: Array) -> Array:
    """What `np.unique` gives, without its first call's import of `numpy.ma`, which start-up would feel."""
    ordered = np.sort(values)
    is_new = np.ones(len(ordered), bool)
    is_new[1:] = ordered[1:] != ordered[:-1]
    distinct: Array = ordered[is_new]
    return distinct


def sort_in_place(*arrays: Array) -> None:
    """Sort each array, cutting a dominant one at its quantiles so that every core has a share."""
    total = sum(map(len, arrays))
    if total < WORTH_A_THREAD:
        for array in arrays:
            array.sort()
        return
    pieces = sorted(arrays, key=len)
    while len(pieces[-1]) > _LARGEST_PIECE * total / WORKERS:
        largest = pieces.pop()
        middle = len(largest) // 2
        largest.partition(middle)
        pieces += [largest[:middle], largest[middle:]]
        pieces.sort(key=len)
    list(in_parallel(np.ndarray.sort, reversed(pieces)))


def sorted_with_order(scores: Array) -> tuple[Array, Array]:
    """The sorted scores and their stable `argsort`, several times faster.

    Each position rides in the low bits of an integer whose high bits order like the score. That sorts
    all but near-equal scores, and a merge sort settles those in about one pass.
    """
    size = len(scores)
    if size < 2:
        return scores.copy(), np.arange(size)
    position_bits = (1 << size.bit_length()) - 1
    keys = _ordered_integers(scores)
    keys &= ~position_bits
    for start in range(0, size, _NUMBERED_AT_ONCE):
        stop = min(start + _NUMBERED_AT_ONCE, size)
        keys[start:stop] |= np.arange(start, stop)
    sort_in_place(keys)

    # Equal high bits stay in one stretch, so each stretch can be settled by itself, in little memory.
    starts = keys.searchsorted(keys[::_SETTLED_AT_ONCE] & ~position_bits)
    edges = sorted_distinct(np.append(starts, size)).tolist()
    stretches = [slice(start, stop) for start, stop in pairwise(edges)]
    keys &= position_bits
    ranked = np.empty_like(scores)

    def settle(stretch: slice) -> None:
        order = keys[stretch]
        values = scores.take(order)
        if (values[1:] < values[:-1]).any():
            settled = values.argsort(kind="stable")
            values = values.take(settled)
            order[:] = order.take(settled)
        ranked[stretch] = values

    list(in_parallel(settle, stretches))
    return ranked, keys


def _ordered_integers(scores: Array) -> Array:
    """A new array of integers that order as the scores do."""
    # Adding zero turns -0.0 into 0.0.
    keys: Array = np.add(scores, 0.0, dtype=np.float64).view(np.int64)
    if keys.min() < 0:
        # The bits of negative floats count the wrong way, so flip all but their sign.
        keys ^= (keys >> _SIGN_BIT) & np.iinfo(np.int64).max
    return keys
