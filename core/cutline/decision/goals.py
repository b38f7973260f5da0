"""The small language of goals and conditions: `max recall where fpr <= 1% with 95% confidence`."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from cutline.base.errors import CutlineError
from cutline.base.text import quoted, typed_number
from cutline.metrics.table import METRICS, Metric, Point, find_metric

DEFAULT_GOAL = "max f1"
MAX_LENGTH = 1000
_EXAMPLE = 'Write a goal such as "max f1" or "max recall where fpr <= 1% and flagged <= 500".'
_OPERATORS = {"≥": ">=", "≤": "<=", "=>": ">=", "=<": "<=", "==": "="}


@dataclass(frozen=True)
class Limit:
    """A bound on a number."""

    operator: str
    bound: float

    def shortfall(self, values: Any, tolerance: float) -> Any:
        """0 where the bound is met, else how far off, relative to the bound. An undefined value is infinitely far."""
        slack, size = tolerance * abs(self.bound), abs(self.bound) or 1
        over = values - self.bound
        met = {
            ">=": over >= -slack, "<=": over <= slack, ">": over > slack, "<": over < -slack, "=": abs(over) <= slack,
        }[self.operator]  # fmt: skip
        return np.where(met, 0, np.where(np.isnan(over), np.inf, abs(over) / size + 1e-9))


@dataclass(frozen=True)
class Condition:
    metric: Metric
    limit: Limit
    text: str


@dataclass(frozen=True)
class Goal:
    text: str
    metric: Metric
    sign: int
    """1 to maximise, -1 to minimise."""
    conditions: tuple[Condition, ...] = ()
    confidence: float | None = None


def split_conditions(text: str) -> list[str]:
    return re.split(r"(?i)\s+and\s+|\s*&&?\s*|,\s+(?=[a-z])", text)


def parse_comparison(text: str) -> tuple[str, Limit]:
    """The name on the left, and its limit."""
    match = re.fullmatch(r"([^<>=≤≥]+)(>=|<=|=>|=<|==|[<>=≤≥])([^<>=≤≥]+)", text.strip())
    bound = typed_number(match[3]) if match else None
    if match is None or bound is None or not np.isfinite(bound):
        raise CutlineError(f'Cannot read the condition {quoted(text.strip())}. Write one such as "recall >= 0.9".')
    return match[1].strip(), Limit(_OPERATORS.get(match[2], match[2]), bound)


def parse_condition(text: str) -> Condition:
    name, limit = parse_comparison(text)
    metric, text = find_metric(name), " ".join(text.split())
    if text.endswith("%") and metric.name == "flagged":
        metric = METRICS["flag_rate"]
    if text.endswith("%") and metric.kind == "amount":
        raise CutlineError(f"In {quoted(text)}, {metric.name} is an amount, not a share. Give a plain number.")
    if metric.kind in ("share", "index") and abs(limit.bound) > 1:
        raise CutlineError(f"In {quoted(text)}, {metric.name} is never above 1. For a percentage, add a % sign.")
    return Condition(metric, limit, text)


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
