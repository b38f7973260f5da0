"""A table in an engine, to which only reads are sent, and whose failures become plain messages without secrets."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from urllib.parse import unquote

import ibis
import polars as pl
import sqlglot
from sqlglot import exp

from cutline.base.errors import CutlineError
from cutline.base.text import quoted
from cutline.datasets.engine.address import EngineSource
from cutline.datasets.engine.drivers import Driver
from cutline.datasets.engine.expressions import Relation

_KNOWN_FAILURES = {
    r"authentication failed|no password supplied|UNAUTHENTICATED": "the user, password or token was refused",
    r"refused|timed? ?out|not known|resolve|unreachable": "the server cannot be reached. Check its host and port",
    r"closed|is lost|terminating|RETRIES_EXCEEDED|UNAVAILABLE": "the connection was lost. Try again",
    r"TABLE_OR_VIEW_NOT_FOUND": "there is no such table. Check --table",
}
_START_OF_DETAILS = r" LINE \d| SQLSTATE| JVM stacktrace"
_SEARCHED_LENGTH = 400
_SHOWN_LENGTH = 300


class Connection:
    """`rows` is the table, with the filter applied."""

    def __init__(self, source: EngineSource, driver: Driver, table: str, where: str | None) -> None:
        self.name = f"{table} at {source.name}"
        self.source = source
        self._driver = driver
        with self._failing(f"Cannot connect to {source.name}"):
            self._backend = driver.connect(source)
        with self._failing(f"Cannot open the table {quoted(table)} at {source.name}"):
            self.rows = self._open(table)
        if where:
            with self._failing(f"{source.name} cannot use --where {quoted(where)}"):
                self.rows = self._backend.sql(self._filtered(table, where), schema=self.rows.schema())
                self.rows.limit(0).to_pyarrow()

    def _open(self, table: str) -> Relation:
        *parents, name = table.split(".")
        # Ibis takes a catalogue and a schema as a pair, and a schema alone as text.
        database = tuple(parents) if len(parents) > 1 else "".join(parents)
        try:
            return self._backend.table(name, database=database or None)
        except ibis.common.exceptions.TableNotFound:
            raise CutlineError(f"There is no table {quoted(table)} at {self.source.name}. Check --table.") from None

    def _filtered(self, table: str, where: str) -> str:
        """Parsed as one condition, so that it cannot carry a second statement."""
        dialect = self._driver.dialect
        try:
            condition = sqlglot.condition(f"({where}\n)", dialect=dialect)
        except sqlglot.errors.SqlglotError:
            condition = None
        if not isinstance(condition, exp.Paren) or condition.find(exp.DML, exp.DDL, exp.Command):
            raise CutlineError(f"Cannot read --where {quoted(where)} as one SQL condition.")
        name = exp.table_(*reversed(table.split(".")), quoted=True)
        return str(sqlglot.select("*").from_(name).where(condition).sql(dialect))

    def sql_name(self, column: str) -> str:
        return str(exp.to_identifier(column, quoted=True).sql(self._driver.dialect))

    def sql_as_text(self, column: str) -> str:
        """SQL for a column's text, as slices are named."""
        return f"NULLIF(TRIM(CAST({self.sql_name(column)} AS {self._driver.text_type})), '')"

    def sql_literal(self, value: str) -> str:
        return str(exp.Literal.string(value).sql(self._driver.dialect))

    @cached_property
    def size(self) -> int:
        return int(self.fetch(self.rows.aggregate(rows=self.rows.count())).item())

    def fetch(self, query: Relation) -> pl.DataFrame:
        with self._failing(f"A query on {self.name} failed"):
            return self._driver.fetch(self._backend, query)

    @contextmanager
    def _failing(self, what: str) -> Iterator[None]:
        try:
            with warnings.catch_warnings(action="ignore"):
                yield
        except CutlineError:
            raise
        except Exception as error:  # The drivers share no base class.
            raise CutlineError(f"{what}: {self._reason(error)}.") from None

    def _reason(self, error: Exception) -> str:
        text = " ".join(str(error).split())
        # The query, which follows LINE, could hold any word.
        opening = text.partition("LINE ")[0][:_SEARCHED_LENGTH]
        for pattern, reason in _KNOWN_FAILURES.items():
            if re.search(pattern, opening):
                return reason
        for secret in self.source.secrets:
            text = text.replace(secret, "***").replace(unquote(secret), "***")
        cause = text.rpartition("FATAL: ")[2]
        return re.split(_START_OF_DETAILS, cause)[0][:_SHOWN_LENGTH].rstrip(".;")
