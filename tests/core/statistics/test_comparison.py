import numpy as np
import pytest
from scipy import stats

import cutline
from cutline import CutlineError
from cutline.ranking import steps
from cutline.statistics import comparison
from tests.core import oracles
from tests.data import predictions, saved

TRUTH, FIRST = predictions(200, digits=2)
SECOND = (FIRST + np.random.default_rng(3).normal(0, 0.2, 200)).round(1)


def both(truth, first, second, **options):
    file = saved("p.parquet", {"label": truth, "a": first, "b": second})
    return cutline.load_all(file, score=["a", "b"], **options)


def figures(test):
    low, high = test.interval
    return {"difference": test.difference, "z": test.z, "p": test.p, "low": low, "high": high}


def assert_paired(test, truth, first, second):
    assert (test.method, test.paired) == ("DeLong, paired", True)
    assert figures(test) == pytest.approx(oracles.paired_test(truth, first, second))


@pytest.mark.parametrize("prevalence", [None, 0.1])
def test_the_paired_test_matches_the_pairwise_definition_either_way_round(prevalence, monkeypatch):
    monkeypatch.setattr(steps, "CHUNK", 16)
    a, b = both(TRUTH, FIRST, SECOND, prevalence=prevalence)
    assert_paired(a.compare(b), TRUTH, FIRST, SECOND)
    assert_paired(b.compare(a), TRUTH, SECOND, FIRST)


def test_the_paired_test_uses_the_rows_that_both_models_scored():
    rows = np.arange(200)
    a, b = both(TRUTH, np.where(rows < 190, FIRST, np.nan), np.where(rows >= 10, SECOND, np.nan))
    truth, first, second = TRUTH[10:190], FIRST[10:190], SECOND[10:190]
    assert_paired(a.compare(b), truth, first, second)
    right_a = (first >= 0.3) == truth
    right_b = (second >= 0.6) == truth
    assert a.compare(b).pairs.only_right(0.3, 0.6) == ((right_a & ~right_b).sum(), (right_b & ~right_a).sum())


@pytest.mark.parametrize("order", [1, -1])
def test_the_unpaired_test_is_welchs_on_delongs_variances(order):
    models = [(TRUTH[:25], FIRST[:25]), (TRUTH[25:], SECOND[25:])][::order]
    a, b = (cutline.evaluate(*model) for model in models)
    described = []
    for truth, scores in models:
        pairs = oracles.wins(truth, scores)
        described += [pairs.mean(), np.sqrt(oracles.delong_variance(pairs) * len(truth)), len(truth)]
    welch = stats.ttest_ind_from_stats(*described, equal_var=False)
    difference = described[0] - described[3]
    low, high = stats.norm.interval(0.95, difference, difference / welch.statistic)
    expected = {"difference": difference, "z": welch.statistic, "p": welch.pvalue, "low": low, "high": high}
    assert figures(a.compare(b)) == pytest.approx(expected)


def test_the_interval_of_a_difference_stays_within_one():
    a, b = both([0, 0, 0, 1, 1, 1], [1, 2, 4, 3, 5, 6], [6, 5, 3, 4, 2, 1])
    assert (a.compare(b).interval[1], b.compare(a).interval[0]) == (1, -1)


def test_with_no_variance_equal_models_have_a_p_of_one_and_others_have_none():
    truth, perfect, backwards = [0, 0, 1, 1], [1, 2, 3, 4], [4, 3, 2, 1]
    a, b = both(truth, perfect, backwards)
    assert figures(a.compare(b)) == {"difference": 1, "z": None, "p": None, "low": 1, "high": 1}
    assert (a.compare(b).method, a.compare(b).paired) == ("DeLong, paired", True)
    same = a.compare(cutline.evaluate(truth, perfect))
    assert figures(same) == {"difference": 0, "z": 0, "p": 1, "low": 0, "high": 0}
    assert same.method == "DeLong, unpaired"


@pytest.mark.parametrize(
    ("other", "difference", "why"),
    [
        ({"y_true": [1, 1, 1, 1]}, None, "it takes both classes"),
        ({"y_true": [1, 0, 0, 0]}, 0.75, "it takes two rows of each class"),
        ({"y_true": [1, 0, 1, 0], "cluster": [1] * 4}, 0.5, "every row is in one cluster"),
    ],
)
def test_why_there_is_no_test(other, difference, why):
    a = cutline.evaluate([0, 1, 0, 1], [1, 2, 3, 4])
    b = cutline.evaluate(y_score=[1, 2, 3, 4], **other)
    assert a.compare(b) == comparison.Comparison(difference, f"no test: {why}")
    assert (b.compare(a).method, b.compare(a).paired) == (f"no test: {why}", None)


@pytest.mark.parametrize("truth", [[0, 0, 0, 1], [0, 1, 1, 1]])
def test_too_few_pairs_for_a_test_are_still_pairs(truth):
    a, b = both(truth, [1, 2, 3, 4], [2, 1, 4, 3])
    test = a.compare(b)
    assert (test.difference, test.p, test.method) == (None, None, "no test: it takes two rows of each class")
    assert len(test.pairs.a.truth) == 4


def test_models_with_no_row_in_common_cannot_be_paired():
    a, b = both([0, 1, 0, 1], [1, 2, None, None], [None, None, 1, 2])
    with pytest.raises(
        CutlineError, match=r"^The two models have no scored row in common, so they cannot be paired\.$"
    ):
        a.compare(b)


def test_a_key_with_two_labels_is_named():
    first = saved("a.csv", "id,label,score\n7,0,1\n8,1,2\n9,0,3\n")
    second = saved("b.csv", "id,label,score\n7,0,1\n8,0,2\n9,1,3\n")
    a, b = cutline.load_all(first, second, join_on="id")
    with pytest.raises(
        CutlineError, match=r"different labels for the key 8, .* Fix the labels, or leave out --join-on\.$"
    ):
        a.compare(b)
