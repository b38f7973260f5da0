import math

import numpy as np
import pytest
from scipy.stats import beta, binomtest, norm

import cutline
from cutline import CutlineError, UnmetGoal
from cutline.decision.confidence import certify
from cutline.decision.goals import parse_goal
from tests.core import oracles
from tests.data import naive_counts, predictions

TRUTH, SCORES = predictions(400, digits=9)


def certified(conditions, evaluation):
    goal = parse_goal(f"max f1 where {conditions} with 90% confidence")
    return certify(evaluation.ranking, evaluation.deployment, goal)


def exact_bound(name, operator, cut, risk):
    hits, trials = oracles.shares(*naive_counts(TRUTH, SCORES, cut))[name]
    is_floor = operator.startswith(">")
    interval = binomtest(int(hits), int(trials), alternative="greater" if is_floor else "less").proportion_ci(1 - risk)
    return interval.low if is_floor else interval.high


@pytest.mark.parametrize("prevalence", [None, 0.03])
@pytest.mark.parametrize(
    "conditions",
    [["recall >="], ["fpr <"], ["fnr <=", "specificity >"], ["recall <=", "fpr >=", "fnr >"]],
    ids=" and ".join,
)
def test_conditions_are_restated_on_exact_bounds_and_share_the_risk(conditions, prevalence):
    evaluation = cutline.evaluate(TRUTH, SCORES, prevalence=prevalence)
    found = certified(" and ".join(f"{condition} 0.5" for condition in conditions), evaluation)
    cuts = np.array([0, 0.5, SCORES.max(), 2])
    assert found.cuts is None
    for condition, restated in zip(conditions, found.conditions, strict=True):
        expected = [exact_bound(*condition.split(), cut, 0.1 / len(conditions)) for cut in cuts]
        assert restated.metric.values(evaluation.counts(cuts)) == pytest.approx(expected, abs=1e-9)


def test_precision_shares_its_risk_over_a_grid():
    evaluation = cutline.evaluate(TRUTH, SCORES)
    found = certified("precision >= 0.5 and recall >= 0.5", evaluation)
    precision, recall = (condition.metric.values(evaluation.counts(0.6)) for condition in found.conditions)
    assert precision == pytest.approx(exact_bound("precision", ">=", 0.6, 0.1 / 2 / len(found.cuts)))
    assert recall == pytest.approx(exact_bound("recall", ">=", 0.6, 0.1 / 2))
    assert math.isnan(found.conditions[0].metric.values(evaluation.counts(2)))


@pytest.mark.parametrize("rows", [4, 10, 15, 4000])
def test_the_grid_grows_by_five_percent_from_ten_rows_whatever_the_labels(rows):
    steps = next(steps for steps in range(200) if 10 * 1.05**steps >= rows)
    sizes = {round(rows * (10 / rows) ** (step / max(steps, 1))) for step in range(steps + 1)}
    for every in (2, 3):
        evaluation = cutline.evaluate(np.arange(rows) % every == 0, np.arange(rows))
        assert certified("precision > 0.5", evaluation).cuts.tolist() == sorted(rows - size for size in sizes)


def test_precision_is_chosen_only_on_the_grid():
    evaluation = cutline.evaluate(TRUTH, SCORES)
    grid = certified("precision >= 0.5", evaluation).cuts
    points = [naive_counts(TRUTH, SCORES, cut) for cut in grid]
    most = max(tp for tp, fp, _, _ in points if beta.ppf(0.1 / len(grid), tp, fp + 1) >= 0.5)
    assert evaluation.choose("max recall where precision >= 0.5 with 90% confidence").tp == most


def test_ninety_percent_recall_with_confidence_takes_96_of_100():
    evaluation = cutline.evaluate(np.arange(300) < 100, np.random.default_rng(0).random(300))
    assert evaluation.choose("min flagged where recall >= 0.9 with 95% confidence").tp == 96


def test_an_fpr_of_one_percent_with_confidence_takes_299_negatives():
    def choose(negatives):
        evaluation = cutline.evaluate([0] * negatives + [1], np.arange(negatives + 1))
        return evaluation.choose("max recall where fpr <= 1% with 95% confidence")

    assert choose(299).tp == 1
    with pytest.raises(UnmetGoal, match=r"confidence\"\. Showing .* 299 negatives, and there are 298\. The nearest"):
        choose(298)


@pytest.mark.parametrize(
    ("conditions", "obstacle"),
    [
        ("recall >= 0", ""),
        ("fpr <= 0", "No sample can show fpr <= 0 with confidence."),
        ("recall > 0.9", "Showing recall > 0.9 with 90% confidence takes at least 22 positives, and there are 3."),
        ("ppv > 0.9", "Showing ppv > 0.9 with 90% confidence takes at least 22 positives, and there are 3."),
        (
            "tpr >= 1, tnr >= 1",
            "No sample can show tpr >= 1 with confidence. No sample can show tnr >= 1 with confidence.",
        ),
    ],
)
def test_too_few_rows_are_named_as_the_obstacle(conditions, obstacle):
    evaluation = cutline.evaluate([0, 0, 1, 1, 1], np.arange(5))
    assert certified(conditions, evaluation).obstacle == obstacle


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("precision >= 0.8", lambda recall, fpr: 0.3 * recall / (0.3 * recall + 0.7 * fpr) >= 0.8),
        ("fpr <= 0.1", lambda recall, fpr: fpr <= 0.1),
    ],
)
def test_confidence_covers_new_data_and_a_bare_condition_does_not(condition, holds):
    random = np.random.default_rng(0)
    runs = 60
    misses = {"": 0, " with 90% confidence": 0}
    for _ in range(runs):
        truth = random.random(600) < 0.3
        evaluation = cutline.evaluate(truth, random.normal(2.5 * truth))
        for clause in misses:
            threshold = evaluation.choose(f"max recall where {condition}{clause}").threshold
            misses[clause] += not holds(norm.sf(threshold - 2.5), norm.sf(threshold))
    assert misses[" with 90% confidence"] <= 0.1 * runs < misses[""]


@pytest.mark.parametrize("condition", ["f1 >= 0.5", "npv >= 0.5", "precision <= 0.5", "recall = 0.5"])
def test_what_cannot_be_promised(condition):
    with pytest.raises(CutlineError) as failure:
        certified(condition, cutline.evaluate(TRUTH, SCORES))
    assert str(failure.value) == (
        f'Cannot promise "{condition}" with confidence. Confidence works for bounds on recall, fnr, fpr and '
        "specificity, and for a lower bound on precision."
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"weight": TRUTH + 1}, "Confidence needs unweighted rows, because a sum of weights is not a sample size."),
        (
            {"prevalence": 0.1},
            "Cannot promise a precision with confidence at another prevalence. Bound recall and fpr.",
        ),
    ],
)
def test_weights_and_another_prevalence_are_refused(options, message):
    with pytest.raises(CutlineError) as failure:
        certified("precision >= 0.5", cutline.evaluate(TRUTH, SCORES, **options))
    assert str(failure.value) == message


def test_enough_rows_and_a_poor_model_do_not_meet_the_goal():
    with pytest.raises(UnmetGoal, match=r'confidence"\. The nearest'):
        cutline.evaluate(TRUTH, SCORES).choose("max f1 where recall >= 0.9 and fpr <= 0.1 with 90% confidence")


def test_one_row_can_show_a_little():
    assert cutline.evaluate([0, 1], [1, 2]).choose("min fp where recall >= 0.4 with 50% confidence").tp == 1
