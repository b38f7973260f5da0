"""Weights, training rows and stacked models."""

import numpy as np
import polars as pl
import pytest

import cutline
from cutline import CutlineError
from cutline.base.options import Options
from cutline.study.opening import open_study
from cutline.study.request import Request
from tests.core.columns.layouts import IDS, NOISE, P, Y, named
from tests.data import cells, naive_counts, predictions, saved

WEIGHTS = IDS % 4 + 0.5
EARLY = IDS < 25


@pytest.mark.parametrize("name", ["sample_weight", "SampleWeight", "sampleweight", ".case_weights", "ipw"])
def test_a_name_that_can_only_mean_a_rows_weight_is_used(name):
    saved("p.csv", {"label": Y, "score": P, name: WEIGHTS})
    assert cells(cutline.load("p.csv").at(0.5)) == naive_counts(Y, P, 0.5, WEIGHTS)
    assert cells(cutline.load("p.csv", weight="none").at(0.5)) == naive_counts(Y, P, 0.5)


@pytest.mark.parametrize(("name", "noted"), [("weight", True), ("birth_weight", False), ("class_weight", False)])
def test_other_weights_are_features(name, noted):
    evaluation = cutline.load(saved("p.csv", {"label": Y, "score": P, name: WEIGHTS}))
    assert cells(evaluation.at(0.5)) == naive_counts(Y, P, 0.5)
    assert any("not weighted" in note for note in evaluation.notes) == noted


@pytest.mark.parametrize(
    "split",
    [{"split": named(EARLY, "test", "train")}, {"part": named(EARLY, "Validation", "TRAINING")}, {"is_train": EARLY},
     {"in_test_set": ~EARLY}, {"split": named(EARLY, "external", "train")}, {"used_for_training": EARLY},
     {"sample": named(EARLY, "out-of-sample", "in-sample")},
     {"x": np.where(IDS > 50, "site 2", named(EARLY, "tst", "trn"))}],
)  # fmt: skip
def test_training_rows_are_left_out(split):
    evaluation = cutline.load(saved("p.csv", {"label": Y, "score": P, **split}))
    assert cells(evaluation.at(0.5)) == naive_counts(Y[25:], P[25:], 0.5)
    assert "Left out 25 training rows" in evaluation.notes[0]


@pytest.mark.parametrize(
    "column",
    [{"mode": named(EARLY, "bus", "train")}, {"split": ["train"] * 60}, {"split": named(EARLY, "test", "train_oof")}],
)
def test_other_rows_are_not(column):
    assert cutline.load(saved("p.csv", {"label": Y, "score": P, **column})).rows == 60


def test_a_filter_on_the_split_keeps_training_rows():
    saved("p.csv", {"label": Y, "score": P, "Split": named(EARLY, "test", "train"), "note": "split"})
    assert cutline.load("p.csv", where="split = 'train'").rows == 25
    assert cutline.load("p.csv", where="note = 'split'").rows == 35


def stacked(column="model", values=("new", "old"), **more):
    parts = [
        pl.DataFrame({column: value, "label": Y, "score": scores, **more})
        for value, scores in zip(values, (P, NOISE), strict=True)
    ]
    return pl.concat([parts[0], parts[1][::-1]])


@pytest.mark.parametrize("ids", [{"id": IDS}, {"smiles": [f"C{i}" for i in IDS]}])
def test_stacked_models_are_paired_by_id(ids):
    first, second = cutline.load_all(saved("p.csv", stacked(**ids).to_dict()))
    assert (first.name, second.name, str(first.rule_at(0.5))) == ("new", "old", "score >= 0.5")
    assert cells(second.at(0.5)) == naive_counts(Y, NOISE, 0.5)
    wide = cutline.load_all(saved("wide.csv", {"label": Y, "score_a": P, "score_b": NOISE}))
    assert first.compare(second).z == pytest.approx(wide[0].compare(wide[1]).z)


@pytest.mark.parametrize("table", [stacked("method"), stacked("run", ("XGBoost", "RandomForest"))])
def test_without_ids_they_are_models_and_unpaired(table):
    first, second = cutline.load_all(saved("p.csv", table.to_dict()))
    assert (first.rows, first.compare(second).pairs) == (60, None)


def test_checkpoints_are_models_only_if_ids_show_it():
    assert len(cutline.load_all(saved("p.csv", stacked("checkpoint", (500, 900), id=IDS).to_dict()))) == 2
    assert len(cutline.load_all(saved("p.csv", stacked("run", (1, 2)).to_dict()))) == 1


def test_stacked_models_start_at_their_own_cuts():
    table = stacked(id=IDS).with_columns(pred=pl.col("score") >= pl.when(model="new").then(0.3).otherwise(0.7))
    first, second = cutline.load_all(saved("p.csv", table.to_dict()))
    assert cells(first.at(first.starting_threshold)) == naive_counts(Y, P, 0.3)
    assert cells(second.at(second.starting_threshold)) == naive_counts(Y, NOISE, 0.7)


def test_a_filter_can_leave_one_model():
    evaluation = cutline.load(saved("p.csv", stacked(id=IDS).to_dict()), where="model = 'old'")
    assert cells(evaluation.at(0.5)) == naive_counts(Y, NOISE, 0.5)


def test_a_method_of_payment_or_a_model_of_car_is_no_classifier():
    columns = {"id": IDS, "label": Y, "score": P, "method": named(EARLY, "card", "cash")}
    assert cutline.load(saved("p.csv", columns)).notes == ()
    evaluation = cutline.load(saved("p.csv", columns | {"model": named(EARLY, "Golf", "Polo")}))
    assert (evaluation.rows, "counted together" in evaluation.notes[0]) == (60, True)


def test_too_many_models_are_refused():
    table = pl.concat(pl.DataFrame({"model": f"m{index}", "id": IDS, "label": Y, "score": P}) for index in range(7))
    with pytest.raises(CutlineError, match="names 7 models"):
        cutline.load_all(saved("p.csv", table.to_dict()))
    assert len(open_study(Request.of(["p.csv"], Options(by="model"))).slices(0, "model")) == 7


class TestPastTheFirstRows:
    truth, scores = predictions(6000)

    def twice(self, **columns):
        both = {"id": np.tile(np.arange(6000), 2), "label": np.tile(self.truth, 2), "score": np.tile(self.scores, 2)}
        return saved("p.parquet", both | {name: np.repeat(pair, 6000) for name, pair in columns.items()})

    def test_a_second_model(self):
        first, second = cutline.load_all(self.twice(model=("a", "b")))
        assert (first.rows, second.rows, first.compare(second).method) == (6000, 6000, "DeLong, paired")

    def test_models_whose_rows_are_shuffled_and_a_few_lost(self):
        truth, scores = predictions(40_000)
        one = pl.DataFrame({"case": np.arange(40_000), "label": truth, "score": scores})
        both = pl.concat([one.with_columns(method=pl.lit("a")), one[900:].with_columns(method=pl.lit("b"))])
        first, second = cutline.load_all(saved("p.parquet", both.sample(fraction=1, shuffle=True, seed=0).to_dict()))
        assert len(first.compare(second).pairs.a.truth) == 39_100

    @pytest.mark.parametrize("order", [("test", "train"), ("train", "test")])
    def test_training_rows(self, order):
        assert cutline.load(self.twice(split=order)).left_out.training == 6000

    def test_weights(self):
        assert cutline.load(self.twice(sample_weight=(1, 3))).at(0).flagged == 24_000


@pytest.mark.parametrize(
    ("calls", "starts"),
    [
        ({"raw_pred": 0.5, "calibrated_pred": 0.7}, [0.5, 0.49]),
        ({"calibrated_pred": 0.7}, [0.5, 0.49]),
        ({"raw_pred": 0.3, "choice_label": 0.7}, [0.3, 0.49]),
        ({"alert_prediction": 0.9, "prediction": 0.5}, [0.5, 0.81]),
    ],
)
def test_a_model_starts_at_its_own_cut_and_not_at_that_of_one_that_ranks_alike(calls, starts):
    raw = np.linspace(0.0005, 0.9995, 1000)
    columns = {"label": np.random.default_rng(0).random(1000) < raw, "raw_prob": raw, "calibrated_prob": raw**2}
    columns |= {name: (raw >= cut).astype(int) for name, cut in calls.items()}
    models = cutline.load_all(columns, score=["raw_prob", "calibrated_prob"])
    assert [model.starting_threshold for model in models] == starts


def test_splits_that_are_counted_together_are_named():
    model = cutline.load({"label": Y, "score": P, "split": ["train", "validation", "test"] * 20})
    assert any(note.startswith('Several values of "split"') for note in model.notes)
