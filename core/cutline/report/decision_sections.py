"""The parts of a report that only a review cut, a baseline or a goal with slices brings."""

from collections.abc import Iterator

from cutline.base.text import amount, change, class_in_words, exact, percent, rate
from cutline.metrics.table import METRICS
from cutline.report.record import ModelRecord
from cutline.report.section import Row, Section
from cutline.statistics.changes import SWAPS

_OWN_RATES = ("precision", "recall", "fpr")
_OWN_LEGEND = (
    "Each rate is at the shared threshold, and then at the one that the goal would choose for that slice alone."
)


def review_facts(model: ModelRecord) -> Iterator[str]:
    if (review := model.review) is None:
        return
    size = amount(review.positives + review.negatives)
    yield (
        f"Review: from {exact(review.cut.threshold)} to the threshold, {size} {model.unit or 'rows'} "
        f"({percent(review.share)}), {amount(review.positives)} of them {class_in_words(model.positive, model.label)}. "
        f"With those, recall is {rate(review.cut.metrics['recall'])}"
    )
    if review.goal:
        yield f"Goal for review: {review.goal}"


def against_the_baseline(model: ModelRecord) -> Iterator[Section]:
    baseline, against = model.baseline, model.against_baseline
    if baseline is None or against is None:
        return
    whence = f", as saved in {baseline.file}" if baseline.file else ""
    sentences = [f"Baseline: {baseline.name} {baseline.rule} {exact(baseline.cut.threshold)}{whence}"]
    if against.swaps:
        kinds = (f"{SWAPS[kind]} {amount(count)}" for kind, count in against.swaps._asdict().items())
        sentences.append(f"Changed sides: {', '.join(kinds)}")

    rows: list[Row] = [("Metric", "Baseline", "Now", "Change", "95% CI")]
    for name, metric in METRICS.items():
        before, now = baseline.cut.metrics[name], model.results.metrics[name]
        if before is not None and now is not None:
            interval = metric.show_change_span(against.intervals[name])
            rows.append(
                (metric.label, metric.show(before), metric.show(now), change(now, before, metric.show), interval)
            )
    yield Section("Against the baseline", tuple(sentences), tuple(rows))


def own_cuts(model: ModelRecord) -> Iterator[Section]:
    rows: list[Row] = []
    for name, part in (model.slices or {}).items():
        if own := part.own:
            threshold = exact(own.cut.threshold) + ("" if own.goal_met else " (not met)")
            rates = (f"{rate(part.results.metrics[each])} → {rate(own.cut.metrics[each])}" for each in _OWN_RATES)
            rows.append((name, threshold, *rates))
    if rows:
        header = ("Slice", "Own threshold", *(METRICS[name].label for name in _OWN_RATES))
        yield Section("What one threshold costs each slice", (_OWN_LEGEND,), (header, *rows))
