"""A record as headings, sentences and tables, for the text and Markdown reports to lay out."""

from collections.abc import Iterator
from dataclasses import dataclass

from cutline.base.text import UNDEFINED, amount, exact, fixed, p_value, plural, span
from cutline.evaluation import SUMMARIES
from cutline.metrics.table import METRICS
from cutline.report.gates import Verdict
from cutline.report.record import Record


@dataclass(frozen=True)
class Section:
    title: str = ""
    sentences: tuple[str, ...] = ()
    table: tuple[tuple[str, ...], ...] = ()
    """The first row is the header."""
    plots_of: int | None = None
    """The model whose curves may follow."""


def outline(record: Record) -> Iterator[Section]:
    for index, model in enumerate(record["models"]):
        yield from _model(record, model, index)
    if "comparisons" in record:
        yield Section("Comparison of ROC AUC", table=_comparisons(record["comparisons"]))
    if record["unmet"]:
        yield Section("Goal not met", tuple(record["unmet"]))
    if record["requirements"]:
        yield Section("Requirements", tuple(str(Verdict(**each)) for each in record["requirements"]))


def _model(record: Record, model: Record, index: int) -> Iterator[Section]:
    positive, negative, holdout = model["positive"], model["negative"], model.get("holdout")
    facts = [
        f"Rule: {model['score']} {model['rule']} {exact(model['threshold'])} means {positive}",
        *([f"Goal: {record['goal']}"] if record["goal"] else []),
        f"Data: {_size(model)} in {model['label']}",
        *(f"Note: {note}" for note in model["notes"]),
        *(f"Bounds: {SUMMARIES[area]} lies within {span(ends, 6)}" for area, ends in model["bounds"].items()),
    ]
    if holdout:
        facts.append(f"Holdout: {holdout['source']}, {_size(holdout | {'positive': positive})}, at the same threshold")
        facts += [f"Note on the holdout: {note}" for note in holdout["notes"] if note not in model["notes"]]
    yield Section(f"{model['score']} in {model['source']}", tuple(facts))

    sides = [model, holdout] if holdout else [model]

    def cells(*names: str) -> list[str]:
        return [f"{name.upper()} {amount(side['counts'][name])}" for side in sides for name in names]

    says = [f"{prefix}says {name}" for prefix in ("", "holdout ")[: len(sides)] for name in (positive, negative)]
    yield Section(table=(("", *says), (f"is {positive}", *cells("tp", "fn")), (f"is {negative}", *cells("fp", "tn"))))

    rows = [("Metric", *("Value", "95% CI", "Holdout", "95% CI")[: 2 * len(sides)])]
    shown = [("metrics", name, metric.label, metric.show) for name, metric in METRICS.items()]
    for group, name, label, show in [*shown, *(("summary", name, label, fixed) for name, label in SUMMARIES.items())]:
        if model[group][name] is not None or name not in ("cost", "net_benefit", "brier", "log_loss", "ece"):
            rows.append((label, *(t for s in sides for t in (show(s[group][name]), span(s["intervals"].get(name))))))
    yield Section(table=tuple(rows), plots_of=index)
    yield Section("Calibration" if model["summary"]["ece"] is not None else "Rate by score", table=_calibration(model))
    if "slices" in model:
        legend = "+ and - mark a rate that differs from the other rows' beyond noise; ? marks too few rows to judge."
        yield Section(f"By {model['by']}", (legend,), _slices(model))


def _size(model: Record) -> str:
    return f"{plural(model['rows'], 'row')}, {model['positives']:,} of them {model['positive']}"


def _calibration(model: Record) -> tuple[tuple[str, ...], ...]:
    rows = [
        (
            f"{each['low']:.6g} to {each['high']:.6g}",
            amount(each["size"]),
            fixed(each["mean_score"]),
            fixed(each["rate"]),
        )
        for each in model["calibration"]
    ]
    return (("Scores", "Rows", "Mean score", f"Share {model['positive']}"), *rows)


def _slices(model: Record) -> tuple[tuple[str, ...], ...]:
    def row(name: str, part: Record) -> tuple[str, ...]:
        marks = {metric: {"higher": "+", "lower": "-"}[way] for metric, way in part.get("differs", {}).items()}
        values = {**part["metrics"], **part["summary"]}
        rates = (
            f"{marks.get(key, '')}{fixed(values[key])} {span(part['intervals'].get(key), 2)}".strip()
            for key in ("precision", "recall", "fpr", "roc_auc")
        )
        size = f"{part['rows']:,}", f"{part['positives']:,}", fixed(values["flag_rate"])
        return (name + " ?" * part.get("too_small", False), *size, *rates)

    header = ("Slice", "Rows", "Positives", "Flag rate", "Precision", "Recall", "FPR", "AUC")
    return (header, row("(all)", model), *(row(name, part) for name, part in model["slices"].items()))


def _comparisons(comparisons: list[Record]) -> tuple[tuple[str, ...], ...]:
    rows = [
        (
            f"{each['a']} minus {each['b']}", fixed(each["difference"]), span(each["interval"]), fixed(each["z"]),
            p_value(each["p"]),
            UNDEFINED if each["only_a_right"] is None else f"{each['only_a_right']:,} / {each['only_b_right']:,}",
            each["method"],
        )
        for each in comparisons
    ]  # fmt: skip
    return (("Models", "Difference", "95% CI", "z", "p", "Alone right", "Test"), *rows)
