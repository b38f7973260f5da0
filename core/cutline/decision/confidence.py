"""Conditions that hold for new data, not only for the rows at hand.

Each condition is restated on an exact one-sided (Clopper-Pearson) bound. Recall and FPR move one way with the
threshold, so their bounds stay valid wherever the search ends. Precision does not, so it is tested only on a
grid that is fixed without looking at the labels, and the grid shares the error rate (Bonferroni).
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from cutline.base.errors import CutlineError
from cutline.base.text import percent, quoted
from cutline.decision.conditions import Condition
from cutline.decision.goals import Goal
from cutline.metrics.counts import FLAGGED, NEGATIVES, POSITIVES, Counts
from cutline.metrics.deployment import Deployment
from cutline.ranking.ranking import Ranking
from cutline.ranking.sorting import Array, Numbers, sorted_distinct

_GRID_FIRST_SIZE = 10
_GRID_RATIO = 1.05


@dataclass(frozen=True)
class Certified:
    """A goal's conditions, restated so that a cut which meets them does so with the goal's confidence."""

    conditions: tuple[Condition, ...]
    cuts: Array | None
    """The only cuts at which the conditions may be tested, if not all."""
    obstacle: str
    """Why no cut can meet them, where there are too few rows."""


@dataclass(frozen=True)
class _Evidence:
    """The rows that can bear a condition out."""

    rows: int
    noun: str
    scale: float
    """What each one counts for in the cells."""
    risk: float
    """The chance that the bound at any one cut may be wrong."""


def certify(ranking: Ranking, deployment: Deployment, goal: Goal) -> Certified:
    """Restate the conditions of a goal that has a confidence. They share its risk equally."""
    assert goal.confidence is not None
    if ranking.weighted:
        raise CutlineError("Confidence needs unweighted rows, because a sum of weights is not a sample size.")
    for condition in goal.conditions:
        _require_a_bound(condition, deployment)
    needs_grid = any(condition.metric.is_share_of(FLAGGED) for condition in goal.conditions)
    grid = _grid(ranking) if needs_grid else None
    risk = (1 - goal.confidence) / len(goal.conditions)
    scales = deployment.scales
    conditions = []
    obstacles = []
    for condition in goal.conditions:
        if condition.metric.is_share_of(POSITIVES):
            evidence = _Evidence(ranking.positive.rows, "positives", scales.positive, risk)
        elif condition.metric.is_share_of(NEGATIVES):
            evidence = _Evidence(ranking.negative.rows, "negatives", scales.negative, risk)
        else:
            assert grid is not None
            evidence = _Evidence(ranking.positive.rows, "positives", scales.positive, risk / len(grid))
        conditions.append(_on_bound(condition, evidence))
        obstacles.append(_obstacle(condition, evidence, goal.confidence))
    return Certified(tuple(conditions), grid, " ".join(filter(None, obstacles)))


def _require_a_bound(condition: Condition, deployment: Deployment) -> None:
    """Refuse a condition for which there is no valid bound."""
    metric = condition.metric
    limit = condition.limit
    within_a_class = metric.is_share_of(POSITIVES) or metric.is_share_of(NEGATIVES)
    if within_a_class and (limit.is_floor or limit.is_ceiling):
        return
    is_precision = metric.is_share_of(FLAGGED) and metric.above == ("tp",)
    if not (is_precision and limit.is_floor):
        raise CutlineError(
            f"Cannot promise {quoted(condition.text)} with confidence. Confidence works for bounds on recall, "
            "fnr, fpr and specificity, and for a lower bound on precision."
        )
    if deployment.prevalence is not None:
        raise CutlineError("Cannot promise a precision with confidence at another prevalence. Bound recall and fpr.")


def _on_bound(condition: Condition, evidence: _Evidence) -> Condition:
    """The same limit, on the worst value of the share that the counts leave likely."""
    metric = condition.metric

    def worst_likely(counts: Counts) -> Numbers:
        hits = np.rint(counts.sum(metric.above) / evidence.scale)
        trials = np.rint(counts.sum(metric.below) / evidence.scale)
        if condition.limit.is_floor:
            return _lower_bound(hits, trials, evidence.risk)
        return 1 - _lower_bound(trials - hits, trials, evidence.risk)

    return replace(condition, metric=replace(metric, compute=worst_likely))


def _lower_bound(hits: Numbers, trials: Numbers, risk: float) -> Numbers:
    """Clopper and Pearson's, and NaN where there are no trials."""
    from scipy.special import betaincinv

    bound = betaincinv(np.maximum(hits, 1), trials - hits + 1, risk)
    bound = np.where(hits > 0, bound, 0)
    return np.where(trials > 0, bound, np.nan)


def _obstacle(condition: Condition, evidence: _Evidence, confidence: float) -> str | None:
    """Why the condition could not be shown even if no row went wrong."""
    limit = condition.limit
    share_right = limit.bound if limit.is_floor else 1 - limit.bound
    if share_right >= 1:
        return f"No sample can show {condition.text} with confidence."
    if share_right <= 0:
        return None
    needed = math.ceil(math.log(evidence.risk) / math.log(share_right))
    if needed <= evidence.rows:
        return None
    return (
        f"Showing {condition.text} with {percent(confidence)} confidence takes at least "
        f"{needed:,} {evidence.noun}, and there are {evidence.rows:,}."
    )


def _grid(ranking: Ranking) -> Array:
    """The cuts at which the number of flagged rows has grown by another step."""
    growth = max(ranking.mass / _GRID_FIRST_SIZE, 1)
    steps = math.ceil(math.log(growth, _GRID_RATIO)) + 1
    smallest = min(_GRID_FIRST_SIZE, ranking.mass)
    sizes = sorted_distinct(np.geomspace(ranking.mass, smallest, steps).round())
    cuts = [ranking.cut_flagging(size) for size in sizes]
    return sorted_distinct(np.array(cuts, ranking.dtype))
