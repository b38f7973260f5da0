"""From a decision to its record."""

from collections.abc import Sequence
from dataclasses import replace

from cutline.base.version import __version__
from cutline.evaluation import Evaluation
from cutline.metrics.counts import CELLS
from cutline.metrics.table import METRICS
from cutline.report.command import command_for
from cutline.report.methods import methods_of
from cutline.report.record import (
    BinRecord,
    ComparisonRecord,
    HoldoutRecord,
    ModelRecord,
    Record,
    Results,
    SliceRecord,
    Verdict,
)
from cutline.statistics.calibration import Bin
from cutline.statistics.comparison import Comparison
from cutline.study.decision import Decision


def record_of(decision: Decision, verdicts: Sequence[Verdict] = ()) -> Record:
    """Work out everything that a report shows."""
    study = decision.study
    conditions = tuple(dict.fromkeys(verdict.condition for verdict in verdicts))
    models = tuple(_model(decision, index) for index in range(len(study.models)))
    comparisons = tuple(_comparison(decision, a, b, test) for (a, b), test in study.comparisons().items())
    return Record(
        version=__version__,
        goal=decision.goal,
        goal_met=None if decision.goal is None else not decision.unmet,
        unmet=decision.unmet,
        command=command_for(decision, conditions),
        models=models,
        requirements=tuple(verdicts),
        comparisons=comparisons or None,
        methods=methods_of(decision),
    )


def _model(decision: Decision, index: int) -> ModelRecord:
    study = decision.study
    model = study.models[index]
    rule = decision.rules[index]
    return ModelRecord(
        name=study.names[index],
        source=model.source,
        score=rule.score,
        label=model.label,
        positive=model.positive,
        negative=model.negative,
        skipped=model.skipped,
        left_out=model.left_out,
        notes=model.noted,
        reasons=study.datasets[index].reading.reasons,
        rule=rule.operator,
        threshold=rule.threshold,
        is_default=decision.is_default(index),
        unit=None if model.whole else model.unit_of(None),
        results=_results(model, rule.threshold),
        bounds=model.bounds,
        calibration=tuple(_bin(each) for each in model.calibration.bins),
        on_new_data=decision.on_new_data(index),
        holdout=_holdout(decision, index),
        by=study.request.options.by,
        slices=_slices(decision, index),
    )


def _results(model: Evaluation, threshold: float) -> Results:
    point = model.at(threshold)
    return Results(
        rows=model.rows,
        positives=model.positives,
        counts={cell: point[cell] for cell in CELLS},
        metrics={name: point.value(metric) for name, metric in METRICS.items()},
        summary=model.summary,
        intervals=model.intervals(point),
    )


def _bin(found: Bin) -> BinRecord:
    return BinRecord(
        low=found.low,
        high=found.high,
        size=found.size,
        positives=found.positives,
        mean_score=found.mean_score,
        rate=found.rate,
    )


def _holdout(decision: Decision, index: int) -> HoldoutRecord | None:
    if not decision.study.holdouts:
        return None
    holdout = decision.study.holdouts[index]
    results = _results(holdout, decision.rules[index].threshold)
    return HoldoutRecord(
        source=holdout.source,
        skipped=holdout.skipped,
        left_out=holdout.left_out,
        notes=holdout.noted,
        results=results,
    )


def _slices(decision: Decision, index: int) -> dict[str, SliceRecord] | None:
    column = decision.study.request.options.by
    if column is None:
        return None
    slices = decision.study.slices(index, column)
    threshold = decision.rules[index].threshold
    whole = decision.study.models[index].tally(threshold)
    records = {}
    for name, part in slices.items():
        signs = part.differences(threshold, whole, len(slices))
        records[name] = SliceRecord(
            results=_results(part.evaluation, threshold),
            differs={metric: "higher" if sign > 0 else "lower" for metric, sign in signs.items()},
            too_small=part.small,
        )
    return records


def _comparison(decision: Decision, a: int, b: int, test: Comparison) -> ComparisonRecord:
    study = decision.study
    record = ComparisonRecord(
        a=study.names[a],
        b=study.names[b],
        difference=test.difference,
        interval=test.interval,
        z=test.z,
        p=test.p,
        method=test.method,
    )
    if test.pairs is None:
        return record
    cut_a = study.models[a].ranking.cut(decision.rules[a].threshold)
    cut_b = study.models[b].ranking.cut(decision.rules[b].threshold)
    only_a, only_b = test.pairs.only_right(cut_a, cut_b)
    return replace(record, paired_rows=test.pairs.rows, only_a_right=only_a, only_b_right=only_b)
