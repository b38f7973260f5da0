"""How one threshold treats different groups of rows."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cutline.metrics.metric import Metric
from cutline.metrics.table import METRICS
from cutline.statistics.shares import Share
from cutline.statistics.tally import Tally, members

TESTED = ("precision", "recall", "fpr")
ENOUGH_ROWS = 10
_WORSE = {"recall": -1, "fpr": 1}
_SIGNIFICANCE = 0.05
_YATES = 0.5


class Weakness(NamedTuple):
    """A rate that is worse in a slice than in all other rows, if only by chance."""

    metric: str
    rate: float
    rate_elsewhere: float
    evidence: float
    """The G statistic, which still tells slices apart where their p-values have all rounded to zero."""


def differences(part: Tally, whole: Tally, slices: int) -> dict[str, int]:
    """The metrics on which a slice differs from all other rows by more than noise: 1 if higher, -1 if lower.

    A G-test with Yates's correction, at 5% across all slices and metrics together (Bonferroni). If the column was the
    worst of several, multiply `slices` by their number.
    """
    found = {}
    for name, ours, theirs in _comparable(part, whole, TESTED):
        # The tail of chi-squared with one degree of freedom.
        p_value = math.erfc(math.sqrt(_g_statistic(ours, theirs) / 2))
        if p_value < _SIGNIFICANCE / (len(TESTED) * slices):
            found[name] = 1 if ours.rate > theirs.rate else -1
    return found


def weakness(part: Tally, whole: Tally) -> Weakness | None:
    """Whichever is clearer, of more misses and more false alarms. Precision would also vary with the base rate."""
    found = [
        Weakness(name, ours.rate, theirs.rate, _g_statistic(ours, theirs))
        for name, ours, theirs in _comparable(part, whole, _WORSE)
        if (ours.rate - theirs.rate) * _WORSE[name] > 0
    ]
    return max(found, key=lambda each: each.evidence, default=None)


def _comparable(part: Tally, whole: Tally, names: Iterable[str]) -> Iterator[tuple[str, Share, Share]]:
    """Each metric that has enough rows on both sides, with its share in the slice and in the rest."""
    rest = whole.without(part)
    for name in names:
        metric = METRICS[name]
        if min(_rows_behind(part, metric), _rows_behind(rest, metric)) >= ENOUGH_ROWS:
            yield name, *_as_independent(part, rest, metric)


def _rows_behind(tally: Tally, metric: Metric) -> float:
    return float(tally.masses / tally.row_weights @ members(metric.below))


def _as_independent(part: Tally, rest: Tally, metric: Metric) -> tuple[Share, Share]:
    """Two independent samples whose difference would vary as much.

    A cluster with rows on both sides moves both rates together, which cancels some of their noise.
    """
    ours, theirs = (side.share(metric.above, metric.below) for side in (part, rest))
    apart = 1 / ours.trials + 1 / theirs.trials
    shared = 2 * part.correlation(rest, metric.above, metric.below) / math.sqrt(ours.trials * theirs.trials)
    if not shared:
        return ours, theirs
    of_rows = 1 / _rows_behind(part, metric) + 1 / _rows_behind(rest, metric)
    gain = apart / max(apart - shared, min(of_rows, apart))
    return ours.times(gain), theirs.times(gain)


def _g_statistic(ours: Share, theirs: Share) -> float:
    whole = Share(ours.hits + theirs.hits, ours.trials + theirs.trials)
    excess = ours.hits - ours.trials * whole.rate
    if abs(excess) <= _YATES:
        return 0
    excess -= math.copysign(_YATES, excess)
    misses = whole.trials - whole.hits
    # With its margins fixed, every cell of a two-by-two table is off by the same amount.
    table = (
        (ours.trials, whole.hits, excess),
        (ours.trials, misses, -excess),
        (theirs.trials, whole.hits, -excess),
        (theirs.trials, misses, excess),
    )
    g = 0.0
    for row_total, column_total, off_by in table:
        expected = row_total * column_total / whole.trials
        observed = expected + off_by
        g += 2 * observed * math.log(observed / expected)
    return max(g, 0)
