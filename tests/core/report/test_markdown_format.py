"""The record's sentences and tables, as people read them."""

from dataclasses import replace

import numpy as np
import pytest

import cutline
from cutline.base.options import Options
from cutline.base.text import rate, rate_span
from cutline.evaluation import SUMMARIES
from cutline.metrics.table import METRICS
from cutline.report.gates import judge, parse_gates
from cutline.report.markdown_format import as_markdown
from cutline.report.recording import record_of
from tests.core import oracles
from tests.core.report import example
from tests.data import saved

ONE_MODEL = {"score": ("a",), "threshold": ("0.45",)}


def markdown(decision, *conditions):
    return as_markdown(record_of(decision, judge(decision, parse_gates(conditions, Options()))))


def table(text, corner):
    """The rows of the first table with this in its top left cell, header first."""
    block = next(block for block in text.split("\n\n") if block.startswith(f"| {corner} |"))
    header, alignment, *body = ([cell.strip() for cell in line.split("|")[1:-1]] for line in block.splitlines())
    assert alignment == ["---"] + ["---:"] * (len(header) - 1)
    return [header, *body]


def test_the_matrix_has_the_truth_down_its_side_and_the_calls_along_its_top():
    saved("now.csv", "label,score\n" + "oak,0.9\n" * 1 + "oak,0.1\n" * 2 + "elm,0.9\n" * 3 + "elm,0.1\n" * 4)
    saved("later.csv", "label,score\n" + "oak,0.9\n" * 5 + "oak,0.1\n" * 6 + "elm,0.9\n" * 7 + "elm,0.1\n" * 8)
    matrix = [
        ["", "says oak", "says elm", "holdout says oak", "holdout says elm"],
        ["is oak", "TP 1", "FN 2", "TP 5", "FN 6"],
        ["is elm", "FP 3", "TN 4", "FP 7", "TN 8"],
    ]
    assert table(markdown(example.decision_on("now.csv", positive="oak", holdout="later.csv")), "") == matrix
    assert table(markdown(example.decision_on("now.csv", positive="oak")), "") == [row[:3] for row in matrix]


@pytest.mark.parametrize("variant", example.VARIANTS.values(), ids=example.VARIANTS)
def test_every_figure_stands_beside_its_label_with_the_holdout_after_it(variant):
    header, *rows = table(markdown(example.decision(holdout="later.csv", **ONE_MODEL, **variant)), "Metric")
    assert header == ["Metric", "Value", "95% CI", "Holdout", "95% CI"]
    for row, (name, figure) in zip(rows, (METRICS | SUMMARIES).items(), strict=True):
        label, now, now_interval, later, later_interval = row
        assert label == figure.label
        for file, value, interval in (("now.csv", now, now_interval), ("later.csv", later, later_interval)):
            case = example.case("a", file, **variant)
            half_a_digit = 0.0051 if name in ("cost", "flagged", "lift", "lr+") else 0.00051
            assert float(value) == pytest.approx(oracles.figure(name, case, 0.45), abs=half_a_digit)
            shares = oracles.shares(*case.cells(0.45))
            if name not in (*METRICS, "roc_auc", "average_precision"):
                assert interval == ""
            elif "weight" in variant:
                assert interval or name == "average_precision"
            elif name == "roc_auc":
                assert interval == rate_span(oracles.auc_interval(case.truth, case.scores), float(value))
            elif name in shares and not variant:
                assert interval == rate_span(oracles.wilson(*shares[name]), float(value))


def test_figures_that_need_costs_or_probabilities_are_left_out_and_others_are_shown_undefined():
    text = markdown(example.decision_on(saved("p.csv", "label,score\n1,2\n1,3.141592\n"), threshold=("9",)))
    header, *rows = table(text, "Metric")
    values = {label: value for label, value, _ in rows}
    labels = {figure.label for figure in (METRICS | SUMMARIES).values()}
    assert header == ["Metric", "Value", "95% CI"]
    split = {"Brier miscalibration", "Brier discrimination", "Brier uncertainty"}
    assert labels - values.keys() == {"Cost", "Net benefit", "Brier score", *split, "Log loss", "ECE"}
    assert (values["Precision"], values["ROC AUC"], values["Flagged"]) == ("—", "—", "0")
    assert [values[label] for label in ("AP", "PR area (trapezoid)", "Partial AUC (FPR to 10%)")] == [
        "1.000",
        "1.000",
        "—",
    ]
    assert "## Rate by score\n" in text
    assert table(text, "Scores")[-1] == ["3.14159 to 3.14159", "1", "—", "1.000"]


def test_the_calibration_table():
    case = example.case("a")
    expected = [["Scores", "Rows", "Mean score", "Share oak"]]
    for members in oracles.bins(case):
        scores = case.scores[members]
        means = f"{scores.mean():.3f}", f"{case.truth[members].mean():.3f}"
        expected.append([f"{scores.min():g} to {scores.max():g}", str(len(scores)), *means])
    assert table(markdown(example.decision(**ONE_MODEL)), "Scores") == expected


def test_the_table_of_slices():
    header, *rows = table(markdown(example.decision(by="region", **ONE_MODEL)), "Slice")
    assert header[:-2] == ["Slice", "Rows", "Positives", "Flag rate", "Precision", "Recall", "FPR", "AUC"]
    assert (header[-2:], rows[0][-2:]) == (["No label", "Of those, flagged"], ["2", "1"])
    regions = example.FILES["now.csv"]["region"]
    members = {
        "(all)": regions != "",
        "east": regions == "east",
        "west": regions == "west",
        "isle ?": regions == "isle",
    }
    marks = {("east", "fpr"): "(lower) ", ("west", "fpr"): "(higher) "}
    expected = []
    for name, inside in members.items():
        case = example.case("a").take(inside)
        shares = oracles.shares(*case.cells(0.45))
        row = [name, str(inside.sum()), str(case.truth.sum()), f"{np.divide(*shares['flag_rate']):.3f}"]
        for metric in ("precision", "recall", "fpr"):
            mark = marks.get((name, metric), "")
            value = np.divide(*shares[metric])
            row.append(f"{mark}{rate(value)} {rate_span(oracles.wilson(*shares[metric]), value)}")
        auc = oracles.SUMMARIES["roc_auc"](case)
        expected.append([*row, f"{auc:.3f} {rate_span(oracles.auc_interval(case.truth, case.scores), auc)}"])
    assert sorted(row[:-2] for row in rows) == sorted(expected)
    assert rows[0][0] == "(all)"


def test_the_table_of_comparisons():
    a, b = example.case("a"), example.case("b")
    test = oracles.paired_test(a.truth, a.scores, b.scores)
    right_a = a.calls(0.45) == a.truth
    right_b = b.calls(0.6) == b.truth
    header, row = table(markdown(example.decision()), "Models")
    assert dict(zip(header, row, strict=True)) == {
        "Models": "a minus b",
        "Difference": f"{test['difference']:.3f}",
        "95% CI": f"{test['low']:.3f} to {test['high']:.3f}",
        "z": f"{test['z']:.2f}",
        "p": "\\<0.0001",
        "Rows only one gets right": f"first {(right_a & ~right_b).sum()}, second {(right_b & ~right_a).sum()}",
        "Test": "DeLong, paired",
    }
    _, untested = table(markdown(example.decision(cluster="region", where="region = 'west'")), "Models")
    assert untested[2:-1] == ["", "—", "—", untested[-2]]
    assert untested[-1] == "no test: every row is in one cluster"


def test_after_a_goal_the_interval_is_that_of_the_figure_for_new_data():
    decision = example.decision(score=("a",), threshold=(), goal="max youden")
    expected = decision.on_new_data(0)
    header, *rows = table(markdown(decision), "Metric")
    assert header == ["Metric", "Value", "New data", "95% CI"]
    figures = (decision.point(0).recall, expected.metrics["recall"])
    assert ["Recall", *(f"{each:.3f}" for each in figures), rate_span(expected.intervals["recall"], figures[1])] in rows
    model = decision.study.models[0]
    assert ["ROC AUC", rate(model.roc_auc), "", rate_span(model.roc_auc_interval, model.roc_auc)] in rows
    flagged = next(row for row in rows if row[0] == "Flagged")
    assert flagged[2] == f"{expected.metrics['flagged']:.0f}"


@pytest.mark.parametrize(
    ("options", "unit"), [({}, None), ({"weight": "w"}, "by weight"), ({"prevalence": "1%"}, "rescaled")]
)
def test_counts_that_are_not_rows_say_so(options, unit):
    text = markdown(example.decision_on(saved("p.csv", "label,score,w\n0,0.1,2.5\n1,0.9,1\n"), **options))
    assert (f"are {unit}, and not numbers of rows" in text) if unit else ("numbers of rows" not in text)


def test_a_default_threshold_and_a_class_that_is_a_number_are_called_that():
    file = saved("p.csv", "label,score\n0,0.1\n1,0.9\n")
    text = markdown(example.decision_on(file))
    assert "means class 1\n- Threshold: only a default." in text
    assert table(text, "")[0] == ["", "says class 1", "says class 0"]
    assert "default" not in markdown(example.decision_on(file, threshold=("0.5",)))


def test_the_sentences_around_the_tables():
    saved("now.csv", "label,score,shop\nelm,0.1,x\noak,0.8,x\noak,0.9,x\n")
    saved("later.csv", "label,score,shop\noak,0.1,x\nelm,0.8,x\n")
    options = {"positive": "oak", "holdout": "later.csv", "by": "shop", "goal": "max f1 where tp > 2"}
    decision = example.decision_on("now.csv", **options)
    record = record_of(decision, judge(decision, parse_gates(["rows > 2"], Options())))
    (model,) = record.models
    model = replace(
        model,
        notes=("Shared.",),
        holdout=replace(model.holdout, notes=("Shared.", "Its own.")),
        bounds={"roc_auc": (0.25, 0.75)},
    )
    text = as_markdown(replace(record, models=(model,), command="cutline report", methods=("How.",)))
    assert [block for block in text.split("\n\n") if not block.startswith("|")] == [
        "# Threshold decision",
        "## score in now.csv",
        "- Rule: score >= 0.5 means oak\n"
        "- Goal: max f1 where tp > 2\n"
        "- Range: similar data would give 0.5 to 0.9\n"
        "- Data: 3 rows, 2 of them oak in label\n"
        "- Note: Shared.\n"
        "- Bounds: ROC AUC lies within 0.250000–0.750000\n"
        "- Holdout: later.csv, 2 rows, 1 of them oak, at the same threshold\n"
        "- Goal on the holdout: its conditions do not hold\n"
        "- Note on the holdout: Its own.",
        "- New data is what to expect of this threshold on other rows, and has the interval.\n"
        "- Where it is empty the threshold plays no part, and the interval is that of Value.",
        "## Calibration",
        "## By shop",
        "- (higher) and (lower) mark a rate that differs from the other rows' beyond noise; "
        "? marks too few rows to judge.",
        "## What one threshold costs each slice",
        "- Each rate is at the shared threshold, and then at the one that the goal would choose for that slice alone.",
        "## Goal not met",
        '- No threshold meets "max f1 where tp > 2". The nearest is score >= 0.5, with tp 2, f1 1.000.',
        "## Requirements",
        "- Passed: rows > 2 (score in now.csv): it is 3.\n"
        "- Failed: rows > 2 (score in later.csv): it is 2, which misses by 0.",
        "## Methods",
        "- How.",
        f"Made by cutline {cutline.__version__}.",
        "```sh\ncutline report\n```\n",
    ]


def test_users_text_cannot_become_markup():
    name = "a|b *c* _d_ e_f <i> ```"
    text = markdown(example.decision_on(saved("p.parquet", {"label": [0, 1], name: [0.1, 0.9]}), score=(name,)))
    assert "## a\\|b \\*c\\* \\_d\\_ e_f \\<i> \\`\\`\\` in p.parquet\n" in text
    assert "\n````sh\ncutline report " in text
