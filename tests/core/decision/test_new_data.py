import numpy as np
import pytest
from scipy.stats import norm

import cutline
from cutline.decision import new_data
from cutline.decision.goals import parse_goal
from tests.data import predictions
from tests.simulation import Study, coverage


@pytest.mark.parametrize(
    "study", [Study(40, 60, 0.75, goal="max youden"), Study(15, 20, 0.8, rows_each=8, goal="max youden")]
)
def test_the_luck_of_the_choice_is_taken_out(study, monkeypatch):
    monkeypatch.setattr(new_data, "RESAMPLES", 80)
    found = coverage(study, 150, ["youden"])["youden"]
    assert abs(found.bias) < 0.02
    assert found.held >= 0.9


@pytest.mark.parametrize("rows", [400, 40_000])
def test_the_range_of_the_threshold_is_about_that_of_other_samples(rows):
    goal = "max recall where fpr <= 10%"
    samples = [cutline.evaluate(*predictions(rows, seed, digits=9)) for seed in range(40)]
    spread = np.std([sample.choose(goal).threshold for sample in samples])
    widths = [np.ptp(sample.on_new_data(goal).threshold_interval) for sample in samples[:8]]
    assert np.mean(widths) == pytest.approx(2 * 1.96 * spread, rel=0.3)


def test_low_scores_as_positive_give_the_mirror_image():
    truth, scores = predictions(300)
    plain = cutline.evaluate(truth, scores).on_new_data("max f1")
    mirrored = cutline.evaluate(truth, -scores, lower_is_positive=True).on_new_data("max f1")
    assert mirrored.threshold_interval == tuple(-end for end in plain.threshold_interval[::-1])
    assert mirrored.metrics["f1"] == plain.metrics["f1"]


def test_at_a_prevalence_and_with_costs_the_figures_agree_with_each_other():
    evaluation = cutline.evaluate(*predictions(300), prevalence=0.1, cost_fp=2, cost_fn=30)
    metrics = evaluation.on_new_data("min cost").metrics
    assert metrics["cost"] == pytest.approx(2 * 270 * metrics["fpr"] + 30 * 30 * metrics["fnr"])
    assert metrics["cost"] > evaluation.choose("min cost").cost


def test_confidence_moves_the_range_with_the_threshold():
    evaluation = cutline.evaluate(*predictions(5000, digits=9))
    goal = "max recall where fpr <= 10%"
    plain, cautious = (
        evaluation.on_new_data(each).threshold_interval for each in (goal, f"{goal} with 95% confidence")
    )
    assert plain[0] < cautious[0] < evaluation.choose(f"{goal} with 95% confidence").threshold < cautious[1]


def test_in_resamples_confidence_is_a_normal_margin_that_shares_the_risk():
    # Of 100 positives and 200 negatives, recall is 1 and FPR is 0.
    evaluation = cutline.evaluate(np.arange(300) >= 200, np.arange(300))
    goal = parse_goal("max f1 where recall >= 0.8 and fpr <= 0.3 with 90% confidence")
    found = new_data._with_margins(goal, evaluation.tally(200), evaluation.at(200).counts)
    z = norm.isf(0.1 / 2)
    expected = 0.8 + z * (0.8 * 0.2 / 100) ** 0.5 + 0.5 / 100, 0.3 - z * (0.3 * 0.7 / 200) ** 0.5 - 0.5 / 200
    assert [condition.limit.bound for condition in found.conditions] == pytest.approx(expected)
    assert found.confidence is None


def test_no_margin_is_more_than_the_chosen_point_has():
    evaluation = cutline.evaluate(np.arange(300) >= 200, np.arange(300))
    goal = parse_goal("max f1 where recall >= 0.8 with 90% confidence")
    (found,) = new_data._with_margins(goal, evaluation.tally(218), evaluation.at(218).counts).conditions
    assert found.limit.bound == pytest.approx(0.82)


def test_resamples_may_choose_any_score_near_the_cut_and_either_end_of_a_class():
    ranking = cutline.evaluate(np.arange(2000) % 2, np.arange(2000)).ranking
    cuts = new_data._cuts_around(ranking, 700).tolist()
    assert {0, 1, *range(680, 720), 1998, 1999, np.inf} <= set(cuts)
    assert cuts == sorted(set(cuts), reverse=True)
    assert len(cuts) < 500


@pytest.mark.parametrize("truth", [[1, 1, 1], [0, 1, 1], [0, 0, 1]])
def test_the_fewest_rows(truth):
    expected = cutline.evaluate(truth, [1, 2, np.inf]).on_new_data("max f1")
    assert expected.intervals["f1"][0] < expected.metrics["f1"] <= 1


def test_the_range_of_the_threshold_is_the_middle_95_percent():
    # The median of 10,000 evenly spread scores from 0 to 1 has a standard error of 0.005.
    scores = np.linspace(0, 1, 10_000)
    evaluation = cutline.evaluate(np.repeat([0, 1], 10_000), np.tile(scores, 2))
    found = evaluation.on_new_data("max recall where fpr <= 50%").threshold_interval
    assert np.ptp(found) == pytest.approx(2 * 1.96 * 0.005, rel=0.15)
