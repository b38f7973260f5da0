"""What the rest of the package needs from PostgreSQL or Spark. Each has a module, which imports its extra."""

from dataclasses import dataclass
from importlib import import_module
from typing import Protocol

import polars as pl

from cutline.base.errors import CutlineError
from cutline.datasets.engine.address import SPARK_SCHEME, EngineSource

TIMEOUT_SECONDS = 10


class Query(Protocol):
    def run(self) -> pl.DataFrame:
        """Wait for the answer."""

    def interrupt(self) -> None:
        """From another thread, ask the server to stop. It does nothing if the query has yet to arrive there."""


class Server(Protocol):
    def query(self, sql: str) -> Query:
        """A query that is not yet sent. Any number may run at once."""


@dataclass(frozen=True)
class Dialect:
    name: str
    """In sqlglot. It also names the extra that installs the driver."""
    ibis_name: str
    text_type: str
    row_number: str
    """SQL for a number that rises through a table's rows, and takes no sort."""


_POSTGRES = Dialect("postgres", "postgres", "TEXT", "ROW_NUMBER() OVER ()")
_SPARK = Dialect("spark", "pyspark", "STRING", "MONOTONICALLY_INCREASING_ID()")
_MODULES = {_POSTGRES: ("ibis", "psycopg"), _SPARK: ("ibis", "pyspark", "grpc")}


def dialect_of(source: EngineSource) -> Dialect:
    return _SPARK if source.address.scheme == SPARK_SCHEME else _POSTGRES


def check_installed(source: EngineSource) -> None:
    dialect = dialect_of(source)
    try:
        for module in _MODULES[dialect]:
            import_module(module)
    except ImportError:
        raise CutlineError(
            f"{source.name} needs the extra cutline[{dialect.name}]. "
            f"In cutline's checkout, run: pip install '.[{dialect.name}]'"
        ) from None
