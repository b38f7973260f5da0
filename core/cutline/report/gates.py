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
from cutline.report.record import Verdict
from cutline.study.decision import Decision

Measure = Callable[[Evaluation, Point], float | None]

_SUMMARY_NAMES = {alias: name for name, summary in SUMMARIES.items() for alias in (name, *summary.aliases)}
_SIZES: dict[str, Callable[[Evaluation], int]] = {
    "rows": lambda model: model.rows,
    "positives": lambda model: model.positives,
    "skipped": lambda model: model.skipped,
}


@dataclass(frozen=True)
class Gate:
    text: str
    limit: Limit
    measure: Measure

    def verdict(self, name: str, model: Evaluation, threshold: float) -> Verdict:
        value = self.measure(model, model.at(threshold))
        if value is None or math.isnan(value):
            return Verdict(self.text, name, model.source, value=None, met=False, shortfall=None)
        tolerance = rounding_tolerance(model.ranking, model.deployment)
        met = bool(self.limit.shortfall(value, tolerance) == 0)
        shortfall = 0 if met else abs(value - self.limit.bound)
        return Verdict(self.text, name, model.source, value, met, shortfall)


def judge(decision: Decision, gates: Sequence[Gate]) -> list[Verdict]:
    """Every gate on every model, and on its holdout too."""
    study = decision.study
    verdicts = []
    for models in (study.models, study.holdouts):
        for name, model, rule in zip(study.names, models, decision.rules, strict=False):
            verdicts += [gate.verdict(name, model, rule.threshold) for gate in gates]
    return verdicts


def parse_gates(texts: Sequence[str]) -> list[Gate]:
    """A gate for each condition in these texts, which may join several with "and"."""
    conditions = [" ".join(part.split()) for text in texts for part in split_conditions(text)]
    return [_gate(condition) for condition in conditions]


def _gate(text: str) -> Gate:
    subject, limit = parse_comparison(text)
    name = normal_name(subject)
    if name in _SUMMARY_NAMES:
        return Gate(text, limit, _summary_measure(_SUMMARY_NAMES[name], text, limit))
    if name in _SIZES:
        return Gate(text, limit, _size_measure(name, as_share=text.endswith("%")))
    return Gate(text, limit, _metric_measure(name, text))


def _summary_measure(name: str, text: str, limit: Limit) -> Measure:
    summary = SUMMARIES[name]
    if summary.at_most_one and limit.bound > 1:
        raise CutlineError(f"In {quoted(text)}, {name} is never above 1. For a percentage, add a % sign.")
    return lambda model, _: summary.measure(model)


def _size_measure(name: str, as_share: bool) -> Measure:
    size = _SIZES[name]
    if as_share:
        return lambda model, _: size(model) / (model.rows + model.skipped)
    return lambda model, _: size(model)


def _metric_measure(name: str, text: str) -> Measure:
    try:
        metric = parse_condition(text).metric
    except CutlineError as error:
        others = [*SUMMARIES, *_SIZES]
        raise CutlineError(f"{error} --require also takes {', '.join(others)}.{suggestion(name, others)}") from None
    return lambda _, point: point.value(metric)
