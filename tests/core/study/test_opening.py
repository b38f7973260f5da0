import numpy as np
import pytest

from cutline import CutlineError
from cutline.base.options import Options
from cutline.study.decision import decide
from cutline.study.opening import open_study
from cutline.study.request import Request
from tests.data import cells, naive_counts, predictions, saved

Y, P = predictions()
OTHER_Y, OTHER_P = predictions(seed=5)


def opened(*sources, **options):
    return open_study(Request.of(sources, Options(**options)))


def test_opening_again_keeps_the_reading_of_the_same_columns():
    study = opened(saved("p.csv", {"sick": Y, "mobile": np.zeros(60, int), "risk": P}))
    saved("p.csv", {"sick": Y, "mobile": OTHER_Y, "risk": P})
    again = open_study(study.request_again())
    assert again.readings == study.readings
    assert cells(again.models[0].at(0.5)) == naive_counts(Y, P, 0.5)


def test_opening_again_chooses_afresh_after_new_columns_classes_or_roles():
    file = saved("p.csv", {"label": Y, "score_a": P, "score_b": OTHER_P})

    def at(*typed):
        return decide(opened(file, lower_is_positive=True, threshold=typed))

    assert [str(rule) for rule in at("0.2", "30%").rules] == ["score_a <= 0.2", "score_b <= 0.3"]
    assert [rule.threshold for rule in at("0.7").rules] == [0.7, 0.7]
    assert cells(at("0.2", "0.3").point(1)) == naive_counts(Y, -OTHER_P, -0.3)
    with pytest.raises(CutlineError, match="3 thresholds for 2 models"):
        at("0.1", "0.2", "0.3")


def test_files_must_agree_on_the_positive_class():
    saved("a.csv", {"label": np.where(Y, "oak", "elm"), "p_oak": P})
    saved("b.csv", {"label": np.where(Y, "oak", "elm"), "p_elm": P})
    with pytest.raises(CutlineError, match="differ in their positive class"):
        opened("a.csv", "b.csv")


class TestAHoldoutBesideALabelsFile:
    ids = np.arange(60)

    def test_finds_its_labels_there_and_not_in_the_models_own_column(self):
        saved("truth.csv", {"id": np.arange(120), "label": np.append(Y, OTHER_Y)})
        saved("p.csv", {"id": self.ids, "label": P > 0.5, "score": P})
        saved("later.csv", {"id": self.ids + 60, "label": OTHER_P > 0.5, "score": OTHER_P})
        (holdout,) = opened("p.csv", labels_file="truth.csv", holdout="later.csv").holdouts
        assert cells(holdout.at(0.5)) == naive_counts(OTHER_Y, OTHER_P, 0.5)

    def test_may_have_its_own(self):
        saved("truth.csv", {"id": self.ids, "label": Y})
        saved("p.csv", {"id": self.ids, "score": P})
        saved("later.csv", {"id": self.ids, "label": OTHER_Y, "score": OTHER_P})
        (holdout,) = opened("p.csv", labels_file="truth.csv", holdout="later.csv").holdouts
        assert cells(holdout.at(0.5)) == naive_counts(OTHER_Y, OTHER_P, 0.5)

    def test_is_never_paired_with_them_by_position(self):
        saved("truth.csv", {"label": Y})
        with pytest.raises(CutlineError, match="has no key"):
            opened(saved("p.csv", {"score": P}), labels_file="truth.csv", holdout=saved("b.csv", {"score": OTHER_P}))


def test_a_holdout_whose_labels_are_withheld_is_refused():
    saved("later.csv", {"label": np.full(60, -1), "score": P})
    with pytest.raises(CutlineError, match='has the class "-1"'):
        opened(saved("p.csv", {"label": Y, "score": P}), holdout="later.csv")


def test_stacked_models_find_their_own_rows_in_a_holdout():
    both = {"id": np.tile(np.arange(60), 2), "label": np.tile(Y, 2), "score": np.append(P, OTHER_P)}
    saved("p.csv", both | {"model": np.repeat(["a", "b"], 60)})
    saved("later.csv", both | {"model": np.repeat(["b", "a"], 60)})
    assert cells(opened("p.csv", holdout="later.csv").holdouts[0].at(0.5)) == naive_counts(Y, OTHER_P, 0.5)
    with pytest.raises(CutlineError, match='and not for "a" and "b"'):
        opened("p.csv", holdout=saved("later.csv", {"label": Y, "score": P}))


def test_files_of_different_formats_pair_by_position():
    saved("a.csv", {"label": Y, "score": P})
    saved("b.parquet", {"label": Y, "score": OTHER_P})
    (test,) = opened("a.csv", "b.parquet", join_on="position").comparisons().values()
    (expected,) = opened(saved("c.csv", {"label": Y, "score_a": P, "score_b": OTHER_P})).comparisons().values()
    assert test.z == expected.z
