from itertools import product

import numpy as np
import pytest

import cutline
from cutline.metrics.counts import CELLS, Counts
from cutline.metrics.lookup import find_metric
from cutline.metrics.table import METRICS, f_beta


@pytest.mark.parametrize("name", METRICS)
def test_a_metric_is_monotone_in_tp_and_in_fp_as_the_search_assumes(name):
    tp, fp = np.meshgrid(np.arange(8.0), np.arange(12.0), indexing="ij")
    values = METRICS[name].values(Counts(tp, fp, 7 - tp, 11 - fp, fp_cost=fp, fn_cost=7 - tp, probability=0.3))
    for line in (*values, *values.T):
        changes = np.diff(line[~np.isnan(line)])
        assert (changes >= -1e-12).all() or (changes <= 1e-12).all()


@pytest.mark.parametrize("name", METRICS)
def test_only_shares_and_indexes_stay_within_one(name):
    tp, fp, fn, tn = np.array(list(product([0.0, 1, 5], repeat=len(CELLS)))).T
    values = METRICS[name].values(Counts(tp, fp, fn, tn, fp_cost=fp, fn_cost=fn, probability=0.3))
    assert (np.nanmax(values) <= 1) == (METRICS[name].kind in ("share", "index"))


def test_metrics_survive_counts_whose_products_overflow_integers():
    assert cutline.evaluate([0, 1] * 200_000, [0.1, 0.9] * 200_000).at(0.5).mcc == 1


@pytest.mark.parametrize(
    ("name", "formula"),
    [
        ("precision", "TP / (TP + FP)"),
        ("accuracy", "(TP + TN) / all"),
        ("f1", "2·TP / (2·TP + FP + FN)"),
        ("f3", "10·TP / (10·TP + FP + 9·FN)"),
        ("tn", "TN"),
        ("cost", "cost of FP + cost of FN"),
        ("f2", "5·TP / (5·TP + FP + 4·FN)"),
    ],
)
def test_formulas_are_written_from_the_cells(name, formula):
    assert find_metric(name).formula == formula


@pytest.mark.parametrize(
    ("beta", "balance"), [(0.5, "favouring precision"), (1, "counting both alike"), (1.5, "favouring recall")]
)
def test_an_f_score_explains_itself(beta, balance):
    metric = f_beta(beta)
    assert (metric.name, metric.label) == (f"f{beta}", f"F{beta}")
    assert metric.meaning == f"the harmonic mean of precision and recall, {balance}"
    assert metric.undefined == "there is no {positive} and nothing is flagged"
    assert (metric.above, metric.below) == (("tp",), ("tp", "fp", "fn"))


@pytest.mark.parametrize("metric", METRICS.values(), ids=METRICS)
def test_an_entry_names_real_cells_and_classes(metric):
    assert metric.kind in ("share", "index", "ratio", "amount")
    assert metric.above
    assert {*metric.above, *metric.below} <= set(CELLS)
    for words in (metric.label, metric.meaning, metric.undefined):
        assert words.format(positive="oak", negative="elm")


@pytest.mark.parametrize(("name", "reason"), [("precision", "nothing is flagged"), ("flagged", "there are no rows")])
def test_a_metric_says_when_it_is_undefined(name, reason):
    assert METRICS[name].undefined == reason
