"""Putting rows into the servers that `.ci/servers` starts, and watching their queries."""

import os
import time
from uuid import uuid4

import polars as pl
import pytest

TYPES = {pl.Boolean: "bool", pl.Float32: "real", pl.Float64: "float8", pl.String: "text", pl.Date: "date"}


def run_in_postgres(statement, parameters=None, url=None):
    import psycopg

    with psycopg.connect(url or os.environ["CUTLINE_TEST_POSTGRES"]) as connection:
        cursor = connection.execute(statement, parameters)
        return cursor.fetchall() if cursor.description else None


def in_postgres(frame, **types):
    """The URL and the name of a new table."""
    import psycopg

    url, table = os.environ["CUTLINE_TEST_POSTGRES"], f"t{uuid4().hex}"
    columns = [f'"{name}" {types.get(name) or TYPES.get(type(dtype), "int8")}' for name, dtype in frame.schema.items()]
    with psycopg.connect(url) as connection:
        connection.execute(f"CREATE TABLE {table} ({', '.join(columns)})")
        with connection.cursor().copy(f"COPY {table} FROM STDIN (FORMAT csv)") as copy:
            copy.write(frame.write_csv(include_header=False))
    return url, table


def spark_session():
    from cutline.datasets.engine.spark import session_for

    return session_for(os.environ["CUTLINE_TEST_SPARK"])


def in_spark(path):
    """The URL and the name of a new table with a Parquet file's rows."""
    table = f"t{uuid4().hex}"
    spark_session().read.parquet(os.path.abspath(path)).write.saveAsTable(table)
    return os.environ["CUTLINE_TEST_SPARK"], table


def until(condition):
    for _ in range(600):
        if found := condition():
            return found
        time.sleep(0.05)
    pytest.fail("It never happened.")
