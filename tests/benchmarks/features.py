"""Every feature on inputs of many shapes, against the floor of reading the file with Polars and sorting its scores."""

import numpy as np
import polars as pl

import cutline
from cutline.base.progress import Progress
from tests.benchmarks.measure import best, header, report, row, session, table_of
from tests.terminal import CUTLINE


def shapes(rows):
    random, base = np.random.default_rng(2), table_of(rows, seed=4)
    base = base.with_columns(group=random.integers(0, 1000, rows))
    yield "plain", base, {}
    yield "heavy ties", base.with_columns(pl.col("score").round(2)), {}
    yield "float32 Parquet", base.cast({"score": pl.Float32}), {}
    yield "weights", base.with_columns(w=random.random(rows).round(3)), {"weight": "w"}
    yield "five rows a user", base.with_columns(user_id=random.integers(0, rows // 5, rows)), {"cluster": "user_id"}
    yield "0.01% positive", table_of(rows, max(1e-4, 5 / rows)).with_columns(base["group"]), {}
    yield "90% positive", table_of(rows, 0.9).with_columns(base["group"]), {}
    yield "sorted", base.sort("label", "score"), {}
    if rows <= 10**6:
        yield "200 columns", base.with_columns(**{f"x{i}": pl.col("group") + i for i in range(197)}), {}
        yield "long text", base.with_columns(text=pl.format('Prompt {}, "quoted": ' + "many words " * 40, "group")), {}


def measured(name, table, options):
    path = "p.parquet" if "Parquet" in name else "p.csv"
    (table.write_parquet if "Parquet" in name else table.write_csv)(path)
    scan = pl.scan_parquet if "Parquet" in name else pl.scan_csv
    floor = best(
        lambda: np.sort(scan(path).select("label", "score", *options.values()).collect()["score"].to_numpy()), 2
    )

    def after_loading(work):
        evaluation = cutline.load(path, **options)
        return best(lambda: work(evaluation), 1)

    times = [
        best(lambda: cutline.load(path, **options).roc_auc, 2),
        after_loading(
            lambda e: e.choose("max recall where precision >= 0.0001 and fpr <= 1%") if e.rows > 1000 else e.choose()
        ),
        after_loading(lambda e: (e.summary, e.intervals(e.at(0.5)))),
        after_loading(lambda e: e.slices("group")),
        after_loading(lambda e: e.dataset.rows(Progress()).ranked),
    ]
    flags = [word for option, column in options.items() for word in (f"--{option}", column)]
    app = session([*CUTLINE, path, *flags], 20, burst=False)
    ratios = (f"{time / floor:.1f}×" for time in times)
    return [1000 * floor, *ratios, report(path, *flags, runs=1)[0], app["launch"], app["p50"]]


def run():
    header(
        "Rows",
        "Shape",
        "Floor, ms",
        "Load and AUC",
        "Goal",
        "Intervals",
        "Slices",
        "Rows",
        "`report`, s",
        "Launch, s",
        "Key, ms",
    )
    for rows in (1000, 10**6, 10**7):
        for name, table, options in shapes(rows):
            row(f"{rows:,}", name, *measured(name, table, options))
