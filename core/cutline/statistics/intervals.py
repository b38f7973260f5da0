"""95% intervals: Wilson's for shares, DeLong's for ROC AUC, and a bootstrap for average precision."""

import math
from itertools import product

import numpy as np

from cutline.metrics.counts import Counts
from cutline.metrics.deployment import Deployment
from cutline.metrics.metric import Metric
from cutline.metrics.table import METRICS
from cutline.ranking.curves import Steps, precision_at, sum_over_steps
from cutline.ranking.ranking import Ranking
from cutline.ranking.sorting import Array

Interval = tuple[float, float]

Z_95 = 1.959963984540054
_Z_97_5 = 2.241402727604947
RESAMPLES = 1000
_BANDS = 400


def wilson(hits: float, trials: float, z: float = Z_95) -> Interval | None:
    if not trials:
        return None
    centre = (hits + z * z / 2) / (trials + z * z)
    half = z * math.sqrt(hits * (trials - hits) / trials + z * z / 4) / (trials + z * z)
    return (centre - half if hits else 0.0), (centre + half if hits < trials else 1.0)


def share_interval(metric: Metric, counts: Counts, ranking: Ranking, deployment: Deployment) -> Interval | None:
    if metric.kind != "share" or ranking.weighted:
        return None
    if deployment.prevalence is None:
        return wilson(counts.sum(metric.above), counts.sum(metric.below))
    up, down = deployment.scales
    sample = Counts(*(round(cell) for cell in (counts.tp / up, counts.fp / down, counts.fn / up, counts.tn / down)))
    if set(metric.below) in ({"tp", "fn"}, {"fp", "tn"}):
        return wilson(sample.sum(metric.above), sample.sum(metric.below))
    # The share mixes the classes, so take its range over 97.5% intervals for recall and FPR, which hold together.
    recalls, fprs = (
        wilson(sample.sum(rate.above), sample.sum(rate.below), _Z_97_5) for rate in (METRICS["recall"], METRICS["fpr"])
    )
    if recalls is None or fprs is None or not counts.sum(metric.below):
        return None
    p, n = counts.tp + counts.fn, counts.fp + counts.tn
    ends = [metric.values(Counts(r * p, f * n, (1 - r) * p, (1 - f) * n)) for r, f in product(recalls, fprs)]
    return float(np.nanmin(ends)), float(np.nanmax(ends))


def auc_variance(ranking: Ranking, auc: float | None) -> float | None:
    """DeLong's variance, from the counts alone."""
    p, n = ranking.positive.mass, ranking.negative.mass
    if auc is None or ranking.weighted or min(p, n) < 2:
        return None

    def positive_spread(s: Steps) -> Array:
        spread: Array = s.gain * (1 - (s.fp + s.fp_above) / (2 * n) - auc) ** 2
        return spread

    def negative_spread(s: Steps) -> Array:
        # Each step changes the squared deviation of the negatives below it, and of those tied with it.
        before, tied, after = ((tp / p - auc) ** 2 for tp in (s.tp_above, (s.tp + s.tp_above) / 2, s.tp))
        spread: Array = (n - s.fp) * (after - before) + (s.fp - s.fp_above) * (tied - before)
        return spread

    positive, negative = sum_over_steps(ranking, positive_spread, negative_spread)
    negative += n * auc * auc
    return positive / (p - 1) / p + (negative if negative > 1e-14 * n else 0) / (n - 1) / n


def normal_interval(value: float, variance: float, lowest: float = 0) -> Interval:
    half = Z_95 * math.sqrt(variance)
    return max(lowest, value - half), min(1.0, value + half)


def average_precision_interval(ranking: Ranking, average_precision: float | None) -> Interval | None:
    """A seeded percentile bootstrap of the rows, drawn as counts between positives.

    With many positives, neighbours share a band, so the cost stops growing. The resamples then move by the
    difference between the exact and the banded value.
    """
    positive, negative = ranking.classes
    if average_precision is None or ranking.weighted or positive.mass < 2 or not negative.mass:
        return None
    cuts = positive.scores
    if len(cuts) > _BANDS:
        shares = np.concatenate((np.linspace(0, 1, _BANDS * 3 // 4), np.geomspace(1 / positive.mass, 1, _BANDS // 4)))
        cuts = positive.quantiles(shares)
    cuts = np.unique(cuts)[::-1]
    cells = np.concatenate([np.diff(side.mass_at_least(cuts), prepend=0) for side in ranking.classes])

    def area(drawn: Array) -> Array:
        gains, losses = drawn[:, : len(cuts)], drawn[:, len(cuts) : 2 * len(cuts)]
        tp = gains.cumsum(axis=1)
        with np.errstate(invalid="ignore"):
            areas: Array = (gains * precision_at(tp, losses.cumsum(axis=1), 1)).sum(axis=1) / tp[:, -1]
        return areas

    shares = np.append(cells, ranking.mass - cells.sum()) / ranking.mass
    resampled = area(np.random.default_rng(0).multinomial(round(ranking.mass), shares, RESAMPLES))
    resampled = np.sort(resampled[~np.isnan(resampled)]) + average_precision - area(cells[None])[0]
    low, high = np.interp([0.025, 0.975], np.linspace(0, 1, len(resampled)), resampled).clip(0, 1)
    return float(low), float(high)
