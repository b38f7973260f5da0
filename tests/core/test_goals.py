from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from scipy.stats import norm

import cutline
from cutline import CutlineError, UnmetGoal
from cutline.decision import search
from tests.data import cases, cells, predictions

# Each goal in exact fractions, over (tp, fp, fn, tn).
GOALS = {
    "max f1": (lambda tp, fp, fn, tn: 2 * tp / (2 * tp + fp + fn), lambda *_: True),
    "max precision": (lambda tp, fp, fn, tn: tp / (tp + fp), lambda *_: True),
    "MAX Youden": (lambda tp, fp, fn, tn: tp / (tp + fn) - fp / (fp + tn), lambda *_: True),
    "min cost": (lambda tp, fp, fn, tn: -(fp + 3 * fn), lambda *_: True),
    "max tpr where fpr <= 20%": (lambda tp, fp, fn, tn: tp, lambda tp, fp, fn, tn: 5 * fp <= fp + tn),
    "min fpr where recall>=0.8": (lambda tp, fp, fn, tn: -fp, lambda tp, fp, fn, tn: 5 * tp >= 4 * (tp + fn)),
    "max recall where ppv > 0.5 and flagged <= 30": (
        lambda tp, fp, fn, tn: tp,
        lambda tp, fp, *_: tp > fp and tp + fp <= 30,
    ),
    "min npv where flagged >= 50%": (lambda tp, fp, fn, tn: -tn / (tn + fn), lambda tp, fp, fn, tn: tp + fp >= fn + tn),
}


def brute_force(truth, scores, weights, goal):
    value, allowed = GOALS[goal]
    masses = np.array([Fraction(str(w)) for w in (np.ones(len(truth), int) if weights is None else weights)])
    points = {}
    for cut in [*set(scores), np.inf]:
        point = tuple(
            Fraction(masses[(truth == t) & ((scores >= cut) == f)].sum()) for t, f in ((1, 1), (0, 1), (1, 0), (0, 0))
        )
        if allowed(*point):
            try:
                points[point] = value(*point)
            except ZeroDivisionError:
                continue
    tied = [point for point, found in points.items() if found == max(points.values())]
    unbeaten = [a for a in tied if not any(b != a and b[0] >= a[0] and b[1] <= a[1] for b in tied)]
    return min(unbeaten, key=lambda point: point[0] + point[1], default=None)


@pytest.mark.parametrize("goal", GOALS)
@given(case=cases())
def test_goals_match_a_brute_force_search(goal, case):
    truth, scores, weights = case
    evaluation = cutline.evaluate(truth, scores, weight=weights, cost_fp=1, cost_fn=3)
    expected = brute_force(truth, scores, weights, goal)
    with pytest.MonkeyPatch.context() as patch:
        # Few segments, so that small data is pruned as large data is.
        patch.setattr(search, "_SEGMENTS", 5)
        patch.setattr(search, "_SEGMENTS_AT_ONCE", 1)
        if expected is None:
            with pytest.raises(UnmetGoal):
                evaluation.choose(goal)
        else:
            assert cells(evaluation.choose(goal)) == pytest.approx([float(cell) for cell in expected], abs=1e-9)


@pytest.mark.parametrize("metric", ["mcc", "kappa", "f2", "accuracy", "lift"])
def test_pruning_finds_the_best_of_every_score(metric):
    truth, scores = predictions(50_000, rate=0.05, digits=9)
    evaluation = cutline.evaluate(truth, scores)
    everywhere = cutline.metrics.table.METRICS[metric].values(evaluation.counts(scores))
    assert evaluation.choose(f"max {metric}")[metric] == np.nanmax(everywhere)


def test_a_miss_can_cost_its_own_amount():
    truth, scores = predictions(300)
    amounts = np.random.default_rng(0).integers(1, 90, 300)
    costs = {
        cut: 8 * ((scores >= cut) & (truth == 0)).sum() + amounts[(scores < cut) & (truth == 1)].sum() for cut in scores
    }
    assert cutline.evaluate(truth, scores, cost_fp=8, cost_fn=amounts).choose("min cost").cost == min(costs.values())


def test_an_unmet_goal_holds_the_nearest_point():
    with pytest.raises(UnmetGoal, match=r"nearest is score >= 0\.5, with precision 0\.500") as failure:
        cutline.evaluate([0, 1, 0], [0.9, 0.7, 0.4]).choose("max recall where precision >= 0.9")
    assert cells(failure.value.nearest) == (1, 1, 0, 1)


@pytest.mark.parametrize(
    ("goal", "words"),
    [
        ("max recal", 'Did you mean "recall"'),
        ("best f1", "Cannot read the goal"),
        ("max f1 where", "Cannot read the goal"),
        ("max recall where fpr <= 5", "add a % sign"),
        ("max recall where fpr <= 1% or fpr <= 2%", "Cannot read the condition"),
        ("max net benefit", "cannot be part of a goal"),
        ("min cost", "--cost-fp"),
        ("max __import__('os')", "no metric"),
        ("max recall where f1 >= 0.5 with 95% confidence", "Cannot promise"),
        ("max recall where fpr <= 1% with 95% confidence", "299 negatives"),
    ],
)
def test_bad_goals_say_why(goal, words):
    with pytest.raises(CutlineError, match=words):
        cutline.evaluate(*predictions()).choose(goal)


def test_ninety_percent_recall_with_confidence_takes_96_of_100():
    scores = np.random.default_rng(0).random(300)
    evaluation = cutline.evaluate(np.arange(300) < 100, scores)
    assert evaluation.choose("min flagged where recall >= 0.9 with 95% confidence").tp == 96


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("precision >= 0.8", lambda recall, fpr: 0.3 * recall / (0.3 * recall + 0.7 * fpr) >= 0.8),
        ("fpr <= 0.1", lambda recall, fpr: fpr <= 0.1),
    ],
)
def test_confidence_covers_new_data_and_the_sample_alone_does_not(condition, holds):
    random, runs = np.random.default_rng(0), 150
    misses = {"": 0, " with 90% confidence": 0}
    for _ in range(runs):
        truth = random.random(600) < 0.3
        evaluation = cutline.evaluate(truth, random.normal(2.5 * truth))
        for clause in misses:
            threshold = evaluation.choose(f"max recall where {condition}{clause}").threshold
            misses[clause] += not holds(norm.sf(threshold - 2.5), norm.sf(threshold))
    assert misses[" with 90% confidence"] <= 0.1 * runs < misses[""]


def test_confidence_refuses_weights():
    with pytest.raises(CutlineError, match="not a sample size"):
        cutline.evaluate([0, 1], [0.1, 0.9], weight=[900, 900]).choose("max recall where fpr <= 1% with 95% confidence")


def test_prevalence_rescales_with_the_total_fixed():
    truth, scores = predictions(500)
    plain, rare = cutline.evaluate(truth, scores).at(0.5), cutline.evaluate(truth, scores, prevalence=0.02)
    point = rare.at(0.5)
    assert (sum(cells(point)), point.recall) == pytest.approx((500, plain.recall))
    assert point.precision == pytest.approx(0.02 * plain.recall / (0.02 * plain.recall + 0.98 * plain.fpr))
    low, high = rare.intervals(point)["precision"]
    assert low < point.precision < high < 0.2
