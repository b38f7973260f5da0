"""95% intervals: Wilson's for shares, DeLong's for ROC AUC, and a bootstrap for average precision."""

import math
from itertools import product

import numpy as np

from cutline.metrics.counts import NEGATIVES, POSITIVES, Counts
from cutline.metrics.deployment import Deployment
from cutline.metrics.metric import Metric
from cutline.ranking.curves import precision_at
from cutline.ranking.ranking import ClassScores, Ranking
from cutline.ranking.sorting import Array, Numbers, sorted_distinct
from cutline.ranking.steps import Steps, sum_over_steps

Interval = tuple[float, float]
"""The low end, then the high end."""

Z_95 = 1.959963984540054
_Z_97_5 = 2.241402727604947
_ENDS_OF_95 = (0.025, 0.975)

ROWS_FOR_A_VARIANCE = 2
_ROUNDING_PER_ROW = 1e-14

RESAMPLES = 1000
_SEED = 0
_EVEN_TIERS = 300
_TIERS_TOWARDS_THE_TOP = 100


def wilson(hits: float, trials: float, z: float = Z_95) -> Interval | None:
    """Wilson's score interval for `hits` out of `trials`, or None if there were no trials."""
    if not trials:
        return None
    padded = trials + z * z
    centre = (hits + z * z / 2) / padded
    half = z * math.sqrt(hits * (trials - hits) / trials + z * z / 4) / padded
    # At the extremes the formula is exactly 0 or 1, but for rounding.
    low = centre - half if hits else 0.0
    high = centre + half if hits < trials else 1.0
    return low, high


def share_interval(metric: Metric, counts: Counts, ranking: Ranking, deployment: Deployment) -> Interval | None:
    """The interval of a share at one point. Other metrics, and weighted rows, have none."""
    if metric.kind != "share" or ranking.weighted:
        return None
    if deployment.prevalence is None:
        return wilson(counts.sum(metric.above), counts.sum(metric.below))
    rows = deployment.rows_behind(counts)
    if metric.is_share_of(POSITIVES) or metric.is_share_of(NEGATIVES):
        return wilson(rows.sum(metric.above), rows.sum(metric.below))
    return _mixed_share_interval(metric, counts, rows)


def _mixed_share_interval(metric: Metric, counts: Counts, rows: Counts) -> Interval | None:
    """The range of a share of both classes over 97.5% intervals for recall and FPR, which hold together."""
    recalls = wilson(rows.tp, rows.positives, _Z_97_5)
    fprs = wilson(rows.fp, rows.negatives, _Z_97_5)
    if recalls is None or fprs is None or not counts.sum(metric.below):
        return None
    values = []
    for recall, fpr in product(recalls, fprs):
        corner = Counts(
            tp=recall * counts.positives,
            fp=fpr * counts.negatives,
            fn=(1 - recall) * counts.positives,
            tn=(1 - fpr) * counts.negatives,
        )
        values.append(metric.values(corner))
    return float(np.nanmin(values)), float(np.nanmax(values))


def auc_variance(ranking: Ranking, auc: float | None) -> float | None:
    """DeLong's variance, from the counts alone.

    A row's *placement* is the share of the other class that it is ranked correctly against. The placements of
    either class average to the AUC, and the variance is the sum of the variances of those two averages.
    """
    positives = ranking.positive.mass
    negatives = ranking.negative.mass
    if auc is None or ranking.weighted or min(positives, negatives) < ROWS_FOR_A_VARIANCE:
        return None

    def positive_squares(steps: Steps) -> Numbers:
        return steps.gain * (1 - (steps.fp + steps.fp_above) / (2 * negatives) - auc) ** 2

    def negative_squares(steps: Steps) -> Numbers:
        # Each step changes the squared deviation of the negatives below it, and of those tied with it.
        before = (steps.tp_above / positives - auc) ** 2
        tied = ((steps.tp + steps.tp_above) / 2 / positives - auc) ** 2
        after = (steps.tp / positives - auc) ** 2
        return (negatives - steps.fp) * (after - before) + (steps.fp - steps.fp_above) * (tied - before)

    positive_sum, negative_sum = sum_over_steps(ranking, positive_squares, negative_squares)
    negative_sum += negatives * auc * auc  # Before the first step, every negative's placement is 0.
    if negative_sum <= _ROUNDING_PER_ROW * negatives:
        negative_sum = 0
    return positive_sum / (positives - 1) / positives + negative_sum / (negatives - 1) / negatives


def normal_interval(value: float, variance: float, lowest: float = 0) -> Interval:
    """The interval of a normal estimate, kept between `lowest` and 1."""
    half = Z_95 * math.sqrt(variance)
    return max(lowest, value - half), min(1.0, value + half)


def average_precision_interval(ranking: Ranking, average_precision: float | None) -> Interval | None:
    """A seeded percentile bootstrap of the rows, drawn as counts in the *tiers* between positive scores.

    With many positives, neighbours share a tier, so the cost stops growing. The resamples then move by the
    difference between the exact value and that of the tiers.
    """
    if average_precision is None or ranking.weighted:
        return None
    if ranking.positive.mass < ROWS_FOR_A_VARIANCE or not ranking.negative.mass:
        return None
    cuts = _tier_cuts(ranking.positive)
    by_class = [np.diff(side.mass_at_least(cuts), prepend=0) for side in ranking.classes]
    observed = np.concatenate(by_class)
    below_every_tier = ranking.mass - observed.sum()
    shares = np.append(observed, below_every_tier) / ranking.mass
    drawn = np.random.default_rng(_SEED).multinomial(round(ranking.mass), shares, RESAMPLES)

    resampled = _tiered_average_precision(drawn[:, :-1])
    resampled = np.sort(resampled[~np.isnan(resampled)])  # A resample with no positive has no value.
    (tiered,) = _tiered_average_precision(observed[np.newaxis])
    resampled = resampled + average_precision - tiered
    quantiles = np.linspace(0, 1, len(resampled))
    low, high = np.interp(_ENDS_OF_95, quantiles, resampled).clip(0, 1)
    return float(low), float(high)


def _tier_cuts(positive: ClassScores) -> Array:
    """The lowest score of each tier, descending."""
    cuts = positive.scores
    if len(cuts) > _EVEN_TIERS + _TIERS_TOWARDS_THE_TOP:
        evenly = np.linspace(0, 1, _EVEN_TIERS)
        towards_the_top = np.geomspace(1 / positive.mass, 1, _TIERS_TOWARDS_THE_TOP)
        cuts = positive.quantiles(np.concatenate((evenly, towards_the_top)))
    return sorted_distinct(cuts)[::-1]


def _tiered_average_precision(tiers: Array) -> Array:
    """For each row of `tiers`, which holds the positives in each tier and then the negatives."""
    positives, negatives = np.hsplit(tiers, 2)
    tp = positives.cumsum(axis=1)
    with np.errstate(invalid="ignore"):
        areas: Array = (positives * precision_at(tp, negatives.cumsum(axis=1))).sum(axis=1)
        areas /= tp[:, -1]
    return areas
