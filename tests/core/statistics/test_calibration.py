from dataclasses import astuple

import numpy as np
import pytest

import cutline
from cutline.ranking.ranking import Bands, Ranking
from cutline.statistics import calibration
from cutline.statistics.calibration import Bin, calibrate, neighbourhood, step_bin
from tests.core import oracles
from tests.core.oracles import Case
from tests.data import predictions


def bin_of(case, members):
    masses = case.masses[members]
    scores = case.scores[members]
    positives = masses @ case.truth[members]
    return scores.min(), scores.max(), masses.sum(), positives, np.average(scores, weights=masses)


@pytest.mark.parametrize("weights", [None, np.arange(1, 501), np.full(500, 0.1)], ids=["rows", "rising", "tenths"])
@pytest.mark.parametrize("prevalence", [None, 0.1])
@pytest.mark.parametrize("digits", [1, 9])
def test_bins_are_tenths_of_the_mass_with_ties_together(weights, prevalence, digits, monkeypatch):
    monkeypatch.setattr(calibration, "_CHUNK", 16)
    case = Case(*predictions(500, digits=digits), weights, prevalence)
    found = case.evaluate().calibration
    expected = [bin_of(case, members) for members in oracles.bins(case)]
    np.testing.assert_allclose([astuple(each) for each in found.bins], expected, atol=1e-9)
    assert found.ece == pytest.approx(oracles.SUMMARIES["ece"](case))


@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_a_certain_mistake_costs_what_the_type_of_the_scores_can_tell(kind):
    found = cutline.evaluate([1, 0, 1], np.array([0, 1, 1], kind)).calibration
    epsilon = float(np.finfo(kind).eps)
    assert found.log_loss == pytest.approx(-(2 * np.log(epsilon) + np.log1p(-epsilon)) / 3, rel=1e-13)


def test_short_scores_are_summed_in_full_precision():
    truth, scores = predictions(500)
    short = scores.astype(np.float32)
    expected = np.mean((short.astype(float) - truth) ** 2)
    assert cutline.evaluate(truth, short).calibration.brier == pytest.approx(expected, rel=1e-13)


def test_scores_that_are_not_probabilities_have_rates_and_no_losses():
    found = cutline.evaluate([0, 0, 1, 1], [1, 2, 2, 5]).calibration
    assert (found.brier, found.log_loss, found.ece) == (None, None, None)
    assert [(each.rate, each.mean_score) for each in found.bins] == [(0, None), (0.5, None), (1, None)]


def test_the_ends_of_a_bin_are_as_the_user_wrote_them():
    scores = np.arange(1, 21, dtype=np.float32) / 10
    bins = cutline.evaluate(np.arange(20) % 2, scores, lower_is_positive=True).calibration.bins
    assert (bins[0].low, bins[0].high, bins[-1].low, bins[-1].high) == (1.9, 2, 0.1, 0.2)


def test_bands_have_rates_and_no_losses():
    evaluation = cutline.evaluate([0, 1], [0.1, 0.5])
    ranking = Ranking(*evaluation.ranking.classes, bands=Bands(np.array([0.1, 0.5]), np.array([0.4, 0.9])))
    found = calibrate(ranking, evaluation.deployment)
    bands = (Bin(0.1, 0.4, 1, 0, None), Bin(0.5, 0.9, 1, 1, None))
    assert found == calibration.Calibration(bands, found.isotonic)
    assert tuple(step_bin(ranking, evaluation.deployment, found.isotonic, index) for index in (0, 1)) == bands


def test_the_split_of_the_brier_score_at_the_extremes():
    def split(truth, scores):
        found = cutline.evaluate(truth, scores).calibration
        return found.miscalibration, found.discrimination, found.uncertainty

    assert split([0, 1], [0.0, 1.0]) == (0, 0.25, 0.25)
    assert split([1, 0], [0.0, 1.0]) == (0.75, 0, 0.25)
    assert split([1, 1], [0.5, 0.5]) == (0.25, 0, 0)
    for rows in range(2, 30):
        miscalibration, _, _ = split(np.arange(rows) == 0, np.full(rows, 1 / rows))
        assert 0 <= miscalibration < 1e-15


@pytest.mark.parametrize(
    ("rows", "cut", "low", "high"), [(100, 50, 30, 70), (100, 95, 75, 99), (100, 5, 0, 25), (6400, 900, 860, 940)]
)
@pytest.mark.parametrize(("weight", "prevalence"), [(None, None), (0.25, 0.1)])
def test_the_neighbourhood_of_a_cut(rows, cut, low, high, weight, prevalence):
    scores = np.arange(rows)
    weights = None if weight is None else np.full(rows, weight)
    case = Case((scores % 3 == 0).astype(int), scores, weights, prevalence)
    evaluation = case.evaluate()
    found = neighbourhood(evaluation.ranking, evaluation.deployment, cut)
    *expected, _ = bin_of(case, (scores >= low) & (scores <= high))
    assert (found.low, found.high, found.size, found.positives) == pytest.approx(expected)


def test_a_bin_whose_weight_is_lost_in_rounding_has_no_mean():
    lowest, _ = cutline.evaluate([1, 1], [0.1, 0.9], weight=[1e-30, 1]).calibration.bins
    assert (lowest.size, lowest.rate, lowest.mean_score) == (0, 0, None)
