"""Conditions that hold for new data, not only for the sample.

Each condition is restated on an exact one-sided (Clopper-Pearson) bound. Recall and FPR move one way with the
threshold, so their bounds stay valid wherever the search ends. Precision does not, so it is tested only on a
grid that is fixed without looking at the labels, and the grid shares the error rate (Bonferroni).
"""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cutline.base.errors import CutlineError
from cutline.base.text import percent, quoted
from cutline.decision.conditions import Condition
from cutline.decision.goals import Goal
from cutline.metrics.counts import Counts
from cutline.metrics.deployment import Deployment
from cutline.ranking.ranking import Ranking
from cutline.ranking.sorting import Array

_COUNTED = {"recall": 0, "fnr": 0, "fpr": 1, "specificity": 1}
_GRID_RATIO = 1.05


@dataclass(frozen=True)
class Certified:
    conditions: tuple[Condition, ...]
    cuts: Array | None
    """The only cuts at which the conditions may be tested, if not all."""
    obstacle: str


def certify(ranking: Ranking, deployment: Deployment, goal: Goal) -> Certified:
    assert goal.confidence is not None
    if ranking.weighted:
        raise CutlineError("Confidence needs unweighted rows, because a sum of weights is not a sample size.")
    risk = (1 - goal.confidence) / len(goal.conditions)
    conditions, obstacles, cuts = [], [], None
    for condition in goal.conditions:
        _check(condition, deployment)
        if condition.metric.name == "precision":
            cuts = _grid(ranking) if cuts is None else cuts
            share, scale, rows, kind = risk / len(cuts), 1.0, ranking.positive.rows, "positives"
        else:
            side = _COUNTED[condition.metric.name]
            share, scale, rows = risk, deployment.scales[side], ranking.classes[side].rows
            kind = ("positives", "negatives")[side]
        conditions.append(_on_bound(condition, share, scale))
        needed = _rows_needed(condition, share)
        if needed is None:
            obstacles.append(f"No sample can show {condition.text} with confidence.")
        elif needed > rows:
            obstacles.append(
                f"Showing {condition.text} with {percent(goal.confidence)} confidence takes at least "
                f"{needed:,} {kind}, and there are {rows:,}."
            )
    return Certified(tuple(conditions), cuts, " ".join(obstacles))


def _check(condition: Condition, deployment: Deployment) -> None:
    name, operator = condition.metric.name, condition.limit.operator
    if operator == "=" or not (name in _COUNTED or (name == "precision" and operator[0] == ">")):
        raise CutlineError(
            f"Cannot promise {quoted(condition.text)} with confidence. Confidence works for bounds on recall, "
            "fnr, fpr and specificity, and for a lower bound on precision."
        )
    if name == "precision" and deployment.prevalence is not None:
        raise CutlineError("Cannot promise a precision with confidence at another prevalence. Bound recall and fpr.")


def _on_bound(condition: Condition, risk: float, scale: float) -> Condition:
    from scipy.special import betaincinv

    metric, at_least = condition.metric, condition.limit.operator[0] == ">"

    def bound(counts: Counts) -> Any:
        hits, trials = (np.rint(counts.sum(cells) / scale) for cells in (metric.above, metric.below))
        hits = hits if at_least else trials - hits
        lowest = np.where(hits > 0, betaincinv(np.maximum(hits, 1), trials - hits + 1, risk), 0)
        return np.where(trials > 0, lowest if at_least else 1 - lowest, np.nan)

    return replace(condition, metric=replace(metric, compute=bound))


def _rows_needed(condition: Condition, risk: float) -> int | None:
    """How many rows it takes when none of them goes wrong."""
    target = condition.limit.bound if condition.limit.operator[0] == ">" else 1 - condition.limit.bound
    if target >= 1:
        return None
    return math.ceil(math.log(risk) / math.log(target)) if target > 0 else 0


def _grid(ranking: Ranking) -> Array:
    steps = math.ceil(math.log(max(ranking.mass / 10, 1), _GRID_RATIO)) + 1
    sizes = np.unique(np.geomspace(ranking.mass, min(10, ranking.mass), steps).round())
    return np.unique(np.array([ranking.cut_flagging(size) for size in sizes], ranking.dtype))
