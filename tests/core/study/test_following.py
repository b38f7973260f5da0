import gzip
import json
import os
from pathlib import Path

import numpy as np
import pytest

from cutline.base.errors import CutlineError
from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.study import following
from cutline.study.following import first_study, followed, later, rewritten, updated
from cutline.study.opening import open_study
from cutline.study.request import Request
from tests.data import saved

START = "label,score\n" + "1,0.9\n0,0.2\n0,0.6\n1,0.4\n" * 10
SETTINGS = [
    {},
    {"weight": "w"},
    {"count": "n", "where": "w < 2.5"},
    {"cost_fp": "1", "cost_fn": "w", "weight": "n"},
    {"score": ("a", "b:lower"), "missing_label": "0"},
    {"baseline": "b >= 0.5"},
]


def started(name, **options):
    return first_study(followed(Request.of([name], Options(**options))), Progress())


def append(name, content):
    with open(name, "ab") as file:
        file.write(content.encode() if isinstance(content, str) else content)


def caught_up(study):
    return updated(study, later(study.request.sources, Progress()), Progress())


def lines_of(random, suffix, rows):
    lines = []
    for _ in range(rows):
        row = {
            "label": [0, 1, 0, 1, None][random.integers(5)],
            "a": None if random.random() < 0.05 else round(random.random(), 2),
            "b": round(random.random(), 3),
            "w": int(random.integers(0, 30)) / 10,
            "n": int(random.integers(1, 4)),
            "text": ["naïve 猫", 'two\nlines, "quoted"', "plain"][random.integers(3)],
        }
        if suffix == "jsonl":
            lines.append(
                json.dumps({key: value for key, value in row.items() if value is not None}, ensure_ascii=False)
            )
        else:
            row["text"] = '"' + row["text"].replace('"', '""') + '"'
            lines.append(",".join("" if value is None else str(value) for value in row.values()))
    return [f"{line}\n".encode() for line in lines]


def assert_same(ours, theirs):
    assert ours.left_out == theirs.left_out
    for name in ("positive", "negative", "unlabelled"):
        one, other = getattr(ours.ranking, name), getattr(theirs.ranking, name)
        assert (one is None) == (other is None)
        for part in ("scores", "rows", "heaviest", "tail", "tail_cost", "tail_squares") if one else ():
            expected = getattr(other, part)
            assert getattr(one, part) == (None if expected is None else pytest.approx(expected, rel=1e-12))


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
@pytest.mark.parametrize("seed", range(len(SETTINGS)))
def test_bytes_that_arrive_anyhow_give_a_fresh_load_of_the_whole_rows(seed, suffix, monkeypatch):
    random = np.random.default_rng(seed)
    options = {"label": "label", "score": ("a",), **SETTINGS[seed]}
    start = (b"label,a,b,w,n,text\n" if suffix == "csv" else b"") + b"".join(lines_of(random, suffix, 40))
    study = started(saved(f"log.{suffix}", start), **options)
    monkeypatch.setattr(following, "open_study", None)  # Nothing may be read afresh.
    lines = lines_of(random, suffix, 30)
    rest, ends, written = b"".join(lines), np.cumsum([len(line) for line in lines]), 0
    for stop in [*sorted(random.integers(1, len(rest), 14)), len(rest)]:
        append(f"log.{suffix}", rest[written:stop])
        study, written = caught_up(study), stop
        whole = saved(f"whole.{suffix}", start + b"".join(lines[: ends.searchsorted(stop, "right")]))
        fresh = open_study(Request.of([whole], Options(**options)))
        for ours, theirs in zip(study.models, fresh.models, strict=True):
            assert_same(ours, theirs)
        if fresh.baseline:
            assert_same(study.baseline.model, fresh.baseline.model)
    assert study.datasets[0].rows(Progress()).places.tolist() == fresh.datasets[0].rows(Progress()).places.tolist()


def test_a_folder_gains_rows_and_parts(monkeypatch):
    saved("parts/day=2/b.csv", START)
    study = started("parts")
    monkeypatch.setattr(following, "open_study", None)
    append("parts/day=2/b.csv", "1,0.55\n0,0.")
    saved("parts/day=1/a.parquet", {"score": [0.1, 0.3], "label": [0, 1]})
    saved("parts/day=3/c.csv", "label,score\n")
    study = caught_up(study)
    assert study.models[0].rows == 43
    append("parts/day=2/b.csv", "1\n")
    append("parts/day=3/c.csv", "1,0.8\n")
    study, fresh = caught_up(study), open_study(Request.of(["parts"], Options()))
    assert_same(study.models[0], fresh.models[0])
    assert study.datasets[0].source_notes == fresh.datasets[0].source_notes


@pytest.mark.parametrize(
    "content", [START[:36], START.replace("0.9", "0.8"), START.replace("0.9", "0.8") + "1,0.5\n"], ids=len
)
def test_a_file_that_is_written_again_is_read_afresh(content):
    study = started(saved("log.csv", START))
    saved("log.csv", content)
    os.utime("log.csv", (1, 1))
    assert rewritten(study, later(study.request.sources, Progress())) == ["log.csv"]
    assert_same(caught_up(study).models[0], open_study(Request.of(["log.csv"], Options())).models[0])


def test_an_edit_in_the_middle_is_told_from_a_touch():
    rows = "1,0.9\n0,0.2\n" * 1000
    study = started(saved("log.csv", START + rows + "1,0.3\n" + rows))
    os.utime("log.csv", (1, 1))
    assert not rewritten(study, later(study.request.sources, Progress()))
    saved("log.csv", START + rows + "0,0.3\n" + rows)
    assert rewritten(study, later(study.request.sources, Progress()))


@pytest.mark.parametrize(
    ("start", "bad", "line"),
    [(START, "1,0.5\n0,oops\n", 43), ('{"label":1,"score":0.9}\n{"label":0,"score":0.2}\n' * 15, "\n{oops\n", 32)],
    ids=["csv", "jsonl"],
)
def test_a_bad_row_is_named_by_its_line_from_the_new_bytes_alone(start, bad, line, monkeypatch):
    study = started(saved("log", start))
    append("log", bad)
    with pytest.raises(CutlineError, match=f"line {line}:") as first:
        caught_up(study)
    monkeypatch.setattr(following, "open_study", None)
    with pytest.raises(CutlineError, match=f"line {line}:"):
        updated(study, later(study.request.sources, Progress()), Progress(), str(first.value))


def test_a_stray_quote_holds_nothing_up():
    study = started(saved("log.csv", "label,score,size\n" + "1,0.9,a\n0,0.2,b\n" * 15))
    append("log.csv", '1,0.7,5" nail\n0,0.1,c\n')
    assert caught_up(study).models[0].rows == 32


def test_what_cannot_grow_by_lines_is_refused():
    Path("log.csv.gz").write_bytes(gzip.compress(START.encode()))
    for name in ("log.csv.gz", saved("log.parquet", {"label": [0, 1], "score": [0.1, 0.9]})):
        with pytest.raises(CutlineError, match="--follow reads CSV"):
            started(name)
    for names, options in (([], {}), (["log.csv"], {"fit": ("logistic",)}), (["log.csv"], {"encoding": "utf-16"})):
        with pytest.raises(CutlineError, match="--follow"):
            followed(Request.of(names, Options(**options)))


@pytest.mark.parametrize("options", [{}, {"label": "label"}])
@pytest.mark.parametrize("rows", [2, 50])
def test_it_waits_for_the_first_labels(monkeypatch, rows, options):
    saved("log.csv", "time,label,score\n" + "".join(f"2026-03-02 10:{row:02},,0.{row}1\n" for row in range(rows)))
    said = []
    monkeypatch.setattr(Progress, "report", lambda _, text, *__: said.append(text))
    labelled = "2026-03-02 11:00,1,0.9\n2026-03-02 11:01,0,0.2\n"
    monkeypatch.setattr(following.time, "sleep", lambda _: append("log.csv", labelled))
    assert started("log.csv", **options).models[0].rows == 2
    (waiting,) = [text for text in said if text.startswith("Waiting")]
    assert waiting.startswith("Waiting for the first labels")
    assert '"label" has no labels' in waiting


@pytest.mark.parametrize(
    ("by", "added", "reads_afresh"),
    [
        ("ts:day", "1,0.3,2026-03-02,a\n,0.7,2026-03-09,a\n0,0.1,,a\n", False),
        ("ts:day", "1,0.3,oops,a\n", True),
        ("group", "1,0.3,2026-03-02,b\n,0.7,2026-03-02,a\n", False),
        ("group", "1,0.3,2026-03-02,c\n", True),
    ],
)
def test_new_rows_join_their_slices(by, added, reads_afresh, monkeypatch):
    start = "label,score,ts,group\n" + "1,0.9,2026-03-02,a\n0,0.2,2026-03-03,b\n0,0.6,2026-03-02,a\n" * 10
    study = started(saved("log.csv", start), by=by)
    append("log.csv", added)
    fresh = open_study(Request.of(["log.csv"], Options())).slices(0, by)
    if not reads_afresh:
        monkeypatch.setattr("cutline.datasets.source_table.SourceTable.reopen", None)
    grown = caught_up(study).slices(0, by)
    assert [(part.name, part.where) for part in grown.values()] == [(part.name, part.where) for part in fresh.values()]
    for name, part in fresh.items():
        assert_same(grown[name].evaluation, part.evaluation)
