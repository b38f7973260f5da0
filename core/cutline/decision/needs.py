"""From a bare need, such as `recall >= 90%` or `90% recall`, to the goal that is meant by it."""

import re

from cutline.decision.conditions import Condition, parse_condition, split_conditions
from cutline.metrics.counts import Counts
from cutline.metrics.lookup import find_metric
from cutline.metrics.metric import Metric

_ALREADY_A_GOAL = re.compile(r"$|max|min", re.IGNORECASE)
_NEED = re.compile(r"(?:where )?(?P<conditions>.+?)(?P<confidence>,? (?:with|at) \S+ ?%? confidence)?", re.IGNORECASE)
_LEVEL = r"(?P<level>[\d.,]+ ?%?)"
_NAME = r"(?P<name>[a-z][^<>=≤≥]*?)"
_LEVELS_WITHOUT_A_SIDE = (
    re.compile(rf"{_LEVEL} {_NAME}", re.IGNORECASE),
    re.compile(rf"{_NAME}(?: ?==? ?| of | ){_LEVEL}", re.IGNORECASE),
)
_ANY_COMPARISON = re.compile("[<>=≤≥]")

# Which way a metric moves is read off these, so that no metric need declare it.
_GOOD_MODEL = Counts(tp=95, fp=5, fn=5, tn=895, fp_cost=5, fn_cost=5)
_POOR_MODEL = Counts(tp=50, fp=400, fn=50, tn=500, fp_cost=400, fn_cost=50)
_FEW_FLAGS = Counts(tp=50, fp=10, fn=50, tn=890, fp_cost=10, fn_cost=50)
_MANY_FLAGS = Counts(tp=95, fp=400, fn=5, tn=500, fp_cost=400, fn_cost=5)


def as_goal(text: str) -> str:
    """Conditions alone get the aim that pulls against them. Other text is left for `parse_goal` to read or refuse.

    Conditions that ask for more flags are met with the fewest false alarms, and any others with the most recall.
    """
    text = " ".join(text.split())
    need = _NEED.fullmatch(text)
    if need is None or _ALREADY_A_GOAL.match(text):
        return text
    parts = [_with_a_side(part) for part in split_conditions(need["conditions"])]
    if not all(map(_ANY_COMPARISON.search, parts)):
        return text
    conditions = [parse_condition(part) for part in parts]
    aim = "min fpr" if all(map(_asks_for_more_flags, conditions)) else "max recall"
    return f"{aim} where {' and '.join(parts)}{need['confidence'] or ''}"


def _with_a_side(text: str) -> str:
    """A threshold seldom gives a level exactly, so "90% recall" means that or better."""
    for pattern in _LEVELS_WITHOUT_A_SIDE:
        if match := pattern.fullmatch(text):
            higher_is_better = _rises(find_metric(match["name"]), _POOR_MODEL, _GOOD_MODEL)
            return f"{match['name']} {'>=' if higher_is_better else '<='} {match['level']}"
    return text


def _asks_for_more_flags(condition: Condition) -> bool:
    return _rises(condition.metric, _FEW_FLAGS, _MANY_FLAGS) == condition.limit.is_floor


def _rises(metric: Metric, before: Counts, after: Counts) -> bool:
    return bool(metric.values(after) > metric.values(before))
