"""Counts for each week, against Polars' `group_by` at one threshold. cutline's then serve every threshold."""

from datetime import datetime

import numpy as np
import polars as pl

import cutline
from tests.benchmarks.measure import best, header, report, row, table_of

YEAR = 365 * 24 * 3600


def spellings(rows):
    seconds = pl.Series(np.random.default_rng(3).integers(0, YEAR, rows) + int(datetime(2026, 1, 1).timestamp()))
    stamps, column = pl.from_epoch(seconds), pl.col("ts")
    yield "Parquet", "p.parquet", stamps, column
    yield "CSV, ISO", "p.csv", stamps.dt.to_string("%F %T"), column.str.to_datetime("%F %T")
    yield "CSV, with an offset", "p.csv", stamps.dt.to_string("%FT%T%.3f+01:00"), column.str.to_datetime("%FT%T%.f%z")
    yield "CSV, day first", "p.csv", stamps.dt.to_string("%d/%m/%Y %R"), column.str.to_datetime("%d/%m/%Y %R")
    yield "CSV, Unix seconds", "p.csv", seconds, pl.from_epoch(column)


def measured(table, path, as_time):
    write, scan = (table.write_csv, pl.scan_csv) if path.endswith("csv") else (table.write_parquet, pl.scan_parquet)
    write(path)
    keys = as_time.dt.truncate("1w"), "label", (pl.col("score") >= 0.5).alias("flagged")
    theirs = best(lambda: scan(path).group_by(*keys).len().collect(), 2)
    evaluation = cutline.load(path)
    ours = best(lambda: [part.evaluation.at(0.5) for part in evaluation.slices("ts:week").values()], 1)
    return ours, theirs, f"{ours / theirs:.1f}×", report(path, "--by", "ts:week", runs=1)[0]


def run():
    header("Rows", "Times", "Weeks, s", "Polars, s", "Ratio", "`report`, s")
    for rows in (1000, 10**7):
        table = table_of(rows)
        for name, path, stamps, as_time in spellings(rows):
            row(f"{rows:,}", name, *measured(table.with_columns(ts=stamps), path, as_time))
