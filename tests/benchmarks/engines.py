"""What engines send as the rows grow. Run it as `.ci/servers python -m tests.benchmarks engines`."""

import os
import time
from pathlib import Path

import numpy as np
import psycopg

import cutline
from cutline.datasets.engine.connection import Connection
from cutline.datasets.engine.spark import session_for
from tests.benchmarks.measure import header, row, table_of


def fill(table, name):
    with psycopg.connect(os.environ["CUTLINE_TEST_POSTGRES"]) as connection:
        connection.execute(f"CREATE TABLE {name} (label int, score float8)")
        with connection.cursor().copy(f"COPY {name} FROM STDIN (FORMAT csv)") as copy:
            for piece in table.iter_slices(500_000):
                copy.write(piece.write_csv(include_header=False))
        connection.execute(f"ANALYZE {name}")
    table.write_parquet(path := Path(f"{name}.parquet").absolute(), row_group_size=250_000)
    session_for(os.environ["CUTLINE_TEST_SPARK"]).read.parquet(str(path)).write.saveAsTable(name)


def run():
    fetched, fetch = [], Connection.fetch

    def counting(self, query, progress):
        fetched.append((result := fetch(self, query, progress)).estimated_size())
        return result

    Connection.fetch = counting
    header("Engine", "Rows", "Seconds", "Bands", "Results, kB", "Width of AUC's bounds", "Width of AP's bounds")
    for rows in (10**6, 10**7):
        fill(table_of(rows), f"rows_{rows}")
        for engine in ("POSTGRES", "SPARK"):
            fetched.clear()
            began = time.perf_counter()
            found = cutline.load(os.environ[f"CUTLINE_TEST_{engine}"], table=f"rows_{rows}")
            sizes = f"{len(found.ranking.bands.lows):,}", f"{sum(fetched) / 1000:,.0f}"
            widths = (float(np.ptp(ends)) for ends in found.bounds.values())
            row(engine.lower(), f"{rows:,}", time.perf_counter() - began, *sizes, *widths)
