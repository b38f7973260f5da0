"""Whether one model really ranks better than another: DeLong's test."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from cutline.base.threads import in_parallel
from cutline.ranking.ranking import ClassScores, Ranking
from cutline.ranking.rows import RankedRows, ScoredRows
from cutline.ranking.sorting import Array
from cutline.ranking.steps import CHUNK, locate
from cutline.statistics.intervals import ROWS_FOR_A_VARIANCE, Z_95, Interval, normal_interval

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

    def only_right(self, cut_a: float, cut_b: float) -> OnlyRight:
        """Where the models disagree, each at its own cut."""
        right_a = self.a.flagged(cut_a) == self.a.truth
        right_b = self.b.flagged(cut_b) == self.b.truth
        return OnlyRight(
            a=int(np.count_nonzero(right_a > right_b)),
            b=int(np.count_nonzero(right_b > right_a)),
        )

    @property
    def test(self) -> Comparison:
        """DeLong's paired test. It refers to these pairs, so keeping it here would make a cycle that holds the rows."""
        truth = self.a.truth
        if min(np.count_nonzero(truth), np.count_nonzero(~truth)) < ROWS_FOR_A_VARIANCE:
            return Comparison(None, "no test: it takes two rows of each class", pairs=self)
        gaps = np.subtract(*in_parallel(_placements, (self.a, self.b)))
        positive = gaps.compress(truth)
        negative = gaps.compress(~truth)
        variance = _variance_of_mean(positive) + _variance_of_mean(negative)
        tested = _tested(float(positive.mean()), variance, self.method)
        return replace(tested, pairs=self)


def _variance_of_mean(values: Array) -> float:
    return float(values.var(ddof=1)) / len(values)


def _placements(rows: ScoredRows) -> Array:
    """For each row, the share of the other class that it is ranked correctly against."""
    positive, negative = rows.ranked
    placements = np.empty(len(rows.truth))
    for chunk in _chunks(positive):
        placements[positive.positions[chunk]] = _share_below(positive.scores[chunk], negative)
    for chunk in _chunks(negative):
        placements[negative.positions[chunk]] = 1 - _share_below(negative.scores[chunk], positive)
    return placements


def _chunks(side: RankedRows) -> list[slice]:
    return [slice(start, start + CHUNK) for start in range(0, len(side.scores), CHUNK)]


def _share_below(scores: Array, others: RankedRows) -> Array:
    """For each of ascending `scores`, the share of `others` that is lower. A tie counts half."""
    size = len(others.scores)
    left, right = locate(ClassScores(others.scores, size), scores)
    below: Array = (left + right) / (2 * size)
    return below


def unpaired(difference: float, variances: tuple[float, float], rows: tuple[int, int]) -> Comparison:
    """DeLong's test for different rows, from each model's variance and size. As in pROC, it is Welch's t-test."""
    variance = sum(variances)
    spread = sum(each**2 / (size - 1) for each, size in zip(variances, rows, strict=True))
    freedom = variance**2 / spread if spread else None
    return _tested(difference, variance, "DeLong, unpaired", freedom)


def _tested(difference: float, variance: float, method: str, freedom: float | None = None) -> Comparison:
    if variance < _NO_VARIANCE:
        certain = (difference, difference)
        if difference:
            return Comparison(difference, method, certain)
        return Comparison(difference, method, certain, z=0.0, p=1.0)
    z = difference / math.sqrt(variance)
    interval = normal_interval(difference, variance, lowest=-1)
    return Comparison(difference, method, interval, z, _two_sided_p(z, freedom))


def _two_sided_p(z: float, freedom: float | None) -> float:
    """From the normal distribution or, given degrees of freedom, from Student's."""
    if freedom is None:
        return math.erfc(abs(z) / math.sqrt(2))
    from scipy.special import stdtr

    return float(2 * stdtr(freedom, -abs(z)))


def worse_than_chance(ranking: Ranking, roc_auc: float) -> bool:
    """Whether an AUC is further below 0.5 than guessing leaves it one time in forty."""
    positives, negatives = ranking.positive.rows, ranking.negative.rows
    variance_by_chance = (positives + negatives + 1) / (12 * positives * negatives)
    return roc_auc < 0.5 - Z_95 * math.sqrt(variance_by_chance)
