"""The exact best threshold for a goal, without visiting most thresholds.

The scores are cut into segments. Inside one, TP and FP lie in a box, and every metric takes its extremes at the
box's corners. Segments whose corners cannot beat the best point so far are never opened.
"""

import sys
from dataclasses import dataclass, replace

import numpy as np

from cutline.base.errors import CutlineError
from cutline.decision.conditions import Condition
from cutline.decision.confidence import certify
from cutline.decision.goals import Goal
from cutline.metrics.counts import Counts
from cutline.metrics.deployment import Deployment
from cutline.ranking.ranking import Ranking
from cutline.ranking.sorting import Array

_SEGMENTS = 1024
_SEGMENTS_AT_ONCE = 16
_WORST = -sys.float_info.max


@dataclass(frozen=True)
class Found:
    cut: float
    met: bool
    obstacle: str = ""
    """Why no threshold could do, where the sample's size is the reason."""


def rounding_tolerance(ranking: Ranking, deployment: Deployment) -> float:
    """How far apart two values can be and still be one number, rounded twice."""
    whole = not ranking.weighted and deployment.prevalence is None
    return 1e-15 if whole and all(side.tail_cost is None for side in ranking.classes) else 1e-12


def search(ranking: Ranking, deployment: Deployment, goal: Goal) -> Found:
    """The cut that meets the goal best, or else the one that comes nearest to its conditions."""
    metrics = {goal.metric.name, *(condition.metric.name for condition in goal.conditions)}
    if "cost" in metrics and deployment.cost_fp is None:
        raise CutlineError("This goal needs costs. Pass --cost-fp and --cost-fn, or press $ in the app.")
    if goal.confidence is None:
        return _Search(ranking, deployment, goal).over_every_score()
    certified = certify(ranking, deployment, goal)
    searching = _Search(ranking, deployment, replace(goal, conditions=certified.conditions))
    found = searching.over_every_score() if certified.cuts is None else searching.over(certified.cuts)
    return replace(found, met=found.met and not certified.obstacle, obstacle=certified.obstacle)


class _Search:
    def __init__(self, ranking: Ranking, deployment: Deployment, goal: Goal) -> None:
        self.ranking, self.deployment, self.goal = ranking, deployment, goal
        self.tolerance = rounding_tolerance(ranking, deployment)

    def over(self, cuts: Array) -> Found:
        cut, shortfall, value, _ = self._best(cuts)
        return Found(cut, shortfall == 0 and value > _WORST)

    def over_every_score(self) -> Found:
        ranking = self.ranking
        strided = [side.scores[:: len(side.scores) // _SEGMENTS + 1] for side in ranking.classes]
        edges = np.unique(np.concatenate([*strided, np.array([np.inf], ranking.dtype)]))
        # Segment i holds the scores strictly between edges i and i + 1.
        starts = [side.index(edges[:-1], "right") for side in ranking.classes]
        ends = [side.index(edges[1:]) for side in ranking.classes]
        corners = [
            self.deployment.counts_from(ranking, positive, negative)
            for positive in (starts[0], ends[0])
            for negative in (starts[1], ends[1])
        ]
        least_short = sum(
            (self._least_shortfall(each, corners) for each in self.goal.conditions), np.zeros(len(edges) - 1)
        )
        values = np.array([self.goal.sign * self.goal.metric.values(corner) for corner in corners])
        most_value = np.where(np.isnan(values), np.inf, values).max(axis=0)
        least_fp = corners[-1].fp

        waiting = np.flatnonzero((ends[0] > starts[0]) | (ends[1] > starts[1]))
        waiting = waiting[np.lexsort((least_fp[waiting], -most_value[waiting], least_short[waiting]))]
        cuts = edges
        while True:
            cut, shortfall, value, fp = self._best(cuts)
            slack = self.tolerance * abs(value) if value > _WORST else 0
            could_win = (most_value[waiting] > value + slack) | (
                (most_value[waiting] >= value - slack) & (least_fp[waiting] <= fp)
            )
            waiting = waiting[(least_short[waiting] < shortfall) | ((least_short[waiting] == shortfall) & could_win)]
            if not len(waiting):
                return self.over(np.array([cut], ranking.dtype))
            opened, waiting = waiting[:_SEGMENTS_AT_ONCE], waiting[_SEGMENTS_AT_ONCE:]
            inside = [
                side.scores[start[segment] : end[segment]]
                for side, start, end in zip(ranking.classes, starts, ends, strict=True)
                for segment in opened
            ]
            cuts = np.unique(np.concatenate([*inside, np.array([cut], ranking.dtype)]))

    def _least_shortfall(self, condition: Condition, corners: list[Counts]) -> Array:
        values = np.array([condition.metric.values(corner) for corner in corners])
        limit = condition.limit
        low, high = values.min(axis=0), values.max(axis=0)
        nearest = {">": high, "<": low}.get(limit.operator[0], np.clip(limit.bound, low, high))
        return np.where(np.isnan(nearest), 0, limit.shortfall(nearest, self.tolerance))

    def _best(self, cuts: Array) -> tuple[float, float, float, float]:
        """The winning cut, with its shortfall, value and false positives."""
        counts = self.deployment.counts(self.ranking, cuts)
        shortfall = np.zeros(len(cuts))
        for condition in self.goal.conditions:
            shortfall += condition.limit.shortfall(condition.metric.values(counts), self.tolerance)
        values = np.nan_to_num(self.goal.sign * self.goal.metric.values(counts), nan=_WORST)
        tied = np.flatnonzero(shortfall == shortfall.min())
        top = values[tied].max()
        tied = tied[values[tied] >= top - (self.tolerance * abs(top) if top > _WORST else 0)]
        # Of the points that no other beats on both TP and FP, this one flags fewest.
        best = tied[np.lexsort((-counts.tp[tied], counts.fp[tied]))[0]]
        return float(cuts[best]), float(shortfall[best]), float(values[best]), float(counts.fp[best])
