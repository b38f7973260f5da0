"""What differs between PostgreSQL and Spark: how to connect, and how to run a query."""

import logging
import re
import socket
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from urllib.parse import urlsplit

import polars as pl

from cutline.base.errors import CutlineError
from cutline.datasets.engine.address import EngineSource
from cutline.datasets.engine.expressions import Backend, Relation, Value

_TIMEOUT = 10
_KEEPALIVE = {"keepalives_idle": 15, "keepalives_interval": 5, "keepalives_count": 3}
_SPARK_PORT = 15002
_SPARK_LOGGERS = ("SQLQueryContextLogger", "DataFrameQueryContextLogger", "pyspark.sql.connect.logging")


@dataclass(frozen=True)
class Driver:
    dialect: str
    """Its name in sqlglot, and that of the extra that installs it."""
    modules: tuple[str, ...]
    text_type: str
    connect: Callable[[EngineSource], Backend]
    fetch: Callable[[Backend, Relation], pl.DataFrame]

    def check_installed(self, source: EngineSource) -> None:
        try:
            for module in self.modules:
                import_module(module)
        except ImportError:
            raise CutlineError(
                f"{source.name} needs the extra cutline[{self.dialect}]. "
                f"In cutline's checkout, run: pip install '.[{self.dialect}]'"
            ) from None


def _connect_to_postgres(source: EngineSource) -> Backend:
    import ibis
    import psycopg

    # Where a password spills into another part of the URL, the driver would repeat it in its own message.
    unreadable = CutlineError(f"Cannot read the URL for {source.name}. Percent-encode the password, or set PGPASSWORD.")
    try:
        given = psycopg.conninfo.conninfo_to_dict(source.url)
    except psycopg.ProgrammingError:
        raise unreadable from None
    place = f"{given.get('host')}/{given.get('dbname')}"
    if "@" in place or not re.fullmatch(r"[\d,]*", str(given.get("port", ""))):
        raise unreadable

    settings = {"connect_timeout": _TIMEOUT, **_KEEPALIVE, **given}
    connection = psycopg.connect(**settings, autocommit=True)  # type: ignore[arg-type]
    connection.execute("SET default_transaction_read_only = on")
    return ibis.postgres.from_connection(connection)


def _fetch_from_postgres(backend: Backend, query: Relation) -> pl.DataFrame:
    as_text = {name: query[name].cast("string") for name in query.columns if not _is_plain(query[name])}
    if as_text:
        query = query.mutate(**as_text)
    return pl.DataFrame(query.to_pyarrow())


def _is_plain(column: Value) -> bool:
    kind = column.type()
    list_of_floats = kind.is_array() and kind.value_type.is_floating()
    return bool(kind.is_primitive() or kind.is_string() or list_of_floats)


def _connect_to_spark(source: EngineSource) -> Backend:
    import ibis
    from pyspark.sql.connect.client.retries import DefaultPolicy
    from pyspark.sql.connect.session import SparkSession

    # The client retries for ten minutes in silence, and logs each failure over the screen.
    address = urlsplit(source.name.partition(";")[0])
    socket.create_connection((address.hostname, address.port or _SPARK_PORT), _TIMEOUT).close()
    for logger in _SPARK_LOGGERS:
        logging.getLogger(logger).disabled = True
    session = SparkSession(source.url)
    session.client.set_retry_policies([DefaultPolicy(max_retries=2)])
    return ibis.pyspark.connect(session)


def _fetch_from_spark(backend: Backend, query: Relation) -> pl.DataFrame:
    # Ibis goes through pandas, which turns a column of integers with a null into floats.
    return pl.DataFrame(backend.raw_sql(backend.compile(query)).toArrow())


_POSTGRES = Driver("postgres", ("ibis", "psycopg"), "TEXT", _connect_to_postgres, _fetch_from_postgres)
_SPARK = Driver("spark", ("ibis", "pyspark", "grpc"), "STRING", _connect_to_spark, _fetch_from_spark)
_BY_SCHEME = {"postgresql": _POSTGRES, "postgres": _POSTGRES, "sc": _SPARK}


def driver_for(source: EngineSource) -> Driver:
    if source.scheme not in _BY_SCHEME:
        raise CutlineError(f"Cannot open {source.name}. A URL must start with postgresql:// or sc:// (Spark).")
    return _BY_SCHEME[source.scheme]
