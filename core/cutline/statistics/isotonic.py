"""Isotonic regression: the closest fit to the labels that never falls as the score rises.

Its steps are the sides of the ROC curve's convex hull, whose corners all lie at positives' scores. So the negatives
between two positives are only ever counted, and a stretch of positives that cannot reach the hull is skipped.
"""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from cutline.base.threads import in_parallel
from cutline.ranking.ranking import ByClass, Ranking
from cutline.ranking.sorting import Array, sorted_distinct
from cutline.ranking.steps import locate

_CHUNK = 1 << 18  # Positives. It bounds the memory, even where none can be skipped.
_STRIDES = (32, 4, 1)  # Each divides the one before.
_WORTH_ANOTHER_PASS = 1 / 16  # The share of the points that the last pass must have dropped.


@dataclass(frozen=True, eq=False)
class IsotonicFit:
    """Steps of score, from the least to the most positive, each with a higher rate than the last."""

    cuts: Array
    """The lowest score of each step, turned as the ranking's are."""
    positives: Array
    sizes: Array

    @property
    def rates(self) -> Array:
        """The fitted value of each step, which is the share of it that is positive."""
        rates: Array = self.positives / self.sizes
        return rates

    def step_at(self, cut: float) -> int:
        """The index of the last step that starts at or below a cut, or else of the first."""
        reached = int(self.cuts.searchsorted(self.cuts.dtype.type(cut), "right"))
        return max(reached - 1, 0)


def fit_isotonic(ranking: Ranking, scales: ByClass[float]) -> IsotonicFit:
    """The fit, with tied scores pooled. Rescaling a class moves the rates, but not the steps."""
    cuts = _step_cuts(ranking)
    positives = scales.positive * _drops(ranking.positive.mass_at_least(cuts))
    negatives = scales.negative * _drops(ranking.negative.mass_at_least(cuts))
    sizes = positives + negatives
    weighs = sizes > 0  # A tiny weight can be lost in rounding.
    return IsotonicFit(cuts[weighs], positives[weighs], sizes[weighs])


def _drops(flagged: Array) -> Array:
    """The mass from each cut up to the next."""
    drops: Array = flagged - np.append(flagged[1:], 0)
    return drops


class _Points(NamedTuple):
    """Points of the ROC curve, by rising score.

    A positive that follows others of the same score gets a point straight below theirs. That is never a corner
    of the hull, so ties are pooled without being looked for.
    """

    cuts: Array
    tp: Array
    fp: Array

    def take(self, chosen: Array) -> "_Points":
        return _Points(*(values[chosen] for values in self))


def _step_cuts(ranking: Ranking) -> Array:
    positive, negative = ranking.classes
    everything = _Points(
        np.array([ranking.lowest], ranking.dtype), np.array([positive.mass]), np.array([negative.mass])
    )
    nothing = _Points(np.array([np.inf], ranking.dtype), np.zeros(1), np.zeros(1))
    hulls = in_parallel(partial(_hull_of_chunk, ranking), range(0, len(positive.scores), _CHUNK))
    candidates = _Points(*map(np.concatenate, zip(everything, *hulls, nothing, strict=True)))
    return sorted_distinct(_hull(candidates).cuts[:-1])


def _hull_of_chunk(ranking: Ranking, start: int) -> _Points:
    """Looks at a few positives first, and then more closely wherever the curve could pass outside their hull."""
    last = min(start + _CHUNK, len(ranking.positive.scores)) - 1
    stride, *finer_strides = _STRIDES
    indexes = np.append(np.arange(start, last, stride), last)
    for finer in finer_strides:
        points = _points_at(ranking, indexes)
        hull = _hull(points)
        # Between two points, the curve has at most the TP of the first and at least the FP of the second.
        fp_on_hull = np.interp(points.tp, hull.tp[::-1], hull.fp[::-1])
        could_pass = points.fp[1:] < fp_on_hull[:-1]
        within = indexes[:-1][could_pass, np.newaxis] + np.arange(0, stride + 1, finer)
        on_hull = indexes[points.fp <= fp_on_hull]
        indexes = sorted_distinct(np.concatenate((on_hull, within.ravel().clip(max=last))))
        stride = finer
    return _hull(_points_at(ranking, indexes))


def _points_at(ranking: Ranking, indexes: Array) -> _Points:
    cuts = ranking.positive.scores[indexes]
    first_flagged, _ = locate(ranking.negative, cuts)
    return _Points(cuts, ranking.positive.mass_from(indexes), ranking.negative.mass_from(first_flagged))


def _hull(points: _Points) -> _Points:
    """The two ends, and the corners between them. Each pass pools all adjacent violators at once."""
    moves = (np.diff(points.tp) != 0) | (np.diff(points.fp) != 0)
    points = points.take(np.flatnonzero(np.append(True, moves)))
    while (count := len(points.cuts)) > 2:
        with np.errstate(divide="ignore", over="ignore"):
            odds_against = (points.fp[:-1] - points.fp[1:]) / (points.tp[:-1] - points.tp[1:])
        is_corner = np.ones(count, bool)
        is_corner[1:-1] = odds_against[1:] < odds_against[:-1]
        points = points.take(np.flatnonzero(is_corner))
        dropped = count - len(points.cuts)
        if not dropped:
            break
        if dropped < _WORTH_ANOTHER_PASS * count:
            return _hull_in_one_walk(points)
    return points


def _hull_in_one_walk(points: _Points) -> _Points:
    """One heavy step can swallow any number of those before it, and a pass takes only one of them."""
    tp, fp = points.tp.tolist(), points.fp.tolist()

    def odds_against(low: int, high: int) -> float:
        positives = tp[low] - tp[high]
        return (fp[low] - fp[high]) / positives if positives else np.inf

    corners = [0]
    for index in range(1, len(tp)):
        while len(corners) > 1 and odds_against(corners[-1], index) >= odds_against(corners[-2], corners[-1]):
            corners.pop()
        corners.append(index)
    return points.take(np.array(corners))
