"""The small language of goals: `max recall where fpr <= 1% with 95% confidence`."""

import re
from dataclasses import dataclass, replace

from cutline.base.errors import CutlineError
from cutline.base.text import quoted, typed_number
from cutline.decision.conditions import Condition, parse_condition, split_conditions
from cutline.decision.needs import as_goal
from cutline.metrics.lookup import find_metric
from cutline.metrics.metric import Metric
from cutline.metrics.point import Point

DEFAULT_GOAL = "max f1"
MAX_LENGTH = 1000
_LEAST_CONFIDENCE = 0.5

_GOAL = re.compile(
    r"(?P<direction>max|min)(?:imi[sz]e|imum)?"
    r" (?P<metric>.+?)"
    r"(?: (?:where|subject to|given) (?P<conditions>.+?))?"
    r"(?:,? (?:with|at) (?P<confidence>\S+ ?%?) confidence)?",
    re.IGNORECASE,
)
_PIECE_OF_A_CONDITION = re.compile(r"[<>=≤≥]|\bwhere$")


@dataclass(frozen=True)
class Goal:
    """The metric to make best, among the thresholds that meet the conditions."""

    text: str
    metric: Metric
    sign: int
    """1 to maximise, -1 to minimise."""
    conditions: tuple[Condition, ...] = ()
    confidence: float | None = None
    """How sure it must be that the conditions hold for new data."""

    @property
    def metrics(self) -> list[Metric]:
        """Every metric that the goal names."""
        return [*(condition.metric for condition in self.conditions), self.metric]

    def resolved(self, baseline: Point | None) -> "Goal":
        """With plain numbers wherever a condition names the baseline."""
        return replace(self, conditions=tuple(condition.resolved(baseline) for condition in self.conditions))


class UnmetGoal(CutlineError):
    """No threshold meets a goal. `nearest` is the point that comes closest."""

    def __init__(self, message: str, nearest: Point) -> None:
        super().__init__(message)
        self.nearest = nearest


def parse_goal(text: str) -> Goal:
    """Read a goal or a bare need, or raise a `CutlineError` that says what is wrong. A blank one is the default."""
    if len(text) > MAX_LENGTH:
        raise CutlineError(f"A goal can have at most {MAX_LENGTH:,} characters.")
    text = as_goal(text) or DEFAULT_GOAL
    match = _GOAL.fullmatch(text)
    if match is None or _PIECE_OF_A_CONDITION.search(match["metric"]):
        raise CutlineError(
            f"Cannot read the goal {quoted(text)}. "
            'Write a goal such as "max f1" or "max recall where fpr <= 1% and flagged <= 500".'
        )
    metric = find_metric(match["metric"])
    conditions = split_conditions(match["conditions"]) if match["conditions"] else []
    sign = 1 if match["direction"].lower() == "max" else -1
    goal = Goal(text, metric, sign, tuple(map(parse_condition, conditions)))
    _require_comparable_metrics(goal)
    if match["confidence"]:
        return _with_confidence(goal, match["confidence"])
    return goal


def _require_comparable_metrics(goal: Goal) -> None:
    for metric in goal.metrics:
        if metric.needs_probabilities:
            raise CutlineError(
                f"{metric.label} cannot be part of a goal: the threshold sets its exchange rate, so values at two "
                'thresholds do not compare. Give --cost-fp and --cost-fn, and use "min cost".'
            )


def _with_confidence(goal: Goal, text: str) -> Goal:
    confidence = typed_number(text)
    if confidence is None or not _LEAST_CONFIDENCE <= confidence < 1:
        raise CutlineError(f"A confidence must be at least 50% and below 100%, not {quoted(text)}.")
    if not goal.conditions:
        raise CutlineError(
            'Confidence applies to conditions. Add one, as in "min fpr where recall >= 0.9 with 95% confidence".'
        )
    return replace(goal, confidence=confidence)
