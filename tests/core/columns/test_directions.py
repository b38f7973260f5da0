"""Scores that point in different directions."""

import shlex

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import cutline
from cutline import CutlineError
from cutline.base.options import Options
from cutline.report.command import command_for
from cutline.study.decision import decide
from cutline.study.opening import open_study
from cutline.study.request import Request
from tests.core import oracles
from tests.data import predictions, saved

Y, UP = predictions(120)
DOWN = np.random.default_rng(1).normal(38 - 3 * Y, 3).round(1)
MARKERS = {"label": Y, "crp": UP, "albumin": DOWN}
OPPOSITE = ("crp", "albumin:lower")


def directions(models):
    return [(model.name, model.rule_at(0).operator) for model in models]


def test_opposite_markers_are_compared_on_the_same_rows():
    a, b = cutline.load_all(MARKERS, score=OPPOSITE)
    assert directions([a, b]) == [("crp", ">="), ("albumin", "<=")]
    assert a.compare(b).z == pytest.approx(oracles.paired_test(Y, UP, -DOWN)["z"])
    assert b.notes == ()


@pytest.mark.parametrize(
    ("score", "flagged_high"),
    [
        ("Albumin:LOWER ", -DOWN),
        ("albumin - crp:lower", UP - DOWN),
        ("crp:lower", DOWN),
        ("crp:lower:lower", -DOWN),
        ("crp :lower", -UP),
        ("crp - crp:lower", UP - DOWN),
    ],
)
def test_a_real_name_wins_and_each_spelling_survives_a_reload(score, flagged_high):
    columns = MARKERS if score.startswith("albumin") else MARKERS | {"crp:lower": DOWN}
    study = open_study(Request.of([saved("p.csv", columns)], Options(score=(score,))))
    for each in (study, open_study(study.request_again())):
        assert each.models[0].roc_auc == pytest.approx(roc_auc_score(Y, flagged_high))


def test_a_mistyped_name_is_reported_without_its_direction():
    with pytest.raises(CutlineError, match=r'no column "albumen" for --score.*albumin'):
        cutline.load(MARKERS, score="albumen:lower")


def test_saying_lower_twice_is_still_lower():
    models = cutline.load_all(MARKERS, score=["albumin", "albumin:lower"], lower_is_positive=True)
    assert directions(models) == [("albumin", "<=")]


@pytest.mark.parametrize(
    ("scores", "names"), [(OPPOSITE, ["crp", "albumin"]), (("crp", "crp:lower"), ["crp", "crp:lower"])]
)
def test_the_holdout_a_reload_and_the_command_keep_each_direction(scores, names):
    file = saved("p.csv", MARKERS)
    study = open_study(Request.of([file], Options(score=scores, holdout=saved("h.csv", MARKERS))))
    for models in (study.models, study.holdouts, open_study(study.request_again()).models):
        assert directions(models) == list(zip(names, (">=", "<="), strict=True))
    words = shlex.split(command_for(decide(study)))
    assert set(scores) <= set(words)
    assert "--lower-is-positive" not in words


def test_a_file_whose_predictions_point_both_ways_needs_no_flag():
    calls = {"a_pred": (UP >= 0.5) * 1, "b_pred": (DOWN <= 36) * 1}
    file = saved("p.csv", {"label": Y, "a_score": UP, "b_score": DOWN} | calls)
    study = open_study(Request.of([file], Options(score=("a_score", "b_score"), holdout=file)))
    assert directions(study.models) == directions(study.holdouts) == [("a_score", ">="), ("b_score", "<=")]
    assert study.spelled_options.score == ("a_score", "b_score:lower")


def test_the_command_for_several_files_keeps_a_direction_that_their_predictions_showed():
    columns = {"label": Y, "score": DOWN, "pred": (DOWN <= 36) * 1}
    files = [saved(name, columns) for name in ("a.csv", "b.csv")]
    study = open_study(Request.of(files, Options(score=("score",))))
    again = open_study(Request.of(files, study.spelled_options))
    assert directions(study.models) == directions(again.models) == [("score", "<=")] * 2


def test_a_falling_score_speaks_for_the_other_class():
    columns = {"label": np.where(Y, "oak", "elm"), "p_oak": UP, "p_elm": 1 - UP}
    assert cutline.load(columns, score="p_elm:lower").positive == "oak"
    assert cutline.load_all(columns, score=["p_oak", "p_elm:lower"])[0].positive == "oak"
    with pytest.raises(CutlineError, match="Pass --score p_elm:lower to flag its low values"):
        cutline.load_all(columns, score=["p_oak", "p_elm"], positive="oak")


def test_the_unusual_class_stands_if_each_marker_follows_it_its_own_way():
    columns = MARKERS | {"label": np.where(Y, "sepsis", "healthy")}
    assert cutline.load_all(columns, score=OPPOSITE)[0].positive == "sepsis"
    with pytest.raises(CutlineError, match="Which class"):
        cutline.load_all(columns, score=["crp", "albumin"])


def test_a_fitted_model_does_not_turn_with_the_marker_beside_it():
    models = cutline.load_all(MARKERS, label="label", score="albumin:lower", fit="logistic")
    assert [operator for _, operator in directions(models)] == ["<=", ">="]
