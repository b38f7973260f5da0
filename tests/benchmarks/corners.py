"""Inputs of unusual shapes, each beside the least that its work could take."""

import json
import time
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.ensemble import RandomForestClassifier

import cutline
from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.study.request import Request
from cutline_tui.state.loading import first_view, reloaded_view
from tests.benchmarks.measure import FULL_SCREEN, best, header, report, row, table_of
from tests.terminal import CUTLINE, Terminal

RANDOM = np.random.default_rng(0)
WORDS = ["please", "explain:", "the", '"answer"', "in", "steps,", "[briefly]", "café", "now\n"]


def beside(work, ours, floor, theirs, arguments=None):
    peak = f"{report(*arguments, runs=1)[1] / 1e6:,.0f}" if arguments else ""
    row(work, ours, floor, theirs, f"{ours / theirs:.1f}×", peak)


def json_lines(rows=10**6):
    texts = pl.Series([" ".join(RANDOM.choice(WORDS, RANDOM.integers(10, 40))) for _ in range(10_000)])
    prompts, reasons = (texts.gather(RANDOM.integers(0, len(texts), rows)) for _ in range(2))
    table = table_of(rows).with_row_index("id").with_columns(prompt=prompts, reason=reasons)
    table.write_ndjson("p.jsonl")
    floor = best(lambda: pl.read_ndjson("p.jsonl"))
    beside("1M JSON Lines with text", best(lambda: cutline.load("p.jsonl")), "`read_ndjson`", floor, ["p.jsonl"])

    with open("failed.jsonl", "w") as file:
        for fields in table.iter_rows(named=True):
            judged = {name: fields.pop(name) for name in ("score", "reason")}
            print(json.dumps(fields | {"judge": judged if fields["id"] % 100 else "timeout"}), file=file)
    beside("Nested, and 1% failed calls", best(lambda: cutline.load("failed.jsonl")), "The same", floor)


def second_filter(rows=10**7):
    regions = pl.Series(["north", "south", "east", "west"]).gather(RANDOM.integers(0, 4, rows))
    for column, values, conditions in (
        ("region", regions, ["region = 'north'", "region = 'east'", "region = 'west'", "region = 'south'"]),
        ("amount", RANDOM.lognormal(3, 1, rows).round(2), [f"amount > {least}" for least in (10, 30, 20, 40)]),
    ):
        table_of(rows).with_columns(**{column: values}).write_csv("p.csv")
        with Terminal([*CUTLINE, "p.csv"], (120, 40)) as terminal:
            terminal.wait_for(FULL_SCREEN, limit=60)
            _, *later = (seconds_to_filter(terminal, condition) for condition in conditions)
        floor = best(lambda: pl.read_csv("p.csv"))
        beside(f"A second filter on `{column}`, 10M rows", float(np.median(later)), "`read_csv`", floor)
        beside(
            "The same, without the dialog and the drawing", seconds_to_load_again(*conditions[:2]), "The same", floor
        )


def seconds_to_load_again(first, second):
    view = first_view(Request.of(["p.csv"], Options(where=first)), Progress())
    return best(lambda: reloaded_view(view, view.study.request_again(Options(where=second)), Progress()))


def seconds_to_filter(terminal, condition):
    for keys in ("/", "\x15" + condition):
        terminal.send(keys)
        terminal.read(1, 0.5)
    sent = time.perf_counter()
    terminal.send("\r")
    _, last = terminal.read(30, 0.5)
    assert f"where {condition}" in terminal.text
    return last - sent


def small_parts(parts=10_000, rows=100):
    table = table_of(parts * rows)
    for suffix, write, read in (
        ("csv", pl.DataFrame.write_csv, pl.read_csv),
        ("parquet", pl.DataFrame.write_parquet, pl.read_parquet),
    ):
        Path(suffix).mkdir()
        for number, part in enumerate(table.iter_slices(rows)):
            write(part, f"{suffix}/{number:05}.{suffix}")
        ours = best(lambda folder=suffix: cutline.load(folder), 1)
        floor = best(lambda folder=suffix, read=read: read(f"{folder}/*"), 2)
        beside(f"10,000 parts of 100 rows, {suffix}", ours, f"`read_{suffix}`", floor, [suffix])


def labels_file(rows=5 * 10**6):
    table = table_of(rows).with_columns(id=RANDOM.permutation(rows))
    table.select("id", "score").write_csv("s.csv")
    table.select("id", "label").sort("id").write_csv("l.csv")
    ours = best(lambda: cutline.load("s.csv", labels_file="l.csv"), 2)
    floor = best(lambda: pl.read_csv("s.csv").join(pl.read_csv("l.csv"), on="id", how="left"), 2)
    beside("`--labels-file`, 5M rows", ours, "Read and join", floor, ["s.csv", "--labels-file", "l.csv"])


def wide(columns=19_998, rows=1000):
    features = pl.DataFrame(RANDOM.normal(size=(rows, columns)).round(3))
    table_of(rows).hstack(features).write_csv("p.csv")
    ours, floor = best(lambda: cutline.load("p.csv"), 2), best(lambda: pl.read_csv("p.csv"), 2)
    beside("20,000 columns of 1,000 rows", ours, "`read_csv`", floor, ["p.csv"])


def six_models(rows=5 * 10**6):
    table = table_of(rows)
    scores = {f"score_{name}": 0.8 * table["score"] + 0.2 * RANDOM.random(rows) for name in "abcdef"}
    table.select("label", **scores).write_csv("p.csv")
    floor = best(lambda: [each.arg_sort() for each in pl.read_csv("p.csv", columns=list(scores))], 2)
    beside("`report` on six models, 5M rows", report("p.csv")[0], "Read and order each", floor, ["p.csv"])


def forest(rows=200_000):
    features = RANDOM.normal(size=(rows, 20)).round(4)
    truth = features[:, 0] + features[:, 1] * features[:, 2] + RANDOM.normal(size=rows) > 1.5
    pl.DataFrame(features).with_columns(label=truth).write_csv("p.csv")
    ours = best(lambda: cutline.load("p.csv", label="label", fit="forest"), 1)
    floor = best(lambda: RandomForestClassifier(min_samples_leaf=2, n_jobs=-1).fit(features, truth), 1)
    beside("`--fit forest`, 200,000 rows", ours, "One whole forest", floor)


def run():
    header("Work", "Seconds", "Beside", "Seconds", "Ratio", "Peak MB of `report`")
    for corner in (json_lines, second_filter, small_parts, labels_file, wide, six_models, forest):
        corner()
