"""`--require`: conditions that decide the exit status."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from cutline.base.errors import CutlineError
from cutline.base.options import Options
from cutline.base.text import quoted, suggestion
from cutline.decision.conditions import NEEDS_A_BASELINE, Limit, parse_comparison, parse_condition, split_conditions
from cutline.decision.search import rounding_tolerance
from cutline.evaluation import SUMMARIES, Evaluation
from cutline.metrics.lookup import normal_name
from cutline.report.record import Verdict
from cutline.study.decision import Decision
from cutline.study.standing import SIZES, Measured, Standing

Measure = Callable[[Standing], float | None]

_SUMMARY_NAMES = {alias: name for name, summary in SUMMARIES.items() for alias in (name, *summary.aliases)}
_IN_EVERY_SLICE = re.compile(r"\s+(in|for|on)\s+(every|each|all)\s+slices?$", re.IGNORECASE)


@dataclass(frozen=True)
class Gate:
    text: str
    limit: Limit
    measure: Measure
    in_every_slice: bool = False

    def verdict(self, name: str, ours: Measured, baseline: Standing | None) -> Verdict:
        """An undefined value fails, and so does one whose baseline is undefined."""
        model = ours.model
        theirs = self.measure(baseline) if baseline and self.limit.from_baseline else None
        verdict = Verdict(self.text, name, model.source, value=None, met=False, shortfall=None, baseline=theirs)
        value = self.measure(ours)
        if value is None or math.isnan(value):
            return verdict
        if self.limit.from_baseline and theirs is None:
            return replace(verdict, value=value)
        limit = self.limit.resolved(theirs)
        met = bool(limit.shortfall(value, rounding_tolerance(model.ranking, model.deployment)) == 0)
        return replace(verdict, value=value, met=met, shortfall=0 if met else abs(value - limit.bound))


def judge(decision: Decision, gates: Sequence[Gate]) -> list[Verdict]:
    """Every gate on every model, and on its holdout too."""
    study = decision.study
    verdicts: list[Verdict] = []
    for models in (study.models, study.holdouts):
        for index, model in enumerate(models):
            baseline = decision.baseline_for(index)
            theirs = None
            if baseline is not None:
                theirs = baseline.standing if models is study.models else baseline.on_holdout
            for gate in gates:
                verdicts += _verdicts(gate, decision, index, model, theirs)
    return verdicts


def _verdicts(
    gate: Gate, decision: Decision, index: int, model: Evaluation, baseline: Standing | None
) -> Iterator[Verdict]:
    study = decision.study
    name, threshold = study.names[index], decision.rules[index].threshold
    if not gate.in_every_slice:
        yield gate.verdict(name, Measured(model, threshold), baseline)
        return
    column = study.request.options.by or ""
    theirs = baseline.slices(column) if baseline and gate.limit.from_baseline else {}
    if gate.limit.from_baseline and not theirs:
        raise CutlineError(f"The baseline has no slices by {quoted(column)}. Save its record with that --by.")
    for part in study.slices_of(model, column).values():
        verdict = gate.verdict(name, Measured(part.evaluation, threshold), theirs.get(part.name))
        is_undefined = verdict.shortfall is None
        yield replace(verdict, slice=part.name, met=verdict.met or is_undefined)


def parse_gates(texts: Sequence[str], options: Options) -> list[Gate]:
    """A gate for each condition in these texts, which may join several with "and"."""
    gates: list[Gate] = []
    for text in texts:
        conditions = [" ".join(part.split()) for part in split_conditions(text)]
        # Said once at the end, it is about them all.
        if ending := _IN_EVERY_SLICE.search(conditions[-1]):
            conditions = [_IN_EVERY_SLICE.sub("", each) + ending.group() for each in conditions]
        gates += map(_gate, conditions)
    for gate in gates:
        if gate.in_every_slice and options.by is None:
            raise CutlineError(f"{quoted(gate.text)} needs slices. Pass --by COLUMN.")
        if gate.limit.from_baseline and options.baseline is None:
            raise CutlineError(NEEDS_A_BASELINE.format(quoted(gate.text)))
    return gates


def _gate(text: str) -> Gate:
    condition = _IN_EVERY_SLICE.sub("", text)
    subject, limit = parse_comparison(condition)
    name = normal_name(subject)
    if name in _SUMMARY_NAMES:
        measure = _summary_measure(_SUMMARY_NAMES[name], condition, limit)
    elif name in SIZES:
        measure = _size_measure(name, as_share=condition.endswith("%"))
    else:
        measure = _metric_measure(name, condition)
    return Gate(text, limit, measure, in_every_slice=condition != text)


def _summary_measure(name: str, text: str, limit: Limit) -> Measure:
    if SUMMARIES[name].at_most_one and abs(limit.bound) > 1:
        raise CutlineError(f"In {quoted(text)}, {name} is never above 1. For a percentage, add a % sign.")
    return lambda standing: standing.overall(name)


def _size_measure(name: str, as_share: bool) -> Measure:
    def size(standing: Standing) -> float | None:
        rows = standing.overall(name)
        read = (standing.overall("rows") or 0) + (standing.overall("skipped") or 0)
        return rows / read if as_share and rows is not None and read else rows

    return size


def _metric_measure(name: str, text: str) -> Measure:
    try:
        metric = parse_condition(text).metric
    except CutlineError as error:
        others = [*SUMMARIES, *SIZES]
        raise CutlineError(f"{error} --require also takes {', '.join(others)}.{suggestion(name, others)}") from None
    return lambda standing: standing.point.value(metric)
