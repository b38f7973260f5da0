"""Conditions on a metric, as goals and gates state them: `recall >= 90%`."""

import math
import re
from dataclasses import dataclass, replace

import numpy as np

from cutline.base.errors import CutlineError
from cutline.base.text import quoted, typed_number
from cutline.metrics.lookup import find_metric
from cutline.metrics.metric import Metric
from cutline.metrics.point import Point
from cutline.ranking.sorting import Numbers

_COMPARISON = re.compile(
    r"""
    (?P<name>     [^<>=≤≥]+ )
    (?P<operator> >= | <= | => | =< | == | [<>=≤≥] )
    (?P<bound>    [^<>=≤≥]+ )
    """,
    re.VERBOSE,
)
_FROM_BASELINE = re.compile(r"(?:baseline|pin)\s*(?P<offset>[-+−].+)?", re.IGNORECASE)
NEEDS_A_BASELINE = (
    '{} needs a baseline. Pass --baseline "COLUMN >= T" or --baseline FILE, or pin one with p in the app.'
)
_OTHER_SPELLINGS = {"≥": ">=", "≤": "<=", "=>": ">=", "=<": "<=", "==": "="}
# A comma separates only before a word, so that 1,500 stays a number.
_SEPARATOR = re.compile(r"\s+and\s+|\s*&&?\s*|,\s+(?=[a-z])", re.IGNORECASE)
# A value that lies on a strict bound is no distance from it, and yet fails.
_LEAST_SHORTFALL = 1e-9


@dataclass(frozen=True)
class Limit:
    """A bound on a number."""

    operator: str
    """One of >=, >, <=, < and =."""
    bound: float
    from_baseline: bool = False
    """The bound is what to add to the baseline's value."""

    def resolved(self, baseline: float | None) -> "Limit":
        """With a plain number for its bound."""
        if not self.from_baseline or baseline is None:
            return self
        return Limit(self.operator, baseline + self.bound)

    @property
    def is_floor(self) -> bool:
        return self.operator in (">=", ">")

    @property
    def is_ceiling(self) -> bool:
        return self.operator in ("<=", "<")

    def shortfall(self, values: Numbers, tolerance: float) -> Numbers:
        """0 where the bound is met, else how far off, relative to the bound. An undefined value is infinitely far.

        A value within the relative `tolerance` of the bound counts as lying on it.
        """
        excess = values - self.bound
        met = self._allows(excess, slack=tolerance * abs(self.bound))
        distance = abs(excess) / (abs(self.bound) or 1) + _LEAST_SHORTFALL
        return np.where(met, 0, np.where(np.isnan(excess), np.inf, distance))

    def _allows(self, excess: Numbers, slack: float) -> Numbers:
        match self.operator:
            case ">=":
                return excess >= -slack
            case ">":
                return excess > slack
            case "<=":
                return excess <= slack
            case "<":
                return excess < -slack
        return abs(excess) <= slack


@dataclass(frozen=True)
class Condition:
    """A limit on a metric, with the words in which the user gave it."""

    metric: Metric
    limit: Limit
    text: str

    def resolved(self, baseline: Point | None) -> "Condition":
        """With a plain number in place of the word baseline."""
        if not self.limit.from_baseline:
            return self
        if baseline is None:
            raise CutlineError(NEEDS_A_BASELINE.format(quoted(self.text)))
        if (value := baseline.value(self.metric)) is None:
            raise CutlineError(
                f"In {quoted(self.text)}, the baseline has no {self.metric.name}: it is undefined there."
            )
        return replace(self, limit=self.limit.resolved(value))


def split_conditions(text: str) -> list[str]:
    """The conditions in a list that is joined by "and", "&" or commas."""
    return _SEPARATOR.split(text)


def parse_comparison(text: str) -> tuple[str, Limit]:
    """The name on the left, which need not be a metric's, and its limit."""
    match = _COMPARISON.fullmatch(text.strip())
    typed = match["bound"].strip() if match else ""
    if from_baseline := _FROM_BASELINE.fullmatch(typed):
        typed = (from_baseline["offset"] or "0").replace(" ", "")
    bound = typed_number(typed)
    if match is None or bound is None or not math.isfinite(bound):
        raise CutlineError(f'Cannot read the condition {quoted(text.strip())}. Write one such as "recall >= 0.9".')
    operator = _OTHER_SPELLINGS.get(match["operator"], match["operator"])
    return match["name"].strip(), Limit(operator, bound, bool(from_baseline))


def parse_condition(text: str) -> Condition:
    """Read one condition, and refuse a bound that is in the wrong units for its metric."""
    name, limit = parse_comparison(text)
    metric = find_metric(name)
    text = " ".join(text.split())
    if text.endswith("%") and metric.kind == "amount":
        if metric.as_share is None:
            raise CutlineError(f"In {quoted(text)}, {metric.name} is an amount, not a share. Give a plain number.")
        metric = find_metric(metric.as_share)
    if metric.kind in ("share", "index") and abs(limit.bound) > 1:
        raise CutlineError(f"In {quoted(text)}, {metric.name} is never above 1. For a percentage, add a % sign.")
    return Condition(metric, limit, text)
