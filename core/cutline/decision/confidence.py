"""Conditions that hold for new data, not only for the rows at hand.

Recall and FPR move one way with the threshold, so each is restated on an exact one-sided (Clopper-Pearson) bound,
which stays valid wherever the search ends. Precision does not, so the search is kept to the cuts that pass a
sequence of exact tests. Rows with weights or in clusters count as the independent rows that they are *worth*.
"""

from dataclasses import dataclass, replace

import numpy as np

from cutline.base.errors import CutlineError
from cutline.base.text import percent, quoted
from cutline.decision.conditions import Condition
from cutline.decision.goals import Goal
from cutline.decision.sequence import hits_needed, passes, plan_tests
from cutline.metrics.counts import FLAGGED, NEGATIVES, POSITIVES, Counts
from cutline.metrics.deployment import Deployment
from cutline.ranking.ranking import Ranking
from cutline.ranking.sorting import Array, Numbers
from cutline.statistics.tally import members
from cutline.statistics.uncertainty import Uncertainty


@dataclass(frozen=True)
class Certified:
    """A goal's conditions, restated so that a cut which meets them does so with the goal's confidence."""

    conditions: tuple[Condition, ...]
    cuts: Array | None
    """The only cuts that may be chosen, if not all."""
    obstacle: str
    """Why no cut will do, if that is known already. The rest then serves only to find the nearest."""


@dataclass(frozen=True)
class _Evidence:
    """A condition, and the rows that can bear it out."""

    condition: Condition
    rows: float
    noun: str
    scale: float
    """What one trial counts for in the cells."""
    risk: float
    """The chance that the condition may be passed wrongly."""

    def hits_and_trials(self, counts: Counts) -> tuple[Numbers, Numbers]:
        """The trials, and those that speak for the condition. Neither need be whole."""
        metric = self.condition.metric
        above = counts.sum(metric.above) / self.scale
        trials = counts.sum(metric.below) / self.scale
        if self.condition.limit.is_floor:
            return above, trials
        return trials - above, trials

    @property
    def floor(self) -> float:
        """The share of trials that must be hits."""
        limit = self.condition.limit
        return limit.bound if limit.is_floor else 1 - limit.bound


Worths = dict[Condition, float]
"""For each condition, how many independent rows one unit of mass is worth."""


def worths_at(cut: float, uncertainty: Uncertainty, goal: Goal) -> Worths:
    """Leaves out a condition that has no rows there."""
    tally = uncertainty.tally(cut)
    worths = {}
    for condition in goal.conditions:
        above, below = condition.metric.above, condition.metric.below
        if mass := float(tally.masses @ members(below)):
            worths[condition] = tally.share(above, below).trials / mass
    return worths


def check_can_certify(uncertainty: Uncertainty, deployment: Deployment, goal: Goal) -> None:
    if uncertainty.obstacle:
        raise CutlineError(f"Cannot promise anything with confidence, because {uncertainty.obstacle}.")
    for condition in goal.conditions:
        _require_a_bound(condition, deployment)


def certify(ranking: Ranking, deployment: Deployment, goal: Goal, worths: Worths) -> Certified:
    """Restate the conditions of a goal that has a confidence. They share its risk equally."""
    assert goal.confidence is not None
    conditions = _without_weaker_precisions(goal.conditions)
    risk = (1 - goal.confidence) / len(conditions)
    parts = []
    for condition in conditions:
        evidence = _evidence_for(condition, ranking, deployment, risk, worths.get(condition, 1))
        # No sample shows a floor of 1, and one hit proves a floor of 0, so neither needs a sequence.
        if condition.metric.is_share_of(FLAGGED) and 0 < evidence.floor < 1:
            parts.append(_in_sequence(evidence, ranking, deployment, goal.confidence))
        else:
            parts.append(Certified((_on_bound(evidence),), None, _too_few(evidence, goal.confidence)))
    return Certified(
        conditions=tuple(condition for part in parts for condition in part.conditions),
        cuts=next((part.cuts for part in parts if part.cuts is not None), None),
        obstacle=" ".join(part.obstacle for part in parts if part.obstacle),
    )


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


def _without_weaker_precisions(conditions: tuple[Condition, ...]) -> list[Condition]:
    """The highest floor on precision implies the others, which would be tested at other cuts."""
    precisions = [condition for condition in conditions if condition.metric.is_share_of(FLAGGED)]
    highest = max(precisions, key=lambda each: (each.limit.bound, each.limit.operator == ">"), default=None)
    return [condition for condition in conditions if condition is highest or condition not in precisions]


def _evidence_for(
    condition: Condition, ranking: Ranking, deployment: Deployment, risk: float, worth: float
) -> _Evidence:
    noun, side, scale = "positives", ranking.positive, deployment.scales.positive
    if condition.metric.is_share_of(NEGATIVES):
        noun, side, scale = "negatives", ranking.negative, deployment.scales.negative
    if worth != 1:
        noun = f"independent {noun}"
    return _Evidence(condition, side.mass * worth, noun, scale / worth, risk)


def _in_sequence(evidence: _Evidence, ranking: Ranking, deployment: Deployment, confidence: float) -> Certified:
    """The cuts at which a floor on precision is shown or, if there is none, all that were tried."""
    plan = plan_tests(ranking.mass / evidence.scale, evidence.floor, evidence.risk)
    # Tests that tied scores bring to one cut are one test, with all their risk.
    ascending, cut_of_test = np.unique(ranking.cuts_flagging(plan.sizes * evidence.scale), return_inverse=True)
    cuts = ascending[::-1]
    risks = np.bincount(cut_of_test, plan.risks)[::-1]
    counts = deployment.counts(ranking, cuts)
    hits, trials = evidence.hits_and_trials(counts)
    passed = passes(_p_values(hits, trials, evidence.floor), risks)
    if passed.any():
        return Certified((), cuts[passed], "")

    at_first_start = replace(evidence, risk=plan.risks[0])
    strongest = _lower_bound(hits, trials, at_first_start.risk).argmax()
    too_weak = (
        f"The best evidence, {counts.tp[strongest]:,.0f} of {counts.flagged[strongest]:,.0f} flagged rows positive, "
        f"is too weak to show {evidence.condition.text} with {percent(confidence)} confidence."
    )
    return Certified((_on_bound(at_first_start),), cuts, _too_few(at_first_start, confidence) or too_weak)


def _on_bound(evidence: _Evidence) -> Condition:
    """The same limit, on the worst value of the share that the counts leave likely."""
    condition = evidence.condition

    def worst_likely(counts: Counts) -> Numbers:
        bound = _lower_bound(*evidence.hits_and_trials(counts), evidence.risk)
        return bound if condition.limit.is_floor else 1 - bound

    return replace(condition, metric=replace(condition.metric, compute=worst_likely))


def _lower_bound(hits: Numbers, trials: Numbers, risk: float) -> Numbers:
    """Clopper and Pearson's, and NaN where there are no trials."""
    from scipy.special import betaincinv

    bound = np.where(hits > 0, betaincinv(hits, trials - hits + 1, risk), 0)
    return np.where(trials > 0, bound, np.nan)


def _p_values(hits: Numbers, trials: Numbers, floor: float) -> Array:
    """The chance of so many hits or more, if the true share were the floor."""
    from scipy.special import betainc

    return np.where(hits > 0, betainc(hits, trials - hits + 1, floor), 1)


def _too_few(evidence: _Evidence, confidence: float) -> str:
    """Why the condition could not be shown even if no row went wrong, or else nothing."""
    text = evidence.condition.text
    if evidence.floor >= 1:
        return f"No sample can show {text} with confidence."
    if evidence.floor <= 0:
        return ""
    needed = hits_needed(evidence.floor, evidence.risk)
    if needed <= evidence.rows:
        return ""
    # Very few clusters are worth less than one row, and "0" would read as if the class were missing.
    found = "these are worth less than 1" if 0 < evidence.rows < 1 else f"there are {evidence.rows:,.0f}"
    return (
        f"Showing {text} with {percent(confidence)} confidence takes at least {needed:,} {evidence.noun}, and {found}."
    )
