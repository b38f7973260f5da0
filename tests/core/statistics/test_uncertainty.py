"""Counts, weights and clusters."""

import json

import numpy as np
import polars as pl
import pytest
from scipy import stats

import cutline
from cutline.base.options import Options
from cutline.report.json_format import as_json
from cutline.report.recording import record_of
from cutline.study.decision import decide
from cutline.study.opening import open_study
from cutline.study.request import Request
from tests.data import predictions, saved
from tests.simulation import Study, broken_promises, coverage, false_differences

TRUTH, SCORES = predictions(600, digits=2)


def intervals(truth=TRUTH, scores=SCORES, **options):
    evaluation = cutline.evaluate(truth, scores, **options)
    return {name: ends for name, ends in evaluation.intervals(evaluation.at(0.5)).items() if ends}


def assert_alike(found, expected, within):
    assert found.keys() == expected.keys()
    for name, ends in expected.items():
        assert found[name] == pytest.approx(ends, abs=within * np.ptp(ends)), name


def test_even_weights_add_no_information():
    found, plain = intervals(weight=np.full(600, 1000)), intervals()
    found["flagged"] = np.divide(found["flagged"], 1000)
    assert_alike(found, plain, within=0.04)


def test_uneven_weights_give_the_linearised_variance_and_no_interval_for_average_precision():
    truth, scores = predictions(20_000)
    weights = np.random.default_rng(1).uniform(1, 3, 20_000) * np.where(truth, 1, 5)
    found = intervals(truth, scores, weight=weights)
    flagged = scores >= 0.5
    precision = np.average(truth[flagged], weights=weights[flagged])
    error = np.linalg.norm((weights * (truth - precision))[flagged]) / weights[flagged].sum()
    assert np.ptp(found["precision"]) == pytest.approx(2 * 1.96 * error, rel=0.005)
    assert "average_precision" not in found


def test_copies_of_a_row_in_one_cluster_add_no_information():
    found = intervals(TRUTH.repeat(6), SCORES.repeat(6), cluster=np.arange(3600) // 6)
    found["flagged"] = np.divide(found["flagged"], 6)
    assert_alike(found, intervals(), within=0.05)


def test_clusters_give_the_variance_of_their_sums():
    study = Study(600, 900, 0.8, rows_each=5, uneven=True, mixed=True)
    truth, scores, subject = study.rows(np.random.default_rng(0))
    caught = truth & (scores >= 0.5)
    residuals = np.bincount(subject, caught - truth * caught.sum() / truth.sum())
    found = intervals(truth, scores, cluster=subject)["recall"]
    assert np.ptp(found) == pytest.approx(2 * 1.96 * np.linalg.norm(residuals) / truth.sum(), rel=0.015)


def test_few_clusters_take_students_t():
    subject = np.arange(600) % 6
    evaluation = cutline.evaluate(TRUTH, SCORES, cluster=subject)
    ratio = np.ptp(evaluation.delong_interval) / np.ptp(intervals()["roc_auc_delong"])
    assert ratio >= 0.99 * stats.t.ppf(0.975, 5) / 1.96


def test_with_no_miss_recall_is_as_sure_as_the_number_of_subjects_allows():
    subject = np.arange(400) // 20
    low, _ = intervals(subject < 10, np.where(subject < 10, 0.9, 0.1) + subject / 1000, cluster=subject)["recall"]
    assert 0.6 < low < 0.73


def test_ids_that_never_repeat_change_nothing_and_rows_without_one_stand_alone():
    assert intervals(cluster=np.arange(600)) == intervals(cluster=[None, "NA"] * 300) == intervals()
    ids = ["Ann", " ann", None, None, "Bo", "bo"]
    assert cutline.evaluate([0, 1] * 3, range(6), cluster=ids).ranking.clusters == 4


def test_one_cluster_has_no_intervals():
    assert intervals(cluster=[1] * 600) == {}
    with pytest.raises(cutline.CutlineError, match="every row is in one cluster"):
        cutline.evaluate(TRUTH, SCORES, cluster=[1] * 600).on_new_data()


@pytest.mark.parametrize("options", [{}, {"weight": "w"}, {"cluster": "c"}, {"goal": "min cost", "where": "g > 0"}])
def test_counts_give_the_whole_record_of_the_repeated_rows(options):
    random = np.random.default_rng(0)
    columns = {"label": [None, *TRUTH[1:].tolist()], "a": SCORES, "b": (SCORES + random.random(600)).round(1) / 2}
    columns |= {name: random.integers(least, 4, 600) for name, least in (("n", 0), ("w", 1), ("g", 0))}
    grouped = pl.DataFrame(columns | {"c": np.arange(600) // 5})

    def record(frame, **more):
        given = Options(score=("a", "b"), by="g", cost_fp="w", cost_fn="3", **options, **more)
        study = open_study(Request.of([saved("p.csv", frame.to_dict())], given))
        found = json.loads(as_json(record_of(decide(study))), parse_float=lambda text: round(float(text), 6))
        for model in found["models"]:
            model["slices"] = sorted(model["slices"].items())
            model["notes"] = [note for note in model["notes"] if "--count" not in note]
        return found["models"], found["comparisons"]

    repeated = grouped[np.arange(600).repeat(grouped["n"])]
    assert record(grouped, count="n") == record(repeated)


@pytest.mark.parametrize("count", [1.5, -1, None, 1e13])
def test_a_count_must_be_a_whole_number(count):
    with pytest.raises(cutline.CutlineError, match="a count must be a whole number"):
        cutline.evaluate([0, 1], [1, 2], count=[1.0, count])


@pytest.mark.parametrize(
    "study",
    [
        Study(10, 10, 0.99),
        Study(20, 2000, 0.99),
        Study(30, 50, 0.8, rows_each=8),
        Study(400, 5000, 0.9, weights="high scores reviewed"),
    ],
    ids=["tiny", "rare", "clusters", "weights"],
)
def test_intervals_cover(study):
    for name, found in coverage(study, 120, ["roc_auc", "average_precision", "recall", "f1", "mcc"]).items():
        assert found.held >= 0.89, name
        assert found.width < 1.5 or study.auc == 0.99, name


def test_the_paired_test_allows_for_clusters():
    assert false_differences(Study(30, 50, 0.8, rows_each=8), 60) <= 0.1


@pytest.mark.parametrize("study", [Study(30, 50, 0.9, rows_each=12), Study(900, 3000, 0.9, weights="survey")])
@pytest.mark.parametrize("metric", ["recall", "precision"])
def test_confidence_allows_for_clusters_and_weights(study, metric):
    broken, met = broken_promises(study, 50, metric, 0.6)
    assert broken <= 0.1 and met >= 0.5


def test_too_few_subjects_for_confidence_are_told_as_independent_rows():
    evaluation = cutline.evaluate(TRUTH[:50].repeat(40), SCORES[:50].repeat(40), cluster=np.arange(2000) // 40)
    with pytest.raises(cutline.UnmetGoal, match=r"299 independent negatives, and there are 2\d\."):
        evaluation.choose("max recall where fpr <= 1% with 95% confidence")


def test_clusters_worth_less_than_a_row_are_not_told_as_no_rows():
    evaluation = cutline.evaluate(TRUTH, SCORES, cluster=SCORES > 0.3)
    with pytest.raises(cutline.UnmetGoal, match="independent negatives, and these are worth less than 1"):
        evaluation.choose("max recall where fpr <= 20% with 95% confidence")
