"""Where the threshold starts, where it stops, and how it is written."""

import math
import sys
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from cutline.ranking.ranking import Ranking, could_be_probabilities

MAX_STOPS = 200
_STEP_SHARES = (0.01, 0.015, 0.02)  # The most of a class that one step may pass, from fine to coarse.
_MAX_DIGITS = 20  # More than tell any two floats apart.


def threshold_for(ranking: Ranking, cut: float) -> float:
    """The shortest decimal that flags the same rows as `cut`."""
    low = ranking.top_unflagged(cut)
    high = ranking.at_or_above(cut)
    threshold = ranking.sign * shortest_decimal(low, high, ranking.dtype.type)
    return threshold + 0.0  # Adding zero turns -0.0 into 0.0.


def shortest_decimal(low: float, high: float, kind: type[np.floating] = np.float64) -> float:
    """The number with fewest digits, then nearest the middle, that as `kind` is above `low` and at most `high`."""
    if high == -math.inf:
        return high
    if low == -math.inf and high == math.inf:
        return 0.0
    gap = _Gap.between(low, high, kind)
    if gap.low < 0 <= gap.high:
        return 0.0
    largest = min(max(abs(gap.low), abs(gap.high)), sys.float_info.max)
    coarsest = math.floor(math.log10(largest)) + 1
    for power in range(coarsest, coarsest - _MAX_DIGITS, -1):
        if (found := gap.decimal(power)) is not None:
            return found
    if gap.low < gap.high <= float(np.finfo(kind).max):
        return gap.high
    return math.inf


@dataclass(frozen=True)
class _Gap:
    """The numbers that, rounded to `kind`, are above `low` and at most `high`."""

    low: float
    high: float
    middle: Fraction
    kind: type[np.floating]

    @classmethod
    def between(cls, low: float, high: float, kind: type[np.floating]) -> "_Gap":
        # An open gap has no middle, so close it, and stay near the data.
        if high == math.inf:
            high = min(low + max(1, abs(low)), sys.float_info.max)
            return cls(low, high, Fraction(low), kind)
        if low == -math.inf:
            low = high - max(1, abs(high))
            return cls(low, high, Fraction(high), kind)
        return cls(low, high, (Fraction(low) + Fraction(high)) / 2, kind)

    def decimal(self, power: int) -> float | None:
        """The best number in the gap that is as short as a multiple of `10 ** power`, if there is such a multiple."""
        digits = self._nearest_multiple(power)
        if digits is None:
            return None
        if power > 0:
            # 8 has no more digits than 10, and may be nearer the middle.
            finer = self._nearest_multiple(power - 1)
            if finer is not None and abs(finer) < 10:
                return _decimal(finer, power - 1)
        return _decimal(digits, power)

    def _nearest_multiple(self, power: int) -> int | None:
        target = self.middle / Fraction(10) ** power
        nearest = round(target)
        candidates = [nearest - 1, nearest, nearest + 1]
        inside = [digits for digits in candidates if self._holds(_decimal(digits, power))]
        return min(inside, key=lambda digits: abs(digits - target), default=None)

    def _holds(self, number: float) -> bool:
        with np.errstate(over="ignore"):
            return self.low < float(self.kind(number)) <= self.high


def _decimal(digits: int, power: int) -> float:
    # Parsing rounds once, as it will when the user types the number. Multiplying would round twice.
    return float(f"{digits}e{power}")


def starting_threshold(ranking: Ranking) -> float:
    """0.5 for scores within 0 to 1, 0 for scores of both signs, and otherwise the median. Infinities do not count."""
    lowest = ranking.above(-math.inf)
    highest = ranking.highest if ranking.highest < math.inf else ranking.top_unflagged(math.inf)
    low, high = sorted((ranking.sign * lowest, ranking.sign * highest))
    if could_be_probabilities(low, high):
        return 0.5
    if low < 0 < high:
        return 0.0
    median = ranking.cut_flagging(ranking.mass / 2)
    return threshold_for(ranking, median)


def stops(ranking: Ranking) -> list[float]:
    """Ascending cuts from "flag everything" to "flag nothing", evenly spaced along the curve."""
    for share in _STEP_SHARES:
        cuts = [math.inf]
        while (cut := _step_down(ranking, cuts[-1], share)) is not None:
            cuts.append(cut)
        if len(cuts) <= MAX_STOPS:
            break
    return cuts[::-1]


def _step_down(ranking: Ranking, cut: float, share: float) -> float | None:
    """The longest step that passes at most `share` of each class, or else one score. None at the bottom."""
    next_score = ranking.below(cut)
    if next_score is None:
        return None
    too_far = []
    for side in ranking.classes:
        allowed = side.mass_at_least(cut) + share * side.mass
        if index := side.first_within(allowed):
            too_far.append(float(side.scores[index - 1]))
    if not too_far:
        return ranking.lowest
    return min(next_score, ranking.above(max(too_far)))
