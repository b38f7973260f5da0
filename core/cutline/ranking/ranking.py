"""Each class's scores, sorted once, so that the counts at any threshold are two binary searches.

Scores are stored so that higher always means more positive: negated, which is exact, when lower is positive.
A *cut* is a threshold in that orientation and in the scores' own type.
A *mass* is a number of rows or, where rows have weights, the sum of their weights.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, Literal, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from cutline.base.threads import in_parallel
from cutline.ranking.sorting import Array, Numbers, sort_in_place, sorted_with_order

Value = TypeVar("Value")
Side = Literal["left", "right"]

_ROUNDING = 0.001


def could_be_probabilities(lowest: float, highest: float) -> bool:
    """Within 0 to 1, but for rounding: some tools write a certain probability as 1.00001."""
    if lowest < 0 and highest < 0.5:
        return False  # Small numbers of both signs are something else.
    return lowest >= -_ROUNDING and highest <= 1 + _ROUNDING


class ByClass(NamedTuple, Generic[Value]):
    """One value for the actual positives, and one for the actual negatives."""

    positive: Value
    negative: Value


UNSCALED = ByClass(1.0, 1.0)


@dataclass(frozen=True, eq=False)
class ClassScores:
    """The scores of one class. Its methods take one value or an array, and answer in kind."""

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

    def index(self, cuts: ArrayLike, side: Side = "left") -> Numbers:
        """The index of the first score at or above each cut or, with "right", strictly above it."""
        # A needle of a wider type would make NumPy convert the whole haystack.
        return self.scores.searchsorted(np.asarray(cuts, self.scores.dtype), side)

    def mass_from(self, index: int | Array) -> Numbers:
        """The mass of `scores[index:]`."""
        if self.tail is None:
            return np.subtract(len(self.scores), index, dtype=np.float64)
        return self.tail[index]

    def cost_from(self, index: int | Array) -> Numbers:
        """What it costs to get all of `scores[index:]` wrong, at 1 a row unless rows have costs of their own."""
        if self.tail_cost is None:
            return self.mass_from(index)
        return self.tail_cost[index]

    def mass_at_least(self, cuts: ArrayLike) -> Numbers:
        """The mass that each cut flags."""
        return self.mass_from(self.index(cuts))

    def first_within(self, mass: float | Array) -> Numbers:
        """The first index from which no more than `mass` remains."""
        size = len(self.scores)
        if self.tail is None:
            return size - np.minimum(np.floor(mass), size).astype(np.int64)
        rising = self.tail[::-1]
        return size + 1 - rising.searchsorted(mass, "right")

    def quantiles(self, shares: Array) -> Array:
        """The scores above which these shares of the class lie."""
        if not len(self.scores):
            return self.scores
        indexes = self.first_within(shares * self.mass)
        found: Array = self.scores[np.minimum(indexes, len(self.scores) - 1)]
        return found


class UnsortedClass(NamedTuple):
    """One class's rows, as they were read."""

    scores: Array
    weights: Array | None = None
    costs: Array | None = None

    @property
    def only_scores(self) -> bool:
        """Nothing has to follow the scores as they are sorted, so a plain sort will do."""
        return self.weights is None and self.costs is None


def rank_classes(*classes: UnsortedClass) -> list[ClassScores]:
    """Sort each class. The scores are sorted where they lie, so the caller gives them up."""
    sort_in_place(*(each.scores for each in classes if each.only_scores))
    with_sums = in_parallel(_rank_with_sums, [each for each in classes if not each.only_scores])
    ranked = []
    for each in classes:
        if each.only_scores:
            ranked.append(ClassScores(each.scores, rows=len(each.scores)))
        else:
            ranked.append(next(with_sums))
    return ranked


def _rank_with_sums(unsorted: UnsortedClass) -> ClassScores:
    scores, weights, costs = _weighed(unsorted)
    ranked, order = sorted_with_order(scores)
    scores[:] = ranked
    del ranked  # Before the sums take as much memory again.
    tail = None if weights is None else tail_sums(weights, order)
    tail_cost = None if costs is None else tail_sums(costs, order)
    return ClassScores(scores, len(unsorted.scores), tail, tail_cost)


def _weighed(unsorted: UnsortedClass) -> UnsortedClass:
    """The rows that weigh anything, with each cost multiplied by its weight."""
    scores, weights, costs = unsorted
    if weights is None:
        return unsorted
    if costs is not None:
        costs = costs * weights
    if weights.all():
        return UnsortedClass(scores, weights, costs)
    # A weightless row would be a threshold that changes nothing.
    kept = weights > 0
    if costs is not None:
        costs = costs[kept]
    return UnsortedClass(scores[kept], weights[kept], costs)


def tail_sums(values: Array, order: Array) -> Array:
    """For each `i` up to and including `len(order)`, the sum of `values[order[i:]]`."""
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
        """The highest score in the band that starts at `low`."""
        return float(self.highs[self.lows.searchsorted(low)])

    def splits(self, cut: float) -> bool:
        """Whether `cut` flags only part of a band, so that the counts there are unknown."""
        band = int(self.lows.searchsorted(cut)) - 1
        return band >= 0 and bool(cut <= self.highs[band])


@dataclass(frozen=True, eq=False)
class Ranking:
    """All that counts, curves and goals need to know of a model: the sorted scores of both classes."""

    positive: ClassScores
    negative: ClassScores
    lower_is_positive: bool = False
    weighted: bool = False
    """Masses are sums of weights, and so say nothing about how many rows were seen."""
    bands: Bands | None = None

    @property
    def classes(self) -> ByClass[ClassScores]:
        return ByClass(self.positive, self.negative)

    @property
    def mass(self) -> float:
        return self.positive.mass + self.negative.mass

    @property
    def has_both_classes(self) -> bool:
        return bool(self.positive.mass and self.negative.mass)

    @property
    def sign(self) -> int:
        """Multiply by this to turn the user's score into the ranking's, or back."""
        return -1 if self.lower_is_positive else 1

    @property
    def dtype(self) -> np.dtype[np.floating]:
        return self.positive.scores.dtype

    @cached_property
    def lowest(self) -> float:
        return self.at_or_above(-math.inf)

    @cached_property
    def highest(self) -> float:
        tops = [float(side.scores[-1]) for side in self.classes if len(side.scores)]
        top = max(tops, default=-math.inf)
        if self.bands is None or top == -math.inf:
            return top
        return self.bands.ceiling(top)

    @cached_property
    def probabilities(self) -> bool:
        """Whether the scores can be read as the probability of the positive class."""
        return not self.lower_is_positive and could_be_probabilities(self.lowest, self.highest)

    @property
    def separated(self) -> bool:
        """Whether both classes are there, and one cut has each on a side of its own."""
        positive, negative = self.positive.scores, self.negative.scores
        if not (len(positive) and len(negative)):
            return False
        return bool(positive[0] > negative[-1] or negative[0] > positive[-1])

    def cut(self, threshold: float) -> float:
        """A user's threshold, turned and rounded as the scores are."""
        with np.errstate(over="ignore"):
            return float(self.dtype.type(self.sign * threshold))

    def at_or_above(self, cut: float) -> float:
        """The lowest score that `cut` flags, or infinity if it flags none."""
        return self._first_score(cut, "left")

    def above(self, cut: float) -> float:
        """The lowest score that is strictly above `cut`, or infinity if there is none."""
        return self._first_score(cut, "right")

    def below(self, cut: float) -> float | None:
        """The highest score that `cut` leaves unflagged, if there is one."""
        found = []
        for each in self.classes:
            if unflagged := each.index(cut):
                found.append(float(each.scores[unflagged - 1]))
        return max(found, default=None)

    def top_unflagged(self, cut: float) -> float:
        """As `below`, but the top of an engine's band, and minus infinity if everything is flagged."""
        score = self.below(cut)
        if score is None:
            return -math.inf
        if self.bands is None:
            return score
        return self.bands.ceiling(score)

    def cut_flagging(self, mass: float, scales: ByClass[float] = UNSCALED) -> float:
        """The highest score which, as a cut, flags at least `mass`, or else the lowest score."""
        return float(self.cuts_flagging(np.array([mass]), scales)[0])

    def cuts_flagging(self, masses: Array, scales: ByClass[float] = UNSCALED) -> Array:
        """`cut_flagging` for many masses, by one binary search of each class for all of them."""
        cuts = np.full(len(masses), self.lowest, self.dtype)
        for each in self.classes:
            size = len(each.scores)
            enough = np.zeros(len(masses), np.int64)  # How many of its scores are known to flag enough.
            for bit in reversed(range(size.bit_length())):
                tried = np.minimum(enough + (1 << bit), size)
                scores = each.scores[tried - 1]
                positives = scales.positive * self.positive.mass_at_least(scores)
                negatives = scales.negative * self.negative.mass_at_least(scores)
                suffices = positives + negatives >= masses
                enough = np.where(suffices, tried, enough)
                cuts = np.where(suffices, np.maximum(cuts, scores), cuts)
        return cuts

    def _first_score(self, cut: float, side: Side) -> float:
        found = []
        for each in self.classes:
            index = each.index(cut, side)
            if index < len(each.scores):
                found.append(float(each.scores[index]))
        return min(found, default=math.inf)
