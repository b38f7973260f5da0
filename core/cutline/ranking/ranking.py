"""Each class's scores, sorted once, so that the counts at any threshold are two binary searches.

Scores are stored so that higher always means more positive: negated, which is exact, when lower is positive.
A *cut* is a threshold in that orientation and in the scores' own type.
A *mass* is a number of rows or, where rows have weights, the sum of their weights.
"""

import math
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Generic, Literal, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from cutline.base.threads import in_parallel
from cutline.ranking.draining import sorted_by_first, tail_sums
from cutline.ranking.sorting import Array, Numbers, sort_in_place
from cutline.ranking.squares import TailSquares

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
    tail_squares: Array | None = None
    """The same sum of squared weights, where a score stands for several rows, so that `tail` does not show them."""
    clusters: Array | None = None
    """For each score, a key that the rows of one cluster share."""
    heaviest: float = 1.0
    """The largest weight of one row."""
    weighted: bool = False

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

    def squares_from(self, index: int | Array) -> Numbers:
        """The sum of the squared weights of `scores[index:]`, which says how much its mass would vary."""
        if not self.weighted:
            return self.mass_from(index)
        return self._squares[index]

    @cached_property
    def _squares(self) -> Array | TailSquares:
        assert self.tail is not None
        return TailSquares(self.tail) if self.tail_squares is None else self.tail_squares

    def masses(self, start: int = 0, stop: int | None = None) -> Numbers:
        """The mass of each of `scores[start:stop]`, or just 1 if each is one row."""
        return _terms_of(self.tail, start, stop)

    def squares(self) -> Numbers:
        """As `masses`, for the squared weights."""
        if self.tail_squares is not None:
            return _terms_of(self.tail_squares, 0, None)
        return self.masses() ** 2 if self.weighted else self.masses()

    @property
    def effective_rows(self) -> float:
        """How many rows of equal weight would say as much (Kish)."""
        squares = float(self.squares_from(0))
        return self.mass * (self.mass / squares) if squares else 0.0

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


def _terms_of(tail: Array | None, start: int, stop: int | None) -> Numbers:
    if tail is None:
        return 1.0
    return tail[:-1][start:stop] - tail[1:][start:stop]


class UnsortedClass(NamedTuple):
    """One class's rows, as they were read."""

    scores: Array
    weights: Array | None = None
    costs: Array | None = None
    counts: Array | None = None
    """How many rows each one stands for."""
    clusters: Array | None = None

    @property
    def only_scores(self) -> bool:
        """Nothing has to follow the scores as they are sorted, so a plain sort will do."""
        return all(column is None for column in self[1:])

    @property
    def rows(self) -> int:
        return len(self.scores) if self.counts is None else int(self.counts.sum())


def product_of(*factors: Array | None) -> Array | None:
    """The product of those that are there, if any is."""
    present = [factor for factor in factors if factor is not None]
    return reduce(np.multiply, present) if present else None


def rank_classes(*classes: UnsortedClass) -> list[ClassScores]:
    """Sort each class. The scores are sorted where they lie, so the caller gives them up."""
    sort_in_place(*(each.scores for each in classes if each.only_scores))
    rows = sum(len(each.scores) for each in classes)
    summed = in_parallel(_rank_with_sums, [each for each in classes if not each.only_scores], rows)
    ranked = []
    for each in classes:
        if each.only_scores:
            ranked.append(ClassScores(each.scores, rows=len(each.scores)))
        else:
            ranked.append(next(summed))
    return ranked


def _rank_with_sums(unsorted: UnsortedClass) -> ClassScores:
    rows = unsorted.rows
    present = {name: each for name, each in _without_weightless(unsorted)._asdict().items() if each is not None}
    in_order = dict(zip(present, sorted_by_first(list(present.values())), strict=True))
    return with_sums(UnsortedClass(**in_order), rows)


def with_sums(columns: UnsortedClass, rows: int) -> ClassScores:
    """From columns that are in order of score, and that the caller gives up."""
    scores, weights, costs, counts, clusters = columns
    masses = product_of(weights, counts)
    heaviest = 1.0 if weights is None or not len(weights) else float(weights.max())
    tail_cost = None if costs is None else tail_sums(costs if masses is None else costs * masses)
    tail_squares = None if weights is None or counts is None else tail_sums(weights * weights * counts)
    tail = None if masses is None else tail_sums(masses)
    return ClassScores(scores, rows, tail, tail_cost, tail_squares, clusters, heaviest, weighted=weights is not None)


def _without_weightless(unsorted: UnsortedClass) -> UnsortedClass:
    """A weightless row would be a threshold that changes nothing."""
    if unsorted.weights is None or unsorted.weights.all():
        return unsorted
    kept = unsorted.weights > 0
    scores, *others = unsorted
    return UnsortedClass(scores[kept], *(None if column is None else column[kept] for column in others))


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
    bands: Bands | None = None
    clusters: int | None = None
    """How many clusters the rows fall into, if they are not independent."""
    unlabelled: ClassScores | None = None
    """The scores of rows that have no label, without weights. Nothing else here takes any account of them."""

    @property
    def weighted(self) -> bool:
        """Masses are sums of weights, and not numbers of rows."""
        return self.positive.weighted

    @property
    def has_row_costs(self) -> bool:
        return any(side.tail_cost is not None for side in self.classes)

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
