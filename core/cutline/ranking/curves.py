"""ROC and precision-recall curves: their exact areas, and enough of their points to draw."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from cutline.base.threads import in_parallel
from cutline.ranking.ranking import ClassScores, Ranking
from cutline.ranking.sorting import Array

PARTIAL_FPR = 0.1
_CHUNK = 1 << 15  # Small enough that a chunk's arrays stay in cache.


@dataclass(frozen=True)
class Steps:
    """The counts at each distinct positive score, and just above it. Both areas change only there."""

    tp: Array
    fp: Array
    tp_above: Array
    fp_above: Array

    @property
    def gain(self) -> Array:
        gain: Array = self.tp - self.tp_above
        return gain


def locate(side: ClassScores, values: Array) -> tuple[Array, Array]:
    """Where ascending `values` start and end among a class's scores."""
    start, stop = int(side.index(values[0])), int(side.index(values[-1], "right"))
    window = side.scores[start:stop]
    if not len(window):
        return (np.full(len(values), start),) * 2
    if len(window) < 3 * len(values):
        # A stable sort of two sorted runs is one merge, which beats a search for each value.
        left = np.flatnonzero(np.concatenate((values, window)).argsort(kind="stable") < len(values))
        left -= np.arange(len(values))
    else:
        left = window.searchsorted(values)
    tied = np.flatnonzero(window.take(left, mode="clip") == values)
    left += start
    if not len(tied):
        return left, left
    right = left.copy()
    right[tied] = start + window.searchsorted(values[tied], "right")
    return left, right


def _steps(ranking: Ranking, start: int, stop: int) -> Steps:
    positive, negative = ranking.classes
    values = positive.scores[start:stop]
    changes = values[1:] != values[:-1]
    if changes.all():
        edges = np.arange(start, stop + 1)
    else:
        firsts = np.concatenate(([0], np.flatnonzero(changes) + 1))
        values, edges = values[firsts], np.append(firsts + start, stop)
    tp = positive.mass_from(edges)
    left, right = locate(negative, values)
    fp = negative.mass_from(left)
    return Steps(tp[:-1], fp, tp[1:], fp if right is left else negative.mass_from(right))


def sum_over_steps(ranking: Ranking, *terms: Callable[[Steps], Array]) -> list[float]:
    scores = ranking.positive.scores
    edges = np.unique(np.append(ranking.positive.index(scores[::_CHUNK]), len(scores))).tolist()

    def sums(bounds: tuple[int, int]) -> list[float]:
        steps = _steps(ranking, *bounds)
        with np.errstate(invalid="ignore", divide="ignore"):
            return [float(term(steps).sum()) for term in terms]

    return [math.fsum(column) for column in zip(*in_parallel(sums, pairwise(edges)), strict=True)]


def precision_at(tp: Array, fp: Array, odds_shift: float) -> Array:
    """Precision with each negative counted `odds_shift` times, and 1 before anything is flagged."""
    flagged = tp + (fp if odds_shift == 1 else odds_shift * fp)
    precision: Array = tp / flagged
    if not flagged.all():
        precision[flagged == 0] = 1
    return precision


def headline_areas(ranking: Ranking, odds_shift: float = 1) -> tuple[float | None, float | None]:
    """ROC AUC and average precision."""
    positives, negatives = ranking.positive.mass, ranking.negative.mass
    if not positives:
        return None, None
    outranked, precision = sum_over_steps(
        ranking, lambda s: s.gain * (s.fp + s.fp_above), lambda s: s.gain * precision_at(s.tp, s.fp, odds_shift)
    )
    pairs = 2 * positives * negatives
    return _unit((pairs - outranked) / pairs) if negatives else None, _unit(precision / positives)


def trapezoid_pr_area(ranking: Ranking, odds_shift: float = 1) -> float | None:
    if not ranking.positive.mass:
        return None
    (area,) = sum_over_steps(
        ranking,
        lambda s: s.gain * (precision_at(s.tp, s.fp, odds_shift) + precision_at(s.tp_above, s.fp_above, odds_shift)),
    )
    return _unit(area / 2 / ranking.positive.mass)


def partial_auc(ranking: Ranking) -> float | None:
    """The ROC area up to `PARTIAL_FPR`, standardised as McClish did, so that 0.5 is chance and 1 is perfect."""
    positives, negatives = ranking.positive.mass, ranking.negative.mass
    if not (positives and negatives):
        return None
    limit = PARTIAL_FPR * negatives

    def area(s: Steps) -> Array:
        # Across tied negatives a step is a ramp, which the limit may cut short.
        width = s.fp - s.fp_above
        ramp = np.clip(limit - s.fp_above, 0, width)
        result: Array = s.gain * (np.maximum(limit - s.fp, 0) + np.where(width > 0, ramp * ramp / (2 * width), 0))
        return result

    chance = PARTIAL_FPR**2 / 2
    return (1 + (sum_over_steps(ranking, area)[0] / positives / negatives - chance) / (PARTIAL_FPR - chance)) / 2


def area_bounds(ranking: Ranking, odds_shift: float = 1) -> dict[str, tuple[float, float]]:
    """What the areas could be for any order of the rows inside an engine's bands."""
    positives, negatives = ranking.positive.mass, ranking.negative.mass
    if ranking.bands is None or not (positives and negatives):
        return {}
    s = _steps(ranking, 0, len(ranking.positive.scores))
    bands = ranking.bands.lows.searchsorted(np.unique(ranking.positive.scores))
    wide = ranking.bands.highs[bands] > ranking.bands.lows[bands]
    best_fp, worst_fp = np.where(wide, s.fp_above, s.fp), s.fp
    auc = 1 - float(s.gain @ (s.fp + s.fp_above)) / (2 * positives * negatives)
    doubt = float(s.gain @ (worst_fp - best_fp)) / (2 * positives * negatives)
    with np.errstate(invalid="ignore"):
        lowest = precision_at(np.where(wide, s.tp_above, s.tp), worst_fp, odds_shift)
        highest = precision_at(s.tp, best_fp, odds_shift)
    return {
        "roc_auc": (auc - doubt, auc + doubt),
        "average_precision": (float(s.gain @ lowest) / positives, float(s.gain @ highest) / positives),
    }


def trace_cuts(ranking: Ranking, detail: int = 600) -> Array:
    """Descending cuts that keep a curve's shape: even along each class, and dense at the top, where PR dips."""
    chosen = []
    for side in ranking.classes:
        if size := len(side.scores):
            from_top = np.geomspace(1, size, min(size, detail // 2)).astype(np.int64)
            chosen += [side.scores[size - from_top], side.scores[-detail // 4 :], side.scores[:1]]
            chosen.append(side.quantiles(np.linspace(0, 1, detail)))
    cuts = np.unique(np.concatenate([*chosen, np.array([np.inf], ranking.dtype)]))
    with np.errstate(over="ignore"):
        # The cut just above a score is the corner before its step.
        return np.unique(np.concatenate((cuts, np.nextafter(cuts, ranking.dtype.type(np.inf)))))[::-1]


def _unit(value: float) -> float:
    return min(1.0, max(0.0, value))
