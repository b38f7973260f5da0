"""Baselines, review cuts and gates on them."""

import json

import numpy as np
import pytest

import cutline
from cutline import CutlineError
from tests.data import naive_counts, predictions, saved

Y, NEW = predictions(400)
OLD = (NEW + np.random.default_rng(1).normal(0, 0.2, 400)).round(2)
GROUP = np.where(np.arange(400) % 4, "most", "few")
COLUMNS = {"label": Y, "score_old": OLD, "score_new": NEW, "g": GROUP}


def decided(columns=COLUMNS, **options):
    record = cutline.decide(saved("p.csv", columns), **options)
    return record, record["models"][0]


def cells(part):
    return tuple(part["counts"].values())


def swaps(now, before, weights=None):
    tp, fp, _, _ = naive_counts(Y, now & ~before, 1, weights)
    fn, tn, _, _ = naive_counts(Y, before & ~now, 1, weights)
    return {"newly_caught": tp, "newly_missed": fn, "new_false_alarms": fp, "false_alarms_cleared": tn}


@pytest.mark.parametrize("score", [None, "score_new"])
def test_the_new_model_at_todays_false_positive_rate(score):
    record, model = decided(score=score, baseline="score_old >= 0.6", goal="max recall where fpr <= baseline")
    today = naive_counts(Y, OLD, 0.6)
    assert ([each["name"] for each in record["models"]], cells(record["baseline"])) == (["score_new"], today)
    assert cells(model)[0] == max(tp for tp, fp, _, _ in (naive_counts(Y, NEW, cut) for cut in NEW) if fp <= today[1])
    against = model["against_baseline"]
    assert against["swaps"] == swaps(model["threshold"] <= NEW, OLD >= 0.6)
    assert against["change"]["recall"] == pytest.approx((cells(model)[0] - today[0]) / Y.sum())
    assert "--goal" not in record["command"] and "--baseline 'score_old >= 0.6'" in record["command"]


@pytest.mark.parametrize(
    ("rule", "flagged"),
    [("score_old > 0.6", OLD > 0.6), ('"Score_Old" <= 0.3', OLD <= 0.3), ("score_new>=0.7", NEW >= 0.7)],
)
def test_ways_to_state_todays_rule(rule, flagged):
    weights = np.arange(400) % 3
    record, model = decided(COLUMNS | {"w": weights}, score="score_new", weight="w", baseline=rule)
    assert cells(record["baseline"]) == naive_counts(Y, flagged, 1, weights)
    assert model["against_baseline"]["swaps"] == swaps(NEW >= 0.5, flagged, weights)


@pytest.mark.parametrize(("rule", "rows_each"), [("old >= 0.5", 1), ("old >= 0.5", 6), ("new >= 0.9", 6)])
def test_the_interval_of_a_change_is_as_wide_as_the_change_varies(rule, rows_each):
    def change(seed):
        random = np.random.default_rng(seed)
        truth = random.random(300) < 0.4
        shared = truth + random.normal(size=300)
        columns = {"label": truth, "new": shared, "old": shared + random.normal(0, 0.5, 300), "patient": range(300)}
        return {name: np.repeat(values, rows_each) for name, values in columns.items()}

    def recall(columns, name, cut):
        return np.mean(columns[name][columns["label"]] >= cut)

    name, cut = rule.split(" >= ")
    samples = [change(seed) for seed in range(300)]
    spread = np.std([recall(each, "new", 0.5) - recall(each, name, float(cut)) for each in samples])
    found = [cutline.decide(each, score="new", threshold=0.5, baseline=rule)["models"][0] for each in samples[:6]]
    widths = [np.ptp(model["against_baseline"]["intervals"]["recall"]) for model in found]
    assert np.mean(widths) == pytest.approx(2 * 1.96 * spread, rel=0.15)


def test_a_lower_cut_on_the_same_score_cannot_lose_recall():
    _, model = decided(score="score_new", threshold=0.499, baseline="score_new >= 0.5")
    assert model["against_baseline"]["intervals"]["recall"][0] >= -1e-12


def test_a_saved_baseline_gates_other_data_by_points():
    before, then = decided(score="score_new", by="g")
    saved("d.json", json.dumps(before))
    worse = COLUMNS | {"score_new": np.where(GROUP == "few", NEW - 0.15, NEW)}
    drop = then["metrics"]["recall"] - naive_counts(Y, worse["score_new"], 0.5)[0] / Y.sum()
    gates = [f"recall >= baseline - {100 * drop + margin}%" for margin in (0.1, -0.1)]
    record, model = decided(worse, decision="d.json", baseline="d.json", require=[*gates, "auc >= baseline"])
    assert [verdict["met"] for verdict in record["requirements"]] == [True, False, False]
    against = model["against_baseline"]
    assert (against["swaps"], against["change"]["recall"]) == (None, pytest.approx(-drop))
    assert np.ptp(against["intervals"]["recall"]) == pytest.approx(
        2**0.5 * np.ptp(then["intervals"]["recall"]), rel=0.1
    )
    record, _ = decided(worse, decision="d.json", baseline="d.json", require="recall >= baseline in every slice")
    assert {verdict["slice"]: verdict["met"] for verdict in record["requirements"]} == {"most": True, "few": False}


def test_on_a_holdout_the_baseline_and_the_goal_are_judged_by_its_rows():
    later = saved("later.csv", COLUMNS | {"score_old": Y, "score_new": NEW + 0.2})
    options = {"baseline": "score_old >= 0.9", "goal": "max recall where fpr <= 10%", "require": "f1 >= baseline"}
    record, model = decided(holdout=later, **options)
    assert [(verdict["met"], verdict["baseline"] == 1) for verdict in record["requirements"]] == [
        (True, False),
        (False, True),
    ]
    assert (record["goal_met"], model["holdout"]["goal_met"]) == (True, False)
    assert decided(holdout="p.csv", **options)[1]["holdout"]["goal_met"] is True


def test_a_slice_with_no_value_is_listed_and_does_not_fail():
    record, _ = decided(score="score_new", by="label", require="recall > 0 and fpr < 1 in every slice")
    assert [(each["met"], each["value"] is None) for each in record["requirements"]].count((True, True)) == 2
    assert all(verdict["met"] for verdict in record["requirements"])


def test_each_slice_has_the_cut_that_it_would_get_alone():
    _, model = decided(score="score_new", by="g", goal="max f1")
    for name, part in model["slices"].items():
        alone = cutline.evaluate(Y[name == GROUP], NEW[name == GROUP]).choose("max f1")
        assert (part["own"]["threshold"], part["own"]["counts"]["tp"]) == (alone.threshold, alone.tp)


@pytest.mark.parametrize(("score", "sign"), [("score_new", 1), ("flipped:lower", -1)])
def test_the_rows_between_two_cuts_go_to_review(score, sign):
    columns = COLUMNS | {"flipped": -NEW}
    _, model = decided(columns, score=score, threshold=sign * 0.7, review=sign * 0.3)
    between = (NEW >= 0.3) & (NEW < 0.7)
    review = model["review"]
    assert cells(model) == naive_counts(Y, NEW, 0.7)
    assert (review["positives"], review["negatives"]) == naive_counts(Y, between, 1)[:2]
    assert review["share"] == between.mean()
    with pytest.raises(CutlineError, match=r"--review .* is stricter"):
        decided(columns, score=score, threshold=sign * 0.3, review=sign * 0.7)


@pytest.mark.parametrize(
    ("goal", "met", "is_empty"),
    [
        ("min flagged where recall >= 95% with 95% confidence", True, False),
        ("min flagged where recall >= 5%", True, True),
        ("max recall where flagged <= 5", False, True),
    ],
)
def test_a_goal_for_review_sees_reviewed_rows_as_flagged(goal, met, is_empty):
    record, model = decided(score="score_new", threshold=0.7, review=goal)
    review = model["review"]
    assert (record["goal_met"], review["share"] == 0) == (met, is_empty)
    assert review["threshold"] == min(0.7, cutline.evaluate(Y, NEW).choose(goal).threshold)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"goal": "max recall where fpr <= baseline"}, "needs a baseline"),
        ({"require": "recall >= baseline"}, "needs a baseline"),
        ({"require": "recall >= 0.5 in every slice"}, "Pass --by"),
        ({"baseline": "score_older >= 0.5"}, "--baseline .* Did you mean"),
        ({"baseline": "score_old = 0.5"}, "Cannot read --baseline"),
        ({"baseline": "gone.json"}, "Cannot read the record gone.json"),
        ({"baseline": "score_old >= 9", "goal": "max recall where precision >= baseline"}, "baseline has no precision"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(CutlineError, match=message):
        decided(**options)
