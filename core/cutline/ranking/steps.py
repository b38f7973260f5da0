"""Sums over the steps of a curve, a chunk at a time, so that an exact area needs no copy of the scores."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from cutline.base.threads import in_parallel
from cutline.ranking.ranking import ClassScores, Ranking
from cutline.ranking.sorting import Array, sorted_distinct

CHUNK = 1 << 16  # Small enough that a chunk's arrays stay in cache.
_MERGE_BELOW = 3  # Scores for each value. With more, a search for each value is quicker.


@dataclass(frozen=True)
class Steps:
    """The counts at each distinct positive score, ascending, and just above it. Areas change only there."""

    tp: Array
    fp: Array
    tp_above: Array
    fp_above: Array
    positive_edges: Array
    """Where each step starts among the positive scores, and then where the last one ends."""
    negatives_from: Array
    negatives_above: Array
    """The indexes from which the negative scores make up `fp` and `fp_above`."""
    gain: Array
    """The mass of the positives that have exactly this score."""


def sum_over_steps(ranking: Ranking, *terms: Callable[[Steps], Array]) -> list[float]:
    """For each term, its sum over every step. The ranking must have a positive."""
    positive = ranking.positive
    # A chunk starts at the first of its tied scores, so that no step is split.
    starts = positive.index(positive.scores[::CHUNK])
    edges = sorted_distinct(np.append(starts, len(positive.scores))).tolist()

    def sum_chunk(ends: tuple[int, int]) -> list[float]:
        steps = steps_between(ranking, *ends)
        with np.errstate(invalid="ignore", divide="ignore"):
            return [float(term(steps).sum()) for term in terms]

    by_chunk = in_parallel(sum_chunk, pairwise(edges))
    return [math.fsum(sums) for sums in zip(*by_chunk, strict=True)]


def steps_between(ranking: Ranking, start: int, stop: int) -> Steps:
    """The steps of the positive scores from index `start` up to `stop`."""
    positive, negative = ranking.classes
    values = positive.scores[start:stop]
    changes = values[1:] != values[:-1]
    if changes.all():
        edges = np.arange(start, stop + 1)
    else:
        firsts = np.concatenate(([0], np.flatnonzero(changes) + 1))
        values = values[firsts]
        edges = np.append(firsts + start, stop)
    tp = positive.mass_from(edges)
    left, right = locate(negative, values)
    fp = negative.mass_from(left)
    fp_above = fp if right is left else negative.mass_from(right)
    return Steps(
        tp=tp[:-1],
        fp=fp,
        tp_above=tp[1:],
        fp_above=fp_above,
        positive_edges=edges,
        negatives_from=left,
        negatives_above=right,
        gain=tp[:-1] - tp[1:],
    )


def locate(side: ClassScores, values: Array) -> tuple[Array, Array]:
    """`searchsorted` of ascending `values` from the left and from the right. With no ties, both are one array."""
    start = int(side.index(values[0]))
    stop = int(side.index(values[-1], "right"))
    window = side.scores[start:stop]
    if not len(window):
        left = np.full(len(values), start)
        return left, left
    left = _count_below(window, values)
    tied = np.flatnonzero(window.take(left, mode="clip") == values)
    left += start
    if not len(tied):
        return left, left
    right = left.copy()
    right[tied] += 1
    # Usually only one score is tied, as when a class is located in itself.
    tied = tied[side.scores.take(right[tied], mode="clip") == values[tied]]
    right[tied] = start + window.searchsorted(values[tied], "right")
    return left, right


def mass_below(side: ClassScores, values: Array) -> Array:
    """For each of ascending `values`, the mass of a class that is lower. A tie counts half."""
    return for_each_value(
        side, values, lambda left, right: side.mass - (side.mass_from(left) + side.mass_from(right)) / 2
    )


def for_each_value(side: ClassScores, values: Array, of_indexes: Callable[[Array, Array], Array]) -> Array:
    """A function of where `locate` finds each of ascending `values`."""
    results = np.empty(len(values))

    def fill(start: int) -> None:
        chunk = slice(start, start + CHUNK)
        results[chunk] = of_indexes(*locate(side, values[chunk]))

    list(in_parallel(fill, range(0, len(values), CHUNK)))
    return results


def _count_below(scores: Array, values: Array) -> Array:
    if len(scores) >= _MERGE_BELOW * len(values):
        return scores.searchsorted(values)
    # A stable sort of two sorted runs is one merge, which beats a search for each value.
    is_value = np.concatenate((values, scores)).argsort(kind="stable") < len(values)
    below = np.flatnonzero(is_value)
    below -= np.arange(len(values))
    return below
