"""Each class's scores, sorted once, so that the counts at any threshold are two binary searches.

Scores are stored so that higher always means more positive: negated, which is exact, when lower is positive.
A *cut* is a threshold in that orientation and in the scores' own type.
"""

import math
from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from cutline.base.threads import in_parallel
from cutline.ranking.sorting import Array, sort_in_place, sorted_with_order


@dataclass(frozen=True, eq=False)
class ClassScores:
    scores: Array
    """Ascending."""
    rows: int
    tail: Array | None = None
    """`tail[i]` is the mass of `scores[i:]`. Without it, each score is one row."""
    tail_cost: Array | None = None
    """The same sum of what it costs to get each row wrong."""

    @cached_property
    def mass(self) -> float:
        return float(self.mass_from(0))

    def index(self, cuts: Any, side: Literal["left", "right"] = "left") -> Any:
        # A needle of a wider type would make NumPy convert the whole haystack.
        return self.scores.searchsorted(np.asarray(cuts, self.scores.dtype), side)

    def mass_from(self, index: Any) -> Any:
        return np.subtract(len(self.scores), index, dtype=np.float64) if self.tail is None else self.tail[index]

    def mass_at_least(self, cuts: Any) -> Any:
        return self.mass_from(self.index(cuts))

    def first_within(self, mass: Any) -> Any:
        """The first index from which no more than `mass` remains."""
        size = len(self.scores)
        if self.tail is None:
            return size - np.minimum(np.floor(mass), size).astype(np.int64)
        return size + 1 - self._rising_tail.searchsorted(mass, "right")

    def quantiles(self, shares: Array) -> Array:
        """The scores above which these shares of the class lie."""
        if not len(self.scores):
            return self.scores
        found: Array = self.scores[np.minimum(self.first_within(shares * self.mass), len(self.scores) - 1)]
        return found

    @cached_property
    def _rising_tail(self) -> Array:
        assert self.tail is not None
        return self.tail[::-1]


class UnsortedClass(NamedTuple):
    """One class's rows, as they were read."""

    scores: Array
    weights: Array | None = None
    costs: Array | None = None


def rank_classes(*classes: UnsortedClass) -> list[ClassScores]:
    """Sort each class's (scores, weights, costs). The scores are sorted where they lie."""
    sort_in_place(*(scores for scores, weights, costs in classes if weights is None and costs is None))
    carried = [columns for columns in classes if columns[1] is not None or columns[2] is not None]
    ranked = in_parallel(lambda columns: _rank_with_sums(*columns), carried)
    return [
        ClassScores(scores, len(scores)) if weights is None and costs is None else next(ranked)
        for scores, weights, costs in classes
    ]


def _rank_with_sums(scores: Array, weights: Array | None, costs: Array | None) -> ClassScores:
    rows = len(scores)
    if weights is not None:
        costs = None if costs is None else costs * weights
        if not weights.all():  # A weightless row would be a threshold that changes nothing.
            kept = weights > 0
            scores, weights, costs = scores[kept], weights[kept], None if costs is None else costs[kept]
    ranked, order = sorted_with_order(scores)
    scores[:] = ranked
    del ranked
    return ClassScores(scores, rows, *(None if each is None else tail_sums(each, order) for each in (weights, costs)))


def tail_sums(values: Array, order: Array) -> Array:
    # Summed from the top, so the few rows that a high threshold flags lose nothing to the many below.
    sums = np.zeros(len(order) + 1)
    values.take(order[::-1], out=sums[1:], mode="clip")
    return np.cumsum(sums, out=sums)[::-1]


@dataclass(frozen=True, eq=False)
class Bands:
    """Ranges of scores that an engine counted together. The ranking holds each one's lowest score."""

    lows: Array
    highs: Array

    def ceiling(self, low: float) -> float:
        return float(self.highs[self.lows.searchsorted(low)])

    def splits(self, cut: float) -> bool:
        below = int(self.lows.searchsorted(cut)) - 1
        return below >= 0 and bool(cut <= self.highs[below])


@dataclass(frozen=True, eq=False)
class Ranking:
    positive: ClassScores
    negative: ClassScores
    lower_is_positive: bool = False
    weighted: bool = False
    """Masses are sums of weights, and so say nothing about the sample's size."""
    bands: Bands | None = None

    @property
    def classes(self) -> tuple[ClassScores, ClassScores]:
        return self.positive, self.negative

    @property
    def mass(self) -> float:
        return self.positive.mass + self.negative.mass

    @property
    def sign(self) -> int:
        return -1 if self.lower_is_positive else 1

    @property
    def dtype(self) -> np.dtype[Any]:
        return self.positive.scores.dtype

    @cached_property
    def lowest(self) -> float:
        return self.at_or_above(-math.inf)

    @cached_property
    def highest(self) -> float:
        top = max((float(side.scores[-1]) for side in self.classes if len(side.scores)), default=-math.inf)
        return top if self.bands is None or top == -math.inf else self.bands.ceiling(top)

    @cached_property
    def probabilities(self) -> bool:
        return not self.lower_is_positive and self.lowest >= 0 and self.highest <= 1

    def cut(self, threshold: float) -> float:
        with np.errstate(over="ignore"):
            return float(self.dtype.type(self.sign * threshold))

    def at_or_above(self, cut: float, side: Literal["left", "right"] = "left") -> float:
        """The lowest score that `cut` flags, or infinity if it flags none."""
        found = [(each.scores, each.index(cut, side)) for each in self.classes]
        return min((float(scores[index]) for scores, index in found if index < len(scores)), default=math.inf)

    def above(self, cut: float) -> float:
        return self.at_or_above(cut, "right")

    def below(self, cut: float) -> float | None:
        """The highest score that `cut` leaves unflagged."""
        found = [(each.scores, each.index(cut)) for each in self.classes]
        return max((float(scores[index - 1]) for scores, index in found if index), default=None)

    def top_unflagged(self, cut: float) -> float:
        """As `below`, but the top of an engine's band, and minus infinity if everything is flagged."""
        score = self.below(cut)
        return -math.inf if score is None else score if self.bands is None else self.bands.ceiling(score)

    def cut_flagging(self, mass: float, scales: tuple[float, float] = (1, 1)) -> float:
        """The highest score which, as a cut, flags at least `mass`."""

        def short(score: float) -> bool:
            return bool(sum(k * side.mass_at_least(score) for k, side in zip(scales, self.classes, strict=True)) < mass)

        found = [(side.scores, bisect_left(side.scores, True, key=short)) for side in self.classes]
        return max((float(scores[index - 1]) for scores, index in found if index), default=self.lowest)
