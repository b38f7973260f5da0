import math

import numpy as np
import pytest
from hypothesis import given
from sklearn.metrics import confusion_matrix_at_thresholds

import cutline
from cutline.ranking.ranking import Bands, ByClass, ClassScores, Ranking
from tests.data import cases, cells


@given(cases())
def test_counts_match_scikit_learn_at_every_threshold(case):
    truth, scores, weights = case
    evaluation = cutline.evaluate(truth, scores, weight=weights)
    tn, fp, fn, tp, thresholds = confusion_matrix_at_thresholds(truth, scores, sample_weight=weights)
    np.testing.assert_allclose(cells(evaluation.counts(thresholds)), (tp, fp, fn, tn), atol=1e-9)


def test_counts_stay_exact_past_two_to_the_24_rows():
    rows = 2**24 + 5
    truth = np.ones(rows, np.int8)
    scores = np.full(rows, 0.7, np.float32)
    truth[:2] = 0
    scores[0] = 0.1
    assert cells(cutline.evaluate(truth, scores).at(0.7)) == (rows - 2, 1, 0, 1)


def test_infinities_tie_and_inf_is_always_flagged():
    evaluation = cutline.evaluate([1, 0, 1, 0], [math.inf, math.inf, -math.inf, -math.inf])
    assert evaluation.roc_auc == 0.5
    assert cells(evaluation.at(math.inf)) == (1, 1, 1, 1)
    assert evaluation.threshold_for(-math.inf) == -math.inf


def test_a_threshold_is_rounded_as_the_scores_are():
    evaluation = cutline.evaluate([0, 1], np.array([0.1, 0.7], np.float32))
    assert evaluation.ranking.positive.mass_at_least(0.7) == 1
    assert evaluation.ranking.cut(1e300) == math.inf


def test_a_weightless_row_is_counted_and_is_no_threshold():
    evaluation = cutline.evaluate([0, 1, 1, 1], [1, 2, 3, 4], weight=[1, 0.5, 0, 2])
    assert (evaluation.rows, evaluation.positives) == (4, 3)
    assert evaluation.stops == [1, 2, 4, math.inf]


@pytest.mark.parametrize("weights", [None, [1, 2, 0.5, 3, 1, 1]])
def test_finding_scores_around_a_cut(weights):
    scores = np.array([1, 2, 2, 3, 5, 6])
    masses = np.array(weights or [1] * 6)
    ranking = cutline.evaluate([1, 0, 1, 1, 0, 0], scores, weight=weights).ranking
    assert (ranking.lowest, ranking.highest) == (1, 6)
    for cut in np.arange(0, 7, 0.5):
        assert ranking.at_or_above(cut) == min(scores[scores >= cut], default=math.inf)
        assert ranking.above(cut) == min(scores[scores > cut], default=math.inf)
        assert ranking.below(cut) == max(scores[scores < cut], default=None)
        assert ranking.top_unflagged(cut) == max(scores[scores < cut], default=-math.inf)
    for mass in np.arange(0, 10, 0.5):
        enough = [score for score in scores if masses[scores >= score].sum() >= mass]
        assert ranking.cut_flagging(mass) == max(enough, default=1)


def test_scales_count_towards_a_mass():
    ranking = cutline.evaluate([1, 0, 1, 0], [1, 2, 3, 4]).ranking
    assert ranking.cut_flagging(3, ByClass(positive=0.5, negative=3)) == 4
    assert ranking.cut_flagging(3, ByClass(positive=3, negative=0.5)) == 3


@pytest.mark.parametrize(("weights", "expected"), [(None, [4, 4, 3, 2, 1]), ([5, 1, 1, 1], [4, 3, 2, 2, 1])])
def test_quantiles_count_from_the_top(weights, expected):
    ranking = cutline.evaluate([1, 1, 1, 1], [1, 2, 3, 4], weight=weights).ranking
    shares = np.linspace(0, 1, 5)
    assert ranking.positive.quantiles(shares).tolist() == expected
    assert ranking.negative.quantiles(shares).tolist() == []


@pytest.mark.parametrize(
    ("scores", "lower", "expected"),
    [([0, 1], False, True), ([-0.1, 1], False, False), ([0, 1.1], False, False), ([0, -1], True, False)],
)
def test_what_counts_as_probabilities(scores, lower, expected):
    assert cutline.evaluate([0, 1], scores, lower_is_positive=lower).ranking.probabilities is expected


def test_a_band_is_split_by_a_cut_above_its_lowest_score_and_up_to_its_highest():
    bands = Bands(lows=np.array([1.0, 4, 6]), highs=np.array([3.0, 4, 8]))
    assert [cut for cut in range(10) if bands.splits(cut)] == [2, 3, 7, 8]
    ranking = Ranking(ClassScores(np.array([4.0, 6]), 2), ClassScores(np.array([1.0]), 1), bands=bands)
    assert (ranking.highest, ranking.top_unflagged(4)) == (8, 3)


def test_a_ranking_of_no_rows():
    nothing = ClassScores(np.empty(0), rows=0)
    ranking = Ranking(nothing, nothing, bands=Bands(np.empty(0), np.empty(0)))
    assert (ranking.lowest, ranking.highest, ranking.sign, ranking.weighted) == (math.inf, -math.inf, 1, False)
