"""What to expect on new rows from a threshold that a goal chose on these ones.

The chosen threshold is partly the luckiest. Harrell's bootstrap measures that luck: it chooses again in each
resample, and sees how much worse that choice does on the original rows.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from cutline.base.text import exact
from cutline.decision.conditions import Condition
from cutline.decision.goals import Goal
from cutline.decision.search import judged, rounding_tolerance
from cutline.metrics.counts import Counts
from cutline.metrics.deployment import Deployment
from cutline.metrics.point import Point
from cutline.ranking.ranking import ByClass, ClassScores, Ranking
from cutline.ranking.sorting import Array, Numbers, sorted_distinct
from cutline.statistics.shares import Interval
from cutline.statistics.tally import Tally
from cutline.statistics.uncertainty import Uncertainty

RESAMPLES = 400
LUCK_UNSEEN = 1.4
"""In simulation the bootstrap finds about 70% of a threshold's luck, whatever the goal and the number of rows."""
_SEED = 0
_CUTS_EACH_WAY = 125
"""For each class, above the chosen cut and below it."""


@dataclass(frozen=True)
class OnNewData:
    """What to expect when a goal's threshold is used on new rows from the same source."""

    metrics: dict[str, float | None]
    """Every metric, without the luck of having been chosen. Amounts are for as many rows as were read."""
    intervals: dict[str, Interval | None]
    """The 95% interval of each."""
    threshold_interval: Interval
    """Where the goal would put the threshold in 95% of samples like this one."""

    @property
    def range_in_words(self) -> str:
        low, high = map(exact, self.threshold_interval)
        if low == high:
            return f"similar data would give {low} too"
        return f"similar data would give {low} to {high}"


@dataclass(frozen=True)
class Luck:
    counts: Counts
    """The chosen point's, less its luck."""
    cuts: Interval
    """The middle 95% of the cuts that the resamples chose."""


def without_luck(uncertainty: Uncertainty, deployment: Deployment, goal: Goal, chosen: Point) -> Luck:
    """For the point that a goal chose, or came nearest to."""
    ranking = uncertainty.ranking
    cut = ranking.cut(chosen.threshold)
    if goal.confidence is not None:
        goal = _with_margins(goal, uncertainty.tally(cut), chosen.counts)
    cuts = _cuts_around(ranking, cut)
    original = deployment.counts(ranking, cuts)
    resamples = _resamples(uncertainty, cuts, original)
    picks = _middle_of(judged(goal, resamples, rounding_tolerance(ranking, deployment)).is_best)

    def corrected(name: str) -> float:
        in_original = np.broadcast_to(getattr(original, name), len(cuts))
        in_resamples = getattr(resamples, name)[np.arange(len(picks)), picks]
        luck = LUCK_UNSEEN * np.mean(in_resamples - in_original[picks])
        return float(np.clip(getattr(chosen.counts, name) - luck, 0, in_original.max()))

    counts = replace(
        chosen.counts, **{name: corrected(name) for name in ("tp", "fp", "fn", "tn", "fp_cost", "fn_cost")}
    )
    ascending = np.sort(cuts[picks])
    tail = len(picks) // 40
    return Luck(counts, (float(ascending[tail]), float(ascending[-tail - 1])))


def _with_margins(goal: Goal, tally: Tally, chosen: Counts) -> Goal:
    """Confidence as a margin on each condition, since exact tests in every resample would take seconds."""
    from statistics import NormalDist

    assert goal.confidence is not None
    z = NormalDist().inv_cdf(1 - (1 - goal.confidence) / len(goal.conditions))

    def with_margin(condition: Condition) -> Condition:
        metric, limit = condition.metric, condition.limit
        trials = max(tally.share(metric.above, metric.below).trials, 1)
        margin = z * math.sqrt(max(limit.bound * (1 - limit.bound), 0) / trials)
        # The chosen point passed, so the margin was no more than it has.
        margin = min(margin + 0.5 / trials, np.nan_to_num(abs(metric.values(chosen) - limit.bound)))
        return replace(condition, limit=replace(limit, bound=limit.bound + (margin if limit.is_floor else -margin)))

    return replace(goal, conditions=tuple(map(with_margin, goal.conditions)), confidence=None)


def _cuts_around(ranking: Ranking, cut: float) -> Array:
    """Descending, from flagging nothing to flagging all: every score near the cut, and ever fewer further off."""
    ends = np.array([np.inf, ranking.at_or_above(cut), ranking.lowest], ranking.dtype)
    around = [_scores_around(side, cut) for side in ranking.classes]
    return sorted_distinct(np.concatenate([*around, ends]))[::-1]


def _scores_around(side: ClassScores, cut: float) -> Array:
    """Going by rows and not by stored scores, so that counted rows give the same ones as repeated rows."""
    if side.rows <= 2 * _CUTS_EACH_WAY or not side.mass:
        return side.scores
    distances = np.geomspace(1, side.rows, _CUTS_EACH_WAY).round() * (side.mass / side.rows)
    flagged = side.mass_at_least(cut) + np.concatenate((distances, [0], -distances))
    around: Array = side.scores.take(side.first_within(flagged.clip(min=0)) - 1, mode="clip")
    return around


def _resamples(uncertainty: Uncertainty, cuts: Array, original: Counts) -> Counts:
    """A row of counts at the cuts for each resample. Each class is rescaled to its original total."""
    drawn = uncertainty.resampled(cuts, RESAMPLES, np.random.default_rng(_SEED))
    has_every_class = np.ones(RESAMPLES, bool)
    for masses, side in zip(drawn, uncertainty.ranking.classes, strict=True):
        has_every_class &= masses.any(axis=1) | (not side.mass)
    factors = ByClass(*map(_factors, (masses[has_every_class] for masses in drawn), (original.tp, original.fp)))

    def flagged(factor: Array, totals: Numbers) -> Array:
        steps = np.diff(np.broadcast_to(totals, len(cuts)), prepend=0)
        return np.cumsum(factor * steps, axis=1)

    tp, fp = flagged(factors.positive, original.tp), flagged(factors.negative, original.fp)
    saved = flagged(factors.positive, np.max(original.fn_cost) - original.fn_cost)
    return Counts(
        tp=tp,
        fp=fp,
        fn=tp[:, -1:] - tp,
        tn=fp[:, -1:] - fp,
        fp_cost=flagged(factors.negative, original.fp_cost),
        fn_cost=saved[:, -1:] - saved,
    )


def _factors(drawn: Array, flagged: Array) -> Array:
    """How many times each band of a class counts in each resample."""
    original = np.diff(flagged, prepend=0)
    rescaled = drawn * flagged[-1]
    if_unchanged = drawn.sum(axis=1, keepdims=True) * original
    factors: Array = np.divide(rescaled, if_unchanged, out=np.zeros(drawn.shape), where=if_unchanged > 0)
    return factors


def _middle_of(is_best: Array) -> Array:
    """In each row. A threshold is put midway between two scores, so half the rows that a resample lacks pass it."""
    first = is_best.argmax(axis=1)
    others = is_best.sum(axis=1) - 1
    rounds_up = np.arange(len(first)) % 2
    middle: Array = first + (others + rounds_up) // 2
    return middle
