"""Each correction for weights and clusters alone, since a small simulation would not notice the loss of one."""

import numpy as np
import pytest
from scipy import stats

import cutline
from cutline.statistics.clusters import widening_of
from cutline.statistics.uncertainty import Uncertainty
from tests.data import predictions

LABELS, SCORES = predictions(200, digits=9)
TRUTH = LABELS == 1
WEIGHTS = np.random.default_rng(1).lognormal(size=200)


def test_uneven_weights_allow_for_a_heavy_row_that_is_ranked_by_chance():
    evaluation = cutline.evaluate(TRUTH, SCORES, weight=WEIGHTS)
    auc, weighted = evaluation.roc_auc, evaluation.uncertainty
    seen = weighted.spread_of_auc(auc)._replace(of_rows=0.1)  # Above Newcombe's, so that it decides the width.
    heaviest = [side.max() / side.sum() for side in (WEIGHTS[TRUTH], WEIGHTS[~TRUTH])]
    usual = [side @ side / side.sum() ** 2 for side in (WEIGHTS[TRUTH], WEIGHTS[~TRUTH])]
    unseen = np.sum(np.square(heaviest) - np.square(usual)) / 2 * (auc - 0.5) ** 2
    expected = Uncertainty(evaluation.ranking).auc_interval(auc, seen._replace(of_rows=0.1 + unseen))
    assert weighted.auc_interval(auc, seen) == pytest.approx(expected)


def test_resamples_of_weighted_rows_vary_as_their_squared_weights():
    uncertainty = cutline.evaluate(TRUTH, SCORES, weight=WEIGHTS).uncertainty
    drawn = uncertainty.resampled(np.array([-np.inf]), 2000, np.random.default_rng(0))
    assert drawn.positive.var() == pytest.approx(np.sum(WEIGHTS[TRUTH] ** 2), rel=0.1)


def test_a_tally_without_a_part_is_that_of_the_other_rows():
    whole, part, rest = (
        cutline.evaluate(TRUTH[rows], SCORES[rows], weight=WEIGHTS[rows]).tally(0.5)
        for rows in (slice(None), slice(80), slice(80, None))
    )
    assert whole.without(part).masses == pytest.approx(rest.masses)
    assert whole.without(part).squares == pytest.approx(rest.squares)


def test_the_variance_of_cluster_sums_is_unbiased():
    sums = np.array([3.0, -1, -4, 2])
    effect = len(sums) * sums.var(ddof=1) / 10
    assert widening_of(sums, row_variance=10, clusters=4, expected=effect) == pytest.approx((effect, 3))


def test_clusters_never_narrow_an_interval():
    assert widening_of(np.array([0.1, -0.1] * 20), row_variance=10, clusters=40, expected=1).design_effect == 1


def test_the_paired_test_of_few_clusters_takes_students_t():
    subject = np.arange(200) // 40
    truth = np.arange(200) % 2
    random = np.random.default_rng(0)
    columns = {"label": truth, "c": subject} | {name: truth + random.normal(size=200) for name in "ab"}
    first, second = cutline.load_all(columns, score=["a", "b"], cluster="c")
    test = first.compare(second)
    assert test.p == pytest.approx(2 * stats.t.sf(abs(test.z), 4))
