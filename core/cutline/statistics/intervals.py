"""The 95% interval of each metric at one threshold."""

import math
from dataclasses import dataclass, field

import numpy as np

from cutline.metrics.counts import CELLS, NEGATIVES, POSITIVES, Cells, Counts, class_of
from cutline.metrics.deployment import Deployment
from cutline.metrics.metric import Metric
from cutline.ranking.sorting import Array
from cutline.statistics.shares import Interval, Share, koopman, wilson
from cutline.statistics.tally import UNSEEN, Tally, members

DRAWS = 4000
_SEED = 0
_NUDGE = 1e-6
_LIKELIHOOD_RATIOS = ("lr+", "lr-")
_PREDICTIVE_VALUES = {"precision": ("tp", "fp"), "npv": ("tn", "fn")}


@dataclass(frozen=True, eq=False)
class PointIntervals:
    """Intervals around `counts`, as wide as the rows in `tally` leave them.

    The counts are the tally's own, as deployed, or those that are expected of new data at the same threshold.
    """

    counts: Counts
    tally: Tally
    deployment: Deployment
    _drawn: dict[float, Counts] = field(default_factory=dict)
    """By how much they were widened. Without clusters, every metric takes the same draws."""

    def of(self, metric: Metric) -> Interval | None:
        value = float(metric.values(self.counts))
        if math.isnan(value):
            return None
        interval = self._by_formula(metric) or self._by_draws(metric)
        if interval is None:
            return None
        low, high = interval
        return min(low, value), max(high, value)

    def _by_formula(self, metric: Metric) -> Interval | None:
        rescaled = self.deployment.prevalence is not None
        within_a_class = metric.is_share_of(POSITIVES) or metric.is_share_of(NEGATIVES)
        if metric.name in _LIKELIHOOD_RATIOS:
            return self._likelihood_ratio(*metric.above, *metric.below)
        if within_a_class or (metric.kind == "share" and not rescaled):
            return wilson(*self._share(metric.above, metric.below))
        if metric.name == "f1" and not rescaled:
            return _f1_from_overlap(wilson(*self._share(metric.above, metric.below)))
        if metric.name in _PREDICTIVE_VALUES and not self.deployment.of_a_part:
            return self._predictive_value(*_PREDICTIVE_VALUES[metric.name])
        return None

    def _share(self, above: Cells, below: Cells) -> Share:
        trials = self.tally.share(above, below).trials
        rate = self.counts.sum(above) / self.counts.sum(below) if trials else 0
        return Share(float(rate * trials), trials)

    def _likelihood_ratio(self, above: str, below: str) -> Interval | None:
        """Of one cell's share of its class to another's."""
        return koopman(self._share((above,), class_of(above)), self._share((below,), class_of(below)))

    def _predictive_value(self, right: str, wrong: str) -> Interval | None:
        """At a given prevalence, its odds are the prior odds times a likelihood ratio."""
        ratios = self._likelihood_ratio(right, wrong)
        if ratios is None:
            return None
        prior_odds = float(self.counts.sum(class_of(right)) / self.counts.sum(class_of(wrong)))
        low, high = (1 - 1 / (1 + prior_odds * ratio) for ratio in ratios)
        return low, high

    def _by_draws(self, metric: Metric) -> Interval | None:
        """The middle 95% of the metric over Dirichlet draws of the four cells."""
        present = [cells for cells in (POSITIVES, NEGATIVES) if self.counts.sum(cells)]
        factor = self.tally.widening(lambda: self._slopes(metric), present).factor
        if factor not in self._drawn:
            self._drawn[factor] = self._draws(self.tally.row_weights * factor)
        return middle_95(metric.values(self._drawn[factor]))

    def _draws(self, row_weights: Array) -> Counts:
        rows = self._masses / row_weights + UNSEEN
        random = np.random.default_rng(_SEED)
        masses = [weight * random.standard_gamma(size, DRAWS) for size, weight in zip(rows, row_weights, strict=True)]
        return self.deployment.like(self.counts, *masses)

    @property
    def _masses(self) -> Array:
        """The counts before any rescaling."""
        positive, negative = self.deployment.scales
        scales = positive * members(POSITIVES) + negative * members(NEGATIVES)
        masses: Array = np.array([self.counts.sum((cell,)) for cell in CELLS]) / scales
        return masses

    def _slopes(self, metric: Metric) -> Array:
        steps = _NUDGE * np.maximum(self.tally.masses, self.tally.row_weights)
        nudged = self.tally.masses[:, np.newaxis] + np.diag(steps)
        slopes: Array = (self._values(metric, nudged) - self._values(metric, self.tally.masses)) / steps
        return np.nan_to_num(slopes)

    def _values(self, metric: Metric, masses: Array) -> Array:
        with np.errstate(all="ignore"):
            values: Array = metric.values(self.deployment.like(self.counts, *masses))
        return values


def middle_95(draws: Array) -> Interval | None:
    """None if more than a tail's worth of them are undefined."""
    ascending = np.sort(draws)
    tail = len(draws) // 40
    low, high = float(ascending[tail]), float(ascending[-tail - 1])
    return None if math.isnan(high) else (low, high)


def _f1_from_overlap(interval: Interval | None) -> Interval | None:
    """F1 is 2J / (1 + J), where J is the share TP / (TP + FP + FN)."""
    if interval is None:
        return None
    low, high = (2 * overlap / (1 + overlap) for overlap in interval)
    return low, high
