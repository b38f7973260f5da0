from contextlib import suppress
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given

import cutline
from cutline import CutlineError, UnmetGoal
from cutline.decision import search
from cutline.decision.goals import parse_goal
from cutline.metrics.counts import Counts
from cutline.metrics.table import METRICS
from tests.core import oracles
from tests.core.oracles import Case
from tests.data import cases, cells, predictions

# Each goal's merit in exact fractions, or None where its conditions fail.
GOALS = {
    "max f1": lambda tp, fp, fn, tn: 2 * tp / (2 * tp + fp + fn),
    "max precision": lambda tp, fp, fn, tn: tp / (tp + fp),
    "max youden": lambda tp, fp, fn, tn: tp / (tp + fn) - fp / (fp + tn),
    "max accuracy": lambda tp, fp, fn, tn: tp + tn,
    "min cost": lambda tp, fp, fn, tn: -(fp + 3 * fn),
    "max tpr where fpr <= 20%": lambda tp, fp, fn, tn: tp if 5 * fp <= fp + tn else None,
    "min fpr where recall >= 0.8": lambda tp, fp, fn, tn: -fp if 5 * tp >= 4 * (tp + fn) else None,
    "max recall where ppv > 0.5 and flagged <= 30": lambda tp, fp, fn, tn: tp if fp < tp <= 30 - fp else None,
    "min npv where flagged >= 50%": lambda tp, fp, fn, tn: -tn / (tn + fn) if tp + fp >= fn + tn else None,
    "max tp where fp = 6": lambda tp, fp, fn, tn: tp if fp == 6 else None,
}


def few_segments(patch, segments=5):
    """So that small data is pruned as large data is."""
    patch.setattr(search, "_SEGMENTS", segments)
    patch.setattr(search, "_SEGMENTS_AT_ONCE", 1)


def every_point(truth, scores, weights):
    tenths = np.full(len(truth), 10) if weights is None else np.rint(weights * 10).astype(int)
    for cut in [*set(scores), np.inf]:
        flagged = scores >= cut
        members = [(truth == actual) & (flagged == called) for actual, called in ((1, 1), (0, 1), (1, 0), (0, 0))]
        yield tuple(Fraction(int(tenths @ cell), 10) for cell in members)


def best_point(points, merit):
    """Of the best points, and of those that no other beats on TP and FP, the one that flags fewest."""
    merits = {}
    for point in points:
        with suppress(ZeroDivisionError):
            if (found := merit(*point)) is not None:
                merits[point] = found
    top = max(merits.values(), default=None)
    tied = [Counts(*point) for point, found in merits.items() if found == top]
    unbeaten = [a for a in tied if not any(b != a and b.tp >= a.tp and b.fp <= a.fp for b in tied)]
    return min(unbeaten, key=lambda point: point.tp + point.fp, default=None)


@given(case=cases())
def test_goals_match_a_brute_force_search(case):
    truth, scores, weights = case
    evaluation = cutline.evaluate(truth, scores, weight=weights, cost_fp=1, cost_fn=3)
    points = list(every_point(truth, scores, weights))
    with pytest.MonkeyPatch.context() as patch:
        few_segments(patch)
        for goal, merit in GOALS.items():
            expected = best_point(points, merit)
            if expected is None:
                with pytest.raises(UnmetGoal):
                    evaluation.choose(goal)
            else:
                assert cells(evaluation.choose(goal)) == pytest.approx(list(map(float, cells(expected))), abs=1e-9)


@pytest.mark.parametrize("metric", ["mcc", "kappa", "f2", "accuracy", "lift"])
def test_pruning_finds_the_best_of_every_score(metric):
    truth, scores = predictions(50_000, rate=0.05, digits=9)
    evaluation = cutline.evaluate(truth, scores)
    everywhere = METRICS[metric].values(evaluation.counts(np.sort(scores)))
    assert evaluation.choose(f"max {metric}")[metric] == np.nanmax(everywhere)


@pytest.mark.parametrize(
    "goal",
    [
        "max f1",
        "max recall where fpr <= 1%",
        "min fpr where recall >= 90%",
        "max tp where fp = 900",
        "max tp where fp < 0",
    ],
)
def test_most_scores_are_never_tried(goal, monkeypatch):
    tried = []
    best_of = search._Search.best_of
    monkeypatch.setattr(search._Search, "best_of", lambda self, cuts: tried.append(len(cuts)) or best_of(self, cuts))
    evaluation = cutline.evaluate(*predictions(100_000, digits=9))
    search.search(evaluation.uncertainty, evaluation.deployment, parse_goal(goal))
    assert sum(tried) < 10_000


@pytest.mark.parametrize("prevalence", [None, 0.05])
def test_a_miss_can_cost_its_own_amount(prevalence, monkeypatch):
    few_segments(monkeypatch)
    case = Case(*predictions(300), prevalence=prevalence, cost_fn=np.random.default_rng(0).integers(1, 90, 300))
    cheapest = min(oracles.METRICS["cost"](case, cut) for cut in case.scores)
    assert case.evaluate().choose("min cost").cost == pytest.approx(cheapest)


def test_the_nearest_point_has_the_least_sum_of_relative_shortfalls(monkeypatch):
    few_segments(monkeypatch)
    for seed in range(10):
        truth, scores = predictions(100, seed)

        def shortfall(tp, fp, fn, tn):
            return max(0.95 - tp / (tp + fn), 0) / 0.95 + max(fp - 9, 0) / 9 + max(tp + fp - 30, 0) / 30

        with pytest.raises(UnmetGoal) as failure:
            cutline.evaluate(truth, scores).choose("max f1 where recall >= 0.95 and fp <= 9 and flagged <= 30")
        least = min(shortfall(*point) for point in every_point(truth, scores, None))
        assert shortfall(*cells(failure.value.nearest)) == pytest.approx(least)


def test_a_goal_that_is_undefined_everywhere_is_not_met():
    with pytest.raises(UnmetGoal):
        cutline.evaluate([0, 0], [1, 2]).choose("max recall")


@pytest.mark.parametrize("goal", ["min cost", "max recall where cost < 9"])
def test_a_goal_on_cost_needs_costs(goal):
    with pytest.raises(CutlineError) as failure:
        cutline.evaluate(*predictions()).choose(goal)
    assert str(failure.value) == "This goal needs costs. Pass --cost-fp and --cost-fn, or press $ in the app."


@pytest.mark.parametrize(
    ("options", "forgiven"),
    [({}, False), ({"weight": [1, 1]}, True), ({"prevalence": 0.5}, True), ({"cost_fp": [1, 1], "cost_fn": 1}, True)],
)
def test_sums_are_forgiven_more_rounding_than_counts_are(options, forgiven):
    evaluation = cutline.evaluate([0, 1], [1, 2], **options)

    def meets(bound):
        return search.search(
            evaluation.uncertainty, evaluation.deployment, parse_goal(f"max f1 where tp >= {bound}")
        ).met

    assert (meets(1 + 3e-16), meets(1 + 1e-13), meets(1 + 1e-11)) == (True, forgiven, False)


def test_values_that_differ_only_by_rounding_tie():
    # A false alarm at 0.3 costs as much as misses at 0.1 and 0.2, whose sum rounds to just above it.
    evaluation = cutline.evaluate([1, 1, 0], [1, 1, 1], cost_fp=[0, 0, 0.3], cost_fn=[0.1, 0.2, 0])
    assert evaluation.choose("min cost").flagged == 0


def test_no_threshold_leaves_an_infinite_score_unflagged():
    assert cells(cutline.evaluate([0, 1, 1], [np.inf, 1, 2]).choose("min fp")) == (2, 1, 0, 0)
