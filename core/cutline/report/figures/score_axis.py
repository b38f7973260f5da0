"""The axis along which scores and thresholds are shown."""

import math
from collections.abc import Iterable

import numpy as np

from cutline.base.text import exact
from cutline.evaluation import Evaluation
from cutline.ranking.sorting import Array, sorted_distinct
from cutline.ranking.thresholds import shortest_decimal
from cutline.report.figure import Axis, Scale

_LARGEST = 1e300  # So that the axis's length is finite.
_MOST_OF_THE_UNIT = 0.5
_FEWEST_STOPS_TO_RANK = 21
_BUNCHED_WITHIN_ONE_PART_IN = 25
_TICK_LEEWAY = 0.012  # How far along the axis a tick may move to land on a short number.
_LONGEST_EXACT_LABEL = 12


def score_axis(model: Evaluation, title: str = "") -> Axis:
    """Evenly spaced, unless the scores are so bunched that most stops would be too close to tell apart."""
    scores = _finite_stops(model)
    low, high = _ends(scores)
    knots = scores.tolist() if _bunched(scores, high - low) else [low, high]
    return Axis(title, Scale.SCORE, knots[0], knots[-1], tuple(knots))


def spaced_by_rank(axis: Axis) -> bool:
    """Whether an axis of scores is uneven, which a reader must be told."""
    return len(axis.knots) > 2


def score_at(axis: Axis, positions: Array | float) -> Array:
    """The scores at these positions, where the axis runs from 0 to 1."""
    knot_positions = np.linspace(0, 1, len(axis.knots))
    return np.asarray(np.interp(positions, knot_positions, axis.knots))


def position_of(axis: Axis, scores: Array | float) -> Array:
    """The reverse of `score_at`."""
    knots = np.asarray(axis.knots)
    gaps = np.diff(knots)
    # np.interp divides by each gap first, which overflows where scores are 1e-320 apart.
    within: Array = np.clip(scores, knots[0], knots[-1], dtype=np.float64)
    gap = np.searchsorted(knots[1:-1], within)
    share: Array = (within - knots[gap]) / gaps[gap]
    return (share + gap) / len(gaps)


def score_ticks(axis: Axis, positions: Iterable[float]) -> list[tuple[float, str]]:
    """The position and the label of a short number near each of these positions."""
    ticks = []
    for position in positions:
        low = float(score_at(axis, position - _TICK_LEEWAY))
        high = float(score_at(axis, position + _TICK_LEEWAY))
        score = shortest_decimal(math.nextafter(low, -math.inf), high)
        label = exact(score)
        if len(label) > _LONGEST_EXACT_LABEL:
            label = f"{score:.3g}"
        ticks.append((float(position_of(axis, score)), label))
    return ticks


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
