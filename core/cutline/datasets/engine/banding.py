"""Narrow bands of score that an engine can work out for each row with a few comparisons.

Knots at each class's quantiles, closer together in the tails, cut the scores into stretches, and each stretch is
cut evenly. A band's number never falls as the score rises, so bands do not overlap, however rough the quantiles.
"""

import math
from typing import Any

import numpy as np

from cutline.datasets.engine.connection import Connection

# Few knots, because Spark does not compile a long expression.
_TAIL = 10.0 ** -np.arange(2, 6)
_SHARES = sorted({*np.linspace(0, 1, 11).tolist(), *_TAIL.tolist(), *(1 - _TAIL).tolist()})


def knots_query(engine: Connection, scored: Any) -> list[float]:
    finite = scored.filter(scored.truth.notnull(), scored.score.abs() < 1e300)
    found = engine.fetch(finite.group_by("truth").aggregate(knots=finite.score.approx_quantile(_SHARES)))
    return sorted({knot for knots in found["knots"].to_list() for knot in knots}) or [0.0]


def band_of(ibis: Any, score: Any, knots: list[float], per_knot: int) -> Any:
    def between(first: int, last: int) -> Any:
        """A binary search, written out, over the stretches from knot `first` up to knot `last`."""
        if last - first > 1:
            middle = (first + last) // 2
            return (score < knots[middle]).ifelse(between(first, middle), between(middle, last))
        scale = (per_knot - 1) / (knots[last] - knots[first])
        within = ((score - knots[first]) * (scale if math.isfinite(scale) else 0.0)).floor()
        return within + first * per_knot

    top = len(knots) * per_knot
    inside = between(0, len(knots) - 1) if len(knots) > 1 else 0
    return ibis.cases(
        (score.isnull(), ibis.null("int64")),
        (score == -math.inf, -2),
        (score < knots[0], -1),
        (score == math.inf, top + 1),
        (score >= knots[-1], top),
        else_=inside,
    )
