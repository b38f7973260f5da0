"""The small language of goals and conditions: `max recall where fpr <= 1% with 95% confidence`."""

import re
from dataclasses import dataclass

from cutline.base.errors import CutlineError
from cutline.base.text import quoted, typed_number
from cutline.decision.conditions import Condition, parse_condition, split_conditions
from cutline.metrics.lookup import find_metric
from cutline.metrics.metric import Metric
from cutline.metrics.point import Point

DEFAULT_GOAL = "max f1"
MAX_LENGTH = 1000
_EXAMPLE = 'Write a goal such as "max f1" or "max recall where fpr <= 1% and flagged <= 500".'


@dataclass(frozen=True)
class Goal:
    text: str
    metric: Metric
    sign: int
    """1 to maximise, -1 to minimise."""
    conditions: tuple[Condition, ...] = ()
    confidence: float | None = None


def parse_goal(text: str) -> Goal:
    if len(text) > MAX_LENGTH:
        raise CutlineError(f"A goal can have at most {MAX_LENGTH:,} characters.")
    text = " ".join(text.split()) or DEFAULT_GOAL
    match = re.fullmatch(
        r"(max|min)(?:imi[sz]e|imum)? (.+?)(?: (?:where|subject to|given) (.+?))?"
        r"(?:,? (?:with|at) (\S+ ?%?) confidence)?",
        text,
        re.IGNORECASE,
    )
    if match is None or re.search(r"[<>=≤≥]|\bwhere$", match[2]):
        raise CutlineError(f"Cannot read the goal {quoted(text)}. {_EXAMPLE}")
    metric = find_metric(match[2])
    conditions = tuple(map(parse_condition, split_conditions(match[3]))) if match[3] else ()
    if any(each.name == "net_benefit" for each in (metric, *(condition.metric for condition in conditions))):
        raise CutlineError(
            "Net benefit cannot be part of a goal: the threshold sets its exchange rate, so values at two "
            'thresholds do not compare. Give --cost-fp and --cost-fn, and use "min cost".'
        )
    confidence = typed_number(match[4]) if match[4] else None
    if match[4] and (confidence is None or not 0.5 <= confidence < 1):
        raise CutlineError(f"A confidence must be at least 50% and below 100%, not {quoted(match[4])}.")
    if confidence and not conditions:
        raise CutlineError(
            'Confidence applies to conditions. Add one, as in "min fpr where recall >= 0.9 with 95% confidence".'
        )
    return Goal(text, metric, 1 if match[1].lower() == "max" else -1, conditions, confidence)


class UnmetGoal(CutlineError):
    """No threshold meets a goal. `nearest` is the point that comes closest."""

    def __init__(self, message: str, nearest: Point) -> None:
        super().__init__(message)
        self.nearest = nearest
