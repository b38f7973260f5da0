"""The interval of a change of rule, against values that are worked out another way."""

import numpy as np
import pytest
from scipy import stats

import cutline
from cutline.metrics.table import METRICS
from cutline.statistics.changes import Crossing, unpaired_interval
from tests.core import oracles
from tests.data import predictions


def interval_of_recall(truth, scores, new, old, **options):
    model = cutline.evaluate(truth, scores, **options)
    crossing = Crossing.of_one_score(model.tally(new), model.tally(old), looser=np.sign(old - new))
    return crossing.intervals([METRICS["recall"]], model.deployment, model.at(new), model.at(old))["recall"]


def test_separate_samples_give_newcombes_interval():
    found = unpaired_interval(56 / 70, 48 / 80, oracles.wilson(56, 70), oracles.wilson(48, 80))
    assert found == pytest.approx((0.0524, 0.3339), abs=5e-5)


@pytest.mark.parametrize("intervals", [(None, (0.1, 0.3)), ((0.4, 0.6), None)])
def test_a_change_has_no_interval_unless_both_sides_do(intervals):
    assert unpaired_interval(0.5, 0.2, *intervals) is None


@pytest.mark.parametrize("weight", [None, np.full(40, 50)], ids=["rows", "even weights"])
def test_the_recall_between_two_cuts_has_a_beta_distribution(weight):
    # Of 20 positives, 6 lie between the cuts. Each of the three cells that can hold a row has half a row more.
    rows = np.arange(40) % 2, np.arange(40)
    low, high = stats.beta.interval(0.95, 6.5, 15)
    assert interval_of_recall(*rows, 10, 22, weight=weight) == pytest.approx((low, high), abs=0.01)
    assert interval_of_recall(*rows, 22, 10, weight=weight) == pytest.approx((-high, -low), abs=0.01)
    assert interval_of_recall(*rows, 22, 22, weight=weight) == (0, 0)


def test_uneven_weights_give_the_linearised_variance():
    truth, scores = predictions(5000)
    weights = np.random.default_rng(1).lognormal(size=5000)
    gained = ((scores >= 0.4) & (scores < 0.6))[truth == 1]
    shares = weights[truth == 1] / weights[truth == 1].sum()
    error = np.linalg.norm(shares * (gained - shares @ gained))
    found = interval_of_recall(truth, scores, 0.4, 0.6, weight=weights)
    assert np.ptp(found) == pytest.approx(2 * 1.96 * error, rel=0.05)


@pytest.mark.parametrize("clusters", [8, 500])
def test_clusters_give_the_variance_of_their_sums_with_students_t(clusters):
    random = np.random.default_rng(0)
    subject = np.arange(clusters).repeat(200)
    truth = np.arange(len(subject)) % 2
    gained = random.random(len(subject)) < np.linspace(0.3, 0.7, clusters)[random.permutation(clusters)][subject]
    means = gained[truth == 1].reshape(clusters, -1).mean(axis=1)
    expected = stats.t.interval(0.95, clusters - 1, means.mean(), stats.sem(means))
    found = interval_of_recall(truth, np.where(gained, 0.5, 0.9), 0.4, 0.6, cluster=subject)
    assert np.ptp(found) == pytest.approx(np.ptp(expected), rel=0.08)
