"""One table, saved every way, gives one answer."""

import csv
import gzip
import json
import pickle

import numpy as np
import polars as pl
import pytest
import xlsxwriter

import cutline
from cutline import CutlineError
from cutline.base import memory
from cutline.base.progress import Progress
from cutline.tables.formats import file
from tests.data import cells, naive_counts, predictions, saved

TRUTH, SCORES = predictions()
PAIRS = list(zip(TRUTH.tolist(), SCORES.tolist(), strict=True))
FRAME = pl.DataFrame({"label": TRUTH, "score": SCORES})


def text(header, row, end="\n"):
    rows = (
        row.format(
            y=y, s=s, i=i, c=str(s).replace(".", ","), w=["no", "yes"][y], q=round(1 - s, 3), p=round(100 * s, 1)
        )
        for i, (y, s) in enumerate(PAIRS, 1)
    )
    return header + end.join(rows) + end


CLEAN = text("label,score\n", "{y},{s}")


def assert_right(evaluation):
    assert evaluation.skipped == 0
    for threshold in SCORES[:8]:
        assert cells(evaluation.at(threshold)) == naive_counts(TRUTH, SCORES, threshold)


TEXTS = {
    "mark": "\ufeff" + CLEAN,
    "no last line end": CLEAN.strip(),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "cr cr lf": CLEAN.replace("\n", "\r\r\n"),
    "double spaced": CLEAN.replace("\n", "\n\n"),
    "tabs": text("label\tscore\n", "{y}\t{s}"),
    "pipes": text("label | score\n", "{y} | {s}"),
    "padded": text(" Label , SCORE \n", " {w} , {s} "),
    "aligned": text("  label    score\n", "     {y}    {s}  "),
    "decimal commas": text("label;score\n", "{y};{c}"),
    "quoted decimal commas": text("label,score\n", '{y},"{c}"'),
    "spaces and decimal commas": text("label score\n", "{w} {c}"),
    "percentages": text("label,score\n", "{w},{p}%"),
    "headerless": text("", "{y},{s}"),
    "headerless semicolons": text("", "{w};{c}"),
    "headerless with ids": text("", "case{i}\t{s}\t{w}"),
    "pandas numbers": text("0,1\n", "{y},{s}"),
    "pandas index": text(",0,1\n", "{i},{y},{s}"),
    "title": "Model review, March\n\n" + CLEAN,
    "details": "Model,xgb\nRows,60\nCut,0.5\n\n" + CLEAN,
    "padded details": text("Report;;\nRows;60;\n;;\nid;label;score\n", "{i};{y};{c}"),
    "comments": "# made by a script\n# seed 4\n" + CLEAN,
    "excel's separator line": text("sep=;\nlabel;score\n", "{y};{s}"),
    "numpy": text("# y_score y_true\n", "{s:.18e} {y:.18e}"),
    "numpy with commas": text("# label,score\n", "{y},{s}"),
    "r": text('"label" "score"\n', '"{i}" {y} {s}'),
    "r with commas": text('"label","score"\n', '"{i}",{y},{s}'),
    "trailing separator": text("label,score\n", "{y},{s},"),
    "totals": text("id,label,score\n", "{i},{y},{s}") + ",,\nTotal,24,30.1\n,,\n",
    "footer": CLEAN + "\n(60 rows)\n",
    "prose": text("note,label,score\n", '"a; b | c, ""d""\ne {i}",{y},{s}'),
    "timestamps": text("Daily export\nat,label,score\n", "2026-01-01 10:{i:02},{y},{s}"),
    "empty last column": text("label,score,note\n", "{y},{s},"),
    "vector": text("label,probability\n", '{y},"[{q},{s}]"'),
    "json lines": text("", '{{"label": {y}, "score": {s}}}', "\r\n\r\n"),
    "json with nan": text("", '{{"label": "{w}", "x": NaN, "out": {{"score": {s}}}, "tags": ["a"]}}'),
    "json records": json.dumps(FRAME.to_dicts(), indent=1),
    "json lists": json.dumps(FRAME.to_dict(as_series=False) | {"model": "x"}),
    "json wrapped": json.dumps({"model": "x", "predictions": FRAME.to_dicts()}),
    "json by column": json.dumps({c.name: dict(enumerate(c)) for c in FRAME}),
    "json by row": json.dumps(dict(enumerate(FRAME.to_dicts()))),
    "json values": json.dumps(FRAME.rows()),
    "json split": json.dumps({"columns": FRAME.columns, "data": FRAME.rows()}),
    "gzip": gzip.compress(CLEAN.encode()),
    "zstd": file.zstd.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("form", TEXTS)
def test_text(form):
    assert_right(cutline.load(saved("run[1].dat", TEXTS[form])))


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_other_encodings_need_naming(encoding):
    saved("p.csv", text("é,label,score\n", "{i},{y},{s}").encode(encoding))
    assert_right(cutline.load("p.csv", encoding=encoding))
    with pytest.raises(CutlineError, match="--encoding"):
        cutline.load("p.csv")


@pytest.mark.parametrize("writer", ["write_parquet", "write_ipc", "write_ipc_stream"])
@pytest.mark.parametrize("dtype", [pl.Float64, pl.Float32, pl.Decimal(6, 3)])
def test_columnar(writer, dtype):
    getattr(FRAME.cast({"score": dtype, "label": pl.String}).cast({"label": pl.Categorical}), writer)("p.bin")
    assert_right(cutline.load("p.bin"))


def test_arrays():
    np.savez("p.npz", y_true=TRUTH, y_prob=np.column_stack((1 - SCORES, SCORES)), seed=4)
    np.save("table.npy", np.column_stack((TRUTH, SCORES)).astype(">f8"))
    np.save("scores.npy", SCORES)
    np.save("y.npy", TRUTH.astype(bool))
    for evaluation in (
        cutline.load("p.npz"),
        cutline.load("table.npy"),
        cutline.load("scores.npy", labels_file="y.npy"),
    ):
        assert_right(evaluation)


def test_excel_keeps_every_digit_and_finds_the_sheet():
    with xlsxwriter.Workbook("p.xlsx") as book:
        book.add_worksheet("About").write(0, 0, "Notes")
        sheet = book.add_worksheet("Data")
        sheet.write(0, 0, "Results")
        sheet.write_column(2, 1, ["Label", *map(bool, TRUTH)])
        sheet.write_column(2, 2, ["Score", *(SCORES * 1e-12)])
    assert cutline.load("p.xlsx").roc_auc == cutline.evaluate(TRUTH, SCORES).roc_auc
    with pytest.raises(CutlineError, match='Did you mean "Data"'):
        cutline.load("p.xlsx", sheet="Date")


def test_folder_of_parts_with_partitions():
    saved("out/_SUCCESS", "")
    saved("out/region=north/part-0.parquet", FRAME[:25].to_dict())
    saved("out/region=south/part-0.parquet", FRAME[25:].select("score", "label").to_dict())
    assert_right(cutline.load("out"))
    assert cutline.load("out", where="region = 'north'").rows == 25


def test_failed_calls_are_skipped_and_late_keys_are_found():
    failures = '{"label": 1, "result": "timeout"}\n' * 200
    evaluation = cutline.load(saved("p.jsonl", failures + text("", '{{"label": {y}, "result": {{"score": {s}}}}}')))
    assert (evaluation.name, evaluation.rows, evaluation.skipped) == ("result.score", 60, 200)


def test_large_text_keeps_its_line_numbers_across_blocks(monkeypatch):
    rows = [f'"two\nlines {i}",{i % 2},0.{i}' for i in range(60_000)]
    origin = cutline.load(saved("p.csv", "text,label,score\n" + "\n".join(rows))).dataset
    fetched = origin.fetch(origin.rows(Progress()).places[[59_999, 5, 30_000]], Progress())
    where, frame = fetched.places, fetched.frame
    assert (where[0], frame["text"].to_list()) == ("line 120,000", [f"two\nlines {i}" for i in (59_999, 5, 30_000)])
    rows[50_000] = "x,1,high"
    with pytest.raises(CutlineError, match='line 100,002: column "score" holds "high"'):
        cutline.load(saved("p.csv", "text,label,score\n" + "\n".join(rows)))


@pytest.mark.parametrize("filler", ["7," * 70, '"a, ""b"" ' + '",' + "c," * 30])
def test_wide_rows_are_checked_although_only_some_columns_are_parsed(filler):
    extra = len(next(csv.reader([filler]))) - 1
    rows = [f"{filler}{i % 2},0.{i}" for i in range(9000)]
    header = "".join(f"x{i}," for i in range(extra)) + "label,score\n"
    rows[8000:8002] = "," * (extra + 1), f"{filler},"
    evaluation = cutline.load(saved("p.csv", header + "\n".join(rows)))
    assert (evaluation.rows, evaluation.skipped) == (8998, 1)
    rows[8500:8502] = f"{filler}1,0,9", f"{filler}1"
    with pytest.raises(CutlineError, match=f"line 8,502: the row has {extra + 3} fields"):
        cutline.load(saved("p.csv", header + "\n".join(rows)))


REFUSALS = {
    "empty": ("", "is empty"),
    "header alone": ("label,score\n", "no rows"),
    "long row": (CLEAN + "1,0,9\n0,0.2\n", "line 62: the row has 3 fields"),
    "long first row": (CLEAN.replace("\n", "\n1,0,9\n", 1), "line 2: the row has 3 fields"),
    "short row": (text("label,score,x\n", "{y},{s},1") + "1,1\n0,0.2,1\n", "line 62: the row has 2 fields"),
    "cut short": (CLEAN + "1", "line 62: the row has 1 field"),
    "unquoted decimal commas": (text("label,score\n", "{y},{c}"), "line 2: the row has 3 fields"),
    "stray quote": (text("x,label,score\n", "a,{y},{s}") + '5" pipe,1,0.3\nb,0,0.1\n', "line 62: a quote"),
    "words": (CLEAN.replace("\n", "\n1,about 0.5\n", 1), 'line 2: column "score" holds "about 0.5"'),
    "words in the first row": (text("label,score\nyes,high\n", "{w},{s}"), 'line 2: column "score" holds "high"'),
    "thousands or decimals": ("label\tscore\n0\t1,234\n1\t2,500\n0\t980\n", "decimals or thousands"),
    "broken json": ('{"label": 1, "score": 0.5}\n\n{"label": 0, "sco', "line 3: this is not valid JSON"),
    "two json tables": (json.dumps({"train": FRAME.to_dicts(), "test": FRAME[:9].to_dicts()}), "several tables"),
    "deep json": ('{"a":' * 100_000 + "1" + "}" * 100_000, "nested more than 32"),
    "wide": ("a," * 30_000 + "\n" + "1," * 30_000, "limit is 20,000"),
    "cut gzip": (gzip.compress(CLEAN.encode())[:-30], "cut short"),
    "cut zstd": (file.zstd.compress(CLEAN.encode())[:-30], "cut short"),
    "cut parquet": (b"PAR1" + bytes(50), "cannot be read as Parquet"),
    "zip": (b"PK\x03\x04" + bytes(50), "workbook"),
    "pickle": (pickle.dumps([1]), "could run code"),
    "control characters": ("label,score\n1,0.5\n0,0.4\n0,\x1b]52;c;eA==\x07\n", '"\ufffd]52;c;eA==\ufffd"'),
}


@pytest.mark.parametrize("fault", REFUSALS)
def test_refusals_name_the_file_and_the_cause(fault):
    content, words = REFUSALS[fault]
    with pytest.raises(CutlineError) as failure:
        cutline.load(saved("p.csv", content))
    assert "p.csv" in str(failure.value)
    assert words in str(failure.value)


def test_pickled_arrays_are_never_loaded():
    np.save("p.npy", np.array([{}, {}], object))
    with pytest.raises(CutlineError, match="pickled"):
        cutline.load("p.npy")


def test_a_line_past_the_limit(monkeypatch):
    monkeypatch.setattr(file, "MAX_LINE", 1 << 20)
    with pytest.raises(CutlineError, match="longer than the limit"):
        cutline.load(saved("p.csv", "label,score\n1," + "9" * 3_000_000))


def test_data_that_cannot_fit_points_to_the_ways_out(monkeypatch):
    monkeypatch.setattr(memory, "available", lambda: 5e6)
    with pytest.raises(CutlineError, match=r"does not fit in memory.*--where.*Spark"):
        cutline.evaluate(*predictions(400_000))


@pytest.mark.parametrize(
    ("values", "expected"),
    [(["1,234.5", "2,000", "3"], [1234.5, 2000, 3]), (["1.234,5", "2.000", "0,5"], [1234.5, 2000, 0.5]),
     (["1 234,5", "1,250", "−2"], [1234.5, 1.25, -2]), (["1.250", "3", "$4"], [1.25, 3, 4])],
)  # fmt: skip
def test_ambiguous_numbers_follow_their_column(values, expected):
    evaluation = cutline.load(saved("p.csv", {"label": [1, 1, 1], "score": values}))
    assert evaluation.ranking.positive.scores.tolist() == sorted(expected)
