"""From a ranking to counts as they would be in use: at the real base rate, and with a price on each mistake."""

import math
from dataclasses import dataclass

import numpy as np

from cutline.base.errors import CutlineError
from cutline.metrics.counts import Counts
from cutline.ranking.ranking import UNSCALED, ByClass, Ranking
from cutline.ranking.sorting import Array, Numbers


@dataclass(frozen=True)
class Deployment:
    """What the user knows about where the model will run, and the rows do not say."""

    cost_fp: float | None = None
    cost_fn: float | None = None
    """The cost of each mistake, or 1 where the ranking carries each row's own."""
    prevalence: float | None = None
    scales: ByClass[float] = UNSCALED
    """What one positive and one negative count for at that prevalence."""
    of_a_part: bool = False
    """The rows are a slice. They take the scales of the whole, and so have a prevalence of their own."""

    @classmethod
    def of(cls, ranking: Ranking, costs: tuple[float | None, float | None], prevalence: float | None) -> "Deployment":
        """With the costs of a false positive and a false negative, and scales that keep the ranking's total."""
        cost_fp, cost_fn = costs
        if prevalence is None:
            return cls(cost_fp, cost_fn)
        if not ranking.has_both_classes:
            raise CutlineError("--prevalence needs rows of both classes, and there is only one.")
        scales = ByClass(
            positive=prevalence * ranking.mass / ranking.positive.mass,
            negative=(1 - prevalence) * ranking.mass / ranking.negative.mass,
        )
        return cls(cost_fp, cost_fn, prevalence, scales)

    @property
    def odds_shift(self) -> float:
        """How many times a negative counts, against once for a positive."""
        return self.scales.negative / self.scales.positive

    def counts(self, ranking: Ranking, cuts: float | Array) -> Counts:
        """The counts at one cut, or at each of many."""
        first_flagged = ByClass(ranking.positive.index(cuts), ranking.negative.index(cuts))
        return self.counts_from(ranking, first_flagged, _as_probability(ranking, cuts))

    def counts_from(self, ranking: Ranking, first_flagged: ByClass[Numbers], probability: Numbers = math.nan) -> Counts:
        """The counts when each class is flagged from these indexes in its sorted scores."""
        positive, negative = ranking.classes
        scales = self.scales
        tp = positive.mass_from(first_flagged.positive)
        fp = negative.mass_from(first_flagged.negative)
        fp_cost = fn_cost = math.nan
        if self.cost_fp is not None and self.cost_fn is not None:
            false_alarms = negative.cost_from(first_flagged.negative)
            misses = positive.cost_from(0) - positive.cost_from(first_flagged.positive)
            fp_cost = self.cost_fp * scales.negative * false_alarms
            fn_cost = self.cost_fn * scales.positive * misses
        return Counts(
            tp=scales.positive * tp,
            fp=scales.negative * fp,
            fn=scales.positive * (positive.mass - tp),
            tn=scales.negative * (negative.mass - fp),
            fp_cost=fp_cost,
            fn_cost=fn_cost,
            probability=probability,
        )

    def like(self, point: Counts, tp: Numbers, fp: Numbers, fn: Numbers, tn: Numbers) -> Counts:
        """Other masses in the four cells, rescaled as `point` was and to its total. Every mistake costs alike."""
        positive, negative = self.scales
        if self.prevalence is not None and not self.of_a_part:
            positive = point.positives / (tp + fn)
            negative = point.negatives / (fp + tn)
        to_total = point.sum() / (positive * (tp + fn) + negative * (fp + tn))
        positive, negative = positive * to_total, negative * to_total
        fp_cost = fn_cost = math.nan
        if self.cost_fp is not None and self.cost_fn is not None:
            fp_cost = self.cost_fp * negative * fp
            fn_cost = self.cost_fn * positive * fn
        return Counts(positive * tp, negative * fp, positive * fn, negative * tn, fp_cost, fn_cost, point.probability)


def _as_probability(ranking: Ranking, cuts: float | Array) -> Numbers:
    """The cuts that are probabilities with finite odds, and NaN for the rest."""
    if not ranking.probabilities:
        return math.nan
    probabilities = np.where((cuts >= 0) & (cuts < 1), cuts, np.nan)
    return probabilities[()]  # For one cut, a number and not an array of no dimensions.
