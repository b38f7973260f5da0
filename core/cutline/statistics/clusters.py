"""Sums by cluster, and how much they widen an interval."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cutline.ranking.clusters import NO_CLUSTER
from cutline.ranking.ranking import ByClass
from cutline.ranking.sorting import Array, Numbers, sorted_with_order
from cutline.statistics.distributions import Z_95, t_for

_EXPECTATION_COUNTS_FOR = 2.0
"""As many rows or clusters as this would move an estimate halfway from what is expected to what they show.

It was set by simulation, for coverage with few mistakes and without needless width."""


@dataclass(frozen=True, eq=False)
class Clusters:
    """Each row's cluster, numbered from 0."""

    numbers: ByClass[Array]
    keys: Array
    """Each cluster's key, as a float, ascending."""

    @classmethod
    def of(cls, keys: ByClass[Array]) -> "Clusters":
        # Without its top two bits a key is a finite float, for which we have a quick sort.
        shifted = np.concatenate(keys)
        shifted >>= np.uint64(2)
        ordered, order = sorted_with_order(shifted.view(np.float64))
        is_first = ordered == NO_CLUSTER
        is_first[1:] |= ordered[1:] != ordered[:-1]
        is_first[:1] = True
        distinct = ordered[is_first]
        # Two arrays that have served take the numbers, since fresh memory is slow to touch.
        in_order, numbers = ordered.view(np.int64), shifted.view(np.int64)
        is_first[:1] = False
        numbers[order] = is_first.cumsum(out=in_order)
        return cls(ByClass(*np.split(numbers, [len(keys.positive)])), distinct)

    def summed(self, numbers: Array, values: Numbers) -> Array:
        """For each cluster, the sum of its rows' values, which may be one number for all."""
        if np.ndim(values):
            return np.bincount(numbers, values, len(self.keys))
        sums: Array = np.bincount(numbers, minlength=len(self.keys)) * values
        return sums

    def summed_over_classes(self, values: ByClass[Numbers]) -> Array:
        positive, negative = map(self.summed, self.numbers, values)
        return np.add(positive, negative)


class Widening(NamedTuple):
    """What weights and clusters do to an estimate's interval, beyond the variance of its rows."""

    design_effect: float = 1.0
    """How many times the variance is that of independent rows."""
    freedom: float = np.inf
    """The degrees of freedom with which the variance is known."""

    @property
    def factor(self) -> float:
        """How many rows say as much as one independent row would, once Student's t takes the place of z."""
        return self.design_effect * (t_for(Z_95, self.freedom) / Z_95) ** 2


def effective_number(sizes: Array) -> float:
    """How many parts of equal size would vary as much as these (Kish)."""
    largest = sizes.max(initial=0)
    if not largest:
        return 0.0
    relative = sizes / largest
    return float(relative.sum() ** 2 / (relative @ relative))


def tempered(observed: Numbers, evidence: Numbers, expected: Numbers) -> Numbers:
    """A ratio that few rows or clusters show, moved towards what was expected. With none, it is that."""
    trust = evidence / (evidence + _EXPECTATION_COUNTS_FOR)
    return observed**trust * expected ** (1 - trust)


def widening_of(influence: Array, row_variance: float, clusters: float, expected: float) -> Widening:
    """From each cluster's summed `influence` on an estimate, of which there are effectively so many `clusters`.

    When a rate is near 0 or 1, the few clusters with a mistake say little of how mistakes bunch. The `expected`
    design effect then counts for more. Clusters never make an interval narrower.
    """
    squares = influence * influence
    freedom = max(clusters - 1, 1)
    observed = squares.sum() * (freedom + 1) / freedom / row_variance if row_variance > 0 else 0.0
    evidence = effective_number(squares) if observed else 0.0
    return Widening(float(tempered(max(observed, 1), evidence, expected)), freedom)
