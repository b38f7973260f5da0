"""Every metric and summary goes through the same checks: an independent value, and what must not change it."""

from dataclasses import replace

import numpy as np
import pytest

import cutline
from cutline.evaluation import SUMMARIES
from cutline.metrics.table import METRICS
from tests.core import oracles
from tests.core.oracles import Case
from tests.data import predictions

THRESHOLD = 0.4
NEED_PROBABILITIES = {name for name, each in (METRICS | SUMMARIES).items() if each.needs_probabilities}

_random = np.random.default_rng(0)
_weights = _random.integers(0, 40, 150) / 10
_tied = Case(*predictions(150, digits=1))
_rare = Case(*predictions(150, seed=1, rate=0.15, digits=9))
CASES = {
    "ties": _tied,
    "no ties": _rare,
    "weights": replace(_tied, weight=_weights),
    "prevalence": replace(_rare, prevalence=0.6),
    "weights and prevalence": replace(_tied, weight=_weights, prevalence=0.05),
    "costs by row": replace(_rare, cost_fp=_random.random(150), cost_fn=_random.random(150) * 9),
    "everything": replace(_rare, weight=_weights, prevalence=0.3, cost_fn=_random.random(150) * 9),
}


@pytest.fixture(params=CASES)
def case(request):
    return CASES[request.param]


def figures(evaluation, threshold=THRESHOLD):
    point = evaluation.at(threshold)
    return {name: point[name] for name in METRICS} | evaluation.summary


def test_every_metric_and_summary_has_an_oracle():
    assert METRICS.keys() == oracles.METRICS.keys(), "Add the metric to tests/core/oracles.py."
    assert SUMMARIES.keys() == oracles.SUMMARIES.keys(), "Add the summary to tests/core/oracles.py."


def test_every_figure_matches_its_oracle(case):
    found = figures(case.evaluate())
    assert found == pytest.approx({name: oracles.figure(name, case, THRESHOLD) for name in found}, rel=1e-10)


def test_the_order_of_rows_changes_nothing(case):
    shuffled = case.take(np.random.default_rng(1).permutation(len(case.truth)))
    assert figures(shuffled.evaluate()) == pytest.approx(figures(case.evaluate()), rel=1e-12)


def test_the_names_of_classes_change_nothing(case):
    renamed = replace(case, truth=np.where(case.truth, "elm", "oak"))
    assert figures(renamed.evaluate(positive="elm")) == figures(case.evaluate())


def test_a_weight_is_as_many_repeats_of_its_row(case):
    repeats = np.arange(len(case.truth)) % 4
    weighted = replace(case, weight=repeats)
    repeated = replace(case, weight=None).take(np.arange(len(repeats)).repeat(repeats))
    assert figures(weighted.evaluate()) == pytest.approx(figures(repeated.evaluate()), rel=1e-12)


def test_flipping_scores_and_direction_loses_only_what_needs_probabilities(case):
    flipped = replace(case, scores=-case.scores).evaluate(lower_is_positive=True)
    expected = figures(case.evaluate()) | dict.fromkeys(NEED_PROBABILITIES)
    assert figures(flipped, -THRESHOLD) == expected


def test_stretching_the_scores_loses_only_what_needs_probabilities(case):
    stretched = replace(case, scores=case.scores * 8).evaluate()
    expected = figures(case.evaluate()) | dict.fromkeys(NEED_PROBABILITIES)
    assert figures(stretched, THRESHOLD * 8) == expected


def test_many_thresholds_at_once_give_what_each_gives_alone(case):
    evaluation = case.evaluate()
    cuts = np.array([-0.1, 0, 0.3, 0.7, 1, 1.5])
    for name, metric in METRICS.items():
        alone = np.array([evaluation.at(cut)[name] for cut in cuts], float)
        np.testing.assert_array_equal(metric.values(evaluation.counts(cuts)), alone, name)


@pytest.mark.parametrize(
    ("truth", "threshold", "undefined"),
    [
        ([0, 1], 0.9, {"precision", "mcc", "lift"}),
        ([0, 1], 0, {"npv", "mcc"}),
        ([0, 1], 1, {"precision", "mcc", "lift", "net_benefit"}),
        ([1, 1], 0.5, {"specificity", "fpr", "mcc", "balanced_accuracy", "youden", "roc_auc", "partial_auc"}),
    ],
)
def test_a_figure_with_nothing_to_divide_by_is_none(truth, threshold, undefined):
    found = figures(cutline.evaluate(truth, [0.2, 0.7], cost_fp=1, cost_fn=1), threshold)
    assert {name for name, value in found.items() if value is None} >= undefined
    assert None not in [found[name] for name in ("accuracy", "recall", "f1", "kappa", "average_precision", "brier")]
