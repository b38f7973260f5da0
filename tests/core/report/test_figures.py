import pickle

import numpy as np
import pytest

import cutline
from cutline.report.figure import Scale
from cutline.report.figures import tradeoffs
from cutline.report.figures.calibration import calibration_figure, threshold_marker
from cutline.report.figures.curves import PR, ROC, curve_figure
from cutline.report.figures.score_axis import score_axis, spaced_by_rank
from tests.data import predictions

TRUTH, SCORES = predictions(80, digits=1)
MODEL = cutline.evaluate(TRUTH, SCORES)
COSTED = cutline.evaluate(TRUTH, SCORES, cost_fp=1, cost_fn=3)
TRADEOFFS = (tradeoffs.RATES, tradeoffs.COST, tradeoffs.GAIN, tradeoffs.LIFT, tradeoffs.NET_BENEFIT)


@pytest.mark.parametrize(("curve", "chance"), [(ROC, [0, 1]), (PR, [TRUTH.mean()] * 2)])
def test_the_area_under_the_drawn_curve_is_the_summary(curve, chance):
    reference, drawn = curve_figure(curve, [MODEL]).series
    assert np.nansum(np.diff(drawn.xs) * (drawn.ys[1:] + drawn.ys[:-1]) / 2) == pytest.approx(curve.area_of(MODEL))
    assert (reference.colour, reference.ys.tolist()) == (None, pytest.approx(chance))


def test_the_active_model_is_drawn_last_and_keeps_its_letter_and_colour():
    figure = curve_figure(ROC, [MODEL] * 3, zoom=True, active=1)
    assert [(series.letter, series.colour) for series in figure.series[1:]] == [("A", 0), ("C", 2), ("B", 1)]
    assert (figure.x.scale, figure.x.low) == (Scale.LOGARITHMIC, 0.01)


def test_a_missing_class_is_named():
    model = cutline.evaluate([1, 1], [0.2, 0.7])
    assert curve_figure(ROC, [model]).why_empty == f"Undefined, because there is no actual {model.negative}."


def test_an_early_dip_in_precision_survives_thinning():
    truth, scores = predictions(200_000, digits=9)
    truth[scores.argsort()[-3:-1]] = 0
    model = cutline.evaluate(truth, scores)
    assert np.nanmin(curve_figure(PR, [model]).series[-1].ys) <= 1 / 3


def test_cost_is_drawn_against_its_own_threshold():
    (drawn,) = tradeoffs.tradeoff_figure(tradeoffs.COST, COSTED).series
    for threshold, cost in zip(drawn.xs, drawn.ys, strict=True):
        flagged = threshold <= SCORES
        assert cost == (flagged & (TRUTH == 0)).sum() + 3 * (~flagged & (TRUTH == 1)).sum()


def test_treating_everyone_is_worth_the_prevalence_less_the_false_alarms():
    _, treat_all, _ = tradeoffs.tradeoff_figure(tradeoffs.NET_BENEFIT, MODEL).series
    odds = treat_all.xs / (1 - treat_all.xs)
    assert treat_all.ys == pytest.approx(TRUTH.mean() - (1 - TRUTH.mean()) * odds)


@pytest.mark.parametrize(("scale", "lines"), [(1, 2), (50, 1), (-50, 1)])
def test_the_fit_is_drawn_in_steps_over_the_users_scores(scale, lines):
    truth, scores = [0, 0, 0, 1, 1, 1, 0, 1], np.repeat([0.2, 0.3, 0.8, 0.9], 2)
    model = cutline.evaluate(truth, scores * scale, lower_is_positive=scale < 0)
    series = calibration_figure(model).series
    assert len(series) == lines
    assert series[-1].xs / scale == pytest.approx([0.2, 0.3, 0.3, 0.8, 0.8, 0.9])
    assert series[-1].ys.tolist() == [0, 0, 0.5, 0.5, 0.75, 0.75]
    assert [threshold_marker(model, score * scale).y for score in (0.1, 0.3, 0.7, 1)] == [0, 0.5, 0.5, 0.75]


def test_infinite_scores_are_drawn_at_the_ends_of_the_axis():
    (drawn,) = calibration_figure(cutline.evaluate([0, 1, 0, 1], [-np.inf, 2, 3, np.inf])).series
    assert drawn.xs.tolist() == [2, 2, 2, 3, 3, 3]


def test_rare_positives_are_drawn_by_decades():
    assert calibration_figure(MODEL).y.scale is Scale.SHARE
    axis = calibration_figure(cutline.evaluate(TRUTH, SCORES, prevalence=0.003)).y
    assert (axis.scale, axis.low) == (Scale.LOGARITHMIC, pytest.approx(0.0001))


def test_the_fit_is_spaced_by_rank_only_where_its_steps_are_bunched():
    random = np.random.default_rng(0)
    logits = random.normal(0, 40, 3000)
    chances = 1 / (1 + np.exp(-logits))
    truth = random.random(3000) < chances
    confident = cutline.evaluate(truth, chances)
    assert spaced_by_rank(score_axis(confident))
    assert not spaced_by_rank(calibration_figure(confident).x)
    assert spaced_by_rank(calibration_figure(cutline.evaluate(truth, np.exp(logits))).x)


def test_only_bunched_scores_are_spaced_by_rank():
    truth, scores = predictions(500, digits=6)
    assert score_axis(cutline.evaluate(truth, scores)).knots == (0, 1)
    assert spaced_by_rank(score_axis(cutline.evaluate(truth, np.exp(30 * scores))))


def test_every_figure_is_plain_data():
    figures = [curve_figure(curve, [MODEL], zoom=True) for curve in (ROC, PR)]
    figures += [tradeoffs.tradeoff_figure(tradeoff, COSTED) for tradeoff in TRADEOFFS]
    figures.append(calibration_figure(MODEL))
    assert b"Evaluation" not in pickle.dumps(figures)
