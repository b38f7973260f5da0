import numpy as np
import pytest
from scipy import stats

import cutline
from cutline.metrics.counts import Counts
from cutline.metrics.table import METRICS
from cutline.statistics.shares import Share, koopman
from tests.core import oracles
from tests.data import naive_counts, predictions

TRUTH, SCORES = predictions(200)
TP, FP, FN, TN = CELLS = naive_counts(TRUTH, SCORES, 0.6)


def intervals(threshold=0.6, **options):
    evaluation = cutline.evaluate(TRUTH, SCORES, **options)
    return evaluation.intervals(evaluation.at(threshold))


def test_shares_f1_and_likelihood_ratios_have_their_own_methods():
    found = intervals()
    assert list(found) == ["roc_auc", "roc_auc_delong", "average_precision", *METRICS]
    for name, share in oracles.shares(*CELLS).items():
        assert found[name] == pytest.approx(oracles.wilson(*share))
    assert found["f1"] == pytest.approx([2 * j / (1 + j) for j in oracles.wilson(TP, TP + FP + FN)])
    assert found["lr+"] == pytest.approx(koopman(Share(TP, TP + FN), Share(FP, FP + TN)))
    assert found["lr-"] == pytest.approx(koopman(Share(FN, TP + FN), Share(TN, FP + TN)))


@pytest.mark.parametrize("prevalence", [None, 0.02])
@pytest.mark.parametrize("name", ["mcc", "f2", "youden", "lift", "flagged", "cost"])
def test_other_metrics_take_the_middle_of_dirichlet_draws(name, prevalence):
    tp, fp, fn, tn = 200 * stats.dirichlet.rvs(np.add(CELLS, 0.5), 50_000, random_state=1).T
    if prevalence:
        tp, fn = 200 * prevalence * np.array([tp, fn]) / (tp + fn)
        fp, tn = 200 * (1 - prevalence) * np.array([fp, tn]) / (fp + tn)
    expected = np.quantile(METRICS[name].values(Counts(tp, fp, fn, tn, 2 * fp, 7 * fn)), [0.025, 0.975])
    found = intervals(prevalence=prevalence, cost_fp=2, cost_fn=7)[name]
    assert found == pytest.approx(expected, abs=0.04 * np.ptp(expected))


def test_at_another_prevalence_predictive_values_follow_from_the_likelihood_ratios():
    found, plain = intervals(prevalence=0.02), intervals()
    for name in ("recall", "fpr", "lr+", "lr-", "roc_auc"):
        assert found[name] == pytest.approx(plain[name])
    assert found["precision"] == pytest.approx([0.02 * ratio / (0.02 * ratio + 0.98) for ratio in plain["lr+"]])
    assert found["npv"] == pytest.approx([0.98 / (0.02 * ratio + 0.98) for ratio in plain["lr-"][::-1]])
    assert found["average_precision"] is None


def test_with_no_false_alarm_precision_at_a_prevalence_is_still_in_doubt():
    found = intervals(SCORES[TRUTH == 0].max() + 1e-6, prevalence=0.001)
    assert found["lr+"] is None
    assert found["precision"][0] < 0.05 and found["precision"][1] == 1


def test_a_slice_has_a_prevalence_of_its_own_which_is_in_doubt_too():
    part = cutline.evaluate(TRUTH, SCORES, prevalence=TRUTH.mean(), by=[1] * 200).slices("by")["1"].evaluation
    assert part.intervals(part.at(0))["precision"] == pytest.approx(oracles.wilson(TRUTH.sum(), 200), abs=0.005)


@pytest.mark.parametrize("options", [{}, {"prevalence": 0.1}, {"weight": SCORES}, {"cluster": np.arange(200) // 4}])
@pytest.mark.parametrize("threshold", [0, 0.02, 0.97, 2])
def test_an_interval_holds_its_figure_and_an_undefined_figure_has_none(threshold, options):
    evaluation = cutline.evaluate(TRUTH, SCORES, by=TRUTH, cost_fp=1, cost_fn=2, **options)
    for model in (evaluation, *(part.evaluation for part in evaluation.slices("by").values())):
        point = model.at(threshold)
        for name, interval in model.intervals_of(METRICS.values(), point).items():
            assert interval is None if point[name] is None else interval[0] <= point[name] <= interval[1]


def test_the_costs_of_single_rows_give_no_interval():
    assert intervals(cost_fp=1, cost_fn=SCORES)["cost"] is None
