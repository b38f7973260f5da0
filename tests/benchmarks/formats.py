"""Loading each format, against what Polars needs only to read it."""

import gzip
from pathlib import Path

import numpy as np
import polars as pl

import cutline
from cutline.tables.formats.file import zstd
from tests.benchmarks.measure import best, header, row, table_of


def compressed(compress):
    return lambda table, path: Path(path).write_bytes(compress(table.write_csv().encode()))


# A JSON document is read with its whole schema, as it must be to find keys that first appear late.
FORMATS = {
    "csv": (pl.DataFrame.write_csv, pl.read_csv),
    "semicolons.csv": (
        lambda table, path: table.write_csv(path, separator=";", decimal_comma=True),
        lambda path: pl.read_csv(path, separator=";", decimal_comma=True),
    ),
    "csv.gz": (compressed(gzip.compress), pl.read_csv),
    "csv.zst": (compressed(zstd.compress), pl.read_csv),
    "parquet": (pl.DataFrame.write_parquet, pl.read_parquet),
    "arrow": (pl.DataFrame.write_ipc, pl.read_ipc),
    "jsonl": (pl.DataFrame.write_ndjson, pl.read_ndjson),
    "json": (pl.DataFrame.write_json, lambda path: pl.read_json(path, infer_schema_length=None)),
    "xlsx": (pl.DataFrame.write_excel, pl.read_excel),
    "npz": (lambda table, path: np.savez(path, **table.to_dict()), lambda path: pl.DataFrame(dict(np.load(path)))),
}


def compare(name, table):
    write, read = FORMATS[name]
    path, runs = f"p.{name}", 2 if name == "xlsx" else 7
    write(table, path)
    arrays = [column.to_numpy() for column in table]
    ranking = best(lambda: cutline.evaluate(*arrays), 7)
    ours, theirs = best(lambda: cutline.load(path), runs), best(lambda: read(path), runs)
    return [1000 * ours, 1000 * theirs, f"{ours / theirs:.1f}×", f"{ours / (theirs + ranking):.1f}×"]


def run():
    header(
        "Format",
        "1,000 rows: load, ms",
        "Polars",
        "1M rows: load, ms",
        "Polars",
        "Ratio",
        "With ranking added to Polars",
    )
    small, large = table_of(1000), table_of(10**6)
    for name in FORMATS:
        row(name, *compare(name, small)[:2], *compare(name, large))
