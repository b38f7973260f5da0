"""The decision record: what `--format json` prints, and what the other formats are written from."""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from cutline.base.text import exact
from cutline.base.version import __version__
from cutline.evaluation import Evaluation, Slice
from cutline.metrics.counts import CELLS
from cutline.metrics.table import METRICS
from cutline.report.command import command_for
from cutline.report.gates import Verdict
from cutline.study.study import Decision

Record = dict[str, Any]

SCHEMA = 1
OPTIMISTIC = "A goal chose this threshold on the same data, so its figures are optimistic. Check it with --holdout."


def record_of(decision: Decision, verdicts: Sequence[Verdict] = ()) -> Record:
    study = decision.study
    record = {
        "schema": SCHEMA,
        "version": __version__,
        "goal": decision.goal,
        "goal_met": None if decision.goal is None else not decision.unmet,
        "unmet": list(decision.unmet),
        "command": command_for(decision, tuple(dict.fromkeys(verdict.condition for verdict in verdicts))),
        "models": [_model(decision, index) for index in range(len(study.models))],
        "requirements": [asdict(verdict) for verdict in verdicts],
    }
    if len(study.models) > 1:
        record["comparisons"] = [_comparison(decision, *pair) for pair in study.comparisons()]
    return record


def as_json(record: Record) -> str:
    def strict(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: strict(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [strict(item) for item in value]
        if isinstance(value, float) and not math.isfinite(value):
            return None if math.isnan(value) else exact(value)
        return value

    return json.dumps(strict(record), indent=2, allow_nan=False) + "\n"


def _results(model: Evaluation, threshold: float, bootstrap: bool = True) -> Record:
    point = model.at(threshold)
    return {
        "rows": model.rows,
        "positives": model.positives,
        "counts": {cell: point[cell] for cell in CELLS},
        "metrics": {name: point.value(metric) for name, metric in METRICS.items()},
        "summary": model.summary,
        "intervals": model.intervals(point, bootstrap),
    }


def _model(decision: Decision, index: int) -> Record:
    study, threshold = decision.study, decision.thresholds[index]
    model = study.models[index]
    record = {
        "name": study.names[index],
        "source": model.source,
        "score": model.name,
        "label": model.label,
        "positive": model.positive,
        "negative": model.negative,
        "skipped": model.skipped,
        "notes": [*model.notes, *([OPTIMISTIC] if decision.goal and not study.holdouts else [])],
        "rule": model.rule,
        "threshold": threshold,
        **_results(model, threshold),
        "bounds": model.bounds,
        "calibration": [{**asdict(each), "rate": each.rate} for each in model.calibration.bins],
    }
    if study.holdouts:
        holdout = study.holdouts[index]
        described = {"source": holdout.source, "skipped": holdout.skipped, "notes": list(holdout.notes)}
        record["holdout"] = described | _results(holdout, threshold)
    if (column := study.request.options.by) is not None:
        slices = list(study.slices(index, column).values())
        record |= {"by": column, "slices": {each.name: _slice(each, slices, model, threshold) for each in slices}}
    return record


def _slice(part: Slice, slices: list[Slice], model: Evaluation, threshold: float) -> Record:
    found = part.differences(part.evaluation.at(threshold), model.at(threshold), len(slices))
    return _results(part.evaluation, threshold, bootstrap=False) | {
        "differs": {name: "higher" if sign > 0 else "lower" for name, sign in found.items()},
        "too_small": part.small,
    }


def _comparison(decision: Decision, a: int, b: int) -> Record:
    study = decision.study
    test = study.comparisons()[a, b]
    cuts = [study.models[index].ranking.cut(decision.thresholds[index]) for index in (a, b)]
    only_a, only_b = test.pairs.only_right(*cuts) if test.pairs else (None, None)
    return {
        "a": study.names[a], "b": study.names[b], "difference": test.difference, "interval": test.interval,
        "z": test.z, "p": test.p, "method": test.method, "paired_rows": test.pairs and len(test.pairs.a.truth),
        "only_a_right": only_a, "only_b_right": only_b,
    }  # fmt: skip
