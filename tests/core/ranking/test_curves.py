import numpy as np
import pytest
from hypothesis import given, settings

import cutline
from cutline.ranking import steps
from cutline.ranking.curves import area_bounds, precision_at, trace_cuts
from cutline.ranking.ranking import Bands, Ranking
from tests.core import oracles
from tests.core.oracles import Case
from tests.data import cases, predictions

AREAS = ("roc_auc", "average_precision", "pr_auc_trapezoid", "partial_auc")


def assert_areas_match(case):
    evaluation = case.evaluate()
    for name in AREAS:
        assert getattr(evaluation, name) == pytest.approx(oracles.SUMMARIES[name](case), abs=1e-11), name


@given(cases())
@settings(max_examples=30)
def test_areas_match_scikit_learn(case):
    assert_areas_match(Case(*case))


@pytest.mark.parametrize(("rate", "digits", "weighted"), [(0.5, 12, False), (0.9, 2, False), (0.15, 3, True)])
def test_areas_match_across_chunks_and_threads(rate, digits, weighted, monkeypatch):
    monkeypatch.setattr(steps, "CHUNK", 50)
    weights = np.random.default_rng(1).random(3000) if weighted else None
    assert_areas_match(Case(*predictions(3000, rate=rate, digits=digits), weights))


@given(cases())
@settings(max_examples=60, derandomize=True)
def test_the_equal_error_rate_lies_on_scikit_learns_curve(rows):
    case = Case(*rows)
    assert case.evaluate().summary["eer"] == pytest.approx(oracles.SUMMARIES["eer"](case), abs=1e-12)


@pytest.mark.parametrize(
    ("truth", "scores", "expected"),
    [
        ([0, 1], [1, 2], 0),
        ([1, 0], [1, 2], 1),
        ([0, 0, 1], [3, 3, 3], 0.5),
        ([0, 0, 1], [-np.inf, np.inf, np.inf], 1 / 3),
        ([0, 1, 1], [-np.inf, -np.inf, 0], 1 / 3),
        ([1, 1], [1, 2], None),
    ],
)
def test_the_equal_error_rate_at_the_extremes(truth, scores, expected):
    assert cutline.evaluate(truth, scores).summary["eer"] == pytest.approx(expected)


@np.errstate(invalid="ignore")
def test_precision_along_a_curve_starts_at_one_and_shifts_the_odds():
    assert precision_at(np.array([0.0, 2, 2]), np.array([0.0, 1, 3]), odds_shift=2).tolist() == [1, 0.5, 0.25]


def test_which_areas_one_class_has():
    assert [cutline.evaluate([0, 0], [1, 2]).summary[name] for name in AREAS] == [None] * 4
    assert [cutline.evaluate([1, 1], [1, 2]).summary[name] for name in AREAS] == [None, 1, 1, None]


def test_rounding_never_takes_an_area_outside_0_and_1():
    for seed in range(10):
        weights = np.random.default_rng(seed).random(40)
        for direction in (1, -1):
            evaluation = cutline.evaluate(np.arange(40) >= 20, direction * np.arange(40), weight=weights)
            assert 0 <= evaluation.roc_auc <= 1
            assert evaluation.average_precision <= 1


@pytest.mark.parametrize("prevalence", [None, 0.1])
def test_bounds_are_the_areas_of_the_worst_and_best_order_inside_bands(prevalence):
    truth, scores = predictions(300, digits=1)
    lows = np.unique(scores)
    wide = lows[1::2]
    in_bands = Case(truth, scores, prevalence=prevalence).evaluate()
    bands = Bands(lows, highs=lows + 0.05 * np.isin(lows, wide))
    ranking = Ranking(*in_bands.ranking.classes, bands=bands)
    bounds = area_bounds(ranking, in_bands.deployment.odds_shift) if prevalence else area_bounds(ranking)

    nudge = 0.01 * np.isin(scores, wide) * np.where(truth, 1, -1)
    worst = Case(truth, scores - nudge, prevalence=prevalence)
    best = Case(truth, scores + nudge, prevalence=prevalence)
    assert bounds["roc_auc"] == pytest.approx([oracles.SUMMARIES["roc_auc"](case) for case in (worst, best)])

    # At worst, a band's positives come after all its negatives, and each has no more precision than the first.
    def least_precision(score):
        caught = (scores > score) if score in wide else (scores >= score)
        tp = worst.masses @ (caught & (truth == 1))
        fp = worst.masses @ ((scores >= score) & (truth == 0))
        return tp / (tp + fp) if fp else 1

    least = np.mean([least_precision(score) for score in scores[truth == 1]])
    assert bounds["average_precision"] == pytest.approx((least, oracles.SUMMARIES["average_precision"](best)))


def test_only_bands_of_both_classes_have_bounds():
    one_class = cutline.evaluate([1, 1], [0, 0]).ranking
    assert area_bounds(Ranking(*one_class.classes, bands=Bands(np.zeros(1), np.ones(1)))) == {}
    assert cutline.evaluate(*predictions()).bounds == {}


def test_a_trace_of_few_scores_has_each_score_and_the_corner_above_it():
    scores = np.array([1, 2, np.finfo(np.float32).max], np.float32)
    cuts = trace_cuts(cutline.evaluate([1, 1, 1], scores).ranking)
    assert cuts.dtype == np.float32
    assert cuts.tolist() == [np.inf, scores[2], np.nextafter(scores[1], 9), 2, np.nextafter(scores[0], 9), 1]


def test_a_trace_of_many_scores_is_short_and_leaves_no_gap():
    truth, scores = predictions(60_000, digits=12)
    cuts, counts = cutline.evaluate(truth, scores).trace
    assert len(cuts) < 4000
    for flagged, size in ((counts.tp, truth.sum()), (counts.fp, (1 - truth).sum())):
        assert set(range(151)) <= set(flagged)
        assert flagged[-1] == size
        assert (np.diff(flagged) <= np.minimum(size / 590, 1 + 0.04 * flagged[1:])).all()
