"""A table in an engine, to which only reads are sent, and whose failures become plain messages without secrets.

Ibis only writes the SQL. Its own connections would change the session's settings, such as the time zone.
"""

import copy
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from uuid import uuid4

import ibis
import polars as pl
import sqlglot
from sqlglot import exp

from cutline.base.errors import Cancelled, CutlineError
from cutline.base.progress import Progress
from cutline.base.text import quoted
from cutline.datasets.engine.address import SPARK_SCHEME, Address, EngineSource
from cutline.datasets.engine.drivers import Server, dialect_of
from cutline.datasets.engine.expressions import Relation, Value, without_nan
from cutline.datasets.engine.waiting import answer_to
from cutline.tables.table import column_names

_UNIQUE = uuid4().hex[:12]
KEPT = f"kept_{_UNIQUE}"
PLACE = f"place_{_UNIQUE}"
DERIVED = f"derived_{_UNIQUE}"

_NOT_DERIVED = f"0 AS {DERIVED}"
_KNOWN_FAILURES = {
    r"authentication failed|no password supplied|UNAUTHENTICATED": "the user, password or token was refused",
    r'TABLE_OR_VIEW_NOT_FOUND|^relation ".*" does not exist': "there is no such table. Check --table",
    r"UNRESOLVED_|^column ": None,
    r"refused|timed out|timeout expired|not known|resolve|unreachable": (
        "the server cannot be reached. Check its host and port"
    ),
    r"closed|is lost|terminating|RETRIES_EXCEEDED|UNAVAILABLE": "the connection was lost. Try again",
}
"""The first that matches gives the reason. None keeps the server's words, which name the user's own column."""
_START_OF_DETAILS = r" LINE \d| SQLSTATE| JVM stacktrace"
_SEARCHED_LENGTH = 400
_SHOWN_LENGTH = 300


class Connection:
    """Queries start from one of three relations, in which dates, enums, decimals and the like are text.

    `rows` are those that pass the filter. `all_rows` is the whole table, with `KEPT` to say which those are.
    `numbered_rows` has `PLACE` as well, and is slower.
    """

    def __init__(self, source: EngineSource, table: str, where: str | None, progress: Progress) -> None:
        self.name = f"{table} at {source.name}"
        self.source = source
        self.dialect = dialect_of(source)
        self._table = ".".join(self.identifier(part) for part in table.split("."))
        self._sql_of: dict[str, str] = {}
        condition = self._condition(where) if where else "TRUE"

        with self._failing(f"Cannot open the table {quoted(table)} at {source.name}"):
            self._server = _server_at(source.address)
            stored = self._no_rows("TRUE", progress).schema
        if where:
            with self._failing(f"{source.name} cannot use --where {quoted(where)}"):
                self._no_rows(condition, progress)

        self.columns = column_names(self.name, stored.names())
        self._stored_names = dict(zip(self.columns, stored.names(), strict=True))
        self._dtypes = dict(zip(self.columns, stored.dtypes(), strict=True))
        kept = f"COALESCE({condition}, FALSE) AS {KEPT}"
        self.rows = self._relation({DERIVED: "int64"}, [_NOT_DERIVED], condition)
        self.all_rows = self._relation({KEPT: "boolean"}, [kept])
        self.numbered_rows = self._relation(
            {KEPT: "boolean", PLACE: "int64"}, [kept, f"{self.dialect.row_number} AS {PLACE}"]
        )

    def _condition(self, where: str) -> str:
        """Parsed as one condition, so that it cannot carry a second statement."""
        try:
            condition = sqlglot.condition(f"({where}\n)", dialect=self.dialect.name)
        except (sqlglot.errors.SqlglotError, RecursionError):
            condition = None
        if not isinstance(condition, exp.Paren) or condition.find(exp.DML, exp.DDL, exp.Command):
            raise CutlineError(f"Cannot read --where {quoted(where)} as one SQL condition.")
        return str(condition.sql(self.dialect.name, comments=False))

    def _no_rows(self, condition: str, progress: Progress) -> pl.DataFrame:
        return answer_to(self._server.query(f"SELECT * FROM {self._table} WHERE {condition} LIMIT 0"), progress)

    def _relation(self, more_types: dict[str, str], more_sql: list[str], condition: str = "TRUE") -> Relation:
        """A table for Ibis, whose name stands for a subquery until the SQL is sent."""
        types = {name: _ibis_type(dtype) for name, dtype in self._dtypes.items()}
        selected = []
        for name, kind in types.items():
            value = self._cast_to_text(name) if kind == "string" else self.sql_name(name)
            selected.append(f"{value} AS {self.identifier(name)}")
        stand_in = f"rows_{_UNIQUE}_{len(self._sql_of)}"
        subquery = f"(SELECT {', '.join(selected + more_sql)} FROM {self._table} WHERE {condition})"
        self._sql_of[self.identifier(stand_in)] = subquery
        return ibis.table(types | more_types, name=stand_in)

    def deriving(self, sql: str) -> "Connection":
        """The same table, with `DERIVED` in `rows` worked out by SQL on the columns as they are stored."""
        derived = copy.copy(self)
        derived._sql_of = {
            name: text.replace(_NOT_DERIVED, f"{sql} AS {DERIVED}") for name, text in self._sql_of.items()
        }
        return derived

    def has_a_zone(self, name: str) -> bool:
        """Whether it holds stamps whose text would leave their zone out."""
        dtype = self._dtypes[name]
        return isinstance(dtype, pl.Datetime) and dtype.time_zone is not None

    def is_flat(self, name: str) -> bool:
        """Whether it is one of the table's own columns, and holds single values."""
        return name in self._dtypes and not self._dtypes[name].is_nested()

    def is_numeric(self, name: str) -> bool:
        return self.is_flat(name) and self._dtypes[name].is_numeric()

    def column(self, name: str, of: Relation = None) -> Value:
        """A column of `rows`, or `of` another relation, with null for NaN."""
        if not self.is_flat(name):
            raise CutlineError(
                f"{self.name}: {quoted(name)} lies inside a list, a vector or a record. "
                "Make a view that gives it a column of its own, and pass that as --table."
            )
        relation = self.rows if of is None else of
        return without_nan(relation[name])

    def number(self, name: str, of: Relation = None) -> Value:
        """`column`, as 64-bit floats."""
        column = self.column(name, of)
        if column.type().is_boolean():
            return column.cast("int32").cast("float64")
        if not self.is_numeric(name):
            raise CutlineError(f"{self.name}: column {quoted(name)} is not numeric. Cast it in a view.")
        # A decimal, which comes as text, can be NaN too.
        return without_nan(column.cast("float64")) if column.type().is_string() else column.cast("float64")

    def identifier(self, name: str) -> str:
        return str(exp.to_identifier(name, quoted=True).sql(self.dialect.name))

    def sql_name(self, column: str) -> str:
        """As a filter must spell it."""
        return self.identifier(self._stored_names[column])

    def _cast_to_text(self, column: str) -> str:
        return f"CAST({self.sql_name(column)} AS {self.dialect.text_type})"

    def sql_as_text(self, column: str) -> str:
        """SQL for a column's text, as slices are named."""
        return f"NULLIF(TRIM({self._cast_to_text(column)}), '')"

    def sql_literal(self, value: str) -> str:
        return str(exp.Literal.string(value).sql(self.dialect.name))

    def sql(self, query: Relation) -> str:
        return str(ibis.to_sql(query, dialect=self.dialect.ibis_name, pretty=False))

    def fetch(self, query: Relation | str, progress: Progress) -> pl.DataFrame:
        """The answer to an expression, or to SQL that was built around `sql`."""
        with self._failing(f"A query on {self.name} failed"):
            sql = query if isinstance(query, str) else self.sql(query)
            for stand_in, subquery in self._sql_of.items():
                sql = sql.replace(stand_in, subquery)
            return answer_to(self._server.query(sql), progress)

    @contextmanager
    def _failing(self, what: str) -> Iterator[None]:
        try:
            with warnings.catch_warnings(action="ignore"):
                yield
        except (CutlineError, Cancelled):
            raise
        except Exception as error:  # The drivers share no base class.
            raise CutlineError(f"{what}: {_reason(error, self.source.address)}.") from None


def _server_at(address: Address) -> Server:
    # Only one of the two extras need be installed.
    if address.scheme == SPARK_SCHEME:
        from cutline.datasets.engine.spark import Spark

        return Spark(address)
    from cutline.datasets.engine.postgres import Postgres

    return Postgres(address)


def _ibis_type(dtype: pl.DataType) -> str:
    if dtype.is_nested():
        return "binary"  # Such a column is only ever fetched, so any type but text will do.
    if dtype.is_integer():
        return "int64"
    plain = {pl.Boolean: "boolean", pl.Float32: "float32", pl.Float64: "float64"}
    return plain.get(type(dtype), "string")


def _reason(error: Exception, address: Address) -> str:
    text = str(error)
    # The query, which follows LINE, could hold any word.
    opening = text.partition("LINE ")[0][:_SEARCHED_LENGTH]
    matches = (reason for pattern, reason in _KNOWN_FAILURES.items() if re.search(pattern, opening))
    if reason := next(matches, None):
        return reason
    for secret in address.secrets:
        text = text.replace(secret, "***")
    cause = " ".join(text.rpartition("FATAL: ")[2].split())
    return re.split(_START_OF_DETAILS, cause)[0][:_SHOWN_LENGTH].rstrip(".;")
