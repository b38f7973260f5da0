"""Conditions on a metric, as goals and gates state them: `recall >= 90%`."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from cutline.base.errors import CutlineError
from cutline.base.text import quoted, typed_number
from cutline.metrics.lookup import find_metric
from cutline.metrics.metric import Metric
from cutline.metrics.table import METRICS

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
