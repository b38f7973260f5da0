"""Score intervals for a share, and for the ratio of two."""

import math
from collections.abc import Callable
from typing import NamedTuple

from cutline.statistics.distributions import Z_95

Interval = tuple[float, float]
"""The low end, then the high end."""

_HALVINGS = 50
_WIDEST_LOG_RATIO = 60.0


class Share(NamedTuple):
    """So many out of so many independent rows. Neither need be whole, where they stand in for other rows."""

    hits: float
    trials: float

    @property
    def rate(self) -> float:
        return self.hits / self.trials

    def times(self, factor: float) -> "Share":
        return Share(factor * self.hits, factor * self.trials)


def wilson(hits: float, trials: float) -> Interval | None:
    """Wilson's interval for `hits` out of `trials`, or None if there were no trials."""
    if not trials:
        return None
    square = Z_95 * Z_95
    padded = trials + square
    centre = (hits + square / 2) / padded
    half = Z_95 * math.sqrt(max(hits * (trials - hits), 0) / trials + square / 4) / padded
    # At the extremes the formula is exactly 0 or 1, but for rounding.
    low = centre - half if hits else 0.0
    high = centre + half if hits < trials else 1.0
    return low, high


def koopman(above: Share, below: Share) -> Interval | None:
    """Koopman's interval for one share over another. It runs to infinity if the second has no hits."""
    if not (above.trials and below.trials) or not (above.hits or below.hits):
        return None

    def is_likely(log_ratio: float) -> bool:
        return _chi_squared(above, below, math.exp(log_ratio)) <= Z_95 * Z_95

    if not above.hits:
        observed = -_WIDEST_LOG_RATIO
    elif not below.hits:
        observed = _WIDEST_LOG_RATIO
    else:
        observed = math.log(above.rate / below.rate)
    low = math.exp(last_true(is_likely, observed, -_WIDEST_LOG_RATIO)) if above.hits else 0.0
    high = math.exp(last_true(is_likely, observed, _WIDEST_LOG_RATIO)) if below.hits else math.inf
    return low, high


def _chi_squared(above: Share, below: Share, ratio: float) -> float:
    """Pearson's statistic, at the likeliest pair of rates that has this ratio."""
    hits = above.hits + below.hits
    squared_term = ratio * (above.trials + below.trials)
    linear_term = ratio * (above.trials + below.hits) + above.hits + below.trials
    # The smaller root of a quadratic, in the form that loses no digits.
    discriminant = max(linear_term**2 - 4 * squared_term * hits, 0)
    rate_below = 2 * hits / (linear_term + math.sqrt(discriminant))

    total = 0.0
    for share, rate in ((above, ratio * rate_below), (below, rate_below)):
        if 0 < rate < 1:
            total += share.trials * (share.rate - rate) ** 2 / (rate * (1 - rate))
    return total


def last_true(holds: Callable[[float], bool], start: float, stop: float) -> float:
    """How far from `start` towards `stop` something goes on holding, by bisection."""
    for _ in range(_HALVINGS):
        middle = (start + stop) / 2
        if holds(middle):
            start = middle
        else:
            stop = middle
    return start
