"""Narrow bands of score that an engine can work out for each row with a few comparisons.

Knots at each class's quantiles, closer together in the tails, cut the scores into stretches, and each stretch is
cut evenly. A band's number never falls as the score rises, so bands do not overlap, however rough the quantiles.
"""

import math
from dataclasses import dataclass

import ibis
import numpy as np

from cutline.base.progress import Progress
from cutline.datasets.engine.connection import Connection
from cutline.datasets.engine.expressions import Relation, Value

# Few knots, because Spark does not compile a long expression.
_TAIL = 10.0 ** -np.arange(2, 6)
_SHARES = sorted({*np.linspace(0, 1, 11).tolist(), *_TAIL.tolist(), *(1 - _TAIL).tolist()})
_LARGEST_KNOT = 1e300


@dataclass(frozen=True)
class Banding:
    knots: tuple[float, ...]
    bands_per_knot: int = 1024

    @classmethod
    def at_quantiles(cls, engine: Connection, scored: Relation, progress: Progress) -> "Banding":
        finite = scored.filter(scored.score.abs() < _LARGEST_KNOT)
        by_class = finite.group_by("truth").aggregate(knots=finite.score.approx_quantile(_SHARES))
        knots = {knot for of_class in engine.fetch(by_class, progress)["knots"].to_list() for knot in of_class}
        return cls(tuple(sorted(knots)) or (0.0,))

    def band_of(self, score: Value) -> Value:
        """The number of the band that holds each score. Each infinity has a band to itself."""
        knots = self.knots
        top = len(knots) * self.bands_per_knot
        inside = self._between(score, 0, len(knots) - 1) if len(knots) > 1 else 0
        return ibis.cases(
            (score.isnull(), ibis.null("int64")),
            (score == -math.inf, -2),
            (score < knots[0], -1),
            (score == math.inf, top + 1),
            (score >= knots[-1], top),
            else_=inside,
        )

    def _between(self, score: Value, first: int, last: int) -> Value:
        """A binary search, written out, over the stretches from knot `first` up to knot `last`."""
        if last - first > 1:
            middle = (first + last) // 2
            below = self._between(score, first, middle)
            above = self._between(score, middle, last)
            return (score < self.knots[middle]).ifelse(below, above)
        scale = (self.bands_per_knot - 1) / (self.knots[last] - self.knots[first])
        if not math.isfinite(scale):
            scale = 0.0
        within_stretch = ((score - self.knots[first]) * scale).floor()
        return within_stretch + first * self.bands_per_knot
