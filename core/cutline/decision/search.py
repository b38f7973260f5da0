"""The exact best threshold for a goal, without visiting most thresholds.

The scores are split into segments. Inside one, TP and FP lie in a box, and every metric takes its extremes at the
box's corners. Segments whose corners cannot beat the best point so far are never opened.
"""

import math
import sys
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

import numpy as np

from cutline.base.errors import CutlineError
from cutline.decision.conditions import Condition
from cutline.decision.confidence import certify, check_can_certify, worths_at
from cutline.decision.goals import Goal
from cutline.metrics.counts import Counts
from cutline.metrics.deployment import Deployment
from cutline.ranking.ranking import ByClass, Ranking
from cutline.ranking.sorting import Array, Numbers, sorted_distinct
from cutline.statistics.uncertainty import Uncertainty

_MOST_SEARCHES = 5
_SEGMENTS = 1024  # For each class.
_SEGMENTS_AT_ONCE = 16
_UNDEFINED = -sys.float_info.max  # The merit of an undefined value, which any other beats.
_ROUNDING_OF_ONE_DIVISION = 1e-15
_ROUNDING_OF_SUMS = 1e-12


@dataclass(frozen=True)
class Found:
    """The cut that meets a goal best or, if none is `met`, the one that comes nearest to its conditions."""

    cut: float
    met: bool
    obstacle: str = ""
    """Why no threshold could do, where too little evidence is the reason."""


def rounding_tolerance(ranking: Ranking, deployment: Deployment) -> float:
    """How far apart, relatively, two values can be and still be one number, rounded twice."""
    if ranking.weighted or ranking.has_row_costs or deployment.prevalence is not None:
        return _ROUNDING_OF_SUMS
    return _ROUNDING_OF_ONE_DIVISION


def search(uncertainty: Uncertainty, deployment: Deployment, goal: Goal) -> Found:
    """The best cut for a goal, among every distinct score."""
    if deployment.cost_fp is None and any(metric.needs_costs for metric in goal.metrics):
        raise CutlineError("This goal needs costs. Pass --cost-fp and --cost-fn, or press $ in the app.")
    ranking = uncertainty.ranking
    plain = _Search(ranking, deployment, goal, rounding_tolerance(ranking, deployment))
    if goal.confidence is not None:
        check_can_certify(uncertainty, deployment, goal)
        return _with_confidence(plain, uncertainty)
    best = plain.best_of_all()
    return Found(best.cut, best.meets_goal)


def _with_confidence(plain: "_Search", uncertainty: Uncertainty) -> Found:
    """What rows are worth depends on the cut, so search again while the cut that is found makes them worth less."""
    goal = plain.goal
    worths = worths_at(plain.best_of_all().cut, uncertainty, goal)
    for _ in range(_MOST_SEARCHES):
        certified = certify(plain.ranking, plain.deployment, goal, worths)
        cautious = replace(plain, goal=replace(goal, conditions=certified.conditions))
        best = cautious.best_of_all() if certified.cuts is None else cautious.best_of(certified.cuts)
        there = worths_at(best.cut, uncertainty, goal)
        lower = {condition: worth for condition, worth in there.items() if worth < worths.get(condition, math.inf)}
        if not lower:
            break
        worths |= lower
    return Found(best.cut, best.meets_goal and not certified.obstacle, certified.obstacle)


class Judged(NamedTuple):
    """How each of some points does by a goal."""

    shortfall: Array
    merit: Array
    is_best: Array


def judged(goal: Goal, counts: Counts, tolerance: float) -> Judged:
    """Compare points along the last axis of their counts. Several are best only if their TP and FP are the same."""
    merit = np.nan_to_num(goal.sign * goal.metric.values(counts), nan=_UNDEFINED)
    shortfall = np.zeros(merit.shape)
    for condition in goal.conditions:
        shortfall += condition.limit.shortfall(condition.metric.values(counts), tolerance)

    def highest(values: Array, among: Array, slack: float = 0) -> Numbers:
        top = values.max(axis=-1, keepdims=True, where=among, initial=-np.inf)
        reach = slack * abs(np.where(top > _UNDEFINED, top, 0))
        return np.logical_and(among, values >= top - reach)

    nearest = highest(-shortfall, among=np.ones(merit.shape, bool))
    tied = highest(merit, nearest, tolerance)
    # Of the points that no other beats on both TP and FP, this one flags fewest.
    return Judged(shortfall, merit, highest(counts.tp, among=highest(-counts.fp, tied)))


@dataclass(frozen=True)
class _Candidate:
    """A cut and what it is judged by: first a low shortfall, then a high merit, then few false positives."""

    cut: float
    shortfall: float
    merit: float
    """The goal's metric, turned so that higher is better."""
    fp: float

    @property
    def meets_goal(self) -> bool:
        return self.shortfall == 0 and self.merit > _UNDEFINED


@dataclass(frozen=True)
class _Segments:
    """One class's part of every segment. Segment `i` holds the scores strictly between edges `i` and `i + 1`."""

    scores: Array
    starts: Array
    stops: Array

    def inside(self, segment: int) -> Array:
        return self.scores[self.starts[segment] : self.stops[segment]]


@dataclass(frozen=True)
class _Prospects:
    """For each segment, the best that any cut inside it could do."""

    shortfall: Array
    merit: Array
    fp: Array

    def best_first(self, segments: Array) -> Array:
        last_key_first = (self.fp[segments], -self.merit[segments], self.shortfall[segments])
        return segments[np.lexsort(last_key_first)]

    def rivals(self, segments: Array, best: _Candidate, slack: float) -> Array:
        """Those of the segments that could hold a cut to replace `best`."""
        shortfall = self.shortfall[segments]
        merit = self.merit[segments]
        could_beat = merit > best.merit + slack
        could_win_a_tie = (merit >= best.merit - slack) & (self.fp[segments] <= best.fp)
        nearer = shortfall < best.shortfall
        as_near = shortfall == best.shortfall
        rivals: Array = segments[nearer | (as_near & (could_beat | could_win_a_tie))]
        return rivals


@dataclass(frozen=True)
class _Search:
    ranking: Ranking
    deployment: Deployment
    goal: Goal
    tolerance: float

    def best_of(self, cuts: Array) -> _Candidate:
        counts = self.deployment.counts(self.ranking, cuts)
        shortfall, merit, is_best = judged(self.goal, counts, self.tolerance)
        best = int(is_best.argmax())
        return _Candidate(
            cut=float(cuts[best]),
            shortfall=float(shortfall[best]),
            merit=float(merit[best]),
            fp=float(counts.fp[best]),
        )

    def best_of_all(self) -> _Candidate:
        edges = self._edges()
        positive, negative = (
            _Segments(side.scores, starts=side.index(edges[:-1], "right"), stops=side.index(edges[1:]))
            for side in self.ranking.classes
        )
        prospects = self._prospects(positive, negative)
        holds_scores = (positive.stops > positive.starts) | (negative.stops > negative.starts)
        waiting = prospects.best_first(np.flatnonzero(holds_scores))
        best = self.best_of(edges)
        while len(waiting := prospects.rivals(waiting, best, self._slack(best.merit))):
            opened = waiting[:_SEGMENTS_AT_ONCE]
            waiting = waiting[_SEGMENTS_AT_ONCE:]
            inside = [side.inside(segment) for side in (positive, negative) for segment in opened]
            best = self.best_of(self._distinct(inside, best.cut))
        return best

    def _edges(self) -> Array:
        """Evenly ranked scores of each class, from the lowest, and the cut that flags nothing."""
        evenly = []
        for side in self.ranking.classes:
            stride = len(side.scores) // _SEGMENTS + 1
            evenly.append(side.scores[::stride])
        return self._distinct(evenly, np.inf)

    def _distinct(self, scores: list[Array], cut: float) -> Array:
        one_more = np.array([cut], self.ranking.dtype)
        return sorted_distinct(np.concatenate([*scores, one_more]))

    def _prospects(self, positive: _Segments, negative: _Segments) -> _Prospects:
        corners = [
            self.deployment.counts_from(self.ranking, ByClass(*first_flagged))
            for first_flagged in product((positive.starts, positive.stops), (negative.starts, negative.stops))
        ]
        shortfall = np.zeros(len(positive.starts))
        for condition in self.goal.conditions:
            shortfall += self._least_shortfall(condition, corners)
        merits = np.array([self._merit(corner) for corner in corners])
        # An undefined corner rules nothing out.
        merit = np.where(np.isnan(merits), np.inf, merits).max(axis=0)
        flags_least = corners[-1]
        return _Prospects(shortfall, merit, flags_least.fp)

    def _least_shortfall(self, condition: Condition, corners: list[Counts]) -> Array:
        values = np.array([condition.metric.values(corner) for corner in corners])
        limit = condition.limit
        if limit.is_floor:
            nearest = values.max(axis=0)
        elif limit.is_ceiling:
            nearest = values.min(axis=0)
        else:
            nearest = np.clip(limit.bound, values.min(axis=0), values.max(axis=0))
        return np.where(np.isnan(nearest), 0, limit.shortfall(nearest, self.tolerance))

    def _merit(self, counts: Counts) -> Array:
        merit: Array = self.goal.sign * self.goal.metric.values(counts)
        return merit

    def _slack(self, merit: float) -> float:
        """How near to this merit another must be to tie with it."""
        return self.tolerance * abs(merit) if merit > _UNDEFINED else 0
