"""A whole `report` as the rows grow. It needs about 5 GB of memory and 6 GB of disk."""

from pathlib import Path

import numpy as np
import polars as pl

from tests.benchmarks.measure import header, report, row, table_of

PART = 10**6
KINDS = {
    "Parquet parts": ["parts"],
    "with `--weight`": ["parts", "--weight", "w"],
    "with `--by`": ["parts", "--by", "region"],
    "one CSV": ["all.csv"],
}


def run():
    header("Rows", "Input", "Seconds", "Peak MB", "Bytes a row")
    Path("parts").mkdir()
    written = 0
    for rows in (10**6, 10**7, 10**8):
        with open("all.csv", "ab") as csv:
            for part in range(written, rows // PART):
                table, random = table_of(PART, seed=part), np.random.default_rng(part)
                table.write_csv(csv, include_header=not part)
                more = {"w": random.integers(1, 9, PART) / 2, "region": random.integers(0, 20, PART)}
                table.with_columns(**more).write_parquet(f"parts/{part:03}.parquet")
        written = rows // PART
        for kind, arguments in KINDS.items():
            seconds, peak = report(*arguments)
            row(f"{rows:,}", kind, seconds, f"{peak / 1e6:,.0f}", f"{peak / rows:.1f}")
    Path("all.csv").unlink()
    narrow()


def narrow():
    Path("narrow").mkdir()
    for part in range(1000):
        table_of(PART, seed=part).cast({"score": pl.Float32}).write_parquet(f"narrow/{part:03}.parquet")
        if (rows := (part + 1) * PART) in (10**8, 10**9):
            seconds, peak = report("narrow", runs=1)
            row(f"{rows:,}", "float32 parts", seconds, f"{peak / 1e6:,.0f}", f"{peak / rows:.1f}")
