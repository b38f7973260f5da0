"""Whether one model really ranks better than another: DeLong's test."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cutline.base.errors import CutlineError
from cutline.base.threads import in_parallel
from cutline.ranking.curves import locate
from cutline.ranking.ranking import ClassScores
from cutline.ranking.rows import ScoredRows
from cutline.ranking.sorting import Array
from cutline.statistics.intervals import Interval, normal_interval

_CHUNK = 1 << 15


@dataclass(frozen=True)
class Comparison:
    """The first model's ROC AUC minus the second's."""

    difference: float | None
    method: str
    interval: Interval | None = None
    z: float | None = None
    p: float | None = None
    pairs: "Pairs | None" = None

    @property
    def paired(self) -> bool | None:
        """Whether the test matched the rows of the two models, or None if there was no test."""
        if self.interval is None:
            return None
        return self.pairs is not None


@dataclass(frozen=True, eq=False)
class Pairs:
    """Two models' scores for the same rows."""

    a: ScoredRows
    b: ScoredRows

    @classmethod
    def matching(cls, a: ScoredRows, b: ScoredRows) -> "Pairs":
        if not np.array_equal(a.keys, b.keys):
            _, in_a, in_b = np.intersect1d(a.keys, b.keys, assume_unique=True, return_indices=True)
            a, b = a.subset(in_a), b.subset(in_b)
        if not len(a.keys):
            raise CutlineError("The two models have no scored row in common, so they cannot be paired.")
        if (differing := np.flatnonzero(a.truth != b.truth)).size:
            raise CutlineError(
                f"The files give different labels for the key {a.keys[differing[0]]}, so its rows are not the same. "
                "Fix the labels, or leave out --join-on."
            )
        return cls(a, b)

    def only_right(self, cut_a: float, cut_b: float) -> tuple[int, int]:
        """How many rows only the first model gets right, and how many only the second."""
        right_a, right_b = self.a.flagged(cut_a) == self.a.truth, self.b.flagged(cut_b) == self.b.truth
        return int(np.count_nonzero(right_a > right_b)), int(np.count_nonzero(right_b > right_a))

    @cached_property
    def test(self) -> Comparison:
        truth = self.a.truth
        if min(np.count_nonzero(truth), np.count_nonzero(~truth)) < 2:
            return Comparison(None, "no test: it takes two rows of each class", pairs=self)
        gaps = np.subtract(*in_parallel(_placements, (self.a, self.b)))
        positive, negative = gaps.compress(truth), gaps.compress(~truth)
        variance = float(positive.var(ddof=1)) / len(positive) + float(negative.var(ddof=1)) / len(negative)
        return _tested(float(positive.mean()), variance, "DeLong, paired", pairs=self)


def _placements(rows: ScoredRows) -> Array:
    """For each row, the share of the other class that it is ranked correctly against."""
    shares = np.empty(len(rows.truth))
    for which, (scores, positions) in enumerate(rows.ranked):
        others = rows.ranked[1 - which][0]
        for start in range(0, len(scores), _CHUNK):
            left, right = locate(ClassScores(others, len(others)), scores[start : start + _CHUNK])
            below = (left + right) / (2 * len(others))
            shares[positions[start : start + _CHUNK]] = 1 - below if which else below
    return shares


def unpaired(difference: float, variances: tuple[float, float], rows: tuple[int, int]) -> Comparison:
    variance = sum(variances)
    spread = sum(each**2 / (size - 1) for each, size in zip(variances, rows, strict=True))
    return _tested(difference, variance, "DeLong, unpaired", freedom=variance**2 / spread if spread else None)


def _tested(
    difference: float, variance: float, method: str, freedom: float | None = None, pairs: Pairs | None = None
) -> Comparison:
    if variance < 1e-30:
        z, p = (None, None) if difference else (0.0, 1.0)
        return Comparison(difference, method, (difference, difference), z, p, pairs)
    z = difference / math.sqrt(variance)
    p = math.erfc(abs(z) / math.sqrt(2))
    if freedom is not None:  # Welch's correction, as in pROC.
        from scipy.special import stdtr

        p = float(2 * stdtr(freedom, -abs(z)))
    return Comparison(difference, method, normal_interval(difference, variance, lowest=-1), z, p, pairs)
