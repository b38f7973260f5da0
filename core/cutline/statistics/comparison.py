"""Whether one model really ranks better than another: DeLong's test."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from cutline.ranking.ranking import ByClass, Ranking, product_of
from cutline.ranking.rows import ScoredRows
from cutline.ranking.sorting import Array
from cutline.statistics.areas import ROWS_FOR_A_VARIANCE, normal_interval, placements
from cutline.statistics.clusters import Clusters
from cutline.statistics.distributions import Z_95, two_sided_p
from cutline.statistics.shares import Interval
from cutline.statistics.uncertainty import Spread, Uncertainty

_NO_VARIANCE = 1e-30  # Any less is rounding.


@dataclass(frozen=True)
class Comparison:
    """The first model's ROC AUC minus the second's, with its 95% interval and a two-sided test."""

    difference: float | None
    method: str
    """For people: the test, or why there is none."""
    interval: Interval | None = None
    z: float | None = None
    p: float | None = None
    pairs: "Pairs | None" = None
    """The rows that both models scored, where they are known to be the same."""

    @property
    def paired(self) -> bool | None:
        """Whether the test matched the rows of the two models, or None if there was no test."""
        if self.interval is None:
            return None
        return self.pairs is not None


class OnlyRight(NamedTuple):
    """How many rows each model gets right while the other gets them wrong."""

    a: int
    b: int


@dataclass(frozen=True, eq=False)
class Pairs:
    """Two models' scores for the same rows."""

    a: ScoredRows
    b: ScoredRows
    by: str = ""
    """What matched the rows, unless they are those of one table."""

    @property
    def method(self) -> str:
        return f"DeLong, paired by {self.by}" if self.by else "DeLong, paired"

    @cached_property
    def rows(self) -> int:
        return self.a.count()

    @property
    def weigh_alike(self) -> bool:
        """Each row counts for as much on both sides."""
        columns = ((self.a.weights, self.b.weights), (self.a.counts, self.b.counts))
        return all(np.array_equal(np.asarray(ours), np.asarray(theirs)) for ours, theirs in columns)

    @cached_property
    def clusters(self) -> Clusters | None:
        """With the number of every row under `positive`."""
        keys = self.a.clusters if self.a.clusters is not None else self.b.clusters
        return None if keys is None else Clusters.of(ByClass(keys, keys[:0]))

    def only_right(self, cut_a: float, cut_b: float) -> OnlyRight:
        """Where the models disagree, each at its own cut."""
        right_a = self.a.flagged(cut_a) == self.a.truth
        right_b = self.b.flagged(cut_b) == self.b.truth
        return OnlyRight(
            a=self.a.count(right_a > right_b),
            b=self.a.count(right_b > right_a),
        )

    @property
    def test(self) -> Comparison:
        """DeLong's paired test. It refers to these pairs, so keeping it here would make a cycle that holds the rows."""
        # Either file may be the one that says which rows go together.
        only_b_says = self.a.clusters is None and self.b.clusters is not None
        a = replace(self.a, clusters=self.b.clusters) if only_b_says else self.a
        ranking = a.ranking()
        uncertainty = Uncertainty.of(ranking)
        if obstacle := self._obstacle(ranking) or uncertainty.obstacle:
            return Comparison(None, f"no test: {obstacle}", pairs=self)

        (ours, auc), (theirs, _) = _placed(self.a), _placed(self.b)
        gaps = a.by_class(ours - theirs)
        difference = _mean_over_positives(ranking, gaps.positive)
        influence = ByClass(
            *((each - difference) / side.mass for each, side in zip(gaps, ranking.classes, strict=True))
        )
        spread = uncertainty.with_unseen(uncertainty.spread_of(influence), auc - difference / 2)
        method = self.method + uncertainty.qualifier
        return replace(_tested(difference, spread.variance, method, spread.widening.freedom), pairs=self)

    def _obstacle(self, ranking: Ranking) -> str:
        if min(side.rows for side in ranking.classes) < ROWS_FOR_A_VARIANCE or not ranking.has_both_classes:
            return "it takes two rows of each class"
        return "" if self.weigh_alike else "the same rows have different weights or counts"


_PLACED: WeakKeyDictionary[ScoredRows, tuple[Array, float]] = WeakKeyDictionary()


def _placed(rows: ScoredRows) -> tuple[Array, float]:
    """Each row's placement, and the AUC. They are kept with the rows, which may be paired with several others."""
    if rows not in _PLACED:
        found = rows.for_each_row(placements)
        masses = product_of(rows.weights, rows.counts)
        auc = np.average(found[rows.truth], weights=None if masses is None else masses[rows.truth])
        _PLACED[rows] = found, float(auc)
    return _PLACED[rows]


def _mean_over_positives(ranking: Ranking, values: Array) -> float:
    return float(np.sum(ranking.positive.masses() * values)) / ranking.positive.mass


def unpaired(difference: float, spreads: tuple[Spread, Spread], rows: tuple[int, int], qualifier: str) -> Comparison:
    """DeLong's test for different rows, from each model's spread and size. As in pROC, it is Welch's t-test."""
    variance = sum(each.variance for each in spreads)
    known_with = [each.widening.freedom for each in spreads]
    doubt = sum(
        each.variance**2 / min(size - 1, freedom) for each, size, freedom in zip(spreads, rows, known_with, strict=True)
    )
    freedom = variance**2 / doubt if doubt else math.inf
    tested = _tested(difference, variance, f"DeLong, unpaired{qualifier}", freedom)
    if min(known_with) == math.inf:  # Of independent rows, pROC's interval is the normal one.
        return replace(tested, interval=normal_interval(difference, variance, lowest=-1))
    return tested


def _tested(difference: float, variance: float, method: str, freedom: float) -> Comparison:
    if variance < _NO_VARIANCE:
        certain = (difference, difference)
        if difference:
            return Comparison(difference, method, certain)
        return Comparison(difference, method, certain, z=0.0, p=1.0)
    z = difference / math.sqrt(variance)
    interval = normal_interval(difference, variance, lowest=-1, freedom=freedom)
    return Comparison(difference, method, interval, z, two_sided_p(z, freedom))


def worse_than_chance(ranking: Ranking, roc_auc: float) -> bool:
    """Whether an AUC is further below 0.5 than guessing leaves it one time in forty."""
    positives, negatives = (side.effective_rows for side in ranking.classes)
    variance_by_chance = (positives + negatives + 1) / (12 * positives * negatives)
    return roc_auc < 0.5 - Z_95 * math.sqrt(variance_by_chance)
