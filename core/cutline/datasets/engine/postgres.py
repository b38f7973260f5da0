"""PostgreSQL. Each query has a connection and a read-only transaction to itself, and leaves nothing behind.

So no two threads share a connection, nothing idles, and a pooler can hand the session to another program.
"""

from typing import Any

import polars as pl
import psycopg

from cutline.base.errors import CutlineError
from cutline.datasets.engine.address import Address
from cutline.datasets.engine.drivers import TIMEOUT_SECONDS

_DEFAULTS = {
    "connect_timeout": TIMEOUT_SECONDS,
    "keepalives_idle": 15,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "fallback_application_name": "cutline",
}
# Or a scan of a large table would begin where the last one stopped, and the first rows would differ each time.
_FROM_THE_FIRST_ROW = "SET LOCAL synchronize_seqscans = off"

_DTYPES: dict[str, pl.DataType] = {
    "bool": pl.Boolean(),
    "int2": pl.Int64(),
    "int4": pl.Int64(),
    "int8": pl.Int64(),
    "float4": pl.Float32(),
    "float8": pl.Float64(),
    "numeric": pl.Decimal(),
    "text": pl.String(),
}


class Postgres:
    def __init__(self, address: Address) -> None:
        try:
            given = psycopg.conninfo.conninfo_to_dict(address.for_driver)
        except psycopg.ProgrammingError:
            # The driver's message would name the parameter, which may be the tail of a password.
            raise CutlineError(
                f"The URL for {address.shown} has a parameter that PostgreSQL does not know. "
                "If a password holds &, write that as %26, or set PGPASSWORD."
            ) from None
        self._settings: dict[str, Any] = {**_DEFAULTS, **given}

    def query(self, sql: str) -> "_Query":
        return _Query(self._settings, sql)


class _Query:
    def __init__(self, settings: dict[str, Any], sql: str) -> None:
        self._settings = settings
        self._sql = sql
        self._connection: psycopg.Connection | None = None
        self._interrupted = False

    def run(self) -> pl.DataFrame:
        with psycopg.connect(**self._settings, prepare_threshold=None) as connection:
            self._connection = connection
            connection.read_only = True
            connection.execute(_FROM_THE_FIRST_ROW)
            if self._interrupted:
                return pl.DataFrame()
            cursor = connection.execute(self._sql)
            rows = cursor.fetchall()
            columns = cursor.description or []
        return pl.DataFrame([_series(column, [row[at] for row in rows]) for at, column in enumerate(columns)])

    def interrupt(self) -> None:
        self._interrupted = True
        if self._connection is not None:
            self._connection.cancel_safe(timeout=TIMEOUT_SECONDS)


def _series(column: psycopg.Column, values: list[Any]) -> pl.Series:
    """A type with no match in Polars, such as an enum, is given as Object."""
    found = psycopg.postgres.types.get(column.type_code)
    if found is None or found.name not in _DTYPES:
        return pl.Series(column.name, values, pl.Object)
    if column.type_code != found.array_oid:
        return pl.Series(column.name, values, _DTYPES[found.name])
    item = pl.Float64() if found.name == "numeric" else _DTYPES[found.name]
    return pl.Series(column.name, values, pl.List(item), strict=False)
