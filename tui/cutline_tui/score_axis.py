"""Where a score lies along the threshold strip and the plots against the threshold."""

from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from cutline.base.text import exact
from cutline.evaluation import Evaluation
from cutline.ranking.ranking import Ranking
from cutline.ranking.sorting import Array
from cutline.ranking.thresholds import shortest_decimal
from cutline_tui.charts import Axis


@dataclass(frozen=True, eq=False)
class ScoreAxis:
    knots: Array
    """Ascending scores in the user's units, evenly spaced along the axis."""

    @property
    def even(self) -> bool:
        return len(self.knots) == 2

    def position(self, scores: Any) -> Any:
        return np.interp(scores, self.knots, np.linspace(0, 1, len(self.knots)))

    def score(self, positions: Any) -> Any:
        return np.interp(positions, np.linspace(0, 1, len(self.knots)), self.knots)

    def axis(self, title: str = "") -> Axis:
        ticks = []
        for position in (0, 1, 0.5, 0.25, 0.75):
            low, high = self.score([position - 0.012, position + 0.012]).tolist()
            value = shortest_decimal(float(np.nextafter(low, -np.inf)), high)
            ticks.append((float(self.position(value)), exact(value) if len(exact(value)) < 13 else f"{value:.3g}"))
        return Axis(tuple(ticks), self.position, title)


_AXES: WeakKeyDictionary[Ranking, ScoreAxis] = WeakKeyDictionary()


def score_axis(model: Evaluation) -> ScoreAxis:
    if model.ranking not in _AXES:
        _AXES[model.ranking] = ScoreAxis(_knots(model))
    return _AXES[model.ranking]


def _knots(model: Evaluation) -> Array:
    """Linear, unless the scores are so bunched that most stops would share a few cells."""
    ranking = model.ranking
    ends = [ranking.above(-np.inf), ranking.top_unflagged(np.inf)]
    stops = ranking.sign * np.array([*model.stops, *ends])
    stops = np.unique(stops[np.isfinite(stops)].clip(-1e300, 1e300))
    if not len(stops):
        return np.array([-1.0, 1.0])
    low, high = stops[0], stops[-1]
    if low >= 0 and high <= 1 and (high - low > 0.5 or low == high):
        low, high = 0, 1
    elif low == high:
        low, high = low - max(1, abs(low)), high + max(1, abs(high))
    half = len(stops) // 2
    bunched = len(stops) > 20 and (stops[half:] - stops[: len(stops) - half]).min() < (high - low) / 25
    return stops if bunched else np.array([low, high], np.float64)
