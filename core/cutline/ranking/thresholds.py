"""Where the threshold starts, where it stops, and how it is written."""

import math
import sys
from fractions import Fraction

import numpy as np

from cutline.ranking.ranking import Ranking

MAX_STOPS = 200


def threshold_for(ranking: Ranking, cut: float) -> float:
    """The shortest decimal that flags the same rows as `cut`."""
    low, high = ranking.top_unflagged(cut), ranking.at_or_above(cut)
    return ranking.sign * shortest_decimal(low, high, ranking.dtype.type) + 0.0


def shortest_decimal(low: float, high: float, kind: type[np.floating] = np.float64) -> float:
    """The number with fewest digits, then nearest the middle, that as `kind` is above `low` and at most `high`."""
    if high == -math.inf:
        return high
    if low == -math.inf and high == math.inf:
        return 0.0
    # An open gap has no middle, so stay near the data.
    if high == math.inf:
        middle, high = Fraction(low), min(low + max(1, abs(low)), sys.float_info.max)
    elif low == -math.inf:
        middle, low = Fraction(high), high - max(1, abs(high))
    else:
        middle = (Fraction(low) + Fraction(high)) / 2
    if low < 0 <= high:
        return 0.0

    def nearest_multiple(power: int) -> int | None:
        target = middle / Fraction(10) ** power
        around = sorted(range(round(target) - 1, round(target) + 2), key=lambda digits: abs(digits - target))
        with np.errstate(over="ignore"):
            return next((digits for digits in around if low < float(kind(float(f"{digits}e{power}"))) <= high), None)

    coarsest = math.floor(math.log10(min(max(abs(low), abs(high)), sys.float_info.max))) + 1
    for power in range(coarsest, coarsest - 20, -1):
        if (digits := nearest_multiple(power)) is not None:
            # 8 has no more digits than 10, and may be nearer the middle.
            if power > 0 and (finer := nearest_multiple(power - 1)) is not None and abs(finer) < 10:
                return float(f"{finer}e{power - 1}")
            return float(f"{digits}e{power}")
    return high if high > low and high <= float(np.finfo(kind).max) else math.inf


def starting_threshold(ranking: Ranking) -> float:
    low, high = sorted((ranking.sign * ranking.lowest, ranking.sign * ranking.highest))
    if low >= 0 and high <= 1:
        return 0.5
    if low < 0 < high:
        return 0.0
    return threshold_for(ranking, ranking.cut_flagging(ranking.mass / 2))


def stops(ranking: Ranking) -> list[float]:
    """Ascending cuts from "flag everything" to "flag nothing", evenly spaced along the curve."""
    for share in (0.01, 0.015):
        if len(ladder := _ladder(ranking, share)) <= MAX_STOPS:
            return ladder
    return _ladder(ranking, 0.02)


def _ladder(ranking: Ranking, share: float) -> list[float]:
    """From the top, take the longest step that passes at most `share` of each class, or else one score."""
    cuts = [math.inf]
    while (next_score := ranking.below(cuts[-1])) is not None:
        too_far = [
            float(side.scores[index - 1])
            for side in ranking.classes
            if (index := side.first_within(side.mass_at_least(cuts[-1]) + share * side.mass))
        ]
        cuts.append(min(next_score, ranking.above(max(too_far))) if too_far else ranking.lowest)
    return cuts[::-1]
