"""Sorting and summing whole columns in little more memory than they take.

The caller gives up its arrays. A large one shrinks as it is used, while the result grows into the memory that frees.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from cutline.base.threads import in_parallel
from cutline.ranking.sorting import Array, sorted_distinct, sorted_with_order

CHUNK = 1 << 20
_RANGES = 16
"""Sorting one range takes three times its scores' memory."""
_SCORES_DRAWN = 10_000
_IN_CACHE = 1 << 15


def sorted_by_first(columns: Sequence[Array]) -> Sequence[Array]:
    """The columns, with their rows in the stable order of the first, which holds scores."""
    columns, ends = _in_ranges(columns) if len(columns[0]) > 4 * CHUNK else (columns, [0, len(columns[0])])

    def sort(span: tuple[int, int]) -> None:
        scores, *others = (column[slice(*span)] for column in columns)
        if len(scores) and scores.min() < scores.max():
            scores[:], order = sorted_with_order(scores)
            for other in others:
                other[:] = other.take(order)

    list(in_parallel(sort, pairwise(ends)))
    return columns


def tail_sums(values: Array) -> Array:
    """For each `i` up to and including `len(values)`, the sum of `values[i:]`. It uses `values` up."""
    # Summed from the top, so the few rows that a high threshold flags lose nothing to the many below.
    sums = np.zeros(len(values) + 1)
    done = 0
    for _, (chunk,) in _drained([values]):
        running = sums[done : done + len(chunk) + 1]
        running[1:] = chunk[::-1]
        np.cumsum(running, out=running)
        done += len(chunk)
    return sums[::-1]


def _drained(columns: Sequence[Array]) -> Iterator[tuple[slice, list[Array]]]:
    """Chunks from the end backwards. A chunk's memory is freed when the next is asked for, so keep no view of it."""
    for stop in range(len(columns[0]), 0, -CHUNK):
        rows = slice(max(stop - CHUNK, 0), stop)
        yield rows, [column[rows] for column in columns]
        for column in columns:
            if rows.start and column.flags.owndata:
                column.resize(rows.start, refcheck=False)


def _in_ranges(columns: Sequence[Array]) -> tuple[list[Array], list[int]]:
    """The same rows with each range of scores together, and where each range ends."""
    codes, sizes = _range_codes(columns[0])
    ends = np.append(0, sizes.cumsum())
    filled_from = ends[1:].copy()
    results = [np.empty_like(column) for column in columns]
    for rows, chunks in _drained(columns):
        order = codes[rows].argsort(kind="stable")
        counts = np.bincount(codes[rows], minlength=len(sizes))
        filled_from -= counts
        for start, members in zip(filled_from, np.split(order, counts.cumsum()[:-1]), strict=True):
            for chunk, result in zip(chunks, results, strict=True):
                chunk.take(members, out=result[start : start + len(members)], mode="clip")
    return results, ends.tolist()


def _range_codes(scores: Array) -> tuple[Array, Array]:
    """Each score's range, and each range's size. A score that very many rows share is a range by itself."""
    drawn = np.sort(scores[np.random.default_rng(0).integers(len(scores), size=_SCORES_DRAWN)])
    quantiles = drawn[np.arange(_RANGES) * len(drawn) // _RANGES]
    shared = quantiles[1:][quantiles[1:] == quantiles[:-1]]
    with np.errstate(over="ignore"):
        edges = sorted_distinct(np.append(quantiles, np.nextafter(shared, np.inf)))

    codes = np.empty(len(scores), np.uint8)
    sizes = np.zeros(len(edges) + 1, np.int64)
    for start in range(0, len(scores), _IN_CACHE):
        rows = slice(start, start + _IN_CACHE)
        # With so few edges, comparing with them all is several times quicker than a search.
        codes[rows] = (scores[rows] >= edges[:, np.newaxis]).view(np.uint8).sum(axis=0, dtype=np.uint8)
        sizes += np.bincount(codes[rows], minlength=len(sizes))
    return codes, sizes
