"""How the rows came about, which decides how far any figure from them can be trusted.

Each kind says how many independent rows its own are worth. The same interval methods then serve them all.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cutline.ranking.ranking import ByClass, ClassScores, Ranking
from cutline.ranking.sorting import Array, Numbers
from cutline.ranking.steps import mass_below
from cutline.statistics import areas
from cutline.statistics.clusters import Clusters, Widening, effective_number, widening_of
from cutline.statistics.shares import Interval, wilson
from cutline.statistics.tally import UNSEEN, ClusteredTally, Tally, WeightedTally

_EVEN_WITHIN = 1e-9
_MOST_CLUSTERS_DRAWN = 500
"""More are merged at random, which changes no variance."""


class Spread(NamedTuple):
    """How much an estimate would vary."""

    of_rows: float
    """Its variance, were the rows independent."""
    widening: Widening

    @property
    def variance(self) -> float:
        return self.of_rows * self.widening.design_effect


@dataclass(frozen=True, eq=False)
class Uncertainty:
    """Of independent rows, each of which counts once or stands for a known number like it."""

    ranking: Ranking

    obstacle = ""
    """Why nothing can be said, if so."""
    qualifier = ""
    """To follow the name of a test."""

    @property
    def allowance(self) -> str:
        """For a methods section: what was done beyond the usual methods."""
        return ""

    @staticmethod
    def of(ranking: Ranking) -> "Uncertainty":
        if ranking.clusters is None:
            return Weighted(ranking) if ranking.weighted else Uncertainty(ranking)
        if ranking.positive.clusters is None:
            return Unknown(ranking, "the clusters stay in the engine")
        if ranking.clusters == 1:
            return Unknown(ranking, "every row is in one cluster")
        return Clustered(ranking)

    def tally(self, cut: float) -> Tally:
        """The cells at a cut."""
        return Tally(self._cells(cut, ClassScores.mass_from))

    def _cells(self, cut: float, sum_from: Callable[[ClassScores, int], float]) -> Array:
        tp, fp = (sum_from(side, side.index(cut)) for side in self.ranking.classes)
        positives, negatives = (sum_from(side, 0) for side in self.ranking.classes)
        return np.array([tp, fp, positives - tp, negatives - fp], float)

    def spread_of_auc(self, auc: float) -> Spread | None:
        """None with too few rows to tell."""
        variance = areas.delong_variance(self.ranking, auc)
        if variance is None:
            return None
        return Spread(variance, self.widening(lambda: areas.influence_on_auc(self.ranking, auc)))

    def spread_of(self, influence: ByClass[Array]) -> Spread:
        """Of any estimate on which each score has this influence, which averages 0 in each class."""
        of_classes = zip(self.ranking.classes, influence, strict=True)
        variance = sum(areas.unbiased(_summed_squares(side, each), side.effective_rows) for side, each in of_classes)
        return Spread(variance, self.widening(lambda: influence))

    def with_unseen(self, spread: Spread, auc: float) -> Spread:
        """The spread of an AUC, or of its lead over another, allowing for rows of a kind that the sample lacks."""
        return spread

    def auc_interval(self, auc: float, spread: Spread) -> Interval:
        spread = self.with_unseen(spread, auc)
        factor = spread.widening.factor
        rows = ByClass(*(side.effective_rows / factor for side in self.ranking.classes))
        return areas.auc_interval(auc, rows, spread.of_rows * factor)

    def average_precision_interval(self, average_precision: float) -> Interval | None:
        """Wilson's, as if it were a share of the positives."""
        widening = self.widening(lambda: areas.influence_on_average_precision(self.ranking, average_precision))
        positives = self.ranking.positive.effective_rows / widening.factor
        return wilson(average_precision * positives, positives)

    def widening(self, influence: Callable[[], ByClass[Array]]) -> Widening:
        """For an estimate over all thresholds. Each score's `influence` is only worked out if it matters."""
        return Widening()

    def resampled(self, cuts: Array, draws: int, random: "np.random.Generator") -> ByClass[Array]:
        """For each class, a row for each bootstrap resample, with its mass from each descending cut up to the last."""

        def drawn(side: ClassScores) -> Array:
            starts = side.index(cuts)
            masses = np.diff(side.mass_from(starts), prepend=0)
            squares = np.diff(side.squares_from(starts), prepend=0)
            row_weights = np.divide(squares, masses, out=np.ones(len(cuts)), where=(masses > 0) & (squares > 0))
            resamples: Array = random.poisson(masses / row_weights, (draws, len(cuts))) * row_weights
            return resamples

        return ByClass(*map(drawn, self.ranking.classes))


@dataclass(frozen=True, eq=False)
class Weighted(Uncertainty):
    """Of independent rows that have weights, such as the inverse of their chance of being sampled."""

    qualifier = ", weighted"

    @property
    def allowance(self) -> str:
        return (
            "Weights were taken as sampling weights, and each estimate's linearised variance gave an effective sample "
            "size, with Student's t."
        )

    def tally(self, cut: float) -> WeightedTally:
        heaviest = [side.heaviest for side in self.ranking.classes]
        masses = self._cells(cut, ClassScores.mass_from)
        return WeightedTally(masses, self._cells(cut, ClassScores.squares_from), _for_each_cell(heaviest))

    def with_unseen(self, spread: Spread, auc: float) -> Spread:
        """As for a cell, the sample may lack a heavy row, and one that is ranked no better than by chance."""
        unseen = 0.0
        for side in self.ranking.classes:
            excess = (side.heaviest / side.mass) ** 2 - 1 / side.effective_rows**2
            unseen += UNSEEN * max(excess, 0) * (auc - 0.5) ** 2
        return spread._replace(of_rows=spread.of_rows + unseen)

    def average_precision_interval(self, average_precision: float) -> Interval | None:
        """None for uneven weights, with which average precision is itself biased."""
        heaviest = max(side.heaviest for side in self.ranking.classes)
        if_even = heaviest * sum(side.rows for side in self.ranking.classes)
        if not math.isclose(self.ranking.mass, if_even, rel_tol=_EVEN_WITHIN):
            return None
        return super().average_precision_interval(average_precision)

    def widening(self, influence: Callable[[], ByClass[Array]]) -> Widening:
        return Widening(freedom=min(side.effective_rows for side in self.ranking.classes if side.mass))


@dataclass(frozen=True, eq=False)
class Clustered(Weighted):
    """Of rows that come in independent clusters, with or without weights."""

    qualifier = ", clustered"

    @property
    def allowance(self) -> str:
        weights = "Weights were taken as sampling weights. " if self.ranking.weighted else ""
        return (
            f"{weights}Each estimate's influence values were summed by cluster, and their variance gave an effective "
            "sample size, with Student's t."
        )

    @cached_property
    def _clusters(self) -> Clusters:
        positive, negative = (side.clusters for side in self.ranking.classes)
        assert positive is not None and negative is not None
        return Clusters.of(ByClass(positive, negative))

    @cached_property
    def _masses(self) -> ByClass[Array]:
        """Each cluster's mass of each class."""
        masses = (side.masses() for side in self.ranking.classes)
        return ByClass(*map(self._clusters.summed, self._clusters.numbers, masses))

    @cached_property
    def _usual_effects(self) -> ByClass[float]:
        """How alike a cluster's scores are within each class, as the design effect of their ranks."""
        return ByClass(*map(self._effect_on_ranks, self.ranking.classes, self._clusters.numbers, self._masses))

    def _effect_on_ranks(self, side: ClassScores, numbers: Array, masses: Array) -> float:
        if not side.mass:
            return 1.0
        ranks = mass_below(side, side.scores) / side.mass - 0.5
        influence = self._clusters.summed(numbers, side.masses() * ranks)
        clusters = effective_number(masses)
        if_all_alike = max(side.effective_rows / clusters, 1)
        return widening_of(influence, _summed_squares(side, ranks), clusters, if_all_alike).design_effect

    def tally(self, cut: float) -> ClusteredTally:
        flagged = []
        for side, numbers in zip(self.ranking.classes, self._clusters.numbers, strict=True):
            first = side.index(cut)
            flagged.append(self._clusters.summed(numbers[first:], side.masses(first)))
        unflagged = np.maximum(np.subtract(self._masses, flagged), 0)
        rows = super().tally(cut)
        return ClusteredTally(
            masses=rows.masses,
            squares=rows.squares,
            heaviest=rows.heaviest,
            clusters=self._clusters,
            by_cluster=np.vstack((*flagged, *unflagged)),
            usual_effects=_for_each_cell(self._usual_effects),
        )

    def widening(self, influence: Callable[[], ByClass[Array]]) -> Widening:
        classes = self.ranking.classes
        of_scores = influence()
        of_masses = ByClass(*(side.masses() * each for side, each in zip(classes, of_scores, strict=True)))
        return widening_of(
            influence=self._clusters.summed_over_classes(of_masses),
            row_variance=sum(map(_summed_squares, classes, of_scores)),
            clusters=min(effective_number(masses) for masses in self._masses if masses.any()),
            expected=max(self._usual_effects),
        )

    def resampled(self, cuts: Array, draws: int, random: "np.random.Generator") -> ByClass[Array]:
        count = min(len(self._clusters.keys), _MOST_CLUSTERS_DRAWN)
        times_drawn = random.poisson(1, (draws, count)).astype(float)

        def drawn(side: ClassScores, numbers: Array) -> Array:
            sizes = -np.diff(side.index(cuts), prepend=len(side.scores))
            bands = np.arange(len(cuts)).repeat(sizes)[::-1]
            masses = np.broadcast_to(side.masses(), len(bands))
            by_cluster = np.bincount(numbers % count * len(cuts) + bands, masses, count * len(cuts))
            resamples: Array = times_drawn @ by_cluster.reshape(count, len(cuts))
            return resamples

        return ByClass(*map(drawn, self.ranking.classes, self._clusters.numbers))


@dataclass(frozen=True, eq=False)
class Unknown(Uncertainty):
    """Of clustered rows whose clusters cannot be compared. No interval is better than one that is too narrow."""

    obstacle: str


def _for_each_cell(by_class: Sequence[float]) -> Array:
    positive, negative = by_class
    return np.array([positive, negative, positive, negative])


def _summed_squares(side: ClassScores, values: Numbers) -> float:
    return float(np.sum(side.squares() * values * values))
