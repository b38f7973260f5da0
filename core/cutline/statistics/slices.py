"""How one threshold treats different groups of rows."""

import math
from dataclasses import dataclass

from cutline.metrics.counts import Counts
from cutline.metrics.deployment import Deployment
from cutline.metrics.metric import Metric
from cutline.metrics.point import Point
from cutline.metrics.table import METRICS

TESTED = ("precision", "recall", "fpr")
ENOUGH_ROWS = 10
_SIGNIFICANCE = 0.05
_YATES = 0.5


@dataclass(frozen=True)
class _Share:
    hits: int
    trials: int

    @classmethod
    def of(cls, metric: Metric, rows: Counts) -> "_Share":
        return cls(rows.sum(metric.above), rows.sum(metric.below))


def differences(point: Point, overall: Point, deployment: Deployment, slices: int) -> dict[str, int]:
    """The metrics on which a slice differs from all other rows by more than noise: 1 if higher, -1 if lower.

    A G-test with Yates's correction, at 5% across all slices and metrics together (Bonferroni).
    """
    slice_rows = deployment.rows_behind(point.counts)
    all_rows = deployment.rows_behind(overall.counts)
    found = {}
    for name in TESTED:
        part = _Share.of(METRICS[name], slice_rows)
        whole = _Share.of(METRICS[name], all_rows)
        if min(part.trials, whole.trials - part.trials) < ENOUGH_ROWS:
            continue
        excess = part.hits - part.trials * whole.hits / whole.trials
        if _p_value(excess, part.trials, whole) < _SIGNIFICANCE / (len(TESTED) * slices):
            found[name] = 1 if excess > 0 else -1
    return found


def _p_value(excess: float, trials: int, whole: _Share) -> float:
    """For a slice with `excess` more hits in its `trials` than the rate of the whole would give it."""
    if abs(excess) <= _YATES:
        return 1
    excess -= math.copysign(_YATES, excess)
    other_trials = whole.trials - trials
    misses = whole.trials - whole.hits
    # With its margins fixed, every cell of a two-by-two table is off by the same amount.
    table = (
        (trials, whole.hits, excess),
        (trials, misses, -excess),
        (other_trials, whole.hits, -excess),
        (other_trials, misses, excess),
    )
    g = 0.0
    for row_total, column_total, off_by in table:
        expected = row_total * column_total / whole.trials
        observed = expected + off_by
        g += 2 * observed * math.log(observed / expected)
    # The tail of chi-squared with one degree of freedom.
    return math.erfc(math.sqrt(max(g, 0) / 2))
