"""A column is read once, and what is held gives the same answers as the file."""

import os
from dataclasses import replace
from itertools import pairwise

import numpy as np
import polars as pl
import pytest

import cutline
from cutline import CutlineError
from cutline.base import memory
from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.study.opening import open_study
from cutline.study.request import Request
from cutline.tables import held
from cutline.tables.batch import Batch
from cutline.tables.formats.delimited.reader import DelimitedTable
from cutline.tables.held import HeldTable
from cutline.tables.table import Table

ROWS = 12_000


@pytest.fixture(autouse=True)
def predictions(monkeypatch):
    monkeypatch.setattr("cutline.tables.formats.delimited.reader.PIECE", 100_000)
    random = np.random.default_rng(0)
    frame = pl.DataFrame({
        "label": random.choice(["yes", "no", ""], ROWS, p=[0.3, 0.6, 0.1]),
        "score": random.random(ROWS),
        "region": random.choice(["north", " south ", "", "NA"], ROWS),
        "amount": [f"{each:.2f}" for each in random.lognormal(3, 1, ROWS)],
        "tier": random.choice(["1", "2.0", "3", ""], ROWS),
    })  # fmt: skip
    frame.write_csv("p.csv", quote_style="never")
    return frame


@pytest.fixture
def passes(monkeypatch):
    """The columns of each pass over a file."""
    found = []
    batches = DelimitedTable.batches
    monkeypatch.setattr(DelimitedTable, "batches", lambda self, *asked: found.append(asked[0]) or batches(self, *asked))
    return found


def explored(**options):
    return open_study(Request.of(["p.csv"], Options(**options)).for_exploring())


def again(study, **options):
    return open_study(study.request_again(replace(study.request.options, **options)))


def facts(model):
    return model.left_out, model.at(0.5).counts, model.roc_auc, model.unlabelled_at(0.5)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("region = 'north'", "region = 'south' or region is null"),
        ("region != 'NA'", "not region like 'n%' and score > 0.25"),
        ("amount > 20", "amount between 5 and 50.5"),
        ("amount like '2%'", "amount < 25"),
        ("region = 'north' and amount > 1", "not (region = 'north' and amount > 20)"),
        ("tier = '2.0'", "tier in (2, 3)"),
        ("tier > 1 and region = 'north'", "tier = 1 or region is not null"),
    ],
)
def test_a_second_filter_reads_nothing(first, second, passes):
    study = explored(where=first)
    passes.clear()
    (model,) = again(study, where=second).models
    assert passes == []
    assert facts(model) == facts(cutline.load("p.csv", where=second))


def test_spelling_is_not_lost_to_an_earlier_comparison(predictions):
    (model,) = again(explored(where="amount > 20"), where="amount like '%.50'").models
    assert model.rows + model.skipped == predictions["amount"].str.ends_with(".50").sum()


def test_a_cost_and_a_slice_use_what_a_filter_read(passes):
    study = explored(where="amount > 1 and region != 'west'")
    passes.clear()
    study = again(study, where=None, cost_fp="1", cost_fn="amount", by="region")
    assert passes == []
    fresh = cutline.load("p.csv", cost_fp=1, cost_fn="amount").slices("region")
    assert {name: facts(part.evaluation) for name, part in study.slices(0, "region").items()} == {
        name: facts(part.evaluation) for name, part in fresh.items()
    }


def test_python_slices_a_column_again_from_memory(passes):
    evaluation = cutline.load("p.csv")
    evaluation.slices("region")
    passes.clear()
    assert list(evaluation.slices("region")) == ["NA", "north", "south", "(missing)"]
    assert passes == []


def test_a_plain_load_and_a_report_hold_nothing(passes):
    for study in (explored(), open_study(Request.of(["p.csv"], Options(where="tier = 1")))):
        passes.clear()
        again(study)
        assert len(passes) == 1


def test_a_changed_file_is_read_afresh(predictions):
    study = explored(where="score > 0.5")
    predictions.head(7000).write_csv("p.csv")
    assert facts(again(study).models[0]) == facts(cutline.load("p.csv", where="score > 0.5"))


def test_a_bad_value_in_a_held_column_is_found_on_its_line(predictions):
    predictions[9000, "tier"] = "x1"
    predictions.write_csv("p.csv")
    with pytest.raises(CutlineError, match='line 9,002: column "tier" holds "x1"'):
        again(explored(where="tier = '1'"), where="tier > 1")


def test_what_does_not_fit_is_read_again(passes, monkeypatch):
    monkeypatch.setattr(held, "_BYTES_BETWEEN_CHECKS", 0)
    monkeypatch.setattr(memory, "available", lambda: 200_000)
    study = explored(where="region = 'north'")
    passes.clear()
    assert facts(again(study).models[0]) == facts(study.models[0])
    assert len(passes) == 1


class Uneven(Table):
    """Each pass cuts the rows at other places."""

    name, columns, notes = "uneven", ["a", "b"], []

    def batches(self, columns, numeric=()):
        for start, stop in pairwise([0, 3, 3, 10] if columns == ["a"] else [0, 1, 7, 10]):
            yield Batch({name: pl.Series(range(start, stop), dtype=int) for name in columns}, stop - start, start)


def test_columns_from_different_passes_line_up():
    table = HeldTable(Uneven())
    next(table.batches(["a"]))  # A pass that is given up holds nothing.
    for name in "ab":
        list(table.batches([name]))
    rows = [
        row for batch in table.batches(["a", "b"]) for row in zip(batch.places, batch["a"], batch["b"], strict=True)
    ]
    assert rows == [(each, each, each) for each in range(10)]


def test_every_models_rows_come_from_one_pass(predictions, passes):
    other = pl.when(pl.col("tier") != "1").then(pl.col("score") ** 2)
    predictions.with_columns(b=other, c=1 - pl.col("score")).write_csv("p.csv", quote_style="never")
    models = cutline.load_all("p.csv", score=["score", "b", "c"])
    passes.clear()
    rows = [model.dataset.rows(Progress()) for model in models]
    assert len(passes) == 1
    assert [len(each.places) for each in rows] == [model.rows for model in models]
    assert (rows[0].scores + rows[2].scores).tolist() == pytest.approx([1] * models[0].rows)


@pytest.mark.parametrize(("last", "reads"), [("north", 1), ("abroad", 3)])
def test_slices_take_one_pass_unless_a_value_comes_late(last, reads, predictions, passes):
    predictions[ROWS - 1, "region"] = last
    predictions[ROWS - 1, "label"] = "yes"
    predictions.write_csv("p.csv", quote_style="never")
    (model,) = open_study(Request.of(["p.csv"], Options())).models
    passes.clear()
    slices = model.slices("region")
    assert len(passes) == reads
    assert slices[last].evaluation.rows == len(predictions.filter(pl.col("label") != "", region=last))


def test_a_csv_part_keeps_its_spelling_beside_a_parquet_one():
    os.mkdir("parts")
    part = pl.DataFrame({"label": [0, 1] * 3000, "score": np.linspace(0, 1, 6000), "k": 1})
    part.write_parquet("parts/a.parquet")
    part.write_csv("parts/b.csv")
    study = open_study(Request.of(["parts"], Options(where="k > 0")).for_exploring())
    assert again(study, where="k like '1'").models[0].rows == 12_000
