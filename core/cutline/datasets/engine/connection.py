"""A table in an engine, to which only reads are sent, and whose failures become plain messages without secrets."""

import logging
import re
import socket
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from importlib import import_module
from typing import Any
from urllib.parse import unquote, urlsplit

import polars as pl

from cutline.base.errors import CutlineError
from cutline.base.progress import Progress
from cutline.base.text import quoted
from cutline.datasets.engine.address import EngineSource

_ENGINES = {"postgresql": "postgres", "postgres": "postgres", "sc": "spark"}
_DRIVERS = {"postgres": ("ibis", "psycopg"), "spark": ("ibis", "pyspark", "grpc")}
_TIMEOUT = 10


class Connection:
    def __init__(self, source: EngineSource, table: str | None, where: str | None, progress: Progress) -> None:
        self._source = source
        if source.scheme not in _ENGINES:
            raise CutlineError(f"Cannot open {source.name}. A URL must start with postgresql:// or sc:// (Spark).")
        if table is None:
            raise CutlineError(f"Which table of {source.name} holds the predictions? Pass --table NAME.")
        self.name, self._dialect = f"{table} at {source.name}", _ENGINES[source.scheme]
        progress.report(f"Connecting to {source.name}")
        try:
            self.ibis, *_ = map(import_module, _DRIVERS[self._dialect])
        except ImportError:
            raise CutlineError(
                f"{source.name} needs the extra cutline[{self._dialect}]. "
                f"In cutline's checkout, run: pip install '.[{self._dialect}]'"
            ) from None
        with self._failing(f"Cannot connect to {source.name}"):
            self._backend = self._postgres() if self._dialect == "postgres" else self._spark()
        *place, name = table.split(".")
        with self._failing(f"Cannot open the table {quoted(table)} at {source.name}"):
            try:
                self.rows = self._backend.table(name, database=tuple(place) if place[1:] else "".join(place) or None)
            except self.ibis.common.exceptions.TableNotFound:
                raise CutlineError(f"There is no table {quoted(table)} at {source.name}. Check --table.") from None
        if where:
            with self._failing(f"{source.name} cannot use --where {quoted(where)}"):
                self.rows = self._backend.sql(self._filtered([*place, name], where), schema=self.rows.schema())
                self.rows.limit(0).to_pyarrow()

    def _postgres(self) -> Any:
        import psycopg

        settings = {"connect_timeout": _TIMEOUT, "keepalives_idle": 15, "keepalives_interval": 5, "keepalives_count": 3}
        try:
            given = psycopg.conninfo.conninfo_to_dict(self._source.url)
        except psycopg.ProgrammingError:
            given = {"host": "@"}
        # The driver would repeat a piece of such a password in its own message.
        if (
            "@" in str(given.get("host"))
            or "@" in str(given.get("dbname"))
            or not re.fullmatch(r"[\d,]*", str(given.get("port", "")))
        ):
            raise CutlineError(
                f"Cannot read the URL for {self._source.name}. Percent-encode the password, or set PGPASSWORD."
            )
        connection = psycopg.connect(**{**settings, **given}, autocommit=True)  # type: ignore[arg-type]
        connection.execute("SET default_transaction_read_only = on")
        return self.ibis.postgres.from_connection(connection)

    def _spark(self) -> Any:
        from pyspark.sql.connect.client.retries import DefaultPolicy
        from pyspark.sql.connect.session import SparkSession

        # The client retries for ten minutes in silence, and logs each failure over the screen.
        address = urlsplit(self._source.name.partition(";")[0])
        socket.create_connection((address.hostname, address.port or 15002), _TIMEOUT).close()
        for logger in ("SQLQueryContextLogger", "DataFrameQueryContextLogger", "pyspark.sql.connect.logging"):
            logging.getLogger(logger).disabled = True
        session = SparkSession(self._source.url)
        session.client.set_retry_policies([DefaultPolicy(max_retries=2)])
        return self.ibis.pyspark.connect(session)

    def _filtered(self, table: list[str], where: str) -> str:
        """Parsed as one condition, so that it cannot carry a second statement."""
        from sqlglot import condition, exp, select
        from sqlglot.errors import SqlglotError

        try:
            parsed = condition(f"({where}\n)", dialect=self._dialect)
        except SqlglotError:
            parsed = None
        if not isinstance(parsed, exp.Paren) or parsed.find(exp.DML, exp.DDL, exp.Command):
            raise CutlineError(f"Cannot read --where {quoted(where)} as one SQL condition.")
        name = exp.table_(*reversed(table), quoted=True)
        return str(select("*").from_(name).where(parsed).sql(self._dialect))

    def sql_for(self, column: str) -> tuple[str, str]:
        """SQL for a column, and for its text as slices are named."""
        from sqlglot import exp

        name = exp.to_identifier(column, quoted=True).sql(self._dialect)
        return name, f"NULLIF(TRIM(CAST({name} AS {'TEXT' if self._dialect == 'postgres' else 'STRING'})), '')"

    def sql_text(self, value: str) -> str:
        from sqlglot import exp

        return str(exp.Literal.string(value).sql(self._dialect))

    @cached_property
    def size(self) -> int:
        return int(self.fetch(self.rows.aggregate(rows=self.rows.count())).item())

    def fetch(self, query: Any) -> pl.DataFrame:
        with self._failing(f"A query on {self.name} failed"):
            if self._dialect == "spark":
                # Ibis goes through pandas, which turns a column of integers with a null into floats.
                return pl.DataFrame(self._backend.raw_sql(self._backend.compile(query)).toArrow())
            odd = {name: query[name].cast("string") for name, kind in query.schema().items() if not _is_plain(kind)}
            return pl.DataFrame((query.mutate(**odd) if odd else query).to_pyarrow())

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
        for pattern, reason in (
            (r"authentication failed|no password supplied|UNAUTHENTICATED", "the user, password or token was refused"),
            (
                r"refused|timed? ?out|not known|resolve|unreachable",
                "the server cannot be reached. Check its host and port",
            ),
            (r"closed|is lost|terminating|RETRIES_EXCEEDED|UNAVAILABLE", "the connection was lost. Try again"),
            (r"TABLE_OR_VIEW_NOT_FOUND", "there is no such table. Check --table"),
        ):
            if re.search(pattern, text.partition("LINE ")[0][:400]):
                return reason
        for secret in self._source.secrets:
            text = text.replace(secret, "***").replace(unquote(secret), "***")
        return re.split(r" LINE \d| SQLSTATE| JVM stacktrace", text.rpartition("FATAL: ")[2])[0][:300].rstrip(".;")


def _is_plain(kind: Any) -> bool:
    return bool(kind.is_primitive() or kind.is_string() or (kind.is_array() and kind.value_type.is_floating()))
