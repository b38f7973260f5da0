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
    float_type: str
    matches: str
    """The operator for a regular expression."""
    seconds_of: str
    """SQL for the seconds since 1970 of a stamp that has a zone, or of its text."""


_POSTGRES = Dialect(
    name="postgres",
    ibis_name="postgres",
    text_type="TEXT",
    row_number="ROW_NUMBER() OVER ()",
    float_type="DOUBLE PRECISION",
    matches="~",
    seconds_of="EXTRACT(EPOCH FROM CAST({} AS TIMESTAMPTZ))",
)
_SPARK = Dialect(
    name="spark",
    ibis_name="pyspark",
    text_type="STRING",
    row_number="MONOTONICALLY_INCREASING_ID()",
    float_type="DOUBLE",
    matches="RLIKE",
    seconds_of="UNIX_SECONDS(TRY_CAST({} AS TIMESTAMP))",
)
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
