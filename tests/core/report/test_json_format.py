"""The record, as users store it."""

import json

import numpy as np
import pytest
from scipy.stats import chi2_contingency

import cutline
from cutline.base.options import Options
from cutline.report.gates import judge, parse_gates
from cutline.report.json_format import as_json
from cutline.report.recording import record_of
from cutline.study.decision import decide
from cutline.study.opening import open_study
from cutline.study.request import Request
from tests.core import oracles
from tests.core.report import example
from tests.data import naive_counts, saved

RESULTS = ["rows", "positives", "counts", "metrics", "summary", "intervals"]
LOSSES = {"brier", "log_loss", "ece", "miscalibration", "discrimination", "uncertainty"}
every_variant = pytest.mark.parametrize("variant", example.VARIANTS.values(), ids=example.VARIANTS)


def record(decision, *conditions):
    return json.loads(as_json(record_of(decision, judge(decision, parse_gates(conditions, Options())))))


def assert_results(found, case, threshold, summaries=oracles.SUMMARIES):
    assert (found["rows"], found["positives"]) == (len(case.truth), case.truth.sum())
    assert found["counts"] == pytest.approx(dict(zip(("tp", "fp", "fn", "tn"), case.cells(threshold), strict=True)))
    assert found["metrics"] == pytest.approx({name: each(case, threshold) for name, each in oracles.METRICS.items()})
    assert list(found["summary"]) == list(oracles.SUMMARIES)
    for name in summaries:
        assert found["summary"][name] == pytest.approx(oracles.SUMMARIES[name](case)), name


def assert_intervals(found, case, threshold):
    assert found["intervals"]["roc_auc"] == pytest.approx(oracles.auc_interval(case.truth, case.scores))
    assert found["intervals"]["roc_auc_delong"] == pytest.approx(oracles.delong_interval(case.truth, case.scores))
    for name, share in oracles.shares(*case.cells(threshold)).items():
        assert found["intervals"][name] == pytest.approx(oracles.wilson(*share))


@every_variant
def test_each_model_and_its_holdout_are_measured_at_its_own_threshold(variant):
    models = record(example.decision(holdout="later.csv", **variant))["models"]
    for model, (name, threshold) in zip(models, example.THRESHOLDS.items(), strict=True):
        for found, file in ((model, "now.csv"), (model["holdout"], "later.csv")):
            case = example.case(name, file, **variant)
            assert (found["source"], found["skipped"]) == (file, example.UNLABELLED[file])
            assert_results(found, case, threshold)
            if not variant:
                assert_intervals(found, case, threshold)
                low, high = found["intervals"]["average_precision"]
                assert low < found["summary"]["average_precision"] < high


def test_what_was_read_and_decided():
    found = record(example.decision(), "rows > 1", "fp < 1")
    assert list(found) == [
        "schema",
        "version",
        "goal",
        "goal_met",
        "unmet",
        "command",
        "settings",
        "models",
        "requirements",
        "comparisons",
        "methods",
    ]
    assert list(found.values())[:5] == [1, cutline.__version__, None, None, []]
    assert found["command"].endswith(
        "--threshold 0.45 --threshold 0.6 --cost-fp 2 --cost-fn 7 --require 'rows > 1' --require 'fp < 1'"
    )
    model = found["models"][1]
    (note,) = model.pop("notes")
    assert "2 rows" in note
    assert model.pop("unlabelled") == {"rows": 2, "flagged": 0}
    assert [reason["role"] for reason in model.pop("reasons")] == ["label", "score", "score", "positive class"]
    assert {key: model[key] for key in model.keys() - {*RESULTS, "calibration"}} == {
        "name": "b",
        "source": "now.csv",
        "score": "b",
        "label": "truth",
        "positive": "oak",
        "negative": "elm",
        "skipped": 2,
        "left_out": {"by_filter": 0, "training": 0, "of_other_models": 0, "no_label": 2, "no_score": 0},
        "rule": ">=",
        "threshold": 0.6,
        "goal": None,
        "bounds": {},
    }
    _, fp, _, _ = example.case("b").cells(0.6)
    assert len(found["requirements"]) == 4
    assert found["requirements"][-1] == {
        "condition": "fp < 1",
        "model": "b",
        "data": "now.csv",
        "value": fp,
        "met": False,
        "shortfall": fp - 1,
    }


@every_variant
def test_calibration_bins(variant):
    case = example.case("b", **variant)
    bins = record(example.decision(**variant))["models"][1]["calibration"]
    for found, members in zip(bins, oracles.bins(case), strict=True):
        masses, scores, truth = case.masses[members], case.scores[members], case.truth[members]
        expected = {
            "low": scores.min(),
            "high": scores.max(),
            "size": masses.sum(),
            "positives": masses @ truth,
            "mean_score": np.average(scores, weights=masses),
            "rate": np.average(truth, weights=masses),
        }
        assert found == pytest.approx(expected)


@every_variant
def test_a_slice_keeps_the_weights_and_scales_of_the_whole(variant):
    model = record(example.decision(by="region", **variant))["models"][1]
    whole = example.case("b", **variant)
    weighted = oracles.Case(whole.truth, whole.scores, whole.masses)
    summaries = oracles.SUMMARIES.keys() - (LOSSES if "prevalence" in variant else set())
    assert (model["by"], sorted(model["slices"])) == ("region", ["east", "isle", "west"])
    for region, found in model["slices"].items():
        case = weighted.take(example.FILES["now.csv"]["region"] == region)
        assert [key for key in found if key != "unlabelled"] == [*RESULTS, "differs", "too_small"]
        assert found["too_small"] is (region == "isle")
        assert_results(found, case, 0.6, summaries)
        if not variant:
            assert_intervals(found, case, 0.6)


def test_the_losses_of_a_slice_at_another_prevalence():
    model = record(example.decision(by="region", prevalence="0.1"))["models"][1]
    whole = example.case("b", prevalence="0.1")
    west = oracles.Case(whole.truth, whole.scores, whole.masses).take(example.FILES["now.csv"]["region"] == "west")
    assert_results(model["slices"]["west"], west, 0.6, LOSSES)


def test_slices_are_marked_at_a_level_that_they_all_share():
    columns = example.FILES["now.csv"]
    marks = []
    for threshold in (0.3, 0.45, 0.6, 0.7, 0.8):
        (model,) = record(example.decision(by="region", score=("a",), threshold=(str(threshold),)))["models"]
        for region in ("east", "west"):
            inside = columns["region"] == region
            sides = [naive_counts(columns["truth"][rows], columns["a"][rows], threshold) for rows in (inside, ~inside)]
            expected = {}
            for name in ("precision", "recall", "fpr"):
                hits, trials = np.transpose([oracles.shares(*cells)[name] for cells in sides])
                if chi2_contingency([hits, trials - hits], lambda_="log-likelihood").pvalue < 0.05 / 9:
                    expected[name] = "higher" if hits[0] / trials[0] > hits[1] / trials[1] else "lower"
            assert model["slices"][region]["differs"] == expected
            marks += expected.values()
    assert set(marks) == {"higher", "lower"}


def test_a_paired_comparison():
    (found,) = record(example.decision())["comparisons"]
    a, b = example.case("a"), example.case("b")
    right_a = a.calls(0.45) == a.truth
    right_b = b.calls(0.6) == b.truth
    found["low"], found["high"] = found.pop("interval")
    expected = oracles.paired_test(a.truth, a.scores, b.scores) | {
        "a": "a",
        "b": "b",
        "method": "DeLong, paired",
        "paired_rows": 300,
        "only_a_right": (right_a & ~right_b).sum(),
        "only_b_right": (right_b & ~right_a).sum(),
    }
    assert found == pytest.approx(expected)
    assert np.log(found["p"]) == pytest.approx(np.log(expected["p"]))


def test_a_comparison_without_pairs_counts_no_rows():
    first = saved("a.csv", "label,score\n0,1\n1,2\n0,3\n1,4\n")
    second = saved("b.csv", "label,score\n1,1\n0,2\n0,3\n")
    (found,) = record(decide(open_study(Request.of([first, second], Options()))))["comparisons"]
    assert found["difference"] == 0.75
    assert {found[key] for key in ("interval", "z", "p", "paired_rows", "only_a_right", "only_b_right")} == {None}


@pytest.mark.parametrize("holdout", [None, "later.csv"])
def test_a_goal_comes_with_what_to_expect_on_new_data(holdout):
    found = record(example.decision(goal="min  cost", threshold=(), holdout=holdout))
    assert (found["goal"], found["goal_met"], found["unmet"]) == ("min cost", True, [])
    for model in found["models"]:
        case = example.case(model["name"])
        assert model["metrics"]["cost"] == min(oracles.METRICS["cost"](case, cut) for cut in case.scores)
        assert "2 rows" in model["notes"][0]
        expected = model["on_new_data"]
        low, high = expected["intervals"]["cost"]
        assert low < model["metrics"]["cost"] < expected["metrics"]["cost"] < high
        assert expected["threshold_interval"][0] < model["threshold"] < expected["threshold_interval"][1]
        if holdout:
            assert "1 row" in model["holdout"]["notes"][0]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, set()),
        ({"weight": "w"}, {"sampling weights"}),
        ({"cluster": "w"}, {"summed by cluster"}),
        ({"cluster": "region", "weight": "w"}, {"sampling weights", "summed by cluster"}),
        ({"prevalence": "0.1"}, {"given prevalence"}),
        ({"by": "region"}, {"G-test"}),
        ({"goal": "max f1", "threshold": ()}, {"Harrell"}),
        ({"goal": "max f1 where recall > 0.5 with 95% confidence", "threshold": ()}, {"Harrell", "one-sided"}),
    ],
)
def test_the_methods_are_those_that_were_used(options, words):
    methods = " ".join(record(example.decision(**options))["methods"])
    optional = {"sampling weights", "summed by cluster", "given prevalence", "G-test", "Harrell", "one-sided"}
    assert {word for word in optional if word in methods} == words
    assert all(word in methods for word in ("Wilson", "Newcombe", "DeLong's test", "isotonic"))


def test_an_unmet_goal_is_recorded_for_each_model():
    found = record(example.decision(goal="max f1 where tp > 999", threshold=()))
    assert found["goal_met"] is False
    assert [reason[:21] for reason in found["unmet"]] == ["a: No threshold meets", "b: No threshold meets"]


def test_json_is_strict_about_what_is_infinite_or_undefined():
    file = saved("p.csv", "label,score\n1,1\n0,2\n")
    text = as_json(record_of(example.decision_on(file, threshold=("-inf",), lower_is_positive=True)))
    assert text.startswith('{\n  "schema": 1,\n')
    assert text.endswith("}\n")
    found = json.loads(text, parse_constant=pytest.fail)
    (model,) = found["models"]
    assert (model["rule"], model["threshold"], model["metrics"]["precision"]) == ("<=", "-inf", None)
    assert "comparisons" not in found
