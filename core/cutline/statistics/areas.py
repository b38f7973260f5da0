"""How much ROC AUC and average precision would vary in other rows, and their intervals.

A row's *placement* is the share of the other class that it is ranked correctly against. The placements of either
class average to the AUC. A row's *influence* is how much one unit of its mass moves an estimate.
"""

import math

import numpy as np

from cutline.ranking.ranking import ByClass, Ranking
from cutline.ranking.sorting import Array, Numbers
from cutline.ranking.steps import Steps, for_each_value, mass_below, sum_over_steps
from cutline.statistics.distributions import Z_95, t_for
from cutline.statistics.shares import Interval, last_true

ROWS_FOR_A_VARIANCE = 2
_ROUNDING_PER_ROW = 1e-14


def delong_variance(ranking: Ranking, auc: float) -> float | None:
    """The variance of the AUC of independent rows: the sum of the variances of each class's mean placement."""
    positive, negative = ranking.classes
    if min(positive.rows, negative.rows) < ROWS_FOR_A_VARIANCE:
        return None

    def positive_squares(steps: Steps) -> Numbers:
        squared_weights = -np.diff(positive.squares_from(steps.positive_edges))
        return squared_weights * (1 - (steps.fp + steps.fp_above) / (2 * negative.mass) - auc) ** 2

    def negative_squares(steps: Steps) -> Numbers:
        # Each step changes the squared deviation of the negatives below it, and of those tied with it.
        before = (steps.tp_above / positive.mass - auc) ** 2
        tied = ((steps.tp + steps.tp_above) / 2 / positive.mass - auc) ** 2
        after = (steps.tp / positive.mass - auc) ** 2
        at_least = negative.squares_from(steps.negatives_from)
        above = negative.squares_from(steps.negatives_above)
        return (all_negatives - at_least) * (after - before) + (at_least - above) * (tied - before)

    all_negatives = float(negative.squares_from(0))
    positive_sum, negative_sum = sum_over_steps(ranking, positive_squares, negative_squares)
    negative_sum += all_negatives * auc * auc  # Before the first step, every negative's placement is 0.
    if negative_sum <= _ROUNDING_PER_ROW * all_negatives:
        negative_sum = 0
    sums = (positive_sum, negative_sum)
    return sum(
        unbiased(total / side.mass**2, side.effective_rows) for total, side in zip(sums, ranking.classes, strict=True)
    )


def unbiased(variance: float, rows: float) -> float:
    """A variance that was taken around the rows' own mean, corrected for that (Bessel)."""
    return variance * max(rows, ROWS_FOR_A_VARIANCE) / max(rows - 1, 1)


def normal_interval(value: float, variance: float, lowest: float = 0, freedom: float = math.inf) -> Interval:
    """The interval of a normal estimate, kept between `lowest` and 1."""
    half = t_for(Z_95, freedom) * math.sqrt(variance)
    return max(lowest, value - half), min(1.0, value + half)


def auc_interval(auc: float, rows: ByClass[float], variance: float) -> Interval:
    """Every true AUC under which this one is likely, going by the variance that it would then have.

    That is Newcombe's (2006), scaled up if the rows' own `variance` is larger than his formula expects.
    """
    pairs = rows.positive * rows.negative
    others = max((rows.positive + rows.negative) / 2 - 1, 0)

    def expected(area: float) -> float:
        shared = (1 - area) / (2 - area) + area / (1 + area)
        return area * (1 - area) * (1 + others * shared) / pairs

    excess = max(1, variance / expected(auc)) if expected(auc) else 1

    def is_likely(area: float) -> bool:
        return (area - auc) ** 2 <= Z_95**2 * excess * expected(area)

    return last_true(is_likely, auc, 0), last_true(is_likely, auc, 1)


def placements(ranking: Ranking) -> ByClass[Array]:
    """Each score's placement."""
    positive, negative = ranking.classes
    return ByClass(
        mass_below(negative, positive.scores) / negative.mass,
        1 - mass_below(positive, negative.scores) / positive.mass,
    )


def influence_on_auc(ranking: Ranking, auc: float) -> ByClass[Array]:
    """For each score."""
    return ByClass(*((each - auc) / side.mass for each, side in zip(placements(ranking), ranking.classes, strict=True)))


def influence_on_average_precision(ranking: Ranking, average_precision: float) -> ByClass[Array]:
    """For each score. A row changes the precision at every positive that scores no higher."""
    positive, negative = ranking.classes
    tp = positive.mass_at_least(positive.scores)
    fp = negative.mass_at_least(positive.scores)
    change = positive.masses() / (tp + fp) ** 2

    def summed_up_to(scores: Array, terms: Array) -> Numbers:
        running = np.append(0, terms.cumsum())
        return for_each_value(positive, scores, lambda _, above: running.take(above))

    raises = tp / (tp + fp) - average_precision + summed_up_to(positive.scores, change * fp)
    lowers = summed_up_to(negative.scores, change * tp)
    return ByClass(raises / positive.mass, -lowers / positive.mass)
