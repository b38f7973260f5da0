from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given

import cutline
from cutline.statistics import areas
from tests.core import oracles
from tests.data import cases, predictions


@given(cases())
def test_both_intervals_of_auc_match_their_definitions(case):
    truth, scores, _ = case
    evaluation = cutline.evaluate(truth, scores)
    if min(np.bincount(truth)) < 2:
        assert evaluation.roc_auc_interval is evaluation.delong_interval is None
        assert evaluation.average_precision_interval is None
    else:
        assert evaluation.roc_auc_interval == pytest.approx(oracles.auc_interval(truth, scores), abs=1e-7)
        assert evaluation.delong_interval == pytest.approx(oracles.delong_interval(truth, scores), abs=1e-9)


def test_a_perfect_ranking_of_few_rows_leaves_doubt_that_delong_does_not_see():
    evaluation = cutline.evaluate([0] * 10 + [1] * 10, range(20))
    assert evaluation.delong_interval == (1, 1)
    assert 0.75 < evaluation.roc_auc_interval[0] < 0.9
    assert evaluation.average_precision_interval == pytest.approx(oracles.wilson(10, 10))


@pytest.mark.parametrize(
    ("name", "influence_on"),
    [("roc_auc", areas.influence_on_auc), ("average_precision", areas.influence_on_average_precision)],
)
def test_influence_is_what_a_little_more_weight_does(name, influence_on):
    truth, scores = predictions(30, digits=1)
    case = oracles.Case(truth, scores, np.random.default_rng(0).integers(1, 5, 30))
    area = oracles.SUMMARIES[name](case)
    slopes = [
        (oracles.SUMMARIES[name](replace(case, weight=case.weight + step)) - area) / 1e-6 for step in 1e-6 * np.eye(30)
    ]
    by_class_then_score = np.lexsort((scores, -truth))
    found = np.concatenate(influence_on(case.evaluate().ranking, area))
    assert found == pytest.approx(np.array(slopes)[by_class_then_score], abs=1e-7)


@given(cases())
def test_the_variance_by_steps_is_that_of_the_influence_of_rows(case):
    truth, scores, weights = case
    evaluation = cutline.evaluate(truth, scores, weight=weights)
    if variance := areas.delong_variance(evaluation.ranking, evaluation.roc_auc):
        influence = areas.influence_on_auc(evaluation.ranking, evaluation.roc_auc)
        assert variance == pytest.approx(evaluation.uncertainty.spread_of(influence).of_rows)
