"""How one threshold treats different groups of rows."""

import math

from cutline.metrics.deployment import Deployment
from cutline.metrics.point import Point
from cutline.metrics.table import METRICS

TESTED = ("precision", "recall", "fpr")
ENOUGH_ROWS = 10


def differences(point: Point, overall: Point, deployment: Deployment, slices: int) -> dict[str, int]:
    """The metrics on which a slice differs from all other rows by more than noise: 1 if higher, -1 if lower.

    A G-test with Yates's correction, at 5% across all slices and metrics together.
    """
    up, down = deployment.scales
    scale = {"tp": up, "fn": up, "fp": down, "tn": down}
    found = {}
    for name in TESTED:
        metric = METRICS[name]
        (hits, trials), (all_hits, all_trials) = (
            [
                sum(round(getattr(at.counts, cell) / scale[cell]) for cell in cells)
                for cells in (metric.above, metric.below)
            ]
            for at in (point, overall)
        )
        if min(trials, all_trials - trials) >= ENOUGH_ROWS:
            excess = hits - trials * all_hits / all_trials
            if _p_value(excess, trials, all_hits, all_trials) < 0.05 / (len(TESTED) * slices):
                found[name] = 1 if excess > 0 else -1
    return found


def _p_value(excess: float, trials: int, all_hits: int, all_trials: int) -> float:
    if abs(excess) <= 0.5:
        return 1
    excess -= math.copysign(0.5, excess)
    statistic = 0.0
    for rows, row_sign in ((trials, 1), (all_trials - trials, -1)):
        for column, column_sign in ((all_hits, 1), (all_trials - all_hits, -1)):
            expected = rows * column / all_trials
            observed = expected + row_sign * column_sign * excess
            statistic += 2 * observed * math.log(observed / expected)
    return math.erfc(math.sqrt(max(statistic, 0) / 2))
