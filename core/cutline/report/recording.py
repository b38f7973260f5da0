"""From a decision to its record."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from cutline.base.progress import Progress
from cutline.base.version import __version__
from cutline.evaluation import SUMMARIES, Evaluation, Slice
from cutline.metrics.counts import CELLS
from cutline.metrics.point import Point
from cutline.metrics.table import METRICS
from cutline.report.command import command_for
from cutline.report.methods import methods_of
from cutline.report.record import (
    BaselineRecord,
    BinRecord,
    ComparisonRecord,
    CutRecord,
    HoldoutRecord,
    ModelRecord,
    OwnCutRecord,
    Record,
    Results,
    ReviewRecord,
    SliceRecord,
    Verdict,
)
from cutline.report.settings import settings_for
from cutline.statistics.calibration import Bin
from cutline.statistics.comparison import Comparison
from cutline.study.against import Against, against, pairs_with
from cutline.study.baseline import Baseline
from cutline.study.decision import Decision
from cutline.study.standing import Measured


def record_of(decision: Decision, verdicts: Sequence[Verdict] = (), folder: Path = Path()) -> Record:
    """Work out everything that a report shows. Its paths are relative to the `folder` where it will be saved."""
    study = decision.study
    conditions = tuple(dict.fromkeys(verdict.condition for verdict in verdicts))
    models = tuple(_model(decision, index) for index in range(len(study.models)))
    comparisons = tuple(_comparison(decision, a, b, test) for (a, b), test in study.comparisons().items())
    has_a_goal = any(choice.by_goal or choice.review_by_goal for choice in decision.choices)
    return Record(
        version=__version__,
        goal=decision.goal,
        goal_met=not decision.unmet if has_a_goal else None,
        unmet=decision.unmet,
        command=command_for(decision, conditions),
        settings=settings_for(decision, folder),
        baseline=_baseline(decision.baseline_for(0)),
        models=models,
        requirements=tuple(verdicts),
        comparisons=comparisons or None,
        methods=methods_of(decision),
    )


def _model(decision: Decision, index: int) -> ModelRecord:
    study = decision.study
    model = study.models[index]
    rule, reached = decision.rules[index], decision.choices[index].by_goal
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
        goal=reached.goal if reached else None,
        results=_results(model, rule.threshold),
        bounds=model.bounds,
        calibration=tuple(_bin(each) for each in model.calibration.bins),
        review=_review(decision, index),
        baseline=_baseline(decision.baseline_for(index)),
        against_baseline=_against(decision, index),
        on_new_data=decision.on_new_data(index),
        holdout=_holdout(decision, index),
        by=study.request.options.by,
        time_zone=_time_zone(decision, index),
        slices=_slices(decision, index),
    )


def _results(model: Evaluation, threshold: float) -> Results:
    point = model.at(threshold)
    cut = _cut(point)
    return Results(
        rows=model.rows,
        positives=model.positives,
        counts=cut.counts,
        metrics=cut.metrics,
        summary=model.summary,
        intervals=model.intervals(point),
        unlabelled=model.unlabelled_at(threshold),
    )


def _cut(point: Point) -> CutRecord:
    return CutRecord(
        threshold=point.threshold,
        counts={cell: point[cell] for cell in CELLS},
        metrics={name: point.value(metric) for name, metric in METRICS.items()},
    )


def _review(decision: Decision, index: int) -> ReviewRecord | None:
    if (band := decision.band(index)) is None:
        return None
    reached = decision.choices[index].review_by_goal
    return ReviewRecord(
        cut=_cut(band.loose),
        positives=band.positives,
        negatives=band.negatives,
        share=band.share,
        goal=reached.goal if reached else None,
    )


def _baseline(baseline: Baseline | None) -> BaselineRecord | None:
    if baseline is None:
        return None
    return BaselineRecord(
        name=baseline.name,
        rule=baseline.rule.operator,
        cut=_cut(baseline.point),
        summary={name: baseline.standing.overall(name) for name in SUMMARIES},
        file=baseline.file,
    )


def _against(decision: Decision, index: int) -> Against | None:
    if (baseline := decision.baseline_for(index)) is None:
        return None
    ours = Measured(decision.study.models[index], decision.rules[index].threshold)
    return against(ours, baseline, pairs_with(ours.model, baseline, Progress()), list(METRICS.values()))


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
        goal_met=decision.goal_holds_on_holdout(index),
    )


def _time_zone(decision: Decision, index: int) -> str | None:
    column = decision.study.request.options.by
    slices = decision.study.slices(index, column).values() if column is not None else ()
    return "UTC" if any(part.in_time and part.in_time.is_in_utc for part in slices) else None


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
            own=_own_cut(decision, index, part),
        )
    return records


def _own_cut(decision: Decision, index: int, part: Slice) -> OwnCutRecord | None:
    if (reached := decision.own_cut(index, part)) is None:
        return None
    return OwnCutRecord(cut=_cut(part.evaluation.at(reached.threshold)), goal_met=reached.unmet is None)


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
