"""An engine reads a table as the same rows in a file are read, and accounts for them alike."""

import datetime
import uuid
from dataclasses import astuple, replace

import numpy as np
import polars as pl
import pytest

import cutline
from cutline import CutlineError
from cutline.datasets.engine.address import EngineSource
from tests.core.columns.layouts import LAYOUTS, QUESTIONS
from tests.core.datasets.engine.servers import in_postgres, in_spark, run_in_postgres
from tests.data import cells, predictions

pytestmark = pytest.mark.servers

ROWS = 12_000
Y, P = predictions(ROWS)
OTHER = predictions(ROWS, seed=5)[1]
IDS = np.arange(ROWS)
CALL = (P >= 0.5).astype(int)
SURE = np.maximum(P, (1 - P).round(3))
LATE = IDS >= ROWS - 1000


def outcome(source, **options):
    """Everything that was decided and counted, or else the question."""
    try:
        models = cutline.load_all(source, **options)
    except CutlineError as error:
        return str(error).replace(f"{options.get('table')} at {EngineSource(source).name}", "p.parquet")
    return [
        {
            "reading": replace(model.dataset.reading, notes=(), reasons=()),
            # A file whose first rows settle a choice may give fewer grounds for it.
            "choices": [(reason.role, reason.choice) for reason in model.dataset.reading.reasons],
            "notes": [note for note in model.notes if "bands" not in note and "may be alike" not in note],
            "clusters": model.ranking.clusters,
            "rows": model.rows,
            "left out": model.left_out,
            "unlabelled": model.unlabelled_at(0.5),
            "start": model.starting_threshold,
            "cells": [np.round(cells(model.at(threshold)), 6).tolist() for threshold in (0.2, 0.5, 0.7)],
            "auc": model.roc_auc,
        }
        for model in models
    ]


def check_same(frame, engine="postgres", types=None, **options):
    frame.write_parquet("p.parquet")
    url, table = in_postgres(frame, **types or {}) if engine == "postgres" else in_spark("p.parquet")
    expected = outcome("p.parquet", **options)
    found = outcome(url, table=table, **options)
    if isinstance(found, str) or isinstance(expected, str):
        assert found == expected
        return expected
    for remote, local in zip(found, expected, strict=True):
        total = frame[options["count"]].sum() if "count" in options else frame.height
        assert sum(astuple(remote["left out"])) + remote["rows"] == total
        assert remote == local | {"auc": pytest.approx(local["auc"], abs=1e-4)}
    return expected


def frame_of(columns):
    return pl.DataFrame({name or "column 1": values for name, values in columns.items()})


TABLES = LAYOUTS | {f"asks: {name}": columns for name, (columns, _) in QUESTIONS.items()}


@pytest.mark.parametrize("name", TABLES)
def test_layouts_small_and_then_large_and_sorted(name):
    small = frame_of(TABLES[name])
    check_same(small)
    by_fewest_values = sorted(small.columns, key=lambda column: small[column].n_unique())
    check_same(pl.concat([small] * 200).sort(by_fewest_values, maintain_order=True))


def stacked(**more):
    parts = [{"model": name, "label": Y, "score": scores, **more} for name, scores in (("new", P), ("base", OTHER))]
    return pl.concat(map(pl.DataFrame, parts))


def with_gaps():
    labels = pl.Series(np.where(IDS % 11 == 0, -100, Y)).scatter([3, 4], None)
    frame = stacked(id=IDS, split=np.where(IDS % 5 == 0, "train", "test"), age=IDS % 90)
    return frame.with_columns(label=pl.concat([labels] * 2), score=frame["score"].scatter([1, 2, ROWS + 7], np.nan))


CASES = {
    "late training rows": ({"label": Y, "score": P, "split": np.where(LATE, "TRAIN", "test")}, {}),
    "early training rows": ({"label": Y, "score": P, "is_train": ~LATE}, {}),
    "a filter on the split": ({"label": Y, "score": P, "is_train": ~LATE}, {"where": "is_train"}),
    "one training row": ({"label": Y, "score": P, "split": np.where(IDS == 9001, "train", "test")}, {}),
    "one late -100": ({"label": np.where(IDS == 9001, -100, Y), "score": P}, {}),
    "scores that tie across its own cut": ({"label": Y, "score": P.round(1), "prediction": P >= 0.31}, {}),
    "late weights": ({"label": Y, "score": P, "sample_weight": np.where(LATE, OTHER, 1)}, {}),
    "stacked, with ids": (stacked(id=IDS), {}),
    "stacked, without": (stacked(), {}),
    "stacked, and one is kept": (stacked(id=IDS), {"where": "model = 'base'"}),
    "stacked, and one scored fewer": (stacked(id=IDS)[:-3000], {}),
    "every reason to leave out": (with_gaps(), {"where": "age > 20"}),
    "its own cut": ({"label": Y, "score": P, "prediction": P >= 0.31}, {}),
    "its own cut, running down": ({"label": Y, "score": 1 - P, "prediction": P >= 0.31}, {}),
    "one call against the cut": ({"label": Y, "score": P, "prediction": (P >= 0.31) ^ (IDS == 9001)}, {}),
    "a confidence": ({"label": Y, "prediction": CALL, "confidence": SURE}, {}),
    "a narrow confidence": ({"label": Y, "prediction": CALL, "confidence": SURE.astype(np.float32)}, {}),
    "one low score": ({"label": Y, "prediction": CALL, "score": np.where(IDS == 9001, 0.1, SURE)}, {}),
    "logits": ({"label": Y, "logit_0": OTHER * 3, "logit_1": P * 5 - 1}, {}),
    "narrow logits": ({"label": Y, "logit_0": OTHER.astype("f4") * 3, "logit_1": P.astype("f4") * 5 - 1}, {}),
    "a filter hides a class": ({"label": Y, "score": P}, {"where": "label = 0"}),
    "a filter hides a third class": ({"label": np.where(LATE, 2, Y), "score": P}, {"where": "label < 2"}),
    "a filter hides low scores": ({"label": Y, "prediction": CALL, "score": P}, {"where": "score > 0.5"}),
    "labels as floats": ({"label": np.where(LATE, np.nan, Y), "score": P}, {}),
    "many classes, sorted": ({"label": IDS // 100, "score": P}, {"positive": "117"}),
    "counts": (with_gaps().with_columns(n=pl.col("id") % 4), {"where": "age > 20", "count": "n"}),
    "subjects": ({"label": Y, "score": P, "patient_id": IDS % 7000}, {}),
    "subjects that never repeat": ({"label": Y, "score": P, "patient_id": IDS}, {}),
    "a score that starts late": ({"label": Y, "score": np.where(LATE, P, np.nan)}, {}),
}
IN_SPARK_TOO = (
    "counts",
    "subjects",
    "every reason to leave out",
    "its own cut",
    "a narrow confidence",
    "one low score",
    "narrow logits",
)


@pytest.mark.parametrize(
    ("engine", "name"), [*(("postgres", name) for name in CASES), *(("spark", name) for name in IN_SPARK_TOO)]
)
def test_row_roles(engine, name):
    columns, options = CASES[name]
    frame = pl.DataFrame(columns)
    models = check_same(frame, engine, **options)
    assert not isinstance(models, str)


@pytest.mark.parametrize("columns", [{"label": np.where(IDS == 9001, 2, Y)}, {"label": np.where(Y, "oak", "elm")}])
def test_the_same_question(columns):
    assert "--positive" in check_same(pl.DataFrame({**columns, "score": P}))


def test_a_numeric_confidence():
    frame = pl.DataFrame({"label": Y, "prediction": CALL, "score": SURE}).sort("prediction", "score")
    (model,) = check_same(frame, types={"score": "numeric(4, 3)", "label": "numeric"})
    assert model["reading"].scores[0].converted


@pytest.mark.parametrize("engine", ["postgres", "spark"])
@pytest.mark.parametrize("converted", [False, True])
def test_with_bands(engine, converted):
    truth, scores = predictions(120_000, digits=15)
    columns = {"prediction": scores >= 0.31, "score": scores}
    if converted:
        columns = {"prediction": scores >= 0.5, "confidence": np.maximum(scores, 1 - scores)}
    check_same(pl.DataFrame({"label": truth, **columns}), engine)


@pytest.mark.parametrize("engine", ["postgres", "spark"])
@pytest.mark.parametrize("code", [-1, 999])
def test_a_code_for_a_missing_score_is_seen_among_bands(engine, code):
    truth, scores = predictions(120_000, digits=15)
    scores[[7, 110_000]] = code
    assert "may stand for a missing score" in check_same(pl.DataFrame({"label": truth, "score": scores}), engine)


def test_a_list_and_a_record_beside_the_score_are_no_obstacle():
    frame = pl.DataFrame({"label": Y, "prediction": CALL, "score": SURE})
    nested = frame.with_columns(tokens=pl.concat_list(3, 5, 7), about=pl.struct(age=pl.int_range(ROWS) % 90))
    assert not isinstance(check_same(nested, "spark"), str)


def test_a_score_inside_a_list_is_not_passed_over():
    url, table = in_postgres(pl.DataFrame({"label": Y, "p": P, "ratio": OTHER}))
    run_in_postgres(f"CREATE VIEW v{table} AS SELECT label, ARRAY[1 - p, p] AS probability, ratio FROM {table}")
    with pytest.raises(CutlineError, match=r'"probability\.1" lies inside a list'):
        cutline.load(url, table=f"v{table}")


@pytest.mark.parametrize("column", ["mood", "key", "flag", "day", "amount"])
def test_slices_and_labels_of_other_types(column):
    kind = f"e{uuid.uuid4().hex}"
    run_in_postgres(f"CREATE TYPE {kind} AS ENUM ('no', 'yes')")
    columns = {
        "label": np.where(Y, "yes", "no"),
        "score": P,
        "mood": np.where(IDS % 3, "yes", "no"),
        "key": [str(uuid.UUID(int=int(index) % 3)) for index in IDS],
        "flag": IDS % 3 == 0,
        "day": [datetime.date(2026, 1, 1) + datetime.timedelta(int(index) % 100) for index in IDS],
        "amount": IDS % 200 / 4,
    }
    frame = pl.DataFrame(columns)
    frame.write_parquet("p.parquet")
    url, table = in_postgres(frame, label=kind, mood=kind, key="uuid", amount="numeric")
    remote, local = cutline.load(url, table=table).slices(column), cutline.load("p.parquet").slices(column)
    counts = [{name: cells(each.evaluation.at(0.5)) for name, each in slices.items()} for slices in (remote, local)]
    assert counts[0] == counts[1]
    first = next(iter(remote.values()))
    assert cutline.load(url, table=table, where=first.where).rows == first.evaluation.rows


def test_a_score_that_is_text_is_not_passed_over():
    url, table = in_postgres(pl.DataFrame({"label": Y, "score": P.astype(str), "ratio": OTHER}))
    with pytest.raises(CutlineError, match=r'"score" is not numeric\. Cast it in a view'):
        cutline.load(url, table=table)


def test_each_score_keeps_its_own_direction():
    frame = frame_of({"label": Y, "up": P, "down": (1 - P).round(3)})
    models = check_same(frame, score=["up", "down:lower", "down - up:lower"])
    assert [model["auc"] for model in models] == pytest.approx([models[0]["auc"]] * 3)


def test_an_engine_gives_a_files_intervals_for_weights_and_counts_and_none_for_clusters():
    frame = pl.DataFrame({"label": Y, "score": P, "w": OTHER + 0.1, "n": IDS % 3, "batch": IDS // 10})
    url, table = in_postgres(frame)

    def intervals(source, **options):
        model = cutline.load(source, label="label", score="score", weight="w", **options)
        return model.intervals(model.at(0.5))

    remote, local = intervals(url, table=table, count="n"), intervals(frame, count="n")
    for name in ("roc_auc", "recall", "precision", "lr+"):
        assert remote[name] == pytest.approx(local[name])
    assert set(intervals(url, table=table, cluster="batch").values()) == {None}
    with pytest.raises(CutlineError, match='a count in "w" is missing, negative or not a whole number'):
        intervals(url, table=table, count="w")
