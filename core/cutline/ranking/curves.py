"""ROC and precision-recall curves: their exact areas, and enough of their points to draw.

`odds_shift` is how many times each negative counts, against once for a positive, at another prevalence.
"""

from typing import NamedTuple

import numpy as np

from cutline.ranking.ranking import ByClass, ClassScores, Ranking
from cutline.ranking.sorting import Array, Numbers, sorted_distinct
from cutline.ranking.steps import Steps, steps_between, sum_over_steps

PARTIAL_FPR = 0.1

# How many of each class's scores a trace passes through.
_TRACED_EVENLY = 600
_TRACED_TOWARDS_THE_TOP = 300
_TRACED_AT_THE_TOP = 150


class Areas(NamedTuple):
    """The two areas that are always shown. Each is None where a class that it needs is missing."""

    roc_auc: float | None
    average_precision: float | None


def precision_at(tp: Array, fp: Array, odds_shift: float = 1) -> Array:
    """Precision along a curve, where it is 1 before anything is flagged."""
    flagged = tp + (fp if odds_shift == 1 else odds_shift * fp)
    precision: Array = tp / flagged
    if not flagged.all():
        precision[flagged == 0] = 1
    return precision


def headline_areas(ranking: Ranking, odds_shift: float) -> Areas:
    """ROC AUC and average precision, in one pass over the scores."""
    positives = ranking.positive.mass
    negatives = ranking.negative.mass
    if not positives:
        return Areas(None, None)

    # Each pair counts twice, so that a tie, which is half a mistake, stays a whole number.
    def misranked_pairs(steps: Steps) -> Numbers:
        return steps.gain * (steps.fp + steps.fp_above)

    def rectangles(steps: Steps) -> Numbers:
        return steps.gain * precision_at(steps.tp, steps.fp, odds_shift)

    misranked, area = sum_over_steps(ranking, misranked_pairs, rectangles)
    average_precision = _within_0_and_1(area / positives)
    if not negatives:
        return Areas(None, average_precision)
    pairs = 2 * positives * negatives
    return Areas(_within_0_and_1((pairs - misranked) / pairs), average_precision)


def trapezoid_pr_area(ranking: Ranking, odds_shift: float) -> float | None:
    """The area under straight lines between the points of the precision-recall curve."""
    if not ranking.positive.mass:
        return None

    def doubled_trapezoids(steps: Steps) -> Numbers:
        return steps.gain * (
            precision_at(steps.tp, steps.fp, odds_shift) + precision_at(steps.tp_above, steps.fp_above, odds_shift)
        )

    (doubled,) = sum_over_steps(ranking, doubled_trapezoids)
    return _within_0_and_1(doubled / 2 / ranking.positive.mass)


def partial_auc(ranking: Ranking) -> float | None:
    """The ROC area up to `PARTIAL_FPR`, standardised as McClish did, so that 0.5 is chance and 1 is perfect."""
    if not ranking.has_both_classes:
        return None
    fp_limit = PARTIAL_FPR * ranking.negative.mass

    def strips(steps: Steps) -> Numbers:
        # Across tied negatives a step is a ramp, which the limit may cut short.
        tied = steps.fp - steps.fp_above
        ramp = np.clip(fp_limit - steps.fp_above, 0, tied)
        width = np.maximum(fp_limit - steps.fp, 0)
        width += np.where(tied > 0, ramp * ramp / (2 * tied), 0)
        return steps.gain * width

    (pairs,) = sum_over_steps(ranking, strips)
    area = pairs / ranking.positive.mass / ranking.negative.mass
    by_chance = PARTIAL_FPR**2 / 2
    return (1 + (area - by_chance) / (PARTIAL_FPR - by_chance)) / 2


def equal_error_rate(ranking: Ranking) -> float | None:
    """The rate at which FPR equals FNR, where straight lines join the points of the ROC curve."""
    if not ranking.has_both_classes:
        return None
    # They are equal where TPR + FPR is 1, and that sum only grows as the cut falls.
    as_rates = ByClass(1 / ranking.positive.mass, 1 / ranking.negative.mass)
    cut = ranking.cut_flagging(1, as_rates)
    tpr, fpr = (side.mass_at_least(cut) / side.mass for side in ranking.classes)
    tpr_above, fpr_above = (side.mass_from(side.index(cut, "right")) / side.mass for side in ranking.classes)
    sums = (tpr_above + fpr_above, tpr + fpr)
    return float(np.interp(1, sums, (fpr_above, fpr)))


def area_bounds(ranking: Ranking, odds_shift: float = 1) -> dict[str, tuple[float, float]]:
    """The least and most that the areas could be, for any order of the rows inside an engine's bands."""
    bands = ranking.bands
    if bands is None or not ranking.has_both_classes:
        return {}
    positives = ranking.positive.mass
    steps = steps_between(ranking, 0, len(ranking.positive.scores))
    band_of_step = bands.lows.searchsorted(sorted_distinct(ranking.positive.scores))
    # A band of one score is a true tie, and so leaves no doubt.
    wide = bands.highs[band_of_step] > bands.lows[band_of_step]
    fewest_fp = np.where(wide, steps.fp_above, steps.fp)
    fewest_tp = np.where(wide, steps.tp_above, steps.tp)

    def summed(values: Array) -> float:
        return float(steps.gain @ values)

    pairs = 2 * positives * ranking.negative.mass
    auc = 1 - summed(steps.fp + steps.fp_above) / pairs
    doubt = summed(steps.fp - fewest_fp) / pairs
    with np.errstate(invalid="ignore"):
        worst = precision_at(fewest_tp, steps.fp, odds_shift)
        best = precision_at(steps.tp, fewest_fp, odds_shift)
    return {
        "roc_auc": (auc - doubt, auc + doubt),
        "average_precision": (summed(worst) / positives, summed(best) / positives),
    }


def trace_cuts(ranking: Ranking) -> Array:
    """Descending cuts that keep a curve's shape: even along each class, and dense at the top, where PR dips."""
    chosen = [_traced_scores(side) for side in ranking.classes if len(side.scores)]
    infinity = np.array([np.inf], ranking.dtype)
    cuts = sorted_distinct(np.concatenate([*chosen, infinity]))
    with np.errstate(over="ignore"):
        # The cut just above a score is the corner before its step.
        corners = np.nextafter(cuts, infinity)
    return sorted_distinct(np.concatenate((cuts, corners)))[::-1]


def _traced_scores(side: ClassScores) -> Array:
    size = len(side.scores)
    ranks = np.geomspace(1, size, min(size, _TRACED_TOWARDS_THE_TOP)).astype(np.int64)
    towards_the_top = side.scores[size - ranks]
    top = side.scores[-_TRACED_AT_THE_TOP:]
    bottom = side.scores[:1]
    evenly = side.quantiles(np.linspace(0, 1, _TRACED_EVENLY))
    return np.concatenate((towards_the_top, top, bottom, evenly))


def _within_0_and_1(area: float) -> float:
    """Sums of weights can round to just outside."""
    return min(1.0, max(0.0, area))
