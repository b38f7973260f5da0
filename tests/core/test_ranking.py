import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

import cutline
from cutline.metrics.table import METRICS
from cutline.ranking.sorting import sort_in_place, sorted_with_order
from cutline.ranking.thresholds import shortest_decimal
from tests.data import cases, cells, naive_counts, predictions


@given(cases())
def test_counts_match_scikit_learn_at_every_threshold(case):
    truth, scores, weights = case
    evaluation = cutline.evaluate(truth, scores, weight=weights)
    expected = metrics.confusion_matrix_at_thresholds(truth, scores, sample_weight=weights)
    for tn, fp, fn, tp, threshold in zip(*expected, strict=True):
        assert cells(evaluation.at(threshold)) == pytest.approx((tp, fp, fn, tn), abs=1e-9)


def assert_areas_match(truth, scores, weights=None):
    found, how = cutline.evaluate(truth, scores, weight=weights), {"sample_weight": weights}
    precision, recall, _ = metrics.precision_recall_curve(truth, scores, **how)
    assert found.roc_auc == pytest.approx(metrics.roc_auc_score(truth, scores, **how), abs=1e-11)
    assert found.average_precision == pytest.approx(metrics.average_precision_score(truth, scores, **how))
    assert found.pr_auc_trapezoid == pytest.approx(metrics.auc(recall, precision))
    assert found.partial_auc == pytest.approx(metrics.roc_auc_score(truth, scores, max_fpr=0.1, **how))


@given(cases())
def test_areas_match_scikit_learn(case):
    assert_areas_match(*case)


@pytest.mark.parametrize(("rate", "digits", "weighted"), [(0.5, 12, False), (0.9, 2, False), (0.15, 5, True)])
def test_areas_match_across_chunks_and_threads(rate, digits, weighted):
    truth, scores = predictions(300_000, rate=rate, digits=digits)
    assert_areas_match(truth, scores, np.random.default_rng(1).random(len(truth)) if weighted else None)


@given(cases())
@pytest.mark.filterwarnings("ignore")
def test_metrics_match_scikit_learn(case):
    truth, scores, weights = case
    point = cutline.evaluate(truth, scores, weight=weights).at(0.4)
    for name, oracle, how in [
        ("precision", metrics.precision_score, {}),
        ("recall", metrics.recall_score, {}),
        ("f0.5", metrics.fbeta_score, {"beta": 0.5}),
        ("f3", metrics.fbeta_score, {"beta": 3}),
        ("npv", metrics.precision_score, {"pos_label": 0}),
        ("accuracy", metrics.accuracy_score, {}),
        ("balanced_accuracy", metrics.balanced_accuracy_score, {}),
        ("youden", metrics.balanced_accuracy_score, {"adjusted": True}),
        ("mcc", metrics.matthews_corrcoef, {}),
        ("kappa", metrics.cohen_kappa_score, {}),
    ]:
        if point[name] is not None:
            expected = oracle(truth, (scores >= 0.4).astype(int), sample_weight=weights, **how)
            assert point[name] == pytest.approx(expected, abs=1e-9)


@given(cases())
def test_no_metric_depends_on_order_names_direction_or_how_repeats_are_given(case):
    truth, scores, _ = case
    repeats = np.arange(len(truth)) % 3 + 1
    expected = cutline.evaluate(truth, scores, weight=repeats).at(0.3)
    names = np.where(truth, "oak", "elm").repeat(repeats)[::-1]
    found = cutline.evaluate(names, -scores.repeat(repeats)[::-1], positive="oak", lower_is_positive=True).at(-0.3)
    for name in METRICS.keys() - {"net_benefit"}:
        assert found[name] == expected[name]


def test_counts_stay_exact_past_two_to_the_24_rows():
    rows = 2**24 + 5
    truth, scores = np.ones(rows, np.int8), np.full(rows, 0.7, np.float32)
    truth[:2], scores[0] = 0, 0.1
    point = cutline.evaluate(truth, scores).at(0.7)
    assert cells(point) == (rows - 2, 1, 0, 1)


def test_metrics_survive_counts_whose_products_overflow_integers():
    assert cutline.evaluate([0, 1] * 200_000, [0.1, 0.9] * 200_000).at(0.5).mcc == 1


def test_undefined_values_are_none():
    evaluation = cutline.evaluate([0, 0], [0.2, 0.7])
    assert (evaluation.roc_auc, evaluation.average_precision, evaluation.at(0.5).recall) == (None, None, None)
    assert evaluation.at(0.9).precision is None


def test_infinities_tie_and_inf_is_always_flagged():
    evaluation = cutline.evaluate([1, 0, 1, 0], [math.inf, math.inf, -math.inf, -math.inf])
    assert evaluation.roc_auc == 0.5
    assert cells(evaluation.at(math.inf)) == (1, 1, 1, 1)
    assert evaluation.threshold_for(-math.inf) == -math.inf


@given(st.lists(st.floats(allow_nan=False), max_size=50))
def test_the_fast_argsort_is_a_stable_argsort(values):
    scores = np.array(values + [np.nextafter(v, 0) for v in values])
    assert sorted_with_order(scores)[1].tolist() == scores.argsort(kind="stable").tolist()


def test_sorting_on_threads():
    scores = np.random.default_rng(0).random(400_001)
    expected = np.sort(scores)
    sort_in_place(scores, np.empty(0))
    assert (scores == expected).all()


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [(0.41, 0.52, 0.5), (0.2, 0.3, 0.3), (0.11, 0.19, 0.15), (0.99951, 0.99953, 0.99952), (-3, 2, 0), (2, 3, 3),
     (6, 10, 8), (0.98, math.inf, 1), (5, math.inf, 6), (-math.inf, 0.013, 0),
     (1.7976931348623157e308, math.inf, math.inf)],
)  # fmt: skip
def test_shortest_decimal(low, high, expected):
    assert shortest_decimal(low, high) == expected


@pytest.mark.parametrize("width", [32, 64])
@given(data=st.data())
def test_a_picked_threshold_gives_the_counts_it_was_picked_for(width, data):
    values = np.array(
        data.draw(st.lists(st.floats(allow_nan=False, width=width), min_size=1, max_size=8)), f"f{width // 8}"
    )
    scores = np.concatenate((values, np.nextafter(values, values.dtype.type(0))))
    evaluation = cutline.evaluate(np.arange(len(scores)) % 2, scores)
    for score in scores:
        assert evaluation.at(repr(evaluation.threshold_for(float(score)))).flagged == (scores >= score).sum()


@pytest.mark.parametrize(("rows", "rate", "digits"), [(20_000, 0.01, 9), (5000, 0.5, 2), (400, 0.5, 9), (5000, 0.3, 1)])
def test_stops_are_few_and_skip_at_most_two_percent(rows, rate, digits):
    truth, scores = predictions(rows, rate=rate, digits=digits)
    stops = cutline.evaluate(truth, scores).stops
    counts = np.array([naive_counts(truth, scores, cut)[:2] for cut in stops])
    assert len(stops) <= 201
    assert (counts[0].sum(), counts[-1].sum()) == (rows, 0)
    for low, high, step in zip(stops, stops[1:], -np.diff(counts, axis=0), strict=False):
        assert step.any()
        assert (step <= 0.02 * counts[0]).all() or len(set(scores[(scores >= low) & (scores < high)])) == 1


@pytest.mark.parametrize(("scores", "expected"), [([0.1, 0.2, 0.3], 0.5), ([-2, 1, 9], 0), ([1, 2, 5], 2)])
def test_starting_threshold(scores, expected):
    assert cutline.evaluate([0, 1, 1], scores).starting_threshold == expected
