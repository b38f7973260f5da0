"""`--require`: conditions that decide the exit status."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from cutline.base.errors import CutlineError
from cutline.base.text import quoted, suggestion
from cutline.decision.conditions import Limit, parse_comparison, parse_condition, split_conditions
from cutline.decision.search import rounding_tolerance
from cutline.evaluation import SUMMARIES, Evaluation
from cutline.metrics.lookup import normal_name
from cutline.metrics.point import Point
from cutline.study.study import Decision

_ALIASES = {
    "auc": "roc_auc",
    "auroc": "roc_auc",
    "ap": "average_precision",
    "pauc": "partial_auc",
    "logloss": "log_loss",
}
_SIZES = ("rows", "positives", "skipped")


@dataclass(frozen=True)
class Gate:
    text: str
    limit: Limit
    measure: Callable[[Evaluation, Point], float | None]


@dataclass(frozen=True)
class Verdict:
    condition: str
    model: str
    data: str
    value: float | None
    met: bool
    shortfall: float | None

    def __str__(self) -> str:
        subject = f"{self.condition} ({self.model} in {self.data})"
        if self.value is None:
            return f"Failed: {subject}: it is undefined."
        if self.met:
            return f"Passed: {subject}: it is {self.value:.6g}."
        return f"Failed: {subject}: it is {self.value:.6g}, which misses by {self.shortfall:.3g}."


def parse_gates(texts: Sequence[str]) -> list[Gate]:
    return [_gate(" ".join(part.split())) for text in texts for part in split_conditions(text)]


def _gate(text: str) -> Gate:
    given, limit = parse_comparison(text)
    name = _ALIASES.get(normal_name(given), normal_name(given))
    if name in SUMMARIES:
        if name != "log_loss" and limit.bound > 1:
            raise CutlineError(f"In {quoted(text)}, {name} is never above 1. For a percentage, add a % sign.")
        return Gate(text, limit, lambda model, _: model.summary_value(name))
    if name in _SIZES and text.endswith("%"):
        return Gate(text, limit, lambda model, _: getattr(model, name) / (model.rows + model.skipped))
    if name in _SIZES:
        return Gate(text, limit, lambda model, _: getattr(model, name))
    try:
        metric = parse_condition(text).metric
    except CutlineError as error:
        others = [*SUMMARIES, *_SIZES]
        raise CutlineError(f"{error} --require also takes {', '.join(others)}.{suggestion(name, others)}") from None
    return Gate(text, limit, lambda _, point: point.value(metric))


def judge(decision: Decision, gates: Sequence[Gate]) -> list[Verdict]:
    """Every gate on every model, and on its holdout too."""
    study, verdicts = decision.study, []
    for group in (study.models, study.holdouts):
        for name, model, threshold in zip(study.names, group, decision.thresholds, strict=False):
            tolerance = rounding_tolerance(model.ranking, model.deployment)
            for gate in gates:
                value = gate.measure(model, model.at(threshold))
                met = bool(gate.limit.shortfall(math.nan if value is None else value, tolerance) == 0)
                shortfall = None if value is None else 0 if met else abs(value - gate.limit.bound)
                verdicts.append(Verdict(gate.text, name, model.source, value, met, shortfall))
    return verdicts
