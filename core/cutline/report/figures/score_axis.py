"""The axis along which scores and thresholds are shown."""

import numpy as np

from cutline.evaluation import Evaluation
from cutline.ranking.sorting import Array, sorted_distinct
from cutline.report.figure import Axis, Scale

_LARGEST = 1e300  # So that the axis's length is finite.
_MOST_OF_THE_UNIT = 0.5
_FEWEST_STOPS_TO_RANK = 21
_BUNCHED_WITHIN_ONE_PART_IN = 25


def score_axis(model: Evaluation, title: str = "") -> Axis:
    """Evenly spaced, unless the scores are so bunched that most stops would be too close to tell apart."""
    scores = _finite_stops(model)
    low, high = _ends(scores)
    knots = scores.tolist() if _bunched(scores, high - low) else [low, high]
    return Axis(title, Scale.SCORE, knots[0], knots[-1], tuple(knots))


def spaced_by_rank(axis: Axis) -> bool:
    """Whether an axis of scores is uneven, which a reader must be told."""
    return len(axis.knots) > 2


def _finite_stops(model: Evaluation) -> Array:
    """The stops and the two extreme scores, ascending in the user's units."""
    ranking = model.ranking
    extremes = [ranking.above(-np.inf), ranking.top_unflagged(np.inf)]
    scores = ranking.sign * np.array([*model.stops, *extremes])
    return sorted_distinct(scores[np.isfinite(scores)].clip(-_LARGEST, _LARGEST))


def _ends(scores: Array) -> tuple[float, float]:
    if not len(scores):
        return -1.0, 1.0
    low, high = float(scores[0]), float(scores[-1])
    constant = low == high
    if low >= 0 and high <= 1 and (constant or high - low > _MOST_OF_THE_UNIT):
        return 0.0, 1.0
    if constant:
        margin = max(1, abs(low))
        return low - margin, high + margin
    return low, high


def _bunched(scores: Array, length: float) -> bool:
    """Whether some half of the scores lies within a sliver of the axis."""
    if len(scores) < _FEWEST_STOPS_TO_RANK:
        return False
    half = len(scores) // 2
    lengths_of_halves = scores[half:] - scores[:-half]
    return bool(lengths_of_halves.min() < length / _BUNCHED_WITHIN_ONE_PART_IN)
