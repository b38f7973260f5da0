from itertools import product

import numpy as np
import pytest
from hypothesis import given

import cutline
from cutline.metrics.table import METRICS
from cutline.statistics import intervals
from cutline.statistics.intervals import wilson
from tests.core import oracles
from tests.data import cases, naive_counts, predictions


@pytest.mark.parametrize(("hits", "trials"), [(0, 9), (1, 1), (3, 10), (158, 194)])
def test_wilson_matches_scipy(hits, trials):
    assert wilson(hits, trials) == pytest.approx(oracles.wilson(hits, trials), rel=1e-12)


def test_wilson_is_exact_at_the_extremes():
    assert {(wilson(0, trials)[0], wilson(trials, trials)[1]) for trials in range(1, 200)} == {(0, 1)}
    assert wilson(0, 0) is None


def test_every_share_and_nothing_else_has_wilsons_interval():
    truth, scores = predictions(200)
    evaluation = cutline.evaluate(truth, scores)
    point = evaluation.at(0.6)
    shares = oracles.shares(*naive_counts(truth, scores, 0.6))
    assert evaluation.intervals(point, bootstrap=False).keys() == {"roc_auc", *shares}
    for name, metric in METRICS.items():
        expected = pytest.approx(oracles.wilson(*shares[name])) if name in shares else None
        assert evaluation.interval(metric, point) == expected


@pytest.mark.parametrize("threshold", [0.6, 0.9])
def test_at_another_prevalence_a_share_of_both_classes_spans_the_intervals_of_recall_and_fpr(threshold):
    truth, scores = predictions(200)
    evaluation = cutline.evaluate(truth, scores, prevalence=0.02)
    found = evaluation.intervals(evaluation.at(threshold))
    seen = oracles.shares(*naive_counts(truth, scores, threshold))
    corners = [
        oracles.shares(0.02 * recall, 0.98 * fpr, 0.02 * (1 - recall), 0.98 * (1 - fpr))
        for recall, fpr in product(oracles.wilson(*seen["recall"], 0.975), oracles.wilson(*seen["fpr"], 0.975))
    ]
    for name in ("recall", "fnr", "fpr", "specificity"):
        assert found[name] == pytest.approx(oracles.wilson(*seen[name]))
    for name in ("precision", "npv", "accuracy", "flag_rate"):
        values = [np.divide(*corner[name]) for corner in corners]
        assert found[name] == pytest.approx((min(values), max(values)))
    assert found["roc_auc"] == pytest.approx(oracles.auc_interval(truth, scores))
    assert found["average_precision"] is None


@pytest.mark.parametrize("prevalence", [None, 0.1])
def test_an_undefined_share_has_no_interval(prevalence):
    evaluation = cutline.evaluate(*predictions(), prevalence=prevalence)
    assert evaluation.intervals(evaluation.at(2))["precision"] is None


def test_a_slice_of_one_class_has_no_interval_for_a_share_of_both():
    truth, scores = predictions()
    for part in cutline.evaluate(truth, scores, prevalence=0.1, by=truth).slices("by").values():
        assert part.evaluation.intervals(part.evaluation.at(0.5))["accuracy"] is None


def test_weights_give_no_intervals():
    evaluation = cutline.evaluate(*predictions(), weight=np.full(60, 1000))
    assert set(evaluation.intervals(evaluation.at(0.5)).values()) == {None}


@given(cases())
def test_delong_interval_matches_the_pairwise_definition(case):
    truth, scores, _ = case
    found = cutline.evaluate(truth, scores).roc_auc_interval
    if min(np.bincount(truth)) < 2:
        assert found is None
    else:
        assert found == pytest.approx(oracles.auc_interval(truth, scores), abs=1e-9)


@pytest.mark.parametrize(
    ("truth", "has_auc", "has_ap"),
    [([0, 1, 0, 1], True, True), ([1, 0, 1, 1], False, True), ([0, 1, 0, 0], False, False), ([1] * 4, False, False)],
)
def test_the_fewest_rows_for_an_interval_of_an_area(truth, has_auc, has_ap):
    evaluation = cutline.evaluate(truth, [1, 2, 3, 4])
    assert (evaluation.roc_auc_interval is not None) is has_auc
    assert (evaluation.average_precision_interval is not None) is has_ap


def test_a_perfect_ranking_leaves_no_doubt():
    for rows in (70, 333, 1234, 5000):
        evaluation = cutline.evaluate(np.arange(rows) >= 0.7 * rows, np.arange(rows))
        assert evaluation.roc_auc_interval == (1, 1)
        assert evaluation.average_precision_interval == pytest.approx((1, 1))


@pytest.mark.parametrize("exact", [0, 1])
def test_centring_keeps_the_bootstrap_within_0_and_1(exact):
    low, high = intervals.average_precision_interval(cutline.evaluate(*predictions()).ranking, exact)
    assert 0 <= low < high <= 1


def bootstrap_of_rows(truth, scores, resamples):
    """The percentile interval of average precision, for scores with no ties."""
    truth = truth[np.argsort(-scores)]
    draws = np.random.default_rng(1).integers(0, len(truth), (resamples, len(truth)))
    times = np.array([np.bincount(drawn, minlength=len(truth)) for drawn in draws])
    times = times[times @ truth > 0]
    precision = (times * truth).cumsum(axis=1) / np.maximum(times.cumsum(axis=1), 1)
    return np.quantile((times * truth * precision).sum(axis=1) / (times @ truth), [0.025, 0.975])


@pytest.mark.parametrize(("rows", "rate"), [(50, 0.08), (300, 0.4), (1200, 0.4)])
def test_the_bootstrap_of_counts_matches_a_bootstrap_of_rows(rows, rate, monkeypatch):
    monkeypatch.setattr(intervals, "RESAMPLES", 4000)
    truth, scores = predictions(rows, rate=rate, digits=12)
    expected = bootstrap_of_rows(truth, scores, 4000)
    found = cutline.evaluate(truth, scores).average_precision_interval
    assert found == pytest.approx(expected, abs=0.04 * np.ptp(expected))


def test_coarse_tiers_are_centred_on_the_exact_value(monkeypatch):
    truth, scores = predictions(1200, digits=12)
    fine = cutline.evaluate(truth, scores).average_precision_interval
    monkeypatch.setattr(intervals, "_EVEN_TIERS", 6)
    monkeypatch.setattr(intervals, "_TIERS_TOWARDS_THE_TOP", 2)
    assert cutline.evaluate(truth, scores).average_precision_interval == pytest.approx(fine, abs=0.01)


@pytest.mark.parametrize(
    ("positives", "expected"), [(400, (0.7610789279, 0.8395964524)), (401, (0.7629337355, 0.8370529499))]
)
def test_the_bootstrap_is_seeded_so_that_a_stored_record_can_be_made_again(positives, expected):
    truth, scores = predictions(3000, digits=12)
    rows = np.flatnonzero(truth.cumsum() <= positives)[::-1]
    assert cutline.evaluate(truth[rows], scores[rows]).average_precision_interval == pytest.approx(expected, abs=1e-9)
