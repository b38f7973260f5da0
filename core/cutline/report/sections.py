"""A record as headings, sentences and tables, for the text and Markdown reports to lay out."""

from collections.abc import Iterator

from cutline.base.notes import beside_a_count
from cutline.base.text import UNDEFINED, amount, class_in_words, exact, fixed, p_value, plural, rate, rate_span, span
from cutline.decision.new_data import OnNewData
from cutline.evaluation import SUMMARIES
from cutline.metrics.table import METRICS
from cutline.report.decision_sections import against_the_baseline, own_cuts, review_facts
from cutline.report.record import ComparisonRecord, ModelRecord, Record, Results, SliceRecord
from cutline.report.section import Row, Section

_SLICE_RATES = ("precision", "recall", "fpr", "roc_auc")
_SLICE_LEGEND = (
    "(higher) and (lower) mark a rate that differs from the other rows' beyond noise; ? marks too few rows to judge."
)
_DEFAULT = "Threshold: only a default. Choose one with --goal or --threshold."
_NEW_DATA_LEGEND = (
    "New data is what to expect of this threshold on other rows, and has the interval.",
    "Where it is empty the threshold plays no part, and the interval is that of Value.",
)


def sections_of(record: Record) -> Iterator[Section]:
    for index, model in enumerate(record.models):
        yield Section(_title(model), _facts(model))
        yield Section(table=_matrix(model))
        yield Section("", _NEW_DATA_LEGEND if model.on_new_data else (), _figures(model), plots_of=index)
        yield from against_the_baseline(model)
        yield _calibration(model)
        if model.slices is not None:
            zone = f", in {model.time_zone}" if model.time_zone else ""
            yield Section(f"By {model.by}{zone}", (_SLICE_LEGEND,), _slices(model.results, model.slices))
            yield from own_cuts(model)
    if record.comparisons:
        yield Section("Comparison of ROC AUC", table=_comparisons(record.comparisons))
    if record.unmet:
        yield Section("Goal not met", record.unmet)
    if record.requirements:
        yield Section("Requirements", tuple(str(verdict) for verdict in record.requirements))
    yield Section("Methods", record.methods, is_prose=True)


def _title(model: ModelRecord) -> str:
    shares_its_column = model.left_out.of_other_models > 0
    return f"{model.name if shares_its_column else model.score} in {model.source}"


def _facts(model: ModelRecord) -> tuple[str, ...]:
    facts = [
        f"Rule: {model.score} {model.rule} {exact(model.threshold)} means {class_in_words(model.positive, model.label)}"
    ]
    if model.is_default:
        facts.append(_DEFAULT)
    if model.goal:
        facts.append(f"Goal: {model.goal}")
    if model.on_new_data:
        facts.append(f"Range: {model.on_new_data.range_in_words}")
    facts += review_facts(model)
    facts.append(f"Data: {_size(model.results, model)} in {model.label}")
    facts += _unlabelled(model.results)
    if model.unit:
        facts.append(f"Counts: TP, FP, FN, TN and Flagged are {model.unit}, and not numbers of rows")
    waiting = model.results.unlabelled
    facts += [f"Note: {note}" for note in beside_a_count(model.notes, waiting.rows if waiting else 0)]
    for area, ends in model.bounds.items():
        facts.append(f"Bounds: {SUMMARIES[area].label} lies within {span(ends, 6)}")
    if holdout := model.holdout:
        size = _size(holdout.results, model)
        facts.append(f"Holdout: {holdout.source}, {size}, at the same threshold")
        if holdout.goal_met is not None:
            facts.append(f"Goal on the holdout: its conditions {'still hold' if holdout.goal_met else 'do not hold'}")
        facts += [f"Note on the holdout: {note}" for note in holdout.notes if note not in model.notes]
    return tuple(facts)


def _unlabelled(results: Results) -> list[str]:
    if (waiting := results.unlabelled) is None:
        return []
    return [f"No label yet: {plural(waiting.rows, 'more row')}, {waiting.flagged:,} of them flagged"]


def _size(results: Results, model: ModelRecord) -> str:
    return f"{plural(results.rows, 'row')}, {results.positives:,} of them {class_in_words(model.positive, model.label)}"


def _with_holdout(model: ModelRecord) -> list[Results]:
    if model.holdout is None:
        return [model.results]
    return [model.results, model.holdout.results]


def _matrix(model: ModelRecord) -> tuple[Row, ...]:
    def cells(*names: str) -> list[str]:
        return [f"{name.upper()} {amount(results.counts[name])}" for results in _with_holdout(model) for name in names]

    positive, negative = class_in_words(model.positive, model.label), class_in_words(model.negative, model.label)
    calls = [f"says {positive}", f"says {negative}"]
    if model.holdout:
        calls += [f"holdout {call}" for call in calls]
    return (
        ("", *calls),
        (f"is {positive}", *cells("tp", "fn")),
        (f"is {negative}", *cells("fp", "tn")),
    )


def _figures(model: ModelRecord) -> tuple[Row, ...]:
    """Each interval stands beside the figure that it is for. Once a goal has chosen, that is the one for new data."""
    header = ["Metric", "Value", "New data", "95% CI"] if model.on_new_data else ["Metric", "Value", "95% CI"]
    if model.holdout:
        header += ["Holdout", "95% CI"]

    rows = [tuple(header)]
    for name, label in _labels(model.results).items():
        value, interval = _shown(model.results, name)
        cells = [label, value]
        if model.on_new_data is None:
            cells.append(interval)
        elif name in METRICS:
            cells += _expected(model.on_new_data, name)
        else:
            cells += ["", interval]
        if model.holdout:
            cells += _shown(model.holdout.results, name)
        rows.append(tuple(cells))
    return tuple(rows)


def _expected(on_new_data: OnNewData, name: str) -> tuple[str, str]:
    metric, value = METRICS[name], on_new_data.metrics[name]
    return metric.show_estimate(value), metric.show_span(on_new_data.intervals.get(name), value)


def _labels(results: Results) -> dict[str, str]:
    """Without the costs or the probabilities that a figure needs, its being undefined is no news."""
    labels = {}
    for name, metric in METRICS.items():
        if results.metrics[name] is not None or not (metric.needs_costs or metric.needs_probabilities):
            labels[name] = metric.label
    for name, summary in SUMMARIES.items():
        if results.summary[name] is not None or not summary.needs_probabilities:
            labels[name] = summary.label
    return labels


def _shown(results: Results, name: str) -> tuple[str, str]:
    """A figure and its interval."""
    value, interval = _figure(results, name), results.intervals.get(name)
    if metric := METRICS.get(name):
        return metric.show(value), metric.show_span(interval, value)
    return rate(value), rate_span(interval, value)


def _figure(results: Results, name: str) -> float | None:
    return results.metrics[name] if name in results.metrics else results.summary[name]


def _calibration(model: ModelRecord) -> Section:
    rows: list[Row] = [
        (
            "Scores",
            "Weight" if model.unit else "Rows",
            "Mean score",
            f"Share {class_in_words(model.positive, model.label)}",
        )
    ]
    for each in model.calibration:
        scores = f"{each.low:.6g} to {each.high:.6g}"
        rows.append((scores, amount(each.size), rate(each.mean_score), rate(each.rate)))
    has_probabilities = model.results.summary["ece"] is not None
    return Section("Calibration" if has_probabilities else "Rate by score", table=tuple(rows))


def _slices(overall: Results, slices: dict[str, SliceRecord]) -> tuple[Row, ...]:
    header = ("Slice", "Rows", "Positives", "Flag rate", "Precision", "Recall", "FPR", "AUC")
    every_row = SliceRecord(results=overall, differs={}, too_small=False)
    listed = [("(all)", every_row), *slices.items()]
    rows = [_slice_row(name, part) for name, part in listed]
    if overall.unlabelled is None:
        return (header, *rows)
    waiting = [part.results.unlabelled or (0, 0) for _, part in listed]
    return (
        (*header, "No label", "Of those, flagged"),
        *((*row, *map(amount, more)) for row, more in zip(rows, waiting, strict=True)),
    )


def _slice_row(name: str, part: SliceRecord) -> Row:
    results = part.results
    marks = {metric: f"({way})" for metric, way in part.differs.items()}
    cells = [
        f"{name} ?" if part.too_small else name,
        f"{results.rows:,}",
        f"{results.positives:,}",
        rate(results.metrics["flag_rate"]),
    ]
    for metric in _SLICE_RATES:
        value, interval = _shown(results, metric)
        cells.append(" ".join(filter(None, (marks.get(metric), value, interval))))
    return tuple(cells)


def _comparisons(comparisons: tuple[ComparisonRecord, ...]) -> tuple[Row, ...]:
    rows: list[Row] = [("Models", "Difference", "95% CI", "z", "p", "Rows only one gets right", "Test")]
    for test in comparisons:
        only_one_right = UNDEFINED
        if test.paired_rows is not None:
            only_one_right = f"first {test.only_a_right:,}, second {test.only_b_right:,}"
        figures = rate(test.difference), rate_span(test.interval, test.difference), fixed(test.z, 2), p_value(test.p)
        rows.append((f"{test.a} minus {test.b}", *figures, only_one_right, test.method))
    return tuple(rows)
