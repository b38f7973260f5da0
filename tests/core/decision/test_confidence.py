from functools import cache

import numpy as np
import pytest
from scipy.stats import binom, binomtest, norm

import cutline
from cutline import CutlineError, UnmetGoal
from cutline.decision.confidence import certify, check_can_certify
from cutline.decision.goals import parse_goal
from cutline.decision.sequence import plan_tests
from cutline.metrics.deployment import Deployment
from cutline.ranking.draining import tail_sums
from cutline.ranking.ranking import ClassScores, Ranking
from tests.core import oracles
from tests.data import naive_counts, predictions
from tests.populations import HARD_FOR_80_PERCENT, Binormal, chosen_threshold, recall_and_failures

TRUTH, SCORES = predictions(400, digits=9)
EIGHTY = "max recall where precision >= 80% with 95% confidence"


def certified(conditions, evaluation):
    goal = parse_goal(f"max f1 where {conditions} with 90% confidence")
    check_can_certify(evaluation.uncertainty, evaluation.deployment, goal)
    return certify(evaluation.ranking, evaluation.deployment, goal, worths={})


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


def ranked(*runs):
    """An evaluation of runs of positives and negatives in turn, from the highest score down."""
    truth = np.repeat(np.arange(len(runs)) % 2 == 0, runs)
    return cutline.evaluate(truth, -np.arange(len(truth)))


def cuts_by_hand(truth, scores, floor, risk):
    plan = plan_tests(len(scores), floor, risk)
    cut_of_test = np.sort(scores)[::-1][plan.sizes.astype(int) - 1]
    passed = []
    held = 0
    for cut in sorted(set(cut_of_test), reverse=True):
        held += plan.risks[cut_of_test == cut].sum()
        flagged = truth[scores >= cut]
        if binomtest(int(flagged.sum()), len(flagged), floor, alternative="greater").pvalue <= held:
            passed.append(cut)
        else:
            held = 0
    return passed


@pytest.mark.parametrize("digits", [1, 9])
@pytest.mark.parametrize("floor", [0.45, 0.5, 0.55, 0.6])
def test_precision_is_tested_in_sequence_with_its_share_of_the_risk(floor, digits):
    scores = SCORES.round(digits)
    evaluation = cutline.evaluate(TRUTH, scores)
    found = certified(f"precision >= {floor} and recall >= 0.5", evaluation)
    assert found.cuts.tolist() == cuts_by_hand(TRUTH, scores, floor, 0.1 / 2)
    (recall,) = found.conditions
    cut = 0.55  # Between two rounded scores.
    hits = int((TRUTH & (scores >= cut)).sum())
    bound = binomtest(hits, int(TRUTH.sum()), alternative="greater").proportion_ci(1 - 0.1 / 2).low
    assert recall.metric.values(evaluation.counts(cut)) == pytest.approx(bound)


def test_rows_that_stand_for_counts_pass_the_same_cuts():
    evaluation = cutline.evaluate(TRUTH, SCORES.round(2))
    classes = []
    for side in evaluation.ranking.classes:
        scores, rows = np.unique(side.scores, return_counts=True)
        classes.append(ClassScores(scores, side.rows, tail_sums(rows.astype(float))))
    counted = certify(Ranking(*classes), Deployment(), parse_goal("max f1 where ppv >= 0.5 with 90% confidence"), {})
    assert counted.cuts.tolist() == certified("ppv >= 0.5", evaluation).cuts.tolist()


@pytest.mark.parametrize(("runs", "flagged"), [((15, 285), 15), ((22, 278), 15), ((23, 277), 24)])
def test_eighty_percent_takes_15_of_15_and_next_23_of_24(runs, flagged):
    point = ranked(*runs).choose(EIGHTY)
    assert point.tp + point.fp == flagged


@pytest.mark.parametrize(("positives", "met"), [(82, True), (81, False)])
def test_one_tied_score_is_one_exact_test_with_all_the_risk(positives, met):
    assert (binomtest(positives, 93, 0.8, alternative="greater").pvalue <= 0.05) == met
    assert (chosen_threshold(np.arange(93) < positives, np.ones(93), EIGHTY) is not None) == met


def test_testing_resumes_below_negatives_at_the_top():
    point = ranked(0, 10, 400, 600).choose(EIGHTY)
    assert (point.tp, point.fp) == (400, pytest.approx(10, abs=6))


def test_the_highest_floor_on_precision_stands_for_the_others():
    evaluation = cutline.evaluate(TRUTH, SCORES)
    alone = certified("precision >= 0.6", evaluation)
    together = certified("precision >= 0.4 and precision >= 0.6 and ppv > 0.5", evaluation)
    assert together.cuts.tolist() == alone.cuts.tolist()


def test_a_floor_of_zero_needs_one_hit_and_no_sequence():
    assert ranked(0, 5, 1, 5).choose("min flagged where precision > 0 with 95% confidence").tp == 1


@pytest.mark.parametrize(
    ("runs", "reason", "nearest"),
    [
        ((14, 286), r"takes at least 15 positives, and there are 14\.", (14, 1)),
        ((5, 2, 25, 268), r"The best evidence, 30 of 32 flagged rows positive, is too weak to show", (30, 2)),
    ],
)
def test_when_no_cut_passes_the_nearest_has_the_best_evidence(runs, reason, nearest):
    with pytest.raises(UnmetGoal, match=reason) as failure:
        ranked(*runs).choose(EIGHTY)
    assert (failure.value.nearest.tp, failure.value.nearest.fp) == nearest


@pytest.fixture
def plans_made_once(monkeypatch):
    """Every sample of a simulation has as many rows, and so the same plan."""
    monkeypatch.setattr("cutline.decision.confidence.plan_tests", cache(plan_tests))


def simulated(population, rows, runs):
    random = np.random.default_rng(0)
    thresholds = [chosen_threshold(*population.draw(random, rows), EIGHTY) for _ in range(runs)]
    return recall_and_failures(population, thresholds, 0.8)


@pytest.mark.parametrize("population", HARD_FOR_80_PERCENT.values(), ids=HARD_FOR_80_PERCENT)
@pytest.mark.usefixtures("plans_made_once")
def test_a_floor_on_precision_seldom_fails_where_it_is_only_just_false(population):
    runs = 200
    _, failures = simulated(population, 1000, runs)
    assert failures * runs <= binom.isf(0.01, runs, 0.05)


@pytest.mark.parametrize(("rows", "least"), [(300, 0.4), (1000, 0.7), (5000, 0.77)])
@pytest.mark.usefixtures("plans_made_once")
def test_a_floor_on_precision_gives_little_recall_away(rows, least):
    recall, _ = simulated(Binormal(0.2, 2.5), rows, 100)
    assert recall >= least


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
        ("ppv >= 1", "No sample can show ppv >= 1 with confidence."),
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
        ({"cluster": TRUTH * 0}, "Cannot promise anything with confidence, because every row is in one cluster."),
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
