import copy
import os
import pickle
from dataclasses import replace
from threading import Lock

import numpy as np
import pytest

import cutline
from cutline.base.options import Options
from cutline.datasets.source_table import SourceTable
from cutline.datasets.sources import source_for
from tests.data import predictions, saved

Y, P = predictions()
COLUMNS = {"label": Y, "score": P, "other_score": P[::-1], "group": np.arange(len(Y)) % 2}


def pickled(value):
    return pickle.loads(pickle.dumps(value))


def from_a_pipe():
    reading, writing = os.pipe()
    with open(saved("p.csv", COLUMNS), "rb") as file, open(writing, "wb") as pipe:
        pipe.write(file.read())
    try:
        return cutline.load(f"/dev/fd/{reading}", score="score")
    finally:
        os.close(reading)


@pytest.mark.parametrize("copied", [pickled, copy.deepcopy])
@pytest.mark.parametrize(
    "opened",
    [
        lambda: cutline.load(COLUMNS, score="score", cost_fp=1, cost_fn=5),
        lambda: cutline.load(saved("p.csv", COLUMNS), score="score", where="score > 0.1"),
        lambda: cutline.load(saved("p.csv", COLUMNS), fit="logistic"),
        from_a_pipe,
    ],
)
def test_a_copy_answers_as_the_original_does(copied, opened):
    original = opened()
    summary, part = original.summary, original.slices("group")["1"]
    twin = copied(original)
    assert (twin.summary, twin.notes) == (summary, original.notes)
    assert twin.slices("group")["1"].evaluation.roc_auc == copied(part).evaluation.roc_auc == part.evaluation.roc_auc
    assert copied(original.at(0.5)).f1 == twin.at(0.5).f1


def test_models_that_are_pickled_apart_stay_paired():
    first, second = cutline.load_all(COLUMNS, score=["score", "other_score"])
    assert pickled(first).compare(pickled(second)).method == "DeLong, paired"


def test_errors_can_cross_between_processes():
    with pytest.raises(cutline.UnmetGoal) as unmet:
        cutline.evaluate(Y, 1 - P).choose("max recall where precision >= 0.99")
    assert pickled(unmet.value).nearest.tp == unmet.value.nearest.tp
    with pytest.raises(cutline.CutlineError) as question:
        cutline.evaluate(np.where(Y, "oak", "elm"), P)
    twin = pickled(question.value)
    assert (type(twin), str(twin), twin.ask) == (type(question.value), str(question.value), question.value.ask)


def test_a_pickle_holds_no_password():
    options = Options(holdout="postgresql://me:hunter2@localhost/db")
    assert b"hunter2" not in pickle.dumps(SourceTable(source_for("p.csv"), None, options))


def test_a_dataset_that_holds_a_connection_stays_behind():
    original = replace(cutline.evaluate(Y, P), dataset=Lock())
    twin = pickled(original)
    assert twin.roc_auc == original.roc_auc
    with pytest.raises(cutline.CutlineError, match="keeps only its counts"):
        twin.slices("group")
